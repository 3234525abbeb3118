from dataclasses import replace

import pytest

from lookwalk import place, tasks
from lookwalk.views.geometry.stick_figure import aid_polyline


@pytest.fixture
def on_crutches(monkeypatch):
    monkeypatch.setattr("lookwalk.tasks.people.person.AIDS", ("", "crutches"))
    return tasks.Person(aid="crutches")


@pytest.fixture(scope="module")
def scene():
    return place.build_scene({"floors": {"ground": {"corners_m": [[0, 0], [4, 2]]}}})


def test_an_aid_with_no_movement_is_refused(scene, on_crutches):
    with pytest.raises(NotImplementedError, match="crutches"):
        tasks.plan(scene, [{"go_to": [3, 1]}], start=[1, 1], person=on_crutches)


def test_an_aid_with_no_drawing_is_refused(scene, on_crutches):
    plan = tasks.plan(scene, [{"wait": 1}], start=[1, 1])
    with pytest.raises(NotImplementedError, match="crutches"):
        aid_polyline(replace(plan, person=on_crutches))
