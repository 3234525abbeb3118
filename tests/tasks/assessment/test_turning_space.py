"""The room that a wheeled aid needs to turn."""

import pytest

from assessed import WHEELCHAIR, go
from lookwalk import place


@pytest.mark.parametrize(("width_m", "verdict"), [(0.8, "failed"), (0.915, "feasible")])
def test_a_wheelchair_needs_room_for_a_corner(width_m, verdict):
    inner = width_m + 0.05
    walls = {
        "outer": {"path_m": [[-0.05, 4], [-0.05, -0.05], [4, -0.05]]},
        "inner": {"path_m": [[inner, 4], [inner, inner], [4, inner]]},
    }
    scene = place.build_scene(
        {"floors": {"floor": {"corners_m": [[0, 0], [4, 4]]}}, "walls": walls}
    )
    assert go(scene, WHEELCHAIR, [width_m / 2, 3], [3, width_m / 2]).verdict == verdict
