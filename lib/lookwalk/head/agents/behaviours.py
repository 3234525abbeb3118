"""Profiles and fixed rules as the arrays that a crowd steps by."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lookwalk.errors import require_range
from lookwalk.head.cohort import RATE_HZ
from lookwalk.head.profiles import Profile
from lookwalk.head.states import RAPID_TURN, SCANNING

TURN_S = 0.4
DWELL_QUANTILES = (np.arange(1000) + 0.5) / 1000


@dataclass(frozen=True, kw_only=True)
class Rules:
    """The rule-based agent: a constant sweep, and now and then a turn."""

    rule_amplitude_deg: float = 40.0
    rule_period_s: float = 4.0
    rule_turn_deg: float = 30.0
    rule_turn_probability: float = 0.01

    def __post_init__(self) -> None:
        require_range("rule_amplitude_deg", self.rule_amplitude_deg, 0, 360)
        require_range("rule_period_s", self.rule_period_s, 2 / RATE_HZ)
        require_range("rule_turn_deg", self.rule_turn_deg, 0, 180)
        require_range("rule_turn_probability", self.rule_turn_probability, 0, 1)


Behaviour = Profile | Rules
Distribution = tuple[np.ndarray, np.ndarray]  # ascending seconds, and their weights


@dataclass(frozen=True)
class BehaviourTable:
    """A row for each behaviour. Dwell times are end to end, one distribution a row and state."""

    half_sweep_deg: np.ndarray
    sweep_rad_s: np.ndarray
    bias_deg: np.ndarray
    turn_deg: np.ndarray
    state_cumulative: np.ndarray  # behaviour, present state, next state
    dwell_s: np.ndarray
    dwell_cumulative: np.ndarray  # the distribution's number plus its cumulative probability

    def next_state(self, row: np.ndarray, state: np.ndarray, draw: np.ndarray) -> np.ndarray:
        return (draw[:, None] >= self.state_cumulative[row, state, :2]).sum(axis=1)

    def dwell(self, row: np.ndarray, state: np.ndarray, draw: np.ndarray) -> np.ndarray:
        level = 3 * row + state + np.minimum(draw, 1 - 1e-9)
        return self.dwell_s[np.searchsorted(self.dwell_cumulative, level, "right")]


def tabulate(behaviours: Sequence[Behaviour]) -> BehaviourTable:
    rows = [
        _of_rules(each) if isinstance(each, Rules) else _of_profile(each) for each in behaviours
    ]
    motion = np.array([row[0] for row in rows], dtype=float)
    shares = np.cumsum([row[1] for row in rows], axis=2)
    dwells = [dwell for row in rows for dwell in row[2]]
    return BehaviourTable(
        half_sweep_deg=motion[:, 0] / 2,
        sweep_rad_s=2 * np.pi / motion[:, 1],
        bias_deg=motion[:, 2],
        turn_deg=motion[:, 3],
        state_cumulative=shares / shares[..., -1:],
        dwell_s=np.concatenate([seconds for seconds, _ in dwells]),
        dwell_cumulative=np.concatenate(
            [
                number + np.cumsum(weights) / weights.sum()
                for number, (_, weights) in enumerate(dwells)
            ]
        ),
    )


def _equally_likely(seconds: np.ndarray | float) -> Distribution:
    values = np.atleast_1d(seconds)
    return values, np.ones(len(values))


def _of_profile(profile: Profile) -> tuple[list[float], np.ndarray, list[Distribution]]:
    motion = [
        profile.scan_amplitude_deg or 0,
        profile.scan_period_s or np.inf,
        profile.directional_bias_deg or 0,
        profile.reorientation_magnitude_deg or 0,
    ]
    shares = np.tile([profile.steady, profile.scanning, profile.rapid_turn], (3, 1))
    return motion, shares, [_profile_dwell(profile)] * 3


def _profile_dwell(profile: Profile) -> Distribution:
    if profile.dwell_s:
        return np.array(profile.dwell_s), np.array(profile.dwell_counts)
    mean, deviation = profile.switching_interval_s, profile.switching_interval_sd_s
    if not mean or not deviation:
        return _equally_likely(mean or np.inf)
    from scipy.special import gammaincinv

    shape = (mean / deviation) ** 2
    return _equally_likely(gammaincinv(shape, DWELL_QUANTILES) * mean / shape)


def _of_rules(rules: Rules) -> tuple[list[float], np.ndarray, list[Distribution]]:
    motion = [rules.rule_amplitude_deg, rules.rule_period_s, 0, rules.rule_turn_deg]
    transitions = np.eye(3)[[SCANNING, RAPID_TURN, SCANNING]]
    # The wait for an event with a fixed chance a step is geometric.
    with np.errstate(divide="ignore"):
        steps = np.log1p(-DWELL_QUANTILES) / np.log1p(-float(rules.rule_turn_probability))
    wait, turn = _equally_likely((np.floor(steps) + 1) / RATE_HZ), _equally_likely(TURN_S)
    return motion, transitions, [wait, wait, turn]
