from dataclasses import replace

import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from lookwalk import InputError, head
from lookwalk.head.agents.behaviours import tabulate

PUBLISHED = head.published_profiles().actions
WALKING = PUBLISHED["walking"]


def run(behaviour, **settings):
    return head.simulate({"a": behaviour}, head.Simulation(**settings)).sel(action="a")


def test_states_and_dwell_times_follow_the_profile():
    runs = run(WALKING, repeats=200)
    shares = [float((runs["state"] == code).mean()) for code in range(3)]
    assert shares == pytest.approx([0.36, 0.46, 0.18], abs=0.015)
    # An episode ends on the step after its dwell, half a step late on average.
    assert runs["mean_dwell"].mean() == pytest.approx(2.2 + 0.05, abs=0.03)


def test_published_dwell_is_gamma_and_calibrated_dwell_is_empirical():
    draws, zeros = np.linspace(0.0105, 0.9905, 99), np.zeros(99, dtype=int)
    calibrated = replace(WALKING, dwell_s=(1.0, 5.0), dwell_counts=(3, 1))
    table = tabulate([WALKING, calibrated])
    gamma = stats.gamma((2.2 / 0.6) ** 2, scale=0.6**2 / 2.2)
    np.testing.assert_allclose(table.dwell(zeros, zeros, draws), gamma.ppf(draws), rtol=1e-6)
    np.testing.assert_array_equal(
        table.dwell(zeros + 1, zeros + 2, draws), np.where(draws < 0.75, 1, 5)
    )


def test_scanning_sweeps_about_a_bias_that_does_not_accumulate():
    scanner = replace(WALKING, steady=0, scanning=1, rapid_turn=0, directional_bias_deg=7)
    yaw = run(scanner, repeats=1)["yaw"].squeeze()[10:]
    sweep = 7.4 * np.sin(2 * np.pi * (yaw["time"] + 0.1) / 1.9)
    np.testing.assert_allclose(abs(yaw - 7), abs(sweep), atol=1e-9)


def test_turns_have_their_size_and_stay_within_the_limit():
    turner = replace(WALKING, steady=0, scanning=0, rapid_turn=1, dwell_s=(2.0,), dwell_counts=(1,))
    yaw = run(turner, simulation_s=600)["yaw"]
    np.testing.assert_allclose(abs(yaw[:, 19::20].diff("time")), 24.7)
    assert 60 < abs(yaw).max() <= 80


def test_the_rule_based_agent():
    metronome = run(head.Rules(rule_turn_probability=0), repeats=1)["yaw"].squeeze()
    np.testing.assert_allclose(
        abs(metronome), abs(20 * np.sin(np.pi * (metronome["time"] + 0.1) / 2)), atol=1e-9
    )
    state = run(head.Rules(), repeats=200)["state"].values
    chance = (np.diff(state) == 1).sum() / (state[:, :-1] == 1).sum()
    assert chance == pytest.approx(0.01, rel=0.06)
    assert set(state.ravel()) == {1, 2}


def test_a_profile_with_nothing_defined_holds_still():
    empty = head.Profile(
        **dict.fromkeys(["scan_amplitude_deg", "scan_period_s", "directional_bias_deg"]),
        **dict.fromkeys(["switching_interval_s", "reorientation_magnitude_deg"]),
        steady=0.4,
        scanning=0.4,
        rapid_turn=0.2,
    )
    runs = run(empty)
    assert abs(runs["yaw"]).max() <= 0.5
    assert runs["mean_dwell"].isnull().all()


@given(st.integers(0, 10**6), st.sampled_from([10, 30, 144]))
def test_no_jump_whatever_the_frame_rate_or_the_changes_of_action(seed, rate):
    wild = replace(WALKING, directional_bias_deg=-70, reorientation_magnitude_deg=150)
    crowd = head.start_crowd(PUBLISHED | {"wild": wild, "rules": head.Rules()}, 30)
    random, before, action = np.random.default_rng(seed), np.zeros(30), np.zeros(30, dtype=int)
    for _ in range(150):
        action = np.where(random.random(30) < 0.05, random.integers(0, 8, 30), action)
        yaw = head.step_crowd(crowd, action, random.random((30, 3)), dt_s=1 / rate)
        # A turn's 180 deg/s, on top of the fastest sweep.
        assert np.abs(yaw - before).max() * rate <= 180 + np.pi * 40 / 4
        before = yaw


def test_a_schedule_selects_each_actions_profile():
    behaviours = {
        "rest": replace(WALKING, steady=1, scanning=0, rapid_turn=0),
        "scan": replace(WALKING, steady=0, scanning=1, rapid_turn=0),
    }
    runs = head.follow_schedule(behaviours, [("rest", 5), ("scan", 7), ("rest", 1)])
    assert (runs["state"] == np.repeat([0, 1, 0], [50, 70, 10])).all()
    assert (runs["state"] == (runs["action"] == "scan")).all()


def test_randomness_is_split_by_name():
    alone = head.simulate({"walking": WALKING}, head.Simulation(repeats=2, simulation_s=400))
    among = head.simulate(PUBLISHED, head.Simulation(repeats=3, simulation_s=400))
    xr.testing.assert_identical(alone, among.sel(action=["walking"], repeat=[0, 1]))
    assert not np.allclose(run(WALKING)["yaw"], run(WALKING, seed=1)["yaw"])


def test_a_replacement_reuses_the_random_numbers():
    xr.testing.assert_equal(
        run(WALKING)["state"], run(replace(WALKING, scan_amplitude_deg=50))["state"]
    )
    quick, slow = (replace(WALKING, dwell_s=(s,), dwell_counts=(1,)) for s in (1.0, 2.0))
    np.testing.assert_array_equal(run(quick)["state"][:, :600:10], run(slow)["state"][:, ::20])


def test_sight_of_a_head_that_turns_once_round():
    time = np.arange(360) / 10
    yaw = xr.DataArray(time * 10 + 0.5, {"time": time})
    around = head.Surroundings(
        poi_azimuth_deg=[0, 100, -170, 100], poi_elevation_deg=[0, 30, -5, 31]
    )
    sight = head.measure_sight(yaw, around)
    np.testing.assert_allclose(sight["seen_share"], [0.25, 0.25, 0.25, 0])
    np.testing.assert_allclose(sight["first_seen_s"], [0, 5.5, 14.5, np.nan])


@pytest.mark.parametrize(
    ("action", "draws", "cause"),
    [
        ("wakling", (2, 3), "Did you mean 'walking'"),
        ([0, 9], (2, 3), "index from 0 to 5"),
        (0, (3,), r"shape \(2, 3\)"),
    ],
)
def test_bad_steps(action, draws, cause):
    with pytest.raises(InputError, match=cause):
        head.step_crowd(head.start_crowd(PUBLISHED, 2), action, np.zeros(draws))
