"""Turn a C3D file's analog channels into each plate's force, centre of pressure and free moment.

The parameters are those of the group FORCE_PLATFORM. Types 1 to 4 follow "The C3D File Format"
(c3d.org), and types 5 to 7 the page "FP_Type" of Visual3D's documentation. A plate's own axes
have z pointing down into it, and its corners are numbered from the quadrant +x, +y towards -x, +y.
"""

from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np

from lookwalk._core.rotations import Z, norm
from lookwalk.body.force_plates.plate_signals import PlateSignals
from lookwalk.body.io.c3d_units import (
    metres_per_unit,
    newton_metres_per_unit,
    newtons_per_unit,
    plausible_scale,
)
from lookwalk.errors import InputError, listing, warn

MM, CM = 0.001, 0.01
PLATE_DIAGONAL_RANGE_M = (0.2, 4.0)
# Units are judged by the samples with over this share of the plate's peak load, if that peak is a
# person's, and by this quantile of them.
HEAVY_LOAD_SHARE = 0.5
MIN_PEAK_LOAD_N = 100.0
LEVER_QUANTILE = 0.9
# A load's lever about the plate's origin, in diagonals of the plate. The range is narrower than
# the factor of 1,000 between N m and N mm, so only one of them can fit.
LEVER_RANGE_DIAGONALS = (0.002, 1.5)
# The same for the free moment over the vertical force, which is some millimetres in walking.
FREE_MOMENT_LEVER_RANGE_M = (0.0001, 0.09)
# Which way each of a plate's four sensors lies from its middle.
QUADRANTS = np.array([[1, 1, 0], [-1, 1, 0], [-1, -1, 0], [1, -1, 0]])
MIN_SENSOR_OFFSET_M = 0.02
COP_POLYNOMIAL_TERMS = 12


class _Output(Enum):
    """What a plate's channels hold, after any calibration matrix."""

    CENTRE_OF_PRESSURE = auto()  # Fx, Fy, Fz, Px, Py, Tz
    MOMENTS = auto()  # Fx, Fy, Fz, Mx, My, Mz
    PAIRED_SENSORS = auto()  # Fx12, Fx34, Fy14, Fy23, Fz1, Fz2, Fz3, Fz4
    SENSORS = auto()  # Fx1, Fy1, Fz1, and so on to Fz4


class _PlateType(NamedTuple):
    """A plate's output, and its count of channels before and after the calibration matrix."""

    output: _Output
    channels: int
    calibrated_channels: int = 0


PLATE_TYPES = {
    1: _PlateType(_Output.CENTRE_OF_PRESSURE, 6),
    2: _PlateType(_Output.MOMENTS, 6),
    3: _PlateType(_Output.PAIRED_SENSORS, 8),
    4: _PlateType(_Output.MOMENTS, 6, 6),
    5: _PlateType(_Output.MOMENTS, 8, 6),
    6: _PlateType(_Output.SENSORS, 12, 12),
    7: _PlateType(_Output.PAIRED_SENSORS, 8, 8),
}


class _Geometry(NamedTuple):
    """Where a plate is, in metres. The columns of `axes` are its own, in the laboratory's."""

    centre: np.ndarray
    axes: np.ndarray
    half_size: np.ndarray
    origin: np.ndarray
    metres_per_unit: float

    @property
    def lever_range_m(self) -> tuple[float, float]:
        low, high = 2 * norm(self.half_size) * np.array(LEVER_RANGE_DIAGONALS)
        return low, high


class _Load(NamedTuple):
    """A plate's signals in its own axes, from the middle of its surface. Shapes are (time, 3)."""

    force: np.ndarray
    cop: np.ndarray
    free_moment: np.ndarray


class Analogs(NamedTuple):
    """A C3D file's analog channels.

    Attributes
    ----------
    time_s
        The time of each sample.
    values
        With the file's offsets and scale factors applied. Shape (time, channel).
    units
        Each channel's unit as the file spells it. The list may stop short.
    """

    time_s: np.ndarray
    values: np.ndarray
    units: list[str]


def resolve_plates(
    group: dict[str, Any], analogs: Analogs, point_unit: str, name: str
) -> PlateSignals | None:
    """Compute what each force plate measured, in the laboratory's axes.

    A plate that the file does not describe fully is left out, with a warning.

    Parameters
    ----------
    group
        The values of the FORCE_PLATFORM parameters, by name.
    analogs
        All the file's channels.
    point_unit
        The file's unit of length, as it spells it.
    name
        The file's name, for warnings.

    Returns
    -------
    PlateSignals or None
        In SI units. A plate that is left out keeps its number, and bears nothing. None if there
        is no other.
    """
    used = np.ravel(group.get("USED", []))
    count = int(used[0]) if used.size and len(analogs.time_s) else 0
    loads: dict[int, np.ndarray] = {}
    for plate in range(min(count, np.size(group.get("TYPE", [])))):
        try:
            geometry = _geometry(group, plate, point_unit)
            load = _measure(group, plate, analogs, geometry)
        except InputError as error:
            warn(f"{name}: force plate {plate + 1} is left out, since {error}.")
            continue
        force, cop, free_moment = (signal @ geometry.axes.T for signal in load)
        loads[plate] = np.array([force, cop + geometry.centre, free_moment])
    if not loads:
        return None
    idle = np.zeros((3, len(analogs.time_s), 3))
    signals = np.stack([loads.get(plate, idle) for plate in range(max(loads) + 1)], axis=2)
    return PlateSignals(analogs.time_s, *np.where(np.isfinite(signals), signals, np.nan))


def _of_plate(group: dict[str, Any], name: str, plate: int, dimensions: int) -> np.ndarray:
    """One plate's part of a parameter, whose last index counts the plates; empty if it has none."""
    values = np.asarray(group.get(name, []))
    if values.dtype.kind not in "iuf" or values.ndim < dimensions or not values.size:
        return np.empty((0,) * dimensions)
    # A file with one plate may leave that index out, and some files add one of length 1.
    by_plate = values.reshape(*values.shape[:dimensions], -1, order="F")
    if plate >= by_plate.shape[-1]:
        return np.empty((0,) * dimensions)
    return by_plate[..., plate].astype(float)


def _geometry(group: dict[str, Any], plate: int, point_unit: str) -> _Geometry:
    """A plate's place, from its corners."""
    corners = _of_plate(group, "CORNERS", plate, 2).T
    origin = _of_plate(group, "ORIGIN", plate, 1)
    if corners.shape != (4, 3) or origin.shape != (3,):
        raise InputError("FORCE_PLATFORM:CORNERS or ORIGIN is missing")
    along_x, along_y = QUADRANTS[:, :2].T @ corners / 2
    normal = np.cross(along_x, along_y)
    size = norm(np.array([along_x, along_y]))
    scales = [metres_per_unit(point_unit), MM, 1.0, CM]
    scale = plausible_scale(float(norm(size)), scales, PLATE_DIAGONAL_RANGE_M)
    # Corners that are listed across the plate, and not around it, enclose no area.
    if not scale or not norm(normal) > norm(corners[0] - corners[1]) * norm(size) / 20:
        raise InputError("FORCE_PLATFORM:CORNERS does not outline a plate")
    axes = np.array([along_x, np.cross(normal, along_x), normal])
    axes /= norm(axes)[:, None]
    return _Geometry(scale * corners.mean(axis=0), axes.T, scale * size / 2, scale * origin, scale)


def _measure(group: dict[str, Any], plate: int, analogs: Analogs, geometry: _Geometry) -> _Load:
    """The load on a plate of any type."""
    number = np.ravel(group["TYPE"])[plate].item()
    if number not in PLATE_TYPES:
        raise InputError(
            f"its type is {number}, and only types {listing(PLATE_TYPES)} are read. Export its "
            "forces as a MOT file"
        )
    plate_type = PLATE_TYPES[number]
    values, units = _calibrated_channels(group, plate, plate_type, analogs)
    if plate_type.output is _Output.CENTRE_OF_PRESSURE:
        return _from_centre_of_pressure(values, units, geometry)
    if plate_type.output is _Output.MOMENTS:
        return _from_moments(values, units, geometry)
    polynomial = _of_plate(group, "FPCOPPOLY", plate, 2).ravel(order="F")
    return _from_sensors(_in_newtons(values, units), geometry, polynomial)


def _calibrated_channels(
    group: dict[str, Any], plate: int, plate_type: _PlateType, analogs: Analogs
) -> tuple[np.ndarray, list[str]]:
    """A plate's channels after its calibration matrix, if its type has one, and their units."""
    channels = _of_plate(group, "CHANNEL", plate, 1)[: plate_type.channels].astype(int) - 1
    is_stored = (channels >= 0) & (channels < analogs.values.shape[1])
    if is_stored.sum() < plate_type.channels:
        raise InputError("FORCE_PLATFORM:CHANNEL names analog channels that the file lacks")
    values = analogs.values[:, channels]
    units = ["".join(analogs.units[channel : channel + 1]) for channel in channels]
    if not plate_type.calibrated_channels:
        return values, units
    shape = (plate_type.calibrated_channels, plate_type.channels)
    matrix = _of_plate(group, "CAL_MATRIX", plate, 2)[: shape[0], : shape[1]]
    is_square = shape[0] == shape[1]
    # Some programs apply the matrix as they export, and leave it empty.
    if is_square and not matrix.any():
        return values, units
    if matrix.shape != shape:
        raise InputError(f"it needs a FORCE_PLATFORM:CAL_MATRIX of {shape[0]} by {shape[1]}")
    return values @ matrix.T, units if is_square else [""] * shape[0]


def _in_newtons(values: np.ndarray, units: list[str]) -> np.ndarray:
    """Forces in N. Channels that are called volts, or nothing, were scaled to N by ANALOG:SCALE."""
    return values * [newtons_per_unit(unit) or 1.0 for unit in units]


def _is_heavy(force: np.ndarray) -> np.ndarray:
    """The samples in which a person's weight is on the plate."""
    load_n = np.nan_to_num(np.abs(force[:, 2]))
    return (load_n > HEAVY_LOAD_SHARE * load_n.max()) & (load_n.max() > MIN_PEAK_LOAD_N)


def _lever_scale(levers: np.ndarray, stated: float, range_m: tuple[float, float]) -> float:
    """The stated scale to SI units, unless it makes these levers absurd and another does not."""
    levers = levers[np.isfinite(levers)]
    lever = np.quantile(levers, LEVER_QUANTILE) if levers.size else 0.0
    return plausible_scale(lever, [stated, MM, 1.0], range_m) or stated


def _moment_scale(unit: str, force_unit: str, geometry: _Geometry) -> float:
    """N m in a channel's unit. C3D's default is the unit of force times that of length."""
    default = (newtons_per_unit(force_unit) or 1.0) * geometry.metres_per_unit
    return newton_metres_per_unit(unit) or default


def _from_centre_of_pressure(values: np.ndarray, units: list[str], geometry: _Geometry) -> _Load:
    """Type 1, which stores the result itself."""
    force = _in_newtons(values[:, :3], units[:3])
    is_heavy = _is_heavy(force)
    cop = np.column_stack([values[:, 3:5], np.zeros(len(values))])
    stated_m = metres_per_unit(units[3]) or geometry.metres_per_unit
    cop *= _lever_scale(norm(cop[is_heavy]), stated_m, geometry.lever_range_m)
    torque = values[:, 5]
    stated_nm = _moment_scale(units[5], units[2], geometry)
    levers = np.abs(torque[is_heavy] / force[is_heavy, 2])
    scale = _lever_scale(levers, stated_nm, FREE_MOMENT_LEVER_RANGE_M)
    return _Load(force, cop, scale * torque[:, None] * Z)


def _from_moments(values: np.ndarray, units: list[str], geometry: _Geometry) -> _Load:
    """Types 2, 4 and 5, which measure the moment about a point under the surface."""
    force = _in_newtons(values[:, :3], units[:3])
    is_heavy = _is_heavy(force)
    stated_nm = np.array([_moment_scale(unit, units[2], geometry) for unit in units[3:]])
    moment = values[:, 3:] * stated_nm / stated_nm[0]
    levers = norm(moment[is_heavy, :2]) / np.abs(force[is_heavy, 2])
    moment *= _lever_scale(levers, stated_nm[0], geometry.lever_range_m)

    # ORIGIN leads from that point up to the middle of the surface, so its z is negative. Many
    # files hold the opposite vector. If z is 0, as on some treadmills, only the loads tell which.
    origin = -geometry.origin if geometry.origin[2] > 0 else geometry.origin
    candidates = [origin, origin * [-1, -1, 1]]
    loads = [_locate(force, moment - np.cross(candidate, force)) for candidate in candidates]
    stated_share, opposite_share = (_share_on_plate(load, is_heavy, geometry) for load in loads)
    return loads[1] if opposite_share > stated_share + 1 / 2 else loads[0]


def _from_sensors(forces: np.ndarray, geometry: _Geometry, polynomial: np.ndarray) -> _Load:
    """Types 3, 6 and 7, which measure forces at four sensors.

    Their ORIGIN is no vector, but three distances, so its signs mean nothing: those of the
    sensors from the plate's y axis and x axis, and from its surface.
    """
    if not np.abs(geometry.origin[:2]).min() > MIN_SENSOR_OFFSET_M:
        raise InputError("FORCE_PLATFORM:ORIGIN does not say where its sensors are")
    sensors = np.abs(geometry.origin) * (QUADRANTS + Z)
    if forces.shape[1] == sensors.size:
        by_sensor = forces.reshape(-1, *sensors.shape)
    else:
        # Two sensors that share a channel lie on its line of action, so each may take half.
        x, y, z = forces[:, [0, 0, 1, 1]] / 2, forces[:, [2, 3, 3, 2]] / 2, forces[:, 4:]
        by_sensor = np.stack([x, y, z], axis=-1)
    force, moment = by_sensor.sum(axis=1), np.cross(sensors, by_sensor).sum(axis=1)
    load = _locate(force, moment)
    if polynomial.size != COP_POLYNOMIAL_TERMS:
        return load
    cop = load.cop - _bending_error(load.cop, polynomial, geometry)
    return _Load(force, cop, (moment - np.cross(cop, force)) * Z)


def _bending_error(cop: np.ndarray, polynomial: np.ndarray, geometry: _Geometry) -> np.ndarray:
    """Kistler's polynomial, in millimetres, for how the plate's bending shifts the CoP."""
    on_plate_mm = np.clip(cop[:, :2], -geometry.half_size, geometry.half_size) / MM
    error_mm = np.zeros_like(cop)
    for axis, (cubic, linear) in enumerate(polynomial.reshape(2, 2, 3)):
        along, across = on_plate_mm[:, axis], on_plate_mm[:, 1 - axis]
        error_mm[:, axis] = (
            np.polyval(cubic, across**2) * along**3 + np.polyval(linear, across**2) * along
        )
    return error_mm * MM


def _locate(force: np.ndarray, moment: np.ndarray) -> _Load:
    """The centre of pressure and free moment, from the moment about the middle of the surface."""
    vertical_n = np.where(force[:, 2:] == 0, np.nan, force[:, 2:])
    cop = np.cross(Z, moment) / vertical_n
    return _Load(force, cop, (moment - np.cross(cop, force)) * Z)


def _share_on_plate(load: _Load, is_heavy: np.ndarray, geometry: _Geometry) -> float:
    """For how much of the heavy loading the centre of pressure lies within the corners."""
    is_inside = (np.abs(load.cop[is_heavy, :2]) <= geometry.half_size).all(axis=1)
    return float(is_inside.sum() / max(1, is_heavy.sum()))
