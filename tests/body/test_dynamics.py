import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lookwalk import InputError, body
from lookwalk._core.bundled import bundled
from lookwalk.body.anatomy import JOINTS

G = 9.80665
ADULT = body.build_skeleton(mass_kg=70, height_m=1.75)
TIME = np.arange(101) / 100
people = st.builds(
    body.build_skeleton,
    mass_kg=st.floats(20, 150),
    height_m=st.floats(1.1, 2.1),
    sex=st.sampled_from(["", "female", "male"]),
)


@given(people)
def test_a_skeleton_has_its_mass_and_height_and_inertias_that_a_solid_can_have(skeleton):
    origins = body.pose(skeleton, [0])["position"][0]
    assert skeleton.sizes["segment"] == 22
    assert skeleton["mass"].sum() == pytest.approx(skeleton.mass_kg)
    assert (origins + skeleton["tip"]).sel(space="z").max() == pytest.approx(skeleton.height_m)
    assert (skeleton["inertia"].sum("space") > 2 * skeleton["inertia"].max("space")).all()
    centre = body.centre_of_mass(skeleton, body.pose(skeleton, [0]))[0] / skeleton.height_m
    assert 0.53 < centre.sel(space="z") < 0.58


@pytest.mark.parametrize("sex", ["female", "male"])
def test_split_segments_add_up_to_de_levas(sex):
    skeleton = body.build_skeleton(mass_kg=100, height_m=1.74, sex=sex)
    parts = skeleton.sel(segment=["chest", "upper_chest", "left_clavicle", "right_clavicle"])
    origins = body.pose(skeleton, [0])["position"][0]
    places = (origins + parts["centre"]).sel(segment=parts["segment"])
    centre = places.weighted(parts["mass"]).mean("segment")
    squares = (places - centre) ** 2
    inertia = (parts["inertia"] + parts["mass"] * (squares.sum("space") - squares)).sum("segment")
    length = parts["tip"].sel(segment=["chest", "upper_chest"], space="z").sum()
    table = pd.read_csv(bundled("data", "published", "body_segments.csv"), index_col=[0, 1])
    row = table.loc["upper_trunk", sex]
    assert parts["mass"].sum() == pytest.approx(row["mass_pct"], abs=0.01)
    assert 100 * (centre - origins.sel(segment="chest"))[2] / length == pytest.approx(
        row["centre_pct"]
    )
    radii = 100 * np.sqrt(inertia / parts["mass"].sum()) / length
    assert radii.to_numpy() == pytest.approx(row.iloc[-3:].to_numpy())


def test_our_table_agrees_with_another_transcription_of_de_leva(public_data):
    theirs = pd.read_csv(
        public_data("de_leva") / "BSP_ZdeLeva.txt", sep="\t", skiprows=2, header=None
    )
    theirs = theirs.set_index(theirs[0].str.strip()).loc[:, 3:]
    ours = pd.read_csv(bundled("data", "published", "body_segments.csv"), index_col=[0, 1])
    trunk = ["Head 2", "UpperTrunk 2", "MiddleTrunk", "LowerTrunk"]
    names = [*trunk, "UpperArm", "Forearm", "Hand", "Thigh", "Shank", "Foot"]
    for part, name in zip(ours.index.unique(0), names, strict=True):
        mass, centre, *radii = theirs.loc[name].to_numpy(float).reshape(5, 2)
        radii = [radii[2], radii[0], radii[1]] if name == "Foot" else radii
        expected = np.array([mass, 100 - centre if name in trunk else centre, *radii]).T
        assert ours.loc[part].to_numpy()[:, 1:] == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(4))
def test_loads_are_pinocchios_for_any_motion_and_external_forces(seed):
    pytest.importorskip("pinocchio")
    import pinocchio_peer as peer

    skeleton = body.build_skeleton(mass_kg=50 + 15 * seed, height_m=1.5 + seed / 8, sex="female")
    state, forces = peer.random_case(skeleton, 40, seed)
    ours = body.inverse_dynamics(skeleton, body.propagate(skeleton, state), forces)
    model = peer.build_model(skeleton)
    theirs = peer.world_loads(model, peer.rnea_inputs(model, state, forces))
    for name, expected in zip(("force", "torque"), theirs, strict=True):
        error = np.linalg.norm(ours[name] - expected, axis=-1) / np.linalg.norm(expected, axis=-1)
        assert error.max() < 1e-9


def test_a_body_in_free_fall_has_no_loads():
    falling = body.pose(ADULT, TIME, root_m=np.outer(-G * TIME**2 / 2, [0, 0, 1]))
    assert abs(body.inverse_dynamics(ADULT, falling).to_dataarray()).max() < 1e-7


def test_a_spinning_arm_pulls_on_its_shoulder_with_m_omega_squared_r():
    angles = {"root": {"external_rotation": 360 * TIME}, "left_shoulder": {"abduction": 90}}
    motion = body.pose(ADULT, TIME, angles_deg=angles)
    loads = body.to_anatomical(body.inverse_dynamics(ADULT, motion), motion)
    arm = ADULT.sel(segment=["left_upper_arm", "left_forearm", "left_hand"])
    radii = motion["position"][0].sel(space="y") - arm["centre"].sel(space="z")
    pull = float((arm["mass"] * radii).sum()) * (2 * np.pi) ** 2
    tension = -loads["compression"].sel(joint="left_shoulder")[1:-1]
    assert tension.to_numpy() == pytest.approx(pull, rel=1e-3)


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize(
    ("joint", "angle", "torque", "sign"),
    [
        ("hip", "flexion", "extension", -1),
        ("knee", "flexion", "extension", -1),
        ("elbow", "flexion", "extension", -1),
        ("ankle", "flexion", "extension", -1),
        ("hip", "abduction", "abduction", 1),
        ("shoulder", "abduction", "abduction", 1),
    ],
)
def test_holding_a_limb_up_takes_the_muscles_that_lift_it(side, joint, angle, torque, sign):
    motion = body.pose(ADULT, TIME[:5], angles_deg={f"{side}_{joint}": {angle: 40}})
    loads = body.to_anatomical(body.inverse_dynamics(ADULT, motion), motion)
    assert (sign * loads[torque].sel(joint=f"{side}_{joint}") > 0.1).all()


@pytest.mark.parametrize(
    ("joint", "angle", "segment", "axis", "sign"),
    [
        ("left_hip", "flexion", "left_shank", "x", 1),
        ("right_knee", "flexion", "right_foot", "x", -1),
        ("left_ankle", "flexion", "left_toes", "z", 1),
        ("right_hip", "abduction", "right_foot", "y", -1),
        ("right_hip", "external_rotation", "right_toes", "y", -1),
        ("lumbar", "flexion", "head", "x", 1),
    ],
)
def test_angles_move_segments_the_way_their_names_say(joint, angle, segment, axis, sign):
    moved = body.pose(ADULT, [0, 1], angles_deg={joint: {angle: [0, 30]}})["position"]
    assert sign * moved.sel(segment=segment, space=axis).diff("time").item() > 0.03


@given(st.sampled_from(JOINTS), st.floats(-170, 170), st.floats(-85, 85), st.floats(-170, 170))
def test_joint_angles_undo_pose(joint, flexion, abduction, rotation):
    angles = {"flexion": flexion, "abduction": abduction, "external_rotation": rotation}
    found = body.joint_angles(body.pose(ADULT, [0], angles_deg={joint: angles})).sel(joint=joint)
    assert {name: found[name].item() for name in angles} == pytest.approx(angles, abs=1e-8)


def test_dimensions_and_segments_may_come_in_any_order():
    motion = body.pose(ADULT, TIME, angles_deg={"left_hip": {"flexion": 30 * np.sin(5 * TIME)}})
    shuffled = motion.sortby("segment").transpose("space", "quaternion", "segment", "time")
    loads = body.inverse_dynamics(ADULT.sortby("segment"), shuffled)
    assert loads.equals(body.inverse_dynamics(ADULT, motion))


STILL = body.pose(ADULT, TIME)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([STILL.isel(time=slice(3))], "at least 5 frames"),
        ([STILL.drop_isel(time=7)], "evenly spaced"),
        ([STILL.drop_sel(segment="head")], "lacks the segments head"),
        ([STILL.drop_vars("rotation")], r"Expected rotation\(time"),
        ([STILL.where(STILL.time != 0.5)], "not a finite number at time 0.5, segment pelvis"),
        ([STILL.assign(rotation=2 * STILL.rotation)], "unit quaternions"),
        ([STILL, body.apply_force(STILL.isel(time=slice(9)), "head", [1, 0, 0])], "at the times"),
    ],
)
def test_a_bad_motion_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        body.inverse_dynamics(ADULT, *arguments)


def test_a_force_on_a_lever_loads_a_joint_like_its_torque():
    skeleton = body.build_skeleton(mass_kg=70, height_m=1.75)
    motion = body.pose(skeleton, np.arange(5) / 100)
    ahead = motion["position"].sel(segment="left_hand").values + np.array([0.3, 0, 0])
    lever, torque, neither = (
        body.inverse_dynamics(
            skeleton, motion, body.apply_force(motion, "left_hand", [0, 0, -10], **x)
        )
        for x in ({"point_m": ahead}, {"torque_nm": [0, 3, 0]}, {})
    )
    assert lever["torque"].values == pytest.approx(torque["torque"].values)
    assert abs(lever["torque"] - neither["torque"]).max() == pytest.approx(3)
