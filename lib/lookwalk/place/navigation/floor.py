"""A grid of floor points on every storey, and their links. It is the same for every body."""

from dataclasses import dataclass, field

import numpy as np

from lookwalk._core.rotations import Z, dot, norm
from lookwalk.errors import InputError
from lookwalk.place.scene import Scene

CELL_M = 0.1
MAX_CELLS = 2 * 10**7
# Points and links are kept up to these limits, so that a barrier can be named.
LOWEST_PASSAGE_M, HIGHEST_STEP_M, STEEPEST_DEG = 0.9, 0.45, 50.0
TOLERANCE_M, CRACK_M = 0.001, 0.03
# Terrain is walked on only this far from the building.
GROUNDS_M = 30.0
WAYS = ((1, 0), (0, 1), (1, 1), (1, -1), (-1, 0), (0, -1))


@dataclass(frozen=True, eq=False)
class NavigationGrid:
    """Points in order of their place along the grid's first axis. `ledge_m` is a link's step."""

    points: np.ndarray
    faces: np.ndarray
    owners: np.ndarray
    along_m: np.ndarray
    axis: np.ndarray
    links: np.ndarray
    ledge_m: np.ndarray
    edges: tuple[tuple[np.ndarray, np.ndarray, np.ndarray], ...]  # a way, points, and their drops
    memo: dict[str, np.ndarray] = field(default_factory=dict, repr=False)

    def near(self, point: np.ndarray, radius_m: float) -> np.ndarray:
        """The points, on any storey, within a level distance."""
        middle = point[:2] @ self.axis[:2]
        first, last = np.searchsorted(self.along_m, [middle - radius_m, middle + radius_m])
        return first + np.flatnonzero(norm(self.points[first:last, :2] - point[:2]) < radius_m)


def build_grid(scene: Scene) -> NavigationGrid:
    known = scene.memo.results_of(build_grid)
    if not known:
        corners = scene.triangles @ scene.axes.T
        low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
        if len(built := corners[~scene.is_kind(np.arange(len(corners)), "site")]):
            low = np.maximum(low, built.min(axis=(0, 1)) - GROUNDS_M)
            high[:2] = np.minimum(high, built.max(axis=(0, 1)) + GROUNDS_M)[:2]
        shape = np.ceil(((high - low)[:2] / CELL_M).round(3)).astype(int) + 2
        if shape.prod(dtype=float) > MAX_CELLS:
            raise InputError(
                f"{scene.name} spans {high[0] - low[0]:.0f} by {high[1] - low[1]:.0f} m, which is "
                f"over the limit of {MAX_CELLS * CELL_M**2:.0f} m². Is its unit right?"
            )
        # Off the round numbers, on which the edges of parts tend to lie.
        cells, points, faces = _floor_points(scene, low - 0.487 * CELL_M, shape, high[2] + 1)
        if not len(points):
            raise InputError(f"{scene.name} has nothing level to stand on. Is its up axis right?")
        along_m = low[0] + (cells // shape[1] - 0.487) * CELL_M
        owners = scene.owners_under(points + TOLERANCE_M * Z)
        owners = np.where(owners >= 0, owners, scene.owners[faces])  # over a crack
        links = _link(scene, points, faces, cells, shape[1])
        known[()] = NavigationGrid(points, faces, owners, along_m, scene.axes[0], *links)
    return known[()]


def _floor_points(
    scene: Scene, corner: np.ndarray, shape: np.ndarray, top: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Peel surfaces off from above, keeping those that are flat enough and have room over them."""
    cells, layers = np.arange(shape.prod()), []
    probes = (
        np.stack([*np.divmod(cells, shape[1]), 0 * cells], axis=1) * CELL_M + corner
    ) @ scene.axes
    probes[:, 2] = top
    while len(cells):
        heights, faces = _across_cracks(scene, probes)
        is_flat = scene.normals[faces, 2] > np.cos(np.radians(STEEPEST_DEG))
        is_floor = (faces >= 0) & is_flat & (probes[:, 2] - heights > LOWEST_PASSAGE_M)
        probes[:, 2] = heights
        layers.append((cells[is_floor], probes[is_floor], faces[is_floor]))
        cells, probes = cells[faces >= 0], probes[faces >= 0] - TOLERANCE_M * Z
    cells, points, faces = (np.concatenate(each) for each in zip(*layers, strict=True))
    order = np.lexsort((points[:, 2], cells))
    return cells[order], points[order], faces[order]


def _across_cracks(scene: Scene, probes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ground, or the lower of what lies on either side if that is higher."""
    heights, faces = scene.ground(probes)
    for way in CRACK_M * scene.axes[:2]:
        one, face = scene.ground(probes + way)
        # The sloping soffit that a probe starts from is not the side of a crack.
        rows = np.flatnonzero((one > heights + CRACK_M) & (one < probes[:, 2] - 2 * CRACK_M))
        other, beside = scene.ground(probes[rows] - way)
        is_crack = (other > heights[rows] + CRACK_M) & (other < probes[rows, 2] - 2 * CRACK_M)
        rows, other, beside = rows[is_crack], other[is_crack], beside[is_crack]
        heights[rows] = np.minimum(one[rows], other)
        faces[rows] = np.where(one[rows] < other, face[rows], beside)
    return heights, faces


def step_height(move: np.ndarray, normal: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The part of a move's rise that the slope at neither end explains."""
    ends = [
        -dot(move[..., :2], each[..., :2]) / np.where(each[..., 2] == 0, 1e-9, each[..., 2])
        for each in (normal, other)
    ]
    return move[..., 2] - np.clip(move[..., 2], np.minimum(*ends), np.maximum(*ends))


def highest_step(floor: NavigationGrid, point: np.ndarray, radius_m: float) -> float:
    """Of those that are this near to a point of the floor."""
    near = floor.near(point, radius_m)
    near = near[np.abs(floor.points[near, 2] - point[2]) < HIGHEST_STEP_M]
    return float(np.abs(floor.ledge_m[np.isin(floor.links[:, 0], near)]).max(initial=0))


def _link(
    scene: Scene, points: np.ndarray, faces: np.ndarray, cells: np.ndarray, row: int
) -> tuple[np.ndarray, np.ndarray, tuple]:
    """Pairs of neighbours with the ledge between them, and where the floor falls away."""
    normals = scene.normals[faces]
    slopes = -normals[:, :2] / normals[:, 2:]
    heights, span = points[:, 2] - points[:, 2].min(), np.ptp(points[:, 2]) + 2
    keys, links, ledges, edges = cells * span + heights, [], [], []
    for dx, dy in WAYS:
        wanted, way = keys + (dx * row + dy) * span, CELL_M * np.array([dx, dy]) @ scene.axes[:2]
        reach = HIGHEST_STEP_M + TOLERANCE_M
        other = np.minimum(np.searchsorted(keys, wanted - reach), len(keys) - 1)
        is_linked = np.abs(keys[other] - wanted) <= reach
        rise, ours = heights[other] - heights, slopes @ way[:2]
        step = rise - np.clip(rise, np.minimum(ours, ours[other]), np.maximum(ours, ours[other]))
        if (dx, dy) > (0, 0):
            links.append(np.stack([np.flatnonzero(is_linked), other[is_linked]], axis=1))
            ledges.append(step[is_linked])
        if not (dx and dy):
            falls = np.flatnonzero((drop := np.where(is_linked, -step, np.inf)) > TOLERANCE_M)
            edges.append((way, falls, drop[falls]))
    return np.concatenate(links).astype(np.int32), np.concatenate(ledges), tuple(edges)


def find_brinks(scene: Scene, floor: NavigationGrid, climb_m: float) -> np.ndarray:
    """A sliver at each edge, found by halving, where the floor drops by more than this."""

    def is_floor(places: np.ndarray) -> np.ndarray:
        heights = scene.ground(places + LOWEST_PASSAGE_M * Z)[0]
        return heights >= places[:, 2] - max(climb_m, CELL_M)

    # Furniture that is low enough to step on is kept clear of in the same way.
    slivers = [scene.triangles[scene.is_kind(np.arange(len(scene.owners)), "low furniture")]]
    for way, nodes, drop_m in floor.edges:
        edges = floor.points[nodes[drop_m > climb_m]]
        edges = edges[~is_floor(edges + way)]
        for share in 0.5 ** np.arange(1, 5):
            edges = edges + share * way * is_floor(edges + share * way)[:, None]
        half = np.cross(Z, way) / 2
        slivers.append(np.stack([edges - half, edges + half, edges + TOLERANCE_M * Z], axis=1))
    # Terrain that outruns the grid has no edge, and bins need a triangle.
    return np.concatenate([*slivers, floor.points[:1, None].repeat(3, axis=1) - 1e3 * Z])
