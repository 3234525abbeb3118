"""The two public sets of recorded gaze, with the names that `simulate_gaze` gives its angles."""

from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk import datasets

SCREEN_M, SCREEN_PX, VIEWING_M = np.array([0.38, 0.30]), np.array([1024, 768]), 0.67
SACCADE_LABEL = 2


def load_gaze_shifts() -> dict[tuple[str, str], xr.Dataset]:
    """For each person and amplitude of `eye_head`, the yaw of gaze, head and eye at 200 Hz."""
    columns = {"gaze_yaw": "gazex (deg)", "head_yaw": "thx (deg)", "eye_yaw": "ex (deg)"}
    traces = {}
    for path in sorted(datasets.fetch("eye_head").glob("p*/A*.tsv")):
        table = pd.read_csv(path, sep="\t")
        angles = {name: table[column].to_numpy() for name, column in columns.items()}
        traces[path.parent.name, path.stem] = _trace(table["Time (s)"].to_numpy(), angles)
    return traces


def load_saccades() -> dict[str, xr.Dataset]:
    """The 500 Hz files of `saccades`: gaze with the head still, and the coder's labels."""
    paths = sorted(datasets.fetch("saccades").glob("*.mat"))
    traces = {path.stem: _read_labelled(path) for path in paths}
    # Two files are at 200 Hz, although they say 500, and slower sampling lowers a peak.
    return {name: x for name, x in traces.items() if np.median(np.diff(x["time"])) < 0.003}


def _read_labelled(path: Path) -> xr.Dataset:
    from scipy.io import loadmat

    rows = loadmat(path, simplify_cells=True)["ETdata"]["pos"]
    right, down = ((rows[:, 3:5] / SCREEN_PX - 0.5) * SCREEN_M).T
    angles = {
        "gaze_yaw": np.degrees(np.arctan2(-right, VIEWING_M)),
        "gaze_pitch": np.degrees(np.arctan2(-down, np.hypot(right, VIEWING_M))),
    }
    trace = _trace((rows[:, 0] - rows[0, 0]) / 1e6, angles)
    return trace.assign(in_saccade=("time", rows[:, 5] == SACCADE_LABEL, {"units": "1"}))


def _trace(time_s: np.ndarray, angles: dict[str, np.ndarray]) -> xr.Dataset:
    variables = {name: ("time", x, {"units": "degree"}) for name, x in angles.items()}
    return xr.Dataset(variables, {"time": ("time", time_s, {"units": "s"})})
