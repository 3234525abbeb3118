"""Rigs of our own, the Khronos validator, and a player that shares no code with the library."""

import base64
import json
import shutil
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

VALIDATOR = Path(__file__).parent / "validator"
# Each bone's parent and place, for a character that faces +Z with Y up.
BONES = {
    "Hips": (None, [0, 1, 0]),
    "LeftUpLeg": ("Hips", [0.1, 0.95, 0]),
    "RightUpLeg": ("Hips", [-0.1, 0.95, 0]),
    "Spine": ("Hips", [0, 1.1, 0]),
    "Spine1": ("Spine", [0, 1.3, -0.02]),
    "Neck": ("Spine1", [0, 1.5, 0.01]),
    "Head": ("Neck", [0, 1.6, 0.04]),
    "HeadTop_End": ("Head", [0, 1.8, 0.06]),
    "LeftEyeLid": ("Head", [0.03, 1.7, 0.13]),
    "LeftEye": ("Head", [0.03, 1.68, 0.12]),
    "RightEye": ("Head", [-0.03, 1.68, 0.12]),
}
EYES = ["LeftEye", "RightEye"]


def transform(angles_deg=(0, 0, 0), scale=1.0, shift=(0, 0, 0)):
    """A root's matrix, from its yaw, pitch and roll about Y, X and Z."""
    matrix = np.eye(4)
    matrix[:3] = np.column_stack(
        [Rotation.from_euler("YXZ", angles_deg, True).as_matrix() * scale, shift]
    )
    return matrix


def write_rig(path, *, root=None, names=None, without=(), matrices=False, **extra):
    """Every bone has its own random rest rotation and scale, and the skin lies in a second file."""
    root, draws = np.eye(4) if root is None else root, np.random.default_rng(0)
    bones = {name: bone for name, bone in BONES.items() if name not in without}
    nodes, world = [{"name": "Armature", "matrix": root.T.ravel().tolist()}], {None: np.eye(4)}
    for name, (parent, place) in bones.items():
        world[name] = np.eye(4)
        world[name][:3, :3] = Rotation.random(rng=draws).as_matrix() * draws.uniform(0.5, 2)
        world[name][:3, 3] = place
        local = np.linalg.solve(world[parent], world[name])
        scale = np.linalg.norm(local[:3, 0])
        parts = {"translation": local[:3, 3].tolist(), "scale": [scale] * 3}
        parts["rotation"] = Rotation.from_matrix(local[:3, :3] / scale).as_quat().tolist()
        nodes[list(world).index(parent)].setdefault("children", []).append(len(nodes))
        parts = {"matrix": local.T.ravel().tolist()} if matrices else parts
        nodes.append({"name": (names or {}).get(name, name), **parts})
    inverse_binds = np.array([np.linalg.inv(world[x]).T for x in bones], "<f4").tobytes()
    path.with_name("my skin.bin").write_bytes(inverse_binds)
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": nodes,
        "skins": [{"joints": list(range(1, len(nodes))), "inverseBindMatrices": 0}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": len(bones), "type": "MAT4"}
        ],
        "bufferViews": [{"buffer": 0, "byteLength": len(inverse_binds)}],
        "buffers": [{"byteLength": len(inverse_binds), "uri": "my%20skin.bin"}],
    }
    path.write_text(json.dumps(document | extra), encoding="utf-8")
    return path


def read(path):
    """A file's JSON, and a GLB's binary chunk."""
    content = Path(path).read_bytes()
    if not content.startswith(b"glTF"):
        return json.loads(content), b""
    (size,) = struct.unpack_from("<I", content, 12)
    return json.loads(content[20 : 20 + size]), content[28 + size :]


def values(document, binary, number):
    """The floats of an accessor that fills its buffer view."""
    accessor = document["accessors"][number]
    view = document["bufferViews"][accessor["bufferView"]]
    if uri := document["buffers"][view["buffer"]].get("uri"):
        binary = base64.b64decode(uri.split(",")[1])
    flat = np.frombuffer(binary, "<f4", view["byteLength"] // 4, view.get("byteOffset", 0))
    return flat.reshape(accessor["count"], -1)


def pose(path, time_s=None):
    """Each named node's world matrix, at rest or at a frame of the last animation."""
    document, binary = read(path)
    nodes, world = document["nodes"], {}
    animation = document["animations"][-1] if time_s is not None else {"channels": []}
    for channel in animation["channels"]:
        sampler, target = animation["samplers"][channel["sampler"]], channel["target"]
        times, keys = (values(document, binary, sampler[x]) for x in ("input", "output"))
        nodes[target["node"]][target["path"]] = keys[abs(times - time_s).argmin()]

    def visit(node, parent):
        local = np.reshape(node.get("matrix", np.eye(4)), (4, 4)).T
        if "matrix" not in node:
            turn = Rotation.from_quat(node.get("rotation", [0, 0, 0, 1])).as_matrix()
            local[:3] = np.column_stack(
                [turn * node.get("scale", 1), node.get("translation", [0] * 3)]
            )
        world[node.get("name")] = matrix = parent @ local
        for child in node.get("children", []):
            visit(nodes[child], matrix)

    for root in document["scenes"][0]["nodes"]:
        visit(nodes[root], np.eye(4))
    return world


def validate(path):
    """The codes of the errors that the Khronos validator finds."""
    if not (shutil.which("node") and (VALIDATOR / "node_modules").is_dir()):
        pytest.skip("needs node, and `make validator`")
    done = subprocess.run(["node", VALIDATOR / "errors.js", path], capture_output=True, check=True)
    return json.loads(done.stdout)
