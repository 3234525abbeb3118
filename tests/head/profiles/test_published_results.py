import json
import sys

import jsonschema
import numpy as np
import pytest

from head_cases import PROFILES_SCHEMA
from lookwalk import datasets, head
from lookwalk.runs.storage.file_comparison import compare_files
from support import ROOT, command

CLASSYGLASS = ROOT / "data/classyglass/profiles.json"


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


def test_the_shipped_profiles_are_valid_and_carry_their_credit():
    jsonschema.validate(json.loads(CLASSYGLASS.read_text()), PROFILES_SCHEMA)
    profiles = head.classyglass_profiles()
    assert (profiles.origin, list(profiles.lifelike)) == ("measured", list(profiles.actions))
    assert [len(profile.individuals) for profile in profiles.lifelike.values()] == [20] * 6
    notice = CLASSYGLASS.with_name("README.md").read_text()
    assert all(part in notice for part in datasets.credit("classyglass").split(", "))


def test_the_shipped_agents_move_about_as_fast_as_their_people():
    lifelike = head.classyglass_profiles().lifelike
    runs = head.simulate(lifelike, head.Simulation(simulation_s=60))
    speeds_deg_s = 10 * abs(runs["yaw"].diff("time")).mean("time")
    for action, profile in lifelike.items():
        recorded_deg_s = np.median([person.speed_deg_s for person in profile.individuals])
        assert speeds_deg_s.sel(action=action).median() == pytest.approx(recorded_deg_s, rel=0.25)


def test_the_script_remakes_the_shipped_profiles(public_data, tmp_path):
    public_data("classyglass")
    remade = tmp_path / "profiles.json"
    result = command(sys.executable, ROOT / "scripts/fit_classyglass_profiles.py", remade)
    assert result.returncode == 0, result.stderr
    assert compare_files(CLASSYGLASS, remade) == "", "if this is meant, run make profiles"
