import numpy as np
import pandas as pd
import pytest

from lookwalk import stats

# Cushny and Peebles' hours of extra sleep, as in Student (1908): drug 2 minus drug 1.
SLEEP = [1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4]


def test_the_interval_of_students_sleep_data():
    assert stats.mean_interval([*SLEEP, np.nan]) == pytest.approx((1.58, 0.7001, 2.4599), abs=1e-4)


def test_skewed_differences_get_wilcoxon():
    result = stats.paired_test(SLEEP)
    assert (result["test"], result["effect_kind"], result["effect_size"]) == ("wilcoxon", "r_rb", 1)
    assert result["p"] == pytest.approx(2 / 2**9)


def test_normal_differences_get_a_t_test():
    result = stats.paired_test([1, 2, 3])
    assert (result["test"], result["effect_kind"], result["effect_size"]) == ("paired_t", "d_z", 2)
    # With two degrees of freedom, p = 1 - t / sqrt(2 + t^2), and here t^2 = 12.
    assert result["p"] == pytest.approx(1 - np.sqrt(12 / 14))


@pytest.mark.parametrize("differences", [[], [1, np.nan, 2], [0, 0, 0, 0], [1e-17] * 9])
def test_nothing_to_test(differences):
    result = stats.paired_test(differences)
    assert result["test"] == "none"
    assert np.isnan(result["p"])


def test_holm():
    adjusted = stats.holm(pd.Series([0.04, 0.01, np.nan, 0.03]))
    np.testing.assert_allclose(adjusted, [0.09, 0.04, np.nan, 0.09])
