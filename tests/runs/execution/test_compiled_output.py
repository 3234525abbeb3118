"""A compiled library may print any amount."""

import os

import pytest

from support import WAIT_S, lookwalk, papermill, run_folder, write_notebook

# PyDLL keeps the interpreter's lock during the call, as most extension modules do.
PRINT_FROM_C = """import ctypes
library = ctypes.PyDLL(None)
for descriptor in (1, 2):
    library.write(descriptor, b'x' * 200_000 + b'end%d' % descriptor, 200_004)"""

pytestmark = pytest.mark.skipif(os.name != "posix", reason="calls the C library by its POSIX name")


def as_a_user():
    """ipykernel captures no descriptor when it sees that pytest is running."""
    return {name: text for name, text in os.environ.items() if "PYTEST" not in name}


def test_much_output_neither_hangs_a_run_nor_is_lost(project):
    write_notebook(project, "04_loud", cells=[PRINT_FROM_C])
    run = run_folder(lookwalk("run", "--only", "04", timeout=WAIT_S, env=as_a_user()))
    executed = (run / "04_loud/04_loud.ipynb").read_text(encoding="utf-8")
    assert "xxend1" in executed and "xxend2" in executed


@pytest.mark.full
def test_nor_a_notebook_on_its_own(project):
    notebook = write_notebook(project, "04_loud", cells=[PRINT_FROM_C])
    result = papermill(notebook, project / "out.ipynb", timeout=WAIT_S, env=as_a_user())
    assert result.returncode == 0, result.stderr
    assert "xxend1" in (project / "out.ipynb").read_text(encoding="utf-8")
