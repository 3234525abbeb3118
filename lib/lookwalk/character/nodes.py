"""The tree of a glTF file's nodes, at rest."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from lookwalk._core.rotations import IDENTITY, rotate, unit
from lookwalk.errors import InputError


@dataclass(frozen=True, eq=False)
class Nodes:
    names: list[str]  # one that is missing or repeated ends in its number, as in Head#12
    ancestors: list[list[int]]  # of each node, from its parent up
    world: np.ndarray  # a 4 × 4 matrix for each
    bones: list[int]  # the skins' joints, or every node if there is no skin

    def place(self, node: int) -> np.ndarray:
        return self.world[node, :3, 3]


def local_matrix(node: dict[str, Any]) -> np.ndarray:
    if "matrix" in node:
        return np.reshape(node["matrix"], (4, 4)).T.astype(float)
    matrix, turn = np.eye(4), unit(np.array(node.get("rotation", IDENTITY), float))
    matrix[:3, :3] = rotate(turn, np.eye(3)).T * node.get("scale", 1.0)
    matrix[:3, 3] = node.get("translation", 0.0)
    return matrix


def without_scale(matrix: np.ndarray) -> np.ndarray:
    """The nearest rotation, which keeps a mirroring."""
    left, _, right = np.linalg.svd(matrix[:3, :3])
    return left @ right


def read_nodes(document: dict[str, Any]) -> Nodes:
    nodes = document.get("nodes", [])
    parents = {child: at for at, node in enumerate(nodes) for child in node.get("children", [])}
    given = [str(node.get("name", "")) for node in nodes]
    counts, ancestors = Counter(given), []
    for node in range(len(nodes)):
        line = [node]
        while line[-1] in parents:
            line.append(parents[line[-1]])
            if len(line) > len(nodes):
                raise InputError(f"node {node} is its own ancestor.")
        ancestors.append(line[1:])
    world = np.reshape([local_matrix(node) for node in nodes], (-1, 4, 4))
    for node in sorted(parents, key=lambda node: len(ancestors[node])):
        world[node] = world[parents[node]] @ world[node]
    if not np.isfinite(world).all():
        raise InputError("a node's transform is not finite.")
    joints = {joint for skin in document.get("skins", []) for joint in skin["joints"]}
    names = [x if x and counts[x] == 1 else f"{x}#{at}" for at, x in enumerate(given)]
    return Nodes(names, ancestors, world, sorted(joints or range(len(nodes))))
