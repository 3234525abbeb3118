"""The one family of errors, and the checks that raise them."""

import difflib
import math
import warnings
from collections.abc import Iterable


class LookwalkError(Exception):
    """A failure whose message says all there is to say, so it is shown with no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [f"{type(self).__name__}: {self}"]


class InputError(LookwalkError, ValueError):
    """A file or a parameter cannot be used. The message names it, the cause and the remedy."""


class InputWarning(UserWarning):
    """The input was used, but there is something about it that its owner should know."""


def warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=3)


def listing(items: Iterable[object], most: int = 8) -> str:
    """Join items for a message.

    >>> listing("abcd", most=2)
    'a, b and 2 more'
    """
    texts = [str(item) for item in items]
    rest = f" and {len(texts) - most} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def valid_choices(given: object, valid: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest valid one, then all of them."""
    names = [str(name) for name in valid]
    nearest = difflib.get_close_matches(str(given), names, n=1)
    hint = f"Did you mean {nearest[0]!r}? " if nearest else ""
    # A long list would bury a good guess.
    return f"{hint}Valid choices: {listing(names, most=20 if nearest else 80) or 'none'}."


def require_choice(name: str, given: object, valid: Iterable[str]) -> None:
    names = list(valid)
    if given not in names:
        raise InputError(f"{name} cannot be {given!r}. {valid_choices(given, filter(None, names))}")


def require_range(
    name: str, value: float, low: float, high: float = math.inf, *, exclusive: bool = False
) -> None:
    inside = low < value < high if exclusive else low <= value <= high
    if inside and math.isfinite(value):
        return
    lower, upper = ("above", "below") if exclusive else ("at least", "at most")
    bounds = f"{lower} {low:g}" + (f" and {upper} {high:g}" if high < math.inf else "")
    raise InputError(f"{name} must be {bounds}, not {value:g}.")
