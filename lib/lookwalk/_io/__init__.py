"""Files, YAML documents and tables, however they were saved.

- `stored_files`: format versions, paths that users type, atomic writes and JSON.
- `text_files`: bytes to text.
- `yaml_files`: YAML documents, and the records that validate them.
- `table_layout`: where a table's header is, and how its rows are split.
- `table_rows`: a table's columns, as text and as numbers.
- `number_cells`: decimal marks, thousands separators and blank cells.
- `spelling`: names, compared without their case and punctuation.
"""

from lookwalk._io.number_cells import decimal_mark, is_blank, parse_numbers
from lookwalk._io.spelling import normalize_name
from lookwalk._io.stored_files import (
    FORMAT_VERSIONS,
    METRES_PER_UNIT,
    check_format,
    output_path,
    read_json,
    user_path,
    write_atomically,
    write_json,
)
from lookwalk._io.table_layout import Layout, find_layout, iter_rows
from lookwalk._io.table_rows import Table, read_table
from lookwalk._io.text_files import read_start, read_text
from lookwalk._io.yaml_files import (
    Record,
    explain_invalid,
    read_record,
    read_yaml,
    resolve_data_file,
)

__all__ = [
    "FORMAT_VERSIONS",
    "METRES_PER_UNIT",
    "Layout",
    "Record",
    "Table",
    "check_format",
    "decimal_mark",
    "explain_invalid",
    "find_layout",
    "is_blank",
    "iter_rows",
    "normalize_name",
    "output_path",
    "parse_numbers",
    "read_json",
    "read_record",
    "read_start",
    "read_table",
    "read_text",
    "read_yaml",
    "resolve_data_file",
    "user_path",
    "write_atomically",
    "write_json",
]
