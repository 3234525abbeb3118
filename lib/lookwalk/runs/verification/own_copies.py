"""Find the copies of its files that came along with a run that was moved or sent."""

from dataclasses import dataclass
from itertools import takewhile
from operator import eq
from pathlib import Path, PureWindowsPath

from lookwalk._io import read_json
from lookwalk.errors import InputError
from lookwalk.runs.storage.run_folder import Manifest

# Above a run are its study's folder, `outputs/`, the project, and the folder that holds that.
PARENTS_SEARCHED = 4


@dataclass(frozen=True)
class Move:
    """Where a run is, and where it was made.

    Attributes
    ----------
    run
        Its folder now, without links.
    origin
        Its folder then, perhaps on another system. Empty if that is not known.
    """

    run: Path
    origin: str

    @property
    def has_happened(self) -> bool:
        """Whether the run is somewhere else now."""
        return self.origin != str(self.run)

    def carried_along(self, recorded: str) -> Path | None:
        """Find the file that lies to the run now as a recorded one lay to it then.

        Parameters
        ----------
        recorded
            An absolute path in the manifest.

        Returns
        -------
        Path or None
            None if there is no such file or folder.
        """
        origin, file = _parts(self.origin), _parts(recorded)
        shared = len(list(takewhile(bool, map(eq, origin, file))))
        levels_up = len(origin) - shared
        if not shared or not 0 < levels_up <= len(self.run.parents):
            return None
        copy = self.run.parents[levels_up - 1].joinpath(*file[shared:])
        return copy if copy.exists() else None

    def repacked(self, recorded: str) -> Path | None:
        """Find a file near the run whose path ends as a recorded one does.

        Parameters
        ----------
        recorded
            An absolute path in the manifest.

        Returns
        -------
        Path or None
            The one with the longest such ending. Hashes will show whether it is the same file.
        """
        original = Path(recorded)
        roots = list(self.run.parents[:PARENTS_SEARCHED])
        if original.exists():
            # Above the original, a name alone is no sign of a copy.
            roots = [root for root in roots if not original.is_relative_to(root)]
        else:
            roots.append(Path.cwd())
        parts = _parts(recorded)
        candidates = (
            root.joinpath(*parts[dropped:]) for dropped in range(1, len(parts)) for root in roots
        )
        return next((candidate for candidate in candidates if candidate.exists()), None)


def trace_move(run: Path, manifest: Manifest) -> Move:
    """Work out where a run was made.

    Parameters
    ----------
    run
        Its folder.
    manifest
        Its manifest.

    Returns
    -------
    Move
        From the manifest's `folder`. One without that key has it from its executed notebooks.
    """
    return Move(run.resolve(), manifest.get("folder") or _origin_from_notebook(run, manifest))


def find_own_copies(
    move: Move, inputs: list[str], parameters: list[str], links: dict[str, str]
) -> dict[str, str]:
    """Pair a run's recorded files with their copies.

    The files that parameters and links name are looked for first. Each that is found shows which
    folder was copied, and any other input in that folder must be in its copy. An input outside
    those folders has a copy only if one is where it would be.

    Parameters
    ----------
    move
        Where the run is and was.
    inputs
        The paths that it read.
    parameters
        The paths that its parameters name.
    links
        Where paths led when it was made. An archive often holds the file in place of its link.

    Returns
    -------
    dict
        The path of each copy, by that of its original. A copy may be missing.
    """
    if not move.has_happened:
        return {}
    named = {target: move.carried_along(link) for link, target in links.items()}
    for file in parameters:
        named[file] = named.get(file) or move.carried_along(file) or move.repacked(file)
    # A link that was copied as a link may still lead to the original.
    resolved = {file: copy.resolve() for file, copy in named.items() if copy}
    found = {file: copy for file, copy in resolved.items() if str(copy) != file}

    copies = {name: move.carried_along(name) for name in inputs}
    others = [name for name in inputs if name not in parameters]
    for file in sorted(found, key=len):  # so that the innermost folder decides
        copies |= _copies_around(file, found[file], others)
    return {
        name: str(copy) for name, copy in (copies | found).items() if copy and str(copy) != name
    }


def _copies_around(original: str, copy: Path, inputs: list[str]) -> dict[str, Path]:
    """Where the inputs in a copied folder must be, or those beside a copied list or scenario."""
    is_folder = copy.is_dir()
    old_folder = _parts(original) if is_folder else _parts(original)[:-1]
    new_folder = copy if is_folder else copy.parent
    depth = len(old_folder)
    inside = [name for name in inputs if _parts(name)[:depth] == old_folder]
    copies = {name: new_folder.joinpath(*_parts(name)[depth:]) for name in inside}
    # Beside a file, a whole subfolder may have been left behind on purpose.
    return {name: path for name, path in copies.items() if is_folder or path.parent.is_dir()}


def _origin_from_notebook(run: Path, manifest: Manifest) -> str:
    """The run's first folder, by the `out` that papermill was given; empty if that is lost."""
    folder, record = next(iter(manifest["steps"].items()))
    try:
        notebook = read_json(run / folder / f"{record['step']}.ipynb")
        out = notebook["metadata"]["papermill"]["parameters"]["out"]
    except (InputError, KeyError):
        return ""
    return str(Path(out, manifest["study"], run.name))


def _parts(path: str) -> tuple[str, ...]:
    """A recorded path's parts, split at either kind of slash."""
    return PureWindowsPath(path).parts
