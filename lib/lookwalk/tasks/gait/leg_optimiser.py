"""Fit the legs and the height of the pelvis to a walk, as one nonlinear least-squares problem.

Given
-----
For each foot, a `FootTrajectory`: where its pivot is to be, which way it may pitch, and target
angles for the knee and the ankle. The pivot is the heel or the ball, which is the point of the sole
under the metatarsophalangeal (MTP) joint. For each hip, a provisional path, which balance has fixed
horizontally but whose height is only a guess. And the ground.

Unknowns
--------
Seven at every frame of the walk, at 50 Hz (see `LegPose`):

- the *rise* of the pelvis above its provisional path, which is all that couples the two legs;
- for each leg, its *lean* (of the line from hip to ankle), its *knee* flexion and its foot's
  *pitch*.

`PlanarLeg` turns these into the positions of the ankle, the pivot and the sole. The unknowns are
angles, not positions, because near full extension a foot that moves smoothly can still snap the
knee. The price is that a planted foot is held in place by a cost, and not exactly.

Cost
----
The sum of the squares of these residuals, over all frames and both legs. Each is an error divided
by its tolerance, so an error of one tolerance costs 1, and a small tolerance is a large weight.

============================  ======================================  =============  =============
Residual                      Error                                   When           Tolerance
============================  ======================================  =============  =============
`_knee_target_residual`       Knee flexion, from its target           always         3°; swing 4°
`_ankle_target_residual`      Dorsiflexion, from its target           foot not flat  3°
`_heel_pad_residual`          The pivot's slip, ahead and up          stance         1 mm; past
                                                                                     1.3 mm, 9
                                                                                     times stiffer
`_swing_path_residual`        The pivot, ahead of its planned path    swing          25 mm
`_foot_rocker_residual`       Pitch, in a forbidden direction         stance         0.004 rad
`_range_of_motion_residual`   Knee, ankle and pitch, out of range     always         0.004 rad
`_ground_clearance_residual`  Nine points of the sole, out of bounds  swing          1 mm
============================  ======================================  =============  =============

The heel pad is soft for the first 1.3 mm of slip, which cushions a landing. Each millimetre beyond
that counts as nine (`HEEL_PAD`).

Two more terms keep every unknown smooth: its acceleration and its jerk, as finite differences over
`ACCELERATION_TOLERANCE` and `JERK_TOLERANCE`. Only these link one frame to the next.

So the tight terms act as constraints, and the loose targets shape the motion within them. Nothing
prescribes the height of the pelvis or of a swinging foot: the first follows from the stance knee,
and the second from the swinging knee and the clearance.

The tolerances are not measured values. With the target angles and timings, these weights were
adjusted, partly by least squares, with the curves of Bovi 2011 and Riener 2002 in view, until knee
moment and contact force also fell in the ranges that real adults give (see docs/planner.md).

Bounds
------
No bound is hard. Each enters the cost through `smooth_hinge`, which is 0 inside the bound and grows
linearly outside it, with a rounded corner.

- Range of motion, which is fixed: `RANGE_OF_MOTION`.
- Ground clearance, which depends on where the foot is: for each point of a swinging sole, a floor
  below it, and perhaps a riser in front of it or behind it. See `foot_clearance`.

Method
------
`fit_legs` alternates two stages, each round of which is a *pass*:

1. With the clearance bounds held, take up to seven Gauss-Newton iterations. The Jacobian comes from
   finite differences. A residual involves one frame and a jerk four, so the normal equations are
   banded, and the time is linear in the length of the walk (`banded_gauss_newton`). Steps are
   damped adaptively, frame by frame: where a step reverses the last one its length is cut, to no
   less than a tenth, and where steps keep their direction it grows back to the full step.
2. Probe the ground under the feet where they now are, and update the clearance bounds.

It stops once no sole is 3 mm beyond its bounds and no planted pivot has slipped by about 2 mm, or
when the passes run out, and returns the last fit in either case.
"""

from collections import deque
from functools import partial
from typing import NamedTuple

import numpy as np

from lookwalk._core.least_squares import banded_gauss_newton, smooth_hinge
from lookwalk._core.signals import minimum_jerk
from lookwalk.place.navigation import WalkableSurface
from lookwalk.tasks.gait.foot_clearance import (
    ClearanceBounds,
    no_clearance_bounds,
    update_clearance_bounds,
)
from lookwalk.tasks.gait.foot_trajectory import FootTrajectory
from lookwalk.tasks.gait.leg_model import LegPose, PlanarLeg, PlanePoint
from lookwalk.tasks.gait.step_timing import SOLVER_STEP_S, time_from_ends_s


class _Tolerances(NamedTuple):
    """The error of each kind that costs 1."""

    stance_knee_rad: float = np.radians(3.0)
    swing_knee_rad: float = np.radians(4.0)
    ankle_rad: float = np.radians(3.0)
    swing_path_m: float = 0.025
    foot_rocker_rad: float = 0.004
    range_of_motion_rad: float = 0.004
    ground_clearance_m: float = 0.001
    # A walk starts and ends at rest, so at its ends the knee's tolerance shrinks by this ratio.
    resting_knee_ratio: float = 0.003
    resting_knee_ramp_s: float = 0.4


class _HeelPad(NamedTuple):
    """A planted foot gives a little, as a heel pad does, which softens its landing."""

    compression_mm: float = 1.3  # up to here, a millimetre of slip costs 1
    stiffening: float = 8.0  # beyond it, each millimetre counts as this many more
    blend_mm: float = 0.15


class _RangeOfMotion(NamedTuple):
    """The least and the most of each angle in walking."""

    knee_rad: np.ndarray = np.radians([3, 135])
    dorsiflexion_rad: np.ndarray = np.radians([-42, 34])
    pitch_rad: np.ndarray = np.radians([-40, 72])


class _HingeBlends(NamedTuple):
    """The width over which the corner of each bound is rounded."""

    foot_rocker_rad: float = 0.003
    range_of_motion_rad: float = 0.008
    ground_clearance_m: float = 0.001


class _Smoothness(NamedTuple):
    """For each unknown, the derivative that costs 1: in m or rad, per s² or per s³."""

    pelvis_rise: float
    lean: float
    knee: float
    pitch: float


TOLERANCE = _Tolerances()
HEEL_PAD = _HeelPad()
RANGE_OF_MOTION = _RangeOfMotion()
BLEND = _HingeBlends()
ACCELERATION_TOLERANCE = _Smoothness(pelvis_rise=0.9, lean=12, knee=90, pitch=150)
JERK_TOLERANCE = _Smoothness(pelvis_rise=7, lean=300, knee=900, pitch=4000)
# Moves the rocker's rounded corner past zero, so that a foot which lies flat costs nothing.
FOOT_ROCKER_PLAY_RAD = 0.006

ITERATIONS_PER_PASS = 7
# The passes stop at this violation of the bounds. A planted foot's slip is scaled to compare.
ACCEPTED_VIOLATION_M = 0.003
SLIP_AS_VIOLATION = 1.6

# The solver's array is (frame, 7). These are the columns of the left and the right `LegPose`.
LEG_COLUMNS = ([0, 1, 2, 3], [0, 4, 5, 6])
M_PER_MM = 0.001


def fit_legs(
    surface: WalkableSurface,
    legs: list[PlanarLeg],
    most_passes: int,
    start: list[LegPose] | None = None,
) -> list[LegPose]:
    """Solve the problem that this module describes.

    Parameters
    ----------
    surface
        The ground, which swinging feet must clear.
    legs
        The left and the right, each with its foot's trajectory and its hip's provisional path.
    most_passes
        The most times that the legs are fitted and the clearance bounds updated.
    start
        An earlier fit to refine. Without one, the first pass knows nothing of the ground.

    Returns
    -------
    list of LegPose
        The left and the right, which have the same rise of the pelvis.
    """
    costs = [_LegCost(leg) for leg in legs]
    if start is None:
        poses = [leg.initial_pose() for leg in legs]
    else:
        poses = start
        for cost, pose in zip(costs, poses, strict=True):
            cost.update_bounds(surface, pose)

    residuals = partial(_all_residuals, costs)
    smoothness = {
        2: _difference_weights(ACCELERATION_TOLERANCE, order=2),
        3: _difference_weights(JERK_TOLERANCE, order=3),
    }
    for _ in range(most_passes):
        unknowns = banded_gauss_newton(residuals, _pack(poses), smoothness, ITERATIONS_PER_PASS)
        poses = _unpack(unknowns)
        violations_m = []
        for cost, pose in zip(costs, poses, strict=True):
            cost.update_bounds(surface, pose)
            violations_m.append(cost.worst_violation_m(pose))
        if max(violations_m) < ACCEPTED_VIOLATION_M:
            break
    return poses


class _LegCost:
    """One leg's part of the cost, with the clearance bounds that it has gathered so far."""

    def __init__(self, leg: PlanarLeg) -> None:
        self.leg = leg
        self.bounds = no_clearance_bounds(leg)
        self.knee_tolerance_rad = _knee_tolerance_rad(leg.is_stance)
        # Room for a pose and its four finite differences.
        self.recent: deque[tuple[LegPose, np.ndarray]] = deque(maxlen=5)

    def residuals(self, pose: LegPose) -> np.ndarray:
        """Every residual of the leg, shape (residual, frame)."""
        leg = self.leg
        ankle = leg.ankle(pose)
        dorsiflexion_rad = leg.dorsiflexion_rad(pose)
        pivot_error_m = np.array(leg.pivot(pose, ankle))
        pivot_residual = np.where(
            leg.is_stance,
            _heel_pad_residual(pivot_error_m / M_PER_MM, HEEL_PAD),
            _swing_path_residual(pivot_error_m),
        )
        return np.vstack(
            [
                _knee_target_residual(pose.knee_rad, leg.foot, self.knee_tolerance_rad),
                _ankle_target_residual(dorsiflexion_rad, leg.foot),
                pivot_residual,
                _foot_rocker_residual(pose.pitch_rad, leg.foot),
                _range_of_motion_residual(pose, dorsiflexion_rad),
                _ground_clearance_residual(leg.sole(pose, ankle), self.bounds),
            ]
        )

    def cached_residuals(self, pose: LegPose) -> np.ndarray:
        """The same, remembered, since the other leg's finite differences change nothing here."""
        for recent_pose, residuals in self.recent:
            if all(map(np.array_equal, pose, recent_pose)):
                return residuals
        residuals = self.residuals(pose)
        self.recent.appendleft((pose, residuals))
        return residuals

    def update_bounds(self, surface: WalkableSurface, pose: LegPose) -> None:
        """Update the clearance bounds from the ground under the foot in this pose."""
        sole = self.leg.sole(pose, self.leg.ankle(pose))
        self.bounds = update_clearance_bounds(self.bounds, surface, self.leg, sole)
        self.recent.clear()

    def worst_violation_m(self, pose: LegPose) -> float:
        """The furthest that a swinging sole is beyond its bounds, or a planted foot has slipped."""
        ankle = self.leg.ankle(pose)
        beyond_bounds_m = self.bounds.violation_m(self.leg.sole(pose, ankle))
        slip_m = np.abs(self.leg.pivot(pose, ankle))[:, self.leg.is_stance]
        return max(float(beyond_bounds_m.max()), SLIP_AS_VIOLATION * float(slip_m.max()))


def _knee_target_residual(
    knee_rad: np.ndarray, foot: FootTrajectory, tolerance_rad: np.ndarray
) -> np.ndarray:
    """Cost of a knee that is off the gait pattern's angle."""
    return (knee_rad - foot.knee_target_rad) / tolerance_rad


def _knee_tolerance_rad(is_stance: np.ndarray) -> np.ndarray:
    """The knee's tolerance by frame: tighter in stance, and almost none at the ends of the walk."""
    walking_rad = np.where(is_stance, TOLERANCE.stance_knee_rad, TOLERANCE.swing_knee_rad)
    under_way = minimum_jerk(time_from_ends_s(len(is_stance)) / TOLERANCE.resting_knee_ramp_s)
    return walking_rad * (TOLERANCE.resting_knee_ratio + under_way)


def _ankle_target_residual(dorsiflexion_rad: np.ndarray, foot: FootTrajectory) -> np.ndarray:
    """Cost of an ankle that is off the pattern's angle, unless a flat foot leaves it no choice."""
    may_pitch = foot.may_raise_toes | foot.may_raise_heel
    return may_pitch * (dorsiflexion_rad - foot.ankle_target_rad) / TOLERANCE.ankle_rad


def _heel_pad_residual(slip_mm: np.ndarray, pad: _HeelPad) -> np.ndarray:
    """Cost of a stance foot's slip: soft while the heel pad compresses, and stiff after."""
    excess_mm = smooth_hinge(np.abs(slip_mm) - pad.compression_mm, pad.blend_mm)
    return slip_mm + pad.stiffening * np.sign(slip_mm) * excess_mm


def _swing_path_residual(pivot_error_m: np.ndarray) -> np.ndarray:
    """Cost of a swinging foot that is ahead of its plan or behind it. Its height is free."""
    ahead_weight = 1 / TOLERANCE.swing_path_m
    above_weight = 0
    return pivot_error_m * [[ahead_weight], [above_weight]]


def _foot_rocker_residual(pitch_rad: np.ndarray, foot: FootTrajectory) -> np.ndarray:
    """Cost of a stance foot that pitches when it should be flat, or rocks into the ground."""
    must_lie_flat = ~(foot.may_raise_toes | foot.may_raise_heel)
    rocks_one_way = foot.may_raise_toes ^ foot.may_raise_heel
    wrong_way_rad = np.where(foot.may_raise_toes, pitch_rad, -pitch_rad)
    into_ground_rad = smooth_hinge(wrong_way_rad - FOOT_ROCKER_PLAY_RAD, BLEND.foot_rocker_rad)
    error_rad = must_lie_flat * pitch_rad + rocks_one_way * into_ground_rad
    return error_rad / TOLERANCE.foot_rocker_rad


def _range_of_motion_residual(pose: LegPose, dorsiflexion_rad: np.ndarray) -> np.ndarray:
    """Cost of the knee, the ankle and the foot's pitch leaving their ranges, summed."""
    excess_rad = (
        _outside_range_rad(pose.knee_rad, *RANGE_OF_MOTION.knee_rad)
        + _outside_range_rad(dorsiflexion_rad, *RANGE_OF_MOTION.dorsiflexion_rad)
        + _outside_range_rad(pose.pitch_rad, *RANGE_OF_MOTION.pitch_rad)
    )
    return excess_rad / TOLERANCE.range_of_motion_rad


def _outside_range_rad(angle_rad: np.ndarray, least_rad: float, most_rad: float) -> np.ndarray:
    """How far an angle is outside a range, with rounded corners."""
    excess_rad = np.maximum(least_rad - angle_rad, angle_rad - most_rad)
    return smooth_hinge(excess_rad, BLEND.range_of_motion_rad)


def _ground_clearance_residual(sole: PlanePoint, bounds: ClearanceBounds) -> np.ndarray:
    """Cost of each point of a swinging sole that is too near the floor, or in a riser."""
    violation_m = smooth_hinge(bounds.violation_m(sole), BLEND.ground_clearance_m)
    return violation_m / TOLERANCE.ground_clearance_m


def _difference_weights(tolerance: _Smoothness, order: int) -> np.ndarray:
    """For each of the seven unknowns, the weight of its finite difference of this order."""
    one_leg = [tolerance.lean, tolerance.knee, tolerance.pitch]
    return 1 / np.array([tolerance.pelvis_rise, *one_leg, *one_leg]) / SOLVER_STEP_S**order


def _all_residuals(costs: list[_LegCost], unknowns: np.ndarray) -> np.ndarray:
    """The residuals of both legs, shape (residual, frame)."""
    poses = _unpack(unknowns)
    return np.vstack([cost.cached_residuals(pose) for cost, pose in zip(costs, poses, strict=True)])


def _pack(poses: list[LegPose]) -> np.ndarray:
    """The solver's array, from the left and the right leg's unknowns."""
    left, right = poses
    return np.column_stack([*left, right.lean_rad, right.knee_rad, right.pitch_rad])


def _unpack(unknowns: np.ndarray) -> list[LegPose]:
    """The left and the right leg's unknowns, from the solver's array."""
    return [LegPose(*unknowns.T[columns]) for columns in LEG_COLUMNS]
