"""Fill the gaps in markers that can be filled, and say which could not."""

from dataclasses import replace

import numpy as np

from lookwalk._core.signals import interpolate, true_runs
from lookwalk.body.anatomy import SIDES
from lookwalk.body.markers.markers import Markers, fix_to, known

RIGID_GROUPS = [
    ("left_asis", "right_asis", "left_psis", "right_psis", "sacrum", "pelvis_cluster"),
    ("head",),
    *(
        tuple(f"{side}_{name}" for name in group)
        for side in SIDES
        for group in (
            ("thigh_cluster", "knee_lateral", "knee_medial"),
            ("shank_cluster", "ankle_lateral", "ankle_medial"),
            ("foot_cluster", "heel", "toe"),
        )
    ),
]


def bridge_short_gaps(markers: Markers, longest_s: float) -> Markers:
    from scipy.interpolate import CubicSpline

    points, time_s = markers.points.copy(), markers.time_s
    most_frames = longest_s / (time_s[1] - time_s[0]) + 1e-6
    for track in np.moveaxis(points[:-1], 1, 0):
        is_seen = known(track)
        inner = [gap for gap in true_runs(~is_seen) if gap[0] > 0 and gap[1] < len(track)]
        if short := [slice(*gap) for gap in inner if gap[1] - gap[0] <= most_frames]:
            spline = CubicSpline(time_s[is_seen], track[is_seen])
            for frames in short:
                track[frames] = spline(time_s[frames])
    return replace(markers, points=points)


def rebuild_from_neighbours(markers: Markers) -> Markers:
    """Put back a marker wherever three others on the same bone are seen."""
    points, frames = markers.points.copy(), np.arange(len(markers.time_s))
    for group in RIGID_GROUPS:
        columns = markers.columns(*group)
        for column in columns:
            track = points[:-1, column]
            if known(track).all() or not known(track).any():
                continue
            others = markers.points[:, [each for each in columns if each != column]]
            guess = fix_to(others, markers.points[:, column])[:-1]
            # Skin moves over the bone, so the guess is bent to meet the marker at the gap's ends.
            if (both := known(track - guess)).any():
                guess += interpolate(frames, frames[both], (track - guess)[both])
            track[~known(track)] = guess[~known(track)]
    return replace(markers, points=points)


def describe_gaps(markers: Markers, span: slice) -> list[str]:
    """Each marker that is seen at some time but not throughout the span, with its longest gap."""
    time_s, gaps = markers.time_s[span], []
    for label, is_seen in zip(markers.labels, known(markers.points[:-1]).T, strict=True):
        if is_seen.any() and not is_seen[span].all():
            start, stop = max(true_runs(~is_seen[span]), key=np.ptp)
            gaps.append(f"{label} ({time_s[start]:.2f}-{time_s[stop - 1]:.2f} s)")
    return gaps
