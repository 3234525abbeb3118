"""Ways to approach a goal. Each is in closed form, so no time step is too long for it."""

import math

from lookwalk._core.algebra import Quaternion, normalized_sum, quaternion_dot
from lookwalk._core.compiled import kernel

MINIMUM_JERK_PEAK = 15 / 8  # its peak velocity, over its mean velocity


@kernel
def critically_damped_spring(
    value: float,
    velocity: float,
    start_goal: float,
    end_goal: float,
    step_s: float,
    time_constant_s: float,
    most_feedforward: float,
) -> tuple[float, float]:
    """Advance a critically damped spring, whose goal moves at a constant velocity.

    Parameters
    ----------
    value, velocity
        The spring's state at the start of the step. The velocity is per second.
    start_goal, end_goal
        Its goal at both ends of the step.
    step_s
        The step's length, in seconds.
    time_constant_s
        The inverse of its natural frequency, in seconds.
    most_feedforward
        The goal's velocity is fed forward up to this, so a slower goal is followed with no lag.

    Returns
    -------
    value, velocity : float
        The state at the end of the step.
    """
    if step_s <= 0:
        return value, velocity
    goal_velocity = (end_goal - start_goal) / step_s
    feedforward = min(max(goal_velocity, -most_feedforward), most_feedforward)
    steady_lag = 2 * time_constant_s * (goal_velocity - feedforward)
    # About that lag, the transient is (offset + slope · t) · exp(-t / time constant).
    offset = value - start_goal + steady_lag
    slope = velocity - goal_velocity + offset / time_constant_s
    decay = math.exp(-step_s / time_constant_s)
    transient = (offset + slope * step_s) * decay
    end_value = end_goal - steady_lag + transient
    end_velocity = goal_velocity + slope * decay - transient / time_constant_s
    return end_value, end_velocity


@kernel
def slerp_towards(start: Quaternion, goal: Quaternion, most_rad: float) -> Quaternion:
    """Turn towards a rotation by spherical linear interpolation.

    The quaternions' signs are kept, so that a head never takes the short way round by the back.

    Parameters
    ----------
    start, goal
        Unit quaternions.
    most_rad
        The largest angle to turn by.

    Returns
    -------
    Quaternion
        The goal, if it is within that angle.
    """
    half_angle = math.acos(min(max(quaternion_dot(start, goal), -1.0), 1.0))
    half_step = most_rad / 2
    if half_angle <= half_step:
        return goal
    return normalized_sum(start, math.sin(half_angle - half_step), goal, math.sin(half_step))


@kernel
def move_towards(value: float, goal: float, most_change: float) -> float:
    """Move a number towards a goal, by a limited amount.

    Parameters
    ----------
    value, goal
        Where it is, and where it should be.
    most_change
        The largest change.

    Returns
    -------
    float
        The goal, if it is that near.
    """
    return value + min(max(goal - value, -most_change), most_change)


@kernel
def minimum_jerk(time_share: float) -> float:
    """Give the progress of a minimum-jerk movement.

    Parameters
    ----------
    time_share
        The time since its onset, over its duration.

    Returns
    -------
    float
        From 0 before the movement to 1 after it.
    """
    tau = min(max(time_share, 0.0), 1.0)
    return tau * tau * tau * (10 - 15 * tau + 6 * tau * tau)
