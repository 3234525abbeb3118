"""Where a foot can be put down, and how well it fits there."""

from dataclasses import dataclass

import numpy as np
import xarray as xr

from lookwalk._core.rotations import Z, dot
from lookwalk.body import SEGMENT_INDEX, SIDE_SIGN, sole_geometry
from lookwalk.place import describe_place
from lookwalk.place.navigation import Cause, WalkableSurface, blocked_by
from lookwalk.tasks.pose import Footprint

# Along the sole, from the heel at 0 to the tip at 1. The outermost are room that is nice to have.
STATIONS = np.array(
    [-0.16, -0.1, -0.05, 0, 0.12, 0.24, 0.36, 0.5, 0.64, 0.75, 0.87, 1.06, 1.13, 1.22]
)
OBSTACLE_COSTS = np.array([0.3, 0.6, *[np.inf] * 10, 0.6, 0.3])
OVERHANG_COSTS = np.array([0, 0, 0, 0.1, 0.2, 0.4, 0.8, 1.0, 1.0, 1.0, 0, 0, 0, 0])
RESTING = (6, 8)
FLUSH_M = 0.003
LOOK_ABOVE_M = 0.6
TURN_STEP = np.radians(60)


@dataclass(frozen=True, eq=False)
class StandingPlace:
    """Standing with the feet side by side, or with no feet seated in a wheelchair."""

    point: np.ndarray
    heading_rad: float
    feet: dict[str, Footprint]

    def in_order(self, first: str) -> list[Footprint]:
        return sorted(self.feet.values(), key=lambda foot: foot.side != first)


def heading_axes(heading_rad: np.ndarray | float) -> tuple[np.ndarray, np.ndarray]:
    """The level directions ahead and to the left."""
    cos, sin = np.cos(heading_rad), np.sin(heading_rad)
    return np.stack([cos, sin, 0 * cos], axis=-1), np.stack([-sin, cos, 0 * cos], axis=-1)


def turn_between(start_rad: np.ndarray | float, end_rad: np.ndarray | float) -> np.ndarray:
    return np.asarray((end_rad - start_rad + np.pi) % (2 * np.pi) - np.pi)


def fit_feet(
    surface: WalkableSurface, skeleton: xr.Dataset, places: np.ndarray, heading_rad: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For ankles over these places: the ground's point and normal, and a cost up to infinity."""
    points, half_width = sole_geometry(skeleton)
    ahead, left = (each[:, None, None] for each in heading_axes(heading_rad))
    along = points[0, 0] + np.ptp(points[:, 0]) * STATIONS
    probes = (
        places[:, None, None] + along[:, None, None] * ahead + [[-half_width], [half_width]] * left
    )
    heights, faces = surface.ground(probes + LOOK_ABOVE_M * Z)
    probes[..., 2] = np.maximum(heights, places[:, None, None, 2] - 10)
    rows, highest = np.arange(len(places)), heights[:, RESTING].reshape(-1, 4).argmax(axis=1)
    resting = probes[:, RESTING].reshape(-1, 4, 3)[rows, highest]
    normal = surface.normals[faces[:, RESTING].reshape(-1, 4)[rows, highest]]
    is_floor = normal[:, 2] > np.cos(np.radians(surface.clearance.slope_deg + 1))
    is_floor &= np.abs(resting[:, 2] - places[:, 2]) < surface.clearance.climb_m + 0.05
    normal = np.where(is_floor[:, None], normal, Z)
    above = dot(probes - resting[:, None, None], normal[:, None, None])
    cost = np.where(above.max(axis=2) > FLUSH_M, OBSTACLE_COSTS, 0).sum(axis=1)
    cost += (above < -FLUSH_M).mean(axis=2) @ OVERHANG_COSTS
    ground = places - (dot(places - resting, normal) / normal[:, 2])[:, None] * Z
    return ground, normal, np.where(is_floor, cost, np.inf)


def stand(
    surface: WalkableSurface, skeleton: xr.Dataset, point: np.ndarray, heading_rad: float
) -> StandingPlace:
    """At a point, or a little ahead of it or behind it if the feet fit better there."""
    ahead, left = heading_axes(heading_rad)
    shifts = np.arange(-30, 31) / 100
    middles, headings = point + shifts[:, None] * ahead, np.full(len(shifts), heading_rad)
    half = skeleton["offset"].to_numpy()[SEGMENT_INDEX["left_thigh"], 1]
    fits = [
        fit_feet(surface, skeleton, middles + sign * half * left, headings)
        for sign in SIDE_SIGN.values()
    ]
    (on_left, _, left_cost), (on_right, _, right_cost) = fits
    cost = left_cost + right_cost + 8 * np.abs(shifts) + 8 * np.abs(on_left[:, 2] - point[2])
    cost[np.abs(on_left - on_right)[:, 2] > half] = np.inf
    if not np.isfinite(cost[best := cost.argmin()]):
        name = surface.name_ground(point + 0.05 * Z)
        reason = f"the feet do not fit side by side on {name} at {describe_place(point)}"
        raise blocked_by(name, Cause.FOOTING, point, reason)
    feet = {
        side: Footprint(side, ground[best], normal[best], heading_rad)
        for side, (ground, normal, _) in zip(SIDE_SIGN, fits, strict=True)
    }
    return StandingPlace((on_left[best] + on_right[best]) / 2, heading_rad, feet)


def turn_on_the_spot(
    surface: WalkableSurface,
    skeleton: xr.Dataset,
    stance: StandingPlace,
    turn_rad: float,
    first: str,
) -> tuple[list[Footprint], StandingPlace]:
    """Pairs of steps, of which the `first` side takes the first."""
    pairs = int(np.ceil(abs(turn_rad) / TURN_STEP - 1e-9))
    steps, start = [], stance
    for pair in range(1, pairs + 1):
        stance = stand(surface, skeleton, start.point, start.heading_rad + turn_rad * pair / pairs)
        steps += stance.in_order(first)
    return steps, stance
