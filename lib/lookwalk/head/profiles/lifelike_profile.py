"""The parameters of the lifelike agent: an autoregressive hidden Markov model for each person.

Ten times a second (a *tick*), the hidden state follows a Markov chain, and yaw and pitch each
change by an increment from that state's autoregression. The field names are the keys of
`profiles.json`, and `docs/lifelike.md` has the stepping rule.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from lookwalk.errors import InputError, require_range

LIFELIKE_STATES = ("still", "swaying", "glance_start", "glance_end", "turn_start", "turn_end")
STATE_COUNT = len(LIFELIKE_STATES)
# The orders of the autoregressions.
YAW_LAGS = 10
PITCH_LAGS = 2

# The columns of `Axis.states`.
NOISE_COLUMN = 0
PULL_COLUMN = 1
NEAR_PULL_COLUMN = 2
FIRST_LAG_COLUMN = 3

MAX_INDIVIDUALS = 20  # which keeps an action's JSON under 30 kB
MIN_RECORDED_S = 20.0

Matrix = tuple[tuple[float, ...], ...]


@dataclass(frozen=True, kw_only=True)
class Axis:
    """The autoregression of one angle's increments, in each hidden state.

    The *offset* is the angle less `centre_deg`, clamped to the usual range.

    Attributes
    ----------
    centre_deg
        The median direction, to which the angle reverts.
    low_deg, high_deg
        The usual range, relative to the centre.
    near_deg
        The offset at which the saturating mean-reversion term begins to level off.
    step_deg
        The largest increment in one tick.
    states
        A row for each hidden state. It holds the standard deviation of the noise in degrees
        (`noise`), the coefficient of the offset (`pull`), that of the saturating term
        ``offset / hypot(offset, near_deg)`` in degrees (`near_pull`), and then the autoregressive
        coefficients of the past increments, newest first.
    """

    __pydantic_config__: ClassVar = {"extra": "forbid"}

    centre_deg: float
    low_deg: float
    high_deg: float
    near_deg: float
    step_deg: float
    states: Matrix

    def __post_init__(self) -> None:
        require_range("centre_deg", self.centre_deg, -math.inf)
        require_range("low_deg", self.low_deg, -math.inf, 0)
        require_range("high_deg", self.high_deg, 0)
        require_range("near_deg", self.near_deg, 0, exclusive=True)
        require_range("step_deg", self.step_deg, 0)


@dataclass(frozen=True, kw_only=True)
class Individual:
    """The autoregressive hidden Markov model of one person in one action.

    Probabilities are stored as whole numbers: divide each row by its sum.

    Attributes
    ----------
    recorded_s
        The duration of the data that it was fitted to.
    speed_deg_s
        The mean absolute yaw speed in those data, by which individuals are ranked.
    far_deg
        The distance of yaw from its centre beyond which `far` applies in place of `near`.
    shares
        The initial state probabilities, which are the shares of time in the six states.
    near, far
        Matrices of transition probabilities, with a row for the present state and a column for the
        next, for a head that is near to its centre and one that is far from it.
    yaw, pitch
        The autoregressions, which share the hidden state. Pitch is None if it was not recorded.
    """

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
        _require_row_per_state("near", self.near, STATE_COUNT)
        _require_row_per_state("far", self.far, STATE_COUNT)
        for weights in (self.shares, *self.near, *self.far):
            if len(weights) != STATE_COUNT or min(weights) < 0 or not sum(weights):
                raise InputError(
                    f"shares, and each row of near and far, must be {STATE_COUNT} weights of at "
                    "least 0, and not all 0."
                )
        _require_row_per_state("yaw.states", self.yaw.states, FIRST_LAG_COLUMN + YAW_LAGS)
        if self.pitch:
            _require_row_per_state("pitch.states", self.pitch.states, FIRST_LAG_COLUMN + PITCH_LAGS)


@dataclass(frozen=True, kw_only=True)
class Lifelike:
    """The lifelike profile of one action.

    Attributes
    ----------
    individuals
        A model for each person, from the calmest to the liveliest.

    Examples
    --------
    >>> from lookwalk import head
    >>> calmest, *_, liveliest = head.classyglass_profiles().lifelike["standing"].individuals
    >>> calmest.speed_deg_s < liveliest.speed_deg_s
    True
    """

    __pydantic_config__: ClassVar = {"extra": "forbid"}

    individuals: tuple[Individual, ...]

    def __post_init__(self) -> None:
        if not self.individuals:
            raise InputError("A lifelike profile needs at least one individual.")


def pool_individuals(individuals: Iterable[Individual]) -> Lifelike:
    """Gather one action's individuals into a lifelike profile.

    Those with under 20 s of data are kept only if there are no others. Of more than 20
    individuals, those at evenly spaced quantiles of speed are kept.

    Parameters
    ----------
    individuals
        Models from `fit_individuals`, usually all of one action.

    Returns
    -------
    Lifelike
        The individuals in order of mean speed.

    Examples
    --------
    >>> from lookwalk import head
    >>> lifelike = head.classyglass_profiles().lifelike
    >>> on_foot = lifelike["walking"].individuals + lifelike["running"].individuals
    >>> len(on_foot), len(head.pool_individuals(on_foot).individuals)
    (40, 20)
    """
    by_speed = sorted(individuals, key=lambda individual: individual.speed_deg_s)
    long_enough = [individual for individual in by_speed if individual.recorded_s >= MIN_RECORDED_S]
    candidates = long_enough or by_speed
    count = min(len(candidates), MAX_INDIVIDUALS)
    ranks = [int((place + 0.5) * len(candidates) / count) for place in range(count)]
    return Lifelike(individuals=tuple(candidates[rank] for rank in ranks))


def _require_row_per_state(name: str, matrix: Matrix, columns: int) -> None:
    """Check that a matrix has a row of finite numbers for each hidden state."""
    has_shape = len(matrix) == STATE_COUNT and all(len(row) == columns for row in matrix)
    if not has_shape or not np.isfinite(matrix).all():
        raise InputError(f"{name} must be {STATE_COUNT} rows of {columns} finite numbers.")
