import numpy as np
import pytest

from lookwalk import InputError, body
from lookwalk._core.rotations import Z
from lookwalk._core.signals import true_runs
from lookwalk.body import Support
from lookwalk.body.external_support import support_by_shortfall

ADULT = body.build_skeleton(mass_kg=70, height_m=1.75)
WEIGHT_N = 70 * 9.80665
TIME = np.arange(101) / 100


def held(*, lean, hip, knee):
    """A still posture with flat feet, from angles of flexion in degrees."""
    flexion = {"hip": hip, "knee": knee, "ankle": lean + knee - hip}
    angles = {
        f"{side}_{joint}": {"flexion": angle}
        for side in body.SIDES
        for joint, angle in flexion.items()
    }
    return body.pose(ADULT, TIME, angles_deg=angles | {"root": {"flexion": lean}})


SITTING = held(lean=0, hip=90, knee=90)
DEEP_SQUAT = held(lean=45, hip=135, knee=125)
LEANING = held(lean=25, hip=0, knee=0)


def estimate(motion, *known, **options):
    contacts = body.find_contacts(ADULT, motion)
    return body.estimate_ground_force(ADULT, motion, contacts, *known, **options)


def joint_loads(motion, ground):
    return body.to_anatomical(body.inverse_dynamics(ADULT, motion, ground), motion)


@pytest.mark.parametrize("model", ["full", "paper"])
@pytest.mark.parametrize(("motion", "support"), [(SITTING, Support.SEAT), (LEANING, Support.RAIL)])
def test_a_body_that_its_feet_cannot_balance_has_no_loads_and_says_why(motion, support, model):
    ground = estimate(motion, model=model)
    loads = joint_loads(motion, ground)
    knee = body.knee_contact(ADULT, loads, body.joint_angles(motion))
    for result in (ground, loads, knee):
        assert (result["support"] == support).all()
        assert result.drop_vars("support").to_dataarray().isnull().all()


def test_a_deep_squat_keeps_its_loads():
    ground = estimate(DEEP_SQUAT)
    assert (ground["support"] == Support.FEET).all()
    assert joint_loads(DEEP_SQUAT, ground)["extension"].sel(joint="left_knee").min() > 35


def test_a_seat_whose_force_is_known_leaves_the_rest_to_the_feet():
    seat = body.apply_force(SITTING, "pelvis", 0.8 * WEIGHT_N * Z)
    for ground in (estimate(SITTING, seat), estimate(SITTING, seat, all_forces_known=True)):
        assert ground["force"].sum("load")[:, 2].to_numpy() == pytest.approx(0.2 * WEIGHT_N)
    assert estimate(SITTING, all_forces_known=True)["force"].notnull().all()


@pytest.mark.parametrize(
    ("motion", "share", "known"),
    [
        (SITTING, 0.2, ["knee", "ankle"]),
        (LEANING, 0.8, ["hip", "knee", "ankle"]),
        (DEEP_SQUAT, 0.97, ["shoulder", "hip", "knee", "ankle"]),
    ],
)
def test_plates_give_the_loads_of_the_joints_between_them_and_the_support(motion, share, known):
    plates = estimate(motion, all_forces_known=True).drop_vars("support")
    plates["force"] *= share
    plates["is_measured"] = plates["force"].sel(space="z", drop=True) > 0
    support = support_by_shortfall(motion, plates, np.full(len(TIME), WEIGHT_N))
    ours = joint_loads(motion, plates.assign(support=("time", support)))["extension"]
    unmasked = joint_loads(motion, plates)["extension"]
    for joint in ("shoulder", "hip", "knee", "ankle"):
        expected = unmasked.sel(joint=f"left_{joint}").to_numpy() if joint in known else np.nan
        assert ours.sel(joint=f"left_{joint}").to_numpy() == pytest.approx(expected, nan_ok=True)


def test_a_light_hand_on_a_rail_is_found_though_it_lowered_the_weighed_mass():
    trial = body.synthesize_squats()
    on_rail = trial["plate_time"] > 2
    trial["plate_force"] = trial["plate_force"] * (1 - 0.14 * on_rail)
    skeleton, raw = body.fit_body(trial)
    motion = body.filter_motion(raw)
    plates, _ = body.assign_plates(trial, skeleton, motion, body.find_contacts(skeleton, motion))
    assert (plates["support"].sel(time=slice(0, 1.9)) == Support.FEET).all()
    assert (plates["support"].sel(time=slice(2.1, 4)) != Support.FEET).all()


def test_a_gap_that_no_support_explains_is_still_refused():
    ground = estimate(SITTING)
    ground["support"][50] = Support.FEET
    with pytest.raises(InputError, match=r"force is not a finite number at time 0\.5"):
        body.inverse_dynamics(ADULT, SITTING, ground)


@pytest.mark.filterwarnings("ignore::lookwalk.InputWarning")
def test_real_chair_rises_have_loads_from_seat_off_to_sitting_down(public_data):
    folder = public_data("opencap") / "subjA"
    trial = body.read_trial(
        folder / "STS1.trc", forces=folder / "STS1_grf.mot", static=folder / "static1.trc"
    )
    skeleton, raw = body.fit_body(trial, mass_kg=60)
    motion = body.filter_motion(raw)
    contacts = body.find_contacts(skeleton, motion)
    plates, _ = body.assign_plates(trial, skeleton, motion, contacts)
    ground = body.estimate_ground_force(skeleton, motion, contacts)
    measured, estimated = (true_runs(x["support"].values == Support.FEET) for x in (plates, ground))
    assert measured.shape == estimated.shape == (5, 2)
    assert np.abs(measured - estimated).max() <= 5
    on_plates = plates["force"].sum("load")[:, 2] / ground["force"].sum("load", skipna=False)[:, 2]
    assert on_plates.min() > 0.8
