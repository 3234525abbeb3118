"""Keep a swinging foot off floors, nosings and risers, by bounds on points of its sole."""

from typing import NamedTuple

import numpy as np

from lookwalk._core.rotations import X, Z, dot, rotate, unit
from lookwalk.place.navigation import WalkableSurface
from lookwalk.tasks.gait.feet import Course

CLEARANCE_M = 0.02
BETWEEN_POINTS_M = 0.03
FREE = 1e3
WAYS_OUT_M = np.array(
    [x * way for x in (0.005, 0.01, 0.02, 0.035, 0.05, 0.075, 0.1) for way in (-1, 1)]
)


class Bounds(NamedTuple):
    """By point of the sole and time, measured from the pivot's course."""

    floor: np.ndarray
    back: np.ndarray
    front: np.ndarray
    riser_top: np.ndarray  # above which back and front no longer hold

    def excess(self, ahead: np.ndarray, above: np.ndarray) -> np.ndarray:
        return np.maximum(self.floor - above, np.maximum(self.back - ahead, ahead - self.front))


def unbounded(shape: tuple[int, int]) -> Bounds:
    return Bounds(*(np.full(shape, sign * FREE) for sign in (-1, -1, 1, -1)))


def tighten(
    bounds: Bounds,
    surface: WalkableSurface,
    course: Course,
    half_width: float,
    ahead: np.ndarray,
    above: np.ndarray,
) -> Bounds:
    """A point inside a step leaves the shorter way: over the tread, or away from the riser."""
    forward, normal = unit(rotate(course.flat, X) * [1, 1, 0]), rotate(course.flat, Z)
    middle = course.pivot + ahead[..., None] * forward
    gap = np.sin(np.pi * np.nan_to_num(course.swing))
    # A foot covers centimetres between frames, so each looks that far ahead and behind.
    reach = 0.6 * np.gradient(middle, axis=1) * [1, 1, 0] + (0.004 + 0.012 * gap[:, None]) * forward
    reach[1:-1] += BETWEEN_POINTS_M / 2 * forward
    left = half_width * np.cross(Z, forward)

    def floor_at(point: np.ndarray, frame: np.ndarray, shift: np.ndarray | float = 0) -> np.ndarray:
        corners = np.array(
            [way * reach[point, frame] + out * left[frame] for way in (-1, 1) for out in (-1, 1)]
        )
        probes = middle[point, frame] + shift * forward[frame] + corners
        probes[..., 2] += 2 * surface.clearance.climb_m + 0.1
        # On a slope the corners differ in height, though a foot that is tilted too clears them all.
        heights = surface.ground(probes)[0] + dot(corners, normal[frame]) / normal[frame, 2]
        return heights.max(axis=0) - course.pivot[frame, 2] + CLEARANCE_M * gap[frame] ** 2 - 0.002

    found = np.full(ahead.shape, -FREE)
    swinging = np.nonzero(np.broadcast_to(~np.isnan(course.swing), ahead.shape))
    found[swinging] = floor_at(*swinging)
    is_over = above > bounds.riser_top
    back, front = np.where(is_over, -FREE, bounds.back), np.where(is_over, FREE, bounds.front)
    riser_top, depth = bounds.riser_top.copy(), found - above
    for shift in WAYS_OUT_M:
        point, frame = np.nonzero(depth > max(abs(shift), CLEARANCE_M))
        outside = floor_at(point, frame, shift)
        is_out = (outside < above[point, frame] + 0.01) & (
            outside < found[point, frame] - CLEARANCE_M
        )
        at = point[is_out], frame[is_out]
        (front if shift < 0 else back)[at] = ahead[at] + shift
        riser_top[at], found[at], depth[at] = found[at], outside[is_out], 0
    return Bounds(np.maximum(bounds.floor, found), back, front, riser_top)
