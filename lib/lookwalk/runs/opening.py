"""The first thing a notebook does, whether under the runner, bare papermill or JupyterLab."""

import ast
import gc
import os
import re
import sys
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

from lookwalk._core.bundled import bundled
from lookwalk._io import read_json, write_json
from lookwalk.errors import InputError, InputWarning, require_choice, valid_choices
from lookwalk.runs.jobs import JOB_VARIABLE, READS
from lookwalk.runs.notebooks import Notebook, load_notebooks, notebook_folder, project_folder
from lookwalk.runs.parameters import SHARED, Parameter, convert, parse_cell
from lookwalk.runs.plans import Request, make_plan
from lookwalk.runs.reads import Reads
from lookwalk.runs.runner import run_upstream
from lookwalk.runs.step import Step
from lookwalk.runs.studies import Given, load_study


def begin(name: str, namespace: dict[str, Any]) -> Step:
    """Settle the parameters in `namespace`, the notebook's `globals()`, and give its `Step`.

    Outside `lookwalk run`, this first runs or reuses the upstream steps of the chosen `study`.
    """
    step = _under_runner(namespace) if JOB_VARIABLE in os.environ else _alone(name, namespace)
    _collect_warnings(step)
    return step


def _under_runner(namespace: dict[str, Any]) -> Step:
    job = read_json(Path(os.environ[JOB_VARIABLE]))
    folder, upstream = Path(job["folder"]), [Path(each) for each in job["upstream"]]
    namespace.update(job["injected"])
    # statsmodels collects garbage in every Holm correction; this spares it the imported modules.
    gc.freeze()
    # The worker put collection off for the imports. This is Python 3.13's own threshold.
    gc.set_threshold(2000)
    reads = Reads([folder, *upstream])
    # Compiled readers open files without Python's knowledge.
    for path in job["paths"]:
        reads.note(path)
    _shell().events.register("post_run_cell", lambda _: write_json(folder / READS, reads.so_far()))
    return Step(folder, upstream, job["parameters"])


def _alone(name: str, namespace: dict[str, Any]) -> Step:
    here = Path.cwd()
    study = load_study(
        convert(Parameter("study", "str", ""), namespace.get("study"), name, here), here
    )
    notebooks = load_notebooks(notebook_folder(Path(study.source)))
    if name not in notebooks:
        notebooks = load_notebooks(bundled("notebooks")) | notebooks
    require_choice("The notebook's name", name, notebooks)
    notebook, injected = _as_executed(notebooks[name])
    notebooks[name] = notebook
    _require_declared(injected, notebook, notebooks)
    out = convert(notebook.declared["out"], namespace["out"], name, here)
    overrides = {
        key: Given(namespace[key], name, here)
        for key, parameter in notebook.declared.items()
        if key not in ("study", "out")
        and (
            key in injected
            or notebook.is_edited(key, namespace[key])
            or namespace[key] != parameter.value
        )
    }
    outputs = Path(out) if out else project_folder() / "outputs"
    plan = make_plan(Request(notebooks, [name], study, overrides, outputs))
    namespace.update(plan.parameters_of([name]))
    run = run_upstream(plan, name)
    print(f"Results go to {run / name}")
    return Step(run / name, [run / step for step in plan.upstream(name)], plan.parameters)


def _as_executed(notebook: Notebook) -> tuple[Notebook, list[str]]:
    """The notebook with the parameters cell that this kernel ran, and the names papermill set.

    The cell may be unsaved, or belong to a copy, so the file on disk cannot be trusted for it.
    """
    history = _shell().history_manager.input_hist_raw if _shell() else []
    cells = [index for index, source in enumerate(history) if re.search(r"^study *:", source, re.M)]
    if not cells:
        return notebook, []
    declared = parse_cell(history[cells[-1]], notebook.name)
    if missing := [name for name in SHARED if name not in declared]:
        raise InputError(f"{notebook.name}: the parameters cell must declare {', '.join(missing)}.")
    injected = [
        ast.unparse(statement.targets[0])
        for source in history[cells[-1] + 1 :]
        if source.startswith("# Parameters\n")
        for statement in ast.parse(source).body
        if isinstance(statement, ast.Assign)
    ]
    return replace(notebook, declared=declared), injected


def _require_declared(names: list[str], notebook: Notebook, notebooks: dict[str, Notebook]) -> None:
    for name in names:
        if name in notebook.declared or name.startswith("PAPERMILL_"):
            continue
        owners = [each.name for each in notebooks.values() if name in each.declared]
        advice = (
            f"It belongs to {owners[0]}: set it in a study file, or use lookwalk run -p."
            if owners
            else valid_choices(name, notebook.declared)
        )
        raise InputError(f"{notebook.name} has no parameter {name!r}. {advice}")


def _collect_warnings(step: Step) -> None:
    """Put warnings about the input in the report, without Python's file and line."""
    others = getattr(warnings.showwarning, "others", warnings.showwarning)

    def show(message: Warning | str, category: type[Warning], *rest: Any, **named: Any) -> None:
        if issubclass(category, InputWarning):
            step.warn(str(message))
        else:
            others(message, category, *rest, **named)

    show.others = others  # type: ignore[attr-defined]
    warnings.showwarning = show
    warnings.filterwarnings("always", category=InputWarning)


def _shell() -> Any:
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
