"""Read, extend and write glTF 2.0 as plain JSON, so that what we don't know of passes unchanged."""

import base64
import json
import struct
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import numpy as np

from lookwalk.errors import InputError

MAGIC, JSON_CHUNK, BINARY_CHUNK = b"glTF", b"JSON", b"BIN\0"
DATA_URI = "data:{};base64,{}"
BYTES = "application/octet-stream"
PICTURES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".webp": "webp", ".ktx2": "ktx2"}
COMPONENTS = {"uint8": 5121, "uint16": 5123, "uint32": 5125, "float32": 5126}
SHAPES = {(): "SCALAR", (2,): "VEC2", (3,): "VEC3", (4,): "VEC4", (4, 4): "MAT4"}
VERTICES, INDICES = 34962, 34963
Y_UP_TO_Z_UP = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])


@dataclass(eq=False)
class Gltf:
    """New data joins `binary`, the bytes of the buffer whose number is `own`."""

    document: dict[str, Any]
    binary: bytearray = field(default_factory=bytearray)
    own: int = 0
    is_binary: bool = True


def read_gltf(path: Path) -> Gltf:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot be opened ({error.strerror}).") from None
    is_binary = content.startswith(MAGIC)
    chunks = _chunks(content, path) if is_binary else {JSON_CHUNK: content}
    try:
        document = json.loads(chunks.get(JSON_CHUNK, b"").rstrip(b"\0") if is_binary else content)
        version, buffers = str(document["asset"]["version"]), list(document.get("buffers", []))
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path}: not a glTF, GLB or VRM file. Export it as GLB.") from None
    if not version.startswith("2."):
        raise InputError(f"{path}: it is glTF {version}. Export it as glTF 2.0.")
    if BINARY_CHUNK in chunks and buffers and "uri" not in buffers[0]:
        return Gltf(document, bytearray(chunks[BINARY_CHUNK]))
    return Gltf(document, own=len(buffers), is_binary=is_binary)


def _chunks(content: bytes, path: Path) -> dict[bytes, bytes]:
    version, size = struct.unpack_from("<II", content.ljust(12, b"\xff"), 4)
    if size > len(content):
        raise InputError(f"{path}: the file is cut short, at {len(content)} bytes.")
    if version != 2:
        raise InputError(f"{path}: it is GLB version {version}. Export it as glTF 2.0.")
    chunks: dict[bytes, bytes] = {}
    at = 12
    while at + 8 <= size:
        length, kind = struct.unpack_from("<I4s", content, at)
        chunks.setdefault(kind, content[at + 8 : at + 8 + length])
        at += 8 + length
    return chunks


def linked_files(gltf: Gltf, path: Path) -> list[tuple[dict[str, Any], Path]]:
    """The buffers and pictures that lie beside the file, each with its entry."""
    found = []
    for entry in (*gltf.document.get("buffers", []), *gltf.document.get("images", [])):
        if not (uri := entry.get("uri", "data:")).startswith("data:"):
            if urlsplit(uri).scheme or not (file := path.parent / unquote(uri)).is_file():
                raise InputError(f"it needs {uri}, which is not a file beside it.")
            found.append((entry, file))
    return found


def embed_files(gltf: Gltf, path: Path) -> None:
    """So that a copy works in any folder."""
    for entry, file in linked_files(gltf, path):
        picture = PICTURES.get(file.suffix.lower())
        entry["uri"] = _data_uri(file.read_bytes(), f"image/{picture}" if picture else BYTES)


def _data_uri(content: bytes | bytearray, kind: str = BYTES) -> str:
    return DATA_URI.format(kind, base64.b64encode(content).decode())


def read_matrices(gltf: Gltf, number: int) -> np.ndarray | None:
    """An accessor of 4 × 4 matrices, unless it is compressed or in another file."""
    accessor = gltf.document["accessors"][number]
    if "bufferView" not in accessor:
        return None
    view = gltf.document["bufferViews"][accessor["bufferView"]]
    uri = gltf.document["buffers"][view["buffer"]].get("uri", "")
    if "extensions" in view or not (uri.startswith("data:") or view["buffer"] == gltf.own):
        return None
    content = base64.b64decode(uri.partition(",")[2]) if uri else bytes(gltf.binary)
    start = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
    return np.frombuffer(content, "<f4", 16 * accessor["count"], start).reshape(-1, 4, 4).mT


def append(gltf: Gltf, kind: str, entry: dict[str, Any]) -> int:
    gltf.document.setdefault(kind, []).append(entry)
    return len(gltf.document[kind]) - 1


def add_view(gltf: Gltf, content: bytes, *, target: int = 0) -> int:
    gltf.binary += bytes(-len(gltf.binary) % 4)
    view = {"buffer": gltf.own, "byteOffset": len(gltf.binary), "byteLength": len(content)}
    gltf.binary += content
    return append(gltf, "bufferViews", view | ({"target": target} if target else {}))


def add_accessor(gltf: Gltf, values: np.ndarray, *, target: int = 0) -> int:
    values = values.astype("<f4") if values.dtype.kind == "f" else values
    rows = values.reshape(len(values), -1)
    accessor = {
        "bufferView": add_view(gltf, values.tobytes(), target=target),
        "componentType": COMPONENTS[values.dtype.name],
        "count": len(values),
        "type": SHAPES[values.shape[1:]],
        "min": rows.min(axis=0).tolist(),
        "max": rows.max(axis=0).tolist(),
    }
    return append(gltf, "accessors", accessor)


def add_animation(
    gltf: Gltf, name: str, time_s: np.ndarray, tracks: dict[tuple[int, str], np.ndarray]
) -> str:
    """`tracks` holds the values for each node and property. A name that is taken gets a number."""
    taken = {each.get("name") for each in gltf.document.get("animations", [])}
    name = next(
        x for n in range(len(taken) + 1) if (x := f"{name}_{n + 1}" if n else name) not in taken
    )
    times = add_accessor(gltf, time_s)
    samplers = [{"input": times, "output": add_accessor(gltf, x)} for x in tracks.values()]
    channels = [
        {"sampler": at, "target": {"node": node, "path": path}}
        for at, (node, path) in enumerate(tracks)
    ]
    append(gltf, "animations", {"name": name, "samplers": samplers, "channels": channels})
    return name


def write_gltf(gltf: Gltf, path: Path) -> None:
    binary = bytes(gltf.binary) + bytes(-len(gltf.binary) % 4)
    buffers, is_chunk = list(gltf.document.get("buffers", [])), gltf.is_binary and not gltf.own
    own = (buffers[gltf.own] if gltf.own < len(buffers) else {}) | {"byteLength": len(binary)}
    buffers[gltf.own : gltf.own + 1] = [own if is_chunk else own | {"uri": _data_uri(binary)}]
    content = json.dumps(gltf.document | {"buffers": buffers}, separators=(",", ":")).encode()
    if gltf.is_binary:
        chunks = {JSON_CHUNK: content + b" " * (-len(content) % 4)}
        chunks |= {BINARY_CHUNK: binary} if is_chunk else {}
        body = b"".join(struct.pack("<I", len(x)) + kind + x for kind, x in chunks.items())
        content = MAGIC + struct.pack("<II", 2, 12 + len(body)) + body
    path.write_bytes(content)
