"""Notice the files that a notebook's own code reads, since users' edits declare nothing.

The library is not listened to: its readers declare their inputs, and the rest of what it opens,
such as temporary files and caches, is no input.
"""

import ast
import os
import re
import site
import sys
import sysconfig
import threading
from collections.abc import Iterator
from pathlib import Path
from types import FrameType
from typing import Any

from lookwalk._core.bundled import PACKAGE
from lookwalk._core.ledger import Ledger, declare_input, is_folder, plain_path, watch
from lookwalk.runs.configuration.run_config import LOCATION_PARAMETERS

# Reading these makes nothing an input.
SYSTEM_FOLDERS = ("/proc", "/sys", "/dev", "/etc", "/usr/share", "/usr/lib", "/System")
TOOL_FOLDERS = {"matplotlib", ".matplotlib", ".ipython", ".jupyter", "fonts", "Fonts"}
TOOL_SUFFIXES = {".pyc", ".ttf", ".ttc", ".otf", ".afm", ".nbi", ".nbc"}
LISTING_EVENTS = ("os.scandir", "os.listdir")
HEARD_EVENTS = frozenset({"open", "tempfile.mkdtemp", *LISTING_EVENTS})
# Text in a cell that could be a path: it has a letter, and it is one line.
POSSIBLE_PATH = re.compile(r"(?=.*[^\W\d_])[^\n\0]{1,260}")
FILE_NAME = re.compile(r".*\w\.[a-zA-Z]\w{0,7}")
LOCATION_ASSIGNMENTS = tuple(name + sign for name in LOCATION_PARAMETERS for sign in (":", " = '"))


class CellReads:
    """Adds to a ledger what cells, and the user's modules that they import, read.

    Python's audit hooks tell of the files that Python opens. Compiled libraries open files
    unheard, so every file that a cell names is watched too, with those in the folders that it
    names or lists.

    Parameters
    ----------
    ledger
        The step's open ledger.
    """

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._software = tuple(f"{folder}{os.sep}" for folder in _software_folders())
        self._seen_modules: set[str] = set()
        sys.addaudithook(self._on_audit_event)

    def visit(self, cell: ast.Module) -> ast.Module:
        """Watch the files and folders that a cell names. IPython calls this before running it.

        Parameters
        ----------
        cell
            The cell's syntax tree.

        Returns
        -------
        ast.Module
            The same tree.
        """
        for text in filter(POSSIBLE_PATH.fullmatch, _texts(cell)):
            path = plain_path(Path(os.path.expanduser(text)))  # noqa: PTH111 (never raises)
            # A file that is not there counts too, since a cell may test whether it is.
            if os.path.lexists(path) or FILE_NAME.fullmatch(text):
                self.watch_with_contents(path)
        return cell

    def watch_with_contents(self, path: Path) -> None:
        """Watch a file, or a folder and the files directly in it.

        Parameters
        ----------
        path
            An absolute path.
        """
        if self._is_software(path):
            return
        watch(path)
        if is_folder(path) and os.access(path, os.R_OK):
            for entry in path.iterdir():
                # JupyterLab saves notebooks all the time, and no compiled library reads them.
                if not entry.name.startswith((".", "__pycache__")) and entry.suffix != ".ipynb":
                    watch(entry)

    def declare_modules(self) -> None:
        """Declare the user's own modules, whose source Python may never have opened."""
        new_names = sys.modules.keys() - self._seen_modules
        self._seen_modules |= new_names
        for name in new_names:
            source = getattr(sys.modules.get(name), "__dict__", {}).get("__file__")
            if isinstance(source, str) and not source.startswith(self._software):
                declare_input(source)

    def _on_audit_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        """Record a file that the notebook's own code opens or makes, or a folder that it lists."""
        if event not in HEARD_EVENTS or isinstance(arguments[0], int):
            return
        if not self._is_notebook_code(sys._getframe(1)):
            return
        path = plain_path(Path(os.fsdecode(arguments[0] or ".")))
        if self._is_software(path):
            return
        flags = arguments[2] if event == "open" else 0
        if event == "tempfile.mkdtemp" or flags & (os.O_TRUNC | os.O_EXCL):
            self._ledger.made_here.add(path)
        elif not flags & os.O_WRONLY:
            declare_input(path)
            if event in LISTING_EVENTS:
                self.watch_with_contents(path)

    def _is_notebook_code(self, frame: FrameType | None) -> bool:
        """Whether the nearest caller outside other people's packages is neither us nor `import`."""
        while frame:
            source = frame.f_code.co_filename
            if source.startswith((f"{PACKAGE}{os.sep}", "<frozen importlib", "<frozen zipimport")):
                return False
            # Python's own frozen and generated code has a name in angle brackets.
            if not source.startswith((*self._software, "<")):
                return True
            frame = frame.f_back
        # With no such caller, it is the kernel starting up, or a thread that a cell started.
        return threading.current_thread() is not threading.main_thread()

    def _is_software(self, path: Path) -> bool:
        """Whether a path belongs to Python, a package or the system."""
        is_in_tool_folder = not TOOL_FOLDERS.isdisjoint(path.parts[-3:-1])
        is_installed = f"{path}{os.sep}".startswith(self._software)
        return is_installed or is_in_tool_folder or path.suffix in TOOL_SUFFIXES


def _texts(cell: ast.Module) -> Iterator[str]:
    """A cell's strings, but for the study's file and the folder of runs, which are no inputs."""
    for statement in cell.body:
        if ast.unparse(statement).startswith(LOCATION_ASSIGNMENTS):
            continue
        for node in ast.walk(statement):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield node.value


def _software_folders() -> list[Path]:
    """Where Python, its packages and the system are. The manifest has their versions instead."""
    folders = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
    # On Windows the list also holds the environment's root, which may be the user's project.
    folders += [folder for folder in site.getsitepackages() if folder.endswith("-packages")]
    folders += [site.getusersitepackages(), *SYSTEM_FOLDERS]
    return [*map(Path, folders), Path(sys.prefix, "share"), PACKAGE]
