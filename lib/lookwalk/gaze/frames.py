"""A crowd's frame: move every agent on to a time, and then pose it."""

import math
from typing import Any

import numpy as np

from lookwalk._core import algebra as a
from lookwalk._core.algebra import FORWARD, TINY, Quaternion, Vector
from lookwalk._core.compiled import kernel
from lookwalk.gaze import events
from lookwalk.gaze.attention import IDLE_FOCUS_M, cell, place_between
from lookwalk.gaze.eyes import SHARED_FOCUS, nearest_focus, turn_eyes
from lookwalk.gaze.limits import limit_neck, neck_radius, torso_turn
from lookwalk.gaze.shifts import SPRING, bearing, follow, pursue, saccade_done
from lookwalk.gaze.solvers import eye_centre, solve
from lookwalk.gaze.state import IDLE, PITCH, TORSO, WEIGHT, YAW

SLIP_S = 0.1  # vision takes this long to undo what the reflex lets slip
MOST_ROUNDS, FORESEEN_S = 24, 0.05


@kernel
def _posed(pose: Any, number: int, bone: int) -> Quaternion:
    return a.normalized(a.quaternion(cell(pose[1], number, bone)))


@kernel
def _base(pose: Any, number: int) -> Vector:
    return a.vector(pose[0][min(number, len(pose[0]) - 1)])


@kernel
def settle(agents: Any, pose: Any, chain: Any, record: Any) -> None:
    """Start each agent in its pose, looking ahead."""
    settings, reach = record[0], chain[0]
    turned = np.empty((len(reach), 4))
    for number in range(len(agents)):
        agent, base = agents[number], _base(pose, number)
        for bone in range(len(reach)):
            a.store(turned[bone], _posed(pose, number, bone))
        chest = a.quaternion(turned[max(chain[4] - 1, 0)])
        ahead = a.rotate(a.quaternion(turned[-1]), FORWARD)
        _remember(agent, base, chest, ahead, eye_centre(turned, base, reach), reach[-1, 0])
        a.store(agent.ahead, ahead)
        a.store(agent.anchor, a.add_scaled(a.vector(agent.origin), ahead, IDLE_FOCUS_M))
        agent.target, agent.side, agent.slerped[3] = IDLE, 1.0, 1.0
        agent.since_s = agent.saccade_at_s = agent.head_at_s = agent.torso_at_s = -math.inf
        agent.micro_at_s = agent.blink_at_s = -math.inf
        agent.saccade_s = settings.saccade_base_s
        agent.yaw, agent.pitch = bearing(agent, a.vector(agent.anchor), 0.0)
        agent.next_micro_s = events.wait_s(agent.key, events.MICRO, 0, settings.microsaccades_per_s)
        agent.next_blink_s = events.wait_s(agent.key, events.BLINK, 0, settings.blinks_per_min / 60)


@kernel
def _remember(
    agent: Any, base: Vector, chest: Quaternion, facing: Vector, eyes: Vector, forward_m: float
) -> None:
    origin = a.add_scaled(eyes, facing, -forward_m)
    a.store(agent.base, base)
    a.store(agent.chest, chest)
    a.store(agent.frame, chest)
    a.store(agent.facing, facing)
    a.store(agent.origin, origin)
    a.store(agent.eyes, eyes)
    a.store(agent.arm, a.rotate(a.invert(chest), a.subtract(origin, base)))


@kernel
def advance(agents: Any, pose: Any, targets: Any, times: Any, chain: Any, record: Any) -> None:
    """From one time to another within a frame, whose pose and targets are interpolated."""
    (frame_s, start_s, end_s, next_frame_s), settings = times, record[0]
    step_s = next_frame_s - frame_s
    share = (end_s - frame_s) / step_s if step_s > 0 else 1.0
    onward = (end_s - start_s) / (next_frame_s - start_s) if next_frame_s > start_s else 1.0
    # Turning moves the origin, and a lag of one frame in that would depend on the frame rate. But
    # slerp has no inertia, so its speed foretells nothing.
    foreseen_s = min(end_s - frame_s, FORESEEN_S) * (settings.head_smoothing == SPRING)
    for number in range(len(agents)):
        agent, before = agents[number], a.quaternion(agents[number].chest)
        chest = _posed(pose, number, max(chain[4] - 1, 0))
        chest = a.normalized_sum(
            before, 1 - share, chest, math.copysign(share, a.quaternion_dot(before, chest))
        )
        base = a.add_scaled(a.scaled(a.vector(agent.base), 1 - share), _base(pose, number), share)
        ahead = a.rotate(_posed(pose, number, len(chain[0]) - 1), FORWARD)
        arm = a.add_scaled(a.vector(agent.arm), a.vector(agent.arm_speed), foreseen_s)
        origin = a.add_scaled(base, a.rotate(chest, arm), 1.0)
        moved = a.subtract(origin, a.vector(agent.origin))
        a.store(agent.frame, chest)
        a.store(agent.origin, origin)
        a.store(agent.eyes, a.add_scaled(a.vector(agent.eyes), moved, 1.0))
        ahead = a.add_scaled(a.scaled(a.vector(agent.ahead), 1 - onward), ahead, onward)
        a.store(agent.ahead, a.unit(ahead))
        if agent.target == IDLE:
            a.store(agent.anchor, a.add_scaled(a.vector(agent.anchor), moved, 1.0))
        else:
            was, now = (
                cell(targets[0], number, agent.target),
                cell(targets[1], number, agent.target),
            )
            pursue(agent, place_between(was, now, share, step_s), moved, end_s - start_s, settings)
        follow(agent, start_s, end_s, chain, settings)


@kernel
def _focus(agent: Any, head_yaw: float, least_m: float, time_s: float, settings: Any) -> Vector:
    """The point that the eyes are on, from the origin of aims, in the chest's frame."""
    origin, yaw, pitch = a.vector(agent.origin), agent.yaw, agent.pitch
    nearness = 1 / max(a.length(a.subtract(a.vector(agent.anchor), origin)), least_m)
    left = 1 - saccade_done(agent, time_s)
    if left > 0:
        old = a.vector(agent.left_behind)
        old_yaw, old_pitch = bearing(agent, old, agent.side_before)
        yaw, pitch = yaw + left * (old_yaw - yaw), pitch + left * (old_pitch - pitch)
        nearness += left * (1 / max(a.length(a.subtract(old, origin)), least_m) - nearness)
    across, upward = events.microsaccade(agent, time_s, settings)
    # Further round than this, the eyes would look for the target on their other side.
    yaw = min(max(yaw + across, head_yaw - math.pi / 2), head_yaw + math.pi / 2)
    return a.scaled(a.from_yaw_pitch(yaw, pitch + upward), 1 / nearness)


@kernel
def pose_all(agents: Any, pose: Any, times: Any, chain: Any, record: Any, out: Any) -> None:
    """Fill `out`: bones' rotations, eyes' rotations and places, lids, focus and saccades."""
    (time_s, step_s), settings, (reach, _, _, half_gap, _, has_eyes) = times, record[0], chain
    nearest, points = nearest_focus(half_gap, settings), np.empty((len(reach), 3))
    is_shared = settings.binocular == SHARED_FOCUS
    least_m = max(abs(reach[-1, 0]) + nearest * is_shared, TINY)
    fading = math.exp(-step_s / SLIP_S)
    slipping = (1 - settings.vor_gain) * ((1 - fading) * SLIP_S / step_s if step_s > 0 else 0.0)
    for number in range(len(agents)):
        agent, turned, base = agents[number], out[0][number], _base(pose, number)
        for bone in range(len(reach)):
            a.store(turned[bone], _posed(pose, number, bone))
        chest, weight = a.quaternion(agent.frame), min(max(agent.angle[WEIGHT], 0.0), 1.0)
        heading, tilt = a.to_yaw_pitch(a.rotate(a.invert(chest), a.vector(agent.ahead)))
        torso = agent.angle[TORSO]
        yaw = (1 - weight) * heading + agent.angle[YAW] - torso
        pitch = (1 - weight) * tilt + agent.angle[PITCH]
        yaw, pitch = limit_neck(yaw, pitch, weight, neck_radius(heading, tilt, settings), settings)
        turn = heading, yaw + torso - heading, pitch - tilt, torso
        solve(turned, chest, turn, chain, settings, points)
        head, eyes = a.quaternion(turned[-1]), eye_centre(turned, base, reach)
        facing = a.rotate(head, FORWARD)
        slip = a.scaled(a.vector(agent.slip), fading)
        slip = a.add_scaled(slip, a.subtract(facing, a.vector(agent.facing)), slipping)
        a.store(agent.slip, slip)
        arm = a.vector(agent.arm)
        _remember(agent, base, chest, facing, eyes, reach[-1, 0])
        a.store(
            agent.arm_speed, a.scaled(a.subtract(a.vector(agent.arm), arm), 1 / max(step_s, 1e-3))
        )
        agent.yaw, agent.pitch = bearing(agent, a.vector(agent.anchor), agent.side)
        focus = a.rotate(chest, _focus(agent, yaw + torso, least_m, time_s, settings))
        focus = a.add_scaled(a.add_scaled(focus, slip, a.length(focus)), facing, -reach[-1, 0])
        if has_eyes:
            turn_eyes(out[1][number], a.rotate(a.invert(head), focus), half_gap, nearest, settings)
        for eye in range(2):
            a.store(
                out[2][number, eye], a.add_scaled(eyes, a.rotate(head, half_gap), 1 - 2.0 * eye)
            )
            if not has_eyes:
                a.store(out[1][number, eye], (0.0, 0.0, 0.0, 1.0))
        out[3][number] = events.lid(agent, time_s, settings)
        out[4][number] = max(a.length(focus), nearest if is_shared else a.length(half_gap))
        out[5][number] = 0 <= time_s - agent.saccade_at_s < agent.saccade_s


@kernel
def aim_all(targets: Any, pose: Any, chain: Any, record: Any, out: Any) -> None:
    """A turn moves the eyes, so each round aims from where the last one left them."""
    settings, reach = record[0], chain[0]
    points = np.empty((len(reach), 3))
    for number in range(len(targets)):
        turned, base, target = out[number], _base(pose, number), a.vector(targets[number])
        chest = _posed(pose, number, max(chain[4] - 1, 0))
        ahead = a.rotate(_posed(pose, number, len(reach) - 1), FORWARD)
        heading, tilt = a.to_yaw_pitch(a.rotate(a.invert(chest), ahead))
        turn, origin = (heading, 0.0, 0.0, 0.0), (math.inf, 0.0, 0.0)
        for _ in range(MOST_ROUNDS):
            for bone in range(len(reach)):
                a.store(turned[bone], _posed(pose, number, bone))
            solve(turned, chest, turn, chain, settings, points)
            before, facing = origin, a.rotate(a.quaternion(turned[-1]), FORWARD)
            origin = a.add_scaled(eye_centre(turned, base, reach), facing, -reach[-1, 0])
            line = a.rotate(a.invert(chest), a.subtract(target, origin))
            if not 1e6 * a.length(a.subtract(origin, before)) > a.length(line) > 1e-6:
                break
            yaw, pitch = a.to_yaw_pitch(line)
            torso = torso_turn(yaw, settings) * (chain[4] > 0)
            yaw, pitch = limit_neck(yaw - torso, pitch, 1.0, 0.0, settings)
            turn = heading, yaw + torso - heading, pitch - tilt, torso
