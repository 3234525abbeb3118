"""Hashes of everything that a result depends on."""

import hashlib
import json
import platform
import re
from importlib import metadata
from pathlib import Path
from typing import Any

from lookwalk import __version__
from lookwalk._core.bundled import PACKAGE

MISSING = "missing"


def digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def hash_path(path: Path) -> str:
    """The SHA-256 of a file's bytes, or of the names in a folder."""
    try:
        if path.is_dir():
            names = (each.name for each in path.iterdir())
            return digest(
                sorted(name for name in names if not name.startswith((".", "__pycache__")))
            )
        if not path.is_file():
            return MISSING
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return MISSING


def hash_files(folder: Path) -> dict[str, str]:
    """The hash of each file below a folder, by relative name."""
    names = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return {
        name.as_posix(): hash_path(folder / name)
        for name in names
        if not any(
            part.startswith(".") or part in ("__pycache__", "_bundled") for part in name.parts
        )
    }


def environment() -> dict[str, Any]:
    """The versions of the code and of every installed package."""
    packages: dict[str, str] = {}
    for each in metadata.distributions():
        about = each.metadata
        packages.setdefault(str(about["Name"]).lower().replace("_", "-"), about["Version"])
    return {
        "code": {
            "version": __version__,
            "library_sha256": digest(hash_files(PACKAGE)),
        },
        "python": platform.python_version(),
        "packages": dict(sorted(packages.items())),
    }


def software_differences(
    one: dict[str, Any], other: dict[str, Any], *, required_only: bool = False
) -> list[str]:
    """How two results of `environment` differ; if asked, only in what lookwalk itself requires."""

    def versions(software: dict[str, Any]) -> dict[str, str]:
        code = software["code"]
        library = f"{code['version']} with source {code['library_sha256'][:8]}"
        return software["packages"] | {"lookwalk": library, "python": software["python"]}

    before, after = versions(one), versions(other)
    names = before.keys() | after.keys()
    if required_only:
        requirements = [each for each in metadata.requires("lookwalk") or [] if "extra" not in each]
        names &= {"lookwalk", "python", *(re.split(r"[^\w-]", each)[0] for each in requirements)}
    return [
        f"{name}: {before.get(name, 'absent')}, then {after.get(name, 'absent')}"
        for name in sorted(names)
        if before.get(name) != after.get(name)
    ]
