import json
from dataclasses import asdict, replace

import jsonschema
import pytest

from head_cases import PROFILES_SCHEMA, TRACE_PROFILES
from lookwalk import InputError, head
from support import sessions_of


def test_a_profile_of_many_people_is_small_and_survives_its_file(tmp_path):
    recordings = head.synthesize_recordings(
        participants=30, sessions=1, duration_s=60, actions=["walking"]
    )
    cohort = head.clean(head.resample(recordings))
    profiles = head.fit_profiles(
        sessions_of(cohort), head.find_switches(cohort), individuals=head.fit_individuals(cohort)
    )
    path = tmp_path / "profiles.json"
    head.save_profiles(profiles, path)
    assert head.load_profiles(path) == profiles
    jsonschema.validate(json.loads(path.read_text()), PROFILES_SCHEMA)
    assert len(profiles.lifelike["walking"].individuals) == 20
    assert path.stat().st_size < 30_000
    assert len(json.dumps(asdict(profiles.lifelike["walking"]))) < 30_000


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"shares": (0,) * 6}, "not all 0"), ({"far": ((1,),)}, "far must be 6 rows")],
)
def test_bad_probabilities(change, cause):
    with pytest.raises(InputError, match=cause):
        replace(TRACE_PROFILES["running"].individuals[0], **change)
