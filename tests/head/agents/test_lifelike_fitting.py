import shutil

import numpy as np
import pytest
from scipy.signal import lfilter

from head_cases import lifelike_of
from lookwalk import head


def test_a_known_oscillator_comes_back_with_its_size_and_period():
    pole_radius, pole_angle = 0.97, 2 * np.pi / 25
    noise = np.random.default_rng(0).normal(0, 0.5, 3600)
    yaw_deg = lfilter([1], [1, -2 * pole_radius * np.cos(pole_angle), pole_radius**2], noise)
    simulated_deg = head.simulate(lifelike_of(yaw_deg))["yaw"].values[0]
    spectra = np.fft.rfft(simulated_deg - simulated_deg.mean(axis=1, keepdims=True))
    peak_period_s = 120 / (abs(spectra) ** 2).mean(axis=0).argmax()
    assert simulated_deg.std() == pytest.approx(yaw_deg.std(), rel=0.15)
    assert peak_period_s == pytest.approx(2.5, rel=0.1)


def test_the_fit_does_not_depend_on_the_filter(cohort):
    def fitted_speed_deg_s(cutoff_hz):
        individuals = head.fit_individuals(
            head.clean(cohort, head.Cleaning(yaw_cutoff_hz=cutoff_hz))
        )
        return individuals["S01", "walking"].speed_deg_s

    assert fitted_speed_deg_s(0.3) == fitted_speed_deg_s(2)


def test_pitch_has_the_recorded_size_and_is_level_without_one(cohort):
    individual = head.fit_individuals(cohort)["S01", "walking"]
    recorded_deg = head.select_recording(cohort, participant="S01", action="walking")["pitch"]
    simulated_deg = head.simulate({"a": head.pool_individuals([individual])})["pitch"]
    assert simulated_deg.values.std() == pytest.approx(recorded_deg.values.std(), rel=0.4)
    assert not head.simulate(lifelike_of(np.sin(np.arange(300))))["pitch"].any()


def test_a_few_real_people_with_a_minute_each_are_enough(public_data, tmp_path):
    for name in ("P02", "P09", "P14", "P21"):
        shutil.copytree(public_data("classyglass") / name / "reading", tmp_path / name / "reading")
    recordings, _ = head.read_recordings(tmp_path)
    first_minutes = [recording.isel(row=slice(6000)) for recording in recordings]
    cohort = head.clean(head.resample(first_minutes))
    folds = head.hold_out_each(cohort, individuals=head.fit_individuals(cohort))
    runs = head.simulate_folds(folds, lambda profiles, action: profiles.lifelike[action])
    metrics = ["yaw_similarity", "speed_similarity"]
    agent = head.score_runs(folds, runs)[metrics].mean()
    people = head.score_people(folds)[metrics].mean()
    assert (agent / people > 0.97).all()
