"""Thresholds for each action, and the state of each window and sample under them."""

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import ArrayLike

from lookwalk.head.cohort import COUNT, ratio, require_variables
from lookwalk.head.windows import Segmentation

STATES = ("steady", "scanning", "rapid_turn")
STEADY, SCANNING, RAPID_TURN = range(3)
NO_STATE = -1
QUANTITIES = ("variance", "mean_speed", "peak_speed")


def state_codes(names: tuple[str, ...]) -> dict:
    return COUNT | {"flag_values": list(range(len(names))), "flag_meanings": " ".join(names)}


STATE_CODES = state_codes(STATES)


def fit_thresholds(
    windows: xr.Dataset,
    segmentation: Segmentation | None = None,
    *,
    calibration: ArrayLike | None = None,
) -> xr.Dataset:
    """Each action's percentiles, over the windows of the recordings that `calibration` marks."""
    require_variables(windows, "measure_windows", *QUANTITIES)
    segmentation = segmentation or Segmentation()
    codes, actions = pd.factorize(windows["action"].values, sort=True)
    if calibration is not None:
        codes = np.where(np.asarray(calibration, dtype=bool), codes, -1)
    window_codes = codes.astype(np.int16)[windows["owner"].values]
    members = {action: np.flatnonzero(window_codes == code) for code, action in enumerate(actions)}
    members = {action: rows for action, rows in members.items() if rows.size}
    low, high = segmentation.steady_percentile, segmentation.rapid_percentile
    variables = {}
    for name, percentile in zip(QUANTITIES, (low, low, high), strict=True):
        values = windows[name].values
        levels = [np.percentile(values.take(rows), percentile) for rows in members.values()]
        variables[name] = ("action", levels, windows[name].attrs)
    return xr.Dataset(variables, coords={"action": np.array(list(members), dtype=object)})


def label_windows(
    windows: xr.Dataset, thresholds: xr.Dataset, segmentation: Segmentation | None = None
) -> xr.Dataset:
    """Add `state` (an index into `STATES`), and `unlabelled` where none of the rules applied.

    Windows of an action that has no thresholds get the state -1.
    """
    require_variables(windows, "measure_windows", *QUANTITIES)
    fallback = STATES.index((segmentation or Segmentation()).unlabelled_state)
    rows = thresholds.indexes["action"].get_indexer(windows["action"].values)
    counts = np.diff(np.searchsorted(windows["owner"].values, np.arange(len(rows) + 1)))

    def limit(name: str) -> np.ndarray:
        return np.repeat(np.append(thresholds[name].values, np.nan)[rows], counts)

    is_rapid = windows["peak_speed"].values > limit("peak_speed")
    is_steady = windows["variance"].values < limit("variance")
    is_steady &= windows["mean_speed"].values < limit("mean_speed")
    is_scanning = windows["extrema"].values >= 2
    rules = [np.repeat(rows < 0, counts), is_rapid, is_steady, is_scanning]
    outcomes = np.array([NO_STATE, RAPID_TURN, STEADY, SCANNING], dtype=np.int8)
    return windows.assign(
        state=("window", np.select(rules, list(outcomes), np.int8(fallback)), STATE_CODES),
        unlabelled=("window", ~np.logical_or.reduce(rules), COUNT),
    )


def label_samples(cohort: xr.Dataset, labelled: xr.Dataset) -> xr.Dataset:
    """Add each sample's `state`: its nearest window's, or -1 in a stretch too short for one."""
    require_variables(labelled, "label_windows", "state")
    starts, codes = labelled["span_start"].values, labelled["state"].values - NO_STATE
    changes = np.zeros(cohort.sizes["sample"] + 1, dtype=np.int8)
    changes[starts] = codes
    changes[starts + labelled["span_length"].values] -= codes
    state = np.cumsum(changes[:-1], dtype=np.int8) + NO_STATE
    return cohort.assign(state=("sample", state, STATE_CODES))


def state_shares(labelled: xr.Dataset) -> np.ndarray:
    """The share of each recording's time in each state, a row to a recording."""
    cells = labelled["owner"].values * 4 + (labelled["state"].values - NO_STATE)
    samples = np.bincount(cells, labelled["span_length"].values, 4 * labelled.sizes["recording"])
    samples = samples.reshape(-1, 4)[:, 1:]
    return ratio(samples, samples.sum(axis=1, keepdims=True))
