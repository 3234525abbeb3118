"""Choose the footprints along a route: the best of all sequences, by dynamic programming."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import product

import numpy as np
import xarray as xr

from lookwalk._core.rotations import Z, norm
from lookwalk._core.signals import interpolate
from lookwalk.body import SIDE_SIGN, SIDES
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
from lookwalk.tasks.gait.footprints import (
    StandingPlace,
    fit_feet,
    heading_axes,
    stand,
    turn_between,
    turn_on_the_spot,
)
from lookwalk.tasks.people import Person
from lookwalk.tasks.pose import Footprint

SPACING_M = 0.01
# A step is 0.39 heights long at the natural speed, and grows about as its root (Bovi 2011).
STEP_HEIGHTS, STEP_GROWTH = 0.39, 0.42
# Half the distance between the ankles, in heights: on the level, and on stairs or near a stop.
NARROW, WIDE = 0.032, 0.047
TOE_OUT, SPLAYED = np.radians(5), np.radians([22, 40])
# Where no foothold is found beside the route, as on a spiral, it is sought this far to the left.
SHIFTS_M = (0.0, 0.04, -0.04, 0.08, -0.08, 0.12, -0.12)
# Shares by which a step is shortened: for each unit of slope, and over a sill just under a ledge.
DOWNHILL, UPHILL, SILL = 1.7, 0.8, 0.4
EASY_TURN, HARDEST_TURN = np.radians(30), np.radians(60)


@dataclass(frozen=True)
class Track:
    """Each place along a route at which a foot might land. From `point` on, axis 0 is the side."""

    distance_m: np.ndarray
    heading_rad: np.ndarray
    riser_m: np.ndarray
    from_ledge_m: np.ndarray
    point: np.ndarray
    normal: np.ndarray
    foot_heading_rad: np.ndarray
    cost: np.ndarray


def step_length_m(person: Person) -> float:
    return STEP_HEIGHTS * person.height_m * person.pace**STEP_GROWTH


def plan_footsteps(
    surface: WalkableSurface,
    skeleton: xr.Dataset,
    person: Person,
    stance: StandingPlace,
    route: Route,
    facing_rad: float | None = None,
) -> tuple[list[Footprint], StandingPlace]:
    """Footprints of alternate feet, which begin with a turn if need be and end side by side."""
    for shifts in (SHIFTS_M[:1], SHIFTS_M[:3]):
        with suppress(BlockedError):
            return _plan(surface, skeleton, person, stance, route, facing_rad, shifts)
    return _plan(surface, skeleton, person, stance, route, facing_rad, SHIFTS_M)


def _plan(
    surface: WalkableSurface,
    skeleton: xr.Dataset,
    person: Person,
    stance: StandingPlace,
    route: Route,
    facing_rad: float | None,
    shifts_m: tuple[float, ...],
) -> tuple[list[Footprint], StandingPlace]:
    steps: list[Footprint] = []
    if route.distance_m[-1] > 0.1:
        track = _lay_track(surface, skeleton, person, route, shifts_m)
        turn = float(turn_between(stance.heading_rad, track.heading_rad[0]))
        if abs(turn) > 1.4 * EASY_TURN:
            steps, stance = turn_on_the_spot(surface, skeleton, stance, turn, SIDES[turn < 0])
        heading = float(track.heading_rad[-1])
        if facing_rad is not None and abs(turn_between(heading, facing_rad)) < EASY_TURN:
            heading = facing_rad
        start, stance = stance, stand(surface, skeleton, route.points[-1], heading)
        # Beside a riser the feet stand a little off the route's ends, and perhaps a riser off them.
        for at, each in ((0, start), (-1, stance)):
            near = np.abs(track.distance_m - track.distance_m[at]) < 0.5
            nearby = route.points[np.abs(route.distance_m - route.distance_m[at]) < 0.16, 2]
            track.riser_m[near] = np.maximum(
                track.riser_m[near], np.abs(nearby - each.point[2]).max()
            )
            track.point[:, at] = [each.feet[side].point for side in SIDES]
            track.normal[:, at] = [each.feet[side].normal for side in SIDES]
        chosen = _choose(surface, person, track, steps[0].side if steps else "")
        steps += [*chosen[:-1], *stance.in_order(chosen[-1].side)]
    if (
        facing_rad is not None
        and abs(turn := float(turn_between(stance.heading_rad, facing_rad))) > 0.1
    ):
        first = steps[-2].side if steps else SIDES[turn < 0]
        turning, stance = turn_on_the_spot(surface, skeleton, stance, turn, first)
        steps += turning
    return steps, stance


def _lay_track(
    surface: WalkableSurface,
    skeleton: xr.Dataset,
    person: Person,
    route: Route,
    shifts_m: tuple[float, ...],
) -> Track:
    from scipy.ndimage import distance_transform_edt, gaussian_filter1d, maximum_filter1d

    length_m = route.distance_m[-1]
    distance_m = np.linspace(0, length_m, round(length_m / SPACING_M) + 1)
    middle = interpolate(distance_m, route.distance_m, route.points)
    tangent = gaussian_filter1d(np.gradient(middle[:, :2], axis=0), 0.12 / SPACING_M, axis=0)
    heading = np.unwrap(np.arctan2(tangent[:, 1], tangent[:, 0]))
    jumps = np.abs(np.diff(route.points[:, 2], append=route.points[-1, 2]))
    jumps = jumps[np.searchsorted(route.distance_m, distance_m, side="right") - 1]
    is_level = jumps < LEAST_STEP_M
    from_ledge = (
        np.full(len(jumps), np.inf)
        if is_level.all()
        else distance_transform_edt(is_level) * SPACING_M
    )
    from_end = np.minimum(distance_m, length_m - distance_m)
    half = person.height_m * np.interp(np.minimum(from_ledge, from_end), [0.3, 1.0], [WIDE, NARROW])
    near, sides = np.flatnonzero(from_ledge < 0.4), []
    for sign in SIDE_SIGN.values():
        places = middle + (sign * half)[:, None] * heading_axes(heading)[1]
        turned = heading + sign * TOE_OUT
        point, normal, cost = fit_feet(surface, skeleton, places, turned)
        # On a short tread, people turn their feet out.
        splays = (TOE_OUT, *SPLAYED, *(-SPLAYED if len(shifts_m) > 1 else ()))
        for shift, splay in list(product(shifts_m, splays))[1:] if near.size else ():
            aside = places[near] + shift * heading_axes(heading[near])[1]
            *other, price = fit_feet(surface, skeleton, aside, heading[near] + sign * splay)
            price += 3 * abs(splay) + 15 * abs(shift)
            better = price < cost[near]
            point[near[better]], normal[near[better]] = (each[better] for each in other)
            turned[near[better]] = heading[near[better]] + sign * splay
            cost[near[better]] = price[better]
        sides.append((point, normal, turned, cost))
    riser = maximum_filter1d(jumps, 2 * round(0.9 / SPACING_M) + 1)
    return Track(
        distance_m, heading, riser, from_ledge, *(np.array(x) for x in zip(*sides, strict=True))
    )


def _step_costs(person: Person, track: Track, side: int, before: np.ndarray) -> np.ndarray:
    """For each place of this foot, the cost of coming from each earlier place of the other."""
    stride, length_m = step_length_m(person), track.distance_m[:, None] - track.distance_m[before]
    move = track.point[side, :, None] - track.point[1 - side, before]
    rise = step_height(move, track.normal[side, :, None], track.normal[1 - side, before])
    is_stair = np.abs(rise) > LEAST_STEP_M
    from_end = np.minimum(track.distance_m, track.distance_m[-1] - track.distance_m)
    room = np.minimum(from_end + 0.2, track.from_ledge_m)
    wanted = np.minimum(stride, 0.45 * stride + 0.4 * (room[:, None] + room[before]) / 2)
    slope = np.maximum(
        norm(track.normal[side, :, None, :2]), norm(track.normal[1 - side, before, :2])
    )
    wanted *= 1 - np.where(move[..., 2] < 0, DOWNHILL, UPHILL) * slope
    wanted *= 1 - SILL * np.minimum(np.abs(rise) / LEAST_STEP_M, 1)
    is_allowed = np.abs(rise) < 1.3 * track.riser_m[:, None] + LEAST_STEP_M
    is_allowed &= np.abs(rise) < person.clearance().climb_m + 0.01
    if person.stairs == "one_at_a_time":
        is_allowed &= ~is_stair | ((rise > 0) == (SIDES[side] == person.strong_side))
        wanted = np.where(track.from_ledge_m[before] < 0.25, 0, wanted)
    turn = np.abs(track.heading_rad[:, None] - track.heading_rad[before])
    wanted = np.where(is_stair, np.minimum(length_m, 0.16 * person.height_m), wanted)
    cost = 0.1 + 6 * ((length_m - wanted) / stride) ** 2 + 0.4 * (turn / EASY_TURN) ** 4
    return np.where(is_allowed & (turn < HARDEST_TURN) & (before >= 0), cost, np.inf)


def _choose(surface: WalkableSurface, person: Person, track: Track, first: str) -> list[Footprint]:
    count = len(track.distance_m)
    longest = round(max(1.12 * step_length_m(person), 0.3 * person.height_m) / SPACING_M)
    before = np.maximum(np.arange(count)[:, None] - np.arange(longest, 0, -1), -1)
    steps = np.stack([_step_costs(person, track, side, before) for side in range(2)], axis=1)
    steps += np.where(np.arange(count) < count - 1, track.cost, 0).T[..., None]
    # Rounded, so that ties between equal sequences fall the same way on every machine.
    steps = np.round(steps * 2**16)
    total, came = np.full((2, longest + count), np.inf), np.zeros((count, 2), int)
    total[:, longest] = [np.inf if side == first else 0 for side in SIDES]
    for at in range(1, count):
        options = total[::-1, at : at + longest] + steps[at]
        came[at], total[:, longest + at] = options.argmin(axis=1), options.min(axis=1)
    if not np.isfinite(total[:, -1]).any():
        stuck = np.flatnonzero(np.isfinite(total[:, longest:]).any(axis=0))[-1]
        ahead = track.point[0, min(stuck + 15, count - 1)]
        name = surface.name_ground(ahead + 0.3 * Z)
        reason = f"the feet find no hold on {name} at {describe_place(ahead)}"
        raise blocked_by(name, Cause.FOOTING, ahead, reason)
    at, side, chosen = count - 1, int(total[:, -1].argmin()), []
    while at:
        fit = track.point[side, at], track.normal[side, at], float(track.foot_heading_rad[side, at])
        chosen.append(Footprint(SIDES[side], *fit))
        at, side = before[at, came[at, side]], 1 - side
    return chosen[::-1]
