"""Read chosen columns of a table as text, keeping count of the rows that do not fit it."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice

import numpy as np

from lookwalk._io.layout import Layout, iter_rows
from lookwalk._io.numbers import decimal_mark, is_blank, mark_beside_whole_numbers, parse_numbers
from lookwalk.errors import InputError

# Small, because the garbage collector slows down with every row that is held.
CHUNK_ROWS = 500
# A few garbled rows are what a radio link leaves; more than this is a table read wrongly.
DAMAGE_SHARE = 0.05
DAMAGE_ROWS = 2
FOOTERS = {"total", "totals", "grand total", "sum", "summe", "mean", "average", "合计"}
TEXT = np.dtypes.StringDType()


@dataclass(frozen=True)
class Table:
    layout: Layout
    text: dict[int, np.ndarray]
    lines: np.ndarray
    broken_rows: int
    decimal: str

    def numbers(self, column: int, *, is_large: bool = False) -> np.ndarray:
        """A column as floats, with NaN for blank and occasional unreadable cells.

        Where the column itself leaves 1,234 open, it is a decimal, unless the column `is_large`
        and the other columns have decimal points. A logger may format each in its own way.
        """
        cells = self.text[column]
        decimal = decimal_mark([cells])
        if is_large:
            decimal = decimal or self.decimal or mark_beside_whole_numbers(cells)
        values = parse_numbers(cells, decimal)
        self.require_readable(column, values, "a number")
        return values

    def require_readable(self, column: int, values: np.ndarray, kind: str) -> None:
        cells = self.text[column]
        bad = [row for row in np.flatnonzero(np.isnan(values)) if not is_blank(cells[row])]
        if _is_too_damaged(len(bad), len(cells)):
            raise InputError(
                f"{self.layout.path}, line {self.lines[bad[0]]}: {cells[bad[0]][:40]!r} in column "
                f"{self.layout.names[column]!r} is not {kind}, nor are {len(bad) - 1} more cells."
            )


def read_table(layout: Layout, columns: Collection[int], *, strict: bool = False) -> Table:
    """Read the columns with these positions. Blank rows, totals and repeated headers are skipped.

    With `strict`, for typed lists, no row is dropped: a short one ends in blanks, and a long one
    is an error.
    """
    source = iter_rows(layout)
    parts: dict[int, list[np.ndarray]] = {column: [] for column in columns}
    lines, broken = [], []
    next_line, width = layout.header_lines + 1, 0
    while chunk := list(islice(source, CHUNK_ROWS)):
        if strict:
            chunk = [row + [""] * (len(layout.names) - len(row)) for row in chunk]
        width = width or _usual_width(chunk, len(layout.names))
        kept, numbers = [], []
        for line, row in enumerate(chunk, next_line):
            is_plain = len(row) == width and row[0][:1].isdigit()
            if not is_plain and _is_filler(row, layout, strict):
                continue
            if is_plain or _fits(row, width, len(layout.names)):
                kept.append(row)
                numbers.append(line)
            else:
                broken.append((line, len(row)))
        cells = list(zip(*kept, strict=False))
        for column, part in parts.items():
            part.append(np.array(cells[column] if column < len(cells) else [""] * len(kept), TEXT))
        lines.append(np.array(numbers, dtype=int))
        next_line += len(chunk)
    kept_rows = sum(map(len, lines))
    if broken and (strict or not kept_rows or _is_too_damaged(len(broken), kept_rows)):
        raise InputError(
            f"{layout.path}, line {broken[0][0]}: {broken[0][1]} fields under a header of "
            f"{len(layout.names)}, and {len(broken) - 1} more rows do not fit it either. If commas "
            "are both separators and decimal marks, save the file with semicolons or tabs."
        )
    if not kept_rows:
        raise InputError(f"{layout.path}: there are no rows of data under the header.")
    text = {column: np.strings.strip(np.concatenate(parts.pop(column))) for column in set(columns)}
    return Table(layout, text, np.concatenate(lines), len(broken), decimal_mark(text.values()))


def _usual_width(rows: list[list[str]], names: int) -> int:
    widths = Counter(len(row) for row in rows if any(cell.strip() for cell in row))
    return min(names, max(widths, key=widths.__getitem__, default=0))


def _fits(row: list[str], width: int, names: int) -> bool:
    """A short row was cut off, perhaps inside a number. Empty extra fields do no harm."""
    return len(row) >= width and not any(cell.strip() for cell in row[names:])


def _is_filler(row: list[str], layout: Layout, strict: bool) -> bool:
    cells = [cell.strip(" \t\0\x1a\ufeff`") for cell in row]
    if not any(cells):
        return True
    is_comment = cells[0].startswith(("# ", "//")) or row[0].startswith("```")
    # In a list, a full row is an entry even if its first name happens to be "mean".
    is_footer = cells[0].casefold().rstrip(":") in FOOTERS and not (strict and all(cells[:3]))
    return is_comment or is_footer or (len(cells) > 1 and tuple(cells[:2]) == layout.names[:2])


def _is_too_damaged(bad: int, total: int) -> bool:
    return bad > max(DAMAGE_ROWS, DAMAGE_SHARE * total)
