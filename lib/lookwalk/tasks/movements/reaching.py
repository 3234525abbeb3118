"""Movements of one arm and hand: reaching, gripping, pressing, and opening a door."""

from dataclasses import replace

import numpy as np
import xarray as xr

from lookwalk._core.signals import minimum_jerk
from lookwalk.place import Door
from lookwalk.tasks.limb_ik import place_hand
from lookwalk.tasks.movements.postures import blend
from lookwalk.tasks.pose import Gait, Posture, Touch, arm, fade_in_out

GRAB_S = 0.3
PRESS_S = 0.8
# A hand's force builds up and dies away over this time.
FORCE_RAMP_S = 0.25
# The hand opens a door this far, in this time.
DOOR_BY_HAND_RAD = np.radians(12)
DOOR_BY_HAND_S = 1.2
# The door then swings by itself to this angle, in this time.
DOOR_OPEN_RAD = np.radians(90)
DOOR_SWING_S = 1.2


def reach(skeleton: xr.Dataset, side: str, target: np.ndarray, duration_s: float) -> Gait:
    """Bring a hand to a place.

    The joints follow a minimum-jerk curve, since a straight path of the hand would snap a straight
    elbow.

    Parameters
    ----------
    skeleton
        The body.
    side
        "left" or "right".
    target
        Where the knuckles are to be, in metres, shape (3,).
    duration_s
        The time to take.

    Returns
    -------
    Gait
        A movement of that arm. It allows for where a stoop in the same phase takes the shoulder.
    """

    def move(posture: Posture) -> Posture:
        last_frame = posture.at(np.array([-1]), time_s=np.zeros(1))
        reached = place_hand(skeleton, last_frame, side, target)
        return blend(posture, reached, minimum_jerk(posture.time_s / duration_s))

    return Gait("reach", arm(side), duration_s, move)


def grab(side: str, closed: float = 1.0) -> Gait:
    """Close or open a hand.

    Parameters
    ----------
    side
        "left" or "right".
    closed
        The grip to end in, from 0 (open) to 1 (closed).

    Returns
    -------
    Gait
        A movement of that hand's fingers.
    """

    def move(posture: Posture) -> Posture:
        progress = minimum_jerk(posture.time_s / GRAB_S)[:, None]
        return replace(posture, grip=posture.grip + progress * (closed - posture.grip))

    return Gait("grab", (f"{side}_fingers",), GRAB_S, move)


def press(side: str, target: np.ndarray, normal: np.ndarray, force_n: float) -> Gait:
    """Push against something fixed, which the hand already touches.

    Parameters
    ----------
    side
        "left" or "right".
    target
        The point that is pushed, in metres, shape (3,).
    normal
        The unit vector out of its surface, along which it pushes back, shape (3,).
    force_n
        How hard to push. A negative force pulls.

    Returns
    -------
    Gait
        It holds that arm still, with the reaction on its hand.
    """

    def move(posture: Posture) -> Posture:
        effort = fade_in_out(posture.time_s, PRESS_S, FORCE_RAMP_S)
        # This goes on both hands, but only the hand among the gait's segments keeps it.
        reaction_n = effort[:, None, None] * force_n * normal
        return replace(posture, hand_force=posture.hand_force + reaction_n)

    touch = Touch(f"{side}_hand", target, normal)
    return Gait("press", arm(side), PRESS_S, move, touches=(touch,))


def move_door(skeleton: xr.Dataset, side: str, name: str, door: Door, face: float) -> Gait:
    """Start to open a door, following its handle against its resistance.

    Parameters
    ----------
    skeleton
        The body.
    side
        The hand that is on the handle: "left" or "right".
    name
        The door's name in the scene.
    door
        The door.
    face
        +1 to pull from the side that it swings towards, or -1 to push from the other.

    Returns
    -------
    Gait
        A movement of that arm and of the door.
    """

    def move(posture: Posture) -> Posture:
        angle_rad = DOOR_BY_HAND_RAD * minimum_jerk(posture.time_s / DOOR_BY_HAND_S)
        _, opening_direction = door.axes(angle_rad)
        effort = fade_in_out(posture.time_s, DOOR_BY_HAND_S, FORCE_RAMP_S)
        reaction_n = -door.force_n * effort[:, None, None] * opening_direction[:, None]
        posture = place_hand(skeleton, posture, side, door.handle(angle_rad, face))
        return replace(
            posture, hand_force=posture.hand_force + reaction_n, doors_rad={name: angle_rad}
        )

    touch = Touch(f"{side}_hand", door.handle(0.0, face), face * door.swing)
    return Gait("move_door", arm(side), DOOR_BY_HAND_S, move, touches=(touch,))


def let_door_swing(name: str) -> Gait:
    """Let a door swing fully open from where the hand has left it.

    Parameters
    ----------
    name
        The door's name in the scene.

    Returns
    -------
    Gait
        A movement of the door alone.
    """

    def move(posture: Posture) -> Posture:
        progress = minimum_jerk(posture.time_s / DOOR_SWING_S)
        angle_rad = DOOR_BY_HAND_RAD + (DOOR_OPEN_RAD - DOOR_BY_HAND_RAD) * progress
        return replace(posture, doors_rad={name: angle_rad})

    return Gait("let_door_swing", (), DOOR_SWING_S, move)
