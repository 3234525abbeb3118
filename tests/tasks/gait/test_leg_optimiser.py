from dataclasses import replace

import numpy as np
import pytest

from lookwalk import body, place, tasks
from lookwalk.tasks.people import first_rom_violation
from planned import FLOOR, STAIR_FOOT, assert_continuous, ramp_scene, stair_scene, walk


def random_scene(kind, generator):
    sizes = {"riser_m": generator.uniform(0.1, 0.22), "tread_m": generator.uniform(0.23, 0.38)}
    turn_sign = generator.choice([-1, 1])
    if kind == "turns":
        return place.build_scene(FLOOR | {"walls": {"wall": {"path_m": [[0, -1], [0, 1]]}}})
    if kind == "ramp":
        return ramp_scene(length_m=2.5, rise_m=generator.uniform(0.05, 0.5))
    spiral_turn_deg = 7 * turn_sign * generator.uniform(15, 26)
    shapes = {
        "straight": {"risers": 5},
        "winding": {"risers": 7, "turn_deg": 90 * turn_sign, "winders": [2, 5]},
        "spiral": {"risers": 8, "turn_deg": spiral_turn_deg, "tread_m": 0.22},
    }
    return stair_scene(**sizes | shapes[kind])


def worst_bone_stretch_m(plan):
    position = plan.motion["position"]
    children = plan.skeleton.isel(segment=slice(1, None))
    parents_m = position.sel(segment=children["parent"].to_numpy()).to_numpy()
    lengths_m = np.linalg.norm(position[:, 1:].to_numpy() - parents_m, axis=-1)
    return np.abs(lengths_m - np.linalg.norm(children["offset"], axis=-1)).max()


@pytest.mark.parametrize(
    "seed", [0, pytest.param(1, marks=pytest.mark.full), pytest.param(2, marks=pytest.mark.full)]
)
@pytest.mark.parametrize("kind", ["turns", "ramp", "straight", "winding", "spiral"])
def test_any_person_keeps_footing_bones_range_of_motion_and_continuity_anywhere(kind, seed):
    generator = np.random.default_rng([seed, len(kind)])
    height_m = generator.uniform(1.45, 2.0)
    person = tasks.Person(
        height_m=height_m,
        speed_m_s=height_m * generator.uniform(0.3, 1.0),
        stairs="one_at_a_time" if seed == 2 else "step_over_step",
    )
    goals = (
        generator.uniform(-3, 3, (3, 2)).tolist() if kind == "turns" else ["way_top", STAIR_FOOT]
    )
    plan = tasks.plan(
        random_scene(kind, generator),
        [{"go_to": goal} for goal in goals],
        start=[-1.5, generator.uniform(-1, 1)],
        heading_deg=generator.uniform(-180, 180),
        person=person,
    )
    assert max(tasks.measure_footing(plan).values()) < 5
    assert first_rom_violation(body.joint_angles(plan.motion), person.capacity) is None
    assert worst_bone_stretch_m(plan) < 1e-9
    assert_continuous(plan)


def test_the_measure_of_footing_sees_a_slide_and_a_sinking():
    plan = walk("level").plan
    slide_m = np.outer(plan.motion["time"], [0.02, 0, 0])[:, None]
    moved = plan.motion.assign(position=plan.motion["position"] + slide_m - [0, 0, 0.01])
    footing = tasks.measure_footing(replace(plan, motion=moved))
    assert footing["slip_mm"] > 12
    planned_mm = tasks.measure_footing(plan)["penetration_mm"]
    assert footing["penetration_mm"] == pytest.approx(planned_mm + 10)
