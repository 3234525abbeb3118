"""Weigh a person on the force plates, and tell when something else bears part of the weight."""

import numpy as np
import xarray as xr

from lookwalk.body.anatomy import GRAVITY_M_S2
from lookwalk.body.force_plates.foot_forces import measure_foot_forces
from lookwalk.body.force_plates.plate_checks import find_contradiction
from lookwalk.body.force_plates.plate_contacts import find_plate_contacts
from lookwalk.body.force_plates.plate_signals import plates_of
from lookwalk.body.gait_events import find_contacts
from lookwalk.body.motion import centre_of_mass_acceleration, time_step
from lookwalk.body.motion_filters import default_cutoff_hz, filter_motion

# Plates that read under this share of the expected force miss a part of the weight.
MIN_WEIGHT_SHARE = 0.75
WEIGHING_WINDOW_S = 0.2
# Weighing leaves out the frames that read under this share of this quantile, as when seated.
UNSUPPORTED_SHARE = 0.8
UNSUPPORTED_QUANTILE = 0.9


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
    if not plate_contacts:
        return np.nan
    cutoff_hz = default_cutoff_hz(motion)
    smooth = filter_motion(motion, cutoff_hz=cutoff_hz)
    contacts = find_contacts(skeleton, smooth)
    forces, _ = measure_foot_forces(plates, plate_contacts, skeleton, smooth, contacts, cutoff_hz)
    force_per_kg = vertical_force_per_kg(skeleton, smooth)
    if find_contradiction(skeleton, smooth, forces, bears_whole_body(forces, force_per_kg)):
        return np.nan
    return measured_over_expected(forces, force_per_kg)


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


def bears_whole_body(forces: xr.Dataset, expected: np.ndarray) -> np.ndarray:
    """Find the frames in which both feet are measured, and no seat or rail takes much weight.

    Parameters
    ----------
    forces, expected
        As for `measured_over_expected`.

    Returns
    -------
    numpy.ndarray
        A boolean for each frame.
    """
    threshold_n = MIN_WEIGHT_SHARE * measured_over_expected(forces, expected) * expected
    is_light = _total_vertical_force(forces) < threshold_n
    return forces["is_measured"].to_numpy().all(axis=1) & ~is_light


def _total_vertical_force(forces: xr.Dataset) -> np.ndarray:
    """The sum over both feet, in N by frame."""
    return forces["force"].to_numpy()[..., 2].sum(axis=1)
