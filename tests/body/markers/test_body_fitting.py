import pytest

from lookwalk import InputWarning, body
from motion_files import HEIGHT_M, MASS_KG, markers, write_trc

pytestmark = pytest.mark.filterwarnings("error::lookwalk.InputWarning")


def test_mass_and_height_are_measured_when_nothing_states_them(trc, mot):
    skeleton, _ = body.fit_body(body.read_trial(write_trc(trc), forces=mot))
    assert (skeleton.mass_from, skeleton.height_from) == ("plates", "bones")
    assert (skeleton.mass_kg, skeleton.height_m) == pytest.approx((MASS_KG, HEIGHT_M), rel=0.005)
    with pytest.warns(InputWarning, match="plates read 64.0 kg"):
        body.fit_body(body.read_trial(trc, forces=mot), mass_kg=141)
    with pytest.warns(InputWarning, match="kg is assumed"):
        body.fit_body(body.read_trial(trc))


def test_a_body_that_its_feet_cannot_balance_warns_without_plates(trc):
    body.fit_body(body.read_trial(write_trc(trc)), mass_kg=MASS_KG)
    leaning_back = {label: track - track[:, 2:] * [0.3, 0, 0] for label, track in markers().items()}
    with pytest.warns(InputWarning, match="feet alone cannot balance the body at 0.00-"):
        body.fit_body(body.read_trial(write_trc(trc, leaning_back)), mass_kg=MASS_KG)
