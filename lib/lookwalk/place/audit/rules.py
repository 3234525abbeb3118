"""Check a building's dimensions against a file of rules."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lookwalk._core.rotations import Z, norm, unit
from lookwalk._io import Record, read_record, read_yaml, resolve_data_file
from lookwalk.errors import InputError, require_choice
from lookwalk.place.navigation.flights import find_flights
from lookwalk.place.navigation.floor import step_height
from lookwalk.place.scene import Scene
from lookwalk.place.spaces import free_radius, widest_circle

MEASURES = (
    *("riser_min_m", "riser_max_m", "riser_spread_m", "tread_m", "stair_width_m"),
    *("stair_handrails", "handrail_m", "ramp_slope", "ramp_rise_m", "ramp_width_m"),
    *("ramp_handrails", "door_width_m", "door_force_n", "door_revolves", "lift_width_m"),
    *("turning_circle_m", "route_width_m", "level_change_m"),
)
# A gentler slope is a walk, and a lower ramp needs no handrails (ADA 402.2 and 405.8).
GENTLEST_RAMP, LOWEST_RAILED_M = 1 / 20, 0.15
# Routes are looked at where they are narrower than this, and this far from a door or a flight.
NARROW_M, APART_M = 1.6, 0.7
TOLERANCE = 0.0005
Measured = tuple[str, str, float]


class Rule(Record):
    at_least: float | None = None
    at_most: float | None = None
    clause: str = ""


def check_dimensions(
    scene: Scene, rules: str | Path = "ada", *, routes: Iterable[np.ndarray] = ()
) -> pd.DataFrame:
    """A row for each element and rule. Widths and level changes are measured along `routes`."""
    limits, rows = _read_rules(resolve_data_file(rules, "rules")), []
    for element, measure, value in [*_measure(scene), *_measure_routes(scene, list(routes))]:
        if (rule := limits.get(measure)) and np.isfinite(value):
            low = -np.inf if rule.at_least is None else rule.at_least
            high = np.inf if rule.at_most is None else rule.at_most
            complies = bool(low - TOLERANCE <= value <= high + TOLERANCE)
            bounds = rule.at_least, rule.at_most
            rows.append((element, measure, round(value, 3), *bounds, complies, rule.clause))
    columns = ["element", "measure", "value", "at_least", "at_most", "complies", "clause"]
    return pd.DataFrame(rows, columns=columns).astype(
        {"complies": bool, "at_least": float, "at_most": float}
    )


def _read_rules(path: Path) -> dict[str, Rule]:
    rules = {}
    for measure, entry in read_yaml(path, "rules").items():
        require_choice(f"{path}: a measure", measure, MEASURES)
        rules[measure] = rule = read_record(Rule, entry, f"{path}: {measure}")
        if rule.at_least is None and rule.at_most is None:
            raise InputError(f"{path}: {measure} needs at_least or at_most.")
    return rules


def _measure(scene: Scene) -> Iterator[Measured]:
    for flight in find_flights(scene):
        sizes: dict[str, Any] = {}
        if len(risers := flight.risers_m):
            sizes = {"riser_min_m": risers.min(), "riser_max_m": risers.max()}
            sizes |= {"riser_spread_m": np.ptp(risers), "tread_m": flight.treads_m.min()}
            sizes |= {"stair_width_m": flight.width_m, "stair_handrails": flight.handrails}
        elif flight.slope > GENTLEST_RAMP + TOLERANCE:
            sizes = {"ramp_slope": flight.slope, "ramp_rise_m": flight.rise_m}
            rails = flight.handrails if flight.rise_m > LOWEST_RAILED_M else np.nan
            sizes |= {"ramp_width_m": flight.width_m, "ramp_handrails": rails}
        for measure, value in (sizes | {"handrail_m": flight.handrail_m}).items():
            yield flight.element, measure, float(value)
    for name, door in scene.doors.items():
        yield name, "door_width_m", door.width_m
        yield name, "door_force_n", np.nan if door.is_force_assumed else door.force_n
        yield name, "door_revolves", 1.0 if door.kind == "revolving" else np.nan
    for name, lift in scene.lifts.items():
        yield name, "lift_width_m", lift.width_m
    for name, space in scene.spaces.items():
        yield scene.label_space(name), "turning_circle_m", widest_circle(scene, space.point, 0.3)[0]


def _measure_routes(scene: Scene, routes: list[np.ndarray]) -> Iterator[Measured]:
    """The worst at each element."""
    from scipy.spatial import KDTree

    moves = [np.hstack([each[:-1], each[1:]]) for each in routes if len(each) > 1]
    if not moves:
        return
    start, end = np.hsplit(np.unique(np.vstack(moves), axis=0), 2)
    is_near = norm(end - start) < 0.5  # the rest are rides in lifts
    start, end = start[is_near], end[is_near]
    worst: dict[tuple[str, str], float] = {}
    normals = [scene.normals[scene.ground(each + 0.01 * Z)[1]] for each in (start, end)]
    ledges = step_height(end - start, *(np.where(x[:, 2:] > 0.5, x, Z) for x in normals))
    lower, upper = (
        scene.name_ground(np.where(ledges[:, None] * x > 0, start, end) + 0.01 * Z) for x in (1, -1)
    )
    stairs = [x.element for x in find_flights(scene) if len(x.risers_m)]
    is_stair = np.isin(lower, stairs) | np.isin(upper, stairs)
    for name, size in zip(upper[~is_stair], np.abs(ledges[~is_stair]), strict=True):
        if size > 0.002 and name:
            worst[name, "level_change_m"] = max(size, worst.get((name, "level_change_m"), 0))
    landmarks = [door.centre for door in scene.doors.values()] + [
        x for f in find_flights(scene) for x in f.points
    ]
    is_clear = KDTree([*landmarks, start[0] + 9 * Z]).query(start)[0] > APART_M
    is_narrow = is_clear & ~is_stair & (free_radius(scene, start, NARROW_M) < NARROW_M / 2)
    for point, way in zip(
        start[is_narrow][::3], unit((end - start) * [1, 1, 0])[is_narrow][::3], strict=True
    ):
        width_m, name = _width(scene, point, np.cross(Z, way))
        if width_m < NARROW_M and name:
            worst[name, "route_width_m"] = min(width_m, worst.get((name, "route_width_m"), np.inf))
    yield from ((*key, float(value)) for key, value in sorted(worst.items()))


def _width(scene: Scene, point: np.ndarray, across: np.ndarray) -> tuple[float, str]:
    """The widest free circle that holds a point and is centred across the route from it."""
    shifts = np.arange(-0.8, 0.8, 0.004)
    radii = free_radius(scene, point + np.outer(shifts, across), NARROW_M / 2)
    best = np.where(np.abs(shifts) <= radii, radii, 0).round(5).argmax()
    return 2 * float(radii[best]), widest_circle(scene, point + shifts[best] * across, 0.0)[1]
