"""Tell a user who sets a parameter that another one leaves unused."""

from collections.abc import Iterable, Mapping
from enum import IntEnum
from typing import Any, NamedTuple

from lookwalk.errors import InputError, warn

ANY_VALUE = "*"  # in a condition: anything but empty, zero or false


class Precedence(IntEnum):
    """Where a value came from. A higher one wins."""

    SHIPPED = 0  # a default, or a built-in study
    RESTATED = 1  # the user gave the shipped value, as a script that passes every parameter does
    STUDY = 2
    EDITED_CELL = 3
    OVERRIDE = 4


class Dependence(NamedTuple):
    """An entry of `used_only_if` in a notebook's metadata.

    Attributes
    ----------
    names
        Parameters of the notebook.
    when
        The value that each of some others must have for those to be used, or `ANY_VALUE`.
    refuse
        Whether setting one in vain is an error, because the run would answer another question
        than the user asked. Otherwise it gives a warning.
    """

    names: list[str]
    when: dict[str, Any]
    refuse: bool = False


def describe_condition(name: str, needed: Any) -> str:
    """Put one condition of a `Dependence` into words.

    Parameters
    ----------
    name
        The parameter that decides.
    needed
        The value that it must have.

    Returns
    -------
    str
        As in "recordings is empty".
    """
    words = {ANY_VALUE: "set", "": "empty"}
    return f"{name} is {words.get(needed, str(needed).lower())}"


def check_all_are_used(
    dependences: Iterable[Dependence],
    values: Mapping[str, Any],
    precedence: Mapping[str, Precedence],
) -> None:
    """Refuse, or warn of, each parameter that the user set and that the run will not use.

    Parameters
    ----------
    dependences
        Those of the notebooks that will run.
    values
        The final value of each parameter.
    precedence
        Where each came from.
    """
    for dependence in dependences:
        unmet = [
            name for name, needed in dependence.when.items() if not _holds(values, name, needed)
        ]
        for name in dependence.names:
            least_noticed = Precedence.RESTATED if dependence.refuse else Precedence.STUDY
            is_set = precedence.get(name, Precedence.SHIPPED) >= least_noticed
            if not unmet or not is_set or values[name] in ("", []):
                continue
            rival = unmet[0]
            message = f"{name} is used only if {describe_condition(rival, dependence.when[rival])}"
            # To override a study's choice with -p is to say which of the two is meant.
            if dependence.refuse and precedence[name] >= max(precedence[rival], Precedence.STUDY):
                raise InputError(f"{message}, but it is {values[rival]!r}. Change one of the two.")
            warn(f"{message}, so it has no effect on this run.")


def _holds(values: Mapping[str, Any], name: str, needed: Any) -> bool:
    """Whether a condition is met. One on a parameter that the user has deleted is."""
    if name not in values:
        return True
    return bool(values[name]) if needed == ANY_VALUE else values[name] == needed
