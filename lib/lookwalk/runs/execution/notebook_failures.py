"""Find the failures in an executed notebook, including those that papermill passes as success."""

import re
from dataclasses import dataclass

from nbformat import NotebookNode

from lookwalk.errors import InputError, LookwalkError

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
WIDGET_STATE = "application/vnd.jupyter.widget-state+json"
STATIC_PICTURES = {"image/png", "image/svg+xml", "image/jpeg"}
ANSI_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


@dataclass(frozen=True)
class Failure:
    """Why a notebook failed.

    Attributes
    ----------
    cell_index
        The position of the cell to blame.
    message
        What to tell the user.
    is_bad_input
        Whether the user's input is at fault, which sets the command's exit status.
    """

    cell_index: int
    message: str
    is_bad_input: bool = False


def first_failure(notebook: NotebookNode, crash: str) -> Failure | None:
    """Find an exception, a dead kernel, an early exit or a broken widget.

    Parameters
    ----------
    notebook
        The executed notebook.
    crash
        What the client raised, if the kernel died or never started; else empty.

    Returns
    -------
    Failure or None
        The first failure, or None if the notebook ran cleanly.
    """
    code_cells = {
        index: cell
        for index, cell in enumerate(notebook.cells)
        if cell.cell_type == "code" and cell.source.strip()
    }
    for index, cell in code_cells.items():
        error = _first_error(cell.outputs)
        if error and "raises-exception" not in cell.metadata.get("tags", []):
            return _failure_from_error(index, error, f"In cell [{cell.execution_count}]")
    if crash:
        started = [index for index, cell in code_cells.items() if has_started(cell)]
        advice = " It may have run out of memory: try --jobs 1." if started else ""
        return Failure(max(started, default=0), f"The kernel died ({crash}).{advice}")
    for index, cell in code_cells.items():
        if not cell.execution_count:
            return Failure(index, "The notebook stopped before its last cell.")
    return _widget_failure(notebook, code_cells)


def has_started(cell: NotebookNode) -> bool:
    """Tell whether papermill began to execute a cell.

    Parameters
    ----------
    cell
        A cell of an executed notebook.

    Returns
    -------
    bool
        True even if the cell never ended.
    """
    return bool(cell.metadata.get("papermill", {}).get("start_time"))


def mark_failure(notebook: NotebookNode, failure: Failure) -> None:
    """Correct the cells' statuses: after a dead kernel or an exit, papermill calls all completed.

    Parameters
    ----------
    notebook
        The executed notebook, which is changed in place.
    failure
        Its failure.
    """
    for index, cell in enumerate(notebook.cells):
        if index == failure.cell_index:
            cell.metadata.setdefault("papermill", {}).update(status="failed", exception=True)
        elif index > failure.cell_index and not cell.get("execution_count"):
            cell.metadata.setdefault("papermill", {}).update(status="pending", exception=None)
    notebook.metadata.setdefault("papermill", {})["exception"] = True


def _widget_failure(notebook: NotebookNode, code_cells: dict[int, NotebookNode]) -> Failure | None:
    """An exception that a widget swallowed, or widgets that would leave the HTML blank."""
    media_types = {
        index: {media_type for output in cell.outputs for media_type in output.get("data", {})}
        for index, cell in code_cells.items()
    }
    widget_cells = [index for index, shown in media_types.items() if WIDGET_VIEW in shown]
    widget_models = notebook.metadata.get("widgets", {}).get(WIDGET_STATE, {}).get("state", {})
    for model in widget_models.values():
        error = _first_error(model.get("state", {}).get("outputs", []))
        if error:
            blamed = widget_cells[0] if widget_cells else max(code_cells)
            return _failure_from_error(blamed, error, "In a widget")
    has_static_picture = any(STATIC_PICTURES & shown for shown in media_types.values())
    if widget_cells and not has_static_picture:
        return Failure(
            widget_cells[0],
            "It shows a widget but no static figure. Widgets are blank in exported HTML, "
            "so save a figure of what it shows.",
            is_bad_input=True,
        )
    return None


def _first_error(outputs: list[NotebookNode]) -> NotebookNode | None:
    """The first output that is an exception."""
    return next((output for output in outputs if output["output_type"] == "error"), None)


def _failure_from_error(cell_index: int, error: NotebookNode, where: str) -> Failure:
    """Our own errors explain themselves; any other is given with its class and place."""
    class_name = error["ename"]
    message = ANSI_COLOUR_CODE.sub("", error["evalue"])
    # Any subclass of ours renders its traceback as one line, which starts with its family's name.
    family = "".join(error["traceback"][:1]).partition(":")[0]
    if family in (InputError.__name__, LookwalkError.__name__):
        return Failure(cell_index, message, is_bad_input=family == InputError.__name__)
    if class_name == SystemExit.__name__:
        return Failure(cell_index, f"{where}: sys.exit({message}) ended the notebook early.")
    return Failure(cell_index, f"{where}: {class_name}: {message}")
