import numpy as np
import pytest

from lookwalk import InputWarning
from motion_files import assert_true_moments, markers, write_trc

pytestmark = pytest.mark.filterwarnings("error::lookwalk.InputWarning")


@pytest.mark.parametrize("blank", [0, np.nan])
def test_short_gaps_are_filled_and_long_ones_reported(trc, mot, blank):
    points = markers()
    points["LHEE"][40:50] = points["RASI"][100:108] = blank
    assert_true_moments(write_trc(trc, points), mot)
    points["LPSI"][60:160] = points["RWRA"][:50] = blank
    with pytest.warns(InputWarning, match=r"LPSI \(0.60-1.59 s\), RWRA \(0.00-0.49 s\)"):
        assert_true_moments(write_trc(trc, points), mot)


def test_a_long_gap_in_a_leg_shortens_the_trial(trc, mot):
    points = markers()
    points["LTOE"][50:100] = 0
    with pytest.warns(InputWarning, match="only 1.00-3.00 s of 0.00-3.00 s"):
        assert_true_moments(write_trc(trc, points), mot)
