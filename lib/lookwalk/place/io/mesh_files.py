"""Triangles and waypoints from glTF, GLB and OBJ files."""

import io
from pathlib import Path
from typing import Any, Literal, NamedTuple
from urllib.parse import unquote

import numpy as np

from lookwalk._io import METRES_PER_UNIT, Record, declare_input, read_start, read_text, user_path
from lookwalk.character import Y_UP_TO_Z_UP
from lookwalk.errors import InputError, require_choice

MESH_SUFFIXES = (".glb", ".gltf", ".obj")
MAX_MESH_BYTES = 2**29
# The glTF extensions for compression, which a file names within its first bytes.
COMPRESSIONS = (b"KHR_draco_mesh", b"EXT_meshopt_compression")
HEADER_BYTES = 2**22


class MeshSpec(Record):
    """An entry of a scene file's `meshes`.

    Attributes
    ----------
    file
        The mesh's path, from the scene file's folder.
    up
        Its axis that points up.
    unit
        Its unit of length.
    """

    file: str
    up: Literal["y", "z"] = "y"
    unit: Literal["m", "cm", "mm", "in", "ft"] = "m"


class MeshContents(NamedTuple):
    """What a mesh file holds, in metres with Z up.

    Attributes
    ----------
    objects
        The triangles of each object, by its name. Each has shape (faces, 3, 3).
    waypoints
        The position of each empty node, by its name.
    """

    objects: dict[str, np.ndarray]
    waypoints: dict[str, np.ndarray]


def read_mesh(spec: MeshSpec, folder: Path) -> MeshContents:
    """Read a mesh file.

    Parameters
    ----------
    spec
        The file, with its up axis and unit.
    folder
        Where a relative path starts from.

    Returns
    -------
    MeshContents
        Its objects and waypoints.

    Raises
    ------
    InputError
        If the file is damaged, compressed, too large or without triangles.
    """
    import trimesh

    path = user_path(spec.file, folder)
    content = _read_content(path)
    rotation = Y_UP_TO_Z_UP if spec.up == "y" else np.eye(3)
    to_scene = rotation.T * METRES_PER_UNIT[spec.unit]
    objects, waypoints = {}, {}
    try:
        mesh = _parse(content, path)
        for node in mesh.graph.nodes:
            matrix, geometry_name = mesh.graph[node]
            geometry = mesh.geometry.get(geometry_name)
            if isinstance(geometry, trimesh.Trimesh):
                placed = geometry.triangles @ matrix[:3, :3].T + matrix[:3, 3]
                objects[str(node)] = placed @ to_scene
            elif geometry_name is None and not mesh.graph.transforms.children.get(node):
                waypoints[str(node)] = matrix[:3, 3] @ to_scene
    except Exception as error:  # trimesh passes on whatever a damaged file makes its parsers raise
        raise InputError(f"{path}: the mesh cannot be read ({error!r:.200}).") from None
    if not objects or not all(np.isfinite(triangles).all() for triangles in objects.values()):
        raise InputError(f"{path}: it holds no triangles, or some corners are not numbers.")
    return MeshContents(objects, waypoints)


def _read_content(path: Path) -> bytes:
    """The file's bytes, once checked. Text comes as UTF-8 with plain line ends, for trimesh."""
    suffix = path.suffix.lower()
    require_choice(f"{path}: a mesh's extension", suffix, MESH_SUFFIXES)
    if not read_start(path, 1) or path.stat().st_size > MAX_MESH_BYTES:
        raise InputError(f"{path}: the file is empty, or over {MAX_MESH_BYTES // 2**20} MiB.")
    if suffix == ".glb":
        content = path.read_bytes()
    else:
        content = read_text(path, MAX_MESH_BYTES).replace("\r\n", "\n").replace("\r", "\n").encode()
    if any(extension in content[:HEADER_BYTES] for extension in COMPRESSIONS):
        raise InputError(f"{path}: its meshes are compressed. Export it without Draco or meshopt.")
    return content


def _parse(content: bytes, path: Path) -> Any:
    """A trimesh scene with a geometry for each object or group, and no materials."""
    import trimesh

    class UriResolver(trimesh.resolvers.FilePathResolver):
        def get(self, name: str) -> Any:
            declare_input(path.parent / unquote(name))
            return super().get(unquote(name))  # glTF writes a space as %20

    return trimesh.load_scene(
        io.BytesIO(content),
        path.suffix.lower().removeprefix("."),
        resolver=UriResolver(str(path)),
        process=False,
        skip_materials=True,
        split_objects=True,
        split_groups=True,
        group_material=False,
    )
