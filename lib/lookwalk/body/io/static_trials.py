"""Take a standing pose from a static trial, and restore markers that were taken off after it."""

from collections.abc import Collection

import numpy as np

from lookwalk._core.rotations import norm
from lookwalk._io import METRES_PER_UNIT
from lookwalk.body.io.capture import Capture
from lookwalk.body.io.lab_axes import find_axes
from lookwalk.body.io.matched_markers import MatchedMarkers
from lookwalk.body.markers.gap_filling import RIGID_GROUPS
from lookwalk.body.markers.marker_sets import RequiredLandmark, describe_landmark, missing_landmarks
from lookwalk.body.markers.rigid_clusters import MIN_CLUSTER_MARKERS, carry_point
from lookwalk.body.markers.trajectories import MOVING, is_seen, seen_median
from lookwalk.errors import InputError, listing

STATIC_WINDOW_S = 0.2
MAX_STATIC_SWAY_M = 0.15
# In the search for the stillest moment, an unseen marker counts as moving this far in a frame.
UNSEEN_STEP_M = 1.0


def static_pose(capture: Capture, matched: MatchedMarkers) -> dict[str, np.ndarray]:
    """Average each marker over a static trial's stillest moment.

    Parameters
    ----------
    capture
        The static trial's file.
    matched
        Its markers.

    Returns
    -------
    dict
        By label, in metres with Z up.

    Raises
    ------
    InputError
        If it lacks the pelvis or a foot, or nobody stands still.
    """
    missing = [
        describe_landmark(landmark, matched.marker_set)
        for landmark in missing_landmarks(matched.marker_set, matched.trajectories)
        if not landmark.is_joint
    ]
    if missing:
        raise InputError(
            f"{capture.path}: this static trial has no {listing(missing)}. Is it the right one?"
        )
    axes = find_axes(matched.landmark, capture.unit, capture.path)
    points = axes.to_world(np.stack(list(matched.trajectories.values()), axis=1))
    still = np.ma.masked_invalid(points[_stillest_frames(points, capture.time_s)])
    if norm(np.ma.ptp(still, axis=0).filled(0)).max() > MAX_STATIC_SWAY_M:
        raise InputError(
            f"{capture.path}: this is given as a static trial, but nobody stands still."
        )
    places = zip(matched.trajectories, still.mean(axis=0).filled(np.nan), strict=True)
    return {label: place for label, place in places if np.isfinite(place).all()}


def uncarried_landmarks(
    moving: MatchedMarkers, standing: Collection[str]
) -> dict[RequiredLandmark, str]:
    """Find the required landmarks that a trial lacks, and has too few markers to carry.

    Parameters
    ----------
    moving
        The trial's markers.
    standing
        The labels of its static trial.

    Returns
    -------
    dict
        For each, the cluster that could carry it, such as left_shank_cluster.
    """

    def carriers(*landmarks: str) -> int:
        return sum(
            label in moving.trajectories and label in standing
            for label in moving.labels(*landmarks)
        )

    uncarried = {}
    for required in missing_landmarks(moving.marker_set, moving.trajectories):
        landmark = required.alternatives[0]
        on_bone = next(group for group in RIGID_GROUPS if landmark in group)
        count = carriers(*on_bone)
        if required.is_joint:
            side = landmark.split("_")[0]
            on_shank = carriers(
                f"{side}_shank_cluster", f"{side}_knee_lateral", f"{side}_ankle_lateral"
            )
            # The hip's centre is one more point on the thigh.
            count = max(count + 1, on_shank) if "knee" in landmark else on_shank
        if count < MIN_CLUSTER_MARKERS:
            uncarried[required] = next(name for name in on_bone if name.endswith("_cluster"))
    return uncarried


def restore_markers(moving: MatchedMarkers, standing: dict[str, np.ndarray]) -> MatchedMarkers:
    """Carry the pelvis's and the feet's landmarks into a trial that has only clusters there.

    This is the calibrated anatomical systems technique (CAST). Tracking does the same for the
    knees and ankles, but these landmarks are needed before it, to find the file's axes.

    Parameters
    ----------
    moving
        The trial's markers.
    standing
        From `static_pose`.

    Returns
    -------
    MatchedMarkers
        With the static trial's markers added on each bone that could not be tracked otherwise.
    """
    # The hips would do for a pelvis, but its own landmarks also give its tilt.
    without_hips = {
        name: labels
        for name, labels in moving.marker_set.items()
        if not name.endswith(("_hip", "_trochanter"))
    }
    lacking = {
        name
        for required in missing_landmarks(without_hips, moving.trajectories)
        if not required.is_joint
        for name in required.alternatives
        if "ankle" not in name
    }
    restored = {}
    for landmarks in RIGID_GROUPS:
        on_bone = [label for label in moving.labels(*landmarks) if label in standing]
        carriers = [label for label in on_bone if label in moving.trajectories]
        if lacking.isdisjoint(landmarks) or len(carriers) < MIN_CLUSTER_MARKERS:
            continue
        cluster = np.stack([moving.trajectories[label] for label in carriers], axis=1)
        standing_cluster = np.array([standing[label] for label in carriers])
        metres = _metres_per_unit(cluster, standing_cluster)
        cluster = np.concatenate([cluster, [standing_cluster / metres]])
        for label in on_bone:
            if label not in carriers:
                point = np.full((len(cluster), 3), np.nan)
                point[-1] = standing[label] / metres
                restored[label] = carry_point(cluster, point)[MOVING]
    seen = {label: points for label, points in restored.items() if is_seen(points).any()}
    return MatchedMarkers(moving.marker_set, moving.trajectories | seen, carried=tuple(seen))


def _metres_per_unit(cluster: np.ndarray, standing_m: np.ndarray) -> float:
    """The unit in which a moving cluster is as large as in the static trial."""
    size = seen_median(norm(cluster[:, 1] - cluster[:, 0]))
    ratio = norm(standing_m[1] - standing_m[0]) / size
    return min(METRES_PER_UNIT.values(), key=lambda metres: abs(np.log(ratio / metres)))


def _stillest_frames(points: np.ndarray, time_s: np.ndarray) -> slice:
    """The window in which most markers are seen, and they move least."""
    from scipy.ndimage import uniform_filter1d

    half_window = max(1, int(np.searchsorted(time_s, time_s[0] + STATIC_WINDOW_S / 2)))
    steps_m = np.nan_to_num(norm(np.diff(points, axis=0, prepend=points[:1])), nan=UNSEEN_STEP_M)
    middle = uniform_filter1d(steps_m.sum(axis=1), 2 * half_window, mode="reflect").argmin()
    return slice(max(0, middle - half_window), middle + half_window)
