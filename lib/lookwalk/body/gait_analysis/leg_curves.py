"""Each leg's angles, moments and powers over time, in the conventions of clinical gait analysis.

Angles are Cardan angles of the distal segment on the proximal one, in the sequence flexion,
adduction, internal rotation. Moments are internal, and in the distal segment's axes. Every name
has the same meaning on both sides of the body.
"""

import numpy as np
import xarray as xr

from lookwalk._core import rotations
from lookwalk._core.rotations import X, Y, Z, dot, rotate
from lookwalk.body.anatomy import (
    FOOT_INDICES,
    JOINT_TORQUES,
    JOINTS,
    LEG_JOINTS,
    PARENTS,
    ROOT,
    SEGMENT_INDEX,
    SIDE_SIGN,
    SIDES,
)
from lookwalk.body.kinematics import joint_angles
from lookwalk.body.markers.joint_centres import PELVIC_TILT_RAD
from lookwalk.body.motion import segment_poses, with_rates
from lookwalk.body.newton_euler import to_anatomical

# Each angle's joint, its name in `joint_angles`, and the sign between the two.
JOINT_ANGLE_SOURCES = {
    "hip_flexion_deg": ("hip", "flexion", 1),
    "hip_adduction_deg": ("hip", "abduction", -1),
    "hip_rotation_deg": ("hip", "external_rotation", -1),
    "knee_flexion_deg": ("knee", "flexion", 1),
    "knee_adduction_deg": ("knee", "abduction", -1),
    "knee_rotation_deg": ("knee", "external_rotation", -1),
}
PROGRESSION_ANGLES = ["pelvis_rotation_deg", "foot_progression_deg"]
ANGLES = [
    "pelvis_tilt_deg",
    "pelvis_obliquity_deg",
    "pelvis_rotation_deg",
    *JOINT_ANGLE_SOURCES,
    "ankle_dorsiflexion_deg",
    "foot_progression_deg",
]
MOMENTS = [
    f"{joint}_{plane}_nm_per_kg"
    for joint in LEG_JOINTS
    for plane in ("extension", "abduction", "external_rotation")
]
POWERS = [f"{joint}_power_w_per_kg" for joint in LEG_JOINTS]
GROUND_FORCES = ["ground_vertical_bw", "ground_forward_bw", "ground_sideways_bw"]
LOADS = [*MOMENTS, *POWERS, *GROUND_FORCES]

# The angles that rest on a segment's rotation about its long axis.
NEEDS_AXIAL_ROTATION = {
    "thigh": ["hip_rotation_deg", "knee_adduction_deg", "knee_rotation_deg"],
    "shank": ["knee_rotation_deg"],
}
# No tracked segment keeps its flexion axis as near as this to its parent's, in radians.
BORROWED_AXIS_TOLERANCE = 1e-6
SIDE_SIGNS = np.array([SIDE_SIGN[side] for side in SIDES])


def leg_angles(motion: xr.Dataset, raw: xr.Dataset, *, has_spines: bool = True) -> xr.DataArray:
    """Measure the angles of the pelvis and the legs that do not depend on the way one walks.

    The pelvis has the axes of its iliac spines, so that a standing person has some anterior tilt
    and as much hip flexion. Its tilt and obliquity come after its rotation about the vertical,
    and so hold in a turn too. Dorsiflexion is that of the foot's long axis in the shank's sagittal
    plane, since a heel and a toe marker do not show the foot's roll.

    Parameters
    ----------
    motion
        The filtered motion.
    raw
        The same from `fit_body`, which shows the rotations that no markers measured.
    has_spines
        Whether the iliac spines have markers. If not, the pelvis follows the trunk: its tilt is
        unknown, and the hip's flexion assumes the usual tilt of the pelvis under the trunk.

    Returns
    -------
    xarray.DataArray
        In degrees, by time, side and quantity. An angle that the markers do not determine is NaN.
    """
    rotation = segment_poses(motion).rotation.copy()
    standing_tilt = rotations.from_axis_angle(Y, PELVIC_TILT_RAD)
    rotation[:, ROOT] = rotations.multiply(rotation[:, ROOT], standing_tilt)
    angles = joint_angles(motion.assign(rotation=motion["rotation"].copy(data=rotation)))
    forward_z, left_z, up_z = rotate(rotations.invert(rotation[:, ROOT]), Z).T
    tilt_deg = np.degrees(np.arctan2(-forward_z, up_z))
    curves = {
        "pelvis_tilt_deg": np.outer(tilt_deg, np.full(len(SIDES), 1 if has_spines else np.nan)),
        "pelvis_obliquity_deg": np.outer(np.degrees(np.arcsin(left_z)), SIDE_SIGNS),
    }
    for quantity, (joint, angle, sign) in JOINT_ANGLE_SOURCES.items():
        curves[quantity] = sign * angles[angle].to_numpy()[:, _both_sides(joint)]
    feet = _both_sides("ankle")
    foot_axis = rotate(rotations.invert(rotation[:, PARENTS[feet]]), rotate(rotation[:, feet], X))
    curves["ankle_dorsiflexion_deg"] = np.degrees(np.arctan2(foot_axis[..., 2], foot_axis[..., 0]))
    for bone, quantities in NEEDS_AXIAL_ROTATION.items():
        is_unmeasured = [_has_borrowed_axis(raw, f"{side}_{bone}") for side in SIDES]
        for quantity in quantities:
            curves[quantity][:, is_unmeasured] = np.nan
    return _by_side(motion, curves)


def progression_angles(rotation: np.ndarray, foot: int, forward: np.ndarray) -> np.ndarray:
    """Measure how far the pelvis and a foot are turned inwards from the line of progression.

    Parameters
    ----------
    rotation
        Every segment's, of shape (time, segment, 4).
    foot
        0 for left, and 1 for right.
    forward
        The line of progression, as a horizontal unit vector.

    Returns
    -------
    numpy.ndarray
        The `PROGRESSION_ANGLES` in degrees, of shape (time, 2). The foot's is the angle of its long
        axis out of the vertical plane of progression.
    """
    inward = -SIDE_SIGNS[foot] * np.cross(Z, forward)
    to_own_hip = SIDE_SIGNS[foot] * rotate(rotation[:, ROOT], Y)
    pelvis_rad = np.arctan2(to_own_hip @ forward, -to_own_hip @ inward)
    foot_rad = np.arcsin(rotate(rotation[:, FOOT_INDICES[foot]], X) @ inward)
    return np.degrees(np.stack([pelvis_rad, foot_rad], axis=1))


def leg_loads(skeleton: xr.Dataset, motion: xr.Dataset, loads: xr.Dataset) -> xr.DataArray:
    """Give the moments and powers of the hips, knees and ankles, per kilogram of body mass.

    A joint's power is the scalar product of its moment and the angular velocity of the distal
    segment relative to the proximal one. It is positive when the muscles generate energy.

    Parameters
    ----------
    skeleton, motion
        The body and its filtered motion.
    loads
        From `inverse_dynamics`.

    Returns
    -------
    xarray.DataArray
        The `MOMENTS` in N·m/kg and the `POWERS` in W/kg, by time, side and quantity.
    """
    anatomical = to_anatomical(loads, motion)
    angular_velocity = with_rates(motion)["angular_velocity"].to_numpy()
    curves = {}
    for joint in LEG_JOINTS:
        joints = _both_sides(joint)
        for plane in JOINT_TORQUES:
            curves[f"{joint}_{plane}_nm_per_kg"] = anatomical[plane].to_numpy()[:, joints]
        relative_rad_s = angular_velocity[:, joints] - angular_velocity[:, PARENTS[joints]]
        torque_nm = loads["torque"].to_numpy()[:, joints]
        curves[f"{joint}_power_w_per_kg"] = dot(torque_nm, relative_rad_s)
    per_kg = {quantity: curves[quantity] / skeleton.mass_kg for quantity in [*MOMENTS, *POWERS]}
    return _by_side(motion, per_kg)


def _both_sides(joint: str) -> list[int]:
    """The indices of a left and a right joint, which are also those of their distal segments."""
    return [JOINTS.index(f"{side}_{joint}") for side in SIDES]


def _has_borrowed_axis(raw: xr.Dataset, segment: str) -> bool:
    """Whether a segment with too few markers took its flexion axis from its parent."""
    rotation = segment_poses(raw).rotation
    index = SEGMENT_INDEX[segment]
    twist = dot(rotate(rotation[:, index], X), rotate(rotation[:, PARENTS[index]], Y))
    return bool(np.abs(twist).max() < BORROWED_AXIS_TOLERANCE)


def _by_side(motion: xr.Dataset, curves: dict[str, np.ndarray]) -> xr.DataArray:
    """Label curves of the shape (time, side)."""
    coords = {"time": motion["time"], "side": list(SIDES), "quantity": list(curves)}
    return xr.DataArray(np.stack(list(curves.values()), axis=-1), coords, list(coords))
