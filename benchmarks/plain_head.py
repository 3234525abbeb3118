"""Preprocessing to profiles as a plain pandas loop, a window at a time, from docs/methods.md.

It shares no code with the library. The tests check the library's numbers against it, and the
benchmark its speed. It takes default settings and recordings of 20 Hz or slower.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
import xarray as xr
from scipy import signal

NAMES = ["participant", "action", "session"]
STATES = ["steady", "scanning", "rapid_turn"]
RATE_HZ = 10
MAX_GAP_S = 1
REFERENCE_SAMPLES = 10
ARTIFACT_SPEED_DEG_S = 250
CUTOFF_HZ = 2.0
FILTER_PADDING_SAMPLES = 9
WINDOW_SAMPLES = 15
STEADY_QUANTILE = 0.3
RAPID_QUANTILE = 0.8
SWITCH_THRESHOLD_DEG = 15


class Segment(NamedTuple):
    """A continuous segment's cleaned yaw, and a row for each of its windows."""

    yaw: pd.Series
    windows: pd.DataFrame


def resampled_segments(recording: xr.Dataset) -> list[pd.Series]:
    """A recording's unwrapped yaw at 10 Hz, split at its gaps."""
    rows = pd.DataFrame({"time": recording["time"].values, "yaw": recording["yaw"].values})
    rows = rows.dropna().sort_values("time", kind="stable").drop_duplicates("time")
    rows["time"] = (rows["time"] - rows["time"].iloc[0]).round(6)
    rows["yaw"] = np.unwrap(rows["yaw"], period=360)
    follows_gap = rows["time"].diff().round(6) > MAX_GAP_S
    segments = []
    for _, segment in rows.groupby(follows_gap.cumsum()):
        first, last = (segment["time"].iloc[[0, -1]] * RATE_HZ).round(5)
        grid_s = np.arange(np.ceil(first), np.floor(last) + 1) / RATE_HZ
        if len(grid_s):
            segments.append(pd.Series(np.interp(grid_s, segment["time"], segment["yaw"])))
    return segments


def cleaned_segments(recording: xr.Dataset) -> list[pd.Series]:
    """The same, zeroed, without artifacts, and low-pass filtered."""
    segments = resampled_segments(recording)
    reference = pd.concat(segments).iloc[:REFERENCE_SAMPLES].median()
    numerator, denominator = signal.butter(2, CUTOFF_HZ, fs=RATE_HZ)
    cleaned = []
    for raw in segments:
        is_artifact = raw.diff().abs() * RATE_HZ > ARTIFACT_SPEED_DEG_S
        yaw = (raw - reference).mask(is_artifact).interpolate()
        padding = min(FILTER_PADDING_SAMPLES, len(yaw) - 1)
        cleaned.append(pd.Series(signal.filtfilt(numerator, denominator, yaw, padlen=padding)))
    return cleaned


def measure_windows(yaw: pd.Series) -> pd.DataFrame:
    """A row for each window of a segment. They overlap by half."""
    speed = pd.Series(np.gradient(yaw, 1 / RATE_HZ)).abs() if len(yaw) > 1 else yaw
    rows = []
    start = 0
    while start + WINDOW_SAMPLES <= len(yaw):
        window = yaw.iloc[start : start + WINDOW_SAMPLES]
        speeds = speed.iloc[start : start + WINDOW_SAMPLES]
        steps = window.diff()
        extrema = (steps * steps.shift() < 0).sum()
        centre = start + WINDOW_SAMPLES // 2
        rows.append((centre, window.var(ddof=0), speeds.mean(), speeds.max(), extrema))
        start = len(rows) * WINDOW_SAMPLES // 2
    columns = ["centre", "variance", "mean_speed", "peak_speed", "extrema"]
    return pd.DataFrame(rows, columns=columns, dtype=float)


def sample_states(segment: Segment, thresholds: pd.Series) -> pd.Series:
    """Each sample's state, which is that of the nearest window."""
    states = []
    for window in segment.windows.itertuples():
        if window.peak_speed > thresholds["peak_speed"]:
            states.append("rapid_turn")
        elif (
            window.variance < thresholds["variance"]
            and window.mean_speed < thresholds["mean_speed"]
        ):
            states.append("steady")
        else:
            states.append("scanning" if window.extrema >= 2 else "steady")
    distance = np.abs(np.arange(len(segment.yaw))[:, None] - segment.windows["centre"].to_numpy())
    return pd.Series(np.array(states)[distance.argmin(axis=1)])


def switching_intervals(yaw: list[float]) -> list[float]:
    """The seconds between the switches of a segment."""
    switches = []
    anchor = yaw[0]
    index = 0
    while index < len(yaw):
        if abs(yaw[index] - anchor) > SWITCH_THRESHOLD_DEG:
            switches.append(index)
            direction = np.sign(yaw[index] - anchor)
            while index + 1 < len(yaw) and np.sign(yaw[index + 1] - yaw[index]) == direction:
                index += 1
            anchor = yaw[index]
        index += 1
    return [(later - earlier) / RATE_HZ for earlier, later in pairwise(switches)]


def recording_parameters(segments: list[Segment], thresholds: pd.Series) -> dict[str, float]:
    """A recording's profile parameters, each the mean of what its segments give."""
    episode_ranges = {state: [] for state in STATES}
    periods = []
    scanning_yaw = []
    intervals = []
    all_states = []
    for segment in segments:
        yaw = segment.yaw
        intervals += switching_intervals(yaw.tolist())
        if segment.windows.empty:
            continue
        states = sample_states(segment, thresholds)
        all_states += states.tolist()
        above_previous, above_next = yaw.diff(), yaw.diff(-1)
        is_peak = (above_previous > 0) & (above_next > 0)
        is_trough = (above_previous < 0) & (above_next < 0)
        for _, episode in yaw.groupby((states != states.shift()).cumsum()):
            state = states[episode.index[0]]
            episode_ranges[state].append(episode.max() - episode.min())
            if state == "scanning":
                scanning_yaw += episode.tolist()
                for is_extremum in (is_peak, is_trough):
                    periods += list(np.diff(episode.index[is_extremum[episode.index]]) / RATE_HZ)
    observations = {
        "scan_amplitude_deg": episode_ranges["scanning"],
        "scan_period_s": periods,
        "directional_bias_deg": scanning_yaw,
        "switching_interval_s": intervals,
        "reorientation_magnitude_deg": episode_ranges["rapid_turn"],
        **{name: [state == name for state in all_states] for name in STATES},
    }
    return {name: pd.Series(values, dtype=float).mean() for name, values in observations.items()}


def sessions_and_profiles(recordings: list[xr.Dataset]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The parameters of each recording, and their means for each action."""
    segmented = [
        [Segment(yaw, measure_windows(yaw)) for yaw in cleaned_segments(recording)]
        for recording in recordings
    ]
    windows = pd.concat(
        segment.windows.assign(action=recording.attrs["action"])
        for recording, segments in zip(recordings, segmented, strict=True)
        for segment in segments
    ).groupby("action")
    thresholds = windows[["variance", "mean_speed"]].quantile(STEADY_QUANTILE)
    thresholds["peak_speed"] = windows["peak_speed"].quantile(RAPID_QUANTILE)
    sessions = pd.DataFrame(
        {name: recording.attrs[name] for name in NAMES}
        | recording_parameters(segments, thresholds.loc[recording.attrs["action"]])
        for recording, segments in zip(recordings, segmented, strict=True)
    ).set_index(NAMES)
    participant_means = sessions.groupby(["action", "participant"]).mean()
    return sessions, participant_means.groupby("action").mean()
