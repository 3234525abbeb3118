"""Start a project: editable notebooks and a study file."""

import shutil
from pathlib import Path

from lookwalk._core.bundled import bundled
from lookwalk.errors import InputError, listing
from lookwalk.runs.configuration.studies import STUDY_FILE


def start_project(folder: Path) -> None:
    """Copy the shipped notebooks and a study file into a folder, overwriting nothing.

    Parameters
    ----------
    folder
        The project's folder, which is made if need be.
    """
    shipped = sorted(bundled("notebooks").glob("*.ipynb"))
    sources = {folder / "notebooks" / path.name: path for path in shipped}
    sources[folder / STUDY_FILE] = bundled("data", "project", STUDY_FILE)
    existing = [target.name for target in sources if target.exists()]
    if existing:
        raise InputError(f"{folder} already has {listing(existing, 3)}, so nothing was written.")
    try:
        (folder / "notebooks").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder} cannot be made into a project ({error.strerror}).") from None
    for target, source in sources.items():
        # The content alone: an installed file may be read-only.
        shutil.copyfile(source, target)
