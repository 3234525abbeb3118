"""Microsaccades and blinks. Each has its own time, drawn by its number and not by the frame."""

import math
from typing import Any

import numpy as np

from lookwalk._core.compiled import kernel
from lookwalk.gaze.smoothing import glide

MICRO, BLINK, LOTTERY = range(3)
CLOSING_S, OPENING_S = 0.08, 0.17
SHORTEST_GAP = 0.4  # of the mean


@kernel
def draw(key: Any, stream: int, count: int, part: int) -> float:
    """Uniform between 0 and 1, from the SplitMix64 hash of Steele, Lea and Flood 2014."""
    z = key + np.uint64((count << 24) + (part << 2) + stream + 1) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((z ^ (z >> np.uint64(31))) >> np.uint64(11)) / 2.0**53


@kernel
def wait_s(key: Any, stream: int, count: int, per_s: float) -> float:
    if per_s <= 0:
        return math.inf
    chance = draw(key, stream, count, 0)
    # The first comes at any time, so that a crowd does not start in step.
    least = SHORTEST_GAP if count else 0.0
    return (least - (1 - least) * math.log(1 - chance)) / per_s


@kernel
def microsaccade(agent: Any, time_s: float, settings: Any) -> tuple[float, float]:
    """The yaw and pitch by which the gaze is off its target."""
    while agent.next_micro_s <= time_s:
        count = agent.microsaccades = agent.microsaccades + 1
        size = settings.microsaccade_rad / 2 * math.sqrt(draw(agent.key, MICRO, count, 1))
        way = 2 * math.pi * draw(agent.key, MICRO, count, 2)
        agent.micro_from[0], agent.micro_from[1] = agent.micro_to[0], agent.micro_to[1]
        agent.micro_to[0], agent.micro_to[1] = size * math.cos(way), size * math.sin(way)
        agent.micro_at_s = agent.next_micro_s
        agent.next_micro_s += wait_s(agent.key, MICRO, count, settings.microsaccades_per_s)
    done = glide((time_s - agent.micro_at_s) / settings.saccade_base_s)
    return (
        agent.micro_from[0] + done * (agent.micro_to[0] - agent.micro_from[0]),
        agent.micro_from[1] + done * (agent.micro_to[1] - agent.micro_from[1]),
    )


@kernel
def lid(agent: Any, time_s: float, settings: Any) -> float:
    """From 0 for open to 1 for shut."""
    while agent.next_blink_s <= time_s:
        agent.blinks += 1
        agent.blink_at_s = agent.next_blink_s
        agent.next_blink_s += wait_s(agent.key, BLINK, agent.blinks, settings.blinks_per_min / 60)
    since_s = time_s - agent.blink_at_s
    return glide(since_s / CLOSING_S) - glide((since_s - CLOSING_S) / OPENING_S)
