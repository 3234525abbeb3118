"""Which trials to study: one file, a list of them, or the public sets."""

import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
import pandas as pd

from lookwalk import datasets
from lookwalk._core.bundled import bundled
from lookwalk._io import find_layout, is_blank, normalize_name, parse_numbers, read_table, user_path
from lookwalk.body.io.trials import is_trial
from lookwalk.body.skeleton import HEIGHT_RANGE_M, MASS_RANGE_KG
from lookwalk.errors import InputError, require_choice, require_range, valid_choices, warn

FILES = ("file", "forces", "static", "moments")
MEASURES = {"mass_kg": MASS_RANGE_KG, "height_m": HEIGHT_RANGE_M}
COLUMNS = (*FILES, *MEASURES, "sex", "participant")
SEXES = {"": "", "f": "female", "female": "female", "m": "male", "male": "male"}


def list_trials(source: str | Path) -> pd.DataFrame:
    """A row for a C3D or TRC file, or for each row of a list, whose paths start from its folder.

    The columns are trial, dataset, file, forces, static, moments, mass_kg, height_m, sex and
    participant. What is left blank is empty or NaN.
    """
    path = user_path(source, Path.cwd())
    if path.is_dir():
        raise InputError(f"{path}: this is a folder. Give one trial, or a CSV that lists them.")
    rows = [_entry({"file": path.name}, path.parent)] if is_trial(path) else _read_list(path)
    return _table(rows, "own")


def public_trials(names: Iterable[str]) -> pd.DataFrame:
    """The same table for public data sets, which are downloaded once."""
    rows = _read_list(bundled("data", "public_trials.csv"), datasets.data_folder())
    table = _table(rows, [row["trial"].partition("/")[0] for row in rows])
    for name in (names := list(names)):
        require_choice("A motion data set", name, [*table["dataset"].unique(), "implant_jw"])
    for name in names:
        datasets.fetch(name)
    return table[table["dataset"].isin(names)].reset_index(drop=True)


def _table(rows: list[dict[str, Any]], dataset: str | list[str]) -> pd.DataFrame:
    table = pd.DataFrame(rows).assign(dataset=dataset)
    repeat = table.groupby("trial").cumcount()
    table["trial"] += np.where(repeat > 0, " (" + (repeat + 1).astype(str) + ")", "")
    return table[["trial", "dataset", *COLUMNS]]


def _headings(names: Sequence[str]) -> dict[str, int]:
    known = {normalize_name(name): name for name in COLUMNS}
    return {
        known[normalize_name(name)]: at
        for at, name in enumerate(names)
        if normalize_name(name) in known
    }


def _read_list(path: Path, base: Path | None = None) -> list[dict[str, Any]]:
    layout = find_layout(
        path,
        lambda names: len(found) if "file" in (found := _headings(names)) else 0,
        "file, forces, static, mass_kg, height_m and sex (trials takes a C3D file or such a list)",
    )
    columns = _headings(layout.names)
    for name in layout.names:
        hint = valid_choices(name.lower(), [each for each in COLUMNS if each not in columns])
        if name and not _headings([name]) and (hint.startswith("Did") or "weight" in name.lower()):
            warn(f"{path.name}: the column {name!r} is not used. {hint}")
    table = read_table(layout, columns.values(), strict=True)
    rows, problems = [], []
    for row, line in enumerate(table.lines):
        cells = {name: str(table.text[at][row]) for name, at in columns.items()}
        try:
            rows.append(_entry(cells, base or path.parent))
        except InputError as error:
            problems.append(f"{path}, line {line}: {error}")
    if problems:
        raise InputError("\n".join(problems))
    return rows


def _entry(cells: dict[str, str], base: Path) -> dict[str, Any]:
    cells = {name: "" if is_blank(x := cells.get(name, "")) else x for name in COLUMNS}
    if not cells["file"]:
        raise InputError("file must not be blank.")
    require_choice("sex", cells["sex"].casefold(), SEXES)
    files = {name: cells[name].replace("\\", "/") for name in FILES}
    file = PurePosixPath(unicodedata.normalize("NFC", files["file"]))
    trial = file.stem if file.is_absolute() or not file.name else str(file.with_suffix(""))
    entry: dict[str, Any] = {
        name: text and str(_locate(text, base)) for name, text in files.items()
    }
    for name, valid in MEASURES.items():
        text = cells[name].removesuffix(name.rpartition("_")[2]).strip()
        entry[name] = float(parse_numbers(np.array([text], "T"), "")[0])
        if text and np.isnan(entry[name]):
            raise InputError(f"{name} is {cells[name]!r}, which is not a number.")
        if text:
            require_range(name, entry[name], *valid)
    sex = SEXES[cells["sex"].casefold()]
    return entry | {"trial": trial, "sex": sex, "participant": cells["participant"]}


def _locate(text: str, base: Path) -> Path:
    """An accent may be composed in the list and not in the file's name, or the other way round."""
    paths = [user_path(unicodedata.normalize(form, text), base) for form in ("NFC", "NFD")]
    return next((path for path in paths if path.exists()), paths[0])
