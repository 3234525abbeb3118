import pytest

from lookwalk import body
from planned import walk


def test_the_gait_events_that_the_motion_alone_shows_are_the_planned_ones():
    plan = walk("descent").plan
    detected = body.find_contacts(plan.skeleton, plan.motion)
    times = ["start_s", "end_s"]
    assert detected[times].to_numpy() == pytest.approx(plan.contacts[times].to_numpy(), abs=0.09)
    assert body.classify_activity(plan.skeleton, plan.motion, detected) == "stairs_down"
