"""Compare agents by the differences in their scores: by paired tests, or a mixed-effects model."""

from collections.abc import Callable, Iterable

import pandas as pd

from lookwalk.errors import require_choice
from lookwalk.head.evaluation.agreement_metrics import METRICS
from lookwalk.stats import holm, mixed_effects_test, paired_test


def compare_agents(
    scores: pd.DataFrame, agent: str, *, comparators: Iterable[str], metrics: Iterable[str]
) -> pd.DataFrame:
    """Test one agent against others, as a family with Holm's correction within each scoring.

    A participant's difference is the mean over the actions in which both agents have a score.

    Parameters
    ----------
    scores
        Tables from `score_runs` or `score_people`, joined, with a column that names the `agent`.
    agent
        The agent under test.
    comparators
        The agents to compare it with.
    metrics
        Some of `METRICS`.

    Returns
    -------
    pandas.DataFrame
        A row for each `scoring`, `metric` and `comparator`, with the results of
        `stats.paired_test` and `p_holm` in place of `p`. A positive `difference` favours `agent`.

    References
    ----------
    *Simulation-Oriented Parameterization of Virtual Human Head-Orientation Behavior Using
    Wearable IMU Data*, Table 5.

    Examples
    --------
    >>> from lookwalk import head
    >>> old = pd.DataFrame({"participant": list("ABCD"), "yaw_similarity": [0.5, 0.6, 0.4, 0.5]})
    >>> new = old.assign(yaw_similarity=[0.6, 0.8, 0.7, 0.7])
    >>> scores = pd.concat([old.assign(agent="old"), new.assign(agent="new")])
    >>> scores = scores.assign(action="walking", scoring="measured")
    >>> tests = head.compare_agents(scores, "new", comparators=["old"], metrics=["yaw_similarity"])
    >>> tests["difference"].round(2).tolist()
    [0.2]
    """
    return _test_families(scores, agent, comparators, metrics, _test_participant_means)


def compare_agents_mixed(
    scores: pd.DataFrame, agent: str, *, comparators: Iterable[str], metrics: Iterable[str]
) -> pd.DataFrame:
    """Test one agent against others by a mixed-effects model over participants and actions.

    `compare_agents` asks whether a difference would hold for other people in the same actions. This
    asks whether it would hold in other actions too, since both are crossed random effects.

    Parameters
    ----------
    scores
        Tables from `score_runs` or `score_people`, joined, with a column that names the `agent`.
    agent
        The agent under test.
    comparators
        The agents to compare it with.
    metrics
        Some of `METRICS`.

    Returns
    -------
    pandas.DataFrame
        A row for each `scoring`, `metric` and `comparator`, with the results of
        `stats.mixed_effects_test` and `p_holm`, corrected within each scoring, in place of `p`. A
        positive `difference` favours `agent`.

    Examples
    --------
    >>> from lookwalk import head
    >>> old = pd.DataFrame({"participant": list("AABBCC"), "action": ["sit", "walk"] * 3})
    >>> new = old.assign(agent="new", yaw_similarity=[0.6, 0.8, 0.7, 0.7, 0.6, 0.8])
    >>> scores = pd.concat([old.assign(agent="old", yaw_similarity=0.5), new])
    >>> scores = scores.assign(scoring="measured")
    >>> tests = head.compare_agents_mixed(
    ...     scores, "new", comparators=["old"], metrics=["yaw_similarity"]
    ... )
    >>> tests[["difference", "df", "status"]].round(2).values.tolist()
    [[0.2, 1, 'fitted']]
    """
    return _test_families(scores, agent, comparators, metrics, mixed_effects_test)


def _test_participant_means(differences: pd.Series) -> dict[str, float | str]:
    """The paired test of each participant's mean over actions."""
    return paired_test(differences.groupby("participant").mean())


def _test_families(
    scores: pd.DataFrame,
    agent: str,
    comparators: Iterable[str],
    metrics: Iterable[str],
    test: Callable[[pd.Series], dict[str, float | str]],
) -> pd.DataFrame:
    """Apply a test to the agent's advantage over each comparator, in each metric and scoring."""
    comparators = list(comparators)
    metrics = list(metrics)
    for name in (agent, *comparators):
        require_choice("The agent", name, scores["agent"].unique())
    for metric in metrics:
        require_choice("The metric", metric, METRICS)

    families = []
    for scoring, family_scores in scores.groupby("scoring", sort=False):
        by_agent = family_scores.pivot(
            index=["participant", "action"], columns="agent", values=metrics
        )
        # Not every agent has every scoring.
        scored_agents = set(family_scores["agent"])
        tests = [
            {"scoring": scoring, "metric": metric, "agent": agent, "comparator": comparator}
            | test(_advantage(by_agent, metric, agent, comparator))
            for metric in metrics
            for comparator in comparators
            if {agent, comparator} <= scored_agents
        ]
        if tests:
            families.append(_with_holm_correction(pd.DataFrame(tests)))
    return pd.concat(families, ignore_index=True)


def _advantage(by_agent: pd.DataFrame, metric: str, agent: str, comparator: str) -> pd.Series:
    """The difference by participant and action, signed so that positive favours `agent`."""
    return METRICS[metric] * (by_agent[metric, agent] - by_agent[metric, comparator])


def _with_holm_correction(family: pd.DataFrame) -> pd.DataFrame:
    """A family of tests with `p_holm` in place of `p`."""
    return family.assign(p=holm(family["p"])).rename(columns={"p": "p_holm"})
