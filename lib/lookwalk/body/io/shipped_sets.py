"""Prefer a shipped marker set to a recognised one, where the geometry agrees with it.

A shipped set knows what no vocabulary does, such as Plug-in-Gait's modelled axes.
"""

from collections.abc import Iterable
from itertools import product

from lookwalk._core.rotations import norm
from lookwalk._io import normalize_name
from lookwalk.body.anatomy import SIDES
from lookwalk.body.io.capture import Capture
from lookwalk.body.io.matched_markers import MatchedMarkers, match_markers
from lookwalk.body.io.static_trials import uncarried_landmarks
from lookwalk.body.markers.marker_sets import (
    COPY_MARK,
    FOREFOOT_LANDMARKS,
    MarkerSet,
    missing_landmarks,
    shipped_marker_sets,
)
from lookwalk.body.markers.recognition.landmark_choice import Recognition
from lookwalk.body.markers.trajectories import seen_median

# The name of a marker set that was made from a trial's own labels.
RECOGNISED = "recognised"
# It wins a tie.
COMMONEST_MARKER_SET = "plug_in_gait"
MIN_THIGH_PER_SHANK = 0.5
# If a file has one of these under a label that a shipped set lacks, it is not of that set.
_MAIN_LANDMARKS = {f"{side}_{name}" for side in SIDES for name in ("asis", "heel", "toe")}
_JOINT_SIDES = {
    f"{side}_{joint}_{aspect}"
    for side, joint, aspect in product(SIDES, ("knee", "ankle"), ("lateral", "medial"))
}
_JOINTS = _JOINT_SIDES | {f"{side}_{joint}" for side in SIDES for joint in ("knee", "ankle")}


def prefer_shipped_set(recognition: Recognition, captures: list[Capture]) -> tuple[str, MarkerSet]:
    """Take the shipped set that matches most of a trial's labels, if it fits the trial.

    Parameters
    ----------
    recognition
        What was made of the trial's labels.
    captures
        The trial's file, and its static trial if it has one.

    Returns
    -------
    name : str
        The shipped set's, or `RECOGNISED`.
    marker_set : dict
        The shipped set with any further landmarks that were recognised, or else those alone.
    """
    recognised = recognition.marker_set
    matches = {
        name: match_markers(captures[0], labels) for name, labels in shipped_marker_sets().items()
    }
    name = max(
        matches, key=lambda name: (len(matches[name].trajectories), name == COMMONEST_MARKER_SET)
    )
    moving = matches[name]
    standing = match_markers(captures[-1], moving.marker_set).trajectories
    in_files = moving.trajectories | standing
    present = {
        landmark: [label for label in labels if label in in_files]
        for landmark, labels in moving.marker_set.items()
        if not in_files.keys().isdisjoint(labels)
    }
    if (
        missing_landmarks(present, in_files)
        or uncarried_landmarks(moving, standing)
        or _MAIN_LANDMARKS & (recognised.keys() - present.keys())
        or _relies_on(present, recognition.misplaced)
        or _disagree_on_joints(present, recognised)
    ):
        return RECOGNISED, recognised
    shipped = dict(moving.marker_set)
    for side in SIDES:
        if _is_hip_near_knee(moving, side):
            del shipped[f"{side}_hip"], present[f"{side}_hip"]
    return name, _extended(shipped, present, recognised)


def _is_hip_near_knee(moving: MatchedMarkers, side: str) -> bool:
    """Some models' FEP is not the hip, but a point a few centimetres up the femur's axis."""
    hip, knee, ankle = (moving.landmark(f"{side}_{joint}") for joint in ("hip", "knee", "ankle"))
    return seen_median(norm(hip - knee)) < MIN_THIGH_PER_SHANK * seen_median(norm(knee - ankle))


def _spelled_alike(labels: Iterable[str]) -> set[str]:
    """Labels without their case and separators."""
    return set(map(normalize_name, labels))


def _relies_on(marker_set: MarkerSet, labels: list[str]) -> bool:
    """Whether any of some labels is an anatomical landmark of a set."""
    return any(
        _spelled_alike(marker_set[landmark]) & _spelled_alike(labels)
        for landmark in marker_set
        if not landmark.endswith(("_axis", "_cluster"))
    )


def _disagree_on_joints(shipped: MarkerSet, recognised: MarkerSet) -> bool:
    """Whether the geometry gives a knee's or an ankle's label another meaning than a set does."""
    meanings = {normalize_name(label): name for name in _JOINTS for label in shipped.get(name, [])}
    for name in _JOINTS & recognised.keys():
        (label,) = recognised[name]
        in_set = meanings.get(normalize_name(COPY_MARK.sub("", label)), name)
        # Which of a pair is the lateral one does not move the point between them.
        is_of_pair = name in shipped and {name, in_set} <= _JOINT_SIDES
        if in_set != name and (COPY_MARK.search(label) or not is_of_pair):
            return True
    return False


def _extended(shipped: MarkerSet, present: MarkerSet, recognised: MarkerSet) -> MarkerSet:
    """A shipped set, with the joints, clusters and upper body that only recognition found."""
    taken = _spelled_alike(label for labels in present.values() for label in labels)
    extended = shipped | {
        landmark: labels
        for landmark, labels in recognised.items()
        if landmark not in present
        and not any(part in landmark for part in ("toe", "foot", "pelvis", "sacrum"))
        and taken.isdisjoint(_spelled_alike(labels))
    }
    # The set's toe marker may have proved to be on the toes, or on an edge of the foot.
    for side, landmark in product(SIDES, FOREFOOT_LANDMARKS):
        toes = _spelled_alike(present.get(f"{side}_toe", []))
        forefoot = _spelled_alike(recognised.get(f"{side}_{landmark}", []))
        if toes and (toes < forefoot if landmark == "toe" else toes == forefoot):
            del extended[f"{side}_toe"]
            extended[f"{side}_{landmark}"] = recognised[f"{side}_{landmark}"]
    return extended
