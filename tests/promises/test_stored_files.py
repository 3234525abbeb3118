"""What users stored with a release opens whole.

`stored/` holds files that release 9495e2d wrote, from synthetic people. Never write them again.
"""

import json
import os
import re
from pathlib import Path

import numpy as np
import pytest
import xarray as xr
import yaml

from lookwalk import body, head, place, tasks
from lookwalk.runs.configuration.run_config import configure_run, read_request
from lookwalk.runs.storage.file_comparison import compare_files
from lookwalk.runs.storage.result_files import read_dataset
from support import ROOT, lookwalk, run_folder

STORED = Path(__file__).with_name("stored")


def released_files(released, folder):
    """Each shipped file of a kind, which stands for a user's copy, and its content."""
    paths = sorted((released / "data" / folder).glob("*.yaml"))
    assert paths
    return [(path, yaml.safe_load(path.read_bytes())) for path in paths]


def leaves(content, path=()):
    if isinstance(content, list):
        content = dict(enumerate(content))
    if not isinstance(content, dict):
        return {path: content}
    return {k: v for key, child in content.items() for k, v in leaves(child, (*path, key)).items()}


def test_profiles_lose_nothing_when_opened_and_saved(tmp_path):
    head.save_profiles(head.load_profiles(STORED / "profiles.json"), tmp_path / "again.json")
    stored = leaves(json.loads((STORED / "profiles.json").read_bytes()))
    again = leaves(json.loads((tmp_path / "again.json").read_bytes()))
    del stored["format_version",]
    assert {key: again.get(key) for key in stored} == stored


def test_a_cohort():
    cohort = read_dataset(STORED / "cohort.nc")
    with xr.open_dataset(STORED / "cohort.nc") as plain:
        first_yaw = plain["yaw"].values[: int(plain["length"][0])]
        assert set(cohort.variables) >= set(plain.variables)
    recording = head.select_recording(cohort, participant="S01", action="standing")
    np.testing.assert_array_equal(recording["yaw"], first_yaw)


def test_studies(released):
    for path, content in released_files(released, "studies") + released_files(released, "project"):
        parameters = configure_run(read_request(path)).parameters
        for name in content.keys() - {"format_version", "extends"}:
            assert parameters[name] == content[name], (path.name, name)


def test_scenes(released):
    for path, content in released_files(released, "scenes"):
        scene = place.load_scene(path)
        for kind in ("floors", "walls", "stairs", "ramps"):
            assert set(scene.elements) >= set(content.get(kind, {})), (path.name, kind)
        for kind in ("doors", "waypoints", "spaces", "signs", "people"):
            assert set(getattr(scene, kind)) >= set(content.get(kind, {})), (path.name, kind)


def test_additions(released):
    for path, content in released_files(released, "additions"):
        scene = place.load_scene(released / "data/scenes/clinic.yaml", additions=path)
        assert set(scene.lifts) == set(content["lifts"])


def test_scenarios(released):
    for path, content in released_files(released, "scenarios"):
        steps = tasks.load_scenario(path)["steps"]
        assert [list(step) for step in steps] == [list(step) for step in content["steps"]]


def test_personas(released):
    for path, content in released_files(released, "personas"):
        person = tasks.load_persona(path)
        traits = vars(person) | vars(person.capacity)
        for name in content.keys() - {"format_version", "based_on"}:
            stated = content[name]["value"] if isinstance(content[name], dict) else content[name]
            assert np.array_equal(traits[name], stated), (path.name, name)


def test_rules(released):
    for path, content in released_files(released, "rules"):
        checks = place.check_dimensions(place.load_scene("clinic"), path)
        assert len(checks) > 10
        for check in checks.itertuples():
            assert check.clause == content[check.measure]["clause"]


def test_marker_sets(released):
    for path, content in released_files(released, "marker_sets"):
        landmarks = body.load_marker_set(path)
        assert {f"{side}_{name}" for side in ("left", "right") for name in content[side]} <= set(
            landmarks
        )


def made_by_the_release(released, folder, *arguments):
    environment = {"PYTHONPATH": str(released / "lib"), "NUMBA_CACHE_DIR": str(folder / "kernels")}
    return run_folder(lookwalk(*arguments, cwd=folder, env=os.environ | environment))


@pytest.mark.full
def test_a_released_head_study_gives_its_numbers_again_by_the_changelog(released, tmp_path):
    options = ["--only", "03", "-p", "travel_actions", "walking"]
    earlier = made_by_the_release(released, tmp_path, "run", "smoke", *options)
    changelog = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    settings = re.search(r"```\n(profile_estimator.*?)```", changelog, re.S)[1]
    (tmp_path / "again.yaml").write_text(f"extends: smoke\n{settings}")
    again = run_folder(lookwalk("run", "again.yaml", *options, cwd=tmp_path))

    results = [path for path in earlier.glob("*/*") if path.suffix in (".csv", ".nc")]
    assert len(results) > 10
    for path in [*results, earlier / "03_profiles/profiles.json"]:
        changes = compare_files(path, again / path.relative_to(earlier))
        assert re.sub(r"\w+ \(added\)(, )?", "", changes) == "", path.name
    assert "recordings.csv: heading_removed (added)" in lookwalk("compare", earlier, again).stdout


@pytest.mark.full
@pytest.mark.parametrize("arguments", [["run"], ["sweep", "--grid", "size=1,2"]])
def test_a_run_that_the_release_made_is_compared_and_verified(released, project, arguments):
    run = made_by_the_release(released, project, *arguments, "--only", "01")
    assert lookwalk("compare", run, run).stdout == "The runs do not differ.\n"
    result = lookwalk("verify", "--trust", run, cwd=project)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "lookwalk: 0.1.0 with source" in result.stdout, "the two should be different libraries"
