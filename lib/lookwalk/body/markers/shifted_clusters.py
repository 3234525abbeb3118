"""Notice a cluster that has turned on its limb, or slid along it, since the static trial.

A cluster carries the static trial's joint markers, and takes them along when it shifts. A limb
that really turns takes the foot with it, and a foot that turns out leaves the limb behind. Only a
cluster that has slipped turns against both the pelvis and the foot.

A cluster on the pelvis or a foot has a neighbour on one side only. Its shift shows where the two
meet: the hip no longer lies a thigh's length from the knee, or the foot parts from the ankle.
"""

from dataclasses import replace
from typing import NamedTuple, NoReturn

import numpy as np

from lookwalk._core.rotations import dot, norm, unit
from lookwalk.body.markers.joint_centres import Leg, Pelvis
from lookwalk.body.markers.rigid_clusters import carry_direction, carry_point
from lookwalk.body.markers.trajectories import (
    MOVING,
    STATIC,
    Trajectories,
    first_available,
    is_seen,
    seen_median,
    seen_quantile,
)
from lookwalk.errors import InputError, warn

# Skin moves a cluster by up to about half of these.
MAX_TURN_DEG = 15.0
MAX_SLIDE_M = 0.035
MAX_HIP_SHIFT_M = 0.025
MAX_ANKLE_SHIFT_M = 0.02
# For each bone, the joints whose markers its cluster carries, with the one at its far end last.
CARRIED_JOINTS = {"thigh": ("knee",), "shank": ("knee", "ankle")}


class ClusterShift(NamedTuple):
    """How far a cluster has moved on its limb since the static trial.

    Attributes
    ----------
    side, bone
        Such as "left" and "thigh".
    turn_deg
        About the bone's long axis.
    slide_m
        Along it.
    """

    side: str
    bone: str
    turn_deg: float
    slide_m: float


def find_shifted_clusters(
    markers: Trajectories, pelvis: Pelvis, legs: dict[str, Leg]
) -> list[ClusterShift]:
    """Find the clusters that carry a static trial's markers, and have shifted since.

    Parameters
    ----------
    markers
        The trial's markers.
    pelvis, legs
        As tracked with all of them.

    Returns
    -------
    list of ClusterShift
        Empty without a static trial.
    """
    shifts = [
        _measure_shift(markers, pelvis, leg, side, bone)
        for side, leg in legs.items()
        for bone in CARRIED_JOINTS
        if _carries_markers(markers, side, bone)
    ]
    return [
        shift for shift in shifts if shift.turn_deg > MAX_TURN_DEG or shift.slide_m > MAX_SLIDE_M
    ]


def without_calibration(markers: Trajectories, shifts: list[ClusterShift]) -> Trajectories:
    """Forget where shifted clusters were in the static trial, with a warning.

    Such a limb is then tracked as in a trial that has no static trial.

    Parameters
    ----------
    markers
        The trial's markers.
    shifts
        From `find_shifted_clusters`.

    Returns
    -------
    Trajectories
        A copy.

    Raises
    ------
    InputError
        If the joint below such a cluster has no marker of its own in motion.
    """
    points = markers.points.copy()
    for shift in shifts:
        joint = CARRIED_JOINTS[shift.bone][-1]
        movement = (
            f"turned by {shift.turn_deg:.0f}°"
            if shift.turn_deg > MAX_TURN_DEG
            else f"slid by {shift.slide_m * 1000:.0f} mm"
        )
        finding = (
            f"the cluster on the {shift.side} {shift.bone} has {movement} since the static trial"
        )
        if not markers.is_worn(f"{shift.side}_{joint}", f"{shift.side}_{joint}_lateral"):
            raise InputError(
                f"{markers.file}: {finding}, and no other marker shows where the {joint} is. Give "
                "a static trial that was recorded with the cluster where it is now."
            )
        warn(f"{markers.name}: {finding}, so it is not used to carry that trial's markers.")
        points[STATIC, markers.columns(f"{shift.side}_{shift.bone}_cluster")] = np.nan
    return replace(markers, points=points)


def check_pelvis_and_foot_clusters(markers: Trajectories, legs: dict[str, Leg]) -> None:
    """Check that a cluster which carries the pelvis's or a foot's landmarks has not shifted.

    Parameters
    ----------
    markers
        The trial's markers.
    legs
        By side, as tracked.

    Raises
    ------
    InputError
        If one has, since nothing else shows where those landmarks are.
    """

    def is_carried(*landmarks: str) -> bool:
        return not markers.carried_columns.isdisjoint(markers.columns(*landmarks))

    for side, leg in legs.items():
        forefoot = f"{side}_{markers.forefoot_landmark(side)}"
        if is_carried(f"{side}_asis") and (shift_m := _hip_shift_m(leg)) > MAX_HIP_SHIFT_M:
            _refuse_shift(markers, "pelvis", f"{side} hip", shift_m)
        if is_carried(f"{side}_heel", forefoot):
            foot = markers.cluster(f"{side}_foot_cluster", f"{side}_heel", forefoot)
            if (shift_m := _ankle_shift_m(leg, foot)) > MAX_ANKLE_SHIFT_M:
                _refuse_shift(markers, f"{side} foot", "ankle", shift_m)


def _hip_shift_m(leg: Leg) -> float:
    """How far the hip has moved along the thigh, towards the knee or away from it."""
    thigh_m = norm(leg.hip - leg.knee)
    return abs(seen_median(thigh_m[MOVING][_is_straighter(leg)]) - thigh_m[STATIC])


def _ankle_shift_m(leg: Leg, foot: np.ndarray) -> float:
    """How far the ankle lies from where the foot's markers would carry the static trial's."""
    standing_ankle = np.full_like(leg.ankle, np.nan)
    standing_ankle[STATIC] = leg.ankle[STATIC]
    # Skin moves to and fro, so the ankle's mean place on the foot is compared.
    mean_ankle = np.where(is_seen(standing_ankle)[:, None], np.nan, leg.ankle)
    return seen_median(norm(carry_point(foot, standing_ankle) - carry_point(foot, mean_ankle)))


def _refuse_shift(markers: Trajectories, bone: str, joint: str, shift_m: float) -> NoReturn:
    """Stop because a cluster no longer puts a joint where its other bone does."""
    raise InputError(
        f"{markers.file}: the cluster on the {bone} has shifted since the static trial, which "
        f"moves the {joint} by {shift_m * 1000:.0f} mm. Give a static trial that was recorded with "
        "the cluster where it is now."
    )


def _is_straighter(leg: Leg) -> np.ndarray:
    """Whether each frame is in the half in which the leg is straightest."""
    reach_m = norm(leg.hip - leg.ankle)[MOVING]
    return reach_m >= seen_quantile(reach_m, 0.5)


def _carries_markers(markers: Trajectories, side: str, bone: str) -> bool:
    """Whether a bone has a cluster, and a joint's marker that only the static trial has."""
    landmarks = [
        f"{side}_{joint}_{aspect}"
        for joint in CARRIED_JOINTS[bone]
        for aspect in ("lateral", "medial")
    ]
    return markers.is_worn(f"{side}_{bone}_cluster") and any(
        is_seen(markers.point(name)[STATIC]) and not markers.is_worn(name) for name in landmarks
    )


def _measure_shift(
    markers: Trajectories, pelvis: Pelvis, leg: Leg, side: str, bone: str
) -> ClusterShift:
    """A cluster's median shift over the half of the frames in which the leg is straightest."""
    is_straighter = _is_straighter(leg)

    def since_static(measure: np.ndarray) -> np.ndarray:
        return measure[MOVING][is_straighter] - measure[STATIC]

    top, bottom = (leg.hip, leg.knee) if bone == "thigh" else (leg.knee, leg.ankle)
    cluster = markers.cluster(f"{side}_{bone}_cluster")
    standing_left = np.full_like(pelvis.left, np.nan)
    standing_left[STATIC] = pelvis.left[STATIC]
    # Fewer than three markers, such as a wand's, show a turn together with the bone's ends.
    with_ends = np.concatenate([cluster, top[:, None], bottom[:, None]], axis=1)
    cluster_left = first_available(
        carry_direction(cluster, standing_left), carry_direction(with_ends, standing_left)
    )
    foot_left = np.cross(leg.knee - leg.ankle, leg.toe - leg.heel)
    against_pelvis, against_foot = (
        seen_median(since_static(_twist_deg(reference, cluster_left, unit(top - bottom))))
        for reference in (pelvis.left, foot_left)
    )
    is_against_both = against_pelvis * against_foot > 0
    turn_deg = min(abs(against_pelvis), abs(against_foot)) if is_against_both else 0.0

    # The hip and the heel are not carried by the cluster, so they stay when it slides.
    anchor = leg.hip if bone == "thigh" else leg.heel
    slides_m = [
        seen_median(since_static(norm(marker - anchor))) for marker in cluster.swapaxes(0, 1)
    ]
    return ClusterShift(side, bone, turn_deg, abs(seen_median(np.array(slides_m))))


def _twist_deg(start: np.ndarray, end: np.ndarray, axis: np.ndarray) -> np.ndarray:
    """The angle about a unit axis from one direction to another."""
    cosine = dot(start, end) - dot(start, axis) * dot(end, axis)
    return np.degrees(np.arctan2(dot(np.cross(start, end), axis), cosine))
