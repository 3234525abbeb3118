"""The rule of docs/lifelike.md, from that page alone, for one agent and with no library."""

import math
from collections.abc import Callable
from typing import Any

LIMITS = {"yaw": 80, "pitch": 60}
NULL_AXIS = {"centre_deg": 0, "low_deg": 0, "high_deg": 0, "near_deg": 1, "step_deg": 2}
NULL_AXIS |= {"states": [[0, 0, 0]] * 6}
Json = dict[str, Any]


def start(character: float, *, is_relative: bool = True) -> Json:
    axes = {name: {"angle": 0.0, "moves": [0.0] * 10} for name in LIMITS}
    return axes | {"character": character, "is_relative": is_relative, "time": 0.0, "ticks": 0}


def clamp(value: float, low: float, high: float) -> float:
    return max(low, min(value, high))


def axis_of(agent: Json, individual: Json, name: str) -> Json:
    axis, limit = individual[name] or NULL_AXIS, LIMITS[name]
    if not agent["is_relative"]:
        return axis
    edges = {edge: clamp(axis[edge], -limit, limit) for edge in ("low_deg", "high_deg")}
    return axis | edges | {"centre_deg": 0}


def tick(agent: Json, individual: Json, u: float, *normals: float) -> None:
    axes = {name: axis_of(agent, individual, name) for name in LIMITS}
    is_far = abs(agent["yaw"]["angle"] - axes["yaw"]["centre_deg"]) > individual["far_deg"]
    rows = individual["far" if is_far else "near"]
    odds = rows[agent["state"]] if "state" in agent else individual["shares"]
    agent["state"] = next(at for at in range(6) if sum(odds[: at + 1]) / sum(odds) > u)
    for (name, axis), z in zip(axes.items(), normals, strict=True):
        own, (noise, pull, near_pull, *weights) = agent[name], axis["states"][agent["state"]]
        offset = own["angle"] - axis["centre_deg"]
        held = clamp(offset, axis["low_deg"], axis["high_deg"])
        move = noise * z + pull * held + near_pull * held / math.hypot(held, axis["near_deg"])
        move += sum(w * x for w, x in zip(weights, own["moves"], strict=False))
        move = clamp(move - 0.03 * (offset - held), -axis["step_deg"], axis["step_deg"])
        own["moves"] = [move, *own["moves"][:-1]]
        own["angle"] += move


def step(agent: Json, profile: Json, dt: float, draw: Callable[[], list[float]]) -> list[float]:
    count = len(profile["individuals"])
    individual = profile["individuals"][min(math.floor(agent["character"] * count), count - 1)]
    agent["time"] += dt
    while agent["ticks"] < 10 * agent["time"] - 1e-6:
        agent["ticks"] += 1
        tick(agent, individual, *draw())
    s, angles = 10 * agent["time"] - agent["ticks"] + 1, []
    for name, limit in LIMITS.items():
        a, b, c = agent[name]["moves"][:3]
        shown = agent[name]["angle"] - a - (1 - s) * (b - s * ((c - b) * (1 - s) - (a - b) * s) / 2)
        angles.append(shown / (1 + (shown / limit) ** 4) ** 0.25 if agent["is_relative"] else shown)
    return angles
