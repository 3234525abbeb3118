"""The record of what a step's results depend on, in which readers declare what they read.

Three things are recorded. The content of an *input* is hashed into the manifest. A *lookup* is a
path that a user typed, with where its links led. A *watched* file is one that may have been read.
All three decide whether a step is reused, and only inputs count for `verify` and `compare`.
"""

import hashlib
import json
import os
import re
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

MISSING = "missing"  # in place of the hash, status or destination of what is not there
CHANGED = "changed while the step ran"  # likewise; it matches nothing, so nothing is reused
# A file that is younger than this could be edited again within one tick of the disk's clock.
COARSEST_FILE_CLOCK_S = 2.0
# What editors, Python and operating systems leave in folders, and archives may or may not keep.
SYSTEM_FILE = re.compile(r"\..*|~\$.*|thumbs\.db|desktop\.ini|__macosx|__pycache__", re.IGNORECASE)


@dataclass
class Ledger:
    """What one step has read. Paths are absolute, and their links are left as they are.

    Attributes
    ----------
    inputs
        The `file_status` of each input when it was first declared.
    early_hashes
        The hashes at that time of the inputs whose status would not show an edit.
    lookups
        The `destination` of each path that a user typed.
    watched
        The `watched_state` of each file that may have been read.
    made_here
        The files and folders that the run itself made, which are no inputs.
    own_copies
        For a run that was moved, the copy that is read in place of each original.
    """

    inputs: dict[str, str] = field(default_factory=dict)
    early_hashes: dict[str, str] = field(default_factory=dict)
    lookups: dict[str, str] = field(default_factory=dict)
    watched: dict[str, str] = field(default_factory=dict)
    made_here: set[Path] = field(default_factory=set)
    own_copies: dict[str, str] = field(default_factory=dict)

    def is_made_here(self, path: Path) -> bool:
        """Tell whether the run itself made a file.

        Parameters
        ----------
        path
            Its absolute path.

        Returns
        -------
        bool
            True if it, or a folder above it, is in `made_here`.
        """
        return not self.made_here.isdisjoint([path, *path.parents])

    def as_json(self) -> dict[str, dict[str, str]]:
        """Give what has been recorded so far.

        Returns
        -------
        dict
            `inputs`, `early_hashes`, `lookups` and `watched`.
        """
        # A file is watched when a cell names it, which may be just before the cell writes it.
        watched = {
            name: state for name, state in self.watched.items() if not self.is_made_here(Path(name))
        }
        return {
            "inputs": dict(self.inputs),
            "early_hashes": dict(self.early_hashes),
            "lookups": dict(self.lookups),
            # An input's content decides, whatever its times.
            "watched": {name: state for name, state in watched.items() if name not in self.inputs},
        }


# Empty, except in a kernel that executes a step for the runner, and within `noting_links`.
_open_ledgers: list[Ledger] = []


def open_ledger(result_folders: Iterable[Path], own_copies: Mapping[str, str]) -> Ledger:
    """Start to record this process's declarations.

    Parameters
    ----------
    result_folders
        The folders of the step and of its upstream steps, which are hashed anyway.
    own_copies
        As in `Ledger`.

    Returns
    -------
    Ledger
        The record, which grows from now on.
    """
    _open_ledgers[:] = [Ledger(made_here=set(result_folders), own_copies=dict(own_copies))]
    return _open_ledgers[0]


@contextmanager
def noting_links() -> Iterator[dict[str, str]]:
    """Collect the paths that are looked up in a block and that lead through links.

    Yields
    ------
    dict
        When the block has ended, where each of those paths led.
    """
    links: dict[str, str] = {}
    _open_ledgers.append(Ledger())
    try:
        yield links
    finally:
        links |= links_among(_open_ledgers.pop().lookups)


def links_among(lookups: Mapping[str, str]) -> dict[str, str]:
    """Pick out the lookups that led through a link.

    Parameters
    ----------
    lookups
        As in `Ledger`.

    Returns
    -------
    dict
        Where each led, by the typed path without its dots.
    """
    plain = {os.path.normpath(typed): target for typed, target in lookups.items()}
    return {typed: led for typed, led in plain.items() if led not in (MISSING, CHANGED, typed)}


def declare_input(file: str | Path) -> Path:
    """Say that results depend on a file's content, or on the names in a folder.

    Call it before reading. Outside `lookwalk run` it records nothing.

    Parameters
    ----------
    file
        The file or folder. If there is none, results depend on there being none.

    Returns
    -------
    Path
        The same path.

    Examples
    --------
    >>> declare_input("masses.nc").name
    'masses.nc'
    """
    for ledger in _open_ledgers:
        path = plain_path(Path(file))
        if str(path) in ledger.inputs or ledger.is_made_here(path):
            continue
        ledger.inputs[str(path)] = file_status(path)
        if is_folder(path) or _is_young(path):
            ledger.early_hashes[str(path)] = hash_path(path)
    return Path(file)


def look_up(path: Path) -> Path:
    """Follow the links in a path that a user typed, and record where they led.

    Parameters
    ----------
    path
        An absolute path, which need not exist.

    Returns
    -------
    Path
        The path without links, or its copy if a moved run is being verified.
    """
    resolved = Path(os.path.realpath(path))
    for ledger in _open_ledgers:
        if not ledger.is_made_here(resolved):
            now = destination(path)
            is_unchanged = ledger.lookups.setdefault(str(path), now) == now
            ledger.lookups[str(path)] = now if is_unchanged else CHANGED
        resolved = Path(ledger.own_copies.get(str(resolved), resolved))
    return resolved


def watch(path: Path) -> None:
    """Say that results may depend on a file, so that any change to it prevents reuse.

    Parameters
    ----------
    path
        An absolute path, which need not exist. For a folder, only the names in it count.
    """
    path = plain_path(path)
    for ledger in _open_ledgers:
        if str(path) not in ledger.watched and not ledger.is_made_here(path):
            ledger.watched[str(path)] = watched_state(path)


def watched_state(path: Path) -> str:
    """Give what `watch` records, without reading any file's content.

    Parameters
    ----------
    path
        A file or a folder.

    Returns
    -------
    str
        A file's `file_status`, or a hash of the names in a folder.
    """
    return hash_path(path) if is_folder(path) else file_status(path)


def destination(path: Path) -> str:
    """Tell where a path leads.

    Parameters
    ----------
    path
        An absolute path.

    Returns
    -------
    str
        The path without links, or `MISSING`.
    """
    return MISSING if file_status(path) == MISSING else os.path.realpath(path)


def file_status(path: Path) -> str:
    """Give what changes whenever a file is written to or replaced.

    Parameters
    ----------
    path
        A file or a folder.

    Returns
    -------
    str
        Its inode, size and times; "folder"; or `MISSING`.
    """
    try:
        status = path.stat()
    except (OSError, ValueError):
        return MISSING
    # A folder's times also change for hidden files, such as an editor's locks.
    if is_folder(path):
        return "folder"
    # Unlike the time of modification, that of the last change cannot be set back.
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def hash_path(path: Path) -> str:
    """Hash a file's bytes, or the names in a folder.

    Parameters
    ----------
    path
        The file or folder.

    Returns
    -------
    str
        A SHA-256 in hexadecimal, or `MISSING`.
    """
    try:
        if path.is_dir():
            names = (entry.name for entry in path.iterdir())
            visible = sorted(name for name in names if not SYSTEM_FILE.fullmatch(name))
            return hashlib.sha256(json.dumps(visible).encode()).hexdigest()
        if not path.is_file():
            return MISSING
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return MISSING


def is_folder(path: Path) -> bool:
    """Tell whether a path is a folder. Unlike `Path.is_dir`, this never raises.

    Parameters
    ----------
    path
        Any path, even one that is too long or cannot be reached.

    Returns
    -------
    bool
        True for a folder, or a link to one.
    """
    return os.path.isdir(path)  # noqa: PTH112


def plain_path(path: Path) -> Path:
    """Spell a path as the ledger does.

    Parameters
    ----------
    path
        Any path.

    Returns
    -------
    Path
        It is absolute, keeps its links, and has no dots unless they lead out of a link.
    """
    absolute = path.absolute()
    without_dots = Path(os.path.normpath(absolute))
    is_same = absolute == without_dots or destination(absolute) == destination(without_dots)
    return without_dots if is_same else absolute


def _is_young(path: Path) -> bool:
    """Whether a file was modified so lately that a second edit could keep its times."""
    if file_status(path) == MISSING:
        return False
    return abs(time.time() - path.stat().st_mtime) < COARSEST_FILE_CLOCK_S
