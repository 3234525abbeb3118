"""Choose the notebooks that repeat a run, and execute nobody else's code unasked."""

from pathlib import Path

from lookwalk._core.bundled import bundled
from lookwalk.errors import InputError, listing
from lookwalk.runs.configuration.notebooks import Notebook, load_notebooks, notebook_folder
from lookwalk.runs.storage.run_folder import StepRecord
from lookwalk.runs.verification.own_copies import Move


def choose_notebooks(
    records: dict[str, StepRecord], move: Move, *, trust: bool
) -> dict[str, Notebook]:
    """Find the notebooks that are most like those that made a run.

    Parameters
    ----------
    records
        A manifest's entry for each step, by the step's name.
    move
        Where the run is and was.
    trust
        Whether notebooks whose code differs from the shipped ones may be executed.

    Returns
    -------
    dict
        The notebooks by step name.

    Raises
    ------
    InputError
        If they cannot be found, or need trust.
    """
    shipped = load_notebooks(bundled("notebooks"))
    if _identical_count(shipped, records) == len(records):
        return shipped
    notebooks = _most_alike(records, move)
    changed = [
        step
        for step in records
        if step not in shipped or notebooks[step].code != shipped[step].code
    ]
    if not changed:
        # Not the copies, whose kernels would import any module that was put beside them.
        return shipped
    if not trust:
        raise InputError(
            f"To repeat this run, verify would execute code that does not ship with lookwalk: "
            f"{listing(changed)}, in {notebooks[changed[0]].path.parent}. It could do anything "
            "that you can. Nothing was executed. If you wrote those notebooks and the modules "
            "beside them, or have read them, add --trust."
        )
    return notebooks


def _most_alike(records: dict[str, StepRecord], move: Move) -> dict[str, Notebook]:
    """Of the run's own copies, the originals and the notebooks here, the first best match."""
    original = next(iter(records.values()))["notebook"]
    own_copy = move.carried_along(original) or Path(original)
    folders = list(dict.fromkeys([own_copy.parent, Path(original).parent, notebook_folder()]))
    candidates = [load_notebooks(folder) for folder in folders]
    complete = [notebooks for notebooks in candidates if records.keys() <= notebooks.keys()]
    if not complete:
        raise InputError(
            f"The run's notebooks ({listing(records)}) are not all in any of {listing(folders)}. "
            "Verify it from its project's folder."
        )
    # What was sent is what gets verified, even if it was edited and the original was not.
    if own_copy != Path(original) and complete[0] is candidates[0]:
        return complete[0]
    return max(complete, key=lambda notebooks: _identical_count(notebooks, records))


def _identical_count(notebooks: dict[str, Notebook], records: dict[str, StepRecord]) -> int:
    """How many of a run's steps were made by exactly these notebooks."""
    return sum(
        step in notebooks and notebooks[step].sha256 == record["notebook_sha256"]
        for step, record in records.items()
    )
