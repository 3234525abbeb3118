"""Settle a trial's marker set, and find its markers there and in a static trial."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

import numpy as np

from lookwalk._io import normalize_name, resolve_data_file
from lookwalk.body.anatomy import SIDES
from lookwalk.body.io.capture import Capture
from lookwalk.body.io.matched_markers import MatchedMarkers, match_markers, seen_markers
from lookwalk.body.io.shipped_sets import RECOGNISED, prefer_shipped_set
from lookwalk.body.io.static_trials import restore_markers, static_pose, uncarried_landmarks
from lookwalk.body.markers.marker_sets import (
    BLANK_LABEL,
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

MAX_LISTED_LABELS = 100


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
        # A command makes a path of every file's name, even that of a set which ships.
        given = Path(marker_set)
        is_shipped = not given.exists() and given.name in shipped_marker_sets()
        path = resolve_data_file(given.name if is_shipped else given, "marker_sets")
        name, landmarks = path.stem, load_marker_set(path)
    else:
        recognition = recognise_landmarks(*_labelled_trajectories(captures))
        name, landmarks = prefer_shipped_set(recognition, captures)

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
    uncarried = uncarried_landmarks(moving, standing)
    if uncarried:
        _refuse_uncarried(uncarried, moving, capture, is_recognised=not marker_set)
    return ChosenMarkers(name, restore_markers(moving, standing), standing)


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


def _refuse_uncarried(
    clusters: dict[RequiredLandmark, str],
    moving: MatchedMarkers,
    capture: Capture,
    *,
    is_recognised: bool,
) -> NoReturn:
    """Stop with the landmarks that were taken off, and that too few markers are left to carry."""
    names = listing((describe_landmark(landmark, moving.marker_set) for landmark in clusters), 12)
    offer = f" {_offer(moving.marker_set, list(clusters.values()))}" if is_recognised else ""
    raise InputError(
        f"{capture.path}: the legs cannot be tracked. Only the static trial has the {names}. To "
        f"carry a landmark, its bone's cluster needs a [list] of {MIN_CLUSTER_MARKERS} markers "
        f"that both files have. The file has {_list_labels(capture)}.{offer}"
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
        # A comment closes it, so that whatever follows in a report does not spoil the YAML.
        f"{draft_marker_set(marker_set, blanks)} # The marker set ends here."
    )
