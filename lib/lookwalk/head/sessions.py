"""The paper's parameters for each recording, and their summary for each action."""

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk.head.cohort import RATE_HZ, RECORDING_KEYS, mean_by, ratio, require_variables
from lookwalk.head.states import RAPID_TURN, SCANNING, STATES, state_shares

PROFILE_PARAMETERS = (
    "scan_amplitude_deg",
    "scan_period_s",
    "directional_bias_deg",
    "switching_interval_s",
    "reorientation_magnitude_deg",
    *STATES,
)


def session_parameters(labelled: xr.Dataset, switches: xr.Dataset) -> pd.DataFrame:
    """One row a recording. A parameter is NaN where the recording has nothing to measure it on."""
    require_variables(labelled, "label_windows", "state")
    require_variables(switches, "find_switches", "mean_interval")
    count = labelled.sizes["recording"]
    state, owner = labelled["state"].values, labelled["owner"].values
    opens = labelled["opens_stretch"].values.copy()
    opens[1:] |= state[1:] != state[:-1]
    firsts = np.flatnonzero(opens)
    extent = np.maximum.reduceat(labelled["span_high"].values, firsts)
    extent -= np.minimum.reduceat(labelled["span_low"].values, firsts)

    def mean_extent(wanted: int) -> np.ndarray:
        episodes = np.flatnonzero(state[firsts] == wanted)
        return mean_by(owner[firsts[episodes]], extent[episodes], count)

    scanning = np.flatnonzero(state == SCANNING)
    total, samples = (
        np.bincount(owner[scanning], labelled[name].values[scanning], count)
        for name in ("span_sum", "span_length")
    )
    values = [
        mean_extent(SCANNING),
        _scan_period(labelled, np.cumsum(opens)),
        ratio(total, samples),
        switches["mean_interval"].values,
        mean_extent(RAPID_TURN),
        *state_shares(labelled).T,
    ]
    names = {name: labelled[name].values for name in RECORDING_KEYS}
    return pd.DataFrame(names | dict(zip(PROFILE_PARAMETERS, values, strict=True)))


def _scan_period(labelled: xr.Dataset, episode: np.ndarray) -> np.ndarray:
    """The mean time from a peak to the next peak, or trough to trough, of one scanning episode."""
    window, is_peak = labelled["extremum_window"].values, labelled["extremum_is_peak"].values
    in_scan = labelled["state"].values.take(window) == SCANNING
    owners, periods = [], []
    for direction in (is_peak, ~is_peak):
        alike = np.flatnonzero(in_scan & direction)
        windows = window.take(alike)
        together = np.flatnonzero(np.diff(episode.take(windows)) == 0)
        owners.append(labelled["owner"].values.take(windows.take(together)))
        periods.append(np.diff(labelled["extremum_sample"].values.take(alike)).take(together))
    count = labelled.sizes["recording"]
    return mean_by(np.concatenate(owners), np.concatenate(periods), count) / RATE_HZ


def participant_means(sessions: pd.DataFrame) -> pd.DataFrame:
    return sessions.groupby(["action", "participant"])[list(PROFILE_PARAMETERS)].mean()


def summarize_sessions(sessions: pd.DataFrame) -> pd.DataFrame:
    """The paper's Table 3: sessions are averaged within a person, then people within an action.

    Each parameter has its mean and, as `<parameter>_sd`, its SD between people.
    """
    people = participant_means(sessions).groupby("action")
    recordings = sessions.groupby("action")["switching_interval_s"]
    means, deviations = people.mean(), people.std()
    table = pd.DataFrame({"participants": people.size(), "recordings": recordings.size()})
    for name in PROFILE_PARAMETERS:
        table[name], table[f"{name}_sd"] = means[name], deviations[name]
    table["undefined_intervals"] = recordings.size() - recordings.count()
    return table.reset_index()
