"""The solvers alone: point the head at a target, with no attention, smoothing or eyes."""

import numpy as np
from numpy.typing import ArrayLike

from lookwalk._core.rotations import IDENTITY
from lookwalk.gaze.rig import Rig, chain_arrays
from lookwalk.gaze.settings import Attention, Eyes, Turning, pack
from lookwalk.gaze.stepping import fit, read_pose


def aim_head(
    rig: Rig,
    targets: ArrayLike,
    *,
    position: ArrayLike | None = None,
    rotation: ArrayLike = IDENTITY,
    turning: Turning | None = None,
) -> np.ndarray:
    """For each row of `targets`, the bones' rotations with which the face points at it.

    The line starts between the eyes, and stops at the limits. The pose is as in `step_gaze`, and
    is kept for a target that is NaN.
    """
    from lookwalk.gaze.frames import aim_all

    turning, count = turning or Turning(), len(np.atleast_2d(targets))
    points = fit("targets", targets, {"target": count, "": 3})
    pose, out = read_pose(rig, count, position, rotation), np.empty((count, len(rig.bones), 4))
    aim_all(points, pose, chain_arrays(rig, turning), pack(Attention(), turning, Eyes()), out)
    return out
