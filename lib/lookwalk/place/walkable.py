"""Where a body can stand and step: a grid of floor points on every storey, and their links."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from lookwalk.errors import InputError, require_range
from lookwalk.place.scene import Scene
from lookwalk.rotations import Z, norm, unit

if TYPE_CHECKING:
    from lookwalk.place.probes import Bins

CELL_M = 0.1
MAX_CELLS = 2 * 10**7
# Routes keep this much more room than they need, where there is that much.
COMFORT_M = 0.3
# Points and links are kept up to these limits, so that a barrier can be named.
LOWEST_PASSAGE_M, HIGHEST_STEP_M, STEEPEST_DEG = 0.9, 0.45, 50.0
# Legs and head are narrower than shoulders, which lets a body near the next riser and a soffit.
SHIN_M, FEET_RADIUS_M, HEAD_M, HEAD_RADIUS_M = 0.5, 0.15, 0.28, 0.1
TOLERANCE_M, CRACK_M = 0.001, 0.03


@dataclass(frozen=True, kw_only=True)
class Clearance:
    """What a body needs of a route."""

    radius_m: float = 0.23
    headroom_m: float = 1.75
    climb_m: float = 0.25
    slope_deg: float = 20.0

    def __post_init__(self) -> None:
        require_range("radius_m", self.radius_m, 0.1, 1.5)
        require_range("headroom_m", self.headroom_m, LOWEST_PASSAGE_M, 3)
        require_range("climb_m", self.climb_m, 0, HIGHEST_STEP_M)
        require_range("slope_deg", self.slope_deg, 0, STEEPEST_DEG)


@dataclass(frozen=True, eq=False)
class Walkable:
    """`margin_m` is the room that a point has to spare. `ledge_m` is the step along a link."""

    scene: Scene
    clearance: Clearance
    solid: "Bins"
    brinks: "Bins"  # a sliver along every edge where the floor falls away
    normals: np.ndarray
    points: np.ndarray
    faces: np.ndarray
    margin_m: np.ndarray
    links: np.ndarray
    ledge_m: np.ndarray

    def ground(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The height of what is under each point, or -inf, and its triangle."""
        from lookwalk.place.probes import surface_under

        heights, faces = surface_under(self.solid, np.ascontiguousarray(points.reshape(-1, 3)))
        return heights.reshape(points.shape[:-1]), faces.reshape(points.shape[:-1])

    def bands(self, points: np.ndarray, faces: np.ndarray) -> tuple[np.ndarray, ...]:
        """For feet, trunk, head and drops: the room to spare, the way to more, and the triangle."""
        from lookwalk.place.probes import nearest_between

        need, z = self.clearance, points[:, 2]
        feet, normals = min(FEET_RADIUS_M, need.radius_m), self.normals[faces]
        stepped = (
            need.climb_m
            + TOLERANCE_M
            + feet * norm(normals[:, :2]) / np.maximum(normals[:, 2], 0.5)
        )
        levels = [stepped, SHIN_M, need.headroom_m - HEAD_M, need.headroom_m - TOLERANCE_M]
        found = []
        for band, radius in enumerate((feet, need.radius_m, HEAD_RADIUS_M)):
            low, high = z + levels[band], z + levels[band + 1]
            offsets, nearest = nearest_between(self.solid, points, low, high, radius + COMFORT_M)
            found.append((norm(offsets) - radius, unit(offsets), nearest))
        level = need.climb_m + CELL_M
        offsets, _ = nearest_between(self.brinks, points, z - level, z + level, feet + COMFORT_M)
        found.append((norm(offsets) - feet, unit(offsets), np.full(len(z), -1)))
        return tuple(np.array(each) for each in zip(*found, strict=True))

    def name_ground(self, point: np.ndarray) -> str:
        """What is under a point, for a message."""
        return self.element(self.ground(point[None])[1][0]) or "the floor"

    def element(self, face: int) -> str:
        scene = self.scene
        return scene.elements[scene.owners[face]] if 0 <= face < len(scene.owners) else ""


def find_walkable(scene: Scene, clearance: Clearance | None = None) -> Walkable:
    """Floors, treads and ramps on all storeys. Room is measured from triangles, not the grid."""
    from lookwalk.place.probes import sort_into_bins

    triangles, need = scene.triangles, clearance or Clearance()
    low, high = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
    shape = np.ceil((high - low)[:2] / CELL_M).astype(int) + 2
    if shape.prod(dtype=float) > MAX_CELLS:
        raise InputError(
            f"{scene.name} spans {high[0] - low[0]:.0f} by {high[1] - low[1]:.0f} m, which is over "
            f"the limit of {MAX_CELLS * CELL_M**2:.0f} m². Is its unit right?"
        )
    normals = unit(np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]))
    normals *= np.where(normals[:, 2:] < 0, -1, 1)  # meshes wind their faces either way
    solid, none = sort_into_bins(triangles), np.empty(0)
    surface = Walkable(scene, need, solid, solid, normals, none, none, none, none, none)
    # Off the round numbers, on which the edges of parts tend to lie.
    cells, points, faces = _floor_points(surface, low - 0.487 * CELL_M, shape, high[2] + 1)
    if not len(points):
        raise InputError(f"{scene.name} has nothing level to stand on. Is its up axis right?")
    surface = replace(surface, points=points, faces=faces)
    links, ledge_m, brinks = _link(surface, cells, shape[1])
    return _make_room(replace(surface, brinks=sort_into_bins(brinks), links=links, ledge_m=ledge_m))


def _floor_points(
    surface: Walkable, corner: np.ndarray, shape: np.ndarray, top: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Peel surfaces off from above, keeping those that are flat enough and have room over them."""
    cells, layers = np.arange(shape.prod()), []
    probes = np.stack([*np.divmod(cells, shape[1]), 0 * cells], axis=1) * CELL_M + corner
    probes[:, 2] = top
    while len(cells):
        heights, faces = _across_cracks(surface, probes)
        is_flat = surface.normals[faces, 2] > np.cos(np.radians(STEEPEST_DEG))
        is_floor = (faces >= 0) & is_flat & (probes[:, 2] - heights > LOWEST_PASSAGE_M)
        probes[:, 2] = heights
        layers.append((cells[is_floor], probes[is_floor], faces[is_floor]))
        cells, probes = cells[faces >= 0], probes[faces >= 0] - TOLERANCE_M * Z
    cells, points, faces = (np.concatenate(each) for each in zip(*layers, strict=True))
    order = np.lexsort((points[:, 2], cells))
    return cells[order], points[order], faces[order]


def _across_cracks(surface: Walkable, probes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ground, or the lower of what lies on either side if that is higher."""
    heights, faces = surface.ground(probes)
    for way in CRACK_M * np.eye(3)[:2]:
        (one, face), (other, _) = surface.ground(probes + way), surface.ground(probes - way)
        is_crack = np.minimum(one, other) > heights + CRACK_M
        heights, faces = (
            np.where(is_crack, np.minimum(one, other), heights),
            np.where(is_crack, face, faces),
        )
    return heights, faces


def _link(surface: Walkable, cells: np.ndarray, row: int) -> tuple[np.ndarray, ...]:
    """Pairs of neighbours with the ledge between them, and the brinks of the floor."""
    points, normals = surface.points, surface.normals[surface.faces]
    slopes = -normals[:, :2] / normals[:, 2:]
    heights, span = points[:, 2] - points[:, 2].min(), np.ptp(points[:, 2]) + 2
    keys, links, ledges, brinks = cells * span + heights, [], [], []
    for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1), (-1, 0), (0, -1)):
        wanted, way = keys + (dx * row + dy) * span, CELL_M * np.array([dx, dy, 0])
        other = np.minimum(np.searchsorted(keys, wanted - HIGHEST_STEP_M), len(keys) - 1)
        is_linked = np.abs(keys[other] - wanted) <= HIGHEST_STEP_M
        # A rise that either side's slope explains is no ledge.
        rise, ours, theirs = heights[other] - heights, slopes @ way[:2], slopes[other] @ way[:2]
        ledge = rise - np.clip(rise, np.minimum(ours, theirs), np.maximum(ours, theirs))
        if (dx, dy) > (0, 0):
            links.append(np.stack([np.flatnonzero(is_linked), other[is_linked]], axis=1))
            ledges.append(ledge[is_linked])
        if not (dx and dy):
            falls = ~is_linked | (-ledge > surface.clearance.climb_m + TOLERANCE_M)
            brinks.append(_brink(surface, points[falls], way))
    return np.concatenate(links), np.concatenate(ledges), np.concatenate(brinks)


def _brink(surface: Walkable, points: np.ndarray, way: np.ndarray) -> np.ndarray:
    """A sliver at the edge beside each point, found by halving, where the floor drops."""
    climb = max(surface.clearance.climb_m, CELL_M)

    def is_floor(places: np.ndarray) -> np.ndarray:
        return surface.ground(places + LOWEST_PASSAGE_M * Z)[0] >= places[:, 2] - climb

    edges = points[~is_floor(points + way)]
    for share in 0.5 ** np.arange(1, 5):
        edges = edges + share * way * is_floor(edges + share * way)[:, None]
    half = np.cross(Z, way) / 2
    return np.stack([edges - half, edges + half, edges + TOLERANCE_M * Z], axis=1)


def _make_room(surface: Walkable) -> Walkable:
    """Move cramped points within their cells, so the grid closes no door that is wide enough."""
    points, faces, rows = surface.points.copy(), surface.faces, np.arange(len(surface.points))
    margin_m = np.full(len(points), -np.inf)
    tried = points
    for _ in range(4):
        margins, ways, _ = surface.bands(tried, faces[rows])
        worst, own = margins.argmin(axis=0), np.arange(len(rows))
        margin, way = margins[worst, own], ways[worst, own]
        better = margin > margin_m[rows]
        points[rows[better]], margin_m[rows[better]] = tried[better], margin[better]
        tried = tried - np.pad(way * margin[:, None], [(0, 0), (0, 1)])
        is_cramped = (margin < -1e-6) & (norm(tried - surface.points[rows]) < 0.72 * CELL_M)
        rows, tried = rows[is_cramped], tried[is_cramped]
    return replace(surface, points=points, margin_m=margin_m)
