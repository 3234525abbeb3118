"""Notice every file that a kernel reads, so that reuse is right for edited notebooks too."""

import os
import site
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from lookwalk._core.bundled import PACKAGE, bundled

SYSTEM_FOLDERS = ("/proc", "/sys", "/dev", "/etc", "/usr/share", "/usr/lib", "/System")
MACHINERY = {"matplotlib", ".matplotlib", ".ipython", ".jupyter", "__pycache__", "fonts", "Fonts"}
MACHINERY_SUFFIXES = {".ttf", ".ttc", ".otf", ".afm", ".nbi", ".nbc", ".meshes"}


def signature(path: Path) -> list[int] | None:
    """Enough to tell whether a file changed between being read and being hashed."""
    try:
        status = path.stat()
    except OSError:
        return None
    return [] if path.is_dir() else [status.st_size, status.st_mtime_ns]


class Reads:
    """The files and folders read so far, each with its `signature` at the time."""

    def __init__(self, results: Iterable[Path]) -> None:
        software = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
        # On Windows the list also holds the environment's root, which may be the user's project.
        software += [each for each in site.getsitepackages() if each.endswith("-packages")]
        software += [site.getusersitepackages(), *SYSTEM_FOLDERS]
        covered: list[str | Path] = [
            *software,
            Path(sys.prefix, "share"),
            PACKAGE,
            *results,
        ]
        self._ignored = tuple(f"{Path(folder)}{os.sep}" for folder in covered)
        self._data = bundled("data")
        self._seen: dict[str, list[int] | None] = {}
        self._written: set[str] = set()
        sys.addaudithook(self._audit)

    def note(self, name: str | Path) -> None:
        path = Path(os.path.normpath(Path(name).absolute()))
        is_ignored = f"{path}{os.sep}".startswith(self._ignored)
        if (is_ignored and not path.is_relative_to(self._data)) or str(path) in self._written:
            return
        if MACHINERY.isdisjoint(path.parts[-3:-1]) and path.suffix not in MACHINERY_SUFFIXES:
            # A file that was looked for and then made, such as a download, counts as it is now.
            self._seen[str(path)] = self._seen.get(str(path)) or signature(path)

    def so_far(self) -> dict[str, list[int] | None]:
        # A user's own module is loaded from its cached bytecode, so its source is never opened.
        for module in list(sys.modules.values()):
            file = getattr(module, "__dict__", {}).get("__file__")
            if isinstance(file, str) and not file.startswith(self._ignored):
                self.note(file)
        return self._seen

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in ("open", "os.scandir", "os.listdir"):
            return
        if not isinstance(arguments[0], str | bytes | os.PathLike):
            return
        name = os.fsdecode(arguments[0])
        if event == "open" and arguments[2] & (os.O_WRONLY | os.O_CREAT):
            self._written.add(os.path.normpath(Path(name).absolute()))
        elif name in sys.path and event == "open":
            return  # the import system, trying it as an archive
        elif event == "open" or "importlib" not in sys._getframe(1).f_code.co_filename:
            self.note(name)
