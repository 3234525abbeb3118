"""Turn a file's bytes into text, or say that it is not text."""

import math
import re
from pathlib import Path

from lookwalk.errors import InputError

# Every further code page would be one more wrong reading of a short file to choose from.
# charset-normalizer takes UTF-16 and UTF-32 only from a file that has a byte order mark.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "cp1251", "gbk"]
ASCII_RUN = re.compile(rb"[\t\n\r -~]{8,}")
ASCII_CONTEXT_BYTES = 3
MIN_SAMPLE_BYTES = 64
MAX_SCORED_BYTES = 4096

BINARY_SIGNATURES = {
    b"PK\x03\x04": "a zip archive: unpack it first",
    b"\x1f\x8b": "a gzip archive: unpack it first",
    b"\xd0\xcf\x11\xe0": "an old Excel workbook: save it as CSV or XLSX",
}
CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19]")
MAX_CONTROL_SHARE = 0.02
BINARY_CHECK_BYTES = 2048


def read_start(path: Path, count: int) -> bytes:
    """Read the first bytes of a file.

    Parameters
    ----------
    path
        The file.
    count
        How many bytes to read at most.

    Returns
    -------
    bytes
        The bytes; none if the file is empty.

    Raises
    ------
    InputError
        If the path is not a regular file, or cannot be opened.
    """
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: this is not a file. Name one, such as a file inside it.")
        with path.open("rb") as stream:
            return stream.read(count)
    except OSError as error:
        raise InputError(f"{path}: cannot be opened ({error.strerror}).") from None


def read_text(path: Path, most_bytes: int) -> str:
    """Read a whole text file, in any of `ENCODINGS`.

    Parameters
    ----------
    path
        The file.
    most_bytes
        The size above which it is refused unread.

    Returns
    -------
    str
        The text, with its line ends as they are and without a byte order mark.

    Raises
    ------
    InputError
        If the file cannot be opened, is too large, or is not text.
    """
    if not read_start(path, 1):
        return ""
    if path.stat().st_size > most_bytes:
        raise InputError(f"{path}: over {most_bytes // 2**20} MiB is too large for such a file.")
    content = path.read_bytes()
    return content.decode(text_encoding(content, path), "replace")


def text_encoding(content: bytes, path: Path) -> str:
    """Ask charset-normalizer how a file is encoded.

    Parameters
    ----------
    content
        The file's bytes, or its first ones, up to the end of a character. Not empty.
    path
        The file, for the message.

    Returns
    -------
    str
        The name of a codec, which also drops any byte order mark.

    Raises
    ------
    InputError
        If the content is not text in any of `ENCODINGS`.
    """
    from charset_normalizer import from_bytes

    for signature, description in BINARY_SIGNATURES.items():
        if content.startswith(signature):
            raise InputError(f"{path}: this is {description}.")
    matches = from_bytes(
        _non_ascii_sample(content),
        cp_isolation=ENCODINGS,
        steps=1,
        chunk_size=MAX_SCORED_BYTES,
        # Rank the encodings, but reject none for looking unlike prose, which no table is.
        threshold=math.inf,
        preemptive_behaviour=False,
    )
    ranked = [match.encoding for match in matches]
    # Bytes are hardly ever valid UTF-8 by chance, however odd the names that they spell.
    encoding = "utf-8-sig" if "utf_8" in ranked else next(iter(ranked), "")
    if not encoding or _is_binary(content[:BINARY_CHECK_BYTES].decode(encoding, "ignore")):
        raise InputError(
            f"{path}: this is a binary file, or text in an unknown encoding. "
            "Export it as CSV or text, in UTF-8."
        )
    return encoding


def _non_ascii_sample(content: bytes) -> bytes:
    """Shorten the runs of ASCII, which would drown the few bytes on which encodings differ."""

    def both_ends(run: re.Match[bytes]) -> bytes:
        # An even number of bytes goes, which keeps UTF-16 in step.
        tail_bytes = ASCII_CONTEXT_BYTES + len(run[0]) % 2
        return run[0][:ASCII_CONTEXT_BYTES] + run[0][-tail_bytes:]

    sample = ASCII_RUN.sub(both_ends, content)
    # Repeated, because charset-normalizer does not score a handful of characters.
    return sample * (MIN_SAMPLE_BYTES // len(sample) + 1)


def _is_binary(opening: str) -> bool:
    """Whether the start of a decoded file has too many control characters to be text."""
    # A logger that loses power pads its file with zeros, which leaves it text.
    written = opening.rstrip("\0")
    controls = len(CONTROL_CHARACTER.findall(written))
    return controls > MAX_CONTROL_SHARE * len(written) or (written == "" and opening != "")
