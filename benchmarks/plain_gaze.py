"""One agent's gaze in plain NumPy and rotation matrices, to compare the library's kernels with.

It has the default solver, spring and limits, for a body that stands still and faces +X. Frames
must divide attention's tick, and targets be in front and move slowly. Its constants are written
out, so that it shares none with the kernels.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.linalg import norm

from lookwalk import gaze

ATTENTION = gaze.Attention()
TURNING = gaze.Turning()
EYES = gaze.Eyes()
FORWARD = np.array([1.0, 0, 0])
NECK_SHARES = np.array([0, 0, 0.15, 0.45, 1])
TORSO_SHARES = np.array([1 / 3, 2 / 3, 1, 1, 1])
TICK_S = 0.1
SOFT_LIMIT_ONSET = 0.8
SATURATION_DEG = 20
SLIP_CORRECTION_S = 0.1
LID_CLOSING_S = 0.08
LID_OPENING_S = 0.17
MICROSACCADE_STREAM = 0
BLINK_STREAM = 1


class Look(NamedTuple):
    """One frame: the bones' rotation matrices, and the eyes' lines of sight in the head."""

    bones: np.ndarray
    sight_lines: np.ndarray
    lid: float
    target: int


def uniform(key: int, stream: int, event: int, draw: int) -> float:
    """SplitMix64, on Python's integers."""
    bits = (key + ((event << 24) + (draw << 2) + stream + 1) * 0x9E3779B97F4A7C15) % 2**64
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
    return ((bits ^ bits >> 31) >> 11) / 2**53


def minimum_jerk(time_share: float) -> float:
    """The progress of a movement, from 0 to 1."""
    tau = min(max(time_share, 0), 1)
    return 10 * tau**3 - 15 * tau**4 + 6 * tau**5


def saturate(share: float) -> float:
    """The soft `hermite` limit."""
    if share <= SOFT_LIMIT_ONSET:
        return share
    return 1 - 0.2 * max(1 - (share - SOFT_LIMIT_ONSET) / 0.6, 0) ** 3


def yaw_pitch(line: np.ndarray) -> np.ndarray:
    """A vector's direction, in radians."""
    return np.array([math.atan2(line[1], line[0]), math.atan2(line[2], math.hypot(*line[:2]))])


def rotation_matrix(yaw: float, pitch: float) -> np.ndarray:
    """Its first column points in this direction."""
    cy, sy, cp, sp = math.cos(yaw), math.sin(yaw), math.cos(pitch), math.sin(pitch)
    return np.array([[cy * cp, -sy, -cy * sp], [sy * cp, cy, -sy * sp], [sp, 0, cp]])


class RandomEvents:
    """A Poisson process with a refractory period."""

    def __init__(self, key: int, stream: int, rate_hz: float) -> None:
        self.key = key
        self.stream = stream
        self.rate_hz = rate_hz
        self.count = 0
        self.last_s = -math.inf
        self.next_s = -math.log(1 - self.draw(0)) / rate_hz

    def draw(self, number: int) -> float:
        """One of the last event's random numbers."""
        return uniform(self.key, self.stream, self.count, number)

    def take_due(self, time_s: float) -> bool:
        """Move on by one event, if one is due."""
        if self.next_s > time_s:
            return False
        self.count += 1
        self.last_s = self.next_s
        self.next_s += (0.4 - 0.6 * math.log(1 - self.draw(0))) / self.rate_hz
        return True


@dataclass
class Spring:
    """A critically damped spring, which feeds its goal's velocity forward up to a limit."""

    time_constant_s: float
    most_feedforward: float = 0.0
    value: float = 0.0
    velocity: float = 0.0
    goal: float = 0.0

    def follow(self, goal: float, onset_s: float, start_s: float, end_s: float) -> None:
        """Keep the old goal until the onset, and then take the new."""
        if onset_s > start_s - 1e-9:
            switch_s = min(onset_s, end_s)
            self._advance(self.goal, switch_s - start_s)
            if switch_s < end_s:
                self.goal = goal
            start_s = switch_s
        self._advance(goal, end_s - start_s)

    def _advance(self, goal: float, step_s: float) -> None:
        """The closed form, with a goal that moves at a constant velocity."""
        if step_s <= 0:
            return
        goal_velocity = (goal - self.goal) / step_s
        feedforward = min(max(goal_velocity, -self.most_feedforward), self.most_feedforward)
        lag = 2 * self.time_constant_s * (goal_velocity - feedforward)
        offset = self.value - self.goal + lag
        slope = self.velocity - goal_velocity + offset / self.time_constant_s
        decay = math.exp(-step_s / self.time_constant_s)
        transient = (offset + slope * step_s) * decay
        self.value = goal - lag + transient
        self.velocity = goal_velocity + slope * decay - transient / self.time_constant_s
        self.goal = goal


@dataclass
class Saccade:
    """Two minimum-jerk ramps, with a velocity plateau between them."""

    start: np.ndarray
    onset_s: float = -math.inf
    ramps_s: float = 1.0
    plateau_s: float = 0.0
    plateau_share: float = 0.0

    def progress(self, time_s: float) -> float:
        """The share of the amplitude that has been covered."""
        elapsed_s = time_s - self.onset_s
        on_plateau_s = min(max(elapsed_s - self.ramps_s / 2, 0), self.plateau_s)
        by_ramps = minimum_jerk((elapsed_s - on_plateau_s) / self.ramps_s)
        by_plateau = on_plateau_s / (self.plateau_s or 1)
        return (1 - self.plateau_share) * by_ramps + self.plateau_share * by_plateau


def verge(focus: np.ndarray, left_eye_offset: np.ndarray) -> np.ndarray:
    """Both eyes' lines of sight, with the point drawn in by bisection if one is near its limit."""

    def worse_eye_share(point: np.ndarray) -> float:
        shares = []
        for side in (1, -1):
            yaw, pitch = np.degrees(yaw_pitch(point - side * left_eye_offset))
            horizontal = yaw / (EYES.eye_out_deg if yaw * side > 0 else EYES.eye_in_deg)
            vertical = pitch / (EYES.eye_up_deg if pitch > 0 else EYES.eye_down_deg)
            shares.append(math.hypot(horizontal, vertical))
        return max(shares)

    asked_share = worse_eye_share(focus)
    if asked_share > SOFT_LIMIT_ONSET:
        angles = yaw_pitch(focus)
        distance = norm(focus)
        low, high = 0.0, 1.0
        while high - low > 1e-7:
            factor = (low + high) / 2
            focus = distance * rotation_matrix(*factor * angles)[:, 0]
            if worse_eye_share(focus) > saturate(asked_share):
                high = factor
            else:
                low = factor
    lines = np.array([focus - left_eye_offset, focus + left_eye_offset])
    return lines / norm(lines, axis=1, keepdims=True)


class Agent:
    """One agent, which `step` moves on by a frame."""

    def __init__(
        self, rig: gaze.Rig, base: np.ndarray, key: int, first_targets: np.ndarray, step_s: float
    ) -> None:
        self.base = base
        self.step_s = step_s
        self.frame = 0
        self.links = np.diff([*rig.joints, rig.eyes.mean(axis=0)], axis=0)
        self.left_eye_offset = (rig.eyes[0] - rig.eyes[1]) / 2
        self.eye_depth_m = self.links[-1, 0]
        self.eye_centre = base + self.links.sum(axis=0)
        self.head_forward = FORWARD
        self.origin = self.last_origin = self.eye_centre - self.eye_depth_m * FORWARD

        self.target = -1
        self.target_since_s = -math.inf
        self.targets_at_tick = first_targets
        self.novelty = np.ones(len(first_targets))
        self.fixation = self.origin + 5 * FORWARD
        self.saccade = Saccade(start=self.fixation)

        pursuit_rad_s = math.radians(EYES.pursuit_deg_s)
        self.head_onset_s = -math.inf
        self.head_yaw = Spring(TURNING.head_time_s, pursuit_rad_s)
        self.head_pitch = Spring(TURNING.head_time_s, pursuit_rad_s)
        self.look_weight = Spring(TURNING.head_time_s)
        self.torso_yaw = Spring(1.5 * TURNING.head_time_s)

        self.retinal_slip = np.zeros(3)
        self.microsaccades = RandomEvents(key, MICROSACCADE_STREAM, EYES.microsaccades_per_s)
        self.offset_before = self.offset_after = np.zeros(2)
        self.blinks = RandomEvents(key, BLINK_STREAM, EYES.blinks_per_min / 60)

    def step(self, targets: np.ndarray) -> Look:
        """The next frame, which has these targets."""
        time_s = self.frame * self.step_s
        if self.target >= 0:
            self.fixation = targets[self.target]
        # The aim origin is extrapolated by one frame.
        self_motion = self.origin - self.last_origin
        self.last_origin = self.origin
        self.origin = self.origin + self_motion
        self.eye_centre = self.eye_centre + self_motion
        if self.frame:
            self._follow_gaze(time_s - self.step_s, time_s)
        if self.frame % round(TICK_S / self.step_s) == 0:
            chosen = self._select_target(targets, time_s)
            if chosen != self.target:
                self._start_gaze_shift(chosen, targets[chosen], time_s)
        self.frame += 1

        bones = self._pose_bones()
        sight_lines = verge(self._focus(time_s) @ bones[-1], self.left_eye_offset)
        return Look(bones, sight_lines, self._lid_closure(time_s), self.target)

    def _follow_gaze(self, start_s: float, end_s: float) -> None:
        """Advance the springs of head and torso."""
        gaze_angles = yaw_pitch(self.fixation - self.origin)
        eccentricity = norm(gaze_angles)
        half_share_rad = math.radians(TURNING.half_share_deg)
        contribution = TURNING.head_share * eccentricity / (eccentricity + half_share_rad)
        weight = float(self.target >= 0)
        yaw, pitch = weight * gaze_angles * contribution
        torso_range = math.radians(TURNING.torso_yaw_deg)
        past_onset = max(abs(yaw) - math.radians(TURNING.torso_onset_deg), 0)
        torso_yaw = math.copysign(torso_range * saturate(past_onset / torso_range), yaw)
        self.head_yaw.follow(yaw, self.head_onset_s, start_s, end_s)
        self.head_pitch.follow(pitch, self.head_onset_s, start_s, end_s)
        self.look_weight.follow(weight, self.head_onset_s, start_s, end_s)
        self.torso_yaw.follow(torso_yaw, self.head_onset_s + TURNING.torso_lag_s, start_s, end_s)

    def _select_target(self, targets: np.ndarray, time_s: float) -> int:
        """One tick of attention."""
        speeds = norm(targets - self.targets_at_tick, axis=1) / TICK_S
        self.targets_at_tick = targets
        novelty = 1 - (1 - self.novelty) * math.exp(-TICK_S / ATTENTION.novelty_recovery_s)
        if self.target >= 0:
            above_floor = self.novelty[self.target] - ATTENTION.novelty_floor
            decay = math.exp(-TICK_S / ATTENTION.novelty_decay_s)
            novelty[self.target] = ATTENTION.novelty_floor + above_floor * decay
        self.novelty = novelty

        lines = targets - self.origin
        distances = norm(lines, axis=1)
        utility = novelty * (
            ATTENTION.angle_weight * (1 + lines[:, 0] / distances) / 2
            + ATTENTION.distance_weight / (1 + distances / 2)
            + ATTENTION.motion_weight * np.minimum(speeds, 1)
        )
        has_dwelt = time_s - self.target_since_s >= ATTENTION.min_dwell_s - 1e-9
        is_beaten = utility.max() > utility[self.target] * (1 + ATTENTION.hysteresis)
        if self.target < 0 or (has_dwelt and is_beaten):
            return int(utility.argmax())
        return self.target

    def _start_gaze_shift(self, target: int, point: np.ndarray, time_s: float) -> None:
        """Start a saccade, timed by the main sequence."""
        old_angles = yaw_pitch(self.fixation - self.origin)
        new_angles = yaw_pitch(point - self.origin)
        mean_pitch = (new_angles[1] + old_angles[1]) / 2
        angle_at_origin = norm((new_angles - old_angles) * [math.cos(mean_pitch), 1])
        old_line = self.fixation - self.eye_centre
        new_line = point - self.eye_centre
        angle_at_eyes = math.acos(min(old_line @ new_line / norm(old_line) / norm(new_line), 1))
        amplitude_deg = math.degrees(max(angle_at_origin, angle_at_eyes))

        ramps_s = EYES.saccade_base_s + EYES.saccade_s_per_deg * min(amplitude_deg, SATURATION_DEG)
        peak_deg_s = 1.875 * SATURATION_DEG / ramps_s
        plateau_deg = max(amplitude_deg - SATURATION_DEG, 0)
        self.saccade = Saccade(
            self.fixation, time_s, ramps_s, plateau_deg / peak_deg_s, plateau_deg / amplitude_deg
        )
        self.target = target
        self.target_since_s = time_s
        self.fixation = point
        self.head_onset_s = time_s + TURNING.head_lag_s

    def _pose_bones(self) -> np.ndarray:
        """The weighted solver, and the slip that the vestibulo-ocular reflex leaves."""
        torso_yaw = self.torso_yaw.value
        weight = self.look_weight.value
        neck = np.array([self.head_yaw.value - torso_yaw, self.head_pitch.value])
        share = norm(np.degrees(neck) / [TURNING.neck_yaw_deg, TURNING.neck_up_deg])
        if share > SOFT_LIMIT_ONSET:
            neck *= (weight * saturate(share) + (1 - weight) * min(share, 1)) / share
        turns = np.outer(NECK_SHARES, neck) + np.outer(TORSO_SHARES, [torso_yaw, 0])
        bones = np.array([rotation_matrix(yaw, pitch) for yaw, pitch in turns])

        head_forward = bones[-1, :, 0]
        decay = math.exp(-self.step_s / SLIP_CORRECTION_S)
        gain = (1 - EYES.vor_gain) * (1 - decay) * SLIP_CORRECTION_S / self.step_s
        self.retinal_slip = self.retinal_slip * decay + gain * (head_forward - self.head_forward)
        self.head_forward = head_forward
        self.eye_centre = self.base + np.einsum("bij,bj->i", bones, self.links)
        self.origin = self.eye_centre - self.eye_depth_m * head_forward
        return bones

    def _focus(self, time_s: float) -> np.ndarray:
        """The point that the eyes are on, from between them."""
        while self.microsaccades.take_due(time_s):
            radius = math.radians(EYES.microsaccade_deg) / 2 * math.sqrt(self.microsaccades.draw(1))
            direction = 2 * math.pi * self.microsaccades.draw(2)
            self.offset_before = self.offset_after
            self.offset_after = radius * np.array([math.cos(direction), math.sin(direction)])
        moved = minimum_jerk((time_s - self.microsaccades.last_s) / EYES.saccade_base_s)
        offset = self.offset_before + moved * (self.offset_after - self.offset_before)

        progress = self.saccade.progress(time_s)
        start = self.saccade.start - self.origin
        end = self.fixation - self.origin
        angles = progress * yaw_pitch(end) + (1 - progress) * yaw_pitch(start) + offset
        distance = 1 / (progress / norm(end) + (1 - progress) / norm(start))
        line = rotation_matrix(*angles)[:, 0] + self.retinal_slip
        return distance * line - self.eye_depth_m * self.head_forward

    def _lid_closure(self, time_s: float) -> float:
        """From 0 for open to 1 for shut."""
        while self.blinks.take_due(time_s):
            pass
        elapsed_s = time_s - self.blinks.last_s
        reopened = minimum_jerk((elapsed_s - LID_CLOSING_S) / LID_OPENING_S)
        return minimum_jerk(elapsed_s / LID_CLOSING_S) - reopened
