import json
import shutil
from pathlib import Path

import pytest

from lookwalk import runs
from lookwalk.runs import folders
from lookwalk.runs.fingerprints import hash_files, hash_path
from support import edit, lookwalk, manifest, run_folder, statuses, write_notebook


def rerun(**options):
    """The first letter of each step's status: e for executed, r for reused."""
    return "".join(status[0] for status in statuses(runs.run(**options)).values())


def test_a_run_from_the_command_line(project):
    (project / "in ü.txt").write_text("hello")
    values = {
        "code": "007",
        "flag": "false",
        "size": "-1e-3",
        "names": "a,ü\\n",
        "source": "in ü.txt",
    }
    options = [word for pair in values.items() for word in ("-p", *pair)]
    result = lookwalk(
        "run", *options, "-p", "seed", "4", "-p", "word", "<i>x</i>", "--out", "{résultats} 1"
    )
    run = run_folder(result)
    assert run.parent == project / "{résultats} 1" / "demo"
    assert (run.parent / "latest").read_text().strip() == run.name
    assert "[3/3]" in result.stderr
    expected = {"code": "007", "flag": False, "size": -0.001, "names": ["a", "ü\\n"], "seed": 4}
    assert json.loads((run / "01_first/first.json").read_text()) == expected | {"text": "hello"}

    about = manifest(run)
    assert (about["format_version"], about["status"], about["seed"]) == (1, "finished", 4)
    assert {"numpy", "papermill"} <= set(about["packages"])
    first = about["steps"]["01_first"]
    assert first["inputs"] == {str(project / "in ü.txt"): hash_path(project / "in ü.txt")}
    assert first["results"] == hash_files(run / "01_first")
    assert set(first["results"]) == {"01_first.ipynb", "01_first.html", "first.json"}
    assert "&lt;i&gt;x" in (run / "report.html").read_text(encoding="utf-8")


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


@pytest.mark.parametrize("part", ["code", "packages"])
def test_other_software_reuses_nothing(project, monkeypatch, part):
    assert rerun(only="03") == "e"
    now = folders.environment()
    monkeypatch.setattr(folders, "environment", lambda: now | {part: now[part] | {"version": "9"}})
    assert rerun(only="03") == "e"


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


def test_a_changed_input_reaches_the_steps_downstream(project):
    options = {"only": "02", "parameters": {"source": "in.txt"}}
    for text in ("one", "two"):
        (project / "in.txt").write_text(text)
        assert rerun(**options) == "ee"


def test_damaged_runs_are_not_reused(project):
    run = runs.run(only="01")
    (run / "01_first/first.json").write_text("tampered")
    (run.parent / "other").mkdir()
    (run.parent / "other/manifest.json").write_text("{")
    fresh = runs.run(only="01")
    assert statuses(fresh) == {"01": "executed"}
    assert json.loads((fresh / "01_first/first.json").read_text())["size"] == 1


def test_bad_input_exits_with_2_and_no_traceback_before_any_run(project):
    result = lookwalk("run", "-p", "sise", "2")
    assert result.returncode == 2
    assert result.stderr.startswith(
        "Error: -p: there is no parameter 'sise' to set. Did you mean 'size'?"
    )
    assert not (project / "outputs").exists()


def test_a_users_own_python3_kernel_is_not_used(project, monkeypatch):
    decoy = project / "jupyter/kernels/python3"
    decoy.mkdir(parents=True)
    spec = {"argv": [shutil.which("false") or "false"], "display_name": "x", "language": "python"}
    (decoy / "kernel.json").write_text(json.dumps(spec))
    monkeypatch.setenv("JUPYTER_PATH", str(project / "jupyter"))
    assert rerun(only="03") == "e"


def test_parallel_steps_have_a_process_one_thread_and_a_connection_each(project):
    cell = (
        "import ipykernel\nlink = ipykernel.get_connection_info(unpack=True)\n"
        "facts = os.getppid(), (link['ip'], link['shell_port']), os.environ['OMP_NUM_THREADS']\n"
        "(step.folder / 'facts.json').write_text(json.dumps(list(map(str, facts))))"
    )
    for number in range(4, 8):
        write_notebook(project, f"0{number}_parallel", cells=[cell])
    run = runs.run(only="04-07", jobs=4)
    facts = [json.loads(path.read_text()) for path in run.glob("*/facts.json")]
    workers, links, threads = map(set, zip(*facts, strict=True))
    assert (len(workers), len(links), threads) == (4, 4, {"1"})
    assert Path.cwd() == project
