"""Means in which each person counts once, however many strides they gave."""

from collections.abc import Sequence
from enum import StrEnum

import pandas as pd

# Two data sets may use one name for different people.
PERSON = ["dataset", "participant"]
# Rows that differ in one of these are never averaged within a person.
KEPT_APART = ["condition", "activity", "side", "cycle_pct"]
NOT_AVERAGED = ["start_s", "end_s"]
LOAD_SUFFIXES = ("_nm_per_kg", "_w_per_kg", "_bw")
DECIMALS = 4


class LoadsFrom(StrEnum):
    """The ground reaction force that a stance's loads rest on.

    Attributes
    ----------
    PLATES
        The measured one.
    ESTIMATE
        That from the motion alone, in a trial whose plates measured no whole stance.
    UNKNOWN
        Neither: the stance has no loads.
    """

    PLATES = "plates"
    ESTIMATE = "estimate"
    UNKNOWN = ""


def mean_of_people(table: pd.DataFrame, by: Sequence[str], values: Sequence[str]) -> pd.DataFrame:
    """Average within each person, and then over people.

    Parameters
    ----------
    table
        With the columns `dataset` and `participant`.
    by
        The columns whose values make the groups.
    values
        The columns to average.

    Returns
    -------
    pandas.DataFrame
        The means and the number of `participants`, indexed by `by`.

    Examples
    --------
    >>> table = pd.DataFrame({"participant": list("aaab"), "error": [0, 0, 0, 4]})
    >>> mean_of_people(table.assign(dataset="own"), ["dataset"], ["error"]).loc["own"].tolist()
    [2.0, 2.0]
    """
    keys = list(dict.fromkeys([*by, *PERSON]))
    by_person = table.groupby(keys, sort=False)[list(values)].mean()
    groups = by_person.groupby(list(by), sort=False)
    return groups.mean().assign(participants=groups.size())


def means_by_participant(table: pd.DataFrame) -> pd.DataFrame:
    """Average each person's cycles or stances, for each condition, activity and side.

    Measured and estimated loads are never mixed: where there are any from plates, only they count.

    Parameters
    ----------
    table
        From `gait_curves`, `spatiotemporal_table` or `stance_peaks`.

    Returns
    -------
    pandas.DataFrame
        The mean of each measure, and `n`, the number of rows behind it. A column of text is kept,
        and is blank where those rows differ in it.
    """
    keys = [*PERSON, *(column for column in KEPT_APART if column in table)]
    groups = _prefer_plates(table, keys).groupby(keys, sort=False)
    texts = table.select_dtypes(exclude="number").columns.drop([*keys, "trial"], errors="ignore")
    shared = groups[texts].first().where(groups[texts].nunique() == 1, "")
    means = groups[_measures(table)].mean().round(DECIMALS)
    return pd.concat([shared, groups.size().rename("n"), means], axis=1).reset_index()


def means_by_condition(by_participant: pd.DataFrame) -> pd.DataFrame:
    """Average over people, for each condition and activity. A person's sides are averaged first.

    Parameters
    ----------
    by_participant
        From `means_by_participant`.

    Returns
    -------
    pandas.DataFrame
        The number of `participants`, and each measure's mean with its `_sd` between people.
    """
    keys = ["dataset", *(name for name in KEPT_APART if name in by_participant and name != "side")]
    table = _prefer_plates(by_participant, keys)
    by_person = table.groupby([*keys, "participant"], sort=False)[_measures(table)].mean()
    groups = by_person.groupby(keys, sort=False)
    means, deviations = groups.mean(), groups.std()
    columns = {"participants": groups.size()}
    if "loads_from" in table:
        columns["loads_from"] = table.groupby(keys, sort=False)["loads_from"].first()
    for measure in means:
        columns |= {measure: means[measure], f"{measure}_sd": deviations[measure]}
    return pd.concat(columns, axis=1).round(DECIMALS).reset_index()


def _measures(table: pd.DataFrame) -> list[str]:
    """The columns that can be averaged."""
    return [name for name in table.select_dtypes(float) if name not in NOT_AVERAGED]


def _prefer_plates(table: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Give each group its best source of loads, and blank the loads from any other."""
    if "loads_from" not in table:
        return table
    sources = list(LoadsFrom)
    rank = table["loads_from"].map(sources.index)
    best_rank = rank.groupby([table[key] for key in keys]).transform("min")
    loads = [name for name in _measures(table) if name.endswith(LOAD_SUFFIXES)]
    kept = {name: table[name].where(rank == best_rank) for name in loads}
    return table.assign(**kept, loads_from=best_rank.map(sources.__getitem__))
