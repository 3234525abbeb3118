"""Run folders: making one, its manifest, `latest`, and reusing steps of earlier ones."""

import datetime
import platform
import shutil
import uuid
from pathlib import Path
from typing import Any

from lookwalk._io import (
    FORMAT_VERSIONS,
    check_format,
    read_json,
    user_path,
    write_atomically,
    write_json,
)
from lookwalk.errors import InputError
from lookwalk.runs.fingerprints import digest, environment, hash_files, hash_path
from lookwalk.runs.plans import Plan

MANIFEST = "manifest.json"
REQUIRED = ("kind", "status", "study", "parameters", "steps", "code", "python", "packages")
DONE = ("executed", "reused")


def start_run(plan: Plan, kind: str) -> tuple[Path, dict[str, Any]]:
    """A new folder, which no other run can share, and its manifest."""
    now = datetime.datetime.now(datetime.UTC)
    name = f"{now:%Y%m%dT%H%M%SZ}-{digest([plan.parameters, uuid.uuid4().hex])[:8]}"
    folder = plan.out / plan.study.name / name
    try:
        folder.mkdir(parents=True)
    except OSError as error:
        raise InputError(f"Results cannot be written to {plan.out} ({error.strerror}).") from None
    manifest = {
        "format_version": FORMAT_VERSIONS["manifest"],
        "kind": kind,
        "status": "running",
        "study": plan.study.name,
        "study_source": plan.study.source,
        "started": now.isoformat(timespec="seconds"),
        "seed": plan.parameters["seed"],
        "parameters": plan.parameters,
        "steps": {},
        "platform": platform.platform(),
        **environment(),
    }
    write_json(folder / MANIFEST, manifest)
    return folder, manifest


def read_manifest(run: Path) -> dict[str, Any]:
    manifest = read_json(run / MANIFEST)
    version = manifest.get("format_version") if isinstance(manifest, dict) else None
    check_format("manifest", version, run / MANIFEST)
    if missing := [name for name in REQUIRED if name not in manifest]:
        raise InputError(f"{run / MANIFEST} is damaged: it has no {', '.join(missing)}.")
    return manifest


def find_run(given: Path) -> Path:
    """A run folder, from itself, a file in it, its study's folder or that folder's `latest`."""
    path = user_path(given, Path.cwd())
    folder = path.parent if path.is_file() else path
    if (folder / "latest").is_file() and not (folder / MANIFEST).is_file():
        folder /= Path((folder / "latest").read_text(encoding="utf-8").strip()).name
    if not (folder / MANIFEST).is_file():
        raise InputError(
            f"{given} is not a run: there is no {MANIFEST} in {folder}. "
            "Give a run's folder, or outputs/<study>/latest."
        )
    return folder


def mark_latest(run: Path) -> None:
    write_atomically(run.parent / "latest", f"{run.name}\n")


def earlier_steps(study_folder: Path) -> dict[str, list[tuple[Path, dict[str, Any]]]]:
    """The finished steps of earlier runs, failed ones too, by key and newest first."""
    steps: dict[str, list[tuple[Path, dict[str, Any]]]] = {}
    for path in sorted(study_folder.glob(f"*/{MANIFEST}"), reverse=True):
        try:
            for name, record in read_manifest(path.parent)["steps"].items():
                if record["status"] in DONE:
                    steps.setdefault(record["key"], []).append((path.parent / name, record))
        except (InputError, KeyError, TypeError, AttributeError):
            continue  # a damaged or newer run offers nothing to reuse
    return steps


def reuse(candidates: list[tuple[Path, dict[str, Any]]], target: Path) -> dict[str, Any] | None:
    """Copy the first candidate whose inputs and results are still as recorded; give its record."""
    hashes: dict[str, str] = {}

    def is_unchanged(name: str, recorded: str) -> bool:
        if name not in hashes:
            hashes[name] = hash_path(Path(name))
        return hashes[name] == recorded

    for source, record in candidates:
        if not all(is_unchanged(*each) for each in record["inputs"].items()):
            continue
        if not all(
            (target / name).resolve().is_relative_to(target.resolve()) for name in record["results"]
        ):
            continue
        try:
            for name in record["results"]:
                (target / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source / name, target / name)
            # The copy is what gets checked, since the source could change meanwhile.
            if hash_files(target) == record["results"]:
                return record | {"status": "reused", "reused_from": str(source)}
        except OSError:
            pass
        shutil.rmtree(target, ignore_errors=True)
    return None
