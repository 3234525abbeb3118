from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from head_cases import PUBLISHED, TRACE_PROFILES, WALKING, simulate_one
from lookwalk import InputError, head
from lookwalk.head.segmentation.orientation_states import RAPID_TURN, SCANNING


def test_states_and_dwell_times_follow_the_profile():
    runs = simulate_one(WALKING, repeats=200)
    shares = [float((runs["state"] == code).mean()) for code in range(3)]
    assert shares == pytest.approx([0.36, 0.46, 0.18], abs=0.015)
    # An episode ends on the step after its dwell, half a step late on average.
    assert runs["mean_dwell"].mean() == pytest.approx(2.2 + 0.05, abs=0.03)


def test_scanning_sweeps_about_a_bias_that_does_not_accumulate():
    scanner = replace(WALKING, steady=0, scanning=1, rapid_turn=0, directional_bias_deg=7)
    yaw_deg = simulate_one(scanner, repeats=1)["yaw"].squeeze()[10:]
    sweep_deg = 7.4 * np.sin(2 * np.pi * (yaw_deg["time"] + 0.1) / 1.9)
    np.testing.assert_allclose(abs(yaw_deg - 7), abs(sweep_deg), atol=1e-9)


def test_turns_have_their_size_and_stay_within_the_limit():
    turner = replace(WALKING, steady=0, scanning=0, rapid_turn=1, dwell_s=(2.0,), dwell_counts=(1,))
    yaw_deg = simulate_one(turner, simulation_s=600)["yaw"]
    np.testing.assert_allclose(abs(yaw_deg[:, 19::20].diff("time")), 24.7)
    assert 60 < abs(yaw_deg).max() <= 80


def test_the_rule_based_agent():
    yaw_deg = simulate_one(head.Rules(rule_turn_probability=0), repeats=1)["yaw"].squeeze()
    sweep_deg = 20 * np.sin(np.pi * (yaw_deg["time"] + 0.1) / 2)
    np.testing.assert_allclose(abs(yaw_deg), abs(sweep_deg), atol=1e-9)

    state = simulate_one(head.Rules(), repeats=200)["state"].values
    after_scanning = state[:, 1:][state[:, :-1] == SCANNING]
    assert (after_scanning == RAPID_TURN).mean() == pytest.approx(0.01, rel=0.06)
    assert set(state.ravel()) == {SCANNING, RAPID_TURN}


def test_a_profile_with_nothing_defined_holds_still():
    undefined = head.Profile(
        scan_amplitude_deg=None,
        scan_period_s=None,
        directional_bias_deg=None,
        switching_interval_s=None,
        reorientation_magnitude_deg=None,
        steady=0.4,
        scanning=0.4,
        rapid_turn=0.2,
    )
    runs = simulate_one(undefined)
    assert abs(runs["yaw"]).max() <= 0.5
    assert runs["mean_dwell"].isnull().all()


@given(st.integers(0, 10**6), st.sampled_from([10, 30, 144]))
def test_no_jump_whatever_the_frame_rate_or_the_changes_of_action(seed, rate_hz):
    wild = replace(WALKING, directional_bias_deg=-70, reorientation_magnitude_deg=150)
    crowd = head.start_crowd(PUBLISHED | {"wild": wild, "rules": head.Rules()}, 30)
    random = np.random.default_rng(seed)
    previous_deg = np.zeros(30)
    action = np.zeros(30, dtype=int)
    for _ in range(150):
        action = np.where(random.random(30) < 0.05, random.integers(0, 8, 30), action)
        yaw_deg = head.step_crowd(crowd, action, random.random((30, 3)), dt_s=1 / rate_hz)
        # A turn's 180 deg/s, on top of the fastest sweep.
        assert np.abs(yaw_deg - previous_deg).max() * rate_hz <= 180 + np.pi * 40 / 4
        previous_deg = yaw_deg


@pytest.mark.parametrize(
    ("behaviours", "cause"),
    [(head.published_profiles(), "give .actions"), (TRACE_PROFILES, "use start_lifelike")],
)
def test_bad_behaviours(behaviours, cause):
    with pytest.raises(InputError, match=cause):
        head.start_crowd(behaviours)


@pytest.mark.parametrize(
    ("action", "draws_shape", "cause"),
    [
        ("wakling", (2, 3), "Did you mean 'walking'"),
        ([0, 9], (2, 3), "index from 0 to 5"),
        (0, (3,), r"shape \(2, 3\)"),
    ],
)
def test_bad_steps(action, draws_shape, cause):
    with pytest.raises(InputError, match=cause):
        head.step_crowd(head.start_crowd(PUBLISHED, 2), action, np.zeros(draws_shape))
