"""What to change: the size of a stair, a ramp or a door at which a person passes.

A barrier's cause selects the dimension to vary. Its limit is found by bisection on a test scene.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from lookwalk.place import DEFAULT_HANDLE_HEIGHT_M, Door, Scene, guid_of
from lookwalk.place.navigation import (
    LEAST_STEP_M,
    Barrier,
    Cause,
    Clearance,
    Flight,
    build_grid,
    flight_at,
    highest_step,
    walkable_surface,
)
from lookwalk.tasks.assessment.demand_ratios import LoadKind
from lookwalk.tasks.assessment.load_peaks import Criteria
from lookwalk.tasks.assessment.single_element_scenes import (
    MOST_RISERS,
    door_test_scene,
    ramp_test_scene,
    stair_test_scene,
)
from lookwalk.tasks.assessment.task_assessment import are_connected, attempt
from lookwalk.tasks.assessment.verdicts import Verdict, VerdictKind
from lookwalk.tasks.people import Person

CHANGE_COLUMNS = ["persona", "element", "quantity", "now", "passes_at", "verdict_there", "advice"]
SIZE_DECIMALS = 4
SHORTEST_TREAD_M = 0.22  # a shorter one fails feet whatever the riser, so a usual one is tested
USUAL_TREAD_M = 0.28
TEST_RAMP_RISE_M = 0.76  # where the rise is unknown, and the most for a ramp that is to be added
STEP_SEARCH_M = 0.8  # a lone step is sought within a stride of a barrier
DOOR_CAUSES = (Cause.DEMAND, Cause.REACH)
CLIMB_CAUSES = (Cause.STEP, Cause.SLOPE, Cause.DEMAND, Cause.FOOTING, Cause.CLOSED)


class _Dimension(StrEnum):
    """What a change varies. The values are those of `quantity` in the table of changes."""

    RISER = "riser_m"
    SLOPE = "slope"
    WIDTH = "width_m"
    HANDLE = "handle_m"
    FORCE = "force_n"


# From the easiest to the hardest.
CANDIDATE_SIZES = {
    _Dimension.RISER: np.arange(1, 91) * 0.005,
    _Dimension.SLOPE: np.arange(4, 161) * 0.0025,
    _Dimension.WIDTH: np.arange(160, 19, -1) * 0.01,
    _Dimension.HANDLE: np.arange(80, 201) * 0.01,
    _Dimension.FORCE: np.arange(1, 1001) * 1.0,
}


class _Design(NamedTuple):
    """A test scene with one dimension left open. It uses only the fields that concern it."""

    dimension: _Dimension
    tread_m: float = USUAL_TREAD_M
    risers: int = 1
    rise_m: float = TEST_RAMP_RISE_M
    handle_m: float = DEFAULT_HANDLE_HEIGHT_M

    def scene(self, size: float) -> Scene:
        """Build it, with this size for the open dimension."""
        match self.dimension:
            case _Dimension.RISER:
                return stair_test_scene(size, self.tread_m, self.risers)
            case _Dimension.SLOPE:
                return ramp_test_scene(size, self.rise_m)
            case _Dimension.WIDTH:
                return door_test_scene(width_m=size)
            case _Dimension.HANDLE:
                return door_test_scene(handle_m=size)
            case _Dimension.FORCE:
                return door_test_scene(force_n=size, handle_m=self.handle_m)


class _Remedy(NamedTuple):
    """A change whose limit is still to be found."""

    design: _Design
    size_now: float  # NaN for something that is to be added
    advice: str  # with {} for the limit


class _Limit(NamedTuple):
    """The hardest size that passes, and the verdict there."""

    size: float
    verdict: VerdictKind


def find_changes(
    scene: Scene, person: Person, verdicts: Iterable[Verdict], *, criteria: Criteria | None = None
) -> pd.DataFrame:
    """For each stair, ramp and door that stops a person, find the hardest size that they pass.

    The size is found by bisection, on a straight test scene that is simulated in both directions.
    A verdict of fatigue passes. The limit is the person's, and may be laxer than a building code.

    Parameters
    ----------
    scene
        The building that was assessed.
    person
        Whose barriers to remedy.
    verdicts
        From `assess` or `survey`. Those of other people are ignored.
    criteria
        Says what is tiring, as for `assess`.

    Returns
    -------
    pandas.DataFrame
        A row for each element and `quantity`: riser_m, slope (rise over run), width_m, handle_m
        or force_n. It has the persona, the size `now`, the size that it `passes_at` (NaN if none
        does), the `verdict_there`, the `advice` as a sentence, and the element's guid.
    """
    criteria = criteria or Criteria()
    barriers = {
        (barrier.element, barrier.cause): barrier
        for verdict in verdicts
        if verdict.persona == person.name
        for barrier in verdict.barriers
    }
    rows = []
    for barrier in barriers.values():
        for design, size_now, advice in _remedies(scene, person, barrier):
            subject = (person.name, barrier.element, design.dimension.value, size_now)
            limit = _find_limit(person, criteria, design, round(size_now, SIZE_DECIMALS))
            if limit is None:
                rows.append((*subject, np.nan, "", "No size that was tried passes."))
            else:
                sentence = advice.format(_format_size(design.dimension, limit.size))
                rows.append((*subject, limit.size, limit.verdict.value, sentence))
    table = pd.DataFrame(rows, columns=CHANGE_COLUMNS)
    table = table.drop_duplicates(["persona", "element", "quantity"]).round(SIZE_DECIMALS)
    return table.assign(guid=table["element"].map(guid_of))


def _format_size(dimension: _Dimension, size: float) -> str:
    """A size as a builder writes it."""
    if dimension == _Dimension.SLOPE:
        return f"1:{1 / size:.1f}"
    return f"{size:.0f} N" if dimension == _Dimension.FORCE else f"{1000 * size:.0f} mm"


def _remedies(scene: Scene, person: Person, barrier: Barrier) -> Iterator[_Remedy]:
    """The changes that may remove a barrier. There are none for fatigue, a lock or a gap."""
    if barrier.cause == Cause.WIDTH and np.isfinite(barrier.size):
        yield _Remedy(_Design(_Dimension.WIDTH), barrier.size, "Make it at least {} wide, clear.")
    elif barrier.element in scene.doors and barrier.cause in DOOR_CAUSES:
        yield from _door_remedies(scene.doors[barrier.element], barrier)
    elif barrier.cause in CLIMB_CAUSES:
        yield from _climb_remedies(scene, person, barrier)


def _door_remedies(door: Door, barrier: Barrier) -> Iterator[_Remedy]:
    """A lower handle for a door that is out of reach, and otherwise a lighter leaf."""
    is_out_of_reach = barrier.cause == Cause.REACH or barrier.load == LoadKind.REACH
    if not is_out_of_reach:
        design = _Design(_Dimension.FORCE, handle_m=door.handle_m)
        yield _Remedy(design, door.force_n, "Let it open with at most {}.")
    elif door.handle_m > DEFAULT_HANDLE_HEIGHT_M:
        yield _Remedy(_Design(_Dimension.HANDLE), door.handle_m, "Put its handle at most {} high.")


def _climb_remedies(scene: Scene, person: Person, barrier: Barrier) -> Iterator[_Remedy]:
    """Lower risers for a stair or a lone step, or a gentler slope for a ramp."""
    flight = flight_at(scene, barrier)
    stair = flight if flight and len(flight.risers_m) else None
    ramp = flight if flight and not len(flight.risers_m) else None
    if stair and barrier.cause != Cause.SLOPE:
        yield from _step_remedies(person, float(stair.risers_m.max()), stair)
    elif barrier.cause == Cause.STEP:
        yield from _step_remedies(person, barrier.size, None)
    elif ramp:
        yield _slope_remedy(ramp.slope, round(ramp.rise_m, 1))
    elif barrier.cause == Cause.SLOPE:
        yield _slope_remedy(float(np.tan(np.radians(barrier.size))), TEST_RAMP_RISE_M)
    else:
        step_m = highest_step(build_grid(scene), barrier.point, STEP_SEARCH_M)
        if step_m > LEAST_STEP_M:
            yield from _step_remedies(person, step_m, None)


def _slope_remedy(slope: float, rise_m: float) -> _Remedy:
    """A gentler slope over the same rise."""
    return _Remedy(_Design(_Dimension.SLOPE, rise_m=rise_m), slope, "Make it no steeper than {}.")


def _step_remedies(person: Person, riser_m: float, stair: Flight | None) -> Iterator[_Remedy]:
    """Lower risers for a stair, or with None for a lone step. For wheels, a ramp as well."""
    lone_step = _Design(_Dimension.RISER)
    if person.clearance().wheeled:
        yield _Remedy(lone_step, riser_m, "No step on the way may be over {}.")
        rise_m = min(round(stair.rise_m if stair else riser_m, 2), TEST_RAMP_RISE_M)
        addition = "a lift, or a ramp" if stair else "a ramp"
        advice = f"Add {addition} no steeper than {{}} or the rules' limit."
        yield _Remedy(_Design(_Dimension.SLOPE, rise_m=rise_m), np.nan, advice)
    elif stair:
        tread_m = round(float(stair.treads_m.min()), 2)
        tread_m = tread_m if tread_m >= SHORTEST_TREAD_M else USUAL_TREAD_M
        risers = min(len(stair.risers_m), MOST_RISERS)
        handrail = ", with a handrail" if person.needs_handrail else ""
        advice = (
            "Make it straight, with even risers of at most {} "
            f"and treads of {1000 * tread_m:.0f} mm{handrail}."
        )
        yield _Remedy(_Design(_Dimension.RISER, tread_m=tread_m, risers=risers), riser_m, advice)
    else:
        yield _Remedy(lone_step, riser_m, "Make the step at most {} high.")


def _find_limit(
    person: Person, criteria: Criteria, design: _Design, size_now: float
) -> _Limit | None:
    """Bisect for the hardest size, up to the present one, that passes. None if none does."""
    sizes = CANDIDATE_SIZES[design.dimension].round(SIZE_DECIMALS)
    if np.isfinite(size_now):
        is_larger_easier = design.dimension == _Dimension.WIDTH
        sizes = sizes[sizes >= size_now] if is_larger_easier else sizes[sizes <= size_now]
    # Routes are cheap and often settle it, so the hardest size that has one is simulated first.
    clearance = person.clearance()
    first_failing = bisect_left(
        sizes, True, key=lambda size: not _has_route(clearance, design, float(size))
    )
    last_passing = -1
    candidate = first_failing - 1
    limit = None
    while first_failing - last_passing > 1:
        size = float(sizes[candidate])
        verdict = _verdict_both_ways(person, criteria, design, size)
        if verdict == VerdictKind.FAILED:
            first_failing = candidate
        else:
            last_passing = candidate
            limit = _Limit(size, verdict)
        candidate = (last_passing + first_failing) // 2
    return limit


@lru_cache(maxsize=4096)
def _has_route(clearance: Clearance, design: _Design, size: float) -> bool:
    """Whether a body has a route across a test scene."""
    return are_connected(walkable_surface(design.scene(size), clearance), "near", "far")


@lru_cache(maxsize=4096)
def _verdict_both_ways(
    person: Person, criteria: Criteria, design: _Design, size: float
) -> VerdictKind:
    """The worse verdict of the two directions across a test scene. No route counts as failed."""
    surface = walkable_surface(design.scene(size), person.clearance())
    worst = VerdictKind.FEASIBLE
    for start, goal in (("far", "near"), ("near", "far")):
        verdict = attempt(surface, person, [{"go_to": goal}], start, None, criteria).verdict
        if verdict in (VerdictKind.FAILED, VerdictKind.UNREACHABLE):
            return VerdictKind.FAILED
        if verdict == VerdictKind.FATIGUE:
            worst = verdict
    return worst
