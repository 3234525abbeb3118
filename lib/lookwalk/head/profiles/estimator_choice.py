"""Estimate states and profile parameters by whichever estimator the settings name."""

from typing import NamedTuple

import pandas as pd
import xarray as xr
from numpy.typing import ArrayLike

from lookwalk.head.profiles.movement_estimator import movement_parameters
from lookwalk.head.profiles.window_estimator import session_parameters
from lookwalk.head.segmentation.direction_switches import find_switches
from lookwalk.head.segmentation.orientation_states import (
    STATES,
    fit_thresholds,
    label_samples,
    label_windows,
    state_attributes,
)
from lookwalk.head.segmentation.sliding_windows import Segmentation, measure_windows
from lookwalk.head.segmentation.whole_movements import find_movements, movement_states


class SessionEstimates(NamedTuple):
    """What `fit_profiles` pools.

    Attributes
    ----------
    sessions
        A row for each recording: its names, and the parameters of a `Profile`. A parameter is NaN
        where the recording has nothing to measure it on.
    switches
        Each switching `interval` in seconds, and its `owner`, the index of its recording.
    """

    sessions: pd.DataFrame
    switches: xr.Dataset


def estimate_sessions(
    cohort: xr.Dataset,
    segmentation: Segmentation | None = None,
    *,
    calibration: ArrayLike | None = None,
) -> SessionEstimates:
    """Estimate the profile parameters of each recording.

    Parameters
    ----------
    cohort
        The result of `clean`.
    segmentation
        The settings, which name the estimator; the defaults if None.
    calibration
        Whether each recording helps to set the thresholds of the `windows` estimator, of shape
        (recordings,); all do if None. The `movements` estimator has no thresholds to fit.

    Returns
    -------
    SessionEstimates
        The two arguments of `fit_profiles`.

    Examples
    --------
    >>> import numpy as np
    >>> from lookwalk import head
    >>> time_s = np.arange(600) / 10
    >>> sweep_deg = 15 * np.sin(2 * np.pi * time_s / 3)
    >>> cohort = head.clean(head.resample([head.make_recording("A", "a", "1", time_s, sweep_deg)]))
    >>> sessions, switches = head.estimate_sessions(cohort)
    >>> sessions[["scan_amplitude_deg", "scan_period_s"]].round().values.tolist()
    [[30.0, 3.0]]
    """
    segmentation = segmentation or Segmentation()
    if segmentation.profile_estimator == "movements":
        return SessionEstimates(*movement_parameters(cohort, find_movements(cohort, segmentation)))
    switches = find_switches(cohort, segmentation)
    labelled = _labelled_windows(cohort, segmentation, calibration)
    return SessionEstimates(session_parameters(labelled, switches), switches)


def label_states(cohort: xr.Dataset, segmentation: Segmentation | None = None) -> xr.Dataset:
    """Label each sample as steady, scanning or rapid turn.

    Parameters
    ----------
    cohort
        The result of `clean`.
    segmentation
        The settings, which name the estimator; the defaults if None.

    Returns
    -------
    xarray.Dataset
        The cohort with `state` along `sample`: an index into `STATES`. Under `windows` it is -1 in
        a continuous segment that is shorter than a window.

    Examples
    --------
    >>> import numpy as np
    >>> from lookwalk import head
    >>> time_s = np.arange(100) / 10
    >>> turn = head.make_recording("A", "a", "1", time_s, np.interp(time_s, [5, 5.5], [0, 40]))
    >>> state = head.label_states(head.clean(head.resample([turn])))["state"].values
    >>> [head.STATES[code] for code in state[[20, 52, 80]]]
    ['steady', 'rapid_turn', 'steady']
    """
    segmentation = segmentation or Segmentation()
    if segmentation.profile_estimator == "movements":
        state = movement_states(cohort, find_movements(cohort, segmentation))
        return cohort.assign(state=("sample", state, state_attributes(STATES)))
    return label_samples(cohort, _labelled_windows(cohort, segmentation, None))


def _labelled_windows(
    cohort: xr.Dataset, segmentation: Segmentation, calibration: ArrayLike | None
) -> xr.Dataset:
    """The paper's windows, under thresholds from the calibration recordings."""
    windows = measure_windows(cohort, segmentation)
    thresholds = fit_thresholds(windows, segmentation, calibration=calibration)
    return label_windows(windows, thresholds, segmentation)
