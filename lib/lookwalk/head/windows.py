"""Cut yaw into overlapping windows and measure each. Nothing here depends on other people."""

from dataclasses import dataclass

import numpy as np
import xarray as xr

from lookwalk.errors import InputError, require_choice, require_range
from lookwalk.head.cohort import (
    COUNT,
    DEGREES,
    RATE_HZ,
    in_blocks,
    recording_coords,
    require_variables,
    stretches,
)

# Agents give exact ties, which rounding would break differently on each machine.
ROUNDING_DEG = 1e-10
# After a turn the filter rings on for ever. Below this, it has stopped.
STILL_DEG = 1e-6
UNITS = {
    "variance": {"units": "degree^2"},
    **{name: {"units": "degree/s"} for name in ("mean_speed", "peak_speed")},
    **dict.fromkeys(("span_low", "span_high", "span_sum"), DEGREES),
}


@dataclass(frozen=True, kw_only=True)
class Segmentation:
    state_window_s: float = 1.5
    steady_percentile: float = 30.0
    rapid_percentile: float = 80.0
    min_extremum_deg: float = 0.0
    unlabelled_state: str = "steady"
    switch_threshold_deg: float = 15.0

    def __post_init__(self) -> None:
        require_range("state_window_s", self.state_window_s, 0.4, 60)
        require_range("steady_percentile", self.steady_percentile, 0, 100)
        require_range("rapid_percentile", self.rapid_percentile, 0, 100)
        if self.steady_percentile >= self.rapid_percentile:
            raise InputError(
                f"steady_percentile ({self.steady_percentile:g}) must be below "
                f"rapid_percentile ({self.rapid_percentile:g})."
            )
        require_range("min_extremum_deg", self.min_extremum_deg, 0)
        require_choice("unlabelled_state", self.unlabelled_state, ["steady", "scanning"])
        require_range("switch_threshold_deg", self.switch_threshold_deg, 0, exclusive=True)


def measure_windows(cohort: xr.Dataset, segmentation: Segmentation | None = None) -> xr.Dataset:
    """Each window's `variance`, `mean_speed`, `peak_speed` and count of `extrema`.

    A window's span is the samples nearest to its centre. The `span_` and `extremum_` variables
    let episodes be measured under any thresholds without going back to the samples.
    """
    require_variables(cohort, "clean", "yaw")
    segmentation = segmentation or Segmentation()
    size = round(segmentation.state_window_s * RATE_HZ)
    if (longest := stretches(cohort)[1].max()) < size:
        raise InputError(
            f"state_window_s is {segmentation.state_window_s:g}, but no recording runs that long "
            f"without a gap: the longest stretch is {longest / RATE_HZ:g} s."
        )
    # Filled in place, to hold the result once. Room that is never written costs no memory.
    room = {"window": 2 * cohort.sizes["sample"] // size + 1, "extremum": cohort.sizes["sample"]}
    filled, columns = dict.fromkeys(room, 0), {}
    for first, yaw, firsts, owners in in_blocks(cohort):
        block = _measure(yaw, firsts, owners, size, segmentation.min_extremum_deg)
        for name in ("start", "span_start", "extremum_sample"):
            block[name] += first
        block["extremum_window"] += filled["window"]
        for name, values in block.items():
            if name not in columns:
                columns[name] = np.empty(room[_dimension(name)], values.dtype)
            columns[name][filled[_dimension(name)] :][: len(values)] = values
        filled["window"] += len(block["start"])
        filled["extremum"] += len(block["extremum_sample"])
    variables = {
        name: (_dimension(name), values[: filled[_dimension(name)]], UNITS.get(name, COUNT))
        for name, values in columns.items()
    }
    return xr.Dataset(variables, coords=recording_coords(cohort))


def _dimension(name: str) -> str:
    return "extremum" if name.startswith("extremum_") else "window"


def _measure(
    yaw: np.ndarray, firsts: np.ndarray, owners: np.ndarray, size: int, least_deg: float
) -> dict[str, np.ndarray]:
    lengths = np.diff(firsts, append=len(yaw))
    counts = np.where(lengths < size, 0, (2 * (lengths - size) + 1) // size + 1)
    stretch = np.repeat(np.arange(len(counts)), counts)
    number = np.arange(len(stretch)) - (np.cumsum(counts) - counts)[stretch]
    start = firsts[stretch] + number * size // 2
    span_start = np.where(number == 0, start, (np.roll(start, 1) + start + size - 1) // 2 + 1)
    is_last = number == counts[stretch] - 1
    span_end = np.where(is_last, (firsts + lengths)[stretch], np.roll(span_start, -1))
    low, high, total = _span_statistics(yaw, span_start, firsts[counts == 0])

    samples = start + np.arange(size)[:, None]
    speeds = absolute_speed(yaw, firsts).take(samples)
    extrema, is_peak = _extrema(yaw, firsts, least_deg)
    passed = np.zeros(len(yaw) + 1, dtype=np.int32)
    passed[extrema + 1] = 1
    passed = np.cumsum(passed, out=passed)
    has_window = np.repeat(counts > 0, passed[firsts + lengths] - passed[firsts])
    numbers = np.arange(len(start), dtype=np.int32)
    return {
        "owner": owners[stretch],
        "start": start,
        "variance": yaw.take(samples).var(axis=0),
        "mean_speed": speeds.mean(axis=0),
        "peak_speed": speeds.max(axis=0),
        "extrema": passed[start + size - 1] - passed[start + 1],
        "opens_stretch": number == 0,
        "span_start": span_start,
        "span_length": (span_end - span_start).astype(np.int32),
        "span_low": low,
        "span_high": high,
        "span_sum": total,
        "extremum_sample": extrema[has_window],
        "extremum_window": np.repeat(numbers, passed[span_end] - passed[span_start]),
        "extremum_is_peak": is_peak[has_window],
    }


def absolute_speed(yaw: np.ndarray, firsts: np.ndarray) -> np.ndarray:
    """Central differences, one-sided at each end of a stretch."""
    speed = np.empty_like(yaw)
    np.subtract(yaw[2:], yaw[:-2], out=speed[1:-1])
    lasts = np.append(firsts[1:], len(yaw)) - 1
    speed[firsts] = 2 * (yaw[np.minimum(firsts + 1, lasts)] - yaw[firsts])
    speed[lasts] = 2 * (yaw[lasts] - yaw[np.maximum(lasts - 1, firsts)])
    speed *= RATE_HZ / 2
    return np.abs(speed, out=speed)


def directions(yaw: np.ndarray, firsts: np.ndarray) -> np.ndarray:
    """For each step to the next sample: 1 left, -1 right, 0 still or across a gap."""
    steps = np.diff(yaw)
    direction = (steps > ROUNDING_DEG).view(np.int8) - (steps < -ROUNDING_DEG).view(np.int8)
    direction[firsts[1:] - 1] = 0
    return direction


def _span_statistics(
    yaw: np.ndarray, starts: np.ndarray, windowless: np.ndarray
) -> list[np.ndarray]:
    """The least, greatest and sum over each span. Spans tile all but the windowless stretches."""
    edges = np.union1d(starts, windowless) if windowless.size else starts
    spans = np.searchsorted(edges, starts) if windowless.size else slice(None)
    return [each.reduceat(yaw, edges)[spans] for each in (np.minimum, np.maximum, np.add)]


def _extrema(
    yaw: np.ndarray, firsts: np.ndarray, least_deg: float
) -> tuple[np.ndarray, np.ndarray]:
    direction = directions(yaw, firsts)
    samples = np.flatnonzero(direction[1:] * direction[:-1] < 0) + 1
    samples = samples[np.abs(2 * yaw[samples] - yaw[samples - 1] - yaw[samples + 1]) > STILL_DEG]
    if least_deg > 0:
        groups = np.split(samples, np.searchsorted(samples, firsts[1:]))
        ends = np.append(firsts[1:], len(yaw)) - 1
        points = (
            np.r_[first, group, end] for first, group, end in zip(firsts, groups, ends, strict=True)
        )
        samples = np.concatenate([each[_swings(yaw[each].tolist(), least_deg)] for each in points])
    return samples, direction[samples - 1] > 0


def _swings(values: list[float], least: float) -> list[int]:
    """The positions that are both reached and left by a swing of at least `least`."""
    kept, low, high, heading = [], 0, 0, 0
    for index, value in enumerate(values):
        if value > values[high]:
            high = index
        if value < values[low]:
            low = index
        if heading <= 0 and value - values[low] >= least:
            kept += [low] if heading else []
            heading, high = 1, index
        elif heading >= 0 and values[high] - value >= least:
            kept += [high] if heading else []
            heading, low = -1, index
    return kept
