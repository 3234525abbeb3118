"""Small tools for signals on a time axis, which is always the first."""

import numpy as np
from numpy.typing import ArrayLike


def smoothstep(share: ArrayLike) -> np.ndarray:
    """From 0 to 1 with no slope at either end, and constant beyond them."""
    x = np.clip(share, 0, 1)
    return x * x * (3 - 2 * x)


def minimum_jerk(share: ArrayLike) -> np.ndarray:
    """From 0 to 1 with the least jerk, so with no slope or curvature at either end."""
    x = np.clip(share, 0, 1)
    return x**3 * (10 - 15 * x + 6 * x * x)


def true_runs(flags: np.ndarray) -> np.ndarray:
    """The start and the stop of each unbroken run of true values.

    >>> true_runs(np.array([1, 1, 0, 1], bool)).tolist()
    [[0, 2], [3, 4]]
    """
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def interpolate(wanted: np.ndarray, known: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Linear interpolation that holds the end values."""
    columns = [np.interp(wanted, known, column) for column in values.reshape(len(known), -1).T]
    return np.stack(columns, axis=-1).reshape(len(wanted), *values.shape[1:])


def gaussian_smooth(values: np.ndarray, seconds: float, *, step_s: float) -> np.ndarray:
    """A Gaussian average of this standard deviation, which holds the end values."""
    from scipy.ndimage import gaussian_filter1d

    return gaussian_filter1d(values, seconds / step_s, axis=0, mode="nearest")


def zero_phase_lowpass(values: np.ndarray, rate_hz: float, cutoff_hz: float) -> np.ndarray:
    """A second-order Butterworth filter, forward and back, which halves a wave at the cut-off."""
    from scipy import signal

    sections = signal.butter(2, cutoff_hz, fs=rate_hz, output="sos")
    reach = min(len(values) - 1, round(2 * rate_hz / cutoff_hz))
    fitted = max(4, round(0.75 * rate_hz / cutoff_hz))
    before, after = (_extend(each, reach, fitted) for each in (values, values[::-1]))
    padded = np.concatenate([before[::-1], values, after])
    return signal.sosfiltfilt(sections, padded, axis=0, padlen=0)[reach : reach + len(values)]


def _extend(values: np.ndarray, reach: int, fitted: int) -> np.ndarray:
    """Continue backwards from the first sample, keeping value, slope and curvature.

    The usual point reflection reverses curvature, which would force every acceleration to zero at
    both ends of a trial.
    """
    near = values[:fitted].reshape(len(values[:fitted]), -1)
    start, _, bend = np.polynomial.polynomial.polyfit(np.arange(len(near)), near, 2)
    steps = np.arange(1, reach + 1)[:, None]
    mirrored = values[1 : reach + 1].reshape(reach, -1)
    return (2 * start - mirrored + 2 * bend * steps**2).reshape(reach, *values.shape[1:])
