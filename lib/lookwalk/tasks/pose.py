"""Frames in joint space, and the gaits that fill them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import xarray as xr

from lookwalk._core import rotations
from lookwalk.body import PARENTS, ROTATION_DIMS, SEGMENT_INDEX, SEGMENTS, SIDES, propagate

FINGERS = tuple(f"{side}_fingers" for side in SIDES)
TRUNK = SEGMENTS[:6]
LEGS = tuple(f"{side}_{part}" for side in SIDES for part in ("thigh", "shank", "foot", "toes"))


def arm(side: str) -> tuple[str, ...]:
    return tuple(f"{side}_{part}" for part in ("clavicle", "upper_arm", "forearm", "hand"))


@dataclass(frozen=True, eq=False)
class Posture:
    """Arrays by frame. A segment's rotation is in its parent's frame."""

    time_s: np.ndarray
    root: np.ndarray
    rotation: np.ndarray
    grip: np.ndarray  # for each hand, from 0 (open) to 1 (closed)
    hand_force: np.ndarray
    doors_rad: dict[str, np.ndarray] = field(default_factory=dict)

    def turned(self, turns: dict[str, np.ndarray]) -> Self:
        """A copy with these segments' quaternions, constant or by frame."""
        rotation = self.rotation.copy()
        for segment, turn in turns.items():
            rotation[:, SEGMENT_INDEX[segment]] = turn
        return replace(self, rotation=rotation)

    def at(self, frames: np.ndarray, time_s: np.ndarray) -> "Posture":
        hands = self.grip[frames], self.hand_force[frames]
        doors = {name: angle[frames] for name, angle in self.doors_rad.items()}
        return Posture(time_s, self.root[frames], self.rotation[frames], *hands, doors)

    def motion(self, skeleton: xr.Dataset) -> xr.Dataset:
        state = {
            "root_position": (("time", "space"), self.root),
            "joint_rotation": (ROTATION_DIMS, self.rotation),
        }
        return propagate(
            skeleton, xr.Dataset(state, {"time": self.time_s, "segment": list(SEGMENTS)})
        )

    def world(self, skeleton: xr.Dataset, segment: str) -> tuple[np.ndarray, np.ndarray]:
        """A segment's origin and rotation in the world."""
        link = SEGMENT_INDEX[segment]
        if PARENTS[link] < 0:
            return self.root, self.rotation[:, link]
        origin, turn = self.world(skeleton, SEGMENTS[PARENTS[link]])
        origin = origin + rotations.rotate(turn, skeleton["offset"].to_numpy()[link])
        return origin, rotations.multiply(turn, self.rotation[:, link])


def upright(time_s: np.ndarray, root: np.ndarray) -> Posture:
    count = len(time_s)
    rotation = np.tile(rotations.IDENTITY, (count, len(SEGMENTS), 1))
    return Posture(time_s, root, rotation, np.zeros((count, 2)), np.zeros((count, 2, 3)))


@dataclass(frozen=True, eq=False)
class Footprint:
    side: str
    point: np.ndarray  # the ground under the ankle
    normal: np.ndarray
    heading_rad: float

    @property
    def rotation(self) -> np.ndarray:
        left = np.array([-np.sin(self.heading_rad), np.cos(self.heading_rad), 0])
        return rotations.from_axes(left=left, up=self.normal)


@dataclass(frozen=True, eq=False)
class Gait:
    """A movement of some segments, which starts and ends at rest.

    `move` gets the frames of its phase, timed from 0, with what earlier gaits of that phase did.
    Of what it returns, only `segments` are kept. A footfall is a lift-off, a landing and a
    footprint. A touch is a hand or an aid, with its point and normal.
    """

    name: str
    segments: tuple[str, ...]
    duration_s: float
    move: Callable[[Posture], Posture]
    footfalls: tuple[tuple[float, float, Footprint], ...] = ()
    touches: tuple[tuple[str, np.ndarray, np.ndarray], ...] = ()
