"""How two runs, or two versions of one result, differ."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from lookwalk._io import read_json
from lookwalk.errors import listing
from lookwalk.runs import results
from lookwalk.runs.fingerprints import hash_files, software_differences
from lookwalk.runs.folders import MANIFEST, read_manifest
from lookwalk.runs.step import CONTENTS

if TYPE_CHECKING:
    import numpy as np

# Far above rounding between machines, and far below any change of method.
RELATIVE, ABSOLUTE = 1e-6, 1e-9
FIGURES = (".png", ".svg", ".html", ".bcf", ".gif", ".glb", ".gltf", ".vrm")


class Difference(NamedTuple):
    kind: str  # parameter, software, notebook, input, result, figure or wording
    text: str


def compare_runs(first: Path, second: Path) -> list[Difference]:
    one, other = read_manifest(first), read_manifest(second)
    return [
        *_parameters(one, other),
        *(Difference("software", text) for text in software_differences(one, other)),
        *_notebooks(one, other),
        *_inputs(one, other),
        *_results(first, second),
    ]


def stored_results(run: Path) -> dict[str, str]:
    """Hashes of what is in a run now, without the pages and records that hold clock times."""
    files = hash_files(run)
    pages = {name for name in files if name.endswith(".ipynb")}
    pages |= {f"{name.removesuffix('.ipynb')}.html" for name in pages} | {MANIFEST, "report.html"}
    return {name: content for name, content in files.items() if name not in pages}


def compare_files(first: Path, second: Path) -> str:
    """What differs between two results beyond rounding; empty if nothing does."""
    readers = {".csv": _table_columns, ".nc": _dataset_variables, ".json": _json_leaves}
    if first.suffix not in readers:
        return "" if first.read_bytes() == second.read_bytes() else "its content differs"
    try:
        one, other = readers[first.suffix](first), readers[first.suffix](second)
    except (ValueError, OSError, RuntimeError) as error:
        return f"one of them cannot be read ({error})"
    if first.suffix == ".csv":
        rows = [len(next(iter(each.values()))) for each in (one, other)]
        if rows[0] != rows[1]:
            return f"{rows[0]} rows, then {rows[1]}"
    found = (
        f"{name} ({change})"
        for name in one | other
        if (change := _change(one.get(name), other.get(name)))
    )
    return listing(found, most=4)


def _parameters(one: dict[str, Any], other: dict[str, Any]) -> Iterator[Difference]:
    before, after = (each["parameters"] | each.get("grid", {}) for each in (one, other))
    # A parameter that only one run has belongs to a step that only one run has.
    for name in (name for name in before if name in after and before[name] != after[name]):
        yield Difference("parameter", f"{name}: {before[name]!r}, then {after[name]!r}")


def _notebooks(one: dict[str, Any], other: dict[str, Any]) -> Iterator[Difference]:
    before, after = (
        {
            record["step"]: record["notebook_sha256"]
            for record in each["steps"].values()
            if "key" in record
        }
        for each in (one, other)
    )
    for step in sorted(before.keys() & after.keys()):
        if before[step] != after[step]:
            yield Difference("notebook", f"{step}: its cells differ")


def all_inputs(manifest: dict[str, Any]) -> dict[str, str]:
    steps = manifest["steps"].values()
    return {name: content for step in steps for name, content in step.get("inputs", {}).items()}


def _inputs(one: dict[str, Any], other: dict[str, Any]) -> Iterator[Difference]:
    """By content, so that the same files in another place are no difference."""
    before, after = all_inputs(one), all_inputs(other)
    old, new = set(before.values()), set(after.values())
    for name in sorted(before | after):
        if name in before and name in after:
            if before[name] != after[name]:
                yield Difference("input", f"{name}: its content differs")
        elif name in before and before[name] not in new:
            yield Difference("input", f"{name}: read only by the first")
        elif name in after and after[name] not in old:
            yield Difference("input", f"{name}: read only by the second")


def _results(first: Path, second: Path) -> Iterator[Difference]:
    before, after = stored_results(first), stored_results(second)
    lone: dict[str, None] = {}
    for name in sorted(before | after):
        if name not in before or name not in after:
            which, other = ("first", second) if name in before else ("second", first)
            shown = name if (other / name).parent.is_dir() else Path(name).parent.as_posix()
            lone[f"{shown}: only in the {which}"] = None
        elif before[name] == after[name]:
            continue
        elif name.endswith(FIGURES):
            yield Difference("figure", name)
        elif Path(name).name == CONTENTS:
            yield Difference("wording", f"{Path(name).parent.as_posix()}: its findings or captions")
        elif change := compare_files(first / name, second / name):
            yield Difference("result", f"{name}: {change}")
    yield from (Difference("result", text) for text in lone)


def _table_columns(path: Path) -> dict[str, Any]:
    import pandas as pd

    table = pd.read_csv(path, keep_default_na=False, na_values="")
    return {name: table[name].to_numpy() for name in table}


def _dataset_variables(path: Path) -> dict[str, Any]:
    return {str(name): each.values for name, each in results.read_dataset(path).variables.items()}


def _json_leaves(path: Path) -> dict[str, Any]:
    def leaves(value: Any, place: str) -> Iterator[tuple[str, Any]]:
        if isinstance(value, list) and not all(isinstance(x, int | float) for x in value):
            value = dict(enumerate(value))
        if not isinstance(value, dict):
            yield place.lstrip(".") or "value", [value]
            return
        for key, item in value.items():
            yield from leaves(item, f"{place}.{key}")

    return dict(leaves(read_json(path), ""))


def _change(before: "np.ndarray | None", after: "np.ndarray | None") -> str:
    import numpy as np

    if before is None or after is None:
        return "added" if before is None else "removed"
    before, after = np.asarray(before), np.asarray(after)
    if before.shape != after.shape:
        return f"{before.size} values, then {after.size}"
    is_numeric = before.dtype.kind in "fiu" and after.dtype.kind in "fiu"
    if is_numeric:
        differs = ~np.isclose(before, after, RELATIVE, ABSOLUTE, equal_nan=True)
    else:
        differs = before.astype(str) != after.astype(str)
    if not differs.any():
        return ""
    count = f"{differs.sum()} of {differs.size}" if differs.size > 1 else "differs"
    if (
        is_numeric
        and np.isfinite(gaps := np.abs(before[differs] - after[differs].astype(float))).any()
    ):
        return f"{count}, by up to {np.nanmax(gaps):.3g}"
    return count
