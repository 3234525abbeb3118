"""Give each landmark the marker whose label may mean it, and which lies where it should."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from lookwalk.body.anatomy import SIDES
from lookwalk.body.markers.marker_sets import COPY_MARK, FOREFOOT_LANDMARKS, MarkerSet
from lookwalk.body.markers.recognition.joint_markers import (
    JOINT_WIDTHS,
    Candidates,
    forefoot_landmarks,
    hip_landmarks,
    joint_aspects,
    unnamed_forefoot,
    unstated_aspect,
)
from lookwalk.body.markers.recognition.label_words import Reading, level_range, read_label
from lookwalk.body.markers.recognition.leg_geometry import LegGeometry, pool_recordings
from lookwalk.body.markers.rigid_clusters import MIN_CLUSTER_MARKERS
from lookwalk.body.markers.trajectories import MIN_COVERAGE_SHARE, is_seen

# So many frames of each recording, evenly spread, are enough to tell where a marker lies.
MAX_FRAMES = 300
# Markers on one bone keep their distances to this, in leg lengths.
MAX_CLUSTER_LOOSENESS = 0.06
# A marker within this of a joint's level, such as the patella's, is on neither bone.
JOINT_LEVEL_MARGIN = 0.03
# A joint's marker farther inside the leg's line is on the other leg, and farther outside on a wand.
JOINT_OFFSET_RANGE = (-0.18, 0.15)
# A forefoot's marker is passed over if another is seen this many times as often.
MAX_COVERAGE_RATIO = 1.5
# Markers that are nearer to each other than this are on the collar bones.
MIN_SHOULDER_SPACING = 0.22
# Markers that lie as far apart behind as in front are on a frame around the pelvis.
MAX_PSIS_PER_ASIS_SPACING = 0.85
LANDMARKS_OF_SITE = {
    "asis": ("asis",),
    "psis": ("psis",),
    "sacrum": ("sacrum",),
    "knee": ("knee", "knee_lateral"),
    "ankle": ("ankle", "ankle_lateral"),
    "heel": ("heel",),
    "forefoot": FOREFOOT_LANDMARKS,
}
# Each site's candidates, by side and site. The side is empty on the midline.
_Sites = defaultdict[tuple[str, str], Candidates]


@dataclass(frozen=True)
class Recognition:
    """What was made of a laboratory's labels.

    Attributes
    ----------
    marker_set
        The landmarks that were confirmed. They need not be enough to track a body.
    misplaced
        The labels that name a site of the pelvis or the legs but lie elsewhere, where that leaves
        the site without its main marker.
    """

    marker_set: MarkerSet
    misplaced: list[str]


def recognise_landmarks(
    moving: dict[str, np.ndarray], static: dict[str, np.ndarray]
) -> Recognition:
    """Make a marker set from the words in a trial's labels and the places of its markers.

    Parameters
    ----------
    moving, static
        The markers of the trial and of any static trial, each in its own axes and unit. They have
        the shape (time, 3), and labels without a subject's prefix.

    Returns
    -------
    Recognition
        If the ends of the legs cannot be found, its landmarks rest on the labels alone.
    """
    frames_seen = {label: int(is_seen(points).sum()) for label, points in moving.items()}
    frames_seen |= {label: 0 for label in static if label not in moving}
    named = _candidates_by_site(frames_seen)
    ends = _ends_of_legs(named, moving)
    if ends is None:
        return Recognition(_by_labels_alone(named), [])
    geometry = pool_recordings([_thinned(moving), _thinned(static)], *ends)
    sites = _at_their_sites(named, geometry)

    landmarks = _pelvis_landmarks(sites, geometry)
    has_skin_markers = "left_asis" in landmarks or "left_hip" not in landmarks
    for side, leg in _leg_landmarks(sites, frames_seen, geometry, has_skin_markers).items():
        leg |= _leg_clusters(sites, leg, moving, geometry, side)
        landmarks |= {f"{side}_{name}": labels for name, labels in leg.items()}
    landmarks |= _upper_body_landmarks(sites, moving, geometry)

    marker_set = {name: labels for name, labels in landmarks.items() if labels}
    return Recognition(marker_set, _misplaced_labels(named, marker_set))


def _candidates_by_site(frames_seen: dict[str, int]) -> _Sites:
    """The labels that may mean each site: first those that are seen in motion, then by rank."""
    readings: defaultdict[tuple[str, str], dict[str, Reading]] = defaultdict(dict)
    for label in frames_seen:
        for reading in read_label(COPY_MARK.sub("", label)):
            readings[reading.side, reading.site][label] = reading
    sites: _Sites = defaultdict(dict)
    for site, by_label in readings.items():
        # Markers that a program adds to keypoints carry a suffix, and replace the keypoints.
        labels = [label for label in by_label if by_label[label].suffix] or list(by_label)
        enough = MIN_COVERAGE_SHARE * max(frames_seen[label] for label in labels)
        order = {label: (frames_seen[label] < enough, by_label[label].rank) for label in labels}
        sites[site] = {
            label: by_label[label].aspect for label in sorted(labels, key=order.__getitem__)
        }
    return sites


def _ends_of_legs(
    sites: _Sites, moving: Collection[str]
) -> tuple[dict[str, str], dict[str, str]] | None:
    """By side, a marker on the pelvis and one on the foot: if possible, ones worn in motion."""

    def best_pair(*kinds: str) -> dict[str, str]:
        pairs = [
            {side: next(iter(sites[side, kind])) for side in SIDES}
            for kind in kinds
            if all(sites[side, kind] for side in SIDES)
        ]
        worn = [pair for pair in pairs if all(label in moving for label in pair.values())]
        return next(iter(worn + pairs), {})

    top, foot = best_pair("asis", "hip"), best_pair("heel", "ankle", "forefoot")
    return (top, foot) if top and foot else None


def _by_labels_alone(sites: _Sites) -> MarkerSet:
    """The landmarks whose labels leave little doubt, as a start for a user's own marker set."""
    names = {"asis": "asis", "psis": "psis", "heel": "heel", "forefoot": "toe"}
    landmarks = {
        f"{side}_{name}": list(sites[side, site])[:1]
        for side in SIDES
        for site, name in names.items()
    }
    for side in SIDES:
        for joint in ("knee", "ankle"):
            for label, aspect in reversed(sites[side, joint].items()):
                landmarks[_joint_landmark(f"{side}_{joint}", aspect or "lateral")] = [label]
    landmarks["sacrum"] = list(sites["", "sacrum"])[:1]
    return {name: labels for name, labels in landmarks.items() if labels}


def _misplaced_labels(named: _Sites, marker_set: MarkerSet) -> list[str]:
    """The unused labels that name a site of the pelvis or the legs which is left unmarked."""
    used = {label for labels in marker_set.values() for label in labels}
    misplaced = []
    for (side, site), candidates in named.items():
        names = [f"{side}_{name}".lstrip("_") for name in LANDMARKS_OF_SITE.get(site, ())]
        if names and marker_set.keys().isdisjoint(names):
            misplaced += [label for label, aspect in candidates.items() if aspect != "medial"]
    return [label for label in dict.fromkeys(misplaced) if label not in used]


def _thinned(recording: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """A recording with at most `MAX_FRAMES` frames."""
    return {label: points[:: -(-len(points) // MAX_FRAMES)] for label, points in recording.items()}


def _at_their_sites(named: _Sites, geometry: LegGeometry) -> _Sites:
    """The candidates that lie at their site, or cannot be seen to lie elsewhere."""
    sites: _Sites = defaultdict(dict)
    for (side, site), candidates in named.items():
        low, high = level_range(site) if site else (-np.inf, np.inf)
        for label, aspect in candidates.items():
            level = geometry.level(label, side or "left") if site else np.nan
            offset = geometry.outward_of_leg(label, side) if site in JOINT_WIDTHS else np.nan
            is_off_leg = offset < JOINT_OFFSET_RANGE[0] or offset > JOINT_OFFSET_RANGE[1]
            if not (level < low or level > high or is_off_leg):
                sites[side, site][label] = aspect
    return sites


def _pelvis_landmarks(sites: _Sites, geometry: LegGeometry) -> MarkerSet:
    """The iliac spines, the sacrum, the hips, and other markers that keep their place on them."""
    landmarks = hip_landmarks(sites["left", "hip"], sites["right", "hip"], geometry)
    for side in SIDES:
        for site in ("asis", "psis"):
            landmarks[f"{side}_{site}"] = list(sites[side, site])[:1]
    landmarks["sacrum"] = list(sites["", "sacrum"])[:1]
    front, back = (
        landmarks[f"left_{site}"] + landmarks[f"right_{site}"] for site in ("asis", "psis")
    )
    if len(front + back) == 4 and geometry.distance(
        *back
    ) > MAX_PSIS_PER_ASIS_SPACING * geometry.distance(*front):
        landmarks = {name: labels for name, labels in landmarks.items() if not name.endswith("sis")}
    spines = [
        label
        for name, labels in landmarks.items()
        if name.endswith(("sis", "sacrum"))
        for label in labels
    ]
    others = [label for side in ("", *SIDES) for label in sites[side, "pelvis_cluster"]]
    landmarks["pelvis_cluster"] = _rigid_part(others, spines, geometry)
    return {name: labels for name, labels in landmarks.items() if labels}


def _leg_landmarks(
    sites: _Sites, frames_seen: dict[str, int], geometry: LegGeometry, has_skin_markers: bool
) -> dict[str, MarkerSet]:
    """By side, the anatomical landmarks from the knee down."""
    legs = {
        side: _forefoot(sites, frames_seen, geometry, side)
        | {"heel": list(sites[side, "heel"])[:1]}
        | {joint: list(sites[side, joint]) for joint in JOINT_WIDTHS}
        for side in SIDES
    }
    unstated = unstated_aspect(legs, has_skin_markers, geometry)
    for side, leg in legs.items():
        for joint in JOINT_WIDTHS:
            if leg.pop(joint):
                by_aspect = joint_aspects(joint, sites[side, joint], unstated, geometry, side)
                leg |= {_joint_landmark(joint, name): [label] for name, label in by_aspect.items()}
    return legs


def _forefoot(
    sites: _Sites, frames_seen: dict[str, int], geometry: LegGeometry, side: str
) -> MarkerSet:
    """The landmark at the front of a foot, from the markers there that are seen most."""
    named = sites[side, "forefoot"] | sites[side, "toe_tip"]
    enough = max((frames_seen[label] for label in named), default=0) / MAX_COVERAGE_RATIO
    heads, tips = (
        {
            label: aspect
            for label, aspect in sites[side, site].items()
            if frames_seen[label] >= enough
        }
        for site in ("forefoot", "toe_tip")
    )
    if named or not sites[side, "ankle"]:
        return forefoot_landmarks(heads, tips, geometry, side)
    on_foot = _rigid_part(list(sites[side, "foot_cluster"]), [], geometry)
    return unnamed_forefoot(on_foot, next(iter(sites[side, "ankle"])), geometry, side)


def _joint_landmark(joint: str, aspect: str) -> str:
    """A marker set's name for a joint's centre, or for one of its sides."""
    return joint if aspect == "centre" else f"{joint}_{aspect}"


def _leg_clusters(
    sites: _Sites, leg: MarkerSet, moving: Collection[str], geometry: LegGeometry, side: str
) -> MarkerSet:
    """The markers in motion that are not landmarks, and are fixed to a leg's bones."""

    def labels_of(*starts: str) -> list[str]:
        return [label for name in leg if name.startswith(starts) for label in leg[name]]

    taken = labels_of("")
    on_bone = {
        "thigh": labels_of("knee"),
        "shank": labels_of("ankle"),
        "foot": labels_of("heel", "toe"),
    }
    knee_level, ankle_level = (
        geometry.level(on_bone[bone][0], side) if on_bone[bone] else np.mean(level_range(joint))
        for bone, joint in (("thigh", "knee"), ("shank", "ankle"))
    )
    levels = {
        "thigh": (knee_level + JOINT_LEVEL_MARGIN, np.inf),
        "shank": (ankle_level + JOINT_LEVEL_MARGIN, knee_level - JOINT_LEVEL_MARGIN),
        "foot": (-np.inf, np.inf),
    }
    has_ankle_in_motion = any(label in moving for label in on_bone["shank"])
    clusters = {}
    for bone, (low, high) in levels.items():
        labels = list(sites[side, f"{bone}_cluster"])
        if bone == "foot":
            labels += [*sites[side, "heel"], *sites[side, "forefoot"], *sites[side, "toe_tip"]]
        elif bone == "shank" and len(labels) < MIN_CLUSTER_MARKERS and not has_ankle_in_motion:
            # Something must carry the static trial's markers, whatever it is called. On the
            # thigh, such markers could be those of a hand.
            labels += sites[side, ""]
        at_level = [
            label
            for label in dict.fromkeys(labels)
            if label in moving
            and label not in taken
            and low < geometry.level(label, side) < high
            and geometry.outward_of_leg(label, side) > JOINT_OFFSET_RANGE[0]
        ]
        clusters[f"{bone}_cluster"] = _rigid_part(at_level, on_bone[bone], geometry)
    return clusters


def _rigid_part(labels: list[str], on_bone: list[str], geometry: LegGeometry) -> list[str]:
    """What is left once the loosest markers are dropped, until all keep their distances."""
    kept = [label for label in dict.fromkeys(labels) if label not in on_bone]
    everything = kept + on_bone
    looseness = np.array([[geometry.looseness(a, b) for b in everything] for a in kept])
    while kept and looseness.max() > MAX_CLUSTER_LOOSENESS:
        is_loose = looseness.max(axis=1) > MAX_CLUSTER_LOOSENESS
        loosest = int((looseness.sum(axis=1) * is_loose).argmax())
        looseness = np.delete(np.delete(looseness, loosest, axis=0), loosest, axis=1)
        del kept[loosest]
    return kept


def _upper_body_landmarks(
    sites: _Sites, moving: Collection[str], geometry: LegGeometry
) -> MarkerSet:
    """The neck, head and arms. Tracking drops those that do not stay with the body."""

    def worn(side: str, site: str) -> Candidates:
        return {label: aspect for label, aspect in sites[side, site].items() if label in moving}

    head = dict.fromkeys(label for side in ("", *SIDES) for label in worn(side, "head"))
    landmarks = {"neck": list(worn("", "neck"))[:1], "head": list(head)}
    shoulders = [next(iter(worn(side, "shoulder")), "") for side in SIDES]
    if all(shoulders) and not geometry.distance(*shoulders) < MIN_SHOULDER_SPACING:
        landmarks |= {"left_shoulder": shoulders[:1], "right_shoulder": shoulders[1:]}
    for side in SIDES:
        for joint in ("elbow", "wrist"):
            by_aspect = {aspect: label for label, aspect in reversed(worn(side, joint).items())}
            outer, inner = by_aspect.get("lateral") or by_aspect.get(""), by_aspect.get("medial")
            pair = [outer, inner] if outer and inner else []
            landmarks[f"{side}_{joint}"] = pair or list(worn(side, joint))[:1]
    return landmarks
