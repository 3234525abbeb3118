import json
from pathlib import Path

import pytest

from lookwalk import runs
from lookwalk.runs.fingerprints import hash_files
from lookwalk.runs.storage import run_folder as run_folders
from support import edit, manifest, statuses, write_notebook


def rerun(**options):
    """The first letter of each step's status: e for executed, r for reused."""
    return "".join(status[0] for status in statuses(runs.run(**options)).values())


@pytest.mark.full
def test_a_step_is_reused_until_something_that_it_depends_on_changes(project):
    first = runs.run()
    before = hash_files(first)
    assert rerun() == "rrr"
    assert rerun(parameters={"factor": 3}) == "rer"
    assert rerun(parameters={"size": 2}) == "eer"
    assert rerun(parameters={"seed": 1}, only="03") == "e"
    assert rerun(only="03", force=True) == "e"
    edit(project / "notebooks/02_second.ipynb", "size * factor", "size + factor")
    assert rerun() == "rer"
    assert hash_files(first) == before


@pytest.mark.full
@pytest.mark.parametrize("part", ["code", "packages"])
def test_other_software_reuses_nothing(project, monkeypatch, part):
    assert rerun(only="03") == "e"
    now = run_folders.installed_software()
    monkeypatch.setattr(
        run_folders, "installed_software", lambda: now | {part: now[part] | {"version": "9"}}
    )
    assert rerun(only="03") == "e"


@pytest.mark.full
def test_every_file_that_a_notebook_reads_counts(project):
    (project / "inbox").mkdir()
    (project / "inbox/a.txt").write_text("1")
    (project / "notebooks/mine.py").write_text("GAIN = 1")
    cell = "import mine\n[path.read_text() for path in Path('../inbox').iterdir()]"
    write_notebook(project, "04_reader", cells=[cell])
    assert rerun(only="04") + rerun(only="04") == "er"
    for name in ("inbox/a.txt", "inbox/b.txt", "notebooks/mine.py"):
        (project / name).write_text("2")
        assert rerun(only="04") == "e"
    assert rerun(only="04") == "r"


@pytest.mark.full
def test_a_listing_of_the_notebooks_own_folder_counts(project):
    write_notebook(project, "04_lister", cells=["list(Path().glob('*.csv'))"])
    assert rerun(only="04") + rerun(only="04") == "er"
    (project / "notebooks/new.csv").touch()
    assert rerun(only="04") == "e"


def test_saving_a_notebook_as_jupyterlab_does_changes_nothing(project):
    assert rerun(only="01") == "e"
    path = project / "notebooks/01_first.ipynb"
    edit(path, '"size": 1.0', '"size": 1')
    edit(path, '"execution_count": null', '"execution_count": 1')
    assert rerun(only="01") == "r"


def test_shipped_data_is_an_input_like_any_other(smoke_run):
    inputs = manifest(smoke_run)["steps"]["01_preprocessing"]["inputs"]
    assert [Path(name).name for name in inputs] == ["head_table_3.csv"]


@pytest.mark.full
def test_a_changed_input_reaches_the_steps_downstream(project):
    options = {"only": "02", "parameters": {"source": "in.txt"}}
    for text in ("one", "two"):
        (project / "in.txt").write_text(text)
        assert rerun(**options) == "ee"


@pytest.mark.full
def test_damaged_runs_are_not_reused(project):
    run = runs.run(only="01")
    (run / "01_first/first.json").write_text("tampered")
    (run.parent / "other").mkdir()
    (run.parent / "other/manifest.json").write_text("{")
    fresh = runs.run(only="01")
    assert statuses(fresh) == {"01": "executed"}
    assert json.loads((fresh / "01_first/first.json").read_text())["size"] == 1
