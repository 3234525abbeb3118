"""Cut yaw into overlapping windows and measure each. Nothing here depends on other people."""

from dataclasses import dataclass

import numpy as np
import xarray as xr

from lookwalk.errors import InputError, require_choice, require_range
from lookwalk.head.cohort import (
    COUNT,
    DEGREES,
    RATE_HZ,
    recording_coords,
    require_variables,
    stretches,
)

SPEED = {"units": "degree/s"}
BLOCK_WINDOWS = 4096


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
    yaw = cohort["yaw"].values
    firsts, lengths, owners = stretches(cohort)
    counts = np.where(lengths < size, 0, (2 * (lengths - size) + 1) // size + 1)
    if not counts.any():
        raise InputError(
            f"state_window_s is {segmentation.state_window_s:g}, but no recording runs that long "
            f"without a gap: the longest stretch is {lengths.max() / RATE_HZ:g} s."
        )
    stretch = np.repeat(np.arange(len(counts)), counts)
    number = np.arange(len(stretch)) - (np.cumsum(counts) - counts)[stretch]
    start = firsts[stretch] + number * size // 2
    span_start = np.where(number == 0, start, (np.roll(start, 1) + start + size - 1) // 2 + 1)
    span_end = np.where(
        number == counts[stretch] - 1, (firsts + lengths)[stretch], np.roll(span_start, -1)
    )

    variance, mean_speed, peak_speed = _statistics(yaw, absolute_speed(yaw, firsts), start, size)
    extrema, is_peak = _extrema(yaw, firsts, segmentation.min_extremum_deg)
    passed = np.zeros(len(yaw) + 1, dtype=np.int32)
    passed[extrema + 1] = 1
    passed = np.cumsum(passed, out=passed)
    low, high, total = _span_statistics(yaw, span_start, firsts[counts == 0])
    in_span = passed[span_end] - passed[span_start]
    has_window = np.repeat(counts > 0, passed[firsts + lengths] - passed[firsts])
    return xr.Dataset(
        {
            "owner": ("window", owners[stretch], COUNT),
            "start": ("window", start, COUNT),
            "variance": ("window", variance, {"units": "degree^2"}),
            "mean_speed": ("window", mean_speed, SPEED),
            "peak_speed": ("window", peak_speed, SPEED),
            "extrema": ("window", passed[start + size - 1] - passed[start + 1], COUNT),
            "opens_stretch": ("window", number == 0, COUNT),
            "span_start": ("window", span_start, COUNT),
            "span_length": ("window", span_end - span_start, COUNT),
            "span_low": ("window", low, DEGREES),
            "span_high": ("window", high, DEGREES),
            "span_sum": ("window", total, DEGREES),
            "extremum_sample": ("extremum", extrema[has_window], COUNT),
            "extremum_window": ("extremum", np.repeat(np.arange(len(start)), in_span), COUNT),
            "extremum_is_peak": ("extremum", is_peak[has_window], COUNT),
        },
        coords=recording_coords(cohort),
    )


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
    direction = (yaw[1:] > yaw[:-1]).view(np.int8) - (yaw[1:] < yaw[:-1]).view(np.int8)
    direction[firsts[1:] - 1] = 0
    return direction


def _statistics(yaw: np.ndarray, speed: np.ndarray, start: np.ndarray, size: int) -> np.ndarray:
    result = np.empty((3, len(start)))
    # In blocks that fit the processor's cache, with a window to a column.
    for first in range(0, len(start), BLOCK_WINDOWS):
        block = slice(first, first + BLOCK_WINDOWS)
        samples = start[block] + np.arange(size)[:, None]
        speeds = speed.take(samples)
        result[:, block] = yaw.take(samples).var(axis=0), speeds.mean(axis=0), speeds.max(axis=0)
    return result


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
