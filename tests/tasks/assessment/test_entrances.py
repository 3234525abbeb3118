"""What lies between the terrain and the front door is part of the way in."""

import pytest

from ifc_files import write_house
from lookwalk import place, tasks
from lookwalk.place import short_name

ADULT, CANE, WHEELCHAIR = tasks.load_personas(["adult", "cane", "wheelchair"])
TERRAIN = ("IfcGeographicElement", (-12, -6, -0.9, -0.1, 10, -0.6))
PORCH = ("IfcSlab", (-2, 1, -0.6, -0.1, 3, 0))
SIDE_STEPS = [(-2, 0.7 - 0.3 * n, -0.6, -0.1, 1 - 0.3 * n, -0.15 - 0.15 * n) for n in range(3)]
FRONT_STEPS = [(-2.3 - 0.3 * n, 1, -0.6, -2 - 0.3 * n, 3, -0.15 - 0.15 * n) for n in range(2)]


def enter(folder, outside, *people):
    scene = place.load_scene(write_house(folder / "a.ifc", outside=outside))
    (start,) = place.find_entrances(scene).values()
    verdicts = [
        tasks.assess(scene, [{"go_to": [1, 2]}], start=start, person=person) for person in people
    ]
    return start, *verdicts


@pytest.mark.parametrize(
    ("outside", "level_m"),
    [
        ([TERRAIN, PORCH, ("IfcStair", *SIDE_STEPS)], -0.6),
        pytest.param(
            [TERRAIN, PORCH, ("IfcStair", *SIDE_STEPS), ("IfcSpace", (-2, 1, 0, -0.1, 3, 2))],
            -0.6,
            marks=pytest.mark.full,
        ),
        pytest.param([PORCH, ("IfcStair", *SIDE_STEPS)], -0.45, marks=pytest.mark.full),
        pytest.param([PORCH, ("IfcStair", *FRONT_STEPS)], -0.3, marks=pytest.mark.full),
    ],
)
def test_steps_to_a_porch_stop_a_wheelchair(tmp_path, outside, level_m):
    start, walked, wheeled = enter(tmp_path, outside, ADULT, WHEELCHAIR)
    assert (start[2], walked.verdict) == (pytest.approx(level_m), "feasible")
    assert (wheeled.verdict, short_name(wheeled.element)) == ("unreachable", "Outer Stair")
    assert wheeled.barriers[0].size == pytest.approx(0.15)


def test_a_door_high_above_the_terrain_lets_nobody_in(tmp_path):
    start, walked = enter(tmp_path, [TERRAIN], ADULT)
    assert (start[2], walked.verdict) == (pytest.approx(-0.6), "unreachable")


@pytest.mark.full
def test_bare_steps_do_not_close_a_ramp_of_the_same_element(tmp_path):
    both = ("IfcSlab", PORCH[1], *SIDE_STEPS, (-10, 1.4, -2, 3, -0.6, 0, 0.1))
    _, verdict = enter(tmp_path, [TERRAIN, both], CANE)
    assert verdict.rank < 2 and verdict.track[:, 0].min() < -7
