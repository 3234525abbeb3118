"""Keep a walking body balanced: its centre of mass (CoM) over its centre of pressure (CoP).

The CoP is the point of the ground at which the ground reaction force acts. It is planned first,
from the feet and any aid, and the CoM's path is then the one that needs that CoP.
"""

import numpy as np
import xarray as xr

from lookwalk._core.rotations import Z
from lookwalk._core.signals import minimum_jerk
from lookwalk.body import GRAVITY_M_S2, SEGMENT_INDEX, SIDE_SIGN, inverse_dynamics
from lookwalk.tasks.gait.footholds import heading_axes
from lookwalk.tasks.gait.step_timing import SOLVER_STEP_S, time_from_ends_s
from lookwalk.tasks.people import Person
from lookwalk.tasks.pose import fade_in_out

# The height of the inverted pendulum, as a fraction of the body's.
PENDULUM_HEIGHT_PER_HEIGHT = 0.6
# Holding this many frames at each end leaves no velocity or acceleration there.
RESTING_FRAMES = 3
# Setting off and stopping take a push that the planned CoP does not give. So that it does not come
# at once, the pendulum's tolerance starts and ends at this ratio, and grows over this time.
RESTING_TOLERANCE_RATIO = 0.03
RESTING_RAMP_S = 0.3

# A walker bears on the ground this far ahead of the pelvis, in body heights.
WALKER_AHEAD_PER_HEIGHT = 0.15
# A cane bears on it this far to the side of the weak foot.
CANE_ASIDE_M = 0.3
AID_LOAD_RAMP_S = 0.8


def aid_load(time_s: np.ndarray, duration_s: float) -> np.ndarray:
    """Say how fully a walker or a cane is leant on, which is not at all at the ends of a walk.

    Parameters
    ----------
    time_s
        From the start of the walk.
    duration_s
        When it ends.

    Returns
    -------
    numpy.ndarray
        At each time, from 0 to 1.
    """
    return fade_in_out(time_s, duration_s, AID_LOAD_RAMP_S)


def cop_shift_by_aid(
    person: Person, time_s: np.ndarray, heading_rad: np.ndarray, left_load_share: np.ndarray
) -> np.ndarray:
    """Find how far the weight that an aid bears draws the overall CoP away from the feet's.

    Parameters
    ----------
    person
        Who walks, with or without an aid.
    time_s
        The frames of the walk.
    heading_rad
        The way that the body faces, shape (frame,).
    left_load_share
        The left foot's share of the load on both feet, shape (frame,).

    Returns
    -------
    numpy.ndarray
        In metres, shape (frame, 3): ahead for a walker, and to the strong side for a cane.
    """
    axes = heading_axes(heading_rad)
    leaning = aid_load(time_s, time_s[-1])
    if person.aid == "walker":
        ahead_m = person.walker_share * WALKER_AHEAD_PER_HEIGHT * person.height_m
        return (ahead_m * leaning)[:, None] * axes.ahead
    if person.aid == "cane":
        weak_share = left_load_share if person.strong_side == "right" else 1 - left_load_share
        left_m = SIDE_SIGN[person.strong_side] * person.cane_share * CANE_ASIDE_M * weak_share
        return (left_m * leaning)[:, None] * axes.left
    return np.zeros((len(time_s), 3))


def com_from_cop(
    cop_m: np.ndarray, start_m: np.ndarray, end_m: np.ndarray, height_m: float
) -> np.ndarray:
    """Find the path of a linear inverted pendulum that stands on a moving CoP.

    A pendulum of height h obeys ``com - (h / g) * com'' = cop``. To start and end at rest is more
    than that equation allows, so its finite differences are solved by weighted least squares.

    Parameters
    ----------
    cop_m
        At each frame of the solver, shape (frame, 3).
    start_m, end_m
        Where the CoM rests before and after, shape (3,).
    height_m
        The body's height.

    Returns
    -------
    numpy.ndarray
        The CoM's path in metres, shape (frame, 3). Only X and Y have a meaning.
    """
    from scipy import sparse
    from scipy.sparse.linalg import spsolve

    frame_count = len(cop_m)
    # h / (g * dt²), which is dimensionless: the weight of the second difference of the CoM.
    pendulum_coefficient = PENDULUM_HEIGHT_PER_HEIGHT * height_m / GRAVITY_M_S2 / SOLVER_STEP_S**2
    # One equation for each frame but the first and the last.
    pendulum = sparse.diags_array(
        [-pendulum_coefficient, 1 + 2 * pendulum_coefficient, -pendulum_coefficient],
        offsets=[0, 1, 2],
        shape=(frame_count - 2, frame_count),
    ).tocsc()
    under_way = minimum_jerk(time_from_ends_s(frame_count - 2) / RESTING_RAMP_S)
    weights = sparse.diags_array(1 / (RESTING_TOLERANCE_RATIO + under_way))
    equations = (weights @ pendulum).tocsc()

    from_start_m = np.zeros((frame_count, 3))
    from_start_m[-RESTING_FRAMES:] = end_m - start_m
    free_frames = slice(RESTING_FRAMES, -RESTING_FRAMES)
    design = equations[:, free_frames]
    wanted = weights @ (cop_m[1:-1] - start_m) - equations @ from_start_m
    from_start_m[free_frames] = spsolve((design.T @ design).tocsc(), design.T @ wanted)
    return from_start_m + start_m


def cop_error(skeleton: xr.Dataset, motion: xr.Dataset, cop_m: np.ndarray) -> np.ndarray:
    """Measure how far a planned CoP is from the one that a whole body's motion needs.

    Parameters
    ----------
    skeleton
        The body.
    motion
        Its motion.
    cop_m
        The planned CoP at the same frames, shape (frame, 3).

    Returns
    -------
    numpy.ndarray
        The planned CoP less the needed one, in metres, shape (frame, 3). It is the tipping moment
        about the planned CoP, divided by the body's weight.
    """
    # With no ground reaction force given, the whole of it appears as the load on the pelvis.
    loads = inverse_dynamics(skeleton, motion)
    pelvis = SEGMENT_INDEX["pelvis"]
    force_n = loads["force"].to_numpy()[:, pelvis]
    lever_m = motion["position"].to_numpy()[:, pelvis] - cop_m
    moment_nm = loads["torque"].to_numpy()[:, pelvis] + np.cross(lever_m, force_n)
    return np.cross(moment_nm, Z) / (skeleton.mass_kg * GRAVITY_M_S2)
