"""Assess the way to every space of a building, there and back."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from lookwalk._core.rotations import norm
from lookwalk.errors import InputError
from lookwalk.place import Place, Scene, describe_place, find_entrances
from lookwalk.place.navigation import (
    BlockedError,
    WalkableSurface,
    connected_regions,
    find_barriers,
    goal_point,
    nearest_reached_node,
    nodes_in,
    shortest_paths,
    standing_point,
    trace_path,
)
from lookwalk.tasks.assessment.assessing import MOST_WAYS, avoiding, open_ground
from lookwalk.tasks.assessment.pieces import Simulated, pieces_along
from lookwalk.tasks.assessment.verdicts import Criteria, Verdict, judge, turning_peaks, unreachable
from lookwalk.tasks.people import Person


def survey(
    scene: Scene, person: Person, *, start: Place | None = None, criteria: Criteria | None = None
) -> list[Verdict]:
    """A verdict for each space, or with none for each waypoint, from the handiest entrance.

    Each stair, ramp and kind of door is simulated once each way, and a route is the sum of these.
    """
    known, surface = Simulated(person, criteria or Criteria()), open_ground(scene, person)
    goals = _goals(surface)
    if not goals:
        raise InputError(f"{scene.name} has no spaces or waypoints to go to. Give a goal as x,y,z.")
    best: dict[str, Verdict] = {}
    try:
        starts = _starts(surface, start)
    except BlockedError as error:
        return [unreachable({"persona": person.name, "start": "", "goal": x}, error) for x in goals]
    for _ in range(MOST_WAYS):
        walk, before = shortest_paths(surface, list(starts))
        found = []
        for goal, node in goals.items():
            path = trace_path(before, nearest_reached_node(surface, goal, walk, node), walk)[
                : None if node >= 0 else 0
            ]
            if goal not in best or (path.size and best[goal].rank):
                found.append(_there_and_back(surface, starts, goal, node, path, known))
                best[goal] = min(best.get(goal, found[-1]), found[-1], key=lambda each: each.rank)
        if (narrower := avoiding(surface, (x for each in found for x in each.barriers))) is surface:
            break
        surface = narrower
    return list(best.values())


def reachable_spaces(
    scene: Scene, person: Person, *, start: Place | None = None
) -> dict[str, bool]:
    """Whether there is a route to each space, however hard. Nothing is simulated."""
    surface = open_ground(scene, person)
    try:
        joined = np.isin(
            connected_regions(surface), connected_regions(surface)[list(_starts(surface, start))]
        )
    except BlockedError:
        joined = np.zeros(len(surface.points), bool)
    walk = np.where(joined, 0, np.inf)
    return {
        x: node >= 0 and bool(joined[nearest_reached_node(surface, x, walk, node)])
        for x, node in _goals(surface).items()
    }


def _goals(surface: WalkableSurface) -> dict[str, int]:
    """Each space's point, or -1 if it has no floor. A waypoint on a wall is no goal."""
    scene, goals = surface.scene, {}
    for name in scene.spaces or scene.waypoints:
        try:
            goals[name] = goal_point(surface, name)[1]
        except InputError:
            goals |= {name: -1} if scene.spaces else {}
    return goals


def _starts(surface: WalkableSurface, start: Place | None) -> dict[int, str]:
    places = find_entrances(surface.scene) if start is None else {describe_place(start): start}
    starts, errors = {}, []
    for name, place in places.items():
        try:
            starts[standing_point(surface, place)[1]] = name
        except BlockedError as error:
            errors.append(error)
    if not starts:
        raise errors[0]
    return starts


def _there_and_back(
    surface: WalkableSurface,
    starts: Mapping[int, str],
    goal: str,
    node: int,
    path: np.ndarray,
    known: Simulated,
) -> Verdict:
    scene, person = surface.scene, known.person
    names: dict[str, Any] = {
        "persona": person.name,
        "start": next(iter(starts.values())),
        "goal": goal,
    }
    if node < 0:
        return Verdict(**names, verdict="unreachable", element="", reason=f"{goal} has no floor.")
    if not path.size:
        error = find_barriers(surface, tuple(starts), goal, goal)
        if len(error.way):
            names["start"] = starts[
                min(starts, key=lambda x: norm(surface.points[x] - error.way[0]))
            ]
        return unreachable(names, error)
    names["start"], points = starts[path[0]], surface.points[path]
    try:
        pieces = [x for way in (path, path[::-1]) for x in pieces_along(surface, way, known)]
    except BlockedError as error:
        way = points[: norm(points - error.barriers[0].point).argmin() + 1]
        return unreachable(names, BlockedError(str(error), error.barriers, way))
    times = np.cumsum([0, *(each.duration_s for each in pieces)])
    peaks = [
        x | {"time_s": x["time_s"] + begin}
        for piece, begin in zip(pieces, times, strict=False)
        for x in piece.peaks
    ]
    for turn in turning_peaks(scene, person, np.vstack([points, points[-2::-1]]), times[-1]):
        # No one wall is to blame where a whole room is too small.
        is_there = goal in scene.spaces and scene.spaces[goal].holds(turn["point"][None])[0]
        peaks.append(turn | {"element": scene.label_space(goal)} if is_there else turn)
    hardest = max(pieces, key=lambda each: (each.plan is not None, each.ratio))
    verdict = Verdict(**names, **judge(peaks, times[-1], known.criteria), plan=hardest.plan)
    reason = verdict.reason
    if (share := _joined_share(surface, goal, path[-1])) < 0.5:
        reason += f" Only {share:.0%} of the floor of {goal} can be reached."
    track = _paint(points, np.vstack([each.track for each in pieces]))
    return replace(verdict, reason=reason, track=track)


def _joined_share(surface: WalkableSurface, goal: str, node: int) -> float:
    """Of the floor in a space that has room for this body, the share that is joined to a point."""
    inside = nodes_in(surface, goal)
    roomy = inside[surface.margin_m[inside] >= 0]
    return (
        float(np.mean(connected_regions(surface)[roomy] == connected_regions(surface)[node]))
        if roomy.size
        else 1.0
    )


def _paint(points: np.ndarray, tracks: np.ndarray) -> np.ndarray:
    """Give each point of a path the highest demand near it, on the way there or back."""
    from scipy.spatial import KDTree

    apart, near = KDTree(tracks[:, :3]).query(points, k=min(16, len(tracks)))
    apart, near = apart.reshape(len(points), -1), near.reshape(len(points), -1)
    ratios = np.where(apart <= apart[:, :1] + 0.2, tracks[near, 3], 0).max(axis=1)
    return np.column_stack([points, ratios])
