import numpy as np
import pytest

from head_cases import MINUTE_S
from lookwalk import head
from support import cohort_of, sessions_of


def test_the_summary_weighs_people_and_not_sessions():
    sessions = sessions_of(cohort_of(MINUTE_S, MINUTE_S, MINUTE_S)).assign(
        participant=["A", "A", "B"],
        switching_interval_s=[1, 3, np.nan],
        scan_amplitude_deg=[10, 20, 45],
    )
    (row,) = head.summarize_sessions(sessions).itertuples()
    assert (row.scan_amplitude_deg, row.switching_interval_s, row.undefined_intervals) == (30, 2, 1)


def test_profiles_are_the_summary_with_every_interval_as_a_dwell_time(cohort):
    sessions, switches = sessions_of(cohort), head.find_switches(cohort)
    profiles = head.fit_profiles(sessions, switches)
    summary = head.summarize_sessions(sessions).set_index("action")
    assert tuple(sessions.columns[3:]) == head.PROFILE_PARAMETERS
    for name in head.PROFILE_PARAMETERS:
        by_action = [getattr(profile, name) for profile in profiles.actions.values()]
        assert by_action == summary[name].tolist()
        assert getattr(profiles.common, name) == pytest.approx(summary[name].mean())
    dwell_s = np.repeat(profiles.common.dwell_s, profiles.common.dwell_counts)
    assert dwell_s.size
    np.testing.assert_array_equal(dwell_s, np.sort(switches["interval"].dropna("switch")))
