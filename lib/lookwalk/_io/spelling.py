"""Compare names regardless of their case and punctuation."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from lookwalk.errors import InputError, warn

DASHES = re.compile(r"[\u2010-\u2015\u2212]")
DOUBTFUL_MARKS = re.compile(r"[-*#]|(?<!\d)[/\\]|[/\\](?!\d)")
# A hyphen before a number that follows no letter, as in -5, slope_-5 or 1-2.
CERTAIN_MINUS = re.compile(r"(?<![^\W\d_])-(?=\d)")
_MARK = r"""[\s_.,;:!?'"`\u2018-\u201f\u200b\ufeff()\[\]]"""
# Runs of marks that do not lie between digits, and hyphens before a letter.
STRAY_MARKS = re.compile(rf"(?<!\d)(?<!{_MARK}){_MARK}+|{_MARK}++(?!\d)|-+(?=[^\W\d_])")


def normalize_name(name: str) -> str:
    """Reduce a name to its letters and digits, in lower case.

    Parameters
    ----------
    name
        A name as someone typed it, such as a column heading or a marker label.

    Returns
    -------
    str
        The name without case, spaces or punctuation. A degree sign becomes ``deg``.

    Examples
    --------
    >>> normalize_name("Angle Z (°)")
    'anglezdeg'
    """
    # People type the ordinal indicator for a degree sign, and NFKC would turn it into an o.
    text = unicodedata.normalize("NFKC", name.replace("º", "°")).replace("°", "deg")
    return re.sub(r"[\W_]", "", text.casefold())


def unify_names(names: Iterable[str], what: str) -> dict[str, str]:
    """Give one spelling to names that differ only in case or in stray punctuation.

    Apart, P1 would be tested against p1 as if they were two people. Signs and decimal points are
    not stray, so -5, +5, 5, 1.5 and 15 stay apart.

    Parameters
    ----------
    names
        The names, once for each use.
    what
        What they name, such as "participant", for messages.

    Returns
    -------
    dict
        For each spelling, the commonest spelling of that name. A warning tells of each change.

    Raises
    ------
    InputError
        If two differ only in a mark that may mean something, such as a minus sign or a star.

    Examples
    --------
    >>> unify_names(["-5", "5", "-5"], "slope")
    {'-5': '-5', '5': '5'}
    """
    unified = {}
    commonest: dict[str, str] = {}
    for spelling, _ in Counter(names).most_common():
        essence = _without_stray_marks(spelling)
        chosen = commonest.setdefault(DOUBTFUL_MARKS.sub("", essence) or essence, spelling)
        if _without_stray_marks(chosen) != essence:
            raise InputError(
                f"Are {chosen!r} and {spelling!r} one {what}, or two? If one, spell them alike. "
                "If two, let them differ in more than punctuation."
            )
        if chosen != spelling:
            warn(f"The {what} {spelling!r} is taken to be {chosen!r}.")
        unified[spelling] = chosen
    return unified


def _without_stray_marks(name: str) -> str:
    """A name in lower case, with only those marks that mean something, or may."""
    text = DASHES.sub("-", unicodedata.normalize("NFKC", name).casefold())
    text = CERTAIN_MINUS.sub("\N{MINUS SIGN}", text)
    # A name that is all punctuation is kept whole.
    return STRAY_MARKS.sub("", text) or text
