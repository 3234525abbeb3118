import pytest

from lookwalk import place
from lookwalk.place.navigation import (
    find_route,
    walkable_surface,
)


@pytest.mark.parametrize("edge", [3.92, 3.94, 3.96, 3.98, 4.0])
def test_a_crack_is_crossed_wherever_it_lies_on_the_grid(edge):
    floors = {
        "hall": {"corners_m": [[0, 0], [edge, 4]]},
        "lift": {"corners_m": [[edge + 0.025, 0], [8, 4]]},
    }
    route = find_route(walkable_surface(place.build_scene({"floors": floors})), [1, 2], [7, 2])
    assert route.distance_m[-1] == pytest.approx(6, abs=0.01)
