"""A model's meshes, made once and kept in the user's cache folder."""

import contextlib
import hashlib
import importlib.metadata
import importlib.util
import json
import shutil
import subprocess
import sys
import tempfile
import uuid
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from lookwalk._core.cache import cache_folder
from lookwalk.errors import InputError, LookwalkError
from lookwalk.place.io.source import read_model

MESHER = Path(__file__).with_name("meshing.py")
MOST_KEPT = 30


def load_meshes(path: Path) -> tuple[np.ndarray, dict[str, Any]]:
    """All the triangles, and the facts that say whose they are."""
    content = read_model(path)
    if not importlib.util.find_spec("ifcopenshell"):
        raise LookwalkError(f"{path}: reading IFC needs an extra: pip install 'lookwalk[ifc]'")
    key = hashlib.sha256(content + MESHER.read_bytes())
    with contextlib.suppress(importlib.metadata.PackageNotFoundError):
        key.update(importlib.metadata.version("ifcopenshell").encode())
    kept = cache_folder("meshes") / f"{key.hexdigest()}.meshes"
    with contextlib.suppress(
        OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error
    ):
        return _read(kept)
    with tempfile.TemporaryDirectory() as folder:
        model, result = Path(folder, "model.ifc"), Path(folder, "model.meshes")
        model.write_bytes(content)
        done = subprocess.run(
            [sys.executable, "-P", MESHER, model, result], capture_output=True, errors="replace"
        )
        if done.returncode == 1:
            raise LookwalkError(f"ifcopenshell did not start: {done.stderr[-500:]}")
        if done.returncode:
            crash = "ifcopenshell crashed on it, so it is damaged or too large for this machine"
            said = done.stdout.splitlines()[-1:] if done.returncode == 2 else []
            raise InputError(f"{path}: {(said or [crash])[0]}.")
        with contextlib.suppress(OSError):  # with no cache, it is only slower
            _keep(result, kept)
        return _read(result)


def _read(path: Path) -> tuple[np.ndarray, dict[str, Any]]:
    with path.open("rb") as stream, np.load(stream) as stored:
        return stored["triangles"], json.loads(str(stored["facts"]))


def _keep(result: Path, kept: Path) -> None:
    kept.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(result, draft := kept.with_name(f"{uuid.uuid4().hex}.meshes"))
    draft.replace(kept)
    for old in sorted(kept.parent.iterdir(), key=lambda each: -each.stat().st_mtime)[MOST_KEPT:]:
        old.unlink()
