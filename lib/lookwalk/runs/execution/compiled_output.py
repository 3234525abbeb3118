"""Keep a compiled library that prints a lot from hanging the kernel."""

import os
import sys
import tempfile
from functools import cache
from typing import Any

STREAMS = {"stdout": 1, "stderr": 2}


@cache
def spool_compiled_output(shell: Any) -> None:
    """Send what bypasses Python's streams to files, and show it when each cell ends.

    ipykernel sends it to a pipe, which a Python thread empties. A library that prints more than
    the pipe holds, and keeps the interpreter's lock meanwhile, then waits for ever.

    Parameters
    ----------
    shell
        A kernel's IPython shell. A second call for it does nothing.
    """
    for stream, descriptor in STREAMS.items():
        _spool(shell, stream, descriptor)


def _spool(shell: Any, stream: str, descriptor: int) -> None:
    """Point one file descriptor at a temporary file, for as long as the kernel lives."""
    spool = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115
    os.dup2(spool.fileno(), descriptor)
    shown_bytes = 0

    def show_new_output(_result: object) -> None:
        nonlocal shown_bytes
        spool.seek(shown_bytes)
        output = spool.read()
        shown_bytes += len(output)
        print(output.decode(errors="replace"), end="", file=getattr(sys, stream), flush=True)

    shell.events.register("post_run_cell", show_new_output)
