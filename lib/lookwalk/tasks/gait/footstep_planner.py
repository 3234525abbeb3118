"""Choose the footprints along a route: the cheapest of all sequences, by dynamic programming.

A state is a foot and the candidate place on which it has just landed. A step leads to it from an
earlier place of the other foot, and costs its foothold's cost and that of its length and its turn.
"""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
import xarray as xr

from lookwalk._core.rotations import Z, norm
from lookwalk.body import SIDES
from lookwalk.place import describe_place
from lookwalk.place.navigation import (
    LEAST_STEP_M,
    BlockedError,
    Cause,
    Route,
    WalkableSurface,
    blocked_by,
    step_height,
)
from lookwalk.tasks.gait.foothold_candidates import (
    SPACING_M,
    FootholdCandidates,
    find_foothold_candidates,
)
from lookwalk.tasks.gait.footholds import StandingPlace, stand, turn_between, turn_on_the_spot
from lookwalk.tasks.gait.pattern import STEP_SIZES, step_length_m
from lookwalk.tasks.people import Person
from lookwalk.tasks.pose import Footprint


class _StepCosts(NamedTuple):
    """The weights of a step's cost."""

    per_step: float = 0.1
    length: float = 6.0  # times the square of the error in length, in usual steps
    turn: float = 0.4  # times the fourth power of the turn, in easy turns
    easy_turn_rad: float = np.radians(30)


class _StepLimits(NamedTuple):
    """What no step may pass."""

    turn_rad: float = np.radians(60)
    # The longest step is the greater of these: in usual steps, and in body heights.
    relative_length: float = 1.12
    length_per_height: float = 0.3
    risers: float = 1.3  # so that no step takes two
    climb_allowance_m: float = 0.01  # over the person's highest step


class _ShortSteps(NamedTuple):
    """How the preferred step shortens near a riser or an end of the route."""

    least_fraction: float = 0.45  # of the usual length, with no room at all
    growth: float = 0.4  # for each metre of room
    room_at_end_m: float = 0.2
    stair_length_per_height: float = 0.16  # any step over a riser is as good, up to this length
    step_to_within_m: float = 0.25  # one at a time, a foot this near a riser is joined by the other


COSTS = _StepCosts()
LIMITS = _StepLimits()
SHORT_STEPS = _ShortSteps()

# Where no footholds are found beside the route, as on a spiral stair, the search is widened.
WIDENING_SHIFTS_M = (
    (0.0,),
    (0.0, 0.04, -0.04),
    (0.0, 0.04, -0.04, 0.08, -0.08, 0.12, -0.12),
)
# A shorter route is not walked, and a smaller turn at the end is not made.
SHORTEST_WALK_M = 0.1
SMALLEST_TURN_RAD = 0.1
# A larger turn at the start is made on the spot.
LARGEST_TURN_ON_THE_WAY_RAD = 1.4 * COSTS.easy_turn_rad
# Costs are rounded to whole multiples of one over this, so that equal sequences tie exactly, and
# the tie falls the same way on every machine.
COST_RESOLUTION = 2**16
# What blocks a walk is sought this many places past the last one reached, from this height.
BLOCKAGE_AHEAD_PLACES = 15
BLOCKAGE_PROBE_HEIGHT_M = 0.3


def plan_footsteps(
    surface: WalkableSurface,
    skeleton: xr.Dataset,
    person: Person,
    stance: StandingPlace,
    route: Route,
    facing_rad: float | None = None,
) -> tuple[list[Footprint], StandingPlace]:
    """Choose footprints that follow a route, with a turn on the spot at either end if need be.

    Parameters
    ----------
    surface
        The ground.
    skeleton
        The person's body.
    person
        Who walks.
    stance
        Where they stand at the start.
    route
        The line to follow.
    facing_rad
        The heading to end in. By default it is the route's.

    Returns
    -------
    steps : list of Footprint
        Of alternate feet, ending side by side. It is empty if there is no need to move.
    end : StandingPlace
        Where they leave the person.

    Raises
    ------
    BlockedError
        If no sequence of footholds leads along the route.
    """
    *narrower, widest = WIDENING_SHIFTS_M
    for shifts_m in narrower:
        with suppress(BlockedError):
            return _walk_and_turn(surface, skeleton, person, stance, route, facing_rad, shifts_m)
    return _walk_and_turn(surface, skeleton, person, stance, route, facing_rad, widest)


def _walk_and_turn(
    surface: WalkableSurface,
    skeleton: xr.Dataset,
    person: Person,
    start: StandingPlace,
    route: Route,
    facing_rad: float | None,
    shifts_m: tuple[float, ...],
) -> tuple[list[Footprint], StandingPlace]:
    """One attempt at `plan_footsteps`, with these sideways shifts of the feet allowed."""
    steps: list[Footprint] = []
    end = start
    if route.distance_m[-1] > SHORTEST_WALK_M:
        candidates = find_foothold_candidates(surface, skeleton, person, route, shifts_m)
        steps, end = _walk(surface, skeleton, person, start, route, facing_rad, candidates)
    turn_rad = 0.0 if facing_rad is None else float(turn_between(end.heading_rad, facing_rad))
    if abs(turn_rad) > SMALLEST_TURN_RAD:
        first_side = steps[-2].side if steps else _inner_side(turn_rad)
        turning_steps, end = turn_on_the_spot(surface, skeleton, end, turn_rad, first_side)
        steps += turning_steps
    return steps, end


def _walk(
    surface: WalkableSurface,
    skeleton: xr.Dataset,
    person: Person,
    start: StandingPlace,
    route: Route,
    facing_rad: float | None,
    candidates: FootholdCandidates,
) -> tuple[list[Footprint], StandingPlace]:
    """Turn to the route and follow it. The last steps take up an easy turn to `facing_rad`."""
    turning_steps: list[Footprint] = []
    turn_rad = float(turn_between(start.heading_rad, candidates.heading_rad[0]))
    if abs(turn_rad) > LARGEST_TURN_ON_THE_WAY_RAD:
        inner_side = _inner_side(turn_rad)
        turning_steps, start = turn_on_the_spot(surface, skeleton, start, turn_rad, inner_side)

    heading_rad = float(candidates.heading_rad[-1])
    if facing_rad is not None and abs(turn_between(heading_rad, facing_rad)) < COSTS.easy_turn_rad:
        heading_rad = facing_rad
    end = stand(surface, skeleton, route.points[-1], heading_rad)

    candidates.pin_ends(route, start, end)
    first_side = turning_steps[0].side if turning_steps else None
    *on_the_way, arrival = _cheapest_sequence(surface, person, candidates, first_side)
    return [*turning_steps, *on_the_way, *end.in_order(arrival.side)], end


def _inner_side(turn_rad: float) -> str:
    """The foot that opens a turn."""
    return "right" if turn_rad < 0 else "left"


def _cheapest_sequence(
    surface: WalkableSurface, person: Person, candidates: FootholdCandidates, first_side: str | None
) -> list[Footprint]:
    """The footprints up to the first that lands on the last place, by dynamic programming."""
    place_count = len(candidates.distance_m)
    longest_m = max(
        LIMITS.relative_length * step_length_m(person), LIMITS.length_per_height * person.height_m
    )
    reach = round(longest_m / SPACING_M)
    # For each place, the `reach` places from which a step may come. -1 is before the route.
    origins = np.maximum(np.arange(place_count)[:, None] - np.arange(reach, 0, -1), -1)
    step_costs = np.stack(
        [_step_costs(person, candidates, side_index, origins) for side_index in range(2)], axis=1
    )
    step_costs = np.round(step_costs * COST_RESOLUTION)

    # The least cost of landing each foot on each place, padded so that all have `reach` origins.
    padded_totals = np.full((2, reach + place_count), np.inf)
    totals = padded_totals[:, reach:]
    # The first step starts from the foot that stays down.
    totals[:, 0] = [np.inf if side == first_side else 0 for side in SIDES]
    best_origin = np.zeros((place_count, 2), int)
    for place in range(1, place_count):
        other_foot_totals = padded_totals[::-1, place : place + reach]
        options = other_foot_totals + step_costs[place]
        best_origin[place] = options.argmin(axis=1)
        totals[:, place] = options.min(axis=1)

    is_reached = np.isfinite(totals).any(axis=0)
    if not is_reached[-1]:
        raise _no_foothold_error(surface, candidates, np.flatnonzero(is_reached)[-1])

    backwards = []
    place = place_count - 1
    side_index = int(totals[:, -1].argmin())
    while place > 0:
        backwards.append(candidates.footprint(side_index, place))
        place = origins[place, best_origin[place, side_index]]
        side_index = 1 - side_index
    return backwards[::-1]


def _step_costs(
    person: Person, candidates: FootholdCandidates, side_index: int, origins: np.ndarray
) -> np.ndarray:
    """The cost of landing one foot on each place from each origin, shape (place, origin)."""
    landing = candidates.footholds[side_index]
    stance = candidates.footholds[1 - side_index]
    move_m = landing.point_m[:, None] - stance.point_m[origins]
    landing_normal = landing.normal[:, None]
    stance_normal = stance.normal[origins]
    riser_m = step_height(move_m, landing_normal, stance_normal)
    is_stair = np.abs(riser_m) > LEAST_STEP_M
    length_m = candidates.distance_m[:, None] - candidates.distance_m[origins]
    turn_rad = np.abs(candidates.heading_rad[:, None] - candidates.heading_rad[origins])

    slope = np.maximum(norm(landing_normal[..., :2]), norm(stance_normal[..., :2]))
    shortening = np.where(
        move_m[..., 2] < 0, STEP_SIZES.downhill_shortening, STEP_SIZES.uphill_shortening
    )
    preferred_m = _level_step_length_m(person, candidates, origins)
    preferred_m *= 1 - shortening * slope
    preferred_m *= 1 - STEP_SIZES.sill_shortening * np.minimum(np.abs(riser_m) / LEAST_STEP_M, 1)

    is_allowed = (origins >= 0) & (turn_rad < LIMITS.turn_rad)
    is_allowed &= np.abs(riser_m) < LIMITS.risers * candidates.riser_m[:, None] + LEAST_STEP_M
    is_allowed &= np.abs(riser_m) < person.clearance().climb_m + LIMITS.climb_allowance_m
    if person.stairs == "one_at_a_time":
        # The strong leg leads up and the weak one down, and the other then steps beside it.
        is_strong = SIDES[side_index] == person.strong_side
        is_allowed &= ~is_stair | ((riser_m > 0) == is_strong)
        steps_beside = candidates.from_riser_m[origins] < SHORT_STEPS.step_to_within_m
        preferred_m = np.where(steps_beside, 0, preferred_m)
    on_stair_m = np.minimum(length_m, SHORT_STEPS.stair_length_per_height * person.height_m)
    preferred_m = np.where(is_stair, on_stair_m, preferred_m)

    cost = (
        COSTS.per_step
        + COSTS.length * ((length_m - preferred_m) / step_length_m(person)) ** 2
        + COSTS.turn * (turn_rad / COSTS.easy_turn_rad) ** 4
    )
    # The last foothold is where the person will stand, which is settled already.
    cost[:-1] += landing.cost[:-1, None]
    return np.where(is_allowed, cost, np.inf)


def _level_step_length_m(
    person: Person, candidates: FootholdCandidates, origins: np.ndarray
) -> np.ndarray:
    """The preferred length of each step on the level, which is less near a riser or an end."""
    usual_m = step_length_m(person)
    distance_m = candidates.distance_m
    from_end_m = np.minimum(distance_m, distance_m[-1] - distance_m)
    room_m = np.minimum(from_end_m + SHORT_STEPS.room_at_end_m, candidates.from_riser_m)
    mean_room_m = (room_m[:, None] + room_m[origins]) / 2
    return np.minimum(
        usual_m, SHORT_STEPS.least_fraction * usual_m + SHORT_STEPS.growth * mean_room_m
    )


def _no_foothold_error(
    surface: WalkableSurface, candidates: FootholdCandidates, last_reached: int
) -> BlockedError:
    """Name what lies just past the last place that a foot can reach."""
    place = min(last_reached + BLOCKAGE_AHEAD_PLACES, len(candidates.distance_m) - 1)
    point_m = candidates.footholds[0].point_m[place]
    element = surface.name_ground(point_m + BLOCKAGE_PROBE_HEIGHT_M * Z)
    reason = f"the feet find no hold on {element} at {describe_place(point_m)}"
    return blocked_by(element, Cause.FOOTING, point_m, reason)
