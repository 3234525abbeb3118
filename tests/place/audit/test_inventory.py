import pytest

from ifc_files import UPSTAIRS
from lookwalk import place
from lookwalk.place import short_name


def test_a_ramp_a_door_and_a_storey_are_measured_too(ifc_house):
    tables = place.describe_scene(ifc_house)
    (ramp,) = tables["ramps"].itertuples()
    assert (ramp.slope, ramp.rise_m, ramp.width_m) == pytest.approx((1 / 15, 0.3, 1.6), abs=0.002)
    # The overall width, less two frames and the leaf.
    widths = {short_name(name): round(door.width_m, 3) for name, door in ifc_house.doors.items()}
    assert widths == {"Front door": 0.86, "Narrow door": 0.66, "Upper door": 0.86}
    assert ifc_house.storeys == pytest.approx({"Ground": 0, "Upper": UPSTAIRS})
