import numpy as np

from head_cases import MINUTE_S
from lookwalk import head
from support import cohort_of


def test_rounding_is_no_movement():
    windows = head.measure_windows(cohort_of(30 + 1e-13 * (-1) ** np.arange(60)))
    assert windows["extrema"].values.tolist() == [0] * 7


def test_small_swings_can_be_ignored():
    cohort = cohort_of(30 * np.sin(2 * np.pi * MINUTE_S / 20) + 0.4 * (-1) ** np.arange(600))
    assert head.measure_windows(cohort).sizes["extremum"] > 100
    kept = head.measure_windows(cohort, head.Segmentation(min_extremum_deg=2))["extremum_sample"]
    np.testing.assert_allclose(kept, np.arange(50, 600, 100), atol=1)
