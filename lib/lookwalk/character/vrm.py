"""What the VRM extensions say of a character, in versions 0.x and 1.0."""

from typing import Any, NamedTuple

VRM_0 = "VRM"
VRM_1 = "VRMC_vrm"
VRM_0_FULL_WEIGHT = 100  # its morph weights are percentages


class MorphBind(NamedTuple):
    """One morph target's part in a facial expression.

    Attributes
    ----------
    node
        The index of the node whose mesh has the morph target.
    morph
        The morph target's index in that mesh.
    weight
        Its weight at the full expression, from 0 to 1.
    """

    node: int
    morph: int
    weight: float


def _extension(document: dict[str, Any], name: str) -> dict[str, Any]:
    """A top-level extension's JSON, which is empty if the file lacks it."""
    return document.get("extensions", {}).get(name) or {}


def is_vrm_0(document: dict[str, Any]) -> bool:
    """Tell whether a file is VRM 0.x, whose characters face -Z where glTF's face +Z.

    Parameters
    ----------
    document
        A glTF file's JSON.

    Returns
    -------
    bool
        Whether it has that version's extension.
    """
    return VRM_0 in document.get("extensions", {})


def humanoid_map(document: dict[str, Any]) -> dict[str, int]:
    """Read which node is which humanoid bone.

    Parameters
    ----------
    document
        A glTF file's JSON.

    Returns
    -------
    dict
        The node's index for each VRM bone name, such as "leftEye". Empty if the file is no VRM.
    """
    vrm = _extension(document, VRM_1) or _extension(document, VRM_0)
    bones = vrm.get("humanoid", {}).get("humanBones", {})
    if isinstance(bones, list):  # as in VRM 0.x
        bones = {bone["bone"]: bone for bone in bones}
    return {name: bone["node"] for name, bone in bones.items() if bone.get("node", -1) >= 0}


def viewpoint_offset(document: dict[str, Any]) -> list[float]:
    """Read where a character looks from.

    Parameters
    ----------
    document
        A glTF file's JSON.

    Returns
    -------
    list of float
        The point between the eyes, in the head bone's frame. Zero if the file does not say.
    """
    offset = _extension(document, VRM_1).get("lookAt", {}).get("offsetFromHeadBone")
    if offset is not None:
        return offset
    # VRM 0.x gives it in Unity's left-handed axes.
    unity = _extension(document, VRM_0).get("firstPerson", {}).get("firstPersonBoneOffset", {})
    return [unity.get("x", 0), unity.get("y", 0), -unity.get("z", 0)]


def blink_binds(document: dict[str, Any]) -> list[MorphBind]:
    """Read the morph targets of the preset expression "blink".

    Parameters
    ----------
    document
        A glTF file's JSON.

    Returns
    -------
    list of MorphBind
        Empty if the file has no such expression.
    """
    presets = _extension(document, VRM_1).get("expressions", {}).get("preset", {})
    binds = [
        MorphBind(bind["node"], bind["index"], bind["weight"])
        for bind in presets.get("blink", {}).get("morphTargetBinds", [])
    ]
    # VRM 0.x binds to a mesh, which several nodes may show.
    groups = _extension(document, VRM_0).get("blendShapeMaster", {}).get("blendShapeGroups", [])
    for group in groups:
        if group.get("presetName") == "blink":
            binds += [
                MorphBind(index, bind["index"], bind["weight"] / VRM_0_FULL_WEIGHT)
                for bind in group["binds"]
                for index, node in enumerate(document["nodes"])
                if node.get("mesh") == bind["mesh"]
            ]
    return binds
