"""Rigged characters in glTF, GLB and VRM files."""

from lookwalk.character.bone_names import find_chain, find_eyes, find_pairs, vrm_bones, words
from lookwalk.character.facing import find_axes
from lookwalk.character.gltf import (
    INDICES,
    VERTICES,
    Y_UP_TO_Z_UP,
    Gltf,
    add_accessor,
    add_animation,
    add_view,
    append,
    embed_files,
    linked_files,
    read_gltf,
    write_gltf,
)
from lookwalk.character.nodes import Nodes, local_matrix, read_nodes, without_scale

__all__ = [
    "INDICES",
    "VERTICES",
    "Y_UP_TO_Z_UP",
    "Gltf",
    "Nodes",
    "add_accessor",
    "add_animation",
    "add_view",
    "append",
    "embed_files",
    "find_axes",
    "find_chain",
    "find_eyes",
    "find_pairs",
    "linked_files",
    "local_matrix",
    "read_gltf",
    "read_nodes",
    "vrm_bones",
    "without_scale",
    "words",
    "write_gltf",
]
