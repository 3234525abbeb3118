import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.spatial.transform import Rotation

from lookwalk import InputError, body
from lookwalk._core.rotations import Z
from lookwalk.body.contacts import contact_table, sole_points
from lookwalk.body.muscles import share_moments
from lookwalk.body.skeleton import sole_geometry

G = 9.80665
ADULT = body.build_skeleton(mass_kg=70, height_m=1.75)
TIME = np.arange(301) / 100
STILL = body.pose(ADULT, TIME)
STANDING = body.find_contacts(ADULT, STILL)


def stances(*spans):
    return contact_table((f"{side}_foot", *times, 0 * Z, Z) for side, *times in spans)


STEPS = stances(("left", 0, 1.1), ("right", 0.9, 2.1), ("left", 1.9, 3))


def real_walk(public_data, name="HC030A05"):
    trial = body.read_trial(public_data("biomechzoo") / "straight" / f"{name}.c3d")
    skeleton, raw = body.fit_body(trial)
    motion = body.filter_motion(raw)
    return skeleton, motion, body.find_contacts(skeleton, motion)


def test_in_standing_each_foot_bears_half_and_nothing_is_left_at_the_root():
    ground = body.estimate_ground_force(ADULT, STILL, STANDING)
    assert ground["force"].sel(space="z").to_numpy() == pytest.approx(35 * G)
    root = body.inverse_dynamics(ADULT, STILL, ground).sel(joint="root")
    assert abs(root.to_dataarray()).max() < 1e-8


def test_a_known_force_is_balanced_by_the_nearer_foot():
    bag = body.apply_force(STILL, "left_hand", [0, 0, -100])
    left, right = body.estimate_ground_force(ADULT, STILL, STANDING, bag)["force"][0, :, 2]
    hand, foot = STILL["position"][0].sel(segment=["left_hand", "left_foot"], space="y")
    assert left + right == pytest.approx(70 * G + 100)
    assert left - right == pytest.approx(float(100 * hand / foot))


def test_the_load_passes_from_foot_to_foot_without_a_jump():
    left = body.estimate_ground_force(ADULT, STILL, STEPS)["force"][:, 0, 2] / 70 / G
    assert left.sel(time=[0.9, 1.0, 1.1, 1.5, 2.1]).to_numpy() == pytest.approx([1, 0.5, 0, 0, 1])
    assert abs(left.diff("time")).max() < 0.051


def test_the_papers_model_is_vertical_equal_and_lagged():
    force = body.estimate_ground_force(ADULT, STILL, STEPS, model="paper", smoothing_s=0.02)[
        "force"
    ]
    assert not force.sel(space=["x", "y"]).any()
    right = force.sel(load="right_foot", space="z", time=[0.91, 1.09, 1.5]) / 70 / G
    assert right.to_numpy() == pytest.approx([0.5 * (1 - np.exp(-1)), 0.5, 1], abs=1e-4)


def test_the_ground_neither_pulls_nor_acts_in_flight():
    diving = body.pose(ADULT, TIME, root_m=np.outer(-G * TIME**2, [0, 0, 1]))
    assert not body.estimate_ground_force(ADULT, diving, STANDING)["force"].any()
    assert not body.estimate_ground_force(ADULT, STILL, stances())["force"].any()


def test_contacts_that_overlap_are_refused():
    with pytest.raises(InputError, match="left_foot overlap"):
        body.estimate_ground_force(ADULT, STILL, stances(("left", 0, 2), ("left", 1, 3)))


def test_real_feet_sum_to_m_a_minus_g_and_press_inside_the_sole(public_data):
    skeleton, motion, contacts = real_walk(public_data)
    ground = body.estimate_ground_force(skeleton, motion, contacts)
    acceleration = np.diff(body.centre_of_mass(skeleton, motion), 2, axis=0) * 100**2
    total = ground["force"].sum("load")[1:-1] / skeleton.mass_kg
    assert total.to_numpy() == pytest.approx(acceleration + G * Z, abs=0.01)
    heel, _, tip = np.moveaxis(sole_points(skeleton, motion)[..., :2], 2, 0)
    offset = np.linalg.norm(ground["point"].to_numpy()[..., :2] - (heel + tip) / 2, axis=-1)
    is_loaded = ground["force"].sel(space="z").to_numpy() > 0
    assert offset[is_loaded].max() < np.hypot(
        np.ptp(sole_geometry(skeleton)[0][:, 0]) / 2, sole_geometry(skeleton)[1]
    )


def test_a_walk_has_the_same_events_and_forces_on_a_belt_and_facing_any_way(public_data):
    skeleton, motion, contacts = real_walk(public_data)
    turn, moved = Rotation.from_euler("z", 130, degrees=True), motion.copy(deep=True)
    drift = np.multiply.outer(motion["time"].to_numpy(), [-1.2, 0, 0])[:, None]
    moved["position"][:] = (motion["position"].to_numpy() + drift) @ turn.as_matrix().T + 50
    turned = turn * Rotation.from_quat(motion["rotation"].to_numpy().reshape(-1, 4))
    moved["rotation"][:] = turned.as_quat().reshape(-1, 22, 4)
    on_belt = body.find_contacts(skeleton, moved)
    times = ["start_s", "end_s"]
    assert on_belt[times].to_numpy() == pytest.approx(contacts[times].to_numpy(), abs=0.01)
    assert body.classify_activity(skeleton, moved, on_belt) == "treadmill"
    assert body.classify_activity(skeleton, motion, contacts) == "level"
    on_belt[times] = contacts[times]
    ours, theirs = (
        body.estimate_ground_force(skeleton, *each)["force"].to_numpy()
        for each in ((moved, on_belt), (motion, contacts))
    )
    assert ours @ turn.as_matrix() == pytest.approx(theirs, abs=1.0)


@given(st.integers(0, 1000))
def test_static_optimisation_is_a_general_optimisers(seed):
    generator = np.random.default_rng(seed)
    capacity = np.hstack([np.eye(3), -np.eye(3), generator.normal(size=(3, 3))])
    moments = generator.normal(size=(30, 3)) * generator.integers(0, 2, (30, 3))
    ours = share_moments(capacity, moments)
    assert ours.min() >= 0
    assert ours @ capacity.T == pytest.approx(moments, abs=1e-7)
    theirs = minimize(
        lambda a: a @ a,
        np.ones(9),
        bounds=[(0, None)] * 9,
        constraints={"type": "eq", "fun": lambda a: capacity @ a - moments[-1]},
        tol=1e-12,
    )
    assert ours[-1] == pytest.approx(theirs.x, abs=1e-4)


def test_contact_force_is_net_force_plus_the_pull_of_the_muscles():
    loads = 0 * body.to_anatomical(body.inverse_dynamics(ADULT, STILL), STILL)
    loads["compression"] += 600
    tall, angles = body.build_skeleton(mass_kg=75, height_m=1.8), body.joint_angles(STILL)
    assert body.knee_contact(tall, loads, angles)["contact"].to_numpy() == pytest.approx(600)
    loads["extension"].loc[{"joint": "left_knee"}] = 42
    knee = body.knee_contact(tall, loads, angles, two_joint_cost=100).isel(time=0).sel(side="left")
    assert knee["net"] == pytest.approx(600)
    assert knee["contact"] == pytest.approx(600 + 1000 * np.cos(np.radians(20.6)), rel=1e-3)
