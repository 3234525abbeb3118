"""A run as one skinned, animated GLB, for any engine or viewer."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from lookwalk._core import rotations as r
from lookwalk._io import output_path
from lookwalk.character import (
    INDICES,
    VERTICES,
    Y_UP_TO_Z_UP,
    Gltf,
    add_accessor,
    add_animation,
    add_view,
    append,
    write_gltf,
)
from lookwalk.place import Sign
from lookwalk.views.render.mannequin import Puppet
from lookwalk.views.render.staging import BOARD, board, stage
from lookwalk.views.style import lettering

if TYPE_CHECKING:
    from lookwalk.tasks import Plan

FAINT, LETTER_PX = 0.15, 48
# Beyond this, 32-bit coordinates would shake.
FAR_M = 1000.0
Tracks = dict[tuple[int, str], np.ndarray]


def write_glb(file: str | Path, plans: Sequence["Plan"]) -> None:
    """These plans' people, with the first one's scene. It is in metres, with Y up.

    A scene that lies far from its origin is moved there, by `asset.extras.origin_m`.
    """
    path, (puppets, pieces) = output_path(file, ".glb"), stage(plans)
    origin = puppets[0].position[0, 0].round() * (abs(puppets[0].position[0, 0]) > FAR_M)
    asset = {"version": "2.0", "generator": "lookwalk", "extras": {"origin_m": origin.tolist()}}
    gltf, roots = Gltf({"asset": asset}), []
    tracks: Tracks = {}
    for number, puppet in enumerate(puppets):
        is_other = number and len(puppet.bones) > 1
        own, moves = _add_puppet(gltf, puppet, origin, f"{puppet.name}_" if is_other else "")
        roots += own
        tracks |= moves
    for piece in pieces:
        corners = {"POSITION": (piece.triangles.reshape(-1, 3) - origin) @ Y_UP_TO_Z_UP}
        look = _material(gltf, piece.colour, FAINT if piece.may_hide else 1.0)
        roots.append(_add_mesh(gltf, piece.name, [_primitive(gltf, corners, look)]))
    roots += [_add_sign(gltf, *each, origin) for each in plans[0].scene.signs.items()]
    gltf.document["scene"] = append(gltf, "scenes", {"nodes": roots})
    add_animation(gltf, "run", plans[0].motion["time"].to_numpy(), tracks)
    write_gltf(gltf, path)


def _add_puppet(
    gltf: Gltf, puppet: Puppet, origin: np.ndarray, prefix: str
) -> tuple[list[int], Tracks]:
    rest, first = puppet.rest @ Y_UP_TO_Z_UP, len(gltf.document.get("nodes", []))
    # A person is built at the origin, and a thing where it stands.
    shift = -origin @ Y_UP_TO_Z_UP * (len(puppet.bones) == 1)
    world = np.concatenate([puppet.rotation[..., :3] @ Y_UP_TO_Z_UP, puppet.rotation[..., 3:]], -1)
    tracks = {(first, "translation"): (puppet.position[:, 0] - origin) @ Y_UP_TO_Z_UP}
    for bone, (name, parent) in enumerate(zip(puppet.bones, puppet.parents, strict=True)):
        place, turn = rest[bone] + shift, world[:, bone]
        if parent >= 0:
            gltf.document["nodes"][first + parent].setdefault("children", []).append(first + bone)
            place, turn = rest[bone] - rest[parent], r.multiply(r.invert(world[:, parent]), turn)
        append(gltf, "nodes", {"name": prefix + name, "translation": place.tolist()})
        tracks[first + bone, "rotation"] = r.without_sign_flips(r.unit(turn))
    unbind = np.tile(np.eye(4), (len(rest), 1, 1))
    unbind[:, 3, :3] = -rest - shift
    joints = {"joints": [*range(first, first + len(rest))], "skeleton": first}
    skin = append(gltf, "skins", joints | {"inverseBindMatrices": add_accessor(gltf, unbind)})
    primitives = []
    for colour in dict.fromkeys(x.colour for x in puppet.shapes):
        shapes = [x for x in puppet.shapes if x.colour == colour]
        counts = np.array([len(x.vertices) for x in shapes])
        bones = np.repeat([x.bone for x in shapes], counts)
        attributes = {
            "POSITION": np.vstack([x.vertices for x in shapes]) @ Y_UP_TO_Z_UP + shift,
            "NORMAL": np.vstack([x.normals for x in shapes]) @ Y_UP_TO_Z_UP,
            "JOINTS_0": np.outer(bones, [1, 0, 0, 0]).astype(np.uint8),
            "WEIGHTS_0": np.tile([1.0, 0, 0, 0], (len(bones), 1)),
        }
        faces = np.vstack(
            [x.faces + y for x, y in zip(shapes, counts.cumsum() - counts, strict=True)]
        )
        indices = add_accessor(gltf, faces.ravel().astype(np.uint32), target=INDICES)
        primitives.append(
            _primitive(gltf, attributes, _material(gltf, colour)) | {"indices": indices}
        )
    return [first, _add_mesh(gltf, f"{puppet.name}_mesh", primitives, skin=skin)], tracks


def _add_sign(gltf: Gltf, name: str, sign: Sign, origin: np.ndarray) -> int:
    from PIL import Image, ImageDraw

    corners = board(name, sign)
    size = r.norm(corners[1:3] - corners[:2]) / sign.letter_height_m * LETTER_PX
    shrink = min(1, 1024 / size.max())
    picture, stream = Image.new("RGB", tuple((size * shrink).astype(int) + 1), BOARD), io.BytesIO()
    # A capital is about 0.73 of the font's size.
    font = lettering(name, LETTER_PX * shrink / 0.73)
    text = " ".join(name.replace("_", " ").split())
    ImageDraw.Draw(picture).text(tuple(size * shrink / 2), text, "white", font, "mm")
    picture.save(stream, "png")
    image = {"bufferView": add_view(gltf, stream.getvalue()), "mimeType": "image/png"}
    texture = append(gltf, "textures", {"source": append(gltf, "images", image)})
    surface = {"baseColorTexture": {"index": texture}, "metallicFactor": 0}
    look = append(gltf, "materials", {"pbrMetallicRoughness": surface, "doubleSided": True})
    order = [0, 1, 2, 0, 2, 3]
    attributes = {
        "POSITION": (corners[order] - origin) @ Y_UP_TO_Z_UP,
        "TEXCOORD_0": np.array([[0.0, 1], [1, 1], [1, 0], [0, 0]])[order],
    }
    return _add_mesh(gltf, name, [_primitive(gltf, attributes, look)])


def _material(gltf: Gltf, colour: str, opacity: float = 1.0) -> int:
    from matplotlib.colors import to_rgb

    surface = {"baseColorFactor": [*(x**2.2 for x in to_rgb(colour)), opacity], "metallicFactor": 0}
    entry = {"pbrMetallicRoughness": surface, "doubleSided": True}
    entry |= {"alphaMode": "BLEND"} if opacity < 1 else {}
    known = gltf.document.get("materials", [])
    return known.index(entry) if entry in known else append(gltf, "materials", entry)


def _primitive(gltf: Gltf, attributes: dict[str, np.ndarray], material: int) -> dict[str, Any]:
    accessors = {name: add_accessor(gltf, x, target=VERTICES) for name, x in attributes.items()}
    return {"attributes": accessors, "material": material}


def _add_mesh(gltf: Gltf, name: str, primitives: list[dict[str, Any]], **node: int) -> int:
    mesh = append(gltf, "meshes", {"primitives": primitives})
    return append(gltf, "nodes", {"name": name, "mesh": mesh, **node})
