"""The lifelike agent, stepped live. `docs/lifelike.md` has the rule."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from lookwalk.errors import InputError, require_range
from lookwalk.head.agents.crowd import action_rows
from lookwalk.head.agents.individuals import (
    FIRST_LAG,
    STATE_COUNT,
    YAW_LAGS,
    Axis,
    Individual,
    Lifelike,
)
from lookwalk.head.cohort import RATE_HZ

LONGEST_STEP_S = 60.0
NECK_DEG = (80.0, 60.0)  # the first is from Ferrario 2002
LIMITS = ("centre_deg", "low_deg", "high_deg", "near_deg", "step_deg")
AXIS = np.dtype(
    [*((name, float) for name in LIMITS), ("states", float, (STATE_COUNT, FIRST_LAG + YAW_LAGS))]
)
MODEL = np.dtype(
    [
        *[("far_deg", float), ("yaw", AXIS), ("pitch", AXIS)],
        # Cumulative, near and far. The last row is for the state -1, in which an agent starts.
        ("changes", float, (2, STATE_COUNT + 1, STATE_COUNT)),
    ]
)
AGENT = np.dtype(
    [
        ("state", np.int64),
        ("yaw", [("angle", float), ("moves", float, YAW_LAGS)]),
        ("pitch", [("angle", float), ("moves", float, 3)]),
    ]
)
# With no recorded pitch, a head that another action left tilted returns to level.
LEVEL = Axis(centre_deg=0, low_deg=0, high_deg=0, near_deg=1, step_deg=2, states=((0,),))


@dataclass(eq=False)
class LifelikeCrowd:
    """The state of `start_lifelike`, which `step_lifelike` changes in place."""

    actions: tuple[str, ...]
    _agents: np.ndarray = field(repr=False)
    _models: np.ndarray = field(repr=False)
    _firsts: np.ndarray = field(repr=False)
    _character: np.ndarray = field(repr=False)
    _limits_deg: tuple[float, float]
    time_s: float = 0.0
    _ticks: int = 0

    @property
    def state(self) -> np.ndarray:
        """For each agent, an index into `LIFELIKE_STATES`, or -1 before the first step.

        It shows in the angles one tick later.
        """
        return self._agents["state"].copy()


def start_lifelike(
    profiles: Mapping[str, Lifelike], *, character: ArrayLike = 0.5, relative_to_body: bool = True
) -> LifelikeCrowd:
    """An agent for each `character`, from 0 for the calmest person to 1 for the liveliest.

    Relative to the body, it moves about straight ahead and inside the neck's range. Otherwise it
    turns as far in the room as the recorded people did.
    """
    if not isinstance(profiles, Mapping) or {*map(type, profiles.values())} != {Lifelike}:
        raise InputError(
            "A lifelike crowd needs the `lifelike` part of profiles that were fitted to "
            "recordings, as notebook 03 writes them. The published profiles have none."
        )
    characters = np.array(character, float, ndmin=1)
    if characters.ndim > 1 or not characters.size or not (abs(characters - 0.5) <= 0.5).all():
        raise InputError("character must be a number from 0 to 1 for each agent.")
    people = [each for profile in profiles.values() for each in profile.individuals]
    models, agents = np.zeros(len(people), MODEL), np.zeros(len(characters), AGENT)
    for model, individual in zip(models, people, strict=True):
        _fill(model, individual)
    agents["state"] = -1
    limits = NECK_DEG if relative_to_body else (math.inf, math.inf)
    for axis, limit in zip((models["yaw"], models["pitch"]), limits, strict=True):
        axis["centre_deg"] *= not relative_to_body
        for edge in ("low_deg", "high_deg"):
            axis[edge] = axis[edge].clip(-limit, limit)
    firsts = np.cumsum([0, *(len(each.individuals) for each in profiles.values())])
    characters = np.minimum(characters, 1 - 1e-12)
    return LifelikeCrowd(tuple(profiles), agents, models, firsts, characters, limits)


def _fill(model: np.void, individual: Individual) -> None:
    model["far_deg"] = individual.far_deg
    cumulative = np.cumsum([(*x, individual.shares) for x in (individual.near, individual.far)], -1)
    model["changes"] = cumulative / cumulative[..., -1:]
    for name, axis in (("yaw", individual.yaw), ("pitch", individual.pitch or LEVEL)):
        for limit in LIMITS:
            model[name][limit] = getattr(axis, limit)
        model[name]["states"][:, : len(axis.states[0])] = axis.states


def step_lifelike(
    crowd: LifelikeCrowd, action: str | ArrayLike, random: np.random.Generator, *, dt_s: float = 0.1
) -> np.ndarray:
    """Advance the crowd in place, and give a row of yaw and pitch in degrees for each agent.

    `action` is one name for all, or an index into `crowd.actions` for each agent. `random` is
    drawn from ten times a second, so the motion is the same at any frame rate.
    """
    require_range("dt_s", dt_s, 0, LONGEST_STEP_S)
    if not isinstance(random, np.random.Generator):
        raise InputError("random must be a NumPy Generator, such as np.random.default_rng(0).")
    count = len(crowd._agents)
    rows = action_rows(action, crowd.actions, count)
    ticks = (crowd.time_s + dt_s) * RATE_HZ
    while crowd._ticks < ticks - 1e-6:
        tick(crowd, rows, random.random(count), random.standard_normal((count, 2)))
    crowd.time_s += dt_s
    return angles(crowd, ticks - crowd._ticks + 1)


def tick(crowd: LifelikeCrowd, rows: np.ndarray, uniform: np.ndarray, normal: np.ndarray) -> None:
    from lookwalk.head.agents import kernels

    chosen = (crowd._character * np.diff(crowd._firsts)[rows]).astype(np.intp)
    kernels.tick(crowd._agents, crowd._models, crowd._firsts[rows] + chosen, uniform, normal)
    crowd._ticks += 1


def angles(crowd: LifelikeCrowd, share: float = 1.0) -> np.ndarray:
    from lookwalk.head.agents import kernels

    out = np.empty((len(crowd._agents), 2))
    kernels.show(crowd._agents, float(share), crowd._limits_deg, out)
    return out
