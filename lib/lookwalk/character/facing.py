"""Which way a rig faces at rest. A bone's own axes say nothing of that, so they are not used."""

import numpy as np

from lookwalk._core.rotations import norm, unit
from lookwalk.character.gltf import Gltf, read_matrices
from lookwalk.character.nodes import Nodes, without_scale
from lookwalk.errors import InputError, require_choice

FACINGS = {
    f"{sign}{x}": k * axis
    for x, axis in zip("xyz", np.eye(3), strict=True)
    for sign, k in (("+", 1), ("-", -1))
}
ALONG_SPINE = "it would face along its own spine. Set -p rig_facing to another axis."
UPRIGHT, LEVEL = np.cos(np.radians(25)), np.sin(np.radians(3))


def find_axes(
    gltf: Gltf, nodes: Nodes, head: int, pairs: list[tuple[int, int]], facing: str
) -> tuple[np.ndarray, str]:
    """Forward, left and up as rows, in the file's axes, and what they were judged by."""
    require_choice("rig_facing", facing, ["", *FACINGS])
    handedness = np.sign(np.linalg.det(nodes.world[head]))
    left = handedness * unit(sum((nodes.place(a) - nodes.place(b) for a, b in pairs), np.zeros(3)))
    frames = _frames(gltf, nodes, head)
    if facing or not norm(left):
        is_vrm_0 = "VRM" in gltf.document.get("extensions", {})
        usual = (frames[0] @ FACINGS["-z" if is_vrm_0 else "+z"], "the format's convention")
        forward, source = (FACINGS[facing], "rig_facing") if facing else usual
        up = _up(nodes, head, frames, forward)
        left = np.cross(up, forward)
    else:
        up, source = _up(nodes, head, frames, left), "its left and right bones"
    if not norm(forward := unit(np.cross(left, up))):
        raise InputError(ALONG_SPINE)
    return np.array([forward, np.cross(up, forward), up]), source


def _frames(gltf: Gltf, nodes: Nodes, head: int) -> list[np.ndarray]:
    """Those in which the character may have been modelled upright, the likeliest first."""
    matrices = [nodes.world[x] for x in nodes.ancestors[head] if x not in nodes.bones]
    for skin in gltf.document.get("skins", []):
        if head in skin["joints"] and "inverseBindMatrices" in skin:
            unbind = read_matrices(gltf, skin["inverseBindMatrices"])
            if unbind is not None:
                matrices.insert(0, nodes.world[head] @ unbind[skin["joints"].index(head)])
    if not gltf.document.get("skins"):
        matrices = [nodes.world[x] for x in nodes.ancestors[head][-1:]]
    return [without_scale(x) for x in (*matrices, np.eye(4))]


def _up(nodes: Nodes, head: int, frames: list[np.ndarray], level: np.ndarray) -> np.ndarray:
    """A spine leans a little, so it only picks among the frames' axes, unless none fits."""
    trunk = [x for x in nodes.ancestors[head] if x in nodes.bones] or [head]
    spine = unit(nodes.place(head) - nodes.place(trunk[-1]))
    if not norm(spine):
        return frames[0][:, 1]
    if abs(spine @ level) > UPRIGHT:
        raise InputError(ALONG_SPINE)
    for axis in (sign * x for frame in frames for x in frame.T for sign in (1, -1)):
        if axis @ spine > UPRIGHT and abs(axis @ level) < LEVEL:
            return axis
    return unit(spine - level * (spine @ level))
