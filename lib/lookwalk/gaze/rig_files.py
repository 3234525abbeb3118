"""Load a rig from a glTF, GLB or VRM file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from lookwalk._io import user_path
from lookwalk.character import (
    Gltf,
    Nodes,
    find_axes,
    find_chain,
    find_eyes,
    find_pairs,
    linked_files,
    read_gltf,
    read_nodes,
    vrm_bones,
    words,
)
from lookwalk.errors import InputError, warn
from lookwalk.gaze.rig import Rig

SUFFIXES = (".glb", ".gltf", ".vrm")
OTHER_SUFFIXES = (".fbx", ".blend", ".dae")  # characters too, which are refused with advice


@dataclass(frozen=True, eq=False)
class Binding:
    """What ties a rig to its file."""

    path: Path
    nodes: Nodes
    chain: list[int]
    eyes: list[int]
    lids: dict[
        int, dict[int, float]
    ]  # for a node, the weights of its morphs when the eyes are shut
    axes: np.ndarray  # forward, left and up, in the file's axes
    chain_from: str
    facing_from: str


def is_rig(path: Path) -> bool:
    """A glTF file with no skin is taken for a building."""
    suffix = path.suffix.lower()
    return suffix in (".vrm", *OTHER_SUFFIXES) or (
        suffix in SUFFIXES and "skins" in read_gltf(path).document
    )


def load_rig(
    file: str | Path, *, bones: Sequence[str] = (), eyes: Sequence[str] = (), facing: str = ""
) -> Rig:
    """The rest pose is taken to look straight ahead.

    Where they cannot be found, give the `bones` from spine to head, the left and right `eyes`,
    or the axis of the file that the character is `facing`, such as "-z".
    """
    path = user_path(file, Path.cwd())
    gltf = read_gltf(path)
    try:
        linked_files(gltf, path)
        return _bind(gltf, path, bones, eyes, facing.lower())
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"{path}: it is damaged ({error!r}).") from None


def _bind(
    gltf: Gltf, path: Path, bones: Sequence[str], eye_names: Sequence[str], facing: str
) -> Rig:
    nodes, mapped = read_nodes(gltf.document), vrm_bones(gltf.document)
    chain, torso = find_chain(nodes, mapped, bones)
    head = chain[-1]
    eyes = find_eyes(nodes, mapped, eye_names, head)
    _check_scales(nodes, chain + eyes, path)
    if eyes and np.abs(nodes.place(eyes[0]) - nodes.place(eyes[1])).max() < 1e-9:
        warn(f"{path.name}: both eyes turn about one point, so the head aims without them.")
        eyes = []
    pairs = find_pairs(nodes, mapped)
    if eyes:
        # The eyes give the finer direction, but the body knows better which side is left.
        gaps = [nodes.place(a) - nodes.place(b) for a, b in pairs if not {a, b} & {*eyes}]
        if sum(gap @ (nodes.place(eyes[0]) - nodes.place(eyes[1])) for gap in gaps) < 0:
            eyes.reverse()
        pairs = [(eyes[0], eyes[1])]
    axes, facing_from = find_axes(gltf, nodes, head, pairs, facing)
    # In a mirrored rig, the eye that is named left is on the right.
    eyes.sort(key=lambda node: -nodes.place(node) @ axes[1])
    places = [nodes.place(x) for x in eyes] or 2 * [_viewpoint(gltf.document, nodes.world[head])]
    chain_from = "rig_bones" if bones else "the VRM map" if "head" in mapped else "the bones' names"
    lids = _lids(gltf.document)
    return Rig(
        bones=tuple(nodes.names[x] for x in chain),
        joints=nodes.world[chain, :3, 3] @ axes.T,
        spine_bones=torso,
        eyes=np.array(places) @ axes.T,
        has_eyes=bool(eyes),
        binding=Binding(path, nodes, chain, eyes, lids, axes, chain_from, facing_from),
    )


def _check_scales(nodes: Nodes, turned: list[int], path: Path) -> None:
    if flat := [nodes.names[x] for x in turned if not np.linalg.det(nodes.world[x])]:
        raise InputError(f"{flat[0]} has a scale of zero.")
    parents = [parent for x in turned for parent in nodes.ancestors[x][:1]]
    if uneven := [nodes.names[x] for x in parents if np.linalg.cond(nodes.world[x, :3, :3]) > 1.02]:
        warn(f"{path.name}: {uneven[0]} is unevenly scaled, which skews the aim. Apply its scale.")


def _viewpoint(document: dict[str, Any], head: np.ndarray) -> np.ndarray:
    """Where a VRM says that its eyes are, or else the head's joint."""
    extensions = document.get("extensions", {})
    offset = extensions.get("VRMC_vrm", {}).get("lookAt", {}).get("offsetFromHeadBone")
    if offset is None:
        old = extensions.get("VRM", {}).get("firstPerson", {}).get("firstPersonBoneOffset", {})
        offset = [old.get("x", 0), old.get("y", 0), -old.get("z", 0)]  # in Unity's axes
    return (head @ [*offset, 1])[:3]


def _lids(document: dict[str, Any]) -> dict[int, dict[int, float]]:
    extensions, nodes = document.get("extensions", {}), document["nodes"]
    preset = extensions.get("VRMC_vrm", {}).get("expressions", {}).get("preset", {})
    binds = preset.get("blink", {}).get("morphTargetBinds", [])
    found = [(x["node"], x["index"], x["weight"]) for x in binds]
    groups = extensions.get("VRM", {}).get("blendShapeMaster", {}).get("blendShapeGroups", [])
    for bind in (x for each in groups if each.get("presetName") == "blink" for x in each["binds"]):
        owners = [at for at, node in enumerate(nodes) if node.get("mesh") == bind["mesh"]]
        found += [(at, bind["index"], bind["weight"] / 100) for at in owners]
    for at, node in enumerate([] if found else nodes):
        extras = document["meshes"][node["mesh"]].get("extras") if "mesh" in node else None
        names = extras.get("targetNames", []) if isinstance(extras, dict) else []
        found += [(at, morph, 1.0) for morph in _shutting([set(words(x)) for x in names])]
    lids: dict[int, dict[int, float]] = {}
    for node, morph, weight in found:
        lids.setdefault(node, {})[morph] = weight
    return lids


def _shutting(morphs: list[set[str]]) -> list[int]:
    """One morph for each side, or one for both: more would close a lid twice."""
    firsts: dict[frozenset[str], int] = {}
    for at, own in enumerate(morphs):
        if "blink" in own or (own & {"eye", "eyes"} and own & {"close", "closed"}):
            firsts.setdefault(frozenset(own & {"left", "right"}), at)
    sided = [at for sides, at in firsts.items() if sides]
    return sided if len(sided) == 2 else [at for sides, at in firsts.items() if not sides]


def describe_rig(rig: Rig) -> dict[str, Any]:
    """What was understood of a rig's file. Places and directions are in the file's axes."""
    if (binding := rig.binding) is None:
        raise InputError("This rig has no file. Make one with load_rig.")
    names = binding.nodes.names
    return {
        "chain": list(rig.bones),
        "chain_from": binding.chain_from,
        "torso": list(rig.bones[: rig.spine_bones]),
        "eyes": [names[x] for x in binding.eyes],
        "lid_morphs": sum(map(len, binding.lids.values())),
        "looks_from": (np.round(rig.eyes.mean(axis=0) @ binding.axes, 3) + 0.0).tolist(),
        "forward": (binding.axes[0].round(3) + 0.0).tolist(),
        "up": (binding.axes[2].round(3) + 0.0).tolist(),
        "facing_from": binding.facing_from,
    }
