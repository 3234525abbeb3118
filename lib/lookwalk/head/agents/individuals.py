"""The lifelike agent's profile: for each of some people, six states and how each one moves."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from lookwalk.errors import InputError, require_range

LIFELIKE_STATES = ("still", "swaying", "glance_start", "glance_end", "turn_start", "turn_end")
STATE_COUNT = len(LIFELIKE_STATES)
YAW_LAGS, PITCH_LAGS = 10, 2
FIRST_LAG = 3  # in a state's row, after the noise and the two pulls
# Twenty individuals keep an action's JSON under 30 kB.
MOST_INDIVIDUALS, ENOUGH_S = 20, 20.0
Rows = tuple[tuple[float, ...], ...]


@dataclass(frozen=True, kw_only=True)
class Axis:
    """One angle's motion. `states` has a row for each: its noise, two pulls, and lags' weights."""

    __pydantic_config__: ClassVar = {"extra": "forbid"}

    centre_deg: float
    low_deg: float  # the usual range, from the centre
    high_deg: float
    near_deg: float  # the width over which the second pull levels off
    step_deg: float  # the largest move in one tick
    states: Rows

    def __post_init__(self) -> None:
        require_range("centre_deg", self.centre_deg, -math.inf)
        require_range("low_deg", self.low_deg, -math.inf, 0)
        require_range("high_deg", self.high_deg, 0)
        require_range("near_deg", self.near_deg, 0, exclusive=True)
        require_range("step_deg", self.step_deg, 0)


@dataclass(frozen=True, kw_only=True)
class Individual:
    """One person in one action. `near` and `far` weigh each change of state, by `far_deg`."""

    __pydantic_config__: ClassVar = {"extra": "forbid"}

    recorded_s: float
    speed_deg_s: float
    far_deg: float
    shares: tuple[int, ...]
    near: tuple[tuple[int, ...], ...]
    far: tuple[tuple[int, ...], ...]
    yaw: Axis
    pitch: Axis | None = None

    def __post_init__(self) -> None:
        require_range("far_deg", self.far_deg, 0)
        for name in ("near", "far"):
            _require_rows(name, getattr(self, name), STATE_COUNT)
        for weights in (self.shares, *self.near, *self.far):
            if len(weights) != STATE_COUNT or min(weights) < 0 or not sum(weights):
                raise InputError(
                    f"shares, and each row of near and far, must be {STATE_COUNT} weights of at "
                    "least 0, and not all 0."
                )
        _require_rows("yaw.states", self.yaw.states, FIRST_LAG + YAW_LAGS)
        if self.pitch:
            _require_rows("pitch.states", self.pitch.states, FIRST_LAG + PITCH_LAGS)


@dataclass(frozen=True, kw_only=True)
class Lifelike:
    """An action's individuals, from the calmest to the liveliest."""

    __pydantic_config__: ClassVar = {"extra": "forbid"}

    individuals: tuple[Individual, ...]

    def __post_init__(self) -> None:
        if not self.individuals:
            raise InputError("A lifelike profile needs at least one individual.")


def _require_rows(name: str, rows: Rows, width: int) -> None:
    if [len(row) for row in rows] != [width] * STATE_COUNT or not np.isfinite(rows).all():
        raise InputError(f"{name} must be {STATE_COUNT} rows of {width} finite numbers.")


def pool_individuals(individuals: Iterable[Individual]) -> Lifelike:
    """Of too many, keep an even spread. One that was barely recorded is a last resort."""
    ranked = sorted(individuals, key=lambda each: each.speed_deg_s)
    ranked = [each for each in ranked if each.recorded_s >= ENOUGH_S] or ranked
    count = min(len(ranked), MOST_INDIVIDUALS)
    return Lifelike(
        individuals=tuple(ranked[int((at + 0.5) * len(ranked) / count)] for at in range(count))
    )
