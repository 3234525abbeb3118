"""Small scenes that hold one thing: a level floor, a stair, a ramp or a door."""

from typing import Any

from lookwalk.place import Scene, build_scene

RISERS, LONGEST_RAMP_M, LEVEL_M = 6, 6.0, 8.0
FLOOR = {"floor": {"corners_m": [[-2.5, -1.5], [0.1, 1.5]]}}
BEFORE = [-1.5, 0]


def level_rig() -> Scene:
    floors = {"floor": {"corners_m": [[-1, -1.5], [LEVEL_M + 1, 1.5]]}}
    return build_scene({"floors": floors, "waypoints": {"near": [0, 0], "far": [LEVEL_M, 0]}})


def stair_rig(riser_m: float, tread_m: float, risers: int = RISERS) -> Scene:
    sizes = {"risers": min(risers, RISERS), "riser_m": riser_m, "tread_m": tread_m}
    return _flight(
        "stairs",
        sizes | {"handrails": "both"},
        (sizes["risers"] - 1) * tread_m,
        sizes["risers"] * riser_m,
    )


def ramp_rig(slope: float, rise_m: float) -> Scene:
    length_m = min(max(rise_m / slope, 1.0), LONGEST_RAMP_M)
    return _flight(
        "ramps", {"length_m": length_m, "rise_m": slope * length_m}, length_m, slope * length_m
    )


def _flight(section: str, sizes: dict[str, Any], length_m: float, rise_m: float) -> Scene:
    flight = {"start_m": [0, 0], "width_m": 2.0, "landing_m": 2.5, **sizes}
    waypoints = {"near": BEFORE, "far": [length_m + 1.5, 0, rise_m]}
    return build_scene({"floors": FLOOR, section: {"rig": flight}, "waypoints": waypoints})


def door_rig(*, width_m: float = 1.0, force_n: float = 0.0, handle_m: float = 1.0) -> Scene:
    door = {"at_m": [0, 0], "opens_to_deg": 0, "width_m": width_m}
    return build_scene(
        {
            "floors": {"floor": {"corners_m": [[-2.5, -2], [2.5, 2]]}},
            "walls": {"wall": {"path_m": [[0, -2], [0, 2]]}},
            "doors": {"rig": door | {"force_n": force_n, "handle_m": handle_m}},
            "waypoints": {"near": [-1.3, 0], "far": [1.3, 0]},
        }
    )
