"""Tell which of the markers at a hip, knee, ankle or forefoot is which, from where they lie.

"Knee" is a marker on the lateral epicondyle in one laboratory and the joint's centre in another,
and a label that is cut to four letters may be either epicondyle. Lengths are in leg lengths.
"""

from typing import NamedTuple

import numpy as np

from lookwalk.body.markers.marker_sets import MarkerSet
from lookwalk.body.markers.recognition.leg_geometry import LegGeometry
from lookwalk.body.markers.trajectories import seen_median

# The labels that may mark one site, best first, each with the aspect that it states or "".
Candidates = dict[str, str]


class _JointWidth(NamedTuple):
    """The least distance across a joint from skin to centre, and the range from skin to skin."""

    min_half: float
    min_whole: float
    max_whole: float


JOINT_WIDTHS = {"knee": _JointWidth(0.03, 0.095, 0.22), "ankle": _JointWidth(0.025, 0.064, 0.15)}
# Hip centres lie at most this far apart, and markers on the trochanters at least this far.
MAX_HIP_CENTRE_SPACING = 0.31
MIN_TROCHANTER_SPACING = 0.34
MAX_HIP_CENTRE_SPACING_PER_ASIS = 0.95
# A lone ankle marker's distance from the plane of the foot. Between the last two, it is unclear.
MAX_MEDIAL_MALLEOLUS_OFFSET = -0.028
MAX_ANKLE_CENTRE_OFFSET = 0.015
MIN_LATERAL_MALLEOLUS_OFFSET = 0.028
# Where the ankle's centre lies when that plane runs through a marker on the foot's edge.
ANKLE_CENTRE_OFFSETS = {"toe": 0.0, "toe_lateral": -0.018, "toe_medial": 0.014}
# Knee centres are about as far apart as the mean of hip centres and ankle centres. Markers on
# the skin are farther, since a knee is wider than an ankle and the hips' spacing stays the same.
TYPICAL_HIP_CENTRE_SPACING = 0.19
MAX_KNEE_CENTRE_EXCESS = 0.035
# The markers of a knee lie within this of each other's level. The fibula's head is lower.
MAX_LEVEL_DIFFERENCE = 0.05
# A lone knee marker that is farther inside the leg's line than this is on the medial side.
MIN_LATERAL_KNEE_OFFSET = -0.05
# If a joint's middle is farther inside that line, one of its markers is on the other leg.
MIN_JOINT_CENTRE_OFFSET = -0.085
# A line that starts at the trochanter passes the knee this much farther out than from the ASIS.
TROCHANTER_LINE_OFFSET = 0.04
MIN_FOREFOOT_WIDTH = 0.06
# The metatarsal heads lie at least this far ahead of the ankle.
MIN_FOREFOOT_LEAD = 0.085
# A toe marker that is farther than this beyond the fifth metatarsal's head is on the toes.
MAX_METATARSAL_LEAD = 0.038


def hip_landmarks(left: Candidates, right: Candidates, geometry: LegGeometry) -> MarkerSet:
    """Tell hip joint centres from markers on the greater trochanters, by their spacing.

    Parameters
    ----------
    left, right
        Each side's candidates.
    geometry
        Of the trial. Its legs run from the ASIS if there are any.

    Returns
    -------
    dict
        Each side's hip and trochanter. Neither, if the spacing would fit both.
    """
    has_asis = geometry.top["left"] not in left
    asis_spacing = geometry.distance(geometry.top["left"], geometry.top["right"])
    landmarks: MarkerSet = {}
    for aspect in ("centre", "lateral", ""):
        pair = [_first(candidates, aspect) for candidates in (left, right)]
        if not all(pair):
            continue
        spacing = geometry.distance(*pair)
        is_narrow = spacing < MAX_HIP_CENTRE_SPACING
        if has_asis and not aspect:
            is_narrow &= spacing < MAX_HIP_CENTRE_SPACING_PER_ASIS * asis_spacing
        if is_narrow and aspect != "lateral":
            name = "hip"
        elif aspect == "lateral" or (spacing > MIN_TROCHANTER_SPACING and not aspect):
            name = "trochanter"
        else:
            continue
        landmarks = {f"left_{name}": pair[:1], f"right_{name}": pair[1:]} | landmarks
    return landmarks


def forefoot_landmarks(
    heads: Candidates, tips: Candidates, geometry: LegGeometry, side: str
) -> MarkerSet:
    """Choose the markers that show where a foot points.

    The toes bend at push-off, and a marker on them is often on the big toe. It is therefore used
    only for want of the metatarsal heads, and together with the fifth if that is marked.

    Parameters
    ----------
    heads, tips
        The candidates for the metatarsal heads, and for the tips of the toes.
    geometry, side
        Of the trial, and the foot's side.

    Returns
    -------
    dict
        One of toe, toe_lateral and toe_medial, without the side; or nothing.
    """
    second, fifth, first, toe = (
        _first(heads, name) for name in ("centre", "lateral", "medial", "")
    )
    if second:
        return {"toe": [second]}
    if first and fifth and geometry.distance(first, fifth) > MIN_FOREFOOT_WIDTH:
        return {"toe": [first, fifth]}
    if toe and fifth:
        rear = geometry.foot[side]
        if geometry.distance(toe, rear) - geometry.distance(fifth, rear) > MAX_METATARSAL_LEAD:
            return {"toe": [toe, fifth]}
    if toe:
        return {"toe": [toe]}
    if fifth and tips:
        return {"toe": [next(iter(tips)), fifth]}
    if fifth or first:
        return {"toe_lateral": [fifth]} if fifth else {"toe_medial": [first]}
    big, small, middle = (_first(tips, name) for name in ("medial", "lateral", ""))
    if middle or (big and small):
        return {"toe": [middle] if middle else [big, small]}
    if big or small:
        return {"toe_medial": [big]} if big else {"toe_lateral": [small]}
    return {}


def unnamed_forefoot(labels: list[str], ankle: str, geometry: LegGeometry, side: str) -> MarkerSet:
    """Find the forefoot among markers that are only known to be on a foot.

    One marker might be on either edge of the foot, so it takes two that span its width.

    Parameters
    ----------
    labels
        The foot's markers.
    ankle
        A marker at its ankle.
    geometry, side
        Of the trial, and the foot's side.

    Returns
    -------
    dict
        The toe, as the innermost and the outermost marker of the forefoot; or nothing.
    """
    outward = {
        label: geometry.outward_of_marker(label, ankle, side)
        for label in labels
        if geometry.ahead_of_marker(label, ankle, side) > MIN_FOREFOOT_LEAD
    }
    if not outward or np.ptp(list(outward.values())) < MIN_FOREFOOT_WIDTH:
        return {}
    return {"toe": [min(outward, key=outward.__getitem__), max(outward, key=outward.__getitem__)]}


def unstated_aspect(
    legs: dict[str, MarkerSet], has_skin_markers: bool, geometry: LegGeometry
) -> str:
    """Tell what a laboratory means by a plain "knee" and "ankle", from both legs together.

    Parameters
    ----------
    legs
        By side: the heel, the landmark from `forefoot_landmarks`, and the candidates for the knee
        and the ankle.
    has_skin_markers
        Whether the pelvis has markers on the skin, and not only joint centres. That decides if
        the geometry does not.
    geometry
        Of the trial.

    Returns
    -------
    str
        "lateral", "medial" or "centre".
    """
    ankle_offsets = []
    for side, leg in legs.items():
        for name, centre_offset in ANKLE_CENTRE_OFFSETS.items():
            if name in leg and leg["heel"] and len(leg["ankle"]) == 1:
                offset = geometry.outward_of_foot(leg["ankle"][0], leg["heel"][0], leg[name], side)
                ankle_offsets.append(offset - centre_offset)
    ankle_offset = seen_median(np.array(ankle_offsets))
    if not has_skin_markers:
        return "lateral" if ankle_offset > MIN_LATERAL_MALLEOLUS_OFFSET else "centre"
    # The ankle is also in that plane if the foot is deformed, or marked along its outer edge.
    if (
        ankle_offset < MAX_ANKLE_CENTRE_OFFSET
        and _knee_excess(legs, geometry) < MAX_KNEE_CENTRE_EXCESS
    ):
        return "medial" if ankle_offset < MAX_MEDIAL_MALLEOLUS_OFFSET else "centre"
    return "lateral"


def joint_aspects(
    joint: str, candidates: Candidates, lone_aspect: str, geometry: LegGeometry, side: str
) -> dict[str, str]:
    """Sort a knee's or an ankle's markers by where they lie across it.

    Parameters
    ----------
    joint
        "knee" or "ankle".
    candidates
        At least one.
    lone_aspect
        What they are if they all lie at one place, and their labels do not say.
    geometry, side
        Of the trial, and the leg's side.

    Returns
    -------
    dict
        The best label for each of lateral, medial and centre that has one.
    """
    width = JOINT_WIDTHS[joint]
    levels = {label: geometry.level(label, side) for label in candidates}
    lowest = max(np.nan_to_num(list(levels.values()), nan=-np.inf)) - MAX_LEVEL_DIFFERENCE
    if joint == "knee":
        candidates = {
            label: aspect for label, aspect in candidates.items() if not levels[label] < lowest
        }
    best = next(iter(candidates))
    offsets = {label: geometry.outward_of_marker(label, best, side) for label in candidates}
    outward = {label: offset for label, offset in offsets.items() if abs(offset) < width.max_whole}
    # A marker that is never seen beside the others can only be taken at its word.
    by_aspect = {
        aspect: label
        for label, aspect in reversed(candidates.items())
        if aspect and np.isnan(offsets[label])
    }
    if not outward:
        return by_aspect
    stated = {candidates[label]: label for label in reversed(outward)}
    innermost, outermost = min(outward.values()), max(outward.values())
    is_beside_skin = "centre" in stated and "medial" not in stated and len(stated) > 1
    if is_beside_skin and outermost - outward[stated["centre"]] < width.min_half:
        # A computed centre that does not lie inside the marker on the skin is wrong.
        on_skin = {label: aspect for label, aspect in candidates.items() if aspect != "centre"}
        return joint_aspects(joint, on_skin, lone_aspect, geometry, side)
    if outermost - innermost < width.min_half:
        aspect = next(filter(None, map(candidates.get, outward)), lone_aspect)
        is_lateral_knee = (joint, aspect) == ("knee", "lateral")
        if is_lateral_knee and geometry.outward_of_leg(best, side) < MIN_LATERAL_KNEE_OFFSET:
            return by_aspect
        return by_aspect | {aspect: stated.get(aspect, best)}

    if outermost - innermost > width.min_whole or ("medial" in stated and "centre" not in stated):
        middle = (innermost + outermost) / 2
    else:
        middle = outward[stated["centre"]] if "centre" in stated else innermost
    middle_offset = geometry.outward_of_leg(best, side) + middle
    if joint == "knee" and geometry.distance(*geometry.top.values()) > MIN_TROCHANTER_SPACING:
        middle_offset += TROCHANTER_LINE_OFFSET
    if middle_offset < MIN_JOINT_CENTRE_OFFSET:
        return {}
    margin = max(outermost - middle, middle - innermost) / 2
    for label, offset in reversed(outward.items()):
        is_central = abs(offset - middle) < margin
        by_aspect["centre" if is_central else "lateral" if offset > middle else "medial"] = label
    return by_aspect


def _knee_excess(legs: dict[str, MarkerSet], geometry: LegGeometry) -> float:
    """How much farther apart the knees' markers are than centres between such ankles would be."""
    if not all(leg[joint] for leg in legs.values() for joint in JOINT_WIDTHS):
        return np.nan
    knees, ankles = (
        geometry.outward_of_marker(legs["left"][joint][0], legs["right"][joint][0], "left")
        for joint in ("knee", "ankle")
    )
    return knees - (TYPICAL_HIP_CENTRE_SPACING + ankles) / 2


def _first(candidates: Candidates, aspect: str) -> str:
    """The best label that states an aspect, or empty."""
    return next((label for label, stated in candidates.items() if stated == aspect), "")
