import pytest

from lookwalk import place, tasks, views


@pytest.mark.parametrize(("building", "goal"), [("clinic", "U02"), ("house", "gallery")])
def test_a_floor_plan_marks_the_barrier_on_its_storey(building, goal):
    scene = place.load_scene(building)
    walker = tasks.load_persona("walker")
    verdict = tasks.assess(scene, [{"go_to": goal}], start="entrance", person=walker)
    (cross,) = views.floor_plans(scene, [verdict]).axes[0].lines
    assert cross.get_xydata()[0] == pytest.approx(verdict.barriers[0].point[:2])
