"""Tables of what was understood of a building."""

from typing import Any

import numpy as np
import pandas as pd

from lookwalk.place.navigation.flights import find_flights
from lookwalk.place.scene import Scene, guid_of
from lookwalk.place.sight import legible_distance_m, sign_height_m

STAIR_COLUMNS = ["risers", "riser_m", "tread_m", "riser_min_m", "riser_max_m", "tread_min_m"]
FLIGHT_COLUMNS = ["rise_m", "width_m", "handrails", "handrail_m", "guid"]


def describe_scene(scene: Scene) -> dict[str, pd.DataFrame]:
    """Tables of storeys, spaces, doors, stairs, ramps, signs, and of elements that are missing.

    A stair that nobody could walk has a row with no sizes.
    """
    stairs: list[list[Any]] = []
    ramps: list[list[Any]] = []
    for x in find_flights(scene):
        shared = [x.rise_m, x.width_m, x.handrails, x.handrail_m, guid_of(x.element)]
        if risers := len(x.risers_m):
            medians = np.median(x.risers_m), np.median(x.treads_m)
            extremes = x.risers_m.min(), x.risers_m.max(), x.treads_m.min()
            stairs.append([x.element, risers, *medians, *extremes, *shared])
        else:
            ramps.append([x.element, x.slope, np.degrees(np.arctan(x.slope)), *shared])
    measured = {row[0] for row in stairs}
    for name, kind in zip(scene.elements, scene.kinds, strict=True):
        if kind == "stair" and name not in measured:
            stairs.append([name, *[np.nan] * 10, guid_of(name)])
    tables = {
        "storeys": (["storey", "floor_m"], scene.storeys.items()),
        "spaces": (
            ["space", "long_name", "storey", "area_m2", "x_m", "y_m", "z_m", "guid"],
            [
                (key, x.long_name, x.storey, x.outline.area, *x.point, x.guid)
                for key, x in scene.spaces.items()
            ],
        ),
        "doors": (
            ["element", "kind", "clear_width_m", "force_n", "locked", "x_m", "y_m", "z_m", "guid"],
            [
                (key, x.kind, x.width_m, x.force_n, x.locked, *x.centre, guid_of(key))
                for key, x in scene.doors.items()
            ],
        ),
        "stairs": (["element", *STAIR_COLUMNS, *FLIGHT_COLUMNS], stairs),
        "ramps": (["element", "slope", "slope_deg", *FLIGHT_COLUMNS], ramps),
        "signs": (
            ["sign", "letter_height_m", "legible_within_m", "above_floor_m", "x_m", "y_m", "z_m"],
            [
                (
                    key,
                    x.letter_height_m,
                    legible_distance_m(scene, x),
                    sign_height_m(scene, x),
                    *x.point,
                )
                for key, x in scene.signs.items()
            ],
        ),
        "missing": (["element", "cause"], scene.missing.items()),
    }
    found = {
        key: pd.DataFrame(list(rows), columns=names).round(4)
        for key, (names, rows) in tables.items()
    }
    found["stairs"] = found["stairs"].astype({"risers": "Int64", "handrails": "Int64"})
    return found
