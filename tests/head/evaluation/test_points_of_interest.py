import numpy as np
import xarray as xr

from lookwalk import head


def test_sight_of_a_head_that_turns_once_round():
    time_s = np.arange(360) / 10
    yaw_deg = xr.DataArray(time_s * 10 + 0.5, {"time": time_s})
    surroundings = head.Surroundings(
        poi_azimuth_deg=[0, 100, -170, 100], poi_elevation_deg=[0, 30, -5, 31]
    )
    sight = head.measure_sight(yaw_deg, surroundings)
    np.testing.assert_allclose(sight["seen_share"], [0.25, 0.25, 0.25, 0])
    np.testing.assert_allclose(sight["first_seen_s"], [0, 5.5, 14.5, np.nan])
