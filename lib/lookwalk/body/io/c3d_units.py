"""The units of a C3D file's plates: those that it states, checked against the size of things."""

import re
import unicodedata
from collections.abc import Iterable

from lookwalk._io import METRES_PER_UNIT, normalize_name

NEWTONS_PER_UNIT = {"n": 1.0, "dan": 10.0, "kn": 1000.0, "kgf": 9.80665, "lbf": 4.4482216}
# Other spellings, as patterns for the names of `normalize_name`. C3D's own examples write nt,
# and some programs keep only four letters.
_FORCE_SPELLINGS = {
    "n": "n|nt|newt|newtons?",
    "dan": "dan",
    "kn": "kn|kilonewtons?",
    "kgf": "kgf?",
    "lbf": "lb[fs]?|pounds?",
}
_LENGTH_SPELLINGS = {
    "m": "m|mete|metr|met(?:er|re)s?",
    "cm": "cm|cent|centimet(?:er|re)s?",
    "mm": "mm|mill|millimet(?:er|re)s?",
    "in": "in|inch|inches",
    "ft": "ft|foot|feet",
}


def metres_per_unit(unit: str) -> float | None:
    """Read a unit of length.

    Parameters
    ----------
    unit
        As a file spells it.

    Returns
    -------
    float or None
        Its size in metres, or None if it is no length.
    """
    for length, spellings in _LENGTH_SPELLINGS.items():
        if re.fullmatch(spellings, _letters(unit)):
            return METRES_PER_UNIT[length]
    return None


def newtons_per_unit(unit: str) -> float | None:
    """Read a unit of force.

    Parameters
    ----------
    unit
        As a file spells it.

    Returns
    -------
    float or None
        Its size in newtons, or None if it is no force.
    """
    for force, spellings in _FORCE_SPELLINGS.items():
        if re.fullmatch(spellings, _letters(unit)):
            return NEWTONS_PER_UNIT[force]
    return None


def newton_metres_per_unit(unit: str) -> float | None:
    """Read a unit of moment, which is a force and a length in either order.

    Parameters
    ----------
    unit
        As a file spells it.

    Returns
    -------
    float or None
        Its size in N m, or None if it is no moment.

    Examples
    --------
    >>> [newton_metres_per_unit(unit) for unit in ("N·m", "ntmm", "kN*m", "V")]
    [1.0, 0.001, 1000.0, None]
    """
    letters = _letters(unit)
    for cut in range(1, len(letters)):
        for force, length in ((letters[:cut], letters[cut:]), (letters[cut:], letters[:cut])):
            newtons, metres = newtons_per_unit(force), metres_per_unit(length)
            if newtons and metres:
                return newtons * metres
    return None


def plausible_scale(
    size: float, scales: Iterable[float | None], valid_range: tuple[float, float]
) -> float | None:
    """Choose a unit by the size that it gives to something whose size is roughly known.

    Parameters
    ----------
    size
        In the file's unit.
    scales
        The factors to SI units that are possible, the likeliest first. None is passed over.
    valid_range
        The least and greatest plausible size, in SI units.

    Returns
    -------
    float or None
        The first factor that brings the size within the range.
    """
    low, high = valid_range
    return next((scale for scale in scales if scale and low <= scale * size <= high), None)


def _letters(unit: str) -> str:
    """A unit without its case, spaces or sign of multiplication, in whatever encoding that was."""
    ascii_only = unicodedata.normalize("NFKC", unit).encode("ascii", "ignore").decode()
    return normalize_name(ascii_only)
