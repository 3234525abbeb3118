"""Shortest paths over the points and links of a walkable surface."""

import numpy as np

from lookwalk.place.walkable import COMFORT_M, TOLERANCE_M, Walkable
from lookwalk.rotations import norm

# In metres of level walking: for each metre of height, and for each metre with no room to spare.
CLIMBING, SQUEEZING = 3.0, 2.0


def slopes_deg(surface: Walkable) -> np.ndarray:
    return np.degrees(np.arccos(np.minimum(surface.normals[surface.faces, 2], 1)))


def through_locked_door(surface: Walkable) -> np.ndarray:
    is_locked = np.zeros(len(surface.links), bool)
    for door in surface.scene.doors.values():
        if door.locked:
            is_locked |= door.crossed(*surface.points[surface.links.T])
    return is_locked


def passable(surface: Walkable) -> np.ndarray:
    """Each link's cost, which is infinite where this body cannot go."""
    need, (first, second) = surface.clearance, surface.links.T
    fits = (surface.margin_m >= -TOLERANCE_M) & (slopes_deg(surface) <= need.slope_deg + 0.01)
    is_open = fits[first] & fits[second] & (np.abs(surface.ledge_m) <= need.climb_m + TOLERANCE_M)
    return np.where(is_open & ~through_locked_door(surface), effort(surface), np.inf)


def effort(surface: Walkable) -> np.ndarray:
    first, second = surface.links.T
    moves = surface.points[second] - surface.points[first]
    cramped = (1 - np.clip(surface.margin_m / COMFORT_M, 0, 1)) ** 2
    length = norm(moves[:, :2]) * (1 + SQUEEZING * (cramped[first] + cramped[second]) / 2)
    # Rounded, so that ties between equal paths fall the same way on every machine.
    return (1 + np.round(2**13 * (length + CLIMBING * np.abs(moves[:, 2])))) / 2**13


def search(surface: Walkable, costs: np.ndarray, start: int) -> tuple[np.ndarray, np.ndarray]:
    """The cost of reaching every point, and the point before it on the way."""
    from scipy.sparse import csgraph, csr_array

    is_open, count = np.isfinite(costs), len(surface.points)
    ends = tuple(surface.links[is_open].T.astype(np.int32))
    graph = csr_array((costs[is_open], ends), shape=(count, count))
    return csgraph.dijkstra(graph, directed=False, indices=start, return_predecessors=True)


def trace(before: np.ndarray, start: int, goal: int) -> np.ndarray:
    """The points from start to goal; none if it is not reached."""
    path = [goal]
    while path[-1] != start:
        if path[-1] < 0:
            return np.array([], int)
        path.append(before[path[-1]])
    return np.array(path[::-1])
