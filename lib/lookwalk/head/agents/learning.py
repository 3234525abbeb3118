"""Fit the lifelike agent: a switching autoregression for each person and action, by EM.

Nobody's fit depends on anyone else's data, so leaving a person out needs no new fit.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk.head.agents.individuals import PITCH_LAGS, STATE_COUNT, YAW_LAGS, Axis, Individual
from lookwalk.head.cleaning import Cleaning, cleaning_of, unfiltered_yaw
from lookwalk.head.cohort import RATE_HZ, require_variables, stretches

ROUNDS, MOST_SAMPLES = 25, 3600
RANGE_PERCENTILE, FAR_PERCENTILE, NEAR_SHARE = 1, 80, 0.1
# The priors, each as a number of made-up observations. They let a minute of data suffice.
LAG_PRIOR, PULL_PRIOR, CHANGE_PRIOR, ZONE_PRIOR = 2.0, 0.1, 0.02, 5.0
LEAST_DEG = 1e-3
ENVELOPE = np.hanning(9)
WEIGHTS_SUM = 1000


@dataclass(frozen=True)
class _Steps:
    """Each move of an angle, the terms that predict it, and where it began."""

    moves: np.ndarray
    terms: np.ndarray
    products: np.ndarray
    offsets: np.ndarray
    limits: dict[str, float]


def fit_individuals(cohort: xr.Dataset) -> dict[tuple[str, str], Individual]:
    """For each participant and action, from at most six minutes shared among their sessions.

    It is fitted to yaw before the low-pass filter, so that an agent can be cleaned like a person.
    """
    require_variables(cohort, "clean", "yaw")
    cleaning = cleaning_of(cohort)
    yaw, (starts, lengths, owners) = unfiltered_yaw(cohort), stretches(cohort)
    pitch = cohort["pitch"].values if "pitch" in cohort else np.full(len(yaw), np.nan)
    names = {name: cohort[name].values[owners] for name in ("participant", "action")}
    table = pd.DataFrame(names | {"start": starts, "length": lengths})
    individuals = {}
    for key, own in table[lengths > 1].groupby(list(names), sort=False):
        kept = np.ceil(own["length"] * min(MOST_SAMPLES / own["length"].sum(), 1)).clip(lower=2)
        parts = [slice(x, x + int(n)) for x, n in zip(own["start"], kept, strict=True)]
        individuals[key] = _fit([yaw[x] for x in parts], [pitch[x] for x in parts], cleaning)
    return individuals


def _fit(yaws: list[np.ndarray], pitches: list[np.ndarray], cleaning: Cleaning) -> Individual:
    from lookwalk.head.agents.kernels import infer_states

    # Just under an artifact, or the last digit would decide whether the fastest move is one.
    most_deg = 0.99 * cleaning.artifact_speed_deg_s / RATE_HZ
    steps = _steps(yaws, YAW_LAGS, most_deg)
    far_deg = _rounded(np.percentile(np.abs(steps.offsets), FAR_PERCENTILE))
    zones = (np.abs(steps.offsets) > far_deg).astype(np.intp)
    envelope = np.sqrt(np.convolve(steps.moves**2, ENVELOPE)[4:-4])
    growth = np.diff(envelope, prepend=envelope[0])
    belief = _first_guess(envelope, growth)
    counts = np.array([belief[:-1].T @ belief[1:] / 2] * 2)
    variance = _mean_by(belief, steps.moves**2) / 5 + LEAST_DEG**2
    for _ in range(ROUNDS):
        weights, variance, errors = _regress(steps, belief, variance)
        changes = _changes(counts, variance)
        belief, counts = infer_states(errors, variance, changes, zones)
    order = _name_states(belief, envelope, growth)
    near, far = (tuple(map(_whole_weights, each[order][:, order])) for each in changes)
    return Individual(
        recorded_s=len(steps.moves) / RATE_HZ,
        speed_deg_s=_rounded(np.abs(steps.moves).mean() * RATE_HZ),
        far_deg=far_deg,
        shares=_whole_weights(belief.mean(axis=0)[order]),
        near=near,
        far=far,
        yaw=_axis(steps, weights[order], variance[order]),
        pitch=_fit_pitch(pitches, belief[:, order], most_deg),
    )


def _steps(angles: list[np.ndarray], lags: int, most_deg: float) -> _Steps:
    centre = np.median(np.concatenate(angles))
    offsets = np.concatenate([each[:-1] for each in angles]) - centre
    low, high = np.percentile(offsets, [RANGE_PERCENTILE, 100 - RANGE_PERCENTILE])
    near = max(NEAR_SHARE * offsets.std(), LEAST_DEG)
    padded = (np.pad(np.diff(each).clip(-most_deg, most_deg), (lags, 0)) for each in angles)
    windows = np.vstack([np.lib.stride_tricks.sliding_window_view(x, lags + 1) for x in padded])
    held, moves = offsets.clip(low, high), windows[:, -1]
    terms = np.column_stack([held, held / np.hypot(held, near), windows[:, -2::-1]])
    limits = {"centre_deg": centre, "low_deg": min(low, 0), "high_deg": max(high, 0)}
    limits |= {"near_deg": near, "step_deg": np.abs(moves).max()}
    products = (terms[:, :, None] * terms[:, None]).reshape(len(terms), -1)
    return _Steps(moves, terms, products, offsets, limits)


def _first_guess(envelope: np.ndarray, growth: np.ndarray) -> np.ndarray:
    """By quartile of activity, with the upper two split by whether it is growing."""
    quartile = 4 * envelope.argsort(kind="stable").argsort() // len(envelope)
    return np.eye(STATE_COUNT)[np.where(quartile < 2, quartile, 2 * quartile - 1 - (growth > 0))]


def _mean_by(belief: np.ndarray, values: np.ndarray) -> np.ndarray:
    return values @ belief / (belief.sum(axis=0) + 1e-9)


def _regress(
    steps: _Steps, belief: np.ndarray, variance: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each state's ridge regression: its weights, its variance, and its squared errors."""
    count = steps.terms.shape[1]
    # Older moves are shrunk more.
    ridge = LAG_PRIOR * np.outer(variance, np.arange(-1, count - 1))
    ridge[:, :2] = PULL_PRIOR * np.array([(steps.limits["near_deg"] / NEAR_SHARE) ** 2, 1])
    normal = (belief.T @ steps.products).reshape(-1, count, count)
    sums = (belief.T * steps.moves) @ steps.terms
    weights = np.linalg.solve(normal + ridge[:, None] * np.eye(count), sums[..., None])[..., 0]
    errors = (steps.moves[:, None] - steps.terms @ weights.T) ** 2
    variance = (np.einsum("ts,ts->s", belief, errors) + variance) / (belief.sum(axis=0) + 1)
    return weights, variance + LEAST_DEG**2, errors


def _changes(counts: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """Each zone leans on both, and both on the idea that like states follow one another."""
    likeness = np.minimum.outer(variance, variance) / np.maximum.outer(variance, variance)
    pooled = counts.sum(axis=0) + CHANGE_PRIOR * likeness
    zoned = counts + ZONE_PRIOR * pooled / pooled.sum(axis=1, keepdims=True)
    return zoned / zoned.sum(axis=2, keepdims=True)


def _name_states(belief: np.ndarray, envelope: np.ndarray, growth: np.ndarray) -> np.ndarray:
    """The order of `LIFELIKE_STATES`: by activity, and in the upper pairs by its growth."""
    order, rising = np.argsort(_mean_by(belief, envelope), kind="stable"), _mean_by(belief, growth)
    for pair in (order[2:4], order[4:]):
        pair[:] = pair[np.argsort(-rising[pair], kind="stable")]
    return order


def _fit_pitch(pitches: list[np.ndarray], belief: np.ndarray, most_deg: float) -> Axis | None:
    """It shares yaw's states. A sensor's mounting sets its zero and its sign, so it has neither."""
    has_pitch = [bool(np.isfinite(each).all()) for each in pitches]
    if not any(has_pitch):
        return None
    belief = belief[np.repeat(has_pitch, [len(each) - 1 for each in pitches])]
    centred = [x.astype(float) - np.median(x) for x in pitches if np.isfinite(x).all()]
    steps = _steps(centred, PITCH_LAGS, most_deg)
    variance = np.full(STATE_COUNT, np.mean(steps.moves**2) + LEAST_DEG**2)
    for _ in range(3):
        weights, variance, _ = _regress(steps, belief, variance)
    reach = max(-steps.limits["low_deg"], steps.limits["high_deg"])
    return _axis(steps, weights, variance, centre_deg=0, low_deg=-reach, high_deg=reach)


def _axis(steps: _Steps, weights: np.ndarray, variance: np.ndarray, **limits: float) -> Axis:
    # Rounding the running sum keeps the lags' total, on which a long movement depends.
    lags = np.diff(weights[:, 2:].cumsum(axis=1).round(2), prepend=0).round(2) + 0.0
    states = tuple(
        (_rounded(noise), *(_rounded(x, 2) for x in row[:2]), *own)
        for noise, row, own in zip(np.sqrt(variance), weights, lags.tolist(), strict=True)
    )
    return Axis(**{name: _rounded(x) for name, x in (steps.limits | limits).items()}, states=states)


def _rounded(value: float, digits: int = 3) -> float:
    return round(float(f"{value:.{digits}g}"), 6) + 0.0


def _whole_weights(shares: np.ndarray) -> tuple[int, ...]:
    return tuple(np.diff(np.rint(WEIGHTS_SUM * shares.cumsum()), prepend=0).astype(int).tolist())
