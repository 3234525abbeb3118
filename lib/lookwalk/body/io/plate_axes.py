"""Bring a file's force plates into its trial's axes, units and sign convention."""

from pathlib import Path

import numpy as np
import xarray as xr

from lookwalk._core.rotations import Z, norm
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
# Forces that miss more than this of the markers' time warn.
MAX_UNCOVERED_S = 0.25
# Horizontal moments with a greater lever than this are not about the centre of pressure.
MAX_COP_LEVER_M = 0.01
# Bounds on a moment over the vertical force, in the file's units. A foot twists the ground with a
# lever of some millimetres, and no laboratory is 20 m long.
MIN_TWIST_LEVER_MM = 0.03
MAX_TWIST_LEVER_M = 0.2
MAX_TIPPING_LEVER_M = 20.0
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
    if max(plates.time_s[0] - time_s[0], time_s[-1] - plates.time_s[-1]) > MAX_UNCOVERED_S:
        warn(
            f"{path.name}: its forces cover only {plates.time_s[0]:g}-{plates.time_s[-1]:g} s of "
            f"the markers' {time_s[0]:g}-{time_s[-1]:g} s. The rest counts as not measured."
        )
    force = plates.force @ axes.file_to_world.T
    cop = plates.point @ axes.file_to_world.T
    free_moment = plates.torque @ axes.file_to_world.T

    known_force = np.nan_to_num(force)
    magnitude_n = norm(known_force)
    is_heavily_loaded = magnitude_n > max(MIN_PEAK_FORCE_N, magnitude_n.max() / 2)
    if not is_heavily_loaded.any():
        warn(
            f"{path.name}: its force plates never carry {MIN_PEAK_FORCE_N} N, and are left out. If "
            "they were stepped on, export their forces in newtons, not volts or body weights."
        )
        return None
    # Some systems store the foot's force on the plate, and not the reaction.
    signs = np.where(known_force[..., 2].sum(axis=0) < 0, -1, 1)[:, None]
    total = (signs * known_force).sum(axis=(0, 1))
    if abs(total[2]) < MIN_VERTICAL_SHARE * norm(total):
        raise InputError(
            f"{path}: the forces point along {axis_name(total @ axes.file_to_world)}, but the "
            f"markers' up axis is {axes.up_name}. Export both in the same axes."
        )
    scale = _metres_per_cop_unit(cop[is_heavily_loaded], trial, axes)
    force, cop = signs * force, blank_gaps(scale * cop)
    moment = signs * _in_newton_metres(free_moment, force, is_heavily_loaded, scale)
    for plate in range(force.shape[1]):
        _move_to_centre_of_pressure(force[:, plate], cop[:, plate], moment[:, plate])
    aligned = PlateSignals(plates.time_s, force, cop, moment)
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
    on_forefoot = [trial["landmark"].str.startswith(toe) for toe in ("left_toe", "right_toe")]
    members = [trial["member"][is_toe].any("landmark").to_numpy() for is_toe in on_forefoot]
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


def _in_newton_metres(
    moment: np.ndarray, force: np.ndarray, is_loaded: np.ndarray, metres_per_cop_unit: float
) -> np.ndarray:
    """Moments in N m. Some exporters convert the points from millimetres, or them, but not both."""
    levers = np.nan_to_num(moment[is_loaded] / force[is_loaded, 2:])
    tipping, twist = np.median(norm(levers[:, :2])), np.median(np.abs(levers[:, 2]))
    millimetre = METRES_PER_UNIT["mm"]
    is_too_large = twist > max(tipping, MAX_TWIST_LEVER_M) or tipping > MAX_TIPPING_LEVER_M
    if metres_per_cop_unit == 1 and is_too_large:
        return moment * millimetre
    if metres_per_cop_unit == millimetre and max(tipping, twist) < MIN_TWIST_LEVER_MM:
        return moment
    return moment * metres_per_cop_unit


def _move_to_centre_of_pressure(force: np.ndarray, point: np.ndarray, moment: np.ndarray) -> None:
    """Make one plate's point its centre of pressure and its moment the free one, in place.

    A file may hold the centre of pressure, but the moment about a fixed point such as the
    laboratory's origin. Or it may hold both the point and the moment at the plate's middle.
    """
    is_known = np.isfinite(force + point + moment).all(axis=1)
    peak_n = force[is_known, 2].max(initial=0)
    heavy = is_known & (force[:, 2] > max(MIN_PEAK_FORCE_N, peak_n / 2))

    def is_vertical(moments: np.ndarray) -> bool:
        return bool(np.median(norm(moments[heavy, :2]) / force[heavy, 2]) < MAX_COP_LEVER_M)

    if not heavy.any() or is_vertical(moment):
        return
    # The fixed point p for which (point - p) x force best gives the horizontal moments.
    by_coordinate = np.cross(np.eye(3), force[heavy, None])[..., :2].swapaxes(1, 2)
    unexplained = (np.cross(point, force) - moment)[heavy, :2]
    fixed = np.linalg.lstsq(by_coordinate.reshape(-1, 3), unexplained.ravel())[0]
    about_point = moment - np.cross(point - fixed, force)
    is_point_moving = np.ptp(point[heavy], axis=0).max() > MAX_COP_LEVER_M
    if is_point_moving and is_vertical(about_point):
        moment[:] = about_point * Z
        return
    loaded = is_known & (force[:, 2] > 0)
    shift = np.cross(Z, moment[loaded]) / force[loaded, 2:]
    point[loaded] += shift
    moment[loaded] -= np.cross(shift, force[loaded])


def _is_stepping(trial: xr.Dataset, sample_s: np.ndarray) -> np.ndarray:
    """Whether either toe is in swing, at each of the plates' samples."""
    time_s = trial["time"].to_numpy()
    toes = toe_trajectories(trial).swapaxes(0, 1)
    last_frame = len(time_s) - 1
    before = np.searchsorted(time_s, sample_s - SWING_WINDOW_S / 2).clip(max=last_frame)
    after = np.searchsorted(time_s, sample_s + SWING_WINDOW_S / 2).clip(max=last_frame)
    travel_m = np.nan_to_num(norm(toes[after] - toes[before])).max(axis=1)
    return travel_m > MIN_SWING_SPEED_M_S * SWING_WINDOW_S
