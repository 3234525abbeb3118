"""The ordered notebooks: what each declares, and which steps it builds on."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lookwalk._core.bundled import bundled
from lookwalk._io import read_json
from lookwalk.errors import InputError, valid_choices
from lookwalk.runs.fingerprints import digest
from lookwalk.runs.parameters import SHARED, Parameter, parse_cell

# Neither 00, the tour, nor a name like "04_loso_evaluation-Copy1" is a step.
STEP_FILE = re.compile(r"(?!00)\d\d_\w+\.ipynb")


@dataclass(frozen=True)
class Notebook:
    path: Path
    title: str
    upstream: tuple[str, ...]
    declared: dict[str, Parameter]
    committed: dict[str, Any]  # the defaults as shipped, which show whether the cell was edited
    digest: str
    content: dict[str, Any]  # as it was read, so that saving it during a run changes nothing

    @property
    def name(self) -> str:
        return self.path.stem

    def is_edited(self, name: str, value: Any) -> bool:
        return name in self.committed and value != self.committed[name]


def project_folder() -> Path:
    """Where a project's `notebooks/` and `outputs/` are. JupyterLab starts kernels in the first."""
    here = Path.cwd()
    return here.parent if here.name == "notebooks" else here


def notebook_folder(study: Path | None = None) -> Path:
    """The user's own notebooks, beside their study file or else here; or those that we ship."""
    homes = [study.parent] if study and study.is_absolute() else []
    own = (home / "notebooks" for home in (*homes, project_folder()))
    return next(filter(_step_files, own), bundled("notebooks"))


def load_notebooks(folder: Path) -> dict[str, Notebook]:
    notebooks = {path.stem: load_notebook(path) for path in _step_files(folder)}
    owners: dict[str, str] = {}
    for name, notebook in notebooks.items():
        for needed in notebook.upstream:
            if needed not in notebooks or needed >= name:
                raise InputError(
                    f"{notebook.path}: its upstream step {needed} is not an earlier notebook there."
                )
        for parameter in notebook.declared.keys() - set(SHARED):
            if owners.setdefault(parameter, name) != name:
                raise InputError(
                    f"{folder}: {parameter} is declared in both {owners[parameter]} and {name}."
                )
    return notebooks


def load_notebook(path: Path) -> Notebook:
    content = read_json(path)
    cells = [(cell["cell_type"], "".join(cell["source"]), _tags(cell)) for cell in content["cells"]]
    sources = [source for _, source, tags in cells if "parameters" in tags]
    if len(sources) != 1:
        raise InputError(f"{path}: exactly one cell must be tagged parameters, not {len(sources)}.")
    declared = parse_cell(sources[0], str(path))
    if missing := [name for name in SHARED if name not in declared]:
        raise InputError(f"{path}: the parameters cell must declare {', '.join(missing)}.")
    settings = content["metadata"].get("lookwalk", {})
    headings = (re.match(r"# (.+)", source) for kind, source, _ in cells if kind == "markdown")
    return Notebook(
        path=path,
        title=next((found[1] for found in headings if found), path.stem),
        upstream=tuple(settings.get("upstream", ())),
        declared=declared,
        committed=settings.get("defaults", {}),
        digest=digest([cells, settings.get("upstream", [])]),
        content=content,
    )


def select(notebooks: dict[str, Notebook], only: str) -> list[str]:
    """The steps that `only` names, as in `01-04,09`; all of them if it is empty."""
    if not only.strip():
        return list(notebooks)
    chosen = []
    for part in (each.strip() for each in only.split(",")):
        found = re.fullmatch(r"(\d+)(?:-(\d+))?", part)
        numbers = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
        matches = [name for name in notebooks if int(name[:2]) in numbers or name == part]
        if not matches:
            raise InputError(f"--only: there is no step {part!r}. {valid_choices(part, notebooks)}")
        chosen += matches
    return chosen


def with_upstream(notebooks: dict[str, Notebook], names: Iterable[str]) -> list[str]:
    needed = set(names)
    for name in reversed(notebooks):
        if name in needed:
            needed.update(notebooks[name].upstream)
    return sorted(needed)


def _tags(cell: dict[str, Any]) -> list[str]:
    return cell.get("metadata", {}).get("tags", [])


def _step_files(folder: Path) -> list[Path]:
    paths = sorted(path for path in folder.glob("*.ipynb") if STEP_FILE.fullmatch(path.name))
    return [path for path in paths if _is_step(path)]


def _is_step(path: Path) -> bool:
    """One of ours, and not the output of running one under bare papermill."""
    try:
        metadata = json.loads(path.read_bytes())["metadata"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path}: this is not a readable notebook ({error}).") from None
    executed = metadata.get("papermill", {})
    return "lookwalk" in metadata and executed.get("input_path") == executed.get("output_path")
