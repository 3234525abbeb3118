"""Turn each foot's markers into its rotation, less the slope that they have when it is flat."""

import numpy as np

from lookwalk._core import rotations
from lookwalk._core.rotations import Y, from_axes, norm, unit
from lookwalk.body.markers.joint_centres import Leg
from lookwalk.body.markers.trajectories import STATIC, Trajectories, is_seen
from lookwalk.errors import InputError, warn

# With no static trial, a foot is taken to be flat in this share of the frames, its stillest.
FLAT_FOOT_SHARE = 0.1
STILLNESS_WINDOW_FRAMES = 5
# A swinging foot also stops turning and rising for a moment. It is told by its speed against the
# hip's in a body that travels, and otherwise, as on a treadmill, by its height over the other foot.
MIN_TRAVEL_SPEED_M_S = 0.5
MAX_STANCE_PER_HIP_SPEED = 0.5
MAX_ABOVE_OTHER_FOOT_M = 0.05
# A foot is only seen landing or pushing off if, at its stillest, it turns faster than this and
# this many times as fast as the other. A sprinter's feet both keep turning.
MAX_FLAT_TURNING_RAD_S = np.radians(100)
MAX_TURNING_RATIO = 3
# Our assumptions for how steeply a flat foot's line can fall towards the toe: from a marker on
# the heel, and from the ankle's centre.
MAX_FALL_FROM_HEEL_RAD = np.radians(25)
MAX_FALL_FROM_ANKLE_RAD = np.radians(42)


def foot_rotations(
    markers: Trajectories, legs: dict[str, Leg], frames: slice
) -> dict[str, np.ndarray]:
    """Level each foot by the static trial, or else by its stillest frames or by the other foot.

    Parameters
    ----------
    markers
        The trial's markers.
    legs
        By side, as tracked.
    frames
        The part of the trial to use.

    Returns
    -------
    dict
        The quaternions of left_foot and right_foot, of shape (time, 4).

    Raises
    ------
    InputError
        If neither foot is ever flat, and there is no static trial.
    """
    stillest = {side: _at_stillest(markers, side, legs, frames) for side in legs}
    slowest_rad_s = min(turning_rad_s for _, turning_rad_s in stillest.values())
    max_turning_rad_s = max(MAX_FLAT_TURNING_RAD_S, MAX_TURNING_RATIO * slowest_rad_s)
    slopes_rad = {
        side: slope_rad if turning_rad_s <= max_turning_rad_s else np.nan
        for side, (slope_rad, turning_rad_s) in stillest.items()
    }
    known_rad = [slope for slope in slopes_rad.values() if np.isfinite(slope)]
    if not known_rad:
        raise InputError(
            f"{markers.file}: neither foot is ever flat on the ground, so the ankles' neutral "
            "angle is unknown. Give a static trial."
        )
    feet = {}
    for side, leg in legs.items():
        if np.isnan(slopes_rad[side]):
            warn(
                f"{markers.name}: the {side} foot is never flat, so it is levelled like the other."
            )
            slopes_rad[side] = known_rad[0]
        forward = unit(leg.toe[frames] - leg.heel[frames])
        up = np.cross(forward, leg.foot_left[frames])
        along_markers = from_axes(left=np.cross(up, forward), up=up)
        levelling = rotations.from_axis_angle(Y, slopes_rad[side])
        feet[f"{side}_foot"] = rotations.multiply(along_markers, levelling)
    return feet


def _at_stillest(
    markers: Trajectories, side: str, legs: dict[str, Leg], frames: slice
) -> tuple[float, float]:
    """The rise of a flat foot's line from heel to toe, NaN if it is never flat, and its rate."""
    leg = legs[side]
    forward = unit(leg.toe - leg.heel)
    if is_seen(forward[STATIC]):
        return np.arcsin(forward[STATIC, 2]), 0.0
    may_be_down = _may_be_down(legs, side, frames, markers.step_s)
    if may_be_down.mean() < FLAT_FOOT_SHARE:
        return np.nan, np.inf
    is_stillest = _is_stillest(leg.heel[frames], leg.toe[frames], may_be_down)
    slope_rad = np.arcsin(np.median(forward[frames][is_stillest, 2]))
    has_heel = markers.is_worn(f"{side}_heel")
    max_fall_rad = MAX_FALL_FROM_HEEL_RAD if has_heel else MAX_FALL_FROM_ANKLE_RAD
    if not slope_rad > -max_fall_rad:
        return np.nan, np.inf
    turning_rad_s = np.gradient(np.arcsin(forward[frames, 2]), markers.step_s)
    return slope_rad, abs(np.median(turning_rad_s[is_stillest]))


def _may_be_down(legs: dict[str, Leg], side: str, frames: slice, step_s: float) -> np.ndarray:
    """Whether a foot may be on the ground in each frame, and is not plainly in swing."""
    from scipy.ndimage import uniform_filter1d

    def speed_m_s(point: np.ndarray) -> np.ndarray:
        velocity = np.gradient(point[frames, :2], step_s, axis=0)
        return norm(uniform_filter1d(velocity, STILLNESS_WINDOW_FRAMES, axis=0))

    middles = {name: (leg.heel + leg.toe) / 2 for name, leg in legs.items()}
    hip_speed_m_s = np.median(speed_m_s(legs[side].hip))
    if hip_speed_m_s > MIN_TRAVEL_SPEED_M_S:
        return speed_m_s(middles[side]) < MAX_STANCE_PER_HIP_SPEED * hip_speed_m_s
    lower_foot_m = np.min([middle[frames, 2] for middle in middles.values()], axis=0)
    return middles[side][frames, 2] < lower_foot_m + MAX_ABOVE_OTHER_FOOT_M


def _is_stillest(heel: np.ndarray, toe: np.ndarray, may_be_down: np.ndarray) -> np.ndarray:
    """Whether each frame is among those on the ground in which the foot turns and rises least."""
    from scipy.ndimage import uniform_filter1d

    heel_step, toe_step = np.gradient(heel, axis=0), np.gradient(toe, axis=0)
    unrest_m = norm(heel_step - toe_step) + np.abs(heel_step[:, 2]) + np.abs(toe_step[:, 2])
    unrest_m = uniform_filter1d(unrest_m, STILLNESS_WINDOW_FRAMES)
    share_of_down = FLAT_FOOT_SHARE / may_be_down.mean()
    return may_be_down & (unrest_m <= np.quantile(unrest_m[may_be_down], share_of_down))
