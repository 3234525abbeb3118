"""Failures that papermill would pass as success, or that would cost an earlier run."""

import json
import signal
import subprocess

import nbformat
import psutil
import pytest

from lookwalk import runs
from lookwalk.runs.fingerprints import hash_files
from support import LOOKWALK, lookwalk, manifest, papermill, statuses, wait_until, write_notebook

PICTURE = "display({'image/svg+xml': '<svg/>'}, raw=True)\n"
FAILURES = {
    "ZeroDivisionError": ("1 / 0", 1),
    "sys.exit(0) ended the notebook early": ("sys.exit(0)", 1),
    "The kernel died": ("time.sleep(0.3); os._exit(0)", 1),
    "In a widget: ZeroDivisionError": (
        PICTURE + "import ipywidgets\nipywidgets.interact(lambda x: 1 / x, x=0)",
        1,
    ),
    "In a widget: KeyError": (
        PICTURE + "import ipywidgets\nbox = ipywidgets.Output()\nwith box:\n    {}[1]\nbox",
        1,
    ),
    "no static figure": ("import ipywidgets\nipywidgets.IntSlider()", 2),
    "Error: a.csv: bad": ("import lookwalk\nraise lookwalk.InputError('a.csv: bad')", 2),
}


@pytest.mark.parametrize("cause", FAILURES)
def test_a_failing_cell_fails_the_run(project, cause):
    cell, code = FAILURES[cause]
    write_notebook(project, "04_fails", cells=[cell, "print('after')"])
    result = lookwalk("run", "--only", "04")
    assert result.returncode == code
    assert cause in result.stderr
    assert "Traceback" not in result.stderr
    (run,) = (project / "outputs/demo").iterdir()
    assert (manifest(run)["status"], statuses(run)) == ("failed", {"04": "failed"})
    cells = nbformat.read(run / "04_fails/04_fails.ipynb", 4).cells
    assert [each.metadata.papermill.status for each in cells if each.source == cell] == ["failed"]
    assert cells[-1].metadata.papermill.status == ("completed" if cells[-1].outputs else "pending")


def test_a_widget_is_a_note_in_the_html_which_needs_no_network(project):
    write_notebook(
        project, "04_widget", cells=[PICTURE + "import ipywidgets\nipywidgets.IntSlider()"]
    )
    page = (runs.run(only="04") / "04_widget/04_widget.html").read_text(encoding="utf-8")
    assert "Open this notebook in JupyterLab" in page
    assert "<script" not in page


def test_an_explorer_leaves_its_picture_in_the_html(smoke_run):
    page = (smoke_run / "02_segmentation/02_segmentation.html").read_text(encoding="utf-8")
    assert page.count("<img ") == len(list(smoke_run.glob("02*/*.png"))) + 2


@pytest.mark.parametrize("ending", ["failure", signal.SIGINT, signal.SIGTERM, "kill"])
def test_a_failed_or_killed_run_leaves_earlier_runs_and_latest_intact(project, ending):
    cell = (
        "if wait:\n    Path('../pid').write_text(str(os.getpid()))\n    time.sleep(wait)\n    1 / 0"
    )
    write_notebook(project, "04_slow", "wait: float = 0", [cell], ["03_apart"])
    good = runs.run(only="04")
    before = hash_files(good)
    wait = "0.1" if ending == "failure" else "600"
    arguments = ["run", "--only", "04", "-p", "wait", wait, "-p", "word", "new"]
    with subprocess.Popen([*LOOKWALK, *arguments], stderr=subprocess.PIPE, text=True) as process:
        kernel = int(
            wait_until(lambda: (project / "pid").exists() and (project / "pid").read_text())
        )
        if ending == "kill":
            process.kill()
        elif ending != "failure":
            process.send_signal(ending)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode not in (0, 2)
    wait_until(lambda: not psutil.pid_exists(kernel) or psutil.Process(kernel).status() == "zombie")
    assert hash_files(good) == before
    assert (good.parent / "latest").read_text().strip() == good.name
    resumed = runs.run(only="03", parameters={"word": "new"})
    assert statuses(resumed) == {"03": "reused"}


def test_where_there_are_no_unix_sockets_kernels_listen_on_loopback(project, monkeypatch):
    # A folder too deep for a socket's name takes the path that Windows does.
    (deep := project / ("d" * 90)).mkdir()
    monkeypatch.setenv("TMPDIR", str(deep))
    cell = "import ipykernel\nstep.finding(ipykernel.get_connection_info(unpack=True)['ip'])"
    write_notebook(project, "04_tcp", cells=[cell])
    assert "</b> 127.0.0.1</p>" in (runs.run(only="04") / "report.html").read_text(encoding="utf-8")


def bare(project, name, *options):
    return papermill(project / "notebooks" / f"{name}.ipynb", project / "out.ipynb", *options)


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


def test_bare_papermill_from_elsewhere_uses_the_notebooks_beside_the_study(project):
    (project / "s.yaml").touch()
    (project / "elsewhere").mkdir()
    notebook = project / "notebooks/02_second.ipynb"
    result = papermill(notebook, "o.ipynb", "-p", "study", "../s.yaml", cwd=project / "elsewhere")
    assert result.returncode == 0, result.stderr
    assert list(project.glob("elsewhere/outputs/s/*/01_first/first.json"))


def test_bare_papermill_converts_by_the_declared_type(project):
    options = ["-r", "code", "007", "-p", "flag", "false", "-p", "names", "a,b", "-y", "size: 1e-3"]
    assert bare(project, "01_first", *options).returncode == 0
    (found,) = project.glob("outputs/demo/*/01_first/first.json")
    expected = {"code": "007", "flag": False, "size": 0.001, "names": ["a", "b"]}
    assert json.loads(found.read_text()) == expected | {"seed": 0, "text": ""}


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
