import pytest

from lookwalk import tasks
from planned import walk

STEP_TO = {"stairs": "one_at_a_time", "strong_side": "left"}


def sides_by_tread(plan):
    steps = plan.footsteps
    on_treads = steps[(steps["z_m"] > 0.1) & (steps["z_m"] < 1.6)]
    return on_treads.groupby(steps["z_m"].round(3))["side"]


@pytest.mark.parametrize("speed_m_s", [0.6, 1.24, 1.7])
def test_speed_is_kept_and_both_step_length_and_cadence_follow_it(speed_m_s):
    steps = walk("level", speed_m_s=speed_m_s).plan.footsteps
    middle_stride = steps[["x_m", "start_s"]].diff(2).iloc[len(steps) // 2 + 1]
    step_length_m, step_s = middle_stride / 2
    assert step_length_m / step_s == pytest.approx(speed_m_s, rel=0.05)
    assert step_length_m == pytest.approx(0.39 * 1.75 * (speed_m_s / 1.2425) ** 0.42, rel=0.05)


@pytest.mark.parametrize("scenario", ["ascent", "descent"])
def test_step_over_step_each_tread_gets_one_foot(scenario):
    assert sides_by_tread(walk(scenario).plan).size().tolist() == [1] * 9


@pytest.mark.parametrize(("scenario", "leader"), [("ascent", "left"), ("descent", "right")])
def test_one_at_a_time_each_tread_gets_both_feet_and_the_strong_leg_works(scenario, leader):
    plan = walk(scenario, **STEP_TO).plan
    assert sides_by_tread(plan).size().tolist() == [2] * 9
    assert set(sides_by_tread(plan).first()) == {leader}
    peaks_nm = tasks.measure_loads(plan)["extension"].sel(time=slice(4, 9)).max("time")
    assert peaks_nm.sel(joint="right_knee") < 0.6 * peaks_nm.sel(joint="left_knee")
