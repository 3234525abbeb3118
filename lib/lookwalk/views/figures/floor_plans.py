"""Floor plans, with routes coloured by demand and barriers marked."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from lookwalk._core.rotations import norm
from lookwalk.place import short_name
from lookwalk.place.navigation import Cause
from lookwalk.views.style import COLOURS, WIDTH_INCHES, panels

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from lookwalk.place import Scene
    from lookwalk.place.navigation import Barrier
    from lookwalk.tasks import Verdict

CUT_M, BELOW_M, LOWEST_STOREY_M, MARGIN_M = 1.0, 0.7, 1.8, 0.8
DEMANDS = (0.4, 1.2)
MOST_LABELS = 40


def floor_plans(scene: "Scene", verdicts: Sequence["Verdict"] = ()) -> "Figure":
    """A panel for each storey that these verdicts touch, or for every storey if there are none."""
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import Normalize

    levels = plan_levels(scene, verdicts)
    barriers = list({x.element: x for each in verdicts for x in each.barriers}.values())
    points = np.vstack(
        [*(x.track[:, :3] for x in verdicts), *(x.point for x in barriers), np.empty((0, 3))]
    )
    # A roof that nothing leads to gets no panel of its own.
    met = [x.track[:, :3] for x in verdicts] + [x.point for x in barriers if x.cause != Cause.GAP]
    touched = set(level_of(np.vstack([np.empty((0, 3)), *met]), levels)) or range(len(levels))
    shown = [name for number, name in enumerate(levels) if number in touched]
    figure, axes = storey_panels(
        scene, {name: levels[name] for name in shown}, *plan_bounds(scene, points)
    )
    for ax, name in zip(axes, shown, strict=True):
        number = list(levels).index(name)
        draw_tracks(ax, verdicts, levels, number)
        draw_barriers(ax, [x for x in barriers if level_of(x.point[None], levels)[0] == number])
    if verdicts:
        scale = ScalarMappable(Normalize(*DEMANDS), "viridis_r")
        figure.colorbar(
            scale, ax=axes, label="demand / capacity", shrink=0.7, extend="both", aspect=30
        )
    return figure


def storey_panels(
    scene: "Scene", levels: Mapping[str, float], low: np.ndarray, high: np.ndarray
) -> tuple["Figure", list["Axes"]]:
    tallness = (high - low)[1] / (high - low)[0]
    columns = min(len(levels), max(1, min(4, math.ceil(2.2 * tallness))))
    height = min((WIDTH_INCHES - 1.6) / columns * tallness + 0.3, 4.2)
    figure, axes = panels(levels, columns=columns, height=height, sharex=True, sharey=True)
    for ax, (name, level_m) in zip(axes, levels.items(), strict=True):
        draw_storey(ax, scene, name, level_m)
        ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
        ax.label_outer()
    return figure, axes


def plan_bounds(scene: "Scene", points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of the building and these points, without the rest of its terrain."""
    is_built = ~scene.is_kind(np.arange(len(scene.owners)), "site")
    corners = scene.triangles[is_built if is_built.any() else slice(None)].reshape(-1, 3)
    every = np.vstack([corners, points])[:, :2]
    return every.min(axis=0) - MARGIN_M, every.max(axis=0) + MARGIN_M


def plan_levels(scene: "Scene", verdicts: Sequence["Verdict"]) -> dict[str, float]:
    """The storeys that have spaces. A scene with none gets the levels that are used."""
    ends = [x.track[at, 2] for x in verdicts if len(x.track) for at in (0, -1)]
    ends += [x.point[2] for each in verdicts for x in each.barriers[:1]]
    return levels_at(scene, ends)


def levels_at(scene: "Scene", ends: Sequence[float]) -> dict[str, float]:
    if used := {x.storey for x in scene.spaces.values()}:
        return {name: level for name, level in scene.storeys.items() if name in used}
    levels: list[float] = []
    for z in sorted(ends) or [scene.triangles[..., 2].min()]:
        if not levels or z > levels[-1] + LOWEST_STOREY_M:
            levels.append(float(z))
    return {f"level {round(z, 1) + 0:g} m": z for z in levels}


def level_of(points: np.ndarray, levels: Mapping[str, float]) -> np.ndarray:
    floors = np.array(list(levels.values())) - BELOW_M
    return np.maximum(np.searchsorted(floors, points[:, 2]) - 1, 0)


def draw_storey(ax: "Axes", scene: "Scene", storey: str, level_m: float) -> None:
    """What is under a cut at a metre's height, with the stairs that rise from this floor."""
    from matplotlib.collections import LineCollection, PolyCollection

    triangles, faces = scene.triangles, np.arange(len(scene.owners))
    tops, is_flight = triangles[..., 2].max(axis=1), scene.is_kind(faces, "stair", "ramp")
    is_shown = (scene.normals[:, 2] > 0.9) & (tops > level_m - 1.2)
    is_shown &= tops < level_m + np.where(is_flight, 2.6, CUT_M)
    order = np.flatnonzero(is_shown)[tops[is_shown].argsort(kind="stable")]
    # Treads alternate in shade, so that they can be told apart.
    treads = 0.78 + 0.08 * (np.unique(tops[order].round(2), return_inverse=True)[1] % 2)
    shades = np.where(np.abs(tops[order] - level_m) < 0.1, 0.96, 0.89)
    greys = np.where(is_flight[order], treads, shades)[:, None].repeat(3, axis=1)
    fill = PolyCollection(
        list(triangles[order, :, :2]), facecolors=greys, edgecolors=greys, linewidths=0.3
    )
    cut = LineCollection(list(_section(triangles, level_m + CUT_M)), colors="0.25", linewidths=0.6)
    for each in (fill, cut):
        each.set_rasterized(True)
        ax.add_collection(each)
    leaves = [
        np.vstack([x.hinge, x.hinge + x.width_m * x.axes(np.linspace(np.pi / 2, 0, 9))[0]])[:, :2]
        for x in scene.doors.values()
        if abs(x.centre[2] - level_m) < CUT_M
    ]
    ax.add_collection(LineCollection(leaves, colors=COLOURS["things"], linewidths=0.5))
    marks = [(short_name(key), x.point) for key, x in scene.spaces.items() if x.storey == storey]
    marks += [
        (key, x)
        for key, lift in scene.lifts.items()
        for x in lift.stops
        if abs(x[2] - level_m) < CUT_M
    ]
    for name, point in marks[: len(marks) * (len(marks) <= MOST_LABELS)]:
        style = {"textcoords": "offset points", "size": 6, "ha": "center", "zorder": 4}
        ax.annotate(name[:12], point[:2], (0, 3), **style)  # type: ignore[arg-type]
    ax.set(aspect=1, xlabel="x (m)", ylabel="y (m)")


def _section(triangles: np.ndarray, z: float) -> np.ndarray:
    start, end = triangles, np.roll(triangles, 1, axis=1)
    is_cut = (start[..., 2] > z) != (end[..., 2] > z)
    start, move = start[is_cut], (end - start)[is_cut]
    return (start + (z - start[:, 2:]) / move[:, 2:] * move)[:, :2].reshape(-1, 2, 2)


def draw_tracks(
    ax: "Axes", verdicts: Sequence["Verdict"], levels: Mapping[str, float], number: int
) -> None:
    """Grey is the way to a barrier, which is not simulated."""
    from matplotlib import colormaps
    from matplotlib.collections import LineCollection

    moves = np.vstack(
        [np.empty((0, 8)), *(np.hstack([x.track[:-1], x.track[1:]]) for x in verdicts)]
    )
    moves = moves[(level_of(moves, levels) == number) & (norm(moves[:, 4:7] - moves[:, :3]) < 0.6)]
    moves = np.unique(np.nan_to_num(moves, nan=-1), axis=0)
    moves = moves[moves[:, 3].argsort(kind="stable")]
    colours = colormaps["viridis_r"]((moves[:, 3] - DEMANDS[0]) / np.ptp(DEMANDS))
    colours[moves[:, 3] < 0] = (0.6, 0.6, 0.6, 1)
    lines = list(moves.reshape(-1, 2, 4)[..., :2])
    ax.add_collection(
        LineCollection(lines, colors=colours, linewidths=2, capstyle="round", rasterized=True)
    )


def draw_barriers(ax: "Axes", barriers: Iterable["Barrier"]) -> None:
    """A cross stops the person, and a triangle tires them."""
    for barrier in barriers:
        marker, colour = ("^", "fatigue") if barrier.cause == Cause.FATIGUE else ("X", "barrier")
        ax.plot(
            *barrier.point[:2], marker, color=COLOURS[colour], mec="white", mew=0.6, ms=9, zorder=5
        )
