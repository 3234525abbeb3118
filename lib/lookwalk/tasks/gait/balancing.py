"""Move the pelvis so that the body stays balanced over the points that bear it."""

import numpy as np
import xarray as xr

from lookwalk._core.rotations import Z
from lookwalk._core.signals import minimum_jerk
from lookwalk.body import GRAVITY_M_S2, inverse_dynamics
from lookwalk.tasks.gait.rhythm import STEP_S

PENDULUM_HEIGHTS = 0.6
AT_REST = 3


def balance(bearing: np.ndarray, ends: list[np.ndarray], height_m: float) -> np.ndarray:
    """The path of an inverted pendulum that stands on these points, from rest and to rest."""
    from scipy import sparse
    from scipy.sparse.linalg import spsolve

    count, stiff = len(bearing), PENDULUM_HEIGHTS * height_m / GRAVITY_M_S2 / STEP_S**2
    law = sparse.diags_array(
        [-stiff, 1 + 2 * stiff, -stiff], offsets=[0, 1, 2], shape=(count - 2, count)
    ).tocsc()
    # Setting off and stopping take a push that the points don't give, which must not come at once.
    edge_s = STEP_S * np.minimum(np.arange(count - 2), np.arange(count - 2)[::-1])
    weights = sparse.diags_array(1 / (0.03 + minimum_jerk(edge_s / 0.3)))
    law, path = (weights @ law).tocsc(), np.zeros((count, 3))
    path[-AT_REST:] = ends[1] - ends[0]
    free = law[:, AT_REST:-AT_REST]
    path[AT_REST:-AT_REST] = spsolve(
        (free.T @ free).tocsc(), free.T @ (weights @ (bearing[1:-1] - ends[0]) - law @ path)
    )
    return path + ends[0]


def unbalance(skeleton: xr.Dataset, motion: xr.Dataset, bearing: np.ndarray) -> np.ndarray:
    """How far the points that should bear the load are from those that this motion needs."""
    needed = inverse_dynamics(skeleton, motion)
    force, moment = (needed[name].to_numpy()[:, 0] for name in ("force", "torque"))
    moment = moment + np.cross(motion["position"].to_numpy()[:, 0] - bearing, force)
    return np.cross(moment, Z) / (skeleton.mass_kg * GRAVITY_M_S2)
