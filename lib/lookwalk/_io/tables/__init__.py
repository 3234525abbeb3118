"""One reader for text tables and workbooks, however they were saved.

- `table_layout`: where a table's header is, and how its rows are split.
- `table_rows`: a table's columns, as text and as numbers.
- `number_cells`: decimal marks, thousands separators and blank cells.
- `workbooks`: the sheets of an XLSX file, as rows of text.
"""

from lookwalk._io.tables.number_cells import decimal_mark, is_blank, parse_numbers
from lookwalk._io.tables.table_layout import Layout, find_layout, find_layouts, iter_rows
from lookwalk._io.tables.table_rows import Table, read_table
from lookwalk._io.tables.workbooks import WORKBOOK_SUFFIXES

__all__ = [
    "WORKBOOK_SUFFIXES",
    "Layout",
    "Table",
    "decimal_mark",
    "find_layout",
    "find_layouts",
    "is_blank",
    "iter_rows",
    "parse_numbers",
    "read_table",
]
