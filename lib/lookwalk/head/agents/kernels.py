"""The lifelike agent's compiled loops: inferring hidden states, and stepping a crowd."""

import math
from typing import Any

import numpy as np

from lookwalk._core.compiled import kernel
from lookwalk.head.agents.individuals import FIRST_LAG, PITCH_LAGS, STATE_COUNT, YAW_LAGS

WALL = 0.03  # of the excess over the usual range, taken back in each tick


@kernel
def infer_states(
    errors: np.ndarray, variance: np.ndarray, changes: np.ndarray, zones: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Forward and backward: each state's probability at each step, and the changes expected."""
    belief, likelihood = np.empty(errors.shape), np.empty(errors.shape)
    before, log_variance = np.full(STATE_COUNT, 1 / STATE_COUNT), np.log(variance)
    for at in range(len(errors)):
        least, total = math.inf, 0.0
        for new in range(STATE_COUNT):
            likelihood[at, new] = errors[at, new] / variance[new] + log_variance[new]
            least = min(least, likelihood[at, new])
        for new in range(STATE_COUNT):
            likelihood[at, new] = math.exp(max((least - likelihood[at, new]) / 2, -200.0))
            expected = 0.0
            for old in range(STATE_COUNT):
                expected += before[old] * changes[zones[at], old, new]
            belief[at, new] = expected * likelihood[at, new]
            total += belief[at, new]
        for new in range(STATE_COUNT):
            before[new] = belief[at, new] = belief[at, new] / total
            likelihood[at, new] /= total
    counts, after, ahead = np.zeros(changes.shape), np.ones(STATE_COUNT), np.empty(STATE_COUNT)
    for at in range(len(errors) - 1, 0, -1):
        for new in range(STATE_COUNT):
            ahead[new] = after[new] * likelihood[at, new]
        for old in range(STATE_COUNT):
            after[old] = 0.0
            for new in range(STATE_COUNT):
                way = changes[zones[at], old, new] * ahead[new]
                after[old] += way
                counts[zones[at], old, new] += belief[at - 1, old] * way
            belief[at - 1, old] *= after[old]
    return belief, counts


@kernel
def _move(own: Any, model: Any, state: int, lags: int, noise: float) -> None:
    offset, row = own.angle - model.centre_deg, model.states[state]
    held = min(max(offset, model.low_deg), model.high_deg)
    move = row[0] * noise + row[1] * held - WALL * (offset - held)
    move += row[2] * held / math.sqrt(held * held + model.near_deg * model.near_deg)
    for lag in range(lags):
        move += row[FIRST_LAG + lag] * own.moves[lag]
    for lag in range(max(lags, 3) - 1, 0, -1):
        own.moves[lag] = own.moves[lag - 1]
    own.moves[0] = min(max(move, -model.step_deg), model.step_deg)
    own.angle += own.moves[0]


@kernel
def tick(agents: Any, models: Any, rows: Any, uniform: Any, normal: Any) -> None:
    for number in range(len(agents)):
        agent, model = agents[number], models[rows[number]]
        is_far = abs(agent.yaw.angle - model.yaw.centre_deg) > model.far_deg
        cumulative = model.changes[int(is_far), agent.state]
        state = 0
        for at in range(STATE_COUNT - 1):
            state += uniform[number] >= cumulative[at]
        agent.state = state
        _move(agent.yaw, model.yaw, state, YAW_LAGS, normal[number, 0])
        _move(agent.pitch, model.pitch, state, PITCH_LAGS, normal[number, 1])


@kernel
def _between(own: Any, share: float, limit: float) -> float:
    """A Catmull-Rom spline over the last move but one, eased into the limit."""
    last, middle, first = own.moves[0], own.moves[1], own.moves[2]
    bend = (first - middle) * (1 - share) - (last - middle) * share
    angle = own.angle - last - (1 - share) * (middle - share * bend / 2)
    square = (angle / limit) * (angle / limit)
    return angle / math.sqrt(math.sqrt(1 + square * square))


@kernel
def show(agents: Any, share: float, limits: tuple[float, float], out: np.ndarray) -> None:
    for number in range(len(agents)):
        out[number, 0] = _between(agents[number].yaw, share, limits[0])
        out[number, 1] = _between(agents[number].pitch, share, limits[1])
