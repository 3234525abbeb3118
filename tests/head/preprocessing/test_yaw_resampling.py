import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from head_cases import MINUTE_S, cleaned


@given(st.floats(-180, 180), st.floats(0, 2e9), st.integers(0, 99))
def test_compass_heading_clock_and_row_order_do_not_matter(heading_deg, start_s, seed):
    yaw_deg = 100 * np.sin(MINUTE_S) + 10 * MINUTE_S
    wrapped_deg = (yaw_deg + heading_deg + 180) % 360 - 180
    order = np.random.default_rng(seed).permutation(len(MINUTE_S))
    shuffled = cleaned((MINUTE_S + round(start_s))[order], wrapped_deg[order])
    np.testing.assert_allclose(shuffled["yaw"], cleaned(MINUTE_S, yaw_deg)["yaw"], atol=1e-8)


def test_a_fast_source_does_not_alias():
    time_s = np.arange(6000) / 100
    recording = cleaned(time_s, 10 * np.sin(2 * np.pi * 9.5 * time_s) + 20 * np.sin(time_s))
    expected_deg = 20 * np.sin(MINUTE_S)
    np.testing.assert_allclose(recording["raw_yaw"][20:-20], expected_deg[20:-20], atol=0.02)


def test_a_gap_stays_empty_and_costs_nothing():
    time_s = np.r_[MINUTE_S[:100], MINUTE_S[100:] + 1e7]
    yaw_deg = 100.0 * (time_s > 10)
    recording = cleaned(time_s, yaw_deg, body_turns="keep")
    np.testing.assert_allclose(recording["time"], time_s)
    np.testing.assert_allclose(recording["yaw"], yaw_deg, atol=1e-9)
    assert recording["artifacts"] == 0


def test_pitch_and_roll_are_kept():
    angles_deg = np.column_stack([MINUTE_S, np.sin(MINUTE_S), np.cos(MINUTE_S)])
    recording = cleaned(MINUTE_S, angles_deg)
    tilts_deg = np.column_stack([recording["pitch"], recording["roll"]])
    np.testing.assert_allclose(tilts_deg, angles_deg[:, 1:], atol=1e-6)
