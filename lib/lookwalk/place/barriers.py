"""Say what stands in the way, when there is no route."""

import numpy as np

from lookwalk.place.graph import effort, search, slopes_deg, through_locked_door, trace
from lookwalk.place.scene import describe_place
from lookwalk.place.walkable import CELL_M, TOLERANCE_M, Walkable
from lookwalk.rotations import Z, norm, unit

# In metres of walking, so that any detour is better than one more barrier.
BREACH = 1000.0
DOOR_REACH_M = 0.6


def explain_barrier(surface: Walkable, start: int, goal: int) -> str:
    """Find the way that breaks this body's limits least, and describe the first one it breaks."""
    need, points, (first, second) = surface.clearance, surface.points, surface.links.T
    margins = surface.bands(points, surface.faces)[0]
    lack = np.maximum(-margins.min(axis=0) - TOLERANCE_M, 0)
    is_steep = slopes_deg(surface) > need.slope_deg + 0.01
    excess = np.maximum(np.abs(surface.ledge_m) - need.climb_m - TOLERANCE_M, 0)
    # Squared, so that a flight is taken riser by riser.
    breach = (
        (excess > 0) * (0.5 + 25 * surface.ledge_m**2)
        + through_locked_door(surface)
        + lack[first]
        + lack[second]
    )
    breach += 0.005 * (is_steep[first] | is_steep[second] | (breach > 0))
    costs = effort(surface) + BREACH * breach
    is_walled = margins[1] + need.radius_m < 0.72 * CELL_M
    reached, before = search(
        surface, np.where(is_walled[first] | is_walled[second], np.inf, costs), start
    )
    if not (path := trace(before, start, goal)).size:
        nearest = np.where(
            np.isfinite(reached), norm((points - points[goal]) * [1, 1, 10]), np.inf
        ).argmin()
        aim = surface.element(surface.faces[goal])
        return f"nothing leads to that part of {aim}, and {_dead_end(surface, int(nearest))}"
    is_bad = np.isin(first, path) & np.isin(second, path) & (breach > 0)
    order = np.zeros(len(points), int)
    order[path] = np.arange(len(path))
    link = min(np.flatnonzero(is_bad), key=lambda each: order[surface.links[each]].sum())
    # A barrier is first felt a body's radius before its worst point.
    ahead = path[order[surface.links[link]].min() :][: round((need.radius_m + 0.4) / CELL_M) + 2]
    links = np.flatnonzero(np.isin(first, ahead) & np.isin(second, ahead))
    for name, door in surface.scene.doors.items():
        if door.locked and door.crossed(*points[surface.links[links].T]).any():
            return f"the door {name} is locked"
    if excess[links].any():
        worst = links[excess[links].argmax()]
        upper = surface.links[worst, int(surface.ledge_m[worst] > 0)]
        return (
            f"{surface.element(surface.faces[upper])} has a step of "
            f"{abs(surface.ledge_m[worst]) * 1000:.0f} mm, and this body manages "
            f"{need.climb_m * 1000:.0f} mm"
        )
    if (slopes := slopes_deg(surface)[ahead]).max() > need.slope_deg + 0.01:
        name = surface.element(surface.faces[ahead[slopes.argmax()]])
        return f"{name} slopes by {slopes.max():.1f}°, and this body manages {need.slope_deg:g}°"
    return _squeeze(surface, int(ahead[lack[ahead].argmax()]))


def _dead_end(surface: Walkable, node: int) -> str:
    margins, _, faces = surface.bands(surface.points[[node]], surface.faces[[node]])
    place = f"{describe_place(surface.points[node])} on {surface.element(surface.faces[node])}"
    # What is overhead or at the shoulders says more than the next riser does.
    blocking = [surface.element(faces[band, 0]) for band in (2, 1, 0) if margins[band, 0] < 0]
    return f"the nearest one gets is {place}" + (
        f", where {blocking[0]} is in the way" if blocking else ""
    )


def _squeeze(surface: Walkable, node: int) -> str:
    need, point, face = surface.clearance, surface.points[node], surface.faces[[node]]
    margins, ways, faces = (each[:, 0] for each in surface.bands(point[None], face))
    band, place = margins.argmin(), describe_place(point)
    doors = {name: norm(door.centre - point) for name, door in surface.scene.doors.items()}
    door = (
        min(doors, key=doors.__getitem__) if min(doors.values(), default=9) < DOOR_REACH_M else ""
    )
    ceiling, above = surface.ground((point + need.headroom_m * Z)[None])
    if band == 2 or ceiling[0] > point[2] + CELL_M:
        name = f"the door {door}" if door else surface.element(faces[2] if band == 2 else above[0])
        return f"{name} leaves under {need.headroom_m * 1000:.0f} mm of headroom at {place}"
    if band != 1:
        name = surface.element(faces[band]) or surface.element(face[0])
        return f"{name} leaves too little room for the feet at {place}"
    across = point + np.outer(np.linspace(0, CELL_M, 201), np.append(unit(ways[1]), 0))
    width_m = 2 * (surface.bands(across, face.repeat(len(across)))[0][1].max() + need.radius_m)
    name = f"the door {door}" if door else f"the gap beside {surface.element(faces[1])} at {place}"
    return (
        f"{name} is {width_m * 1000:.0f} mm wide, and this body needs {need.radius_m * 2000:.0f} mm"
    )
