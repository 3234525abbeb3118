import numpy as np
import pytest

from lookwalk import place
from lookwalk.place import legible_distance_m, occlusion_test

FLOOR = {"floors": {"floor": {"corners_m": [[0, 0], [9, 4]], "level_m": 10}}}


def test_a_door_blocks_until_it_is_open():
    scene = place.load_scene("foyer")
    names, first_occluder = [*scene.elements, *scene.doors, "nothing"], occlusion_test(scene)
    ends = np.array([[2, 2.5, 1.5], [2, 0.5, 1.5], [np.nan] * 3])
    shut, opened = (
        first_occluder(np.array([-1, 2.5, 1.5]), ends, np.array([x])) for x in (0, np.pi / 2)
    )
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
