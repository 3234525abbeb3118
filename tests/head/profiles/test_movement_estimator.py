"""Parameter recovery: what is put into a generator must come back from its yaw."""

import numpy as np
import pandas as pd
import pytest

from lookwalk import head

SIZES = ["scan_amplitude_deg", "scan_period_s", "reorientation_magnitude_deg"]
STEP_S = 0.02
TURN_DEG = 28


def minimum_jerk(progress):
    return progress**3 * (10 - 15 * progress + 6 * progress**2)


def sine(cycles):
    return np.sin(2 * np.pi * cycles)


def triangle(cycles):
    return 2 / np.pi * np.arcsin(sine(cycles))


def strokes(cycles, moving_share=1.0):
    """Minimum-jerk strokes from side to side, perhaps with a rest at each end."""
    half_cycles = (2 * cycles + 0.5) % 2
    progress = np.clip((half_cycles % 1 - 0.5) / moving_share + 0.5, 0, 1)
    return np.where(half_cycles < 1, 1, -1) * (2 * minimum_jerk(progress) - 1)


def strokes_with_rests(cycles):
    return strokes(cycles, moving_share=0.85)


def bouts_and_turns(wave, period_s, amplitude_deg, noise_deg, random, duration_s=400):
    """Bouts of a wave and single turns, with rests between them, and white noise at 10 Hz."""
    parts, centre_deg = [np.zeros(50)], 0.0
    while sum(map(len, parts)) * STEP_S < duration_s:
        if random.random() < 0.5:
            cycles = np.arange(0, random.integers(2, 5), STEP_S / period_s)
            parts.append(centre_deg + random.choice([-1, 1]) * amplitude_deg / 2 * wave(cycles))
        else:
            turn_deg = TURN_DEG * (-np.sign(centre_deg) or random.choice([-1, 1]))
            progress = np.linspace(0, 1, int(random.uniform(0.5, 0.9) / STEP_S))
            parts.append(centre_deg + turn_deg * minimum_jerk(progress))
            centre_deg += turn_deg
        parts.append(np.full(int(random.uniform(1, 4) / STEP_S), centre_deg))
    yaw_deg = np.concatenate(parts)[::5]
    return yaw_deg + random.normal(0, noise_deg, len(yaw_deg))


def cleaned(yaw_deg, time_s=None):
    time_s = np.arange(len(yaw_deg)) / 10 if time_s is None else time_s
    return head.clean(head.resample([head.make_recording("P", "a", "1", time_s, yaw_deg)]))


def estimate(cohort):
    return head.summarize_sessions(head.estimate_sessions(cohort).sessions).set_index("action")


@pytest.mark.parametrize("noise_deg", [0.05, 0.5])
@pytest.mark.parametrize("amplitude_deg", [10, 40])
@pytest.mark.parametrize("period_s", [1, 2.3, 4])
@pytest.mark.parametrize("wave", [sine, triangle, strokes, strokes_with_rests])
def test_other_generators(wave, period_s, amplitude_deg, noise_deg):
    yaw_deg = bouts_and_turns(wave, period_s, amplitude_deg, noise_deg, np.random.default_rng(7))
    estimated = estimate(cleaned(yaw_deg)).loc["a", SIZES]
    assert list(estimated) == pytest.approx([amplitude_deg, period_s, TURN_DEG], rel=0.2)


def test_synthetic_people_in_every_action():
    recordings = head.synthesize_recordings(participants=8, sessions=2, seed=5)
    cohort = head.attach_truth(head.clean(head.resample(recordings)), recordings)
    truth = cohort["true_value"].groupby("action").mean().to_pandas()
    ratio = estimate(cohort)[SIZES] / truth[SIZES]
    assert ratio.shape == (6, 3)
    assert ratio.stack().between(0.8, 1.2).all(), ratio
    assert (head.label_states(cohort)["state"] == cohort["true_state"]).mean() > 0.85


def test_an_agent_that_runs_a_known_profile():
    profiles = head.published_profiles().actions
    runs = head.simulate(profiles, head.Simulation(simulation_s=200, seed=5))
    names = [*SIZES, "switching_interval_s", "scanning", "steady"]
    truth = pd.DataFrame({action: vars(profile) for action, profile in profiles.items()}).T
    ratio = estimate(head.clean(head.as_cohort(runs)))[names] / truth[names].astype(float)
    assert ratio.shape == (6, 6)
    assert ratio.stack().between(0.8, 1.2).all(), ratio


@pytest.mark.parametrize("drift_deg_s", [0, 0.5])
@pytest.mark.parametrize("noise_deg", [0, 0.1, 0.6])
def test_a_still_head_is_steady_however_it_trembles_or_drifts(noise_deg, drift_deg_s):
    time_s = np.arange(1200) / 10
    cohort = cleaned(drift_deg_s * time_s + np.random.default_rng(0).normal(0, noise_deg, 1200))
    assert estimate(cohort).loc["a", "steady"] > 0.99
    assert head.fit_profiles(*head.estimate_sessions(cohort)).actions["a"].scan_period_s is None


def test_an_unbroken_sweep_off_to_one_side():
    time_s = np.arange(900) / 10
    yaw_deg = np.where(time_s < 1, 0, 10 - 10 * np.cos(2 * np.pi * (time_s - 1) / 3))
    profile = head.fit_profiles(*head.estimate_sessions(cleaned(yaw_deg))).actions["a"]
    assert (profile.scan_amplitude_deg, profile.scan_period_s) == pytest.approx((20, 3), rel=0.02)
    assert profile.directional_bias_deg == pytest.approx(10, abs=0.3)
    assert (profile.scanning > 0.97, profile.reorientation_magnitude_deg) == (True, None)


def test_an_agent_turns_as_often_as_someone_who_never_scans():
    time_s = np.arange(3000) / 10
    turns = np.floor(time_s / 6) + minimum_jerk(np.clip((time_s % 6 - 5) / 0.6, 0, 1))
    person = cleaned(25 * np.abs((turns + 1) % 2 - 1))
    profiles = head.fit_profiles(*head.estimate_sessions(person))
    runs = head.simulate(profiles.actions, head.Simulation(simulation_s=300))
    movements = head.find_movements(head.clean(head.as_cohort(runs)))
    assert profiles.actions["a"].reorientation_magnitude_deg == pytest.approx(25, rel=0.03)
    assert movements.sizes["movement"] / runs.sizes["repeat"] == pytest.approx(50, rel=0.25)


def test_two_turns_the_same_way_are_two_and_a_gap_is_none():
    time_s = np.delete(np.arange(200) / 10, np.s_[120:160])
    yaw_deg = np.interp(time_s, [2, 2.5, 4, 4.5, 12.5, 15], [0, 20, 20, 45, 45, -20])
    sizes_deg = head.find_movements(cleaned(yaw_deg, time_s))["size"].values
    assert sizes_deg == pytest.approx([20, 25], abs=1)


@pytest.mark.parametrize("seed", range(5))
def test_any_yaw_gives_a_valid_profile_and_its_mirror_image_the_same(seed):
    random = np.random.default_rng(seed)
    yaw_deg = random.normal(0, random.uniform(0.5, 8), random.integers(2, 900)).cumsum()
    left, right = (head.estimate_sessions(cleaned(sign * yaw_deg)) for sign in (1, -1))
    mirrored = right.sessions.assign(directional_bias_deg=-right.sessions["directional_bias_deg"])
    pd.testing.assert_frame_equal(left.sessions, mirrored)
    profile = head.fit_profiles(*left).actions["a"]
    assert profile.steady + profile.scanning + profile.rapid_turn == pytest.approx(1)
