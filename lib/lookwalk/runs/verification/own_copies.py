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

    def find(self, recorded: str) -> str:
        """Find the value of a parameter that names a file, preferring a copy to the original.

        Parameters
        ----------
        recorded
            Its value in the manifest.

        Returns
        -------
        str
            The path of the copy, or else the recorded one. Hashes will show if it is the same.
        """
        if not self.has_happened:
            return recorded
        return str(self.carried_along(recorded) or self._nearby(recorded) or recorded)

    def _nearby(self, recorded: str) -> Path | None:
        """A file near the run whose path ends as the recorded one does, if it was repacked."""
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


def find_own_copies(move: Move, inputs: list[str], parameters: dict[str, str]) -> dict[str, str]:
    """Pair a run's recorded inputs with their copies.

    Parameters
    ----------
    move
        Where the run is and was.
    inputs
        The paths that it read.
    parameters
        What `Move.find` gave for each recorded value of a parameter.

    Returns
    -------
    dict
        The path of each copy, by that of its original. It may be missing from a copied folder.
    """
    copies = {name: str(moved) for name in inputs if (moved := move.carried_along(name))}
    for original, copy in parameters.items():
        # A list's or a scenario's own files lie beside it.
        is_file = Path(copy).is_file()
        folder = _parts(original)[:-1] if is_file else _parts(original)
        new_folder = Path(copy).parent if is_file else Path(copy)
        for name in inputs:
            if copy != original and _parts(name)[: len(folder)] == folder:
                sibling = new_folder.joinpath(*_parts(name)[len(folder) :])
                if sibling.exists() or not is_file:
                    copies.setdefault(name, str(sibling))
    return {original: copy for original, copy in (copies | parameters).items() if copy != original}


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
