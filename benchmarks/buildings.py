"""All six personas on the Institute from a cold start, and then one more question about it."""

import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path
from typing import NamedTuple

import psutil

from lookwalk import datasets, place, tasks
from measuring import best_time, report

POLL_S = 0.2


class Cost(NamedTuple):
    """The time that a command takes, and the memory of all its processes at their peak."""

    seconds: float
    gigabytes: float


def run_notebook(out: Path, **parameters: str) -> Cost:
    """Run notebook 09 from the command line."""
    command = [sys.executable, "-m", "lookwalk", "run", "--only", "09", "--out", str(out)]
    for name, value in parameters.items():
        command += ["-p", name, value]
    started, peak_bytes = time.perf_counter(), 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            try:
                family = [process, *process.children(recursive=True)]
                peak_bytes = max(peak_bytes, sum(member.memory_info().rss for member in family))
            except psutil.Error:  # one of them has just ended
                continue
            time.sleep(POLL_S)
    if process.returncode:
        sys.exit("The run failed.")
    return Cost(time.perf_counter() - started, peak_bytes / 1e9)


def write_uncached_institute(folder: Path) -> Path:
    """The Institute, with a comment that makes it a model that the cache has not seen."""
    with zipfile.ZipFile(datasets.find("buildings", "institute")) as archive:
        text = archive.read(archive.namelist()[0])
    path = folder / "institute.ifc"
    path.write_bytes(text.replace(b"DATA;", f"DATA;/* {time.time()} */".encode(), 1))
    return path


def time_question(scene: place.Scene, goal: str) -> float:
    """The seconds that it takes to assess the adult's walk from room 117 to a goal."""
    adult = tasks.load_persona("adult")
    return best_time(lambda: tasks.assess(scene, [{"go_to": goal}], start="117", person=adult))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        model = str(write_uncached_institute(scratch))
        survey = run_notebook(scratch, building=model)
        question = run_notebook(scratch, building=model, start="117", goal="211", personas="adult")
        scene = place.load_scene(model)
    time_question(scene, "101")  # the first question also builds the navigation grid
    results = [
        report("Six personas to every space of the Institute", survey.seconds, "s", most=120),
        report("Its peak memory", survey.gigabytes, "GB", most=2),
        report("A second question, as a new run", question.seconds, "s", most=60),
        report("A second question, in the same session", time_question(scene, "211"), "s", most=10),
    ]
    sys.exit(not all(results))
