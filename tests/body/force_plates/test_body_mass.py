import numpy as np
import pytest

from lookwalk import InputError, InputWarning, body
from lookwalk.body import StanceProblem
from motion_files import (
    MASS_KG,
    SQUATS,
    markers,
    moments,
    stances,
    write_c3d,
    write_mot,
    write_trc,
)

pytestmark = pytest.mark.filterwarnings("error::lookwalk.InputWarning")

LOAD_KG = 40
LOADED = (MASS_KG + LOAD_KG) / MASS_KG


def squats(trc, mot, force=1.0, **files):
    return body.read_trial(write_trc(trc), forces=write_mot(mot, force=force), **files)


def person(trial, **stated):
    skeleton, _ = body.fit_body(trial, **stated)
    return skeleton.mass_kg, skeleton.mass_from, skeleton.load_kg


def about(mass_kg, source, load_kg):
    return pytest.approx(mass_kg, abs=0.1), source, pytest.approx(load_kg, abs=0.1)


def write_static(path, mass_kg, cop_y_m=0.0):
    """Standing with this mass on one plate, in a file that states none."""
    standing = {label: np.repeat(track[:1], 50, axis=0) for label, track in markers().items()}
    channels = np.tile(
        mass_kg * body.GRAVITY_M_S2 * np.array([0, 0, -1, cop_y_m, 0.02, 0]), (50, 1)
    )
    group = {
        "USED": np.array([1]),
        "TYPE": np.array([2]),
        "CORNERS": 300.0 * np.array([[1, -1, -1, 1], [-1, -1, 1, 1], [0, 0, 0, 0]])[..., None],
        "ORIGIN": np.zeros((3, 1)),
        "CHANNEL": np.arange(1, 7)[:, None],
    }
    return write_c3d(path, standing, plates=(group, channels, ["N"] * 3 + ["Nm"] * 3), mass_kg=0.0)


def test_what_the_plates_read_beyond_a_stated_mass_is_a_load(trc, mot):
    trial = squats(trc, mot, LOADED)
    with pytest.warns(InputWarning, match="other 40.0 kg is taken to be a carried load"):
        assert person(trial, mass_kg=MASS_KG) == about(MASS_KG, "given", LOAD_KG)
    assert person(trial, load_kg=LOAD_KG) == about(MASS_KG, "plates", LOAD_KG)
    with pytest.warns(InputWarning, match="If that includes a load, give mass_kg"):
        body.fit_body(trial)


def test_a_load_adds_its_own_force_to_the_legs_and_no_mass(trc, mot):
    unloaded = moments(squats(trc, mot))
    skeleton, raw = body.fit_body(SQUATS)
    motion = body.filter_motion(raw)
    own_weight = body.to_anatomical(body.inverse_dynamics(skeleton, motion), motion)["extension"]
    expected = unloaded + (LOADED - 1) * (unloaded - own_weight)
    loaded = moments(squats(trc, mot, LOADED), mass_kg=MASS_KG, load_kg=LOAD_KG)
    assert abs(loaded - expected).max() < 0.1


def test_a_stated_load_is_in_the_estimated_force(trc):
    skeleton, raw = body.fit_body(body.read_trial(write_trc(trc)), mass_kg=MASS_KG, load_kg=20)
    motion = body.filter_motion(raw)
    ground = body.estimate_ground_force(skeleton, motion, body.find_contacts(skeleton, motion))
    weight_n = ground["force"].sel(space="z").sum("load").mean().item()
    assert weight_n / body.GRAVITY_M_S2 == pytest.approx(MASS_KG + 20, abs=0.2)


def test_a_load_that_is_picked_up_is_no_sign_of_a_seat(trc, mot):
    trial = squats(trc, mot)
    trial["plate_force"][150:] *= LOADED
    with pytest.warns(InputWarning, match="carried load"):
        assert set(stances(trial, mass_kg=MASS_KG)["cause"]) == {StanceProblem.NONE}


def test_a_static_trial_outranks_the_trials_plates(trc, mot, tmp_path):
    weighed = write_static(tmp_path / "weighed.c3d", MASS_KG)
    with pytest.warns(InputWarning, match="carried load"):
        assert person(squats(trc, mot, LOADED, static=weighed)) == about(MASS_KG, "static", LOAD_KG)
    stating = write_c3d(tmp_path / "stating.c3d")
    with pytest.warns(InputWarning, match="carried load"):
        assert person(squats(trc, mot, LOADED, static=stating)) == about(MASS_KG, "file", LOAD_KG)


def test_a_static_trial_with_one_foot_on_the_plate_weighs_nobody(trc, mot, tmp_path):
    static = write_static(tmp_path / "static.c3d", MASS_KG / 2, cop_y_m=0.08)
    assert person(squats(trc, mot, static=static)) == about(MASS_KG, "plates", 0)


def test_a_mass_in_pounds_gives_the_loads_of_the_same_in_kilograms(trc, mot):
    trial = squats(trc, mot)
    with pytest.warns(InputWarning, match="141.1 is taken to be in pounds: 64.0 kg"):
        assert abs(moments(trial, mass_kg=141.1) - moments(trial)).max() < 0.05


@pytest.mark.parametrize(
    ("force", "mass_kg", "message"),
    [
        (1, 90, "mass_kg is 90 kg, but the plates read 64.0 kg.*load_kg to -26"),
        (1, 10.1, "mass_kg is 10.1 kg, but the plates read 64.0 kg"),
        (1 / 4.448, MASS_KG, "plates read 14.4 kg.*in newtons"),
        (4.448, MASS_KG, "plates read 284.. kg.*in newtons"),
        (1 / 4.448, None, "14.4 kg at 1.70 m is a body mass index of 5.0"),
    ],
)
def test_a_mass_that_the_plates_rule_out_is_asked_for(trc, mot, force, mass_kg, message):
    with pytest.raises(InputError, match=message):
        body.fit_body(squats(trc, mot, force), mass_kg=mass_kg)


def test_a_small_disagreement_keeps_the_stated_mass(trc, mot):
    with pytest.warns(InputWarning, match="the mass is 71 kg, but the plates read 64.0 kg"):
        assert person(squats(trc, mot), mass_kg=71) == (71, "given", 0)


def test_a_harness_is_stated_or_shown_by_the_static_trial(trc, mot, tmp_path):
    table = stances(squats(trc, mot, 0.8), mass_kg=MASS_KG, load_kg=-0.2 * MASS_KG)
    assert set(table["cause"]) == {StanceProblem.EXTERNAL_SUPPORT}
    trial = squats(trc, mot, 0.8, static=write_static(tmp_path / "static.c3d", MASS_KG))
    with pytest.warns(InputWarning, match="harness"):
        assert person(trial) == about(MASS_KG, "static", -0.2 * MASS_KG)


def test_a_person_with_both_feet_on_one_plate_is_weighed():
    trial = SQUATS.isel(plate=[0]).assign(
        plate_force=SQUATS["plate_force"].sum("plate", keepdims=True),
        plate_point=SQUATS["plate_point"].mean("plate", keepdims=True),
    )
    skeleton, _ = body.fit_body(trial)
    assert (skeleton.mass_kg, skeleton.mass_from) == (pytest.approx(MASS_KG, abs=0.5), "plates")
