import json

import jsonschema
import numpy as np
import pytest

from lookwalk import InputError, head
from lookwalk._core.bundled import bundled
from support import sessions_of

SCHEMA = json.loads(bundled("data", "schemas", "profiles.schema.json").read_text())
PUBLISHED = bundled("data", "published", "head_profiles.json")


def test_profiles_are_table_3_and_survive_a_file(cohort, tmp_path):
    sessions, switches = sessions_of(cohort), head.find_switches(cohort)
    profiles = head.fit_profiles(sessions, switches)
    table = head.summarize_sessions(sessions).set_index("action")
    for name in sessions.columns[3:]:
        assert [getattr(each, name) for each in profiles.actions.values()] == table[name].tolist()
        assert getattr(profiles.common, name) == pytest.approx(table[name].mean())
    dwell = np.repeat(profiles.common.dwell_s, profiles.common.dwell_counts)
    np.testing.assert_array_equal(dwell, np.sort(switches["interval"].dropna("switch")))

    head.save_profiles(profiles, tmp_path / "p.json")
    assert head.load_profiles(tmp_path / "p.json") == profiles
    content = json.loads((tmp_path / "p.json").read_text())
    jsonschema.validate(content, SCHEMA)
    assert set(content["common"]) == set(SCHEMA["$defs"]["profile"]["properties"])


def test_the_published_profiles_are_the_published_table():
    jsonschema.validate(json.loads(PUBLISHED.read_text()), SCHEMA)
    profiles, table = head.published_profiles(), head.published_table(3).set_index("action")
    assert (profiles.origin, list(profiles.actions)) == ("published", list(table.index))
    for name in table.columns.intersection(list(vars(profiles.common))):
        assert [getattr(each, name) for each in profiles.actions.values()] == table[name].tolist()
    assert [each.switching_interval_sd_s for each in profiles.actions.values()] == table[
        "switching_interval_s_sd"
    ].tolist()


def test_the_published_tables_agree_with_each_other():
    table = head.published_table(4).set_index(["action", "agent"]).sort_index().iloc[:, :3]
    overall = table.loc["all"]
    np.testing.assert_allclose(
        table.drop("all").groupby("agent").mean().loc[overall.index], overall, atol=1.1e-3
    )
    for row in head.published_table(5).itertuples():
        gap = overall.loc["action_specific", row.metric] - overall.loc[row.comparator, row.metric]
        assert head.METRICS[row.metric] * gap == pytest.approx(row.difference, abs=1.1e-3)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"format_version": 1', '"format_version": 2', "newer lookwalk"),
        (
            '"steady": 0.52',
            '"steady": 0.9',
            "actions.standing: steady, scanning and rapid_turn must sum",
        ),
        (
            '"scan_period_s": 1.9',
            '"scan_period_s": -1',
            "actions.walking: scan_period_s must be above 0",
        ),
        ('"scan_period_s": 1.9', '"scan_peroid_s": 1.9', "actions.walking.scan_peroid_s"),
        ('"origin"', "origin", "not valid JSON"),
    ],
)
def test_a_bad_file_is_named_with_its_place(tmp_path, old, new, cause):
    (tmp_path / "p.json").write_text(PUBLISHED.read_text().replace(old, new))
    with pytest.raises(InputError, match=rf"p\.json: .*{cause}"):
        head.load_profiles(tmp_path / "p.json")
