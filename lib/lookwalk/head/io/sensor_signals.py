"""Read one device's angles or raw signals from a table, in known units and directions."""

import re
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from lookwalk._io import normalize_name
from lookwalk._io.tables import Table
from lookwalk.errors import InputError, listing
from lookwalk.head.io.column_roles import Column, ColumnsByRole
from lookwalk.head.io.hints import ACCELEROMETER_ROLES, GYROSCOPE_ROLES, QUATERNION_ROLES, Hints
from lookwalk.head.io.sensor_fusion import head_angles, tilt_notes

SCALED_UNIT = re.compile(
    r"[\W_](?:(?:m|c|milli|centi)(?:deg|rad|dps|°)|lsb|counts|(?:0[.,]0*1|1/10+) ?(?:deg|rad|°))",
    re.IGNORECASE,
)
# Normalised column names that give away the app that wrote a file.
SENSOR_LOGGER_COLUMNS = {"secondselapsed"}
XSENS_COLUMNS = {"packetcounter", "sampletimefine"}

QUATERNION_NORM_TOLERANCE = 0.1
# An Euler yaw is unreliable within this margin of a pitch of 90 degrees.
GIMBAL_LOCK_MARGIN_DEG = 10
MAX_GIMBAL_LOCK_SHARE = 0.1

# A yaw column is compared with a quaternion over small steps, which leaves out the wraps of both.
MAX_COLUMN_STEP = 3
MAX_QUATERNION_STEP_DEG = 90
MIN_COMPARED_STEPS = 10
MIN_SIGN_AGREEMENT = 0.5
# Midway, as a ratio, between the 1 of degrees and the 57.3 of radians.
RADIAN_RATIO_THRESHOLD = 8

# Without a quaternion, the size of the values may show their unit.
FULL_TURN_RAD = 2 * np.pi + 0.01  # with room for rounding
MAX_UNWRAPPED_YAW_RAD = 100
EXTENT_QUANTILE = 0.99
WRAP_TOLERANCE_RAD = 0.3
NEARLY_HALF_TURN_RAD = 3


class Signal(StrEnum):
    """What three columns of an export measure."""

    ANGLES = "angles"
    GYROSCOPE = "gyroscope"
    ACCELEROMETER = "accelerometer"


class Reading(NamedTuple):
    """The signals of one device.

    Attributes
    ----------
    signals
        Either angles, or a gyroscope, an accelerometer or both; each of shape (rows, 3). Angles are
        yaw (left positive), pitch and roll in degrees, and a gyroscope is in deg/s.
    source
        What they were read from, in words for the user.
    notes
        What was inferred or passed over.
    is_from_quaternion
        Whether the angles were computed from a quaternion.
    """

    signals: dict[Signal, np.ndarray]
    source: str
    notes: list[str]
    is_from_quaternion: bool = False


class _InferredUnit(NamedTuple):
    """An angle unit, and the end of a sentence that says why it was chosen."""

    unit: str
    reason: str


def read_signals(table: Table, columns: ColumnsByRole, rows: np.ndarray, hints: Hints) -> Reading:
    """Read the best signals that one device's rows hold.

    A yaw column comes before a quaternion, which goes stale over Bluetooth. Both come before raw
    signals, which need fusion.

    Parameters
    ----------
    table
        The export.
    columns
        The roles of its columns.
    rows
        The positions of the device's rows in the table.
    hints
        The user's units and yaw direction, for a file that shows none.

    Returns
    -------
    Reading
        The signals, with a row for each of `rows`.

    Raises
    ------
    InputError
        If there is no signal, several columns compete for a role, or a unit is unknown.
    """
    passed_over: list[str] = []
    has_quaternion = "qw" in columns
    can_fuse = "gyro_x" in columns and "acc_x" in columns

    if "yaw" in columns:
        yaw_column = _sole_column(table, columns, "yaw")
        yaw = table.numbers(yaw_column.index)[rows]
        is_all_there_is = np.isfinite(yaw).any() and not (can_fuse or has_quaternion)
        if was_recorded(yaw) or is_all_there_is:
            return _read_euler_angles(table, columns, rows, yaw, hints)
        passed_over.append(f"column {yaw_column.name!r} is empty or stuck at zero")

    if has_quaternion:
        quaternion = _read_axes(table, columns, rows, QUATERNION_ROLES)
        angles_deg = _quaternion_angles(quaternion)
        is_stale = _is_stale(quaternion)
        if np.isnan(angles_deg[:, 0]).mean() > 0.5:
            passed_over.append("the quaternions are empty or not of unit length")
        elif is_stale and can_fuse:
            passed_over.append("the quaternions are stale")
        else:
            if hints.imu_yaw_positive == "right":
                angles_deg[:, 0] *= -1
            stale_notes = ["most quaternions repeat the one before"] if is_stale else []
            notes = passed_over + stale_notes + tilt_notes(angles_deg)
            signals = {Signal.ANGLES: angles_deg}
            return Reading(signals, "quaternion", notes, is_from_quaternion=True)

    signals = _read_raw_signals(table, columns, rows, hints)
    # One sensor alone may be half of a pair of files, unless the file was meant to hold angles.
    if can_fuse or (signals and not passed_over):
        return Reading(signals, " and ".join(signals), passed_over)
    cause = " and ".join(passed_over) or f"its columns are {listing(table.layout.names, most=20)}"
    raise InputError(
        f"{table.layout.path}: no yaw, quaternion, gyroscope or accelerometer was found: {cause}. "
        "If they go by other names, say which with imu_columns, as in yaw:Heading."
    )


def was_recorded(yaw: np.ndarray) -> bool:
    """Tell a yaw column that was recorded from one that the logger left empty or at zero.

    Parameters
    ----------
    yaw
        In any unit; shape (rows,).

    Returns
    -------
    bool
        Whether most rows have a value, and not all of those are zero.
    """
    return bool(np.isfinite(yaw).mean() > 0.5 and np.nanmax(np.abs(yaw)) > 0)


def _sole_column(table: Table, columns: ColumnsByRole, role: str) -> Column:
    """The best column for a role, which must have no equal and be in no scaled unit."""
    best = columns[role][0]
    equals = [column for column in columns[role] if column.rank == best.rank]
    if len(equals) > 1:
        raise InputError(
            f"{table.layout.path}: several columns could be {role}: "
            f"{listing(repr(column.name) for column in equals)}. "
            f"Choose with imu_columns, as in {role}:{best.name}."
        )
    if role in ("yaw", *GYROSCOPE_ROLES) and SCALED_UNIT.search(best.name):
        raise InputError(
            f"{table.layout.path}: column {best.name!r} is in a scaled or raw unit. "
            "Convert it to degrees or radians, and name that unit in its header."
        )
    return best


def _read_axes(
    table: Table, columns: ColumnsByRole, rows: np.ndarray, roles: tuple[str, ...]
) -> np.ndarray:
    """The columns of these roles, as (rows, roles)."""
    axes = [_sole_column(table, columns, role) for role in roles]
    return np.column_stack([table.numbers(column.index)[rows] for column in axes])


def _read_optional(table: Table, column: Column | None, rows: np.ndarray) -> np.ndarray:
    """A column that the result can do without: all NaN if it is absent or unreadable."""
    try:
        return table.numbers(column.index)[rows] if column else np.full(len(rows), np.nan)
    except InputError:
        return np.full(len(rows), np.nan)


def _has_column(table: Table, names: set[str]) -> bool:
    """Whether the header has any of these normalised names."""
    return any(normalize_name(name) in names for name in table.layout.names)


def _read_raw_signals(
    table: Table, columns: ColumnsByRole, rows: np.ndarray, hints: Hints
) -> dict[Signal, np.ndarray]:
    """Whichever the file has of a gyroscope, in deg/s, and an accelerometer."""
    signals = {}
    if "gyro_x" in columns:
        signals[Signal.GYROSCOPE] = _read_axes(table, columns, rows, GYROSCOPE_ROLES)
        if _gyroscope_unit(table, columns["gyro_x"][0], hints) != "deg/s":
            signals[Signal.GYROSCOPE] *= 180 / np.pi
    if "acc_x" in columns:
        signals[Signal.ACCELEROMETER] = _read_axes(table, columns, rows, ACCELEROMETER_ROLES)
    return signals


def _gyroscope_unit(table: Table, column: Column, hints: Hints) -> str:
    """The unit that the column states, that its app writes, or that the user gives."""
    app_unit = "rad/s" if _has_column(table, SENSOR_LOGGER_COLUMNS) else ""
    unit = column.unit or app_unit or hints.imu_gyro_unit
    if not unit:
        raise InputError(
            f"{table.layout.path}: the unit of the gyroscope is unknown: column {column.name!r} "
            "does not state it. Set imu_gyro_unit to deg/s or rad/s."
        )
    return unit


def _quaternion_angles(quaternion: np.ndarray) -> np.ndarray:
    """Head angles in degrees, with NaN in the rows whose quaternion is not of unit length."""
    is_unit = np.abs(np.linalg.norm(quaternion, axis=1) - 1) < QUATERNION_NORM_TOLERANCE
    angles_deg = np.full((len(quaternion), 3), np.nan)
    if is_unit.any():
        angles_deg[is_unit] = head_angles(quaternion[is_unit])
    return angles_deg


def _is_stale(quaternion: np.ndarray) -> bool:
    """Whether most quaternions repeat the one before."""
    repeats = (np.diff(quaternion, axis=0) == 0).all(axis=1)
    return bool(repeats.size and repeats.mean() > 0.5)


def _read_euler_angles(
    table: Table, columns: ColumnsByRole, rows: np.ndarray, yaw: np.ndarray, hints: Hints
) -> Reading:
    """The file's own yaw, with any pitch and roll, converted to degrees and left positive yaw."""
    yaw_column = columns["yaw"][0]
    tilt_columns = [_matching_column(columns, role, yaw_column) for role in ("pitch", "roll")]
    tilts = [_read_optional(table, column, rows) for column in tilt_columns]
    angles = np.column_stack([yaw, *tilts])
    notes = []

    unit = yaw_column.unit
    degrees_per_unit = np.nan
    if not unit:
        degrees_per_unit = _quaternion_degrees_per_unit(table, columns, rows, yaw)
        unit, reason = _infer_angle_unit(table, yaw_column, angles, degrees_per_unit, hints)
        notes.append(f"{yaw_column.name!r} read in {unit}, {reason}")
    for axis, column in enumerate([yaw_column, *tilt_columns]):
        stated_unit = column.unit if column else ""
        if (stated_unit or unit) == "rad":
            angles[:, axis] = np.degrees(angles[:, axis])

    is_right_positive = hints.imu_yaw_positive == "right"
    if not hints.imu_yaw_positive and degrees_per_unit < 0:
        is_right_positive = True
        notes.append(f"{yaw_column.name!r} read as right positive, since it opposes the quaternion")
    if is_right_positive:
        angles[:, 0] *= -1

    is_near_gimbal_lock = np.abs(np.abs(angles[:, 1]) - 90) < GIMBAL_LOCK_MARGIN_DEG
    if is_near_gimbal_lock.mean() > MAX_GIMBAL_LOCK_SHARE:
        notes.append("pitch is often near 90 degrees, where a sensor's own yaw is unreliable")
    return Reading({Signal.ANGLES: angles}, yaw_column.name, notes)


def _matching_column(columns: ColumnsByRole, role: str, yaw_column: Column) -> Column | None:
    """The pitch or roll column that goes with this yaw: head_pitch for head_yaw."""
    namesake = normalize_name(yaw_column.name).replace("yaw", role)
    candidates = columns.get(role, [])
    return min(candidates, key=lambda column: normalize_name(column.name) != namesake, default=None)


def _quaternion_degrees_per_unit(
    table: Table, columns: ColumnsByRole, rows: np.ndarray, yaw: np.ndarray
) -> float:
    """How far the quaternion turns for a unit of the yaw column; NaN unless they move together."""
    if "qw" not in columns:
        return np.nan
    components = [_read_optional(table, columns[role][0], rows) for role in QUATERNION_ROLES]
    quaternion_steps_deg = np.diff(_quaternion_angles(np.column_stack(components))[:, 0])
    column_steps = np.diff(yaw)
    is_compared = (np.abs(column_steps) < MAX_COLUMN_STEP) & (column_steps != 0)
    is_compared &= np.abs(quaternion_steps_deg) < MAX_QUATERNION_STEP_DEG
    is_compared &= quaternion_steps_deg != 0
    if is_compared.sum() < max(MIN_COMPARED_STEPS, len(yaw) / 10):
        return np.nan
    ratios = quaternion_steps_deg[is_compared] / column_steps[is_compared]
    sign_agreement = abs(np.sign(ratios).mean())
    return float(np.median(ratios)) if sign_agreement > MIN_SIGN_AGREEMENT else np.nan


def _infer_angle_unit(
    table: Table, column: Column, angles: np.ndarray, degrees_per_unit: float, hints: Hints
) -> _InferredUnit:
    """The unit of a yaw that states none: by the quaternion, the app, the user or the values."""
    if np.isfinite(degrees_per_unit):
        unit = "rad" if abs(degrees_per_unit) > RADIAN_RATIO_THRESHOLD else "deg"
        return _InferredUnit(unit, "going by the quaternion")
    if _has_column(table, SENSOR_LOGGER_COLUMNS):
        return _InferredUnit("rad", "as Sensor Logger writes it")
    if _has_column(table, XSENS_COLUMNS):
        return _InferredUnit("deg", "as Xsens and Movella write it")
    if hints.imu_angle_unit:
        return _InferredUnit(hints.imu_angle_unit, "as imu_angle_unit says")

    yaw = angles[np.isfinite(angles[:, 0]), 0]
    yaw_extent = np.quantile(np.abs(yaw), EXTENT_QUANTILE)
    if _is_too_large_for_radians(yaw_extent, angles[:, 1:]):
        return _InferredUnit("deg", "since its values are too large for radians")
    is_wrap = np.abs(np.abs(np.diff(yaw)) - 2 * np.pi) < WRAP_TOLERANCE_RAD
    if is_wrap.any() and yaw_extent > NEARLY_HALF_TURN_RAD:
        return _InferredUnit("rad", "since it wraps by 2 pi")
    raise InputError(
        f"{table.layout.path}: the unit of column {column.name!r} is unknown: values from "
        f"{yaw.min():.3g} to {yaw.max():.3g} could be degrees or radians. "
        "Set imu_angle_unit to deg or rad."
    )


def _is_too_large_for_radians(yaw_extent: float, pitch_and_roll: np.ndarray) -> bool:
    """Yaw that was unwrapped in radians can pass 2 pi, but then pitch and roll still do not."""
    tilt = np.abs(pitch_and_roll[np.isfinite(pitch_and_roll)])
    if tilt.size and np.quantile(tilt, EXTENT_QUANTILE) > FULL_TURN_RAD:
        return True
    tilt_suggests_radians = tilt.size and 0 < tilt.max() < 1
    return yaw_extent > (MAX_UNWRAPPED_YAW_RAD if tilt_suggests_radians else FULL_TURN_RAD)
