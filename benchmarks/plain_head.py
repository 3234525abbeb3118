"""Preprocessing to profiles as a plain pandas loop, a window at a time, from docs/methods.md.

It shares no code with the library. The tests check the library's numbers against it, and the
benchmark its speed. It takes default settings and recordings of 20 Hz or slower.
"""

from itertools import pairwise

import numpy as np
import pandas as pd
import xarray as xr
from scipy import signal

NAMES = ["participant", "action", "session"]


def cleaned_stretches(recording: xr.Dataset) -> list[pd.Series]:
    rows = pd.DataFrame({"time": recording["time"].values, "yaw": recording["yaw"].values})
    rows = rows.dropna().sort_values("time", kind="stable").drop_duplicates("time")
    rows["time"] = (rows["time"] - rows["time"].iloc[0]).round(6)
    rows["yaw"] = np.unwrap(rows["yaw"], period=360)
    stretches = []
    for _, part in rows.groupby((rows["time"].diff().round(6) > 1).cumsum()):
        first, last = (part["time"].iloc[[0, -1]] * 10).round(5)
        ticks = np.arange(np.ceil(first), np.floor(last) + 1)
        if len(ticks):
            stretches.append(pd.Series(np.interp(ticks / 10, part["time"], part["yaw"])))
    reference = pd.concat(stretches).iloc[:10].median()
    b, a = signal.butter(2, 2.0, fs=10)
    cleaned = []
    for raw in stretches:
        yaw = (raw - reference).mask(raw.diff().abs() * 10 > 250).interpolate()
        cleaned.append(pd.Series(signal.filtfilt(b, a, yaw, padlen=min(9, len(yaw) - 1))))
    return cleaned


def windows_of(yaw: pd.Series) -> pd.DataFrame:
    speed = pd.Series(np.gradient(yaw, 0.1)).abs() if len(yaw) > 1 else yaw
    rows, k = [], 0
    while (start := int(7.5 * k)) + 15 <= len(yaw):
        window, speeds = yaw.iloc[start : start + 15], speed.iloc[start : start + 15]
        steps = window.diff()
        extrema = (steps * steps.shift() < 0).sum()
        rows.append((start + 7, window.var(ddof=0), speeds.mean(), speeds.max(), extrema))
        k += 1
    return pd.DataFrame(
        rows, columns=["centre", "variance", "mean", "peak", "extrema"], dtype=float
    )


def sample_states(length: int, windows: pd.DataFrame, limits: pd.Series) -> pd.Series:
    states = []
    for window in windows.itertuples():
        if window.peak > limits["peak"]:
            states.append("rapid_turn")
        elif window.variance < limits["variance"] and window.mean < limits["mean"]:
            states.append("steady")
        else:
            states.append("scanning" if window.extrema >= 2 else "steady")
    distance = np.abs(np.arange(length)[:, None] - windows["centre"].to_numpy())
    return pd.Series(np.array(states)[distance.argmin(axis=1)])


def switch_intervals(yaw: list[float]) -> list[float]:
    switches, anchor, index = [], yaw[0], 0
    while index < len(yaw):
        if abs(yaw[index] - anchor) > 15:
            switches.append(index)
            way = np.sign(yaw[index] - anchor)
            while index + 1 < len(yaw) and np.sign(yaw[index + 1] - yaw[index]) == way:
                index += 1
            anchor = yaw[index]
        index += 1
    return [(later - earlier) / 10 for earlier, later in pairwise(switches)]


def parameters_of(
    parts: list[tuple[pd.Series, pd.DataFrame]], limits: pd.Series
) -> dict[str, float]:
    extents = {"steady": [], "scanning": [], "rapid_turn": []}
    periods, scanned, intervals, states = [], [], [], []
    for yaw, windows in parts:
        intervals += switch_intervals(yaw.tolist())
        if windows.empty:
            continue
        state = sample_states(len(yaw), windows, limits)
        states += state.tolist()
        rise, fall = yaw.diff(), yaw.diff(-1)
        peaks, troughs = (rise > 0) & (fall > 0), (rise < 0) & (fall < 0)
        for _, episode in yaw.groupby((state != state.shift()).cumsum()):
            kind = state[episode.index[0]]
            extents[kind].append(episode.max() - episode.min())
            if kind == "scanning":
                scanned += episode.tolist()
                for marks in (peaks, troughs):
                    periods += list(np.diff(episode.index[marks[episode.index]]) / 10)
    values = {
        "scan_amplitude_deg": extents["scanning"],
        "scan_period_s": periods,
        "directional_bias_deg": scanned,
        "switching_interval_s": intervals,
        "reorientation_magnitude_deg": extents["rapid_turn"],
        **{kind: [each == kind for each in states] for kind in extents},
    }
    return {name: pd.Series(each, dtype=float).mean() for name, each in values.items()}


def sessions_and_profiles(recordings: list[xr.Dataset]) -> tuple[pd.DataFrame, pd.DataFrame]:
    parts = {
        tuple(each.attrs[name] for name in NAMES): [
            (yaw, windows_of(yaw)) for yaw in cleaned_stretches(each)
        ]
        for each in recordings
    }
    pooled = pd.concat(w.assign(action=key[1]) for key, each in parts.items() for _, w in each)
    by_action = pooled.groupby("action")
    limits = by_action[["variance", "mean"]].quantile(0.3).join(by_action["peak"].quantile(0.8))
    sessions = pd.DataFrame(
        dict(zip(NAMES, key, strict=True)) | parameters_of(each, limits.loc[key[1]])
        for key, each in parts.items()
    ).set_index(NAMES)
    return sessions, sessions.groupby(["action", "participant"]).mean().groupby("action").mean()
