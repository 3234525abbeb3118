"""The kinematic tree: its segments and joints, and the sign conventions of angles and loads.

Arrays over segments follow the order of `SEGMENTS`, in which a parent precedes its children.
`JOINTS` has the same order, and names the joint between each segment and its parent.
"""

from enum import StrEnum
from typing import NamedTuple

import numpy as np

GRAVITY_M_S2 = 9.80665
SIDES = ("left", "right")
# Y points left.
SIDE_SIGN = {"left": 1.0, "right": -1.0}


class _Link(NamedTuple):
    """How a segment hangs from its parent. `flexion_sign` is +1 if flexion turns it about +Y."""

    parent: str
    joint: str
    flexion_sign: int


_TRUNK = {
    "pelvis": _Link("", "root", 1),
    "spine": _Link("pelvis", "lumbar", 1),
    "chest": _Link("spine", "lower_thoracic", 1),
    "upper_chest": _Link("chest", "upper_thoracic", 1),
    "neck": _Link("upper_chest", "lower_neck", 1),
    "head": _Link("neck", "upper_neck", 1),
}
_LIMBS = {
    "clavicle": _Link("upper_chest", "collar", 1),
    "upper_arm": _Link("clavicle", "shoulder", -1),
    "forearm": _Link("upper_arm", "elbow", -1),
    "hand": _Link("forearm", "wrist", -1),
    "thigh": _Link("pelvis", "hip", -1),
    "shank": _Link("thigh", "knee", 1),
    "foot": _Link("shank", "ankle", -1),
    "toes": _Link("foot", "ball", 1),  # "ball" is the metatarsophalangeal (MTP) joint
}


def _on_side(link: _Link, side: str) -> _Link:
    """A limb's link, with the names that it has on one side of the body."""
    parent = link.parent if link.parent in _TRUNK else f"{side}_{link.parent}"
    return _Link(parent, f"{side}_{link.joint}", link.flexion_sign)


_TREE = _TRUNK | {
    f"{side}_{segment}": _on_side(link, side) for side in SIDES for segment, link in _LIMBS.items()
}

SEGMENTS = tuple(_TREE)
JOINTS = tuple(link.joint for link in _TREE.values())
SEGMENT_INDEX = {segment: index for index, segment in enumerate(SEGMENTS)}
# The index of each segment's parent; -1 for the root.
PARENTS = np.array([SEGMENT_INDEX.get(link.parent, -1) for link in _TREE.values()])
ROOT = SEGMENT_INDEX["pelvis"]
FEET = ("left_foot", "right_foot")
FOOT_INDICES = [SEGMENT_INDEX[foot] for foot in FEET]
THIGH_INDICES = [SEGMENT_INDEX[f"{side}_thigh"] for side in SIDES]
LEG_JOINTS = ("hip", "knee", "ankle")


class Support(StrEnum):
    """What bears the body's weight in a frame: the variable `support` of a ground reaction force.

    Attributes
    ----------
    FEET
        The feet, and any forces that are known.
    SEAT
        Also something unmeasured, in a sitting posture. It may press on the thighs, the trunk and
        the arms.
    RAIL
        Also something unmeasured, in any other posture: a rail, a cane, a frame or a harness. It
        may press on the trunk and the arms.
    """

    FEET = "feet"
    SEAT = "seat"
    RAIL = "rail"


def on_feet(frames: int) -> np.ndarray:
    """Make the `support` of a body that only its feet bear.

    Parameters
    ----------
    frames
        The length of the motion.

    Returns
    -------
    numpy.ndarray
        Strings, wide enough for any other `Support`.
    """
    return np.full(frames, Support.FEET.value, f"U{max(map(len, Support))}")


def _joints_among(*names: str) -> np.ndarray:
    """Whether each joint is one of these, on either side."""
    return np.array([joint.endswith(names) for joint in JOINTS])


# Whether each joint's load can be known from the feet's measured forces. It can if the support
# touches nothing beyond the joint.
KNOWN_JOINTS = {
    Support.SEAT: _joints_among("neck", "knee", "ankle", "ball"),
    Support.RAIL: _joints_among("neck", "hip", "knee", "ankle", "ball"),
}

_FLEXION_SIGN = np.array([link.flexion_sign for link in _TREE.values()], float)
_MIRROR_SIGN = np.array([-1.0 if segment.startswith("right") else 1.0 for segment in SEGMENTS])
# A parent compresses a trunk segment by pushing it up, and a limb segment by pushing it down.
_COMPRESSION_SIGN = np.array([1.0 if segment in _TRUNK else -1.0 for segment in SEGMENTS])

# Anatomical names for the X, Y and Z components in a segment's own axes. The signs, of shape
# (segment, 3), make each name mean the same on both sides of the body.
JOINT_ANGLES = ("abduction", "flexion", "external_rotation")
JOINT_ANGLE_SIGNS = np.stack([_MIRROR_SIGN, _FLEXION_SIGN, _MIRROR_SIGN], axis=-1)
JOINT_TORQUES = ("abduction", "extension", "external_rotation")
JOINT_TORQUE_SIGNS = np.stack([_MIRROR_SIGN, -_FLEXION_SIGN, _MIRROR_SIGN], axis=-1)
JOINT_FORCES = ("forward_shear", "outward_shear", "compression")
JOINT_FORCE_SIGNS = np.stack([np.ones(len(SEGMENTS)), _MIRROR_SIGN, _COMPRESSION_SIGN], axis=-1)
