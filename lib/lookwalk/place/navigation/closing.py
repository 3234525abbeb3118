"""Close a stair, a ramp or a door, and leave open what else its element holds."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from lookwalk._core.rotations import norm
from lookwalk.place.navigation import graph
from lookwalk.place.navigation.flights import Flight, find_flights
from lookwalk.place.navigation.obstacles import Barrier
from lookwalk.place.navigation.walkable import WalkableSurface
from lookwalk.place.scene import Scene


def flight_at(scene: Scene, barrier: Barrier) -> Flight | None:
    own = [x for x in find_flights(scene) if x.element == barrier.element]
    return min(own, key=lambda x: norm(x.points - barrier.point).min(), default=None)


def close_barriers(surface: WalkableSurface, barriers: Iterable[Barrier]) -> WalkableSurface:
    """The same surface, if all are closed already."""
    closed, spared = dict(surface.closed), surface.spared
    for barrier in barriers:
        others = _other_flights_points(surface, barrier)
        if barrier.element in closed:
            owners = np.array(surface.scene.elements)[surface.floor.owners[spared]]
            is_own = owners == barrier.element
            spared = spared[~is_own | np.isin(spared, others)]
        else:
            closed[barrier.element], spared = barrier.reason, np.append(spared, others)
    is_same = len(closed) == len(surface.closed) and len(spared) == len(surface.spared)
    return surface if is_same else replace(surface, closed=closed, spared=spared)


def _other_flights_points(surface: WalkableSurface, barrier: Barrier) -> np.ndarray:
    from scipy.spatial import KDTree

    scene = surface.scene
    flights = [x for x in find_flights(scene) if x.element == barrier.element]
    if len(flights) < 2:
        return np.empty(0, int)
    nodes = np.flatnonzero(surface.floor.owners == scene.elements.index(barrier.element))
    is_sloped = graph.slopes_deg(surface, nodes) > graph.SLOPE_DEG
    # A slope is a ramp's, however near to a stair it lies.
    apart = [
        KDTree(x.points).query(surface.points[nodes])[0]
        + 1e6 * (is_sloped == bool(x.risers_m.size))
        for x in flights
    ]
    return nodes[np.argmin(apart, axis=0) != flights.index(flight_at(scene, barrier) or flights[0])]
