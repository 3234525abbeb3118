"""Least squares for smooth curves whose other costs each involve a single sample."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import ArrayLike

NUDGE = 1e-6
SETTLED = 1e-6


def smooth_hinge(excess: np.ndarray, softness: float) -> np.ndarray:
    """About max(excess, 0), rounded over `softness` so that Newton's steps see a limit coming."""
    near = np.minimum(np.maximum(excess + 2 * softness, 0), 4 * softness)
    return near * near / (8 * softness) + np.maximum(excess - 2 * softness, 0)


def banded_gauss_newton(
    residuals: Callable[[np.ndarray], np.ndarray],
    start: np.ndarray,
    stiffness: Mapping[int, ArrayLike],
    rounds: int,
) -> np.ndarray:
    """Minimise the squares of the residuals, and of each order of difference times its stiffness.

    `start` is by sample and unknown, and `residuals` gives a column for each sample. The equations
    are banded, so the cost is linear in the length.
    """
    from scipy.linalg import solveh_banded

    count, width = start.shape
    weights = {n: np.broadcast_to(np.square(x), width) for n, x in stiffness.items() if n < count}
    bending = np.zeros((width * max(*weights, 1) + 1, count, width))
    for order, weight in weights.items():
        taps = np.diff(np.eye(order + 1), order)[:, 0]
        for first, second in zip(*np.triu_indices(order + 1), strict=True):
            rows = slice(first, count - order + first)
            bending[(second - first) * width, rows] += taps[first] * taps[second] * weight
    values, pace, last = start.astype(float), np.ones(count), np.zeros(start.shape)
    for _ in range(rounds):
        now = residuals(values)
        slopes = np.array([residuals(values + NUDGE * x) - now for x in np.eye(width)]) / NUDGE
        gradient, bands = np.einsum("krn,rn->nk", slopes, now), bending.copy()
        for order, weight in weights.items():
            bent = np.pad(np.diff(values, order, axis=0), [(order, order), (0, 0)])
            gradient += (-1) ** order * weight * np.diff(bent, order, axis=0)
        for lag in range(width):
            pairs = slopes[: width - lag], slopes[lag:]
            bands[lag, :, : width - lag] += np.einsum("krn,krn->nk", *pairs)
        bands[0] += 1e-9
        step = solveh_banded(bands.reshape(len(bands), -1), gradient.ravel(), lower=True)
        step = step.reshape(start.shape)
        pace = _pace(pace, step, last)
        values, last = values - pace[:, None] * step, step
        if np.abs(step).max() < SETTLED:
            break
    return values


def _pace(pace: np.ndarray, step: np.ndarray, last: np.ndarray) -> np.ndarray:
    """Shorten steps where they swing to and fro, without holding back the rest of a long curve."""
    from scipy.ndimage import gaussian_filter1d

    against, size = (gaussian_filter1d((x * last).sum(axis=1), 12) for x in (-step, last))
    swing = np.clip(against / (size + 1e-18), -0.3, 1)
    return np.clip(gaussian_filter1d(pace / (1 + swing), 6), 0.1, 1)
