"""Marker sets: which of a file's labels stand for which landmark."""

import re
from collections.abc import Collection
from pathlib import Path

from lookwalk._core.bundled import bundled
from lookwalk._io import normalize_name, read_yaml
from lookwalk.body.anatomy import SIDES
from lookwalk.errors import InputError, listing, require_choice

_EACH_SIDE = (
    *("asis", "psis", "hip", "knee", "knee_lateral", "knee_medial"),
    *("ankle", "ankle_lateral", "ankle_medial", "heel", "toe", "shoulder", "elbow", "wrist"),
    *(f"{bone}_{kind}" for kind in ("cluster", "axis") for bone in ("thigh", "shank", "foot")),
)
SECTIONS = {"centre": ("sacrum", "neck", "head", "pelvis_cluster")} | dict.fromkeys(
    SIDES, _EACH_SIDE
)
# Of each group, one landmark is enough.
NEEDED = [
    ("sacrum", f"{side}_psis") if names == ("psis",) else tuple(f"{side}_{name}" for name in names)
    for side in SIDES
    for names in (
        *(("asis",), ("psis",), ("heel",), ("toe",)),
        *(("knee", "knee_lateral"), ("ankle", "ankle_lateral")),
    )
]

MarkerSet = dict[str, list[str]]


def load_marker_set(path: Path) -> MarkerSet:
    landmarks = {}
    for section, entries in read_yaml(path, "marker set").items():
        require_choice(f"{path}: a section", section, SECTIONS)
        if not isinstance(entries, dict):
            raise InputError(f"{path}: {section} holds lines of landmark: label.")
        for name, given in entries.items():
            require_choice(f"{path}: a landmark in {section}", name, SECTIONS[section])
            labels = given if isinstance(given, list) else [given]
            if not (
                labels and all(isinstance(each, str) and normalize_name(each) for each in labels)
            ):
                raise InputError(f"{path}: {section} {name} takes a label, or [a, list] of them.")
            if name.endswith("_axis") and len(labels) != 2:
                raise InputError(f"{path}: {section} {name} takes two labels along the axis.")
            landmarks[name if section == "centre" else f"{section}_{name}"] = labels
    if lacking := [" or ".join(names) for names in NEEDED if landmarks.keys().isdisjoint(names)]:
        raise InputError(f"{path}: the marker set must name {listing(dict.fromkeys(lacking), 12)}.")
    return landmarks


def candidates(path: str | Path = "") -> dict[str, MarkerSet]:
    """The user's own set, or else those that ship."""
    paths = [Path(path)] if path else sorted(bundled("data", "marker_sets").glob("*.yaml"))
    return {each.stem: load_marker_set(each) for each in paths}


def match_labels(labels: list[str], landmarks: MarkerSet, path: Path) -> dict[str, list[int]]:
    """Where each label of the set is in a file, whatever its case, separators and prefix."""
    wanted = {normalize_name(label): label for labels in landmarks.values() for label in labels}
    people: dict[str, dict[str, list[int]]] = {"": {}}
    for position, label in enumerate(labels):
        for cut in [0, *(found.end() for found in re.finditer(r"[\W_]+", label))]:
            if known := wanted.get(normalize_name(label[cut:])):
                people.setdefault(label[:cut], {}).setdefault(known, []).append(position)
                break
    fullest = max(people.values(), key=len)
    rivals = [
        prefix for prefix, found in people.items() if len(found) >= max(len(fullest) * 0.8, 8)
    ]
    if len(rivals) > 1:
        raise InputError(
            f"{path}: it holds several people, with the prefixes {listing(map(repr, rivals))}. "
            "Export one, or write the prefix into a marker set of your own."
        )
    return people[""] | fullest


def missing_legs(landmarks: MarkerSet, found: Collection[str]) -> list[str]:
    """Each needed landmark that has none of its labels, with the labels that would do."""
    lacking = []
    for names in NEEDED:
        labels = [label for name in names for label in landmarks.get(name, [])]
        if not any(label in found for label in labels):
            lacking.append(f"{names[0].replace('_', ' ')} ({' or '.join(labels)})")
    return lacking
