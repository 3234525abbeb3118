"""Our own mannequin: a rounded shape on each bone, with eyes and lids."""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from lookwalk._core.rotations import (
    IDENTITY,
    X,
    Y,
    Z,
    from_axis_angle,
    multiply,
    rotate,
    shortest_arc,
    unit,
)
from lookwalk.body import PARENTS, SEGMENT_INDEX, SEGMENTS, SIDES, segment_poses
from lookwalk.gaze import build_rig

if TYPE_CHECKING:
    from lookwalk.tasks import Plan

SKIN, TROUSERS, DARK, WHITE = "#D9B38C", "#44506B", "#222222", "#FFFFFF"
# For each part: its radius at both ends in body heights, its width over its depth, and its colour.
SHAPES = {
    "pelvis": (0.056, 0.054, 1.5, TROUSERS),
    "spine": (0.056, 0.056, 1.45, ""),
    "chest": (0.06, 0.052, 1.55, ""),
    "neck": (0.026, 0.024, 1, SKIN),
    "clavicle": (0.024, 0.028, 1, ""),
    "upper_arm": (0.028, 0.022, 1, ""),
    "forearm": (0.021, 0.015, 1, SKIN),
    "hand": (0.015, 0.017, 1, SKIN),
    "thigh": (0.046, 0.031, 1, TROUSERS),
    "shank": (0.03, 0.02, 1, TROUSERS),
    "foot": (0.026, 0.013, 1.3, DARK),
    "toes": (0.012, 0.01, 2, DARK),
}
HEAD_HEIGHTS, EYE_M, FINGERS_M = np.array([0.057, 0.047, 0.066]), 0.0145, 0.06
LID_OPEN, LID_SWING = np.radians([-35, 120])


@dataclass(frozen=True, eq=False)
class Shape:
    """Triangles of one colour that move with one bone."""

    vertices: np.ndarray
    normals: np.ndarray
    faces: np.ndarray
    colour: str
    bone: int = 0


@dataclass(frozen=True, eq=False)
class Puppet:
    """Shapes as they are when the bones are unturned at `rest`, and the bones' world motion."""

    name: str
    shapes: list[Shape]
    bones: list[str]
    parents: list[int]
    rest: np.ndarray
    position: np.ndarray
    rotation: np.ndarray


@cache
def _unit_capsule() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    import trimesh

    mesh = trimesh.creation.capsule(height=1, radius=1, count=[7, 7])
    is_upper = mesh.vertices[:, 2:] > 0
    return unit(mesh.vertices - (is_upper - 0.5) * Z), is_upper, np.array(mesh.faces)


def capsule(
    start: np.ndarray,
    end: np.ndarray,
    radii_m: tuple[float, float],
    colour: str,
    bone: int = 0,
    stretch: np.ndarray = X + Y + Z,
) -> Shape:
    normals, is_upper, faces = _unit_capsule()
    normals = rotate(shortest_arc(Z, end - start + 1e-9 * Z), normals)
    vertices = np.where(
        is_upper, end + radii_m[1] * stretch * normals, start + radii_m[0] * stretch * normals
    )
    return Shape(vertices, unit(normals / stretch), faces, colour, bone)


def mannequin(plan: "Plan", shirt: str) -> Puppet:
    skeleton, motion, height_m = plan.skeleton, plan.motion, plan.person.height_m
    offsets, tips = (skeleton[x].to_numpy() for x in ("offset", "tip"))
    bones, parents, shapes = list(SEGMENTS), PARENTS.tolist(), []
    rest: list[np.ndarray] = []
    for bone, name in enumerate(SEGMENTS):
        rest.append(offsets[bone] + (rest[parents[bone]] if bone else 0))
        if part := SHAPES.get(name.removeprefix("left_").removeprefix("right_")):
            radii = part[0] * height_m, part[1] * height_m
            ends = rest[bone], rest[bone] + tips[bone]
            shapes.append(capsule(*ends, radii, part[3] or shirt, bone, X + part[2] * Y + Z))
    position, rotation = (list(x.swapaxes(0, 1)) for x in segment_poses(motion))

    def add_bone(name: str, parent: int, point: np.ndarray, turn: np.ndarray) -> int:
        bones.append(name)
        parents.append(parent)
        rest.append(point)
        position.append(position[parent] + rotate(rotation[parent], point - rest[parent]))
        rotation.append(multiply(rotation[parent], turn))
        return len(bones) - 1

    head, eyes = SEGMENT_INDEX["head"], build_rig(skeleton).eyes
    middle = eyes.mean(axis=0) * Z
    shapes.append(capsule(middle, middle, (height_m, height_m), SKIN, head, HEAD_HEIGHTS))
    crown = middle + height_m * (0.012 * Z - 0.011 * X)
    shapes.append(
        capsule(crown, crown, (height_m, height_m), "#5A4030", head, HEAD_HEIGHTS * [1, 1.05, 0.9])
    )
    nose = eyes.mean(axis=0) - 0.015 * Z
    shapes.append(capsule(nose, nose + 0.018 * X - 0.016 * Z, (0.01, 0.011), SKIN, head))
    closing = (
        from_axis_angle(Y, LID_SWING * motion["lid"].to_numpy()) if "lid" in motion else IDENTITY
    )
    for at, (side, point) in enumerate(zip(SIDES, eyes, strict=True)):
        turn = motion["eye_rotation"].to_numpy()[:, at] if "eye_rotation" in motion else IDENTITY
        eye, pupil = add_bone(f"{side}_eye", head, point, turn), point + 0.62 * EYE_M * X
        ball = capsule(point, point, (EYE_M, EYE_M), WHITE, eye)
        shapes += [ball, capsule(pupil, pupil, (EYE_M / 2, EYE_M / 2), DARK, eye)]
        shapes.append(_lid(ball, point, add_bone(f"{side}_lid", head, point, closing)))
        hand, curl = SEGMENT_INDEX[f"{side}_hand"], motion["finger_flexion"].to_numpy()[:, at]
        knuckles = rest[hand] + tips[hand]
        fingers = add_bone(f"{side}_fingers", hand, knuckles, from_axis_angle(Y, np.radians(curl)))
        shapes.append(capsule(knuckles, knuckles - FINGERS_M * Z, (0.025, 0.016), SKIN, fingers))
    tracks = np.stack(position, axis=1), np.stack(rotation, axis=1)
    return Puppet(plan.person.name, shapes, bones, parents, np.array(rest), *tracks)


def _lid(ball: Shape, centre: np.ndarray, bone: int) -> Shape:
    """The upper half of a slightly larger ball, tipped back."""
    normals = rotate(from_axis_angle(Y, LID_OPEN), ball.normals)
    faces = ball.faces[(ball.normals[ball.faces, 2] > -0.3).all(axis=1)]
    return Shape(centre + 1.2 * EYE_M * normals, normals, faces, SKIN, bone)
