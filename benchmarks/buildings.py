"""All six personas on the Institute from a cold start, and then one more question about it."""

import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import psutil

from lookwalk import datasets, place, tasks
from measuring import best_time, report


def run_notebook(*parameters: str) -> tuple[float, float]:
    """The seconds that the command takes, and the gigabytes of all its processes at their peak."""
    command = [sys.executable, "-m", "lookwalk", "run", "--only", "09", "--out", scratch]
    started, peak = time.perf_counter(), 0
    with psutil.Popen([*command, *parameters], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            try:
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            except psutil.Error:
                continue
            time.sleep(0.2)
    if process.returncode:
        sys.exit("The run failed.")
    return time.perf_counter() - started, peak / 1e9


if __name__ == "__main__":
    model = datasets.find("buildings", "institute")
    with tempfile.TemporaryDirectory() as scratch:
        # A comment makes it a model that the cache has not seen.
        with zipfile.ZipFile(model) as archive:
            text = archive.read(archive.namelist()[0])
        file = f"{scratch}/institute.ifc"
        Path(file).write_bytes(text.replace(b"DATA;", f"DATA;/* {time.time()} */".encode(), 1))
        seconds, gigabytes = run_notebook("-p", "building", file)
        question = ("-p", "start", "117", "-p", "goal", "211", "-p", "personas", "adult")
        again = run_notebook("-p", "building", file, *question)[0]
        scene, adult = place.load_scene(file), tasks.load_persona("adult")

    def ask(goal: str) -> float:
        return best_time(lambda: tasks.assess(scene, [{"go_to": goal}], start="117", person=adult))

    ask("101")
    results = [
        report("Six personas to every space of the Institute", seconds, "s", most=120),
        report("Its peak memory", gigabytes, "GB", most=2),
        report("A second question, as a new run", again, "s", most=60),
        report("A second question, in the same session", ask("211"), "s", most=10),
    ]
    sys.exit(not all(results))
