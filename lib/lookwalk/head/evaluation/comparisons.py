"""Compare agents' scores person by person."""

from collections.abc import Iterable

import pandas as pd

from lookwalk.errors import require_choice
from lookwalk.head.evaluation.scores import METRICS
from lookwalk.stats import holm, paired_test


def compare_agents(
    scores: pd.DataFrame, agent: str, *, comparators: Iterable[str], metrics: Iterable[str]
) -> pd.DataFrame:
    """One family of paired tests, Holm-corrected within each scoring. Positive favours `agent`.

    A participant's difference is the mean over the actions in which both agents have a score.
    """
    comparators, metrics = list(comparators), list(metrics)
    for name in (agent, *comparators):
        require_choice("The agent", name, scores["agent"].unique())
    for metric in metrics:
        require_choice("The metric", metric, METRICS)
    families = []
    for scoring, of_scoring in scores.groupby("scoring", sort=False):
        wide = of_scoring.pivot(index=["participant", "action"], columns="agent", values=metrics)
        scored = set(of_scoring["agent"])
        rows = [
            {"scoring": scoring, "metric": metric, "agent": agent, "comparator": other}
            | paired_test(
                METRICS[metric]
                * (wide[metric, agent] - wide[metric, other]).groupby("participant").mean()
            )
            for metric in metrics
            for other in comparators
            if {agent, other} <= scored
        ]
        if rows:
            family = pd.DataFrame(rows)
            family.insert(family.columns.get_loc("p"), "p_holm", holm(family["p"]))
            families.append(family.drop(columns="p"))
    return pd.concat(families, ignore_index=True)
