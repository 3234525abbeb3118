"""Every reader declares each of a user's files that it opens, and nothing else of its own.

A reader that forgot would have its old results reused after the file had changed.
"""

import os
import sys
from pathlib import Path

import pandas as pd
import pytest
import trimesh

from gltf_files import write_rig
from ifc_files import write_house
from lookwalk import body, gaze, head, place, tasks
from lookwalk._core import ledger as ledgers
from lookwalk._core.bundled import bundled
from motion_files import write_c3d, write_mot, write_trc
from support import write_export


def head_folder(folder):
    write_export(folder / "P1/walk/a.csv")
    export = write_export(folder / "P2/walk/b.csv", seed=1)
    pd.read_csv(export).to_excel(export.with_suffix(".xlsx"), index=False)
    export.unlink()
    return lambda: head.read_recordings(folder)


def c3d_trial(folder):
    write_c3d(folder / "a.c3d")
    return lambda: body.fit_body(body.read_trial(folder / "a.c3d"))


def listed_trial(folder):
    write_trc(folder / "a.trc")
    write_mot(folder / "a.mot")
    (folder / "list.csv").write_text("file,forces\na.trc,a.mot")

    def read():
        (row,) = body.list_trials(folder / "list.csv").itertuples()
        body.read_trial(row.file, forces=row.forces)

    return read


def character(folder):
    write_rig(folder / "a.gltf")
    return lambda: gaze.load_rig(folder / "a.gltf")


def model_not_yet_meshed(folder):
    write_house(folder / "a.ifc")
    return lambda: place.load_scene(folder / "a.ifc")


def scenario_with_a_mesh(folder):
    for name, content in trimesh.exchange.gltf.export_gltf(trimesh.creation.box().scene()).items():
        (folder / name).write_bytes(content)
    (folder / "more.yaml").write_text("waypoints: {here: [0, 0, 0]}")
    (folder / "ann.yaml").write_text("based_on: adult")
    (folder / "a.yaml").write_text(
        "{scene: model.gltf, additions: more.yaml, persona: ann.yaml, start: here, steps: []}"
    )
    return lambda: tasks.load_scenario(folder / "a.yaml")


@pytest.fixture(scope="module")
def listeners():
    """Lists that receive each path that is opened or listed. A hook cannot be removed."""
    lists = []

    def hear(event, arguments):
        is_read = event in ("open", "os.scandir", "os.listdir")
        if lists and is_read and isinstance(arguments[0], str | Path):
            lists[0].append(Path(os.path.normpath(arguments[0])))

    sys.addaudithook(hear)
    return lists


@pytest.mark.parametrize(
    "write_files",
    [head_folder, c3d_trial, listed_trial, character, model_not_yet_meshed, scenario_with_a_mesh],
)
def test_a_reader_declares_what_it_opens(write_files, tmp_path, monkeypatch, listeners):
    read = write_files(tmp_path)
    monkeypatch.setattr(ledgers, "_open_ledgers", [])
    ledger = ledgers.open_ledger([], {})
    listeners.append([])
    try:
        read()
    finally:
        opened = {path for path in listeners.pop() if path.is_relative_to(tmp_path)}
    declared = {Path(name) for name in ledger.inputs}
    users = {path for path in declared if not path.is_relative_to(bundled("data"))}
    assert opened and opened <= users
    assert all(path.is_relative_to(tmp_path) for path in users)
