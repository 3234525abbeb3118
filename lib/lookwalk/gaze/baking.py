"""Write a simulated gaze into a copy of a rig's file, as one more animation."""

from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from lookwalk._core import rotations as r
from lookwalk._io import user_path
from lookwalk.character import (
    add_animation,
    embed_files,
    local_matrix,
    read_gltf,
    without_scale,
    write_gltf,
)
from lookwalk.errors import InputError
from lookwalk.gaze.rig import Rig


def bake_gaze(rig: Rig, looks: xr.Dataset, file: str | Path, *, name: str = "gaze") -> str:
    """`looks` is one agent's, from `simulate_gaze`. It returns the animation's name."""
    if (binding := rig.binding) is None:
        raise InputError("Only a rig from load_rig has a file to bake into.")
    if "agent" in looks.dims or tuple(looks["bone"].values) != rig.bones:
        raise InputError("looks must be of one agent with this rig.")
    if (path := user_path(file, Path.cwd())) == binding.path:
        raise InputError(f"{path} is the rig itself. Bake into another file.")
    gltf = read_gltf(binding.path)
    embed_files(gltf, binding.path)
    world = looks["rotation"].transpose("bone", "time", "quaternion").values
    turns = [world[0], *r.multiply(r.invert(world[:-1]), world[1:])]
    turns += list(looks["eye_rotation"].transpose("eye", "time", "quaternion").values)
    tracks = {}
    for node, turn in zip(binding.chain + binding.eyes, turns, strict=False):
        above = binding.nodes.ancestors[node]
        frame = binding.axes @ without_scale(binding.nodes.world[above[0]] if above else np.eye(4))
        # The axis of a turn changes sign in a mirror.
        in_parent = np.column_stack([turn[:, :3] @ frame * np.linalg.det(frame), turn[:, 3]])
        rest = _rest_rotation(gltf.document["nodes"][node])
        tracks[node, "rotation"] = r.without_sign_flips(r.unit(r.multiply(in_parent, rest)))
    for node, shut in binding.lids.items():
        tracks[node, "weights"] = _weights(gltf.document, node, shut, looks["lid"].values).ravel()
    name = add_animation(gltf, name, looks["time"].values - looks["time"].values[0], tracks)
    write_gltf(gltf, path)
    return name


def _rest_rotation(node: dict[str, Any]) -> np.ndarray:
    """An animated node may have no matrix, so one is split into its parts."""
    if "matrix" in node:
        matrix = local_matrix(node)
        scale = r.norm(matrix[:3, :3].T) * np.sign(np.linalg.det(matrix))
        del node["matrix"]
        node["translation"], node["scale"] = matrix[:3, 3].tolist(), scale.tolist()
        node["rotation"] = r.from_matrix(matrix[:3, :3] / scale).tolist()
    return np.array(node.get("rotation", r.IDENTITY), float)


def _weights(
    document: dict[str, Any], node: int, shut: dict[int, float], lid: np.ndarray
) -> np.ndarray:
    mesh = document["meshes"][document["nodes"][node]["mesh"]]
    rest = document["nodes"][node].get("weights") or mesh.get("weights") or 0.0
    weights = np.zeros((len(lid), len(mesh["primitives"][0]["targets"]))) + rest
    for morph, weight in shut.items():
        weights[:, morph] += lid * (weight - weights[:, morph])
    return weights
