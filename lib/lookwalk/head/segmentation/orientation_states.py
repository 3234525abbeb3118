"""Label windows and samples as steady, scanning or rapid turn, by each action's thresholds."""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import ArrayLike

from lookwalk.head.cohort import DIMENSIONLESS, divide_or_nan, require_variables
from lookwalk.head.segmentation.sliding_windows import Segmentation

STATES = ("steady", "scanning", "rapid_turn")
STEADY = 0
SCANNING = 1
RAPID_TURN = 2
NO_STATE = -1
THRESHOLDED_MEASURES = ("variance", "mean_speed", "peak_speed")
MIN_SCANNING_EXTREMA = 2


def state_attributes(names: tuple[str, ...]) -> dict[str, Any]:
    """Describe a variable of state codes, as netCDF's CF conventions describe flags.

    Parameters
    ----------
    names
        The states, in the order of their codes from 0.

    Returns
    -------
    dict
        The variable's `units`, `flag_values` and `flag_meanings`.
    """
    flags = {"flag_values": list(range(len(names))), "flag_meanings": " ".join(names)}
    return {**DIMENSIONLESS, **flags}


def fit_thresholds(
    windows: xr.Dataset,
    segmentation: Segmentation | None = None,
    *,
    calibration: ArrayLike | None = None,
) -> xr.Dataset:
    """Set each action's thresholds, as percentiles over its windows.

    Parameters
    ----------
    windows
        The result of `measure_windows`.
    segmentation
        The settings, which give the percentiles; the defaults if None.
    calibration
        Whether to use each recording, of shape (recordings,); all of them if None.

    Returns
    -------
    xarray.Dataset
        Along `action`: the `variance` in square degrees and `mean_speed` in degrees a second below
        which a window is steady, and the `peak_speed` above which it is a rapid turn. An action
        with no calibration windows is left out.

    References
    ----------
    *Simulation-Oriented Parameterization of Virtual Human Head-Orientation Behavior Using
    Wearable IMU Data*, section 3.2.

    Examples
    --------
    >>> from lookwalk import head
    >>> recordings = head.synthesize_recordings(
    ...     participants=3, sessions=1, duration_s=30, actions=["walking"]
    ... )
    >>> cohort = head.clean(head.resample(recordings))
    >>> thresholds = head.fit_thresholds(head.measure_windows(cohort))
    >>> list(thresholds), thresholds["action"].values.tolist()
    (['variance', 'mean_speed', 'peak_speed'], ['walking'])
    """
    require_variables(windows, "measure_windows", *THRESHOLDED_MEASURES)
    segmentation = segmentation or Segmentation()
    percentiles = {
        "variance": segmentation.steady_percentile,
        "mean_speed": segmentation.steady_percentile,
        "peak_speed": segmentation.rapid_percentile,
    }
    by_action = _calibration_windows(windows, calibration)
    variables = {}
    for measure, percentile in percentiles.items():
        values = windows[measure].values
        thresholds = [np.percentile(values.take(rows), percentile) for rows in by_action.values()]
        variables[measure] = ("action", thresholds, windows[measure].attrs)
    return xr.Dataset(variables, coords={"action": np.array(list(by_action), dtype=object)})


def _calibration_windows(
    windows: xr.Dataset, calibration: ArrayLike | None
) -> dict[str, np.ndarray]:
    """The indices of the calibration windows, for each action that has any."""
    recording_code, actions = pd.factorize(windows["action"].values, sort=True)
    if calibration is not None:
        recording_code = np.where(np.asarray(calibration, dtype=bool), recording_code, -1)
    window_code = recording_code.astype(np.int16)[windows["owner"].values]
    by_action = {action: np.flatnonzero(window_code == code) for code, action in enumerate(actions)}
    return {action: rows for action, rows in by_action.items() if rows.size}


def label_windows(
    windows: xr.Dataset, thresholds: xr.Dataset, segmentation: Segmentation | None = None
) -> xr.Dataset:
    """Give each window a state, by the first rule that it meets.

    It is a rapid turn if its peak speed is above the threshold, steady if its variance and mean
    speed are both below theirs, and scanning if it has two or more extrema.

    Parameters
    ----------
    windows
        The result of `measure_windows`.
    thresholds
        The result of `fit_thresholds`, for these windows or for other people's.
    segmentation
        The settings, which give the state of windows that meet no rule; the defaults if None.

    Returns
    -------
    xarray.Dataset
        The windows with `state`, an index into `STATES`, and `unlabelled`, true where no rule was
        met. The state is -1 in an action that has no thresholds.

    References
    ----------
    *Simulation-Oriented Parameterization of Virtual Human Head-Orientation Behavior Using
    Wearable IMU Data*, section 3.2. It does not say what a window that meets no rule is.

    Examples
    --------
    >>> from lookwalk import head
    >>> recordings = head.synthesize_recordings(
    ...     participants=3, sessions=1, duration_s=30, actions=["walking"]
    ... )
    >>> cohort = head.clean(head.resample(recordings))
    >>> windows = head.measure_windows(cohort)
    >>> state = head.label_windows(windows, head.fit_thresholds(windows))["state"]
    >>> round((state == head.STATES.index("rapid_turn")).mean().item(), 1)
    0.2
    """
    require_variables(windows, "measure_windows", *THRESHOLDED_MEASURES)
    default_state = STATES.index((segmentation or Segmentation()).unlabelled_state)
    # By recording. A row of -1 means that its action has no thresholds.
    threshold_row = thresholds.indexes["action"].get_indexer(windows["action"].values)
    first_windows = np.searchsorted(windows["owner"].values, np.arange(len(threshold_row) + 1))
    window_counts = np.diff(first_windows)

    def threshold_by_window(measure: str) -> np.ndarray:
        by_recording = np.append(thresholds[measure].values, np.nan)[threshold_row]
        return np.repeat(by_recording, window_counts)

    has_no_thresholds = np.repeat(threshold_row < 0, window_counts)
    is_rapid = windows["peak_speed"].values > threshold_by_window("peak_speed")
    is_steady = windows["variance"].values < threshold_by_window("variance")
    is_steady &= windows["mean_speed"].values < threshold_by_window("mean_speed")
    is_scanning = windows["extrema"].values >= MIN_SCANNING_EXTREMA

    rules = [has_no_thresholds, is_rapid, is_steady, is_scanning]
    outcomes = [np.int8(code) for code in (NO_STATE, RAPID_TURN, STEADY, SCANNING)]
    state = np.select(rules, outcomes, np.int8(default_state))
    return windows.assign(
        state=("window", state, state_attributes(STATES)),
        unlabelled=("window", ~np.logical_or.reduce(rules), DIMENSIONLESS),
    )


def label_samples(cohort: xr.Dataset, labelled: xr.Dataset) -> xr.Dataset:
    """Give each sample the state of the nearest window centre, the earlier on a tie.

    Parameters
    ----------
    cohort
        The result of `clean`.
    labelled
        The result of `label_windows` for that cohort.

    Returns
    -------
    xarray.Dataset
        The cohort with `state` along `sample`: an index into `STATES`, or -1 in a continuous
        segment that is shorter than a window.

    Examples
    --------
    >>> from lookwalk import head
    >>> recordings = head.synthesize_recordings(
    ...     participants=3, sessions=1, duration_s=30, actions=["walking"]
    ... )
    >>> cohort = head.clean(head.resample(recordings))
    >>> windows = head.measure_windows(cohort)
    >>> labelled = head.label_windows(windows, head.fit_thresholds(windows))
    >>> head.label_samples(cohort, labelled)["state"].dims
    ('sample',)
    """
    require_variables(labelled, "label_windows", "state")
    span_start = labelled["span_start"].values
    span_end = span_start + labelled["span_length"].values
    # Step up from NO_STATE at the start of each span and down at its end, then accumulate.
    height = labelled["state"].values - NO_STATE
    steps = np.zeros(cohort.sizes["sample"] + 1, dtype=np.int8)
    steps[span_start] = height
    steps[span_end] -= height
    state = np.cumsum(steps[:-1], dtype=np.int8) + NO_STATE
    return cohort.assign(state=("sample", state, state_attributes(STATES)))


def state_shares(labelled: xr.Dataset) -> np.ndarray:
    """Find the share of each recording's labelled time that is spent in each state.

    Parameters
    ----------
    labelled
        The result of `label_windows`.

    Returns
    -------
    numpy.ndarray
        Shares of shape (recordings, 3), in the order of `STATES`. NaN for a recording with none.
    """
    # A table of samples by recording and state, whose first column is for NO_STATE.
    columns = len(STATES) + 1
    cell = labelled["owner"].values * columns + (labelled["state"].values - NO_STATE)
    cell_count = columns * labelled.sizes["recording"]
    table = np.bincount(cell, labelled["span_length"].values, cell_count).reshape(-1, columns)
    samples = table[:, 1:]
    return divide_or_nan(samples, samples.sum(axis=1, keepdims=True))
