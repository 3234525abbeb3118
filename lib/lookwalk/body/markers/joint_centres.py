"""Joint centres and segment axes of the pelvis and the legs, from their markers.

Each comes from the best source that the trial has. Arrays have the shape (time + 1, 3).
"""

from typing import NamedTuple

import numpy as np

from lookwalk._core.rotations import Z, dot, from_axis_angle, norm, rotate, unit
from lookwalk.body.anatomy import SIDE_SIGN
from lookwalk.body.markers.rigid_clusters import carry_direction, carry_point
from lookwalk.body.markers.trajectories import Trajectories, first_available, seen_median

# In standing, the line from the PSIS to the ASIS slopes down by about this much.
PELVIC_TILT_RAD = np.radians(10)
# Our assumptions for a trial with no medial markers: the distance from the lateral marker to the
# joint centre, in leg lengths, and the outward twist of the malleoli against the knee's axis.
KNEE_HALF_WIDTH_PER_LEG = 0.06
ANKLE_HALF_WIDTH_PER_LEG = 0.045
TIBIAL_TORSION_RAD = np.radians(20)
# Also ours: how far outside the foot's long axis each forefoot landmark lies, in leg lengths, and
# how far the hip centres lie apart, as a share of the markers on the greater trochanters.
FOREFOOT_OFFSET_PER_LEG = {"toe": 0.0, "toe_lateral": 0.05, "toe_medial": -0.04}
HIP_SPACING_PER_TROCHANTERS = 0.5
# At this flexion, the plane of a leg shows the knee's axis as well as the foot does.
HINGE_FLEXION_RAD = np.radians(20)


class Pelvis(NamedTuple):
    """The tracked pelvis.

    Attributes
    ----------
    left, up
        Its unit axes, with `up` vertical in standing.
    left_hip, right_hip
        The hip joint centres, in metres.
    """

    left: np.ndarray
    up: np.ndarray
    left_hip: np.ndarray
    right_hip: np.ndarray


class Leg(NamedTuple):
    """A tracked leg.

    Attributes
    ----------
    hip, knee, ankle
        The joint centres, in metres.
    heel, toe
        Two points along the foot, in metres. With no marker on the heel, the first is the ankle.
    thigh_left, shank_left, foot_left
        Each segment's flexion axis, as a unit vector that points to the body's left.
    """

    hip: np.ndarray
    knee: np.ndarray
    ankle: np.ndarray
    heel: np.ndarray
    toe: np.ndarray
    thigh_left: np.ndarray
    shank_left: np.ndarray
    foot_left: np.ndarray


def has_iliac_spines(markers: Trajectories) -> bool:
    """Tell whether a pelvis has markers in front and behind, so that its tilt is measured.

    Parameters
    ----------
    markers
        The trial's markers.

    Returns
    -------
    bool
        Whether both ASIS, and both PSIS or the sacrum, are seen in motion.
    """
    has_back = markers.is_worn("sacrum") or all(map(markers.is_worn, ("left_psis", "right_psis")))
    return has_back and markers.is_worn("left_asis") and markers.is_worn("right_asis")


def track_pelvis(markers: Trajectories) -> Pelvis:
    """Track the pelvis from its anterior and posterior superior iliac spines (ASIS and PSIS).

    Parameters
    ----------
    markers
        The trial's markers, with their gaps filled.

    Returns
    -------
    Pelvis
        With the file's own hip centres if it has them, and else Harrington's. Without the iliac
        spines, it lies between the hips and tilts with the trunk.
    """
    if not has_iliac_spines(markers):
        return _pelvis_between_hips(markers)
    left_asis, right_asis = markers.point("left_asis"), markers.point("right_asis")
    mid_asis = (left_asis + right_asis) / 2
    mid_psis = (markers.point("left_psis") + markers.point("right_psis")) / 2
    back_to_front = mid_asis - first_available(mid_psis, markers.point("sacrum"))
    left = unit(left_asis - right_asis)
    up = unit(np.cross(back_to_front, left))
    forward = np.cross(left, up)

    # The regression of Harrington et al. (2007), who fitted children and adults.
    width_m = seen_median(norm(left_asis - right_asis))
    depth_m = seen_median(dot(back_to_front, forward))
    posterior_m = 0.24 * depth_m + 0.0099
    inferior_m = 0.30 * width_m + 0.0109
    lateral_m = 0.33 * width_m + 0.0073
    mid_hip = mid_asis - posterior_m * forward - inferior_m * up
    return Pelvis(
        left=left,
        up=up * np.cos(PELVIC_TILT_RAD) - forward * np.sin(PELVIC_TILT_RAD),
        left_hip=first_available(markers.point("left_hip"), mid_hip + lateral_m * left),
        right_hip=first_available(markers.point("right_hip"), mid_hip - lateral_m * left),
    )


def _pelvis_between_hips(markers: Trajectories) -> Pelvis:
    """The pelvis of a body that has only hip centres, or markers on the greater trochanters."""
    landmark = markers.first_worn("hip", "trochanter")
    left_side, right_side = markers.point(f"left_{landmark}"), markers.point(f"right_{landmark}")
    mid_hip, half_spacing = (left_side + right_side) / 2, (left_side - right_side) / 2
    if landmark == "trochanter":
        half_spacing *= HIP_SPACING_PER_TROCHANTERS
    left = unit(half_spacing)
    mid_shoulder = (markers.point("left_shoulder") + markers.point("right_shoulder")) / 2
    trunk = first_available(mid_shoulder - mid_hip, markers.point("neck") - mid_hip, 0 * left + Z)
    up = _perpendicular_part(trunk, left)
    return Pelvis(left, up, mid_hip + half_spacing, mid_hip - half_spacing)


def track_leg(markers: Trajectories, side: str, pelvis: Pelvis) -> Leg:
    """Track one leg.

    A knee or an ankle is, in order of preference: the file's own joint centre; midway between the
    lateral and the medial marker; that point of the static trial, carried by a cluster; or a fixed
    share of the leg's length inwards from the lateral marker.

    Parameters
    ----------
    markers
        The trial's markers, with their gaps filled.
    side
        "left" or "right".
    pelvis
        From `track_pelvis`.

    Returns
    -------
    Leg
        NaN in the frames in which it cannot be tracked.
    """

    def point(landmark: str) -> np.ndarray:
        return markers.point(f"{side}_{landmark}")

    def cluster(*landmarks: str) -> np.ndarray:
        return markers.cluster(*(f"{side}_{landmark}" for landmark in landmarks))

    def flexion_axis(bone: str, *estimates: np.ndarray) -> np.ndarray:
        axis = unit(first_available(markers.axis(f"{side}_{bone}_axis"), *estimates))
        return axis * np.sign(seen_median(dot(axis, pelvis.left)))

    sign = SIDE_SIGN[side]
    leg_length_m = markers.leg_length_m(side)
    hip = pelvis.left_hip if side == "left" else pelvis.right_hip
    thigh = np.concatenate([hip[:, None], cluster("thigh_cluster", "knee_lateral")], axis=1)
    shank = cluster("shank_cluster", "knee_lateral", "ankle_lateral")

    lateral_epicondyle, medial_epicondyle = point("knee_lateral"), point("knee_medial")
    knee_axis = lateral_epicondyle - medial_epicondyle
    forefoot = markers.forefoot_landmark(side)
    unmarked_axis = pelvis.left
    if not markers.is_worn(f"{side}_knee_lateral"):
        hinge = _hinge_axis(hip, point("knee"), point("ankle"), point(forefoot))
        unmarked_axis = first_available(hinge, pelvis.left)
    # The knee is nearly a hinge, so the shank can carry its axis for a thigh that cannot.
    axis_by_shank = carry_direction(shank, knee_axis)
    thigh_left = flexion_axis(
        "thigh",
        carry_direction(thigh, knee_axis),
        knee_axis,
        axis_by_shank,
        carry_direction(thigh, unmarked_axis),
        unmarked_axis,
    )
    mid_epicondyle = (lateral_epicondyle + medial_epicondyle) / 2
    knee_by_thigh = carry_point(thigh, mid_epicondyle)
    knee_by_shank = carry_point(shank, mid_epicondyle)
    knee_inward = -sign * _perpendicular_part(thigh_left, hip - lateral_epicondyle)
    knee = first_available(
        point("knee"),
        mid_epicondyle,
        (knee_by_thigh + knee_by_shank) / 2,
        knee_by_thigh,
        knee_by_shank,
        lateral_epicondyle + KNEE_HALF_WIDTH_PER_LEG * leg_length_m * knee_inward,
    )

    shank_left = flexion_axis(
        "shank", axis_by_shank, carry_direction(shank, thigh_left), thigh_left
    )
    lateral_malleolus = point("ankle_lateral")
    mid_malleolus = (lateral_malleolus + point("ankle_medial")) / 2
    shank_up = unit(knee - lateral_malleolus)
    tibial_torsion = from_axis_angle(shank_up, sign * TIBIAL_TORSION_RAD)
    ankle_inward = rotate(tibial_torsion, -sign * _perpendicular_part(shank_left, shank_up))
    ankle = first_available(
        point("ankle"),
        mid_malleolus,
        carry_point(shank, mid_malleolus),
        lateral_malleolus + ANKLE_HALF_WIDTH_PER_LEG * leg_length_m * ankle_inward,
    )

    foot_left = flexion_axis("foot", shank_left)
    heel = point("heel") if markers.is_worn(f"{side}_heel") else ankle
    toe = point(forefoot)
    if forefoot != "toe":
        offset_m = FOREFOOT_OFFSET_PER_LEG[forefoot] * leg_length_m
        toe = toe - _offset_from_axis(toe - heel, sign * foot_left, offset_m)
    return Leg(hip, knee, ankle, heel, toe, thigh_left, shank_left, foot_left)


def _hinge_axis(
    hip: np.ndarray, knee: np.ndarray, ankle: np.ndarray, toe: np.ndarray
) -> np.ndarray:
    """A knee's axis from joint centres: square to the leg when it is bent, and else to the foot."""
    shank_up = unit(knee - ankle)
    square_to_foot = unit(np.cross(shank_up, toe - ankle))
    bend = np.cross(unit(hip - knee), shank_up)
    # Signed, so that an overextended knee does not turn the axis round.
    flexion_sine = dot(bend, square_to_foot)[:, None]
    return unit(square_to_foot + bend * flexion_sine / np.sin(HINGE_FLEXION_RAD) ** 2)


def _offset_from_axis(to_marker: np.ndarray, outward: np.ndarray, offset_m: float) -> np.ndarray:
    """The vector from a foot's long axis to a marker that lies a known way outside that axis."""
    along_marker = unit(to_marker)
    across = _perpendicular_part(outward, to_marker)
    sine = offset_m / seen_median(norm(to_marker))
    return offset_m * (sine * along_marker + np.sqrt(max(1 - sine**2, 0)) * across)


def _perpendicular_part(direction: np.ndarray, bone: np.ndarray) -> np.ndarray:
    """The unit vector nearest to a direction that is at right angles to a bone."""
    along_bone = unit(bone)
    return unit(direction - dot(direction, along_bone)[:, None] * along_bone)
