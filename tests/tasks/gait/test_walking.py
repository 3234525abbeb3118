"""The loads of a whole walk, and its independence of the time step."""

import pandas as pd
import pytest

from lookwalk import body, tasks
from planned import ramp_scene, segment_accelerations_m_s2, stair_scene, walk

SCENARIOS = ["level", "ascent", "descent"]


def worst_knee_contact_bw(scene, start, goal):
    plan = tasks.plan(scene, [{"go_to": goal}], start=start)
    assert max(tasks.measure_footing(plan).values()) < 5
    return tasks.measure_loads(plan)["knee_contact"].max().item() / 75 / body.GRAVITY_M_S2


def test_the_vertical_ground_reaction_force_has_two_peaks_and_a_trough():
    vertical_bw = walk("level").cycle["vertical_bw"]
    assert 1.0 < vertical_bw[:25].max() < 1.3
    assert 1.0 < vertical_bw[35:].max() < 1.3
    assert vertical_bw[20:40].min() < 0.9


def test_knee_loads_are_a_persons():
    level = walk("level").cycle.max()
    assert 0.3 < level["knee_nm_per_kg"] < 0.8
    assert 2.1 < level["contact_bw"] < 3.1
    for scenario in ("ascent", "descent"):
        peaks = walk(scenario).cycle.max()
        assert 0.9 < peaks["knee_nm_per_kg"] < 1.5
        assert max(2.7, level["contact_bw"]) < peaks["contact_bw"] < 4.3


@pytest.mark.parametrize(
    ("scenario", "setting", "values"),
    [
        ("ascent", "riser_m", (0.11, 0.17, 0.22)),
        ("descent", "riser_m", (0.11, 0.17, 0.22)),
        ("level", "speed_m_s", (0.6, 1.24, 1.7)),
    ],
)
def test_loads_rise_with_the_riser_and_with_speed(scenario, setting, values):
    peaks = pd.DataFrame([walk(scenario, **{setting: value}).cycle.max() for value in values])
    assert (peaks[["contact_bw", "knee_nm_per_kg"]].diff()[1:] > 0).all(axis=None)


def test_loads_rise_with_the_slope_of_a_ramp():
    ramps = [ramp_scene(length_m=3, rise_m=3 / run) for run in (20, 10, 5)]
    gentle, medium, steep = (worst_knee_contact_bw(ramp, "way_top", [-2, 0]) for ramp in ramps)
    assert gentle < medium < steep < 4.5


@pytest.mark.parametrize("drop_m", [0.015, 0.03, 0.04, 0.06])
def test_a_sill_loads_the_knee_less_than_a_stair(drop_m):
    sill = stair_scene(risers=1, riser_m=drop_m)
    on_stair_bw = walk("descent").cycle["contact_bw"].max()
    assert worst_knee_contact_bw(sill, [1.6, 0], [-2, 0]) < on_stair_bw


@pytest.mark.parametrize("x_m", [-0.1, 0, 0.05])
def test_a_walk_may_end_at_a_riser(x_m):
    assert worst_knee_contact_bw(stair_scene(), [-2, 0], [x_m, 0]) < 5


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_halving_the_time_step_moves_no_peak_by_3_percent(scenario):
    measures = ["vertical_bw", "knee_nm_per_kg", "net_bw", "contact_bw"]
    coarse = walk(scenario).cycle[measures].max()
    fine = walk(scenario, time_step_s=0.005).cycle[measures].max()
    assert fine.to_numpy() == pytest.approx(coarse.to_numpy(), rel=0.03)


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_no_velocity_jumps_or_a_finer_step_would_show_twice_the_acceleration(scenario):
    coarse = segment_accelerations_m_s2(walk(scenario).plan, 0.01)
    fine = segment_accelerations_m_s2(walk(scenario, time_step_s=0.005).plan, 0.005)
    assert (fine.max(axis=0) < 1.25 * coarse.max(axis=0)).all()
