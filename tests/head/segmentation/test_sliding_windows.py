import numpy as np
import pytest

from head_cases import MINUTE_S
from lookwalk import InputError, head
from support import cohort_of


def test_windows_of_a_ramp():
    windows = head.measure_windows(cohort_of(20 * MINUTE_S[:45]))
    assert windows["start"].values.tolist() == [0, 7, 15, 22, 30]
    np.testing.assert_allclose(windows["variance"], 4 * (15**2 - 1) / 12)
    np.testing.assert_allclose([windows["mean_speed"], windows["peak_speed"]], 20)
    assert not windows["extrema"].any()


def test_bad_settings_and_wrong_data(recordings):
    with pytest.raises(InputError, match="must be below rapid_percentile"):
        head.Segmentation(steady_percentile=90)
    with pytest.raises(InputError, match="longest continuous segment is 2 s"):
        head.measure_windows(cohort_of(MINUTE_S[:20]), head.Segmentation(state_window_s=5))
    with pytest.raises(InputError, match="pass the result of clean"):
        head.measure_windows(head.resample(recordings))
