"""Measure where markers lie on a body, before a file's axes and unit are known.

Lengths are in leg lengths, and directions are the body's own in each frame. The frames of a trial
and of its static trial can therefore be pooled. A measure is NaN if no frame shows its markers.
"""

from dataclasses import dataclass

import numpy as np

from lookwalk._core.rotations import dot, norm, unit
from lookwalk.body.anatomy import SIDE_SIGN, SIDES
from lookwalk.body.markers.trajectories import STRAIGHT_LEG_QUANTILE, seen_median, seen_quantile

# Levels are measured in the frames in which the leg is longer than this quantile.
STRAIGHTER_FRAMES_QUANTILE = 0.7


@dataclass(frozen=True)
class LegGeometry:
    """Markers, and the two on each side between which a leg runs.

    Attributes
    ----------
    points
        By label, in leg lengths. Shape (frame, 3).
    top, foot
        By side, the label of a marker on the pelvis and of one on the foot.
    """

    points: dict[str, np.ndarray]
    top: dict[str, str]
    foot: dict[str, str]

    def level(self, label: str, side: str) -> float:
        """Measure how far up a straight leg a marker lies.

        Parameters
        ----------
        label, side
            The marker, and the leg.

        Returns
        -------
        float
            0 at the foot and 1 at the pelvis.
        """
        leg, from_foot = self._on_straight_leg(label, side)
        return seen_median(dot(from_foot, leg) / dot(leg, leg))

    def outward_of_leg(self, label: str, side: str) -> float:
        """Measure how far a marker lies to the outside of a straight leg's line.

        Parameters
        ----------
        label, side
            The marker, and the leg.

        Returns
        -------
        float
            Negative towards the other leg.
        """
        leg, from_foot = self._on_straight_leg(label, side)
        return seen_median(dot(from_foot, _perpendicular(self._outward(side), leg)))

    def outward_of_marker(self, label: str, reference: str, side: str) -> float:
        """Measure how far a marker lies to the outside of another, across the leg.

        Parameters
        ----------
        label, reference, side
            The two markers, and their leg.

        Returns
        -------
        float
            Negative towards the other leg.
        """
        leg, _ = self._on_straight_leg(label, side)
        offset = self.points[label] - self.points[reference]
        return seen_median(dot(offset, _perpendicular(self._outward(side), leg)))

    def ahead_of_marker(self, label: str, reference: str, side: str) -> float:
        """Measure how far a marker lies ahead of another, across a straight leg.

        Parameters
        ----------
        label, reference, side
            The two markers, and their leg.

        Returns
        -------
        float
            Negative if it lies behind.
        """
        leg, _ = self._on_straight_leg(label, side)
        forward = unit(np.cross(self._outward("left"), leg))
        return seen_median(dot(self.points[label] - self.points[reference], forward))

    def outward_of_foot(self, label: str, heel: str, forefoot: list[str], side: str) -> float:
        """Measure how far a marker lies to the outside of the plane of the foot and the leg.

        Parameters
        ----------
        label
            The marker.
        heel, forefoot
            The markers between which the foot's long axis runs.
        side
            The leg.

        Returns
        -------
        float
            Negative towards the other leg.
        """
        leg, _ = self._on_straight_leg(label, side)
        forward = np.mean([self.points[toe] for toe in forefoot], axis=0) - self.points[heel]
        normal = unit(np.cross(leg, forward))
        normal *= np.sign(dot(normal, self._outward(side)))[:, None]
        return seen_median(dot(self.points[label] - self.points[heel], normal))

    def distance(self, label: str, other: str) -> float:
        """Measure the usual distance between two markers.

        Parameters
        ----------
        label, other
            The markers.

        Returns
        -------
        float
            The median.
        """
        return seen_median(norm(self.points[label] - self.points[other]))

    def looseness(self, label: str, other: str) -> float:
        """Measure how much the distance between two markers varies.

        Parameters
        ----------
        label, other
            The markers.

        Returns
        -------
        float
            Its range over 96% of the frames, or 0 if they are never seen together.
        """
        apart = norm(self.points[label] - self.points[other])
        return float(np.nan_to_num(seen_quantile(apart, 0.98) - seen_quantile(apart, 0.02)))

    def _outward(self, side: str) -> np.ndarray:
        """The pelvis's axis that points to one side."""
        return SIDE_SIGN[side] * (self.points[self.top["left"]] - self.points[self.top["right"]])

    def _on_straight_leg(self, label: str, side: str) -> tuple[np.ndarray, np.ndarray]:
        """The vectors from the foot to the pelvis and to a marker; NaN where the leg is bent."""
        foot = self.points[self.foot[side]]
        leg, from_foot = self.points[self.top[side]] - foot, self.points[label] - foot
        length = np.where(np.isfinite(from_foot[:, 0]), norm(leg), np.nan)
        is_straight = length >= seen_quantile(length, STRAIGHTER_FRAMES_QUANTILE)
        return np.where(is_straight[:, None], leg, np.nan), from_foot


def pool_recordings(
    recordings: list[dict[str, np.ndarray]], top: dict[str, str], foot: dict[str, str]
) -> LegGeometry:
    """Scale each recording by the length of its legs, and join their frames.

    Parameters
    ----------
    recordings
        A trial and perhaps its static trial: trajectories of shape (frame, 3), by label.
    top, foot
        By side, the label of a marker on the pelvis and of one on the foot.

    Returns
    -------
    LegGeometry
        A recording that lacks those markers contributes nothing.
    """
    labels = dict.fromkeys(label for recording in recordings for label in recording)
    scaled = []
    for recording in filter(None, recordings):
        never_seen = np.full_like(next(iter(recording.values())), np.nan)
        points = dict.fromkeys(labels, never_seen) | recording
        lengths = np.concatenate([norm(points[top[side]] - points[foot[side]]) for side in SIDES])
        leg_length = seen_quantile(lengths, STRAIGHT_LEG_QUANTILE) or np.nan
        scaled.append({label: trajectory / leg_length for label, trajectory in points.items()})
    pooled = {label: np.concatenate([points[label] for points in scaled]) for label in labels}
    return LegGeometry(pooled, top, foot)


def _perpendicular(direction: np.ndarray, leg: np.ndarray) -> np.ndarray:
    """The unit vector nearest to a direction that is at right angles to a leg."""
    return unit(np.cross(leg, np.cross(direction, leg)))
