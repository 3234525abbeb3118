"""Which trials to study: one file, a list of them, or the public data sets."""

import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
import pandas as pd

from lookwalk import datasets
from lookwalk._core.bundled import bundled
from lookwalk._io import find_columns, match_columns, normalize_name, unify_names, user_path
from lookwalk._io.tables import find_layout, is_blank, parse_numbers, read_table
from lookwalk.body.force_plates.body_mass import KG_PER_POUND
from lookwalk.body.io.motion_formats import is_trial
from lookwalk.body.io.reference_moments import KNEE_SIGNS
from lookwalk.body.skeleton import HEIGHT_RANGE_M, MASS_RANGE_KG
from lookwalk.errors import InputError, listing, require_choice, require_range, warn

# The units that a heading may state, each with its size in the column's own unit.
MASS_UNITS = {"kg": 1.0, "lb": KG_PER_POUND, "lbs": KG_PER_POUND}
HEIGHT_UNITS = {"cm": 0.01, "mm": 0.001, "m": 1.0}
MASS_WORDS = ("mass", "weight", "body mass", "body weight")
LOAD_WORDS = ("load", "load mass", "load weight", "carried load", "added mass", "added weight")
HEIGHT_WORDS = ("height", "body height", "stature")
# Our columns, each with the other headings that mean it. Case and punctuation do not count.
LIST_COLUMNS = {
    "file": ["file name", "path", "file path", "trial file", "marker file", "c3d", "trc"],
    "forces": ["force", "force file", "forces file", "grf", "grf file", "mot"],
    "static": ["static file", "static trial", "calibration", "standing trial"],
    "moments": ["moments file", "inverse dynamics", "sto"],
    "mass_kg": [f"{word} {unit}" for word in MASS_WORDS for unit in MASS_UNITS],
    "height_m": [f"{word} {unit}" for word in HEIGHT_WORDS for unit in ["", *HEIGHT_UNITS]],
    "sex": ["gender"],
    "participant": [
        f"{word} {suffix}"
        for word in ("participant", "subject", "subj", "patient", "person")
        for suffix in ("", "id", "code", "name", "number", "no")
    ],
    "marker_set": ["marker set file"],
    "condition": ["cond"],
    "knee_positive": [],
    "load_kg": [f"{word} {unit}" for word in LOAD_WORDS for unit in MASS_UNITS],
}
# The columns of numbers, each with its units and its valid range.
MEASURES = {
    "mass_kg": (MASS_UNITS, MASS_RANGE_KG),
    "height_m": (HEIGHT_UNITS, HEIGHT_RANGE_M),
    "load_kg": (MASS_UNITS, (-MASS_RANGE_KG[1], MASS_RANGE_KG[1])),
}
FILE_COLUMNS = ("file", "forces", "static", "moments", "marker_set")
# A heading with one of these words was meant for a column. "weight" alone states no unit.
TELLTALES = {"weight": "mass_kg", "mass": "mass_kg", "grf": "forces", "force": "forces"}
TELLTALES |= {"static": "static", "marker set": "marker_set", "subj": "participant"}
TELLTALES |= {"participant": "participant"}
# Words of the notebook's parameters, which hold for all trials.
PARAMETER_WORDS = ("cutoff", "markergap", "twojointcost")
SEX_SPELLINGS = {"": "", "f": "female", "female": "female", "m": "male", "male": "male"}
OWN_DATASET = "own"
# What starts the name of a user's column that is called like one of the results.
CARRIED_PREFIX = "listed_"
# They have no markers, so they have no rows in the list of public trials.
DATASETS_WITHOUT_TRIALS = ("implant_jw", "norms")


def list_trials(source: str | Path, *, marker_set: str | Path = "") -> pd.DataFrame:
    r"""Tabulate the user's trials. Their files are not opened yet.

    Parameters
    ----------
    source
        One C3D or TRC file, or a table that lists them, whose paths start from its own folder.
    marker_set
        The marker set of the rows that name none.

    Returns
    -------
    pandas.DataFrame
        A row for each trial, with the columns trial (a unique name), dataset, file, forces,
        static, moments, mass_kg, height_m, sex, participant, marker_set, condition, knee_positive
        and load_kg, and then the list's other columns as text. What is blank is empty or NaN. A
        mass, height or sex that only some of a participant's rows state holds for the rest, if
        they agree on it.

    Raises
    ------
    InputError
        With every row that is wrong, or for a column that looks meant to be one of ours.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "trials.csv")
    ...     _ = path.write_text("file,Weight (kg),shoes\nann/walk1.c3d,61,none\n")
    ...     list_trials(path)[["trial", "mass_kg", "shoes"]]
           trial  mass_kg shoes
    0  ann/walk1     61.0  none
    """
    path = user_path(source, Path.cwd())
    if path.is_dir():
        raise InputError(f"{path}: this is a folder. Give one trial, or a CSV that lists them.")
    if is_trial(path):
        table = _tabulate([_parse_row({"file": path.name}, {}, path.parent)])
    else:
        table = _read_list(path, path.parent)
    if marker_set:
        default = str(user_path(marker_set, Path.cwd()))
        if not table["marker_set"].isin(["", default]).any():
            raise InputError(
                f"{path}: every row names its own marker set, so the parameter marker_set "
                f"({marker_set}) would not be used. Leave it empty, or blank the rows that need it."
            )
        table["marker_set"] = table["marker_set"].replace("", default)
    return _with_unique_names(table)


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
    table = _read_list(bundled("data", "public_trials.csv"), datasets.data_folder())
    table["dataset"] = table["trial"].str.partition("/")[0]
    known = [*table["dataset"].unique(), *DATASETS_WITHOUT_TRIALS]
    for name in names:
        require_choice("A motion data set", name, known)
    for name in names:
        datasets.fetch(name)
    return table[table["dataset"].isin(names)].reset_index(drop=True)


def select_trials(
    trials: str | Path, motion_datasets: Iterable[str], marker_set: str | Path = ""
) -> pd.DataFrame:
    """Tabulate all the trials that a run asks for: the public ones, and then the user's.

    Parameters
    ----------
    trials
        As for `list_trials`, or empty.
    motion_datasets
        As for `public_trials`.
    marker_set
        As for `list_trials`. It does not apply to the public trials.

    Returns
    -------
    pandas.DataFrame
        As from `list_trials`. It may have no rows.

    Examples
    --------
    >>> len(select_trials("", []))
    0
    """
    if marker_set and not trials:
        raise InputError("marker_set names the markers of your own trials, so set trials too.")
    own = [list_trials(trials, marker_set=marker_set)] if trials else []
    table = pd.concat([public_trials(motion_datasets), *own], ignore_index=True)
    carried = table.columns.difference(["trial", "dataset", *LIST_COLUMNS])
    return _with_unique_names(table.fillna(dict.fromkeys(carried, "")))


def _tabulate(rows: list[dict[str, Any]]) -> pd.DataFrame:
    """The table of some of the user's trials."""
    table = pd.DataFrame(rows)
    table.insert(1, "dataset", OWN_DATASET)
    return table


def _with_unique_names(table: pd.DataFrame) -> pd.DataFrame:
    """Number the names that recur. A spreadsheet's look-up is blind to case, and so is this."""
    names: dict[str, str] = {}
    for name in table["trial"]:
        unique, occurrence = name, 1
        while unique.casefold() in names:
            occurrence += 1
            unique = f"{name} ({occurrence})"
        names[unique.casefold()] = unique
    return table.assign(trial=pd.Series(list(names.values()), table.index, str))


def _read_list(path: Path, folder: Path) -> pd.DataFrame:
    """Every row of a list, whose paths start from `folder`."""
    layout = find_layout(
        path,
        _header_score,
        "file, forces, static, mass_kg, height_m and sex (trials takes a C3D file or such a list)",
    )
    _refuse_parameters(layout.names, path)
    columns = match_columns(layout.names, LIST_COLUMNS, path, TELLTALES)
    headings = {column: layout.names[position] for column, position in columns.ours.items()}
    cells = read_table(layout, range(len(layout.names)), strict=True)
    rows = []
    errors = []
    for row, line in enumerate(cells.lines):
        ours = {column: str(cells.text[position][row]) for column, position in columns.ours.items()}
        try:
            rows.append(_parse_row(ours, headings, folder))
        except InputError as error:
            errors.append(f"{path}, line {line}: {error}")
    if errors:
        raise InputError("\n".join(errors))
    table = _tabulate(rows)
    for column in ("participant", "condition"):
        table[column] = table[column].map(unify_names(table[column], column))
    _warn_of_repeats(table, cells.lines, path)
    for heading, position in columns.others.items():
        if layout.names[position].strip() or any(cells.text[position]):
            name = CARRIED_PREFIX + heading if heading in table else heading
            table[name] = cells.text[position].tolist()
    return _share_within_participants(table, path)


def _header_score(header: Sequence[str]) -> int:
    """How many of our columns a line names, provided that `file` is among them."""
    positions = find_columns(header, LIST_COLUMNS)
    return len(positions) if "file" in positions else 0


def _refuse_parameters(header: Sequence[str], path: Path) -> None:
    """A column of cut-offs would be carried as a note, though it was meant to be obeyed."""
    for heading in header:
        if any(word in normalize_name(heading) for word in PARAMETER_WORDS):
            raise InputError(
                f"{path}: the column {heading!r} cannot be used, since all trials are analysed "
                "alike. Remove it, and set marker_cutoff_hz, force_cutoff_hz, marker_gap_s or "
                "two_joint_cost with -p."
            )


def _warn_of_repeats(table: pd.DataFrame, lines: np.ndarray, path: Path) -> None:
    """Rows that differ in nothing but case weigh double in their participant's means."""
    spelt_alike = table.map(lambda cell: str(cell).casefold())
    repeats = lines[spelt_alike.duplicated().to_numpy()]
    if repeats.size:
        warn(f"{path.name}: line {listing(repeats)} repeats an earlier trial, which counts twice.")


def _share_within_participants(table: pd.DataFrame, path: Path) -> pd.DataFrame:
    """Fill a participant's blank mass, height and sex from their other rows."""
    named = table[table["participant"] != ""]
    stated = named.assign(sex=named["sex"].mask(named["sex"] == ""))
    sexes = stated.groupby("participant")["sex"].nunique()
    if (sexes > 1).any():
        names = listing(sexes.index[sexes > 1])
        raise InputError(f"{path}: the rows of the participant {names} differ in sex.")
    for column in ("mass_kg", "height_m", "sex"):
        # A mass may change from one condition to the next.
        for keys in (["participant", "condition"], ["participant"]):
            groups = stated.groupby(keys)[column]
            agreed = groups.transform("first").where(groups.transform("nunique") == 1)
            stated[column] = stated[column].where(stated[column].notna(), agreed)
        filled = stated[column].dropna()
        table.loc[filled.index, column] = filled
    return table


def _parse_row(row: dict[str, str], headings: dict[str, str], folder: Path) -> dict[str, Any]:
    """Check and convert the cells of one row, by our names for their columns."""
    cells = dict.fromkeys(LIST_COLUMNS, "")
    cells |= {column: cell for column, cell in row.items() if not is_blank(cell)}
    # "none" is a blank anywhere else.
    cells["condition"] = row.get("condition", "")
    if not cells["file"]:
        raise InputError("file must not be blank.")
    sex = normalize_name(cells["sex"])
    require_choice("sex", sex, SEX_SPELLINGS)
    cells["knee_positive"] = cells["knee_positive"].casefold()
    require_choice("knee_positive", cells["knee_positive"], ["", *KNEE_SIGNS])
    if cells["knee_positive"] and not cells["moments"]:
        raise InputError("knee_positive is about the file in moments, which is blank.")
    measures = {
        column: _parse_measure(column, cells[column], headings.get(column, column), units, limits)
        for column, (units, limits) in MEASURES.items()
    }
    files = {column: _locate(cells[column], folder) for column in FILE_COLUMNS}
    shipped_sets = {file.stem: file for file in bundled("data", "marker_sets").glob("*.yaml")}
    files["marker_set"] = str(shipped_sets.get(cells["marker_set"], files["marker_set"]))
    return (
        {"trial": _trial_name(cells["file"])}
        | cells
        | files
        | measures
        | {"sex": SEX_SPELLINGS[sex]}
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


def _parse_measure(
    column: str, cell: str, heading: str, units: dict[str, float], valid_range: tuple[float, float]
) -> float:
    """A mass or a height in the unit that follows it, or else its heading's; NaN if it is blank."""
    if not cell:
        return np.nan
    text = cell.lower()
    in_cell = [unit for unit in units if text.endswith(unit)]
    in_heading = [unit for unit in units if normalize_name(heading).endswith(unit)]
    unit = next(iter(in_cell + in_heading), "")
    number = float(parse_numbers(np.array([text.removesuffix(unit).strip()], "T"), "")[0])
    if np.isnan(number):
        raise InputError(f"{column} is {cell!r}, which is not a number.")
    value = number * units.get(unit, 1.0)
    require_range(column, value, *valid_range)
    return value
