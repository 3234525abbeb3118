"""Assess one task: carry it out, judge it, and try another way if it is too hard."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import xarray as xr

from lookwalk.place import Place, Scene, describe_place
from lookwalk.place.navigation import (
    Barrier,
    BlockedError,
    Cause,
    WalkableSurface,
    close_barriers,
    connected_regions,
    find_flights,
    goal_point,
    walkable_surface,
)
from lookwalk.tasks.assessment.demands import measure_demand
from lookwalk.tasks.assessment.verdicts import (
    PLACE,
    Criteria,
    Verdict,
    find_peaks,
    judge,
    turning_peaks,
    unreachable,
)
from lookwalk.tasks.people import Person
from lookwalk.tasks.planner import carry_out

STEP_S = 0.02
MOST_WAYS = 4
# A track's colour is the highest demand over about a step.
TRACK_S, HOLD_S = 0.1, 0.7
AVOIDABLE = (Cause.DEMAND, Cause.FATIGUE, Cause.FOOTING, Cause.REACH)


def assess(
    scene: Scene,
    steps: Sequence[Mapping[str, Any]],
    *,
    start: Place,
    heading_deg: float | None = None,
    person: Person | None = None,
    criteria: Criteria | None = None,
) -> Verdict:
    """The verdict on the arguments of `plan`.

    Where a stair, a ramp or a door is too much, a way round it is tried, and the best is given.
    """
    person, criteria = person or Person(), criteria or Criteria()
    surface, verdicts = open_ground(scene, person), []
    for _ in range(MOST_WAYS):
        verdicts.append(found := attempt(surface, person, steps, start, heading_deg, criteria))
        if (narrower := avoiding(surface, found.barriers)) is surface:
            break
        surface, ends = narrower, found.track[[0, -1] if found.plan else [], :3]
        if len({connected_regions(surface)[goal_point(surface, end)[1]] for end in ends}) > 1:
            break
    return min(verdicts, key=lambda each: each.rank)


def open_ground(scene: Scene, person: Person) -> WalkableSurface:
    """Where this person can go, which for some is not up a stair without a handrail."""
    surface = walkable_surface(scene, person.clearance())
    if not person.needs_handrail:
        return surface
    lack = "has no handrail, and this person needs one"
    bare = [x for x in find_flights(scene) if len(x.risers_m) and not x.handrails]
    return close_barriers(
        surface,
        (Barrier(x.element, Cause.CLOSED, x.points[1], f"{x.element} {lack}") for x in bare),
    )


def avoiding(surface: WalkableSurface, barriers: Iterable[Barrier]) -> WalkableSurface:
    """With all closed that was too much. The same surface, if none of it is new."""
    return close_barriers(surface, (x for x in barriers if x.cause in AVOIDABLE and x.element))


def attempt(
    surface: WalkableSurface,
    person: Person,
    steps: Sequence[Mapping[str, Any]],
    start: Place,
    heading_deg: float | None,
    criteria: Criteria,
) -> Verdict:
    names: dict[str, Any] = {
        "persona": person.name,
        "start": describe_place(start),
        "goal": _goal(steps),
    }
    try:
        plan = carry_out(surface, person, steps, start, heading_deg, STEP_S)
    except BlockedError as error:
        return unreachable(names, error)
    demand, duration_s = measure_demand(plan), float(plan.motion["time"][-1])
    points = np.vstack([np.empty((0, 3)), *(route.points for route in plan.routes)])
    peaks = find_peaks(demand, criteria) + turning_peaks(plan.scene, person, points, duration_s)
    return Verdict(**names, **judge(peaks, duration_s, criteria), track=track_of(demand), plan=plan)


def track_of(demand: xr.Dataset) -> np.ndarray:
    from scipy.ndimage import maximum_filter1d

    held = maximum_filter1d(demand["ratio"].max("load").to_numpy(), round(HOLD_S / STEP_S))
    return np.column_stack([*(demand[x] for x in PLACE), held])[:: round(TRACK_S / STEP_S)]


def _goal(steps: Sequence[Mapping[str, Any]]) -> str:
    goals = [x["go_to"] for x in steps if isinstance(x, Mapping) and "go_to" in x]
    return str(goals[-1]) if goals else ""
