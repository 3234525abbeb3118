"""All that a film or a GLB shows: people, their aids, doors, signs and the building."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from lookwalk._core.rotations import Z, from_axis_angle, unit
from lookwalk.errors import InputError
from lookwalk.place import Door, Sign
from lookwalk.views.render.mannequin import DARK, Puppet, Shape, capsule, mannequin
from lookwalk.views.render.stick_figure import aid_outline, trodden

if TYPE_CHECKING:
    from lookwalk.tasks import Plan

SHIRTS = ("#D55E00", "#009E73", "#CC79A7", "#0072B2", "#E69F00")
GROUND, FLIGHT, WALL, LOW, LEAF, BOARD = (
    "#CBC7BC",
    "#ADA797",
    "#FBF5E8",
    "#B8C4CC",
    "#8C6D46",
    "#1F4E8C",
)
LOW_M = 1.5


@dataclass(frozen=True, eq=False)
class Piece:
    """Something that stays put. One that `may_hide` people is drawn faint, or cut away."""

    name: str
    triangles: np.ndarray
    colour: str
    may_hide: bool


def stage(plans: Sequence["Plan"]) -> tuple[list[Puppet], list[Piece]]:
    if not isinstance(plans, Sequence) or len({x.motion.sizes["time"] for x in plans}) != 1:
        raise InputError("Give a list of plans of one length: [plan], or what look_around gives.")
    puppets = [mannequin(x, SHIRTS[at % len(SHIRTS)]) for at, x in enumerate(plans)]
    puppets += [aid for x in plans if x.person.aid and (aid := _aid(x)).shapes]
    pieces = list(_building(plans[0]))
    angles = np.radians(plans[0].motion["door_angle"].to_numpy().T)
    for (name, door), angle in zip(plans[0].scene.doors.items(), angles, strict=True):
        shapes = _leaf(door)
        if angle.any():
            turn = from_axis_angle(Z, angle * np.sign(np.cross(door.axes(0.0)[0], door.swing)[2]))
            puppets.append(_rigid(name, shapes, door.hinge, door.hinge + 0 * turn[:, :3], turn))
        else:
            pieces.append(Piece(name, shapes[0].vertices[shapes[0].faces], LEAF, True))
    return puppets, pieces


def _building(plan: "Plan") -> Iterator[Piece]:
    scene, highest_m = plan.scene, trodden(plan)[:, 2].max()
    order = scene.owners.argsort(kind="stable")
    parts = np.split(scene.triangles[order], np.bincount(scene.owners).cumsum()[:-1])
    for name, kind, triangles in zip(scene.elements, scene.kinds, parts, strict=False):
        is_overhead = triangles[..., 2].min() > highest_m + 0.5
        colour = {"floor": GROUND, "site": GROUND, "stair": FLIGHT, "ramp": FLIGHT}.get(kind)
        colour = colour or (LOW if np.ptp(triangles[..., 2]) < LOW_M else WALL)
        yield Piece(name, triangles, colour, is_overhead or colour == WALL)


def _rigid(
    name: str, shapes: list[Shape], rest: np.ndarray, position: np.ndarray, rotation: np.ndarray
) -> Puppet:
    return Puppet(name, shapes, [name], [-1], rest[None], position[:, None], rotation[:, None])


def _leaf(door: Door) -> list[Shape]:
    import trimesh

    axes = np.array([door.axes(0.0)[0], np.cross(Z, door.axes(0.0)[0]), Z])
    box = trimesh.creation.box([door.width_m, 0.04, door.height_m])
    corners = box.triangles.reshape(-1, 3) @ axes + door.centre + door.height_m / 2 * Z
    normals = np.repeat(box.face_normals, 3, axis=0) @ axes
    handle = capsule(door.handle(0.0, -1), door.handle(0.0, 1), (0.022, 0.022), DARK)
    return [Shape(corners, normals, np.arange(len(corners)).reshape(-1, 3), LEAF), handle]


def _aid(plan: "Plan") -> Puppet:
    """The stick figure's lines as one rigid frame, which waits where it is put down."""
    import pandas as pd

    lines = aid_outline(plan, np.arange(plan.motion.sizes["time"]))
    lines = (
        pd.DataFrame(lines.reshape(len(lines), -1)).ffill().bfill().to_numpy().reshape(lines.shape)
    )
    shapes = [
        capsule(start, end, (0.012, 0.012), DARK)
        for start, end in zip(lines[0], lines[0, 1:], strict=False)
        if np.isfinite([start, end]).all()
    ]
    points = lines[:, np.isfinite(lines[0, :, 0])]
    centre = points.sum(axis=1) / max(points.shape[1], 1)
    level = (points - centre[:, None]) @ [1, 1j, 0]
    turn = from_axis_angle(Z, np.unwrap(np.angle(level @ level[0].conj() + 1e-9)))
    return _rigid(plan.person.aid, shapes, centre[0], centre, turn)


def board(name: str, sign: Sign) -> np.ndarray:
    """The corners of a sign as its reader sees them, anticlockwise from the bottom left."""
    across = unit(np.cross(Z, sign.facing)) * max(sign.letter_height_m * (len(name) / 2 + 1), 0.12)
    up = Z * max(1.5 * sign.letter_height_m, 0.08)
    return sign.point + 0.01 * sign.facing + [-across - up, across - up, across + up, up - across]
