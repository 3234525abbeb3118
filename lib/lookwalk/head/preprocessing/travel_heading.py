"""Estimate the body's heading from head yaw, and remove it in actions that follow a curved path.

A head-worn sensor measures yaw in the room, which is the body's heading plus the head's turn on the
body, plus the sensor's drift. The running median of yaw stands in for the slow parts. During a long
turn that median equals the yaw, so what remains is flat there.
"""

from collections.abc import Sequence

import numpy as np

from lookwalk.errors import require_choice
from lookwalk.head.cohort import RATE_HZ, Segments


def estimate_heading(yaw_deg: np.ndarray, window_s: float) -> np.ndarray:
    """Estimate heading as the centred running median of yaw, with the end values repeated.

    Parameters
    ----------
    yaw_deg
        Unwrapped yaw at 10 Hz in degrees, of shape (samples,).
    window_s
        The width of the median's window, in seconds.

    Returns
    -------
    numpy.ndarray
        The heading in degrees, of shape (samples,).
    """
    from scipy.ndimage import median_filter

    half_width = round(window_s * RATE_HZ / 2)
    # Padded here, because SciPy's own padding is slow when the window outgrows the signal.
    padded_deg = np.pad(yaw_deg, half_width, mode="edge")
    return median_filter(padded_deg, 2 * half_width + 1)[half_width:-half_width]


def mark_travel_recordings(actions: np.ndarray, travel_actions: Sequence[str]) -> np.ndarray:
    """Mark the recordings whose heading is to be removed.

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


def remove_heading(
    yaw_deg: np.ndarray, segments: Segments, is_travel: np.ndarray, window_s: float
) -> None:
    """Subtract the heading, in place, from each continuous segment of the marked recordings.

    Parameters
    ----------
    yaw_deg
        A cohort's yaw in degrees, of shape (samples,).
    segments
        The cohort's continuous segments.
    is_travel
        The result of `mark_travel_recordings`.
    window_s
        The width of the median's window, in seconds.
    """
    is_chosen = is_travel[segments.recording]
    for start, length in zip(segments.start[is_chosen], segments.length[is_chosen], strict=True):
        segment_deg = yaw_deg[start : start + length]
        segment_deg -= estimate_heading(segment_deg, window_s)
