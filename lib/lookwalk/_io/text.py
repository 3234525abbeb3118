"""Tell how a text file is encoded, or that it is not text."""

import codecs
import re
from pathlib import Path

from lookwalk.errors import InputError

BYTE_ORDER_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
]
BINARY_SIGNATURES = {
    b"PK\x03\x04": "a zip archive: unpack it first",
    b"\x1f\x8b": "a gzip archive: unpack it first",
    b"\xd0\xcf\x11\xe0": "an old Excel workbook: save it as CSV or XLSX",
}


def read_start(path: Path, count: int) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: this is not a file. Name one, such as a file inside it.")
        with path.open("rb") as stream:
            return stream.read(count)
    except OSError as error:
        raise InputError(f"{path}: cannot be opened ({error.strerror}).") from None


def read_text(path: Path, most_bytes: int) -> str:
    start = read_start(path, 2**20)
    if path.stat().st_size > most_bytes:
        raise InputError(f"{path}: over {most_bytes // 2**20} MiB is too large for such a file.")
    return path.read_bytes().decode(detect_encoding(start, path), "replace") if start else ""


def detect_encoding(start: bytes, path: Path) -> str:
    """The encoding of a file that begins with these bytes."""
    for mark, encoding in BYTE_ORDER_MARKS:
        if start.startswith(mark):
            return encoding
    for signature, kind in BINARY_SIGNATURES.items():
        if start.startswith(signature):
            raise InputError(f"{path}: this is {kind}.")
    opening = start[:2048]
    even, odd = opening[::2].count(0), opening[1::2].count(0)
    if max(even, odd) > len(opening) / 4 and min(even, odd) < len(opening) / 50:
        return "utf-16-be" if even > odd else "utf-16-le"
    # A logger that loses power pads its file with zeros, which leaves it text.
    written = opening.rstrip(b"\0")
    if len(re.findall(rb"[\x00-\x08\x0e-\x19]", written)) >= 0.02 * len(written):
        raise InputError(f"{path}: this is a binary file, not a table. Export it as CSV or text.")
    if _decodes(start, "utf-8"):
        return "utf-8"
    return "gb18030" if _looks_chinese(start) else "cp1252"


def _decodes(start: bytes, encoding: str) -> bool:
    try:
        # Incremental, because the sample may end inside a character.
        codecs.getincrementaldecoder(encoding)().decode(start)
    except UnicodeDecodeError:
        return False
    return True


def _looks_chinese(start: bytes) -> bool:
    """Western accents stand alone between ASCII letters; GBK's high bytes come in pairs."""
    runs = re.findall(rb"[\x80-\xff]+", start)
    paired = sum(len(run) for run in runs if len(run) > 1)
    return paired > 0.7 * sum(map(len, runs)) and _decodes(start, "gb18030")
