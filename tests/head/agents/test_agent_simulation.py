from dataclasses import replace

import numpy as np
import pytest
import xarray as xr

from head_cases import PUBLISHED, TRACE_PROFILES, WALKING, simulate_one
from lookwalk import InputError, head


def test_a_schedule_selects_each_actions_profile():
    behaviours = {
        "rest": replace(WALKING, steady=1, scanning=0, rapid_turn=0),
        "scan": replace(WALKING, steady=0, scanning=1, rapid_turn=0),
    }
    runs = head.follow_schedule(behaviours, [("rest", 5), ("scan", 7), ("rest", 1)])
    assert (runs["state"] == np.repeat([0, 1, 0], [50, 70, 10])).all()
    assert (runs["state"] == (runs["action"] == "scan")).all()


def test_randomness_is_split_by_name():
    alone = head.simulate({"walking": WALKING}, head.Simulation(repeats=2, simulation_s=400))
    among_others = head.simulate(PUBLISHED, head.Simulation(repeats=3, simulation_s=400))
    xr.testing.assert_identical(alone, among_others.sel(action=["walking"], repeat=[0, 1]))
    assert not np.allclose(simulate_one(WALKING)["yaw"], simulate_one(WALKING, seed=1)["yaw"])


def test_a_replacement_reuses_the_random_numbers():
    wider = replace(WALKING, scan_amplitude_deg=50)
    xr.testing.assert_equal(simulate_one(WALKING)["state"], simulate_one(wider)["state"])
    quick = simulate_one(replace(WALKING, dwell_s=(1.0,), dwell_counts=(1,)))
    slow = simulate_one(replace(WALKING, dwell_s=(2.0,), dwell_counts=(1,)))
    np.testing.assert_array_equal(quick["state"][:, :600:10], slow["state"][:, ::20])


def test_the_two_kinds_of_agent_cannot_be_mixed():
    with pytest.raises(InputError, match="cannot be mixed"):
        head.simulate(TRACE_PROFILES | {"a": head.Rules()})
