"""Head angles from quaternions, and from a gyroscope fused with an accelerometer."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lookwalk.errors import require_package
from lookwalk.head.timing import mean_step, split_at_gaps

GRAVITY_M_S2 = 9.81
UPSIDE_DOWN_TILT_DEG = 150
UPSIDE_DOWN_NOTE = "the sensor turns upside down, where yaw is not defined"
BIAS_WINDOW_S = 2.0
QUIET_SHARE = 0.1
# Above these the quietest windows hold movement, or a steady turn, and not a bias.
MAX_QUIET_DEG_S = 5.0
MAX_BIAS_DEG_S = 8.0
MIN_GRAVITY_SHARE = 0.5


class TimeSeries(NamedTuple):
    """The valid samples of one signal, in order of time.

    Attributes
    ----------
    time_s
        Shape (samples,), strictly increasing.
    values
        Shape (samples, 3): a sensor's x, y and z, or yaw, pitch and roll.
    """

    time_s: np.ndarray
    values: np.ndarray


def head_angles(quaternion: np.ndarray) -> np.ndarray:
    """Compute the head's yaw, pitch and roll from a sensor's orientation, however it is mounted.

    The head's up is the mean direction of the vertical in the sensor's frame. Its forward is the
    sensor's x axis, or y if x is the most vertical. Yaw is the twist of a swing-twist
    decomposition about the vertical, which unlike an Euler angle stays well behaved when the head
    looks straight down. Pitch and roll are components of the swing's rotation vector.

    Parameters
    ----------
    quaternion
        Rotations from the sensor's frame to a Z-up world, scalar last; shape (samples, 4).

    Returns
    -------
    numpy.ndarray
        Yaw (left positive, within ±180), pitch and roll in degrees; shape (samples, 3). They are
        NaN where the quaternion is.
    """
    from scipy.spatial.transform import Rotation

    angles_deg = np.full((len(quaternion), 3), np.nan)
    is_known = np.isfinite(quaternion).all(axis=1)
    if not is_known.any():
        return angles_deg
    sensor_to_world = Rotation.from_quat(quaternion[is_known])
    up = sensor_to_world.inv().apply([0.0, 0.0, 1.0]).mean(axis=0)
    up /= np.linalg.norm(up)
    is_x_vertical = np.abs(up).argmax() == 0
    roughly_forward = np.eye(3)[1 if is_x_vertical else 0]
    left = np.cross(up, roughly_forward)
    left /= np.linalg.norm(left)
    forward = np.cross(left, up)
    head_to_world = sensor_to_world * Rotation.from_matrix(np.column_stack([forward, left, up]))

    _, _, quaternion_z, quaternion_w = head_to_world.as_quat().T
    yaw_rad = 2 * np.arctan2(quaternion_z, quaternion_w)
    swing = Rotation.from_rotvec(np.outer(-yaw_rad, [0, 0, 1])) * head_to_world
    roll_rad, pitch_rad, _ = swing.as_rotvec().T
    wrapped_yaw_rad = (yaw_rad + np.pi) % (2 * np.pi) - np.pi
    angles_deg[is_known] = np.degrees(np.column_stack([wrapped_yaw_rad, pitch_rad, roll_rad]))
    return angles_deg


def turns_upside_down(angles_deg: np.ndarray) -> bool:
    """Tell whether the sensor came near the one pose in which a twist is not defined.

    Parameters
    ----------
    angles_deg
        From `head_angles`; shape (samples, 3).

    Returns
    -------
    bool
        Whether it ever tilts by more than `UPSIDE_DOWN_TILT_DEG`.
    """
    return bool((np.hypot(angles_deg[:, 1], angles_deg[:, 2]) > UPSIDE_DOWN_TILT_DEG).any())


def gyroscope_bias(gyroscopes: Iterable[TimeSeries]) -> np.ndarray | None:
    """Estimate a gyroscope's bias: its median rate over the quietest tenth of all 2 s windows.

    Parameters
    ----------
    gyroscopes
        All of one person's recordings with one device, in deg/s.

    Returns
    -------
    numpy.ndarray or None
        The bias in deg/s, of shape (3,); None if the person is never still.
    """
    window_means = []
    window_rms = []
    for time_s, rate_deg_s in gyroscopes:
        windows = _windows(rate_deg_s, max(2, round(BIAS_WINDOW_S / mean_step(time_s))))
        window_means.append(windows.mean(axis=1))
        # About the recording's median, so that neither the bias nor a steady turn counts as quiet.
        deviation = windows - np.median(rate_deg_s, axis=0)
        window_rms.append(np.sqrt((deviation**2).sum(axis=2).mean(axis=1)))
    rms_deg_s = np.concatenate(window_rms)
    quiet_count = int(np.ceil(QUIET_SHARE * len(rms_deg_s)))
    quietest = np.argsort(rms_deg_s, kind="stable")[:quiet_count]
    quietest = quietest[rms_deg_s[quietest] <= MAX_QUIET_DEG_S]
    if not quietest.size:
        return None
    bias_deg_s = np.median(np.concatenate(window_means)[quietest], axis=0)
    return bias_deg_s if np.linalg.norm(bias_deg_s) <= MAX_BIAS_DEG_S else None


def has_gravity(acceleration: np.ndarray, rate_hz: float) -> bool:
    """Tell total from linear acceleration: only gravity survives a mean over a second.

    Parameters
    ----------
    acceleration
        In g or m/s²; shape (samples, 3).
    rate_hz
        The sampling rate.

    Returns
    -------
    bool
        Whether gravity is in the signal.
    """
    windows = _windows(acceleration, min(len(acceleration), max(2, round(rate_hz))))
    norm_of_mean = np.linalg.norm(windows.mean(axis=1), axis=1)
    mean_of_norm = np.linalg.norm(windows, axis=2).mean(axis=1)
    # Gravity is at least 1 in either unit, which a still sensor's offset is not.
    return bool(np.median(norm_of_mean) > MIN_GRAVITY_SHARE * max(1, np.median(mean_of_norm)))


def fuse(
    gyroscope: TimeSeries, accelerometer: TimeSeries, bias_deg_s: np.ndarray | None = None
) -> np.ndarray:
    """Compute head angles from raw signals with the online 6D VQF orientation filter.

    Parameters
    ----------
    gyroscope
        Angular velocity in deg/s.
    accelerometer
        Total acceleration in any unit, on the gyroscope's clock but at any rate.
    bias_deg_s
        The gyroscope's bias, of shape (3,), to take off first; None if unknown.

    Returns
    -------
    numpy.ndarray
        Unwrapped yaw, pitch and roll in degrees at the gyroscope's times; shape (samples, 3).
    """
    require_package("vqf", "Fusing a gyroscope and an accelerometer")
    from vqf import VQF

    if bias_deg_s is not None:
        gyroscope = TimeSeries(gyroscope.time_s, gyroscope.values - bias_deg_s)
    step_s = mean_step(gyroscope.time_s)
    grid_s = _even_grid(gyroscope.time_s, step_s)
    rate_rad_s = np.radians(_interpolate(gyroscope, grid_s))
    acceleration = _interpolate(accelerometer, grid_s)
    acceleration *= GRAVITY_M_S2 / np.median(np.linalg.norm(acceleration, axis=1))

    scalar_first = VQF(step_s).updateBatch(rate_rad_s, acceleration)["quat6D"]
    scalar_last = np.roll(scalar_first, -1, axis=1)
    angles_deg = np.unwrap(head_angles(scalar_last), period=360, axis=0)
    return _interpolate(TimeSeries(grid_s, angles_deg), gyroscope.time_s)


def _windows(values: np.ndarray, size: int) -> np.ndarray:
    """Cut (samples, 3) into (windows, size, 3), dropping what is left over."""
    return values[: len(values) // size * size].reshape(-1, size, 3)


def _even_grid(time_s: np.ndarray, step_s: float) -> np.ndarray:
    """Evenly spaced times, as the filter needs them, over each segment between gaps."""
    grids = []
    for segment in split_at_gaps(time_s):
        first_s, last_s = time_s[segment][[0, -1]]
        grids.append(np.linspace(first_s, last_s, round((last_s - first_s) / step_s) + 1))
    return np.concatenate(grids)


def _interpolate(series: TimeSeries, time_s: np.ndarray) -> np.ndarray:
    """A series' three columns, interpolated linearly to other times."""
    return np.column_stack([np.interp(time_s, series.time_s, axis) for axis in series.values.T])
