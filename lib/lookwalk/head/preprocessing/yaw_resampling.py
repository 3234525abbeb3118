"""Resample recordings to one 10 Hz grid, and join them into a cohort."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import xarray as xr

from lookwalk.errors import InputError
from lookwalk.head.cohort import RATE_HZ, RECORDING_KEYS, make_cohort
from lookwalk.head.timing import MAX_GAP_S, since_start, split_at_gaps, usable_rows

# A source that is faster than this passes an anti-aliasing filter first.
FAST_SOURCE_HZ = 20.0
ANTI_ALIAS_CUTOFF_HZ = 4.0
ANTI_ALIAS_ORDER = 4
# A stamp this near to a grid point is on it, whichever way it was rounded.
GRID_TOLERANCE_SAMPLES = 1e-6


class _Samples(NamedTuple):
    """Time in seconds and angles in degrees on the 10 Hz grid, each of shape (samples,)."""

    time: np.ndarray
    yaw: np.ndarray
    pitch: np.ndarray
    roll: np.ndarray


def resample(recordings: Iterable[xr.Dataset]) -> xr.Dataset:
    """Resample recordings to 10 Hz, as one cohort.

    Rows with an invalid time or yaw are dropped, and the first of equal times is kept. Angles are
    unwrapped and interpolated linearly; a source above 20 Hz is low-pass filtered first. Nothing is
    interpolated across a gap of over 1 s: `time` skips it.

    Parameters
    ----------
    recordings
        From `read_recordings`, `make_recording` or `synthesize_recordings`.

    Returns
    -------
    xarray.Dataset
        A cohort with `time` in seconds and `raw_yaw`, `pitch` and `roll` in degrees along `sample`,
        sorted by participant, action and session. Its `origin` is `synthetic` if any recording is,
        and otherwise `measured`.

    Raises
    ------
    InputError
        If there are no recordings, two have the same names, or one has no valid row.

    References
    ----------
    *Simulation-Oriented Parameterization of Virtual Human Head-Orientation Behavior Using
    Wearable IMU Data*, section 3.1.

    Examples
    --------
    >>> from lookwalk import head
    >>> recording = head.make_recording("P01", "standing", "1", [0, 0.2, 0.4], [170, 178, -174])
    >>> head.resample([recording])["raw_yaw"].values.tolist()
    [170.0, 174.0, 178.0, 182.0, 186.0]
    """
    ordered = sorted(recordings, key=_natural_sort_key)
    _require_distinct_names(ordered)
    # Filled in place, to hold the cohort once. Capacity that is never written costs no memory.
    capacity = sum(map(_max_samples, ordered))
    columns = _Samples(
        time=np.empty(capacity),
        yaw=np.empty(capacity),
        pitch=np.empty(capacity, np.float32),
        roll=np.empty(capacity, np.float32),
    )
    lengths = []
    filled = 0
    for resampled in map(_resample_recording, ordered):
        length = len(resampled.time)
        for column, values in zip(columns, resampled, strict=True):
            column[filled : filled + length] = values
        lengths.append(length)
        filled += length

    samples = _Samples(*(column[:filled] for column in columns))
    names = {key: [recording.attrs[key] for recording in ordered] for key in RECORDING_KEYS}
    angles_deg = {"raw_yaw": samples.yaw, "pitch": samples.pitch, "roll": samples.roll}
    cohort = make_cohort(names, np.array(lengths), samples.time, angles_deg)
    is_synthetic = any(recording.attrs.get("origin") == "synthetic" for recording in ordered)
    return cohort.assign_attrs(origin="synthetic" if is_synthetic else "measured")


def _names(recording: xr.Dataset) -> tuple[str, ...]:
    """A recording's participant, action and session."""
    return tuple(recording.attrs[key] for key in RECORDING_KEYS)


def _natural_sort_key(recording: xr.Dataset) -> list[tuple[str, str]]:
    """Sort by names with their numbers padded, which puts P2 before P10."""
    return [
        (re.sub(r"\d+", lambda digits: digits[0].zfill(20), name), name)
        for name in _names(recording)
    ]


def _require_distinct_names(recordings: list[xr.Dataset]) -> None:
    """Check that there are recordings, and that no two share all their names."""
    if not recordings:
        raise InputError("There are no recordings.")
    commonest, count = Counter(map(_names, recordings)).most_common(1)[0]
    if count > 1:
        raise InputError(f"Two recordings are both {', '.join(commonest)}: name their sessions.")


def _max_samples(recording: xr.Dataset) -> int:
    """An upper bound on a recording's length once it is resampled."""
    time_s = recording.variables["time"].data
    duration_s = np.fmax.reduce(time_s, initial=-np.inf) - np.fmin.reduce(time_s, initial=np.inf)
    return int(np.clip(duration_s, 0, MAX_GAP_S * len(time_s)) * RATE_HZ) + 2


def _resample_recording(recording: xr.Dataset) -> _Samples:
    """Resample each continuous segment of one recording, on a grid from its first stamp."""
    columns = recording.variables
    rows = usable_rows(columns["time"].data, np.isfinite(columns["yaw"].data))
    if not rows.size:
        label = ", ".join(_names(recording))
        raise InputError(f"The recording {label} has no row with a valid time and yaw.")
    time_s = since_start(columns["time"].data[rows])
    angles_deg = [_unwrap(columns[name].data[rows]) for name in ("yaw", "pitch", "roll")]
    segments = []
    for segment in split_at_gaps(time_s):
        stamps_s = time_s[segment]
        grid_s = _grid_between(stamps_s[0], stamps_s[-1])
        on_grid = [_interpolate(grid_s, stamps_s, angle[segment]) for angle in angles_deg]
        segments.append(_Samples(grid_s, *on_grid))
    return _Samples(*(np.concatenate(column) for column in zip(*segments, strict=True)))


def _grid_between(start_s: float, end_s: float) -> np.ndarray:
    """The multiples of 0.1 s from the start to the end, both included."""
    first = np.ceil(start_s * RATE_HZ - GRID_TOLERANCE_SAMPLES)
    last = np.floor(end_s * RATE_HZ + GRID_TOLERANCE_SAMPLES)
    return np.arange(first, last + 1) / RATE_HZ


def _unwrap(angle_deg: np.ndarray) -> np.ndarray:
    """Unwrap in place, across any missing values."""
    largest_step_deg = np.abs(np.diff(angle_deg)).max(initial=0)
    if largest_step_deg > 180 or np.isnan(largest_step_deg):
        is_valid = np.isfinite(angle_deg)
        angle_deg[is_valid] = np.unwrap(angle_deg[is_valid], period=360)
    return angle_deg


def _interpolate(grid_s: np.ndarray, time_s: np.ndarray, angle_deg: np.ndarray) -> np.ndarray:
    """Interpolate an angle's valid values to the grid; all NaN if it has none."""
    is_valid = np.isfinite(angle_deg)
    if not is_valid.all():
        time_s, angle_deg = time_s[is_valid], angle_deg[is_valid]
    if not len(time_s):
        return np.full(len(grid_s), np.nan)
    duration_s = time_s[-1] - time_s[0]
    # The margin keeps a source of exactly 20 Hz from counting as faster through rounding.
    is_fast = len(time_s) - 1 > FAST_SOURCE_HZ * duration_s * (1 + 1e-9)
    if is_fast and duration_s > 0:
        time_s, angle_deg = _anti_alias(time_s, angle_deg)
    return np.interp(grid_s, time_s, angle_deg)


def _anti_alias(time_s: np.ndarray, angle_deg: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Evenly spaced times, and the angle at them after a zero-phase Butterworth filter."""
    from scipy import signal

    even_time_s = np.linspace(time_s[0], time_s[-1], len(time_s))
    even_angle_deg = np.interp(even_time_s, time_s, angle_deg)
    rate_hz = (len(time_s) - 1) / (time_s[-1] - time_s[0])
    sections = signal.butter(ANTI_ALIAS_ORDER, ANTI_ALIAS_CUTOFF_HZ, fs=rate_hz, output="sos")
    padding = min(len(time_s) - 1, round(rate_hz))  # one second, if there is that much
    return even_time_s, signal.sosfiltfilt(sections, even_angle_deg, padlen=padding)
