"""Switches of head direction, and the intervals between them."""

import numpy as np
import xarray as xr

from lookwalk.head.cohort import (
    COUNT,
    RATE_HZ,
    SECONDS,
    in_blocks,
    mean_by,
    recording_coords,
    require_variables,
    stretches,
)
from lookwalk.head.windows import Segmentation, directions


def find_switches(cohort: xr.Dataset, segmentation: Segmentation | None = None) -> xr.Dataset:
    """The `switch_sample` of every switch, the `interval` before it, and each `mean_interval`.

    A switch is the first sample further than the threshold from the anchor. The anchor then moves
    to the end of that monotonic movement, so that one turn counts once. The first switch after a
    start or a gap has no interval.
    """
    require_variables(cohort, "clean", "yaw")
    threshold = (segmentation or Segmentation()).switch_threshold_deg
    samples = np.concatenate(
        [first + _switches(yaw, firsts, threshold) for first, yaw, firsts, _ in in_blocks(cohort)]
    )
    firsts, _, owners = stretches(cohort)
    stretch = np.searchsorted(firsts, samples, "right") - 1
    follows = np.diff(stretch, prepend=-1) == 0
    interval = np.where(follows, np.diff(samples, prepend=0) / RATE_HZ, np.nan)
    mean = mean_by(owners[stretch[follows]], interval[follows], cohort.sizes["recording"])
    return xr.Dataset(
        {
            "switch_sample": ("switch", samples, COUNT),
            "owner": ("switch", owners[stretch], COUNT),
            "interval": ("switch", interval, SECONDS),
            "mean_interval": ("recording", mean, SECONDS),
        },
        coords=recording_coords(cohort),
    )


def _switches(yaw: np.ndarray, firsts: np.ndarray, threshold: float) -> np.ndarray:
    direction = directions(yaw, firsts)
    is_rest = np.zeros(len(yaw), dtype=bool)
    is_rest[1:-1] = direction[1:] != direction[:-1]
    is_rest[firsts] = is_rest[firsts - 1] = True
    rests = np.flatnonzero(is_rest)
    arrivals, anchors = _follow_anchor(yaw[rests], np.searchsorted(rests, firsts), threshold)
    return _first_beyond(yaw, rests[arrivals - 1], rests[arrivals], anchors, threshold)


def _follow_anchor(
    rest_yaw: np.ndarray, firsts: np.ndarray, threshold: float
) -> tuple[np.ndarray, np.ndarray]:
    """The ends of the movements that hold a switch, and the anchor that each one left."""
    arrivals, anchors = [], []
    for first, values in zip(firsts.tolist(), np.split(rest_yaw, firsts[1:]), strict=True):
        anchor = float(values[0])
        for index, value in enumerate(values.tolist(), first):
            if abs(value - anchor) > threshold:
                arrivals.append(index)
                anchors.append(anchor)
                anchor = value
    return np.array(arrivals, dtype=int), np.array(anchors)


def _first_beyond(
    yaw: np.ndarray, inside: np.ndarray, beyond: np.ndarray, anchors: np.ndarray, threshold: float
) -> np.ndarray:
    """Bisect all the movements at once; each is monotonic, so it crosses just once."""
    while (beyond - inside > 1).any():
        middle = (inside + beyond) // 2
        is_beyond = np.abs(yaw[middle] - anchors) > threshold
        inside, beyond = np.where(is_beyond, inside, middle), np.where(is_beyond, middle, beyond)
    return beyond
