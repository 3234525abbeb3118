"""What all stored formats share: a version, typed paths, and writes that are never half done."""

import contextlib
import json
import os
import time
import uuid
from pathlib import Path
from typing import Any

from lookwalk.errors import InputError

FORMAT_VERSIONS = {
    "additions": 1,
    "manifest": 1,
    "marker set": 1,
    "netcdf": 1,
    "persona": 1,
    "profiles": 1,
    "rules": 1,
    "scenario": 1,
    "scene": 1,
    "study": 1,
}
METRES_PER_UNIT = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}


def check_format(kind: str, version: object, source: Path) -> None:
    newest = FORMAT_VERSIONS[kind]
    if not str(version).isdecimal() or int(str(version)) < 1:
        raise InputError(f"{source}: format_version is {version!r}; {kind} files have {newest}.")
    if int(str(version)) > newest:
        raise InputError(
            f"{source}: format_version {version} was written by a newer lookwalk. "
            f"This one reads {kind} files up to version {newest}: upgrade it."
        )


def user_path(text: str | Path, base: Path) -> Path:
    """A path as someone typed it. A ~name that is nobody's home stays a plain name."""
    return (base / os.path.expanduser(text)).resolve()  # noqa: PTH111


def output_path(file: str | Path, suffix: str) -> Path:
    if (path := user_path(file, Path.cwd())).suffix.lower() != suffix:
        raise InputError(f"{path}: the name must end in {suffix}.")
    if not path.parent.is_dir():
        raise InputError(f"{path}: there is no folder {path.parent}.")
    return path


def write_atomically(path: Path, text: str) -> None:
    """Readers see the old file or the new one, even if the writer is killed."""
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}")
    try:
        draft.write_text(text, encoding="utf-8", newline="\n")
        _replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def _replace(draft: Path, path: Path) -> None:
    # Windows refuses for as long as another command is reading the old file.
    for _ in range(20):
        with contextlib.suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(0.05)
    draft.replace(path)


def write_json(path: Path, content: object) -> None:
    write_atomically(path, json.dumps(content, indent=1, allow_nan=False) + "\n")


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: cannot be opened ({error.strerror}).") from None
    except ValueError as error:
        raise InputError(f"{path}: not valid JSON ({error}).") from None
