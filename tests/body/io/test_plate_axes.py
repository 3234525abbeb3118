import numpy as np
import pytest

from lookwalk import InputError, body
from motion_files import SQUATS, Z_UP, markers, write_mot, write_trc

pytestmark = pytest.mark.filterwarnings("error::lookwalk.InputWarning")

AWAY = np.array([2.0, 1.0, 0])


def test_forces_that_do_not_belong_are_refused(trc, mot):
    write_trc(trc)
    with pytest.raises(InputError, match=r"along \+Z, but the markers' up axis is \+Y"):
        body.read_trial(trc, forces=write_mot(mot, axes=Z_UP))
    with pytest.raises(InputError, match="same trial"):
        body.read_trial(trc, forces=write_mot(mot, delay_s=10))
    with pytest.raises(InputError, match="not a MOT or STO file"):
        body.read_trial(trc, forces=trc)
    with pytest.raises(InputError, match="this is a MOT or STO file"):
        body.read_trial(mot)


def twisting_squats():
    """The squats' plates with a free moment, away from the laboratory's origin."""
    return SQUATS.assign(
        plate_point=SQUATS["plate_point"] + AWAY,
        plate_torque=SQUATS["plate_torque"] + np.array([0, 0, 1.5]),
    )


def assert_same_plates(trc, mot):
    trial = body.read_trial(write_trc(trc, {x: y + AWAY for x, y in markers().items()}), forces=mot)
    for signal in ("plate_force", "plate_point", "plate_torque"):
        assert trial[signal].to_numpy() == pytest.approx(twisting_squats()[signal].data, abs=1e-3)


@pytest.mark.parametrize(("point", "torque"), [(1, 1), (1, 1000), (1000, 1), (1000, 1000)])
def test_points_and_moments_may_each_be_in_millimetres(trc, mot, point, torque):
    assert_same_plates(trc, write_mot(mot, trial=twisting_squats(), point=point, torque=torque))


@pytest.mark.parametrize("keeps_cop", [True, False])
@pytest.mark.parametrize("fixed_point", [[0, 0, 0], [2.1, 0.9, 0]])
def test_moments_may_be_about_a_fixed_point(trc, mot, keeps_cop, fixed_point):
    trial, fixed = twisting_squats(), np.array(fixed_point) + 1e-3 * np.array([1, 0, 0])
    cop = trial["plate_point"]
    trial["plate_torque"] = trial["plate_torque"] + np.cross(cop - fixed, trial["plate_force"])
    trial["plate_point"] = cop if keeps_cop else 0 * cop + fixed
    assert_same_plates(trc, write_mot(mot, trial=trial))


def test_each_plate_has_its_own_sign(trc, mot):
    trial, signs = twisting_squats(), np.array([[1], [-1]])
    for signal in ("plate_force", "plate_torque"):
        trial[signal] = trial[signal] * signs
    assert_same_plates(trc, write_mot(mot, trial=trial))


def test_the_columns_of_opensims_own_converter_are_read(trc, mot):
    write_mot(mot, trial=twisting_squats(), name="{kind}{plate}_{axis}")
    header, rows = mot.read_text().split("endheader")
    mot.write_text(header + "endheader" + rows.translate(str.maketrans("vxyz", "f123")))
    assert_same_plates(trc, mot)
