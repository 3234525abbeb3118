"""Whole scenarios, and steps that cannot be done."""

import pytest

from lookwalk import InputError, body, place, tasks
from lookwalk._core.bundled import bundled
from planned import assert_continuous

HOUSE = place.load_scene(bundled("data", "scenes", "house.yaml"))


@pytest.fixture(scope="module")
def errand():
    return tasks.plan(**tasks.load_scenario("errand"))


def test_a_scenario_is_smooth_and_starts_and_ends_in_the_neutral_pose(errand):
    assert_continuous(errand)
    assert max(tasks.measure_footing(errand).values()) < 5
    ends = errand.motion.isel(time=[0, -1])
    assert abs(body.joint_angles(ends).drop_sel(joint="root").to_dataarray()).max() < 1e-4
    assert not ends["finger_flexion"].any()
    assert ends["position"][-1, 0].to_numpy() == pytest.approx(
        [8, 6, 2.72 + errand.skeleton["offset"][0, 2].item()], abs=0.001
    )


@pytest.mark.full
def test_the_same_input_gives_the_same_frames(errand):
    assert tasks.plan(**tasks.load_scenario("errand")).motion.identical(errand.motion)


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ({"go_to": [8, 0.4, 0.9]}, "no route.*counter"),
        ({"reach": [6, 3, 2.5]}, "out of reach: it is 2.50 m above the floor"),
        ({"reach": [20, 3, 1]}, "out of reach: no place"),
        ({"open_door": "front"}, "Valid choices: hall_door"),
        ({"goto": "room"}, "Did you mean 'go_to'"),
        ({"reach": "shelf", "hands": "left"}, "Did you mean 'hand'"),
        ({"operate": "shelf", "force_n": "hard"}, "force_n is 'hard'"),
        ("room", "written like"),
    ],
)
def test_an_impossible_step_is_named_before_any_motion_is_made(monkeypatch, step, message):
    def move(posture):
        pytest.fail("frames were made before every step was checked")

    def go_and_fail(actor, goal):
        return [[tasks.Gait("fail", (), 1, move)], *tasks.STEPS["go_to"](actor, goal)]

    monkeypatch.setitem(tasks.STEPS, "go_and_fail", go_and_fail)
    with pytest.raises(InputError, match=f"^Step 2.*{message}"):
        tasks.plan(HOUSE, [{"go_and_fail": [2, 1]}, step], start="entrance")
