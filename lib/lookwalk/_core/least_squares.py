"""Gauss-Newton least squares for smooth curves, such as a route or a leg's joint angles."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import ArrayLike

FINITE_DIFFERENCE_STEP = 1e-6
CONVERGED_STEP = 1e-6
# Added to the diagonal, so that an unknown which no cost depends on leaves it positive definite.
REGULARISATION = 1e-9
# The standard deviations over which oscillation is measured, and over which step lengths vary.
OSCILLATION_SIGMA_SAMPLES = 12
STEP_LENGTH_SIGMA_SAMPLES = 6
MIN_STEP_LENGTH = 0.1
# Where steps keep their direction, their length grows by up to 1 / (1 - this) an iteration.
MAX_STEP_RECOVERY = 0.3


def smooth_hinge(excess: np.ndarray, width: float) -> np.ndarray:
    """Give ``max(excess, 0)`` with its corner rounded, so that a solver sees a limit coming.

    Parameters
    ----------
    excess
        How far a quantity is past its limit; negative within it.
    width
        In the same unit. The corner is a parabola from ``-2 * width`` to ``2 * width``.

    Returns
    -------
    numpy.ndarray
        Zero well within the limit, and `excess` well past it.

    Examples
    --------
    >>> smooth_hinge(np.array([-2.0, 0.0, 2.0]), width=1).tolist()
    [0.0, 0.5, 2.0]
    """
    into_corner = np.minimum(np.maximum(excess + 2 * width, 0), 4 * width)
    past_corner = np.maximum(excess - 2 * width, 0)
    return into_corner * into_corner / (8 * width) + past_corner


def banded_gauss_newton(
    residuals: Callable[[np.ndarray], np.ndarray],
    start: np.ndarray,
    stiffness: Mapping[int, ArrayLike],
    iterations: int,
) -> np.ndarray:
    """Find the smooth curves whose residuals are least.

    For unknowns ``q``, by sample, this minimises::

        sum(residuals(q) ** 2) + sum over n of sum((stiffness[n] * diff(q, n)) ** 2)

    Each residual depends on one sample only, and a difference on a few neighbours. The normal
    equations are therefore banded, and an iteration's cost is linear in the number of samples.

    Parameters
    ----------
    residuals
        From unknowns of shape (samples, unknowns) to weighted residuals, (residuals, samples).
    start
        The first guess, shape (samples, unknowns).
    stiffness
        For each order of difference along the samples, its weight: one, or one for each unknown.
    iterations
        The most to make. It stops sooner once no unknown moves.

    Returns
    -------
    numpy.ndarray
        The unknowns, shape (samples, unknowns).
    """
    from scipy.linalg import solveh_banded

    sample_count, unknown_count = start.shape
    smoothness_weights = {
        order: np.broadcast_to(np.square(weight), unknown_count)
        for order, weight in stiffness.items()
        if order < sample_count
    }
    smoothness_hessian = _smoothness_hessian(smoothness_weights, sample_count, unknown_count)

    unknowns = start.astype(float)
    step_length = np.ones(sample_count)
    previous_step = np.zeros(start.shape)
    for _ in range(iterations):
        residual = residuals(unknowns)
        jacobian = np.empty((unknown_count, *residual.shape))  # (unknowns, residuals, samples)
        # Samples are independent, so one evaluation perturbs an unknown at all of them at once.
        perturbations = FINITE_DIFFERENCE_STEP * np.eye(unknown_count)
        for unknown, perturbation in enumerate(perturbations):
            change = residuals(unknowns + perturbation) - residual
            jacobian[unknown] = change / FINITE_DIFFERENCE_STEP

        gradient = np.einsum("urs,rs->su", jacobian, residual)
        for order, weight in smoothness_weights.items():
            gradient += _smoothness_gradient(unknowns, order, weight)
        hessian = _add_gauss_newton_term(smoothness_hessian, jacobian)
        del jacobian  # in a long walk it is most of the memory
        step = solveh_banded(hessian.reshape(len(hessian), -1), gradient.ravel(), lower=True)
        step = step.reshape(start.shape)

        step_length = _adapt_step_length(step_length, step, previous_step)
        unknowns = unknowns - step_length[:, None] * step
        previous_step = step
        if np.abs(step).max() < CONVERGED_STEP:
            break
    return unknowns


def _smoothness_hessian(
    weights: dict[int, np.ndarray], sample_count: int, unknown_count: int
) -> np.ndarray:
    """The sum of ``weight * D.T @ D`` over difference operators ``D``, in lower banded form.

    The shape is (bands, samples, unknowns). The unknowns of a sample are adjacent in the matrix, so
    the same unknown ``k`` samples later is in band ``k * unknown_count``.
    """
    band_count = unknown_count * max(*weights, 1) + 1
    bands = np.zeros((band_count, sample_count, unknown_count))
    for order, weight in weights.items():
        stencil = np.diff(np.eye(order + 1), order)[:, 0]  # such as 1, -2, 1
        for first, second in zip(*np.triu_indices(order + 1), strict=True):
            band = (second - first) * unknown_count
            samples = slice(first, sample_count - order + first)
            bands[band, samples] += stencil[first] * stencil[second] * weight
    return bands


def _smoothness_gradient(unknowns: np.ndarray, order: int, weight: np.ndarray) -> np.ndarray:
    """``weight * D.T @ D @ unknowns``. ``D.T`` is a difference again, of a zero-padded signal."""
    differences = np.diff(unknowns, order, axis=0)
    padded = np.pad(differences, [(order, order), (0, 0)])
    return (-1) ** order * weight * np.diff(padded, order, axis=0)


def _add_gauss_newton_term(smoothness_hessian: np.ndarray, jacobian: np.ndarray) -> np.ndarray:
    """The banded Hessian with ``J.T @ J`` added, which couples only the unknowns of one sample."""
    unknown_count = len(jacobian)
    hessian = smoothness_hessian.copy()
    for band in range(unknown_count):
        pair_count = unknown_count - band
        products = np.einsum("urs,urs->su", jacobian[:pair_count], jacobian[band:])
        hessian[band, :, :pair_count] += products
    hessian[0] += REGULARISATION
    return hessian


def _adapt_step_length(
    step_length: np.ndarray, step: np.ndarray, previous_step: np.ndarray
) -> np.ndarray:
    """Damp the steps where they oscillate, without holding back the rest of a long curve."""
    from scipy.ndimage import gaussian_filter1d

    def local_product(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return gaussian_filter1d((first * second).sum(axis=1), OSCILLATION_SIGMA_SAMPLES)

    # 1 where this step undoes the last, and negative where it goes on in the same direction.
    previous_size = local_product(previous_step, previous_step) + 1e-18
    reversal = local_product(-step, previous_step) / previous_size
    adapted = step_length / (1 + np.clip(reversal, -MAX_STEP_RECOVERY, 1))
    return np.clip(gaussian_filter1d(adapted, STEP_LENGTH_SIGMA_SAMPLES), MIN_STEP_LENGTH, 1)
