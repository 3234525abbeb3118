"""The process that runs one notebook under papermill. Started by `jobs`."""

import logging
import os
import shutil
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

import nbformat
import papermill
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager

from lookwalk._io import read_json, write_json
from lookwalk.runs.audit import first_failure, mark_failure, show_widgets_as_notes
from lookwalk.runs.jobs import JOB_VARIABLE, OUTCOME
from lookwalk.runs.pages import TEMPLATES

START_ATTEMPTS = 3
# Imports make little garbage, so it is seldom collected until `begin`.
START_KERNEL = (
    "import gc, runpy; gc.set_threshold(100_000); "
    "runpy.run_module('ipykernel_launcher', run_name='__main__', alter_sys=True)"
)


class OwnKernel(AsyncKernelManager):
    """A kernel of this very Python, whatever the user has registered as python3."""

    @property
    def kernel_spec(self) -> KernelSpec:
        command = [sys.executable, "-c", START_KERNEL, "-f", "{connection_file}"]
        options = ["--HistoryManager.enabled=False", "--log-level=ERROR"]
        return KernelSpec(argv=command + options, language="python", display_name="lookwalk")


def main() -> None:
    job = read_json(Path(os.environ[JOB_VARIABLE]))
    source = Path(job["notebook"])
    output = Path(job["folder"]) / source.name
    logging.disable(logging.CRITICAL)
    # On Windows, a read that blocks on standard input also blocks imports that look at it.
    lifeline = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    with tempfile.TemporaryDirectory(prefix="lw") as scratch:
        kernels: list[OwnKernel] = []
        threading.Thread(
            target=_end_with_parent, args=(lifeline, kernels, scratch), daemon=True
        ).start()
        for attempt in range(START_ATTEMPTS):
            kernels.append(_kernel(Path(scratch), attempt))
            notebook, crash = _execute(job, Path(scratch), kernels[-1])
            # A kernel that never started lost a race for a port, which is worth another try.
            if not crash or any(
                cell.metadata.get("papermill", {}).get("start_time") for cell in notebook.cells
            ):
                break
    failure = first_failure(notebook, crash)
    if failure:
        mark_failure(notebook, failure)
    notebook.metadata.papermill.update(input_path=str(source), output_path=output.name)
    nbformat.write(notebook, output)
    _export_html(notebook, output.with_suffix(".html"))
    outcome = failure.as_record() if failure else {"status": "executed"}
    write_json(output.with_name(OUTCOME), outcome)


def _kernel(scratch: Path, attempt: int) -> OwnKernel:
    """Sockets in a private folder cannot collide with another kernel's, as TCP ports can."""
    connection = str(scratch / f"kernel{attempt}.json")
    if os.name == "posix" and len(bytes(scratch)) < 90:
        return OwnKernel(
            connection_file=connection, transport="ipc", ip=str(scratch / str(attempt))
        )
    return OwnKernel(connection_file=connection, ip="127.0.0.1")


def _execute(job: dict[str, Any], scratch: Path, kernel: OwnKernel) -> tuple[Any, str]:
    """The executed notebook, and what went wrong outside its cells, if anything."""
    # Papermill treats braces in a path as a template, so it is given names of our choosing.
    copy, output = scratch / "in.ipynb", scratch / "out.ipynb"
    write_json(copy, job["content"])
    crash = ""
    try:
        papermill.execute_notebook(
            str(copy),
            str(output),
            job["injected"],
            kernel_name="python3",
            language="python",
            km=kernel,
            progress_bar=False,
            stderr_file=sys.stderr,
            start_timeout=120,
        )
    except papermill.PapermillExecutionError:
        pass
    except Exception as error:
        crash = f"{type(error).__name__}: {error}"
    finally:
        _kill(kernel)
    return nbformat.read(output if output.exists() else copy, as_version=4), crash


def _kill(kernel: OwnKernel) -> None:
    if process := getattr(kernel.provisioner, "process", None):
        process.kill()
        process.wait()


def _end_with_parent(lifeline: int, kernels: list[OwnKernel], scratch: str) -> None:
    os.read(lifeline, 1)
    for kernel in kernels:
        _kill(kernel)
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(1)


def _export_html(notebook: Any, path: Path) -> None:
    from nbconvert import HTMLExporter

    show_widgets_as_notes(notebook)
    exporter = HTMLExporter(template_file=str(TEMPLATES / "notebook.html.j2"))
    page, _ = exporter.from_notebook_node(notebook, {"metadata": {"name": path.stem}})
    path.write_text(page, encoding="utf-8")
