"""Check an IFC file, plain or zipped, before anything slow is done with it."""

import re
import zipfile
import zlib
from pathlib import Path

from lookwalk._io import detect_encoding, read_start
from lookwalk.errors import InputError, listing

MAX_BYTES = 2**28
LIMIT = f"{MAX_BYTES // 2**20} MiB"
START, END = "ISO-10303-21", "END-ISO-10303-21"


def read_model(path: Path) -> bytes:
    """The model as ASCII, as the standard has it, whatever encoding it was saved in."""
    if not (start := read_start(path, 4)):
        raise InputError(f"{path}: the file is empty.")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: it is over the limit of {LIMIT}. Export less of the model.")
    content = _unzip(path) if start.startswith(b"PK") else path.read_bytes()
    try:
        encoding = detect_encoding(content[: 2**20] if content.isascii() else content, path)
    except InputError:
        encoding = "ascii"
    if START not in (opening := content[:4096].decode(encoding, "replace")):
        if "<?xml" in opening:
            raise InputError(f"{path}: this is XML. Export the model as a plain .ifc file.")
        raise InputError(
            f"{path}: this is no IFC model, which starts with {START}. A building is an .ifc, "
            ".ifczip, .yaml, .glb, .gltf or .obj file."
        )
    text = content.decode(encoding, "replace")
    if END not in text[-4096:].rstrip("\0"):
        raise InputError(f"{path}: the model is cut short: it lacks its last line, {END}.")
    if not re.search(r"FILE_SCHEMA\s*\(\s*\(\s*'IFC(2X3|4)", text[: 2**16], re.IGNORECASE):
        raise InputError(f"{path}: its FILE_SCHEMA is neither IFC2X3 nor IFC4.")
    text = text[text.index(START) :]
    return (text if text.isascii() else re.sub(r"[^\x00-\x7f]+", _escape, text)).encode()


def _escape(found: re.Match[str]) -> str:
    return f"\\X4\\{found[0].encode('utf-32-be').hex().upper()}\\X0\\"


def _unzip(path: Path) -> bytes:
    try:
        with zipfile.ZipFile(path) as archive:
            # A Mac adds a hidden twin of each file.
            models = [
                each
                for each in archive.infolist()
                if each.filename.lower().endswith(".ifc")
                and not Path(each.filename).name.startswith("._")
            ]
            if len(models) != 1:
                names = listing(each.filename for each in models or archive.infolist()) or "nothing"
                raise InputError(f"{path}: an archive must hold one .ifc file. This holds {names}.")
            if models[0].file_size > MAX_BYTES:
                raise InputError(f"{path}: it unpacks to more than the limit of {LIMIT}.")
            with archive.open(models[0]) as stream:
                # No more than the stated size is unpacked, and a false one fails the checksum.
                return stream.read(models[0].file_size + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"{path}: the archive is damaged or locked ({error}).") from None
