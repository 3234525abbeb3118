"""What readers declare."""

import os
import sys

import pytest

from lookwalk._core import ledger as ledgers
from lookwalk._core.ledger import CHANGED, MISSING, declare_input, file_status
from lookwalk._io import read_text, user_path


@pytest.fixture
def ledger(tmp_path, monkeypatch):
    monkeypatch.setattr(ledgers, "_open_ledgers", [])
    return ledgers.open_ledger([tmp_path / "results"], {})


def test_reading_declares_a_file_but_not_one_of_the_runs_own(tmp_path, ledger):
    (tmp_path / "results").mkdir()
    for name in ("in.txt", "results/out.txt"):
        (tmp_path / name).write_text("text")
        read_text(tmp_path / "results/.." / name, 100)
    assert list(ledger.inputs) == [str(tmp_path / "in.txt")]


def test_the_first_sight_of_an_input_is_what_counts(tmp_path, ledger):
    declare_input(tmp_path / "late.txt")
    (tmp_path / "late.txt").touch()
    declare_input(tmp_path / "late.txt")
    assert ledger.inputs == {str(tmp_path / "late.txt"): MISSING}


@pytest.mark.skipif(sys.platform == "win32", reason="has no time of last change")
def test_an_edit_shows_though_size_and_time_of_modification_are_kept(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("1")
    before, status = path.stat(), file_status(path)
    while path.stat().st_ctime_ns == before.st_ctime_ns:
        path.write_text("2")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert file_status(path) != status


def test_a_link_that_is_moved_between_two_lookups_is_marked(tmp_path, ledger):
    link = tmp_path / "link"
    seen = []
    for name in "aba":
        (tmp_path / name).touch()
        link.unlink(missing_ok=True)
        link.symlink_to(name)
        assert user_path("link", tmp_path) == tmp_path / name
        seen.append(ledger.lookups[str(link)])
    assert seen == [str(tmp_path / "a"), CHANGED, CHANGED]
