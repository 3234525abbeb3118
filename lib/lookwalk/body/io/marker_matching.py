"""Settle a trial's marker set, and find its markers there and in a static trial."""

from collections import Counter
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import NoReturn

import numpy as np

from lookwalk._io import normalize_name, resolve_data_file
from lookwalk.body.anatomy import SIDES
from lookwalk.body.io.capture import Capture
from lookwalk.body.io.matched_markers import MatchedMarkers, match_markers, seen_markers
from lookwalk.body.io.static_trials import restore_markers, static_pose
from lookwalk.body.markers.marker_sets import (
    BLANK_LABEL,
    COPY_MARK,
    FOREFOOT_LANDMARKS,
    MarkerSet,
    RequiredLandmark,
    describe_landmark,
    draft_marker_set,
    load_marker_set,
    missing_landmarks,
    number_copies,
    require_one_person,
    shipped_marker_sets,
)
from lookwalk.body.markers.recognition.label_words import subject_prefixes
from lookwalk.body.markers.recognition.landmark_choice import Recognition, recognise_landmarks
from lookwalk.body.markers.rigid_clusters import MIN_CLUSTER_MARKERS
from lookwalk.errors import InputError, listing, warn

# The name of a marker set that was made from a trial's own labels.
RECOGNISED = "recognised"
# It wins a tie.
COMMONEST_MARKER_SET = "plug_in_gait"
MAX_LISTED_LABELS = 100
# A shipped set is used only if it knows these of a file's landmarks, and agrees on the joints.
_FOOT_AND_PELVIS = [f"{side}_{name}" for side in SIDES for name in ("asis", "heel", "toe")]
_JOINTS = [
    f"{side}_{joint}{aspect}"
    for side in SIDES
    for joint in ("knee", "ankle")
    for aspect in ("", "_lateral", "_medial")
]


@dataclass(frozen=True)
class ChosenMarkers:
    """The markers with which a trial is tracked.

    Attributes
    ----------
    set_name
        The name of their marker set, or `RECOGNISED`.
    moving
        Those of the trial itself.
    static
        Each one's place in the static trial, in metres with Z up. Empty if there is none.
    """

    set_name: str
    moving: MatchedMarkers
    static: dict[str, np.ndarray]


def choose_markers(
    capture: Capture, static: Capture | None, marker_set: str | Path
) -> ChosenMarkers:
    """Find the markers of the legs and the upper body, and check that they are enough.

    Parameters
    ----------
    capture
        The trial's file.
    static
        Its static trial, if it has one.
    marker_set
        The user's own file, or the name of a set that ships. If empty, the labels are recognised.

    Returns
    -------
    ChosenMarkers
        That set's markers in both files.

    Raises
    ------
    InputError
        If a landmark that the legs need is missing, or nobody stands still in the static trial.
    """
    captures = [capture, static] if static else [capture]
    recognition = None
    if marker_set:
        path = resolve_data_file(marker_set, "marker_sets")
        name, landmarks = path.stem, load_marker_set(path)
    else:
        recognition = recognise_landmarks(*_labelled_trajectories(captures))
        name, landmarks = _prefer_shipped_set(recognition, captures)

    matches = [match_markers(file, landmarks) for file in captures]
    for file, matched in zip(captures, matches, strict=True):
        for label in matched.repeated:
            warn(f"{file.path.name}: several markers are labelled {label}; the fullest is used.")
    moving = matches[0]
    missing = missing_landmarks(landmarks, moving.trajectories | matches[-1].trajectories)
    if missing:
        _refuse_missing(missing, name, moving, recognition, captures)
    if recognition and recognition.misplaced and name == RECOGNISED:
        warn(
            f"{capture.path.name}: markers that do not lie where their labels say are left out: "
            f"{listing(recognition.misplaced)}."
        )
    standing = static_pose(static, matches[-1]) if static else {}
    chosen = ChosenMarkers(name, restore_markers(moving, standing), standing)
    _check_static_markers_are_carried(chosen, capture, recognition)
    return chosen


def _labelled_trajectories(captures: list[Capture]) -> list[dict[str, np.ndarray]]:
    """The markers of a trial and of its static trial, if any, by one spelling of each label."""
    files = []
    for capture in captures:
        labels, columns = seen_markers(capture)
        sites_by_prefix = subject_prefixes(labels)
        require_one_person(sites_by_prefix, capture.path)
        prefix = max(sites_by_prefix, key=sites_by_prefix.__getitem__)
        files.append(([label.removeprefix(prefix) for label in labels], columns))
    counts = [Counter(map(normalize_name, labels)) for labels, _ in files]
    shared = {name for count in counts for name in count if count[name] > 1}
    spellings: dict[str, str] = {}
    recordings: list[dict[str, np.ndarray]] = [{}, {}]
    for recording, capture, (labels, columns) in zip(recordings, captures, files, strict=False):
        for label, column in zip(number_copies(labels, shared), columns, strict=True):
            recording[spellings.setdefault(normalize_name(label), label)] = capture.points[
                :, column
            ]
    return recordings


def _prefer_shipped_set(recognition: Recognition, captures: list[Capture]) -> tuple[str, MarkerSet]:
    """The shipped set that matches most labels if it fits, and otherwise the recognised one.

    A shipped set knows what no vocabulary does, such as Plug-in-Gait's modelled axes.
    """
    recognised = recognition.marker_set
    shipped = {
        name: match_markers(captures[0], labels) for name, labels in shipped_marker_sets().items()
    }
    name = max(
        shipped, key=lambda name: (len(shipped[name].trajectories), name == COMMONEST_MARKER_SET)
    )
    moving = shipped[name]
    in_files = moving.trajectories | match_markers(captures[-1], moving.marker_set).trajectories
    present = {
        landmark: labels
        for landmark, labels in moving.marker_set.items()
        if not in_files.keys().isdisjoint(labels)
    }
    is_complete = not missing_landmarks(present, in_files) and all(
        landmark in present for landmark in _FOOT_AND_PELVIS if landmark in recognised
    )
    taken = {normalize_name(label) for labels in present.values() for label in labels}
    misplaced = set(map(normalize_name, recognition.misplaced))
    is_misplaced = any(
        normalize_name(label) in misplaced
        for landmark, labels in present.items()
        if not landmark.endswith(("_axis", "_cluster"))
        for label in labels
    )
    if not is_complete or is_misplaced or _disagree_on_joints(present, recognised):
        return RECOGNISED, recognised
    additions = {
        landmark: labels
        for landmark, labels in recognised.items()
        if landmark not in present
        and not any(part in landmark for part in ("toe", "foot", "pelvis", "sacrum"))
        and taken.isdisjoint(map(normalize_name, labels))
    }
    landmarks = moving.marker_set | additions
    for side, landmark in product(SIDES, FOREFOOT_LANDMARKS):
        # The set's toe marker may have proved to be on the toes, or on an edge of the foot.
        toes = {
            normalize_name(label) for label in present.get(f"{side}_toe", []) if label in in_files
        }
        forefoot = recognised.get(f"{side}_{landmark}", [])
        if (
            toes
            and toes <= set(map(normalize_name, forefoot))
            and (landmark != "toe" or len(toes) < len(forefoot))
        ):
            del landmarks[f"{side}_toe"]
            landmarks[f"{side}_{landmark}"] = forefoot
    return name, landmarks


def _disagree_on_joints(shipped: MarkerSet, recognised: MarkerSet) -> bool:
    """Whether the geometry gives a knee's or an ankle's label another meaning than a set does."""
    meanings = {normalize_name(label): name for name in _JOINTS for label in shipped.get(name, [])}
    for name in _JOINTS:
        for label in recognised.get(name, []):
            in_set = meanings.get(normalize_name(COPY_MARK.sub("", label)), name)
            # Which of a pair is the lateral one does not move the point between them.
            is_of_pair = name in shipped and all(end.count("_") == 2 for end in (name, in_set))
            if in_set != name and not (is_of_pair and not COPY_MARK.search(label)):
                return True
    return False


def _refuse_missing(
    missing: list[RequiredLandmark],
    set_name: str,
    moving: MatchedMarkers,
    recognition: Recognition | None,
    captures: list[Capture],
) -> NoReturn:
    """Stop with the landmarks that are missing, the labels that there are, and a remedy."""
    capture, *static = captures
    names = listing((describe_landmark(landmark, moving.marker_set) for landmark in missing), 12)
    if recognition:
        sentences = [f"No marker was recognised as the {names}."]
        if recognition.misplaced:
            sentences.append(
                "These do not lie where their labels say, and may be exchanged: "
                f"{listing(recognition.misplaced)}."
            )
    else:
        sentences = [f"With the marker set {set_name}, there is no {names}."]
    sentences.append(f"The file has {_list_labels(capture)}.")
    has_clusters = any(moving.labels(f"{side}_shank_cluster") for side in SIDES)
    is_misplaced = bool(recognition and recognition.misplaced)
    if all(landmark.is_joint for landmark in missing) and has_clusters and not is_misplaced:
        sentences.append(
            f"Its static trial has {_list_labels(static[0])}."
            if static
            else "If those markers were taken off for walking, give a static trial that has them."
        )
    if recognition:
        sentences.append(
            _offer(moving.marker_set, [landmark.alternatives[0] for landmark in missing])
        )
    raise InputError(f"{capture.path}: the legs cannot be tracked. {' '.join(sentences)}")


def _check_static_markers_are_carried(
    chosen: ChosenMarkers, capture: Capture, recognition: Recognition | None
) -> None:
    """Refuse a trial that has too few markers to carry a landmark that was taken off."""
    moving = chosen.moving

    def carriers(*landmarks: str) -> int:
        return len(
            chosen.static.keys() & moving.trajectories.keys() & set(moving.labels(*landmarks))
        )

    clusters = {}
    for required in missing_landmarks(moving.marker_set, moving.trajectories):
        side, site, *_ = required.alternatives[0].split("_")
        on_shank = carriers(
            *(f"{side}_{name}" for name in ("shank_cluster", "knee_lateral", "ankle_lateral"))
        )
        on_thigh_with_hip = carriers(f"{side}_thigh_cluster") + 1
        bone, count = {
            "knee": (f"{side}_thigh", max(on_shank, on_thigh_with_hip)),
            "ankle": (f"{side}_shank", on_shank),
            "heel": (f"{side}_foot", 0),
            "toe": (f"{side}_foot", 0),
        }.get(site, ("pelvis", 0))
        if count < MIN_CLUSTER_MARKERS:
            clusters[describe_landmark(required, moving.marker_set)] = f"{bone}_cluster"
    if clusters:
        offer = f" {_offer(moving.marker_set, list(clusters.values()))}" if recognition else ""
        raise InputError(
            f"{capture.path}: the legs cannot be tracked. Only the static trial has the "
            f"{listing(clusters, 12)}, and carrying a landmark takes a list of "
            f"{MIN_CLUSTER_MARKERS} markers on its bone that both files have. "
            f"The file has {_list_labels(capture)}.{offer}"
        )


def _list_labels(capture: Capture) -> str:
    """The labels of a file's markers that are ever seen, as a marker set may name them."""
    labels, _ = seen_markers(capture)
    counts = Counter(map(normalize_name, labels))
    numbered = number_copies(labels, [name for name in counts if counts[name] > 1])
    return listing(numbered, MAX_LISTED_LABELS) or "no markers"


def _offer(marker_set: MarkerSet, blanks: list[str]) -> str:
    """The end of a message, which offers a marker set to complete."""
    return (
        f'To name the markers yourself, put a label in place of each "{BLANK_LABEL}" below, save '
        "the text as a YAML file, and pass that as marker_set.\n"
        + draft_marker_set(marker_set, blanks)
    )
