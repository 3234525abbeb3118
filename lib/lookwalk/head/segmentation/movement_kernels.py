"""Cut one continuous segment of yaw into movements, compiled.

A *movement* is one stroke of the head to the left or to the right. They are found in three stages:

1. Cut yaw at its turning points, ignoring reversals that are smaller than a movement.
2. Cut each stroke again wherever the head pauses and then goes on in the same direction.
3. Trim each part to the time in which the head is really moving.
"""

import math
from typing import Any

import numpy as np

from lookwalk._core.compiled import kernel
from lookwalk.head.cohort import RATE_HZ

# A pause is a dip in speed to under this share of the peaks on both sides of it.
PAUSE_SPEED_SHARE = 0.25
# A movement lasts while its speed is above this share of its peak, apart from dips this short.
MOVING_SPEED_SHARE = 0.15
MAX_DIP_SAMPLES = 3
# Trimming takes a little off a movement's size. One that loses more than this was mostly drift.
MIN_TRIMMED_SIZE_SHARE = 0.75
MIN_MEAN_SPEED_DEG_S = 2.0
# A sine wave covers the middle half of its swing in a third of the time.
DURATION_PER_MIDDLE_HALF = 3.0
# How far beyond the trimmed movement its turning points may lie.
TURNING_POINT_MARGIN_SAMPLES = 2

MOVEMENT = np.dtype(
    [
        ("onset", float),  # in samples, with a fraction
        ("offset", float),
        ("from_sample", np.int64),  # the turning points, between which its size is measured
        ("to_sample", np.int64),
        ("peak_speed_deg_s", float),
    ]
)


@kernel
def cut_movements(
    yaw_deg: np.ndarray, velocity_deg_s: np.ndarray, min_size_deg: float, movements: Any
) -> int:
    """Find the movements in one continuous segment.

    Parameters
    ----------
    yaw_deg
        Cleaned yaw in degrees, of shape (samples,).
    velocity_deg_s
        Its smoothed derivative, of the same shape.
    min_size_deg
        The size of the smallest movement.
    movements
        An array of `MOVEMENT`, as long as the segment, which is filled from its start.

    Returns
    -------
    int
        The number of movements.
    """
    count = 0
    turning_points = _turning_points(yaw_deg, min_size_deg)
    for stroke in range(len(turning_points) - 1):
        # The ends of the parts that are still to be looked at, with the earliest on top.
        start, ends = turning_points[stroke], [turning_points[stroke + 1]]
        while ends:
            pause = _deepest_pause(yaw_deg, velocity_deg_s, start, ends[-1], min_size_deg)
            if pause >= 0:
                ends.append(pause)
                continue
            end = ends.pop()
            if _measure(yaw_deg, velocity_deg_s, start, end, min_size_deg, movements[count]):
                count += 1
            start = end
    return count


@kernel
def _turning_points(yaw_deg: np.ndarray, min_size_deg: float) -> list[int]:
    """The alternating peaks and troughs that are at least `min_size_deg` apart: a zigzag."""
    points = []
    lowest = highest = direction = 0
    for sample in range(1, len(yaw_deg)):
        if yaw_deg[sample] > yaw_deg[highest]:
            highest = sample
        if yaw_deg[sample] < yaw_deg[lowest]:
            lowest = sample
        if direction <= 0 and yaw_deg[sample] - yaw_deg[lowest] >= min_size_deg:
            points.append(lowest)
            direction, highest = 1, sample
        elif direction >= 0 and yaw_deg[highest] - yaw_deg[sample] >= min_size_deg:
            points.append(highest)
            direction, lowest = -1, sample
    if direction:
        points.append(highest if direction > 0 else lowest)
    return points


@kernel
def _deepest_pause(
    yaw_deg: np.ndarray, velocity_deg_s: np.ndarray, start: int, end: int, min_size_deg: float
) -> int:
    """The sample of the deepest pause that has a whole movement on each side; -1 if none has."""
    if abs(yaw_deg[end] - yaw_deg[start]) < 2 * min_size_deg:
        return -1
    sign = math.copysign(1.0, yaw_deg[end] - yaw_deg[start])
    peak_after = np.empty(end - start + 1)
    peak = 0.0
    for sample in range(end, start - 1, -1):
        peak = max(peak, sign * velocity_deg_s[sample])
        peak_after[sample - start] = peak

    pause, lowest_share, peak_before = -1, PAUSE_SPEED_SHARE, 0.0
    for sample in range(start, end):
        speed = sign * velocity_deg_s[sample]
        peak_before = max(peak_before, speed)
        covered_deg = sign * (yaw_deg[sample] - yaw_deg[start])
        remaining_deg = sign * (yaw_deg[end] - yaw_deg[sample])
        lesser_peak = min(peak_before, peak_after[sample - start])
        if min(covered_deg, remaining_deg) >= min_size_deg and speed < lowest_share * lesser_peak:
            pause, lowest_share = sample, speed / max(lesser_peak, 1e-9)
    return pause


@kernel
def _measure(
    yaw_deg: np.ndarray,
    velocity_deg_s: np.ndarray,
    start: int,
    end: int,
    min_size_deg: float,
    movement: Any,
) -> bool:
    """Fill `movement` from a stroke with no pause in it. False if the stroke is only drift."""
    sign = math.copysign(1.0, yaw_deg[end] - yaw_deg[start])
    fastest = start
    for sample in range(start, end + 1):
        if sign * velocity_deg_s[sample] > sign * velocity_deg_s[fastest]:
            fastest = sample
    first = _edge_of_movement(velocity_deg_s, fastest, start)
    last = _edge_of_movement(velocity_deg_s, fastest, end)
    size_deg = sign * (yaw_deg[last] - yaw_deg[first])
    if size_deg < MIN_TRIMMED_SIZE_SHARE * min_size_deg:
        return False

    # Noise blurs where a movement starts and ends, but hardly when it passes its quartiles.
    first_quartile = _crossing(yaw_deg, first, last, 0.25)
    third_quartile = _crossing(yaw_deg, first, last, 0.75)
    middle = (first_quartile + third_quartile) / 2
    duration_samples = DURATION_PER_MIDDLE_HALF * (third_quartile - first_quartile)
    if size_deg * RATE_HZ < MIN_MEAN_SPEED_DEG_S * duration_samples:
        return False

    movement.onset = middle - duration_samples / 2
    movement.offset = middle + duration_samples / 2
    movement.from_sample = max(start, first - TURNING_POINT_MARGIN_SAMPLES)
    movement.to_sample = min(end, last + TURNING_POINT_MARGIN_SAMPLES)
    movement.peak_speed_deg_s = sign * velocity_deg_s[fastest]
    return True


@kernel
def _edge_of_movement(velocity_deg_s: np.ndarray, fastest: int, limit: int) -> int:
    """Go from the peak of speed towards `limit`, to the first sample at which the head rests."""
    step = 1 if limit > fastest else -1
    moving = sample = fastest
    while sample != limit and abs(sample - moving) <= MAX_DIP_SAMPLES:
        sample += step
        if velocity_deg_s[sample] / velocity_deg_s[fastest] > MOVING_SPEED_SHARE:
            moving = sample
    return moving if moving == limit else moving + step


@kernel
def _crossing(yaw_deg: np.ndarray, first: int, last: int, share: float) -> float:
    """The fractional sample at which a movement first covers a share of its size."""
    level_deg = yaw_deg[first] + share * (yaw_deg[last] - yaw_deg[first])
    sign = math.copysign(1.0, yaw_deg[last] - yaw_deg[first])
    sample = first + 1
    while sign * (yaw_deg[sample] - level_deg) < 0:
        sample += 1
    return sample - (yaw_deg[sample] - level_deg) / (yaw_deg[sample] - yaw_deg[sample - 1])
