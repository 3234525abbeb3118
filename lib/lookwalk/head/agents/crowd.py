"""The paper's state machine, stepped live for one agent or many."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lookwalk._core.signals import smoothstep
from lookwalk.errors import InputError, require_choice, require_range
from lookwalk.head.agents.behaviours import TURN_S, Behaviour, BehaviourTable, tabulate
from lookwalk.head.states import RAPID_TURN, SCANNING, STEADY

SWAY_PERIOD_S = 3.0
# Below the artifact threshold, so that a large turn is not cleaned away as a sensor fault.
MAX_TURN_DEG_S = 180.0


@dataclass
class Crowd:
    """Agents in mid-motion. `actions`, `yaw_deg`, `state` and `episode` are for reading."""

    actions: tuple[str, ...]
    yaw_deg: np.ndarray
    state: np.ndarray
    episode: np.ndarray
    _table: BehaviourTable
    _row: np.ndarray
    _motion: dict[str, np.ndarray]
    _turn_limit_deg: float
    _steady_sway_deg: float


def start_crowd(
    behaviours: Mapping[str, Behaviour],
    count: int = 1,
    *,
    turn_limit_deg: float = 80.0,
    steady_sway_deg: float = 1.0,
) -> Crowd:
    """Agents that face forward, with a `Profile` or `Rules` for each action they can take."""
    if not isinstance(behaviours, Mapping) or not behaviours:
        raise InputError("A crowd needs a profile for at least one action: give .actions.")
    if not all(isinstance(each, Behaviour) for each in behaviours.values()):
        raise InputError("start_crowd takes a Profile or Rules; for lifelike, use start_lifelike.")
    require_range("count", count, 1)
    require_range("turn_limit_deg", turn_limit_deg, 0)
    require_range("steady_sway_deg", steady_sway_deg, 0)
    names = "reference bias half_sweep phase rate sway carry blend_s elapsed_s dwell_s"
    return Crowd(
        actions=tuple(behaviours),
        yaw_deg=np.zeros(count),
        state=np.full(count, STEADY, dtype=np.int8),
        episode=np.zeros(count, dtype=int),
        _table=tabulate(list(behaviours.values())),
        _row=np.full(count, -1),
        _motion={name: np.zeros(count) for name in names.split()},
        _turn_limit_deg=turn_limit_deg,
        _steady_sway_deg=steady_sway_deg,
    )


def step_crowd(
    crowd: Crowd, action: str | ArrayLike, draws: np.ndarray, *, dt_s: float = 0.1
) -> np.ndarray:
    """Advance the crowd in place, and give each agent's yaw in degrees, left positive.

    `action` is one name for all, or an index into `crowd.actions` for each agent. `draws` holds
    three uniform numbers in [0, 1) an agent, which are used only when it starts an episode.

    >>> from lookwalk import head
    >>> crowd, random = start_crowd(head.published_profiles().actions, 2), np.random.default_rng(0)
    >>> step_crowd(crowd, "walking", random.random((2, 3)), dt_s=1 / 60).shape
    (2,)
    """
    require_range("dt_s", dt_s, 0)
    if np.shape(draws) != (len(crowd.state), 3):
        raise InputError(f"draws must have shape ({len(crowd.state)}, 3), not {np.shape(draws)}.")
    row, motion = action_rows(action, crowd.actions, len(crowd.state)), crowd._motion
    due = np.flatnonzero((motion["elapsed_s"] >= motion["dwell_s"] - 1e-9) | (row != crowd._row))
    if due.size:
        if not (abs(np.asarray(draws)[due] - 0.5) <= 0.5).all():
            raise InputError("draws must be uniform numbers from 0 to 1.")
        crowd._row[:] = row
        _begin_episodes(crowd, due, np.asarray(draws)[due])
    motion["elapsed_s"] += dt_s
    motion["phase"] += motion["rate"] * dt_s
    crowd.yaw_deg = (
        motion["reference"]
        + motion["bias"]
        + motion["half_sweep"] * np.sin(motion["phase"])
        + motion["sway"] * np.sin(2 * np.pi / SWAY_PERIOD_S * motion["elapsed_s"])
        + motion["carry"] * (1 - smoothstep(motion["elapsed_s"] / motion["blend_s"]))
    )
    return crowd.yaw_deg.copy()


def action_rows(action: str | ArrayLike, actions: tuple[str, ...], count: int) -> np.ndarray:
    if isinstance(action, str):
        require_choice("action", action, actions)
        return np.array(actions.index(action))
    row = np.asarray(action)
    is_shaped = row.shape in ((), (count,)) and row.dtype.kind in "iu"
    if not is_shaped or row.min() < 0 or row.max() >= len(actions):
        raise InputError(
            f"action must be a name, or for each of the {count} agents "
            f"an index from 0 to {len(actions) - 1}."
        )
    return row


def _begin_episodes(crowd: Crowd, due: np.ndarray, draws: np.ndarray) -> None:
    table, motion, row = crowd._table, crowd._motion, crowd._row[due]
    state = table.next_state(row, crowd.state[due], draws[:, 0])
    side = np.where(draws[:, 2] < 0.5, 1.0, -1.0)
    is_scanning = state == SCANNING

    reference = motion["reference"][due]
    turn = side * table.turn_deg[row] * (state == RAPID_TURN)
    turn = np.where(np.abs(reference + turn) > crowd._turn_limit_deg, -turn, turn)
    reference = np.clip(reference + turn, -crowd._turn_limit_deg, crowd._turn_limit_deg)
    # Outside scanning the sweep is frozen where it stopped, so the head holds its direction.
    bias = np.where(is_scanning, table.bias_deg[row], motion["bias"][due])
    half_sweep = np.where(is_scanning, table.half_sweep_deg[row], motion["half_sweep"][due])
    phase = np.where(crowd.episode[due] == 0, np.pi * (side < 0), motion["phase"][due])
    # Whatever would be a jump is carried, and eased away.
    carry = crowd.yaw_deg[due] - (reference + bias + half_sweep * np.sin(phase))

    updates = {
        "reference": reference,
        "bias": bias,
        "half_sweep": half_sweep,
        "phase": phase % (2 * np.pi),
        "rate": table.sweep_rad_s[row] * is_scanning,
        "sway": side * crowd._steady_sway_deg / 2 * (state == STEADY),
        "carry": carry,
        "blend_s": np.maximum(TURN_S, 1.5 * np.abs(carry) / MAX_TURN_DEG_S),
        "elapsed_s": 0.0,
        "dwell_s": table.dwell(row, state, draws[:, 1]),
    }
    for name, values in updates.items():
        motion[name][due] = values
    crowd.state[due] = state
    crowd.episode[due] += 1
