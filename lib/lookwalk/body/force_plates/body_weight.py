"""Weigh a person on the force plates, and tell when something else bears part of the weight."""

import numpy as np
import xarray as xr

from lookwalk._core import rotations
from lookwalk._core.rotations import Z, dot, norm
from lookwalk._core.signals import interpolate
from lookwalk.body.anatomy import GRAVITY_M_S2, SEGMENT_INDEX, SIDES
from lookwalk.body.force_plates.foot_forces import measure_foot_forces
from lookwalk.body.force_plates.plate_checks import find_contradiction
from lookwalk.body.force_plates.plate_contacts import find_plate_contacts
from lookwalk.body.force_plates.plate_signals import MIN_CONTACT_PEAK_N, PlateSignals, plates_of
from lookwalk.body.gait_events import BALL, find_contacts, sole_points
from lookwalk.body.motion import centre_of_mass_acceleration, segment_poses, time_step
from lookwalk.body.motion_filters import default_cutoff_hz, filter_motion

# Plates that read under this share of the expected force miss a part of the weight.
MIN_WEIGHT_SHARE = 0.75
WEIGHING_WINDOW_S = 0.2
# Weighing leaves out the frames that read under this share of this quantile, as when seated.
UNSUPPORTED_SHARE = 0.8
UNSUPPORTED_QUANTILE = 0.9
# Both feet are on the plates if the centre of pressure lies in this part of the way from one to
# the other, and this near to that line.
BETWEEN_FEET_RANGE = (0.25, 0.75)
MAX_COP_FROM_FEET_M = 0.25
# A person whose thighs are this near to the vertical is not seated.
MAX_STANDING_THIGH_DEG = 25.0


def weigh(trial: xr.Dataset, skeleton: xr.Dataset, motion: xr.Dataset) -> float:
    """Measure the mass that the plates carry while they carry the whole body.

    Parameters
    ----------
    trial
        From `read_trial`.
    skeleton
        The body, with any plausible mass.
    motion
        Its unfiltered motion.

    Returns
    -------
    float
        In kg. NaN if the plates never carry the whole body, or contradict the motion.
    """
    plates = plates_of(trial)
    plate_contacts = find_plate_contacts(plates, skeleton, motion)
    if plates is None or not plate_contacts:
        return np.nan
    cutoff_hz = default_cutoff_hz(motion)
    smooth = filter_motion(motion, cutoff_hz=cutoff_hz)
    contacts = find_contacts(skeleton, smooth)
    forces, stances = measure_foot_forces(
        plates, plate_contacts, skeleton, smooth, contacts, cutoff_hz
    )
    force_per_kg = vertical_force_per_kg(skeleton, smooth)
    bears_body = bears_whole_body(forces, full_weight_n(skeleton, forces, force_per_kg))
    if find_contradiction(skeleton, smooth, forces, bears_body, stances):
        return np.nan
    mass_kg = measured_over_expected(forces, force_per_kg)
    if np.isnan(mass_kg):
        return _weigh_on_shared_plate(plates, skeleton, smooth, force_per_kg)
    return mass_kg


def weigh_standing(plates: PlateSignals, left_foot: np.ndarray, right_foot: np.ndarray) -> float:
    """Measure the mass of a person who stands still, on one plate or on two.

    Parameters
    ----------
    plates
        Those of a static trial.
    left_foot, right_foot
        Where the same point of each foot is, in metres.

    Returns
    -------
    float
        In kg. NaN unless both feet are on the plates for most of the trial.
    """
    is_on_plates = _is_between_feet(plates, left_foot, right_foot)
    if is_on_plates.mean() < 1 / 2:
        return np.nan
    return float(np.median(plates.force[is_on_plates, :, 2].sum(axis=1))) / GRAVITY_M_S2


def vertical_force_per_kg(skeleton: xr.Dataset, motion: xr.Dataset) -> np.ndarray:
    """Find g + a: the vertical force that a motion needs for each kilogram.

    Parameters
    ----------
    skeleton, motion
        The body and its filtered motion.

    Returns
    -------
    numpy.ndarray
        In N/kg for each frame, and kept above zero.
    """
    return np.maximum(GRAVITY_M_S2 + centre_of_mass_acceleration(skeleton, motion)[:, 2], 1e-3)


def measured_over_expected(forces: xr.Dataset, expected: np.ndarray) -> float:
    """Divide the measured vertical force by the expected one, over the frames with no support.

    Parameters
    ----------
    forces
        Each foot's `force`, and `is_measured`.
    expected
        The total vertical force in each frame. If it is in N/kg, the ratio is the mass.

    Returns
    -------
    float
        NaN if both feet are not measured at once for long enough.
    """
    from scipy.ndimage import uniform_filter1d

    window = round(WEIGHING_WINDOW_S / time_step(forces))
    both_measured = forces["is_measured"].to_numpy().all(axis=1)
    measured = _total_vertical_force(forces)[both_measured]
    expected = expected[both_measured]
    if len(measured) <= window or not measured.any():
        return np.nan
    window = max(1, window)
    running_ratio = uniform_filter1d(measured, window) / uniform_filter1d(expected, window)
    full_weight = np.quantile(running_ratio, UNSUPPORTED_QUANTILE)
    is_unsupported = running_ratio > UNSUPPORTED_SHARE * full_weight
    return float(measured[is_unsupported].sum() / expected[is_unsupported].sum())


def full_weight_n(skeleton: xr.Dataset, forces: xr.Dataset, force_per_kg: np.ndarray) -> np.ndarray:
    """Find the vertical force that the plates would read if nothing else bore the body.

    Parameters
    ----------
    skeleton
        The body.
    forces
        Each foot's `force`, and `is_measured`.
    force_per_kg
        From `vertical_force_per_kg`.

    Returns
    -------
    numpy.ndarray
        For each frame. A load does not count, since it may be put down.
    """
    if skeleton.attrs.get("load_kg"):
        return skeleton.mass_kg * force_per_kg
    return measured_over_expected(forces, force_per_kg) * force_per_kg


def bears_whole_body(forces: xr.Dataset, weight_n: np.ndarray) -> np.ndarray:
    """Find the frames in which both feet are measured, and no seat or rail takes much weight.

    Parameters
    ----------
    forces
        Each foot's `force`, and `is_measured`.
    weight_n
        From `full_weight_n`.

    Returns
    -------
    numpy.ndarray
        A boolean for each frame.
    """
    is_light = _total_vertical_force(forces) < MIN_WEIGHT_SHARE * weight_n
    return forces["is_measured"].to_numpy().all(axis=1) & ~is_light


def _weigh_on_shared_plate(
    plates: PlateSignals, skeleton: xr.Dataset, motion: xr.Dataset, force_per_kg: np.ndarray
) -> float:
    """The mass of a person who stands upright for a while with both feet on one plate, or NaN."""
    time_s, sample_s = motion["time"].to_numpy(), plates.time_s
    balls = interpolate(sample_s, time_s, sole_points(skeleton, motion)[:, :, BALL])
    thighs = [SEGMENT_INDEX[f"{side}_thigh"] for side in SIDES]
    uprightness = rotations.rotate(segment_poses(motion).rotation[:, thighs], Z)[..., 2].min(axis=1)
    uprightness = np.interp(sample_s, time_s, uprightness, left=0, right=0)
    is_standing = uprightness > np.cos(np.radians(MAX_STANDING_THIGH_DEG))
    is_standing &= _is_between_feet(plates, balls[:, 0], balls[:, 1])
    if is_standing.sum() * (sample_s[1] - sample_s[0]) < WEIGHING_WINDOW_S:
        return np.nan
    expected = np.interp(sample_s[is_standing], time_s, force_per_kg)
    return float(plates.force[is_standing, :, 2].sum() / expected.sum())


def _is_between_feet(plates: PlateSignals, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The samples in which all plates together are loaded between the feet, and so bear both."""
    vertical_n = plates.force[..., 2:]
    total_n = np.maximum(vertical_n.sum(axis=1), MIN_CONTACT_PEAK_N)
    cop = (vertical_n * np.nan_to_num(plates.point)).sum(axis=1) / total_n
    to_cop, to_right = (cop - left)[:, :2], (right - left)[..., :2]
    share = dot(to_cop, to_right) / dot(to_right, to_right)
    is_near = norm(to_cop - share[:, None] * to_right) < MAX_COP_FROM_FEET_M
    low, high = BETWEEN_FEET_RANGE
    return is_near & (low < share) & (share < high) & (total_n[:, 0] > MIN_CONTACT_PEAK_N)


def _total_vertical_force(forces: xr.Dataset) -> np.ndarray:
    """The sum over both feet, in N by frame."""
    return forces["force"].to_numpy()[..., 2].sum(axis=1)
