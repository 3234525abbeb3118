"""Checks that hold for any planned motion, and the walks that the tests of the gait share."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from lookwalk import place, tasks

FLOOR = {"floors": {"floor": {"corners_m": [[-9, -4], [4, 4]]}}}
STAIR_FOOT = [-1.2, 0]
START_AND_GOAL = {
    "level": ([-8.5, 0], STAIR_FOOT),
    "ascent": (STAIR_FOOT, "way_top"),
    "descent": ("way_top", STAIR_FOOT),
}


class Walk(NamedTuple):
    plan: tasks.Plan
    cycle: pd.DataFrame  # angles and loads over the middle gait cycle


def assert_continuous(plan):
    """At 100 Hz, a jump of 2 mm or of 0.1 m/s at the pelvis would break these bounds.

    The toes may slap down at up to 15 g.
    """
    acceleration_m_s2 = segment_accelerations_m_s2(plan, time_step_s=0.01)
    assert acceleration_m_s2.max() < 150
    assert acceleration_m_s2[:, 0].max() < 10
    assert acceleration_m_s2[[0, -1]].max() < 1


def segment_accelerations_m_s2(plan, time_step_s):
    """Their sizes, by frame and segment."""
    return np.linalg.norm(np.diff(plan.motion["position"], 2, axis=0), axis=-1) / time_step_s**2


def stair_scene(**sizes):
    """A floor, and a flight called `way` that starts at the origin."""
    flight = {"start_m": [0, 0], "risers": 10, "width_m": 1.0, "landing_m": 2.0}
    return place.build_scene(FLOOR | {"stairs": {"way": flight | sizes}})


def ramp_scene(length_m, rise_m):
    """A floor, and a ramp called `way` that starts at the origin."""
    ramp = {"start_m": [0, 0], "length_m": length_m, "rise_m": rise_m}
    return place.build_scene(FLOOR | {"ramps": {"way": ramp}})


def walk(scenario, riser_m=0.17, time_step_s=0.01, **traits):
    """A walk on the level, or up or down a stair. It is planned once, so do not change it."""
    return _walk(scenario, riser_m, time_step_s, tasks.Person(**traits))


@cache
def _walk(scenario, riser_m, time_step_s, person):
    start, goal = START_AND_GOAL[scenario]
    scene = stair_scene(riser_m=riser_m)
    plan = tasks.plan(scene, [{"go_to": goal}], start=start, person=person, time_step_s=time_step_s)
    return Walk(plan, tasks.middle_cycle(plan, tasks.measure_loads(plan)))
