from dataclasses import replace

import numpy as np
from scipy import stats

from head_cases import WALKING
from lookwalk.head.agents.behaviour_table import tabulate_behaviours


def test_published_dwell_is_gamma_and_calibrated_dwell_is_empirical():
    calibrated = replace(WALKING, dwell_s=(1.0, 5.0), dwell_counts=(3, 1))
    table = tabulate_behaviours([WALKING, calibrated])
    uniform = np.linspace(0.0105, 0.9905, 99)

    def dwell_s(behaviour, state):
        return table.sample_dwell_s(np.full(99, behaviour), np.full(99, state), uniform)

    gamma = stats.gamma((2.2 / 0.6) ** 2, scale=0.6**2 / 2.2)
    np.testing.assert_allclose(dwell_s(behaviour=0, state=0), gamma.ppf(uniform), rtol=1e-6)
    np.testing.assert_array_equal(dwell_s(behaviour=1, state=2), np.where(uniform < 0.75, 1, 5))
