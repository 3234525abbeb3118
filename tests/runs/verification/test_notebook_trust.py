"""Verifying executes only the shipped notebooks, until the user trusts others."""

import pytest

from lookwalk import InputError, runs
from lookwalk._core.bundled import bundled
from lookwalk.runs.configuration.notebooks import load_notebooks
from lookwalk.runs.verification.notebook_trust import choose_notebooks
from lookwalk.runs.verification.own_copies import Move
from support import edit, lookwalk, write_notebook

STEP = "01_preprocessing"


def test_a_colleagues_notebook_is_not_executed_unasked(project):
    write_notebook(project, "04_marks", cells=["Path('../mark').touch()"])
    run = runs.run(only="04")
    (project / "mark").unlink()
    result = lookwalk("verify", run)
    assert (result.returncode, (project / "mark").exists()) == (2, False)
    assert "04_marks" in result.stderr and "--trust" in result.stderr


@pytest.fixture
def copied(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runs.start_project(tmp_path)
    return tmp_path / "notebooks" / f"{STEP}.ipynb"


def chosen_folder(notebook, *, trust=False, claimed_hash=""):
    sha256 = claimed_hash or load_notebooks(notebook.parent)[STEP].sha256
    records = {STEP: {"notebook": str(notebook), "notebook_sha256": sha256}}
    run = notebook.parents[1] / "outputs/demo/run"
    return choose_notebooks(records, Move(run, str(run)), trust=trust)[STEP].path.parent


def test_copies_with_the_shipped_code_need_no_trust_and_are_not_what_runs(copied):
    assert chosen_folder(copied) == bundled("notebooks")
    edit(copied, "yaw_cutoff_hz: float = 2.0", "yaw_cutoff_hz: float = 3.0")
    edit(copied, "## Clean", "## Tidy")
    assert chosen_folder(copied) == bundled("notebooks")


def test_edited_code_needs_trust_whatever_the_manifest_claims(copied):
    edit(copied, "del signals", "print(signals)")
    with pytest.raises(InputError, match="--trust"):
        chosen_folder(copied)
    assert chosen_folder(copied, trust=True) == copied.parent
    shipped_hash = load_notebooks(bundled("notebooks"))[STEP].sha256
    assert chosen_folder(copied, claimed_hash=shipped_hash) == bundled("notebooks")
