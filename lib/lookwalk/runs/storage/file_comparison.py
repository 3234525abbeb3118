"""How two versions of one result file differ, beyond rounding."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lookwalk._io import read_json
from lookwalk.errors import listing
from lookwalk.runs.storage.result_files import read_dataset

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

# Far above rounding between machines, and far below any change of method.
RELATIVE_TOLERANCE = 1e-6
ABSOLUTE_TOLERANCE = 1e-9
MAX_NAMES_LISTED = 4


def compare_files(first: Path, second: Path) -> str:
    """Compare two results: CSV, netCDF and JSON by value, and anything else by its bytes.

    Parameters
    ----------
    first, second
        Two files of the same format.

    Returns
    -------
    str
        Which columns or variables differ, and by how much; empty if none does.
    """
    readers = {".csv": _table_columns, ".nc": _dataset_variables, ".json": _json_values}
    if first.suffix not in readers:
        return "" if first.read_bytes() == second.read_bytes() else "its content differs"
    read_arrays = readers[first.suffix]
    try:
        before, after = read_arrays(first), read_arrays(second)
    except (ValueError, OSError, RuntimeError) as error:
        return f"one of them cannot be read ({error})"
    if first.suffix == ".csv" and _row_count(before) != _row_count(after):
        return f"{_row_count(before)} rows, then {_row_count(after)}"
    changes = {name: _describe_change(before.get(name), after.get(name)) for name in before | after}
    changed = [f"{name} ({change})" for name, change in changes.items() if change]
    return listing(changed, most=MAX_NAMES_LISTED)


def _table_columns(path: Path) -> dict[str, Any]:
    """A CSV file's columns, by name."""
    import pandas as pd

    table = pd.read_csv(path, keep_default_na=False, na_values="")
    return {name: table[name].to_numpy() for name in table}


def _row_count(columns: dict[str, Any]) -> int:
    """The length of a table's columns."""
    return len(next(iter(columns.values())))


def _dataset_variables(path: Path) -> dict[str, Any]:
    """A netCDF file's variables and coordinates, by name."""
    return {str(name): array.values for name, array in read_dataset(path).variables.items()}


def _json_values(path: Path) -> dict[str, Any]:
    """A JSON file's scalars and lists of numbers, by dotted path."""

    def leaves(value: Any, dotted_path: str) -> Iterator[tuple[str, Any]]:
        if isinstance(value, list) and not all(isinstance(item, int | float) for item in value):
            value = dict(enumerate(value))
        if isinstance(value, dict):
            for key, child in value.items():
                yield from leaves(child, f"{dotted_path}.{key}")
        else:
            yield dotted_path.lstrip(".") or "value", [value]

    return dict(leaves(read_json(path), ""))


def _describe_change(before: "ArrayLike | None", after: "ArrayLike | None") -> str:
    """How many values differ, and by how much; empty if none does."""
    import numpy as np

    if before is None or after is None:
        return "added" if before is None else "removed"
    old, new = np.asarray(before), np.asarray(after)
    if old.shape != new.shape:
        return f"{old.size} values, then {new.size}"
    is_numeric = old.dtype.kind in "fiu" and new.dtype.kind in "fiu"
    if is_numeric:
        differs = ~np.isclose(old, new, RELATIVE_TOLERANCE, ABSOLUTE_TOLERANCE, equal_nan=True)
    else:
        differs = old.astype(str) != new.astype(str)
    if not differs.any():
        return ""
    description = f"{differs.sum()} of {differs.size}" if differs.size > 1 else "differs"
    if is_numeric:
        gaps = np.abs(old[differs] - new[differs].astype(float))
        if np.isfinite(gaps).any():
            description += f", by up to {np.nanmax(gaps):.3g}"
    return description
