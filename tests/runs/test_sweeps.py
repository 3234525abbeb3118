import json
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack

import pandas as pd
import psutil
import pytest

from lookwalk import InputError
from lookwalk.runs import cluster
from lookwalk.runs.fingerprints import environment
from lookwalk.runs.grids import expand, read_axes, tasks_of
from lookwalk.runs.plans import read_request
from support import LOOKWALK, edit, lookwalk, manifest, run_folder, wait_until, write_notebook

GRID = ["--only", "02", "--grid", "size=1,2.5", "--grid", "factor=2,3"]
PRODUCTS = [[1, 2, 2], [1, 3, 3], [2.5, 2, 5], [2.5, 3, 7.5]]
# Records its process, and waits for as long as the file `hold` exists.
HELD = """
Path(f'../pid{level}').write_text(str(os.getpid()))
while level == 3 and Path('../hold').exists():
    time.sleep(0.05)
(step.folder / 'level.csv').write_text(f'square\\n{level**2}\\n')
"""


def products(sweep):
    table = pd.read_csv(sweep / "02_second/result.csv")
    assert list(table.columns) == ["size", "factor", "name", "value"]
    return table[table["name"] == "product"].drop(columns="name").to_numpy().tolist()


def tally(sweep):
    return (
        pd.Series([step["status"] for step in manifest(sweep)["steps"].values()])
        .value_counts()
        .to_dict()
    )


def held_sweep(project, *options):
    write_notebook(project, "04_held", "level: int = 0", [HELD])
    (project / "hold").touch()
    arguments = ["sweep", "--only", "04", "--grid", "level=1,2,3", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return arguments, subprocess.Popen([*LOOKWALK, *arguments], **pipes)


def held_kernel(project):
    return int(wait_until(lambda: (project / "pid3").exists() and (project / "pid3").read_text()))


def squares(sweep):
    return pd.read_csv(sweep / "04_held/level.csv").to_numpy().tolist()


def test_a_sweep_shares_upstream_steps_and_gathers_tidy_tables(project):
    result = lookwalk("sweep", *GRID)
    sweep = run_folder(result)
    assert products(sweep) == PRODUCTS
    assert tally(sweep) == {"executed": 2 + 4}
    assert "[6/6] 02_second size=" in result.stderr
    assert (sweep / "02_second/result.png").exists()
    assert "4 of 4 points finished" in (sweep / "report.html").read_text(encoding="utf-8")
    assert not (sweep.parent / "latest").exists()
    single = run_folder(lookwalk("run", "--only", "02", "-p", "size", "2.5"))
    assert tally(single) == {"reused": 2}

    edit(project / "notebooks/02_second.ipynb", "factor: int = 2", "factor: int = 2\\nnew: int = 0")
    assert lookwalk("verify", sweep).returncode == 0
    (sweep / "02_second/result.csv").write_text("size\n1\n")
    assert "02_second/result.csv: changed since the run" in lookwalk("verify", sweep).stdout


def test_a_failed_point_is_reported_and_the_rest_are_kept(project):
    result = lookwalk("sweep", "--only", "02", "--grid", "size=1", "--grid", "factor=2,13,3")
    assert result.returncode == 1
    assert (
        "Failed at size=1.0 factor=13 in 02_second: In cell [7]: AssertionError: unlucky"
        in result.stderr
    )
    sweep = project / result.stdout.splitlines()[-1]
    assert products(sweep) == PRODUCTS[:2]
    assert pd.read_csv(sweep / "points.csv")["status"].tolist() == [
        "finished",
        "failed",
        "finished",
    ]
    assert "unlucky" in (sweep / "report.html").read_text(encoding="utf-8")


def test_a_study_file_sweeps_lists_and_names_stay_text(project):
    cell = (
        "import pandas as pd\n"
        "step.save_table('t', pd.DataFrame({'tag': ['007', '=x'], 'n': len(group) + len(tag)}), '')"
    )
    write_notebook(project, "04_lists", 'group: list[str] = []\ntag: str = ""', [cell])
    (project / "s.yaml").write_text("grid:\n  group: [[], [a, b]]\n  tag: ['../<i>', '=1+1']")
    sweep = run_folder(lookwalk("sweep", "s.yaml", "--only", "04"))
    lines = (sweep / "04_lists/t.csv").read_text().splitlines()
    assert lines[:2] == ["group,swept_tag,tag,n", ",../<i>,007,6"]
    assert lines[-1] == "\"a,b\",'=1+1,'=x,6"
    assert "<i>" not in (sweep / "report.html").read_text(encoding="utf-8")
    assert [path.name for path in (project / "outputs/s").iterdir()] == [sweep.name]


def test_odd_tables_are_gathered_too(project):
    cell = (
        "import pandas as pd\n"
        "step.save_table('rows', pd.DataFrame([{'x': n}] * n), '')\n"
        "step.save_table('flags', pd.DataFrame({'ok': [True, None], 'x': n}), '')\n"
        "(step.folder / 'own.csv').write_text(f'who,note,x\\n007,a,-{n}\\n012,,1\\n')\n"
        "(step.folder / 'ragged.csv').write_text('a\\n1\\n1,2,3\\n')"
    )
    write_notebook(project, "04_odd", "n: int = 0", [cell])
    result = lookwalk("sweep", "--only", "04", "--grid", "n=0,2")
    tables = {path.stem: path.read_text() for path in run_folder(result).glob("04_odd/*.csv")}
    assert set(tables) == {"rows", "flags", "own"}
    assert tables["rows"] == "n,x\n2,2\n2,2\n"
    assert tables["own"].endswith("2,007,a,-2\n2,012,,1\n")
    assert (
        result.stderr.count("Warning") == result.stderr.count("ragged.csv could not be joined") == 1
    )


@pytest.mark.parametrize("ending", [signal.SIGINT, "kill"])
def test_the_same_command_resumes(project, ending):
    arguments, process = held_sweep(project, "--jobs", "1")
    held_kernel(project)
    process.kill() if ending == "kill" else process.send_signal(ending)
    assert "Traceback" not in process.communicate()[1]
    (project / "hold").unlink()
    sweep = run_folder(lookwalk(*arguments))
    assert tally(sweep) == {"reused": 2, "executed": 1}
    assert squares(sweep) == [[1, 1], [2, 4], [3, 9]]


def test_commands_that_share_an_outputs_folder_do_not_collide(project):
    commands = [
        ["sweep", *GRID],
        ["sweep", *GRID],
        ["run", "--only", "02"],
        ["run", "--only", "02"],
    ]
    started = [
        subprocess.Popen([*LOOKWALK, *each], stdout=subprocess.PIPE, text=True) for each in commands
    ]
    folders = [project / process.communicate()[0].strip() for process in started]
    assert [process.returncode for process in started] == [0] * 4
    assert len(set(folders)) == 4
    assert products(folders[0]) == products(folders[1]) == PRODUCTS
    assert (project / "outputs/demo/latest").read_text().strip() in [
        run.name for run in folders[2:]
    ]


def points(*options, study="demo", only="02", **parameters):
    request = read_request(study, only, parameters, None)
    return expand(request, read_axes(request, options))


MANY = ",".join(map(str, range(1000)))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([f"size={MANY}", f"factor={MANY}", f"seed={MANY}"], "1,000,000,000 points"),
        ([], "needs a grid"),
        (["size"], "NAME=V1,V2"),
        (["size=1,,2"], "is empty"),
        (["size=1,big"], "size must be a number"),
        (["size=1,1.0"], "size=1.0 twice"),
        (["size=1", "size=2"], "given twice"),
        (["sise=1"], "Did you mean 'size'"),
        (["study=demo,smoke"], "no parameter 'study'"),
        (["word=a,b"], "would change nothing"),
    ],
)
def test_a_bad_grid_is_refused_before_it_starts(project, options, cause):
    with pytest.raises(InputError, match=cause):
        points(*options)
    assert not (project / "outputs").exists()


def test_options_take_precedence_over_a_studys_grid(project):
    (project / "s.yaml").write_text("grid: {size: [1, 2], factor: [1, 2], seed: [1, 2]}")
    grid = points("factor=7,8,9", study="s.yaml", seed="5")
    assert [tuple(point.values.values()) for point in grid] == [
        (s, f) for s in (1, 2) for f in (7, 8, 9)
    ]
    assert len(tasks_of(grid)) == 2 + 6


@pytest.fixture
def dask_cluster(project):
    """A real scheduler and two workers of one thread, on loopback."""
    pytest.importorskip("distributed", reason="needs the cluster extra")
    about = project / "scheduler.json"
    common = ["--host", "127.0.0.1", "--scheduler-file", str(about), "--no-dashboard"]
    common += ["--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def start(program, *options):
            command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *common, *options]
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", "0")
        workers = [start("worker", "--no-nanny", "--nthreads", "1") for _ in range(2)]
        wait_until(lambda: about.exists() and about.read_text().endswith("}"))
        yield json.loads(about.read_text())["address"], workers, scheduler


def test_a_cluster_gives_the_same_results(project, dask_cluster):
    remote = run_folder(lookwalk("sweep", *GRID, "--scheduler", dask_cluster[0]))
    local = run_folder(lookwalk("sweep", *GRID, "--force"))
    assert products(remote) == PRODUCTS
    assert lookwalk("compare", remote, local).stdout == "The runs do not differ.\n"


def test_a_worker_killed_midway_loses_nothing(project, dask_cluster):
    address, workers, _ = dask_cluster
    _, process = held_sweep(project, "--scheduler", address)
    kernel = held_kernel(project)
    ancestors = {parent.pid for parent in psutil.Process(kernel).parents()}
    (busy,) = [worker for worker in workers if worker.pid in ancestors]
    busy.kill()
    wait_until(lambda: held_kernel(project) != kernel)
    (project / "hold").unlink()
    output, errors = process.communicate()
    assert process.returncode == 0, errors
    sweep = project / output.strip()
    assert squares(sweep) == [[1, 1], [2, 4], [3, 9]]
    assert len(list((sweep / "steps").iterdir())) == 3


@pytest.mark.parametrize("lost", ["client", "scheduler"])
def test_a_sweep_that_loses_its_cluster_stops_its_steps(project, dask_cluster, lost):
    address, _, scheduler = dask_cluster
    _, process = held_sweep(project, "--scheduler", address)
    kernel = held_kernel(project)
    process.send_signal(signal.SIGINT) if lost == "client" else scheduler.kill()
    errors = process.communicate()[1]
    assert (process.returncode, "Traceback" in errors) == (1, False), errors
    assert ("The same command resumes" in errors) == (lost == "scheduler")
    if lost == "client":
        wait_until(lambda: not psutil.pid_exists(kernel))


def test_a_worker_must_share_the_files_and_the_software(tmp_path):
    ours = environment()

    def fault(marker=tmp_path, **packages):
        return cluster.check_worker(str(marker), ours | {"packages": ours["packages"] | packages})

    assert fault() == fault(unrelated="1") == ""
    assert "numpy: 0.1" in fault(numpy="0.1")
    assert "shared file system" in fault(tmp_path / "elsewhere")


def test_a_scheduler_that_does_not_answer(project, monkeypatch):
    pytest.importorskip("distributed", reason="needs the cluster extra")
    monkeypatch.setattr(cluster, "CONNECT_TIMEOUT_S", 1)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with (
            pytest.raises(InputError, match="no dask scheduler answers"),
            cluster.cluster_workers(address, project),
        ):
            pass
