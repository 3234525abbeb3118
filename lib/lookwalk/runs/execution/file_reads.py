"""Notice every file that a kernel reads, so that reuse is right for edited notebooks too."""

import os
import site
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from lookwalk._core.bundled import PACKAGE, bundled
from lookwalk._core.cache import cache_folder

# Reading these makes nothing an input.
SYSTEM_FOLDERS = ("/proc", "/sys", "/dev", "/etc", "/usr/share", "/usr/lib", "/System")
TOOL_FOLDERS = {
    "matplotlib",
    ".matplotlib",
    ".ipython",
    ".jupyter",
    "__pycache__",
    "fonts",
    "Fonts",
}
TOOL_SUFFIXES = {".ttf", ".ttc", ".otf", ".afm", ".nbi", ".nbc"}

# A file's size and modification time; empty for a folder, and None for what is not there.
FileSignature = list[int] | None


def file_signature(path: Path) -> FileSignature:
    """Give enough to tell whether a file changed between being read and being hashed.

    Parameters
    ----------
    path
        A file or a folder.

    Returns
    -------
    list of int or None
        Its size in bytes and its modification time in nanoseconds.
    """
    try:
        status = path.stat()
    except OSError:
        return None
    return [] if path.is_dir() else [status.st_size, status.st_mtime_ns]


class FileReads:
    """Listens, through Python's audit hooks, for the files and folders that this process reads.

    Parameters
    ----------
    result_folders
        The folders of the step and of its upstream steps, which are hashed anyway.
    """

    def __init__(self, result_folders: Iterable[Path]) -> None:
        ignored = [*_software_folders(), cache_folder("meshes"), *result_folders]
        self._ignored_prefixes = tuple(f"{folder}{os.sep}" for folder in ignored)
        self._shipped_data = bundled("data")
        self._signatures: dict[str, FileSignature] = {}
        self._written: set[Path] = set()
        sys.addaudithook(self._on_audit_event)

    def note(self, name: str | Path) -> None:
        """Count a file or a folder as read, unless it is software or was written by this process.

        Parameters
        ----------
        name
            Its path.
        """
        path = _absolute(name)
        in_ignored_folder = f"{path}{os.sep}".startswith(self._ignored_prefixes)
        if in_ignored_folder and not path.is_relative_to(self._shipped_data):
            return
        in_tool_folder = not TOOL_FOLDERS.isdisjoint(path.parts[-3:-1])
        if in_tool_folder or path.suffix in TOOL_SUFFIXES or path in self._written:
            return
        # A file that was looked for and then made, such as a download, counts as it is now.
        self._signatures[str(path)] = self._signatures.get(str(path)) or file_signature(path)

    def so_far(self) -> dict[str, FileSignature]:
        """List what has been read.

        Returns
        -------
        dict
            For each absolute path, its `file_signature` when it was first read.
        """
        # A user's own module is loaded from its cached bytecode, so its source is never opened.
        for module in list(sys.modules.values()):
            source = getattr(module, "__dict__", {}).get("__file__")
            if isinstance(source, str) and not source.startswith(self._ignored_prefixes):
                self.note(source)
        return self._signatures

    def _on_audit_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        """Note an opened file or a listed folder, unless the import system is searching."""
        if event not in ("open", "os.scandir", "os.listdir"):
            return
        if not isinstance(arguments[0], str | bytes | os.PathLike):
            return  # a file descriptor
        name = os.fsdecode(arguments[0])
        if event == "open":
            flags = arguments[2]
            if flags & (os.O_WRONLY | os.O_CREAT):
                self._written.add(_absolute(name))
            elif name not in sys.path:  # which the import system tries as archives
                self.note(name)
        elif "importlib" not in sys._getframe(1).f_code.co_filename:
            self.note(name)


def _software_folders() -> list[Path]:
    """Where Python, its packages and the system are. The manifest has their versions instead."""
    folders = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
    # On Windows the list also holds the environment's root, which may be the user's project.
    folders += [folder for folder in site.getsitepackages() if folder.endswith("-packages")]
    folders += [site.getusersitepackages(), *SYSTEM_FOLDERS]
    return [*map(Path, folders), Path(sys.prefix, "share"), PACKAGE]


def _absolute(name: str | Path) -> Path:
    """A path with no dots in it, and its links left as they are."""
    return Path(os.path.normpath(Path(name).absolute()))
