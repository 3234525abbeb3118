import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from lookwalk import place
from lookwalk.place import short_name
from lookwalk.place.navigation import Clearance, find_route, walkable_surface

FLOOR = {"floors": {"floor": {"corners_m": [[-5, -5], [5, 5]]}}}


def route(scene, start, goal, **clearance):
    return find_route(walkable_surface(scene, Clearance(**clearance)), start, goal)


def test_a_route_over_an_open_floor_is_straight():
    straight = route(place.build_scene(FLOOR), [-3, -1], [3.5, 1.2])
    assert straight.distance_m[-1] == pytest.approx(np.hypot(6.5, 2.2), rel=0.003)
    assert straight.points[[0, -1], :2] == pytest.approx(np.array([[-3, -1], [3.5, 1.2]]), abs=1e-4)


@settings(max_examples=12)
@given(st.integers(0, 10**6))
def test_routes_keep_their_radius_from_walls_and_bend_smoothly(seed):
    generator = np.random.default_rng(seed)
    middles, halves = generator.uniform(-2, 2, (3, 1, 2)), generator.uniform(-0.9, 0.9, (3, 1, 2))
    paths = np.hstack([middles - halves, middles + halves])
    walls = {f"wall_{n}": {"path_m": path.tolist()} for n, path in enumerate(paths)}
    points = route(
        place.build_scene(FLOOR | {"walls": walls}), [-4, 0], [4, 0], radius_m=0.3
    ).points
    line = shapely.LineString(points[:, :2])
    assert shapely.distance(line, shapely.linestrings(paths)).min() > 0.3 + 0.05 - 0.01
    headings = np.unwrap(np.arctan2(*np.diff(points, axis=0).T[1::-1]))
    assert np.degrees(np.abs(np.diff(headings)).max()) < 15


def test_a_route_climbs_riser_by_riser_to_a_storey_above_its_start(house):
    heights = route(house, [8, 6, 0], "gallery").points[:, 2]
    assert np.unique(heights.round(6)) == pytest.approx(0.17 * np.arange(17))


def test_a_hole_in_a_floor_is_walked_round():
    floor = {"corners_m": [[-5, -5], [5, 5]], "holes_m": [[[-1, -1], [1, 1]]]}
    points = route(place.build_scene({"floors": {"floor": floor}}), [-3, 0], [3, 0.1]).points
    assert np.abs(points[:, :2]).max(axis=1).min() > 1.14


def test_a_low_table_is_walked_round_and_a_leaf_is_walked_through(ifc_house):
    route = find_route(walkable_surface(ifc_house), [1, 2.8], "002")
    assert np.abs(route.points[:, 2]).max() < 1e-6
    assert [short_name(name) for name, _ in route.doors] == ["Narrow door"]
