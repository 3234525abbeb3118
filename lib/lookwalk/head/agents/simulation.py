"""Run agents for a set time at 10 Hz, with random numbers that are split by name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk._core.seeds import named_generator
from lookwalk.errors import InputError, listing, require_choice, require_range
from lookwalk.head.agents import lifelike
from lookwalk.head.agents.behaviours import Behaviour
from lookwalk.head.agents.crowd import action_rows, start_crowd, step_crowd
from lookwalk.head.agents.individuals import LIFELIKE_STATES, Lifelike
from lookwalk.head.cohort import (
    DEGREES,
    RATE_HZ,
    RECORDING_KEYS,
    SECONDS,
    make_cohort,
    ratio,
    select_recordings,
)
from lookwalk.head.states import STATE_CODES, state_codes

EPISODES_AT_ONCE, TICKS_AT_ONCE = 64, 300
Behaviours = Mapping[str, Behaviour | Lifelike]
Schedule = Sequence[tuple[str | np.ndarray, int]]
Key = tuple[str, ...]
Results = dict[str, tuple[np.ndarray, Mapping[str, Any]]]


@dataclass(frozen=True, kw_only=True)
class Simulation:
    seed: int = 0
    simulation_s: float = 120.0
    repeats: int = 20
    turn_limit_deg: float = 80.0
    steady_sway_deg: float = 1.0
    relative_to_body: bool = False  # for lifelike agents; a head-worn IMU measures in the room

    def __post_init__(self) -> None:
        require_range("simulation_s", self.simulation_s, 2, 86400)
        require_range("repeats", self.repeats, 1, 10_000)


def simulate(behaviours: Behaviours, simulation: Simulation | None = None) -> xr.Dataset:
    """Each action on its own: `yaw` and `state` by action, repeat and time.

    The paper's agents also give their `mean_dwell`, and lifelike ones their `pitch`.
    """
    return simulate_each({"": behaviours}, simulation or Simulation())[""]


def simulate_each(casts: Mapping[str, Behaviours], simulation: Simulation) -> dict[str, xr.Dataset]:
    """`simulate` for several named sets of behaviours in one crowd, which is far quicker."""
    repeats = simulation.repeats
    keys = [(name, action) for name, cast in casts.items() for action in cast]
    behaviours = {str(row): casts[name][action] for row, (name, action) in enumerate(keys)}
    rows = np.repeat(np.arange(len(keys)), repeats)
    steps = round(simulation.simulation_s * RATE_HZ)
    results = _run(behaviours, [(rows, steps)], keys, simulation)
    runs, first = {}, 0
    for name, cast in casts.items():
        part = slice(first, first + len(cast) * repeats)
        run = _as_dataset(results, part, {"action": len(cast), "repeat": repeats})
        runs[name] = run.assign_coords(action=np.array(list(cast), dtype=object))
        first = part.stop
    return runs


def follow_schedule(
    behaviours: Behaviours,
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
    run = _run(behaviours, list(zip(actions, steps, strict=True)), [("schedule",)], simulation)
    return _as_dataset(run, slice(None), {"repeat": simulation.repeats}).assign_coords(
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


def simulate_like(
    cohort: xr.Dataset, behaviours: Behaviours, simulation: Simulation | None = None
) -> xr.Dataset:
    """A simulated twin, not yet cleaned, of each recording whose action has a behaviour."""
    cohort = select_recordings(cohort, np.isin(cohort["action"].values, list(behaviours)))
    lengths, actions = cohort["length"].values, cohort["action"].values
    if not lengths.size:
        raise InputError(f"No recording is of {listing(behaviours)}.")
    repeats = pd.Series(actions).groupby(actions).cumcount().to_numpy()
    sizes = {"simulation_s": max(lengths.max() / RATE_HZ, 2), "repeats": repeats.max() + 1}
    yaw = simulate(behaviours, replace(simulation or Simulation(), **sizes))["yaw"]
    runs = dict(zip(behaviours, yaw.values, strict=True))
    twins = [runs[x][at, :n] for x, at, n in zip(actions, repeats, lengths, strict=True)]
    names = {name: cohort[name].values for name in RECORDING_KEYS}
    twin = make_cohort(names, lengths, cohort["time"].values, {"raw_yaw": np.concatenate(twins)})
    return twin.assign_attrs(origin="synthetic")


def _run(
    behaviours: Behaviours, schedule: Schedule, keys: Sequence[Key], simulation: Simulation
) -> Results:
    """Each variable by agent and step, where the agents are each key's repeats."""
    streams = [(*key, repeat) for key in keys for repeat in range(simulation.repeats)]
    generators = [named_generator(simulation.seed, "head agent", *names) for names in streams]
    actions = [action for action, steps in schedule for _ in range(steps)]
    if len(kinds := {isinstance(each, Lifelike) for each in behaviours.values()}) > 1:
        raise InputError("Lifelike profiles and the paper's cannot be mixed in one simulation.")
    if True in kinds:
        return _run_lifelike(behaviours, actions, keys, generators, simulation)
    return _run_episodes(behaviours, actions, generators, simulation)


def _run_episodes(
    behaviours: Any, actions: list, generators: list[np.random.Generator], simulation: Simulation
) -> Results:
    crowd = start_crowd(
        behaviours,
        len(generators),
        turn_limit_deg=simulation.turn_limit_deg,
        steady_sway_deg=simulation.steady_sway_deg,
    )
    yaw = np.empty((len(generators), len(actions)))
    state = np.empty(yaw.shape, dtype=np.int8)
    # Draws go by episode, not by step: changing one parameter then leaves the others' luck alone.
    stock = np.array([each.random((EPISODES_AT_ONCE, 3)) for each in generators])
    draws, last_start = stock[:, 0].copy(), np.zeros(len(generators))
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
    dwell = ratio(last_start, crowd.episode - 1)
    return {"yaw": (yaw, DEGREES), "state": (state, STATE_CODES), "mean_dwell": (dwell, SECONDS)}


def _run_lifelike(
    behaviours: Any,
    actions: list,
    keys: Sequence[Key],
    generators: list[np.random.Generator],
    simulation: Simulation,
) -> Results:
    # A key's repeats are spread evenly over its individuals, in a random order.
    dealers = (named_generator(simulation.seed, "characters", *key) for key in keys)
    ranks = np.concatenate([x.permutation(simulation.repeats) + x.random() for x in dealers])
    crowd = lifelike.start_lifelike(
        behaviours,
        character=ranks / simulation.repeats,
        relative_to_body=simulation.relative_to_body,
    )
    angles = np.empty((2, len(generators), len(actions)))
    state = np.empty(angles.shape[1:], dtype=np.int8)
    for step, action in enumerate(actions):
        if not (at := step % TICKS_AT_ONCE):
            uniform = np.stack([x.random(TICKS_AT_ONCE) for x in generators], axis=1)
            normal = np.stack([x.standard_normal((TICKS_AT_ONCE, 2)) for x in generators], axis=1)
        rows = action_rows(action, crowd.actions, len(generators))
        lifelike.tick(crowd, rows, uniform[at], normal[at])
        angles[:, :, step], state[:, step] = lifelike.angles(crowd).T, crowd.state
    # The head is shown one tick after its state has moved it.
    state[:, 1:] = state[:, :-1].copy()
    codes = state_codes(LIFELIKE_STATES)
    return {"yaw": (angles[0], DEGREES), "pitch": (angles[1], DEGREES), "state": (state, codes)}


def _as_dataset(results: Results, agents: slice, sizes: dict[str, int]) -> xr.Dataset:
    variables = {
        name: (
            (*sizes, "time")[: len(sizes) + x.ndim - 1],
            x[agents].reshape(*sizes.values(), *x.shape[1:]),
            attrs,
        )
        for name, (x, attrs) in results.items()
    }
    time_s = np.arange(results["yaw"][0].shape[1]) / RATE_HZ
    coords = {"repeat": np.arange(sizes["repeat"]), "time": ("time", time_s, SECONDS)}
    return xr.Dataset(variables, coords)
