"""A trial's markers as arrays, whose last frame is the static pose, and rigid fits to them."""

from dataclasses import dataclass

import numpy as np
import xarray as xr

from lookwalk._core.rotations import dot

# Three markers nearly in line leave the turn about that line unknown.
LEAST_BREADTH_M = 0.005


@dataclass(frozen=True)
class Markers:
    name: str
    time_s: np.ndarray
    labels: list[str]
    points: np.ndarray
    members: dict[str, list[int]]

    def columns(self, *landmarks: str) -> list[int]:
        return sorted({column for name in landmarks for column in self.members.get(name, [])})

    def cluster(self, *landmarks: str) -> np.ndarray:
        return self.points[:, self.columns(*landmarks)]

    def point(self, landmark: str) -> np.ndarray:
        """The middle of a landmark's markers; NaN wherever one is unseen, or if it has none."""
        cluster = self.cluster(landmark)
        if (is_moving := np.isfinite(cluster[:-1, :, 0]).any(axis=0)).any():
            cluster = cluster[:, is_moving]
        return cluster.mean(axis=1) if cluster.size else np.full((len(cluster), 3), np.nan)

    def axis(self, landmark: str) -> np.ndarray:
        pair = self.cluster(landmark)
        return pair[:, 0] - pair[:, 1] if pair.shape[1] == 2 else self.point("")


def markers_of(trial: xr.Dataset, name: str) -> Markers:
    moving = trial["markers"].transpose("time", "marker", "space").to_numpy()
    member = trial["member"].transpose("landmark", "marker")
    rows = zip(member["landmark"].to_numpy(), member.to_numpy(), strict=True)
    return Markers(
        name,
        trial["time"].to_numpy(),
        trial["marker"].to_numpy().tolist(),
        np.concatenate([moving, [trial["static"].transpose("marker", "space").to_numpy()]]),
        {str(landmark): np.flatnonzero(row).tolist() for landmark, row in rows},
    )


def known(points: np.ndarray) -> np.ndarray:
    return np.isfinite(points[..., 0])


def typical(values: np.ndarray, quantile: float = 0.5) -> float:
    finite = values[np.isfinite(values)]
    return float(np.quantile(finite, quantile)) if finite.size else np.nan


def first_seen(*options: np.ndarray) -> np.ndarray:
    """The first that is known in most of the trial. One source throughout leaves no steps."""
    counts = [known(each[:-1]).sum() for each in options]
    return next(each for each, n in zip(options, counts, strict=True) if n >= 0.9 * max(counts))


def fit_rigid(cluster: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each frame's rotation matrix and shift from the fullest frame (Kabsch 1976), or NaN."""
    is_seen = known(cluster) & known(cluster[:-1]).any(axis=0)
    fullest = len(cluster) - 1 - is_seen.sum(axis=1)[::-1].argmax()
    weights = (is_seen & is_seen[fullest])[..., None]
    count = np.maximum(weights.sum(axis=1), 1)
    moved, shape = (np.where(weights, each, 0) for each in (cluster, cluster[fullest]))
    middle, origin = moved.sum(axis=1) / count, shape.sum(axis=1) / count
    covariance = np.einsum(
        "tki,tkj->tij", moved - middle[:, None], (shape - origin[:, None]) * weights
    )
    left, sizes, right = np.linalg.svd(covariance)
    left[:, :, 2] *= np.linalg.det(left @ right)[:, None]
    turn = np.where(sizes[:, 1, None, None] > LEAST_BREADTH_M**2, left @ right, np.nan)
    return turn, middle - dot(turn, origin[:, None])


def fix_to(cluster: np.ndarray, target: np.ndarray, *, is_direction: bool = False) -> np.ndarray:
    """Carry a point or a direction with a cluster, at its mean place where both are known."""
    turn, shift = fit_rigid(cluster)
    shift = 0 * shift if is_direction else shift
    local = np.einsum("tji,tj->ti", turn, target - shift)
    if not known(local).any():
        return local
    return turn @ local[known(local)].mean(axis=0) + shift
