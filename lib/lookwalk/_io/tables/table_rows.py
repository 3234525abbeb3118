"""Read chosen columns of a table as text, keeping count of the rows that do not fit it."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from lookwalk._io.tables.number_cells import (
    decimal_mark,
    is_blank,
    mark_beside_whole_numbers,
    parse_numbers,
)
from lookwalk._io.tables.table_layout import Layout, Row, iter_rows
from lookwalk.errors import InputError

# Small, because the garbage collector slows down with every row that is held.
CHUNK_ROWS = 500
# A radio link leaves a few garbled rows. More than both of these is a table read wrongly.
MAX_GARBLED_SHARE = 0.05
MAX_GARBLED_ROWS = 2
FOOTER_LABELS = {"total", "totals", "grand total", "sum", "summe", "mean", "average", "合计"}
TEXT_DTYPE = np.dtypes.StringDType()


@dataclass(frozen=True)
class Table:
    """Some columns of a table, as text.

    Attributes
    ----------
    layout
        The file and its header.
    text
        The cells of each column that was read, of shape (rows,), by its position in the header.
    lines
        The line of the file that each row came from, counted from 1; shape (rows,).
    broken_rows
        How many rows were left out for having too few or too many cells.
    decimal
        The decimal mark that these columns show; empty if they show none.
    """

    layout: Layout
    text: dict[int, np.ndarray]
    lines: np.ndarray
    broken_rows: int
    decimal: str

    def numbers(self, column: int, *, is_large: bool = False) -> np.ndarray:
        """Parse a column as floats.

        A logger may format each column in its own way, so the column's own decimal mark counts.

        Parameters
        ----------
        column
            The column's position in the header.
        is_large
            Whether its values can reach the thousands, as a clock's can and an angle's cannot.
            Only then can a column of numbers like 1,234 have thousands separators.

        Returns
        -------
        numpy.ndarray
            Shape (rows,), with NaN for blank cells and occasional garbled ones.

        Raises
        ------
        InputError
            If many cells are not numbers, or nothing in the table shows what 1,234 means.
        """
        cells = self.text[column]
        decimal = decimal_mark([cells])
        if is_large and not decimal:
            decimal = self.decimal or mark_beside_whole_numbers(cells)
            if not decimal:
                self._require_unambiguous_commas(column)
        values = parse_numbers(cells, decimal)
        self.require_readable(column, values, "a number")
        return values

    def require_readable(self, column: int, values: np.ndarray, kind: str) -> None:
        """Refuse a column in which more than a few cells could not be parsed.

        Parameters
        ----------
        column
            The column's position in the header.
        values
            What was parsed from it, of shape (rows,), with NaN where that failed.
        kind
            What a cell should be, for the message, such as ``"a number"``.

        Raises
        ------
        InputError
            If too many cells are neither blank nor parsed.
        """
        cells = self.text[column]
        unparsed = np.flatnonzero(np.isnan(values)).tolist()
        garbled = [row for row in unparsed if not is_blank(cells[row])]
        if _is_too_garbled(len(garbled), len(cells)):
            raise InputError(
                f"{self._describe_cell(column, garbled[0])} is not {kind}, "
                f"nor are {len(garbled) - 1} more cells."
            )

    def _require_unambiguous_commas(self, column: int) -> None:
        """Refuse a column of numbers like 1,234, unless other columns have commas as well."""
        comma_rows = {
            position: np.flatnonzero(np.strings.find(cells, ",") >= 0)
            for position, cells in self.text.items()
        }
        rows = comma_rows.pop(column)
        is_shared = any(other_rows.size for other_rows in comma_rows.values())
        if not is_shared and _is_too_garbled(len(rows), len(self.lines)):
            raise InputError(
                f"{self._describe_cell(column, rows[0])} is ambiguous: its comma could be a "
                "decimal mark or a thousands separator. Save the column with decimal points, "
                "and without thousands separators."
            )

    def _describe_cell(self, column: int, row: int) -> str:
        """The start of a message about one cell: its file, line, text and column."""
        return (
            f"{self.layout.path}, line {self.lines[row]}: {self.text[column][row][:40]!r} "
            f"in column {self.layout.names[column]!r}"
        )


class _BrokenRow(NamedTuple):
    """A row with too few or too many cells."""

    line: int
    cell_count: int


class _SortedChunk(NamedTuple):
    """The rows of data in a chunk with their line numbers, and the chunk's broken rows."""

    rows: list[Row]
    lines: list[int]
    broken: list[_BrokenRow]


def read_table(layout: Layout, columns: Collection[int], *, strict: bool = False) -> Table:
    """Read columns as text, skipping blank rows, comments, totals and repeated headers.

    Parameters
    ----------
    layout
        From `find_layout`.
    columns
        The positions in the header of the columns to read.
    strict
        For lists that people type, in which no row may be dropped: a short row ends in blank
        cells, and a long one is an error. Otherwise a few such rows are counted and left out.

    Returns
    -------
    Table
        The columns, with no spaces around their cells.

    Raises
    ------
    InputError
        If there are no rows, or too many do not fit the header.
    """
    source = iter_rows(layout)
    text_chunks: dict[int, list[np.ndarray]] = {column: [] for column in columns}
    line_chunks: list[np.ndarray] = []
    broken: list[_BrokenRow] = []
    first_line = layout.header_lines + 1
    width = 0
    while rows := list(islice(source, CHUNK_ROWS)):
        if strict:
            rows = [row + [""] * (len(layout.names) - len(row)) for row in rows]
        width = width or _usual_width(rows, len(layout.names))
        chunk = _sort_rows(rows, first_line, width, layout, strict)
        transposed = list(zip(*chunk.rows, strict=False))
        for column, chunks in text_chunks.items():
            cells = transposed[column] if column < len(transposed) else [""] * len(chunk.rows)
            chunks.append(np.array(cells, TEXT_DTYPE))
        line_chunks.append(np.array(chunk.lines, dtype=int))
        broken += chunk.broken
        first_line += len(rows)

    _require_fitting_rows(layout, sum(map(len, line_chunks)), broken, strict)
    # Popped, so that only one column at a time is in memory twice.
    text = {
        column: np.strings.strip(np.concatenate(text_chunks.pop(column))) for column in set(columns)
    }
    lines = np.concatenate(line_chunks)
    return Table(layout, text, lines, len(broken), decimal_mark(text.values()))


def _usual_width(rows: list[Row], name_count: int) -> int:
    """The number of cells that most rows have, up to the number of names in the header."""
    widths = Counter(len(row) for row in rows if any(cell.strip() for cell in row))
    return min(name_count, max(widths, key=widths.__getitem__, default=0))


def _sort_rows(
    rows: list[Row], first_line: int, width: int, layout: Layout, strict: bool
) -> _SortedChunk:
    """Sort rows into data and broken rows, and drop those that are neither."""
    lines = list(range(first_line, first_line + len(rows)))
    # Nearly every row of a large export passes this, and is spared the slower checks.
    are_plain = [len(row) == width > 0 and row[0][:1].isdigit() for row in rows]
    if all(are_plain):
        return _SortedChunk(rows, lines, [])
    chunk = _SortedChunk([], [], [])
    for line, row, is_plain in zip(lines, rows, are_plain, strict=True):
        if not is_plain and _is_filler(row, layout, strict):
            continue
        if is_plain or _fits(row, width, len(layout.names)):
            chunk.rows.append(row)
            chunk.lines.append(line)
        else:
            chunk.broken.append(_BrokenRow(line, len(row)))
    return chunk


def _fits(row: Row, width: int, name_count: int) -> bool:
    """A short row was cut off, perhaps inside a number. Empty surplus cells do no harm."""
    return len(row) >= width and not any(cell.strip() for cell in row[name_count:])


def _is_filler(row: Row, layout: Layout, strict: bool) -> bool:
    """Whether a row is blank, a comment, a total or the header again."""
    cells = [cell.strip(" \t\0\x1a\ufeff`") for cell in row]
    if not any(cells):
        return True
    is_comment = cells[0].startswith(("# ", "//")) or row[0].startswith("```")
    # In a list, a full row is an entry even if its first name happens to be "mean".
    is_list_entry = strict and all(cells[:3])
    is_footer = cells[0].casefold().rstrip(":") in FOOTER_LABELS and not is_list_entry
    is_header = len(cells) > 1 and tuple(cells[:2]) == layout.names[:2]
    return is_comment or is_footer or is_header


def _require_fitting_rows(
    layout: Layout, row_count: int, broken: list[_BrokenRow], strict: bool
) -> None:
    """Refuse a table with no rows of data, or with too many broken ones."""
    if broken and (strict or not row_count or _is_too_garbled(len(broken), row_count)):
        raise InputError(
            f"{layout.path}, line {broken[0].line}: {broken[0].cell_count} fields under a header "
            f"of {len(layout.names)}, and {len(broken) - 1} more rows do not fit it either. If "
            "commas are both separators and decimal marks, save the file with semicolons or tabs."
        )
    if not row_count:
        raise InputError(f"{layout.path}: there are no rows of data under the header.")


def _is_too_garbled(garbled_count: int, row_count: int) -> bool:
    """Whether more rows are garbled than a radio link would explain."""
    return garbled_count > max(MAX_GARBLED_ROWS, MAX_GARBLED_SHARE * row_count)
