import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lookwalk import place
from lookwalk.errors import InputError
from lookwalk.place.navigation.routes import find_route
from lookwalk.place.navigation.walkable import walkable_surface
from lookwalk.place.spaces import widest_circle

FLOOR = {"floor": {"corners_m": [[-3, -3], [3, 3]]}}


@settings(max_examples=12)
@given(
    riser=st.floats(0.08, 0.24),
    tread=st.floats(0.2, 0.45),
    heading=st.floats(0, 360),
    count=st.integers(2, 9),
    rails=st.sampled_from(["none", "left", "both"]),
)
def test_any_straight_stair_is_measured_to_a_millimetre(riser, tread, heading, count, rails):
    stair = {"start_m": [0, 0], "risers": count, "riser_m": riser, "tread_m": tread}
    stair |= {"heading_deg": heading, "handrails": rails}
    (row,) = place.describe_scene(place.build_scene({"floors": FLOOR, "stairs": {"a": stair}}))[
        "stairs"
    ].itertuples()
    assert (row.risers, row.handrails) == (count, ["none", "left", "both"].index(rails))
    assert (row.riser_m, row.tread_m) == pytest.approx((riser, tread), abs=0.001)


def test_two_flights_and_a_ramp_between_the_same_floors_are_all_found():
    flight = {"risers": 4, "riser_m": 0.15, "landing_m": 0}
    scene = place.build_scene(
        {
            "floors": {
                "low": {"corners_m": [[-9, 0], [0, 8]]},
                "high": {"corners_m": [[0, 0], [3, 8]], "level_m": 0.6},
            },
            "stairs": {
                "a": flight | {"start_m": [-0.87, 1]},
                "b": flight | {"start_m": [-0.87, 4]},
            },
            "ramps": {"c": {"start_m": [-6, 7], "length_m": 6, "rise_m": 0.6, "landing_m": 0}},
        }
    )
    tables = place.describe_scene(scene)
    assert tables["stairs"][["element", "risers"]].to_numpy().tolist() == [["a", 4], ["b", 4]]
    assert tables["ramps"][["element", "slope"]].to_numpy().tolist() == [["c", 0.1]]


def test_the_widest_circle_in_a_corner_of_two_corridors_has_its_closed_form():
    walls = {
        "outer": {"path_m": [[-0.05, 5], [-0.05, -0.05], [5, -0.05]]},
        "inner": {"path_m": [[1.05, 5], [1.05, 1.05], [5, 1.05]]},
    }
    scene = place.build_scene({"floors": FLOOR, "walls": walls})
    diameter = widest_circle(scene, np.array([0.5, 0.5, 0]), 0.5)[0]
    assert diameter == pytest.approx(2 * (2 - np.sqrt(2)), abs=0.004)


def test_the_clinic_breaks_the_ada_at_two_doors_only():
    checks = place.check_dimensions(place.load_scene("clinic"))
    broken = checks[~checks["complies"]][["element", "measure", "value"]].to_numpy().tolist()
    assert broken == [["treatment_door", "door_force_n", 55], ["toilet_door", "door_width_m", 0.66]]
    assert {"main_stair", "entrance_ramp", "G03"} < set(checks["element"])


def test_a_route_is_checked_for_width_and_level_changes():
    floors = FLOOR | {"mat": {"corners_m": [[2, -3], [3, 3]], "level_m": 0.02}}
    walls = {
        "a": {"path_m": [[-1, 0.45], [1, 0.45], [1, 3]]},
        "b": {"path_m": [[-1, -0.45], [1, -0.45], [1, -3]]},
    }
    scene = place.build_scene({"floors": floors, "walls": walls})
    route = find_route(walkable_surface(scene), [-2, 0], [2.5, 0])
    checks = place.check_dimensions(scene, routes=[route.points])
    assert checks.groupby("measure")["value"].min().to_dict() == pytest.approx(
        {"level_change_m": 0.02, "route_width_m": 0.8}, abs=0.005
    )
    assert not checks.groupby("measure")["complies"].all().any()


def test_other_rules_are_a_file(tmp_path):
    scene, path = place.load_scene("clinic"), tmp_path / "rules.yaml"
    path.write_text("riser_max_m: {at_most: 0.16, clause: ours}")
    checks = place.check_dimensions(scene, path).set_index("element")["complies"]
    assert checks.to_dict() == {"front_steps": True, "main_stair": False}
    for text, message in (
        ("riser: {at_most: 1}", "riser_min_m"),
        ("tread_m: {clause: a}", "needs at_least"),
    ):
        path.write_text(text)
        with pytest.raises(InputError, match=message):
            place.check_dimensions(scene, path)
