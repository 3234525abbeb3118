import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from head_cases import KEEP_TURNS, MINUTE_S, labelled_by_fixed_thresholds
from lookwalk import head
from plain_head import sessions_and_profiles
from support import cohort_of, sessions_of


def assert_same_as_plain_loop(recordings):
    plain_sessions, plain_profiles = sessions_and_profiles(recordings)
    assert plain_sessions.shape == (len(recordings), len(head.PROFILE_PARAMETERS))
    sessions = sessions_of(head.clean(head.resample(recordings), KEEP_TURNS))
    matched = sessions.set_index(["participant", "action", "session"]).loc[plain_sessions.index]
    profiles = head.summarize_sessions(sessions).set_index("action")
    for ours, plain in ((matched, plain_sessions), (profiles, plain_profiles)):
        np.testing.assert_allclose(ours[plain.columns], plain, rtol=1e-8, atol=1e-9)


def test_a_cohort_gives_the_numbers_of_the_plain_loop(recordings):
    assert_same_as_plain_loop(recordings[1:])


def ragged_recordings(seed):
    """Random walks of uneven length and rate, with gaps."""
    random = np.random.default_rng(seed)
    recordings = []
    for number in range(3):
        count = random.integers(60, 200)
        steps_s = np.where(random.random(count) < 0.03, 2.5, random.uniform(0.08, 0.13, count))
        steps_s[:30] = 0.1
        time_s = steps_s.cumsum().round(3)
        yaw_deg = random.normal(0, 5, count).cumsum()
        recordings.append(head.make_recording(f"P{number}", "a", "1", time_s, yaw_deg))
    return recordings


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_ragged_recordings_with_gaps_give_them_too(seed):
    assert_same_as_plain_loop(ragged_recordings(seed))


@pytest.mark.full
@given(st.integers(0, 10**6))
def test_any_ragged_recordings_give_them(seed):
    assert_same_as_plain_loop(ragged_recordings(seed))


def test_a_pure_scan_gives_back_its_parameters():
    cohort = cohort_of(3 + 10 * np.sin(2 * np.pi * MINUTE_S / 0.8))
    labelled = labelled_by_fixed_thresholds(cohort)
    (row,) = head.session_parameters(labelled, head.find_switches(cohort)).itertuples()
    assert row.scanning == 1
    scan = row.scan_amplitude_deg, row.scan_period_s, row.directional_bias_deg
    assert scan == pytest.approx((20, 0.8, 3))
    assert np.isnan(row.reorientation_magnitude_deg)
