"""A trial's marker trajectories as arrays, addressed by anatomical landmark.

Every array of positions here has a row for each frame and then one more, for the static trial.
Whatever is computed from them therefore comes out for the standing pose too. Index with `MOVING`
or `STATIC` to take the two apart. A marker that is not seen is NaN.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import xarray as xr

from lookwalk._core.rotations import norm
from lookwalk.body.anatomy import SIDES
from lookwalk.body.markers.marker_sets import (
    FOREFOOT_LANDMARKS,
    PELVIS_SIDE_LANDMARKS,
    REARFOOT_LANDMARKS,
)

MOVING = slice(None, -1)
STATIC = -1
# A preferred source of a point is used if it is seen in this share of the best one's frames.
MIN_COVERAGE_SHARE = 0.9
# The quantile of the distance from ASIS to heel at which the leg counts as straight.
STRAIGHT_LEG_QUANTILE = 0.9
# Our assumptions for how much of that distance is left when a leg ends at another landmark.
LEG_SHARE_BY_END = {"hip": 0.93, "trochanter": 0.93, "ankle": 0.96, "ankle_lateral": 0.96}


@dataclass(frozen=True)
class Trajectories:
    """The markers of a trial.

    Attributes
    ----------
    file
        The trial's path, for errors.
    time_s
        The time of each frame.
    labels
        Each marker's label in its marker set.
    points
        In metres. Shape (time + 1, marker, 3), with the static pose last.
    landmark_columns
        For each landmark, the indices of its markers.
    carried_columns
        The indices of the static trial's markers that a cluster on the pelvis or a foot carries.
    """

    file: str
    time_s: np.ndarray
    labels: list[str]
    points: np.ndarray
    landmark_columns: dict[str, list[int]]
    carried_columns: frozenset[int] = frozenset()

    @property
    def name(self) -> str:
        """The file's name, for warnings."""
        return Path(self.file).name

    @property
    def step_s(self) -> float:
        """The time between frames."""
        return self.time_s[1] - self.time_s[0]

    def columns(self, *landmarks: str) -> list[int]:
        """Find the markers of some landmarks.

        Parameters
        ----------
        *landmarks
            Their names. One that the trial lacks has no markers.

        Returns
        -------
        list of int
            Indices into `labels`, in order.
        """
        return sorted(
            {column for name in landmarks for column in self.landmark_columns.get(name, [])}
        )

    def cluster(self, *landmarks: str) -> np.ndarray:
        """Take the trajectories of some landmarks' markers.

        Parameters
        ----------
        *landmarks
            Their names.

        Returns
        -------
        numpy.ndarray
            Shape (time + 1, marker, 3).
        """
        return self.points[:, self.columns(*landmarks)]

    def point(self, landmark: str) -> np.ndarray:
        """Follow the middle of a landmark's markers.

        Parameters
        ----------
        landmark
            Its name. If any of its markers is worn in motion, those that are not are left out.

        Returns
        -------
        numpy.ndarray
            Shape (time + 1, 3). NaN wherever a marker is unseen, or throughout if there is none.
        """
        cluster = self.cluster(landmark)
        is_worn_in_motion = is_seen(cluster[MOVING]).any(axis=0)
        if is_worn_in_motion.any():
            cluster = cluster[:, is_worn_in_motion]
        return cluster.mean(axis=1) if cluster.size else self._never_seen()

    def axis(self, landmark: str) -> np.ndarray:
        """Follow the vector between the two markers of an axis.

        Parameters
        ----------
        landmark
            Its name, such as left_thigh_axis.

        Returns
        -------
        numpy.ndarray
            Shape (time + 1, 3), of either sign. NaN unless the trial has both markers.
        """
        pair = self.cluster(landmark)
        return pair[:, 0] - pair[:, 1] if pair.shape[1] == 2 else self._never_seen()

    def first_worn(self, *landmarks: str) -> str:
        """Choose among paired landmarks that can stand for one part of the body.

        Parameters
        ----------
        *landmarks
            Their names without a side, in order of preference.

        Returns
        -------
        str
            The first that is seen in motion on both sides; or the first, if none is.
        """
        worn = (name for name in landmarks if all(self.is_worn(f"{side}_{name}") for side in SIDES))
        return next(worn, landmarks[0])

    def is_worn(self, *landmarks: str) -> bool:
        """Tell whether any marker of some landmarks is ever seen in motion.

        Parameters
        ----------
        *landmarks
            Their names.

        Returns
        -------
        bool
            False also if only the static trial has them.
        """
        return bool(np.isfinite(self.points[MOVING, self.columns(*landmarks), 0]).any())

    def pelvis_side(self, side: str) -> np.ndarray:
        """Follow one side of the pelvis: its ASIS, or else its hip or greater trochanter.

        Parameters
        ----------
        side
            "left" or "right".

        Returns
        -------
        numpy.ndarray
            Shape (time + 1, 3).
        """
        return self.point(f"{side}_{self.first_worn(*PELVIS_SIDE_LANDMARKS)}")

    def forefoot_landmark(self, side: str) -> str:
        """Name the landmark that shows where a foot points.

        Parameters
        ----------
        side
            "left" or "right".

        Returns
        -------
        str
            The first of `FOREFOOT_LANDMARKS` that this foot wears, without the side.
        """
        return next((name for name in FOREFOOT_LANDMARKS if self.is_worn(f"{side}_{name}")), "toe")

    def leg_length_m(self, side: str = "left") -> float:
        """Measure a straight leg from ASIS to heel, as the scale of other distances.

        Parameters
        ----------
        side
            "left" or "right".

        Returns
        -------
        float
            In metres. Without those markers, it is scaled up from the nearest that there are.
        """
        top, foot = self.first_worn(*PELVIS_SIDE_LANDMARKS), self.first_worn(*REARFOOT_LANDMARKS)
        distance_m = norm(self.point(f"{side}_{top}") - self.point(f"{side}_{foot}"))
        share = LEG_SHARE_BY_END.get(top, 1) * LEG_SHARE_BY_END.get(foot, 1)
        return seen_quantile(distance_m, STRAIGHT_LEG_QUANTILE) / share

    def _never_seen(self) -> np.ndarray:
        """The trajectory of a point that the trial lacks."""
        return np.full((len(self.points), 3), np.nan)


def trajectories_of(trial: xr.Dataset) -> Trajectories:
    """Take the markers out of a trial.

    Parameters
    ----------
    trial
        From `read_trial`.

    Returns
    -------
    Trajectories
        A copy of them, with the static pose appended.
    """
    moving = trial["markers"].transpose("time", "marker", "space").to_numpy()
    static = trial["static"].transpose("marker", "space").to_numpy()
    membership = trial["member"].transpose("landmark", "marker").to_numpy()
    landmark_columns = {
        str(landmark): np.flatnonzero(is_member).tolist()
        for landmark, is_member in zip(trial["landmark"].to_numpy(), membership, strict=True)
    }
    return Trajectories(
        file=trial.file,
        time_s=trial["time"].to_numpy(),
        labels=trial["marker"].to_numpy().tolist(),
        points=np.concatenate([moving, [static]]),
        landmark_columns=landmark_columns,
        carried_columns=frozenset(np.flatnonzero(trial.get("is_carried", False)).tolist()),
    )


def is_seen(points: np.ndarray) -> np.ndarray:
    """Tell which points have a position.

    Parameters
    ----------
    points
        Shape (..., 3).

    Returns
    -------
    numpy.ndarray
        Booleans of shape (...).
    """
    return np.isfinite(points[..., 0])


def seen_quantile(values: np.ndarray, quantile: float) -> float:
    """Take a quantile over the frames in which a measure is known.

    Parameters
    ----------
    values
        With NaN where a marker is unseen.
    quantile
        From 0 to 1.

    Returns
    -------
    float
        NaN if no value is known. Every comparison with that is false, so a check passes.
    """
    finite = values[np.isfinite(values)]
    return float(np.quantile(finite, quantile)) if finite.size else np.nan


def seen_median(values: np.ndarray) -> float:
    """Take the median over the frames in which a measure is known.

    Parameters
    ----------
    values
        With NaN where a marker is unseen.

    Returns
    -------
    float
        NaN if no value is known.
    """
    return seen_quantile(values, 0.5)


def first_available(*sources: np.ndarray) -> np.ndarray:
    """Choose one source of a point for the whole trial, since switching would leave steps.

    Parameters
    ----------
    *sources
        Trajectories of shape (time + 1, 3), in order of preference.

    Returns
    -------
    numpy.ndarray
        The first that is seen nearly as often as any.
    """
    frames_seen = [is_seen(source[MOVING]).sum() for source in sources]
    enough = MIN_COVERAGE_SHARE * max(frames_seen)
    return next(source for source, seen in zip(sources, frames_seen, strict=True) if seen >= enough)
