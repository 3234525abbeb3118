"""Make a rig of a character's file, and bake a simulated gaze back into a copy of it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from lookwalk._core import rotations
from lookwalk._io import user_path
from lookwalk.character import bake_animation, load_character
from lookwalk.errors import InputError
from lookwalk.gaze.rig import Rig


def load_rig(
    file: str | Path, *, bones: Sequence[str] = (), eyes: Sequence[str] = (), facing: str = ""
) -> Rig:
    """Load the rig of a character, whose rest pose is taken to look straight ahead.

    Parameters
    ----------
    file
        A glTF, GLB or VRM file.
    bones
        The names of the bones from spine to head. By default they come from the VRM map, or else
        from common names.
    eyes
        The names of the left and the right eye bone. By default they are found in the same way.
    facing
        The file's axis that the character faces, such as "-z". By default it is judged from left
        and right bones.

    Returns
    -------
    Rig
        In the file's units, with X forward, Y left and Z up.

    Raises
    ------
    InputError
        If the file is damaged, or if its head cannot be found. The message then lists its bones.

    Examples
    --------
    >>> import json, tempfile
    >>> nodes = [
    ...     {"name": "Spine", "translation": [0, 1.1, 0], "children": [1]},
    ...     {"name": "Neck", "translation": [0, 0.4, 0], "children": [2]},
    ...     {"name": "Head", "translation": [0, 0.1, 0]},
    ... ]
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     file = Path(folder, "stick.gltf")
    ...     _ = file.write_text(json.dumps({"asset": {"version": "2.0"}, "nodes": nodes}))
    ...     load_rig(file).bones
    ('Spine', 'Neck', 'Head')
    """
    character = load_character(user_path(file, Path.cwd()), bones=bones, eyes=eyes, facing=facing)
    nodes = character.chain.nodes
    to_body_axes = character.facing.axes.T
    try:
        return Rig(
            bones=tuple(character.tree.names[node] for node in nodes),
            joints=character.tree.world[nodes, :3, 3] @ to_body_axes,
            spine_bones=character.chain.torso_count,
            eyes=character.eye_positions @ to_body_axes,
            has_eyes=bool(character.eyes),
            character=character,
        )
    except InputError as error:
        raise InputError(f"{character.path}: {error}") from None


def describe_rig(rig: Rig) -> dict[str, Any]:
    """Say what was understood of a rig's file, as `lookwalk inspect` shows it.

    Parameters
    ----------
    rig
        From `load_rig`.

    Returns
    -------
    dict
        `chain`, `torso` and `eyes` list bones' names, and `lid_morphs` counts the morph targets
        that blink. `looks_from`, `forward` and `up` are in the file's axes and units. `chain_from`
        and `facing_from` say how those two were found.

    Examples
    --------
    ::

        from lookwalk import gaze
        gaze.describe_rig(gaze.load_rig("avatar.glb"))["forward"]
    """
    character = rig.character
    if character is None:
        raise InputError("This rig has no file. Make one with load_rig.")
    forward, _, up = character.facing.axes
    return {
        "chain": list(rig.bones),
        "chain_from": character.chain.source.value,
        "torso": list(rig.bones[: rig.spine_bones]),
        "eyes": [character.tree.names[eye] for eye in character.eyes],
        "lid_morphs": sum(map(len, character.blink_morphs.values())),
        "looks_from": _rounded(rig.eyes.mean(axis=0) @ character.facing.axes),
        "forward": _rounded(forward),
        "up": _rounded(up),
        "facing_from": character.facing.source.value,
    }


def _rounded(vector: np.ndarray) -> list[float]:
    """A vector to three decimals. Adding zero turns -0.0 into 0.0."""
    return (vector.round(3) + 0.0).tolist()


def bake_gaze(rig: Rig, looks: xr.Dataset, file: str | Path, *, name: str = "gaze") -> str:
    """Write a simulated gaze into a copy of a rig's file, as one more animation.

    Parameters
    ----------
    rig
        From `load_rig`.
    looks
        One agent's gaze, from `simulate_gaze` with this rig.
    file
        The copy, which has the format of the rig's file.
    name
        The animation's name. One that is taken gets a number, as in "gaze_2".

    Returns
    -------
    str
        The name that the animation got.

    Raises
    ------
    InputError
        If the rig has no file, the gaze is a crowd's or another rig's, or the copy would overwrite
        the rig.

    Examples
    --------
    ::

        from lookwalk import gaze
        rig = gaze.load_rig("avatar.glb")
        targets = gaze.sample_targets(gaze.read_targets("targets.csv", rig))
        gaze.bake_gaze(rig, gaze.simulate_gaze(rig, targets), "baked.glb")
    """
    character = rig.character
    if character is None:
        raise InputError("Only a rig from load_rig has a file to bake into.")
    if "agent" in looks.dims or tuple(looks["bone"].values) != rig.bones:
        raise InputError("looks must be of one agent with this rig.")

    in_world = looks["rotation"].transpose("bone", "time", "quaternion").values
    in_parent = rotations.multiply(rotations.invert(in_world[:-1]), in_world[1:])
    joint_rotations = dict(zip(character.chain.nodes, [in_world[0], *in_parent], strict=True))
    if character.eyes:
        in_head = looks["eye_rotation"].transpose("eye", "time", "quaternion").values
        joint_rotations.update(zip(character.eyes, in_head, strict=True))
    time_s = looks["time"].values
    return bake_animation(
        character,
        user_path(file, Path.cwd()),
        name=name,
        time_s=time_s - time_s[0],
        joint_rotations=joint_rotations,
        lid_closure=looks["lid"].values,
    )
