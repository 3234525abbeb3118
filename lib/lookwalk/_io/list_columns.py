"""Sort the columns of a user's list into ours, the user's own, and mistakes."""

import difflib
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from lookwalk._io.spelling import normalize_name
from lookwalk.errors import InputError, listing

# An unknown column this like one of ours was meant to be it. "files" is 0.89 like "file", and
# "section" is 0.71 like "session".
MISSPELLING_SIMILARITY = 0.8
# These only name things, so a list may well have both a session and a trial.
LABEL_COLUMNS = ("participant", "action", "session", "condition")


class ListColumns(NamedTuple):
    """The positions of a list's columns, counted from 0.

    Attributes
    ----------
    ours
        Those that lookwalk reads, by its own name for each.
    others
        The rest, by their headings, to be carried into the results.
    """

    ours: dict[str, int]
    others: dict[str, int]


def find_columns(header: Sequence[str], spellings: Mapping[str, Collection[str]]) -> dict[str, int]:
    """Find our columns in a row that may be a header, refusing nothing.

    Parameters
    ----------
    header
        The row's cells.
    spellings
        Our columns' names, each with the other headings that mean it. Case and punctuation do
        not count.

    Returns
    -------
    dict
        The position of each that is there. Our own name for it outranks another spelling.
    """
    candidates = {column: _positions(header, column, spellings) for column in spellings}
    return {column: positions[0] for column, positions in candidates.items() if positions}


def match_columns(
    header: Sequence[str],
    spellings: Mapping[str, Collection[str]],
    source: Path,
    telltales: Mapping[str, str] | None = None,
) -> ListColumns:
    """Account for every column of a list, so that none is dropped.

    Parameters
    ----------
    header
        The list's headings.
    spellings
        As for `find_columns`.
    source
        The list, for messages.
    telltales
        Words that show a heading to be meant for a column, such as "weight" for "mass_kg". Such
        a heading is refused if the list lacks that column.

    Returns
    -------
    ListColumns
        Every column. A heading that is blank or repeated gets the column's number.

    Raises
    ------
    InputError
        If two columns mean the same, or one looks meant for a column that is absent.

    Examples
    --------
    >>> match_columns(["File", "GRF", "shoes"], {"file": [], "forces": ["grf"]}, Path("a.csv"))
    ListColumns(ours={'file': 0, 'forces': 1}, others={'shoes': 2})
    """
    for column in spellings:
        positions = _positions(header, column, spellings)
        if column not in LABEL_COLUMNS:
            positions = _positions_of(header, [column, *spellings[column]])
        rivals = [repr(header[position]) for position in positions]
        if len(rivals) > 1:
            raise InputError(
                f"{source}: the columns {listing(rivals)} all mean {column}. "
                f"Call one of them {column}, and give the rest other names."
            )
    ours = find_columns(header, spellings)
    absent = {column: names for column, names in spellings.items() if column not in ours}
    others: dict[str, int] = {}
    for position, heading in enumerate(map(str.strip, header)):
        if position in ours.values():
            continue
        if meant := _meant_for(heading, absent, telltales or {}):
            raise InputError(
                f"{source}: the list has an unknown column {heading!r}. Did you mean {meant!r}? "
                "If it is a note of your own, give it a name that is less like ours."
            )
        is_usable = heading and heading not in others
        others[heading if is_usable else f"{heading or 'column'} {position + 1}"] = position
    return ListColumns(ours, others)


def _positions(
    header: Sequence[str], column: str, spellings: Mapping[str, Collection[str]]
) -> list[int]:
    """Where a column is under our name for it, or else under its other spellings."""
    return _positions_of(header, [column]) or _positions_of(header, spellings[column])


def _positions_of(header: Sequence[str], names: Collection[str]) -> list[int]:
    """Where a header has any of some names."""
    accepted = set(map(normalize_name, names))
    return [index for index, heading in enumerate(header) if normalize_name(heading) in accepted]


def _meant_for(
    heading: str, absent: Mapping[str, Collection[str]], telltales: Mapping[str, str]
) -> str:
    """The absent column that an unknown heading was probably meant to be, if any."""
    key = normalize_name(heading)
    column_of = {
        normalize_name(name): column
        for column, names in absent.items()
        for name in (column, *names)
    }
    if near := difflib.get_close_matches(key, column_of, n=1, cutoff=MISSPELLING_SIMILARITY):
        return column_of[near[0]]
    shown = (column for word, column in telltales.items() if normalize_name(word) in key)
    return next((column for column in shown if column in absent), "")
