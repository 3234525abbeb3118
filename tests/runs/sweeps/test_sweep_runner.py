import signal
import subprocess

import pandas as pd
import pytest

from support import (
    LOOKWALK,
    WAIT_S,
    edit,
    lookwalk,
    manifest,
    run_folder,
    write_notebook,
)
from sweeping import GRID, PRODUCTS, held_kernel, held_sweep, products, squares


def tally(sweep):
    return (
        pd.Series([step["status"] for step in manifest(sweep)["steps"].values()])
        .value_counts()
        .to_dict()
    )


@pytest.mark.full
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
    assert lookwalk("verify", "--trust", sweep).returncode == 0
    (sweep / "02_second/result.csv").write_text("size\n1\n")
    assert (
        "02_second/result.csv: changed since the run" in lookwalk("verify", "--trust", sweep).stdout
    )


@pytest.mark.full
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


@pytest.mark.full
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


@pytest.mark.full
@pytest.mark.parametrize("ending", [signal.SIGINT, "kill"])
def test_the_same_command_resumes(project, ending):
    arguments, process = held_sweep(project, "--jobs", "1")
    held_kernel(project)
    process.kill() if ending == "kill" else process.send_signal(ending)
    assert "Traceback" not in process.communicate(timeout=WAIT_S)[1]
    (project / "hold").unlink()
    sweep = run_folder(lookwalk(*arguments))
    assert tally(sweep) == {"reused": 2, "executed": 1}
    assert squares(sweep) == [[1, 1], [2, 4], [3, 9]]


@pytest.mark.full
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
    wait_s = 2 * WAIT_S  # the commands share the machine's cores
    folders = [project / process.communicate(timeout=wait_s)[0].strip() for process in started]
    assert [process.returncode for process in started] == [0] * 4
    assert len(set(folders)) == 4
    assert products(folders[0]) == products(folders[1]) == PRODUCTS
    assert (project / "outputs/demo/latest").read_text().strip() in [
        run.name for run in folders[2:]
    ]
