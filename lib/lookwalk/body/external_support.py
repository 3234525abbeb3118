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
    FOOT_INDICES,
    GRAVITY_M_S2,
    ROOT,
    THIGH_INDICES,
    Support,
    on_feet,
)
from lookwalk.body.gait_events import HEEL, TIP, sole_points
from lookwalk.body.motion import segment_poses, time_step
from lookwalk.body.skeleton import sole_geometry

# A ZMP this far outside the feet is no error of measurement, if it lasts.
MAX_ZMP_ERROR_PER_HEIGHT = 0.05
# Nor is a shortfall of the first share of the weight. One of the second is no longer a support.
MAX_SHORTFALL_ERROR = 0.1
NEGLIGIBLE_SHORTFALL = 0.05
SHORTFALL_SMOOTHING_S = 0.03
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
    motion: xr.Dataset,
    is_stance: np.ndarray,
    force: np.ndarray,
    moment: np.ndarray,
    centre: np.ndarray,
) -> np.ndarray:
    """Find what bears the body, from whether its feet alone could balance it.

    Parameters
    ----------
    skeleton, motion
        The body and its motion.
    is_stance
        Whether each foot is on the ground. Shape (time, foot).
    force, moment, centre
        What the whole body needs, in N and in N m about that point in metres. Shape (time, 3).

    Returns
    -------
    numpy.ndarray
        The value of a `Support` for each frame.
    """
    outside_m = _zmp_outside_feet_m(skeleton, motion, is_stance, force, moment, centre)
    is_certain = outside_m > MAX_ZMP_ERROR_PER_HEIGHT * skeleton.height_m
    support = _classify(motion, is_certain, is_possible=outside_m > 0)

    # A seat still bears part of the weight when the ZMP has just reached the heels.
    hip_height_m = segment_poses(motion).position[:, ROOT, 2]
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
    shortfall = gaussian_smooth(shortfall, SHORTFALL_SMOOTHING_S, step_s=time_step(motion))
    return _classify(motion, shortfall > MAX_SHORTFALL_ERROR, shortfall > NEGLIGIBLE_SHORTFALL)


def _classify(motion: xr.Dataset, is_certain: np.ndarray, is_possible: np.ndarray) -> np.ndarray:
    """Each spell in which a support is possible has one, if it is certain for long enough."""
    support = on_feet(len(is_certain))
    if not is_certain.any():
        return support
    step_s = time_step(motion)
    thigh_axes = rotations.rotate(segment_poses(motion).rotation[:, THIGH_INDICES], Z)
    is_sitting = (thigh_axes[..., 2] < np.cos(np.radians(MIN_SITTING_THIGH_DEG))).all(axis=1)

    def longest_s(flags: np.ndarray) -> float:
        return np.diff(true_runs(flags)).max(initial=0) * step_s

    for start, stop in true_runs(is_possible):
        spell = slice(start, stop)
        if is_certain[spell].sum() * step_s < MIN_SEAT_CONTACT_S:
            continue
        touches_seat = longest_s(is_certain[spell] & is_sitting[spell]) >= MIN_SEAT_CONTACT_S
        if touches_seat or longest_s(is_certain[spell]) >= MIN_SUPPORT_S:
            support[spell] = np.where(is_sitting[spell], Support.SEAT, Support.RAIL)
    return support


def _zmp_outside_feet_m(
    skeleton: xr.Dataset,
    motion: xr.Dataset,
    is_stance: np.ndarray,
    force: np.ndarray,
    moment: np.ndarray,
    centre: np.ndarray,
) -> np.ndarray:
    """How far the ZMP lies outside the convex hull of the stance feet. Zero in flight.

    It is the least tipping moment that the feet would leave, over the body's weight. In that form
    it holds for feet at different heights too.
    """
    rotation = segment_poses(motion).rotation
    ends = sole_points(skeleton, motion)[:, :, [HEEL, TIP]]
    half_width = sole_geometry(skeleton).half_width * Y
    to_edge = rotations.rotate(rotation[:, FOOT_INDICES, None], half_width)
    corners = np.concatenate([ends + to_edge, ends - to_edge], axis=2)
    levers = corners - centre[:, None, None]
    tipping = moment[:, None, None] - np.cross(levers, force[:, None, None])

    angles_rad = np.linspace(0, 2 * np.pi, OUTLINE_DIRECTIONS, endpoint=False)
    axes = np.stack([np.cos(angles_rad), np.sin(angles_rad)], axis=1)
    # By axis, corner, foot and time. The body tips about an axis if it does so at every corner.
    about_axes = np.tensordot(axes, tipping.T[:2], axes=1)
    least_nm = np.where(is_stance.T, about_axes.min(axis=1), np.inf).min(axis=1).max(axis=0)
    return np.where(is_stance.any(axis=1), least_nm, 0) / (skeleton.mass_kg * GRAVITY_M_S2)
