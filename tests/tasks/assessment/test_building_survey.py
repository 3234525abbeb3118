"""Every space of a building, there and back."""

import re

import pytest

from assessed import (
    ADULT,
    PEOPLE,
    WHEELCHAIR,
    clinic,
)
from lookwalk import InputError, place, tasks


@pytest.mark.parametrize(
    ("persona", "goal"),
    [pytest.param("older_adult", "U02", marks=pytest.mark.full), ("wheelchair", "G02")],
)
def test_a_survey_agrees_with_the_whole_walks_that_it_stands_for(persona, goal):
    scene, person = clinic(), PEOPLE[persona]
    verdicts = {verdict.goal: verdict for verdict in tasks.survey(scene, person)}
    there_and_back = [{"go_to": goal}, {"go_to": "entrance"}]
    whole = tasks.assess(scene, there_and_back, start="entrance", person=person)
    assert verdicts[goal].element == whole.element
    assert verdicts[goal].demand_ratio == pytest.approx(whole.demand_ratio, rel=0.1)
    reachable = {name: verdict.verdict != "unreachable" for name, verdict in verdicts.items()}
    assert tasks.reachable_spaces(scene, person) == reachable


def test_a_survey_says_when_it_has_no_goal_or_reaches_little_of_one():
    parts = {"floors": {"floor": {"corners_m": [[-2, 0], [9, 3]]}}}
    with pytest.raises(InputError, match="no spaces or waypoints"):
        tasks.survey(place.build_scene(parts), WHEELCHAIR, start=[-1, 1])
    parts["walls"] = {"screen": {"path_m": [[2.5, 0], [2.5, 3]]}}
    parts["spaces"] = {"hall": {"corners_m": [[0, 0], [9, 3]]}}
    (verdict,) = tasks.survey(place.build_scene(parts), ADULT, start=[-1, 1])
    assert re.search(r"Only 2\d% of the floor of hall", verdict.reason)
