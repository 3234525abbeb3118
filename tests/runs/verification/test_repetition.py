import json
import shutil

import pytest

from lookwalk import runs
from support import edit, lookwalk, manifest, statuses, verify, write_notebook


@pytest.mark.full
def test_verify_repeats_a_run_from_its_manifest_alone(project):
    (project / "s.yaml").write_text("size: 4\nnames: [a, b]")
    run = runs.run("s.yaml", only="02", parameters={"seed": 3})
    (project / "s.yaml").unlink()
    result = verify(run)
    assert (result.returncode, result.stdout) == (
        0,
        "Verified: the same inputs gave the same results.\n",
    )
    (again,) = {path for path in run.parent.iterdir() if path.is_dir()} - {run}
    assert set(statuses(again).values()) == {"executed"}
    assert (run.parent / "latest").read_text().strip() == run.name

    elsewhere = shutil.copytree(run, project / "sent" / "run")
    assert verify(elsewhere, cwd=project / "sent").returncode == 0


@pytest.mark.full
def test_verify_names_the_input_that_differs(project):
    (project / "in.txt").write_text("one")
    run = runs.run(only="01", parameters={"source": "in.txt"})
    (project / "in.txt").write_text("two")
    changed = verify(run)
    assert f"Input differences:\n  {project / 'in.txt'}: its content differs" in changed.stdout
    assert "01_first/first.json: text" in changed.stdout
    (project / "in.txt").unlink()
    removed = verify(run)
    assert "in.txt: removed since the run" in removed.stdout
    assert changed.returncode == removed.returncode == 1


@pytest.mark.full
def test_verify_names_the_package_and_the_notebook_that_differ(project):
    run = runs.run(only="02")
    about = manifest(run)
    about["packages"]["scipy"] = "0.1"
    (run / "manifest.json").write_text(json.dumps(about))
    harmless = verify(run)
    assert (harmless.returncode, "  scipy: 0.1, then " in harmless.stdout) == (0, True)
    edit(project / "notebooks/02_second.ipynb", "size * factor", "size - factor")
    result = verify(run)
    assert (result.returncode, "02_second: its cells differ" in result.stdout) == (1, True)


@pytest.mark.full
def test_verify_names_a_result_that_is_random_or_was_altered(project):
    write_notebook(
        project, "04_dice", cells=["(step.folder / 'dice.txt').write_text(str(time.time_ns()))"]
    )
    run = runs.run(only="01,04")
    (run / "01_first/first.json").unlink()
    result = verify(run)
    assert result.returncode == 1
    assert "04_dice/dice.txt: its content differs" in result.stdout
    assert "01_first/first.json: removed since the run" in result.stdout


@pytest.mark.full
def test_what_is_not_a_finished_run(project):
    assert "is not a run" in verify(project).stderr
    lookwalk("run", "--only", "02", "-p", "factor", "13")
    result = verify(*project.glob("outputs/demo/*"))
    assert (result.returncode, "did not finish" in result.stderr) == (2, True)


@pytest.mark.full
def test_a_finding_that_the_same_software_does_not_repeat_fails(project):
    write_notebook(project, "04_claims", cells=["step.finding(str(time.time_ns()))"])
    result = verify(runs.run(only="04"))
    assert result.returncode == 1
    assert "Result differences:\n  04_claims: only the first says" in result.stdout


@pytest.mark.full
def test_a_parameter_that_names_what_a_cell_writes_is_no_input(project):
    cell = "Path(export).write_text('a'), Path(folder, 'b.txt').write_text('b')"
    write_notebook(project, "04_exports", 'export: Path = ""\nfolder: Path = ""', [cell])
    (project / "a.txt").touch()
    run = runs.run(only="04", parameters={"export": "a.txt", "folder": "."})
    assert manifest(run)["steps"]["04_exports"]["inputs"] == {}
