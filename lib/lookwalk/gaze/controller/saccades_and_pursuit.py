"""Move the fixation point: to a new target by a saccade, and with it by smooth pursuit."""

import math

from lookwalk._core.algebra import (
    TINY,
    Vector,
    add_scaled,
    dot,
    length,
    store,
    subtract,
    unit,
    vector,
)
from lookwalk._core.compiled import kernel
from lookwalk.gaze.controller.agent_geometry import EITHER_SHOULDER, angles_from_chest
from lookwalk.gaze.controller.agent_state import TIME_TOLERANCE_S, Agent, Settings
from lookwalk.gaze.controller.motion_profiles import MINIMUM_JERK_PEAK, minimum_jerk

# A target that passes behind is looked for over the same shoulder until its yaw is within this.
OTHER_SHOULDER_RAD = math.radians(150)
# The main sequence saturates: a larger saccade holds the peak velocity of one of this amplitude.
SATURATION_AMPLITUDE_DEG = 20.0


@kernel
def start_gaze_shift(
    agent: Agent, point: Vector, time_s: float, is_predictable: bool, settings: Settings
) -> None:
    """Start a saccade to a point, and set the times at which head and torso follow.

    Parameters
    ----------
    agent
        The agent, which is changed in place.
    point
        The new fixation point, in the world, in metres.
    time_s
        The time now, in seconds.
    is_predictable
        Whether the head leads the eyes, and does not lag them.
    settings
        Gives the main sequence and the latencies.
    """
    true_yaw, pitch = angles_from_chest(agent, point, EITHER_SHOULDER)
    agent.previous_shoulder = agent.shoulder
    if abs(true_yaw) < OTHER_SHOULDER_RAD or abs(agent.gaze_yaw) < math.pi / 2:
        agent.shoulder = math.copysign(1.0, true_yaw)
    yaw, _ = angles_from_chest(agent, point, agent.shoulder)

    # The amplitude is the larger of two angles: that at the aim origin, which may go the long way
    # round, and that at the eyes, which a near target makes large.
    horizontal = (yaw - agent.gaze_yaw) * math.cos((pitch + agent.gaze_pitch) / 2)
    angle_at_origin = math.hypot(horizontal, pitch - agent.gaze_pitch)
    old_line = unit(subtract(vector(agent.fixation), vector(agent.eye_centre)))
    new_line = unit(subtract(point, vector(agent.eye_centre)))
    angle_at_eyes = math.acos(min(max(dot(old_line, new_line), -1), 1))
    _apply_main_sequence(agent, math.degrees(max(angle_at_origin, angle_at_eyes)), settings)

    store(agent.previous_fixation, vector(agent.fixation))
    store(agent.fixation, point)
    store(agent.target_last_seen, point)
    agent.gaze_yaw = yaw
    agent.gaze_pitch = pitch

    agent.saccade_onset_s = time_s + settings.head_lead_s if is_predictable else time_s
    head_onset_s = time_s if is_predictable else time_s + settings.head_lag_s
    # A turn that is already pending is not put off, or quick saccades would keep the body waiting.
    if agent.head_onset_s < time_s - TIME_TOLERANCE_S:
        agent.head_onset_s = head_onset_s
    if agent.torso_onset_s < time_s - TIME_TOLERANCE_S:
        agent.torso_onset_s = head_onset_s + settings.torso_lag_s


@kernel
def _apply_main_sequence(agent: Agent, amplitude_deg: float, settings: Settings) -> None:
    """Time a saccade: two minimum-jerk ramps and, in a large one, a velocity plateau between."""
    ramps_deg = min(amplitude_deg, SATURATION_AMPLITUDE_DEG)
    ramps_s = settings.saccade_base_s + settings.saccade_s_per_deg * ramps_deg
    plateau_deg = max(amplitude_deg - SATURATION_AMPLITUDE_DEG, 0.0)
    agent.plateau_s = ramps_s * plateau_deg / (MINIMUM_JERK_PEAK * SATURATION_AMPLITUDE_DEG)
    agent.plateau_share = plateau_deg / (plateau_deg + SATURATION_AMPLITUDE_DEG)
    agent.saccade_duration_s = ramps_s + agent.plateau_s


@kernel
def saccade_progress(agent: Agent, time_s: float) -> float:
    """Give how much of its last saccade an agent has made.

    Parameters
    ----------
    agent
        The agent.
    time_s
        The time now, in seconds.

    Returns
    -------
    float
        A share of the amplitude, from 0 to 1.
    """
    elapsed_s = time_s - agent.saccade_onset_s
    if elapsed_s >= agent.saccade_duration_s:
        return 1.0
    ramps_s = agent.saccade_duration_s - agent.plateau_s
    on_plateau_s = min(max(elapsed_s - ramps_s / 2, 0.0), agent.plateau_s)
    by_ramps = (1 - agent.plateau_share) * minimum_jerk((elapsed_s - on_plateau_s) / ramps_s)
    by_plateau = agent.plateau_share * on_plateau_s / max(agent.plateau_s, TINY)
    return by_ramps + by_plateau


@kernel
def smooth_pursuit(
    agent: Agent, target: Vector, self_motion: Vector, step_s: float, settings: Settings
) -> None:
    """Carry the fixation point along with its target.

    The gain is 1 up to the top speed of pursuit, and falls to 0 at twice that. What is lost is left
    to a catch-up saccade.

    Parameters
    ----------
    agent
        The agent, which is changed in place.
    target
        The target's position now, in metres, or NaN if it is absent.
    self_motion
        How far the agent's aim origin moved in this step, in metres.
    step_s
        The step's length, in seconds.
    settings
        Gives the top speed.
    """
    displacement = subtract(target, vector(agent.target_last_seen))
    # A target is easy to hold if it is still either in the world or relative to the agent.
    moved_m = min(length(displacement), length(subtract(displacement, self_motion)))
    if not moved_m < math.inf:
        return
    distance_m = length(subtract(target, vector(agent.aim_origin)))
    pursuable_m = settings.pursuit_rad_s * step_s * distance_m
    gain = min(max(2 - moved_m / max(pursuable_m, TINY), 0.0), 1.0)
    store(agent.fixation, add_scaled(vector(agent.fixation), displacement, gain))
    store(agent.target_last_seen, target)
