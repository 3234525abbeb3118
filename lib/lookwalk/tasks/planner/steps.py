"""Break a scenario's steps into gaits. Nothing moves yet, so an impossible step fails early."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import xarray as xr

from lookwalk._core.rotations import norm, unit
from lookwalk.body import SIDES
from lookwalk.errors import InputError, require_choice, require_range
from lookwalk.place import Door, Place, conversation_partners, describe_place
from lookwalk.place.navigation import Cause, Route, WalkableSurface, blocked_by, find_route
from lookwalk.tasks import aids, movements
from lookwalk.tasks.aids import roll
from lookwalk.tasks.gait import StandingPlace, full_step, heading_axes, plan_footsteps, stand
from lookwalk.tasks.movements import (
    bumps_head,
    least_stoop,
    reset,
    ride,
    standing_places,
    stoop,
    zero,
)
from lookwalk.tasks.people import Person
from lookwalk.tasks.pose import Gait, arm

IN_LEAF_M = 0.2
# The gaits of one phase run together, in the order given.
Phases = list[list[Gait]]


@dataclass
class Actor:
    """Who is planned for, and where the steps so far have left them."""

    person: Person
    skeleton: xr.Dataset
    surface: WalkableSurface
    stance: StandingPlace
    opened: set[str] = field(default_factory=set)
    routes: list[Route] = field(default_factory=list)


def come_to_rest(
    surface: WalkableSurface,
    skeleton: xr.Dataset,
    person: Person,
    point: np.ndarray,
    heading_rad: float,
) -> StandingPlace:
    """Standing there, or seated with no foot on the ground."""
    if person.is_seated:
        return StandingPlace(point, heading_rad, {})
    return stand(surface, skeleton, point, heading_rad)


def go_to(actor: Actor, place: Place, *, facing_deg: float | None = None) -> Phases:
    """Go there, opening the doors and riding the lifts on the way."""
    phases: Phases = []
    while True:
        route = find_route(actor.surface, actor.stance.point, place)
        doors, end = actor.surface.scene.doors, route.distance_m[-1]
        stopped_in = [
            (name, end) for name, door in doors.items() if door.holds(route.points[-1], IN_LEAF_M)
        ]
        if shut := [each for each in (*route.doors, *stopped_in) if each[0] not in actor.opened]:
            before = shut[0][1] - IN_LEAF_M * (shut[0][1] == end)
            near = route.points[np.searchsorted(route.distance_m, before)]
            phases += _open_from(actor, shut[0][0], near, "")
        elif route.arrival is not None:
            phases += _travel(actor, route, None)
            boarding, resting = actor.stance, (actor.surface, actor.skeleton, actor.person)
            actor.stance = come_to_rest(*resting, route.arrival, boarding.heading_rad)
            phases += [
                [reset(actor.skeleton, boarding)],
                [ride(actor.skeleton, boarding, actor.stance)],
            ]
        else:
            facing = None if facing_deg is None else float(np.radians(facing_deg))
            return phases + _travel(actor, route, facing)


def _travel(actor: Actor, route: Route, facing: float | None) -> Phases:
    surface, skeleton, person, start = actor.surface, actor.skeleton, actor.person, actor.stance
    if person.is_seated:
        gaits, actor.stance = roll(skeleton, person, start, route, facing)
    else:
        steps, actor.stance = plan_footsteps(surface, skeleton, person, start, route, facing)
        gaits = [full_step(surface, skeleton, person, start, steps)] if steps else []
        if steps and person.aid == "cane":
            gaits.append(aids.cane(skeleton, person, start, gaits[0]))
        elif steps:
            gaits.append(
                aids.walker(skeleton, person, start)
                if person.aid
                else movements.swing_arms(skeleton)
            )
    if not gaits:
        return []
    actor.routes.append(route)
    return [gaits]


def open_door(actor: Actor, name: str, *, hand: str = "") -> Phases:
    """Go to a door, and push or pull it open. By default the hand is on the latch's side."""
    name = actor.surface.scene.element_named(name, actor.surface.scene.doors, "door")
    if name in actor.opened:
        return []
    door = _unlocked(actor, name)
    route = find_route(actor.surface, actor.stance.point, door.centre)
    while route.arrival is not None:
        route = find_route(actor.surface, route.arrival, door.centre)
    return _open_from(actor, name, route.points[max(0, len(route.points) - 8)], hand)


def _unlocked(actor: Actor, name: str) -> Door:
    if (door := actor.surface.scene.doors[name]).locked:
        raise blocked_by(name, Cause.SHUT, door.centre, f"the door {name} is locked")
    return door


def _open_from(actor: Actor, name: str, near: np.ndarray, hand: str) -> Phases:
    door, skeleton = _unlocked(actor, name), actor.skeleton
    face, along = 1.0 if (near - door.centre) @ door.swing > 0 else -1.0, door.axes(0.0)[0]
    # Whoever pulls stands beside the latch, out of the leaf's way.
    ideal = door.latch + (
        0.2 * along + 0.5 * door.swing if face > 0 else -0.22 * along - 0.32 * door.swing
    )
    hand = hand or SIDES[int(face * np.cross(door.swing, along)[2] > 0)]
    handles = [door.handle(angle, face) for angle in (0.0, movements.DOOR_BY_HAND_RAD)]
    actor.opened.add(name)
    phases, (start, end) = _get_within_reach(
        actor, f"the handle of {name}", handles, ideal, hand, name
    )
    opening = [
        *_stoop(actor, hand, start, end, movements.DOOR_S),
        movements.move_door(skeleton, hand, name, door, face),
    ]
    leaving = [*_withdraw(actor, hand, end), movements.let_door_swing(name)]
    return [*phases, [movements.grab(hand)], opening, [movements.grab(hand, 0)], leaving]


def reach(actor: Actor, target: Place, *, hand: str = "right") -> Phases:
    """Go to within reach of something, touch it, and let the arm down again."""
    phases, depth = _touch(actor, target, hand)
    point = actor.surface.scene.locate(target)
    return [
        *phases,
        [movements.press(hand, point, _towards(actor, point), 0)],
        _withdraw(actor, hand, depth),
    ]


def operate(actor: Actor, target: Place, *, hand: str = "right", force_n: float = 10.0) -> Phases:
    """Reach for something, grip it and push it. A negative force pulls."""
    require_range("force_n", force_n, -500, 500)
    phases, depth = _touch(actor, target, hand)
    point = actor.surface.scene.locate(target)
    pressing = movements.press(hand, point, _towards(actor, point), force_n)
    return [
        *phases,
        [movements.grab(hand)],
        [pressing],
        [movements.grab(hand, 0)],
        _withdraw(actor, hand, depth),
    ]


def wait(actor: Actor, seconds: float) -> Phases:
    """Come to rest, and stand."""
    require_range("The wait in seconds", seconds, 0, 600)
    return [
        [reset(actor.skeleton, actor.stance)],
        [Gait("wait", (), seconds, lambda posture: posture)],
    ]


def talk_to(actor: Actor, name: str, *, seconds: float = 12.0, distance_m: float = 1.2) -> Phases:
    """Go in front of a person of the scene, and talk with all who stand near."""
    require_range("The talk in seconds", seconds, 0, 600)
    require_range("distance_m", distance_m, 0.5, 2)
    scene = actor.surface.scene
    other = scene.people[name := scene.element_named(name, scene.people, "person")]
    place = other.point + distance_m * heading_axes(np.array(other.heading_rad))[0]
    if name not in (circle := conversation_partners(scene, place)):
        raise InputError(f"{name} faces a wall that is nearer than distance_m, {distance_m:g} m.")
    x, y, _ = np.sum([unit(scene.people[each].point - place) for each in circle], axis=0)
    coming = go_to(actor, place, facing_deg=float(np.degrees(np.arctan2(y, x))))
    resting = reset(actor.skeleton, actor.stance)
    return [*coming, [resting], [Gait("talk", (), seconds, lambda posture: posture)]]


STEPS: dict[str, Callable[..., Phases]] = {
    "go_to": go_to,
    "open_door": open_door,
    "reach": reach,
    "operate": operate,
    "wait": wait,
    "talk_to": talk_to,
}


def _towards(actor: Actor, point: np.ndarray) -> np.ndarray:
    return unit((actor.stance.point - point) * [1, 1, 0])


def _touch(actor: Actor, target: Place, hand: str) -> tuple[Phases, float]:
    point, height_m = actor.surface.scene.locate(target), actor.person.height_m
    # Close in for what is overhead, and back from what is low, to leave room for the head.
    heights = np.interp(
        (point[2] - actor.stance.point[2]) / height_m,
        [0.2, 0.4, 0.9, 1.05],
        [0.32, 0.26, 0.26, 0.18],
    )
    name = f"the target {describe_place(target)}"
    phases, (depth,) = _get_within_reach(actor, name, [point], float(heights) * height_m, hand)
    return phases, depth


def _get_within_reach(
    actor: Actor,
    name: str,
    points: list[np.ndarray],
    ideal: np.ndarray | float,
    hand: str,
    door: str = "",
) -> tuple[Phases, list[float]]:
    """Walk to where a hand can get to all the points, and touch the first. Give each's stoop."""
    require_choice("hand", hand, SIDES)
    surface, skeleton, cause = actor.surface, actor.skeleton, ""
    shut = [door for key, door in surface.scene.doors.items() if key not in actor.opened]
    for place in standing_places(surface, actor.stance.point, points[0], ideal, shut):
        x, y, height_m = points[0] - place
        try:
            heading = float(np.arctan2(y, x))
            stance = come_to_rest(surface, skeleton, actor.person, place, heading)
        except InputError:
            continue
        found = [least_stoop(skeleton, stance, hand, point) for point in points]
        depths = [depth for depth in found if depth is not None]
        if len(depths) == len(points) and not bumps_head(surface, skeleton, stance, depths[0]):
            phases = go_to(actor, place, facing_deg=float(np.degrees(heading)))
            seconds = round(1.0 + 1.2 * depths[0] + 0.4 * (height_m > actor.person.height_m), 1)
            reaching = movements.reach(skeleton, hand, points[0], seconds)
            ready = [*_stoop(actor, hand, 0, depths[0], seconds), reaching]
            return [*phases, [reset(skeleton, actor.stance)], ready], depths
        cause = cause or (
            f"it is {height_m:.2f} m above the floor and {norm(np.array([x, y])):.2f} m "
            f"from the best place to stand, for a person of {actor.person.height_m:g} m"
        )
    cause = cause or "no place that one can walk to has a free line to it"
    raise blocked_by(door, Cause.REACH, points[0], f"{name} is out of reach: {cause}")


def _withdraw(actor: Actor, hand: str, depth: float) -> list[Gait]:
    seconds = round(1.0 + 1.2 * depth, 1)
    return [*_stoop(actor, hand, depth, 0, seconds), zero(arm(hand), seconds)]


def _stoop(actor: Actor, hand: str, start: float, end: float, seconds: float) -> list[Gait]:
    idle = movements.hang(actor.skeleton, SIDES[hand == "left"])
    return [stoop(actor.skeleton, actor.stance, start, end, seconds), idle]
