"""One agent's gaze in plain NumPy and rotation matrices, to compare the library's kernels with.

It has the default solver, spring and limits, for a body that stands still and faces +X. Frames
must divide attention's tick, and targets be in front and move slowly.
"""

import math
from collections.abc import Generator, Iterator

import numpy as np

from lookwalk import gaze

X = np.eye(3)[0]
ATTENTION, TURNING, EYES = gaze.Attention(), gaze.Turning(), gaze.Eyes()
NECK_SHARES, TORSO_SHARES = np.array([0, 0, 0.15, 0.45, 1]), np.array([1 / 3, 2 / 3, 1, 1, 1])
norm = np.linalg.norm


def draw(key: int, stream: int, count: int, part: int) -> float:
    z = (key + ((count << 24) + (part << 2) + stream + 1) * 0x9E3779B97F4A7C15) % 2**64
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
    return ((z ^ z >> 31) >> 11) / 2**53


def event_times(key: int, stream: int, per_s: float) -> Iterator[float]:
    time_s, count = -math.log(1 - draw(key, stream, 0, 0)) / per_s, 0
    while True:
        yield time_s
        count += 1
        time_s += (0.4 - 0.6 * math.log(1 - draw(key, stream, count, 0))) / per_s


def glide(x: float) -> float:
    x = min(max(x, 0), 1)
    return 10 * x**3 - 15 * x**4 + 6 * x**5


def soften(share: float) -> float:
    return share if share <= 0.8 else 1 - 0.2 * max(1 - (share - 0.8) / 0.6, 0) ** 3


def angles(line: np.ndarray) -> np.ndarray:
    return np.array([math.atan2(line[1], line[0]), math.atan2(line[2], math.hypot(*line[:2]))])


def turn(yaw: float, pitch: float) -> np.ndarray:
    cy, sy, cp, sp = math.cos(yaw), math.sin(yaw), math.cos(pitch), math.sin(pitch)
    return np.array([[cy * cp, -sy, -cy * sp], [sy * cp, cy, -sy * sp], [sp, 0, cp]])


def spring(state: np.ndarray, last: float, step_s: float, time_s: float, keeps_up: float) -> None:
    """`state` is an angle, its speed and its goal."""
    if step_s > 0:
        drift = (last - state[2]) / step_s
        lag = 2 * time_s * (drift - min(max(drift, -keeps_up), keeps_up))
        error, decay = state[0] - state[2] + lag, math.exp(-step_s / time_s)
        growth = state[1] - drift + error / time_s
        left = (error + growth * step_s) * decay
        state[:] = last - lag + left, drift + growth * decay - left / time_s, last


def follow(
    springs: np.ndarray, aim: np.ndarray, weight: float, due_s: list[float], times: tuple
) -> None:
    away = norm(aim)
    yaw, pitch = (
        weight * aim * TURNING.head_share * away / (away + math.radians(TURNING.half_share_deg))
    )
    most, beyond = (
        math.radians(TURNING.torso_yaw_deg),
        abs(yaw) - math.radians(TURNING.torso_onset_deg),
    )
    torso = math.copysign(most * soften(max(beyond, 0) / most), yaw)
    for part, (state, goal) in enumerate(zip(springs, (yaw, pitch, weight, torso), strict=True)):
        time_s, from_s = TURNING.head_time_s * (1.5 if part == 3 else 1), times[0]
        if due_s[part == 3] > from_s - 1e-9:
            from_s = min(due_s[part == 3], times[1])
            spring(state, state[2], from_s - times[0], time_s, 0)
            state[2] = goal if from_s < times[1] else state[2]
        spring(
            state, goal, times[1] - from_s, time_s, math.radians(EYES.pursuit_deg_s) * (part < 2)
        )


def choose(
    lines: np.ndarray, speeds: np.ndarray, novelty: np.ndarray, target: int, dwelt_s: float
) -> int:
    stale = ATTENTION.novelty_floor + (novelty[target] - ATTENTION.novelty_floor) * math.exp(
        -0.1 / ATTENTION.novelty_decay_s
    )
    novelty[:] = 1 - (1 - novelty) * math.exp(-0.1 / ATTENTION.novelty_recovery_s)
    novelty[target] = stale if target >= 0 else novelty[target]
    distances = norm(lines, axis=1)
    utility = novelty * (
        ATTENTION.angle_weight * (1 + lines[:, 0] / distances) / 2
        + ATTENTION.distance_weight / (1 + distances / 2)
        + ATTENTION.motion_weight * np.minimum(speeds, 1)
    )
    is_free = dwelt_s >= ATTENTION.min_dwell_s - 1e-9
    is_beaten = utility.max() > utility[target] * (1 + ATTENTION.hysteresis)
    return int(utility.argmax()) if target < 0 or (is_free and is_beaten) else target


def eye_lines(focus: np.ndarray, half_gap: np.ndarray) -> np.ndarray:
    """Both eyes' lines of sight, with the point drawn in by bisection if one is near its limit."""

    def worse_eye(point: np.ndarray) -> float:
        sizes = []
        for sign in (1, -1):
            yaw, pitch = np.degrees(angles(point - sign * half_gap))
            across = yaw / (EYES.eye_out_deg if yaw * sign > 0 else EYES.eye_in_deg)
            sizes.append(
                math.hypot(across, pitch / (EYES.eye_up_deg if pitch > 0 else EYES.eye_down_deg))
            )
        return max(sizes)

    if (size := worse_eye(focus)) > 0.8:
        whole, distance, low, high = angles(focus), norm(focus), 0.0, 1.0
        while high - low > 1e-7:
            share = (low + high) / 2
            focus = distance * turn(*share * whole)[:, 0]
            low, high = (low, share) if worse_eye(focus) > soften(size) else (share, high)
    lines = np.array([focus - half_gap, focus + half_gap])
    return lines / norm(lines, axis=1, keepdims=True)


def agent(rig: gaze.Rig, base: np.ndarray, key: int, step_s: float) -> Generator:
    """Send it each frame's targets, for its bones' matrices, lines of sight, lid and target."""
    links = np.diff([*rig.joints, rig.eyes.mean(axis=0)], axis=0)
    eyes, facing, slip = base + links.sum(axis=0), X, np.zeros(3)
    origin = last_origin = eyes - links[-1, 0] * facing
    anchor = old = origin + 5 * X
    points = ticked = yield
    target, since_s, novelty, springs = -1, -math.inf, np.ones(len(points)), np.zeros((4, 3))
    began_s, ramps_s, cruise_s, cruised, due_s = -math.inf, 1.0, 0.0, 0.0, [-math.inf] * 2
    micros, blinks = (
        event_times(key, 0, EYES.microsaccades_per_s),
        event_times(key, 1, EYES.blinks_per_min / 60),
    )
    micro_s, blink_s = [-math.inf, next(micros)], [-math.inf, next(blinks)]
    offsets = [np.zeros(2)] * 2
    for frame in range(10**9):
        time_s = frame * step_s
        anchor = points[target] if target >= 0 else anchor
        moved, last_origin = origin - last_origin, origin
        origin, eyes = origin + moved, eyes + moved
        if frame:
            follow(springs, angles(anchor - origin), target >= 0, due_s, (time_s - step_s, time_s))
        if frame % round(0.1 / step_s) == 0:
            speeds, ticked = norm(points - ticked, axis=1) / 0.1, points
            chosen = choose(points - origin, speeds, novelty, target, time_s - since_s)
            if chosen != target:
                target, since_s, began_s, old, anchor = (
                    chosen,
                    time_s,
                    time_s,
                    anchor,
                    points[chosen],
                )
                was, now = angles(old - origin), angles(anchor - origin)
                size = norm((now - was) * [math.cos((now[1] + was[1]) / 2), 1])
                cosine = (old - eyes) @ (anchor - eyes) / norm(old - eyes) / norm(anchor - eyes)
                size = math.degrees(max(size, math.acos(min(cosine, 1))))
                ramps_s = EYES.saccade_base_s + EYES.saccade_s_per_deg * min(size, 20)
                cruise_s, cruised = ramps_s * max(size - 20, 0) / 37.5, max(1 - 20 / size, 0)
                due_s = [time_s + TURNING.head_lag_s + x for x in (0, TURNING.torso_lag_s)]

        yaw, pitch, weight, torso = springs[:, 0]
        neck = np.array([yaw - torso, pitch])
        size = norm(np.degrees(neck) / [TURNING.neck_yaw_deg, TURNING.neck_up_deg])
        if size > 0.8:
            neck *= (weight * soften(size) + (1 - weight) * min(size, 1)) / size
        turns = np.outer(NECK_SHARES, neck) + np.outer(TORSO_SHARES, [torso, 0])
        bones = np.array([turn(*each) for each in turns])
        eyes, fading = base + np.einsum("bij,bj->i", bones, links), math.exp(-step_s / 0.1)
        slipping = (1 - EYES.vor_gain) * (1 - fading) * 0.1 / step_s
        slip, facing = slip * fading + slipping * (bones[-1, :, 0] - facing), bones[-1, :, 0]
        origin = eyes - links[-1, 0] * facing

        while micro_s[1] <= time_s:
            micro_s, count = [micro_s[1], next(micros)], len(offsets) - 1
            way, size = 2 * math.pi * draw(key, 0, count, 2), math.sqrt(draw(key, 0, count, 1))
            size *= math.radians(EYES.microsaccade_deg) / 2
            offsets.append(size * np.array([math.cos(way), math.sin(way)]))
        while blink_s[1] <= time_s:
            blink_s = [blink_s[1], next(blinks)]
        lid = glide((time_s - blink_s[0]) / 0.08) - glide((time_s - blink_s[0] - 0.08) / 0.17)
        jitter = offsets[-2] + glide((time_s - micro_s[0]) / EYES.saccade_base_s) * (
            offsets[-1] - offsets[-2]
        )
        flat_s = min(max(time_s - began_s - ramps_s / 2, 0), cruise_s)
        done = (1 - cruised) * glide((time_s - began_s - flat_s) / ramps_s) + cruised * flat_s / (
            cruise_s or 1
        )
        aim = done * angles(anchor - origin) + (1 - done) * angles(old - origin) + jitter
        distance = 1 / (done / norm(anchor - origin) + (1 - done) / norm(old - origin))
        focus = distance * (turn(*aim)[:, 0] + slip) - links[-1, 0] * facing
        points = yield (
            bones,
            eye_lines(focus @ bones[-1], (rig.eyes[0] - rig.eyes[1]) / 2),
            lid,
            target,
        )
