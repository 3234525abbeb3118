"""Which points of interest lie in the field of view of a turning head."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import xarray as xr

from lookwalk.errors import InputError, require_range
from lookwalk.head.cohort import COUNT, DEGREES, SECONDS


@dataclass(frozen=True, kw_only=True)
class Surroundings:
    """Points of interest, left and up positive, and the whole width and height of the view."""

    poi_azimuth_deg: Sequence[float] = (20.0, -55.0, 75.0, -100.0, 170.0, -10.0)
    poi_elevation_deg: Sequence[float] = (0.0, -10.0, 10.0, 0.0, 0.0, 40.0)
    fov_horizontal_deg: float = 90.0
    fov_vertical_deg: float = 60.0

    def __post_init__(self) -> None:
        counts = len(self.poi_azimuth_deg), len(self.poi_elevation_deg)
        if counts[0] != counts[1] or not counts[0]:
            raise InputError(
                "poi_azimuth_deg and poi_elevation_deg need one value for each point, "
                f"but have {counts[0]} and {counts[1]}."
            )
        for elevation in self.poi_elevation_deg:
            require_range("poi_elevation_deg", elevation, -90, 90)
        require_range("fov_horizontal_deg", self.fov_horizontal_deg, 1, 360)
        require_range("fov_vertical_deg", self.fov_vertical_deg, 1, 180)


def points_in_view(yaw_deg: xr.DataArray, surroundings: Surroundings | None = None) -> xr.DataArray:
    """Whether each `point` is inside both limits of the view of a level head."""
    around = surroundings or Surroundings()
    points = {"point": np.arange(1, len(around.poi_azimuth_deg) + 1)}
    azimuth = xr.DataArray(list(around.poi_azimuth_deg), points, "point", attrs=DEGREES)
    elevation = xr.DataArray(list(around.poi_elevation_deg), points, "point", attrs=DEGREES)
    bearing = (azimuth - yaw_deg + 180) % 360 - 180
    seen = (abs(bearing) <= around.fov_horizontal_deg / 2) & (
        abs(elevation) <= around.fov_vertical_deg / 2
    )
    return seen.assign_coords(azimuth_deg=azimuth, elevation_deg=elevation).assign_attrs(COUNT)


def measure_sight(yaw_deg: xr.DataArray, surroundings: Surroundings | None = None) -> xr.Dataset:
    """The `seen_share` of the time for each point, and `first_seen_s`, which is NaN if never."""
    seen = points_in_view(yaw_deg, surroundings)
    time = seen["time"].values
    first = seen.reduce(np.argmax, "time")
    first_s = first.copy(data=time[first.values] - time[0]).where(seen.any("time"))
    return xr.Dataset(
        {
            "seen_share": seen.mean("time").assign_attrs(COUNT),
            "first_seen_s": first_s.assign_attrs(SECONDS),
        }
    )
