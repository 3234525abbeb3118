"""What force plates measured, as plain arrays, and the loads that count as a contact."""

from dataclasses import dataclass

import numpy as np
import xarray as xr

PLATE_DIMS = ("plate_time", "plate", "space")
# A plate is loaded while its vertical force is over the first of these. A load that never
# reaches the second is no footfall.
CONTACT_THRESHOLD_N = 20.0
MIN_CONTACT_PEAK_N = 60.0


@dataclass(frozen=True)
class PlateSignals:
    """The signals of a trial's force plates. NaN marks a sample that is missing.

    Attributes
    ----------
    time_s
        The time of each sample, at even steps.
    force
        In N. Shape (time, plate, 3).
    point
        The centre of pressure: in metres in a trial, and in the file's unit before that.
    torque
        The free moment, in N times the unit of `point`.
    """

    time_s: np.ndarray
    force: np.ndarray
    point: np.ndarray
    torque: np.ndarray


def plates_of(trial: xr.Dataset) -> PlateSignals | None:
    """Take the plates' signals out of a trial.

    Parameters
    ----------
    trial
        From `read_trial`.

    Returns
    -------
    PlateSignals or None
        None if the trial has no plates.
    """
    if "plate_force" not in trial:
        return None
    return PlateSignals(
        time_s=trial["plate_time"].to_numpy(),
        force=trial["plate_force"].to_numpy(),
        point=trial["plate_point"].to_numpy(),
        torque=trial["plate_torque"].to_numpy(),
    )


def with_plates(trial: xr.Dataset, plates: PlateSignals) -> xr.Dataset:
    """Put the plates' signals into a trial.

    Parameters
    ----------
    trial
        One without plates.
    plates
        In the trial's axes, and in SI units.

    Returns
    -------
    xarray.Dataset
        The trial, with `plate_force`, `plate_point` and `plate_torque`.
    """
    return trial.assign(
        plate_force=(PLATE_DIMS, plates.force, {"units": "N"}),
        plate_point=(PLATE_DIMS, plates.point, {"units": "m"}),
        plate_torque=(PLATE_DIMS, plates.torque, {"units": "N m"}),
    ).assign_coords(plate_time=("plate_time", plates.time_s, {"units": "s"}))
