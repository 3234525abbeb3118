"""Start a project: editable notebooks and a study file."""

import shutil
from pathlib import Path

from lookwalk._core.bundled import bundled
from lookwalk.errors import InputError, listing
from lookwalk.runs.studies import STUDY_FILE


def start_project(folder: Path) -> None:
    notebooks = sorted(bundled("notebooks").glob("*.ipynb"))
    copies = {folder / "notebooks" / path.name: path for path in notebooks}
    copies[folder / STUDY_FILE] = bundled("data", "project", STUDY_FILE)
    if existing := [target.name for target in copies if target.exists()]:
        raise InputError(f"{folder} already has {listing(existing, 3)}, so nothing was written.")
    try:
        (folder / "notebooks").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder} cannot be made into a project ({error.strerror}).") from None
    for target, source in copies.items():
        # The content alone: an installed file may be read-only.
        shutil.copyfile(source, target)
