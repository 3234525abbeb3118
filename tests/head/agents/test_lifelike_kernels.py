from itertools import product

import numpy as np

from lookwalk.head.agents.lifelike_kernels import forward_backward


def test_forward_backward_gives_the_sums_over_every_path():
    random = np.random.default_rng(0)
    squared_residuals = random.exponential(size=(4, 6))
    variance = random.uniform(0.2, 3, 6)
    transitions = random.dirichlet(np.ones(6), (2, 6))
    zone = np.array([0, 1, 1, 0])

    density = np.exp(-squared_residuals / variance / 2) / np.sqrt(variance)
    occupancy, counts = np.zeros((4, 6)), np.zeros((2, 6, 6))
    # A path has a state before the first tick, and then one at each tick.
    for path in map(np.array, product(range(6), repeat=5)):
        joint = (transitions[zone, path[:-1], path[1:]] * density[range(4), path[1:]]).prod()
        occupancy[range(4), path[1:]] += joint
        np.add.at(counts, (zone[1:], path[1:-1], path[2:]), joint)
    evidence = occupancy[0].sum()

    posterior, expected_counts = forward_backward(squared_residuals, variance, transitions, zone)
    np.testing.assert_allclose(posterior, occupancy / evidence, atol=1e-12)
    np.testing.assert_allclose(expected_counts, counts / evidence, atol=1e-12)
