"""Movements that run together, and the transitions between them."""

import numpy as np
import pytest

from lookwalk import InputError, body, place, tasks
from lookwalk._core.rotations import Y, from_axis_angle
from planned import assert_continuous

OPEN_FLOOR = place.build_scene({"floors": {"floor": {"corners_m": [[-3, -3], [3, 3]]}}})


def test_a_movement_moves_only_what_it_declares_and_two_cannot_share_a_segment(monkeypatch):
    def bow(*segments):
        turns = dict.fromkeys(["head", "spine"], from_axis_angle(Y, 0.3))
        return tasks.Gait(
            f"bow_{len(segments)}", segments, 0.5, lambda posture: posture.turned(turns)
        )

    monkeypatch.setitem(
        tasks.STEPS, "bow", lambda actor, count: [[bow("head"), bow("head", "neck")][:count]]
    )
    plan = tasks.plan(OPEN_FLOOR, [{"bow": 1}], start=[0, 0])
    assert_continuous(plan)
    assert plan.gaits["gait"].tolist() == ["transition", "bow_1", "reset"]
    flexion = body.joint_angles(plan.motion)["flexion"].max("time")
    assert flexion.sel(joint=["upper_neck", "lumbar"]).to_numpy() == pytest.approx(
        [np.degrees(0.3), 0]
    )
    with pytest.raises(InputError, match="bow_1 and bow_2 would move head at the same time"):
        tasks.plan(OPEN_FLOOR, [{"bow": 2}], start=[0, 0])
