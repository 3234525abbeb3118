"""The files that a character or a scene may draw on: those in its own folder.

What such a file names ends up in results that are passed on, and its author may be a stranger.
More is allowed through the environment, because no file that is sent along can set that.
"""

import os
from pathlib import Path

from lookwalk._core.ledger import look_up
from lookwalk.errors import InputError

ALLOWED_FOLDERS_VARIABLE = "LOOKWALK_ALLOWED_FOLDERS"


def linked_path(name: str, folder: Path) -> Path:
    """Resolve a path that is written in a character or a scene, if it may be read.

    Parameters
    ----------
    name
        The path, with any percent-encoding undone.
    folder
        The folder of the file that it is written in.

    Returns
    -------
    Path
        The absolute path without links, which need not exist.

    Raises
    ------
    InputError
        If it leads out of the folder or to a hidden file, and not into one of the folders that
        ``LOOKWALK_ALLOWED_FOLDERS`` lists.

    Examples
    --------
    >>> linked_path("textures/../skin.bin", Path("avatar")).parts[-2:]
    ('avatar', 'skin.bin')
    """
    if "\0" in name:
        raise InputError(f"it names {name!r}, which is no path.")
    path = look_up((folder / os.path.expanduser(name)).absolute())  # noqa: PTH111
    if any(_is_visible_in(path, root) for root in (folder, *_allowed_folders())):
        return path
    raise InputError(
        f"it draws on {path}, which is outside its own folder or hidden. That file would go into "
        f"results that you may pass on. If you want that, copy it into {folder} and name it there, "
        f"or set the environment variable {ALLOWED_FOLDERS_VARIABLE} to {path.parent}"
        + (" and rename the file." if path.name.startswith(".") else ".")
    )


def _is_visible_in(path: Path, folder: Path) -> bool:
    """Whether a path lies under a folder, with no hidden name on the way, such as `.ssh`."""
    root = Path(os.path.realpath(folder))
    if not path.is_relative_to(root):
        return False
    return not any(part.startswith(".") for part in path.relative_to(root).parts)


def _allowed_folders() -> list[Path]:
    """The folders that the user has listed, which are separated as in PATH."""
    entries = os.environ.get(ALLOWED_FOLDERS_VARIABLE, "").split(os.pathsep)
    folders = [Path(os.path.expanduser(entry)) for entry in entries if entry]  # noqa: PTH111
    for folder in folders:
        # A notebook has another working directory than the command that starts it.
        if not folder.is_absolute():
            raise InputError(f"{ALLOWED_FOLDERS_VARIABLE} holds {folder}. Give its whole path.")
    return folders
