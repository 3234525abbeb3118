"""Lines of sight and signs."""

import numpy as np
import pytest

from ifc_files import write_house
from lookwalk import InputError, InputWarning, place
from lookwalk.place.scene import join_elements
from lookwalk.place.sight import UNOCCLUDED, legible_distance_m, occlusion_test

FLOOR = {"floors": {"floor": {"corners_m": [[0, 0], [9, 4]], "level_m": 10}}}


@pytest.mark.parametrize("seed", range(3))
def test_the_first_thing_in_the_way_is_that_of_solving_for_every_triangle(seed):
    draws = np.random.default_rng(seed)
    triangles = draws.uniform(0, 6, (150, 1, 3)) + draws.normal(0, 0.8, (150, 3, 3))
    scene = join_elements("heap", [(str(n), "mesh", x[None]) for n, x in enumerate(triangles)])
    starts, ends = draws.uniform(-3, 9, (2, 400, 3))
    ends[:50, 0], ends[25:75, 1] = starts[:50, 0], starts[25:75, 1]
    columns = *(triangles[:, 1:] - triangles[:, :1]).swapaxes(0, 1), (starts - ends)[:, None]
    systems = np.stack(np.broadcast_arrays(*columns), axis=-1)
    u, v, share = np.linalg.solve(systems, (starts[:, None] - triangles[:, 0])[..., None]).T[0]
    share = np.where((u > 0) & (v > 0) & (u + v < 1) & (share > 0) & (share < 1), share, np.inf)
    wanted = np.where(np.isfinite(share.min(axis=0)), share.argmin(axis=0), UNOCCLUDED)
    assert 100 < (wanted != UNOCCLUDED).sum() < 300
    assert list(occlusion_test(scene)(starts, ends, np.zeros(0))) == list(wanted)


def test_a_door_blocks_until_it_is_open():
    scene = place.load_scene("foyer")
    names, blocker = [*scene.elements, *scene.doors, "nothing"], occlusion_test(scene)
    ends = np.array([[2, 2.5, 1.5], [2, 0.5, 1.5], [np.nan] * 3])
    shut, opened = (blocker(np.array([-1, 2.5, 1.5]), ends, np.array([x])) for x in (0, np.pi / 2))
    assert [names[x] for x in shut] == ["front_door", "outer_wall", "nothing"]
    assert [names[x] for x in opened] == ["nothing", "outer_wall", "nothing"]


@pytest.mark.parametrize(
    ("above_m", "letters_mm", "wanted_m"),
    [(1.5, 16, 1.83), (1.5, 48, 1.83 + 3.05), (1.5, 8, 0.915), (2, 51, 4.57), (3.5, 78.2, 6.705)],
)
def test_the_distance_is_the_adas_for_the_height_above_that_floor(above_m, letters_mm, wanted_m):
    sign = {"at_m": [0, 2, 10 + above_m], "facing_deg": 0, "letter_height_m": letters_mm / 1000}
    scene = place.build_scene(FLOOR | {"signs": {"exit": sign}})
    assert legible_distance_m(scene, scene.signs["exit"]) == pytest.approx(wanted_m)


def test_signs_and_people_may_be_listed_beside_an_ifc_model(tmp_path):
    (tmp_path / "signs.yaml").write_text(
        "signs:\n  007: {at_m: [5, 1, 1.5], facing_deg: 90, letter_height_m: 0.016}\n"
        "people:\n  porter: {at_m: '001', facing_deg: 0}\n"
    )
    scene = place.load_scene(write_house(tmp_path / "a.ifc"), additions=tmp_path / "signs.yaml")
    assert place.describe_scene(scene)["signs"].to_numpy().tolist() == [
        ["007", 0.016, 1.83, 1.5, 5, 1, 1.5]
    ]
    assert scene.spaces["001"].holds(scene.people["porter"].point[None])[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"signs": {"a": {"at_m": [1, 1], "facing_deg": 0, "letter_height_m": 0.1}}}, "item 3"),
        ({"signs": {"a": {"at_m": [1, 1, 1], "facing_deg": 0, "letter_height_m": 50}}}, "is 50"),
        ({"people": {"a": {"at_m": [1, 1], "facing_deg": 0}}}, "people a: there is no floor"),
    ],
)
def test_a_bad_sign_or_person_is_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        place.build_scene(FLOOR | content)


@pytest.mark.parametrize(
    ("at_m", "doubt"),
    [([4000, 2000, 1500], "Is at_m in metres"), ([4, 2, 11], "inside or faces wall")],
)
def test_a_misplaced_sign_is_warned_of(at_m, doubt):
    wall = {"wall": {"path_m": [[4, 0], [4, 4]], "level_m": 10, "thickness_m": 0.4}}
    sign = {"at_m": at_m, "facing_deg": 0, "letter_height_m": 0.05}
    with pytest.warns(InputWarning, match=doubt):
        place.build_scene(FLOOR | {"walls": wall, "signs": {"exit": sign}})
