import numpy as np
import pytest

from gazing import RIG, scene, towards
from lookwalk import gaze


@pytest.mark.parametrize(
    ("better", "cues"),
    [
        (towards(-10), {}),
        (towards(-30, 0, 1), {}),
        (towards(-60), {"priority": [0, 0.5]}),
        (towards(-60), {"sound": [0, 0.5]}),
    ],
    ids=["angle", "distance", "priority", "sound"],
)
def test_each_term_can_decide(better, cues):
    agent = gaze.start_gaze(RIG)
    chosen = gaze.step_gaze(agent, [towards(30), better], dt_s=0, **cues).target[0]
    table = gaze.explain_choice(agent)
    assert chosen == table["utility"].idxmax() == 1
    assert list(table["outcome"]) == ["passed over", "chosen: it has the highest utility"]


def test_what_starts_to_move_takes_over():
    rows = [(0, towards(20)), (0, towards(-30)), (1, towards(-30)), (2, towards(-30, 0, 3))]
    chosen = gaze.simulate_gaze(RIG, scene(rows, name=[*"abbb"]))["chosen"]
    assert list(chosen.sel(time=[1, 1.5]).values) == [0, 1]


def test_a_target_that_goes_out_of_sight_is_dropped_at_the_next_tick():
    agent, asked = gaze.start_gaze(RIG), []

    def sees(eyes, targets):
        asked.append((eyes.shape, targets.shape))
        return agent.time_s < 0.25

    chosen = [gaze.step_gaze(agent, [towards(9)], dt_s=0.05, sees=sees).target[0] for _ in range(8)]
    assert (chosen, asked) == ([0] * 5 + [-1] * 3, [((1, 3), (1, 1, 3))] * 5)


def count_switches(**settings):
    shown = scene([(0, towards(20)), (0, towards(-20))], 10, 60, name=["a", "b"])
    chosen = gaze.simulate_gaze(RIG, shown, attention=gaze.Attention(**settings))["chosen"]
    return np.count_nonzero(chosen.diff("time"))


def test_novelty_moves_the_gaze_on_and_hysteresis_stops_the_flicker():
    assert count_switches(novelty_floor=1) == 0
    assert (
        5 < count_switches(min_dwell_s=0) < 30 < 150 < count_switches(min_dwell_s=0, hysteresis=0)
    )
    assert count_switches(hysteresis=0, min_dwell_s=2) <= 30


def test_novelty_decays_and_recovers_with_its_time_constants():
    agent = gaze.start_gaze(RIG)
    gaze.step_gaze(agent, towards(0), dt_s=4)
    assert gaze.explain_choice(agent)["novelty"][0] == pytest.approx(0.4 + 0.6 / np.e)
    gaze.step_gaze(agent, [np.nan] * 3, dt_s=0.1)
    stale = gaze.explain_choice(agent)["novelty"][0]
    gaze.step_gaze(agent, [np.nan] * 3, dt_s=8)
    assert gaze.explain_choice(agent)["novelty"][0] == pytest.approx(1 - (1 - stale) / np.e)


def test_the_baseline_draws_by_nearness_from_its_sphere():
    agents = gaze.start_gaze(RIG, 20_000, attention=gaze.Attention(chooser="lottery"))
    points = RIG.eyes.mean(axis=0) * [0, 0, 1] + [[2, 0, 0], [4, 0, 0], [7, 0, 0], [0.1, 2, 0]]
    chosen = gaze.step_gaze(agents, points, dt_s=0).target
    assert np.bincount(chosen, minlength=4) / 20_000 == pytest.approx(
        [2 / 3, 1 / 3, 0, 0], abs=0.01
    )
    assert (gaze.step_gaze(agents, points, dt_s=1.9).target == chosen).all()
    assert (gaze.step_gaze(agents, points, dt_s=2.1).target != chosen).mean() == pytest.approx(
        4 / 9, abs=0.02
    )
