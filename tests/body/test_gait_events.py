import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from lookwalk import body
from lookwalk.body.gait_events import belt_velocity

ADULT = body.build_skeleton(mass_kg=70, height_m=1.75)
TIME = np.arange(301) / 100


def test_a_foot_that_is_lifted_has_a_toe_off_and_an_initial_contact():
    swing = np.sin(np.pi * np.clip((TIME - 1) / 0.5, 0, 1))
    motion = body.pose(ADULT, TIME, angles_deg={"left_hip": {"flexion": 30 * swing}})
    events_s = body.find_contacts(ADULT, motion).set_index("segment")[["start_s", "end_s"]]
    assert events_s.loc["left_foot"].to_numpy().ravel() == pytest.approx([0, 1, 1.5, 3], abs=0.02)
    assert events_s.loc["right_foot"].tolist() == [0, 3]


def test_a_walk_has_the_same_events_and_forces_on_a_belt_and_facing_any_way(childs_walk):
    skeleton, motion, contacts = childs_walk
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
        body.estimate_ground_force(skeleton, *walk)["force"].to_numpy()
        for walk in ((moved, on_belt), (motion, contacts))
    )
    assert ours @ turn.as_matrix() == pytest.approx(theirs, abs=1.0)


def test_a_body_that_travels_fast_runs_over_ground_however_still_its_feet_are():
    motion = body.pose(ADULT, TIME).copy(deep=True)
    motion["position"][:] += np.multiply.outer(TIME, [3.5, 0, 0])[:, None]
    assert not belt_velocity(ADULT, motion).any()
    assert body.classify_activity(ADULT, motion, body.find_contacts(ADULT, motion)) == "running"
