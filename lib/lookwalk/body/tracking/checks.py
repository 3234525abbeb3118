"""Catch markers that carry another marker's label."""

from pathlib import Path

import numpy as np

from lookwalk.body.anatomy import SIDES
from lookwalk.body.tracking.markers import Markers, known, typical
from lookwalk.errors import InputError, listing, warn
from lookwalk.rotations import dot, norm, unit

PAIRED = ("psis", "hip", "knee", "knee_lateral", "ankle", "ankle_lateral", "shoulder")
UPPER_BODY = ("head", "neck", *(f"{s}_{x}" for s in SIDES for x in ("shoulder", "elbow", "wrist")))
# No marker leaves its path by more than noise and a sprinter's foot strike can explain.
JUMP_M, HARDEST_M_S2 = 0.06, 300.0
# Skin moves a cluster's markers, and stretches a tracked bone, by a few centimetres at most.
CLUSTER_MISFIT_M, BONE_STRETCH = 0.03, 0.3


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
        for bone in ("thigh", "shank"):
            _check_static(markers, f"{side}_{bone}")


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
    step_s = markers.time_s[1] - markers.time_s[0]
    jumps = norm(np.diff(markers.points[:-1], 2, axis=0)) > JUMP_M + HARDEST_M_S2 * step_s**2
    found = {
        column: f"{markers.labels[column]} at {markers.time_s[2 + jumps[:, column].argmax()]:.2f} s"
        for column in np.flatnonzero(jumps.any(axis=0))
    }
    if legs := [text for at, text in found.items() if at not in markers.columns(*UPPER_BODY)]:
        _refuse(markers, f"markers jump from one frame to the next ({listing(legs)})")
    if found:
        warn(
            f"{Path(markers.name).name}: markers jump ({listing(found.values())}), which puts "
            "spikes into the estimated ground force."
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
