"""Results that are computed from an immutable object, and kept for as long as it lives.

A scene and a walkable surface each carry a `Memo`. A function that takes one of them as its first
argument is decorated with `memoized`, and never touches the memo itself.
"""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Owner = TypeVar("Owner", bound="HasMemo")

# For each memoized function.
_IS_GEOMETRY_ONLY: dict[Callable[..., Any], bool] = {}


class Memo:
    """A table of results for each function, so that no function can read another's."""

    def __init__(self) -> None:
        self._tables: dict[Callable[..., Any], dict[Hashable, Any]] = {}

    def results_of(self, function: Callable[..., Result]) -> dict[Hashable, Result]:
        """The table of one function, for a caller whose needs `memoized` does not meet.

        Such a table of a scene outlives `add_to_scene`, so its keys must hold whatever a side file
        could change.

        Parameters
        ----------
        function
            The function that owns the table.

        Returns
        -------
        dict
            What it has returned so far, by whatever tells its calls apart. The caller adds to it.
        """
        return self._tables.setdefault(function, {})

    def inherit(self, other: "Memo") -> None:
        """Take over all results but those of functions that are memoized without `geometry_only`.

        Parameters
        ----------
        other
            The memo of a scene with the same triangles, elements and spaces.
        """
        for function, table in other._tables.items():
            if _IS_GEOMETRY_ONLY.get(function, True):
                self._tables[function] = dict(table)


class HasMemo(Protocol):
    """An immutable object that keeps what is computed from it."""

    @property
    def memo(self) -> Memo:
        """Where the results are kept."""


def memoized(
    *,
    key: Callable[..., Hashable] | None = None,
    most_kept: int | None = None,
    geometry_only: bool = False,
) -> Callable[
    [Callable[Concatenate[Owner, Arguments], Result]],
    Callable[Concatenate[Owner, Arguments], Result],
]:
    """Keep a function's results in the memo of its first argument. Errors are not kept.

    Parameters
    ----------
    key
        Tells calls apart, given the other arguments. By default they themselves are the key.
    most_kept
        The number of results beyond which the oldest is dropped. By default there is no limit.
    geometry_only
        Whether the result depends on nothing of a scene but its triangles, elements and spaces.
        If so it outlives `add_to_scene`, and if not it is computed again.

    Returns
    -------
    callable
        The decorator. Callers share each result, so they must not change it.
    """

    def decorate(
        function: Callable[Concatenate[Owner, Arguments], Result],
    ) -> Callable[Concatenate[Owner, Arguments], Result]:
        @wraps(function)
        def lookup(owner: Owner, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            results = owner.memo.results_of(lookup)
            call = key(*args, **kwargs) if key else (args, tuple(kwargs.items()))
            if call not in results:
                if len(results) == most_kept:
                    del results[next(iter(results))]
                results[call] = function(owner, *args, **kwargs)
            return results[call]

        _IS_GEOMETRY_ONLY[lookup] = geometry_only
        return lookup

    return decorate
