"""Catch markers that carry another marker's label."""

from pathlib import Path

import numpy as np

from lookwalk._core.rotations import dot, norm, unit
from lookwalk.body.anatomy import SIDE_SIGN, SIDES
from lookwalk.body.markers.gaps import RIGID_GROUPS
from lookwalk.body.markers.markers import Markers, known, typical
from lookwalk.body.markers.strays import find_jumps
from lookwalk.errors import InputError, listing, warn

PAIRED = ("psis", "hip", "knee", "knee_lateral", "ankle", "ankle_lateral", "shoulder")
UPPER_BODY = ("head", "neck", *(f"{s}_{x}" for s in SIDES for x in ("shoulder", "elbow", "wrist")))
# Skin moves a cluster's markers, and stretches a tracked bone, by a few centimetres at most.
CLUSTER_MISFIT_M, BONE_STRETCH = 0.03, 0.3
CLUSTER_PLAY_M, STATIC_MISFIT_M = 0.06, 0.025
ACROSS_MIDLINE_M, BELOW_JOINT_M = 0.04, 0.03
# Landmarks that stay as far apart as in standing, whatever the pose.
BONES = [
    ("left_asis", "right_asis"),
    *(
        (f"{side}_{upper}", f"{side}_{lower}")
        for side in SIDES
        for upper, lower in (
            *(("asis", "psis"), ("hip", "knee"), ("hip", "knee_lateral"), ("knee", "ankle")),
            *(("knee_lateral", "ankle_lateral"), ("shank_cluster", "heel"), ("heel", "toe")),
        )
    ),
]


def check_markers(markers: Markers) -> None:
    _check_jumps(markers)
    left = unit(markers.point("left_asis") - markers.point("right_asis"))
    for name in PAIRED:
        if typical(dot(markers.point(f"left_{name}") - markers.point(f"right_{name}"), left)) < 0:
            _refuse(markers, f"the left {name.replace('_', ' ')} is on the right")
    for side in SIDES:
        asis, knee, ankle = (
            markers.point(f"{side}_{name}") for name in ("asis", "knee_lateral", "ankle_lateral")
        )
        if typical(norm(asis - knee) - norm(asis - ankle), 0.1) > 0:
            _refuse(markers, f"the {side} knee is below the ankle")
        forward = markers.point(f"{side}_toe") - markers.point(f"{side}_heel")
        if typical(dot(asis - markers.point(f"{side}_psis"), forward)) < 0:
            _refuse(markers, f"the {side} PSIS is ahead of the ASIS")
    for bone, level in (("thigh", "asis"), ("shank", "heel"), ("foot", "heel")):
        _check_sides(markers, bone, level, left)
    for group in RIGID_GROUPS:
        if group[0] not in UPPER_BODY:
            _check_rigid(markers, group)
    for side in SIDES:
        for bone in ("thigh", "shank"):
            _check_static(markers, f"{side}_{bone}")
        _check_order(markers, f"{side}_thigh_cluster", f"{side}_asis", f"{side}_knee_lateral")
        _check_order(
            markers, f"{side}_shank_cluster", f"{side}_knee_lateral", f"{side}_ankle_lateral"
        )
    _check_static_bones(markers)


def check_bones(markers: Markers, points: dict[str, np.ndarray], time_s: np.ndarray) -> None:
    for side in SIDES:
        for upper, lower in (("hip", "knee"), ("knee", "ankle"), ("knee", "heel"), ("heel", "toe")):
            length = norm(points[f"{side}_{upper}"] - points[f"{side}_{lower}"])
            if (strays := np.abs(length / np.median(length) - 1) > BONE_STRETCH).any():
                _refuse(
                    markers,
                    f"at {time_s[strays][0]:.2f} s the {side} {upper} and {lower} are "
                    f"{length[strays][0]:.2f} m apart, against {np.median(length):.2f} m as a rule",
                )


def _refuse(markers: Markers, finding: str) -> None:
    raise InputError(f"{markers.name}: {finding}. Labels are probably exchanged.")


def _check_jumps(markers: Markers) -> None:
    jumps = find_jumps(markers)[1]
    found = {
        column: f"{markers.labels[column]} at {markers.time_s[1 + jumps[:, column].argmax()]:.2f} s"
        for column in np.flatnonzero(jumps.any(axis=0))
    }
    if legs := [text for at, text in found.items() if at not in markers.columns(*UPPER_BODY)]:
        _refuse(markers, f"markers jump from one frame to the next ({listing(legs)})")
    if found:
        warn(
            f"{Path(markers.name).name}: markers jump ({listing(found.values())}), which puts "
            "spikes into the estimated ground force."
        )


def _check_sides(markers: Markers, bone: str, level: str, left: np.ndarray) -> None:
    """Where both legs move alike, as in a squat, exchanged markers still look rigid."""
    middle = (markers.point(f"left_{level}") + markers.point(f"right_{level}")) / 2
    across = [
        [
            markers.labels[column]
            for column in markers.columns(f"{side}_{bone}_cluster")
            if sign * typical(dot(markers.points[:, column] - middle, left)) < -ACROSS_MIDLINE_M
        ]
        for side, sign in SIDE_SIGN.items()
    ]
    if all(across):
        _refuse(markers, f"{listing(across[0] + across[1])} are each on the other leg")


def _check_order(markers: Markers, cluster: str, upper: str, lower: str) -> None:
    """A cluster's marker that is exchanged with the joint's below it stays on the same bone."""
    top = markers.point(upper)
    for column in markers.columns(cluster):
        beyond = norm(markers.points[:, column] - top) - norm(markers.point(lower) - top)
        if typical(beyond) > BELOW_JOINT_M:
            _refuse(markers, f"{markers.labels[column]} lies below the {lower.replace('_', ' ')}")


def _check_rigid(markers: Markers, group: tuple[str, ...]) -> None:
    """The clusters' markers only. The joints' own are checked by the lengths of the bones."""
    columns = markers.columns(*group)
    plays = {}
    for column in markers.columns(*(name for name in group if name.endswith("_cluster"))):
        apart = norm(markers.points[:-1, columns] - markers.points[:-1, [column]])
        play = np.array([typical(each, 0.95) - typical(each, 0.05) for each in apart.T])
        plays[column] = np.nan_to_num(play)
    if any(play.max() > CLUSTER_PLAY_M for play in plays.values()):
        column = max(plays, key=lambda each: plays[each].sum())
        _refuse(
            markers,
            f"{markers.labels[column]} moves {plays[column].max() * 1000:.0f} mm against "
            f"{markers.labels[columns[plays[column].argmax()]]}, which is on the same bone",
        )


def _check_static_bones(markers: Markers) -> None:
    for upper, lower in BONES:
        apart = norm(markers.point(upper) - markers.point(lower))
        least, usual, most = (typical(apart[:-1], share) for share in (0.05, 0.5, 0.95))
        if apart[-1] < least - STATIC_MISFIT_M or apart[-1] > most + STATIC_MISFIT_M:
            raise InputError(
                f"{markers.name}: from {upper.replace('_', ' ')} to {lower.replace('_', ' ')} is "
                f"{usual * 1000:.0f} mm, but {apart[-1] * 1000:.0f} mm in the static trial. That "
                "is of another person or session, or labels are exchanged."
            )


def _check_static(markers: Markers, bone: str) -> None:
    cluster = markers.cluster(f"{bone}_cluster")
    cluster = cluster[:, known(cluster[-1]) & known(cluster[:-1]).any(axis=0)]
    for column in range(1, cluster.shape[1]):
        apart = norm(cluster[:, column] - cluster[:, column - 1])
        if (misfit := abs(typical(apart[:-1]) - apart[-1])) > CLUSTER_MISFIT_M:
            raise InputError(
                f"{markers.name}: the markers of the {bone.replace('_', ' ')} lie "
                f"{misfit * 1000:.0f} mm differently in the static trial. It is of another person "
                "or session, or labels are exchanged."
            )
