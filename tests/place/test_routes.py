import numpy as np
import pytest
import shapely
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st

from lookwalk import InputError, place
from lookwalk._core.bundled import bundled
from lookwalk.place.navigation.routes import find_route
from lookwalk.place.navigation.walkable import Clearance, walkable_surface
from lookwalk.place.probes import nearest_between, sort_into_bins, surface_under

HOUSE_FILE = bundled("data", "scenes", "house.yaml")
HOUSE = place.load_scene(HOUSE_FILE)
FLOOR = {"floors": {"floor": {"corners_m": [[-5, -5], [5, 5]]}}}


def route(scene, start, goal, **needs):
    return find_route(walkable_surface(scene, Clearance(**needs)), start, goal)


def two_rooms(turn_deg=0.0, shift=0.0, **door):
    along = np.array([-np.sin(np.radians(turn_deg)), np.cos(np.radians(turn_deg))])
    wall = {"path_m": [list(shift - 8 * along), list(shift + 8 * along)]}
    doors = {"door": {"at_m": [shift, shift], "opens_to_deg": turn_deg, **door}}
    ends = [list(sign * 2 * np.array([along[1], -along[0]]) + along) for sign in (-1, 1)]
    return place.build_scene(FLOOR | {"walls": {"wall": wall}, "doors": doors}), *ends


def test_probes_agree_with_shapely_and_with_the_plane_of_a_triangle():
    generator = np.random.default_rng(0)
    triangles, points = generator.uniform(-3, 3, (12, 3, 3)), generator.uniform(-4, 4, (300, 3))
    bins, shadows = sort_into_bins(triangles), shapely.polygons(triangles[..., :2])
    apart = shapely.distance(shapely.points(points[:, None, :2]), shadows)
    offsets, _ = nearest_between(bins, points, np.full(300, -9.0), np.full(300, 9.0), 1.5)
    assert np.hypot(*offsets.T) == pytest.approx(np.minimum(apart.min(axis=1), 1.5), abs=1e-9)
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    planes = (
        points[:, 2:] - ((points[:, None] - triangles[:, 0]) * normals).sum(axis=-1) / normals[:, 2]
    )
    expected = np.where((apart == 0) & (planes <= points[:, 2:]), planes, -np.inf).max(axis=1)
    assert surface_under(bins, points)[0] == pytest.approx(expected)


def test_a_route_over_an_open_floor_is_straight():
    found = route(place.build_scene(FLOOR), [-3, -1], [3.5, 1.2])
    assert found.distance_m[-1] == pytest.approx(np.hypot(6.5, 2.2), rel=0.003)
    assert found.points[[0, -1], :2] == pytest.approx(np.array([[-3, -1], [3.5, 1.2]]), abs=1e-4)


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


@settings(max_examples=12)
@given(st.floats(0, 180), st.floats(0, 0.1))
def test_a_doors_width_is_judged_exactly_wherever_it_lies_on_the_grid(turn_deg, shift):
    rooms = two_rooms(turn_deg, shift, width_m=0.885)
    assert route(*rooms, radius_m=0.44).doors[0][0] == "door"
    with pytest.raises(InputError, match=r"the door door is 88[3-6] mm wide.*needs 890 mm"):
        route(*rooms, radius_m=0.445)


@pytest.mark.parametrize(
    ("goal", "needs", "message"),
    [
        ("gallery", {"climb_m": 0.02}, "main_stair has a step of 170 mm"),
        ("terrace_ramp_top", {"climb_m": 0.01, "slope_deg": 3}, "terrace_ramp slopes by 4.8°"),
        ("room", {"headroom_m": 2.2}, "hall_door leaves under 2200 mm of headroom"),
        ([8, 0.4, 0.9], {}, "nothing leads to that part of counter"),
        ([40, 1], {}, r"no floor at \(40.00, 1.00\)"),
        ([8, 6, 1.5], {}, "floor at z = 0.0, 2.72"),
        ("galery", {}, "Did you mean 'gallery'"),
    ],
)
def test_what_bars_the_way_is_named(goal, needs, message):
    with pytest.raises(InputError, match=message):
        route(HOUSE, "entrance", goal, **needs)


def test_a_locked_door_bars_the_way():
    with pytest.raises(InputError, match="the door door is locked"):
        route(*two_rooms(locked=True))


def test_a_route_climbs_riser_by_riser_to_a_storey_above_its_start():
    heights = route(HOUSE, [8, 6, 0], "gallery").points[:, 2]
    assert np.unique(heights.round(6)) == pytest.approx(0.17 * np.arange(17))


def test_a_hole_in_a_floor_is_walked_round():
    floor = {"corners_m": [[-5, -5], [5, 5]], "holes_m": [[[-1, -1], [1, 1]]]}
    points = route(place.build_scene({"floors": {"floor": floor}}), [-3, 0], [3, 0.1]).points
    assert np.abs(points[:, :2]).max(axis=1).min() > 1.14


@pytest.mark.parametrize("suffix", ["glb", "obj"])
def test_a_mesh_gives_the_route_that_its_parts_give(tmp_path, suffix):
    y_up = HOUSE.triangles[..., [0, 2, 1]] * [1, 1, -1]
    parts = {
        name: trimesh.Trimesh(**trimesh.triangles.to_kwargs(y_up[HOUSE.owners == owner]))
        for owner, name in enumerate(HOUSE.elements)
    }
    trimesh.Scene(parts).export(path := tmp_path / f"häuschen.{suffix}")
    scene, ends = place.load_scene(path), ([1, 1.5], [8, 6, 2.72])
    assert set(scene.elements) == set(HOUSE.elements)
    assert route(scene, *ends).distance_m[-1] == pytest.approx(
        route(HOUSE, *ends).distance_m[-1], abs=0.02
    )
    path.write_bytes(path.read_bytes()[:40])
    with pytest.raises(InputError, match="häuschen"):
        place.load_scene(path)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("riser_m: 0.17", "riser_m: 170", "stairs main_stair: riser_m is '170'"),
        ("riser_m", "rise_m", "Did you mean 'riser_m'"),
        ("risers: 16,", "", "risers is missing"),
        ("winders: [9, 12]", "winders: [9, 20]", "from 1 to 15"),
        ("at_m: [4, 2]", "at_m: [5, 2]", "hall_door is in no wall"),
        ("counter:", "gallery:", "two elements are called gallery"),
        ("room: [6, 5]", "room: 6", "waypoints room"),
        ("walls:", "wall:", "Did you mean 'walls'"),
        ("format_version: 1", "format_version: 2", "newer lookwalk"),
        ("[[0, 0], [12, 7]]", "[[0, 0], [12000, 7000]]", "Is its unit right"),
    ],
)
def test_a_bad_scene_file_is_explained(tmp_path, old, new, message):
    (path := tmp_path / "house.yaml").write_text(HOUSE_FILE.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        walkable_surface(place.load_scene(path))


def test_a_door_opens_its_wall_on_its_own_storey_only():
    floors = {f"storey_{z}": {"corners_m": [[0, 0], [8, 4]], "level_m": z} for z in (0, 3, 6)}
    doors = {f"door_{z}": {"at_m": [4, 2, z], "opens_to_deg": 0} for z in (3, 6)}
    walls = {"core": {"path_m": [[4, 0], [4, 4]], "height_m": 9}}
    scene = place.build_scene({"floors": floors, "walls": walls, "doors": doors})
    assert [route(scene, [1, 2, z], [7, 2, z]).doors[0][0] for z in (3, 6)] == list(doors)
    with pytest.raises(InputError, match="core is in the way"):
        route(scene, [1, 2], [7, 2])


def test_a_floor_with_no_hole_for_its_stair_is_named():
    floors = {
        name: {"corners_m": [[0, 0], [9, 4]], "level_m": z}
        for name, z in {"low": 0, "high": 2.72}.items()
    }
    scene = place.build_scene(
        {"floors": floors, "stairs": {"stair": {"start_m": [2, 2], "risers": 16}}}
    )
    with pytest.raises(InputError, match="on stair, where high is in the way"):
        route(scene, [1, 1], "stair_top")


@pytest.mark.parametrize("edge", [3.92, 3.94, 3.96, 3.98, 4.0])
def test_a_crack_is_crossed_wherever_it_lies_on_the_grid(edge):
    floors = {
        "hall": {"corners_m": [[0, 0], [edge, 4]]},
        "lift": {"corners_m": [[edge + 0.025, 0], [8, 4]]},
    }
    assert route(place.build_scene({"floors": floors}), [1, 2], [7, 2]).distance_m[
        -1
    ] == pytest.approx(6, abs=0.01)
