import runpy
from pathlib import Path

import numpy as np
import pytest

from lookwalk import InputError, body
from lookwalk._core.rotations import Z
from lookwalk.body.gait_events import contacts_by_foot, sole_points
from lookwalk.body.ground_reaction.load_sharing import find_double_supports, level_walking
from lookwalk.body.ground_reaction.walking_constants import load_walking_constants

G = 9.80665
ADULT = body.build_skeleton(mass_kg=70, height_m=1.75)
TIME = np.arange(301) / 100
STILL = body.pose(ADULT, TIME)
STANDING = body.find_contacts(ADULT, STILL)


def contacts_during(*spans):
    return body.contact_table((f"{side}_foot", *times, 0 * Z, Z) for side, *times in spans)


STEPS = contacts_during(("left", 0, 1.1), ("right", 0.9, 2.1), ("left", 1.9, 3))


def test_in_standing_each_foot_bears_half_and_nothing_is_left_at_the_root():
    ground = body.estimate_ground_force(ADULT, STILL, STANDING)
    assert ground["force"].sel(space="z").to_numpy() == pytest.approx(35 * G)
    root = body.inverse_dynamics(ADULT, STILL, ground).sel(joint="root")
    assert abs(root.to_dataarray()).max() < 1e-8


def test_feet_that_land_and_leave_almost_together_share_the_load_at_once():
    jump = contacts_during(("left", 1.0, 1.4), ("right", 1.02, 1.42))
    force = body.estimate_ground_force(ADULT, STILL, jump, all_forces_known=True)["force"]
    assert force.sel(time=slice(1.04, 1.38), space="z").to_numpy() == pytest.approx(35 * G)


def test_a_known_force_is_balanced_by_the_nearer_foot():
    bag = body.apply_force(STILL, "left_hand", [0, 0, -100])
    left, right = body.estimate_ground_force(ADULT, STILL, STANDING, bag)["force"][0, :, 2]
    hand, foot = STILL["position"][0].sel(segment=["left_hand", "left_foot"], space="y")
    assert left + right == pytest.approx(70 * G + 100)
    assert left - right == pytest.approx(float(100 * hand / foot))


def test_weight_transfers_in_double_support_without_a_jump():
    left = body.estimate_ground_force(ADULT, STILL, STEPS)["force"][:, 0, 2] / 70 / G
    assert left.sel(time=[0.9, 1.0, 1.1, 1.5, 2.1]).to_numpy() == pytest.approx([1, 0.5, 0, 0, 1])
    assert abs(left.diff("time")).max() < 0.051


def test_the_model_named_paper_is_vertical_equal_and_lagged():
    force = body.estimate_ground_force(ADULT, STILL, STEPS, model="paper", smoothing_s=0.02)[
        "force"
    ]
    assert not force.sel(space=["x", "y"]).any()
    right = force.sel(load="right_foot", space="z", time=[0.91, 1.09, 1.5]) / 70 / G
    assert right.to_numpy() == pytest.approx([0.5 * (1 - np.exp(-1)), 0.5, 1], abs=1e-4)


def test_the_ground_neither_pulls_nor_acts_in_flight():
    diving = body.pose(ADULT, TIME, root_m=np.outer(-G * TIME**2, [0, 0, 1]))
    assert not body.estimate_ground_force(ADULT, diving, STANDING)["force"].any()
    assert not body.estimate_ground_force(ADULT, STILL, contacts_during())["force"].any()


def test_contacts_that_overlap_are_refused():
    with pytest.raises(InputError, match="left_foot overlap"):
        body.estimate_ground_force(ADULT, STILL, contacts_during(("left", 0, 2), ("left", 1, 3)))


def unexplained_m_s2(skeleton, motion, ground):
    """The feet's forces over the mass, less a - g, at 100 Hz."""
    acceleration = np.diff(body.centre_of_mass(skeleton, motion), 2, axis=0) * 100**2
    return ground["force"].sum("load").to_numpy()[1:-1] / skeleton.mass_kg - acceleration - G * Z


def test_walking_feet_give_m_a_minus_g_vertically_and_its_impulse_horizontally(childs_walk):
    skeleton, motion, _ = childs_walk
    unexplained = unexplained_m_s2(skeleton, motion, body.estimate_ground_force(*childs_walk))
    assert unexplained[:, 2] == pytest.approx(0, abs=0.01)
    assert unexplained.mean(axis=0) == pytest.approx(0, abs=0.02)


def test_with_an_aid_or_on_stairs_the_feet_give_all_of_m_a_minus_g(childs_walk):
    skeleton, motion, contacts = childs_walk
    cane = body.apply_force(motion, "left_hand", skeleton.mass_kg * Z)
    aided = body.estimate_ground_force(skeleton, motion, contacts, cane)
    assert unexplained_m_s2(skeleton, motion, aided) + Z == pytest.approx(0, abs=0.01)
    stairs = contacts.assign(z_m=0.15 * np.arange(len(contacts)))
    climbing = body.estimate_ground_force(skeleton, motion, stairs)
    assert unexplained_m_s2(skeleton, motion, climbing) == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize(
    ("period_s", "stance_s", "is_walking"),
    [(1.1, 0.68, True), (2.0, 1.4, True), (0.7, 0.25, False), (6, 4.5, False)],
)
def test_only_steps_with_a_brief_double_support_are_a_walk(period_s, stance_s, is_walking):
    time_s = np.arange(1200) / 100
    starts_s = np.arange(-period_s, 12, period_s / 2)
    spans = np.clip(np.stack([starts_s, starts_s + stance_s], axis=1), 0, time_s[-1])
    steps = [(body.SIDES[step % 2], *span) for step, span in enumerate(spans) if np.ptp(span)]
    supports = find_double_supports(time_s, contacts_by_foot(contacts_during(*steps)))
    assert level_walking(time_s, supports, 1.75)[200:-200] == pytest.approx(float(is_walking))


@pytest.mark.filterwarnings("ignore::lookwalk.InputWarning")
def test_the_moments_of_people_left_out_of_the_fit_are_near_the_plates(public_data):
    public_data("opencap")
    script = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "fit_ground_reaction.py"))
    listed = body.public_trials(["opencap"])
    chosen = listed[listed["trial"].str.endswith("walking4")]
    walks = [script["track"](row) for _, row in chosen.iterrows()]
    scores = script["score"](walks, lambda walk: script["estimate"](walk, load_walking_constants()))
    assert scores["trials"] == 2
    assert max(scores["ankle_rmse"], scores["knee_rmse"], scores["hip_rmse"]) < 0.17
    assert scores["forward_pct"] < 8


def test_real_feet_press_inside_the_sole(childs_walk):
    skeleton, motion, contacts = childs_walk
    ground = body.estimate_ground_force(skeleton, motion, contacts)
    heel, _, tip = np.moveaxis(sole_points(skeleton, motion)[..., :2], 2, 0)
    offset = np.linalg.norm(ground["point"].to_numpy()[..., :2] - (heel + tip) / 2, axis=-1)
    sole = body.sole_geometry(skeleton)
    is_loaded = ground["force"].sel(space="z").to_numpy() > 0
    assert offset[is_loaded].max() < np.hypot(np.ptp(sole.points[:, 0]) / 2, sole.half_width)
