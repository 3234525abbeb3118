import json
import shutil
from pathlib import Path

import pytest

from lookwalk import runs
from lookwalk._core.ledger import hash_path
from lookwalk.runs.fingerprints import hash_files
from support import lookwalk, manifest, run_folder, statuses, write_notebook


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


def test_bad_input_exits_with_2_and_no_traceback_before_any_run(project):
    result = lookwalk("run", "-p", "sise", "2")
    assert result.returncode == 2
    assert result.stderr.startswith(
        "Error: -p: there is no parameter 'sise' to set. Did you mean 'size'?"
    )
    assert not (project / "outputs").exists()


@pytest.mark.full
def test_a_users_own_python3_kernel_is_not_used(project, monkeypatch):
    decoy = project / "jupyter/kernels/python3"
    decoy.mkdir(parents=True)
    spec = {"argv": [shutil.which("false") or "false"], "display_name": "x", "language": "python"}
    (decoy / "kernel.json").write_text(json.dumps(spec))
    monkeypatch.setenv("JUPYTER_PATH", str(project / "jupyter"))
    assert rerun(only="03") == "e"


@pytest.mark.full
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
