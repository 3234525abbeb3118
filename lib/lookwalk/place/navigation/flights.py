"""Find stairs and ramps on the walked surface, and measure them. Stated sizes are not trusted."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from lookwalk._core.rotations import Z, from_axis_angle, norm, rotate, unit
from lookwalk.errors import InputError
from lookwalk.place.navigation import graph
from lookwalk.place.navigation.floor import CELL_M
from lookwalk.place.navigation.standing import goal_point
from lookwalk.place.navigation.walkable import Clearance, WalkableSurface, walkable_surface
from lookwalk.place.scene import Scene

# Slim enough to pass wherever anyone can.
SURVEYOR = Clearance(radius_m=0.1, headroom_m=1.4, climb_m=0.3, slope_deg=25)
LARGEST_LANDING_M2, SHORTEST_TREAD_M, DEEPEST_TREAD_M, SAME_LEVEL_M = 6.0, 0.1, 0.75, 0.03
SLANTING_M = 0.03  # how much longer a slanting chord must be, to count
LEAST_RAMP_M2, LEAST_RAMP_RISE_M = 0.2, 0.035
# A handrail is a top between these heights, this near the edge, along this share of a flight.
RAIL_HEIGHTS_M, RAIL_ASIDE_M, RAILED_SHARE = (0.7, 1.25), 0.2, 0.6


@dataclass(frozen=True, eq=False)
class Flight:
    """A stair, or with no risers a ramp. `points` run up its middle, from floor to floor."""

    element: str
    points: np.ndarray
    width_m: float
    handrails: int
    handrail_m: float
    risers_m: np.ndarray
    treads_m: np.ndarray
    slope: float = 0.0  # a ramp's steepest rise over run

    @property
    def rise_m(self) -> float:
        return float(self.points[-1, 2] - self.points[0, 2])


def find_flights(scene: Scene) -> list[Flight]:
    """Every stair of two risers or more, and every slope over 1:40, that one can get to."""
    known = scene.memo.results_of(find_flights)
    if not known:
        surface = walkable_surface(scene, SURVEYOR)
        is_open = graph.passable(surface)
        links, ledges = surface.floor.links[is_open], surface.floor.ledge_m[is_open]
        is_sloped = graph.slopes_deg(surface) > graph.SLOPE_DEG
        is_flush = np.abs(ledges) < graph.LEAST_STEP_M
        patches = _components(links[is_flush & np.equal(*is_sloped[links.T])], len(is_sloped))
        is_used = _is_in_use(surface, _components(links, len(is_sloped)))
        is_used &= np.bincount(links.ravel(), minlength=len(is_used)) > 0
        found = list(_stairs(surface, links, ledges, patches, is_used))
        found += _ramps(surface, patches, is_sloped & is_used)
        known[()] = sorted(found, key=lambda x: (round(x.points[0, 2], 1), x.element))
    return known[()]


def _components(links: np.ndarray, count: int) -> np.ndarray:
    from scipy.sparse import csgraph, csr_array

    joined = csr_array((np.ones(len(links), bool), tuple(links.T)), shape=(count, count))
    return csgraph.connected_components(joined, directed=False)[1]


def _is_in_use(surface: WalkableSurface, islands: np.ndarray) -> np.ndarray:
    """A roof slopes too, but no space or waypoint is joined to it."""
    scene, nodes = surface.scene, []
    for place in [*scene.spaces, *scene.waypoints]:
        try:
            nodes.append(goal_point(surface, place)[1])
        except InputError:
            continue
    is_flight = np.isin(scene.kinds, ("stair", "ramp"))[surface.floor.owners]
    if not nodes:
        nodes = [int(np.argmax(islands == np.bincount(islands).argmax()))]
    return is_flight | np.isin(islands, islands[nodes])


def _stairs(
    surface: WalkableSurface,
    links: np.ndarray,
    ledges: np.ndarray,
    patches: np.ndarray,
    is_used: np.ndarray,
) -> Iterator[Flight]:
    """Small patches that are joined by ledges are treads. Walk each group from bottom to top."""
    z = surface.floor.points[:, 2]
    taken: list[Flight] = []
    is_tread = (np.bincount(patches) * CELL_M**2 < LARGEST_LANDING_M2)[patches] & is_used
    while len(rows := np.flatnonzero(is_tread[links].any(axis=1))):
        links, ledges = links[rows], ledges[rows]
        groups = _components(links[is_tread[links].all(axis=1)], len(z))
        group_of_link = np.where(is_tread[links], groups[links], -1).max(axis=1)
        for group in np.unique(group_of_link):
            own = group_of_link == group
            path = _climb(surface, links[own], ledges[own])
            steps = np.flatnonzero(np.abs(np.diff(z[path])) > graph.LEAST_STEP_M)
            steps = steps[patches[path[steps]] != patches[path[steps + 1]]]
            if len(steps) < 2:
                is_tread[links[own]] = False
                continue
            is_tread[links[own][np.isin(patches[links[own]], patches[path])]] = False
            for flight in _measure_stair(surface, patches, path[np.append(steps[0], steps + 1)]):
                # What lies behind balusters is the same stair again.
                middle = flight.points[len(flight.points) // 2]
                if not any(
                    x.element == flight.element
                    and norm(x.points - middle).min() < max(x.width_m, 1)
                    for x in taken
                ):
                    taken.append(flight)
    yield from taken


def _climb(surface: WalkableSurface, links: np.ndarray, ledges: np.ndarray) -> np.ndarray:
    from scipy.sparse import csgraph, csr_array

    nodes, ends = np.unique(links, return_inverse=True)
    ends, heights = ends.reshape(-1, 2), surface.floor.points[nodes, 2].round(2)
    # Squared, so that no riser is skipped.
    costs = csr_array((1 + np.round(1e4 * ledges**2), tuple(ends.T)), shape=(len(nodes),) * 2)
    starts = np.flatnonzero(heights == heights.min())
    walk, before, _ = csgraph.dijkstra(
        costs, directed=False, indices=starts, min_only=True, return_predecessors=True
    )
    return nodes[graph.trace_path(before, np.lexsort((walk, -heights))[0], walk)]


def _measure_stair(
    surface: WalkableSurface, patches: np.ndarray, nodes: np.ndarray
) -> Iterator[Flight]:
    """From a point on each level. A run is split where one stair element gives way to another."""
    scene, floor, middles, owners = surface.scene, surface.floor, [], []
    for number, node in enumerate(nodes):
        is_end = number in (0, len(nodes) - 1)
        near = floor.near(floor.points[node], 0.45 if is_end else 3.0)
        near = near[patches[near] == patches[node]]
        points = floor.points[near]
        middle = points[norm(points - points.mean(axis=0)).round(5).argmin()]
        middles.append(np.append(middle[:2], np.median(points[:, 2])))
        owners.append(Counter(floor.owners[near]).most_common(1)[0][0])
    points, treads = np.array(middles), owners[1:-1]
    stairs = [x for x in treads if scene.kinds[x] == "stair"] or [
        Counter(treads).most_common(1)[0][0]
    ]
    names, name = [], stairs[0]
    for owner in owners[1:]:
        names.append(name := owner if owner in stairs else name)
    first = 0
    for owner, run in groupby(names):
        own = points[first : (first := first + len(list(run))) + 1]
        sizes = [_tread(scene, *own[at - 1 : at + 2]) for at in range(1, len(own) - 1)]
        if not (sizes := [x for x in sizes if x[0] < DEEPEST_TREAD_M] or sizes):
            continue
        goings, widths, rails = (np.array(each) for each in zip(*sizes, strict=True))
        element, risers = scene.elements[owner], np.diff(own[:, 2])
        if scene.kinds[owner] == "stair" or np.median(goings) > SHORTEST_TREAD_M:
            # A rail's height is taken from the line of the nosings, not the middle of a tread.
            handrails = _handrails(scene, element, rails - np.median(risers) / 2)
            yield Flight(element, own, float(np.median(widths)), *handrails, risers, goings)


def _tread(
    scene: Scene, below: np.ndarray, middle: np.ndarray, above: np.ndarray
) -> tuple[Any, ...]:
    """Its going from nosing to nosing, which is its shortest chord; its width; and its rails."""
    ahead = unit((above - below) * [1, 1, 0])
    for turns in (np.arange(-60, 61, 6.0), np.arange(-4, 5, 1.0)):
        ways = rotate(from_axis_angle(Z, np.radians(turns)), ahead)
        chords = [np.ptp(_chord(scene, middle, way, 1.0)) for way in ways]
        # The middle of the shortest ones, since a chord hardly changes near its least.
        ahead = unit(ways[np.less(chords, min(chords) + 0.0015)].mean(axis=0))
    ends = _chord(scene, middle, ahead, 1.0)
    return float(np.ptp(ends)), *_across(scene, middle + ends.mean() * ahead, ahead)


def _chord(scene: Scene, middle: np.ndarray, way: np.ndarray, most_m: float) -> np.ndarray:
    """How far the floor stays at this level, backwards and forwards."""
    ends, signs = np.zeros((2, 1)), np.array([[-1], [1]])
    for step_m, count in ((0.02, round(most_m / 0.02)), (0.0004, 50)):
        along = ends + signs * step_m * np.arange(1, count + 1)
        heights = scene.ground(middle + along[..., None] * way + 0.35 * Z)[0]
        level = (np.abs(heights - middle[2]) < SAME_LEVEL_M).cumprod(axis=1)
        ends = ends + signs * step_m * level.sum(axis=1, keepdims=True)
    return (ends + signs * step_m / 2)[:, 0]


def _across(scene: Scene, middle: np.ndarray, ahead: np.ndarray) -> tuple[float, np.ndarray]:
    """The width, and the height of a rail on each side or NaN."""
    # A winder narrows to a point, which only a slanting chord may reach.
    turns, left, rails = np.radians(np.arange(-12, 13, 3)), np.cross(Z, ahead), []
    ways = rotate(from_axis_angle(Z, turns), left)
    chords = [_chord(scene, middle, way, 4.0) for way in ways]
    best = (np.ptp(chords, axis=1) * np.cos(turns) - SLANTING_M * (turns != 0)).round(4).argmax()
    edges, left = chords[best], ways[best]
    for edge in edges:
        line = middle + np.outer(edge + np.arange(-RAIL_ASIDE_M, RAIL_ASIDE_M, 0.004), left)
        top = scene.ground(line + RAIL_HEIGHTS_M[1] * Z)[0].max() - middle[2]
        rails.append(top if top > RAIL_HEIGHTS_M[0] else np.nan)
    return float(np.ptp(edges) * np.cos(turns[best])), np.array(rails)


def _handrails(scene: Scene, element: str, rails: np.ndarray) -> tuple[int, float]:
    railed = rails[:, np.isfinite(rails).mean(axis=0) >= RAILED_SHARE]
    count = max(railed.shape[1], element in scene.handrailed)
    return int(count), float(np.nanmedian(railed, axis=0).min()) if railed.size else np.nan


def _ramps(surface: WalkableSurface, patches: np.ndarray, is_ramp: np.ndarray) -> Iterator[Flight]:
    scene, floor, nodes = surface.scene, surface.floor, np.flatnonzero(is_ramp)
    keys = patches[nodes].astype(np.int64) * len(scene.elements) + floor.owners[nodes]
    order = keys.argsort(kind="stable")
    for own in np.split(nodes[order], np.flatnonzero(np.diff(keys[order])) + 1):
        if len(own) * CELL_M**2 < LEAST_RAMP_M2:
            continue
        points, normals = floor.points[own], scene.normals[floor.faces[own]]
        heights = scene.triangles[np.unique(floor.faces[own]), :, 2]
        slopes, ways = norm(normals[:, :2]) / normals[:, 2], unit(-normals * [1, 1, 0])
        # The ends lie between grid points, so they are taken from the triangles.
        spare = 2 * CELL_M * slopes.max()
        low = max(heights.min(), points[:, 2].min() - spare)
        high = min(heights.max(), points[:, 2].max() + spare)
        if high - low < LEAST_RAMP_RISE_M:
            continue
        picks = []
        for level in np.linspace(points[:, 2].min(), points[:, 2].max(), 9):
            apart = np.abs(points[:, 2] - level)
            band = np.flatnonzero(apart <= apart.min() + spare / 4)
            picks.append(band[norm(points[band] - points[band].mean(axis=0)).round(5).argmin()])
        widths, rails = zip(*(_across(scene, points[x], ways[x]) for x in picks[2:-2]), strict=True)
        line, element = points[picks], scene.elements[floor.owners[own[0]]]
        for at, level in ((0, low), (-1, high)):
            line[at] += (level - line[at, 2]) * (Z + ways[picks[at]] / slopes[picks[at]])
        handrails, none = _handrails(scene, element, np.array(rails)), np.empty(0)
        yield Flight(
            element,
            line,
            float(np.median(widths)),
            *handrails,
            none,
            none,
            float(np.quantile(slopes, 0.95)),
        )
