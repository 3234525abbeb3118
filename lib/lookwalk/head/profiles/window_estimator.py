"""Estimate each recording's profile parameters from its labelled windows.

An *episode* is an unbroken run of windows in one state, within one continuous segment.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk.head.cohort import (
    RATE_HZ,
    RECORDING_KEYS,
    divide_or_nan,
    mean_by_recording,
    require_variables,
)
from lookwalk.head.segmentation.orientation_states import RAPID_TURN, SCANNING, STATES, state_shares


class _Episodes(NamedTuple):
    """Each episode's state, recording and peak-to-peak yaw, and the episode of each window."""

    state: np.ndarray
    recording: np.ndarray
    range_deg: np.ndarray
    number_by_window: np.ndarray


def session_parameters(labelled: xr.Dataset, switches: xr.Dataset) -> pd.DataFrame:
    """Estimate the profile parameters of each recording.

    Scan amplitude and reorientation magnitude are the mean peak-to-peak yaw of scanning and of
    rapid-turn episodes. Scan period is the mean time from peak to peak, or trough to trough, within
    a scanning episode. Directional bias is the mean yaw while scanning.

    Parameters
    ----------
    labelled
        The result of `label_windows`.
    switches
        The result of `find_switches` for the same cohort.

    Returns
    -------
    pandas.DataFrame
        A row for each recording: its names, those four parameters, its switching interval and its
        three state shares. A parameter is NaN where the recording has nothing to measure it on.

    Notes
    -----
    A window seldom holds two extrema of a sweep that is slower than itself, so such sweeps are not
    labelled as scanning, and their amplitude and period are underestimated.

    References
    ----------
    *Simulation-Oriented Parameterization of Virtual Human Head-Orientation Behavior Using
    Wearable IMU Data*, section 3.3.

    Examples
    --------
    >>> from lookwalk import head
    >>> recordings = head.synthesize_recordings(
    ...     participants=3, sessions=1, duration_s=30, actions=["walking"]
    ... )
    >>> cohort = head.clean(head.resample(recordings))
    >>> windows = head.measure_windows(cohort)
    >>> labelled = head.label_windows(windows, head.fit_thresholds(windows))
    >>> head.session_parameters(labelled, head.find_switches(cohort))["participant"].tolist()
    ['S01', 'S02', 'S03']
    """
    require_variables(labelled, "label_windows", "state")
    require_variables(switches, "find_switches", "mean_interval")
    recording_count = labelled.sizes["recording"]
    episodes = _find_episodes(labelled)
    return pd.DataFrame(
        {
            **{key: labelled[key].values for key in RECORDING_KEYS},
            "scan_amplitude_deg": _mean_range_deg(episodes, SCANNING, recording_count),
            "scan_period_s": _scan_period_s(labelled, episodes),
            "directional_bias_deg": _directional_bias_deg(labelled),
            "switching_interval_s": switches["mean_interval"].values,
            "reorientation_magnitude_deg": _mean_range_deg(episodes, RAPID_TURN, recording_count),
            **dict(zip(STATES, state_shares(labelled).T, strict=True)),
        }
    )


def _find_episodes(labelled: xr.Dataset) -> _Episodes:
    """Start an episode with each continuous segment, and at each change of state."""
    state = labelled["state"].values
    opens_episode = labelled["opens_segment"].values.copy()
    opens_episode[1:] |= state[1:] != state[:-1]
    first_windows = np.flatnonzero(opens_episode)
    highest_deg = np.maximum.reduceat(labelled["span_high"].values, first_windows)
    lowest_deg = np.minimum.reduceat(labelled["span_low"].values, first_windows)
    return _Episodes(
        state=state[first_windows],
        recording=labelled["owner"].values[first_windows],
        range_deg=highest_deg - lowest_deg,
        number_by_window=np.cumsum(opens_episode),
    )


def _mean_range_deg(episodes: _Episodes, state: int, recording_count: int) -> np.ndarray:
    """Each recording's mean peak-to-peak yaw over its episodes in one state."""
    chosen = np.flatnonzero(episodes.state == state)
    return mean_by_recording(
        episodes.recording[chosen], episodes.range_deg[chosen], recording_count
    )


def _directional_bias_deg(labelled: xr.Dataset) -> np.ndarray:
    """Each recording's mean yaw over its scanning samples."""
    scanning = np.flatnonzero(labelled["state"].values == SCANNING)
    recording = labelled["owner"].values[scanning]
    recording_count = labelled.sizes["recording"]
    total_deg = np.bincount(recording, labelled["span_sum"].values[scanning], recording_count)
    samples = np.bincount(recording, labelled["span_length"].values[scanning], recording_count)
    return divide_or_nan(total_deg, samples)


def _scan_period_s(labelled: xr.Dataset, episodes: _Episodes) -> np.ndarray:
    """Each recording's mean time between successive peaks, or troughs, of one scanning episode."""
    extremum_window = labelled["extremum_window"].values
    is_peak = labelled["extremum_is_peak"].values
    is_scanning = labelled["state"].values.take(extremum_window) == SCANNING
    recordings = []
    periods_samples = []
    for is_of_kind in (is_peak, ~is_peak):
        extrema = np.flatnonzero(is_scanning & is_of_kind)
        window = extremum_window.take(extrema)
        sample = labelled["extremum_sample"].values.take(extrema)
        # A cycle runs from one of these extrema to the next, if both are in the same episode.
        cycles = np.flatnonzero(np.diff(episodes.number_by_window.take(window)) == 0)
        recordings.append(labelled["owner"].values.take(window.take(cycles)))
        periods_samples.append(np.diff(sample).take(cycles))
    mean_samples = mean_by_recording(
        np.concatenate(recordings), np.concatenate(periods_samples), labelled.sizes["recording"]
    )
    return mean_samples / RATE_HZ
