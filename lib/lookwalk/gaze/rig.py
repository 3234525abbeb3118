"""The chain of bones that turns to look, and where its eyes are."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import xarray as xr

from lookwalk._core.rotations import X, Y, Z
from lookwalk.errors import InputError
from lookwalk.gaze.settings import Turning

if TYPE_CHECKING:
    from lookwalk.gaze.rig_files import Binding

EYE_SEPARATION_M = 0.063  # Dodgson 2004
# In body heights. The first is from Drillis and Contini 1966, and the second is ours.
EYE_HEIGHT, EYE_FORWARD = 0.936, 0.05
CHAIN = ("spine", "chest", "upper_chest", "neck", "head")


@dataclass(frozen=True, eq=False, kw_only=True)
class Rig:
    """Bones from the lowest to the head, at rest, in metres with X forward and Z up.

    The first `spine_bones` are the torso's, and those between them and the head the neck's.
    `eyes` are the left and the right. If they cannot turn, the head aims from between them.
    """

    bones: tuple[str, ...]
    joints: np.ndarray
    spine_bones: int
    eyes: np.ndarray
    has_eyes: bool = True
    binding: "Binding | None" = field(default=None, repr=False)

    def __post_init__(self) -> None:
        for name, shape in (("joints", (len(self.bones), 3)), ("eyes", (2, 3))):
            value = np.array(getattr(self, name), float)
            if value.shape != shape or not np.isfinite(value).all():
                raise InputError(f"A rig's {name} must be finite numbers, of shape {shape}.")
            object.__setattr__(self, name, value)
        if not 0 <= self.spine_bones < len(self.bones):
            raise InputError("A rig's last bone is its head, so it is none of its spine_bones.")
        if self.has_eyes and self.eyes[0, 1] <= self.eyes[1, 1]:
            raise InputError("A rig's first eye is the left one, so its y must be the greater.")


def build_rig(skeleton: xr.Dataset) -> Rig:
    """The five bones from spine to head of a skeleton of `body.build_skeleton`, with eyes."""
    joints = skeleton["offset"].sel(segment=["pelvis", *CHAIN]).to_numpy().cumsum(axis=0)[1:]
    middle = skeleton.height_m * (EYE_FORWARD * X + EYE_HEIGHT * Z)
    eyes = middle + np.outer([0.5, -0.5], EYE_SEPARATION_M * Y)
    return Rig(bones=CHAIN, joints=joints, spine_bones=3, eyes=eyes)


def chain_arrays(rig: Rig, turning: Turning) -> tuple[Any, ...]:
    """For compiled code: each bone's reach, the shares of a turn up to it, and the eyes' gap.

    A bone reaches to the next joint, and the head to between the eyes. The first shares are of
    the neck's turn, in which the top of the spine takes part, and the second of the torso's.
    """
    count, spine = len(rig.bones), rig.spine_bones
    neck, torso = np.zeros(count), np.zeros(count)
    neck[spine:-1] = turning.neck_weight / max(count - 1 - spine, 1)
    neck[max(spine - 1, 0) : spine], neck[-1] = turning.spine_weight, turning.head_weight
    torso[:spine] = 1 / max(spine, 1)
    reach = np.diff(np.vstack([rig.joints, rig.eyes.mean(axis=0)]), axis=0)
    half_gap = tuple(((rig.eyes[0] - rig.eyes[1]) / 2).tolist())
    return reach, neck.cumsum() / neck.sum(), torso.cumsum(), half_gap, spine, rig.has_eyes
