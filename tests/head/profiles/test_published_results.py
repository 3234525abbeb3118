import json

import jsonschema
import numpy as np
import pytest

from head_cases import PROFILES_SCHEMA
from lookwalk import head
from support import ROOT


def test_the_published_profiles_are_the_published_table():
    content = json.loads((ROOT / "data/published/head_profiles.json").read_text())
    jsonschema.validate(content, PROFILES_SCHEMA)
    profiles = head.published_profiles()
    table = head.published_table(3).set_index("action")
    assert (profiles.origin, list(profiles.actions)) == ("published", list(table.index))
    table["switching_interval_sd_s"] = table["switching_interval_s_sd"]
    for name in (*head.PROFILE_PARAMETERS, "switching_interval_sd_s"):
        by_action = [getattr(profile, name) for profile in profiles.actions.values()]
        assert by_action == table[name].tolist()


def test_the_published_tables_agree_with_each_other():
    scores = head.published_table(4).set_index(["action", "agent"]).sort_index().iloc[:, :3]
    overall = scores.loc["all"]
    mean_over_actions = scores.drop("all").groupby("agent").mean().loc[overall.index]
    np.testing.assert_allclose(mean_over_actions, overall, atol=1.1e-3)
    comparisons = head.published_table(5)
    assert len(comparisons) == 6
    for row in comparisons.itertuples():
        gap = overall.loc["action_specific", row.metric] - overall.loc[row.comparator, row.metric]
        assert head.METRICS[row.metric] * gap == pytest.approx(row.difference, abs=1.1e-3)
