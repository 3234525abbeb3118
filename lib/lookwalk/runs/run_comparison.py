"""How two runs differ: in parameters, software, notebooks, inputs and results."""

from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from lookwalk.runs.fingerprints import hash_files, software_differences
from lookwalk.runs.storage.file_comparison import compare_files
from lookwalk.runs.storage.result_files import CONTENTS_FILE
from lookwalk.runs.storage.run_folder import MANIFEST_FILE, REPORT_FILE, Manifest, read_manifest

# Their bytes vary with fonts and compression libraries, so only their names are reported.
FIGURE_SUFFIXES = (".png", ".svg", ".html", ".bcf", ".gif", ".glb", ".gltf", ".vrm")


class DifferenceKind(StrEnum):
    """What it is that differs."""

    PARAMETER = "parameter"
    SOFTWARE = "software"
    NOTEBOOK = "notebook"
    INPUT = "input"
    RESULT = "result"
    FIGURE = "figure"
    WORDING = "wording"


class Difference(NamedTuple):
    """One difference between two runs.

    Attributes
    ----------
    kind
        What it is that differs.
    text
        A line for the user; for a figure, its file's path within the run.
    """

    kind: DifferenceKind
    text: str

    @property
    def is_decisive(self) -> bool:
        """Whether it fails verification. Other software that gives the same results does not."""
        return self.kind in (DifferenceKind.INPUT, DifferenceKind.RESULT)


def compare_runs(first: Path, second: Path) -> list[Difference]:
    """List all that differs between two runs or two sweeps.

    Parameters
    ----------
    first, second
        Their folders.

    Returns
    -------
    list of Difference
        Causes before results.
    """
    before, after = read_manifest(first), read_manifest(second)
    causes = {
        DifferenceKind.PARAMETER: _parameter_differences(before, after),
        DifferenceKind.SOFTWARE: software_differences(before, after),
        DifferenceKind.NOTEBOOK: _notebook_differences(before, after),
        DifferenceKind.INPUT: _input_differences(before, after),
    }
    differences = [Difference(kind, text) for kind, texts in causes.items() for text in texts]
    return [*differences, *_result_differences(first, second)]


def input_hashes(manifest: Manifest) -> dict[str, str]:
    """Collect the files and folders that any step of a run read.

    Parameters
    ----------
    manifest
        The run's manifest.

    Returns
    -------
    dict
        The recorded hash of each, by absolute path.
    """
    records = manifest["steps"].values()
    return {name: sha for record in records for name, sha in record.get("inputs", {}).items()}


def _parameter_differences(first: Manifest, second: Manifest) -> list[str]:
    """A parameter that only one run has belongs to a step that only one has, and is left out."""
    before = first["parameters"] | first.get("grid", {})
    after = second["parameters"] | second.get("grid", {})
    return [
        f"{name}: {before[name]!r}, then {after[name]!r}"
        for name in before
        if name in after and before[name] != after[name]
    ]


def _notebook_differences(first: Manifest, second: Manifest) -> list[str]:
    """The steps of both runs whose cells differ."""
    before, after = _notebook_hashes(first), _notebook_hashes(second)
    shared = sorted(before.keys() & after.keys())
    return [f"{step}: its cells differ" for step in shared if before[step] != after[step]]


def _notebook_hashes(manifest: Manifest) -> dict[str, str]:
    """The hash of each step's notebook. A step that was blocked has none."""
    records = manifest["steps"].values()
    return {record["step"]: record["notebook_sha256"] for record in records if "key" in record}


def _input_differences(first: Manifest, second: Manifest) -> list[str]:
    """By content, so that the same files in another place are no difference."""
    before, after = input_hashes(first), input_hashes(second)
    contents_before, contents_after = set(before.values()), set(after.values())
    lines = []
    for name in sorted(before | after):
        if name in before and name in after:
            if before[name] != after[name]:
                lines.append(f"{name}: its content differs")
        elif name in before and before[name] not in contents_after:
            lines.append(f"{name}: read only by the first")
        elif name in after and after[name] not in contents_before:
            lines.append(f"{name}: read only by the second")
    return lines


def _result_differences(first: Path, second: Path) -> Iterator[Difference]:
    """The files that differ, and then those that only one run has."""
    before, after = _result_hashes(first), _result_hashes(second)
    for name in sorted(before.keys() & after.keys()):
        if before[name] == after[name]:
            continue
        if name.endswith(FIGURE_SUFFIXES):
            yield Difference(DifferenceKind.FIGURE, name)
        elif Path(name).name == CONTENTS_FILE:
            step = Path(name).parent.as_posix()
            yield Difference(DifferenceKind.WORDING, f"{step}: its findings or captions")
        elif change := compare_files(first / name, second / name):
            yield Difference(DifferenceKind.RESULT, f"{name}: {change}")

    unpaired = []
    for name in sorted(before.keys() ^ after.keys()):
        which, run_without_it = ("first", second) if name in before else ("second", first)
        # A whole step that is missing is named once.
        has_its_folder = (run_without_it / name).parent.is_dir()
        missing = name if has_its_folder else Path(name).parent.as_posix()
        unpaired.append(Difference(DifferenceKind.RESULT, f"{missing}: only in the {which}"))
    yield from dict.fromkeys(unpaired)


def _result_hashes(run: Path) -> dict[str, str]:
    """Hashes of what is in a run now, without the pages and records that hold clock times."""
    hashes = hash_files(run)
    notebooks = {name for name in hashes if name.endswith(".ipynb")}
    notebook_pages = {f"{name.removesuffix('.ipynb')}.html" for name in notebooks}
    with_clock_times = notebooks | notebook_pages | {MANIFEST_FILE, REPORT_FILE}
    return {name: sha for name, sha in hashes.items() if name not in with_clock_times}
