"""Study files: a named set of parameter values."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lookwalk._core.bundled import bundled
from lookwalk._io import read_yaml, user_path
from lookwalk.errors import InputError, valid_choices

STUDY_FILE = "study.yaml"


@dataclass(frozen=True)
class Given:
    """A value as someone wrote it: where, and the folder that a relative path starts from."""

    value: Any
    place: str
    base: Path


@dataclass(frozen=True)
class Study:
    name: str
    source: str  # a built-in study's name, or a file's absolute path
    values: dict[str, Given]
    grid: dict[str, Given]


def load_study(study: str, base: Path, children: tuple[Path, ...] = ()) -> Study:
    built_in = {path.stem: path for path in sorted(bundled("data", "studies").glob("*.yaml"))}
    path = built_in.get(study) or user_path(study, base)
    if (path / STUDY_FILE).is_file():
        path /= STUDY_FILE
    if not path.is_file():
        hint = f" For a folder of recordings, use -p recordings {study}." if path.is_dir() else ""
        raise InputError(
            f"The study {study!r} is neither a YAML file nor a built-in study. "
            f"{valid_choices(study, built_in)}{hint}"
        )
    if path in children:
        raise InputError(f"{path}: it extends itself.")
    content = read_yaml(path, "study")
    parent, axes = content.pop("extends", ""), content.pop("grid", {}) or {}
    if not isinstance(axes, dict) or not all(isinstance(each, list) for each in axes.values()):
        raise InputError(f"{path}: grid holds lines of name: [value, value].")
    values, grid = (
        {name: Given(value, str(path), path.parent) for name, value in each.items()}
        for each in (content, axes)
    )
    if parent:
        inherited = load_study(str(parent), path.parent, (*children, path))
        kept = {name: axis for name, axis in inherited.grid.items() if name not in values}
        values, grid = inherited.values | values, kept | grid
    return Study(folder_name(path.stem), study if study in built_in else str(path), values, grid)


def folder_name(study: str) -> str:
    return re.sub(r"[^\w.-]+", "_", study).strip(".") or "study"
