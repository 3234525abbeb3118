"""The lifelike agent: its fit, its rule, and the realism test."""

import inspect
import json
import shutil
from dataclasses import asdict, replace
from functools import partial
from itertools import product

import jsonschema
import numpy as np
import pandas as pd
import pydantic
import pytest
from scipy.interpolate import CubicHermiteSpline
from scipy.signal import lfilter
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score

import plain_lifelike
from lookwalk import InputError, head
from lookwalk.head.agents.individuals import Lifelike, pool_individuals
from lookwalk.head.agents.kernels import infer_states
from lookwalk.head.cohort import select_recordings
from support import ROOT, cohort_of, sessions_of

TRACE = json.loads((ROOT / "data/lifelike_trace.json").read_text())
RECORDED = pydantic.TypeAdapter(dict[str, Lifelike]).validate_python(TRACE["lifelike"])


def fitted(*yaws):
    return {"a": pool_individuals(head.fit_individuals(head.clean(cohort_of(*yaws))).values())}


def played(profiles, action, rate_hz, seconds, agents=1, **options):
    crowd = head.start_lifelike(profiles, character=np.linspace(0, 1, agents), **options)
    step = partial(head.step_lifelike, crowd, action, np.random.default_rng(0), dt_s=1 / rate_hz)
    return np.array([step() for _ in range(round(rate_hz * seconds))])


def worst_error_deg(port):
    errors = []
    for run in TRACE["runs"]:
        agent = port["start"](run["character"], is_relative=run["relative_to_body"])
        draw = partial(next, iter(run["draws"]), [0, 0, 0])
        for action, dt_s, *angles in map(dict.values, run["frames"]):
            errors.append(
                np.subtract(port["step"](agent, TRACE["lifelike"][action], dt_s, draw), angles)
            )
    return np.abs(errors).max()


def test_the_port_and_the_library_both_give_the_recorded_trace():
    assert worst_error_deg(vars(plain_lifelike)) < 1e-6
    for run in TRACE["runs"]:
        agent = {name: run[name] for name in ("character", "relative_to_body")}
        crowd, random = head.start_lifelike(RECORDED, **agent), np.random.default_rng(0)
        for action, dt_s, *angles in map(dict.values, run["frames"]):
            found = head.step_lifelike(crowd, action, random, dt_s=dt_s)[0]
            assert found == pytest.approx(angles, abs=1e-6)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ('"far" if is_far else "near"', '"near"'),
        ('math.floor(agent["character"] * count)', 'round(agent["character"] * (count - 1))'),
        ("axis | edges |", "axis |"),
        (' | {"centre_deg": 0}', ""),
        (" - 1e-6", ""),
        ("/ sum(odds) > u", "/ 1000 > u or at == 5"),
        ("- 0.03 *", "- 0 *"),
    ],
)
def test_the_trace_catches_a_wrong_port(right, wrong):
    source, port = inspect.getsource(plain_lifelike), {}
    assert right in source
    exec(source.replace(right, wrong), port)
    assert worst_error_deg(port) > 0.01


@pytest.mark.parametrize("rate_hz", [7, 30, 144])
def test_any_frame_rate_samples_one_smooth_spline(rate_hz):
    knots = played(RECORDED, "running", 10, 11, relative_to_body=False)[:, 0]
    spline = CubicHermiteSpline(np.arange(1, 111) / 10, knots, np.gradient(knots, 0.1, axis=0))
    found = played(RECORDED, "running", rate_hz, 10, relative_to_body=False)[rate_hz:, 0]
    np.testing.assert_allclose(found, spline(1 + np.arange(1, len(found) + 1) / rate_hz), atol=1e-6)


def test_hidden_states_are_those_of_summing_over_every_path():
    draws = np.random.default_rng(0)
    errors, variance = draws.exponential(size=(4, 6)), draws.uniform(0.2, 3, 6)
    changes, zones = draws.dirichlet(np.ones(6), (2, 6)), np.array([0, 1, 1, 0])
    density = np.exp(-errors / variance / 2) / np.sqrt(variance)
    belief, counts = np.zeros((4, 6)), np.zeros((2, 6, 6))
    for path in map(np.array, product(range(6), repeat=5)):
        chance = (changes[zones, path[:-1], path[1:]] * density[range(4), path[1:]]).prod()
        belief[range(4), path[1:]] += chance
        np.add.at(counts, (zones[1:], path[1:-1], path[2:]), chance)
    found = infer_states(errors, variance, changes, zones)
    for ours, exact in zip(found, (belief, counts), strict=True):
        np.testing.assert_allclose(ours, exact / belief[0].sum(), atol=1e-12)


def test_a_known_oscillator_comes_back_with_its_size_and_period():
    radius, turn = 0.97, 2 * np.pi / 25
    noise = np.random.default_rng(0).normal(0, 0.5, 3600)
    yaw = lfilter([1], [1, -2 * radius * np.cos(turn), radius**2], noise)
    ours = head.simulate(fitted(yaw))["yaw"].values[0]
    power = (abs(np.fft.rfft(ours - ours.mean(axis=1, keepdims=True))) ** 2).mean(axis=0)
    assert ours.std() == pytest.approx(yaw.std(), rel=0.15)
    assert 120 / power.argmax() == pytest.approx(2.5, rel=0.1)


def test_the_fit_does_not_depend_on_the_filter(cohort):
    one, other = (
        head.fit_individuals(head.clean(cohort, head.Cleaning(yaw_cutoff_hz=x)))["S01", "walking"]
        for x in (0.3, 2)
    )
    assert one.speed_deg_s == other.speed_deg_s


def test_pitch_has_the_recorded_size_and_is_level_without_one(cohort):
    person = head.fit_individuals(cohort)["S01", "walking"]
    recorded = head.select_recording(cohort, participant="S01", action="walking")["pitch"]
    assert head.simulate({"a": pool_individuals([person])})["pitch"].values.std() == pytest.approx(
        recorded.values.std(), rel=0.4
    )
    assert not head.simulate(fitted(np.sin(np.arange(300))))["pitch"].any()


def test_no_head_drifts_or_leaves_the_necks_range_in_an_hour():
    draws, time_s = np.random.default_rng(0), np.arange(600) / 10
    odd = [0 * time_s, 200 * time_s, 170 * np.sin(time_s), np.exp(time_s / 12), time_s[:3] ** 2]
    odd += [draws.normal(0, size, 600).cumsum() for size in (0.01, 1, 8)]
    profiles = fitted(*odd)
    turned = abs(played(profiles, "a", 10, 3600, agents=7 * 40)[..., 0])
    assert turned.max() < 80
    first, second, third = turned.reshape(3, -1, 7, 40).mean(axis=(1, 3))
    assert third == pytest.approx(second, rel=0.1, abs=0.01)
    # From rest, an agent fitted to a curve without noise takes minutes to get going.
    is_noisy = np.isin(profiles["a"].individuals, fitted(*odd[-3:])["a"].individuals)
    assert is_noisy.sum() == 3
    assert third[is_noisy] == pytest.approx(first[is_noisy], rel=0.1, abs=0.01)
    free = played(profiles, "a", 10, 3600, agents=7, relative_to_body=False)[..., 0]
    for yaw, person in zip(free.T, profiles["a"].individuals, strict=True):
        span = person.yaw.high_deg - person.yaw.low_deg
        assert abs(yaw - person.yaw.centre_deg).max() <= 3 * span + 0.1


def test_a_profile_of_many_people_is_small_and_survives_its_file(tmp_path):
    recordings = head.synthesize_recordings(
        participants=30, sessions=1, duration_s=60, actions=["walking"]
    )
    cohort = head.clean(head.resample(recordings))
    people = head.fit_individuals(cohort)
    profiles = head.fit_profiles(
        sessions_of(cohort), head.find_switches(cohort), individuals=people
    )
    head.save_profiles(profiles, tmp_path / "profiles.json")
    assert head.load_profiles(tmp_path / "profiles.json") == profiles
    schema = json.loads((ROOT / "data/schemas/profiles.schema.json").read_text())
    jsonschema.validate(json.loads((tmp_path / "profiles.json").read_text()), schema)
    assert len(profiles.lifelike["walking"].individuals) == 20
    assert (tmp_path / "profiles.json").stat().st_size < 30_000
    assert len(json.dumps(asdict(profiles.lifelike["walking"]))) < 30_000


def test_a_fold_knows_nothing_of_the_person_left_out(cohort):
    others = select_recordings(cohort, cohort["participant"].values != "S01")
    fold = head.hold_out_each(cohort, individuals=head.fit_individuals(cohort))[0]
    alone = head.fit_individuals(others)
    for action, profile in fold.profiles.lifelike.items():
        assert profile == pool_individuals(x for key, x in alone.items() if key[1] == action)


def test_the_features_of_a_sine_wave():
    clips = head.describe_clips(cohort_of(10 * np.sin(np.pi * np.arange(250) / 12.5), np.ones(99)))
    assert clips.shape == (2, 2 + 18)
    found = clips.iloc[0].drop(["participant", "action"]).astype(float)
    sizes = np.exp(
        found[["log_range", "log_speed_p100", "log_kurtosis", "log_power_0.3_to_0.5_hz"]]
    )
    assert list(sizes) == pytest.approx([20, 8 * np.pi, 1.5, 1], rel=0.02)
    assert (found["reversals"], found["lag_5"]) == (8, pytest.approx(np.cos(0.4 * np.pi), abs=0.07))


def auc(real, other, tested):
    clips = pd.concat([real, other])
    truth, is_test = np.arange(len(clips)) >= len(real), clips["participant"].isin(tested)
    features = clips.drop(columns=["participant", "action"])
    forest = RandomForestClassifier(50, random_state=0).fit(features[~is_test], truth[~is_test])
    return roc_auc_score(truth[is_test], forest.predict_proba(features[is_test])[:, 1])


def test_the_features_catch_the_papers_agent_but_not_more_of_the_same_people():
    recordings = head.synthesize_recordings(participants=10, sessions=2, actions=["walking"])
    cohort = head.clean(head.resample(recordings))
    first, second = (select_recordings(cohort, cohort["session"].values == x) for x in "12")
    twins = head.simulate_like(first, head.published_profiles().actions)
    assert (twins["length"].values == first["length"].values).all()
    real, tested = head.describe_clips(first), ["S01", "S02", "S03", "S04"]
    assert auc(real, head.describe_clips(second), tested) == pytest.approx(0.5, abs=0.1)
    assert auc(real, head.describe_clips(head.clean(twins)), tested) > 0.95


def test_a_few_real_people_with_a_minute_each_are_enough(public_data, tmp_path):
    for name in ("P02", "P09", "P14", "P21"):
        shutil.copytree(public_data("classyglass") / name / "reading", tmp_path / name / "reading")
    recordings, _ = head.read_recordings(tmp_path)
    cohort = head.clean(head.resample(x.isel(row=slice(6000)) for x in recordings))
    folds = head.hold_out_each(cohort, individuals=head.fit_individuals(cohort))
    runs = head.simulate_folds(folds, lambda profiles, action: profiles.lifelike[action])
    ours, theirs = (
        x[["yaw_similarity", "speed_similarity"]].mean()
        for x in (head.score_runs(folds, runs), head.score_people(folds))
    )
    assert (ours / theirs).min() > 0.97


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: head.start_lifelike(head.published_profiles().lifelike), "published"),
        (lambda: head.start_lifelike(RECORDED, character=[0.5, 2]), "from 0 to 1"),
        (lambda: head.simulate(RECORDED | {"a": head.Rules()}), "cannot be mixed"),
        (lambda: head.start_crowd(head.published_profiles()), "give .actions"),
        (lambda: head.start_lifelike(head.published_profiles()), "part of profiles"),
        (lambda: head.start_crowd(RECORDED), "use start_lifelike"),
        (lambda: played(RECORDED, "runnin", 10, 1), "Did you mean 'running'"),
        (lambda: replace(RECORDED["running"].individuals[0], shares=(0,) * 6), "not all 0"),
        (lambda: replace(RECORDED["running"].individuals[0], far=((1,),)), "far must be 6 rows"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
