"""Read and check the text of an IFC file, plain or zipped, before anything slow is done with it."""

import re
import zipfile
import zlib
from pathlib import Path

from lookwalk._io import read_start, text_encoding
from lookwalk.errors import InputError, listing

MAX_BYTES = 2**28
LIMIT = f"{MAX_BYTES // 2**20} MiB"
FIRST_LINE = "ISO-10303-21"
LAST_LINE = "END-ISO-10303-21"
SUPPORTED_SCHEMA = re.compile(r"FILE_SCHEMA\s*\(\s*\(\s*'IFC(2X3|4)", re.IGNORECASE)
# How far from the ends of the text those lines are looked for, and how far into it the schema.
END_CHARACTERS = 4096
HEADER_CHARACTERS = 2**16


def read_ifc_text(path: Path) -> bytes:
    """Read a model as ASCII, with other characters escaped as ISO 10303-21 has it.

    Parameters
    ----------
    path
        An IFC2X3 or IFC4 file, or a zip archive that holds one.

    Returns
    -------
    bytes
        The model, from its first line on.

    Raises
    ------
    InputError
        If it is no such model, is cut short, or is too large.
    """
    signature = read_start(path, 2)
    if not signature:
        raise InputError(f"{path}: the file is empty.")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: it is over the limit of {LIMIT}. Export less of the model.")
    content = _unzip(path) if signature == b"PK" else path.read_bytes()
    text = content.decode(text_encoding(content, path), "replace") if content else ""
    _require_whole_model(text, path)
    text = text[text.index(FIRST_LINE) :]
    if not text.isascii():
        text = re.sub(r"[^\x00-\x7f]+", _escape, text)
    return text.encode("ascii")


def _require_whole_model(text: str, path: Path) -> None:
    """Refuse a text that lacks the first line, the last line or a supported schema."""
    opening = text[:END_CHARACTERS]
    if FIRST_LINE not in opening:
        if "<?xml" in opening:
            raise InputError(f"{path}: this is XML. Export the model as a plain .ifc file.")
        raise InputError(
            f"{path}: this is no IFC model, which starts with {FIRST_LINE}. A building is an .ifc, "
            ".ifczip, .yaml, .glb, .gltf or .obj file."
        )
    if LAST_LINE not in text[-END_CHARACTERS:]:
        raise InputError(f"{path}: the model is cut short: it lacks its last line, {LAST_LINE}.")
    if not SUPPORTED_SCHEMA.search(text[:HEADER_CHARACTERS]):
        raise InputError(f"{path}: its FILE_SCHEMA is neither IFC2X3 nor IFC4.")


def _escape(characters: re.Match[str]) -> str:
    """Characters beyond ASCII, as the standard's escape for four-byte code points."""
    code_points = characters[0].encode("utf-32-be").hex().upper()
    return f"\\X4\\{code_points}\\X0\\"


def _unzip(path: Path) -> bytes:
    """The one model that an archive holds."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            models = [member for member in members if _is_model(member.filename)]
            if len(models) != 1:
                names = listing(member.filename for member in models or members) or "nothing"
                raise InputError(f"{path}: an archive must hold one .ifc file. This holds {names}.")
            (model,) = models
            if model.file_size > MAX_BYTES:
                raise InputError(f"{path}: it unpacks to more than the limit of {LIMIT}.")
            with archive.open(model) as stream:
                # No more than the stated size is unpacked, and a false one fails the checksum.
                return stream.read(model.file_size + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"{path}: the archive is damaged or locked ({error}).") from None


def _is_model(name: str) -> bool:
    """Whether a member of an archive is a model, and not the hidden twin that a Mac adds."""
    return name.lower().endswith(".ifc") and not Path(name).name.startswith("._")
