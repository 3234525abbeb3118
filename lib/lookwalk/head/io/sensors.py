"""Read one device's angles or raw signals from a table, in known units and directions."""

import re

import numpy as np

from lookwalk._io import Table, normalize_name
from lookwalk.errors import InputError, listing
from lookwalk.head.io.columns import Column
from lookwalk.head.io.hints import ROLE_GROUPS, Hints
from lookwalk.head.io.orientation import head_angles, tilt_notes

Found = dict[str, list[Column]]
SCALED_UNIT = re.compile(
    r"[\W_](?:(?:m|c|milli|centi)(?:deg|rad|dps|°)|lsb|counts|(?:0[.,]0*1|1/10+) ?(?:deg|rad|°))",
    re.IGNORECASE,
)


def read_signals(
    table: Table, found: Found, rows: np.ndarray, hints: Hints
) -> tuple[dict[str, np.ndarray], str, list[str]]:
    """The best signals that the rows hold, their source, and notes on what was inferred.

    An angle comes before a quaternion, which goes stale over Bluetooth, and both before fusion.
    """
    path = table.layout.path
    notes: list[str] = []
    has_raw = "gyro_x" in found and "acc_x" in found
    if "yaw" in found:
        yaw = table.numbers(_only(table, found, "yaw").index)[rows]
        if is_live(yaw) or (np.isfinite(yaw).any() and not (has_raw or "qw" in found)):
            angles = _angles(table, found, rows, yaw, hints, notes)
            return {"angles": angles}, found["yaw"][0].name, notes
        notes.append(f"column {found['yaw'][0].name!r} is empty or stuck at zero")
    if "qw" in found:
        quaternion = _group(table, found, rows, "quaternion")
        angles = _quaternion_angles(quaternion)
        if np.isnan(angles[:, 0]).mean() > 0.5:
            notes.append("the quaternions are empty or not of unit length")
        elif has_raw and _is_stale(quaternion):
            notes.append("the quaternions are stale")
        else:
            angles[:, 0] *= -1 if hints.imu_yaw_positive == "right" else 1
            notes += ["most quaternions repeat the one before"] * _is_stale(quaternion)
            return {"angles": angles}, "quaternion", notes + tilt_notes(angles)
    signals = {}
    if "gyro_x" in found:
        signals["gyroscope"] = _group(table, found, rows, "gyroscope")
        signals["gyroscope"] *= _degrees_per_rate_unit(table, found, hints)
    if "acc_x" in found:
        signals["accelerometer"] = _group(table, found, rows, "accelerometer")
    if signals and (has_raw or not notes):
        return signals, " and ".join(signals), notes
    cause = " and ".join(notes) or f"its columns are {listing(table.layout.names, most=20)}"
    raise InputError(
        f"{path}: no yaw, quaternion, gyroscope or accelerometer was found: {cause}. "
        "If they go by other names, say which with imu_columns, as in yaw:Heading."
    )


def is_live(yaw: np.ndarray) -> bool:
    """Whether a yaw column was recorded at all, and so is better than what lies beside it."""
    return bool(np.isfinite(yaw).mean() > 0.5 and np.nanmax(np.abs(yaw)) > 0)


def _only(table: Table, found: Found, role: str) -> Column:
    best = [column for column in found[role] if column.rank == found[role][0].rank]
    if len(best) > 1:
        raise InputError(
            f"{table.layout.path}: several columns could be {role}: "
            f"{listing(repr(column.name) for column in best)}. "
            f"Choose with imu_columns, as in {role}:{best[0].name}."
        )
    if role.startswith(("yaw", "gyro")) and SCALED_UNIT.search(best[0].name):
        raise InputError(
            f"{table.layout.path}: column {best[0].name!r} is in a scaled or raw unit. "
            "Convert it to degrees or radians, and name that unit in its header."
        )
    return best[0]


def _group(table: Table, found: Found, rows: np.ndarray, group: str) -> np.ndarray:
    columns = [_only(table, found, role) for role in ROLE_GROUPS[group]]
    return np.column_stack([table.numbers(column.index)[rows] for column in columns])


def _quaternion_angles(quaternion: np.ndarray) -> np.ndarray:
    norm = np.linalg.norm(quaternion, axis=1)
    valid = np.abs(norm - 1) < 0.1
    angles = np.full((len(quaternion), 3), np.nan)
    if valid.any():
        angles[valid] = head_angles(quaternion[valid])
    return angles


def _is_stale(quaternion: np.ndarray) -> bool:
    return bool(len(quaternion) > 1 and (np.diff(quaternion, axis=0) == 0).all(axis=1).mean() > 0.5)


def _optional(table: Table, column: Column | None, rows: np.ndarray) -> np.ndarray:
    """A column that the result can do without, so that its faults cost only itself."""
    try:
        return table.numbers(column.index)[rows] if column else np.full(len(rows), np.nan)
    except InputError:
        return np.full(len(rows), np.nan)


def _angles(
    table: Table, found: Found, rows: np.ndarray, yaw: np.ndarray, hints: Hints, notes: list[str]
) -> np.ndarray:
    column = found["yaw"][0]
    tilts = [_partner(found, role, column) for role in ("pitch", "roll")]
    angles = np.column_stack([yaw, *(_optional(table, tilt, rows) for tilt in tilts)])
    unit, sign = column.unit, hints.imu_yaw_positive
    ratio = np.nan
    if "qw" in found and not column.unit:
        axes = [_optional(table, found[role][0], rows) for role in ROLE_GROUPS["quaternion"]]
        ratio = _degrees_per_step(yaw, _quaternion_angles(np.column_stack(axes))[:, 0])
    if not unit:
        unit, reason = _infer_angle_unit(table, column, angles, ratio, hints)
        notes.append(f"{column.name!r} read in {unit}, {reason}")
    if not sign and ratio < 0:
        sign = "right"
        notes.append(f"{column.name!r} read as right positive, since it opposes the quaternion")
    for index, tilt in enumerate([column, *tilts]):
        if ((tilt and tilt.unit) or unit) == "rad":
            angles[:, index] = np.degrees(angles[:, index])
    angles[:, 0] *= -1 if sign == "right" else 1
    if np.mean(np.abs(np.abs(angles[:, 1]) - 90) < 10) > 0.1:
        notes.append("pitch is often near 90 degrees, where a sensor's own yaw is unreliable")
    return angles


def _partner(found: Found, role: str, yaw: Column) -> Column | None:
    """The pitch or roll column that goes with this yaw: head_pitch for head_yaw."""
    namesake = normalize_name(yaw.name).replace("yaw", role)
    columns = found.get(role, [])
    return min(columns, key=lambda each: normalize_name(each.name) != namesake, default=None)


def _degrees_per_step(yaw: np.ndarray, reference_deg: np.ndarray) -> float:
    """How far the quaternion turns for a unit of the yaw column; NaN unless they move together."""
    steps = np.diff(np.column_stack([yaw, reference_deg]), axis=0)
    # Small steps only, which leaves out the wraps of both.
    steps = steps[(np.abs(steps[:, 0]) < 3) & (np.abs(steps[:, 1]) < 90) & (steps != 0).all(axis=1)]
    if len(steps) < max(10, len(yaw) / 10):
        return np.nan
    ratios = steps[:, 1] / steps[:, 0]
    return float(np.median(ratios)) if abs(np.sign(ratios).mean()) > 0.5 else np.nan


def _infer_angle_unit(
    table: Table, column: Column, angles: np.ndarray, ratio: float, hints: Hints
) -> tuple[str, str]:
    yaw = angles[np.isfinite(angles[:, 0]), 0]
    names = {normalize_name(name) for name in table.layout.names}
    if np.isfinite(ratio):
        return "rad" if abs(ratio) > 8 else "deg", "going by the quaternion"
    if "secondselapsed" in names:
        return "rad", "as Sensor Logger writes it"
    if names & {"packetcounter", "sampletimefine"}:
        return "deg", "as Xsens and Movella write it"
    if hints.imu_angle_unit:
        return hints.imu_angle_unit, "as imu_angle_unit says"
    # Yaw that was unwrapped in radians can pass 2 pi, but then pitch and roll still do not.
    tilt = np.abs(angles[:, 1:][np.isfinite(angles[:, 1:])])
    is_tilt_large = tilt.size and np.quantile(tilt, 0.99) > 2 * np.pi + 0.01
    is_tilt_tiny = tilt.size and 0 < tilt.max() < 1
    extent = np.quantile(np.abs(yaw), 0.99)
    if is_tilt_large or extent > (100 if is_tilt_tiny else 2 * np.pi + 0.01):
        return "deg", "since its values are too large for radians"
    if (np.abs(np.abs(np.diff(yaw)) - 2 * np.pi) < 0.3).any() and extent > 3:
        return "rad", "since it wraps by 2 pi"
    raise InputError(
        f"{table.layout.path}: the unit of column {column.name!r} is unknown: values from "
        f"{yaw.min():.3g} to {yaw.max():.3g} could be degrees or radians. "
        "Set imu_angle_unit to deg or rad."
    )


def _degrees_per_rate_unit(table: Table, found: Found, hints: Hints) -> float:
    column = found["gyro_x"][0]
    is_sensor_logger = "secondselapsed" in map(normalize_name, table.layout.names)
    unit = column.unit or ("rad/s" if is_sensor_logger else hints.imu_gyro_unit)
    if not unit:
        raise InputError(
            f"{table.layout.path}: the unit of the gyroscope is unknown: column {column.name!r} "
            "does not state it. Set imu_gyro_unit to deg/s or rad/s."
        )
    return 1.0 if unit == "deg/s" else 180 / np.pi
