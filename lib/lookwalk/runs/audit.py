"""Find the failures in an executed notebook, including those that papermill passes as success."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
WIDGET_STATE = "application/vnd.jupyter.widget-state+json"
STATIC_PICTURES = {"image/png", "image/svg+xml", "image/jpeg"}


@dataclass(frozen=True)
class Failure:
    cell: int
    message: str
    is_bad_input: bool = False

    def as_record(self) -> dict[str, Any]:
        return {"status": "failed", "error": self.message, "bad_input": self.is_bad_input}


def first_failure(notebook: Any, crash: str) -> Failure | None:
    """`crash` is what the client raised, if the kernel died or never started."""
    code = [(n, cell) for n, cell in enumerate(notebook.cells) if cell.cell_type == "code"]
    code = [(n, cell) for n, cell in code if cell.source.strip()]
    for index, cell in code:
        if "raises-exception" not in cell.metadata.get("tags", []):
            for output in _errors(cell.outputs):
                return _from_error(index, output, f"In cell [{cell.execution_count}]")
    if crash:
        started = [n for n, cell in code if cell.metadata.get("papermill", {}).get("start_time")]
        advice = " It may have run out of memory: try --jobs 1." if started else ""
        return Failure(max(started, default=0), f"The kernel died ({crash}).{advice}")
    for index, cell in code:
        if not cell.execution_count:
            return Failure(index, "The notebook stopped before its last cell.")
    return _widget_failure(notebook, code)


def mark_failure(notebook: Any, failure: Failure) -> None:
    """After a dead kernel or an exit, papermill calls every cell completed."""
    for index, cell in enumerate(notebook.cells):
        if index == failure.cell:
            cell.metadata.setdefault("papermill", {}).update(status="failed", exception=True)
        elif index > failure.cell and not cell.get("execution_count"):
            cell.metadata.setdefault("papermill", {}).update(status="pending", exception=None)
    notebook.metadata.setdefault("papermill", {})["exception"] = True


def show_widgets_as_notes(notebook: Any) -> None:
    """In exported HTML a widget is blank, so its still picture or a note takes its place."""
    notebook.metadata.pop("widgets", None)
    note = {"text/html": "<p><i>Open this notebook in JupyterLab to use its controls.</i></p>"}
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if output.get("data", {}).pop(WIDGET_VIEW, None) and STATIC_PICTURES.isdisjoint(
                output["data"]
            ):
                output["data"] = dict(note)


def _widget_failure(notebook: Any, code: list[tuple[int, Any]]) -> Failure | None:
    shown = [(n, kind) for n, cell in code for out in cell.outputs for kind in out.get("data", {})]
    widgets = [index for index, kind in shown if kind == WIDGET_VIEW]
    models = notebook.metadata.get("widgets", {}).get(WIDGET_STATE, {}).get("state", {})
    for model in models.values():
        for output in _errors(model.get("state", {}).get("outputs", [])):
            return _from_error(widgets[0] if widgets else code[-1][0], output, "In a widget")
    if widgets and STATIC_PICTURES.isdisjoint(kind for _, kind in shown):
        return Failure(
            widgets[0],
            "It shows a widget but no static figure. Widgets are blank in exported HTML, "
            "so save a figure of what it shows.",
            is_bad_input=True,
        )
    return None


def _errors(outputs: list[Any]) -> Iterator[Any]:
    return (output for output in outputs if output["output_type"] == "error")


def _from_error(cell: int, output: Any, where: str) -> Failure:
    name, text = output["ename"], re.sub(r"\x1b\[[\d;]*m", "", output["evalue"])
    if name in ("InputError", "LookwalkError"):
        return Failure(cell, text, is_bad_input=name == "InputError")
    if name == "SystemExit":
        return Failure(cell, f"{where}: sys.exit({text}) ended the notebook early.")
    return Failure(cell, f"{where}: {name}: {text}")
