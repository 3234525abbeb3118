"""Where the notebooks and data files that ship with lookwalk are."""

from pathlib import Path

from lookwalk._core.ledger import declare_input

PACKAGE = Path(__file__).parents[1]


def bundled(*parts: str) -> Path:
    """Find a shipped file or folder, and declare it as an input.

    Parameters
    ----------
    *parts
        Its path from the repository's root, such as ``"data", "personas"``.

    Returns
    -------
    Path
        Inside the package if that was installed from a wheel, and otherwise in the checkout.
    """
    in_wheel = PACKAGE / "_bundled"
    root = in_wheel if in_wheel.is_dir() else PACKAGE.parents[1]
    return declare_input(root.joinpath(*parts))
