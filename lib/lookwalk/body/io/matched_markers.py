"""The markers of a file, under the labels of a marker set."""

from dataclasses import dataclass

import numpy as np

from lookwalk.body.io.capture import Capture
from lookwalk.body.markers.marker_sets import MarkerSet, match_labels
from lookwalk.body.markers.trajectories import is_seen


@dataclass(frozen=True)
class MatchedMarkers:
    """The markers of one set that a file has.

    Attributes
    ----------
    marker_set
        The set.
    trajectories
        By the set's own labels, in the file's axes and unit. Shape (time, 3).
    repeated
        Those labels that several of the file's markers have. The fullest of them was taken.
    carried
        Those labels that only the static trial has, and whose trajectories come from a cluster.
    """

    marker_set: MarkerSet
    trajectories: dict[str, np.ndarray]
    repeated: tuple[str, ...] = ()
    carried: tuple[str, ...] = ()

    def labels(self, *landmarks: str) -> list[str]:
        """List the set's labels for some landmarks, whether the file has them or not.

        Parameters
        ----------
        *landmarks
            Their names.

        Returns
        -------
        list of str
            In order, and each once.
        """
        groups = (self.marker_set.get(name, []) for name in landmarks)
        return list(dict.fromkeys(label for group in groups for label in group))

    def landmark(self, name: str) -> np.ndarray:
        """Follow the middle of those of a landmark's markers that the file has.

        Parameters
        ----------
        name
            The landmark.

        Returns
        -------
        numpy.ndarray
            Shape (time, 3). NaN if it has none.
        """
        worn = [
            self.trajectories[label] for label in self.labels(name) if label in self.trajectories
        ]
        if not worn:
            return np.full_like(next(iter(self.trajectories.values())), np.nan)
        return np.mean(worn, axis=0)


def seen_markers(capture: Capture) -> tuple[list[str], np.ndarray]:
    """Leave out the markers that a file names but never sees.

    Parameters
    ----------
    capture
        The file.

    Returns
    -------
    labels : list of str
        Of the others.
    columns : numpy.ndarray
        Their indices among the file's markers.
    """
    columns = np.flatnonzero(is_seen(capture.points).any(axis=0))
    return [capture.labels[column] for column in columns], columns


def match_markers(capture: Capture, marker_set: MarkerSet) -> MatchedMarkers:
    """Find those of a set's markers that are ever seen in a file.

    Parameters
    ----------
    capture
        The file.
    marker_set
        The set.

    Returns
    -------
    MatchedMarkers
        Perhaps none.
    """
    labels, columns = seen_markers(capture)
    trajectories, repeated = {}, []
    for label, positions in match_labels(labels, marker_set, capture.path).items():
        copies = capture.points[:, columns[positions]]
        trajectories[label] = copies[:, is_seen(copies).sum(axis=0).argmax()]
        if len(positions) > 1:
            repeated.append(label)
    return MatchedMarkers(marker_set, trajectories, tuple(repeated))
