"""Numbers in the cells of a table: decimal marks, thousands separators and blanks.

NumPy parses plain columns, and pandas the rest. It has to be told the decimal mark, which
`decimal_mark` finds.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

import numpy as np

BLANKS = {"", "-", "--", "null", "none", "nan", "na", "n/a", "#n/a", "nil", "inf", "-inf"}
# Whichever of the two is not the decimal mark may separate thousands.
OTHER_MARK = {".": ",", ",": "."}
NUMBER_WITH_MARK = re.compile(r"\W?(?P<whole>\d[\d.,]*)(?P<mark>[.,])\d+")
# A space or an apostrophe before three digits, as in French 1 234,5 and Swiss 1'234.5.
THOUSANDS_SPACE = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))")
LEADING_SAMPLE_ROWS = 50
SCATTERED_SAMPLE_ROWS = 150
WHOLE_NUMBER_SAMPLE_ROWS = 2000
MIN_WHOLE_NUMBERS = 3
# pandas needs a Python string for each cell, which is many times the size of its number.
BLOCK_ROWS = 10_000


def is_blank(cell: str) -> bool:
    """Tell whether a cell stands for a missing value.

    Parameters
    ----------
    cell
        The cell's text, without surrounding spaces.

    Returns
    -------
    bool
        True for an empty cell, and for ``null``, ``NaN``, ``n/a`` and the like.
    """
    return cell.casefold() in BLANKS


def decimal_mark(columns: Iterable[np.ndarray]) -> str:
    """Find the decimal mark, from numbers whose last mark cannot be separating thousands.

    Parameters
    ----------
    columns
        Arrays of text, each of shape (rows,). A sample of each is looked at.

    Returns
    -------
    str
        ``"."`` or ``","``, by majority; empty if no number settles it.

    Examples
    --------
    >>> decimal_mark([np.array(["1,234", "0,5"])]), decimal_mark([np.array(["1,234", "7"])])
    (',', '')
    """
    votes = Counter(_evident_mark(cell) for column in columns for cell in _sample(column))
    if not (votes["."] or votes[","]):
        return ""
    return "," if votes[","] > votes["."] else "."


def mark_beside_whole_numbers(column: np.ndarray) -> str:
    """Infer the decimal mark from a column such as 980, 1,000, 1,020, whose comma is not one.

    Parameters
    ----------
    column
        Text, of shape (rows,), in which `decimal_mark` finds nothing.

    Returns
    -------
    str
        The mark that the column does not use for thousands; empty if it is not such a column.
    """
    cells = column[:WHOLE_NUMBER_SAMPLE_ROWS].tolist()
    below_a_thousand = [cell for cell in cells if re.fullmatch(r"\d{2,3}", cell)]
    if len(below_a_thousand) >= MIN_WHOLE_NUMBERS:
        for thousands in ",.":
            if any(_is_grouped(cell, thousands) for cell in cells):
                return OTHER_MARK[thousands]
    return ""


def parse_numbers(cells: np.ndarray, decimal: str) -> np.ndarray:
    """Convert an array of text to floats.

    Parameters
    ----------
    cells
        Text, of shape (rows,) and of NumPy's variable-width string type.
    decimal
        The decimal mark, ``"."`` or ``","``. The other one then separates thousands, where it
        stands between groups of three digits. If empty, either one is a decimal mark.

    Returns
    -------
    numpy.ndarray
        Shape (rows,), with NaN where a cell is not a finite number.

    Examples
    --------
    >>> cells = np.array(["1.234,5", "−2,5", "1e3", "null"], dtype="T")
    >>> parse_numbers(cells, ",").tolist()
    [1234.5, -2.5, 1000.0, nan]
    """
    values = _parse_plain(cells) if decimal != "," else None
    if values is None:
        values = _parse_respelled(cells, decimal)
    values[~np.isfinite(values)] = np.nan
    return values


def _parse_plain(cells: np.ndarray) -> np.ndarray | None:
    """The numbers of a column that holds nothing else, which is the quick case; otherwise None."""
    # NumPy, like Python, would take the 1_2 of a column of labels for twelve.
    if any("_" in cell for cell in _sample(cells)):
        return None
    try:
        return cells.astype(float)
    except ValueError:
        return None


def _parse_respelled(cells: np.ndarray, decimal: str) -> np.ndarray:
    """The numbers of any column, with NaN for the cells that are none."""
    import pandas as pd

    thousands = _thousands_separator(cells, decimal)
    values = np.empty(len(cells))
    for start in range(0, len(cells), BLOCK_ROWS):
        block = slice(start, start + BLOCK_ROWS)
        values[block] = pd.to_numeric(_plain_spelling(cells[block], thousands), errors="coerce")
    return values


def _sample(column: np.ndarray) -> list[str]:
    """The first cells of a column, and more at irregular steps that no periodic signal fits."""
    scattered_rows = np.arange(min(len(column), SCATTERED_SAMPLE_ROWS)) ** 3 % max(1, len(column))
    return column[:LEADING_SAMPLE_ROWS].tolist() + column[scattered_rows].tolist()


def _evident_mark(cell: str) -> str:
    """The decimal mark that one cell shows; empty for 12 or 1,234, which show none."""
    number = NUMBER_WITH_MARK.fullmatch(cell)
    if not number:
        return ""
    mark = number["mark"]
    is_repeated = mark in number["whole"]
    if _is_grouped(cell, mark):
        return OTHER_MARK[mark] if is_repeated else ""
    return "" if is_repeated else mark


def _grouped_digits(thousands: str) -> str:
    """A regular expression for a whole number with this thousands separator."""
    return rf"\W?[1-9]\d{{0,2}}(?:\{thousands}\d{{3}})+"


def _is_grouped(cell: str, thousands: str) -> bool:
    """Whether a cell could be a whole number with this thousands separator."""
    return bool(re.fullmatch(_grouped_digits(thousands), cell))


def _thousands_separator(cells: np.ndarray, decimal: str) -> str:
    """The mark that separates thousands in these cells; empty if none does."""
    if not decimal:
        return ""
    other = OTHER_MARK[decimal]
    marked = cells[np.strings.find(cells, other) >= 0]
    # Someone who types a list may use both marks for decimals.
    return other if marked.size and decimal_mark([marked]) != other else ""


def _plain_spelling(cells: np.ndarray, thousands: str) -> np.ndarray:
    """Respell cells for pandas: no thousands separators, a decimal point and an ASCII minus."""
    texts: list[str] = cells.tolist()
    if thousands:
        grouped = re.compile(rf"{_grouped_digits(thousands)}(?:\{OTHER_MARK[thousands]}\d*)?")
        texts = [text.replace(thousands, "") if grouped.fullmatch(text) else text for text in texts]
    # Most columns need no more, which one look at the whole block shows quickly.
    joined = "".join(texts)
    if not joined.isascii():
        texts = [unicodedata.normalize("NFKC", text).replace("−", "-") for text in texts]
    if not joined.isascii() or " " in joined or "'" in joined:
        texts = [THOUSANDS_SPACE.sub("", text) for text in texts]
    if "," in joined:
        texts = [text.replace(",", ".") for text in texts]
    return np.array(texts, dtype=object)
