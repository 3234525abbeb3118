"""Bring a file's force plates into its trial's axes, units and sign convention."""

from pathlib import Path

import numpy as np
import xarray as xr

from lookwalk._core.rotations import norm
from lookwalk._io import METRES_PER_UNIT
from lookwalk.body.force_plates.plate_repair import repair_plates
from lookwalk.body.force_plates.plate_signals import PlateSignals
from lookwalk.body.io.capture import blank_gaps
from lookwalk.body.io.lab_axes import LabAxes, axis_name
from lookwalk.errors import InputError, warn

MIN_PEAK_FORCE_N = 50
# The least share of the summed force that must lie along the markers' up axis.
MIN_VERTICAL_SHARE = 0.7
# How much farther from the origin than any marker a centre of pressure may lie.
COP_MARGIN_M = 1.0
# A toe that moves this fast, over this time, is in swing.
MIN_SWING_SPEED_M_S = 0.5
SWING_WINDOW_S = 0.1


def align_plates(
    trial: xr.Dataset, plates: PlateSignals, axes: LabAxes, path: Path
) -> PlateSignals | None:
    """Convert a file's plates to ground reaction forces in the trial's frame, and repair them.

    Parameters
    ----------
    trial
        With its markers, in our axes.
    plates
        As the file holds them.
    axes
        Those of the markers' file, which the forces must share.
    path
        The forces' file, for messages.

    Returns
    -------
    PlateSignals or None
        In SI units, with Z up. None, with a warning, if the plates are never loaded.

    Raises
    ------
    InputError
        If the forces have another up axis, or no time in common with the markers.
    """
    time_s = trial["time"].to_numpy()
    if plates.time_s[0] > time_s[-1] or plates.time_s[-1] < time_s[0]:
        raise InputError(
            f"{path}: its forces run from {plates.time_s[0]:g} to {plates.time_s[-1]:g} s, but the "
            f"markers from {time_s[0]:g} to {time_s[-1]:g} s. Are they of the same trial?"
        )
    force = plates.force @ axes.file_to_world.T
    cop = plates.point @ axes.file_to_world.T
    free_moment = plates.torque @ axes.file_to_world.T

    known_force = np.nan_to_num(force)
    magnitude_n = norm(known_force)
    is_heavily_loaded = magnitude_n > max(MIN_PEAK_FORCE_N, magnitude_n.max() / 2)
    if not is_heavily_loaded.any():
        warn(f"{path.name}: its force plates never carry {MIN_PEAK_FORCE_N} N, and are left out.")
        return None
    total = known_force.sum(axis=(0, 1))
    if abs(total[2]) < MIN_VERTICAL_SHARE * norm(total):
        raise InputError(
            f"{path}: the forces point along {axis_name(total @ axes.file_to_world)}, but the "
            f"markers' up axis is {axes.up_name}. Export both in the same axes."
        )
    # Some systems store the foot's force on the plate, and not the reaction.
    sign = np.sign(total[2])
    scale = _metres_per_cop_unit(cop[is_heavily_loaded], trial, axes)
    aligned = PlateSignals(
        plates.time_s, sign * force, blank_gaps(scale * cop), sign * scale * free_moment
    )
    return repair_plates(aligned, _is_stepping(trial, plates.time_s), path.name)


def toe_trajectories(trial: xr.Dataset) -> np.ndarray:
    """Follow the toes, which is enough to tell the feet apart before a body is fitted.

    Parameters
    ----------
    trial
        With its markers.

    Returns
    -------
    numpy.ndarray
        In metres, with NaN in gaps. Shape (side, time, 3).
    """
    members = trial["member"].sel(landmark=["left_toe", "right_toe"]).to_numpy()
    markers = trial["markers"].to_numpy()
    is_tracked = np.isfinite(markers).any(axis=(0, 2))
    return np.array([markers[:, member & is_tracked].mean(axis=1) for member in members])


def _metres_per_cop_unit(cop: np.ndarray, trial: xr.Dataset, axes: LabAxes) -> float:
    """The first of metres, the markers' unit and millimetres that keeps the CoP by the markers.

    OpenSim's centres of pressure are in metres as a rule, whatever the markers' unit.
    """
    distances = norm(cop)
    distances = distances[distances > 0]
    typical_distance = np.median(distances) if distances.size else 0.0
    max_distance_m = np.nanmax(norm(trial["markers"].to_numpy())) + COP_MARGIN_M
    for unit in ("m", axes.unit):
        if typical_distance * METRES_PER_UNIT[unit] < max_distance_m:
            return METRES_PER_UNIT[unit]
    return METRES_PER_UNIT["mm"]


def _is_stepping(trial: xr.Dataset, sample_s: np.ndarray) -> np.ndarray:
    """Whether either toe is in swing, at each of the plates' samples."""
    time_s = trial["time"].to_numpy()
    toes = toe_trajectories(trial).swapaxes(0, 1)
    last_frame = len(time_s) - 1
    before = np.searchsorted(time_s, sample_s - SWING_WINDOW_S / 2).clip(max=last_frame)
    after = np.searchsorted(time_s, sample_s + SWING_WINDOW_S / 2).clip(max=last_frame)
    travel_m = np.nan_to_num(norm(toes[after] - toes[before])).max(axis=1)
    return travel_m > MIN_SWING_SPEED_M_S * SWING_WINDOW_S
