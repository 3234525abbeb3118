"""Read one device's angles or raw signals from a table, in known units and directions."""

from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from lookwalk.errors import InputError, listing
from lookwalk.head.io.device_rows import DeviceRows
from lookwalk.head.io.euler_angles import read_euler_angles
from lookwalk.head.io.frame_evidence import FIXED_FRAMES, find_frame
from lookwalk.head.io.frames import FRAMES
from lookwalk.head.io.hints import (
    ACCELEROMETER_ROLES,
    GYROSCOPE_ROLES,
    QUATERNION_ROLES,
    YAW_SIGNS,
    Hints,
)
from lookwalk.head.io.sensor_fusion import UPSIDE_DOWN_NOTE, head_angles, turns_upside_down
from lookwalk.head.io.trackers import Tracker

# The median size of an acceleration that is in g and has gravity in it.
ONE_G_RANGE = (0.7, 1.5)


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


def read_signals(device: DeviceRows, time_s: np.ndarray, hints: Hints) -> Reading:
    """Read the best signals that one device's rows hold.

    A yaw column comes before a quaternion, which goes stale over Bluetooth. Both come before raw
    signals, which need fusion.

    Parameters
    ----------
    device
        The device's rows.
    time_s
        Their times; shape (rows,).
    hints
        The user's units, frame and yaw direction, for a file that shows none.

    Returns
    -------
    Reading
        The signals, with a row for each of the device's.

    Raises
    ------
    InputError
        If there is no signal, several columns compete for a role, or a unit or the frame is
        unknown.
    """
    passed_over: list[str] = []
    columns = device.columns
    layout = device.table.layout
    has_quaternion = "qw" in columns
    can_fuse = "gyro_x" in columns and "acc_x" in columns

    if "yaw" in columns:
        yaw = device.numbers("yaw")[:, 0]
        is_all_there_is = np.isfinite(yaw).any() and not (can_fuse or has_quaternion)
        if was_recorded(yaw) or is_all_there_is:
            frame, frame_notes = find_frame(device, hints)
            angles_deg, source, notes = read_euler_angles(device, time_s, frame, hints)
            return Reading({Signal.ANGLES: angles_deg}, source, frame_notes + notes)
        passed_over.append(f"column {device.column('yaw').name!r} is empty or stuck at zero")
        without_yaw = {role: columns[role] for role in columns if role != "yaw"}
        device = replace(device, columns=without_yaw)

    if has_quaternion:
        is_stale = _is_stale(device.numbers(*QUATERNION_ROLES))
        if np.isnan(device.quaternions[:, 0]).mean() > 0.5:
            passed_over.append("the quaternions are empty or not of unit length")
        elif is_stale and can_fuse:
            passed_over.append("the quaternions are stale")
        else:
            stale_notes = ["most quaternions repeat the one before"] if is_stale else []
            return _read_quaternions(device, hints, passed_over + stale_notes)

    signals, notes = _read_raw_signals(device, hints)
    # One sensor alone may be half of a pair of files, unless the file was meant to hold angles.
    if can_fuse or (signals and not passed_over):
        return Reading(signals, " and ".join(signals), passed_over + notes)
    cause = " and ".join(passed_over) or f"its columns are {listing(layout.names, most=20)}"
    raise InputError(
        f"{layout.path}: no yaw, quaternion, gyroscope or accelerometer was found: {cause}. "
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


def _read_quaternions(device: DeviceRows, hints: Hints, notes: list[str]) -> Reading:
    """Head angles from the quaternions, with these notes and its own."""
    frame, frame_notes = find_frame(device, hints)
    angles_deg = head_angles(frame.convert_quaternions(device.quaternions))
    if hints.imu_yaw_positive:
        # The user's word replaces the frame's sign, so that the two never cancel.
        angles_deg[:, 0] *= frame.euler_signs[0] * YAW_SIGNS[hints.imu_yaw_positive]
    tilt_notes = [UPSIDE_DOWN_NOTE] if turns_upside_down(angles_deg) else []
    notes = notes + tilt_notes + frame_notes
    return Reading({Signal.ANGLES: angles_deg}, "quaternion", notes, is_from_quaternion=True)


def _is_stale(quaternion: np.ndarray) -> bool:
    """Whether most quaternions repeat the one before."""
    repeats = (np.diff(quaternion, axis=0) == 0).all(axis=1)
    return bool(repeats.size and repeats.mean() > 0.5)


def _read_raw_signals(
    device: DeviceRows, hints: Hints
) -> tuple[dict[Signal, np.ndarray], list[str]]:
    """Whichever the file has of a gyroscope, in deg/s, and an accelerometer; and notes."""
    # Fusion finds the vertical by itself, so only a frame's handedness matters.
    frame = FIXED_FRAMES.get(device.tracker) or FRAMES[hints.imu_frame or "enu"]
    signals = {}
    notes = []
    if "gyro_x" in device.columns:
        if hints.imu_yaw_positive == "right":
            hints.warn_if_overruled("imu_yaw_positive", "raw signals, with no yaw to mirror,")
        rate = device.numbers(*GYROSCOPE_ROLES)
        if _gyroscope_unit(device, hints) != "deg/s":
            rate *= 180 / np.pi
        signals[Signal.GYROSCOPE] = frame.handedness * frame.convert_vectors(rate)
    if "acc_x" in device.columns:
        acceleration = frame.convert_vectors(device.numbers(*ACCELEROMETER_ROLES))
        if device.tracker == Tracker.SENSOR_LOGGER and _is_in_g(acceleration):
            # Its maker's "Cross-Platform Differences": only iOS writes g, and with the other sign.
            acceleration = -acceleration
            notes.append("acceleration negated, since Sensor Logger writes it so on iOS")
        signals[Signal.ACCELEROMETER] = acceleration
    return signals, notes


def _is_in_g(acceleration: np.ndarray) -> bool:
    """Whether an acceleration is about 1 in size, as a head's total acceleration is in g."""
    sizes = np.linalg.norm(acceleration, axis=1)
    lowest, highest = ONE_G_RANGE
    return bool(np.isfinite(sizes).any() and lowest < np.nanmedian(sizes) < highest)


def _gyroscope_unit(device: DeviceRows, hints: Hints) -> str:
    """The unit that the column states, that its app writes, or that the user gives."""
    column = device.column("gyro_x")
    app_unit = "rad/s" if device.tracker == Tracker.SENSOR_LOGGER else ""
    unit = column.unit or app_unit or hints.imu_gyro_unit
    if not unit:
        raise InputError(
            f"{device.table.layout.path}: the unit of the gyroscope is unknown: column "
            f"{column.name!r} does not state it. Set imu_gyro_unit to deg/s or rad/s."
        )
    hints.warn_if_overruled("imu_gyro_unit", unit)
    return unit
