import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

from lookwalk import InputError, head
from plain_head import sessions_and_profiles
from support import cohort_of, sessions_of

TIME = np.arange(600) / 10


def labelled_by(cohort, variance=1.0, mean_speed=5.0, peak_speed=100.0, **settings):
    segmentation = head.Segmentation(**settings)
    limits = {"variance": variance, "mean_speed": mean_speed, "peak_speed": peak_speed}
    thresholds = xr.Dataset(
        {name: ("action", [x]) for name, x in limits.items()}, {"action": ["a"]}
    )
    return head.label_windows(head.measure_windows(cohort, segmentation), thresholds, segmentation)


def assert_same_as_plain_loop(recordings):
    expected, profiles = sessions_and_profiles(recordings)
    sessions = sessions_of(head.clean(head.resample(recordings)))
    found = sessions.set_index(["participant", "action", "session"]).loc[expected.index]
    np.testing.assert_allclose(found[expected.columns], expected, rtol=1e-8, atol=1e-9)
    table = head.summarize_sessions(sessions).set_index("action")
    np.testing.assert_allclose(table[profiles.columns], profiles, rtol=1e-8, atol=1e-9)


def test_a_cohort_gives_the_numbers_of_the_plain_loop(recordings):
    assert_same_as_plain_loop(recordings[1:])


@given(st.integers(0, 10**6))
def test_ragged_recordings_with_gaps_give_them_too(seed):
    random, recordings = np.random.default_rng(seed), []
    for number in range(3):
        count = random.integers(60, 200)
        steps = np.where(random.random(count) < 0.03, 2.5, random.uniform(0.08, 0.13, count))
        steps[:30] = 0.1
        yaw = random.normal(0, 5, count).cumsum()
        recordings.append(head.make_recording(f"P{number}", "a", "1", steps.cumsum().round(3), yaw))
    assert_same_as_plain_loop(recordings)


def test_windows_of_a_ramp():
    windows = head.measure_windows(cohort_of(20 * TIME[:45]))
    assert windows["start"].values.tolist() == [0, 7, 15, 22, 30]
    np.testing.assert_allclose(windows["variance"], 4 * (15**2 - 1) / 12)
    np.testing.assert_allclose([windows["mean_speed"], windows["peak_speed"]], 20)
    assert not windows["extrema"].any()


def test_a_sample_takes_the_nearest_window_and_the_earlier_on_a_tie():
    cohort = cohort_of(TIME[:32])
    labelled = labelled_by(cohort).assign(state=("window", np.array([0, 1, 2], dtype=np.int8)))
    # The centres are 7, 14 and 22, so sample 18 is a tie.
    assert (
        head.label_samples(cohort, labelled)["state"].values.tolist()
        == [0] * 11 + [1] * 8 + [2] * 13
    )


def test_a_recording_shorter_than_a_window_has_no_state():
    cohort = cohort_of(TIME[:20], TIME[:9], TIME[:20])
    states = head.label_samples(cohort, labelled_by(cohort))["state"].values
    assert states.tolist() == [0] * 20 + [-1] * 9 + [0] * 20
    assert sessions_of(cohort)["steady"].isna().tolist() == [False, True, False]


@pytest.mark.parametrize(
    ("yaw", "state", "unlabelled"),
    [
        (0.1 * np.sin(8 * TIME), "steady", False),
        (10 * np.sin(8 * TIME), "scanning", False),
        (40 * np.sin(8 * TIME), "rapid_turn", False),
        (20 * TIME, "steady", True),
    ],
)
def test_the_rules_and_their_order(yaw, state, unlabelled):
    labelled = labelled_by(cohort_of(yaw))
    assert set(labelled["state"].values) == {head.STATES.index(state)}
    assert set(labelled["unlabelled"].values) == {unlabelled}


def test_unlabelled_windows_can_count_as_scanning():
    assert set(labelled_by(cohort_of(20 * TIME), unlabelled_state="scanning")["state"].values) == {
        1
    }


def test_a_pure_scan_gives_back_its_parameters():
    cohort = cohort_of(3 + 10 * np.sin(2 * np.pi * TIME / 0.8))
    (row,) = head.session_parameters(labelled_by(cohort), head.find_switches(cohort)).itertuples()
    assert row.scanning == 1
    found = row.scan_amplitude_deg, row.scan_period_s, row.directional_bias_deg
    assert found == pytest.approx((20, 0.8, 3))
    assert np.isnan(row.reorientation_magnitude_deg)


def test_rounding_is_no_movement():
    assert not head.measure_windows(cohort_of(30 + 1e-13 * (-1) ** np.arange(60)))["extrema"].any()


def test_small_wiggles_can_be_ignored():
    cohort = cohort_of(30 * np.sin(2 * np.pi * TIME / 20) + 0.4 * (-1) ** np.arange(600))
    assert head.measure_windows(cohort).sizes["extremum"] > 100
    kept = head.measure_windows(cohort, head.Segmentation(min_extremum_deg=2))["extremum_sample"]
    np.testing.assert_allclose(kept, np.arange(50, 600, 100), atol=1)


def test_one_long_turn_is_one_switch():
    yaw = np.interp(TIME, [0, 5, 10, 20, 21, 30, 31], [0, 0, 100, 100, 90, 90, 70])
    switches = head.find_switches(cohort_of(yaw, TIME * 10))
    assert switches["switch_sample"].values.tolist() == [58, 303, 616]
    np.testing.assert_allclose(switches["mean_interval"], [24.5, np.nan])


def test_thresholds_are_each_actions_percentiles(cohort):
    windows = head.measure_windows(cohort)
    table = windows[["variance", "mean_speed", "peak_speed"]].drop_dims(
        "recording", errors="ignore"
    )
    grouped = table.to_dataframe().groupby(windows["action"].values[windows["owner"]])
    expected = grouped.quantile(0.3).assign(peak_speed=grouped["peak_speed"].quantile(0.8))
    np.testing.assert_allclose(head.fit_thresholds(windows).to_dataframe(), expected)


def test_table_3_weighs_people_and_not_sessions():
    sessions = sessions_of(cohort_of(TIME, TIME, TIME))
    sessions = sessions.assign(participant=["A", "A", "B"], switching_interval_s=[1, 3, np.nan])
    table = head.summarize_sessions(sessions.assign(scan_amplitude_deg=[10, 20, 45]))
    expected = pd.Series(
        {"scan_amplitude_deg": 30, "switching_interval_s": 2, "undefined_intervals": 1}
    )
    assert table.loc[0, expected.index].tolist() == expected.tolist()


def test_bad_settings_and_wrong_data(recordings):
    with pytest.raises(InputError, match="must be below rapid_percentile"):
        head.Segmentation(steady_percentile=90)
    with pytest.raises(InputError, match="longest stretch is 2 s"):
        head.measure_windows(cohort_of(TIME[:20]), head.Segmentation(state_window_s=5))
    with pytest.raises(InputError, match="pass the result of clean"):
        head.measure_windows(head.resample(recordings))
