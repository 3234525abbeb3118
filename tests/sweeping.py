"""Toy sweeps, for the tests of sweeps on one machine and on a cluster."""

import subprocess

import pandas as pd

from support import LOOKWALK, wait_until, write_notebook

GRID = ["--only", "02", "--grid", "size=1,2.5", "--grid", "factor=2,3"]


PRODUCTS = [[1, 2, 2], [1, 3, 3], [2.5, 2, 5], [2.5, 3, 7.5]]


# Records its process, and waits for as long as the file `hold` exists. The cell spells out
# neither path, since a step depends on the files that it names.
HELD = """
Path.cwd().with_name(f'pid{level}').write_text(str(os.getpid()))
deadline = time.monotonic() + 90
while level == 3 and Path.cwd().with_name('hold').exists() and time.monotonic() < deadline:
    time.sleep(0.05)
(step.folder / 'level.csv').write_text(f'square\\n{level**2}\\n')
"""


def products(sweep):
    table = pd.read_csv(sweep / "02_second/result.csv")
    assert list(table.columns) == ["size", "factor", "name", "value"]
    return table[table["name"] == "product"].drop(columns="name").to_numpy().tolist()


def held_sweep(project, *options):
    write_notebook(project, "04_held", "level: int = 0", [HELD])
    (project / "hold").touch()
    arguments = ["sweep", "--only", "04", "--grid", "level=1,2,3", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return arguments, subprocess.Popen([*LOOKWALK, *arguments], **pipes)


def held_kernel(project):
    return int(wait_until(lambda: (project / "pid3").exists() and (project / "pid3").read_text()))


def squares(sweep):
    return pd.read_csv(sweep / "04_held/level.csv").to_numpy().tolist()
