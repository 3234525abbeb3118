"""Run input at each limit through its notebook, with every process under a memory cap.

Name some cases of `limit_cases` to run only those. The cap is on address space, as `ulimit -v`
sets it, so this needs Linux.
"""

import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil

from limit_cases import CASES, Arguments
from measuring import report

CAP_GIB = 3
# Notebook 09 holds these scenes twice, since the scenario builder at its end reads its own.
LARGER_CAPS_GIB = {"glb_mesh": 4, "obj_mesh": 4}
SAMPLING_INTERVAL_S = 0.25


def resident_bytes(parent: psutil.Process) -> int:
    """The memory that a process and all below it hold now."""
    with suppress(psutil.Error):
        family = [parent, *parent.children(recursive=True)]
        return sum(process.memory_info().rss for process in family)
    return 0


def run_case(case: Callable[[Path], Arguments]) -> bool:
    """Run one case, print its peak, and say whether it finished within the cap."""
    cap_gib = LARGER_CAPS_GIB.get(case.__name__, CAP_GIB)
    cap_memory = partial(resource.setrlimit, resource.RLIMIT_AS, (cap_gib * 2**30,) * 2)
    with tempfile.TemporaryDirectory() as folder:
        arguments = ["smoke", "--jobs", 1, "--out", Path(folder, "outputs"), *case(Path(folder))]
        command = [sys.executable, "-m", "lookwalk", "run", *map(str, arguments)]
        log = Path(folder, "log.txt")
        peak_bytes = 0
        with log.open("w") as stream:
            run = psutil.Popen(
                command, stdout=stream, stderr=subprocess.STDOUT, preexec_fn=cap_memory
            )
            while run.poll() is None:
                peak_bytes = max(peak_bytes, resident_bytes(run))
                time.sleep(SAMPLING_INTERVAL_S)
        if run.returncode:
            print(f"{case.__name__} FAILED:\n{log.read_text()[-2000:]}", flush=True)
            return False
    return report(case.__name__, peak_bytes / 2**30, "GiB", most=cap_gib)


if __name__ == "__main__":
    chosen = [case for case in CASES if case.__name__ in sys.argv[1:]] or CASES
    results = [run_case(case) for case in chosen]
    sys.exit(not all(results))
