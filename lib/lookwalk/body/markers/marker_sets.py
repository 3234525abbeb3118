"""Marker sets: which of a file's labels stand for which anatomical landmark."""

import json
import re
from collections import Counter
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
    "trochanter",
    "knee",
    "knee_lateral",
    "knee_medial",
    "ankle",
    "ankle_lateral",
    "ankle_medial",
    "heel",
    "toe",
    "toe_lateral",
    "toe_medial",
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
# Of the landmarks that can stand for one part of the body, the first that a trial has is used.
PELVIS_SIDE_LANDMARKS = ("asis", "hip", "trochanter")
REARFOOT_LANDMARKS = ("heel", "ankle", "ankle_lateral")
FOREFOOT_LANDMARKS = ("toe", "toe_lateral", "toe_medial")
SECTIONS = {"centre": CENTRE_LANDMARKS, "left": PAIRED_LANDMARKS, "right": PAIRED_LANDMARKS}

# A prefix is another person's if it has this many of the set's labels, and this share of as many
# as the fullest prefix.
MIN_LABELS_OF_PERSON = 8
MIN_LABEL_SHARE_OF_PERSON = 0.8
# What tells apart the markers of a file that share a label.
COPY_MARK = re.compile(r" \(copy \d+\)$")
BLANK_LABEL = "?"


class RequiredLandmark(NamedTuple):
    """A place that must be marked for a leg to be tracked.

    Attributes
    ----------
    alternatives
        The landmarks of which one is enough, with the most usual first.
    is_joint
        Whether it is a knee or an ankle, whose markers may be taken off for walking.
    """

    alternatives: tuple[str, ...]
    is_joint: bool = False


REQUIRED_LANDMARKS = [
    RequiredLandmark(
        tuple(name if name in CENTRE_LANDMARKS else f"{side}_{name}" for name in names), is_joint
    )
    for side in SIDES
    for names, is_joint in (
        (PELVIS_SIDE_LANDMARKS, False),
        (("psis", "sacrum", "hip", "trochanter"), False),
        (("knee_lateral", "knee"), True),
        (("ankle_lateral", "ankle"), True),
        (REARFOOT_LANDMARKS, False),
        (FOREFOOT_LANDMARKS, False),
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


def shipped_marker_sets() -> dict[str, MarkerSet]:
    """Load the marker sets that ship.

    Returns
    -------
    dict
        Each set, by the stem of its file.
    """
    files = sorted(bundled("data", "marker_sets").glob("*.yaml"))
    return {file.stem: load_marker_set(file) for file in files}


def draft_marker_set(marker_set: MarkerSet, blanks: Collection[str]) -> str:
    """Write a marker set for a user to complete.

    It is in YAML's flow style, which stays valid however a message is wrapped or indented.

    Parameters
    ----------
    marker_set
        The landmarks that are known.
    blanks
        Those that are not. They get the label `BLANK_LABEL`, which `load_marker_set` refuses.

    Returns
    -------
    str
        The text of the file.

    Examples
    --------
    >>> print(draft_marker_set({"left_heel": ["L.Heel"]}, ["left_toe"]))
    {format_version: 1,
     left: {heel: "L.Heel", toe: "?"}}
    """
    entries = marker_set | {landmark: [BLANK_LABEL] for landmark in blanks}
    lines = ["format_version: 1"]
    for section, names in SECTIONS.items():
        prefix = "" if section == "centre" else f"{section}_"
        pairs = [
            f"{name}: {json.dumps(labels if len(labels) > 1 else labels[0], ensure_ascii=False)}"
            for name in names
            if (labels := entries.get(prefix + name))
        ]
        if pairs:
            lines.append(f"{section}: {{{', '.join(pairs)}}}")
    return "{" + ",\n ".join(lines) + "}"


def number_copies(labels: list[str], shared: Collection[str]) -> list[str]:
    """Tell apart the markers that share a label, as those cut to four letters often do.

    Parameters
    ----------
    labels
        A file's labels.
    shared
        Those to number, as `normalize_name` spells them.

    Returns
    -------
    list of str
        The labels, in order.

    Examples
    --------
    >>> number_copies(["RKNE", "RANK", "RKNE"], ["rkne"])
    ['RKNE (copy 1)', 'RANK', 'RKNE (copy 2)']
    """
    copies: Counter[str] = Counter()
    numbered = []
    for label in labels:
        name = normalize_name(label)
        copies[name] += 1
        numbered.append(f"{label} (copy {copies[name]})" if name in shared else label)
    return numbered


def require_one_person(labels_by_prefix: dict[str, int], path: Path) -> None:
    """Refuse a file in which several prefixes each have a body's worth of labels.

    Parameters
    ----------
    labels_by_prefix
        How many labels are understood behind each prefix.
    path
        The file, for the message.
    """
    most = max(labels_by_prefix.values())
    min_labels = max(most * MIN_LABEL_SHARE_OF_PERSON, MIN_LABELS_OF_PERSON)
    people = [prefix for prefix, count in labels_by_prefix.items() if count >= min_labels]
    if len(people) > 1:
        raise InputError(
            f"{path}: it holds several people, with the prefixes {listing(map(repr, people))}. "
            "Export one, or write the prefix into a marker set of your own."
        )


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
    numbered = number_copies(labels, {normalize_name(label) for label in labels})
    for position, label in enumerate(labels):
        prefix_ends = [0, *(separator.end() for separator in re.finditer(r"[\W_]+", label))]
        for end in prefix_ends:
            as_copy, as_is = normalize_name(numbered[position][end:]), normalize_name(label[end:])
            set_label = set_labels.get(as_copy) or set_labels.get(as_is)
            if set_label:
                by_prefix.setdefault(label[:end], {}).setdefault(set_label, []).append(position)
                break
    require_one_person({prefix: len(matches) for prefix, matches in by_prefix.items()}, path)
    return by_prefix[""] | max(by_prefix.values(), key=len)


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
        Such as "left heel (LHEE or LANK)", or "left heel" if the set has no label for it.
    """
    name = required.alternatives[0].removesuffix("_lateral").replace("_", " ")
    labels = " or ".join(_labels_for(required, marker_set))
    return f"{name} ({labels})" if labels else name


def _labels_for(required: RequiredLandmark, marker_set: MarkerSet) -> list[str]:
    """Every label that would do for a required landmark."""
    return [label for name in required.alternatives for label in marker_set.get(name, [])]
