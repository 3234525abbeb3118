"""Files, YAML documents and text tables, however they were saved."""

from lookwalk._io.files import (
    FORMAT_VERSIONS,
    METRES_PER_UNIT,
    check_format,
    output_path,
    read_json,
    user_path,
    write_atomically,
    write_json,
)
from lookwalk._io.layout import Layout, find_layout, iter_rows
from lookwalk._io.names import normalize_name
from lookwalk._io.numbers import decimal_mark, is_blank, parse_numbers
from lookwalk._io.records import Record, explain_invalid, read_record
from lookwalk._io.rows import Table, read_table
from lookwalk._io.text import detect_encoding, read_start, read_text
from lookwalk._io.yaml_files import read_yaml, resolve_data_file

__all__ = [
    "FORMAT_VERSIONS",
    "METRES_PER_UNIT",
    "Layout",
    "Record",
    "Table",
    "check_format",
    "decimal_mark",
    "detect_encoding",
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
