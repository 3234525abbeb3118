"""Shaded pictures of a run, as stills and as a GIF."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from lookwalk._core.rotations import X, Y, Z, from_axis_angle, heading, multiply, rotate, unit
from lookwalk._io import output_path
from lookwalk.body import SEGMENT_INDEX
from lookwalk.errors import InputError
from lookwalk.views.render.mannequin import Puppet, Shape, capsule
from lookwalk.views.render.staging import BOARD, Piece, board, stage
from lookwalk.views.style import COLOURS, lettering

if TYPE_CHECKING:
    from PIL.Image import Image

    from lookwalk.tasks import Plan

SIZE_PX, INSET_PX, FINER = (560, 315), 104, 2
WIDTH_M, INSET_M, FRAME_S = 6.6, 0.4, 0.1
# The camera stands this far round from the way that the visitor faces, and this far above them.
ASIDE_RAD, ABOVE_RAD = np.radians([-100, 22])
KEPT_BELOW_M, CUT_ABOVE_M = 0.1, 2.7
SEATED = {"walking": "wheeling", "standing": "stopped"}
LIGHT = unit(np.array([-0.35, -0.5, 0.8]))
# Corners, their colours, and whether each triangle may hide people.
Triangles = tuple[np.ndarray, np.ndarray, np.ndarray]


@dataclass(frozen=True)
class _Camera:
    target: np.ndarray
    axes: np.ndarray  # right, down and ahead
    px_per_m: float
    size_px: tuple[int, int]
    feet: np.ndarray


def photograph(plans: Sequence["Plan"], times_s: Iterable[float]) -> list["Image"]:
    """A picture at each time, with the first person's face in its corner."""
    return list(_shoot(plans, [(x, x) for x in times_s]))


def write_gif(
    file: str | Path, plans: Sequence["Plan"], shots_s: Iterable[tuple[float, float]]
) -> None:
    """At life's speed. A shot is a start and an end, a few seconds apart: its camera is still."""
    from PIL import Image

    path = output_path(file, ".gif")
    if not (frames := list(_shoot(plans, shots_s))):
        raise InputError("A film needs at least one shot, of a start and an end in seconds.")
    # One palette for all frames keeps what is still from flickering, and the file small.
    palette = Image.fromarray(
        np.vstack([*map(np.asarray, frames[:: len(frames) // 8 + 1])])
    ).quantize(255, Image.Quantize.MAXCOVERAGE)
    first, *rest = (x.quantize(palette=palette, dither=Image.Dither.NONE) for x in frames)
    options = {"duration": 1000 * FRAME_S, "loop": 0, "optimize": True}
    first.save(path, "gif", save_all=True, append_images=rest, **options)


def _shoot(plans: Sequence["Plan"], shots_s: Iterable[tuple[float, float]]) -> Iterator["Image"]:
    (puppets, pieces), visitor = stage(plans), plans[0]
    for name, sign in visitor.scene.signs.items():
        pieces.append(Piece(name, board(name, sign)[[[0, 1, 2], [0, 2, 3]]], BOARD, True))
    building, time_s, hero = _flat(pieces), visitor.motion["time"].to_numpy(), puppets[0]
    for shot in shots_s:
        if np.shape(shot) != (2,) or not 0 <= shot[0] <= shot[1]:
            raise InputError(f"A shot is a start and an end in seconds, from 0 on, not {shot}.")
        start_s, end_s = np.minimum(shot, time_s[-1])
        wanted = np.arange(start_s, end_s + FRAME_S / 2, FRAME_S)
        frames = np.unique(np.searchsorted(time_s, wanted - 1e-6).clip(max=len(time_s) - 1))
        feet = hero.position[frames][:, [0, SEGMENT_INDEX["left_toes"]]].mean(axis=0)
        feet = feet[0] * (X + Y) + feet[1] * Z
        facing = np.unwrap(heading(hero.rotation[frames, 0])).mean()
        wide = _camera(feet + 0.95 * Z, facing + ASIDE_RAD, ABOVE_RAD, WIDTH_M, SIZE_PX, feet)
        backdrop = _paint(wide, building)
        for frame in frames:
            bodies = [_posed(x, frame) for x in puppets]
            rays = _smooth([x for each in plans for x in _sight_line(each, frame)])
            picture = _develop(_paint(wide, *bodies, *rays, over=backdrop))
            face = hero.position[frame, SEGMENT_INDEX["head"]] + 0.05 * Z
            facing = heading(hero.rotation[frame, 0])
            close = _camera(face, float(facing), 0.0, INSET_M, (INSET_PX, INSET_PX), feet)
            yield _caption(picture, _develop(_paint(close, bodies[0])), plans, frame)


def _camera(
    target: np.ndarray, side: float, above: float, width_m: float, size: tuple, feet: np.ndarray
) -> _Camera:
    axes = rotate(
        multiply(from_axis_angle(Z, side), from_axis_angle(Y, -above)), np.array([Y, -Z, -X])
    )
    return _Camera(target, axes, FINER * size[0] / width_m, size, feet)


def _lit(colours: list[str], counts: list[int], brightness: np.ndarray) -> np.ndarray:
    from matplotlib.colors import to_rgba_array

    return np.repeat(to_rgba_array(colours)[:, None, :3], counts, axis=0) * brightness[..., None]


def _flat(pieces: list[Piece]) -> Triangles:
    corners, counts = np.vstack([x.triangles for x in pieces]), [len(x.triangles) for x in pieces]
    normals = unit(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    brightness = np.repeat(0.66 + 0.4 * abs(normals @ LIGHT)[:, None], 3, axis=1).clip(max=1)
    hiding = np.repeat([x.may_hide for x in pieces], counts)
    return corners, _lit([x.colour for x in pieces], counts, brightness), hiding


def _smooth(shapes: list[Shape]) -> list[Triangles]:
    if not shapes:
        return []
    corners = np.vstack([x.vertices[x.faces] for x in shapes])
    brightness = 0.84 + 0.16 * np.vstack([(x.normals @ LIGHT)[x.faces] for x in shapes])
    colours = _lit([x.colour for x in shapes], [len(x.faces) for x in shapes], brightness)
    return [(corners, colours, np.zeros(len(corners), bool))]


def _posed(puppet: Puppet, frame: int) -> Triangles:
    turns = rotate(puppet.rotation[frame][:, None], np.eye(3))
    shapes = [
        Shape(
            (x.vertices - puppet.rest[x.bone]) @ turns[x.bone] + puppet.position[frame, x.bone],
            x.normals @ turns[x.bone],
            x.faces,
            x.colour,
        )
        for x in puppet.shapes
    ]
    return _smooth(shapes)[0]


def _sight_line(plan: "Plan", frame: int) -> list[Shape]:
    if "eye_position" not in plan.motion:
        return []
    eyes, turns, head, held = (
        plan.motion[x].to_numpy()[frame]
        for x in ("eye_position", "eye_rotation", "rotation", "attends")
    )
    way = unit(rotate(multiply(head[SEGMENT_INDEX["head"]], turns), X).sum(axis=0))
    start, colour = eyes.mean(axis=0) + 0.08 * way, COLOURS["barrier"] if held else "#777777"
    return [capsule(start, start + (0.7 if held else 0.4) * way, (0.004, 0.012), colour)]


def _paint(
    camera: _Camera, *parts: Triangles, over: tuple[np.ndarray, np.ndarray] | None = None
) -> tuple[np.ndarray, np.ndarray]:
    from lookwalk.views.render.raster import fill

    shape = FINER * np.array(camera.size_px[::-1])
    blank = np.full((*shape, 3), 250, np.uint8), np.full(shape, np.inf)
    picture, depth = (each.copy() for each in over or blank)
    for corners, colours, may_hide in parts:
        seen = (corners - camera.target) @ camera.axes.T * camera.px_per_m
        seen[..., :2] += shape[::-1] / 2
        near = corners - camera.feet
        in_front = near @ unit(-camera.axes[2] * (X + Y)) + 0.3
        cuts = near[..., 2] - CUT_ABOVE_M, near[..., 2] - KEPT_BELOW_M
        fill(
            picture,
            depth,
            np.dstack([seen, *cuts, np.where(may_hide[:, None], in_front, -1), colours]),
        )
    return picture, depth


def _develop(painted: tuple[np.ndarray, np.ndarray]) -> "Image":
    from PIL import Image

    return Image.fromarray(painted[0]).reduce(FINER)


def _caption(picture: "Image", face: "Image", plans: Sequence["Plan"], frame: int) -> "Image":
    from PIL import ImageDraw, ImageOps

    picture.paste(ImageOps.expand(face, 1, "grey"), (6, 6))
    now = plans[0].motion.isel(time=frame)
    words = [f"{now['time'].item():.1f} s"]
    if "action" in now:
        attends = now["attends"].item().replace("_", " ")
        action = now["action"].item()
        action = SEATED.get(action, action) if plans[0].person.is_seated else action
        words += [action, f"looks at: {attends}" if attends else "looks about"]
    voices = {x.person.name: x.motion["speaking"].values for x in plans if "speaking" in x.motion}
    words += [f"{name} speaks" for name, speaking in voices.items() if speaking[frame]]
    pen, font = ImageDraw.Draw(picture), lettering("".join(words), 13)
    pen.rectangle((0, SIZE_PX[1] - 24, *SIZE_PX), "white")
    pen.text((8, SIZE_PX[1] - 12), "  ·  ".join(words).replace("\n", " "), "black", font, "lm")
    pen.text((SIZE_PX[0] - 8, SIZE_PX[1] - 12), "simulated", "grey", font, "rm")
    return picture
