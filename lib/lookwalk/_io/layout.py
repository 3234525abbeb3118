"""Find the table in a file: its separator, its header and what stands above it."""

import csv
import datetime
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, zip_longest
from pathlib import Path

from lookwalk._io.text import detect_encoding, read_start
from lookwalk.errors import InputError

# A day at 100 Hz, in an export of 200 bytes a row, is 1.7 GB.
MAX_FILE_BYTES = 4 * 2**30
OPENING_BYTES = 2**17
OPENING_LINES = 200
SEPARATORS = "\t;,| "
WORKBOOK_SUFFIXES = {".xlsx", ".xlsm"}
# In "1,5, 2,25" a comma with no space after it can only be a decimal mark.
BARE_DECIMAL_COMMA = re.compile(r"(?:(?<=, )|^)(\s*-?\d+|[^,]*:\d+),(\d+)(?=,|\s*$)")

HeaderScore = Callable[[Sequence[str]], int]


@dataclass(frozen=True)
class Layout:
    path: Path
    names: tuple[str, ...] = ()
    preamble: str = ""
    header_lines: int = 0
    encoding: str = ""
    separator: str = ""  # none in a workbook
    bare_decimal_commas: bool = False


def find_layout(path: Path, score: HeaderScore, wanted: str) -> Layout:
    """Take as header the line, and the separator, that `score` recognises best.

    `wanted` describes the header, for the message when no line scores above zero.
    """
    openings = _openings(path)
    best, best_score = None, 0
    for layout, rows in openings:
        for line, names, height in _header_candidates(rows):
            if (points := score(names)) > best_score:
                above = "\n".join(" ".join(row) for row in rows[:line])
                best = replace(layout, names=names, preamble=above, header_lines=line + height)
                best_score = points
    if best is None:
        widest = max((row for _, rows in openings for row in rows[:20]), key=len)
        found = (
            f"It has {', '.join(widest)[:200]!r}" if any(widest) else "It holds only blank lines"
        )
        raise InputError(f"{path}: no header row names {wanted}. {found}.")
    return _with_decimal_commas(best)


def iter_rows(layout: Layout) -> Iterator[list[str]]:
    """The rows below the header, as text."""
    if not layout.separator:
        yield from islice(_workbook_rows(layout.path), layout.header_lines, None)
        return
    with layout.path.open(encoding=layout.encoding, errors="replace") as stream:
        lines: Iterable[str] = islice(stream, layout.header_lines, None)
        if layout.bare_decimal_commas:
            lines = (BARE_DECIMAL_COMMA.sub(r"\1.\2", line) for line in lines)
        if layout.separator == " ":
            lines = (line.strip() for line in lines)
        reader = csv.reader(lines, delimiter=layout.separator, skipinitialspace=True, strict=True)
        try:
            yield from reader
        except csv.Error as error:
            raise InputError(
                f"{layout.path}, line {layout.header_lines + reader.line_num}: the table is "
                f"damaged ({error}). Look for a stray quotation mark at or above that line."
            ) from None


def _openings(path: Path) -> list[tuple[Layout, list[list[str]]]]:
    """The first rows of the file, once for each way of splitting them."""
    start = _read_start(path)
    if path.suffix.lower() in WORKBOOK_SUFFIXES and start.startswith(b"PK"):
        return [(Layout(path), list(islice(_workbook_rows(path), OPENING_LINES)))]
    encoding = detect_encoding(start, path)
    text = start.decode(encoding, errors="replace")
    lines = [line[:20_000] for line in re.split("\r\n|\r|\n", text)[:OPENING_LINES]]
    # Spaces separate only where nothing else does: they also stand inside names and titles.
    last = max(lines[-10:], key=len)
    marks = [
        mark for mark in SEPARATORS if mark != " " or not re.search(r"[\t;|]|, |\d,.*\.", last)
    ]
    return [
        (Layout(path, encoding=encoding, separator=mark), [_split(line, mark) for line in lines])
        for mark in marks
        if mark in text or mark == ","
    ]


def _read_start(path: Path) -> bytes:
    start, size = read_start(path, OPENING_BYTES), path.stat().st_size
    if size > MAX_FILE_BYTES:
        raise InputError(
            f"{path}: {size / 2**30:.1f} GiB is over the size limit of "
            f"{MAX_FILE_BYTES // 2**30} GiB a file. Split it, or export fewer columns."
        )
    if not start:
        raise InputError(f"{path}: the file is empty.")
    return start


def _split(line: str, separator: str) -> list[str]:
    if separator == " ":
        # A unit in brackets belongs to the name before it.
        line = re.sub(r" +(?=[(\[])", "", line.strip().removeprefix("#").strip())
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _is_numeric_row(row: list[str]) -> bool:
    return any(re.fullmatch(r"[-+]?\d[\d.,:eE+-]*", cell) for cell in row)


def _header_candidates(rows: list[list[str]]) -> Iterator[tuple[int, tuple[str, ...], int]]:
    """Each (line, names, height) that could be the header, plain readings first."""
    for line, row in enumerate(rows):
        if _is_numeric_row(row) or not any(row):
            continue
        names, height = row, 1
        below = rows[line + 1] if line + 1 < len(rows) else []
        further = rows[line + 2] if line + 2 < len(rows) else []
        if _is_units_row(below) and _is_numeric_row(further):
            units = [unit.strip("()[]") for unit in below]
            pairs = zip_longest(row, units, fillvalue="")
            names, height = [f"{name} ({unit})" if unit else name for name, unit in pairs], 2
        yield line, _trimmed(names), height
        if line and not _is_numeric_row(rows[line - 1]) and len(rows[line - 1]) > 1:
            yield line, _trimmed(_under_groups(rows[line - 1], names)), height


def _is_units_row(row: list[str]) -> bool:
    filled = [cell for cell in row if cell]
    unit = r"[(\[]?(?:[mnuµμ]?s|sec\w*|deg\w*|rad\w*|°|g|m/s.*|dps)(?:/s\w*)?[)\]]?"
    has_unit = any(re.fullmatch(unit, cell, re.IGNORECASE) for cell in filled)
    return has_unit and not _is_numeric_row(row)


def _under_groups(groups: list[str], names: list[str]) -> list[str]:
    """Join "Gyroscope,,," with the "x,y,z" below it."""
    joined, group = [], ""
    for above, name in zip_longest(groups, names, fillvalue=""):
        group = above or group
        joined.append(f"{group} {name}".strip())
    return joined


def _trimmed(names: list[str]) -> tuple[str, ...]:
    return tuple(names[: max(index + 1 for index, name in enumerate(names) if name)])


def _with_decimal_commas(layout: Layout) -> Layout:
    """Recognise decimal commas in a comma-separated file, where spaces tell them apart."""
    if layout.separator != ",":
        return layout

    def too_wide(candidate: Layout) -> int:
        rows = islice(iter_rows(candidate), 50)
        return sum(any(cell.strip() for cell in row[len(layout.names) :]) for row in rows)

    mended = replace(layout, bare_decimal_commas=True)
    return mended if too_wide(layout) and not too_wide(mended) else layout


def _workbook_rows(path: Path) -> Iterator[list[str]]:
    """The rows of a workbook's first sheet."""
    import openpyxl

    try:
        book = openpyxl.load_workbook(path, read_only=True, data_only=True)
    except (zipfile.BadZipFile, KeyError, ValueError, OSError, SyntaxError) as error:
        raise InputError(f"{path}: the workbook is damaged ({error}).") from None
    try:
        for row in book.worksheets[0].iter_rows(values_only=True):
            yield [_cell_text(cell) for cell in row]
    finally:
        book.close()


def _cell_text(cell: object) -> str:
    if isinstance(cell, datetime.datetime | datetime.time):
        return cell.isoformat(timespec="microseconds")
    return "" if cell is None else str(cell).strip()
