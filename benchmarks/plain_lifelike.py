"""The stepping rule of docs/lifelike.md, ported from that page alone, for one agent.

It uses no library, and reads a profile as the plain JSON of `profiles.json`.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

Json = dict[str, Any]

TICKS_PER_S = 10
NECK_LIMITS_DEG = {"yaw": 80, "pitch": 60}
EXCESS_RETURN_PER_TICK = 0.03
NULL_AXIS = {
    "centre_deg": 0,
    "low_deg": 0,
    "high_deg": 0,
    "near_deg": 1,
    "step_deg": 2,
    "states": [[0, 0, 0]] * 6,
}


@dataclass
class History:
    """An angle and its last ten increments, newest first, in degrees."""

    angle: float = 0.0
    increments: list[float] = field(default_factory=lambda: [0.0] * 10)


@dataclass
class Agent:
    """All that an agent keeps between frames."""

    character: float
    relative_to_body: bool = True
    time_s: float = 0.0
    ticks: int = 0
    state: int | None = None
    yaw: History = field(default_factory=History)
    pitch: History = field(default_factory=History)


def step(agent: Agent, profile: Json, dt_s: float, draw: Callable[[], list[float]]) -> list[float]:
    """Advance by a frame, and give yaw and pitch. `draw` gives a tick's three random numbers."""
    count = len(profile["individuals"])
    individual = profile["individuals"][min(math.floor(agent.character * count), count - 1)]
    agent.time_s += dt_s
    while agent.ticks < TICKS_PER_S * agent.time_s - 1e-6:
        agent.ticks += 1
        tick(agent, individual, *draw())
    return [shown_angle(agent, agent.yaw, "yaw"), shown_angle(agent, agent.pitch, "pitch")]


def tick(
    agent: Agent, individual: Json, uniform: float, yaw_normal: float, pitch_normal: float
) -> None:
    """Sample the next hidden state, and move each axis by that state's autoregression."""
    yaw_axis = axis_of(agent, individual, "yaw")
    pitch_axis = axis_of(agent, individual, "pitch")
    is_far = abs(agent.yaw.angle - yaw_axis["centre_deg"]) > individual["far_deg"]
    transitions = individual["far" if is_far else "near"]
    weights = individual["shares"] if agent.state is None else transitions[agent.state]
    agent.state = sample_state(weights, uniform)
    move(agent.yaw, yaw_axis, agent.state, yaw_normal)
    move(agent.pitch, pitch_axis, agent.state, pitch_normal)


def axis_of(agent: Agent, individual: Json, name: str) -> Json:
    """An individual's yaw or pitch, confined to the neck's range if relative to the body."""
    axis = individual[name] or NULL_AXIS
    if not agent.relative_to_body:
        return axis
    limit = NECK_LIMITS_DEG[name]
    edges = {edge: clamp(axis[edge], -limit, limit) for edge in ("low_deg", "high_deg")}
    return axis | edges | {"centre_deg": 0}


def sample_state(weights: list[int], uniform: float) -> int:
    """The first state whose cumulative probability is above the uniform number."""
    total = sum(weights)
    for state, running_sum in enumerate(accumulate(weights[:-1])):
        if running_sum / total > uniform:
            return state
    return len(weights) - 1


def move(history: History, axis: Json, state: int, normal: float) -> None:
    """Add one increment to an angle."""
    noise, pull, near_pull, *coefficients = axis["states"][state]
    offset = history.angle - axis["centre_deg"]
    clamped = clamp(offset, axis["low_deg"], axis["high_deg"])
    increment = noise * normal + pull * clamped
    increment += near_pull * clamped / math.hypot(clamped, axis["near_deg"])
    for coefficient, past in zip(coefficients, history.increments, strict=False):
        increment += coefficient * past
    increment -= EXCESS_RETURN_PER_TICK * (offset - clamped)
    increment = clamp(increment, -axis["step_deg"], axis["step_deg"])
    history.increments = [increment, *history.increments[:-1]]
    history.angle += increment


def shown_angle(agent: Agent, history: History, name: str) -> float:
    """The Catmull-Rom spline between ticks, in the page's symbols, softly limited to the neck."""
    s = TICKS_PER_S * agent.time_s - agent.ticks + 1
    a, b, c = history.increments[:3]
    shown = history.angle - a - (1 - s) * (b - s * ((c - b) * (1 - s) - (a - b) * s) / 2)
    if agent.relative_to_body:
        shown /= (1 + (shown / NECK_LIMITS_DEG[name]) ** 4) ** 0.25
    return shown


def clamp(value: float, low: float, high: float) -> float:
    """The nearest value between the limits."""
    return max(low, min(value, high))
