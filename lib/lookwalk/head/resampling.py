"""Put recordings on one 10 Hz grid."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np
import xarray as xr

from lookwalk.errors import InputError
from lookwalk.head.cohort import RATE_HZ, RECORDING_KEYS, make_cohort
from lookwalk.head.timing import MAX_GAP_S, since_start, split_at_gaps, usable_rows

FAST_SOURCE_HZ = 20.0
ANTI_ALIAS_HZ = 4.0


def resample(recordings: Iterable[xr.Dataset]) -> xr.Dataset:
    """A cohort with `raw_yaw`, `pitch` and `roll` at 10 Hz: ordered, unwrapped and interpolated.

    Nothing is made up inside a gap of over 1 s: `time` skips it.
    """
    ordered = sorted(
        recordings, key=lambda each: [_natural(each.attrs[name]) for name in RECORDING_KEYS]
    )
    if not ordered:
        raise InputError("There are no recordings.")
    labels = Counter(tuple(each.attrs[name] for name in RECORDING_KEYS) for each in ordered)
    if (repeated := labels.most_common(1)[0])[1] > 1:
        raise InputError(f"Two recordings are both {', '.join(repeated[0])}: name their sessions.")
    # Filled in place, to hold the cohort once. Room that is never written costs no memory.
    room = sum(map(_most_samples, ordered))
    columns = [np.empty(room, kind) for kind in (float, float, np.float32, np.float32)]
    ends = [0]
    for resampled in map(_resample_one, ordered):
        ends.append(ends[-1] + len(resampled[0]))
        for column, values in zip(columns, resampled, strict=True):
            column[ends[-2] : ends[-1]] = values
    time, *angles = (column[: ends[-1]] for column in columns)
    names = {name: [each.attrs[name] for each in ordered] for name in RECORDING_KEYS}
    cohort = make_cohort(
        names, np.diff(ends), time, dict(zip(("raw_yaw", "pitch", "roll"), angles, strict=True))
    )
    is_synthetic = any(each.attrs.get("origin") == "synthetic" for each in ordered)
    return cohort.assign_attrs(origin="synthetic" if is_synthetic else "measured")


def _natural(name: str) -> tuple[str, str]:
    """A key that puts P2 before P10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name), name


def _most_samples(recording: xr.Dataset) -> int:
    time = recording.variables["time"].data
    span = np.fmax.reduce(time, initial=-np.inf) - np.fmin.reduce(time, initial=np.inf)
    return int(np.clip(span, 0, MAX_GAP_S * len(time)) * RATE_HZ) + 2


def _resample_one(recording: xr.Dataset) -> list[np.ndarray]:
    time, *angles = (recording.variables[name].data for name in ("time", "yaw", "pitch", "roll"))
    rows = usable_rows(time, np.isfinite(angles[0]))
    if not rows.size:
        label = ", ".join(recording.attrs[name] for name in RECORDING_KEYS)
        raise InputError(f"The recording {label} has no row with a valid time and yaw.")
    time, angles = since_start(time[rows]), [_unwrap(angle[rows]) for angle in angles]
    pieces = []
    for part in split_at_gaps(time):
        stamps = time[part]
        first, last = np.ceil(stamps[0] * RATE_HZ - 1e-6), np.floor(stamps[-1] * RATE_HZ + 1e-6)
        grid = np.arange(first, last + 1) / RATE_HZ
        pieces.append([grid, *(_interpolate(grid, stamps, angle[part]) for angle in angles)])
    return [np.concatenate(column) for column in zip(*pieces, strict=True)]


def _unwrap(degrees: np.ndarray) -> np.ndarray:
    """Unwrap in place, across any missing values."""
    if not np.abs(np.diff(degrees)).max(initial=0) <= 180:
        known = np.isfinite(degrees)
        degrees[known] = np.unwrap(degrees[known], period=360)
    return degrees


def _interpolate(grid: np.ndarray, time: np.ndarray, values: np.ndarray) -> np.ndarray:
    if not (known := np.isfinite(values)).all():
        time, values = time[known], values[known]
    if not len(time):
        return np.full(len(grid), np.nan)
    duration = time[-1] - time[0]
    if len(time) - 1 > FAST_SOURCE_HZ * duration * (1 + 1e-9) and duration > 0:
        from scipy import signal

        even = np.linspace(time[0], time[-1], len(time))
        rate_hz = (len(time) - 1) / duration
        sections = signal.butter(4, ANTI_ALIAS_HZ, fs=rate_hz, output="sos")
        padding = min(len(time) - 1, round(rate_hz))
        time, values = (
            even,
            signal.sosfiltfilt(sections, np.interp(even, time, values), padlen=padding),
        )
    return np.interp(grid, time, values)
