"""Each kind of load against its capacity, with and without an aid."""

from dataclasses import replace

import numpy as np
import pytest

from assessed import ADULT, PEOPLE, WHEELCHAIR, both_ways, go, with_capacity
from lookwalk import tasks
from lookwalk.body import GRAVITY_M_S2
from lookwalk.tasks import PERSONAS, WHEEL_RADIUS_M
from lookwalk.tasks.aids.wheelchair import RIM_RADIUS_M
from lookwalk.tasks.assessment.single_element_scenes import (
    TESTED_ELEMENT,
    door_test_scene,
    level_test_scene,
    ramp_test_scene,
    stair_test_scene,
)


@pytest.mark.parametrize(
    ("riser_m", "tread_m"),
    [
        (0.18, 0.28),
        pytest.param(0.17, 0.3, marks=pytest.mark.full),
        pytest.param(0.15, 0.36, marks=pytest.mark.full),
        pytest.param(0.1, 0.28, marks=pytest.mark.full),
    ],
)
def test_a_healthy_older_adult_passes_a_compliant_stair(riser_m, tread_m):
    assert (
        both_ways(stair_test_scene(riser_m, tread_m), PEOPLE["older_adult"]).verdict == "feasible"
    )


@pytest.mark.full
@pytest.mark.parametrize("name", PERSONAS)
def test_everyone_manages_a_level_floor_and_a_compliant_door(name):
    assert go(door_test_scene(width_m=0.815, force_n=22), PEOPLE[name]).verdict == "feasible"


def test_torque_and_force_are_both_judged():
    stair, adult = stair_test_scene(0.19, 0.29), ADULT
    weak, sore = (
        go(stair, with_capacity(adult, knee_nm_per_kg=1.25)),
        go(stair, with_capacity(adult, knee_contact_bw=3)),
    )
    assert (weak.verdict, weak.element, weak.load[-16:]) == (
        "failed",
        TESTED_ELEMENT,
        "extension torque",
    )
    assert (sore.verdict, sore.load[-13:]) == ("failed", "contact force")
    loads = tasks.measure_loads(sore.plan)["knee_contact"] / (75 * GRAVITY_M_S2)
    assert sore.margin == pytest.approx(1 - float(loads.max()) / 3)
    assert sore.time_s == float(loads.max("side").idxmax())


def test_a_stiff_knee_or_a_high_handle_fails():
    stiff = go(stair_test_scene(0.17, 0.29), with_capacity(ADULT, knee_range_deg=(0, 80)))
    assert stiff.verdict == "failed" and "beyond its limit of 80°" in stiff.reason
    high = go(door_test_scene(handle_m=1.3), WHEELCHAIR)
    assert high.verdict == "failed" and "reach is 1.30 m, beyond its limit of 1.22 m" in high.reason


@pytest.mark.full
def test_a_cane_takes_its_share_off_the_weak_leg():
    person, peaks = PEOPLE["cane"], []
    for share in (0.0, 0.25):
        plan = go(level_test_scene(), replace(person, cane_share=share)).plan
        force = tasks.measure_loads(plan)["ground_force"].isel(space=2) / (72 * GRAVITY_M_S2)
        peaks.append(force.where(force > 0.6).median("time").sel(side="left"))
    assert float(peaks[0] - peaks[1]) == pytest.approx(0.25, abs=0.06)


@pytest.mark.parametrize("slope", [0.03, 0.08])
def test_the_rims_supply_what_the_slope_takes(slope):
    plan = go(ramp_test_scene(slope, 1.0), WHEELCHAIR).plan
    x_m = plan.motion["position"].sel(segment="pelvis").isel(space=0)
    begin = float(x_m["time"][x_m > 2][0])
    forces = np.linalg.norm(plan.forces["force"].sel(time=slice(begin, begin + 2.99)), axis=-1)
    angle = np.arctan(slope)
    drag = (75 + 14) * GRAVITY_M_S2 * (np.sin(angle) + 0.012 * np.cos(angle))
    assert forces.sum(axis=1).mean() * RIM_RADIUS_M / WHEEL_RADIUS_M == pytest.approx(
        drag, rel=0.03
    )
    axle = plan.motion["position"].sel(segment="pelvis") - [0, 0, 0.2]
    spokes = (plan.forces["point"] - axle).sel(time=slice(begin, begin + 3)).to_numpy()[..., ::2]
    assert np.linalg.norm(spokes, axis=-1) == pytest.approx(RIM_RADIUS_M, abs=0.025)
