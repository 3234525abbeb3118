"""Where a body can stand and step: the room that it has at each point of the floor."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from lookwalk._core.rotations import norm, unit
from lookwalk.errors import require_range
from lookwalk.place.navigation.floor import (
    CELL_M,
    HIGHEST_STEP_M,
    LOWEST_PASSAGE_M,
    STEEPEST_DEG,
    TOLERANCE_M,
    NavigationGrid,
    build_grid,
    find_brinks,
)
from lookwalk.place.scene import Scene

if TYPE_CHECKING:
    from lookwalk.place.probes import Bins

MOST_KEPT = 8
OPEN_M, OPEN_HEIGHTS_M = 0.66, (0.02, 2.0)
# Routes keep this much more room than they need, where there is that much.
COMFORT_M = 0.3
# Legs and head are narrower than shoulders, which lets a body near the next riser and a soffit.
SHIN_M, FEET_RADIUS_M, HEAD_M, HEAD_RADIUS_M = 0.5, 0.15, 0.28, 0.1


@dataclass(frozen=True, kw_only=True)
class Clearance:
    """What a body needs of a route. Wheels need their full width, and pass no revolving door."""

    radius_m: float = 0.23
    headroom_m: float = 1.75
    climb_m: float = 0.25
    slope_deg: float = 20.0
    wheeled: bool = False

    def __post_init__(self) -> None:
        require_range("radius_m", self.radius_m, 0.1, 1.5)
        require_range("headroom_m", self.headroom_m, LOWEST_PASSAGE_M, 3)
        require_range("climb_m", self.climb_m, 0, HIGHEST_STEP_M)
        require_range("slope_deg", self.slope_deg, 0, STEEPEST_DEG)


@dataclass(frozen=True, eq=False)
class WalkableSurface:
    """The floor's points, each moved a little to where it has most room to spare: `margin_m`.

    `closed` gives the reason why each of some doors, stairs and ramps is not to be used.
    `spared` are those of their points that belong to another flight in the same element.
    """

    scene: Scene
    clearance: Clearance
    brinks: "Bins"  # a sliver along every edge where the floor falls away
    floor: NavigationGrid
    points: np.ndarray
    margin_m: np.ndarray
    trunk_m: np.ndarray  # the room that the trunk alone has to spare, before the point is moved
    closed: Mapping[str, str] = field(default_factory=dict)
    spared: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    memo: dict[str, Any] = field(default_factory=dict, init=False, repr=False)

    @property
    def solid(self) -> "Bins":
        return self.scene.solid

    @property
    def normals(self) -> np.ndarray:
        return self.scene.normals

    @property
    def faces(self) -> np.ndarray:
        return self.floor.faces

    def ground(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The height of what is under each point, or -inf, and its triangle."""
        return self.scene.ground(points)

    def bands(self, points: np.ndarray, faces: np.ndarray) -> tuple[np.ndarray, ...]:
        """For feet, trunk, head and drops: the room to spare, the way to more, and the triangle."""
        from lookwalk.place.probes import nearest_between

        need, z = self.clearance, points[:, 2]
        feet = need.radius_m if need.wheeled else min(FEET_RADIUS_M, need.radius_m)
        normals = self.normals[faces]
        slope = norm(normals[:, :2]) / np.maximum(normals[:, 2], 0.5)
        if need.wheeled:  # the foot of a ramp is no obstacle
            slope = np.maximum(slope, np.tan(np.radians(need.slope_deg)))
        stepped = np.minimum(need.climb_m + TOLERANCE_M + feet * slope, SHIN_M - TOLERANCE_M)
        levels = [stepped, SHIN_M, need.headroom_m - HEAD_M, need.headroom_m - TOLERANCE_M]
        found = []
        for band, radius in enumerate((feet, need.radius_m, HEAD_RADIUS_M)):
            low, high = z + levels[band], z + levels[band + 1]
            offsets, nearest = nearest_between(self.solid, points, low, high, radius + COMFORT_M)
            found.append((norm(offsets) - radius, unit(offsets) * (nearest[:, None] >= 0), nearest))
        level = need.climb_m + CELL_M
        offsets, edge = nearest_between(self.brinks, points, z - level, z + level, feet + COMFORT_M)
        found.append(
            (norm(offsets) - feet, unit(offsets) * (edge[:, None] >= 0), np.full(len(z), -1))
        )
        return tuple(np.array(each) for each in zip(*found, strict=True))

    def nearest_solid(
        self, points: np.ndarray, low_m: np.ndarray, high_m: np.ndarray, reach_m: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each point's level offset from what is nearest between two heights, and its triangle."""
        from lookwalk.place.probes import nearest_between

        return nearest_between(self.solid, points, low_m, high_m, reach_m)

    def name_ground(self, point: np.ndarray) -> str:
        """What is under a point, for a message."""
        return self.scene.name_ground(point[None])[0] or "the floor"

    def element(self, face: int) -> str:
        scene = self.scene
        return scene.elements[scene.owners[face]] if 0 <= face < len(scene.owners) else ""


def walkable_surface(scene: Scene, clearance: Clearance | None = None) -> WalkableSurface:
    """Floors, treads and ramps on all storeys. Room is measured from triangles, not the grid."""
    from lookwalk.place.probes import sort_into_bins

    need, floor = clearance or Clearance(), build_grid(scene)
    known: dict[Any, Any] = scene.memo.results_of(_make_room)
    if need not in known:
        for old in list(known)[: 1 - MOST_KEPT]:
            del known[old]
        brinks = sort_into_bins(find_brinks(scene, floor, need.climb_m + TOLERANCE_M))
        none = np.empty(0)
        bare = WalkableSurface(scene, need, brinks, floor, floor.points, none, none)
        known[need] = brinks, *_make_room(bare)
    brinks, *room = known[need]
    return WalkableSurface(scene, need, brinks, floor, *room)


def _open_floor(surface: WalkableSurface) -> np.ndarray:
    """The points that are far from everything, which need not be measured again for each body."""
    from lookwalk.place.probes import nearest_between, sort_into_bins

    if "open" not in (floor := surface.floor).memo:
        z, (low, high) = floor.points[:, 2], OPEN_HEIGHTS_M
        brinks = sort_into_bins(find_brinks(surface.scene, floor, low))
        is_open = nearest_between(surface.solid, floor.points, z + low, z + high, OPEN_M)[1] < 0
        reach = HIGHEST_STEP_M + CELL_M
        is_open &= (
            nearest_between(brinks, floor.points, z - reach, z + reach, OPEN_M + CELL_M)[1] < 0
        )
        floor.memo["open"] = is_open
    return floor.memo["open"]


def _make_room(surface: WalkableSurface) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Move cramped points within their cells, so the grid closes no door that is wide enough."""
    points, faces, need = surface.points.copy(), surface.faces, surface.clearance
    is_usual = need.radius_m + COMFORT_M <= OPEN_M and need.climb_m >= OPEN_HEIGHTS_M[0]
    is_open = _open_floor(surface) & is_usual & (need.headroom_m <= OPEN_HEIGHTS_M[1])
    margin_m, trunk_m = np.where(is_open, COMFORT_M, -np.inf), np.full(len(points), COMFORT_M)
    tried = points[rows := np.flatnonzero(~is_open)]
    for turn in range(4):
        margins, ways, _ = surface.bands(tried, faces[rows])
        if not turn:
            trunk_m[rows] = margins[1]
        worst, own = margins.argmin(axis=0), np.arange(len(rows))
        margin, way = margins[worst, own], ways[worst, own]
        better = margin > margin_m[rows]
        points[rows[better]], margin_m[rows[better]] = tried[better], margin[better]
        tried = tried - np.pad(way * margin[:, None], [(0, 0), (0, 1)])
        is_cramped = (margin < -1e-6) & (norm(tried - surface.points[rows]) < 0.72 * CELL_M)
        rows, tried = rows[is_cramped], tried[is_cramped]
    return points, margin_m, trunk_m
