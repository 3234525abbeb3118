"""Where the notebooks and data files that ship with lookwalk are."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]


def bundled(*parts: str) -> Path:
    """A shipped path: inside the package when installed from a wheel, else in the checkout."""
    packaged = PACKAGE / "_bundled"
    return (packaged if packaged.is_dir() else PACKAGE.parents[1]).joinpath(*parts)
