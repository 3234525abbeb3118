import json

import pytest

from lookwalk import runs
from support import (
    papermill,
    statuses,
)


def bare(project, name, *options):
    return papermill(project / "notebooks" / f"{name}.ipynb", project / "out.ipynb", *options)


@pytest.mark.full
def test_bare_papermill_builds_its_upstream_from_the_study(project):
    (project / "s.yaml").write_text("size: 5\nfactor: 7")
    for options, expected in (([], 35), (["-p", "factor", "2"], 10)):
        result = bare(
            project, "02_second", "-p", "study", "s.yaml", "-p", "out", expected * "o", *options
        )
        assert result.returncode == 0, result.stderr
        (found,) = project.glob(f"{expected * 'o'}/s/*/02_second/second.json")
        assert json.loads(found.read_text()) == expected
        assert not (found.parents[2] / "latest").exists()


@pytest.mark.full
def test_bare_papermill_from_elsewhere_uses_the_notebooks_beside_the_study(project):
    (project / "s.yaml").touch()
    (project / "elsewhere").mkdir()
    notebook = project / "notebooks/02_second.ipynb"
    result = papermill(notebook, "o.ipynb", "-p", "study", "../s.yaml", cwd=project / "elsewhere")
    assert result.returncode == 0, result.stderr
    assert list(project.glob("elsewhere/outputs/s/*/01_first/first.json"))


@pytest.mark.full
def test_bare_papermill_converts_by_the_declared_type(project):
    options = ["-r", "code", "007", "-p", "flag", "false", "-p", "names", "a,b", "-y", "size: 1e-3"]
    assert bare(project, "01_first", *options).returncode == 0
    (found,) = project.glob("outputs/demo/*/01_first/first.json")
    expected = {"code": "007", "flag": False, "size": 0.001, "names": ["a", "b"]}
    assert json.loads(found.read_text()) == expected | {"seed": 0, "text": ""}


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "pair", "cause"),
    [
        ("01_first", ("sise", "2"), "Did you mean 'size'"),
        ("01_first", ("size", "big"), "size must be a number"),
        ("01_first", ("code", "007"), "papermill with -r"),
        ("02_second", ("size", "2"), "It belongs to 01_first"),
    ],
)
def test_bare_papermill_refuses_what_it_would_only_warn_of(project, name, pair, cause):
    result = bare(project, name, "-p", *pair)
    assert result.returncode
    assert cause in result.stderr
    assert not (project / "outputs").exists()


@pytest.mark.full
def test_an_edited_copy_beats_the_study_and_writes_beside_the_notebooks(project):
    (project / "s.yaml").write_text("size: 5\nfactor: 7")
    text = (project / "notebooks/02_second.ipynb").read_text()
    text = text.replace("factor: int = 2", "factor: int = 3").replace(
        '\\"demo\\"', '\\"../s.yaml\\"'
    )
    (project / "notebooks/02_second-Copy1.ipynb").write_text(text)
    result = papermill("02_second-Copy1.ipynb", "02_out.ipynb", cwd=project / "notebooks")
    assert result.returncode == 0, result.stderr
    (found,) = project.glob("outputs/s/*/02_second/second.json")
    assert json.loads(found.read_text()) == 15
    assert list(statuses(runs.run(only="02"))) == ["01", "02"]
