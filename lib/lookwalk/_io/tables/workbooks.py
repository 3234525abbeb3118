"""The sheets of a workbook, as rows of text."""

import datetime
import zipfile
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from lookwalk.errors import InputError

WORKBOOK_SUFFIXES = {".xlsx", ".xlsm"}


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
        The rows of each sheet, by its name.
    """
    with closing(_open_workbook(path)) as book:
        return {sheet.title: list(islice(_rows(sheet), row_count)) for sheet in book.worksheets}


def sheet_rows(path: Path, sheet: str) -> Iterator[list[str]]:
    """Go through the rows of one sheet.

    Parameters
    ----------
    path
        The workbook.
    sheet
        The sheet's name.

    Yields
    ------
    list of str
        The cells of each row.
    """
    with closing(_open_workbook(path)) as book:
        yield from _rows(book[sheet])


def _open_workbook(path: Path) -> Any:
    """An openpyxl workbook of values, which is read as it is needed."""
    import openpyxl

    try:
        return openpyxl.load_workbook(path, read_only=True, data_only=True)
    except (zipfile.BadZipFile, KeyError, ValueError, OSError, SyntaxError) as error:
        raise InputError(f"{path}: the workbook is damaged ({error}).") from None


def _rows(sheet: Any) -> Iterator[list[str]]:
    """The rows of an openpyxl sheet, as text."""
    for row in sheet.iter_rows(values_only=True):
        yield [_cell_text(cell) for cell in row]


def _cell_text(cell: object) -> str:
    """A workbook's cell as a text file would hold it."""
    if isinstance(cell, datetime.datetime | datetime.time):
        return cell.isoformat(timespec="microseconds")
    return "" if cell is None else str(cell).strip()
