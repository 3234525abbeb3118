import json

import jsonschema
import pytest

from head_cases import PROFILES_SCHEMA
from lookwalk import InputError, head
from support import ROOT, sessions_of


def test_profiles_survive_their_file_and_match_its_schema(cohort, tmp_path):
    profiles = head.fit_profiles(sessions_of(cohort), head.find_switches(cohort))
    head.save_profiles(profiles, tmp_path / "p.json")
    assert head.load_profiles(tmp_path / "p.json") == profiles
    content = json.loads((tmp_path / "p.json").read_text())
    jsonschema.validate(content, PROFILES_SCHEMA)
    assert set(content["common"]) == set(PROFILES_SCHEMA["$defs"]["profile"]["properties"])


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
    published = (ROOT / "data/published/head_profiles.json").read_text()
    (tmp_path / "p.json").write_text(published.replace(old, new))
    with pytest.raises(InputError, match=rf"p\.json: .*{cause}"):
        head.load_profiles(tmp_path / "p.json")
