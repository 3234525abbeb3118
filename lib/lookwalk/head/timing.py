"""The timestamps of a recording as it was written: order, rate, duplicates and gaps."""

from itertools import pairwise

import numpy as np

MIN_RATE_HZ = 5.0
# A logger that is set to the lowest rate may run a little slow.
MIN_RATE_SHARE = 0.98
MIN_DURATION_S = 2.0
# A longer step between samples is a gap, which nothing is interpolated across.
MAX_GAP_S = 1.0
TIME_RESOLUTION_S = 1e-6
# A timestamp this far from every other one is garbled.
STRAY_DISTANCE_S = 3600.0
MIN_TIMESTAMPS_FOR_STRAYS = 10
# A step is a pause if it is this many times the given quantile of all steps.
PAUSE_FACTOR = 10
PAUSE_QUANTILE = 0.95


def usable_rows(time: np.ndarray, valid: np.ndarray) -> np.ndarray:
    """Order the valid rows by time, keeping the first of those with equal times.

    Parameters
    ----------
    time
        Seconds, of shape (rows,); NaN where a row has no time.
    valid
        Whether each row has a value; shape (rows,).

    Returns
    -------
    numpy.ndarray
        The positions of the rows to use, in order of time.
    """
    rows = np.flatnonzero(valid & np.isfinite(time))
    _, first_occurrences = np.unique(time[rows], return_index=True)
    return rows[first_occurrences]


def without_strays(time: np.ndarray) -> np.ndarray:
    """Blank garbled timestamps: an hour from all others, or out of sequence and past either end.

    Parameters
    ----------
    time
        Seconds, in the order written; shape (rows,).

    Returns
    -------
    numpy.ndarray
        The same times, with NaN for the strays.
    """
    distinct = np.unique(time[np.isfinite(time)])
    if len(distinct) < MIN_TIMESTAMPS_FOR_STRAYS:
        return time
    is_far_step = np.diff(distinct, prepend=-np.inf, append=np.inf) > STRAY_DISTANCE_S
    is_isolated = np.isin(time, distinct[is_far_step[:-1] & is_far_step[1:]])

    # A spike leaps away from the row before it, and the row after it leaps back.
    is_leap = np.abs(np.diff(time)) > MAX_GAP_S
    neighbours_agree = np.abs(time[2:] - time[:-2]) <= MAX_GAP_S
    is_spike = np.zeros(len(time), dtype=bool)
    is_spike[1:-1] = is_leap[1:] & is_leap[:-1] & neighbours_agree

    is_stray = is_isolated
    trusted = time[~is_spike & ~is_isolated & np.isfinite(time)]
    if trusted.size:
        is_outside = (time < trusted.min() - MAX_GAP_S) | (time > trusted.max() + MAX_GAP_S)
        is_stray = is_isolated | (is_spike & is_outside)
    return np.where(is_stray, np.nan, time)


def since_start(time: np.ndarray) -> np.ndarray:
    """Count time from the first sample.

    Parameters
    ----------
    time
        Seconds from any origin; shape (samples,).

    Returns
    -------
    numpy.ndarray
        Seconds since the first, rounded to the microsecond: a Unix time in floating point is
        little finer than that.
    """
    return np.round(time - time[0], 6)


def mean_step(time: np.ndarray) -> float:
    """Estimate the sampling interval: the mean step between distinct times, leaving out pauses.

    The median would be wrong, because radio links deliver samples in bursts.

    Parameters
    ----------
    time
        In any unit and any order, with NaN where there is none; shape (rows,).

    Returns
    -------
    float
        The interval, in the unit of `time`; NaN if there are not two distinct times.
    """
    steps = np.diff(np.unique(time[np.isfinite(time)]))
    if not steps.size:
        return np.nan
    longest_regular = PAUSE_FACTOR * np.quantile(steps, PAUSE_QUANTILE, method="lower")
    return float(steps[steps <= longest_regular].mean())


def split_at_gaps(time: np.ndarray) -> list[slice]:
    """Find the continuous segments of a recording.

    Parameters
    ----------
    time
        Increasing seconds; shape (samples,).

    Returns
    -------
    list of slice
        The samples of each segment that has no step longer than `MAX_GAP_S`.
    """
    after_gaps = np.flatnonzero(np.diff(time) > MAX_GAP_S + TIME_RESOLUTION_S) + 1
    return [slice(start, end) for start, end in pairwise([0, *after_gaps, len(time)])]


def timing_quality(time: np.ndarray, valid: np.ndarray) -> dict[str, float]:
    """Measure the timing of a recording, for its row in the quality table.

    Parameters
    ----------
    time
        Seconds, in the order written, with NaN where there is none; shape (rows,).
    valid
        Whether each row has a value; shape (rows,).

    Returns
    -------
    dict
        ``samples`` (valid rows, with their duplicates), ``duration_s``, ``rate_hz`` (outside
        gaps), ``invalid_rows``, ``duplicates``, the number of ``gaps``, and their total ``gap_s``.
    """
    samples = int((valid & np.isfinite(time)).sum())
    distinct_s = time[usable_rows(time, valid)]
    steps_s = np.diff(since_start(distinct_s)) if samples else np.empty(0)
    gaps_s = steps_s[steps_s > MAX_GAP_S]
    # In a slow file every step is a gap, yet its rate is what its owner needs to hear.
    is_slow = len(gaps_s) > len(steps_s) / 4
    regular_steps_s = steps_s if is_slow else steps_s[steps_s <= MAX_GAP_S]
    return {
        "samples": samples,
        "duration_s": round(float(steps_s.sum()), 6),
        "rate_hz": round(float(1 / regular_steps_s.mean()), 3) if steps_s.size else 0.0,
        "invalid_rows": len(time) - samples,
        "duplicates": samples - len(distinct_s),
        "gaps": len(gaps_s),
        "gap_s": round(float(gaps_s.sum()), 6),
    }


def timing_problem(quality: dict[str, float]) -> str:
    """Say why the method cannot use a recording with this timing.

    Parameters
    ----------
    quality
        From `timing_quality`.

    Returns
    -------
    str
        That it is too slow or too short, in words for the user; empty if it can be used.
    """
    has_rate = quality["samples"] - quality["duplicates"] > 1
    if has_rate and quality["rate_hz"] < MIN_RATE_SHARE * MIN_RATE_HZ:
        return (
            f"sampled at {quality['rate_hz']:.2g} Hz, which is too slow for this method: "
            f"it needs a rate of at least {MIN_RATE_HZ:g} Hz"
        )
    if quality["duration_s"] - quality["gap_s"] < MIN_DURATION_S:
        return (
            f"too short: {quality['samples']} valid rows over {quality['duration_s']:.2g} s, "
            f"and the method needs at least {MIN_DURATION_S:g} s"
        )
    return ""
