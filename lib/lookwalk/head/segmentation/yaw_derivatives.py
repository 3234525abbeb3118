"""The speed, direction and local extrema of yaw, never taken across the end of a segment."""

from typing import NamedTuple

import numpy as np

from lookwalk.head.cohort import RATE_HZ

# A smaller difference is a tie. Agents give exact ties, which rounding would otherwise break
# differently on each machine.
TIE_TOLERANCE_DEG = 1e-10
# After a turn the low-pass filter rings on for ever. An extremum with a smaller second difference
# is that ringing.
RINGING_FLOOR_DEG = 1e-6


class Extrema(NamedTuple):
    """Local extrema of yaw, in order. Each array has shape (extrema,).

    Attributes
    ----------
    sample
        The index of each extremum's sample.
    is_peak
        True for a maximum, and false for a minimum.
    """

    sample: np.ndarray
    is_peak: np.ndarray


def absolute_speed(yaw_deg: np.ndarray, segment_starts: np.ndarray) -> np.ndarray:
    """Differentiate yaw by central differences, and one-sided ones at the ends of each segment.

    Parameters
    ----------
    yaw_deg
        Yaw at 10 Hz in degrees, of shape (samples,).
    segment_starts
        The index of each continuous segment's first sample, beginning with 0.

    Returns
    -------
    numpy.ndarray
        Absolute angular speed in degrees a second, of shape (samples,).
    """
    firsts = segment_starts
    lasts = _segment_lasts(segment_starts, len(yaw_deg))
    # One array, changed in place: first the change over two samples, then the speed.
    speed = np.empty_like(yaw_deg)
    np.subtract(yaw_deg[2:], yaw_deg[:-2], out=speed[1:-1])
    speed[firsts] = 2 * (yaw_deg[np.minimum(firsts + 1, lasts)] - yaw_deg[firsts])
    speed[lasts] = 2 * (yaw_deg[lasts] - yaw_deg[np.maximum(lasts - 1, firsts)])
    speed *= RATE_HZ / 2
    return np.abs(speed, out=speed)


def step_directions(yaw_deg: np.ndarray, segment_starts: np.ndarray) -> np.ndarray:
    """Find the direction of each step from one sample to the next.

    Parameters
    ----------
    yaw_deg
        Yaw in degrees, of shape (samples,).
    segment_starts
        The index of each continuous segment's first sample, beginning with 0.

    Returns
    -------
    numpy.ndarray
        1 for left, -1 for right, and 0 for a tie or between segments, of shape (samples - 1,).
    """
    steps_deg = np.diff(yaw_deg)
    is_left = steps_deg > TIE_TOLERANCE_DEG
    is_right = steps_deg < -TIE_TOLERANCE_DEG
    direction = is_left.view(np.int8) - is_right.view(np.int8)
    direction[segment_starts[1:] - 1] = 0
    return direction


def find_extrema(yaw_deg: np.ndarray, segment_starts: np.ndarray, min_swing_deg: float) -> Extrema:
    """Find the samples that lie between steps of strictly opposite direction.

    Parameters
    ----------
    yaw_deg
        Yaw in degrees, of shape (samples,).
    segment_starts
        The index of each continuous segment's first sample, beginning with 0.
    min_swing_deg
        An extremum counts only if it is both reached and left by a swing of at least this.

    Returns
    -------
    Extrema
        The peaks and the troughs.
    """
    direction = step_directions(yaw_deg, segment_starts)
    samples = np.flatnonzero(direction[1:] * direction[:-1] < 0) + 1
    second_difference_deg = 2 * yaw_deg[samples] - yaw_deg[samples - 1] - yaw_deg[samples + 1]
    samples = samples[np.abs(second_difference_deg) > RINGING_FLOOR_DEG]
    if min_swing_deg > 0:
        samples = _drop_small_swings(yaw_deg, segment_starts, samples, min_swing_deg)
    return Extrema(sample=samples, is_peak=direction[samples - 1] > 0)


def _segment_lasts(segment_starts: np.ndarray, sample_count: int) -> np.ndarray:
    """The index of each segment's last sample."""
    return np.append(segment_starts[1:], sample_count) - 1


def _drop_small_swings(
    yaw_deg: np.ndarray, segment_starts: np.ndarray, extrema: np.ndarray, min_swing_deg: float
) -> np.ndarray:
    """Keep the extrema between large enough swings, which may begin or end with their segment."""
    by_segment = np.split(extrema, np.searchsorted(extrema, segment_starts[1:]))
    lasts = _segment_lasts(segment_starts, len(yaw_deg))
    kept = []
    for first, inside, last in zip(segment_starts, by_segment, lasts, strict=True):
        candidates = np.r_[first, inside, last]
        kept.append(candidates[_reversals(yaw_deg[candidates].tolist(), min_swing_deg)])
    return np.concatenate(kept)


def _reversals(values: list[float], min_swing: float) -> list[int]:
    """Peak detection with hysteresis: the positions both reached and left by `min_swing`."""
    reversals = []
    lowest = highest = 0
    trend = 0  # 1 while rising, -1 while falling, and 0 before the first swing
    for index, value in enumerate(values):
        if value > values[highest]:
            highest = index
        if value < values[lowest]:
            lowest = index
        if trend <= 0 and value - values[lowest] >= min_swing:
            if trend:
                reversals.append(lowest)
            trend = 1
            highest = index
        elif trend >= 0 and values[highest] - value >= min_swing:
            if trend:
                reversals.append(highest)
            trend = -1
            lowest = index
    return reversals
