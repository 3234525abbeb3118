"""The results of a gait study by gait cycle: curves, and spatiotemporal parameters."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from lookwalk.body.gait_analysis.activities import Activity
from lookwalk.body.gait_analysis.gait_study import GaitStudy
from lookwalk.body.gait_analysis.leg_curves import (
    ANGLES,
    LOADS,
    PROGRESSION_ANGLES,
    progression_angles,
)
from lookwalk.body.gait_analysis.person_means import DECIMALS
from lookwalk.body.gait_analysis.spatiotemporal import SPATIOTEMPORAL_COLUMNS, measure_stride
from lookwalk.body.gait_analysis.strides import CYCLE_PCT, sample_at
from lookwalk.body.gait_analysis.trial_analysis import (
    SOURCE_OF_LOADS,
    AnalysedTrial,
    line_of_progression,
    sample_loads,
)

CYCLE_LABELS = ["trial", "activity", "side", "stance", "cycle_from"]


def gait_curves(study: GaitStudy) -> pd.DataFrame:
    """Time-normalise the angles, moments, powers and ground reaction force of every gait cycle.

    Parameters
    ----------
    study
        From `analyse_trials`.

    Returns
    -------
    pandas.DataFrame
        A row for each percent of each cycle, from initial contact. `stance` is the number of the
        cycle's stance in the study, and `loads_from` is a `LoadsFrom`. What is not known is NaN.
    """
    tables = [
        cycle_curves(analysed, stance.position).assign(
            **_labels(analysed, stance), loads_from=stance.loads_from, cycle_pct=CYCLE_PCT
        )
        for analysed, stance in gait_cycles(study)
    ]
    columns = [*CYCLE_LABELS, "loads_from", "cycle_pct", *ANGLES, *LOADS]
    table = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=columns)
    table = table[columns].astype(dict.fromkeys([*ANGLES, *LOADS], float) | {"stance": int})
    return study.labelled(table.round(DECIMALS))


def spatiotemporal_table(study: GaitStudy) -> pd.DataFrame:
    """Measure the speed, cadence, lengths and phases of every gait cycle.

    Parameters
    ----------
    study
        From `analyse_trials`.

    Returns
    -------
    pandas.DataFrame
        A row for each cycle, with its `start_s` and `end_s`. On a treadmill, speed and lengths are
        relative to the belt. A runner's stance time needs plates, since the motion alone puts
        toe-off late by about a third of it.
    """
    rows = []
    for analysed, stance in gait_cycles(study):
        stride = analysed.strides[stance.position]
        start_s, end_s = stride.span_s
        span = {"start_s": start_s, "end_s": end_s}
        measures = measure_stride(stride, analysed.paths)
        if stance.activity == Activity.RUNNING and analysed.stances["end_error_s"].isna().all():
            measures |= dict.fromkeys(["stance_time_s", "stance_pct"], np.nan)
        rows.append(_labels(analysed, stance) | span | measures)
    numbers = ["start_s", "end_s", *SPATIOTEMPORAL_COLUMNS]
    table = pd.DataFrame(rows, columns=[*CYCLE_LABELS, *numbers])
    table = table.astype(dict.fromkeys(numbers, float) | {"stance": int})
    return study.labelled(table.round(DECIMALS))


def gait_cycles(study: GaitStudy) -> Iterator[tuple[AnalysedTrial, Any]]:
    """Go through the stances that start a gait cycle.

    Parameters
    ----------
    study
        From `analyse_trials`.

    Yields
    ------
    analysed : AnalysedTrial
        The stance's trial.
    stance : namedtuple
        Its row of the study's stances.
    """
    for stance in study.stances.itertuples():
        if stance.position in study.results[stance.trial].strides:
            yield study.results[stance.trial], stance


def cycle_curves(analysed: AnalysedTrial, stance: int) -> pd.DataFrame:
    """Time-normalise one gait cycle.

    Parameters
    ----------
    analysed
        The trial.
    stance
        A key of its strides.

    Returns
    -------
    pandas.DataFrame
        The `ANGLES` and the `LOADS`, with a row for each percent.
    """
    stride, time_s = analysed.strides[stance], analysed.paths.time_s
    times_s = stride.cycle_times_s
    angles_deg = sample_at(times_s, time_s, analysed.angles.to_numpy()[:, stride.foot])
    curves = pd.DataFrame(angles_deg, columns=analysed.angles["quantity"].to_numpy())

    first, last = np.searchsorted(time_s, stride.span_s)
    frames = slice(max(first - 1, 0), last + 1)
    rotation = analysed.motion["rotation"].to_numpy()[frames]
    turned_deg = progression_angles(rotation, stride.foot, line_of_progression(analysed, stance))
    curves[PROGRESSION_ANGLES] = sample_at(times_s, time_s[frames], turned_deg)

    source = SOURCE_OF_LOADS.get(analysed.stances.loc[stance, "loads_from"])
    if source:
        curves = curves.join(sample_loads(analysed, stance, source, times_s))
    return curves.reindex(columns=[*ANGLES, *LOADS])


def _labels(analysed: AnalysedTrial, stance: Any) -> dict[str, Any]:
    """The `CYCLE_LABELS` of a row of the study's stances."""
    cycle_from = "toe_off" if analysed.strides[stance.position].swing_is_first else "contact"
    values = (stance.trial, stance.activity, stance.side, stance.Index, cycle_from)
    return dict(zip(CYCLE_LABELS, values, strict=True))
