"""Track a cluster of markers as a rigid body, and carry other points with it."""

from typing import NamedTuple

import numpy as np

from lookwalk._core.rotations import dot
from lookwalk.body.markers.trajectories import MOVING, is_seen

MIN_CLUSTER_MARKERS = 3
# Three markers nearly in line leave the rotation about that line unknown.
MIN_CLUSTER_BREADTH_M = 0.005


class _RigidMotion(NamedTuple):
    """By frame, the rotation matrix and translation that take a reference frame's points there."""

    rotation: np.ndarray
    translation: np.ndarray


def carry_point(cluster: np.ndarray, point: np.ndarray) -> np.ndarray:
    """Fix a point to a cluster, at its mean place over the frames in which both are seen.

    This is how a marker of the static trial is followed after it has been taken off.

    Parameters
    ----------
    cluster
        Markers on one bone. Shape (time + 1, marker, 3).
    point
        Shape (time + 1, 3), and NaN where it is not known.

    Returns
    -------
    numpy.ndarray
        The point, wherever the cluster can be tracked; NaN elsewhere.
    """
    rotation, translation = _fit_rigid_motion(cluster)
    return _carry(rotation, point - translation) + translation


def carry_direction(cluster: np.ndarray, direction: np.ndarray) -> np.ndarray:
    """Fix a direction to a cluster, as `carry_point` does a point.

    Parameters
    ----------
    cluster
        Markers on one bone. Shape (time + 1, marker, 3).
    direction
        Shape (time + 1, 3), and NaN where it is not known.

    Returns
    -------
    numpy.ndarray
        The direction, wherever the cluster can be tracked; NaN elsewhere.
    """
    return _carry(_fit_rigid_motion(cluster).rotation, direction)


def _carry(rotation: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Average vectors in a rotating frame, and turn that mean back into the world's axes."""
    local = np.einsum("tji,tj->ti", rotation, vectors)
    if not is_seen(local).any():
        return local
    return rotation @ local[is_seen(local)].mean(axis=0)


def _fit_rigid_motion(cluster: np.ndarray) -> _RigidMotion:
    """The least-squares fit (Kabsch 1976) from the last of the frames with most markers."""
    is_usable = is_seen(cluster) & is_seen(cluster[MOVING]).any(axis=0)
    reference_frame = len(cluster) - 1 - is_usable.sum(axis=1)[::-1].argmax()
    # Each frame is fitted on the markers that it shares with the reference.
    is_shared = (is_usable & is_usable[reference_frame])[..., None]
    shared_count = np.maximum(is_shared.sum(axis=1), 1)
    current = np.where(is_shared, cluster, 0)
    reference = np.where(is_shared, cluster[reference_frame], 0)
    centroid = current.sum(axis=1) / shared_count
    reference_centroid = reference.sum(axis=1) / shared_count
    covariance = np.einsum(
        "tki,tkj->tij",
        current - centroid[:, None],
        (reference - reference_centroid[:, None]) * is_shared,
    )
    u, singular_values, vt = np.linalg.svd(covariance)
    u[:, :, 2] *= np.linalg.det(u @ vt)[:, None]  # a rotation, and not a reflection
    is_broad_enough = singular_values[:, 1, None, None] > MIN_CLUSTER_BREADTH_M**2
    rotation = np.where(is_broad_enough, u @ vt, np.nan)
    return _RigidMotion(rotation, centroid - dot(rotation, reference_centroid[:, None]))
