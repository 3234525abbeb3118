"""Between ticks: the eyes pursue their anchor, and the head and torso follow."""

import math
from typing import Any

from lookwalk._core import algebra as a
from lookwalk._core.algebra import FORWARD, LEFT, TINY, UP, Vector
from lookwalk._core.compiled import kernel
from lookwalk.gaze.limits import torso_turn
from lookwalk.gaze.smoothing import approach, glide, slerp, spring
from lookwalk.gaze.state import IDLE, PITCH, TORSO, WEIGHT, YAW

SPRING, SLERP = range(2)
# A target that passes behind is looked for over the same shoulder until it is within this angle.
OTHER_SHOULDER_RAD, WIDEST_RAD = math.radians(150), math.radians(175)
# Yaw means little near straight up or down, so from this cosine of the pitch the head ignores it.
POLE = 0.3
# The main sequence saturates: a larger saccade holds the top speed of one of this size.
FASTEST_DEG, GLIDE_PEAK = 20.0, 15 / 8
TORSO_SLOWNESS, FADING_RAD, EPSILON_S = 1.5, 1.0, 1e-9


@kernel
def bearing(agent: Any, point: Vector, side: float) -> tuple[float, float]:
    """Yaw and pitch from the chest. What is behind stays on this side, unless that is 0."""
    line = a.rotate(a.invert(a.quaternion(agent.frame)), a.subtract(point, a.vector(agent.origin)))
    yaw, pitch = a.to_yaw_pitch(line) if a.length(line) > 1e-6 else (0.0, 0.0)
    return (side * math.pi if yaw * side < -math.pi / 2 else yaw), pitch


@kernel
def shift(agent: Any, point: Vector, time_s: float, is_foreseen: bool, settings: Any) -> None:
    """Start a saccade to a point, and set the times at which head and torso follow."""
    yaw, pitch = bearing(agent, point, 0.0)
    agent.side_before = agent.side
    if abs(yaw) < OTHER_SHOULDER_RAD or abs(agent.yaw) < math.pi / 2:
        agent.side = math.copysign(1.0, yaw)
    yaw = bearing(agent, point, agent.side)[0]
    across = (yaw - agent.yaw) * math.cos((pitch + agent.pitch) / 2)
    old = a.unit(a.subtract(a.vector(agent.anchor), a.vector(agent.eyes)))
    at_eyes = math.acos(
        min(max(a.dot(old, a.unit(a.subtract(point, a.vector(agent.eyes)))), -1), 1)
    )
    size_deg = math.degrees(max(math.hypot(across, pitch - agent.pitch), at_eyes))
    a.store(agent.left_behind, a.vector(agent.anchor))
    a.store(agent.anchor, point)
    a.store(agent.seen, point)
    agent.yaw, agent.pitch = yaw, pitch
    ramps_s = settings.saccade_base_s + settings.saccade_s_per_deg * min(size_deg, FASTEST_DEG)
    beyond_deg = max(size_deg - FASTEST_DEG, 0.0)
    agent.cruise_s = ramps_s * beyond_deg / (GLIDE_PEAK * FASTEST_DEG)
    agent.cruise_share = beyond_deg / (beyond_deg + FASTEST_DEG)
    agent.saccade_s = ramps_s + agent.cruise_s
    agent.saccade_at_s = time_s + is_foreseen * settings.head_lead_s
    # A turn that is already due is not put off, or quick saccades would keep the body waiting.
    head_at_s = time_s + (not is_foreseen) * settings.head_lag_s
    if agent.head_at_s < time_s - EPSILON_S:
        agent.head_at_s = head_at_s
    if agent.torso_at_s < time_s - EPSILON_S:
        agent.torso_at_s = head_at_s + settings.torso_lag_s


@kernel
def saccade_done(agent: Any, time_s: float) -> float:
    """The share of the last saccade that has been made."""
    since_s, ramps_s = time_s - agent.saccade_at_s, agent.saccade_s - agent.cruise_s
    if since_s >= agent.saccade_s:
        return 1.0
    cruised_s = min(max(since_s - ramps_s / 2, 0.0), agent.cruise_s)
    ramped = (1 - agent.cruise_share) * glide((since_s - cruised_s) / ramps_s)
    return ramped + agent.cruise_share * cruised_s / max(agent.cruise_s, TINY)


@kernel
def pursue(agent: Any, target: Vector, moved: Vector, step_s: float, settings: Any) -> None:
    """Carry the anchor with its target, less and less above the top speed of pursuit."""
    move = a.subtract(target, a.vector(agent.seen))
    size = min(a.length(move), a.length(a.subtract(move, moved)))
    if not size < math.inf:
        return
    most = settings.pursuit_rad_s * step_s * a.length(a.subtract(target, a.vector(agent.origin)))
    gain = min(max(2 - size / max(most, TINY), 0.0), 1.0)
    a.store(agent.anchor, a.add_scaled(a.vector(agent.anchor), move, gain))
    a.store(agent.seen, target)


@kernel
def follow(agent: Any, start_s: float, end_s: float, chain: Any, settings: Any) -> None:
    """Move head and torso on. Until its time has come, each keeps the goal that it had."""
    yaw, pitch = bearing(agent, a.vector(agent.anchor), agent.side)
    agent.yaw, agent.pitch = yaw, pitch
    if abs(yaw) < math.pi / 2:
        agent.side = math.copysign(1.0, yaw)
    weight = share = 1.0 * (agent.target != IDLE)
    if chain[5]:  # with no eyes, the head does it all
        away = math.sqrt(yaw * yaw + pitch * pitch)
        share *= settings.head_share * away / max(away + settings.half_share_rad, TINY)
    if abs(pitch) > 1:
        yaw *= min(math.cos(pitch) / POLE, 1.0)
    yaw = min(max(share * yaw, -WIDEST_RAD), WIDEST_RAD)
    goals = yaw, share * pitch, weight, torso_turn(yaw, settings) * (chain[4] > 0)
    if settings.head_smoothing == SLERP:
        _slerp_to(agent, goals, start_s, end_s, settings.slerp_rad_s)
        return
    for part in range(4):
        at_s = agent.torso_at_s if part == TORSO else agent.head_at_s
        time_s = settings.head_time_s * (TORSO_SLOWNESS if part == TORSO else 1.0)
        x, speed, first, last = agent.angle[part], agent.speed[part], agent.goal[part], goals[part]
        from_s = start_s
        if at_s > start_s - EPSILON_S:
            from_s = min(at_s, end_s)
            x, speed = spring(x, speed, first, first, from_s - start_s, time_s, 0.0)
            first = last = last if at_s < end_s else first
        keeps_up = settings.pursuit_rad_s * (part <= PITCH)
        x, speed = spring(x, speed, first, last, end_s - from_s, time_s, keeps_up)
        agent.angle[part], agent.speed[part], agent.goal[part] = x, speed, last


@kernel
def _slerp_to(agent: Any, goals: Any, start_s: float, end_s: float, speed: float) -> None:
    head_s = min(max(agent.head_at_s, start_s), end_s)
    torso_s = min(max(agent.torso_at_s, start_s), end_s)
    for late in range(2):
        for part in range(4):
            if late and (torso_s if part == TORSO else head_s) < end_s:
                agent.goal[part] = goals[part]
        angle = speed * (end_s - head_s if late else head_s - start_s)
        goal = a.multiply(
            a.from_axis_angle(UP, agent.goal[YAW]), a.from_axis_angle(LEFT, -agent.goal[PITCH])
        )
        a.store(agent.slerped, slerp(a.quaternion(agent.slerped), goal, angle))
        agent.angle[WEIGHT] = approach(agent.angle[WEIGHT], agent.goal[WEIGHT], angle / FADING_RAD)
        angle = speed * (end_s - torso_s if late else torso_s - start_s) / TORSO_SLOWNESS
        agent.angle[TORSO] = approach(agent.angle[TORSO], agent.goal[TORSO], angle)
    agent.angle[YAW], agent.angle[PITCH] = a.to_yaw_pitch(
        a.rotate(a.quaternion(agent.slerped), FORWARD)
    )
