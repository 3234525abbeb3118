"""How well an agent's runs agree with recordings."""

from typing import NamedTuple

import numpy as np
import xarray as xr

from lookwalk.errors import InputError, require_range
from lookwalk.head.cohort import ratio, stretches
from lookwalk.head.windows import ROUNDING_DEG, absolute_speed

# 1 where higher is better, -1 where lower is. The first three are the paper's.
METRICS = {
    "yaw_similarity": 1,
    "switch_deviation": -1,
    "state_deviation": -1,
    "switch_log_error": -1,
    "speed_similarity": 1,
}
SLOWEST_DEG_S = 0.25
SPEED_BINS = 22


class Traits(NamedTuple):
    """What is compared, with a row for each recording."""

    action: np.ndarray
    yaw_histogram: np.ndarray
    speed_histogram: np.ndarray
    interval_s: np.ndarray
    shares: np.ndarray

    def where(self, keep: np.ndarray) -> "Traits":
        return Traits(*(column[keep] for column in self))


def histograms(cohort: xr.Dataset, variable: str, yaw_bin_deg: float) -> list[np.ndarray]:
    """Each recording's normalised histograms of wrapped yaw and of absolute speed."""
    require_range("yaw_bin_deg", yaw_bin_deg, 0.1, 180)
    yaw_bins = round(360 / yaw_bin_deg)
    if abs(yaw_bins * yaw_bin_deg - 360) > 1e-6:
        raise InputError(f"yaw_bin_deg must divide 360, which {yaw_bin_deg:g} does not.")
    yaw, lengths = cohort[variable].values, cohort["length"].values
    yaw_bin = np.floor((yaw + (180 + ROUNDING_DEG)) / yaw_bin_deg).astype(np.int32) % yaw_bins
    # Edges are a factor of root two apart, so a bin is a binary exponent of the squared speed.
    squared = np.square(absolute_speed(yaw, stretches(cohort)[0]) / SLOWEST_DEG_S)
    speed_bin = np.clip(np.frexp(squared)[1], 0, SPEED_BINS - 1)
    owner = np.repeat(np.arange(len(lengths)), lengths)
    return [
        np.bincount(owner * count + index, minlength=len(lengths) * count).reshape(-1, count)
        / lengths[:, None]
        for index, count in ((yaw_bin, yaw_bins), (speed_bin, SPEED_BINS))
    ]


def agreement(agent: Traits, person: Traits) -> dict[str, float]:
    """Average the agent's repeats, compare with each of the person's recordings, and average."""
    yaw, speed, interval, shares = (defined_mean(column) for column in agent[1:])
    scores = {
        "yaw_similarity": np.minimum(yaw, person.yaw_histogram).sum(axis=1),
        "switch_deviation": np.abs(interval - person.interval_s) / person.interval_s,
        "switch_log_error": np.abs(np.log(interval / person.interval_s)),
        "state_deviation": np.abs(shares - person.shares).mean(axis=1),
        "speed_similarity": np.minimum(speed, person.speed_histogram).sum(axis=1),
    }
    return {metric: float(defined_mean(values)) for metric, values in scores.items()}


def defined_mean(values: np.ndarray) -> np.ndarray:
    """The mean down the rows, without those that are NaN; NaN, and no warning, if all are."""
    known = ~np.isnan(values)
    return ratio(np.where(known, values, 0).sum(axis=0), known.sum(axis=0))
