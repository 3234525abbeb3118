"""The navigation grid: nodes on every floor of a scene, and links between neighbours.

It is the same for every body. `walkable` works out which part of it one body can use.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lookwalk._core.rotations import Z, dot, norm
from lookwalk.errors import InputError
from lookwalk.place.memo import memoized
from lookwalk.place.scene import Ground, Scene

CELL_M = 0.1
MAX_CELLS = 2 * 10**7
# In cells. It keeps the nodes off the round numbers, on which the edges of elements tend to lie.
GRID_OFFSET = 0.487
# Nodes and links are kept up to these limits, which no body exceeds, so a barrier can be named.
LOWEST_PASSAGE_M = 0.9
HIGHEST_STEP_M = 0.45
STEEPEST_SLOPE_DEG = 50.0
TOLERANCE_M = 0.001
# A gap between floors up to this wide is bridged.
CRACK_M = 0.03
# Terrain is walked on only this far from the building.
TERRAIN_MARGIN_M = 30.0
# Offsets to neighbouring cells. A link is stored once, from the node that comes first.
LINK_DIRECTIONS = ((1, 0), (0, 1), (1, 1), (1, -1))
DROP_DIRECTIONS = ((1, 0), (0, 1), (-1, 0), (0, -1))


class Drops(NamedTuple):
    """The nodes beyond which the floor falls away, in one direction.

    Attributes
    ----------
    move
        The horizontal vector to the next cell in that direction, in metres. Shape (3,).
    nodes
        The nodes, shape (n,).
    depth_m
        How far the floor falls after each. It is infinite where there is no neighbour.
    """

    move: np.ndarray
    nodes: np.ndarray
    depth_m: np.ndarray


@dataclass(frozen=True, eq=False)
class NavigationGrid:
    """A square grid with a node for each floor over each cell. A node is an index into `points`.

    Attributes
    ----------
    points
        Each node's position in metres, shape (nodes, 3).
    faces
        The triangle that each node is on.
    owners
        The element that each node is on. A tread board or a finish counts as its stair or ramp.
    along_m
        Each node's coordinate along `axis`. The nodes are sorted by it.
    axis
        The direction of the grid's first axis, shape (3,).
    links
        Pairs of nodes in neighbouring cells, diagonals included. Shape (links, 2).
    step_m
        The step up from each link's first node to its second. A slope is no step.
    drops
        Where the floor falls away, for each of the four directions along the grid.
    """

    points: np.ndarray
    faces: np.ndarray
    owners: np.ndarray
    along_m: np.ndarray
    axis: np.ndarray
    links: np.ndarray
    step_m: np.ndarray
    drops: tuple[Drops, ...]

    def near(self, point: np.ndarray, radius_m: float) -> np.ndarray:
        """The nodes within a horizontal distance of a point, on any storey.

        Parameters
        ----------
        point
            In metres. Only x and y are used.
        radius_m
            The distance.

        Returns
        -------
        ndarray
            The nodes, in order.
        """
        middle_m = point[:2] @ self.axis[:2]
        first, stop = np.searchsorted(self.along_m, [middle_m - radius_m, middle_m + radius_m])
        return first + np.flatnonzero(norm(self.points[first:stop, :2] - point[:2]) < radius_m)


@memoized(geometry_only=True)
def build_grid(scene: Scene) -> NavigationGrid:
    """Lay the navigation grid over a scene, along the building's own axes. It is built once.

    Parameters
    ----------
    scene
        The scene.

    Returns
    -------
    NavigationGrid
        The grid.

    Raises
    ------
    InputError
        If the scene is too large, or has nothing to stand on.
    """
    low, high = _extent(scene)
    shape = np.ceil(((high - low)[:2] / CELL_M).round(3)).astype(int) + 2
    if shape.prod(dtype=float) > MAX_CELLS:
        raise InputError(
            f"{scene.name} spans {high[0] - low[0]:.0f} by {high[1] - low[1]:.0f} m, which is "
            f"over the limit of {MAX_CELLS * CELL_M**2:.0f} m². Is its unit right?"
        )
    origin = low - GRID_OFFSET * CELL_M
    cells, points, faces = _find_floors(scene, origin, shape, top_m=high[2] + 1)
    if not len(points):
        raise InputError(f"{scene.name} has nothing level to stand on. Is its up axis right?")
    along_m = low[0] + (cells // shape[1] - GRID_OFFSET) * CELL_M
    owners = scene.owners_under(points + TOLERANCE_M * Z)
    owners = np.where(owners >= 0, owners, scene.owners[faces])  # a crack has nothing under it
    links, step_m, drops = _link_neighbours(scene, points, faces, cells, row_length=shape[1])
    return NavigationGrid(points, faces, owners, along_m, scene.axes[0], links, step_m, drops)


def step_height(move: np.ndarray, normal: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The part of a move's rise that the slope at neither end explains.

    Parameters
    ----------
    move
        From one point of the floor to another, in metres. Shape (..., 3).
    normal, other
        The floor's normals at the two ends, shape (..., 3).

    Returns
    -------
    ndarray
        The step in metres, positive upwards. Shape (...).
    """
    return _unexplained_rise(
        move[..., 2], _rise_on_plane(move, normal), _rise_on_plane(move, other)
    )


def highest_step(grid: NavigationGrid, point: np.ndarray, radius_m: float) -> float:
    """The highest step near a point of the floor.

    Parameters
    ----------
    grid
        The navigation grid.
    point
        In metres, shape (3,).
    radius_m
        How far to look, horizontally.

    Returns
    -------
    float
        Its height in metres, or 0 if there is none.
    """
    nodes = grid.near(point, radius_m)
    nodes = nodes[np.abs(grid.points[nodes, 2] - point[2]) < HIGHEST_STEP_M]
    steps_m = grid.step_m[np.isin(grid.links[:, 0], nodes)]
    return float(np.abs(steps_m).max(initial=0))


def _rise_on_plane(move: np.ndarray, normal: np.ndarray) -> np.ndarray:
    """How far a plane with this normal rises over the horizontal part of a move."""
    upward = np.where(normal[..., 2] == 0, 1e-9, normal[..., 2])
    return -dot(move[..., :2], normal[..., :2]) / upward


def _unexplained_rise(
    rise_m: np.ndarray, by_first_slope_m: np.ndarray, by_second_slope_m: np.ndarray
) -> np.ndarray:
    """How far a rise lies outside the range that the slopes at its two ends would give."""
    least_m = np.minimum(by_first_slope_m, by_second_slope_m)
    most_m = np.maximum(by_first_slope_m, by_second_slope_m)
    return rise_m - np.clip(rise_m, least_m, most_m)


def _extent(scene: Scene) -> tuple[np.ndarray, np.ndarray]:
    """The lowest and highest corner in the building's axes, without far terrain."""
    corners = scene.triangles @ scene.axes.T
    low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
    building = corners[~scene.is_kind(np.arange(len(corners)), "site")]
    if len(building):
        low = np.maximum(low, building.min(axis=(0, 1)) - TERRAIN_MARGIN_M)
        high[:2] = np.minimum(high, building.max(axis=(0, 1)) + TERRAIN_MARGIN_M)[:2]
    return low, high


def _find_floors(
    scene: Scene, origin: np.ndarray, shape: np.ndarray, top_m: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The cell, point and triangle of each node, sorted by cell and then by height."""
    cells = np.arange(shape.prod())
    rows, columns = np.divmod(cells, shape[1])
    probes = (
        np.stack([rows, columns, np.zeros_like(cells)], axis=1) * CELL_M + origin
    ) @ scene.axes
    probes[:, 2] = top_m
    # Depth peeling: each round drops every probe to the next surface, until none is left.
    layers = []
    while len(cells):
        heights, faces = _ground_across_cracks(scene, probes)
        is_hit = faces >= 0
        is_flat = scene.normals[faces, 2] > np.cos(np.radians(STEEPEST_SLOPE_DEG))
        has_headroom = probes[:, 2] - heights > LOWEST_PASSAGE_M
        is_floor = is_hit & is_flat & has_headroom
        probes[:, 2] = heights
        layers.append((cells[is_floor], probes[is_floor], faces[is_floor]))
        cells, probes = cells[is_hit], probes[is_hit] - TOLERANCE_M * Z
    cells, points, faces = (np.concatenate(arrays) for arrays in zip(*layers, strict=True))
    order = np.lexsort((points[:, 2], cells))
    return cells[order], points[order], faces[order]


def _ground_across_cracks(scene: Scene, probes: np.ndarray) -> Ground:
    """The ground under each probe, or over a crack the lower of its two sides."""
    heights, faces = scene.ground(probes)

    def is_side_of_crack(side_m: np.ndarray, rows: np.ndarray | slice) -> np.ndarray:
        # The sloping soffit that a probe starts from is not one.
        return (side_m > heights[rows] + CRACK_M) & (side_m < probes[rows, 2] - 2 * CRACK_M)

    for shift in CRACK_M * scene.axes[:2]:
        ahead = scene.ground(probes + shift)
        candidates = np.flatnonzero(is_side_of_crack(ahead.height_m, slice(None)))
        behind = scene.ground(probes[candidates] - shift)
        is_crack = is_side_of_crack(behind.height_m, candidates)
        cracks = candidates[is_crack]
        ahead_m, behind_m = ahead.height_m[cracks], behind.height_m[is_crack]
        heights[cracks] = np.minimum(ahead_m, behind_m)
        faces[cracks] = np.where(ahead_m < behind_m, ahead.faces[cracks], behind.faces[is_crack])
    return Ground(heights, faces)


def _link_neighbours(
    scene: Scene, points: np.ndarray, faces: np.ndarray, cells: np.ndarray, row_length: int
) -> tuple[np.ndarray, np.ndarray, tuple[Drops, ...]]:
    """The grid's `links`, `step_m` and `drops`."""
    normals = scene.normals[faces]
    gradients = -normals[:, :2] / normals[:, 2:]
    heights = points[:, 2] - points[:, 2].min()
    # One sorted key holds both cell and height, so a binary search finds a neighbour in reach.
    key_per_cell = np.ptp(points[:, 2]) + 2
    keys = cells * key_per_cell + heights
    reach_m = HIGHEST_STEP_M + TOLERANCE_M

    links, link_steps_m, drops = [], [], []
    for direction in dict.fromkeys(LINK_DIRECTIONS + DROP_DIRECTIONS):
        level_keys = keys + (direction[0] * row_length + direction[1]) * key_per_cell
        neighbours = np.minimum(np.searchsorted(keys, level_keys - reach_m), len(keys) - 1)
        is_linked = np.abs(keys[neighbours] - level_keys) <= reach_m
        move = CELL_M * np.array(direction) @ scene.axes[:2]
        by_slope_m = gradients @ move[:2]
        step_m = _unexplained_rise(
            heights[neighbours] - heights, by_slope_m, by_slope_m[neighbours]
        )
        if direction in LINK_DIRECTIONS:
            links.append(np.stack([np.flatnonzero(is_linked), neighbours[is_linked]], axis=1))
            link_steps_m.append(step_m[is_linked])
        if direction in DROP_DIRECTIONS:
            depth_m = np.where(is_linked, -step_m, np.inf)
            nodes = np.flatnonzero(depth_m > TOLERANCE_M)
            drops.append(Drops(move, nodes, depth_m[nodes]))
    return np.concatenate(links).astype(np.int32), np.concatenate(link_steps_m), tuple(drops)
