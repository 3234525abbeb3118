"""Settle every parameter of a run before anything is run."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from lookwalk._io import user_path
from lookwalk.errors import InputError, valid_choices, warn
from lookwalk.runs.notebooks import (
    Notebook,
    load_notebooks,
    notebook_folder,
    project_folder,
    select,
    with_upstream,
)
from lookwalk.runs.parameters import SHARED, convert
from lookwalk.runs.studies import Given, Study, load_study


class Request(NamedTuple):
    notebooks: dict[str, Notebook]
    steps: list[str]
    study: Study
    overrides: dict[str, Given]
    out: Path


@dataclass(frozen=True)
class Plan:
    study: Study
    out: Path
    notebooks: dict[str, Notebook]  # the steps to run, in order
    parameters: dict[str, Any]  # all of theirs, and the seed

    def upstream(self, step: str) -> list[str]:
        return [name for name in with_upstream(self.notebooks, [step]) if name != step]

    def parameters_of(self, steps: Iterable[str]) -> dict[str, Any]:
        declared = {name for step in steps for name in self.notebooks[step].declared}
        return {name: value for name, value in self.parameters.items() if name in declared}

    def parameters_reaching(self, step: str) -> dict[str, Any]:
        return self.parameters_of([*self.upstream(step), step])


def read_request(
    study: str | Path, only: str, parameters: Mapping[str, Any], out: str | Path | None
) -> Request:
    """The arguments of `lookwalk run`, whose paths are relative to the caller."""
    here, values = Path.cwd(), dict(parameters)
    chosen, out = load_study(str(values.pop("study", study)), here), values.pop("out", out)
    notebooks = load_notebooks(notebook_folder(Path(chosen.source)))
    return Request(
        notebooks,
        select(notebooks, only),
        chosen,
        {name: Given(value, "-p", here) for name, value in values.items()},
        user_path(out, here) if out else project_folder() / "outputs",
    )


def make_plan(request: Request) -> Plan:
    """Precedence: an override, then an edited cell, then the study, then the committed default."""
    notebooks, steps, study, overrides, out = request
    declared = {name: each for book in notebooks.values() for name, each in book.declared.items()}
    settable = [name for name in declared if name not in ("study", "out")]

    def converted(values: Mapping[str, Given]) -> dict[str, Any]:
        for name, given in values.items():
            if name not in settable:
                raise InputError(
                    f"{given.place}: there is no parameter {name!r} to set. "
                    f"{valid_choices(name, settable)}"
                )
        return {
            name: convert(declared[name], given.value, given.place, given.base)
            for name, given in values.items()
        }

    chosen = {name: notebooks[name] for name in with_upstream(notebooks, steps)}
    defaults, edits = _cell_values(chosen.values(), overrides)
    values = converted(defaults) | converted(study.values) | converted(edits) | converted(overrides)
    for name in overrides.keys() - defaults.keys():
        home = next(step for step, book in notebooks.items() if name in book.declared)
        warn(f"{name} has no effect: it belongs to {home}, which is not being run.")
    return Plan(study, out, chosen, {name: values[name] for name in defaults})


def _cell_values(
    notebooks: Iterable[Notebook], overrides: Mapping[str, Given]
) -> tuple[dict[str, Given], dict[str, Given]]:
    """What the parameters cells hold, and which of that was edited."""
    values: dict[str, Given] = {}
    edits: dict[str, Given] = {}
    for notebook in notebooks:
        for name, parameter in notebook.declared.items():
            if name in SHARED and name != "seed":
                continue
            values[name] = given = Given(parameter.value, str(notebook.path), notebook.path.parent)
            if name in overrides or not notebook.is_edited(name, parameter.value):
                continue
            if edits.setdefault(name, given).value != given.value:
                raise InputError(
                    f"{name} is edited differently in {edits[name].place} and {given.place}."
                )
    return values, edits
