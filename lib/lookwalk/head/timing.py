"""The time stamps of a recording as it was written: order, rate, duplicates and gaps."""

import numpy as np

MIN_RATE_HZ = 5.0
MIN_DURATION_S = 2.0
MAX_GAP_S = 1.0
STRAY_S = 3600.0


def usable_rows(time: np.ndarray, valid: np.ndarray) -> np.ndarray:
    """Positions of the valid rows in order of time, keeping the first of equal times."""
    rows = np.flatnonzero(valid & np.isfinite(time))
    return rows[np.unique(time[rows], return_index=True)[1]]


def without_strays(time: np.ndarray) -> np.ndarray:
    """Blank garbled stamps: an hour from all others, or out of sequence and past both ends."""
    distinct = np.unique(time[np.isfinite(time)])
    if len(distinct) < 10:
        return time
    far = np.diff(distinct, prepend=-np.inf, append=np.inf) > STRAY_S
    is_stray = np.isin(time, distinct[far[:-1] & far[1:]])
    leaps, is_lone = np.abs(np.diff(time)) > MAX_GAP_S, np.zeros(len(time), dtype=bool)
    is_lone[1:-1] = leaps[1:] & leaps[:-1] & (np.abs(time[2:] - time[:-2]) <= MAX_GAP_S)
    rest = time[~is_lone & ~is_stray & np.isfinite(time)]
    if rest.size:
        is_stray |= is_lone & ((time < rest.min() - MAX_GAP_S) | (time > rest.max() + MAX_GAP_S))
    return np.where(is_stray, np.nan, time)


def since_start(time: np.ndarray) -> np.ndarray:
    # Rounded, because an epoch in floating point is only good to a fraction of a microsecond.
    return np.round(time - time[0], 6)


def mean_step(time: np.ndarray) -> float:
    """The mean step between distinct stamps, in their own unit, leaving out pauses.

    Not the median, because radio links deliver samples in bursts.
    """
    steps = np.diff(np.unique(time[np.isfinite(time)]))
    if not steps.size:
        return np.nan
    return float(steps[steps <= 10 * np.quantile(steps, 0.95, method="lower")].mean())


def split_at_gaps(time: np.ndarray) -> list[slice]:
    """The stretches of ordered stamps between gaps."""
    edges = [0, *(np.flatnonzero(np.diff(time) > MAX_GAP_S + 1e-6) + 1), len(time)]
    return [slice(edges[index], edges[index + 1]) for index in range(len(edges) - 1)]


def timing_quality(time: np.ndarray, valid: np.ndarray) -> dict[str, float]:
    """What a file's quality row says of its stamps."""
    samples = int((valid & np.isfinite(time)).sum())
    stamps = time[usable_rows(time, valid)]
    steps = np.diff(since_start(stamps)) if samples else stamps
    gaps = steps[steps > MAX_GAP_S]
    # In a slow file every step is a gap, yet its rate is what its owner needs to hear.
    regular = steps if len(gaps) > len(steps) / 4 else steps[steps <= MAX_GAP_S]
    return {
        "samples": samples,
        "duration_s": round(float(steps.sum()), 6),
        "rate_hz": round(float(1 / regular.mean()), 3) if steps.size else 0.0,
        "invalid_rows": len(time) - samples,
        "duplicates": samples - len(stamps),
        "gaps": len(gaps),
        "gap_s": round(float(gaps.sum()), 6),
    }


def timing_problem(quality: dict[str, float]) -> str:
    """Why the method cannot use a recording with this timing; empty if it can."""
    if quality["samples"] - quality["duplicates"] > 1 and quality["rate_hz"] < 0.98 * MIN_RATE_HZ:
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
