"""What to change: the size of a stair, a ramp or a door at which a person passes."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from lookwalk.place import DEFAULT_HANDLE_HEIGHT_M, Scene, guid_of
from lookwalk.place.navigation import (
    LEAST_STEP_M,
    Barrier,
    Cause,
    Clearance,
    Flight,
    build_grid,
    connected_regions,
    flight_at,
    goal_point,
    highest_step,
    walkable_surface,
)
from lookwalk.tasks.assessment import rigs
from lookwalk.tasks.assessment.assessing import attempt
from lookwalk.tasks.assessment.verdicts import VERDICTS, Criteria, Verdict
from lookwalk.tasks.people import Person

COLUMNS = ["persona", "element", "quantity", "now", "passes_at", "verdict_there", "advice"]
# A shorter tread than this fails feet whatever the riser, so the rig gets an ordinary one.
SHORT_TREAD_M, USUAL_TREAD_M = 0.22, 0.28
STRIDE_M = 0.8
# For each quantity: the sizes that are tried, from the easiest; and its rig.
TRIALS: dict[str, tuple[np.ndarray, Callable[..., Scene]]] = {
    "riser_m": (np.arange(1, 91) * 0.005, rigs.stair_rig),
    "slope": (np.arange(4, 161) * 0.0025, rigs.ramp_rig),
    "width_m": (np.arange(160, 19, -1) * 0.01, lambda x: rigs.door_rig(width_m=x)),
    "handle_m": (np.arange(80, 201) * 0.01, lambda x: rigs.door_rig(handle_m=x)),
    "force_n": (
        np.arange(1, 1001) * 1.0,
        lambda x, handle: rigs.door_rig(force_n=x, handle_m=handle),
    ),
}


def find_changes(
    scene: Scene, person: Person, verdicts: Iterable[Verdict], *, criteria: Criteria | None = None
) -> pd.DataFrame:
    """For each stair, ramp and door that stops this person, the hardest size that they pass.

    It is found by halving, on a straight rig that is simulated in both directions.
    """
    own = (x for each in verdicts if each.persona == person.name for x in each.barriers)
    rows = []
    for barrier in {(x.element, x.cause): x for x in own if x.cause != Cause.FATIGUE}.values():
        for quantity, now, others, words in _questions(scene, person, barrier):
            limit, verdict = _hardest(
                person, criteria or Criteria(), quantity, round(now, 4), others
            )
            advice = (
                words.format(_size(quantity, limit))
                if verdict
                else "No size that was tried passes."
            )
            rows.append((person.name, barrier.element, quantity, now, limit, verdict, advice))
    table = pd.DataFrame(rows, columns=COLUMNS).drop_duplicates(COLUMNS[:3]).round(4)
    return table.assign(guid=table["element"].map(guid_of))


def _size(quantity: str, value: float) -> str:
    if quantity == "slope":
        return f"1:{1 / value:.1f}"
    return f"{value:.0f} N" if quantity == "force_n" else f"{1000 * value:.0f} mm"


def _questions(
    scene: Scene, person: Person, barrier: Barrier
) -> Iterator[tuple[str, float, tuple[Any, ...], str]]:
    """Each quantity, its size now, the rig's other sizes, and advice with a gap for the limit."""
    if barrier.cause == Cause.WIDTH and np.isfinite(barrier.size):
        yield "width_m", barrier.size, (), "Make it at least {} wide, clear."
    elif barrier.element in scene.doors and barrier.cause in (Cause.DEMAND, Cause.REACH):
        door = scene.doors[barrier.element]
        if barrier.cause != Cause.REACH and barrier.load != "reach":
            yield "force_n", door.force_n, (door.handle_m,), "Let it open with at most {}."
        elif door.handle_m > DEFAULT_HANDLE_HEIGHT_M:
            yield "handle_m", door.handle_m, (), "Put its handle at most {} high."
    elif barrier.cause in (Cause.STEP, Cause.SLOPE, Cause.DEMAND, Cause.FOOTING, Cause.CLOSED):
        flight, steeper = flight_at(scene, barrier), "Make it no steeper than {}."
        if flight and len(flight.risers_m) and barrier.cause != Cause.SLOPE:
            yield from _stair_questions(person, barrier.size, flight)
        elif barrier.cause == Cause.STEP:
            yield from _stair_questions(person, barrier.size, None)
        elif flight and not len(flight.risers_m):
            yield "slope", flight.slope, (round(flight.rise_m, 1),), steeper
        elif barrier.cause == Cause.SLOPE:
            yield "slope", float(np.tan(np.radians(barrier.size))), (0.76,), steeper
        elif (step_m := highest_step(build_grid(scene), barrier.point, STRIDE_M)) > LEAST_STEP_M:
            yield from _stair_questions(person, step_m, None)


def _stair_questions(
    person: Person, riser_m: float, flight: Flight | None
) -> Iterator[tuple[str, float, tuple[Any, ...], str]]:
    tread_m, count = USUAL_TREAD_M, 1
    words = "Make the step at most {} high."
    if flight:
        riser_m, count = float(flight.risers_m.max()), min(len(flight.risers_m), rigs.RISERS)
        tread_m = (
            x if (x := round(float(flight.treads_m.min()), 2)) >= SHORT_TREAD_M else USUAL_TREAD_M
        )
        rail = ", with a handrail" * person.needs_handrail
        treads = f"treads of {1000 * tread_m:.0f} mm"
        words = f"Make it straight, with even risers of at most {{}} and {treads}{rail}."
    if not person.clearance().wheeled:
        yield "riser_m", riser_m, (tread_m, count), words
        return
    yield "riser_m", riser_m, (USUAL_TREAD_M, 1), "No step on the way may be over {}."
    rise_m = min(round(flight.rise_m if flight else riser_m, 2), 0.76)
    yield (
        "slope",
        np.nan,
        (rise_m,),
        f"Add {'a lift, or ' * bool(flight)}a ramp no steeper than {{}} or the rules' limit.",
    )


def _hardest(
    person: Person, criteria: Criteria, quantity: str, now: float, others: tuple[Any, ...]
) -> tuple[float, str]:
    """The hardest size, up to the present one, that passes; and the verdict there."""
    sizes = TRIALS[quantity][0].round(4)
    if np.isfinite(now):
        sizes = sizes[sizes >= now] if quantity == "width_m" else sizes[sizes <= now]
    # Routes are cheap and often settle it, so the hardest size that has one is simulated first.
    need = person.clearance()
    failing = bisect_left(sizes, True, key=lambda x: not _has_route(need, quantity, x, others))
    passing, middle, best = -1, failing - 1, ""
    while failing - passing > 1:
        verdict = _try(person, criteria, quantity, float(sizes[middle]), others)
        if verdict in VERDICTS[:2]:
            passing, best = middle, verdict
        else:
            failing = middle
        middle = (passing + failing) // 2
    return float(sizes[passing]) if best else np.nan, best


@lru_cache(maxsize=4096)
def _has_route(need: Clearance, quantity: str, size: float, others: tuple[Any, ...]) -> bool:
    surface = walkable_surface(TRIALS[quantity][1](float(size), *others), need)
    return (
        len({connected_regions(surface)[goal_point(surface, end)[1]] for end in ("near", "far")})
        == 1
    )


@lru_cache(maxsize=4096)
def _try(
    person: Person, criteria: Criteria, quantity: str, size: float, others: tuple[Any, ...]
) -> str:
    surface = walkable_surface(TRIALS[quantity][1](size, *others), person.clearance())
    worst = 0
    for start, goal in (("far", "near"), ("near", "far")):
        worst = max(worst, attempt(surface, person, [{"go_to": goal}], start, None, criteria).rank)
        if VERDICTS[worst] in VERDICTS[2:]:
            break
    return VERDICTS[worst]
