"""Check a building's dimensions against an accessibility code, which is a file of rules.

To check something new, add its name to `MEASURES`, yield it from `_measure_elements` or
`_measure_routes`, and give it a rule in `data/rules/ada.yaml`.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from lookwalk._core.rotations import Z, norm, unit
from lookwalk._io import Record, read_record, read_yaml, resolve_data_file
from lookwalk.errors import InputError, require_choice
from lookwalk.place.free_space import free_radius, widest_circle
from lookwalk.place.navigation.flight_measures import Flight
from lookwalk.place.navigation.floor_nodes import step_height
from lookwalk.place.navigation.stairs_and_ramps import find_flights
from lookwalk.place.scene import Scene

MEASURES = (
    "riser_min_m",
    "riser_max_m",
    "riser_spread_m",
    "tread_m",
    "stair_width_m",
    "stair_handrails",
    "handrail_m",
    "ramp_slope",
    "ramp_rise_m",
    "ramp_width_m",
    "ramp_handrails",
    "door_width_m",
    "door_force_n",
    "door_revolves",
    "lift_width_m",
    "turning_circle_m",
    "route_width_m",
    "level_change_m",
)
# In each measure's own unit.
TOLERANCE = 0.0005
# A gentler slope is a walking surface (ADA 402.2), and a lower ramp needs no handrails (405.8).
GENTLEST_RAMP_SLOPE = 1 / 20
LOWEST_RAILED_RAMP_M = 0.15
# A space's turning circle is centred this near to its roomiest point.
TURNING_CENTRE_WITHIN_M = 0.3

# A longer move along a route is a ride in a lift.
LONGEST_MOVE_M = 0.5
ABOVE_FLOOR_M = 0.01
LEAST_LEVEL_CHANGE_M = 0.002
# Widths are measured where a route is narrower than this, and this far from a door or a flight,
# which have rules of their own.
NARROW_ROUTE_M = 1.6
CLEAR_OF_DOORS_AND_FLIGHTS_M = 0.7
WIDTH_EVERY_NTH_POINT = 3
WIDTH_SAMPLE_M = 0.004


class Rule(Record):
    """The limits on one measure.

    Attributes
    ----------
    at_least, at_most
        In the measure's unit. One of them may be left out.
    clause
        Where the code says so.
    """

    at_least: float | None = None
    at_most: float | None = None
    clause: str = ""

    def allows(self, value: float) -> bool:
        """Whether a value complies, to within `TOLERANCE`.

        Parameters
        ----------
        value
            In the measure's unit.

        Returns
        -------
        bool
            True if it does.
        """
        is_too_small = self.at_least is not None and value < self.at_least - TOLERANCE
        is_too_large = self.at_most is not None and value > self.at_most + TOLERANCE
        return not (is_too_small or is_too_large)


class _Measurement(NamedTuple):
    """One of `MEASURES`, taken of one element. NaN is not checked."""

    element: str
    measure: str
    value: float


def check_dimensions(
    scene: Scene, rules: str | Path = "ada", *, routes: Iterable[np.ndarray] = ()
) -> pd.DataFrame:
    """Check the stairs, ramps, doors, lifts and spaces of a scene against a file of rules.

    Parameters
    ----------
    scene
        The scene.
    rules
        A YAML file of rules, or the name of one that ships. A measure that it leaves out is not
        checked, and nor is a door force that was only assumed.
    routes
        Lines over the floor in metres, each of shape (n, 3), along which clear widths and changes
        in level are checked too.

    Returns
    -------
    DataFrame
        A row for each element and rule: `element`, `measure`, `value`, `at_least`, `at_most`,
        `complies` and `clause`. The unit is in the measure's name.

    Raises
    ------
    InputError
        If the file of rules cannot be used.

    References
    ----------
    The rules "ada" are from the *2010 ADA Standards for Accessible Design*.

    Examples
    --------
    >>> from lookwalk import place
    >>> floors = {"ground": {"corners_m": [[0, 0], [4, 3]]}}
    >>> stairs = {"steps": {"start_m": [1, 1], "risers": 3, "riser_m": 0.2, "handrails": "both"}}
    >>> checks = place.check_dimensions(place.build_scene({"floors": floors, "stairs": stairs}))
    >>> checks.query("not complies")[["element", "measure", "value", "at_most"]]
      element      measure  value  at_most
    1   steps  riser_max_m    0.2     0.18
    """
    rule_of = _read_rules(resolve_data_file(rules, "rules"))
    rows = []
    for element, measure, value in [*_measure_elements(scene), *_measure_routes(scene, routes)]:
        rule = rule_of.get(measure)
        if rule and np.isfinite(value):
            limits = rule.at_least, rule.at_most
            rows.append(
                (element, measure, round(value, 3), *limits, rule.allows(value), rule.clause)
            )
    columns = ["element", "measure", "value", "at_least", "at_most", "complies", "clause"]
    table = pd.DataFrame(rows, columns=columns)
    return table.astype({"complies": bool, "at_least": float, "at_most": float})


def _read_rules(path: Path) -> dict[str, Rule]:
    """The rule for each measure that a file names."""
    rules = {}
    for measure, entry in read_yaml(path, "rules").items():
        require_choice(f"{path}: a measure", measure, MEASURES)
        rule = read_record(Rule, entry, f"{path}: {measure}")
        if rule.at_least is None and rule.at_most is None:
            raise InputError(f"{path}: {measure} needs at_least or at_most.")
        rules[measure] = rule
    return rules


def _measure_elements(scene: Scene) -> Iterator[_Measurement]:
    """The measures of every flight, door, lift and space."""
    for flight in find_flights(scene):
        for measure, value in _flight_measures(flight).items():
            yield _Measurement(flight.element, measure, float(value))
    for name, door in scene.doors.items():
        yield _Measurement(name, "door_width_m", door.width_m)
        if not door.is_force_assumed:
            yield _Measurement(name, "door_force_n", door.force_n)
        if door.kind == "revolving":
            yield _Measurement(name, "door_revolves", 1.0)
    for name, lift in scene.lifts.items():
        yield _Measurement(name, "lift_width_m", lift.width_m)
    for name, space in scene.spaces.items():
        diameter_m, _ = widest_circle(scene, space.point, TURNING_CENTRE_WITHIN_M)
        yield _Measurement(scene.label_space(name), "turning_circle_m", diameter_m)


def _flight_measures(flight: Flight) -> dict[str, float]:
    """The measures that apply to a stair, to a ramp, or to a gentler slope."""
    measures: dict[str, float] = {}
    if flight.is_stair:
        measures["riser_min_m"] = flight.risers_m.min()
        measures["riser_max_m"] = flight.risers_m.max()
        measures["riser_spread_m"] = np.ptp(flight.risers_m)
        measures["tread_m"] = flight.treads_m.min()
        measures["stair_width_m"] = flight.width_m
        measures["stair_handrails"] = flight.handrails
    elif flight.slope > GENTLEST_RAMP_SLOPE + TOLERANCE:
        measures["ramp_slope"] = flight.slope
        measures["ramp_rise_m"] = flight.rise_m
        measures["ramp_width_m"] = flight.width_m
        if flight.rise_m > LOWEST_RAILED_RAMP_M:
            measures["ramp_handrails"] = flight.handrails
    measures["handrail_m"] = flight.handrail_m
    return measures


def _measure_routes(scene: Scene, routes: Iterable[np.ndarray]) -> list[_Measurement]:
    """Each element's highest change in level and narrowest width along the routes, off stairs."""
    moves = [np.hstack([route[:-1], route[1:]]) for route in routes if len(route) > 1]
    if not moves:
        return []
    starts, ends = np.hsplit(np.unique(np.vstack(moves), axis=0), 2)
    is_walked = norm(ends - starts) < LONGEST_MOVE_M
    starts, ends = starts[is_walked], ends[is_walked]

    steps_m = step_height(ends - starts, _floor_normals(scene, starts), _floor_normals(scene, ends))
    lower = scene.name_ground(np.where(steps_m[:, None] > 0, starts, ends) + ABOVE_FLOOR_M * Z)
    upper = scene.name_ground(np.where(steps_m[:, None] < 0, starts, ends) + ABOVE_FLOOR_M * Z)
    stairs = [flight.element for flight in find_flights(scene) if flight.is_stair]
    is_off_stairs = ~(np.isin(lower, stairs) | np.isin(upper, stairs))

    is_narrow = free_radius(scene, starts, NARROW_ROUTE_M) < NARROW_ROUTE_M / 2
    needs_width = is_narrow & is_off_stairs & _is_clear_of_doors_and_flights(scene, starts)
    sampled = np.flatnonzero(needs_width)[::WIDTH_EVERY_NTH_POINT]
    headings = unit((ends - starts) * [1, 1, 0])
    level_changes = _highest_level_changes(upper[is_off_stairs], np.abs(steps_m[is_off_stairs]))
    return sorted(level_changes + _narrowest_widths(scene, starts[sampled], headings[sampled]))


def _floor_normals(scene: Scene, points: np.ndarray) -> np.ndarray:
    """The floor's normal at each point. A steep face, such as a riser, counts as level."""
    normals = scene.normals[scene.ground(points + ABOVE_FLOOR_M * Z).faces]
    return np.where(normals[:, 2:] > 0.5, normals, Z)


def _is_clear_of_doors_and_flights(scene: Scene, points: np.ndarray) -> np.ndarray:
    """Which points are far enough from every door, stair and ramp to have their width checked."""
    from scipy.spatial import KDTree

    landmarks = [door.centre for door in scene.doors.values()]
    landmarks += [point for flight in find_flights(scene) for point in flight.points]
    landmarks.append(points[0] + 9 * Z)  # out of the way, so that there is at least one
    distances_m, _ = KDTree(landmarks).query(points)
    return distances_m > CLEAR_OF_DOORS_AND_FLIGHTS_M


def _highest_level_changes(elements: np.ndarray, steps_m: np.ndarray) -> list[_Measurement]:
    """For each element that is the upper side of some steps, the highest."""
    highest_m: dict[str, float] = {}
    for element, step_m in zip(elements, steps_m, strict=True):
        if element and step_m > LEAST_LEVEL_CHANGE_M:
            highest_m[element] = max(float(step_m), highest_m.get(element, 0))
    return [_Measurement(name, "level_change_m", step_m) for name, step_m in highest_m.items()]


def _narrowest_widths(scene: Scene, points: np.ndarray, headings: np.ndarray) -> list[_Measurement]:
    """For each element that narrows the route at some of these points, the least clear width."""
    least_m: dict[str, float] = {}
    for point, heading in zip(points, headings, strict=True):
        width_m, element = _clear_width(scene, point, np.cross(Z, heading))
        if element and width_m < NARROW_ROUTE_M:
            least_m[element] = min(width_m, least_m.get(element, np.inf))
    return [_Measurement(name, "route_width_m", width_m) for name, width_m in least_m.items()]


def _clear_width(scene: Scene, point: np.ndarray, across: np.ndarray) -> tuple[float, str]:
    """The widest free circle that holds a point and is centred across from it, and its limit."""
    shifts_m = np.arange(-NARROW_ROUTE_M / 2, NARROW_ROUTE_M / 2, WIDTH_SAMPLE_M)
    radii_m = free_radius(scene, point + np.outer(shifts_m, across), NARROW_ROUTE_M / 2)
    best = np.where(np.abs(shifts_m) <= radii_m, radii_m, 0).round(5).argmax()
    _, element = widest_circle(scene, point + shifts_m[best] * across, within_m=0.0)
    return 2 * float(radii_m[best]), element
