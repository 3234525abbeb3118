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
    slopes_rad = {side: _flat_slope_rad(markers, side, leg, frames) for side, leg in legs.items()}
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


def _flat_slope_rad(markers: Trajectories, side: str, leg: Leg, frames: slice) -> float:
    """The rise of a flat foot's line from heel to toe, or NaN if the foot is never flat."""
    forward = unit(leg.toe - leg.heel)
    if is_seen(forward[STATIC]):
        return np.arcsin(forward[STATIC, 2])
    is_stillest = _is_stillest(leg.heel[frames], leg.toe[frames])
    slope_rad = np.arcsin(np.median(forward[frames][is_stillest, 2]))
    has_heel = markers.is_worn(f"{side}_heel")
    max_fall_rad = MAX_FALL_FROM_HEEL_RAD if has_heel else MAX_FALL_FROM_ANKLE_RAD
    return slope_rad if slope_rad > -max_fall_rad else np.nan


def _is_stillest(heel: np.ndarray, toe: np.ndarray) -> np.ndarray:
    """Whether each frame is among those in which the foot turns and rises least."""
    from scipy.ndimage import uniform_filter1d

    heel_step, toe_step = np.gradient(heel, axis=0), np.gradient(toe, axis=0)
    unrest_m = norm(heel_step - toe_step) + np.abs(heel_step[:, 2]) + np.abs(toe_step[:, 2])
    unrest_m = uniform_filter1d(unrest_m, STILLNESS_WINDOW_FRAMES)
    return unrest_m <= np.quantile(unrest_m, FLAT_FOOT_SHARE)
