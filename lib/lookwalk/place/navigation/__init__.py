"""Where a body can stand and walk, and its routes."""

from lookwalk.place.navigation.barriers import find_barriers, name_climbs
from lookwalk.place.navigation.closing import close_barriers, flight_at
from lookwalk.place.navigation.flights import Flight, find_flights
from lookwalk.place.navigation.floor import CELL_M, build_grid, highest_step, step_height
from lookwalk.place.navigation.graph import (
    LEAST_STEP_M,
    connected_regions,
    lift_between,
    shortest_paths,
    trace_path,
)
from lookwalk.place.navigation.obstacles import Barrier, BlockedError, Cause, blocked_by
from lookwalk.place.navigation.routes import Route, find_route
from lookwalk.place.navigation.standing import (
    goal_point,
    nearest_reached_node,
    nodes_in,
    standing_point,
)
from lookwalk.place.navigation.walkable import Clearance, WalkableSurface, walkable_surface

__all__ = [
    "CELL_M",
    "LEAST_STEP_M",
    "Barrier",
    "BlockedError",
    "Cause",
    "Clearance",
    "Flight",
    "Route",
    "WalkableSurface",
    "blocked_by",
    "build_grid",
    "close_barriers",
    "connected_regions",
    "find_barriers",
    "find_flights",
    "find_route",
    "flight_at",
    "goal_point",
    "highest_step",
    "lift_between",
    "name_climbs",
    "nearest_reached_node",
    "nodes_in",
    "shortest_paths",
    "standing_point",
    "step_height",
    "trace_path",
    "walkable_surface",
]
