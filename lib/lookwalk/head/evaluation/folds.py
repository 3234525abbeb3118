"""Leave-one-subject-out: learn from everyone else, then score against the one left out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk.errors import InputError, listing
from lookwalk.head.agents.behaviours import Behaviour
from lookwalk.head.agents.individuals import Individual, Lifelike
from lookwalk.head.agents.simulation import Simulation, as_cohort, simulate_each
from lookwalk.head.cleaning import Cleaning, clean
from lookwalk.head.cohort import RATE_HZ
from lookwalk.head.evaluation.scores import Traits, agreement, histograms
from lookwalk.head.profiles import Profiles, fit_profiles
from lookwalk.head.sessions import session_parameters
from lookwalk.head.states import STATES, fit_thresholds, label_windows, state_shares
from lookwalk.head.switches import find_switches
from lookwalk.head.windows import Segmentation, measure_windows

MIN_PARTICIPANTS = 3


@dataclass(frozen=True)
class Fold:
    """What was learned without `participant`, and the `actions` on which they can be scored."""

    participant: str
    actions: tuple[str, ...]
    thresholds: xr.Dataset
    profiles: Profiles
    _held_out: Traits
    _people: Traits
    _segmentation: Segmentation
    _yaw_bin_deg: float


def hold_out_each(
    cohort: xr.Dataset,
    segmentation: Segmentation | None = None,
    *,
    individuals: Mapping[tuple[str, str], Individual] | None = None,
    yaw_bin_deg: float = 5.0,
) -> list[Fold]:
    """One fold for each participant who shares an action with someone else."""
    segmentation = segmentation or Segmentation()
    people, actions = cohort["participant"].values, cohort["action"].values
    windows, switches = measure_windows(cohort, segmentation), find_switches(cohort, segmentation)
    yaw, speed = histograms(cohort, "yaw", yaw_bin_deg)
    has_windows = np.isin(np.arange(len(people)), windows["owner"].values)
    folds = []
    for participant in dict.fromkeys(people):
        others = people != participant
        shared = set(actions[others & has_windows]) & set(actions[~others])
        if not shared:
            continue
        thresholds = fit_thresholds(windows, segmentation, calibration=others)
        sessions = session_parameters(label_windows(windows, thresholds, segmentation), switches)
        profiles = fit_profiles(
            sessions[others], switches, individuals=individuals, origin=cohort.attrs["origin"]
        )
        shares = sessions[list(STATES)].to_numpy()
        traits = Traits(actions, yaw, speed, switches["mean_interval"].values, shares)
        sides = traits.where(~others), traits.where(others)
        scored = tuple(sorted(shared))
        folds.append(
            Fold(participant, scored, thresholds, profiles, *sides, segmentation, yaw_bin_deg)
        )
    if len(folds) < MIN_PARTICIPANTS:
        raise InputError(
            f"Leaving one person out needs at least three participants who share an action with "
            f"another, but there are {len(folds)}, among {listing(dict.fromkeys(people))}. "
            "Profiles need no such test: run with --only 01-03."
        )
    return folds


def simulate_folds(
    folds: Sequence[Fold],
    agent: Callable[[Profiles, str], Behaviour | Lifelike],
    simulation: Simulation | None = None,
) -> dict[str, xr.Dataset]:
    """Each held-out participant's runs. `agent` picks a behaviour from the fold's profiles.

    Random numbers depend on participant, action and repeat, so all agents get the same ones.
    """
    casts = {
        fold.participant: {action: agent(fold.profiles, action) for action in fold.actions}
        for fold in folds
    }
    return simulate_each(casts, simulation or Simulation())


def score_runs(
    folds: Sequence[Fold], runs: Mapping[str, xr.Dataset], cleaning: Cleaning | None = None
) -> pd.DataFrame:
    """A row for each participant, action and scoring.

    `measured` puts the simulated yaw through the same cleaning and segmentation as a person's;
    `declared` believes the agent's own log of states and dwell times, if those are the paper's.
    """
    # An agent does not walk, so it has no heading of travel to remove.
    cleaning = replace(cleaning or Cleaning(), travel_actions=())
    rows = []
    for fold in folds:
        run = runs[fold.participant].transpose("action", "repeat", "time")
        if (seconds := run.sizes["time"] / RATE_HZ) < fold._segmentation.state_window_s:
            raise InputError(f"simulation_s ({seconds:g}) must be at least state_window_s.")
        cohort = clean(as_cohort(run), cleaning)
        rows += _rows(fold, "measured", _measured(fold, cohort))
        if "mean_dwell" in run:
            rows += _rows(fold, "declared", _declared(fold, cohort, run))
    return pd.DataFrame(rows)


def score_people(folds: Sequence[Fold]) -> pd.DataFrame:
    """The human reference: the other people's recordings, scored as one agent's repeats."""
    return pd.DataFrame([row for fold in folds for row in _rows(fold, "measured", fold._people)])


def _measured(fold: Fold, cohort: xr.Dataset) -> Traits:
    settings = fold._segmentation
    labelled = label_windows(measure_windows(cohort, settings), fold.thresholds, settings)
    yaw, speed = histograms(cohort, "yaw", fold._yaw_bin_deg)
    intervals = find_switches(cohort, settings)["mean_interval"].values
    return Traits(cohort["action"].values, yaw, speed, intervals, state_shares(labelled))


def _declared(fold: Fold, cohort: xr.Dataset, run: xr.Dataset) -> Traits:
    states = run["state"].values.reshape(cohort.sizes["recording"], -1)
    counts = [np.count_nonzero(states == code, axis=1) for code in range(len(STATES))]
    shares = np.column_stack(counts) / states.shape[1]
    yaw, speed = histograms(cohort, "raw_yaw", fold._yaw_bin_deg)
    return Traits(cohort["action"].values, yaw, speed, run["mean_dwell"].values.ravel(), shares)


def _rows(fold: Fold, scoring: str, agent: Traits) -> list[dict[str, Any]]:
    person = fold._held_out
    return [
        {"participant": fold.participant, "action": action, "scoring": scoring}
        | agreement(agent.where(agent.action == action), person.where(person.action == action))
        for action in fold.actions
    ]
