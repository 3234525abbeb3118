import numpy as np
import pandas as pd
import pytest

from lookwalk import head


def test_comparisons_are_paired_signed_and_corrected_within_a_scoring():
    metrics = ["yaw_similarity", "switch_deviation"]
    scores = pd.DataFrame(
        {"participant": person, "action": action, "agent": agent, "scoring": scoring}
        | dict.fromkeys(metrics, person + (agent == "new") * (1 + person / 10))
        for person in range(8)
        for action in "ab"
        for agent in ("new", "old")
        for scoring in ("measured", "declared")
    )
    # An action that only one agent has a score in must not enter the difference.
    scores.loc[(scores["action"] == "b") & (scores["agent"] == "old"), "switch_deviation"] = np.nan
    scores.loc[(scores["action"] == "b") & (scores["agent"] == "new"), "switch_deviation"] = 99
    two_tests = head.compare_agents(scores, "new", comparators=["old"], metrics=metrics)
    one_test = head.compare_agents(scores, "new", comparators=["old"], metrics=metrics[:1])
    assert two_tests["difference"].tolist() == pytest.approx([1.35, -1.35] * 2)
    assert two_tests["p_holm"].tolist() == pytest.approx([2 * one_test["p_holm"][0]] * 4, abs=0)
