"""Refuse a trial whose markers carry each other's labels, or whose static trial is another's.

A landmark that the trial lacks gives NaN, which passes every check.
"""

from typing import NoReturn

import numpy as np

from lookwalk._core.rotations import dot, norm, unit
from lookwalk._core.signals import true_runs
from lookwalk.body.anatomy import SIDE_SIGN, SIDES
from lookwalk.body.markers.gap_filling import RIGID_GROUPS
from lookwalk.body.markers.joint_centres import Leg
from lookwalk.body.markers.marker_sets import REARFOOT_LANDMARKS
from lookwalk.body.markers.stray_markers import UPPER_BODY_LANDMARKS, find_jumps
from lookwalk.body.markers.trajectories import (
    MOVING,
    STATIC,
    Trajectories,
    is_seen,
    seen_median,
    seen_quantile,
)
from lookwalk.errors import InputError, listing, warn

# Skin moves a cluster's markers, and stretches a tracked bone, by a few centimetres at most.
MAX_CLUSTER_DEFORMATION_M = 0.06
MAX_BONE_STRETCH_SHARE = 0.3
# A foot is allowed as much as a bone of this length, since noise does not shrink with it.
MIN_BONE_PER_LEG = 0.35
# A trial with a stretched bone is used if it is sound on end for this share, and for this long.
MIN_SOUND_SHARE = 0.6
MIN_SOUND_S = 2.0
# The fault starts before a bone passes the limit, and lasts beyond it.
STRETCH_MARGIN_S = 0.25
MAX_STATIC_CLUSTER_MISFIT_M = 0.03
MAX_STATIC_BONE_MISFIT_M = 0.025
MAX_ACROSS_MIDLINE_M = 0.04
MAX_BELOW_JOINT_M = 0.03
# Where an ankle may lie from the heel's marker at 0 to the toe's at 1. It is usually near 0.3.
ANKLE_ALONG_FOOT_RANGE = (0.0, 0.75)
THIGH_PER_SHANK_RANGE = (0.65, 1.5)
MIN_FOOT_PER_SHANK = 0.2
# In stepping, the distance between the feet varies by more than this, in leg lengths.
MIN_STEPPING_RANGE = 0.3

# Landmarks of which the left one stays on the left.
UNCROSSED_LANDMARKS = (
    "psis",
    "hip",
    "trochanter",
    "knee",
    "knee_lateral",
    "knee_medial",
    "shoulder",
)
# Landmarks that stay as far apart as in standing, whatever the pose.
FIXED_DISTANCES = [("left_asis", "right_asis")] + [
    (f"{side}_{upper}", f"{side}_{lower}")
    for side in SIDES
    for upper, lower in (
        ("asis", "psis"),
        ("hip", "knee"),
        ("hip", "knee_lateral"),
        ("knee", "ankle"),
        ("knee_lateral", "ankle_lateral"),
        ("shank_cluster", "heel"),
        ("heel", "toe"),
    )
]
TRACKED_BONES = (("hip", "knee"), ("knee", "ankle"), ("knee", "heel"), ("heel", "toe"))


def check_labels(markers: Trajectories) -> None:
    """Check that the markers lie as their labels say, in motion and in the static trial.

    Parameters
    ----------
    markers
        The trial's markers, with their spikes blanked.

    Raises
    ------
    InputError
        With the first finding. Jumps above the hips only warn.
    """
    pelvis_left = unit(markers.pelvis_side("left") - markers.pelvis_side("right"))
    _check_jumps(markers)
    # A runner's feet may land across the midline. Legs that move apart are told from each other
    # by the lengths of their bones instead.
    rearfoot = markers.first_worn(*REARFOOT_LANDMARKS)
    left_foot, right_foot = (markers.point(f"{side}_{rearfoot}")[MOVING] for side in SIDES)
    may_cross = feet_pass_each_other(left_foot - right_foot, markers.leg_length_m())
    _check_left_and_right(markers, pelvis_left, UNCROSSED_LANDMARKS)
    if not may_cross:
        _check_left_and_right(markers, pelvis_left, ("ankle", "ankle_lateral", "ankle_medial"))
    for side in SIDES:
        _check_order_along_leg(markers, side)
        _check_ankle_is_over_foot(markers, side)
    mid_pelvis = (markers.pelvis_side("left") + markers.pelvis_side("right")) / 2
    _check_cluster_sides(markers, "thigh", mid_pelvis, pelvis_left)
    mid_feet = (markers.point(f"left_{rearfoot}") + markers.point(f"right_{rearfoot}")) / 2
    for bone in () if may_cross else ("shank", "foot"):
        _check_cluster_sides(markers, bone, mid_feet, pelvis_left)
    for landmarks in RIGID_GROUPS:
        _check_cluster_is_rigid(markers, landmarks)
    for side in SIDES:
        _check_cluster_matches_static(markers, f"{side}_thigh")
        _check_cluster_matches_static(markers, f"{side}_shank")
        knee, ankle = f"{side}_knee_lateral", f"{side}_ankle_lateral"
        _check_cluster_is_between(markers, f"{side}_thigh_cluster", f"{side}_asis", knee)
        _check_cluster_is_between(markers, f"{side}_shank_cluster", knee, ankle)
    _check_bones_match_static(markers)


def frames_with_true_bones(markers: Trajectories, legs: dict[str, Leg], frames: slice) -> slice:
    """Check that the tracked bones of the legs keep their lengths, and are in proportion.

    Exchanged labels stretch a bone in every stride. If most of a long trial is sound on end, the
    rest is a passing fault of the capture, and is cut off with a warning.

    Parameters
    ----------
    markers
        The trial's markers.
    legs
        By side, as tracked.
    frames
        The part of the trial in which they are.

    Returns
    -------
    slice
        The part to use.

    Raises
    ------
    InputError
        With the first time at which a bone is stretched, or with the lengths that are out of
        proportion.
    """
    from scipy.ndimage import minimum_filter1d

    time_s = markers.time_s[frames]
    is_sound = np.ones(len(time_s), bool)
    findings = []
    for side, leg in legs.items():
        usual_m = {}
        for upper, lower in TRACKED_BONES:
            length_m = norm(getattr(leg, upper) - getattr(leg, lower))[frames]
            usual_m[upper, lower] = median_m = float(np.median(length_m))
            scale_m = max(median_m, markers.leg_length_m() * MIN_BONE_PER_LEG)
            is_stretched = np.abs(length_m - median_m) > MAX_BONE_STRETCH_SHARE * scale_m
            is_sound &= ~is_stretched
            if is_stretched.any():
                first = is_stretched.argmax()
                findings.append(
                    f"at {time_s[first]:.2f} s the {side} {upper} and {lower} are "
                    f"{length_m[first]:.2f} m apart, against {median_m:.2f} m as a rule"
                )
        if not findings:
            _check_proportions(markers, side, usual_m)
    if not findings:
        return frames
    is_sound = minimum_filter1d(is_sound, 2 * round(STRETCH_MARGIN_S / markers.step_s) + 1)
    start, stop = max(true_runs(is_sound), key=np.ptp, default=(0, 0))
    if stop - start < max(MIN_SOUND_SHARE * len(time_s), MIN_SOUND_S / markers.step_s):
        _refuse(markers, findings[0])
    span = f"{time_s[start]:.2f}-{time_s[stop - 1]:.2f} s"
    warn(f"{markers.name}: {findings[0]}, so only {span} is used.")
    return frames_with_true_bones(markers, legs, slice(frames.start + start, frames.start + stop))


def feet_pass_each_other(right_to_left: np.ndarray, leg_length: float) -> bool:
    """Tell whether the legs move apart, as in walking, or alike, as in a squat.

    Parameters
    ----------
    right_to_left
        The vector from one foot to the other. Shape (time, 3).
    leg_length
        In the same unit.

    Returns
    -------
    bool
        True if they move apart.
    """
    apart = norm(right_to_left)
    return seen_quantile(apart, 0.95) - seen_quantile(apart, 0.05) > MIN_STEPPING_RANGE * leg_length


def _refuse(markers: Trajectories, finding: str) -> NoReturn:
    """Stop with a finding that points to exchanged labels."""
    raise InputError(f"{markers.file}: {finding}. Labels are probably exchanged.")


def _in_words(landmark: str) -> str:
    """A landmark's name in a message."""
    return landmark.replace("_", " ")


def _check_proportions(
    markers: Trajectories, side: str, lengths_m: dict[tuple[str, str], float]
) -> None:
    """The thigh is about as long as the shank, and the foot is no stub."""
    thigh_m, shank_m = lengths_m["hip", "knee"], lengths_m["knee", "ankle"]
    low, high = THIGH_PER_SHANK_RANGE
    if not low * shank_m < thigh_m < high * shank_m:
        _refuse(markers, f"the {side} thigh is {thigh_m:.2f} m long and its shank {shank_m:.2f} m")
    foot_m = lengths_m["heel", "toe"]
    if foot_m < MIN_FOOT_PER_SHANK * shank_m:
        _refuse(markers, f"the {side} toe is only {foot_m:.2f} m from the heel or the ankle")


def _check_jumps(markers: Trajectories) -> None:
    """Labels that are exchanged during a trial make their markers jump."""
    is_jump = find_jumps(markers)
    jumps = {}
    for column in np.flatnonzero(is_jump.any(axis=0)):
        # The path first bends in the frame before the marker arrives in its new place.
        jump_s = markers.time_s[is_jump[:, column].argmax() + 1]
        jumps[column] = f"{markers.labels[column]} at {jump_s:.2f} s"
    upper_body = markers.columns(*UPPER_BODY_LANDMARKS)
    leg_jumps = [jump for column, jump in jumps.items() if column not in upper_body]
    if leg_jumps:
        _refuse(markers, f"markers jump from one frame to the next ({listing(leg_jumps)})")
    if jumps:
        warn(
            f"{markers.name}: markers jump ({listing(jumps.values())}), which puts "
            "spikes into the estimated ground force."
        )


def _check_left_and_right(
    markers: Trajectories, pelvis_left: np.ndarray, landmarks: tuple[str, ...]
) -> None:
    """Each left landmark lies to the left of its twin."""
    for landmark in landmarks:
        right_to_left = markers.point(f"left_{landmark}") - markers.point(f"right_{landmark}")
        # Medial markers may just pass each other.
        least_m = -MAX_ACROSS_MIDLINE_M if landmark.endswith("_medial") else 0
        if seen_median(dot(right_to_left, pelvis_left)) < least_m:
            _refuse(markers, f"the left {_in_words(landmark)} is on the right")


def _check_order_along_leg(markers: Trajectories, side: str) -> None:
    """The knee lies above the ankle, and the pelvis faces the way the foot points."""
    top = markers.pelvis_side(side)
    knee, ankle = (markers.first_worn(f"{joint}_lateral", joint) for joint in ("knee", "ankle"))
    to_knee_m = norm(top - markers.point(f"{side}_{knee}"))
    to_ankle_m = norm(top - markers.point(f"{side}_{ankle}"))
    # In a deep squat the ankle is the nearer one, so this must hold nearly throughout.
    if seen_quantile(to_knee_m - to_ankle_m, 0.1) > 0:
        _refuse(markers, f"the {side} knee is below the ankle")
    rearfoot = markers.point(f"{side}_{markers.first_worn(*REARFOOT_LANDMARKS)}")
    foot_forward = markers.point(f"{side}_{markers.forefoot_landmark(side)}") - rearfoot
    back_to_front = markers.point(f"{side}_asis") - markers.point(f"{side}_psis")
    if seen_median(dot(back_to_front, foot_forward)) < 0:
        _refuse(markers, f"the {side} PSIS is ahead of the ASIS")


def _check_ankle_is_over_foot(markers: Trajectories, side: str) -> None:
    """An ankle's marker that is exchanged with the heel's or the toe's stays as rigid as before."""
    heel = markers.point(f"{side}_heel")
    foot = markers.point(f"{side}_{markers.forefoot_landmark(side)}") - heel
    low, high = ANKLE_ALONG_FOOT_RANGE
    for landmark in ("ankle", "ankle_lateral", "ankle_medial"):
        from_heel = markers.point(f"{side}_{landmark}") - heel
        along_foot = seen_median(dot(from_heel, unit(foot))) / seen_median(norm(foot))
        if along_foot < low or along_foot > high:
            place = "behind the heel" if along_foot < low else "at the toes"
            _refuse(markers, f"the {side} {_in_words(landmark)} lies {place}")


def _check_cluster_sides(
    markers: Trajectories, bone: str, midline: np.ndarray, pelvis_left: np.ndarray
) -> None:
    """Where both legs move alike, as in a squat, markers that change legs still look rigid."""
    crossed: dict[str, list[str]] = {side: [] for side in SIDES}
    for side, sign in SIDE_SIGN.items():
        for column in markers.columns(f"{side}_{bone}_cluster"):
            outward_m = sign * seen_median(dot(markers.points[:, column] - midline, pelvis_left))
            if outward_m < -MAX_ACROSS_MIDLINE_M:
                crossed[side].append(markers.labels[column])
    if crossed["left"] and crossed["right"]:
        _refuse(markers, f"{listing(crossed['left'] + crossed['right'])} are each on the other leg")


def _check_cluster_is_between(markers: Trajectories, cluster: str, upper: str, lower: str) -> None:
    """A cluster's marker that is exchanged with the joint's below it stays on the same bone."""
    top = markers.point(upper)
    to_joint_m = norm(markers.point(lower) - top)
    for column in markers.columns(cluster):
        below_joint_m = norm(markers.points[:, column] - top) - to_joint_m
        if seen_median(below_joint_m) > MAX_BELOW_JOINT_M:
            _refuse(markers, f"{markers.labels[column]} lies below the {_in_words(lower)}")


def _check_cluster_is_rigid(markers: Trajectories, landmarks: tuple[str, ...]) -> None:
    """A cluster's markers keep their distances to the others on the bone.

    The joints' own markers are checked by the lengths of the bones.
    """
    on_bone = markers.columns(*landmarks)
    moving = markers.points[MOVING]
    variations_m = {}
    for column in markers.columns(*(name for name in landmarks if name.endswith("_cluster"))):
        distances_m = [norm(moving[:, other] - moving[:, column]) for other in on_bone]
        ranges_m = [
            seen_quantile(apart, 0.95) - seen_quantile(apart, 0.05) for apart in distances_m
        ]
        variations_m[column] = np.nan_to_num(ranges_m)
    if any(variation.max() > MAX_CLUSTER_DEFORMATION_M for variation in variations_m.values()):
        loosest = max(variations_m, key=lambda column: variations_m[column].sum())
        partner = on_bone[variations_m[loosest].argmax()]
        _refuse(
            markers,
            f"{markers.labels[loosest]} moves {variations_m[loosest].max() * 1000:.0f} mm against "
            f"{markers.labels[partner]}, which is on the same bone",
        )


def _check_cluster_matches_static(markers: Trajectories, bone: str) -> None:
    """A cluster has the same shape in motion as in the static trial."""
    cluster = markers.cluster(f"{bone}_cluster")
    is_in_both = is_seen(cluster[STATIC]) & is_seen(cluster[MOVING]).any(axis=0)
    for distance_m in norm(np.diff(cluster[:, is_in_both], axis=1)).T:
        misfit_m = abs(seen_median(distance_m[MOVING]) - distance_m[STATIC])
        if misfit_m > MAX_STATIC_CLUSTER_MISFIT_M:
            raise InputError(
                f"{markers.file}: the markers of the {_in_words(bone)} lie "
                f"{misfit_m * 1000:.0f} mm differently in the static trial. It is of another "
                "person or session, or labels are exchanged."
            )


def _check_bones_match_static(markers: Trajectories) -> None:
    """Each bone's length in the static trial lies within its range in motion."""
    for upper, lower in FIXED_DISTANCES:
        # A cluster that carries a landmark has a check of its own.
        if not markers.carried_columns.isdisjoint(markers.columns(lower)):
            continue
        distance_m = norm(markers.point(upper) - markers.point(lower))
        moving_m, static_m = distance_m[MOVING], distance_m[STATIC]
        shortest_m = seen_quantile(moving_m, 0.05) - MAX_STATIC_BONE_MISFIT_M
        longest_m = seen_quantile(moving_m, 0.95) + MAX_STATIC_BONE_MISFIT_M
        if static_m < shortest_m or static_m > longest_m:
            raise InputError(
                f"{markers.file}: from {_in_words(upper)} to {_in_words(lower)} is "
                f"{seen_median(moving_m) * 1000:.0f} mm, but {static_m * 1000:.0f} mm in the "
                "static trial. That is of another person or session, or labels are exchanged."
            )
