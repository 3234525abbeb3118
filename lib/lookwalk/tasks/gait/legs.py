"""Fit the legs and the pelvis's height to a walk.

Knees and ankles aim for their angles, and every joint turns smoothly. No planted foot may move, and
no swinging foot may touch the ground. The unknowns are angles, not places: near full extension, a
foot that moves smoothly can still snap the knee.
"""

import numpy as np
import xarray as xr

from lookwalk._core import rotations
from lookwalk._core.least_squares import banded_gauss_newton, smooth_hinge
from lookwalk._core.rotations import X, Y, Z, dot, rotate, unit
from lookwalk._core.signals import minimum_jerk
from lookwalk.body import SEGMENT_INDEX, sole_geometry
from lookwalk.place.navigation import WalkableSurface
from lookwalk.tasks.gait.clearing import tighten, unbounded
from lookwalk.tasks.gait.feet import Course
from lookwalk.tasks.gait.rhythm import STEP_S
from lookwalk.tasks.limb_ik import bones, span

# Each is the amount that costs as much as any other: the smaller, the more it matters.
KNEE, SWING_KNEE, ANKLE = np.radians([3.0, 4.0, 3.0])
OFF_COURSE_M, GIVE_M, TOUCH_M, FIRM_RAD = 0.025, 0.001, 0.001, 0.004
# For the pelvis's rise in metres, then a leg's lean, its knee and its foot's pitch in radians.
ACCELERATIONS = np.array([0.9, 12, 90, 150])
JERKS = np.array([7, 300, 900, 4000])
KNEE_RANGE, ANKLE_RANGE = np.radians([3, 135]), np.radians([-42, 34])
PITCH_RANGE = np.radians([-40, 72])
GRAZE_M = 0.003
ROUNDS = 7
# Points along the sole: six on the foot, from the heel, and three on the toes.
ON_FOOT, ON_TOES = np.arange(6) / 6, np.array([0, 0.5, 1])


def fit_legs(
    surface: WalkableSurface, legs: list["Leg"], passes: int, guess: np.ndarray | None = None
) -> np.ndarray:
    """By time: how far to raise the hips, and then each leg's lean, knee flexion and foot pitch."""
    if guess is None:
        guess = np.column_stack(
            [0 * legs[0].aside, *(x for leg in legs for x in leg.first_guess())]
        )
    else:
        for n, leg in enumerate(legs):
            leg.feel_ground(surface, *own(guess, n))
    smoothness = {
        order: 1 / np.append(each, each[1:]) / STEP_S**order
        for order, each in ((2, ACCELERATIONS), (3, JERKS))
    }

    def residuals(values: np.ndarray) -> np.ndarray:
        return np.vstack([leg.residuals(own(values, n)) for n, leg in enumerate(legs)])

    for _ in range(passes):
        guess = banded_gauss_newton(residuals, guess, smoothness, ROUNDS)
        if max([leg.feel_ground(surface, *own(guess, n)) for n, leg in enumerate(legs)]) < GRAZE_M:
            break
    return guess


def _stiffening(give: np.ndarray) -> np.ndarray:
    """A planted foot gives a little, as a heel pad does, which softens its landing."""
    return give + 8 * np.sign(give) * smooth_hinge(np.abs(give) - 1.3, 0.15)


def own(values: np.ndarray, leg: int) -> np.ndarray:
    return values.T[[0, 1 + 3 * leg, 2 + 3 * leg, 3 + 3 * leg]]


class Leg:
    """One leg in the upright plane of its foot, with what its much-used costs need."""

    def __init__(self, skeleton: xr.Dataset, course: Course, hip: np.ndarray) -> None:
        self.course, self.bones = course, bones(skeleton, "left_thigh", "left_shank")
        (heel, ball, tip), self.half_width = sole_geometry(skeleton)
        self.ball = skeleton["offset"].to_numpy()[SEGMENT_INDEX["left_toes"]]
        self.spokes = (
            np.vstack([heel + np.outer(ON_FOOT, ball - heel), ball + np.outer(ON_TOES, tip - ball)])
            - self.ball
        )
        along = rotate(course.flat, X)
        self.forward, self.slope = unit(along * [1, 1, 0]), -np.arcsin(along[:, 2])
        self.left, self.is_down = np.cross(Z, self.forward), np.isnan(course.swing)
        self.hip = dot(hip - course.pivot, self.forward), (hip - course.pivot)[:, 2]
        self.aside, self.roll = (
            dot(hip - course.pivot, self.left),
            dot(rotate(course.flat, Z), self.left),
        )
        # The walk starts and ends at rest.
        edge_s = STEP_S * np.minimum(np.arange(len(hip)), np.arange(len(hip))[::-1])
        self.knee_slack = np.where(self.is_down, KNEE, SWING_KNEE) * (
            0.003 + minimum_jerk(edge_s / 0.4)
        )
        self.recent: list[tuple[np.ndarray, np.ndarray]] = []
        self.bounds = unbounded((len(self.spokes), len(hip)))

    def first_guess(self) -> tuple[np.ndarray, ...]:
        lean = np.arctan2(self.hip[0] + self.course.pivot_on_foot[:, 0], self.hip[1])
        return lean, self.course.knee_rad, 0 * lean

    def _over(self, pitch: np.ndarray) -> np.ndarray:
        """How far a cross slope tilts the ankle to the left of the pivot, which is exact."""
        x, _, z = self.course.pivot_on_foot.T
        return self.roll * (np.sin(pitch) * x - np.cos(pitch) * z)

    def _ankle(self, *values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How far the ankle is ahead of the pivot's course, and above it."""
        rise, lean, knee, pitch = values
        squared = span(self.bones, knee) ** 2 - (self.aside - self._over(pitch)) ** 2
        length = np.sqrt(np.maximum(squared, 0.01))
        return self.hip[0] - length * np.sin(lean), self.hip[1] + rise - length * np.cos(lean)

    def _toes(self, pitch: np.ndarray) -> np.ndarray:
        """The pitch of the toes, which lie flat under a raised heel."""
        return pitch - self.course.toes_down * smooth_hinge(pitch, 0.01)

    def _sole(self, pitch: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How far each point of the sole is ahead of the ankle, and above it."""
        angles = np.array([pitch, self._toes(pitch)]) + self.slope
        cos, sin = (
            f(angles).repeat([len(ON_FOOT), len(ON_TOES)], axis=0) for f in (np.cos, np.sin)
        )
        x, z = self.spokes[:, :1], self.spokes[:, 2:]
        ahead, above = (
            cos[0] * a + sin[0] * b
            for a, b in ((self.ball[0], self.ball[2]), (self.ball[2], -self.ball[0]))
        )
        return ahead + cos * x + sin * z, above + cos * z - sin * x

    def residuals(self, values: np.ndarray) -> np.ndarray:
        """Remembered, since nudging the other leg changes nothing here."""
        if not any(np.array_equal(values, (known := each)[0]) for each in self.recent):
            known = values, self._costs(*values)
            self.recent = [known, *self.recent[:4]]
        return known[1]

    def _slip(self, *values: np.ndarray) -> np.ndarray:
        """How far the pivot is ahead of its course, and above it."""
        (ahead, above), (x, _, z) = self._ankle(*values), self.course.pivot_on_foot.T
        cos, sin = np.cos(values[3] + self.slope), np.sin(values[3] + self.slope)
        return np.array([ahead + cos * x + sin * z, above + cos * z - sin * x])

    def _costs(
        self, rise: np.ndarray, lean: np.ndarray, knee: np.ndarray, pitch: np.ndarray
    ) -> np.ndarray:
        course, slip = self.course, self._slip(rise, lean, knee, pitch)
        (ahead, above), (along, over) = self._ankle(rise, lean, knee, pitch), self._sole(pitch)
        flexion = lean + knee / 2 - pitch - self.slope
        toes_up, heel_up = course.may_pitch.T
        tipping = np.where(toes_up | heel_up, 0, pitch) + (toes_up ^ heel_up) * smooth_hinge(
            np.where(toes_up, pitch, -pitch) - 0.006, 0.003
        )
        ranges = [(knee, KNEE_RANGE), (flexion, ANKLE_RANGE), (pitch, PITCH_RANGE)]
        return np.array(
            [
                (knee - course.knee_rad) / self.knee_slack,
                (toes_up | heel_up) * (flexion - course.ankle_rad) / ANKLE,
                *np.where(
                    self.is_down, _stiffening(slip / GIVE_M), slip * [[1 / OFF_COURSE_M], [0]]
                ),
                tipping / FIRM_RAD,
                sum(smooth_hinge(np.maximum(low - x, x - high), 0.008) for x, (low, high) in ranges)
                / FIRM_RAD,
                *(smooth_hinge(self.bounds.excess(ahead + along, above + over), 0.001) / TOUCH_M),
            ]
        )

    def pose(
        self, rise: np.ndarray, lean: np.ndarray, knee: np.ndarray, pitch: np.ndarray
    ) -> tuple[np.ndarray, ...]:
        """The ankle's place, the foot's rotation, and the toes' rotation on the foot."""
        ahead, above = (each[:, None] for each in self._ankle(rise, lean, knee, pitch))
        ankle = (
            self.course.pivot
            + ahead * self.forward
            + self._over(pitch)[:, None] * self.left
            + above * Z
        )
        foot = rotations.multiply(self.course.flat, rotations.from_axis_angle(Y, pitch))
        return (
            ankle,
            rotations.without_sign_flips(foot),
            rotations.from_axis_angle(Y, self._toes(pitch) - pitch),
        )

    def feel_ground(self, surface: WalkableSurface, *values: np.ndarray) -> float:
        """Bound the swinging foot by what it is over now, and give how far it breaks its bounds."""
        self.recent = []
        ahead, above = (
            x + y for x, y in zip(self._ankle(*values), self._sole(values[-1]), strict=True)
        )
        self.bounds = tighten(self.bounds, surface, self.course, self.half_width, ahead, above)
        slip = np.abs(self._slip(*values))[:, self.is_down]
        return max(float(self.bounds.excess(ahead, above).max()), 1.6 * float(slip.max()))
