"""Measure saccades and gaze shifts, in one way for recorded and for simulated traces."""

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk._core.signals import true_runs

SLOPE_SAMPLES, SPIKE_S = 7, 0.045
SHIFT_COLUMNS = ["time_s", "side", "amplitude_deg", "dwell_s", "head_share"]
SHIFT_COLUMNS += ["head_peak_speed_deg_s", "furthest_eye_deg"]


def _speed(angle: np.ndarray, step_s: float) -> np.ndarray:
    from scipy.signal import savgol_filter

    return savgol_filter(angle, SLOPE_SAMPLES, 2, deriv=1, delta=step_s)


def measure_saccades(trace: xr.Dataset) -> pd.DataFrame:
    """The amplitude, duration and peak speed of each run of `in_saccade`."""
    step_s = float(np.median(np.diff(trace["time"])))
    yaw, pitch = trace["gaze_yaw"].values, trace["gaze_pitch"].values
    level = np.cos(np.radians(pitch))
    speed = np.hypot(level * _speed(yaw, step_s), _speed(pitch, step_s))
    rows = []
    for start, stop in true_runs(trace["in_saccade"].values):
        if start and stop < len(yaw):
            across = (yaw[stop - 1] - yaw[start]) * level[start:stop].mean()
            size = np.hypot(across, pitch[stop - 1] - pitch[start])
            rows.append((size, (stop - start) * step_s, speed[start:stop].max()))
    return pd.DataFrame(rows, columns=["amplitude_deg", "duration_s", "peak_speed_deg_s"])


def measure_shifts(trace: xr.Dataset) -> pd.DataFrame:
    """Each shift of a gaze that alternates between two targets, with a whole dwell on both sides.

    The head's movement runs from its furthest point in one dwell to that in the next, and its
    share is that over the gaze's. `time_s` is when the gaze is three quarters of the way across.
    """
    from scipy.ndimage import median_filter

    time_s = trace["time"].values
    step_s = float(np.median(np.diff(time_s)))
    angles = [trace[f"{x}_yaw"].values.reshape(len(time_s), -1) for x in ("gaze", "head", "eye")]
    gaze, head, eye = (median_filter(x.mean(1), round(SPIKE_S / step_s) | 1) for x in angles)
    low, high = np.percentile(gaze, [15, 85])
    off_centre = gaze - (low + high) / 2
    clear = np.flatnonzero(np.abs(off_centre) > (high - low) / 4)
    crossings = clear[1:][np.diff(np.sign(off_centre[clear])) != 0]
    speed, rows = _speed(head, step_s), []
    for before, at, after in zip(crossings, crossings[1:], crossings[2:], strict=False):
        side = np.sign(off_centre[at])
        size = abs(np.median(gaze[at:after]) - np.median(gaze[before:at]))
        start = before + np.argmin(side * head[before:at])
        stop = at + np.argmax(side * head[at:after])
        share = side * (head[stop] - head[start]) / size
        peak = (side * speed[start : stop + 1]).max()
        furthest = (side * eye[(before + at) // 2 : (at + after) // 2 + 1]).max()
        rows.append((time_s[at], side, size, (after - at) * step_s, share, peak, furthest))
    return pd.DataFrame(rows, columns=SHIFT_COLUMNS)
