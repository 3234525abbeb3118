"""Place the skeleton's segments on tracked points."""

import numpy as np
import xarray as xr

from lookwalk._core import rotations
from lookwalk._core.rotations import Y, Z, from_axes, norm, rotate, unit
from lookwalk.body.anatomy import PARENTS, SEGMENT_INDEX, SEGMENTS, SIDES
from lookwalk.body.markers.markers import known
from lookwalk.body.motion import make_motion

# Segment: the tracked joint at its origin. The rest hang from their parents.
ORIGINS = {"pelvis": "hips"} | {
    f"{side}_{segment}": f"{side}_{joint}"
    for side in SIDES
    for segment, joint in {
        **{"thigh": "hip", "shank": "knee", "foot": "ankle"},
        **{"upper_arm": "shoulder", "forearm": "elbow", "hand": "wrist"},
    }.items()
}
SPANS = {
    **{"thigh": ("hip", "knee"), "shank": ("knee", "ankle")},
    **{"upper_arm": ("shoulder", "elbow"), "forearm": ("elbow", "wrist")},
}
FLATTEST_SHARE = 0.1


def leg_rotations(
    points: dict[str, np.ndarray], static: dict[str, np.ndarray], side: str
) -> dict[str, np.ndarray]:
    own = {name.removeprefix(f"{side}_"): x for name, x in points.items() if name.startswith(side)}
    along = unit(own["toe"] - own["heel"])
    foot = from_axes(left=np.cross(up := np.cross(along, own["foot_left"]), along), up=up)
    # Heel and toe markers are seldom level when the foot is, so that slope is taken out.
    standing = unit(static[f"{side}_toe"] - static[f"{side}_heel"])
    heel, toe = (np.gradient(own[name], axis=0) for name in ("heel", "toe"))
    unrest = _smoothed(norm(heel - toe) + np.abs(heel[:, 2]) + np.abs(toe[:, 2]))
    flat = along[unrest <= np.quantile(unrest, FLATTEST_SHARE), 2]
    rise = np.arcsin(standing[2] if known(standing) else np.median(flat))
    foot = rotations.multiply(foot, rotations.from_axis_angle(Y, rise))
    return {
        f"{side}_thigh": from_axes(left=own["thigh_left"], up=own["hip"] - own["knee"]),
        f"{side}_shank": from_axes(left=own["shank_left"], up=own["knee"] - own["ankle"]),
        f"{side}_foot": foot,
    }


def _smoothed(values: np.ndarray) -> np.ndarray:
    from scipy.ndimage import uniform_filter1d

    return uniform_filter1d(values, 5)


def measure_lengths(points: dict[str, np.ndarray]) -> dict[str, float]:
    pairs = {name: [(f"{s}_{a}", f"{s}_{b}") for s in SIDES] for name, (a, b) in SPANS.items()}
    pairs |= {f"{x}_width": [(f"left_{x}", f"right_{x}")] for x in ("hip", "shoulder")}
    pairs["trunk"] = [("hips", "shoulders")]
    distances = {
        name: [norm(points[a] - points[b]) for a, b in ends if a in points and b in points]
        for name, ends in pairs.items()
    }
    return {name: float(np.median(each)) for name, each in distances.items() if each}


def place_segments(
    skeleton: xr.Dataset,
    time_s: np.ndarray,
    points: dict[str, np.ndarray],
    turns: dict[str, np.ndarray],
) -> xr.Dataset:
    """Each tracked joint keeps its measured place, so bones stretch with the markers' errors."""
    trunk, pelvis = turns["trunk"], turns["pelvis"]
    unturned = from_axes(left=rotate(pelvis, Y), up=rotate(trunk, Z))
    turns = turns | {"upper_chest": trunk, "neck": turns["head"]}
    turns |= {x: rotations.slerp(unturned, trunk, n / 3) for n, x in enumerate(SEGMENTS[1:3], 1)}
    offset = skeleton["offset"].to_numpy()
    position, rotation = (np.empty((len(time_s), len(SEGMENTS), n)) for n in (3, 4))
    for link, (name, parent) in enumerate(zip(SEGMENTS, PARENTS, strict=True)):
        rotation[:, link] = turns.get(name, rotation[:, parent])
        if ORIGINS.get(name) in points:
            position[:, link] = points[ORIGINS[name]]
        elif name in SEGMENTS[1:4] and "shoulders" in points:
            # Along the line from the hips to the shoulders, as de Leva measured the trunk.
            height = offset[[1, 2, 3, SEGMENT_INDEX["left_clavicle"]], 2].cumsum()
            share = height[link - 1] / height[-1]
            position[:, link] = points["hips"] + share * (points["shoulders"] - points["hips"])
        else:
            above = trunk if name == "spine" else rotation[:, parent]
            position[:, link] = position[:, parent] + rotate(above, offset[link])
    return make_motion(time_s, position, rotation)
