"""Results that are computed from an immutable object, and kept for as long as it lives."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

Result = TypeVar("Result")


class Memo:
    """A table of results for each function, so that no function can read another's."""

    def __init__(self) -> None:
        self._tables: dict[Callable[..., Any], dict[Hashable, Any]] = {}

    def results_of(self, function: Callable[..., Result]) -> dict[Hashable, Result]:
        """What `function` has returned so far, by whatever tells its calls apart."""
        return self._tables.setdefault(function, {})

    def inherit(self, other: "Memo", *, without: Callable[..., Any]) -> None:
        """Take over another memo's results, apart from those of one function."""
        for function, table in other._tables.items():
            if function is not without:
                self._tables[function] = dict(table)
