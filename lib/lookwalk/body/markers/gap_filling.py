"""Fill the gaps in marker trajectories: short ones by a spline, and long ones from neighbours."""

from dataclasses import replace

import numpy as np

from lookwalk._core.signals import interpolate, true_runs
from lookwalk.body.anatomy import SIDES
from lookwalk.body.markers.marker_sets import FOREFOOT_LANDMARKS
from lookwalk.body.markers.rigid_clusters import carry_point
from lookwalk.body.markers.trajectories import MOVING, Trajectories, is_seen

# The landmarks that share a bone.
_PELVIS = ("left_asis", "right_asis", "left_psis", "right_psis", "sacrum", "pelvis_cluster")
_LEG_BONES = [
    landmarks
    for side in SIDES
    for landmarks in (
        (f"{side}_thigh_cluster", f"{side}_knee_lateral", f"{side}_knee_medial"),
        (f"{side}_shank_cluster", f"{side}_ankle_lateral", f"{side}_ankle_medial"),
        (f"{side}_foot_cluster", f"{side}_heel", *(f"{side}_{toe}" for toe in FOREFOOT_LANDMARKS)),
    )
]
RIGID_GROUPS = [_PELVIS, ("head",), *_LEG_BONES]


def fill_short_gaps(markers: Trajectories, max_gap_s: float) -> Trajectories:
    """Interpolate short gaps with a cubic spline. A gap at an end of the trial is left.

    Parameters
    ----------
    markers
        The trial's markers.
    max_gap_s
        The longest gap to fill.

    Returns
    -------
    Trajectories
        A filled copy.
    """
    from scipy.interpolate import CubicSpline

    points = markers.points.copy()
    time_s = markers.time_s
    max_frames = max_gap_s / markers.step_s + 1e-6
    for trajectory in np.moveaxis(points[MOVING], 1, 0):
        seen = is_seen(trajectory)
        short_gaps = [
            slice(start, stop)
            for start, stop in true_runs(~seen)
            if start > 0 and stop < len(trajectory) and stop - start <= max_frames
        ]
        if short_gaps:
            spline = CubicSpline(time_s[seen], trajectory[seen])
            for gap in short_gaps:
                trajectory[gap] = spline(time_s[gap])
    return replace(markers, points=points)


def fill_from_rigid_neighbours(markers: Trajectories) -> Trajectories:
    """Reconstruct a missing marker wherever three others on the same bone are seen.

    Parameters
    ----------
    markers
        The trial's markers.

    Returns
    -------
    Trajectories
        A filled copy.
    """
    points = markers.points.copy()
    frames = np.arange(len(markers.time_s))
    for landmarks in RIGID_GROUPS:
        columns = markers.columns(*landmarks)
        for column in columns:
            trajectory = points[MOVING, column]
            is_gap = ~is_seen(trajectory)
            if is_gap.all() or not is_gap.any():
                continue
            neighbours = markers.points[:, [other for other in columns if other != column]]
            estimate = carry_point(neighbours, markers.points[:, column])[MOVING]
            # Skin moves over the bone, so the estimate is bent to meet the ends of the gap.
            error = trajectory - estimate
            has_error = is_seen(error)
            if has_error.any():
                estimate += interpolate(frames, frames[has_error], error[has_error])
            trajectory[is_gap] = estimate[is_gap]
    return replace(markers, points=points)


def describe_gaps(markers: Trajectories, frames: slice) -> list[str]:
    """List the markers that are worn in motion but have a gap, for a message.

    Parameters
    ----------
    markers
        The trial's markers.
    frames
        The part of the trial to look at.

    Returns
    -------
    list of str
        Each one's label, with the times of its longest gap.
    """
    time_s = markers.time_s[frames]
    descriptions = []
    for label, seen in zip(markers.labels, is_seen(markers.points[MOVING]).T, strict=True):
        if seen.any() and not seen[frames].all():
            start, stop = max(true_runs(~seen[frames]), key=np.ptp)
            descriptions.append(f"{label} ({time_s[start]:.2f}-{time_s[stop - 1]:.2f} s)")
    return descriptions
