"""Two-bone inverse kinematics, and the ranges that joints must stay in."""

import numpy as np
import xarray as xr

from lookwalk._core import rotations
from lookwalk._core.least_squares import smooth_hinge
from lookwalk._core.rotations import Y, Z, from_axis_angle, invert, multiply, norm, rotate
from lookwalk.body import SEGMENT_INDEX, SIDE_SIGN
from lookwalk.tasks.pose import Posture

ELBOW_OUT = np.radians(20)


def bones(skeleton: xr.Dataset, *segments: str) -> list[float]:
    return [float(norm(skeleton["tip"].to_numpy()[SEGMENT_INDEX[name]])) for name in segments]


def span(lengths: list[float], bend_rad: np.ndarray | float) -> np.ndarray:
    upper, lower = lengths
    return np.sqrt(upper**2 + lower**2 + 2 * upper * lower * np.cos(bend_rad))


def _bend(lengths: list[float], length: np.ndarray, softness_m: float) -> np.ndarray:
    """The angle that makes two bones span a length. With softness, it never quite locks."""
    upper, lower = lengths
    if softness_m:
        length = upper + lower - smooth_hinge(upper + lower - length, softness_m)
    return np.arccos(np.clip((length**2 - upper**2 - lower**2) / (2 * upper * lower), -1, 1))


def _two_bones(
    line: np.ndarray, left: np.ndarray, lengths: list[float], way: float, softness_m: float
) -> tuple[np.ndarray, np.ndarray]:
    """The upper bone's rotation in the world, and the lower one's on it, to span a line."""
    angle = _bend(lengths, norm(line), softness_m)
    lead = np.arctan2(lengths[1] * np.sin(angle), lengths[0] + lengths[1] * np.cos(angle))
    straight = rotations.from_axes(left=left, up=-line)
    return multiply(straight, from_axis_angle(Y, -way * lead)), from_axis_angle(Y, way * angle)


def place_foot(
    skeleton: xr.Dataset,
    posture: Posture,
    side: str,
    ankle: np.ndarray,
    foot: np.ndarray,
) -> Posture:
    """Put an ankle at a place and turn its foot. The knee points between toes and pelvis."""
    thigh, shank = f"{side}_thigh", f"{side}_shank"
    hip, pelvis = posture.world(skeleton, thigh)[0], posture.rotation[:, 0]
    left = 0.7 * rotate(foot, Y) + 0.3 * rotate(pelvis, Y)
    upper, knee = _two_bones(ankle - hip, left, bones(skeleton, thigh, shank), 1, 0)
    turns = {thigh: multiply(invert(pelvis), upper), shank: knee}
    return posture.turned(turns | {f"{side}_foot": multiply(invert(multiply(upper, knee)), foot)})


def arm_lengths(skeleton: xr.Dataset) -> list[float]:
    """The hand continues the forearm, as far as the knuckles that close round a handle."""
    upper, forearm, hand = bones(skeleton, "left_upper_arm", "left_forearm", "left_hand")
    return [upper, forearm + hand]


def place_hand(skeleton: xr.Dataset, posture: Posture, side: str, target: np.ndarray) -> Posture:
    """Put a hand's knuckles at a place, with the elbow down and a little out."""
    shoulder = posture.world(skeleton, f"{side}_upper_arm")[0]
    collar, line = posture.world(skeleton, f"{side}_clavicle")[1], target - shoulder
    left = rotate(
        from_axis_angle(rotations.unit(line), SIDE_SIGN[side] * ELBOW_OUT), rotate(collar, Y)
    )
    upper, elbow = _two_bones(line, left, arm_lengths(skeleton), -1, 0.001)
    turns = {f"{side}_upper_arm": multiply(invert(collar), upper), f"{side}_forearm": elbow}
    return posture.turned(turns | {f"{side}_hand": rotations.IDENTITY})


def knuckles(skeleton: xr.Dataset, posture: Posture, side: str) -> np.ndarray:
    wrist, turn = posture.world(skeleton, f"{side}_hand")
    return wrist - rotate(turn, bones(skeleton, f"{side}_hand")[0] * Z)
