"""Numbers as loggers, spreadsheets and people spell them."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np

BLANKS = {"", "-", "--", "null", "none", "nan", "na", "n/a", "#n/a", "nil", "inf", "-inf"}
NUMBER = re.compile(
    r"(?P<open>\()?(?P<sign>[-+])?(?P<digits>\d[\d.,' ]*|[.,]\d+)(?P<exponent>[eE][-+]?\d+)?"
    r"(?P<minus>-)? ?(?P<unit>[mnuμ]?s|sec|deg\w*|°|rad|g|m/s\^?2|(?:deg|°|rad)/s)?(?(open)\))"
)


def is_blank(cell: str) -> bool:
    return cell.casefold() in BLANKS


def decimal_mark(columns: Iterable[np.ndarray]) -> str:
    """The decimal mark, going by numbers in which it cannot be grouping thousands; else empty."""
    votes = {".": 0, ",": 0}
    for column in columns:
        # At irregular steps, which no periodic signal can hide between.
        rows = np.arange(min(len(column), 150)) ** 3 % max(1, len(column))
        for cell in [*column[:50].tolist(), *column[rows].tolist()]:
            found = re.fullmatch(r"\W?(\d[\d.,]*)([.,])(\d+)", cell)
            if found and found[2] not in found[1] and not _is_grouped(cell, found[2]):
                votes[found[2]] += 1
    if not any(votes.values()):
        return ""
    return "," if votes[","] > votes["."] else "."


def mark_beside_whole_numbers(column: np.ndarray) -> str:
    """In 980, 1,000, 1,020 the comma groups thousands, so the decimal mark would be a point."""
    cells = column[:2000].tolist()
    if sum(bool(re.fullmatch(r"\d{2,3}", cell)) for cell in cells) < 3:
        return ""
    marks = (other for mark, other in (",.", ".,") if any(_is_grouped(c, mark) for c in cells))
    return next(marks, "")


def parse_numbers(cells: np.ndarray, decimal: str) -> np.ndarray:
    """Floats from an array of text; NaN where a cell is not a finite number.

    >>> cells = np.array(["1.234,5", "−2,5", "(3)", "4 ms", "null"], dtype="T")
    >>> parse_numbers(cells, ",").tolist()
    [1234.5, -2.5, -3.0, 4.0, nan]
    """
    is_empty = cells == ""
    plain = np.where(is_empty, "nan", cells) if is_empty.any() else cells
    if decimal == ",":
        # A point may group thousands here, so cells that have one take the careful path.
        plain = np.strings.replace(np.strings.replace(plain, ".", "?"), ",", ".")
    try:
        values = plain.astype(float)
    except ValueError:
        has_points = decimal == "." or not _points_group_thousands(cells)
        values = np.array([_parse(cell, decimal, has_points) for cell in cells.tolist()])
    return np.where(np.isfinite(values), values, np.nan)


def _points_group_thousands(cells: np.ndarray) -> bool:
    dotted = cells[np.strings.find(cells, ".") >= 0].tolist()
    return all(_is_grouped(cell.partition(",")[0], ".") for cell in dotted)


def _is_grouped(digits: str, mark: str) -> bool:
    return bool(re.fullmatch(rf"\W?[1-9]\d{{0,2}}(\{mark}\d{{3}})+", digits))


def _parse(cell: str, decimal: str, decimal_points: bool) -> float:
    found = NUMBER.fullmatch(unicodedata.normalize("NFKC", cell).replace("−", "-").lstrip("'"))
    if not found:
        return np.nan
    digits = re.sub(r"[' ](?=\d{3}(\D|$))", "", found["digits"].strip())
    if digits.count(",") > 1 or (decimal == "." and _is_grouped(digits.partition(".")[0], ",")):
        digits = digits.replace(",", "")
    elif digits.count(".") > 1 or (decimal == "," and ("," in digits or not decimal_points)):
        digits = digits.replace(".", "") if _is_grouped(digits.partition(",")[0], ".") else digits
    try:
        value = float(digits.replace(",", ".") + (found["exponent"] or ""))
    except ValueError:
        return np.nan
    return -value if found["open"] or found["minus"] or found["sign"] == "-" else value
