import pytest

from lookwalk.body import StanceProblem
from motion_files import MASS_KG, SQUATS, stances

pytestmark = pytest.mark.filterwarnings("error::lookwalk.InputWarning")


def test_plates_that_read_too_little_for_a_while_mean_a_seat():
    trial = SQUATS.copy(deep=True)
    trial["plate_force"][100:200] *= 0.3
    table = stances(trial, mass_kg=MASS_KG)
    assert table["cause"].tolist() == [StanceProblem.EXTERNAL_SUPPORT] * 2
    assert table["problem"].tolist() == ["shares the weight with a seat or rail"] * 2
