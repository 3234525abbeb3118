"""Say what stands in the way, when there is no route."""

from itertools import pairwise

import numpy as np

from lookwalk._core.rotations import Z, norm, unit
from lookwalk._core.signals import true_runs
from lookwalk.place.doors import doors_crossed
from lookwalk.place.navigation import graph
from lookwalk.place.navigation.floor import CELL_M, TOLERANCE_M, step_height
from lookwalk.place.navigation.obstacles import Barrier, BlockedError, Cause, too_high
from lookwalk.place.navigation.standing import goal_point, nearest_reached_node
from lookwalk.place.navigation.walkable import WalkableSurface
from lookwalk.place.scene import Place, describe_place

# In metres of walking, so that any detour is better than one more barrier.
BREACH = 1000.0
DOOR_REACH_M = 0.6


def find_barriers(
    surface: WalkableSurface, starts: tuple[int, ...], goal: Place, names: str
) -> BlockedError:
    """Find the way that breaks this body's limits least, and describe each one that it breaks."""
    scene, (walk, before) = surface.scene, _search_breaching(surface, starts)
    node = nearest_reached_node(surface, goal, walk, goal_point(surface, goal)[1])
    if (path := graph.trace_path(before, node, walk)).size:
        barriers = _barriers_on(surface, path) or [_squeeze(surface, node)]
        way = surface.points[path[: norm(surface.points[path] - barriers[0].point).argmin() + 1]]
        return BlockedError(f"There is no route from {names}: {barriers[0].reason}.", barriers, way)
    offsets = (surface.points - surface.points[node]) * [1, 1, 10]
    nearest = int(np.where(np.isfinite(walk), norm(offsets), np.inf).round(6).argmin())
    aim = surface.element(surface.faces[node])
    reason = f"nothing leads to that part of {aim}, and {_dead_end(surface, nearest)}"
    if isinstance(goal, str) and (space := scene.space_named(goal)):
        aim, reason = scene.label_space(space), f"no door, stair or lift leads to {space}"
        # A stair may be there, but end under a slab or in a wall.
        if scene.is_kind(surface.faces[[nearest]], "stair", "ramp")[0]:
            reason += f": {_dead_end(surface, nearest)}"
    gap = Barrier(aim, Cause.GAP, surface.points[node], reason)
    return BlockedError(f"There is no route from {names}: {reason}.", [gap])


def _search_breaching(
    surface: WalkableSurface, starts: tuple[int, ...]
) -> tuple[np.ndarray, np.ndarray]:
    if (key := f"breaching from {starts}") not in surface.memo:
        need, floor, (first, second) = surface.clearance, surface.floor, surface.floor.links.T
        lack = np.maximum(-surface.margin_m - TOLERANCE_M, 0)
        # Wheels fit beside no step, which must not tempt the path to cross it at an odd place.
        lack[(surface.trunk_m >= 0) & need.wheeled] /= 50
        lack += surface.scene.is_furniture(surface.faces)
        is_steep = graph.slopes_deg(surface) > need.slope_deg + 0.01
        # Squared, so that a flight is taken riser by riser.
        breach = (np.abs(floor.ledge_m) > need.climb_m + TOLERANCE_M) * (
            0.5 + 25 * floor.ledge_m**2
        )
        breach += graph.forbidden(surface) + lack[first] + lack[second]
        breach += 0.005 * (is_steep[first] | is_steep[second] | (breach > 0))
        is_walled = surface.trunk_m + need.radius_m < 0.72 * CELL_M
        rows = ~(is_walled[first] | is_walled[second])
        costs = graph.effort(surface, rows) + np.round(BREACH * breach[rows], 2)
        surface.memo[key] = graph.shortest_paths(
            surface, starts, graph.make_graph(surface, rows, costs, BREACH)
        )
    return surface.memo[key]


def name_steps(surface: WalkableSurface, path: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each move: its ledge, and whose that is. It is a stair's, or else the upper side's."""
    scene, floor = surface.scene, surface.floor
    normals, owners = scene.normals[floor.faces[path]], floor.owners[path]
    ledges = step_height(np.diff(floor.points[path], axis=0), normals[:-1], normals[1:])
    ledges[[bool(graph.lift_between(surface, *pair)) for pair in pairwise(path)]] = 0
    is_stair = np.equal(scene.kinds, "stair")[owners]
    is_next = np.where(is_stair[1:] == is_stair[:-1], ledges > 0, is_stair[1:])
    return ledges, np.array(scene.elements, object)[np.where(is_next, owners[1:], owners[:-1])]


def name_climbs(surface: WalkableSurface, path: np.ndarray) -> np.ndarray:
    """For each point: the element whose step or slope comes next, or "" on the level."""
    ledges, stepped = name_steps(surface, path)
    trodden = np.array(surface.scene.elements, object)[surface.floor.owners[path]]
    sloping = np.where(graph.slopes_deg(surface, path) > graph.SLOPE_DEG, trodden, "")
    is_step = np.append(np.abs(ledges) > graph.LEAST_STEP_M, False)
    return np.where(is_step, np.append(stepped, ""), sloping)


def _barriers_on(surface: WalkableSurface, path: np.ndarray) -> list[Barrier]:
    need, scene, points = surface.clearance, surface.scene, surface.points[path]
    shut, found = graph.shut_doors(surface), []
    for at, name in doors_crossed({key: scene.doors[key] for key in shut}, points):
        cause = Cause.CLOSED if shut[name] == surface.closed.get(name) else Cause.SHUT
        found.append((at, Barrier(name, cause, scene.doors[name].centre, shut[name])))
    for at, pair in enumerate(pairwise(path)):
        if (lift := graph.lift_between(surface, *pair)) and not graph.fits_lift(surface, lift):
            found.append(
                (
                    at,
                    _too_narrow(
                        surface, lift, f"the lift {lift}", points[at], scene.lifts[lift].width_m
                    ),
                )
            )
    ledges, stepped = name_steps(surface, path)
    slopes, trodden = (
        graph.slopes_deg(surface, path),
        np.array(scene.elements, object)[surface.floor.owners[path]],
    )
    is_high, is_steep = np.abs(ledges) > need.climb_m + TOLERANCE_M, slopes > need.slope_deg + 0.01
    for name in dict.fromkeys(stepped[is_high]):
        at, size = (
            int(np.argmax(is_high & (stepped == name))),
            np.abs(ledges[stepped == name]).max(),
        )
        reason = too_high(name, size, need.climb_m)
        found.append(
            (int(at), Barrier(name, Cause.STEP, points[at : at + 2].mean(axis=0), reason, size))
        )
    for name in dict.fromkeys(trodden[is_steep]):
        at, size = int(np.argmax(is_steep & (trodden == name))), slopes[trodden == name].max()
        reason = f"{name} slopes by {size:.1f}°, and this body manages {need.slope_deg:g}°"
        found.append((at, Barrier(name, Cause.SLOPE, points[at], reason, size)))
    climbed = np.where(np.isin(path, surface.spared), "", name_climbs(surface, path))
    for name, reason in surface.closed.items():
        if name in climbed:
            at = int(np.argmax(climbed == name))
            found.append((at, Barrier(name, Cause.CLOSED, points[at], reason)))
    # A step or a slope cramps the floor for a body's radius around it, which is no second barrier.
    explained = np.flatnonzero(np.append(is_high, False) | is_steep)
    reach = (need.radius_m + 0.3) / CELL_M
    for start, stop in true_runs(surface.margin_m[path] < -TOLERANCE_M):
        at = start + surface.margin_m[path[start:stop]].round(6).argmin()
        if not (np.abs(explained - at) < reach).any():
            found.append((int(at), _squeeze(surface, path[at])))
    first: dict[str, Barrier] = {}
    for _, barrier in sorted(found, key=lambda each: each[0]):
        first.setdefault(barrier.element, barrier)
    return list(first.values())


def _dead_end(surface: WalkableSurface, node: int) -> str:
    margins, _, faces = surface.bands(surface.points[[node]], surface.faces[[node]])
    place = f"{describe_place(surface.points[node])} on {surface.element(surface.faces[node])}"
    # What is overhead or at the shoulders says more than the next riser does.
    blocking = [surface.element(faces[band, 0]) for band in (2, 1, 0) if margins[band, 0] < 0]
    return f"the nearest one gets is {place}" + (
        f", where {blocking[0]} is in the way" if blocking else ""
    )


def _squeeze(surface: WalkableSurface, node: int) -> Barrier:
    need, point, face = surface.clearance, surface.points[node], surface.faces[[node]]
    margins, ways, faces = (each[:, 0] for each in surface.bands(point[None], face))
    # On wheels the lowest band is as wide as the trunk's.
    band, place = int((margins - 1e-6 * (np.arange(4) == 1)).argmin()), describe_place(point)
    doors = {name: norm(door.centre - point) for name, door in surface.scene.doors.items()}
    door = (
        min(doors, key=doors.__getitem__) if min(doors.values(), default=9) < DOOR_REACH_M else ""
    )
    ceiling, above = surface.ground((point + need.headroom_m * Z)[None])
    if band == 2 or ceiling[0] > point[2] + CELL_M:
        name = door or surface.element(faces[2] if band == 2 else above[0])
        lack = f"leaves under {need.headroom_m * 1000:.0f} mm of headroom at {place}"
        reason = f"{'the door ' * bool(door)}{name} {lack}"
        return Barrier(name, Cause.HEADROOM, point, reason)
    name = surface.element(faces[band]) or surface.element(face[0])
    if band != 1 and not need.wheeled:
        return Barrier(
            name, Cause.WIDTH, point, f"{name} leaves too little room for the feet at {place}"
        )
    across = point + np.outer(np.linspace(0, CELL_M, 201), np.append(unit(ways[band]), 0))
    width_m = 2 * (surface.bands(across, face.repeat(len(across)))[0][band].max() + need.radius_m)
    if door and surface.scene.doors[door].width_m < 2 * need.radius_m:
        return _too_narrow(
            surface, door, f"the door {door}", point, surface.scene.doors[door].width_m
        )
    words = f"the way {'along' if band == 3 else 'past'} {name} at {place}"
    return _too_narrow(surface, name, words, point, width_m)


def _too_narrow(
    surface: WalkableSurface, name: str, words: str, point: np.ndarray, width_m: float
) -> Barrier:
    needed = surface.clearance.radius_m * 2000
    reason = f"{words} is {width_m * 1000:.0f} mm wide, and this body needs {needed:.0f} mm"
    return Barrier(name, Cause.WIDTH, point, reason, width_m)
