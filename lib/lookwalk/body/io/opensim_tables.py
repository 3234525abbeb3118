"""The table that OpenSim's text formats share: a preamble, a line of names, and rows of numbers.

A damaged row is never skipped, as it would be in a logger's export: it is refused by its line.
"""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from lookwalk._io import normalize_name, read_text
from lookwalk._io.tables import decimal_mark, find_layout, is_blank, parse_numbers
from lookwalk.errors import InputError

MAX_FILE_BYTES = 2**30
# The last row is cut off if it is shorter than each of this many rows before it.
ROWS_BEFORE_LAST = 19
# How C runtimes print NaN, as in -nan(ind) and -1.#IND.
PRINTED_NAN = re.compile("nan|#IND", re.IGNORECASE)


class TextRow(NamedTuple):
    """A line of a file, split into cells.

    Attributes
    ----------
    line
        Its number, from 1.
    cells
        Without surrounding spaces.
    """

    line: int
    cells: list[str]


class TextTable(NamedTuple):
    """A file's lines, without the blank ones and the comments.

    Attributes
    ----------
    preamble
        The cells of each line above the names.
    names
        The cells of the line of names, some of which may be empty.
    rows
        The lines below it.
    separator
        What the file's cells are separated by.
    is_last_line_ended
        Whether the text ends with a line break, as one that was cut off seldom does.
    """

    preamble: list[list[str]]
    names: list[str]
    rows: list[TextRow]
    separator: str
    is_last_line_ended: bool


def split_table(path: Path, first_name: str, wanted: str) -> TextTable:
    """Split a file at its line of names.

    Parameters
    ----------
    path
        The file.
    first_name
        A regular expression for the first name on that line, in lower case and with no punctuation.
    wanted
        That line in words, for the message if there is none.

    Returns
    -------
    TextTable
        As text.
    """

    def is_header(cells: Sequence[str]) -> bool:
        names = _split_lone_cell(cells)
        return len(names) > 1 and bool(re.fullmatch(first_name, normalize_name(names[0])))

    def score(cells: Sequence[str]) -> int:
        # A marker's label may be a number, and then only the other lines show the separator.
        return 2 if is_header(cells) else int(len(cells) > 1)

    separator = find_layout(path, score, wanted).separator
    text = read_text(path, MAX_FILE_BYTES).rstrip("\0\x1a \t")
    rows = _split_rows(text, separator)
    for index, row in enumerate(rows):
        if is_header(row.cells):
            preamble = [above.cells for above in rows[:index]]
            return TextTable(preamble, row.cells, rows[index + 1 :], separator, text[-1] in "\r\n")
    opening = " ".join(rows[0].cells)[:60] if rows else ""
    raise InputError(f"{path}: no header row names {wanted}. It starts with {opening!r}.")


def parse_rows(path: Path, table: TextTable, names: list[str], stated_rows: str) -> np.ndarray:
    """Check that a table's rows are whole, and convert them to numbers.

    A count of rows is often stale, as after cropping, so fewer rows are no error.

    Parameters
    ----------
    path
        The file, for messages.
    table
        With only the rows of data.
    names
        A name for each column.
    stated_rows
        The number of rows that the preamble states, or empty.

    Returns
    -------
    numpy.ndarray
        Shape (row, column), with NaN for blank cells.

    Raises
    ------
    InputError
        If the last row is cut off, a row does not fit the names, or a cell is not a number.
    """
    rows, width = table.rows, len(names)
    _check_not_cut_off(path, rows, width)
    is_short = stated_rows.isdecimal() and 1 < len(rows) < int(stated_rows)
    if is_short and not table.is_last_line_ended:
        # It may stop in the middle of a number.
        rows = rows[:-1]
    _check_widths(path, rows, width)
    # Some exporters end a row at its last visible marker.
    cells = np.array([(row.cells + [""] * width)[:width] for row in rows], "T")
    decimal = decimal_mark(cells.T)
    numbers = np.stack([parse_numbers(column, decimal) for column in cells.T], axis=1)
    for row, column in np.argwhere(np.isnan(numbers) & (cells != "")):
        cell = cells[row, column]
        if not is_blank(cell) and not PRINTED_NAN.search(cell):
            raise InputError(
                f"{path}, line {rows[row].line}: {cell[:40]!r} under {names[column]} is not a "
                "number."
            )
    return numbers


def without_copies(numbers: np.ndarray) -> np.ndarray:
    """Find the rows that remain when copies of earlier rows are dropped.

    Parameters
    ----------
    numbers
        Shape (row, column). The first column is a time or a frame number.

    Returns
    -------
    numpy.ndarray
        Their indices. They are all the rows if that column would still not rise throughout: then
        equal rows may be different samples, whose times were rounded.
    """
    if (np.diff(numbers[:, 0]) > 0).all():
        return np.arange(len(numbers))
    originals = np.flatnonzero(~pd.DataFrame(numbers).duplicated())
    is_rising = (np.diff(numbers[originals, 0]) > 0).all()
    return originals if is_rising else np.arange(len(numbers))


def _split_rows(text: str, separator: str) -> list[TextRow]:
    """Every line of a file that is neither blank nor a comment."""
    rows = []
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        # A line at a time, so that a stray quotation mark cannot swallow the lines below.
        reader = csv.reader([line.strip(" \n")], delimiter=separator, skipinitialspace=True)
        cells = [cell.strip() for cell in _split_lone_cell(next(reader))]
        if any(cells) and not cells[0].startswith("#"):
            rows.append(TextRow(number, cells))
    return rows


def _split_lone_cell(cells: Sequence[str]) -> list[str]:
    """Some files separate their names with tabs and their numbers with spaces, or the reverse."""
    if len(cells) != 1:
        return list(cells)
    return cells[0].split("\t" if "\t" in cells[0] else None)


def _check_not_cut_off(path: Path, rows: list[TextRow], width: int) -> None:
    """Refuse a file with no rows, or whose last row stops short."""
    if not rows:
        raise InputError(f"{path}: there are no rows of data under the header.")
    *earlier, last = rows
    earlier_widths = [len(row.cells) for row in earlier[-ROWS_BEFORE_LAST:]]
    if earlier and len(last.cells) < min(width, *earlier_widths):
        raise InputError(f"{path}, line {last.line}: the file is cut off inside this row.")


def _check_widths(path: Path, rows: list[TextRow], width: int) -> None:
    """Refuse a row with surplus values, and rows that all fall well short of the names."""
    for row in rows:
        if any(row.cells[width:]):
            raise InputError(
                f"{path}, line {row.line}: {len(row.cells)} fields, where the header names "
                f"{width}. If commas are both separators and decimal marks, save the file with "
                "tabs."
            )
    # Up to a quarter of the markers, of three columns each, may be left off the end of every row.
    min_width = width - 3 * (width // 12)
    widest = max(len(row.cells) for row in rows)
    if widest < min_width:
        raise InputError(f"{path}: the header names {width} columns, but rows have only {widest}.")
