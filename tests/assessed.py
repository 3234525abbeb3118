"""What the tests of the assessment and of perception share."""

from dataclasses import replace
from functools import cache

from lookwalk import head, place, tasks

PEOPLE = dict(zip(tasks.PERSONAS, tasks.load_personas(tasks.PERSONAS), strict=True))
ADULT = PEOPLE["adult"]
FRAIL = PEOPLE["frail_older_adult"]
WHEELCHAIR = PEOPLE["wheelchair"]
PASSING = ("feasible", "fatigue")
HALL = {"floors": {"floor": {"corners_m": [[-1, -5], [13, 5]]}}}
PUBLISHED_HEADS = {
    action: head.published_profiles().actions[action]
    for action in ("standing", "walking", "conversing")
}


def go(scene, person, start="near", goal="far"):
    return tasks.assess(scene, [{"go_to": goal}], start=start, person=person)


def both_ways(scene, person):
    """The worse verdict of the two directions across a test scene."""
    verdicts = go(scene, person), go(scene, person, "far", "near")
    return max(verdicts, key=lambda verdict: (verdict.rank, verdict.demand_ratio))


def with_capacity(person, **capacities):
    return replace(person, capacity=replace(person.capacity, **capacities))


def plan_walk(sections, goal, start=(0, 0), **options):
    scene = place.build_scene(sections)
    return tasks.plan(scene, [{"go_to": goal}], start=start, time_step_s=0.02, **options)


@cache
def clinic():
    return place.load_scene("clinic")


@cache
def visit(persona):
    """The visit to the foyer. It is planned once, so do not change it."""
    scenario = tasks.load_scenario("visit") | {"person": tasks.load_persona(persona)}
    return tasks.plan(**scenario, time_step_s=0.02)
