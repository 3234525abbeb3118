"""When each foot lands and leaves, and what its knee and ankle aim for in between."""

from dataclasses import dataclass

import numpy as np

from lookwalk._core.rotations import dot, norm
from lookwalk.place.navigation import step_height
from lookwalk.tasks.gait.footprints import heading_axes
from lookwalk.tasks.gait.footsteps import STEP_HEIGHTS, step_length_m
from lookwalk.tasks.people import NATURAL_SPEED_HEIGHTS_S, Person
from lookwalk.tasks.pose import Footprint

STEP_S = 0.02
START_S, STOP_S = 0.6, 0.9
USUAL_RISER_HEIGHTS, SLOPE_AS_STAIR = 0.095, 0.5
STAIR_STEP_S = np.array([0.70, 0.59])  # up and down, at 1.79 m (Riener 2002)
# Each row below is for a step on the spot, a level step of natural length, and a usual riser up and
# down. These are aims, which geometry and smoothness overrule, so some lie beyond what is reached.
DOUBLE_SUPPORT = np.array([0.32, 0.19, 0.25, 0.17])
# Flexion in degrees. The landing step sets the first two keys, and the next step the other three.
#                  landing, loaded, mid-stance, other foot lands, leaving
KNEE = np.array([[10, 10, 8, 10, 22], [8, 19, 7, 10, 44], [72, 52, 22, 6, 6], [7, 42, 35, 20, 80]])
#                  landing, heel rises, other foot lands, leaving
ANKLE = np.array([[0, 4, 4, -2], [-5, 9, 14, -10], [24, 14, 12, -38], [-30, 33, 27, 6]])
# When the foot is flat after landing, in lengths of the double support.
SETTLE = np.array([1.5, 0.85, 1.2, 1.8])
# Shares of single support at which the heel may rise.
HEEL_RISE = np.array([0.95, 0.5, 0.6, 0.3])
# At a quarter, a half, three quarters and nine tenths of the swing.
SWING = np.array([0.25, 0.5, 0.75, 0.9])
SWING_KNEE = np.array([[36, 38, 24, 14], [61, 54, 20, 7], [56, 90, 92, 84], [95, 68, 32, 17]])
SWING_ANKLE = np.array([[3, 8, 5, 2], [-10, 2, 3, -3], [-8, 10, 14, 14], [4, -4, -18, -32]])
# The shape of a foot's progress through its swing, as a beta distribution's two parameters.
PROGRESS = np.array([[2.6, 2.6], [1.95, 1.95], [2.9, 2.1], [2.0, 2.7]])
# Where the load bears on landing and when the other foot lands, as shares of ankle-to-ball.
BEARING = np.array([[0.15, 0.25], [-0.3, 1.25], [0.4, 0.7], [0.75, 1.2]])


@dataclass(frozen=True, eq=False)
class Rhythm:
    """Arrays by footprint. The first two are those that the walk starts from.

    `step` and `stride` mix the rows of the tables above: for the move from the other foot's
    footprint, and for the move from this foot's last.
    """

    prints: list[Footprint]
    land_s: np.ndarray
    leave_s: np.ndarray
    step: np.ndarray
    stride: np.ndarray
    duration_s: float

    def next_step(self, number: int) -> np.ndarray:
        return self.step[min(number + 1, len(self.prints) - 1)]

    def events(self, number: int) -> tuple[float, float, float, float]:
        """A foot lands, the other leaves, the other lands, and this one leaves."""
        last = len(self.prints) - 1
        loaded = self.leave_s[number - 1] if 0 < number < last else self.land_s[number] + 0.2
        relieved = self.land_s[number + 1] if number < last else self.duration_s
        if number == 0:
            loaded, relieved = 0.1, START_S - 0.2
        return self.land_s[number], loaded, relieved, self.leave_s[number]


def _mix(person: Person, prints: list[Footprint], back: int) -> np.ndarray:
    points, normals = (np.array([getattr(x, name) for x in prints]) for name in ("point", "normal"))
    moves, headings = points[back:] - points[:-back], np.array([x.heading_rad for x in prints])
    rise = step_height(moves, normals[back:], normals[:-back])
    # Down a slope the knee gives way as it does on a stair, though less.
    rise += SLOPE_AS_STAIR * np.minimum(moves[:, 2] - rise, 0)
    rise /= USUAL_RISER_HEIGHTS * person.height_m * back
    ahead = (heading_axes(headings[back:])[0] + heading_axes(headings[:-back])[0]) / 2
    forward = np.maximum(dot(moves, ahead), 0) if back == 1 else norm(moves[:, :2])
    # A joint's excursion grows about as the root of the step's length or height.
    stair = np.minimum(np.abs(rise) ** 0.6, 1.25) * np.clip(np.abs(rise) / 0.3, 0, 1)
    level = np.minimum(forward / (STEP_HEIGHTS * person.height_m * back), 1.3) ** 0.6
    level *= np.maximum(1 - stair, 0) ** 2
    mix = np.stack([1 - level - stair, level, stair * (rise > 0), stair * (rise < 0)], axis=1)
    return np.vstack([np.tile([1.0, 0, 0, 0], (2, 1)), mix[2 - back :]])


def as_stair(mix: np.ndarray) -> np.ndarray:
    """The mix for timing, in which any real riser counts in full."""
    stair = np.clip(2 * mix[..., 2:], 0, 1)
    level = np.clip(mix[..., 1:2], 0, 1) * (1 - stair.sum(axis=-1, keepdims=True))
    return np.concatenate([1 - level - stair.sum(axis=-1, keepdims=True), level, stair], axis=-1)


def _ticks(seconds: np.ndarray) -> np.ndarray:
    """Events fall on the walk's own clock, so that a foot is still from the moment it lands."""
    return np.round(seconds / STEP_S + 1e-6) * STEP_S


def time_steps(person: Person, prints: list[Footprint]) -> Rhythm:
    step, stride = _mix(person, prints, 1), _mix(person, prints, 2)
    level_s = step_length_m(person) / (person.pace * NATURAL_SPEED_HEIGHTS_S * person.height_m)
    stair_s = STAIR_STEP_S * np.sqrt(person.height_m / 1.79 / person.pace)
    climbing = np.maximum(as_stair(step), as_stair(stride))[:, 2:]
    step_s = level_s + climbing @ np.maximum(stair_s - level_s, 0)
    shared = np.clip(step @ DOUBLE_SUPPORT, 0.16, 0.4) / np.clip(person.pace, 0.5, 1) ** 0.3
    if person.stairs == "one_at_a_time":
        step_s, shared = (
            step_s * (1 + 0.2 * climbing.sum(axis=1)),
            shared + 0.1 * climbing.sum(axis=1),
        )
    land_s = np.append([0, 0], START_S + _ticks(np.cumsum(step_s[2:]) - 0.25 * step_s[2]))
    duration_s = float(np.ceil(10 * (land_s[-1] + STOP_S)) / 10)
    leave_s = np.append(land_s[1:-1] + _ticks(shared[1:-1] * step_s[2:]), [duration_s, duration_s])
    leave_s[0] = START_S
    return Rhythm(prints, land_s, leave_s, step, stride, duration_s)
