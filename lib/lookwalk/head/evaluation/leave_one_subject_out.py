"""Leave-one-subject-out cross-validation: learn from everyone else, and score on that person."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk.errors import InputError, listing
from lookwalk.head.agents.agent_simulation import Simulation, simulate_together
from lookwalk.head.agents.behaviour_table import Behaviour
from lookwalk.head.agents.simulated_cohorts import as_cohort
from lookwalk.head.cohort import RATE_HZ
from lookwalk.head.evaluation.agreement_metrics import (
    RecordingStatistics,
    score_agreement,
    speed_histograms,
    yaw_histograms,
)
from lookwalk.head.preprocessing.yaw_cleaning import Cleaning, clean
from lookwalk.head.profiles.action_profile import Profiles
from lookwalk.head.profiles.estimator_choice import SessionEstimates, estimate_sessions
from lookwalk.head.profiles.lifelike_profile import Individual, Lifelike
from lookwalk.head.profiles.profile_pooling import fit_profiles
from lookwalk.head.profiles.window_estimator import session_parameters
from lookwalk.head.segmentation.direction_switches import find_switches
from lookwalk.head.segmentation.orientation_states import (
    STATES,
    fit_thresholds,
    label_windows,
    state_shares,
)
from lookwalk.head.segmentation.sliding_windows import Segmentation, measure_windows

MIN_PARTICIPANTS = 3


@dataclass(frozen=True)
class Fold:
    """What was learned without one participant, and what is needed to score against them.

    Attributes
    ----------
    participant
        The held-out participant.
    actions
        The actions of theirs that someone else also recorded, on which they can be scored.
    thresholds
        The result of `fit_thresholds` for everyone else.
    profiles
        The result of `fit_profiles` for everyone else.
    """

    participant: str
    actions: tuple[str, ...]
    thresholds: xr.Dataset
    profiles: Profiles
    _held_out: RecordingStatistics
    _calibration: RecordingStatistics
    _segmentation: Segmentation
    _yaw_bin_deg: float


def hold_out_each(
    cohort: xr.Dataset,
    segmentation: Segmentation | None = None,
    *,
    individuals: Mapping[tuple[str, str], Individual] | None = None,
    yaw_bin_deg: float = 5.0,
) -> list[Fold]:
    """Make the folds of a leave-one-subject-out cross-validation.

    Parameters
    ----------
    cohort
        The result of `clean`.
    segmentation
        The settings; the defaults if None. Profiles come from the estimator that they name, and
        scores always from the paper's windows and switches.
    individuals
        The result of `fit_individuals`, if the folds are to have lifelike profiles.
    yaw_bin_deg
        The bin width of the yaw histograms, in degrees.

    Returns
    -------
    list of Fold
        One for each participant who shares an action with someone else, with the thresholds and
        profiles that were learned without them.

    Raises
    ------
    InputError
        If there are fewer than three such participants.

    References
    ----------
    *Simulation-Oriented Parameterization of Virtual Human Head-Orientation Behavior Using
    Wearable IMU Data*, section 4.2.

    Examples
    --------
    >>> from lookwalk import head
    >>> recordings = head.synthesize_recordings(
    ...     participants=3, sessions=1, duration_s=30, actions=["walking"]
    ... )
    >>> cohort = head.clean(head.resample(recordings))
    >>> [(fold.participant, fold.actions) for fold in head.hold_out_each(cohort)]
    [('S01', ('walking',)), ('S02', ('walking',)), ('S03', ('walking',))]
    """
    segmentation = segmentation or Segmentation()
    participants = cohort["participant"].values
    actions = cohort["action"].values
    # These depend on no other person's data, so all folds share them.
    windows = measure_windows(cohort, segmentation)
    switches = find_switches(cohort, segmentation)
    yaw_histogram = yaw_histograms(cohort, "yaw", yaw_bin_deg)
    speed_histogram = speed_histograms(cohort, "yaw")
    has_windows = np.isin(np.arange(len(participants)), windows["owner"].values)
    uses_movements = segmentation.profile_estimator == "movements"
    from_movements = estimate_sessions(cohort, segmentation) if uses_movements else None

    folds = []
    for participant in dict.fromkeys(participants):
        is_held_out = participants == participant
        is_calibration = ~is_held_out
        shared_actions = set(actions[is_calibration & has_windows]) & set(actions[is_held_out])
        if not shared_actions:
            continue
        thresholds = fit_thresholds(windows, segmentation, calibration=is_calibration)
        labelled = label_windows(windows, thresholds, segmentation)
        estimates = from_movements or SessionEstimates(
            session_parameters(labelled, switches), switches
        )
        profiles = fit_profiles(
            estimates.sessions[is_calibration],
            estimates.switches,
            individuals=individuals,
            origin=cohort.attrs["origin"],
        )
        statistics = RecordingStatistics(
            action=actions,
            yaw_histogram=yaw_histogram,
            speed_histogram=speed_histogram,
            interval_s=switches["mean_interval"].values,
            state_shares=state_shares(labelled),
        )
        folds.append(
            Fold(
                participant=participant,
                actions=tuple(sorted(shared_actions)),
                thresholds=thresholds,
                profiles=profiles,
                _held_out=statistics.select(is_held_out),
                _calibration=statistics.select(is_calibration),
                _segmentation=segmentation,
                _yaw_bin_deg=yaw_bin_deg,
            )
        )
    if len(folds) < MIN_PARTICIPANTS:
        raise InputError(
            f"Leaving one person out needs at least three participants who share an action with "
            f"another, but there are {len(folds)}, among {listing(dict.fromkeys(participants))}. "
            "Profiles need no such test: run with --only 01-03."
        )
    return folds


def simulate_folds(
    folds: Sequence[Fold],
    agent: Callable[[Profiles, str], Behaviour | Lifelike],
    simulation: Simulation | None = None,
) -> dict[str, xr.Dataset]:
    """Simulate an agent in place of each held-out participant.

    Random numbers depend on the participant, action and repeat but not on the agent, so agents are
    compared under common random numbers.

    Parameters
    ----------
    folds
        The result of `hold_out_each`.
    agent
        A function of a fold's profiles and an action, which gives the behaviour to simulate.
    simulation
        The settings; the defaults if None.

    Returns
    -------
    dict
        A dataset like that of `simulate` for each held-out participant.

    References
    ----------
    *Simulation-Oriented Parameterization of Virtual Human Head-Orientation Behavior Using
    Wearable IMU Data*, section 4.2.

    Examples
    --------
    >>> from lookwalk import head
    >>> recordings = head.synthesize_recordings(
    ...     participants=3, sessions=1, duration_s=30, actions=["walking"]
    ... )
    >>> cohort = head.clean(head.resample(recordings))
    >>> folds, simulation = head.hold_out_each(cohort), head.Simulation(simulation_s=10)
    >>> runs = head.simulate_folds(folds, lambda profiles, action: profiles.common, simulation)
    >>> runs["S01"]["yaw"].dims
    ('action', 'repeat', 'time')
    """
    behaviour_sets = {
        fold.participant: {action: agent(fold.profiles, action) for action in fold.actions}
        for fold in folds
    }
    return simulate_together(behaviour_sets, simulation or Simulation())


def score_runs(
    folds: Sequence[Fold], runs: Mapping[str, xr.Dataset], cleaning: Cleaning | None = None
) -> pd.DataFrame:
    """Score an agent's runs against each held-out participant.

    There are two scorings. `measured` puts the simulated yaw through the same cleaning and
    segmentation as a person's. `declared` takes the state machine's own log of states and dwell
    times, so lifelike agents do not have it.

    Parameters
    ----------
    folds
        The result of `hold_out_each`.
    runs
        The result of `simulate_folds`.
    cleaning
        The settings with which the people were cleaned; the defaults if None.

    Returns
    -------
    pandas.DataFrame
        A row for each `participant`, `action` and `scoring`, with a column for each of `METRICS`.

    Raises
    ------
    InputError
        If the runs are shorter than a window.

    References
    ----------
    *Simulation-Oriented Parameterization of Virtual Human Head-Orientation Behavior Using
    Wearable IMU Data*, section 4.3.

    Examples
    --------
    >>> from lookwalk import head
    >>> recordings = head.synthesize_recordings(
    ...     participants=3, sessions=1, duration_s=30, actions=["walking"]
    ... )
    >>> cohort = head.clean(head.resample(recordings))
    >>> folds, simulation = head.hold_out_each(cohort), head.Simulation(simulation_s=10)
    >>> runs = head.simulate_folds(folds, lambda profiles, action: head.Rules(), simulation)
    >>> head.score_runs(folds, runs).query("participant == 'S01'")["scoring"].tolist()
    ['measured', 'declared']
    """
    rows = []
    for fold in folds:
        run = runs[fold.participant].transpose("action", "repeat", "time")
        duration_s = run.sizes["time"] / RATE_HZ
        if duration_s < fold._segmentation.state_window_s:
            raise InputError(f"simulation_s ({duration_s:g}) must be at least state_window_s.")
        simulated = clean(as_cohort(run), cleaning)
        rows += _score_fold(fold, "measured", _measured_statistics(fold, simulated))
        if "mean_dwell" in run:
            rows += _score_fold(fold, "declared", _declared_statistics(fold, simulated, run))
    return pd.DataFrame(rows)


def score_people(folds: Sequence[Fold]) -> pd.DataFrame:
    """Score the human reference: the other people's recordings, taken as one agent's repeats.

    It shows how well real people match a stranger.

    Parameters
    ----------
    folds
        The result of `hold_out_each`.

    Returns
    -------
    pandas.DataFrame
        A table like that of `score_runs`, with the scoring `measured` alone.

    Examples
    --------
    >>> from lookwalk import head
    >>> recordings = head.synthesize_recordings(
    ...     participants=3, sessions=1, duration_s=30, actions=["walking"]
    ... )
    >>> cohort = head.clean(head.resample(recordings))
    >>> head.score_people(head.hold_out_each(cohort))["yaw_similarity"].between(0, 1).tolist()
    [True, True, True]
    """
    rows = [row for fold in folds for row in _score_fold(fold, "measured", fold._calibration)]
    return pd.DataFrame(rows)


def _measured_statistics(fold: Fold, simulated: xr.Dataset) -> RecordingStatistics:
    """The statistics of cleaned simulated yaw, segmented by the fold's thresholds."""
    segmentation = fold._segmentation
    windows = measure_windows(simulated, segmentation)
    return RecordingStatistics(
        action=simulated["action"].values,
        yaw_histogram=yaw_histograms(simulated, "yaw", fold._yaw_bin_deg),
        speed_histogram=speed_histograms(simulated, "yaw"),
        interval_s=find_switches(simulated, segmentation)["mean_interval"].values,
        state_shares=state_shares(label_windows(windows, fold.thresholds, segmentation)),
    )


def _declared_statistics(fold: Fold, simulated: xr.Dataset, run: xr.Dataset) -> RecordingStatistics:
    """The statistics of uncleaned simulated yaw, with the agent's own states and dwell times."""
    state = run["state"].values.reshape(simulated.sizes["recording"], -1)
    steps_in_state = [np.count_nonzero(state == code, axis=1) for code in range(len(STATES))]
    return RecordingStatistics(
        action=simulated["action"].values,
        yaw_histogram=yaw_histograms(simulated, "raw_yaw", fold._yaw_bin_deg),
        speed_histogram=speed_histograms(simulated, "raw_yaw"),
        interval_s=run["mean_dwell"].values.ravel(),
        state_shares=np.column_stack(steps_in_state) / state.shape[1],
    )


def _score_fold(fold: Fold, scoring: str, agent: RecordingStatistics) -> list[dict[str, Any]]:
    """A row of scores for each of the fold's actions."""
    rows = []
    for action in fold.actions:
        repeats = agent.select(agent.action == action)
        sessions = fold._held_out.select(fold._held_out.action == action)
        labels = {"participant": fold.participant, "action": action, "scoring": scoring}
        rows.append({**labels, **score_agreement(repeats, sessions)})
    return rows
