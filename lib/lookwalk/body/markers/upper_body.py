"""The trunk, head and arms, as far as there are markers for them."""

import numpy as np

from lookwalk._core import rotations
from lookwalk._core.rotations import Y, Z, invert, rotate, unit
from lookwalk._core.signals import interpolate
from lookwalk.body.anatomy import SIDES
from lookwalk.body.markers.markers import Markers, first_seen, known

# From a marker to the joint under it, in ASIS-to-heel lengths. Both are our assumptions.
ACROMION_TO_SHOULDER = np.array([0, 0, -0.045])
C7_TO_SHOULDERS = np.array([0.06, 0, -0.085])


def track_upper_body(
    markers: Markers, span: slice, hips: np.ndarray, pelvis: np.ndarray, size_m: float
) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray], list[str]]:
    """The points that were found, the rotations of trunk, head and arms, and what is missing."""

    def held(landmark: str, origin: np.ndarray, frame: np.ndarray) -> np.ndarray:
        """Across a gap, a marker keeps its place on the nearest part that is tracked."""
        local = rotate(invert(frame), markers.point(landmark)[span] - origin)
        frames, is_seen = np.arange(len(local)), known(local)
        if not is_seen.any():
            return local
        return origin + rotate(frame, interpolate(frames, frames[is_seen], local[is_seen]))

    pelvis_left, missing, points = rotate(pelvis, Y), [], {}
    upright = rotations.from_axes(left=pelvis_left, up=Z)
    left, right, neck = (
        held(x, hips, upright) for x in ("left_shoulder", "right_shoulder", "neck")
    )
    top = first_seen((left + right) / 2, neck)
    if not known(top).any():
        trunk, missing = upright, ["trunk"]
    elif known(left + right).any():
        trunk = rotations.from_axes(left=left - right, up=top - hips)
        drop = rotate(trunk, size_m * ACROMION_TO_SHOULDER)
        points = {
            "shoulders": top + drop,
            "left_shoulder": left + drop,
            "right_shoulder": right + drop,
        }
    else:
        leaning = rotations.from_axes(left=pelvis_left, up=top - hips)
        points = {"shoulders": top + rotate(leaning, size_m * C7_TO_SHOULDERS)}
        trunk = rotations.from_axes(left=pelvis_left, up=points["shoulders"] - hips)

    turns = {"trunk": trunk, "head": trunk}
    base = points.get("shoulders", np.nan * hips)
    if known(head := held("head", base, trunk)).any():
        # Head markers sit anywhere, so their mean direction is taken as upright.
        direction = unit(rotate(invert(trunk), head - base))
        turns["head"] = rotations.multiply(
            trunk, rotations.shortest_arc(direction.mean(axis=0), direction)
        )
    else:
        missing.append("head")
    for side in SIDES:
        above, start = trunk, points.get(f"{side}_shoulder", np.nan * hips)
        for bone, joint in (("upper_arm", "elbow"), ("forearm", "wrist")):
            end = held(f"{side}_{joint}", start, above)
            if known(end).any():
                points[f"{side}_{joint}"] = end
                above = rotations.multiply(
                    rotations.shortest_arc(rotate(above, -Z), end - start), above
                )
            elif f"{side} arm" not in missing:
                missing.append(f"{side} {'arm' if joint == 'elbow' else 'forearm'}")
            turns[f"{side}_{bone}"], start = above, end
    return points, turns, missing
