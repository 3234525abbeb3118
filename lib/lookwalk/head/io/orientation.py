"""Head angles from quaternions, and quaternions from a gyroscope and an accelerometer."""

from collections.abc import Iterable

import numpy as np

from lookwalk.head.timing import mean_step, split_at_gaps

GRAVITY = 9.81
BIAS_WINDOW_S = 2.0
QUIET_SHARE = 0.1
# Above these the quietest windows hold movement, or a steady turn, and not a bias.
MAX_QUIET_DEG_S = 5.0
MAX_BIAS_DEG_S = 8.0

Signal = tuple[np.ndarray, np.ndarray]  # ordered seconds, and a row of x, y, z for each


def head_angles(quaternion: np.ndarray) -> np.ndarray:
    """Yaw, pitch and roll in degrees, however the sensor is mounted.

    The head's up is the mean direction of gravity in the sensor. Yaw is the twist about the
    vertical, which unlike an Euler angle stays well behaved when the head looks straight down.
    """
    from scipy.spatial.transform import Rotation

    sensor_to_world = Rotation.from_quat(quaternion)
    up = sensor_to_world.inv().apply([0.0, 0.0, 1.0]).mean(axis=0)
    up /= np.linalg.norm(up)
    ahead = np.eye(3)[1 if np.abs(up).argmax() == 0 else 0]
    left = np.cross(up, ahead) / np.linalg.norm(np.cross(up, ahead))
    head_to_sensor = Rotation.from_matrix(np.column_stack([np.cross(left, up), left, up]))
    head_to_world = sensor_to_world * head_to_sensor
    *_, z, w = head_to_world.as_quat().T
    yaw = 2 * np.arctan2(z, w)
    roll, pitch, _ = (Rotation.from_rotvec(np.outer(-yaw, [0, 0, 1])) * head_to_world).as_rotvec().T
    return np.degrees(np.column_stack([(yaw + np.pi) % (2 * np.pi) - np.pi, pitch, roll]))


def tilt_notes(angles: np.ndarray) -> list[str]:
    """A note if `head_angles` came near the one pose in which a twist has no meaning."""
    is_inverted = np.hypot(angles[:, 1], angles[:, 2]) > 150
    return ["the sensor turns upside down, where yaw is not defined"] * bool(is_inverted.any())


def gyroscope_bias(signals: Iterable[Signal]) -> np.ndarray | None:
    """The median rate over the quietest tenth of one person's 2 s windows; None if never still."""
    means, unrest = [], []
    for time, rate in signals:
        size = max(2, round(BIAS_WINDOW_S / mean_step(time)))
        windows = rate[: len(rate) // size * size].reshape(-1, size, 3)
        means.append(windows.mean(axis=1))
        # About the recording's median, so that neither the bias nor a steady turn counts as quiet.
        unrest.append(np.sqrt(((windows - np.median(rate, axis=0)) ** 2).sum(axis=2).mean(axis=1)))
    levels = np.concatenate(unrest)
    quietest = np.argsort(levels, kind="stable")[: int(np.ceil(QUIET_SHARE * len(levels)))]
    quietest = quietest[levels[quietest] <= MAX_QUIET_DEG_S]
    if not quietest.size:
        return None
    bias = np.median(np.concatenate(means)[quietest], axis=0)
    return bias if np.linalg.norm(bias) <= MAX_BIAS_DEG_S else None


def has_gravity(acceleration: np.ndarray, rate_hz: float) -> bool:
    """Gravity survives a mean over a second; the acceleration of a head alone averages out."""
    size = min(len(acceleration), max(2, round(rate_hz)))
    windows = acceleration[: len(acceleration) // size * size].reshape(-1, size, 3)
    steady = np.linalg.norm(windows.mean(axis=1), axis=1)
    typical = np.linalg.norm(windows, axis=2).mean(axis=1)
    return bool(np.median(steady) > 0.5 * max(1, np.median(typical)))


def fuse(gyroscope: Signal, accelerometer: Signal) -> np.ndarray:
    """Yaw, pitch and roll at the gyroscope's stamps, by online 6D VQF. Rates are in deg/s."""
    from vqf import VQF

    time = gyroscope[0]
    step = mean_step(time)
    grids = [
        np.linspace(first, last, round((last - first) / step) + 1)
        for first, last in (time[part][[0, -1]] for part in split_at_gaps(time))
    ]
    grid = np.concatenate(grids)
    rate, acceleration = (_at(grid, *signal) for signal in (gyroscope, accelerometer))
    acceleration *= GRAVITY / np.median(np.linalg.norm(acceleration, axis=1))
    scalar_first = VQF(step).updateBatch(np.radians(rate), acceleration)["quat6D"]
    angles = np.unwrap(head_angles(np.roll(scalar_first, -1, axis=1)), period=360, axis=0)
    return _at(time, grid, angles)


def _at(wanted: np.ndarray, time: np.ndarray, values: np.ndarray) -> np.ndarray:
    return np.column_stack([np.interp(wanted, time, column) for column in values.T])
