"""Ground reaction forces and extension moments over each stance, from every source there is."""

from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lookwalk.body.anatomy import LEG_JOINTS
from lookwalk.body.force_plates.stance_problems import StanceProblem
from lookwalk.body.gait_analysis.activities import LEVEL_WALKING, Activity
from lookwalk.body.gait_analysis.gait_study import LABELS, GaitStudy
from lookwalk.body.gait_analysis.person_means import PERSON, LoadsFrom
from lookwalk.body.gait_analysis.strides import sample_at
from lookwalk.body.gait_analysis.trial_analysis import SOURCE_OF_LOADS, AnalysedTrial, sample_loads
from lookwalk.body.ground_reaction import MODELS

AXES = ["vertical", "forward", "sideways"]
# The short name of each curve, by its name among the `LOADS`.
QUANTITIES = {f"ground_{axis}_bw": axis for axis in AXES}
QUANTITIES |= {f"{joint}_extension_nm_per_kg": joint for joint in LEG_JOINTS}
STANCE_PCT = np.arange(101)
STANCE_LABELS = ["trial", "side", *LABELS, "activity"]
MIN_REFERENCE_COVERAGE = 0.95
# With less than this, what is left is only the margin of a stretch that the reader blanked.
MIN_NONEMPTY_COVERAGE = 0.1


class ReferenceState(StrEnum):
    """Whether a stance's reference moments can be compared with ours.

    Attributes
    ----------
    WHOLE
        They cover it.
    FEW_GAPS
        They lack a few samples, which are skipped.
    INCOMPLETE
        A joint is missing for over a twentieth of the stance, or throughout. It is left out.
    EMPTY
        They are absent or constant, or were computed with no ground reaction force.
    """

    WHOLE = "whole"
    FEW_GAPS = "few_gaps"
    INCOMPLETE = "incomplete"
    EMPTY = "empty"


class StanceSamples(NamedTuple):
    """The curves over a study's stances.

    Attributes
    ----------
    curves
        By source and the stance's number: the `AXES` of the ground reaction force in body weights,
        and the hip, knee and ankle extension moments in N·m/kg, and the rest of the `LOADS`. A
        stance in place keeps the trial's rate, and any other has 101 rows. The sources are
        "plates", the estimates "full" and "paper", "reference" and "other people".
    stances
        The study's stances, with the `ReferenceState` of each under `reference`, or a blank, and
        who made that reference under `reference_from`.
    """

    curves: dict[tuple[str, int], pd.DataFrame]
    stances: pd.DataFrame


def sample_stances(study: GaitStudy) -> StanceSamples:
    """Cut every curve to its stance phase.

    A stance that is clean on the plates also gets both estimates, and in level walking the mean
    force of all other people, as a baseline that knows nothing of this person.

    Parameters
    ----------
    study
        From `analyse_trials`.

    Returns
    -------
    StanceSamples
        Of the stances that have loads.
    """
    curves = {}
    stances = study.stances.assign(reference="", reference_from="")
    for stance in study.stances[study.stances["loads_from"] != ""].itertuples():
        analysed = study.results[stance.trial]
        times_s = _sample_times_s(analysed, stance)
        best = SOURCE_OF_LOADS[stance.loads_from]
        for source in [best, *MODELS] if stance.cause == StanceProblem.NONE else [best]:
            loads = sample_loads(analysed, stance.position, source, times_s)
            curves[source, stance.Index] = loads.rename(columns=QUANTITIES)
        if "reference" in analysed.trial:
            theirs = _reference_moments(analysed, stance, times_s)
            state, curves["reference", stance.Index] = _usable(theirs)
            maker = analysed.trial["reference"].source
            stances.loc[stance.Index, ["reference", "reference_from"]] = [state, maker]
    return StanceSamples(curves | _other_people(curves, stances), stances)


def stance_curves(samples: StanceSamples) -> pd.DataFrame:
    """Tabulate the curves at each percent of stance.

    Parameters
    ----------
    samples
        From `sample_stances`.

    Returns
    -------
    pandas.DataFrame
        A row for each value: its source, quantity, unit, trial, side, stance and stance_pct, and
        the stance's dataset, participant, condition and activity.
    """
    resampled = {
        (source, quantity, stance): at_percents(curve.to_numpy())
        for (source, stance), table in samples.curves.items()
        for quantity, curve in table.filter(QUANTITIES.values()).items()
        if curve.notna().any() and source != "other people"
    }
    index = pd.MultiIndex.from_tuples(list(resampled), names=["source", "quantity", "stance"])
    wide = pd.DataFrame(list(resampled.values()), index, STANCE_PCT, float)
    table = wide.melt(var_name="stance_pct", ignore_index=False).reset_index()
    table = table.join(samples.stances[STANCE_LABELS], on="stance")
    table["unit"] = np.where(table["quantity"].isin(AXES), "BW", "N·m/kg")
    columns = ["source", "quantity", "unit", "trial", "side", "stance", "stance_pct", "value"]
    return table[[*columns, *LABELS, "activity"]].round({"value": 6})


def at_percents(curve: np.ndarray) -> np.ndarray:
    """Resample a curve over a stance to each whole percent.

    Parameters
    ----------
    curve
        At even steps, of shape (sample,).

    Returns
    -------
    numpy.ndarray
        Shape (101,).
    """
    if len(curve) == len(STANCE_PCT):
        return curve
    return np.interp(STANCE_PCT, np.linspace(0, 100, len(curve)), curve)


def _sample_times_s(analysed: AnalysedTrial, stance: Any) -> np.ndarray:
    """101 points would miss the peaks of a stance that lasts for several squats."""
    time_s = analysed.paths.time_s
    count = len(STANCE_PCT)
    if stance.activity == Activity.IN_PLACE:
        count = max(count, int(((time_s >= stance.start_s) & (time_s <= stance.end_s)).sum()))
    return np.linspace(stance.start_s, stance.end_s, count)


def _reference_moments(analysed: AnalysedTrial, stance: Any, times_s: np.ndarray) -> pd.DataFrame:
    """One leg's reference moments in N·m/kg, with NaN for what cannot be valid."""
    reference = analysed.trial["reference"]
    leg = reference.reindex(joint=[f"{stance.side}_{joint}" for joint in LEG_JOINTS]).to_numpy()
    per_kg = leg if reference.units == "N m kg-1" else leg / analysed.skeleton.mass_kg
    moments = sample_at(times_s, reference["time"].to_numpy(), per_kg)
    # The other program had no better forces than we have, unless it had a file that we lack.
    had_other_forces = reference.source != "Vicon" and "plate_force" not in analysed.trial
    is_valid = stance.loads_from == LoadsFrom.PLATES or had_other_forces
    return pd.DataFrame(moments if is_valid else np.nan * moments, columns=LEG_JOINTS)


def _usable(theirs: pd.DataFrame) -> tuple[ReferenceState, pd.DataFrame]:
    """The state of a stance's reference, and the joints of it that can be compared."""
    coverage = theirs.notna().mean().where(theirs.max() > theirs.min(), 0)
    usable = theirs.loc[:, coverage >= MIN_REFERENCE_COVERAGE]
    if coverage.max() < MIN_NONEMPTY_COVERAGE:
        return ReferenceState.EMPTY, usable
    if coverage.min() < MIN_REFERENCE_COVERAGE:
        return ReferenceState.INCOMPLETE, usable
    return ReferenceState.WHOLE if coverage.min() == 1 else ReferenceState.FEW_GAPS, usable


def _other_people(
    curves: dict[tuple[str, int], pd.DataFrame], stances: pd.DataFrame
) -> dict[tuple[str, int], pd.DataFrame]:
    """For each clean stance of level walking, the mean of the other people's mean forces."""
    is_clean_walk = stances["activity"].isin(LEVEL_WALKING) & (
        stances["cause"] == StanceProblem.NONE
    )
    people = list(stances[is_clean_walk].groupby(PERSON).groups.values())
    if len(people) < 2:
        return {}
    means = np.array(
        [np.mean([curves["plates", stance][AXES] for stance in own], axis=0) for own in people]
    )
    of_others = (means.sum(axis=0) - means) / (len(people) - 1)
    return {
        ("other people", stance): pd.DataFrame(baseline, columns=AXES)
        for own, baseline in zip(people, of_others, strict=True)
        for stance in own
    }
