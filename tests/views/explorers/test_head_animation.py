from xml.etree import ElementTree

import xarray as xr

from lookwalk import head
from lookwalk.views.explorers.head_animation import heads_svg


def test_a_head_turns_left_for_positive_yaw_and_lights_what_it_sees():
    yaw = xr.DataArray([0.0, 30, 60, 90], {"time": [0.0, 1, 2, 3]})
    point_on_the_left = head.Surroundings(poi_azimuth_deg=[90], poi_elevation_deg=[0])
    svg = ElementTree.fromstring(heads_svg({"<b>": yaw}, ["red"], point_on_the_left, loop_s=4))

    rotation = svg.find(".//{*}animateTransform[@type='rotate']")
    assert [float(angle) for angle in rotation.get("values").split(";")] == [0, -30, -60, -90, -90]
    point = svg.find(".//{*}animate/..")
    assert float(point.get("cx")) < 0
    (lighting,) = point
    assert lighting.get("values") == "white;#FFD84D"
    assert lighting.get("keyTimes") == "0.00000;0.50000"
    assert "<b>" in svg.itertext()
