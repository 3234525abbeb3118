"""Track the trunk, the head and the arms, as far as there are markers for them.

A part with no markers is held still on its neighbour.
"""

from dataclasses import dataclass, field

import numpy as np

from lookwalk._core import rotations
from lookwalk._core.rotations import Y, Z, from_axes, invert, rotate, unit
from lookwalk._core.signals import interpolate
from lookwalk.body.anatomy import SIDES
from lookwalk.body.markers.trajectories import Trajectories, first_available, is_seen

# From a marker to the joint under it, in the trunk's axes and in leg lengths. Both are our
# assumptions.
ACROMION_TO_SHOULDER_PER_LEG = np.array([0, 0, -0.045])
C7_TO_MID_SHOULDER_PER_LEG = np.array([0.06, 0, -0.085])


@dataclass(frozen=True)
class UpperBody:
    """The tracked upper body.

    Attributes
    ----------
    joints
        Those that could be tracked of mid_shoulder and each side's shoulder, elbow and wrist, in
        metres. Shape (time, 3).
    rotations
        Of the trunk, the head, and each side's upper_arm and forearm. Shape (time, 4).
    unmarked
        The parts that have no markers.
    """

    joints: dict[str, np.ndarray] = field(default_factory=dict)
    rotations: dict[str, np.ndarray] = field(default_factory=dict)
    unmarked: list[str] = field(default_factory=list)


def track_upper_body(
    markers: Trajectories, frames: slice, mid_hip: np.ndarray, pelvis_rotation: np.ndarray
) -> UpperBody:
    """Track the trunk on the pelvis, and then the head and the arms on the trunk.

    Parameters
    ----------
    markers
        The trial's markers.
    frames
        The part of the trial in which the legs are tracked.
    mid_hip
        The point between the hip centres during those frames. Shape (time, 3).
    pelvis_rotation
        Shape (time, 4).

    Returns
    -------
    UpperBody
        During those frames.
    """
    upper_body = UpperBody()
    _add_trunk(upper_body, markers, frames, mid_hip, rotate(pelvis_rotation, Y))
    _add_head(upper_body, markers.point("head")[frames])
    for side in SIDES:
        elbow, wrist = markers.point(f"{side}_elbow"), markers.point(f"{side}_wrist")
        _add_arm(upper_body, side, elbow[frames], wrist[frames])
    return upper_body


def _add_trunk(
    body: UpperBody,
    markers: Trajectories,
    frames: slice,
    mid_hip: np.ndarray,
    pelvis_left: np.ndarray,
) -> None:
    """Track the trunk by both acromia, or else by C7, or else hold it upright."""
    upright = from_axes(left=pelvis_left, up=Z)
    left = _hold_across_gaps(markers.point("left_shoulder")[frames], mid_hip, upright)
    right = _hold_across_gaps(markers.point("right_shoulder")[frames], mid_hip, upright)
    c7 = _hold_across_gaps(markers.point("neck")[frames], mid_hip, upright)
    top = first_available((left + right) / 2, c7)
    if not is_seen(top).any():
        body.rotations["trunk"] = upright
        body.unmarked.append("trunk")
    elif is_seen(left + right).any():
        trunk = from_axes(left=left - right, up=top - mid_hip)
        to_joint = rotate(trunk, markers.leg_length_m() * ACROMION_TO_SHOULDER_PER_LEG)
        if markers.first_worn("asis", "trochanter", "hip") == "hip":
            # With no markers on the skin of the pelvis, the shoulders are joint centres too.
            to_joint = np.zeros_like(to_joint)
        body.rotations["trunk"] = trunk
        body.joints["mid_shoulder"] = top + to_joint
        body.joints["left_shoulder"] = left + to_joint
        body.joints["right_shoulder"] = right + to_joint
    else:
        towards_c7 = from_axes(left=pelvis_left, up=top - mid_hip)
        mid_shoulder = top + rotate(towards_c7, markers.leg_length_m() * C7_TO_MID_SHOULDER_PER_LEG)
        body.rotations["trunk"] = from_axes(left=pelvis_left, up=mid_shoulder - mid_hip)
        body.joints["mid_shoulder"] = mid_shoulder


def _add_head(body: UpperBody, marker: np.ndarray) -> None:
    """Tilt the head as its markers move on the trunk."""
    trunk = body.rotations["trunk"]
    mid_shoulder = body.joints.get("mid_shoulder", np.full_like(marker, np.nan))
    head = _hold_across_gaps(marker, mid_shoulder, trunk)
    if not is_seen(head).any():
        body.rotations["head"] = trunk
        body.unmarked.append("head")
        return
    # Head markers sit anywhere, so their mean direction is taken as upright.
    direction = unit(rotate(invert(trunk), head - mid_shoulder))
    tilt = rotations.shortest_arc(direction.mean(axis=0), direction)
    body.rotations["head"] = rotations.multiply(trunk, tilt)


def _add_arm(body: UpperBody, side: str, elbow: np.ndarray, wrist: np.ndarray) -> None:
    """Point the upper arm at the elbow and the forearm at the wrist, each with no twist."""
    rotation = body.rotations["trunk"]
    proximal = body.joints.get(f"{side}_shoulder", np.full_like(elbow, np.nan))
    for segment, joint, marker in (("upper_arm", "elbow", elbow), ("forearm", "wrist", wrist)):
        distal = _hold_across_gaps(marker, proximal, rotation)
        if is_seen(distal).any():
            swing = rotations.shortest_arc(rotate(rotation, -Z), distal - proximal)
            rotation = rotations.multiply(swing, rotation)
            body.joints[f"{side}_{joint}"] = distal
        body.rotations[f"{side}_{segment}"] = rotation
        proximal = distal
    if f"{side}_elbow" not in body.joints:
        body.unmarked.append(f"{side} arm")
    elif f"{side}_wrist" not in body.joints:
        body.unmarked.append(f"{side} forearm")


def _hold_across_gaps(marker: np.ndarray, origin: np.ndarray, rotation: np.ndarray) -> np.ndarray:
    """Interpolate a marker's gaps in the frame of the nearest part that is tracked."""
    local = rotate(invert(rotation), marker - origin)
    seen = is_seen(local)
    if not seen.any():
        return local
    frames = np.arange(len(local))
    return origin + rotate(rotation, interpolate(frames, frames[seen], local[seen]))
