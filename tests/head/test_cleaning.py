import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lookwalk import InputError, head

TIME = np.arange(600) / 10


def cleaned(time, yaw, **settings):
    cohort = head.resample([head.make_recording("P", "walk", "1", time, yaw)])
    return head.select_recording(
        head.clean(cohort, head.Cleaning(**settings)), participant="P", action="walk"
    )


@pytest.mark.parametrize("hz", [0.3, 1, 2, 3])
def test_the_filter_has_the_gain_of_two_butterworth_passes_and_no_lag(hz):
    wave = 5 * np.sin(2 * np.pi * hz * TIME)
    one = cleaned(TIME, wave)
    gain = 1 / (1 + (np.tan(np.pi * hz / 10) / np.tan(np.pi * 2 / 10)) ** 4)
    np.testing.assert_allclose(
        (one["yaw"] + one["reference"])[50:-50], gain * wave[50:-50], atol=1e-9
    )


@given(st.floats(-180, 180), st.floats(0, 2e9), st.integers(0, 99))
def test_compass_heading_clock_and_row_order_do_not_matter(heading, start, seed):
    yaw = 100 * np.sin(TIME) + 10 * TIME
    order = np.random.default_rng(seed).permutation(len(TIME))
    moved = cleaned((TIME + round(start))[order], ((yaw + heading + 180) % 360 - 180)[order])
    np.testing.assert_allclose(moved["yaw"], cleaned(TIME, yaw)["yaw"], atol=1e-8)


def test_a_spike_and_the_sample_after_it_are_replaced():
    one = cleaned(TIME, TIME + 80 * (np.arange(600) == 300))
    assert one["artifacts"] == 2
    np.testing.assert_allclose(one["yaw"][20:-20], TIME[20:-20] - 0.45, atol=1e-6)


def test_a_fast_source_does_not_alias():
    time = np.arange(6000) / 100
    one = cleaned(time, 10 * np.sin(2 * np.pi * 9.5 * time) + 20 * np.sin(time))
    np.testing.assert_allclose(one["raw_yaw"][20:-20], 20 * np.sin(TIME[20:-20]), atol=0.02)


def test_a_gap_stays_empty_and_costs_nothing():
    time = np.r_[TIME[:100], TIME[100:] + 1e7]
    one = cleaned(time, 100.0 * (time > 10))
    np.testing.assert_allclose(one["time"], time)
    np.testing.assert_allclose(one["yaw"], 100.0 * (time > 10), atol=1e-9)
    assert one["artifacts"] == 0


def test_the_heading_of_travel_is_a_running_median():
    yaw = 6 * TIME + 20 * np.sin(2 * TIME)
    plain = cleaned(TIME, yaw)["yaw"].values
    heading = pd.Series(np.pad(plain, 50, "edge")).rolling(101).median().dropna()
    np.testing.assert_allclose(cleaned(TIME, yaw, travel_actions=["Walk"])["yaw"], plain - heading)


def test_drift_is_the_range_of_the_heading():
    cohort = head.resample([head.make_recording("P", "walk", "1", TIME, 6 * TIME % 360)])
    assert head.measure_drift(cohort).item() == pytest.approx(6 * 59.9)


def test_pitch_and_roll_are_kept():
    angles = np.column_stack([TIME, np.sin(TIME), np.cos(TIME)])
    one = cleaned(TIME, angles)
    np.testing.assert_allclose(
        np.column_stack([one["pitch"], one["roll"]]), angles[:, 1:], atol=1e-6
    )


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"yaw_cutoff_hz": 5}, "yaw_cutoff_hz must be above 0.01 and below 5"),
        ({"artifact_speed_deg_s": float("nan")}, "artifact_speed_deg_s"),
        ({"travel_actions": ["wlak"]}, "Did you mean 'walk'"),
    ],
)
def test_bad_settings(settings, cause):
    with pytest.raises(InputError, match=cause):
        cleaned(TIME, TIME, **settings)
