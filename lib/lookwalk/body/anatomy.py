"""The names of segments and joints, how they hang together, and which way each one bends."""

import numpy as np

GRAVITY_M_S2 = 9.80665
SIDES = ("left", "right")
SIDE_SIGN = {"left": 1.0, "right": -1.0}

# Segment: its parent, the joint between them, and +1 if flexion turns it about +Y (left).
_TRUNK = {
    "pelvis": ("", "root", 1),
    "spine": ("pelvis", "lumbar", 1),
    "chest": ("spine", "lower_thoracic", 1),
    "upper_chest": ("chest", "upper_thoracic", 1),
    "neck": ("upper_chest", "lower_neck", 1),
    "head": ("neck", "upper_neck", 1),
}
_LIMBS = {
    "clavicle": ("upper_chest", "collar", 1),
    "upper_arm": ("clavicle", "shoulder", -1),
    "forearm": ("upper_arm", "elbow", -1),
    "hand": ("forearm", "wrist", -1),
    "thigh": ("pelvis", "hip", -1),
    "shank": ("thigh", "knee", 1),
    "foot": ("shank", "ankle", -1),
    "toes": ("foot", "ball", 1),
}
_TREE = _TRUNK | {
    f"{side}_{name}": (parent if parent in _TRUNK else f"{side}_{parent}", f"{side}_{joint}", sign)
    for side in SIDES
    for name, (parent, joint, sign) in _LIMBS.items()
}

SEGMENTS = tuple(_TREE)
JOINTS = tuple(joint for _, joint, _ in _TREE.values())
SEGMENT_INDEX = {name: position for position, name in enumerate(SEGMENTS)}
PARENTS = np.array([SEGMENT_INDEX.get(parent, -1) for parent, _, _ in _TREE.values()])
FEET = ("left_foot", "right_foot")

_FLEXING = np.array([sign for _, _, sign in _TREE.values()], float)
_MIRROR = np.array([-1.0 if name.startswith("right") else 1.0 for name in SEGMENTS])
_HANGING = np.array([-1.0 if name in _TRUNK else 1.0 for name in SEGMENTS])
# Each turns a segment's X, Y and Z into names that mean the same on both sides of the body.
JOINT_ANGLES = ("abduction", "flexion", "external_rotation")
ANGLE_SIGNS = np.stack([_MIRROR, _FLEXING, _MIRROR], axis=-1)
TORQUES = ("abduction", "extension", "external_rotation")
TORQUE_SIGNS = ANGLE_SIGNS * [1, -1, 1]
FORCES = ("forward_shear", "outward_shear", "compression")
FORCE_SIGNS = np.stack([np.ones(len(SEGMENTS)), _MIRROR, -_HANGING], axis=-1)
