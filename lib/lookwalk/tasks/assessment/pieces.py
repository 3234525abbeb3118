"""A long route as a sum of pieces, each simulated once: level floor, doors, and each climb."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from lookwalk._core.rotations import Z, norm
from lookwalk.place import Place, doors_crossed
from lookwalk.place.navigation import (
    CELL_M,
    BlockedError,
    WalkableSurface,
    lift_between,
    name_climbs,
    walkable_surface,
)
from lookwalk.tasks.assessment.assessing import STEP_S, track_of
from lookwalk.tasks.assessment.demands import measure_demand
from lookwalk.tasks.assessment.rigs import door_rig, level_rig
from lookwalk.tasks.assessment.verdicts import Criteria, Peak, find_peaks
from lookwalk.tasks.people import NATURAL_SPEED_HEIGHTS_S, Person
from lookwalk.tasks.planner import Plan, carry_out

# In grid points: a climb is simulated from this far before it, and ends at a landing this long.
RUN_UP, LANDING = round(1.2 / CELL_M), round(3.0 / CELL_M)
LEAST_RISE_M = 0.035
Point = tuple[float, ...]


@dataclass(frozen=True, eq=False)
class Piece:
    peaks: list[Peak]
    duration_s: float
    track: np.ndarray
    plan: Plan | None  # if it is in the building, and not on a rig

    @property
    def ratio(self) -> float:
        return max(each["ratio"] for each in self.peaks)


@dataclass(eq=False)
class Simulated:
    """The ends between which one person's first route took each climb. Later ones reuse it."""

    person: Person
    criteria: Criteria
    ends: dict[Hashable, tuple[Point, Point]] = field(default_factory=dict)

    def climb(
        self, surface: WalkableSurface, name: str, start: np.ndarray, goal: np.ndarray
    ) -> Piece:
        key = name, round(start[2], 1), round(goal[2], 1)
        ends = self.ends.setdefault(key, (tuple(start), tuple(goal)))
        memo: dict[Hashable, Any] = surface.scene.memo.results_of(Simulated.climb)
        if (whole := (self.person, self.criteria, ends)) not in memo:
            try:
                memo[whole] = _simulate(
                    surface, self.person, self.criteria, *ends, surface.scene.doors
                )
            except BlockedError as error:
                memo[whole] = error
        if isinstance(memo[whole], BlockedError):
            raise memo[whole].with_traceback(None)
        return memo[whole]


def _simulate(
    surface: WalkableSurface,
    person: Person,
    criteria: Criteria,
    start: Place,
    goal: Place,
    opened: Iterable[str] = (),
) -> Piece:
    plan = carry_out(surface, person, [{"go_to": goal}], start, None, STEP_S, opened)
    demand, duration_s = measure_demand(plan), float(plan.motion["time"][-1])
    return Piece(find_peaks(demand, criteria), duration_s, track_of(demand), plan)


@lru_cache(maxsize=256)
def _on_rig(person: Person, criteria: Criteria, ends: tuple[str, str], **door: float) -> Piece:
    need = person.clearance()
    rig = door_rig(width_m=max(1.0, 2 * need.radius_m + 0.2), **door) if door else level_rig()
    return replace(_simulate(walkable_surface(rig, need), person, criteria, *ends), plan=None)


def pieces_along(surface: WalkableSurface, path: np.ndarray, known: Simulated) -> Iterator[Piece]:
    """In order. Raises `BlockedError` if one cannot be done at all."""
    points, at = surface.points[path], 0
    events = [(x, x, name) for x, name in doors_crossed(surface.scene.doors, points)]
    for start, stop, name in sorted(events + _climbs(surface, path)):
        if start > at:
            yield _level(surface, points[at : start + 1], known)
        if start == stop:
            yield _door(surface, name, points[start + 1] - points[start], known)
        else:
            yield known.climb(surface, name, points[start], points[stop])
        at = max(at, stop)
    yield _level(surface, points[at:], known)


def _climbs(surface: WalkableSurface, path: np.ndarray) -> list[tuple[int, int, str]]:
    """Each stair, ramp or step, from level floor before it to level floor after it."""
    names, z = name_climbs(surface, path), surface.points[path, 2]
    rides = [at for at, pair in enumerate(pairwise(path)) if lift_between(surface, *pair)]
    found = []
    for first, last in pairwise([-1, *rides, len(path) - 1]):
        climbing = first + 1 + np.flatnonzero(names[first + 1 : last + 1] != "")
        gaps, is_other = np.diff(climbing), names[climbing[1:]] != names[climbing[:-1]]
        runs = np.split(
            climbing, np.flatnonzero((gaps > LANDING) | (is_other & (gaps > RUN_UP))) + 1
        )
        for number, run in enumerate(runs if climbing.size else []):
            earliest = (runs[number - 1][-1] + run[0] + 1) // 2 if number else first + 1
            latest = (run[-1] + runs[number + 1][0] + 1) // 2 if number < len(runs) - 1 else last
            start, stop = max(run[0] - RUN_UP, earliest), min(run[-1] + 1 + RUN_UP, latest)
            if np.ptp(z[start : stop + 1]) > LEAST_RISE_M:
                found.append((int(start), int(stop), " ".join(dict.fromkeys(names[run]))))
    return found


def _level(surface: WalkableSurface, points: np.ndarray, known: Simulated) -> Piece:
    person = known.person
    walk = _on_rig(person, known.criteria, ("near", "far"))
    length_m = norm(np.diff(points[:, :2], axis=0)).sum()
    seconds = max(length_m / (person.pace * NATURAL_SPEED_HEIGHTS_S * person.height_m), STEP_S)
    middle = points[len(points) // 2]
    where = {
        "element": surface.name_ground(middle + 0.02 * Z),
        "point": middle,
        "time_s": seconds / 2,
    }
    peaks = [x | where | {"near_s": x["near_s"] * seconds / walk.duration_s} for x in walk.peaks]
    return Piece(peaks, seconds, np.column_stack([points, np.full(len(points), walk.ratio)]), None)


def _door(surface: WalkableSurface, name: str, move: np.ndarray, known: Simulated) -> Piece:
    door = surface.scene.doors[name]
    ends = ("near", "far") if move @ door.swing > 0 else ("far", "near")
    try:
        passing = _on_rig(
            known.person, known.criteria, ends, force_n=door.force_n, handle_m=door.handle_m
        )
    except BlockedError as error:
        first = error.barriers[0]
        own = replace(
            first,
            element=name,
            point=door.centre,
            reason=first.reason.replace(" rig ", f" {name} "),
        )
        raise BlockedError(str(error), [own]) from None
    peaks: list[Peak] = [
        x | {"element": name, "point": door.centre} for x in passing.peaks if x["element"] == "rig"
    ]
    ratio = max(each["ratio"] for each in peaks)
    return Piece(peaks, passing.duration_s, np.append(door.centre, ratio)[None], None)
