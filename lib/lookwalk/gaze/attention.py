"""At each tick, choose a target: by utility, or by the baseline's lottery."""

import math
from typing import Any

import numpy as np

from lookwalk._core import algebra as a
from lookwalk._core.algebra import FORWARD, TINY, Vector
from lookwalk._core.compiled import kernel
from lookwalk.gaze import state
from lookwalk.gaze.events import LOTTERY, draw
from lookwalk.gaze.shifts import EPSILON_S, OTHER_SHOULDER_RAD, bearing, shift
from lookwalk.gaze.state import IDLE, TICK_S

BY_UTILITY, BY_LOTTERY = range(2)
HALF_DISTANCE_M, FULL_SPEED_M_S, MOVING_M_S, TELEPORT_M_S = 2.0, 1.0, 0.05, 15.0
# A target is kept this far beyond the field of view, so that it does not flicker at the edge.
EDGE_RAD = math.radians(10)
IDLE_FOCUS_M, IDLE_COSINE = 5.0, math.cos(math.radians(10))
CATCH_UP_RAD = math.radians(0.25)
SPHERE_M = 3.0  # the baseline looks into a sphere of this radius, which touches the eyes


@kernel
def place_between(before: Any, now: Any, share: float, step_s: float) -> Vector:
    """Where a target is, part of the way through a frame. One that jumped has arrived."""
    move = a.subtract(a.vector(now), a.vector(before))
    if a.length(move) < TELEPORT_M_S * step_s:
        return a.add_scaled(a.vector(now), move, share - 1)
    return a.vector(now)


@kernel
def locate(before: Any, now: Any, share: float, step_s: float, places: Any, speeds: Any) -> None:
    """Each target's place at this tick, and its speed since the last."""
    for row in range(len(places)):
        for at in range(places.shape[1]):
            point = place_between(before[row, at], now[row, at], share, step_s)
            speed = a.length(a.subtract(point, a.vector(places[row, at]))) / TICK_S
            speeds[row, at] = speed if speed < math.inf else 0.0
            a.store(places[row, at], point)


@kernel
def terms(agent: Any, number: int, at: int, scene: Any, settings: Any) -> tuple[float, ...]:
    """The five weighted terms of a target's utility, and the cosine of its angle or NaN."""
    places, speeds, priority, sound = scene[:4]
    row = min(number, len(places) - 1)
    line = a.subtract(a.vector(places[row, at]), a.vector(agent.judged_from))
    distance = a.length(line)
    cosine = 1.0 if distance < TINY else a.dot(line, a.vector(agent.judged_along)) / distance
    return (
        settings.angle_weight * (1 + cosine) / 2,
        settings.distance_weight / (1 + distance / HALF_DISTANCE_M),
        settings.priority_weight * cell(priority, number, at),
        settings.sound_weight * cell(sound, number, at),
        settings.motion_weight * min(speeds[row, at] / FULL_SPEED_M_S, 1.0),
        cosine if distance < math.inf else math.nan,
    )


@kernel
def cell(table: Any, row: int, column: int) -> Any:
    """An axis of length one stands for all."""
    return table[min(row, table.shape[0] - 1), min(column, table.shape[1] - 1)]


@kernel
def least_cosines(settings: Any) -> tuple[float, float]:
    """Of a new target's angle, and of the present one's."""
    half = settings.gaze_fov_rad / 2
    kept = math.cos(half + EDGE_RAD) if half + EDGE_RAD < math.pi else -2.0
    return (math.cos(half) if half < math.pi else -2.0), kept


@kernel
def _by_utility(
    agent: Any, number: int, scene: Any, novelty: Any, time_s: float, least: Any, settings: Any
) -> int:
    best, highest = IDLE, settings.idle_utility
    present = highest if agent.target == IDLE else -math.inf
    for at in range(len(novelty)):
        angle, distance, priority, sound, motion, cosine = terms(agent, number, at, scene, settings)
        if cosine >= least[int(at == agent.target)] and cell(scene[5], number, at):
            utility = (angle + distance + priority + sound + motion) * novelty[at]
            present = utility if at == agent.target else present
            if utility > highest:
                best, highest = at, utility
    agent.reason = state.BEST
    if best == agent.target or present < 0:
        return best
    if time_s - agent.since_s < settings.min_dwell_s - EPSILON_S and present > 0:
        agent.reason = state.DWELLING
    elif highest <= present * (1 + settings.hysteresis):
        agent.reason = state.HELD
    return best if agent.reason == state.BEST else agent.target


@kernel
def _by_lottery(agent: Any, number: int, scene: Any, time_s: float) -> int:
    agent.reason, row = state.DRAWN, min(number, len(scene[0]) - 1)
    if time_s < agent.lottery_s:
        return agent.target
    count = agent.lotteries = agent.lotteries + 1
    agent.lottery_s = time_s + 2 + 2 * draw(agent.key, LOTTERY, count, 0)
    origin, winner, total = a.vector(agent.origin), IDLE, 0.0
    centre = a.add_scaled(origin, a.vector(agent.judged_along), SPHERE_M)
    for at in range(scene[0].shape[1]):
        point = a.vector(scene[0][row, at])
        if a.length(a.subtract(point, centre)) <= SPHERE_M and cell(scene[5], number, at):
            weight = 100 / max(a.length(a.subtract(point, origin)), 1.0)
            if cell(scene[3], number, at) > 0:
                weight *= 3 + 7 * draw(agent.key, LOTTERY, count, 3 * at + 1)
            if scene[1][row, at] > MOVING_M_S:
                weight *= 3 + 7 * draw(agent.key, LOTTERY, count, 3 * at + 2)
            total += weight
            winner = at if draw(agent.key, LOTTERY, count, 3 * at + 3) * total < weight else winner
    return winner


@kernel
def attend(agents: Any, scene: Any, novelty: np.ndarray, time_s: float, record: Any) -> None:
    """`scene` is the targets' places, speeds, priority, sound, predictability and visibility."""
    settings = record[0]
    least = least_cosines(settings)
    fading = math.exp(-TICK_S / settings.novelty_decay_s)
    recovery = math.exp(-TICK_S / settings.novelty_recovery_s)
    for number in range(len(agents)):
        agent, fresh = agents[number], novelty[number]
        for at in range(len(fresh)):
            if at == agent.target:
                fresh[at] = settings.novelty_floor + (fresh[at] - settings.novelty_floor) * fading
            else:
                fresh[at] = 1 - (1 - fresh[at]) * recovery
        a.store(agent.judged_from, a.vector(agent.origin))
        a.store(agent.judged_along, a.rotate(a.quaternion(agent.frame), FORWARD))
        if time_s < agent.saccade_at_s + agent.saccade_s:
            agent.reason = state.SHIFTING
        elif settings.chooser == BY_LOTTERY:
            _look(agent, number, _by_lottery(agent, number, scene, time_s), scene, time_s, settings)
        else:
            chosen = _by_utility(agent, number, scene, fresh, time_s, least, settings)
            _look(agent, number, chosen, scene, time_s, settings)


@kernel
def _look(agent: Any, number: int, chosen: int, scene: Any, time_s: float, settings: Any) -> None:
    """Shift to a new target, or catch up with the old one. Idle eyes follow the posed head."""
    origin, anchor = a.vector(agent.origin), a.vector(agent.anchor)
    point, is_foreseen = a.add_scaled(origin, a.vector(agent.ahead), IDLE_FOCUS_M), False
    if chosen != IDLE:
        place = a.vector(scene[0][min(number, len(scene[0]) - 1), chosen])
        point, chosen = (place, chosen) if a.length(place) < math.inf else (point, IDLE)
    if chosen == IDLE:
        is_off = a.dot(a.unit(a.subtract(anchor, origin)), a.vector(agent.ahead)) < IDLE_COSINE
    else:
        is_foreseen = cell(scene[4], number, chosen) > 0
        is_off = a.length(a.subtract(point, anchor)) > CATCH_UP_RAD * a.length(
            a.subtract(point, origin)
        )
    if abs(agent.yaw) == math.pi:
        is_off |= abs(bearing(agent, point, 0.0)[0]) < OTHER_SHOULDER_RAD
    if chosen != agent.target:
        agent.target, agent.since_s, is_off = chosen, time_s, True
    if is_off:
        shift(agent, point, time_s, is_foreseen, settings)
