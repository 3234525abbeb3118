"""Separate the body's heading from the head's yaw.

A head-worn sensor measures yaw in the room: the body's heading, plus the head's turn on the body,
plus the sensor's drift. One sensor cannot measure these apart, so they are told apart by how they
behave. A head turns only so far, and comes back within seconds; a heading, or a drift, stays.
"""

from collections.abc import Sequence

import numpy as np
import xarray as xr

from lookwalk.errors import require_choice
from lookwalk.head.cohort import NECK_RANGE_DEG, RATE_HZ, recording_starts

# The head keeps coming back to a direction if it is this near to it, for this share of the time.
NEAR_DIRECTION_DEG = 10.0
MIN_SHARE_NEAR_DIRECTION = 0.05
# A corner changes the running median by more than this, within this time.
MIN_CORNER_DEG = 45.0
CORNER_SPAN_S = 5.0
TREND_WINDOWS = 3  # the trend's median is this many times as wide as the first
SMOOTHING_S = 0.5  # the standard deviation of a Gaussian


def mark_body_turns(cohort: xr.Dataset, yaw_deg: np.ndarray) -> np.ndarray:
    """Mark the recordings that a head on a still body could not have made.

    A recording is left unmarked if all of it lies within the neck's range of one direction in which
    the body may have faced. That is the direction of its start, or one that the head keeps coming
    back to. A direction that is only passed through does not count, or a corner would pass for two
    sideways looks.

    Parameters
    ----------
    cohort
        The result of `resample`.
    yaw_deg
        Its yaw in degrees from each recording's start, without artifacts, of shape (samples,).

    Returns
    -------
    numpy.ndarray
        Whether the body turned or the sensor drifted in each recording, of shape (recordings,).
    """
    starts = recording_starts(cohort)
    ends = starts + cohort["length"].values
    # The directions that have all of a recording within the neck's range lie between these.
    lowest_facing_deg = np.maximum.reduceat(yaw_deg, starts) - NECK_RANGE_DEG
    highest_facing_deg = np.minimum.reduceat(yaw_deg, starts) + NECK_RANGE_DEG
    is_marked = (lowest_facing_deg > 0) | (highest_facing_deg < 0)

    for index in np.flatnonzero(is_marked):
        recording_deg = yaw_deg[starts[index] : ends[index]]
        candidates_deg = np.arange(lowest_facing_deg[index], highest_facing_deg[index] + 1e-9, 2)
        is_marked[index] = not _keeps_returning_to(recording_deg, candidates_deg).any()
    return is_marked


def _keeps_returning_to(yaw_deg: np.ndarray, directions_deg: np.ndarray) -> np.ndarray:
    """Whether the head spends time near each direction in both the first and the last quarter."""
    quarter = max(1, len(yaw_deg) // 4)
    quarters_deg = np.array([yaw_deg[:quarter], yaw_deg[-quarter:]])
    is_near = np.abs(quarters_deg - directions_deg[:, None, None]) < NEAR_DIRECTION_DEG
    return (is_near.mean(axis=2) >= MIN_SHARE_NEAR_DIRECTION).all(axis=1)


def mark_travel_recordings(actions: np.ndarray, travel_actions: Sequence[str]) -> np.ndarray:
    """Mark the recordings of actions that the user says follow a curved path.

    Parameters
    ----------
    actions
        Each recording's action, of shape (recordings,).
    travel_actions
        The actions that follow a curved path, in upper or lower case.

    Returns
    -------
    numpy.ndarray
        Whether each recording is of one of those actions.

    Raises
    ------
    InputError
        If a travel action was never recorded.
    """
    spelling = {action.casefold(): action for action in actions}
    names = [spelling.get(name.casefold(), name) for name in travel_actions]
    for name in names:
        require_choice("An action in travel_actions", name, spelling.values())
    return np.isin(actions, names)


def running_median(yaw_deg: np.ndarray, window_s: float) -> np.ndarray:
    """Take the centred running median of yaw, with the end values repeated.

    It ignores a glance that is shorter than half its window, yet follows a corner at once. Through
    any long turn it equals the yaw, so on its own it would leave a head that is perfectly still.

    Parameters
    ----------
    yaw_deg
        Unwrapped yaw at 10 Hz in degrees, of shape (samples,).
    window_s
        The width of the window, in seconds.

    Returns
    -------
    numpy.ndarray
        Degrees, of shape (samples,).
    """
    half_width = round(window_s * RATE_HZ / 2)
    return _median_of_padded(np.pad(yaw_deg, half_width, mode="edge"), half_width)


def estimate_heading(yaw_deg: np.ndarray, window_s: float) -> np.ndarray:
    """Estimate the body's heading as its corners plus a slow trend.

    1. The corners are where the running median changes by more than a glance would move it.
    2. With those taken out, a longer running median gives the trend: a curve, or a sensor's drift.
    3. Their sum is smoothed, which leaves the head its quick movements during a corner.
    4. Whatever would still be beyond the neck's range can only have been the body.

    Parameters
    ----------
    yaw_deg
        Unwrapped yaw at 10 Hz in degrees, of shape (samples,).
    window_s
        The width of the first median's window, in seconds.

    Returns
    -------
    numpy.ndarray
        The heading in degrees, of shape (samples,).
    """
    from scipy.ndimage import gaussian_filter1d

    median_deg = running_median(yaw_deg, window_s)
    half_span = round(CORNER_SPAN_S * RATE_HZ / 2)
    padded_deg = np.pad(median_deg, half_span, mode="edge")
    change_deg = padded_deg[2 * half_span :] - padded_deg[: -2 * half_span]
    is_in_corner = np.abs(change_deg) > MIN_CORNER_DEG
    corners_deg = np.cumsum(np.diff(median_deg, prepend=median_deg[0]) * is_in_corner)

    half_width = round(TREND_WINDOWS * window_s * RATE_HZ / 2)
    # Continued by the median of a few seconds, since the very first sample may be mid-glance.
    straight_deg = np.pad(yaw_deg - corners_deg, half_width, "median", stat_length=2 * half_span)
    trend_deg = _median_of_padded(straight_deg, half_width)

    smooth_deg = gaussian_filter1d(corners_deg + trend_deg, SMOOTHING_S * RATE_HZ, mode="nearest")
    return yaw_deg - _ease_into_neck_range(yaw_deg - smooth_deg)


def _median_of_padded(padded_deg: np.ndarray, half_width: int) -> np.ndarray:
    """A running median without the padding. SciPy's own is slow if the window outgrows the yaw."""
    from scipy.ndimage import median_filter

    return median_filter(padded_deg, 2 * half_width + 1)[half_width:-half_width]


def _ease_into_neck_range(yaw_deg: np.ndarray) -> np.ndarray:
    """Within 2% of the same up to half the neck's range, and never beyond that range."""
    return yaw_deg / (1 + (yaw_deg / NECK_RANGE_DEG) ** 4) ** 0.25
