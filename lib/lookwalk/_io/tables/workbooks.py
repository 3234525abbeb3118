"""The sheets of a workbook, as rows of text."""

import datetime
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from lookwalk.errors import InputError

WORKBOOK_SUFFIXES = {".xlsx", ".xlsm"}
MAX_ROWS = 2**20  # Excel's own
MAX_UNPACKED_BYTES = 2**30
# Real sheets pack by a factor of 5 to 30. A small workbook may pack by any factor.
MAX_PACKING_FACTOR = 100
SMALL_BOOK_BYTES = 2**24
# What zipfile, zlib, the XML parser and openpyxl raise for a damaged file.
DAMAGE_ERRORS = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(SyntaxError, LookupError, TypeError, ValueError),
)


def sheet_openings(path: Path, row_count: int) -> dict[str, list[list[str]]]:
    """Read the first rows of every sheet.

    Parameters
    ----------
    path
        The workbook.
    row_count
        The most rows to read of each.

    Returns
    -------
    dict
        The rows of each sheet, by its name, as wide as the cells with a value reach.
    """
    with _open_workbook(path) as book:
        return {sheet.title: _opening(sheet, row_count) for sheet in book.worksheets}


def sheet_rows(path: Path, sheet: str, width: int) -> Iterator[list[str]]:
    """Go through the rows of one sheet.

    Parameters
    ----------
    path
        The workbook.
    sheet
        The sheet's name.
    width
        The number of columns in its table.

    Yields
    ------
    list of str
        The cells of each row: `width` of them, or more if it has a value further right.
    """
    with _open_workbook(path) as book:
        blank_count = 0
        for cells in islice(_cell_values(book[sheet]), MAX_ROWS):
            # Blank rows are held back, since a formatted cell may lie a million rows further down.
            if cells.count(None) == len(cells):
                blank_count += 1
                continue
            yield from ([""] * width for _ in range(blank_count))
            blank_count = 0
            surplus = cells[width:]
            has_surplus = surplus.count(None) < len(surplus)
            yield _row_text(cells, len(cells) if has_surplus else width)


@contextmanager
def _open_workbook(path: Path) -> Iterator[Any]:
    """An openpyxl workbook of values, which is read as it is needed."""
    import openpyxl

    try:
        _require_modest_size(path)
        book = openpyxl.load_workbook(path, read_only=True, data_only=True, keep_links=False)
        with closing(book):
            yield book
    except InputError:
        raise
    except DAMAGE_ERRORS as error:
        raise InputError(f"{path}: the workbook is damaged ({error}).") from None


def _require_modest_size(path: Path) -> None:
    """Refuse an archive by its stated sizes, beyond which zipfile never unpacks."""
    with zipfile.ZipFile(path) as archive:
        parts = archive.infolist()
    unpacked_bytes = sum(part.file_size for part in parts)
    if unpacked_bytes > MAX_UNPACKED_BYTES:
        limit = f"{MAX_UNPACKED_BYTES // 2**30} GiB"
    elif unpacked_bytes > max(SMALL_BOOK_BYTES, MAX_PACKING_FACTOR * path.stat().st_size):
        limit = f"{MAX_PACKING_FACTOR} times its size"
    else:
        return
    raise InputError(f"{path}: it unpacks to more than the limit of {limit}. Save it as CSV.")


def _cell_values(sheet: Any) -> Iterator[tuple[Any, ...]]:
    """The rows of an openpyxl sheet. Each ends at its own last cell."""
    # The size that a sheet states takes in cells that are only formatted, and is often wrong.
    sheet.reset_dimensions()
    return sheet.iter_rows(values_only=True)


def _opening(sheet: Any, row_count: int) -> list[list[str]]:
    """A sheet's first rows as text, without the empty columns on their right."""
    rows = list(islice(_cell_values(sheet), row_count))
    filled = (column for row in rows for column, cell in enumerate(row, 1) if cell is not None)
    width = max(filled, default=0)
    return [_row_text(row, width) for row in rows]


def _row_text(cells: tuple[Any, ...], width: int) -> list[str]:
    """A row as text, cut or padded to a width."""
    return [_cell_text(cell) for cell in cells[:width]] + [""] * (width - len(cells))


def _cell_text(cell: object) -> str:
    """A workbook's cell as a text file would hold it."""
    if isinstance(cell, datetime.datetime | datetime.time):
        return cell.isoformat(timespec="microseconds")
    return "" if cell is None else str(cell).strip()
