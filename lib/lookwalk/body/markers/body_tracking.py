"""Clean a trial's markers, and track the body's joint centres and segment rotations in them."""

from dataclasses import dataclass

import numpy as np

from lookwalk._core.rotations import from_axes
from lookwalk._core.signals import true_runs
from lookwalk.body.anatomy import SIDES
from lookwalk.body.markers.foot_levelling import foot_rotations
from lookwalk.body.markers.gap_filling import (
    describe_gaps,
    fill_from_rigid_neighbours,
    fill_short_gaps,
)
from lookwalk.body.markers.joint_centres import (
    Leg,
    Pelvis,
    has_iliac_spines,
    track_leg,
    track_pelvis,
)
from lookwalk.body.markers.label_checks import check_labels, frames_with_true_bones
from lookwalk.body.markers.shifted_clusters import (
    check_pelvis_and_foot_clusters,
    find_shifted_clusters,
    without_calibration,
)
from lookwalk.body.markers.stray_markers import blank_spikes, drop_upper_body_strays, steady_stretch
from lookwalk.body.markers.trajectories import MOVING, Trajectories, is_seen
from lookwalk.body.markers.upper_body import track_upper_body
from lookwalk.body.motion import MIN_FRAMES
from lookwalk.errors import InputError, listing, warn

MIN_TRIAL_S = 0.3


@dataclass(frozen=True)
class TrackedBody:
    """What the markers show of a body, before a skeleton is fitted to it.

    Attributes
    ----------
    time_s
        The times of the frames in which both legs are tracked.
    joints
        Points in metres, of shape (time, 3): mid_hip; each side's hip, knee, ankle, heel and toe;
        and as far as they have markers, mid_shoulder and each side's shoulder, elbow and wrist.
    rotations
        Quaternions of shape (time, 4): the pelvis, trunk and head, and each side's thigh, shank,
        foot, upper_arm and forearm.
    """

    time_s: np.ndarray
    joints: dict[str, np.ndarray]
    rotations: dict[str, np.ndarray]


def track_body(raw: Trajectories, max_gap_s: float) -> TrackedBody:
    """Track a body over the longest stretch of a trial in which both legs can be.

    Whatever is dropped, reconstructed or cut is reported in a warning.

    Parameters
    ----------
    raw
        The trial's markers.
    max_gap_s
        The longest gap to fill with a spline.

    Returns
    -------
    TrackedBody
        Unfiltered.

    Raises
    ------
    InputError
        If labels seem to be exchanged, a cluster that is needed has shifted since the static
        trial, or that stretch is too short.
    """
    if len(raw.time_s) < MIN_FRAMES:
        raise InputError(f"{raw.file}: {len(raw.time_s)} frames are too few for dynamics.")
    cleaned = drop_upper_body_strays(steady_stretch(blank_spikes(raw)))
    check_labels(cleaned)
    interpolated = fill_short_gaps(cleaned, max_gap_s)
    markers = fill_from_rigid_neighbours(interpolated)

    pelvis = track_pelvis(markers)
    legs = {side: track_leg(markers, side, pelvis) for side in SIDES}
    check_pelvis_and_foot_clusters(markers, legs)
    shifted = find_shifted_clusters(markers, pelvis, legs)
    if shifted:
        markers = without_calibration(markers, shifted)
        legs = {side: track_leg(markers, side, pelvis) for side in SIDES}
    frames = frames_with_true_bones(markers, legs, _longest_tracked_stretch(markers, pelvis, legs))
    long_gaps = describe_gaps(interpolated, frames)
    if long_gaps:
        warn(
            f"{markers.name}: gaps that are over {max_gap_s:g} s long, or at an end, were filled "
            f"from other markers on the body: {listing(long_gaps, 6)}."
        )
    joints = {
        f"{side}_{joint}": getattr(leg, joint)[frames]
        for side, leg in legs.items()
        for joint in ("hip", "knee", "ankle", "heel", "toe")
    }
    joints["mid_hip"] = (joints["left_hip"] + joints["right_hip"]) / 2

    pelvis_rotation = from_axes(left=pelvis.left[frames], up=pelvis.up[frames])
    upper_body = track_upper_body(markers, frames, joints["mid_hip"], pelvis_rotation)
    if upper_body.unmarked:
        warn(
            f"{markers.name}: no markers on the {listing(upper_body.unmarked)}. Such a part is "
            "held still on its neighbour, which makes the estimated ground force less exact."
        )
    if not has_iliac_spines(markers):
        warn(
            f"{markers.name}: no markers on the iliac spines. The pelvis is taken to tilt with the "
            "trunk, so the hip's flexion may be off by about 5°."
        )
    segments = {"pelvis": pelvis_rotation} | upper_body.rotations
    for side, leg in legs.items():
        thigh_up, shank_up = leg.hip - leg.knee, leg.knee - leg.ankle
        segments[f"{side}_thigh"] = from_axes(left=leg.thigh_left[frames], up=thigh_up[frames])
        segments[f"{side}_shank"] = from_axes(left=leg.shank_left[frames], up=shank_up[frames])
    segments |= foot_rotations(markers, legs, frames)
    return TrackedBody(markers.time_s[frames], joints | upper_body.joints, segments)


def _longest_tracked_stretch(markers: Trajectories, pelvis: Pelvis, legs: dict[str, Leg]) -> slice:
    """The longest run of frames in which every point and axis of the lower body is known."""
    parts = {
        "pelvis left": pelvis.left,
        "pelvis up": pelvis.up,
        "left hip": pelvis.left_hip,
        "right hip": pelvis.right_hip,
    }
    for side, leg in legs.items():
        parts |= {f"{side} {name.replace('_', ' ')}": part for name, part in leg._asdict().items()}
    is_tracked = {name: is_seen(part[MOVING]) for name, part in parts.items()}
    stretches = true_runs(np.all(list(is_tracked.values()), axis=0))
    start, stop = max(stretches, key=np.ptp, default=(0, 0))

    if stop - start < max(MIN_FRAMES, MIN_TRIAL_S / markers.step_s):
        never_tracked = [name for name, tracked in is_tracked.items() if not tracked.any()]
        missing = listing(never_tracked, 4) or listing(describe_gaps(markers, slice(None)))
        ending = (
            f". What is missing: {missing}." if missing else ", which is the least that will do."
        )
        raise InputError(
            f"{markers.file}: both legs are never tracked for {MIN_TRIAL_S} s on end{ending}"
        )
    time_s = markers.time_s
    if stop - start < len(time_s):
        warn(
            f"{markers.name}: leg markers are missing, so only {time_s[start]:.2f}-"
            f"{time_s[stop - 1]:.2f} s of {time_s[0]:.2f}-{time_s[-1]:.2f} s is used."
        )
    return slice(start, stop)
