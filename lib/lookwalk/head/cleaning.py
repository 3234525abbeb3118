"""From resampled yaw to the yaw that is analysed: zeroed, despiked, filtered, straightened."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import xarray as xr

from lookwalk.errors import require_choice, require_range
from lookwalk.head.cohort import (
    BLOCK_SAMPLES,
    COUNT,
    DEGREES,
    RATE_HZ,
    recording_starts,
    require_variables,
    stretches,
)

REFERENCE_SAMPLES = 10
NOTED = ("yaw_cutoff_hz", "artifact_speed_deg_s")  # on the yaw, so that they can be undone


@dataclass(frozen=True, kw_only=True)
class Cleaning:
    yaw_cutoff_hz: float = 2.0
    artifact_speed_deg_s: float = 250.0
    travel_actions: Sequence[str] = ()
    travel_window_s: float = 10.0

    def __post_init__(self) -> None:
        require_range("yaw_cutoff_hz", self.yaw_cutoff_hz, 0.01, RATE_HZ / 2, exclusive=True)
        require_range("artifact_speed_deg_s", self.artifact_speed_deg_s, 0, exclusive=True)
        require_range("travel_window_s", self.travel_window_s, 1, 600)


def clean(cohort: xr.Dataset, cleaning: Cleaning | None = None) -> xr.Dataset:
    """Add `yaw`, and each recording's `reference` direction and count of `artifacts`."""
    require_variables(cohort, "resample", "raw_yaw")
    cleaning = cleaning or Cleaning()
    raw, actions = cohort["raw_yaw"].values, cohort["action"].values
    travels = _travelling(actions, cleaning.travel_actions)
    starts, lengths, owners = stretches(cohort)
    reference = _references(cohort)
    yaw, artifacts = np.empty_like(raw), np.zeros(len(reference), dtype=int)
    b, a = _butterworth(cleaning.yaw_cutoff_hz)
    for members, samples in _blocks(starts, lengths):
        block = raw[samples] - reference[owners[members], None]
        np.add.at(artifacts, owners[members], _replace_artifacts(block, cleaning))
        yaw[samples] = _filter_both_ways(b, a, block)
    for start, length in zip(starts[travels[owners]], lengths[travels[owners]], strict=True):
        stretch = yaw[start : start + length]
        stretch -= _heading(stretch, cleaning.travel_window_s)
    return cohort.assign(
        yaw=("sample", yaw, DEGREES | {name: getattr(cleaning, name) for name in NOTED}),
        reference=("recording", reference, DEGREES),
        artifacts=("recording", artifacts, COUNT),
    )


def cleaning_of(cohort: xr.Dataset) -> Cleaning:
    return Cleaning(**{name: x for name, x in cohort["yaw"].attrs.items() if name in NOTED})


def unfiltered_yaw(cohort: xr.Dataset) -> np.ndarray:
    """The cleaned yaw, with what the low-pass filter took out put back."""
    cleaning = cleaning_of(cohort)
    yaw, (b, a) = cohort["yaw"].values.copy(), _butterworth(cleaning.yaw_cutoff_hz)
    for _, samples in _blocks(*stretches(cohort)[:2]):
        block = cohort["raw_yaw"].values[samples]
        _replace_artifacts(block, cleaning)
        yaw[samples] += block - _filter_both_ways(b, a, block)
    return yaw


def measure_drift(cohort: xr.Dataset, cleaning: Cleaning | None = None) -> xr.DataArray:
    """How far each recording's heading ranges: peak to peak of the running median of raw yaw."""
    require_variables(cohort, "resample", "raw_yaw")
    window_s = (cleaning or Cleaning()).travel_window_s
    recordings = np.split(cohort["raw_yaw"].values, recording_starts(cohort)[1:])
    drift = [np.ptp(_heading(yaw, window_s)) for yaw in recordings]
    return xr.DataArray(drift, cohort["length"].coords, "recording", "drift", DEGREES)


def _travelling(actions: np.ndarray, wanted: Sequence[str]) -> np.ndarray:
    spelling = {action.casefold(): action for action in actions}
    names = [spelling.get(name.casefold(), name) for name in wanted]
    for name in names:
        require_choice("An action in travel_actions", name, spelling.values())
    return np.isin(actions, names)


def _references(cohort: xr.Dataset) -> np.ndarray:
    offsets = np.arange(REFERENCE_SAMPLES)
    opening = cohort["raw_yaw"].values.take(
        recording_starts(cohort)[:, None] + offsets, mode="clip"
    )
    inside = offsets < cohort["length"].values[:, None]
    return (
        np.median(opening, 1)
        if inside.all()
        else np.nanmedian(np.where(inside, opening, np.nan), 1)
    )


def _blocks(starts: np.ndarray, lengths: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Stretches of equal length, and their samples as rows, to be filtered in one call."""
    order = np.argsort(lengths, kind="stable")
    for group in np.split(order, np.flatnonzero(np.diff(lengths[order])) + 1):
        length = lengths[group[0]]
        rows = max(1, BLOCK_SAMPLES // length)
        for first in range(0, len(group), rows):
            members = group[first : first + rows]
            yield members, starts[members, None] + np.arange(length)


def _replace_artifacts(block: np.ndarray, cleaning: Cleaning) -> np.ndarray:
    """Interpolate, in place, over samples reached too fast. Gives the count in each row."""
    too_fast = np.abs(np.diff(block)) * RATE_HZ > cleaning.artifact_speed_deg_s
    counts = np.count_nonzero(too_fast, axis=1)
    for row in np.flatnonzero(counts):
        bad = np.append(False, too_fast[row])
        block[row, bad] = np.interp(np.flatnonzero(bad), np.flatnonzero(~bad), block[row, ~bad])
    return counts


def _butterworth(cutoff_hz: float) -> tuple[np.ndarray, np.ndarray]:
    from scipy.signal import butter

    return butter(2, cutoff_hz, fs=RATE_HZ)


def _filter_both_ways(b: np.ndarray, a: np.ndarray, block: np.ndarray) -> np.ndarray:
    from scipy.signal import filtfilt

    return filtfilt(b, a, block, padlen=min(3 * len(a), block.shape[1] - 1))


def _heading(yaw: np.ndarray, window_s: float) -> np.ndarray:
    from scipy.ndimage import median_filter

    half = round(window_s * RATE_HZ / 2)
    # Padded here, because SciPy's own padding is slow when the window outgrows the signal.
    return median_filter(np.pad(yaw, half, mode="edge"), 2 * half + 1)[half:-half]
