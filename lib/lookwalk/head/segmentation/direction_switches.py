"""Detect switches of head direction, and measure the intervals between them."""

from typing import NamedTuple

import numpy as np
import xarray as xr

from lookwalk.head.cohort import (
    DIMENSIONLESS,
    RATE_HZ,
    SECONDS,
    Block,
    continuous_segments,
    mean_by_recording,
    recording_coords,
    require_variables,
    yaw_blocks,
)
from lookwalk.head.segmentation.sliding_windows import Segmentation
from lookwalk.head.segmentation.yaw_derivatives import step_directions


class _Movements(NamedTuple):
    """Monotonic movements that each hold one switch: their end samples, and the anchor left."""

    first: np.ndarray
    last: np.ndarray
    anchor_deg: np.ndarray


def find_switches(cohort: xr.Dataset, segmentation: Segmentation | None = None) -> xr.Dataset:
    """Find every switch of head direction, and the switching intervals.

    A switch is the first sample that is further than a threshold from an anchor. The anchor starts
    at the first sample of each continuous segment. After a switch it moves to the end of that
    monotonic movement, so that one turn counts once.

    Parameters
    ----------
    cohort
        The result of `clean`.
    segmentation
        The settings, of which only `switch_threshold_deg` is used; the defaults if None.

    Returns
    -------
    xarray.Dataset
        Along `switch`: `switch_sample`, the index of its sample; `owner`, of its recording; and the
        `interval` in seconds since the switch before, which is NaN for the first of a segment.
        Along `recording`: `mean_interval` in seconds, which is NaN if there is no interval.

    References
    ----------
    *Simulation-Oriented Parameterization of Virtual Human Head-Orientation Behavior Using
    Wearable IMU Data*, section 3.3. The rule for the anchor is ours.

    Examples
    --------
    >>> from lookwalk import head
    >>> time_s = np.arange(100) / 10
    >>> there_and_back_deg = np.interp(time_s, [2, 3, 6, 7], [0, 60, 60, 0])
    >>> recording = head.make_recording("P01", "standing", "1", time_s, there_and_back_deg)
    >>> head.find_switches(head.clean(head.resample([recording])))["interval"].values.tolist()
    [nan, 4.0]
    """
    require_variables(cohort, "clean", "yaw")
    threshold_deg = (segmentation or Segmentation()).switch_threshold_deg
    samples = np.concatenate(
        [block.first_sample + _switch_samples(block, threshold_deg) for block in yaw_blocks(cohort)]
    )
    segments = continuous_segments(cohort)
    segment = np.searchsorted(segments.start, samples, "right") - 1
    recording = segments.recording[segment]
    has_interval = np.diff(segment, prepend=-1) == 0
    interval_s = np.where(has_interval, np.diff(samples, prepend=0) / RATE_HZ, np.nan)
    mean_interval_s = mean_by_recording(
        recording[has_interval], interval_s[has_interval], cohort.sizes["recording"]
    )
    return xr.Dataset(
        {
            "switch_sample": ("switch", samples, DIMENSIONLESS),
            "owner": ("switch", recording, DIMENSIONLESS),
            "interval": ("switch", interval_s, SECONDS),
            "mean_interval": ("recording", mean_interval_s, SECONDS),
        },
        coords=recording_coords(cohort),
    )


def _switch_samples(block: Block, threshold_deg: float) -> np.ndarray:
    """The index within the block of each switch."""
    movements = _movements_with_a_switch(block, threshold_deg)
    return _threshold_crossings(block.yaw_deg, movements, threshold_deg)


def _turning_points(block: Block) -> np.ndarray:
    """The samples that bound monotonic movements: changes of direction, and ends of segments."""
    starts = block.segments.start
    direction = step_directions(block.yaw_deg, starts)
    is_turning_point = np.zeros(len(block.yaw_deg), dtype=bool)
    is_turning_point[1:-1] = direction[1:] != direction[:-1]
    is_turning_point[starts] = True
    is_turning_point[starts + block.segments.length - 1] = True
    return np.flatnonzero(is_turning_point)


def _movements_with_a_switch(block: Block, threshold_deg: float) -> _Movements:
    """Follow the anchor through the turning points alone, which are far fewer than the samples."""
    points = _turning_points(block)
    first_points = np.searchsorted(points, block.segments.start)
    by_segment = np.split(block.yaw_deg[points], first_points[1:])
    end_points = []
    anchors_deg = []
    for first_point, segment_deg in zip(first_points.tolist(), by_segment, strict=True):
        anchor_deg = float(segment_deg[0])
        for point, yaw_deg in enumerate(segment_deg.tolist(), first_point):
            if abs(yaw_deg - anchor_deg) > threshold_deg:
                end_points.append(point)
                anchors_deg.append(anchor_deg)
                anchor_deg = yaw_deg
    ends = np.array(end_points, dtype=int)
    return _Movements(first=points[ends - 1], last=points[ends], anchor_deg=np.array(anchors_deg))


def _threshold_crossings(
    yaw_deg: np.ndarray, movements: _Movements, threshold_deg: float
) -> np.ndarray:
    """Bisect all movements at once. Each is monotonic, so it crosses the threshold just once."""
    inside, outside = movements.first, movements.last
    while (outside - inside > 1).any():
        middle = (inside + outside) // 2
        is_outside = np.abs(yaw_deg[middle] - movements.anchor_deg) > threshold_deg
        inside = np.where(is_outside, inside, middle)
        outside = np.where(is_outside, middle, outside)
    return outside
