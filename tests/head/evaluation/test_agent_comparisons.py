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


def test_a_gain_in_one_action_convinces_the_paired_test_but_not_the_mixed_model():
    random = np.random.default_rng(0)
    scores = pd.DataFrame(
        {"participant": person, "action": action, "agent": agent, "scoring": "measured"}
        | {"state_deviation": random.normal(1, 0.01) - 0.4 * (agent == "new" and action == "a")}
        for person in range(10)
        for action in "abcd"
        for agent in ("new", "old")
    )
    family = {"comparators": ["old"], "metrics": ["state_deviation"]}
    paired = head.compare_agents(scores, "new", **family).iloc[0]
    mixed = head.compare_agents_mixed(scores, "new", **family).iloc[0]
    assert mixed["difference"] == pytest.approx(paired["difference"])
    assert (mixed["difference"], mixed["action_sd"]) == pytest.approx((0.1, 0.2), abs=0.01)
    assert paired["p_holm"] < 0.01 < 0.3 < mixed["p_holm"]
