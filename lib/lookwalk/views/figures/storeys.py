"""The storeys of a floor plan: which there are, which one a point is on, and how one is drawn."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lookwalk.place import short_name
from lookwalk.views.style import COLOURS, FIGURE_WIDTH_INCHES, panels

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from lookwalk.place import Scene

MIN_STOREY_HEIGHT_M = 1.8
STOREY_REACH_BELOW_M = 0.7  # a point this far below a storey's level still belongs to it

# Heights from the storey's level. As in an architect's plan, the view looks down from a cut.
CUT_HEIGHT_M = 1.0
VIEW_DEPTH_M = 1.2
FLIGHT_TOP_M = 2.6  # stairs and ramps are drawn above the cut, up to this height
ON_LEVEL_TOLERANCE_M = 0.1
MIN_UPWARD_NORMAL = 0.9  # the vertical part of the unit normal of a face that is drawn

FLOOR_GREY = 0.96
OFF_LEVEL_GREY = 0.89
TREAD_GREY = 0.78
TREAD_GREY_STEP = 0.08  # treads alternate in shade, so that they can be told apart
# With more triangles than this, the small ones are drawn as the dots of a raster.
MAX_POLYGONS = 200_000
DOTS_PER_SIDE = 400
UNIT_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
DOOR_ARC_POINTS = 9
MAX_LABELS = 40  # a storey with more would be unreadable, and gets none
LABEL_CHARACTERS = 12

MAX_COLUMNS = 4
COLUMNS_PER_ASPECT = 2.2  # the narrower the building, the more panels go in a row
MAX_ROW_INCHES = 4.2
SIDE_MARGINS_INCHES = 1.6
TITLE_INCHES = 0.3


class Storey(NamedTuple):
    """A storey that has a floor plan.

    Attributes
    ----------
    name
        Its name in the model, or else one made from its level.
    level_m
        The height of its floor, in metres.
    """

    name: str
    level_m: float


def find_storeys(scene: "Scene", used_heights_m: Sequence[float]) -> list[Storey]:
    """List the storeys of a scene that can have a floor plan.

    Parameters
    ----------
    scene
        The scene. If it has spaces, the storeys that hold them are returned.
    used_heights_m
        Heights at which people stand, in metres. In a scene with no spaces, they are grouped
        into storeys.

    Returns
    -------
    list of Storey
        From the lowest up.
    """
    if scene.spaces:
        occupied = {space.storey for space in scene.spaces.values()}
        return [Storey(name, level) for name, level in scene.storeys.items() if name in occupied]
    levels_m: list[float] = []
    for height_m in sorted(used_heights_m) or [scene.triangles[..., 2].min()]:
        if not levels_m or height_m > levels_m[-1] + MIN_STOREY_HEIGHT_M:
            levels_m.append(float(height_m))
    # Adding 0 turns -0.0 into 0.0.
    return [Storey(f"level {round(level_m, 1) + 0:g} m", level_m) for level_m in levels_m]


def storey_index(points: np.ndarray, storeys: Sequence[Storey]) -> np.ndarray:
    """Find the storey that each point is on.

    Parameters
    ----------
    points
        In metres, of shape (..., 3).
    storeys
        From the lowest up.

    Returns
    -------
    numpy.ndarray
        Indices into `storeys`, of shape (...). A point below them all is on the lowest.
    """
    bottoms_m = np.array([storey.level_m for storey in storeys]) - STOREY_REACH_BELOW_M
    return np.maximum(np.searchsorted(bottoms_m, points[..., 2]) - 1, 0)


def storey_panels(
    scene: "Scene", storeys: Sequence[Storey], low: np.ndarray, high: np.ndarray
) -> tuple["Figure", list["Axes"]]:
    """Make a figure with the floor plan of each storey, all to one scale.

    Parameters
    ----------
    scene
        The building.
    storeys
        The storeys to draw.
    low, high
        The opposite corners of the view, as x and y in metres.

    Returns
    -------
    figure
        The figure.
    axes
        One for each storey.
    """
    width_m, depth_m = high - low
    aspect = depth_m / width_m
    columns_that_fit = max(1, min(MAX_COLUMNS, math.ceil(COLUMNS_PER_ASPECT * aspect)))
    columns = min(len(storeys), columns_that_fit)
    panel_width_inches = (FIGURE_WIDTH_INCHES - SIDE_MARGINS_INCHES) / columns
    row_inches = min(panel_width_inches * aspect + TITLE_INCHES, MAX_ROW_INCHES)
    titles = [storey.name for storey in storeys]
    figure, axes = panels(titles, columns=columns, height=row_inches, sharex=True, sharey=True)
    for ax, storey in zip(axes, storeys, strict=True):
        draw_storey(ax, scene, storey)
        ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
        ax.label_outer()
    return figure, axes


def draw_storey(ax: "Axes", scene: "Scene", storey: Storey) -> None:
    """Draw one floor plan: floors, rising stairs, walls in section, door swings and room names.

    Parameters
    ----------
    ax
        The axes to draw on, in metres.
    scene
        The building.
    storey
        The storey to draw.
    """
    from matplotlib.collections import LineCollection

    _fill_floors(ax, scene, storey.level_m)
    walls = _horizontal_section(scene.triangles, storey.level_m + CUT_HEIGHT_M)
    ax.add_collection(LineCollection(list(walls), colors="0.25", linewidths=0.6, rasterized=True))
    swings = _door_swings(scene, storey.level_m)
    ax.add_collection(LineCollection(swings, colors=COLOURS["things"], linewidths=0.5))
    _label_spaces_and_lifts(ax, scene, storey)
    ax.set(aspect=1, xlabel="x (m)", ylabel="y (m)")


def _fill_floors(ax: "Axes", scene: "Scene", level_m: float) -> None:
    """Fill the upward faces below the cut, and those of flights above it, from the lowest up."""
    from matplotlib.collections import PolyCollection

    tops_m = scene.triangles[..., 2].max(axis=1)
    is_flight = scene.is_kind(np.arange(len(scene.triangles)), "stair", "ramp")
    highest_m = level_m + np.where(is_flight, FLIGHT_TOP_M, CUT_HEIGHT_M)
    is_in_view = (tops_m > level_m - VIEW_DEPTH_M) & (tops_m < highest_m)
    faces = np.flatnonzero(is_in_view & (scene.normals[:, 2] > MIN_UPWARD_NORMAL))
    faces, polygons = _outlines(scene, faces[tops_m[faces].argsort(kind="stable")])

    _, height_rank = np.unique(tops_m[faces].round(2), return_inverse=True)
    tread_greys = TREAD_GREY + TREAD_GREY_STEP * (height_rank % 2)
    is_on_level = np.abs(tops_m[faces] - level_m) < ON_LEVEL_TOLERANCE_M
    floor_greys = np.where(is_on_level, FLOOR_GREY, OFF_LEVEL_GREY)
    greys = np.where(is_flight[faces], tread_greys, floor_greys)
    colours = np.repeat(greys[:, None], 3, axis=1)
    ax.add_collection(
        PolyCollection(
            polygons, facecolors=colours, edgecolors=colours, linewidths=0.3, rasterized=True
        )
    )


def _outlines(scene: "Scene", faces: np.ndarray) -> tuple[np.ndarray, list[np.ndarray]]:
    """Of some triangles from the lowest up, those to draw, and the outline of each in plan."""
    if len(faces) <= MAX_POLYGONS:
        return faces, list(scene.triangles[faces, :, :2])
    low, high = scene.solid.bounds[faces, 0:2], scene.solid.bounds[faces, 3:5]
    origin = low.min(axis=0)
    dot_m = (high.max(axis=0) - origin).max() / DOTS_PER_SIDE
    is_small = (high - low).max(axis=1) < dot_m
    dots = ((low - origin) // dot_m).astype(np.int32)
    # Each dot shows the highest of its small triangles, which is the last.
    small = np.flatnonzero(is_small)[::-1]
    _, last = np.unique(dots[small] @ [DOTS_PER_SIDE + 1, 1], return_index=True)
    drawn = np.union1d(small[last], np.flatnonzero(~is_small))
    return faces[drawn], [
        origin + dot_m * (dots[row] + UNIT_SQUARE)
        if is_small[row]
        else scene.triangles[faces[row], :, :2]
        for row in drawn
    ]


def _horizontal_section(triangles: np.ndarray, height_m: float) -> np.ndarray:
    """The line segments in which a level plane cuts triangles, of shape (segment, end, 2)."""
    is_above = triangles[..., 2] > height_m
    triangles = triangles[is_above.any(axis=1) & ~is_above.all(axis=1)]
    edge_starts = triangles
    edge_ends = np.roll(triangles, 1, axis=1)
    is_cut = (edge_starts[..., 2] > height_m) != (edge_ends[..., 2] > height_m)
    starts = edge_starts[is_cut]
    edges = edge_ends[is_cut] - starts
    share = (height_m - starts[:, 2:]) / edges[:, 2:]
    crossings = starts + share * edges
    # The plane cuts exactly two edges of a triangle, or none, so the crossings come in pairs.
    return crossings[:, :2].reshape(-1, 2, 2)


def _door_swings(scene: "Scene", level_m: float) -> list[np.ndarray]:
    """For each door on a level, a polyline along its open leaf and round its arc."""
    swings = []
    for door in scene.doors.values():
        if abs(door.centre[2] - level_m) < CUT_HEIGHT_M:
            along_leaf, _ = door.axes(np.linspace(np.pi / 2, 0, DOOR_ARC_POINTS))
            arc = door.hinge + door.width_m * along_leaf
            swings.append(np.vstack([door.hinge, arc])[:, :2])
    return swings


def _label_spaces_and_lifts(ax: "Axes", scene: "Scene", storey: Storey) -> None:
    """Write the names of a storey's spaces and lifts, unless there are too many."""
    labels = [
        (short_name(name), space.point)
        for name, space in scene.spaces.items()
        if space.storey == storey.name
    ]
    labels += [
        (name, stop)
        for name, lift in scene.lifts.items()
        for stop in lift.stops
        if abs(stop[2] - storey.level_m) < CUT_HEIGHT_M
    ]
    if len(labels) > MAX_LABELS:
        return
    for name, point in labels:
        ax.annotate(
            name[:LABEL_CHARACTERS],
            (point[0], point[1]),
            xytext=(0, 3),
            textcoords="offset points",
            size=6,
            ha="center",
            zorder=4,
        )
