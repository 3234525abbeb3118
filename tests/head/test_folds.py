import numpy as np
import pandas as pd
import pytest
import xarray as xr

from lookwalk import InputError, head
from lookwalk.head.evaluation.scores import Traits, agreement, histograms
from support import cohort_of

SHORT = head.Simulation(simulation_s=60, repeats=3)


def specific(profiles, action):
    return profiles.actions[action]


def folds_of(recordings):
    return head.hold_out_each(head.clean(head.resample(recordings)))


def test_the_held_out_persons_data_changes_nothing_that_their_fold_learned(recordings):
    changed = [
        each.assign(yaw=each["yaw"] + 70 * np.sin(each["time"])).isel(row=slice(300))
        if each.participant == "S02"
        else each
        for each in recordings
    ]
    changed.append(changed[0].assign_attrs(participant="S02", session="extra"))
    before, after = folds_of(recordings), folds_of(changed)
    runs_before, runs_after = (
        head.simulate_folds(each, specific, SHORT) for each in (before, after)
    )
    for old, new in zip(before, after, strict=True):
        is_theirs = old.participant == "S02"
        assert old.thresholds.identical(new.thresholds) == is_theirs
        assert (old.profiles == new.profiles) == is_theirs
        assert runs_before[old.participant].identical(runs_after[old.participant]) == is_theirs


def test_a_fold_learns_what_the_cohort_without_that_person_gives(recordings):
    fold = folds_of(recordings)[0]
    rest = head.clean(head.resample(each for each in recordings if each.participant != "S01"))
    windows, switches = head.measure_windows(rest), head.find_switches(rest)
    thresholds = head.fit_thresholds(windows)
    sessions = head.session_parameters(head.label_windows(windows, thresholds), switches)
    xr.testing.assert_identical(fold.thresholds, thresholds)
    assert fold.profiles == head.fit_profiles(sessions, switches, origin="synthetic")


def test_people_who_move_alike_match_perfectly(recordings):
    scores = head.score_people(
        folds_of(recordings[0].assign_attrs(participant=name) for name in "ABC")
    )
    for metric, direction in head.METRICS.items():
        np.testing.assert_allclose(scores[metric], direction > 0, atol=1e-12)


def test_an_agent_is_measured_exactly_like_a_person():
    run = head.simulate({"a": head.published_profiles().common}, head.Simulation(repeats=1))
    yaw = run["yaw"].squeeze()
    folds = folds_of(head.make_recording(name, "a", "1", yaw["time"], yaw) for name in "ABC")
    scores = (
        head.score_runs(folds, dict.fromkeys("ABC", run)).groupby("scoring").mean(numeric_only=True)
    )
    assert scores.loc["measured"].tolist() == pytest.approx([1, 0, 0, 0, 1])
    assert scores.loc["declared", "state_deviation"] > 0.02


def test_scores_do_not_depend_on_rounding(recordings):
    folds = folds_of(recordings)
    runs = head.simulate_folds(folds, specific)
    random = np.random.default_rng(0)
    nudged = {
        name: run.assign(yaw=run["yaw"] + random.normal(0, 1e-13, run["yaw"].shape))
        for name, run in runs.items()
    }
    pd.testing.assert_frame_equal(
        head.score_runs(folds, runs), head.score_runs(folds, nudged), rtol=1e-12
    )


def test_missing_actions_and_an_action_of_one_person(recordings):
    kept = [each for each in recordings if (each.participant, each.action) != ("S01", "walking")]
    folds = folds_of([*kept, recordings[0].assign_attrs(participant="S03", action="juggling")])
    assert [fold.actions for fold in folds] == [("standing",), *[("standing", "walking")] * 3]
    scores = head.score_runs(folds, head.simulate_folds(folds, specific, SHORT))
    assert len(scores) == 2 * 7
    assert scores["yaw_similarity"].between(0, 1).all()


def test_two_people_are_too_few(recordings):
    with pytest.raises(InputError, match="at least three participants"):
        folds_of(recordings[:8])


def test_histograms_against_numpy():
    yaw = np.random.default_rng(0).normal(0, 1, 5000) * np.geomspace(0.001, 300, 5000)
    (found_yaw,), (found_speed,) = histograms(cohort_of(yaw), "yaw", 5)
    expected_yaw = np.histogram((yaw + 180) % 360 - 180, np.arange(-180, 181, 5))[0]
    expected_speed = np.histogram(
        np.abs(np.gradient(yaw, 0.1)), [0, *np.geomspace(0.25, 256, 21), np.inf]
    )[0]
    np.testing.assert_allclose(found_yaw * 5000, expected_yaw)
    np.testing.assert_allclose(found_speed * 5000, expected_speed)


def test_repeats_are_averaged_before_they_are_compared():
    def traits(*columns):
        return Traits(np.array(["a"]), *map(np.array, columns))

    agent = traits([[1, 0], [0, 1]], [[1, 0], [1, 0]], [2, np.nan], [[1, 0, 0], [0, 1, 0]])
    person = traits([[0.5, 0.5], [0.9, 0.1]], [[0.2, 0.8]] * 2, [8, np.nan], [[0.5, 0.2, 0.3]] * 2)
    expected = {"yaw_similarity": 0.8, "switch_deviation": 0.75, "switch_log_error": np.log(4)}
    assert agreement(agent, person) == pytest.approx(
        expected | {"state_deviation": 0.2, "speed_similarity": 0.2}
    )


def test_comparisons_are_paired_signed_and_corrected_within_a_scoring():
    rows = [
        {"participant": person, "action": action, "agent": agent, "scoring": scoring}
        | dict.fromkeys(
            ["yaw_similarity", "switch_deviation"], person + (agent == "new") * (1 + person / 10)
        )
        for person in range(8)
        for action in "ab"
        for agent in ("new", "old")
        for scoring in ("measured", "declared")
    ]
    scores = pd.DataFrame(rows)
    # An action that only one agent has a score in must not enter the difference.
    scores.loc[(scores["action"] == "b") & (scores["agent"] == "old"), "switch_deviation"] = np.nan
    scores.loc[(scores["action"] == "b") & (scores["agent"] == "new"), "switch_deviation"] = 99
    both = head.compare_agents(
        scores, "new", comparators=["old"], metrics=["yaw_similarity", "switch_deviation"]
    )
    one = head.compare_agents(scores, "new", comparators=["old"], metrics=["yaw_similarity"])
    assert both["difference"].tolist() == pytest.approx([1.35, -1.35] * 2)
    assert both["p_holm"].tolist() == pytest.approx([2 * one["p_holm"][0]] * 4, abs=0)
