import pytest

from ifc_files import guid, write_house
from lookwalk import place


@pytest.mark.parametrize(
    ("operation", "leaves", "clear_m"),
    [
        ("DOUBLE_DOOR_SINGLE_SWING", (0.95, 0.35), 0.91),
        ("DOUBLE_DOOR_SINGLE_SWING", (0.35, 0.95), 0.91),
        (None, (0.65, 0.65), 0.61),
        ("SWING_FIXED_LEFT", (0.65, 0.75), 0.61),
        ("DOUBLE_DOOR_SLIDING", (0.7, 0.7), 1.4),
    ],
)
def test_the_leaf_that_opens_gives_the_clear_width(tmp_path, operation, leaves, clear_m):
    scene = place.load_scene(write_house(tmp_path / "a.ifc", leaves=leaves, operation=operation))
    door = scene.doors[f"Front door [{guid('Front door')}]"]
    assert door.width_m == pytest.approx(clear_m, abs=0.001)
