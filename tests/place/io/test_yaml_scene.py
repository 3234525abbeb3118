import pytest

from lookwalk import InputError, place
from lookwalk._core.bundled import bundled
from lookwalk.place.navigation import walkable_surface

HOUSE_FILE = bundled("data", "scenes", "house.yaml")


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
