"""Scenes from YAML files, meshes and IFC models."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal
from urllib.parse import unquote

import numpy as np

from lookwalk._io import (
    METRES_PER_UNIT,
    Record,
    read_record,
    read_start,
    read_text,
    read_yaml,
    resolve_data_file,
    user_path,
)
from lookwalk.character import Y_UP_TO_Z_UP
from lookwalk.errors import InputError, listing, require_choice
from lookwalk.place.io.additions import Shaft, add_to_scene, with_lifts
from lookwalk.place.io.furnishing import Board, Someone, furnish
from lookwalk.place.io.parts import Doorway, Floor, Point, Ramp, Room, Stair, Wall, to_point
from lookwalk.place.scene import Scene, join_elements
from lookwalk.place.spaces import with_spaces

MESH_SUFFIXES = (".glb", ".gltf", ".obj")
SCENE_SUFFIXES = (".ifc", ".ifczip", ".ifcxml", ".zip", ".yaml", ".yml", *MESH_SUFFIXES)
MAX_MESH_BYTES = 2**29


class Mesh(Record):
    file: str
    up: Literal["y", "z"] = "y"
    unit: Literal["m", "cm", "mm", "in", "ft"] = "m"


class Waypoint(Record):
    at_m: Point


SECTIONS: dict[str, type[Record]] = {
    **{"floors": Floor, "walls": Wall, "stairs": Stair, "ramps": Ramp},
    **{"doors": Doorway, "meshes": Mesh, "waypoints": Waypoint},
    **{"spaces": Room, "lifts": Shaft, "signs": Board, "people": Someone},
}


def load_scene(file: str | Path, *, additions: str | Path = "") -> Scene:
    """Read an IFC model, a YAML scene, or a glTF, GLB or OBJ mesh in metres with Y up.

    `additions` is a YAML file of what the model lacks. A scene that ships is read by its name.
    """
    path = resolve_data_file(file, "scenes")
    if (suffix := path.suffix.lower()) in MESH_SUFFIXES:
        scene = build_scene({"meshes": {"mesh": {"file": str(path)}}}, name=path.name)
    elif suffix in (".yaml", ".yml", ".json", ".txt"):
        scene = build_scene(read_yaml(path, "scene"), name=path.name, folder=path.parent)
    else:
        from lookwalk.place.io.building import read_building

        scene = read_building(path)
    return add_to_scene(scene, additions) if additions else scene


def build_scene(
    content: Mapping[str, Any], *, name: str = "The scene", folder: str | Path = "."
) -> Scene:
    """A scene from what a scene file holds. Its meshes' paths start from `folder`."""
    found: dict[str, dict[str, Any]] = {section: {} for section in SECTIONS}
    for section, entries in content.items():
        require_choice(f"{name}: a section", section, SECTIONS)
        if not isinstance(entries or {}, Mapping):
            raise InputError(
                f"{name}: {section} holds lines that each start with a name and a colon."
            )
        for key, entry in (entries or {}).items():
            fields = {"at_m": entry} if section == "waypoints" else entry
            found[section][str(key)] = read_record(
                SECTIONS[section], fields, f"{name}: {section} {key}"
            )
    names = [key for section in list(SECTIONS)[:5] for key in found[section]]
    if repeated := {key for key in names if names.count(key) > 1}:
        raise InputError(f"{name}: two elements are called {listing(sorted(repeated))}.")
    doors = {key: each.door() for key, each in found["doors"].items()}
    for key, door in doors.items():
        runs = [(wall, run) for wall in found["walls"].values() for run in wall.runs()]
        if not found["meshes"] and all(wall.opening(*run, door) is None for wall, run in runs):
            raise InputError(
                f"{name}: the door {key} is in no wall. Its at_m must lie on a wall's path, and "
                "opens_to_deg must be square to that wall."
            )
    parts = [(key, "floor", each.triangles()) for key, each in found["floors"].items()]
    parts += [
        (key, "wall", each.triangles([*doors.values()])) for key, each in found["walls"].items()
    ]
    waypoints = {}
    for kind in ("stair", "ramp"):
        for key, each in found[f"{kind}s"].items():
            triangles, waypoints[f"{key}_bottom"], waypoints[f"{key}_top"] = each.build()
            parts.append((key, kind, triangles))
    for each in found["meshes"].values():
        solids, marks = _read_mesh(user_path(each.file, Path(folder)), each)
        parts += [(key, "mesh", triangles) for key, triangles in solids.items()]
        waypoints |= marks
    waypoints |= {key: to_point(each.at_m) for key, each in found["waypoints"].items()}
    scene = join_elements(name, parts, doors=doors, waypoints=waypoints)
    rooms = {
        key: {"outline": x.outline(), "level_m": x.level_m, "long_name": x.long_name}
        for key, x in found["spaces"].items()
    }
    scene = with_lifts(with_spaces(scene, rooms), found["lifts"], name)
    return furnish(scene, found["signs"], found["people"], name)


def _read_mesh(path: Path, mesh: Mesh) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
    """Each object's triangles, and the places of empty nodes, which serve as waypoints."""
    import io

    import trimesh

    class Beside(trimesh.resolvers.FilePathResolver):
        def get(self, name: str) -> Any:
            return super().get(unquote(name))  # glTF writes a space as %20

    require_choice(f"{path}: a mesh's extension", suffix := path.suffix.lower(), MESH_SUFFIXES)
    if not read_start(path, 1) or path.stat().st_size > MAX_MESH_BYTES:
        raise InputError(f"{path}: the file is empty, or over {MAX_MESH_BYTES // 2**20} MiB.")
    if suffix == ".glb":
        content = path.read_bytes()
    else:
        content = read_text(path, MAX_MESH_BYTES).replace("\r\n", "\n").replace("\r", "\n").encode()
    if any(x in content[: 2**22] for x in (b"KHR_draco_mesh", b"EXT_meshopt_compression")):
        raise InputError(f"{path}: its meshes are compressed. Export it without Draco or meshopt.")
    try:
        loaded: Any = trimesh.load_scene(
            io.BytesIO(content),
            suffix[1:],
            resolver=Beside(str(path)),
            process=False,
            skip_materials=True,
            split_objects=True,
            split_groups=True,
            group_material=False,
        )
        turn = (Y_UP_TO_Z_UP if mesh.up == "y" else np.eye(3)).T * METRES_PER_UNIT[mesh.unit]
        solids, marks = {}, {}
        for node in loaded.graph.nodes:
            matrix, key = loaded.graph[node]
            if isinstance(shape := loaded.geometry.get(key), trimesh.Trimesh):
                solids[str(node)] = (shape.triangles @ matrix[:3, :3].T + matrix[:3, 3]) @ turn
            elif key is None and not loaded.graph.transforms.children.get(node):
                marks[str(node)] = matrix[:3, 3] @ turn
    except Exception as error:  # trimesh passes on whatever a damaged file makes its parsers raise
        raise InputError(f"{path}: the mesh cannot be read ({error!r:.200}).") from None
    if not solids or not all(np.isfinite(each).all() for each in solids.values()):
        raise InputError(f"{path}: it holds no triangles, or some corners are not numbers.")
    return solids, marks
