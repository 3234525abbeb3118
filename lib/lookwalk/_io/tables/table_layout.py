"""Find the table in a text file or a workbook: its header, and the preamble above that."""

import csv
import datetime
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, zip_longest
from pathlib import Path

from lookwalk._io.text_files import read_start, text_encoding
from lookwalk.errors import InputError

# A day at 100 Hz, in an export of 200 bytes a row, is 1.7 GB.
MAX_FILE_BYTES = 4 * 2**30
# The header is looked for in the opening of the file.
OPENING_BYTES = 2**17
OPENING_LINES = 200
MAX_LINE_CHARACTERS = 20_000
WORKBOOK_SUFFIXES = {".xlsx", ".xlsm"}

# In order of preference, since the later ones also occur inside names.
SEPARATORS = "\t;,| "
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
    """

    path: Path
    names: tuple[str, ...] = ()
    preamble: str = ""
    header_lines: int = 0
    encoding: str = ""
    separator: str = ""
    bare_decimal_commas: bool = False


def find_layout(path: Path, score: HeaderScore, wanted: str) -> Layout:
    """Find the header of a table: the line near the top whose names score highest.

    Parameters
    ----------
    path
        A delimited text file, or a workbook with the table in its first sheet.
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
    opening = _read_opening(path)
    if path.suffix.lower() in WORKBOOK_SUFFIXES and opening.startswith(b"PK"):
        rows = list(islice(_workbook_rows(path), OPENING_LINES))
        candidates = [
            layout for line in range(len(rows)) for layout in _headers_at(line, rows, Layout(path))
        ]
    else:
        candidates, rows = _text_candidates(path, opening)
    best = max(candidates, key=lambda layout: score(layout.names), default=None)
    if best is None or score(best.names) <= 0:
        raise InputError(f"{path}: no header row names {wanted}. {_describe_content(rows)}.")
    return _with_decimal_commas(best)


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


def _text_candidates(path: Path, opening: bytes) -> tuple[list[Layout], list[Row]]:
    """The possible headers of a text file, best separator first, and its opening roughly split."""
    encoding = text_encoding(opening, path)
    lines = re.split("\r\n|\r|\n", opening.decode(encoding, "replace"))[:OPENING_LINES]
    lines = [line[:MAX_LINE_CHARACTERS] for line in lines]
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
    return candidates, rough_rows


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
        return sniffer.sniff(line.strip(), allowed).delimiter
    except csv.Error:
        return ","


def _split_line(line: str, separator: str) -> Row:
    """The cells of one line of the opening."""
    if separator == " ":
        line = line.strip().removeprefix("#").strip()
        # A unit in brackets belongs to the name before it.
        line = re.sub(r" +(?=[(\[])", "", line)
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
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


def _workbook_rows(path: Path) -> Iterator[Row]:
    """The rows of a workbook's first sheet, as text."""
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
    """A workbook's cell as a text file would hold it."""
    if isinstance(cell, datetime.datetime | datetime.time):
        return cell.isoformat(timespec="microseconds")
    return "" if cell is None else str(cell).strip()
