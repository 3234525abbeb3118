"""The paper's agent, a finite state machine, stepped frame by frame for one head or many.

An agent passes through *episodes*, each of which is steady, scanning or a rapid turn for a random
dwell time. `docs/profiles.md` has the stepping rule.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import ArrayLike

from lookwalk._core.signals import smoothstep
from lookwalk.errors import InputError, require_range
from lookwalk.head.agents.action_index import action_index
from lookwalk.head.agents.behaviour_table import (
    MIN_TURN_S,
    Behaviour,
    BehaviourTable,
    tabulate_behaviours,
)
from lookwalk.head.segmentation.orientation_states import RAPID_TURN, SCANNING, STEADY

DRAWS_PER_EPISODE = 3  # for its state, its dwell time and its side
SWAY_PERIOD_S = 3.0
# Below the artifact threshold, so that a large turn is not cleaned away as a sensor fault.
MAX_TURN_DEG_S = 180.0
SMOOTHSTEP_PEAK_SLOPE = 1.5
# Elapsed time is a running sum, whose rounding must not delay an episode by a step.
DWELL_TOLERANCE_S = 1e-9


@dataclass
class _Motion:
    """The terms of each agent's yaw in its present episode, each of shape (agents,)."""

    reference_deg: np.ndarray  # the sum of its rapid turns
    bias_deg: np.ndarray
    half_sweep_deg: np.ndarray
    phase_rad: np.ndarray
    sweep_rad_s: np.ndarray
    sway_deg: np.ndarray
    carry_deg: np.ndarray  # the jump that the episode would have begun with, which fades out
    blend_s: np.ndarray  # how long that takes
    elapsed_s: np.ndarray
    dwell_s: np.ndarray


@dataclass
class Crowd:
    """Agents of the state machine in mid-motion, which `step_crowd` changes in place.

    Attributes
    ----------
    actions
        The actions that the agents can take.
    yaw_deg
        Each agent's yaw, left positive, of shape (agents,).
    state
        Each agent's state, as an index into `STATES`.
    episode
        How many episodes each agent has begun.
    """

    actions: tuple[str, ...]
    yaw_deg: np.ndarray
    state: np.ndarray
    episode: np.ndarray
    _table: BehaviourTable
    _action: np.ndarray  # each agent's index into `actions`, and so into the table
    _motion: _Motion
    _turn_limit_deg: float
    _steady_sway_deg: float


def start_crowd(
    behaviours: Mapping[str, Behaviour],
    count: int = 1,
    *,
    turn_limit_deg: float = 80.0,
    steady_sway_deg: float = 1.0,
) -> Crowd:
    """Start a crowd of state-machine agents, all facing forward.

    Parameters
    ----------
    behaviours
        A `Profile` or `Rules` for each action, such as `Profiles.actions`.
    count
        The number of agents.
    turn_limit_deg
        Rapid turns keep an agent's reference direction within this many degrees of forward.
    steady_sway_deg
        The peak-to-peak sway of a steady head, in degrees.

    Returns
    -------
    Crowd
        The agents, to be advanced by `step_crowd`.

    References
    ----------
    *Simulation-Oriented Parameterization of Virtual Human Head-Orientation Behavior Using
    Wearable IMU Data*, section 3.3. The stepping rule is ours.

    Examples
    --------
    >>> from lookwalk import head
    >>> crowd = head.start_crowd(head.published_profiles().actions, count=2)
    >>> "walking" in crowd.actions, crowd.yaw_deg.tolist()
    (True, [0.0, 0.0])
    """
    if not isinstance(behaviours, Mapping) or not behaviours:
        raise InputError("A crowd needs a profile for at least one action: give .actions.")
    if not all(isinstance(behaviour, Behaviour) for behaviour in behaviours.values()):
        raise InputError("start_crowd takes a Profile or Rules; for lifelike, use start_lifelike.")
    require_range("count", count, 1)
    require_range("turn_limit_deg", turn_limit_deg, 0)
    require_range("steady_sway_deg", steady_sway_deg, 0)
    return Crowd(
        actions=tuple(behaviours),
        yaw_deg=np.zeros(count),
        state=np.full(count, STEADY, dtype=np.int8),
        episode=np.zeros(count, dtype=int),
        _table=tabulate_behaviours(list(behaviours.values())),
        _action=np.full(count, -1),
        _motion=_Motion(*(np.zeros(count) for _ in fields(_Motion))),
        _turn_limit_deg=turn_limit_deg,
        _steady_sway_deg=steady_sway_deg,
    )


def step_crowd(
    crowd: Crowd, action: str | ArrayLike, draws: np.ndarray, *, dt_s: float = 0.1
) -> np.ndarray:
    """Advance a crowd of state-machine agents by one frame, in place.

    Parameters
    ----------
    crowd
        The result of `start_crowd`.
    action
        One name for all agents, or an index into `crowd.actions` for each.
    draws
        Uniform numbers in [0, 1), of shape (agents, 3). An agent uses its row only if it begins an
        episode, which it does when its dwell time is over or its action changes.
    dt_s
        The length of the frame, in seconds.

    Returns
    -------
    numpy.ndarray
        Each agent's yaw in degrees, left positive, of shape (agents,).

    Examples
    --------
    >>> from lookwalk import head
    >>> crowd = head.start_crowd(head.published_profiles().actions, count=2)
    >>> random = np.random.default_rng(0)
    >>> head.step_crowd(crowd, "walking", random.random((2, 3)), dt_s=1 / 60).shape
    (2,)
    """
    require_range("dt_s", dt_s, 0)
    agent_count = len(crowd.state)
    expected_shape = (agent_count, DRAWS_PER_EPISODE)
    if np.shape(draws) != expected_shape:
        raise InputError(f"draws must have shape {expected_shape}, not {np.shape(draws)}.")
    new_action = action_index(action, crowd.actions, agent_count)

    motion = crowd._motion
    is_dwell_over = motion.elapsed_s >= motion.dwell_s - DWELL_TOLERANCE_S
    starting = np.flatnonzero(is_dwell_over | (new_action != crowd._action))
    if starting.size:
        used_draws = np.asarray(draws)[starting]
        if not ((used_draws >= 0) & (used_draws <= 1)).all():
            raise InputError("draws must be uniform numbers from 0 to 1.")
        crowd._action[:] = new_action
        _begin_episodes(crowd, starting, used_draws)

    motion.elapsed_s += dt_s
    motion.phase_rad += motion.sweep_rad_s * dt_s
    crowd.yaw_deg = _yaw_deg(motion)
    return crowd.yaw_deg.copy()


def _yaw_deg(motion: _Motion) -> np.ndarray:
    """Each agent's yaw: its direction, plus the sweep, the sway and what is left of the carry."""
    sweep_deg = motion.half_sweep_deg * np.sin(motion.phase_rad)
    sway_deg = motion.sway_deg * np.sin(2 * np.pi / SWAY_PERIOD_S * motion.elapsed_s)
    carry_deg = motion.carry_deg * (1 - smoothstep(motion.elapsed_s / motion.blend_s))
    return motion.reference_deg + motion.bias_deg + sweep_deg + sway_deg + carry_deg


def _begin_episodes(crowd: Crowd, agents: np.ndarray, draws: np.ndarray) -> None:
    """Draw a new state, dwell time and side for these agents, and set the terms of their yaw."""
    table = crowd._table
    motion = crowd._motion
    behaviour = crowd._action[agents]
    state_draw, dwell_draw, side_draw = draws.T
    state = table.sample_state(behaviour, crowd.state[agents], state_draw)
    side = np.where(side_draw < 0.5, 1.0, -1.0)

    turn_deg = side * table.turn_deg[behaviour] * (state == RAPID_TURN)
    reference_deg = _turn_within(motion.reference_deg[agents], turn_deg, crowd._turn_limit_deg)
    # Outside scanning the sweep is frozen where it stopped, so the head holds its direction.
    is_scanning = state == SCANNING
    bias_deg = np.where(is_scanning, table.bias_deg[behaviour], motion.bias_deg[agents])
    half_sweep_deg = np.where(
        is_scanning, table.half_sweep_deg[behaviour], motion.half_sweep_deg[agents]
    )
    is_first_episode = crowd.episode[agents] == 0
    phase_rad = np.where(is_first_episode, np.pi * (side < 0), motion.phase_rad[agents])
    # Yaw stays continuous: the difference from the new terms is carried, and faded out.
    target_deg = reference_deg + bias_deg + half_sweep_deg * np.sin(phase_rad)
    carry_deg = crowd.yaw_deg[agents] - target_deg
    blend_at_max_speed_s = SMOOTHSTEP_PEAK_SLOPE * np.abs(carry_deg) / MAX_TURN_DEG_S

    motion.reference_deg[agents] = reference_deg
    motion.bias_deg[agents] = bias_deg
    motion.half_sweep_deg[agents] = half_sweep_deg
    motion.phase_rad[agents] = phase_rad % (2 * np.pi)
    motion.sweep_rad_s[agents] = table.sweep_rad_s[behaviour] * is_scanning
    motion.sway_deg[agents] = side * crowd._steady_sway_deg / 2 * (state == STEADY)
    motion.carry_deg[agents] = carry_deg
    motion.blend_s[agents] = np.maximum(MIN_TURN_S, blend_at_max_speed_s)
    motion.elapsed_s[agents] = 0.0
    motion.dwell_s[agents] = table.sample_dwell_s(behaviour, state, dwell_draw)
    crowd.state[agents] = state
    crowd.episode[agents] += 1


def _turn_within(reference_deg: np.ndarray, turn_deg: np.ndarray, limit_deg: float) -> np.ndarray:
    """The direction after a turn, which goes the other way if it would pass the limit."""
    would_pass_limit = np.abs(reference_deg + turn_deg) > limit_deg
    turn_deg = np.where(would_pass_limit, -turn_deg, turn_deg)
    return np.clip(reference_deg + turn_deg, -limit_deg, limit_deg)
