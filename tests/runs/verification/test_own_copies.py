"""A run that was moved or sent is checked against the files that came with it."""

import json
import shutil

import pytest

from lookwalk import runs
from lookwalk.runs.configuration.run_config import configure_run
from lookwalk.runs.verification.own_copies import Move, find_own_copies, trace_move
from support import manifest, verify, write_notebook

# As a list of trials does, `listing` names further files, which a reader of ours then opens.
READ_LISTED = """from lookwalk._io import read_text, user_path
files = [user_path(name, Path(listing).parent) for name in Path(listing).read_text().split()]
texts = [read_text(Path(file), 100) for file in [*files, *people]]
(step.folder / 'texts.json').write_text(json.dumps(texts))"""
FILES = ["data/relative.txt", "data/absolute.txt", "data/linked.txt", "ann.yaml", "fixed.txt"]


@pytest.fixture
def sent(project, tmp_path_factory):
    """A copy of a project with a run in it, whose original is still there."""
    fixed = f"path = Path({str(project / 'fixed.txt')!r})\npath.exists() and path.read_text()"
    cells = [READ_LISTED, fixed, "[list(path.iterdir()) for path in Path('..').glob('data/empty')]"]
    write_notebook(project, "04_lists", 'listing: Path = ""\npeople: list[str] = []', cells)
    (project / "data/empty").mkdir(parents=True)
    for name in FILES:
        (project / name).write_text(name)
    (project / "data/link.txt").symlink_to(project / "data/linked.txt")
    (project / "data/list.txt").write_text(f"relative.txt {project}/data/absolute.txt link.txt")
    runs.run(only="04", parameters={"listing": "data/list.txt", "people": "ann.yaml"})
    return shutil.copytree(project, tmp_path_factory.mktemp("reviewer") / "copy", symlinks=True)


def test_a_copy_verifies_without_its_original(project, sent):
    shutil.rmtree(project / "data")
    shutil.rmtree(project / "notebooks")
    (project / "ann.yaml").unlink()
    # As in an archive that went through Windows.
    (sent / "data/empty").rmdir()
    (sent / "data/desktop.ini").touch()
    (next(sent.glob("outputs/demo/*/04_lists")) / "Thumbs.db").touch()
    result = verify(sent / "outputs/demo/latest", cwd=sent.parent)
    assert result.stdout == "Verified: the same inputs gave the same results.\n", result.stderr


@pytest.mark.full
def test_every_altered_file_of_a_copy_is_named_while_the_original_exists(sent):
    for name in FILES:
        (sent / name).write_text("altered")
    result = verify(sent / "outputs/demo/latest")
    assert result.returncode == 1
    for name in FILES:
        assert f"  {sent / name}: " in result.stdout


@pytest.mark.full
def test_a_listed_file_that_the_copy_lacks_is_not_taken_from_the_original(sent):
    (sent / "data/absolute.txt").unlink()
    result = verify(sent / "outputs/demo/latest")
    assert (result.returncode, "absolute.txt: removed" in result.stdout) == (1, True)


@pytest.mark.full
def test_a_run_that_was_moved_alone_says_that_it_uses_the_originals(sent):
    shutil.rmtree(sent / "data")
    result = verify(sent / "outputs/demo/latest")
    assert (result.returncode, "No copy came with the run" in result.stderr) == (0, True)


def test_a_manifest_without_its_folder_has_it_from_a_notebook(project):
    run = runs.run(only="03")
    about = manifest(run)
    assert about.pop("folder") == str(run)
    assert trace_move(run, json.loads(json.dumps(about))).origin == str(run)


def copy_of(move, file, inputs=(), links=None):
    return find_own_copies(move, list(map(str, inputs)), [str(file)], links or {})


def test_a_run_from_windows_finds_its_files(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/a.c3d").touch()
    move = Move(tmp_path / "outputs/demo/run", r"C:\Users\ann\study\outputs\demo\run")
    recorded = r"C:\Users\ann\study\data\a.c3d"
    assert copy_of(move, recorded) == {recorded: str(tmp_path / "data/a.c3d")}
    assert move.carried_along(r"D:\data\a.c3d") is None


def test_a_repacked_folder_is_preferred_to_its_original_even_for_a_file_that_it_lacks(tmp_path):
    original, repacked = tmp_path / "lab/exports", tmp_path / "zip/exports"
    for folder in (original, repacked):
        folder.mkdir(parents=True)
    (original / "a.csv").touch()
    move = Move(tmp_path / "zip/run", str(tmp_path / "home/ann/outputs/demo/run"))
    assert copy_of(move, original, [original / "a.csv"]) == {
        str(original): str(repacked),
        str(original / "a.csv"): str(repacked / "a.csv"),
    }


def test_a_linked_folder_is_found_where_an_archive_put_it_in_place_of_its_link(
    project, tmp_path_factory
):
    store, sent = tmp_path_factory.mktemp("store"), tmp_path_factory.mktemp("sent")
    (project / "data").symlink_to(store)
    (sent / "data").mkdir()
    config = configure_run(runs.read_request(only="01", parameters={"source": "data"}))
    move = Move(sent / "outputs/demo/run", str(project / "outputs/demo/run"))
    copies = copy_of(move, config.parameters["source"], [store / "a.csv"], config.links)
    assert copies[str(store / "a.csv")] == str(sent / "data/a.csv")


def test_a_run_in_place_ignores_a_namesake_beside_it(tmp_path):
    (tmp_path / "trials.csv").touch()
    run = tmp_path / "outputs/demo/run"
    assert copy_of(Move(run, str(run)), "/lab/trials.csv") == {}
