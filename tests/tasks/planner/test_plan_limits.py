import pytest

from lookwalk import InputError, place, tasks
from lookwalk.tasks.planner import plan_limits, planning

HALL = place.build_scene({"floors": {"hall": {"corners_m": [[0, 0], [60, 3]]}}})
THERE_AND_BACK = [{"go_to": [59, 1]}, {"go_to": [1, 1]}]


@pytest.mark.parametrize(
    ("steps", "time_step_s", "cause"),
    [
        ([{"wait": 0}] * 10_000, 0.01, "10,000 steps are over the limit of 1,000"),
        ([{"wait": "600"}] * 12, 0.01, "at least 120.0 minutes.*limit of 30"),
        ([{"wait": 101}], 0.001, "time_step_s of 0.001 is over the limit of 100,000 frames"),
        (THERE_AND_BACK * 100, 0.02, "at least 152.* minutes.*limit of 30"),
    ],
)
def test_a_long_task_is_refused_before_any_step_is_planned(monkeypatch, steps, time_step_s, cause):
    monkeypatch.delattr(planning, "expand_step")
    with pytest.raises(InputError, match=cause):
        tasks.plan(HALL, steps, start=[1, 1], time_step_s=time_step_s)


def test_one_long_walk(monkeypatch):
    monkeypatch.setattr(plan_limits, "MAX_MOVEMENT_S", 6)
    with pytest.raises(InputError, match=r"Step 1 .* without a stop"):
        tasks.plan(HALL, [{"go_to": [11, 1]}], start=[1, 1])


def test_other_steps_count_too_and_a_task_within_the_limit_is_planned(monkeypatch):
    steps = [{"go_to": [4, 1]}, {"reach": [4.5, 1, 1]}, {"wait": 1}]
    duration_s = float(tasks.plan(HALL, steps, start=[1, 1]).motion["time"][-1])
    monkeypatch.setattr(plan_limits, "MAX_DURATION_S", duration_s)
    assert tasks.plan(HALL, steps, start=[1, 1]).motion["time"][-1] == duration_s
    with pytest.raises(InputError, match=r"\(reach .*over the limit"):
        tasks.plan(HALL, [steps[1]] * 9, start=[1, 1])


@pytest.mark.parametrize(
    ("step", "cause"), [({"go_to": [59_000, 1]}, "no floor at"), ({"wait": 9000}, "at most 600")]
)
def test_a_slip_of_the_pen_is_not_taken_for_a_long_task(step, cause):
    with pytest.raises(InputError, match=cause):
        tasks.plan(HALL, [step, {"go_to": [1, 1]}], start=[1, 1])
