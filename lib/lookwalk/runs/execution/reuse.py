"""Copy a step from an earlier run, if nothing that it depends on has changed."""

import shutil
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lookwalk._core.ledger import destination, hash_path, watched_state
from lookwalk.errors import InputError
from lookwalk.runs.fingerprints import hash_files
from lookwalk.runs.storage.run_folder import (
    MANIFEST_FILE,
    StepRecord,
    StepStatus,
    has_succeeded,
    read_manifest,
)


class EarlierStep(NamedTuple):
    """A step that succeeded in an earlier run.

    Attributes
    ----------
    folder
        Its results.
    record
        Its entry in that run's manifest.
    """

    folder: Path
    record: StepRecord


def find_earlier_steps(study_folder: Path) -> dict[str, list[EarlierStep]]:
    """Collect the steps that succeeded in a study's runs, even in failed or killed ones.

    Parameters
    ----------
    study_folder
        The folder that holds the runs.

    Returns
    -------
    dict
        For each step key, the steps that have it, newest first.
    """
    steps: dict[str, list[EarlierStep]] = {}
    for manifest_path in sorted(study_folder.glob(f"*/{MANIFEST_FILE}"), reverse=True):
        run = manifest_path.parent
        try:
            for folder, record in read_manifest(run)["steps"].items():
                if has_succeeded(record):
                    steps.setdefault(record["key"], []).append(EarlierStep(run / folder, record))
        except (InputError, KeyError, TypeError, AttributeError):
            continue  # a damaged or newer run offers nothing to reuse
    return steps


def reuse_step(candidates: list[EarlierStep], target: Path) -> StepRecord | None:
    """Copy the first candidate whose inputs and results are still as recorded.

    Parameters
    ----------
    candidates
        Earlier steps with the right key.
    target
        The step's folder in the new run.

    Returns
    -------
    dict or None
        The step's new record, or None if it must be executed.
    """
    # The cheap checks come first, and no file is hashed twice.
    state_now: dict[str, Callable[[Path], str]] = {
        "lookups": destination,
        "watched": watched_state,
        "inputs": cache(hash_path),
    }
    for candidate in candidates:
        is_current = all(
            state_of(Path(name)) == recorded
            for part, state_of in state_now.items()
            for name, recorded in candidate.record[part].items()
        )
        if is_current and _copy_results(candidate, target):
            reused = {"status": StepStatus.REUSED, "reused_from": str(candidate.folder)}
            return candidate.record | reused
    return None


def _copy_results(step: EarlierStep, target: Path) -> bool:
    """Whether the results were copied intact. If not, nothing is left behind."""
    results = step.record["results"]
    # A manifest may have come from someone else, and must not name a file elsewhere.
    if not all((target / name).resolve().is_relative_to(target.resolve()) for name in results):
        return False
    try:
        for name in results:
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(step.folder / name, target / name)
        # The copy is what gets checked, since the source could change meanwhile.
        if hash_files(target) == results:
            return True
    except OSError:
        pass
    shutil.rmtree(target, ignore_errors=True)
    return False
