"""Which trials to study: one file, a list of them, or the public data sets."""

import difflib
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import numpy as np
import pandas as pd

from lookwalk import datasets
from lookwalk._core.bundled import bundled
from lookwalk._io import normalize_name, user_path
from lookwalk._io.tables import find_layout, is_blank, parse_numbers, read_table
from lookwalk.body.io.motion_formats import is_trial
from lookwalk.body.skeleton import HEIGHT_RANGE_M, MASS_RANGE_KG
from lookwalk.errors import InputError, require_choice, require_range, valid_choices, warn

LIST_COLUMNS = ("file", "forces", "static", "moments", "mass_kg", "height_m", "sex", "participant")
SEX_SPELLINGS = {"": "", "f": "female", "female": "female", "m": "male", "male": "male"}
# It has no markers, so it has no rows in the list of public trials.
IMPLANT_ONLY_DATASET = "implant_jw"


class _ListedTrial(NamedTuple):
    """A checked row of a list, with its paths resolved. What is blank is empty or NaN."""

    trial: str
    file: str
    forces: str
    static: str
    moments: str
    mass_kg: float
    height_m: float
    sex: str
    participant: str


def list_trials(source: str | Path) -> pd.DataFrame:
    r"""Tabulate the user's trials. Their files are not opened yet.

    Parameters
    ----------
    source
        One C3D or TRC file, or a table that lists them, whose paths start from its own folder.

    Returns
    -------
    pandas.DataFrame
        A row for each trial, with the columns trial (a unique name), dataset, file, forces,
        static, moments, mass_kg, height_m, sex and participant. What is blank is empty or NaN.

    Raises
    ------
    InputError
        With every row that is wrong.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "trials.csv")
    ...     _ = path.write_text("file,mass_kg\nann/walk1.c3d,61\n")
    ...     list_trials(path)[["trial", "mass_kg"]]
           trial  mass_kg
    0  ann/walk1     61.0
    """
    path = user_path(source, Path.cwd())
    if path.is_dir():
        raise InputError(f"{path}: this is a folder. Give one trial, or a CSV that lists them.")
    if is_trial(path):
        trials = [_parse_row({"file": path.name}, path.parent)]
    else:
        trials = _read_list(path, path.parent)
    return _tabulate(trials, "own")


def public_trials(names: Iterable[str]) -> pd.DataFrame:
    """Tabulate the trials of public data sets, which are downloaded on first use.

    Parameters
    ----------
    names
        The data sets, such as "biomechzoo" and "opencap".

    Returns
    -------
    pandas.DataFrame
        As from `list_trials`.

    Examples
    --------
    ::

        public_trials(["gait2354"])["trial"].tolist()
    """
    names = list(names)
    trials = _read_list(bundled("data", "public_trials.csv"), datasets.data_folder())
    table = _tabulate(trials, [listed.trial.partition("/")[0] for listed in trials])
    for name in names:
        require_choice(
            "A motion data set", name, [*table["dataset"].unique(), IMPLANT_ONLY_DATASET]
        )
    for name in names:
        datasets.fetch(name)
    return table[table["dataset"].isin(names)].reset_index(drop=True)


def _tabulate(trials: list[_ListedTrial], dataset: str | list[str]) -> pd.DataFrame:
    """The table of trials, in which a name that recurs is numbered."""
    table = pd.DataFrame(trials).assign(dataset=dataset)
    occurrence = table.groupby("trial").cumcount() + 1
    table["trial"] += np.where(occurrence > 1, " (" + occurrence.astype(str) + ")", "")
    return table[["trial", "dataset", *LIST_COLUMNS]]


def _read_list(path: Path, folder: Path) -> list[_ListedTrial]:
    """Every row of a list, whose paths start from `folder`."""
    layout = find_layout(
        path,
        _header_score,
        "file, forces, static, mass_kg, height_m and sex (trials takes a C3D file or such a list)",
    )
    _warn_of_misspelt_columns(layout.names, path)
    positions = _column_positions(layout.names)
    table = read_table(layout, positions.values(), strict=True)
    trials = []
    errors = []
    for row, line in enumerate(table.lines):
        cells = {column: str(table.text[position][row]) for column, position in positions.items()}
        try:
            trials.append(_parse_row(cells, folder))
        except InputError as error:
            errors.append(f"{path}, line {line}: {error}")
    if errors:
        raise InputError("\n".join(errors))
    return trials


def _column_positions(header: Sequence[str]) -> dict[str, int]:
    """Where each of our columns is in a header, whatever its case and punctuation."""
    columns = {normalize_name(column): column for column in LIST_COLUMNS}
    return {
        columns[name]: position
        for position, name in enumerate(map(normalize_name, header))
        if name in columns
    }


def _header_score(header: Sequence[str]) -> int:
    """How many of our columns a line names, provided that `file` is among them."""
    positions = _column_positions(header)
    return len(positions) if "file" in positions else 0


def _warn_of_misspelt_columns(header: Sequence[str], path: Path) -> None:
    """Other columns are the user's own business, unless they look meant for one of ours."""
    present = _column_positions(header)
    absent = [column for column in LIST_COLUMNS if column not in present]
    for name in header:
        if not name or _column_positions([name]):
            continue
        if difflib.get_close_matches(name.lower(), absent) or "weight" in name.lower():
            hint = valid_choices(name.lower(), absent)
            warn(f"{path.name}: the column {name!r} is not used. {hint}")


def _parse_row(row: dict[str, str], folder: Path) -> _ListedTrial:
    """Check and convert one row's cells."""
    cells = dict.fromkeys(LIST_COLUMNS, "")
    cells |= {column: cell for column, cell in row.items() if not is_blank(cell)}
    if not cells["file"]:
        raise InputError("file must not be blank.")
    sex = cells["sex"].casefold()
    require_choice("sex", sex, SEX_SPELLINGS)
    return _ListedTrial(
        trial=_trial_name(cells["file"]),
        file=_locate(cells["file"], folder),
        forces=_locate(cells["forces"], folder),
        static=_locate(cells["static"], folder),
        moments=_locate(cells["moments"], folder),
        mass_kg=_parse_measure("mass_kg", cells["mass_kg"], "kg", MASS_RANGE_KG),
        height_m=_parse_measure("height_m", cells["height_m"], "m", HEIGHT_RANGE_M),
        sex=SEX_SPELLINGS[sex],
        participant=cells["participant"],
    )


def _trial_name(cell: str) -> str:
    """A relative path without its suffix, or the stem of an absolute one."""
    file = PurePosixPath(unicodedata.normalize("NFC", cell.replace("\\", "/")))
    return file.stem if file.is_absolute() or not file.name else str(file.with_suffix(""))


def _locate(cell: str, folder: Path) -> str:
    """The file that a cell names, whether the list or the disk composes its accents."""
    if not cell:
        return ""
    spellings = [unicodedata.normalize(form, cell.replace("\\", "/")) for form in ("NFC", "NFD")]
    paths = [user_path(spelling, folder) for spelling in spellings]
    return str(next((path for path in paths if path.exists()), paths[0]))


def _parse_measure(column: str, cell: str, unit: str, valid_range: tuple[float, float]) -> float:
    """A mass or a height, which may be followed by its unit; NaN if it is blank."""
    text = cell.removesuffix(unit).strip()
    if not text:
        return np.nan
    value = float(parse_numbers(np.array([text], "T"), "")[0])
    if np.isnan(value):
        raise InputError(f"{column} is {cell!r}, which is not a number.")
    require_range(column, value, *valid_range)
    return value
