"""Find the table in a text file or a workbook: its header, and the preamble above that."""

import csv
import re
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, zip_longest
from pathlib import Path
from typing import NamedTuple

from lookwalk._io.tables.workbooks import WORKBOOK_SUFFIXES, sheet_openings, sheet_rows
from lookwalk._io.text_files import read_start, text_encoding
from lookwalk.errors import InputError

# A day at 100 Hz, in an export of 200 bytes a row, is 1.7 GB.
MAX_FILE_BYTES = 4 * 2**30
# The header is looked for in the opening of the file.
# That has room for a few rows of a face tracker's many thousand columns.
OPENING_BYTES = 2**21
OPENING_LINES = 200
# The encoding and the separator show in less.
ENCODING_SAMPLE_BYTES = 2**17
SEPARATOR_SAMPLE_CHARACTERS = 2000

# In order of preference, since the later ones also occur inside names.
SEPARATORS = "\t;,| "
# In a row of data it is the comma that may be something else: a decimal mark.
HEADLESS_SEPARATORS = "\t;| ,"
NUMERIC_CELL = re.compile(r"[-+]?\d[\d.,:eE+-]*")
UNIT_CELL = re.compile(
    r"[(\[]?(?:[mnuµμ]?s|sec\w*|deg\w*|rad\w*|°|g|m/s.*|dps)(?:/s\w*)?[)\]]?", re.IGNORECASE
)
# In "1,5, 2,25" a comma with no space after it can only be a decimal mark.
BARE_DECIMAL_COMMA = re.compile(r"(?:(?<=, )|^)(\s*-?\d+|[^,]*:\d+),(\d+)(?=,|\s*$)")
DECIMAL_COMMA_SAMPLE_ROWS = 50

Row = list[str]
HeaderScore = Callable[[Sequence[str]], int]


@dataclass(frozen=True)
class Layout:
    """Where the table in a file starts, and how its rows are split.

    Attributes
    ----------
    path
        The file.
    names
        The column names, joined with any group name above them and any unit below them.
    preamble
        The text above the header, with spaces for separators.
    header_lines
        The number of lines above the first row of data.
    encoding
        The text encoding; empty for a workbook.
    separator
        The character between cells; empty for a workbook.
    bare_decimal_commas
        Whether cells are separated by a comma and a space, and hold unquoted decimal commas.
    sheet
        The name of the sheet; empty for a text file.
    has_header
        Whether the names are the file's, and not just the columns' numbers.
    """

    path: Path
    names: tuple[str, ...] = ()
    preamble: str = ""
    header_lines: int = 0
    encoding: str = ""
    separator: str = ""
    bare_decimal_commas: bool = False
    sheet: str = ""
    has_header: bool = True


class _Opening(NamedTuple):
    """The top of a table: its possible headers, its layout if it has none, and its rough rows."""

    headers: list[Layout]
    headless: Layout | None
    rows: list[Row]


def find_layout(path: Path, score: HeaderScore, wanted: str) -> Layout:
    """Find the header of a table: the line near the top whose names score highest.

    Parameters
    ----------
    path
        A delimited text file, or a workbook of which the first sheet with such a header is taken.
    score
        Rates a row of column names: higher for a likelier header, and 0 for none.
    wanted
        What the header should name, for the message when no line scores above 0.

    Returns
    -------
    Layout
        The layout, for `read_table` or `iter_rows`.

    Raises
    ------
    InputError
        If the file cannot be opened, is empty, too large or not text, or has no such header.
    """
    return find_layouts(path, score, wanted)[0]


def find_layouts(
    path: Path, score: HeaderScore, wanted: str, *, may_lack_header: bool = False
) -> list[Layout]:
    """Find the table of a text file, or of each sheet of a workbook, as `find_layout` does.

    Parameters
    ----------
    path
        A delimited text file or a workbook.
    score
        Rates a row of column names: higher for a likelier header, and 0 for none.
    wanted
        What a header should name, for the message when there is none.
    may_lack_header
        Whether a table with no such header is taken from its first row of numbers. Its columns
        are then called ``#1``, ``#2`` and so on.

    Returns
    -------
    list of Layout
        At least one. Sheets with no table are left out.

    Raises
    ------
    InputError
        If the file cannot be opened, is empty, too large or not text, or has no table.
    """
    opening = _read_opening(path)
    if path.suffix.lower() in WORKBOOK_SUFFIXES and opening.startswith(b"PK"):
        sheets = sheet_openings(path, OPENING_LINES)
        openings = [_sheet_opening(Layout(path, sheet=name), rows) for name, rows in sheets.items()]
    else:
        openings = [_text_opening(path, opening)]
    layouts = []
    for headers, headless, _ in openings:
        best = max(headers, key=lambda layout: score(layout.names), default=None)
        if best and score(best.names) > 0:
            layouts.append(_with_decimal_commas(best))
        elif headless and may_lack_header:
            layouts.append(headless)
    if not layouts:
        rows = [row for opening in openings for row in opening.rows]
        raise InputError(f"{path}: no header row names {wanted}. {_describe_content(rows)}.")
    return layouts


def iter_rows(layout: Layout) -> Iterator[list[str]]:
    """Go through the rows below the header.

    Parameters
    ----------
    layout
        From `find_layout`.

    Yields
    ------
    list of str
        The cells of each row, however many it has.

    Raises
    ------
    InputError
        If quotation marks do not pair up.
    """
    if not layout.separator:
        rows = sheet_rows(layout.path, layout.sheet, width=len(layout.names))
        yield from islice(rows, layout.header_lines, None)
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


def _read_opening(path: Path) -> bytes:
    """The first bytes of a file that is neither empty nor too large."""
    opening = read_start(path, OPENING_BYTES)
    size_bytes = path.stat().st_size
    if size_bytes > MAX_FILE_BYTES:
        raise InputError(
            f"{path}: {size_bytes / 2**30:.1f} GiB is over the size limit of "
            f"{MAX_FILE_BYTES // 2**30} GiB a file. Split it, or export fewer columns."
        )
    if not opening:
        raise InputError(f"{path}: the file is empty.")
    return opening


def _sheet_opening(file_layout: Layout, rows: list[Row]) -> _Opening:
    """The possible layouts of a sheet."""
    headers = [
        layout for line in range(len(rows)) for layout in _headers_at(line, rows, file_layout)
    ]
    return _Opening(headers, _headless_layout(rows, file_layout), rows)


def _text_opening(path: Path, opening: bytes) -> _Opening:
    """The possible layouts of a text file, with the best separator first."""
    encoding = text_encoding(opening[:ENCODING_SAMPLE_BYTES], path)
    text = opening.decode(encoding, "replace")
    lines = re.split("\r\n|\r|\n", text, maxsplit=OPENING_LINES)[:OPENING_LINES]
    rough_rows = [[cell.strip('" ') for cell in re.split("[\t;,|]", line)] for line in lines]
    allowed = SEPARATORS if _may_be_space_separated(lines) else SEPARATORS.replace(" ", "")
    # Each possible header is sniffed alone: a title is no table, and data may have decimal commas.
    lines_by_separator = defaultdict(list)
    for number, line in enumerate(lines):
        if not _holds_numbers(rough_rows[number]):
            lines_by_separator[_sniff_separator(line, allowed)].append(number)

    candidates: list[Layout] = []
    for separator in sorted(lines_by_separator, key=SEPARATORS.index):
        rows = [_split_line(line, separator) for line in lines]
        file_layout = Layout(path, encoding=encoding, separator=separator)
        for number in lines_by_separator[separator]:
            candidates += _headers_at(number, rows, file_layout)

    # With no names to hide in, the first separator that a row of data has is the one.
    middle_line = lines[len(lines) // 2].strip(" ")
    marks = [mark for mark in HEADLESS_SEPARATORS if mark in allowed and mark in middle_line]
    separator = marks[0] if marks else ","
    rows = [_split_line(line, separator) for line in lines]
    headless = _headless_layout(rows, Layout(path, encoding=encoding, separator=separator))
    return _Opening(candidates, headless, rough_rows)


def _headless_layout(rows: list[Row], file_layout: Layout) -> Layout | None:
    """The layout that starts at the first row of numbers with the usual width; None if none."""
    widths = [len(row) for row in rows if _holds_numbers(row)]
    if not widths:
        return None
    width = statistics.mode(widths)
    start = next(line for line, row in enumerate(rows) if len(row) == width and _holds_numbers(row))
    return replace(
        file_layout,
        names=tuple(f"#{number + 1}" for number in range(width)),
        preamble="\n".join(" ".join(row) for row in rows[:start]),
        header_lines=start,
        has_header=False,
    )


def _may_be_space_separated(lines: list[str]) -> bool:
    """Spaces separate only where nothing else does: they also stand inside names and titles."""
    # Two lines, because the last may be cut off.
    data_lines = "\n".join([line.strip() for line in lines if line.strip()][-2:])
    return " " in data_lines and not re.search(r"[\t;|]|, |\d,.*\.", data_lines)


def _sniff_separator(line: str, allowed: str) -> str:
    """The separator of one line; a comma if it is a single cell."""
    sniffer = csv.Sniffer()
    sniffer.preferred = list(allowed)
    try:
        return sniffer.sniff(line.strip()[:SEPARATOR_SAMPLE_CHARACTERS], allowed).delimiter
    except csv.Error:
        return ","


def _split_line(line: str, separator: str) -> Row:
    """The cells of one line of the opening."""
    if separator == " ":
        line = line.strip().removeprefix("#").strip()
        # A unit in brackets belongs to the name before it.
        line = re.sub(r" +(?=[(\[])", "", line)
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:  # a cell that is too long for any table
        return []
    return [cell.strip() for cell in cells]


def _headers_at(line: int, rows: list[Row], file_layout: Layout) -> Iterator[Layout]:
    """The layouts with this line as header: as it stands, then joined with group names above."""
    names = rows[line]
    if _holds_numbers(names) or not any(names):
        return
    header_lines = line + 1
    if line + 2 < len(rows) and _is_units_row(rows[line + 1]) and _holds_numbers(rows[line + 2]):
        names = _join_units(names, rows[line + 1])
        header_lines += 1
    preamble = "\n".join(" ".join(row) for row in rows[:line])
    layout = replace(file_layout, preamble=preamble, header_lines=header_lines)
    yield replace(layout, names=_without_trailing_blanks(names))

    above = rows[line - 1] if line else []
    if len(above) > 1 and not _holds_numbers(above):
        yield replace(layout, names=_without_trailing_blanks(_join_groups(above, names)))


def _holds_numbers(row: Row) -> bool:
    """Whether any cell is a number or a time, as in a row of data and in no header."""
    return any(NUMERIC_CELL.fullmatch(cell) for cell in row)


def _is_units_row(row: Row) -> bool:
    """Whether a row names a unit, and holds no data."""
    return any(UNIT_CELL.fullmatch(cell) for cell in row) and not _holds_numbers(row)


def _join_units(names: Row, units: Row) -> Row:
    """Join "time,yaw" with the "s,deg" below it."""
    bare_units = [unit.strip("()[]") for unit in units]
    pairs = zip_longest(names, bare_units, fillvalue="")
    return [f"{name} ({unit})" if unit else name for name, unit in pairs]


def _join_groups(groups: Row, names: Row) -> Row:
    """Join "Gyroscope,,," with the "x,y,z" below it."""
    joined = []
    group = ""
    for cell_above, name in zip_longest(groups, names, fillvalue=""):
        group = cell_above or group
        joined.append(f"{group} {name}".strip())
    return joined


def _without_trailing_blanks(names: Row) -> tuple[str, ...]:
    """The names up to the last one that is not empty."""
    last_named = max(index for index, name in enumerate(names) if name)
    return tuple(names[: last_named + 1])


def _describe_content(rows: list[Row]) -> str:
    """Quote the widest of the first rows, which is what the user may have meant as a header."""
    widest = max((row for row in rows[:20] if any(row)), key=len, default=None)
    return f"It has {', '.join(widest)[:200]!r}" if widest else "It holds only blank lines"


def _with_decimal_commas(layout: Layout) -> Layout:
    """Recognise decimal commas in a comma-separated file, where spaces tell the two apart."""
    if layout.separator != "," or not _has_surplus_cells(layout):
        return layout
    mended = replace(layout, bare_decimal_commas=True)
    return layout if _has_surplus_cells(mended) else mended


def _has_surplus_cells(layout: Layout) -> bool:
    """Whether any of the first rows has more filled cells than the header has names."""
    rows = list(islice(iter_rows(layout), DECIMAL_COMMA_SAMPLE_ROWS))
    return any(cell.strip() for row in rows for cell in row[len(layout.names) :])
