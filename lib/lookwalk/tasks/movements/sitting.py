"""The seated pose."""

import numpy as np

from lookwalk._core.rotations import X, Y, Z, from_axis_angle, multiply, rotate
from lookwalk.body import SIDES
from lookwalk.tasks.people import SEAT_HEIGHT_M
from lookwalk.tasks.pose import TRUNK, Posture, upright

# The hips are this far behind the route's point, and over the axle.
BEHIND_M = 0.25


def seated(points: np.ndarray, heading: np.ndarray, pitch: np.ndarray, lean: np.ndarray) -> Posture:
    """By frame, in a chair that is pitched up and with a trunk that leans forward."""
    chair = multiply(from_axis_angle(Z, heading), from_axis_angle(Y, -pitch))
    turns = {"pelvis": multiply(chair, from_axis_angle(Y, lean / 3))}
    turns |= dict.fromkeys(TRUNK[1:4], from_axis_angle(Y, 2 * lean / 9))
    turns |= dict.fromkeys(TRUNK[4:], from_axis_angle(Y, -lean / 3))
    for side in SIDES:
        turns[f"{side}_thigh"] = from_axis_angle(Y, -np.radians(95) - lean / 3)
        turns[f"{side}_shank"] = from_axis_angle(Y, np.radians(95) + 0 * lean)
    root = points + rotate(chair, SEAT_HEIGHT_M * Z - BEHIND_M * X)
    return upright(np.arange(len(heading)), root).turned(turns)
