"""Run agents of either kind for a set time at 10 Hz, with random numbers that are split by name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

import numpy as np
import xarray as xr

from lookwalk._core.seeds import named_generator
from lookwalk.errors import InputError, require_choice, require_range
from lookwalk.head.agents.action_index import action_index
from lookwalk.head.agents.behaviour_table import Behaviour
from lookwalk.head.agents.lifelike_agent import advance_one_tick, displayed_angles, start_lifelike
from lookwalk.head.agents.state_machine import DRAWS_PER_EPISODE, start_crowd, step_crowd
from lookwalk.head.cohort import DEGREES, RATE_HZ, SECONDS, divide_or_nan
from lookwalk.head.profiles.lifelike_profile import LIFELIKE_STATES, Lifelike
from lookwalk.head.segmentation.orientation_states import STATES, state_attributes

MIN_SIMULATION_S = 2
# Each agent has its own generator, which would be slow to call at every step.
EPISODES_PER_BATCH = 64
TICKS_PER_BATCH = 300

Behaviours = Mapping[str, Behaviour | Lifelike]


@dataclass(frozen=True, kw_only=True)
class Simulation:
    """The settings of a simulation.

    Attributes
    ----------
    seed
        An agent's random numbers depend only on this, its action and its repeat, and in a fold on
        the held-out participant.
    simulation_s
        The length of one run.
    repeats
        The number of runs of each action.
    turn_limit_deg
        For the state machine: rapid turns keep the reference direction within this of forward.
    steady_sway_deg
        For the state machine: the peak-to-peak sway of a steady head.
    relative_to_body
        For lifelike agents: whether to keep within the neck's range of motion. It is off by
        default because a head-worn sensor measures yaw in the room.

    Examples
    --------
    >>> from lookwalk import head
    >>> head.Simulation(seed=1, repeats=5).simulation_s
    120.0
    """

    seed: int = 0
    simulation_s: float = 120.0
    repeats: int = 20
    turn_limit_deg: float = 80.0
    steady_sway_deg: float = 1.0
    relative_to_body: bool = False

    def __post_init__(self) -> None:
        require_range("simulation_s", self.simulation_s, MIN_SIMULATION_S, 86400)
        require_range("repeats", self.repeats, 1, 10_000)


class _Script(NamedTuple):
    """What a crowd is to do. It has groups of agents, with one agent in each for every repeat."""

    group_names: Sequence[tuple[str, ...]]  # which seed each group's random numbers
    action_by_step: Sequence[str | np.ndarray]  # one name for all agents, or an index for each


def simulate(behaviours: Behaviours, simulation: Simulation | None = None) -> xr.Dataset:
    """Simulate each action on its own, several times.

    Parameters
    ----------
    behaviours
        For each action a `Profile` or `Rules`, or else for each action a lifelike profile.
    simulation
        The settings; the defaults if None.

    Returns
    -------
    xarray.Dataset
        `yaw` in degrees and `state`, by `action`, `repeat` and `time`. The state machine also
        gives `mean_dwell`, the mean length in seconds of a run's finished episodes. Lifelike agents
        also give `pitch` in degrees, and their states index `LIFELIKE_STATES`.

    Examples
    --------
    >>> from lookwalk import head
    >>> simulation = head.Simulation(simulation_s=10, repeats=2)
    >>> dict(head.simulate(head.published_profiles().actions, simulation)["yaw"].sizes)
    {'action': 6, 'repeat': 2, 'time': 100}
    """
    return simulate_together({"": behaviours}, simulation or Simulation())[""]


def simulate_together(
    behaviour_sets: Mapping[str, Behaviours], simulation: Simulation
) -> dict[str, xr.Dataset]:
    """Simulate several sets of behaviours in one crowd, which is far quicker than one by one.

    Parameters
    ----------
    behaviour_sets
        Arguments for `simulate`, by a name that also seeds their random numbers.
    simulation
        The settings.

    Returns
    -------
    dict
        A dataset like that of `simulate` for each name.
    """
    repeats = simulation.repeats
    groups = [(name, action) for name, actions in behaviour_sets.items() for action in actions]
    # To the crowd, each group's behaviour is an action of its own, which the group never leaves.
    behaviours = {
        str(number): behaviour_sets[name][action] for number, (name, action) in enumerate(groups)
    }
    group_by_agent = np.repeat(np.arange(len(groups)), repeats)
    step_count = round(simulation.simulation_s * RATE_HZ)
    variables = _run(behaviours, _Script(groups, [group_by_agent] * step_count), simulation)

    runs = {}
    first_agent = 0
    for name, actions in behaviour_sets.items():
        agents = slice(first_agent, first_agent + len(actions) * repeats)
        run = _as_dataset(variables, agents, {"action": len(actions), "repeat": repeats})
        runs[name] = run.assign_coords(action=np.array(list(actions), dtype=object))
        first_agent = agents.stop
    return runs


def follow_schedule(
    behaviours: Behaviours,
    schedule: Sequence[tuple[str, float]],
    simulation: Simulation | None = None,
) -> xr.Dataset:
    """Simulate agents whose action changes as they run.

    Parameters
    ----------
    behaviours
        For each action a `Profile` or `Rules`, or else for each action a lifelike profile.
    schedule
        Pairs of an action and its duration in seconds, in order.
    simulation
        The settings, of which `simulation_s` is not used; the defaults if None.

    Returns
    -------
    xarray.Dataset
        The variables of `simulate` by `repeat` and `time`, with `action` along `time`.

    Examples
    --------
    >>> from lookwalk import head
    >>> schedule = [("walking", 3), ("conversing", 2)]
    >>> runs = head.follow_schedule(head.published_profiles().actions, schedule)
    >>> runs["yaw"].shape, runs["action"].sel(time=4).item()
    ((20, 50), 'conversing')
    """
    simulation = simulation or Simulation()
    if not schedule:
        raise InputError("The schedule is empty: give pairs of an action and its seconds.")
    action_by_step = []
    for action, duration_s in schedule:
        require_choice("An action in the schedule", action, behaviours)
        require_range(f"The duration of {action}", duration_s, 1 / RATE_HZ)
        action_by_step += [action] * round(duration_s * RATE_HZ)
    variables = _run(behaviours, _Script([("schedule",)], action_by_step), simulation)
    runs = _as_dataset(variables, slice(None), {"repeat": simulation.repeats})
    return runs.assign_coords(action=("time", np.array(action_by_step, dtype=object)))


def _run(behaviours: Behaviours, script: _Script, simulation: Simulation) -> dict[str, xr.Variable]:
    """Run the kind of crowd that the behaviours are for. Variables are by `agent` and `time`."""
    is_lifelike = [isinstance(behaviour, Lifelike) for behaviour in behaviours.values()]
    if not any(is_lifelike):
        return _run_state_machine(cast(Mapping[str, Behaviour], behaviours), script, simulation)
    if all(is_lifelike):
        return _run_lifelike(cast(Mapping[str, Lifelike], behaviours), script, simulation)
    raise InputError("Lifelike profiles and the paper's cannot be mixed in one simulation.")


def _agent_generators(script: _Script, simulation: Simulation) -> list[np.random.Generator]:
    """A generator for each agent, so that its run does not depend on who else is in the crowd."""
    return [
        named_generator(simulation.seed, "head agent", *names, repeat)
        for names in script.group_names
        for repeat in range(simulation.repeats)
    ]


def _run_state_machine(
    behaviours: Mapping[str, Behaviour], script: _Script, simulation: Simulation
) -> dict[str, xr.Variable]:
    """Step a crowd of state-machine agents through a script."""
    generators = _agent_generators(script, simulation)
    crowd = start_crowd(
        behaviours,
        len(generators),
        turn_limit_deg=simulation.turn_limit_deg,
        steady_sway_deg=simulation.steady_sway_deg,
    )
    yaw_deg = np.empty((len(generators), len(script.action_by_step)))
    state = np.empty(yaw_deg.shape, dtype=np.int8)
    latest_episode_start_s = np.zeros(len(generators))
    # Common random numbers: draws go by episode and not by step, so an agent's nth episode gets
    # the same ones whatever its parameters are.
    batch_shape = (EPISODES_PER_BATCH, DRAWS_PER_EPISODE)
    batches = np.array([generator.random(batch_shape) for generator in generators])
    next_draws = batches[:, 0].copy()
    for step, action in enumerate(script.action_by_step):
        previous_episode = crowd.episode.copy()
        yaw_deg[:, step] = step_crowd(crowd, action, next_draws, dt_s=1 / RATE_HZ)
        state[:, step] = crowd.state

        began_episode = np.flatnonzero(crowd.episode != previous_episode)
        latest_episode_start_s[began_episode] = step / RATE_HZ
        place_in_batch = crowd.episode[began_episode] % EPISODES_PER_BATCH
        for agent in began_episode[place_in_batch == 0]:
            batches[agent] = generators[agent].random(batch_shape)
        next_draws[began_episode] = batches[began_episode, place_in_batch]

    finished_episodes = crowd.episode - 1
    mean_dwell_s = divide_or_nan(latest_episode_start_s, finished_episodes)
    return {
        "yaw": xr.Variable(("agent", "time"), yaw_deg, DEGREES),
        "state": xr.Variable(("agent", "time"), state, state_attributes(STATES)),
        "mean_dwell": xr.Variable("agent", mean_dwell_s, SECONDS),
    }


def _run_lifelike(
    profiles: Mapping[str, Lifelike], script: _Script, simulation: Simulation
) -> dict[str, xr.Variable]:
    """Step a crowd of lifelike agents through a script."""
    generators = _agent_generators(script, simulation)
    characters = [_stratified_characters(names, simulation) for names in script.group_names]
    crowd = start_lifelike(
        profiles, character=np.concatenate(characters), relative_to_body=simulation.relative_to_body
    )
    yaw_deg, pitch_deg = np.empty((2, len(generators), len(script.action_by_step)))
    state = np.empty(yaw_deg.shape, dtype=np.int8)
    for step, action in enumerate(script.action_by_step):
        place_in_batch = step % TICKS_PER_BATCH
        if place_in_batch == 0:
            uniform, normal = _draw_tick_batch(generators)
        index = action_index(action, crowd.actions, len(generators))
        advance_one_tick(crowd, index, uniform[place_in_batch], normal[place_in_batch])
        yaw_deg[:, step], pitch_deg[:, step] = displayed_angles(crowd).T
        state[:, step] = crowd.state
    # The displayed angles are one tick behind the model, so delay the states to match.
    state[:, 1:] = state[:, :-1].copy()
    return {
        "yaw": xr.Variable(("agent", "time"), yaw_deg, DEGREES),
        "pitch": xr.Variable(("agent", "time"), pitch_deg, DEGREES),
        "state": xr.Variable(("agent", "time"), state, state_attributes(LIFELIKE_STATES)),
    }


def _stratified_characters(group_names: tuple[str, ...], simulation: Simulation) -> np.ndarray:
    """Spread a group's repeats evenly from the calmest to the liveliest, in a random order."""
    random = named_generator(simulation.seed, "characters", *group_names)
    strata = random.permutation(simulation.repeats)
    return (strata + random.random()) / simulation.repeats


def _draw_tick_batch(generators: list[np.random.Generator]) -> tuple[np.ndarray, np.ndarray]:
    """Uniform numbers by tick and agent, and standard normal ones by tick, agent and axis."""
    uniform = [generator.random(TICKS_PER_BATCH) for generator in generators]
    normal = [generator.standard_normal((TICKS_PER_BATCH, 2)) for generator in generators]
    return np.stack(uniform, axis=1), np.stack(normal, axis=1)


def _as_dataset(
    variables: dict[str, xr.Variable], agents: slice, sizes: dict[str, int]
) -> xr.Dataset:
    """Take some agents, and unfold their `agent` dimension into dimensions of these sizes."""
    unfolded = {}
    for name, variable in variables.items():
        values = variable.values[agents].reshape(*sizes.values(), *variable.shape[1:])
        unfolded[name] = ((*sizes, *variable.dims[1:]), values, variable.attrs)
    time_s = np.arange(variables["yaw"].sizes["time"]) / RATE_HZ
    coords = {"repeat": np.arange(sizes["repeat"]), "time": ("time", time_s, SECONDS)}
    return xr.Dataset(unfolded, coords)
