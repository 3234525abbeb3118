"""Shortest paths over the points and links of a walkable surface, and its lifts."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from lookwalk._core.rotations import norm
from lookwalk.place.navigation.floor import CELL_M, TOLERANCE_M
from lookwalk.place.navigation.standing import goal_point
from lookwalk.place.navigation.walkable import COMFORT_M, WalkableSurface

# In metres of level walking: for each metre of height, for each metre with no room to spare, and
# for a ride in a lift. So one storey is climbed, and three are ridden.
CLIMBING, SQUEEZING, RIDING = 3.0, 2.0, 40.0
# Under these, a floor counts as level.
LEAST_STEP_M, SLOPE_DEG = 0.035, 1.4


def slopes_deg(surface: WalkableSurface, nodes: Any = slice(None)) -> np.ndarray:
    return np.degrees(np.arccos(np.minimum(surface.normals[:, 2], 1)))[surface.faces[nodes]]


def shut_doors(surface: WalkableSurface) -> dict[str, str]:
    """Why this body does not pass each of some doors."""
    reasons = {}
    for name, door in surface.scene.doors.items():
        if door.locked:
            reasons[name] = f"the door {name} is locked"
        elif door.kind == "revolving" and surface.clearance.wheeled:
            reasons[name] = f"the door {name} revolves, which is no way for wheels"
        elif name in surface.closed:
            reasons[name] = surface.closed[name]
    return reasons


def is_closed(surface: WalkableSurface) -> np.ndarray:
    closed = np.isin(surface.scene.elements, list(surface.closed))[surface.floor.owners]
    closed[surface.spared] = False
    return closed


def forbidden(surface: WalkableSurface) -> np.ndarray:
    """The links through shut doors, and those that climb on closed elements."""
    floor, (first, second) = surface.floor, surface.floor.links.T
    found = np.zeros(len(first), bool)
    if surface.closed:
        closed = is_closed(surface)
        steep = closed & (slopes_deg(surface) > SLOPE_DEG)
        found = (closed[first] | closed[second]) & (np.abs(floor.ledge_m) > LEAST_STEP_M)
        found |= steep[first] | steep[second]
    for name in shut_doors(surface):
        door, is_near = surface.scene.doors[name], np.zeros(len(floor.points), bool)
        is_near[floor.near(door.centre, door.width_m / 2 + 5 * CELL_M)] = True
        rows = np.flatnonzero(is_near[first])
        found[rows] |= door.crossed(*surface.points[floor.links[rows].T])
    return found


def passable(surface: WalkableSurface) -> np.ndarray:
    """Which links this body can take."""
    need, (first, second) = surface.clearance, surface.floor.links.T
    fits = (surface.margin_m >= -TOLERANCE_M) & (slopes_deg(surface) <= need.slope_deg + 0.01)
    fits &= ~surface.scene.is_furniture(surface.faces)
    is_low = np.abs(surface.floor.ledge_m) <= need.climb_m + TOLERANCE_M
    found = fits[first] & fits[second] & is_low & ~forbidden(surface)
    if need.radius_m < 1.5 * CELL_M:  # so slim that neighbours can be moved to both sides of a wall
        moves = surface.points[second, :2] - surface.points[first, :2]
        found &= norm(moves) < 2 * need.radius_m - 3 * TOLERANCE_M
    return found


def effort(surface: WalkableSurface, rows: np.ndarray) -> np.ndarray:
    first, second = surface.floor.links[rows].T
    x, y, z = (each[second] - each[first] for each in np.ascontiguousarray(surface.points.T))
    cramped = (1 - np.clip(surface.margin_m / COMFORT_M, 0, 1)) ** 2
    length = np.sqrt(x * x + y * y) * (1 + SQUEEZING * (cramped[first] + cramped[second]) / 2)
    # Rounded, so that ties between equal paths fall the same way on every machine.
    return (1 + np.round(2**13 * (length + CLIMBING * np.abs(z)))) / 2**13


def rides(surface: WalkableSurface) -> dict[tuple[int, int], str]:
    """The lift between each pair of stops, the lower point first."""
    if "rides" not in surface.memo:
        surface.memo["rides"] = {
            pair: name
            for name, lift in surface.scene.lifts.items()
            for pair in combinations(sorted({goal_point(surface, x)[1] for x in lift.stops}), 2)
        }
    return surface.memo["rides"]


def lift_between(surface: WalkableSurface, one: int, other: int) -> str:
    return rides(surface).get((min(one, other), max(one, other)), "")


def fits_lift(surface: WalkableSurface, name: str) -> bool:
    return surface.scene.lifts[name].width_m >= 2 * surface.clearance.radius_m - TOLERANCE_M


def make_graph(surface: WalkableSurface, rows: np.ndarray, costs: np.ndarray, narrow: float) -> Any:
    """From these links, and the lifts. One that is too narrow costs `narrow` more."""
    from scipy.sparse import csr_array

    lifts = {
        x: RIDING + (0 if fits_lift(surface, name) else narrow)
        for x, name in rides(surface).items()
    }
    lifts = {pair: cost for pair, cost in lifts.items() if np.isfinite(cost)}
    links = np.vstack([surface.floor.links[rows], np.array(list(lifts), np.int32).reshape(-1, 2)])
    costs = np.append(costs, list(lifts.values()))
    ends = links.T.ravel(), links[:, ::-1].T.ravel()
    return csr_array((np.tile(costs, 2), ends), shape=(len(surface.points),) * 2)


def _graph(surface: WalkableSurface) -> Any:
    if "graph" not in surface.memo:
        rows = passable(surface)
        surface.memo["graph"] = make_graph(surface, rows, effort(surface, rows), np.inf)
    return surface.memo["graph"]


def connected_regions(surface: WalkableSurface) -> np.ndarray:
    """A label for each point, which those share that can be reached from each other."""
    from scipy.sparse.csgraph import connected_components

    if "islands" not in surface.memo:
        surface.memo["islands"] = connected_components(_graph(surface), connection="strong")[1]
    return surface.memo["islands"]


def shortest_paths(
    surface: WalkableSurface, starts: Sequence[int], graph: Any = None, limit: float = np.inf
) -> tuple[np.ndarray, np.ndarray]:
    """The cost of reaching every point from the nearest start, and the point before it."""
    from scipy.sparse.csgraph import dijkstra

    graph = _graph(surface) if graph is None else graph
    return dijkstra(graph, indices=starts, min_only=True, return_predecessors=True, limit=limit)[:2]


def search_for(surface: WalkableSurface, start: int, goal: int) -> tuple[np.ndarray, np.ndarray]:
    """The same, but no further than it takes to reach a goal that can be reached."""
    if connected_regions(surface)[start] != connected_regions(surface)[goal]:
        return shortest_paths(surface, [start])
    limit = 5 + 2 * float(norm(surface.points[goal] - surface.points[start]))
    while not np.isfinite((found := shortest_paths(surface, [start], limit=limit))[0][goal]):
        limit *= 3
    return found


def trace_path(before: np.ndarray, goal: int, walk: np.ndarray) -> np.ndarray:
    """The points from the start to a goal; none if it is not reached."""
    path = [goal] if np.isfinite(walk[goal]) else []
    while path and before[path[-1]] >= 0:
        path.append(before[path[-1]])
    return np.array(path[::-1], int)
