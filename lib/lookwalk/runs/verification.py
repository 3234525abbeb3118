"""Run a run again from its manifest, and say what differs."""

import os
from itertools import chain
from pathlib import Path, PureWindowsPath
from typing import Any

from lookwalk.errors import InputError, LookwalkError, listing
from lookwalk.runs.differences import Difference, all_inputs, compare_runs
from lookwalk.runs.fingerprints import MISSING, environment, hash_path, software_differences
from lookwalk.runs.folders import MANIFEST, read_manifest
from lookwalk.runs.gathering import DrawSweep
from lookwalk.runs.notebooks import Notebook, load_notebooks, notebook_folder, project_folder
from lookwalk.runs.plans import Request, make_plan
from lookwalk.runs.runner import progress, run_plan
from lookwalk.runs.schedule import data_results
from lookwalk.runs.studies import Given, Study, folder_name
from lookwalk.runs.sweeps import sweep

# Other software that gives the same results has repeated the run. Figures vary with fonts.
DECISIVE = ("input", "result")


def verify(run: Path, draw: DrawSweep, jobs: int | None = None) -> list[Difference]:
    manifest = read_manifest(run)
    if manifest["kind"] == "notebook":
        raise InputError(
            f"{run} was made by running a notebook on its own, which cannot be repeated."
        )
    if manifest["status"] != "finished":
        raise InputError(f"{run} did not finish, so there is nothing to verify.")
    altered = _altered_results(run, manifest)
    request = _request(run, manifest)
    try:
        if manifest["kind"] == "sweep":
            axes = _given(manifest["grid"], run)
            again, failed = sweep(request, axes, draw, jobs=jobs, force=True)
            if failed:
                raise LookwalkError(failed[0]["error"])
        else:
            again = run_plan(make_plan(request), jobs=jobs, force=True, kind="verification")
    except LookwalkError as error:
        software = software_differences(manifest, environment())
        return [
            *(Difference("software", text) for text in software),
            *_altered_inputs(manifest),
            *altered,
            Difference("result", f"it no longer runs: {error}"),
        ]
    progress(f"Repeated in {again}")
    return compare_runs(run, again) + altered


def _given(values: dict[str, Any], run: Path) -> dict[str, Given]:
    return {name: Given(value, str(run / MANIFEST), run) for name, value in values.items()}


def _request(run: Path, manifest: dict[str, Any]) -> Request:
    """From the manifest alone: the study file may have changed, or be gone."""
    study = Study(folder_name(manifest["study"]), manifest.get("study_source", "demo"), {}, {})
    is_in_place = run.parent.name == study.name and os.access(run.parent, os.W_OK)
    out = run.parents[1] if is_in_place else project_folder() / "outputs"
    records = {record["step"]: record for record in manifest["steps"].values()}
    notebooks, values = _notebooks(records), dict(manifest["parameters"])
    for step in records:
        for name, declared in notebooks[step].declared.items():
            if declared.type == "Path" and values.get(name):
                values[name] = _relocated(values[name], run)
    return Request(notebooks, list(records), study, _given(values, run), out)


def _relocated(recorded: str, run: Path) -> str:
    """An input that has moved along with the run. Its hashes will show whether it is the same."""
    parts = PureWindowsPath(recorded).parts  # which splits at either kind of slash
    homes = [*run.resolve().parents[:4], Path.cwd()]
    places = (home.joinpath(*parts[at:]) for at in range(1, len(parts)) for home in homes)
    return next((str(x) for x in chain([Path(recorded)], places) if x.exists()), recorded)


def _notebooks(records: dict[str, dict[str, Any]]) -> dict[str, Notebook]:
    """The notebooks here, or those where the run found them, whichever are more like its own."""
    homes = [notebook_folder(), Path(next(iter(records.values()))["notebook"]).parent]
    whole = [each for each in map(load_notebooks, homes) if records.keys() <= each.keys()]
    if not whole:
        raise InputError(
            f"The run's notebooks ({listing(records)}) are not all in {homes[0]} or {homes[1]}. "
            "Verify it from its project's folder."
        )

    def likeness(notebooks: dict[str, Notebook]) -> int:
        return sum(notebooks[step].digest == records[step]["notebook_sha256"] for step in records)

    return max(reversed(whole), key=likeness)


def _altered_results(run: Path, manifest: dict[str, Any]) -> list[Difference]:
    recorded = dict(manifest.get("results", {}))
    for folder, record in manifest["steps"].items():
        recorded |= {f"{folder}/{name}": x for name, x in data_results(record).items()}
    return [
        Difference("result", f"{name}: {change} since the run")
        for name, content in recorded.items()
        if (change := _change(run / name, content))
    ]


def _altered_inputs(manifest: dict[str, Any]) -> list[Difference]:
    return [
        Difference("input", f"{name}: {change} since the run")
        for name, content in all_inputs(manifest).items()
        if (change := _change(Path(name), content))
    ]


def _change(path: Path, recorded: str) -> str:
    now = hash_path(path)
    return "" if now == recorded else "removed" if now == MISSING else "changed"
