import numpy as np
import pandas as pd
import pytest

from head_cases import MINUTE_S, labelled_by_fixed_thresholds
from lookwalk import head
from support import cohort_of, sessions_of


def test_thresholds_are_each_actions_percentiles(cohort):
    windows = head.measure_windows(cohort)
    measures = ["variance", "mean_speed", "peak_speed"]
    table = pd.DataFrame({measure: windows[measure].values for measure in measures})
    by_action = table.groupby(windows["action"].values[windows["owner"]])
    expected = by_action.quantile(0.3).assign(peak_speed=by_action["peak_speed"].quantile(0.8))
    np.testing.assert_allclose(head.fit_thresholds(windows).to_dataframe(), expected)


@pytest.mark.parametrize(
    ("yaw_deg", "state", "unlabelled"),
    [
        (0.1 * np.sin(8 * MINUTE_S), "steady", False),
        (10 * np.sin(8 * MINUTE_S), "scanning", False),
        (40 * np.sin(8 * MINUTE_S), "rapid_turn", False),
        (20 * MINUTE_S, "steady", True),
    ],
)
def test_the_rules_and_their_order(yaw_deg, state, unlabelled):
    labelled = labelled_by_fixed_thresholds(cohort_of(yaw_deg))
    assert set(labelled["state"].values) == {head.STATES.index(state)}
    assert set(labelled["unlabelled"].values) == {unlabelled}


def test_unlabelled_windows_can_count_as_scanning():
    labelled = labelled_by_fixed_thresholds(cohort_of(20 * MINUTE_S), unlabelled_state="scanning")
    assert set(labelled["state"].values) == {head.STATES.index("scanning")}


def test_a_sample_takes_the_nearest_window_and_the_earlier_on_a_tie():
    cohort = cohort_of(MINUTE_S[:32])
    labelled = labelled_by_fixed_thresholds(cohort)
    labelled["state"] = ("window", np.array([0, 1, 2], dtype=np.int8))
    states = head.label_samples(cohort, labelled)["state"].values
    # The centres are 7, 14 and 22, so sample 18 is a tie.
    assert states.tolist() == [0] * 11 + [1] * 8 + [2] * 13


def test_a_recording_shorter_than_a_window_has_no_state():
    cohort = cohort_of(MINUTE_S[:20], MINUTE_S[:9], MINUTE_S[:20])
    states = head.label_samples(cohort, labelled_by_fixed_thresholds(cohort))["state"].values
    assert states.tolist() == [0] * 20 + [-1] * 9 + [0] * 20
    assert sessions_of(cohort)["steady"].isna().tolist() == [False, True, False]
