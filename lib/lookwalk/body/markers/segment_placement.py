"""Measure a tracked body's bones, and place a skeleton's segments on its joints."""

import numpy as np
import xarray as xr

from lookwalk._core import rotations
from lookwalk._core.rotations import Y, Z, from_axes, norm, rotate
from lookwalk.body.anatomy import PARENTS, SEGMENT_INDEX, SEGMENTS, SIDES
from lookwalk.body.markers.body_tracking import TrackedBody
from lookwalk.body.motion import make_motion

# The tracked joint at each limb segment's origin.
PROXIMAL_JOINTS = {
    "thigh": "hip",
    "shank": "knee",
    "foot": "ankle",
    "upper_arm": "shoulder",
    "forearm": "elbow",
    "hand": "wrist",
}
# For each length that `build_skeleton` takes, the pairs of joints that it lies between.
LENGTH_ENDS = {
    "thigh": [(f"{side}_hip", f"{side}_knee") for side in SIDES],
    "shank": [(f"{side}_knee", f"{side}_ankle") for side in SIDES],
    "upper_arm": [(f"{side}_shoulder", f"{side}_elbow") for side in SIDES],
    "forearm": [(f"{side}_elbow", f"{side}_wrist") for side in SIDES],
    "hip_width": [("left_hip", "right_hip")],
    "shoulder_width": [("left_shoulder", "right_shoulder")],
    "trunk": [("mid_hip", "mid_shoulder")],
}
SPINE_SEGMENTS = ("spine", "chest", "upper_chest")


def measure_lengths(tracked: TrackedBody) -> dict[str, float]:
    """Measure the bones whose ends are tracked, as medians over time and both sides.

    Parameters
    ----------
    tracked
        From `track_body`.

    Returns
    -------
    dict
        In metres, as `build_skeleton` takes them.
    """
    joints = tracked.joints
    lengths_m = {}
    for name, pairs in LENGTH_ENDS.items():
        distances_m = [
            norm(joints[start] - joints[end])
            for start, end in pairs
            if start in joints and end in joints
        ]
        if distances_m:
            lengths_m[name] = float(np.median(distances_m))
    return lengths_m


def place_segments(skeleton: xr.Dataset, tracked: TrackedBody) -> xr.Dataset:
    """Give every segment a pose. One that is not tracked moves rigidly with its parent.

    Each tracked joint keeps its measured place, so bones stretch with the markers' errors.

    Parameters
    ----------
    skeleton
        Built to the measured lengths.
    tracked
        From `track_body`.

    Returns
    -------
    xarray.Dataset
        The unfiltered motion.
    """
    offsets = skeleton["offset"].to_numpy()
    origins = _tracked_origins(tracked, offsets)
    orientations = _tracked_rotations(tracked)
    position = np.empty((len(tracked.time_s), len(SEGMENTS), 3))
    rotation = np.empty((len(tracked.time_s), len(SEGMENTS), 4))
    for index, (segment, parent) in enumerate(zip(SEGMENTS, PARENTS, strict=True)):
        rotation[:, index] = orientations.get(segment, rotation[:, parent])
        if segment in origins:
            position[:, index] = origins[segment]
        else:
            # The spine rises along the trunk, however the pelvis tilts.
            axes = tracked.rotations["trunk"] if segment == "spine" else rotation[:, parent]
            position[:, index] = position[:, parent] + rotate(axes, offsets[index])
    return make_motion(tracked.time_s, position, rotation)


def _tracked_origins(tracked: TrackedBody, offsets: np.ndarray) -> dict[str, np.ndarray]:
    """The origins of the segments that the markers place."""
    joints = tracked.joints
    origins = {"pelvis": joints["mid_hip"]}
    for side in SIDES:
        for segment, joint in PROXIMAL_JOINTS.items():
            if f"{side}_{joint}" in joints:
                origins[f"{side}_{segment}"] = joints[f"{side}_{joint}"]
    if "mid_shoulder" in joints:
        # Along the line from the hips to the shoulders, as de Leva measured the trunk.
        chain = [SEGMENT_INDEX[segment] for segment in (*SPINE_SEGMENTS, "left_clavicle")]
        *heights_m, shoulder_height_m = offsets[chain, 2].cumsum()
        trunk = joints["mid_shoulder"] - joints["mid_hip"]
        for segment, height_m in zip(SPINE_SEGMENTS, heights_m, strict=True):
            origins[segment] = joints["mid_hip"] + height_m / shoulder_height_m * trunk
    return origins


def _tracked_rotations(tracked: TrackedBody) -> dict[str, np.ndarray]:
    """The tracked rotations by segment, with the trunk's twist spread evenly along the spine."""
    trunk = tracked.rotations["trunk"]
    untwisted = from_axes(left=rotate(tracked.rotations["pelvis"], Y), up=rotate(trunk, Z))
    return tracked.rotations | {
        "spine": rotations.slerp(untwisted, trunk, 1 / 3),
        "chest": rotations.slerp(untwisted, trunk, 2 / 3),
        "upper_chest": trunk,
        "neck": tracked.rotations["head"],
    }
