"""compare and verify."""

import json
import shutil

import pytest
import xarray as xr

from lookwalk import runs
from lookwalk.runs import results
from lookwalk.runs.differences import compare_files
from support import edit, lookwalk, manifest, run_folder, statuses, write_notebook


def test_compare_names_the_parameters_and_results_that_differ(project):
    first = runs.run(only="02")
    assert (
        lookwalk("compare", first, runs.run(only="02", force=True)).stdout
        == "The runs do not differ.\n"
    )
    runs.run(parameters={"factor": 5})
    result = lookwalk("compare", first, "outputs/demo/latest")
    assert result.returncode == 0
    assert result.stdout.splitlines() == [
        "Parameter differences:",
        "  factor: 2, then 5",
        "Result differences:",
        "  02_second/result.csv: value (2 of 2, by up to 3)",
        "  02_second/second.json: value (differs, by up to 3)",
        "  03_apart: only in the second",
    ]


def test_verify_repeats_a_run_from_its_manifest_alone(project):
    (project / "s.yaml").write_text("size: 4\nnames: [a, b]")
    run = runs.run("s.yaml", only="02", parameters={"seed": 3})
    (project / "s.yaml").unlink()
    result = lookwalk("verify", run)
    assert (result.returncode, result.stdout) == (
        0,
        "Verified: the same inputs gave the same results.\n",
    )
    (again,) = {path for path in run.parent.iterdir() if path.is_dir()} - {run}
    assert set(statuses(again).values()) == {"executed"}
    assert (run.parent / "latest").read_text().strip() == run.name

    elsewhere = shutil.copytree(run, project / "sent" / "run")
    assert lookwalk("verify", elsewhere, cwd=project / "sent").returncode == 0


def test_verify_names_the_input_that_differs(project):
    (project / "in.txt").write_text("one")
    run = runs.run(only="01", parameters={"source": "in.txt"})
    (project / "in.txt").write_text("two")
    changed = lookwalk("verify", run)
    assert f"Input differences:\n  {project / 'in.txt'}: its content differs" in changed.stdout
    assert "01_first/first.json: text" in changed.stdout
    (project / "in.txt").unlink()
    removed = lookwalk("verify", run)
    assert "in.txt: removed since the run" in removed.stdout
    assert changed.returncode == removed.returncode == 1


def test_verify_names_the_package_and_the_notebook_that_differ(project):
    run = runs.run(only="02")
    about = manifest(run)
    about["packages"]["scipy"] = "0.1"
    (run / "manifest.json").write_text(json.dumps(about))
    harmless = lookwalk("verify", run)
    assert (harmless.returncode, "  scipy: 0.1, then " in harmless.stdout) == (0, True)
    edit(project / "notebooks/02_second.ipynb", "size * factor", "size - factor")
    result = lookwalk("verify", run)
    assert (result.returncode, "02_second: its cells differ" in result.stdout) == (1, True)


def test_verify_names_a_result_that_is_random_or_was_altered(project):
    write_notebook(
        project, "04_dice", cells=["(step.folder / 'dice.txt').write_text(str(time.time_ns()))"]
    )
    run = runs.run(only="01,04")
    (run / "01_first/first.json").unlink()
    result = lookwalk("verify", run)
    assert result.returncode == 1
    assert "04_dice/dice.txt: its content differs" in result.stdout
    assert "01_first/first.json: removed since the run" in result.stdout


def test_what_is_not_a_finished_run(project):
    assert "is not a run" in lookwalk("verify", project).stderr
    lookwalk("run", "--only", "02", "-p", "factor", "13")
    result = lookwalk("verify", *project.glob("outputs/demo/*"))
    assert (result.returncode, "did not finish" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("second", "change"),
    [
        ("a,b\nx,1.00000001\nNA,\n", ""),
        ("a,b\nx,1.001\nNA,\n", "b (1 of 2, by up to 0.001)"),
        ("a,b\nx,1\nNA,2\n", "b (1 of 2)"),
        ("a,c\ny,1\nNA,\n", "a (1 of 2), b (removed), c (added)"),
        ("a,b\nx,1\n", "2 rows, then 1"),
    ],
)
def test_tables_are_compared_beyond_rounding(tmp_path, second, change):
    (tmp_path / "1.csv").write_text("a,b\nx,1\nNA,\n")
    (tmp_path / "2.csv").write_text(second)
    assert compare_files(tmp_path / "1.csv", tmp_path / "2.csv") == change


def test_datasets_are_compared_by_variable(tmp_path):
    for name, last in (("1", 2), ("2", 2 + 1e-12), ("3", 2.5)):
        results.write_dataset(
            xr.Dataset({"yaw": ("t", [1.0, last], {"units": "degree"})}), tmp_path / f"{name}.nc"
        )
    assert compare_files(tmp_path / "1.nc", tmp_path / "2.nc") == ""
    assert compare_files(tmp_path / "1.nc", tmp_path / "3.nc") == "yaw (1 of 2, by up to 0.5)"


def test_a_reviewer_verifies_a_run_that_moved_with_its_data(project, tmp_path_factory, monkeypatch):
    (project / "data").mkdir()
    (project / "data/words.txt").write_text("mine")
    run_folder(lookwalk("run", "--only", "01", "-p", "source", "data/words.txt"))
    monkeypatch.chdir(shutil.copytree(project, tmp_path_factory.mktemp("reviewer") / "copy"))
    shutil.rmtree(project / "data")
    result = lookwalk("verify", "outputs/demo/latest")
    assert result.returncode == 0, result.stdout
