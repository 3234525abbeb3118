"""Gaits of the arms and hands: swing, reach, grab, press, and move a door."""

from dataclasses import replace

import numpy as np
import xarray as xr

from lookwalk._core.rotations import X, Y, dot, from_axis_angle, multiply, rotate, unit
from lookwalk._core.signals import gaussian_smooth, minimum_jerk
from lookwalk.body import SIDE_SIGN, SIDES
from lookwalk.place import Door
from lookwalk.tasks.limb_ik import bones, place_hand
from lookwalk.tasks.movements.standing import blend
from lookwalk.tasks.pose import Gait, Posture, arm

# In degrees, for a lead of one leg's length; and what shoulder and elbow keep while walking.
SHOULDER_SWING, ELBOW_SWING, ARMS_OUT, ELBOWS_BENT = 20.0, 14.0, 6.0, 20.0
DOOR_BY_HAND_RAD, DOOR_OPEN_RAD = np.radians([12, 90])
GRAB_S, PRESS_S, DOOR_S, COAST_S = 0.3, 0.8, 1.2, 1.2


def swing_arms(skeleton: xr.Dataset) -> Gait:
    """Each arm swings with the opposite leg."""

    def move(posture: Posture) -> Posture:
        time_s, turns = posture.time_s, {}
        left, right = (posture.world(skeleton, f"{side}_foot")[0] for side in SIDES)
        ahead = rotate(posture.world(skeleton, "upper_chest")[1], X)
        moving = minimum_jerk(time_s / 0.8) * minimum_jerk((time_s[-1] - time_s) / 0.8)
        lead = gaussian_smooth(dot(left - right, unit(ahead * [1, 1, 0])), 0.07, step_s=time_s[1])
        lead *= moving / sum(bones(skeleton, "left_thigh", "left_shank"))
        for side, sign in SIDE_SIGN.items():
            shoulder = from_axis_angle(Y, np.radians(SHOULDER_SWING * sign * lead + 3 * moving))
            turns[f"{side}_upper_arm"] = multiply(
                shoulder, from_axis_angle(X, np.radians(ARMS_OUT * sign * moving))
            )
            turns[f"{side}_forearm"] = from_axis_angle(
                Y, np.radians(ELBOW_SWING * sign * lead - ELBOWS_BENT * moving)
            )
        return posture.turned(turns)

    return Gait("swing_arms", (*arm("left"), *arm("right")), 0, move)


def hang(skeleton: xr.Dataset, side: str) -> Gait:
    """Let an arm hang down from a trunk that leans."""

    def move(posture: Posture) -> Posture:
        rise = rotate(posture.world(skeleton, "upper_chest")[1], X)[:, 2]
        return posture.turned({f"{side}_upper_arm": from_axis_angle(Y, np.arcsin(rise))})

    return Gait("hang", arm(side), 0, move)


def reach(skeleton: xr.Dataset, side: str, target: np.ndarray, duration_s: float) -> Gait:
    """Bring a hand to a place. Joints glide there: a straight path would snap a straight arm."""

    def move(posture: Posture) -> Posture:
        there = place_hand(skeleton, posture.at(np.array([-1]), np.zeros(1)), side, target)
        return blend(posture, there, minimum_jerk(posture.time_s / duration_s))

    return Gait("reach", arm(side), duration_s, move)


def grab(side: str, closed: float = 1.0) -> Gait:
    """Close the fingers, or with 0 open them."""

    def move(posture: Posture) -> Posture:
        share = minimum_jerk(posture.time_s / GRAB_S)[:, None]
        return replace(posture, grip=posture.grip + share * (closed - posture.grip))

    return Gait("grab", (f"{side}_fingers",), GRAB_S, move)


def _effort(time_s: np.ndarray, duration_s: float) -> np.ndarray:
    return (minimum_jerk(time_s / 0.25) * minimum_jerk((duration_s - time_s) / 0.25))[:, None, None]


def press(side: str, target: np.ndarray, normal: np.ndarray, force_n: float) -> Gait:
    """Push against something fixed. A negative force pulls."""

    def move(posture: Posture) -> Posture:
        force = _effort(posture.time_s, PRESS_S) * force_n * normal
        return replace(posture, hand_force=posture.hand_force + force)

    return Gait("press", arm(side), PRESS_S, move, touches=((f"{side}_hand", target, normal),))


def move_door(skeleton: xr.Dataset, side: str, name: str, door: Door, face: float) -> Gait:
    """Follow the handle as the door starts to open, against its force."""

    def move(posture: Posture) -> Posture:
        angle = DOOR_BY_HAND_RAD * minimum_jerk(posture.time_s / DOOR_S)
        force = -door.force_n * _effort(posture.time_s, DOOR_S) * door.axes(angle)[1][:, None]
        posture = place_hand(skeleton, posture, side, door.handle(angle, face))
        return replace(posture, hand_force=posture.hand_force + force, doors_rad={name: angle})

    touch = f"{side}_hand", door.handle(0.0, face), face * door.swing
    return Gait("move_door", arm(side), DOOR_S, move, touches=(touch,))


def let_door_swing(name: str) -> Gait:
    def move(posture: Posture) -> Posture:
        angle = DOOR_BY_HAND_RAD + (DOOR_OPEN_RAD - DOOR_BY_HAND_RAD) * minimum_jerk(
            posture.time_s / COAST_S
        )
        return replace(posture, doors_rad={name: angle})

    return Gait("let_door_swing", (), COAST_S, move)
