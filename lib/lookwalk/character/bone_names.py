"""Find a rig's chain and eyes: from the user's names, from a VRM map, or from common names."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from lookwalk.character.nodes import Nodes
from lookwalk.errors import InputError, listing, valid_choices

SIDES = {"l": "left", "left": "left", "r": "right", "right": "right"}
TORSO = {"spine", "chest", "upperchest", "torso", "abdomen", "waist"}
# Tips, controls and parts of the face that carry a bone's name, and are not that bone.
DECOYS = {"end", "top", "tip", "nub", "ik", "fk", "target", "aim", "ctrl", "control", "mch", "look"}
DECOYS |= {"lid", "brow", "lash", "blink", "socket", "upper", "lower", "hair", "fore", "front"}
VRM_TORSO = ("spine", "chest", "upperChest")


def words(name: str) -> list[str]:
    """
    >>> words("mixamorig:LeftEye_01"), words("eyeball.R")
    (['left', 'eye'], ['eye', 'right'])
    """
    bare = re.split(r"[:|]", name)[-1]
    found = [x.lower() for x in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", bare)]
    spaced = re.sub(r"\b(left|right|l|r)?eye(?:ball)?\b", r"\1 eye", " ".join(found))
    return [SIDES.get(x, x) for x in spaced.split()]


def vrm_bones(document: dict[str, Any]) -> dict[str, int]:
    extensions = document.get("extensions", {})
    vrm = extensions.get("VRMC_vrm") or extensions.get("VRM") or {}
    bones = vrm.get("humanoid", {}).get("humanBones", {})
    if isinstance(bones, list):  # VRM 0
        bones = {each["bone"]: each for each in bones}
    return {name: each["node"] for name, each in bones.items() if each.get("node", -1) >= 0}


def find_chain(nodes: Nodes, mapped: dict[str, int], given: Sequence[str]) -> tuple[list[int], int]:
    """The nodes from the lowest to the head, and how many of them are the torso's."""
    if given:
        chain = sorted({_named(nodes, x) for x in given}, key=lambda x: len(nodes.ancestors[x]))
        torso = _count_torso(nodes, chain, max(len(chain) - 2, 0))
    elif "head" in mapped:
        chain = [mapped[name] for name in (*VRM_TORSO, "neck", "head") if name in mapped]
        torso = sum(name in mapped for name in VRM_TORSO)
    else:
        head = _best(nodes, nodes.bones, {"head"})
        if len(head) != 1:
            names = [nodes.names[x] for x in head or nodes.bones]
            cause = "several bones may be the head" if head else "no bone is named as a head"
            raise InputError(
                f"{cause}. Name the chain from spine to head, as in -p rig_bones A,B,C, and any "
                f"eyes as in -p rig_eyes LEFT,RIGHT. Its bones: {listing(names, 300) or 'none'}."
            )
        above = [x for x in nodes.ancestors[head[0]] if x in nodes.bones]
        chain = [x for x in above if (TORSO | {"neck"}) & set(words(nodes.names[x]))][::-1] + head
        torso = _count_torso(nodes, chain, len(chain) - 1)
    for lower, upper in pairwise(chain):
        _require_below(nodes, upper, lower)
    return chain, torso


def find_eyes(nodes: Nodes, mapped: dict[str, int], given: Sequence[str], head: int) -> list[int]:
    """The left and the right, or none."""
    if given:
        eyes = [_named(nodes, name) for name in given]
        if len(eyes) != 2 or eyes[0] == eyes[1]:
            raise InputError(f"name two eyes, the left and the right, not {listing(given)}.")
    elif {"leftEye", "rightEye"} <= set(mapped):
        eyes = [mapped["leftEye"], mapped["rightEye"]]
    else:
        in_head = [x for x, above in enumerate(nodes.ancestors) if head in above]
        for candidates in ([x for x in in_head if x in nodes.bones], in_head):
            left, right = (_best(nodes, candidates, {"eye", side}) for side in ("left", "right"))
            if left and right:
                return [left[0], right[0]]
        return []
    for eye in eyes:
        _require_below(nodes, eye, head)
    return eyes


def find_pairs(nodes: Nodes, mapped: dict[str, int]) -> list[tuple[int, int]]:
    """Left and right bones that hang from the trunk, so that no pose of a limb moves them."""
    named = mapped or {nodes.names[x]: x for x in nodes.bones}
    keyed = {tuple(words(name)): node for name, node in reversed(named.items())}
    lefts = {node for key, node in keyed.items() if "left" in key}
    return [
        (node, keyed[other])
        for key, node in keyed.items()
        if node in lefts
        and lefts.isdisjoint(nodes.ancestors[node])
        and (other := tuple("right" if x == "left" else x for x in key)) in keyed
    ]


def _best(nodes: Nodes, candidates: list[int], wanted: set[str]) -> list[int]:
    """Those with these words and the fewest others, leaving out any that hangs from another."""
    worded = {x: set(words(nodes.names[x])) for x in candidates}
    extra = {x: len(own) for x, own in worded.items() if wanted <= own and not own & DECOYS}
    best = [x for x in extra if extra[x] == min(extra.values())]
    return [x for x in best if not set(best) & set(nodes.ancestors[x])]


def _count_torso(nodes: Nodes, chain: list[int], otherwise: int) -> int:
    necks = [at for at, x in enumerate(chain[:-1]) if "neck" in words(nodes.names[x])]
    return necks[0] if necks else otherwise


def _named(nodes: Nodes, name: str) -> int:
    if name not in nodes.names:
        bones = (nodes.names[x] for x in nodes.bones)
        raise InputError(f"there is no bone {name!r}. {valid_choices(name, bones)}")
    return nodes.names.index(name)


def _require_below(nodes: Nodes, child: int, parent: int) -> None:
    if parent not in nodes.ancestors[child]:
        raise InputError(f"{nodes.names[child]} does not hang from {nodes.names[parent]}.")
