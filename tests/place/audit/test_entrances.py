import pytest

from lookwalk import place
from lookwalk.place import short_name
from lookwalk.place.navigation import Clearance, find_route, walkable_surface


def test_the_entrance_is_on_the_terrain_below_the_porch(ifc_house):
    ((name, point),) = place.find_entrances(ifc_house).items()
    assert short_name(name) == "Front door"
    assert point[2] == pytest.approx(-0.3)
    wheels = walkable_surface(ifc_house, Clearance(climb_m=0.02, wheeled=True))
    assert find_route(wheels, point, "001").points[:, 0].min() < -5.8  # where it is 30 mm high
