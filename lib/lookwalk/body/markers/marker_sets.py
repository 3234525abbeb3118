"""Marker sets: which of a file's labels stand for which anatomical landmark."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

from lookwalk._core.bundled import bundled
from lookwalk._io import normalize_name, read_yaml
from lookwalk.body.anatomy import SIDES
from lookwalk.errors import InputError, listing, require_choice

# For each landmark, such as left_heel, the labels of the markers whose middle it is.
MarkerSet = dict[str, list[str]]

CENTRE_LANDMARKS = ("sacrum", "neck", "head", "pelvis_cluster")
PAIRED_LANDMARKS = (
    "asis",
    "psis",
    "hip",
    "knee",
    "knee_lateral",
    "knee_medial",
    "ankle",
    "ankle_lateral",
    "ankle_medial",
    "heel",
    "toe",
    "shoulder",
    "elbow",
    "wrist",
    "thigh_cluster",
    "shank_cluster",
    "foot_cluster",
    "thigh_axis",
    "shank_axis",
    "foot_axis",
)
SECTIONS = {"centre": CENTRE_LANDMARKS, "left": PAIRED_LANDMARKS, "right": PAIRED_LANDMARKS}

# A prefix is another person's if it has this many of the set's labels, and this share of as many
# as the fullest prefix.
MIN_LABELS_OF_PERSON = 8
MIN_LABEL_SHARE_OF_PERSON = 0.8


class RequiredLandmark(NamedTuple):
    """A place that must be marked for a leg to be tracked.

    Attributes
    ----------
    alternatives
        The landmarks of which one is enough.
    is_needed_in_motion
        Whether a static trial cannot stand in for it.
    is_joint
        Whether it is a knee or an ankle, whose markers may be taken off for walking.
    """

    alternatives: tuple[str, ...]
    is_needed_in_motion: bool = False
    is_joint: bool = False


REQUIRED_LANDMARKS = [
    required
    for side in SIDES
    for required in (
        RequiredLandmark((f"{side}_asis",), is_needed_in_motion=True),
        RequiredLandmark(("sacrum", f"{side}_psis")),
        RequiredLandmark((f"{side}_heel",), is_needed_in_motion=True),
        RequiredLandmark((f"{side}_toe",), is_needed_in_motion=True),
        RequiredLandmark((f"{side}_knee", f"{side}_knee_lateral"), is_joint=True),
        RequiredLandmark((f"{side}_ankle", f"{side}_ankle_lateral"), is_joint=True),
    )
]


def load_marker_set(path: Path) -> MarkerSet:
    """Read a marker set from a YAML file.

    Parameters
    ----------
    path
        A file with the sections centre, left and right, of lines such as `heel: LHEE`.

    Returns
    -------
    dict
        The labels of each landmark.

    Raises
    ------
    InputError
        If a name is unknown, or a landmark that the legs need is missing.
    """
    marker_set = {}
    for section, entries in read_yaml(path, "marker set").items():
        require_choice(f"{path}: a section", section, SECTIONS)
        if not isinstance(entries, dict):
            raise InputError(f"{path}: {section} holds lines of landmark: label.")
        for name, entry in entries.items():
            require_choice(f"{path}: a landmark in {section}", name, SECTIONS[section])
            landmark = name if section == "centre" else f"{section}_{name}"
            marker_set[landmark] = _labels_in(entry, name, f"{path}: {section} {name}")
    unnamed = [
        " or ".join(required.alternatives)
        for required in REQUIRED_LANDMARKS
        if marker_set.keys().isdisjoint(required.alternatives)
    ]
    if unnamed:
        raise InputError(f"{path}: the marker set must name {listing(dict.fromkeys(unnamed), 12)}.")
    return marker_set


def _labels_in(entry: Any, name: str, where: str) -> list[str]:
    """The checked labels of one line of a marker set."""
    labels = entry if isinstance(entry, list) else [entry]
    if not (labels and all(isinstance(label, str) and normalize_name(label) for label in labels)):
        raise InputError(f"{where} takes a label, or [a, list] of them.")
    if name.endswith("_axis") and len(labels) != 2:
        raise InputError(f"{where} takes two labels along the axis.")
    return labels


def candidate_marker_sets(path: str | Path = "") -> dict[str, MarkerSet]:
    """Load the user's own marker set, or else all those that ship.

    Parameters
    ----------
    path
        The user's YAML file, or empty.

    Returns
    -------
    dict
        Each set, by the stem of its file.
    """
    files = [Path(path)] if path else sorted(bundled("data", "marker_sets").glob("*.yaml"))
    return {file.stem: load_marker_set(file) for file in files}


def match_labels(labels: list[str], marker_set: MarkerSet, path: Path) -> dict[str, list[int]]:
    """Find a set's labels in a file, whatever their case, separators and subject's prefix.

    Parameters
    ----------
    labels
        The file's labels.
    marker_set
        The set to look for.
    path
        The file, for messages.

    Returns
    -------
    dict
        For each of the set's labels that is there, its positions in `labels`.

    Raises
    ------
    InputError
        If the file holds several people.
    """
    set_labels = {normalize_name(label): label for group in marker_set.values() for label in group}
    by_prefix: dict[str, dict[str, list[int]]] = {"": {}}
    for position, label in enumerate(labels):
        prefix_ends = [0, *(separator.end() for separator in re.finditer(r"[\W_]+", label))]
        for end in prefix_ends:
            set_label = set_labels.get(normalize_name(label[end:]))
            if set_label:
                by_prefix.setdefault(label[:end], {}).setdefault(set_label, []).append(position)
                break
    fullest = max(by_prefix.values(), key=len)
    min_labels = max(len(fullest) * MIN_LABEL_SHARE_OF_PERSON, MIN_LABELS_OF_PERSON)
    people = [prefix for prefix, matches in by_prefix.items() if len(matches) >= min_labels]
    if len(people) > 1:
        raise InputError(
            f"{path}: it holds several people, with the prefixes {listing(map(repr, people))}. "
            "Export one, or write the prefix into a marker set of your own."
        )
    return by_prefix[""] | fullest


def missing_landmarks(marker_set: MarkerSet, labels: Collection[str]) -> list[RequiredLandmark]:
    """Find the required landmarks that have none of their markers.

    Parameters
    ----------
    marker_set
        The set in use.
    labels
        Those of its labels that a trial has.

    Returns
    -------
    list of RequiredLandmark
        Empty if both legs can be tracked.
    """
    return [
        required
        for required in REQUIRED_LANDMARKS
        if not any(label in labels for label in _labels_for(required, marker_set))
    ]


def describe_landmark(required: RequiredLandmark, marker_set: MarkerSet) -> str:
    """Name a landmark for a message, with the labels that would do for it.

    Parameters
    ----------
    required
        The landmark.
    marker_set
        The set in use.

    Returns
    -------
    str
        Such as "left knee (LFEO or LKNE)".
    """
    name = required.alternatives[0].replace("_", " ")
    return f"{name} ({' or '.join(_labels_for(required, marker_set))})"


def _labels_for(required: RequiredLandmark, marker_set: MarkerSet) -> list[str]:
    """Every label that would do for a required landmark."""
    return [label for name in required.alternatives for label in marker_set.get(name, [])]
