import numpy as np
import pytest
from scipy.optimize import least_squares

from lookwalk._core.least_squares import banded_gauss_newton, smooth_hinge


@pytest.mark.parametrize("seed", range(3))
def test_the_minimum_is_that_of_a_dense_solver(seed):
    targets = np.random.default_rng(seed).uniform(-0.5, 0.5, (2, 20))
    stiffness = {1: [0.5, 1.0], 2: 2.0}

    def residuals(unknowns):
        first, second = unknowns.T
        return np.array([np.sin(first) + 0.3 * second, second + 0.2 * first**2]) - targets

    def all_residuals(flat):
        unknowns = flat.reshape(20, 2)
        roughness = [weight * np.diff(unknowns, n, axis=0) for n, weight in stiffness.items()]
        return np.concatenate([part.ravel() for part in (residuals(unknowns), *roughness)])

    expected = least_squares(all_residuals, np.zeros(40), ftol=1e-14).x.reshape(20, 2)
    solved = banded_gauss_newton(residuals, np.zeros((20, 2)), stiffness, iterations=50)
    assert solved == pytest.approx(expected, abs=1e-5)


def test_the_hinge_is_exact_away_from_its_corner_and_has_no_kink():
    excess = np.linspace(-1, 1, 2001)
    hinge = smooth_hinge(excess, width=0.1)
    away = np.abs(excess) >= 0.2
    assert hinge[away] == pytest.approx(np.maximum(excess, 0)[away])
    assert np.abs(np.diff(np.gradient(hinge, excess))).max() < 0.003
