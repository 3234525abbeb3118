import numpy as np
import pandas as pd
import pytest

from head_cases import MINUTE_S, cleaned
from lookwalk import InputError, head

TIME_S = np.arange(1200) / 10
HEAD_DEG = 15 * np.sin(2 * np.pi * TIME_S / 3)


def corner(at_s, angle_deg, lasting_s=2.0):
    progress = np.clip((TIME_S - at_s) / lasting_s, 0, 1)
    return angle_deg * progress**2 * (3 - 2 * progress)


HEADINGS = {
    "a corner in the middle": corner(59, 90),
    "an early corner": corner(8, -90),
    "a late and slow corner": corner(105, 90, lasting_s=5),
    "out and back": corner(40, 150) + corner(80, -150),
    "out early, and back late": corner(15, 110) + corner(100, -110),
    "laps of a corridor": sum(corner(at_s, 180, lasting_s=3) for at_s in range(20, 120, 20)),
    "a circle": 6 * TIME_S,
    "a gyroscope's drift": 1.0 * TIME_S,
}
WITHIN_THE_NECK = {
    "wide sweeps": 70 * np.sin(TIME_S / 2),
    "a look that is held to the end": corner(60, 60) + HEAD_DEG,
    "sweeps that start at one end": 65 * np.cos(TIME_S / 2),
    "looks that wander": corner(20, 50) + corner(45, -110) + corner(100, 45) + 1.5 * HEAD_DEG,
    "a start that faces away": corner(2, -60) + 3 * HEAD_DEG,
}


@pytest.mark.parametrize("name", HEADINGS)
def test_the_head_is_found_on_a_body_that_turns(name):
    recording = cleaned(TIME_S, HEAD_DEG + HEADINGS[name])
    assert recording["heading_removed"]
    assert recording["yaw"].std() == pytest.approx(HEAD_DEG.std(), rel=0.2)
    assert abs(recording["yaw"].mean()) < 1.5
    assert np.corrcoef(recording["yaw"], HEAD_DEG)[0, 1] > 0.8


@pytest.mark.parametrize("name", WITHIN_THE_NECK)
def test_what_a_neck_can_do_is_left_as_it_is(name):
    recording = cleaned(TIME_S, WITHIN_THE_NECK[name])
    assert not recording["heading_removed"]
    assert recording["yaw"].equals(cleaned(TIME_S, WITHIN_THE_NECK[name], body_turns="keep")["yaw"])


def test_turns_are_kept_or_taken_out_on_request():
    assert cleaned(TIME_S, HEAD_DEG + corner(59, 90), body_turns="keep")["yaw"].std() > 40
    for body_turns in ("auto", "keep"):
        settings = {"body_turns": body_turns, "travel_actions": ["Walk"]}
        assert cleaned(TIME_S, HEAD_DEG + corner(59, 50), **settings)["yaw"].std() < 12
    with pytest.raises(InputError, match="body_turns cannot be 'remove'"):
        head.Cleaning(body_turns="remove")


def test_a_head_is_never_exactly_still_in_a_long_turn():
    sway_deg = 2 * np.sin(2 * np.pi * TIME_S)
    yaw_deg = cleaned(TIME_S, sway_deg + corner(50, 360, lasting_s=12))["yaw"].values
    assert pd.Series(yaw_deg).abs().rolling(3).max().min() > 0.1
    assert yaw_deg[540:580].std() > 0.8 * sway_deg.std()


@pytest.mark.parametrize("seed", range(5))
def test_once_the_heading_is_out_no_head_is_beyond_the_neck(seed):
    speed_deg_s = np.random.default_rng(seed).uniform(-200, 200, 40).repeat(30)
    assert abs(cleaned(TIME_S, speed_deg_s.cumsum() / 10)["yaw"]).max() < 80


def test_each_recording_is_judged_by_itself():
    yaws_deg = {"1": HEAD_DEG, "2": HEAD_DEG + corner(59, 90)}
    recordings = [
        head.make_recording("P", "walk", session, TIME_S, yaw_deg)
        for session, yaw_deg in yaws_deg.items()
    ]
    cohort = head.clean(head.resample(recordings))
    assert cohort["heading_removed"].values.tolist() == [False, True]


@pytest.mark.parametrize("name", HEADINGS)
def test_a_turning_body_leaves_the_profile_the_persons(name):
    people = head.synthesize_recordings(
        participants=8, sessions=2, duration_s=120, actions=["walking"], seed=3
    )
    turning = [
        person.assign(yaw=person["yaw"] + np.interp(person["time"], TIME_S, HEADINGS[name]))
        for person in people
    ]
    cohort = head.attach_truth(head.clean(head.resample(turning)), people)
    sizes = ["scan_amplitude_deg", "scan_period_s", "reorientation_magnitude_deg"]
    truth = cohort["true_value"].sel(parameter=sizes).mean("recording").values
    assert list(head.estimate_sessions(cohort).sessions[sizes].mean()) == pytest.approx(truth, 0.2)


def test_an_agent_has_no_heading():
    runs = head.simulate({"walk": head.Rules(rule_turn_probability=0.2)})
    cohort = head.clean(head.as_cohort(runs), head.Cleaning(travel_actions=["run"]))
    assert abs(cohort["yaw"]).max() > 80
    assert not cohort["heading_removed"].any()


def test_the_running_median_is_that_of_pandas():
    yaw_deg = 6 * MINUTE_S + 20 * np.sin(2 * MINUTE_S)
    settings = {"body_turns": "keep", "heading_estimator": "running_median"}
    with_heading_deg = cleaned(MINUTE_S, yaw_deg, **settings)["yaw"].values
    heading_deg = pd.Series(np.pad(with_heading_deg, 50, "edge")).rolling(101).median().dropna()
    without_heading_deg = cleaned(MINUTE_S, yaw_deg, travel_actions=["Walk"], **settings)["yaw"]
    np.testing.assert_allclose(without_heading_deg, with_heading_deg - heading_deg)
