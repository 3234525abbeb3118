"""Choose the marker set that fits a file, and find its markers there and in a static trial."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lookwalk._core.rotations import norm
from lookwalk.body.io.capture import Capture
from lookwalk.body.io.lab_axes import find_axes
from lookwalk.body.markers.marker_sets import (
    MarkerSet,
    candidate_marker_sets,
    describe_landmark,
    match_labels,
    missing_landmarks,
)
from lookwalk.body.markers.trajectories import is_seen
from lookwalk.errors import InputError, listing, warn

# It wins a tie.
COMMONEST_MARKER_SET = "plug_in_gait"
STATIC_WINDOW_S = 0.2
MAX_STATIC_SWAY_M = 0.15
# In the search for the stillest moment, an unseen marker counts as moving this far in a frame.
UNSEEN_STEP_M = 1.0


@dataclass(frozen=True)
class MatchedMarkers:
    """The markers of one set that a file has.

    Attributes
    ----------
    marker_set
        The set.
    trajectories
        By the set's own labels, in the file's axes and unit. Shape (time, 3).
    """

    marker_set: MarkerSet
    trajectories: dict[str, np.ndarray]

    def landmark(self, name: str) -> np.ndarray:
        """Follow the middle of those of a landmark's markers that the file has.

        Parameters
        ----------
        name
            A landmark that has at least one.

        Returns
        -------
        numpy.ndarray
            Shape (time, 3).
        """
        labels = [label for label in self.marker_set[name] if label in self.trajectories]
        return np.mean([self.trajectories[label] for label in labels], axis=0)


@dataclass(frozen=True)
class ChosenMarkers:
    """The markers with which a trial is tracked.

    Attributes
    ----------
    set_name
        The name of their marker set.
    moving
        Those of the trial itself.
    static
        Each one's place in the static trial, in metres with Z up. Empty if there is none.
    """

    set_name: str
    moving: MatchedMarkers
    static: dict[str, np.ndarray]


def choose_markers(
    capture: Capture, static: Capture | None, marker_set: str | Path
) -> ChosenMarkers:
    """Take the marker set of which a file has most markers, and check that it covers the legs.

    Parameters
    ----------
    capture
        The trial's file.
    static
        Its static trial, if it has one.
    marker_set
        The user's own set, or empty to try those that ship.

    Returns
    -------
    ChosenMarkers
        That set's markers in both files.

    Raises
    ------
    InputError
        If a landmark that the legs need is missing, or nobody stands still in the static trial.
    """
    candidates = {
        name: _match_markers(capture, candidate)
        for name, candidate in candidate_marker_sets(marker_set).items()
    }
    best = max(
        candidates,
        key=lambda name: (len(candidates[name].trajectories), name == COMMONEST_MARKER_SET),
    )
    moving = candidates[best]
    static_pose = _static_pose(static, moving.marker_set) if static else {}
    chosen = ChosenMarkers(best, moving, static_pose)
    _check_legs_are_marked(chosen, capture, candidates)
    return chosen


def _match_markers(capture: Capture, marker_set: MarkerSet) -> MatchedMarkers:
    """The set's markers that are ever seen. Of several with one label, the fullest counts."""
    frames_seen = is_seen(capture.points).sum(axis=0)
    trajectories = {}
    for label, columns in match_labels(capture.labels, marker_set, capture.path).items():
        copies = np.count_nonzero(frames_seen[columns])
        if copies > 1:
            warn(
                f"{capture.path.name}: {copies} markers are labelled {label}; the fullest is used."
            )
        if copies:
            trajectories[label] = capture.points[:, columns[frames_seen[columns].argmax()]]
    return MatchedMarkers(marker_set, trajectories)


def _check_legs_are_marked(chosen: ChosenMarkers, capture: Capture, tried: Iterable[str]) -> None:
    """Refuse a trial that lacks a landmark of the legs, and say what would mend it."""
    marker_set, moving = chosen.moving.marker_set, chosen.moving.trajectories
    missing = missing_landmarks(marker_set, moving | chosen.static) or [
        landmark
        for landmark in missing_landmarks(marker_set, moving)
        if landmark.is_needed_in_motion
    ]
    if not missing:
        return
    if all(landmark.is_joint for landmark in missing) and not chosen.static:
        remedy = "If these markers were taken off for walking, give a static trial that has them."
    else:
        remedy = "For other labels, write a marker set and pass it as marker_set."
    set_names = list(tried)
    among = f" (the nearest of {listing(set_names)})" if len(set_names) > 1 else ""
    names = dict.fromkeys(describe_landmark(landmark, marker_set) for landmark in missing)
    raise InputError(
        f"{capture.path}: the legs cannot be tracked. With the marker set {chosen.set_name}"
        f"{among}, there is no {listing(names, 12)}. The file has {listing(capture.labels, 40)}. "
        f"{remedy}"
    )


def _static_pose(capture: Capture, marker_set: MarkerSet) -> dict[str, np.ndarray]:
    """Each marker's mean place over a static trial's stillest moment, in metres with Z up."""
    matched = _match_markers(capture, marker_set)
    missing = [
        describe_landmark(landmark, marker_set)
        for landmark in missing_landmarks(marker_set, matched.trajectories)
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


def _stillest_frames(points: np.ndarray, time_s: np.ndarray) -> slice:
    """The window in which most markers are seen, and they move least."""
    from scipy.ndimage import uniform_filter1d

    half_window = max(1, int(np.searchsorted(time_s, time_s[0] + STATIC_WINDOW_S / 2)))
    steps_m = np.nan_to_num(norm(np.diff(points, axis=0, prepend=points[:1])), nan=UNSEEN_STEP_M)
    middle = uniform_filter1d(steps_m.sum(axis=1), 2 * half_window, mode="reflect").argmin()
    return slice(max(0, middle - half_window), middle + half_window)
