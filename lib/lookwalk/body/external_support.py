"""Tell when a seat or a rail bears weight that nobody measured, so that loads are unknown.

Without force plates, the zero-moment point (ZMP) shows it. That is the point of the ground at
which the force that the whole body needs would have to act, and feet alone can put it only between
their soles. With plates, the shortfall of the measured force shows it.
"""

import numpy as np
import xarray as xr

from lookwalk._core import rotations
from lookwalk._core.rotations import Y, Z
from lookwalk._core.signals import gaussian_smooth, true_runs
from lookwalk.body.anatomy import (
    GRAVITY_M_S2,
    ROOT,
    THIGH_INDICES,
    Support,
    on_feet,
)
from lookwalk.body.gait_events import HEEL, TIP, follow_foot_points
from lookwalk.body.motion import SegmentPoses, segment_poses, time_step
from lookwalk.body.skeleton import sole_geometry

# A ZMP this far outside the feet is no error of measurement, if it lasts.
MAX_ZMP_ERROR_PER_HEIGHT = 0.05
# Nor is a shortfall of the first share of the weight. One of the second is no longer a support.
MAX_SHORTFALL_ERROR = 0.1
NEGLIGIBLE_SHORTFALL = 0.05
SHORTFALL_SMOOTHING_S = 0.03
# The body is taken to be on its feet alone at this quantile of the shortfall, smoothed this much.
UNSUPPORTED_QUANTILE = 0.1
STEADY_SHORTFALL_S = 0.2
# How long either sign must last. In a sitting posture, a brief touch of the seat is enough.
MIN_SUPPORT_S = 0.3
MIN_SEAT_CONTACT_S = 0.1
# The posture is a sitting one while both thighs are raised by this angle from the vertical.
MIN_SITTING_THIGH_DEG = 35.0
# The buttocks and a cushion are compressed, so a seat bears weight until the hips rise this far.
SEAT_COMPRESSION_PER_HEIGHT = 0.015
# The distance from the feet's outline is measured along this many directions.
OUTLINE_DIRECTIONS = 12


def support_by_balance(
    skeleton: xr.Dataset,
    poses: SegmentPoses,
    is_stance: np.ndarray,
    force: np.ndarray,
    moment: np.ndarray,
    centre: np.ndarray,
    *,
    step_s: float,
) -> np.ndarray:
    """Find what bears the body, from whether its feet alone could balance it.

    Parameters
    ----------
    skeleton, poses
        The body and its motion.
    is_stance
        Whether each foot is on the ground. Shape (time, foot).
    force, moment, centre
        What the whole body needs, in N and in N m about that point in metres. Shape (time, 3).
    step_s
        The time between frames.

    Returns
    -------
    numpy.ndarray
        The value of a `Support` for each frame.
    """
    outside_m = _zmp_outside_feet_m(skeleton, poses, is_stance, force, moment, centre)
    is_certain = outside_m > MAX_ZMP_ERROR_PER_HEIGHT * skeleton.height_m
    support = _classify(poses, step_s, is_certain, is_possible=outside_m > 0)

    # A seat still bears part of the weight when the ZMP has just reached the heels.
    hip_height_m = poses.position[:, ROOT, 2]
    for start, stop in true_runs(support == Support.SEAT):
        seated_m = np.median(hip_height_m[start:stop])
        compression_m = SEAT_COMPRESSION_PER_HEIGHT * skeleton.height_m
        for first, last in true_runs(hip_height_m < seated_m + compression_m):
            if first < stop and start < last:
                support[first:last] = Support.SEAT
    return support


def support_by_shortfall(
    motion: xr.Dataset, forces: xr.Dataset, expected_n: np.ndarray
) -> np.ndarray:
    """Find what bears the body, from how much of its weight the plates miss.

    Parameters
    ----------
    motion
        The body's motion.
    forces
        Each foot's measured `force`, and `is_measured`.
    expected_n
        The vertical force that the plates would read in each frame if they bore everything.

    Returns
    -------
    numpy.ndarray
        The value of a `Support` for each frame. Where a foot is not measured, no other support
        can be seen.
    """
    both_measured = forces["is_measured"].to_numpy().all(axis=1)
    missing_n = expected_n - forces["force"].to_numpy()[..., 2].sum(axis=1)
    shortfall = np.where(both_measured, missing_n / expected_n.mean(), 0)
    step_s = time_step(motion)
    shortfall = gaussian_smooth(shortfall, SHORTFALL_SMOOTHING_S, step_s=step_s)
    # A weight that the plates gave is too low if a light support went into it.
    steady = gaussian_smooth(shortfall, STEADY_SHORTFALL_S, step_s=step_s)
    shortfall -= both_measured * min(np.quantile(steady, UNSUPPORTED_QUANTILE), 0)
    is_certain, is_possible = shortfall > MAX_SHORTFALL_ERROR, shortfall > NEGLIGIBLE_SHORTFALL
    return _classify(segment_poses(motion), step_s, is_certain, is_possible)


def _classify(
    poses: SegmentPoses, step_s: float, is_certain: np.ndarray, is_possible: np.ndarray
) -> np.ndarray:
    """Each spell in which a support is possible has one, if it is certain for long enough."""
    support = on_feet(len(is_certain))
    if _longest_s(is_certain, step_s) < MIN_SEAT_CONTACT_S:
        return support
    thigh_axes = rotations.rotate(poses.rotation[:, THIGH_INDICES], Z)
    is_sitting = (thigh_axes[..., 2] < np.cos(np.radians(MIN_SITTING_THIGH_DEG))).all(axis=1)
    for start, stop in true_runs(is_possible):
        spell = slice(start, stop)
        sitting_s = _longest_s(is_certain[spell] & is_sitting[spell], step_s)
        if (
            sitting_s >= MIN_SEAT_CONTACT_S
            or _longest_s(is_certain[spell], step_s) >= MIN_SUPPORT_S
        ):
            support[spell] = np.where(is_sitting[spell], Support.SEAT, Support.RAIL)
    return support


def _longest_s(flags: np.ndarray, step_s: float) -> float:
    """The duration of the longest unbroken run of true frames."""
    return np.diff(true_runs(flags)).max(initial=0) * step_s


def _zmp_outside_feet_m(
    skeleton: xr.Dataset,
    poses: SegmentPoses,
    is_stance: np.ndarray,
    force: np.ndarray,
    moment: np.ndarray,
    centre: np.ndarray,
) -> np.ndarray:
    """How far the ZMP lies outside the convex hull of the stance feet. Zero in flight.

    It is the least tipping moment that the feet would leave, over the body's weight. In that form
    it holds for feet at different heights too.
    """
    sole = sole_geometry(skeleton)
    ends, to_edge = sole.points[[HEEL, TIP]], sole.half_width * Y
    corners = follow_foot_points(poses, np.concatenate([ends + to_edge, ends - to_edge]))
    # By space, corner, foot and time.
    x, y, z = np.ascontiguousarray(corners.T) - centre.T[:, None, None]
    force_x, force_y, force_z = force.T.copy()
    about_x = moment[:, 0] - (y * force_z - z * force_y)
    about_y = moment[:, 1] - (z * force_x - x * force_z)

    # The body tips about an axis if it does so at every corner of the stance feet.
    in_swing = np.where(is_stance.T, 0, np.inf)
    least_nm = np.full(len(force), -np.inf)
    for angle_rad in np.linspace(0, 2 * np.pi, OUTLINE_DIRECTIONS, endpoint=False):
        about_axis = np.cos(angle_rad) * about_x + np.sin(angle_rad) * about_y
        least_nm = np.maximum(least_nm, (about_axis.min(axis=0) + in_swing).min(axis=0))
    return np.where(is_stance.any(axis=1), least_nm, 0) / (skeleton.mass_kg * GRAVITY_M_S2)
