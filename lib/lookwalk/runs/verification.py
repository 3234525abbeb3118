"""Run a run again from its manifest, and say what differs."""

import os
from pathlib import Path, PureWindowsPath
from typing import Any

from lookwalk.errors import InputError, LookwalkError, listing
from lookwalk.runs.configuration.notebooks import (
    Notebook,
    load_notebooks,
    notebook_folder,
    project_folder,
)
from lookwalk.runs.configuration.run_config import RunRequest, configure_run
from lookwalk.runs.configuration.studies import RawValue, Study, study_folder_name
from lookwalk.runs.execution.scheduler import print_progress
from lookwalk.runs.fingerprints import MISSING, hash_path, installed_software, software_differences
from lookwalk.runs.run_comparison import Difference, DifferenceKind, compare_runs, input_hashes
from lookwalk.runs.runner import execute_run
from lookwalk.runs.storage.run_folder import (
    MANIFEST_FILE,
    Manifest,
    RunKind,
    RunStatus,
    StepRecord,
    data_hashes,
    read_manifest,
)
from lookwalk.runs.sweeps.sweep_runner import run_sweep
from lookwalk.runs.sweeps.tidy_tables import DrawSweep

# Above a run are its study's folder, `outputs/`, the project, and the folder that holds that.
PARENTS_SEARCHED = 4


def verify_run(run: Path, draw: DrawSweep, jobs: int | None = None) -> list[Difference]:
    """Repeat a run or a sweep, reusing nothing, and compare the two.

    Parameters
    ----------
    run
        Its folder.
    draw
        Makes the figures of a sweep.
    jobs
        How many notebooks run at once; None for the default.

    Returns
    -------
    list of Difference
        How the repeat differs, and which stored results no longer match the manifest.
    """
    manifest = read_manifest(run)
    if manifest["kind"] == RunKind.NOTEBOOK:
        raise InputError(
            f"{run} was made by running a notebook on its own, which cannot be repeated."
        )
    if manifest["status"] != RunStatus.FINISHED:
        raise InputError(f"{run} did not finish, so there is nothing to verify.")
    altered_results = _altered_files(DifferenceKind.RESULT, run, _recorded_results(manifest))
    request = _request_from_manifest(run, manifest)
    try:
        repeat = _repeat(run, manifest, request, draw, jobs)
    except LookwalkError as error:
        software = software_differences(manifest, installed_software())
        return [
            *(Difference(DifferenceKind.SOFTWARE, text) for text in software),
            *_altered_files(DifferenceKind.INPUT, Path(), input_hashes(manifest)),
            *altered_results,
            Difference(DifferenceKind.RESULT, f"it no longer runs: {error}"),
        ]
    print_progress(f"Repeated in {repeat}")
    return compare_runs(run, repeat) + altered_results


def _repeat(
    run: Path, manifest: Manifest, request: RunRequest, draw: DrawSweep, jobs: int | None
) -> Path:
    """The folder of a fresh execution of the same steps."""
    if manifest["kind"] != RunKind.SWEEP:
        return execute_run(configure_run(request), RunKind.VERIFICATION, jobs=jobs, force=True)
    axes = _as_raw_values(manifest["grid"], run)
    sweep = run_sweep(request, axes, draw, jobs=jobs, force=True)
    if sweep.failed_points:
        raise LookwalkError(sweep.failed_points[0]["error"])
    return sweep.folder


def _request_from_manifest(run: Path, manifest: Manifest) -> RunRequest:
    """From the manifest alone: the study file may have changed, or be gone."""
    study_name = study_folder_name(manifest["study"])
    study = Study(study_name, manifest.get("study_source", "demo"), values={}, grid={})
    is_in_place = run.parent.name == study.name and os.access(run.parent, os.W_OK)
    out = run.parents[1] if is_in_place else project_folder() / "outputs"

    records = {record["step"]: record for record in manifest["steps"].values()}
    notebooks = _find_notebooks(records)
    values = dict(manifest["parameters"])
    for step in records:
        for name, parameter in notebooks[step].declared.items():
            if parameter.type == "Path" and values.get(name):
                values[name] = _relocate(values[name], run)
    return RunRequest(notebooks, list(records), study, _as_raw_values(values, run), out)


def _as_raw_values(values: dict[str, Any], run: Path) -> dict[str, RawValue]:
    """A manifest's values, as if they had been given again."""
    return {name: RawValue(value, str(run / MANIFEST_FILE), run) for name, value in values.items()}


def _relocate(recorded: str, run: Path) -> str:
    """An input that may have moved with the run. Its hashes will show whether it is the same."""
    if Path(recorded).exists():
        return recorded
    parts = PureWindowsPath(recorded).parts  # which splits at either kind of slash
    roots = [*run.resolve().parents[:PARENTS_SEARCHED], Path.cwd()]
    for dropped in range(1, len(parts)):
        for root in roots:
            candidate = root.joinpath(*parts[dropped:])
            if candidate.exists():
                return str(candidate)
    return recorded


def _find_notebooks(records: dict[str, StepRecord]) -> dict[str, Notebook]:
    """The notebooks here, or those where the run found them, whichever are more like its own."""
    current_folder = notebook_folder()
    original_folder = Path(next(iter(records.values()))["notebook"]).parent
    # The original folder is first, so that it wins a tie.
    candidates = [load_notebooks(original_folder), load_notebooks(current_folder)]
    complete = [notebooks for notebooks in candidates if records.keys() <= notebooks.keys()]
    if not complete:
        raise InputError(
            f"The run's notebooks ({listing(records)}) are not all in {current_folder} or "
            f"{original_folder}. Verify it from its project's folder."
        )

    def identical_count(notebooks: dict[str, Notebook]) -> int:
        return sum(notebooks[step].sha256 == records[step]["notebook_sha256"] for step in records)

    return max(complete, key=identical_count)


def _recorded_results(manifest: Manifest) -> dict[str, str]:
    """The hash of each result, by its path within the run."""
    hashes = dict(manifest.get("results", {}))
    for folder, record in manifest["steps"].items():
        hashes |= {f"{folder}/{name}": sha for name, sha in data_hashes(record).items()}
    return hashes


def _altered_files(kind: DifferenceKind, base: Path, recorded: dict[str, str]) -> list[Difference]:
    """The files that no longer have their recorded hashes."""
    differences = []
    for name, recorded_hash in recorded.items():
        current_hash = hash_path(base / name)
        if current_hash != recorded_hash:
            change = "removed" if current_hash == MISSING else "changed"
            differences.append(Difference(kind, f"{name}: {change} since the run"))
    return differences
