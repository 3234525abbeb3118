"""Run agents for a set time at 10 Hz, with random numbers that are split by name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import xarray as xr

from lookwalk.errors import InputError, require_choice, require_range
from lookwalk.head.behaviours import Behaviour
from lookwalk.head.cohort import DEGREES, RATE_HZ, SECONDS, make_cohort, ratio
from lookwalk.head.crowd import start_crowd, step_crowd
from lookwalk.head.states import STATE_CODES
from lookwalk.seeds import named_generator

EPISODES_AT_ONCE = 64


@dataclass(frozen=True, kw_only=True)
class Simulation:
    seed: int = 0
    simulation_s: float = 120.0
    repeats: int = 20
    turn_limit_deg: float = 80.0
    steady_sway_deg: float = 1.0

    def __post_init__(self) -> None:
        require_range("simulation_s", self.simulation_s, 2, 86400)
        require_range("repeats", self.repeats, 1, 10_000)


def simulate(
    behaviours: Mapping[str, Behaviour], simulation: Simulation | None = None
) -> xr.Dataset:
    """Each action on its own: `yaw` and `state` by action, repeat and time, and `mean_dwell`."""
    return simulate_each({"": behaviours}, simulation or Simulation())[""]


def simulate_each(
    casts: Mapping[str, Mapping[str, Behaviour]], simulation: Simulation
) -> dict[str, xr.Dataset]:
    """`simulate` for several named sets of behaviours in one crowd, which is far quicker."""
    repeats = simulation.repeats
    keys = [(name, action) for name, cast in casts.items() for action in cast]
    behaviours = {str(row): casts[name][action] for row, (name, action) in enumerate(keys)}
    streams = [(*key, repeat) for key in keys for repeat in range(repeats)]
    rows = np.repeat(np.arange(len(keys)), repeats)
    steps = round(simulation.simulation_s * RATE_HZ)
    yaw, state, dwell = _run(behaviours, [(rows, steps)], streams, simulation)
    runs, first = {}, 0
    for name, cast in casts.items():
        part, shape = slice(first, first + len(cast) * repeats), (len(cast), repeats, steps)
        runs[name] = _as_dataset(
            ("action", "repeat"), yaw[part].reshape(shape), state[part].reshape(shape), dwell[part]
        ).assign_coords(action=np.array(list(cast), dtype=object))
        first = part.stop
    return runs


def follow_schedule(
    behaviours: Mapping[str, Behaviour],
    schedule: Sequence[tuple[str, float]],
    simulation: Simulation | None = None,
) -> xr.Dataset:
    """Agents that take each (action, seconds) in turn: `yaw` and `state` by repeat and time."""
    simulation = simulation or Simulation()
    if not schedule:
        raise InputError("The schedule is empty: give pairs of an action and its seconds.")
    for action, seconds in schedule:
        require_choice("An action in the schedule", action, behaviours)
        require_range(f"The duration of {action}", seconds, 1 / RATE_HZ)
    actions, steps = [name for name, _ in schedule], [round(s * RATE_HZ) for _, s in schedule]
    streams = [("schedule", repeat) for repeat in range(simulation.repeats)]
    run = _run(behaviours, list(zip(actions, steps, strict=True)), streams, simulation)
    return _as_dataset(("repeat",), *run).assign_coords(
        action=("time", np.repeat(np.array(actions, dtype=object), steps))
    )


def as_cohort(runs: xr.Dataset) -> xr.Dataset:
    """The runs of `simulate` as a cohort, a repeat to a participant, to be measured like people."""
    yaw = runs["yaw"].transpose("action", "repeat", "time").values
    actions, repeats, steps = yaw.shape
    names = {
        "participant": np.tile([str(repeat) for repeat in range(repeats)], actions),
        "action": np.repeat(runs["action"].values, repeats),
        "session": np.full(actions * repeats, "1"),
    }
    time = np.tile(runs["time"].values, actions * repeats)
    cohort = make_cohort(names, np.full(actions * repeats, steps), time, {"raw_yaw": yaw.ravel()})
    return cohort.assign_attrs(origin="synthetic")


def _run(
    behaviours: Mapping[str, Behaviour],
    schedule: Sequence[tuple[str | np.ndarray, int]],
    streams: Sequence[tuple[object, ...]],
    simulation: Simulation,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Yaw and state by agent and step, and the mean length of each agent's finished episodes."""
    crowd = start_crowd(
        behaviours,
        len(streams),
        turn_limit_deg=simulation.turn_limit_deg,
        steady_sway_deg=simulation.steady_sway_deg,
    )
    generators = [named_generator(simulation.seed, "head agent", *names) for names in streams]
    actions = [action for action, steps in schedule for _ in range(steps)]
    yaw = np.empty((len(streams), len(actions)))
    state = np.empty(yaw.shape, dtype=np.int8)
    # Draws go by episode, not by step: changing one parameter then leaves the others' luck alone.
    stock = np.array([each.random((EPISODES_AT_ONCE, 3)) for each in generators])
    draws, last_start = stock[:, 0].copy(), np.zeros(len(streams))
    for step, action in enumerate(actions):
        before = crowd.episode.copy()
        yaw[:, step] = step_crowd(crowd, action, draws, dt_s=1 / RATE_HZ)
        state[:, step] = crowd.state
        began = np.flatnonzero(crowd.episode != before)
        last_start[began] = step / RATE_HZ
        position = crowd.episode[began] % EPISODES_AT_ONCE
        for agent in began[position == 0]:
            stock[agent] = generators[agent].random((EPISODES_AT_ONCE, 3))
        draws[began] = stock[began, position]
    return yaw, state, ratio(last_start, crowd.episode - 1)


def _as_dataset(
    dims: tuple[str, ...], yaw: np.ndarray, state: np.ndarray, dwell: np.ndarray
) -> xr.Dataset:
    return xr.Dataset(
        {
            "yaw": ((*dims, "time"), yaw, DEGREES),
            "state": ((*dims, "time"), state, STATE_CODES),
            "mean_dwell": (dims, dwell.reshape(yaw.shape[:-1]), SECONDS),
        },
        coords={
            "repeat": np.arange(yaw.shape[-2]),
            "time": ("time", np.arange(yaw.shape[-1]) / RATE_HZ, SECONDS),
        },
    )
