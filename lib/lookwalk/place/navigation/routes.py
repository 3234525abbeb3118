"""Routes: the shortest path over the grid, smoothed as an elastic rod that obstacles repel."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lookwalk._core.least_squares import banded_gauss_newton, smooth_hinge
from lookwalk._core.rotations import dot, norm, unit
from lookwalk._core.signals import interpolate
from lookwalk.place.doors import doors_crossed
from lookwalk.place.memo import memoized
from lookwalk.place.navigation.barrier_search import find_barriers
from lookwalk.place.navigation.clearance import COMFORT_MARGIN_M
from lookwalk.place.navigation.floor_nodes import step_height
from lookwalk.place.navigation.path_search import lift_between, search_towards, trace_path
from lookwalk.place.navigation.snapping import (
    SnappedPlace,
    goal_point,
    nearest_reached_node,
    project_to_floor,
    standing_point,
)
from lookwalk.place.navigation.walkable import WalkableSurface
from lookwalk.place.place_names import Place, describe_place

SPACING_M = 0.05
# A smoothed route may cut into the body's clearance by this much.
GRAZE_M = 0.01

# If the rod grazes an obstacle, the next limper one is tried.
ROD_STIFFNESSES = (1.0, 0.3, 0.1)
RELAXATION_ROUNDS = 5
GAUSS_NEWTON_STEPS = 8

# The weights of the rod's residuals. Tension acts on first differences, and bending on second.
TENSION_WEIGHT = 1.5
BENDING_WEIGHT = 14
# Each round may move a point only a little, so that it cannot leap through a wall.
DAMPING_WEIGHT = 0.03
FIXED_END_WEIGHT = 1e3
# Points move across the route, since along it they would leave their treads.
SLIDING_WEIGHT = 2.0
COMFORT_WEIGHT = 0.25
# On stairs people keep to the middle, where winders are wide enough, however much longer it is.
EXTRA_COMFORT_WEIGHT_ON_STAIRS = 0.9
STAIR_WINDOW_POINTS = 9
# A stiff penalty sets in under this margin.
COLLISION_WEIGHT = 8
COLLISION_MARGIN_M = 0.01
COLLISION_BLEND_M = 0.004


@dataclass(frozen=True, eq=False)
class Route:
    """A smooth line over the floor, as far as the goal or the first lift.

    Attributes
    ----------
    points
        On the floor at even horizontal steps, in metres. Shape (n, 3).
    distance_m
        The horizontal distance along the route to each point, shape (n,).
    doors
        Each door that it passes through, with the distance along the route to it.
    lift
        The lift at whose stop the route ends, or "" if it ends at the goal.
    arrival
        The stop at which that lift is left, and from which the way goes on. Shape (3,).
    """

    points: np.ndarray
    distance_m: np.ndarray
    doors: tuple[tuple[str, float], ...]
    lift: str = ""
    arrival: np.ndarray | None = None


def find_route(surface: WalkableSurface, start: Place, goal: Place) -> Route:
    """Find the easiest way between two places, clear of walls and drops.

    Parameters
    ----------
    surface
        The body's walkable surface.
    start, goal
        Each a waypoint, a space, or coordinates in metres.

    Returns
    -------
    Route
        The route.

    Raises
    ------
    BlockedError
        If there is none. It lists the barriers.
    """
    origin = standing_point(surface, start)
    destination = goal_point(surface, goal)
    return _route_between(surface, origin, destination, start, goal)


def _route_key(origin: SnappedPlace, destination: SnappedPlace, start: Place, goal: Place) -> str:
    """What tells routes apart. The start's name does not, and nor does rounding in its point."""
    return f"{origin.point.round(6).tolist()} {describe_place(goal)} {destination.point.tolist()}"


# The planner asks twice: to face the way, and to walk it.
@memoized(key=_route_key)
def _route_between(
    surface: WalkableSurface,
    origin: SnappedPlace,
    destination: SnappedPlace,
    start: Place,
    goal: Place,
) -> Route:
    """What `find_route` gives, once both places are snapped."""
    end_point, end_node = destination
    paths = search_towards(surface, origin.node, end_node)
    if not np.isfinite(paths.cost_m[end_node]):
        end_node = nearest_reached_node(surface, goal, paths.cost_m, end_node)
        end_point = surface.points[end_node]
    path = trace_path(paths.predecessors, end_node, paths.cost_m)
    if not path.size:
        journey = f"{describe_place(start)} to {describe_place(goal)}"
        raise find_barriers(surface, (origin.node,), goal, journey)

    lift, arrival = "", None
    for move, (node, next_node) in enumerate(pairwise(path)):
        if lift := lift_between(surface, node, next_node):
            path = path[: move + 1]
            end_point, arrival = surface.points[node], surface.points[next_node]
            break

    polyline = np.vstack([origin.point, surface.points[path[1:-1]], end_point])
    points = _resample(surface, _smooth(surface, polyline))
    distance_m = _distances_along(points)
    crossings = doors_crossed(surface.scene.doors, points)
    doors = tuple((name, float(distance_m[move])) for move, name in crossings)
    return Route(points, distance_m, doors, lift, arrival)


def _distances_along(points: np.ndarray) -> np.ndarray:
    """The horizontal distance along a polyline to each of its points."""
    return np.append(0, norm(np.diff(points[:, :2], axis=0)).cumsum())


def _resample(surface: WalkableSurface, points: np.ndarray) -> np.ndarray:
    """The same line on the floor, at even horizontal steps of at most `SPACING_M`."""
    distances_m = _distances_along(points)
    step_count = int(np.ceil(distances_m[-1] / SPACING_M - 1e-9))
    even_m = np.linspace(0, distances_m[-1], step_count + 1)
    on_floor, _ = project_to_floor(surface, interpolate(even_m, distances_m, points))
    return on_floor


def _smooth(surface: WalkableSurface, polyline: np.ndarray) -> np.ndarray:
    """The stiffest relaxed rod that the body can follow, or else the polyline as it is."""
    for stiffness in ROD_STIFFNESSES:
        points = polyline
        for _ in range(RELAXATION_ROUNDS):
            points = _relax(surface, _resample(surface, points), stiffness)
        points, faces = project_to_floor(surface, _resample(surface, points))
        if _can_follow(surface, points, faces):
            return points
    return polyline


def _can_follow(surface: WalkableSurface, points: np.ndarray, faces: np.ndarray) -> bool:
    """Whether a line keeps the body clear of obstacles, and takes no step that is too high."""
    clearance, normals = surface.clearance, surface.normals[faces]
    steps_m = np.abs(step_height(np.diff(points, axis=0), normals[:-1], normals[1:]))
    allowance_m = GRAZE_M if clearance.wheeled else SPACING_M
    is_clear = surface.margins(points, faces).margin_m.min() > -GRAZE_M
    return bool(is_clear and steps_m.max(initial=0) <= clearance.climb_m + allowance_m)


def _relax(surface: WalkableSurface, points: np.ndarray, stiffness: float) -> np.ndarray:
    """One round of least squares that pulls the rod taut and pushes it off obstacles, in plan."""
    if len(points) < 4:
        return points
    _, faces = project_to_floor(surface, points)
    tangents = unit(np.gradient(points[:, :2], axis=0))
    comfort_weights = _comfort_weights(surface, points, faces, tangents)
    damping_weights = np.full((len(points), 1), DAMPING_WEIGHT)
    damping_weights[[0, -1]] = FIXED_END_WEIGHT
    # The unknowns are in the building's own axes, so that turning a model changes no route.
    origin, axes = points[0, :2], surface.scene.axes[:2, :2]

    def to_world(local: np.ndarray) -> np.ndarray:
        return np.column_stack([local @ axes + origin, points[:, 2]])

    def residuals(local: np.ndarray) -> np.ndarray:
        moved = to_world(local)
        shifts = moved[:, :2] - points[:, :2]
        margins_m = surface.margins(moved, faces).margin_m.T
        damping = damping_weights * shifts
        sliding = SLIDING_WEIGHT * dot(shifts, tangents)[:, None]
        discomfort = comfort_weights * (COMFORT_MARGIN_M - margins_m)
        intrusion_m = smooth_hinge(COLLISION_MARGIN_M - margins_m, COLLISION_BLEND_M)
        return np.hstack([damping, sliding, discomfort, COLLISION_WEIGHT * intrusion_m]).T

    initial = (points[:, :2] - origin) @ axes.T
    difference_weights = {1: TENSION_WEIGHT * stiffness, 2: BENDING_WEIGHT * stiffness}
    return to_world(banded_gauss_newton(residuals, initial, difference_weights, GAUSS_NEWTON_STEPS))


def _comfort_weights(
    surface: WalkableSurface, points: np.ndarray, faces: np.ndarray, tangents: np.ndarray
) -> np.ndarray:
    """How hard each point is pushed towards the comfort margin, for each band. Shape (n, 4)."""
    from scipy.ndimage import maximum_filter1d

    is_riser = np.abs(np.diff(points[:, 2], prepend=points[0, 2])) > SPACING_M
    is_on_stair = maximum_filter1d(is_riser.astype(float), STAIR_WINDOW_POINTS)
    weights = COMFORT_WEIGHT + EXTRA_COMFORT_WEIGHT_ON_STAIRS * is_on_stair[:, None]
    # An obstacle straight ahead, such as the next riser, is no reason to swerve.
    cos_to_obstacle = dot(surface.margins(points, faces).away, tangents).T
    return weights * (1 - cos_to_obstacle**2)
