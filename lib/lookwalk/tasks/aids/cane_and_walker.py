"""Gaits of the arms that lean on a walker or a cane."""

from dataclasses import replace

import numpy as np
import xarray as xr

from lookwalk._core.rotations import X, Z, dot, rotate, unit
from lookwalk._core.signals import gaussian_smooth, minimum_jerk
from lookwalk.body import GRAVITY_M_S2, SIDE_SIGN, SIDES
from lookwalk.tasks.gait import WALKER_AHEAD_HEIGHTS, StandingPlace, heading_axes, walker_load
from lookwalk.tasks.limb_ik import place_hand
from lookwalk.tasks.movements import blend, swing_arms
from lookwalk.tasks.people import Person
from lookwalk.tasks.pose import Gait, Posture, arm

GRIP_HEIGHTS, GRIP_HALF_WIDTH_M = 0.48, 0.23
CANE_HEIGHTS, CANE_AHEAD_HEIGHTS, CANE_LEAD = 0.49, 0.05, 0.3


def walker(skeleton: xr.Dataset, person: Person, stance: StandingPlace) -> Gait:
    """Push a wheeled frame along, and lean on it with a share of the body's weight."""
    height_m, pelvis_m = person.height_m, skeleton["offset"].to_numpy()[0, 2]

    def grips(middle: np.ndarray, ahead: np.ndarray, side: str) -> np.ndarray:
        out = SIDE_SIGN[side] * GRIP_HALF_WIDTH_M * np.cross(Z, ahead)
        return middle + WALKER_AHEAD_HEIGHTS * height_m * ahead + out + GRIP_HEIGHTS * height_m * Z

    def move(posture: Posture) -> Posture:
        time_s, facing = posture.time_s, rotate(posture.rotation[:, 0], X)
        load = walker_load(time_s, time_s[-1])[:, None]
        # The frame rolls evenly, without the body's sway and bounce.
        middle, ahead = (
            x + load * (gaussian_smooth(x, 0.3, step_s=time_s[1]) - x)
            for x in (posture.root, facing)
        )
        for side in SIDES:
            place = grips(middle - pelvis_m * Z, unit(ahead * [1, 1, 0]), side)
            posture = place_hand(skeleton, posture, side, place)
        force = load[:, None] * person.walker_share * person.mass_kg * GRAVITY_M_S2 / 2 * Z
        return replace(posture, hand_force=posture.hand_force + force, grip=1 + 0 * posture.grip)

    ahead = heading_axes(stance.heading_rad)[0]
    touches = [(f"{side}_hand", grips(stance.point, ahead, side), Z) for side in SIDES]
    wheels = "walker", stance.point + WALKER_AHEAD_HEIGHTS * height_m * ahead, Z
    segments = (*arm("left"), *arm("right"), "left_fingers", "right_fingers")
    return Gait("walker", segments, 0, move, touches=(*touches, wheels))


def cane(skeleton: xr.Dataset, person: Person, stance: StandingPlace, walk: Gait) -> Gait:
    """The strong side's hand brings it along with the weak leg, and leans while that leg stands."""
    side, weak = person.strong_side, SIDES[person.strong_side == "left"]
    drop_m = skeleton["offset"].to_numpy()[0, 2] - CANE_HEIGHTS * person.height_m

    def move(posture: Posture) -> Posture:
        time_s, free = posture.time_s, swing_arms(skeleton).move(posture)
        ahead = unit(rotate(posture.rotation[:, 0], X) * [1, 1, 0])
        lead = dot(posture.world(skeleton, f"{weak}_foot")[0] - posture.root, ahead)
        along = CANE_AHEAD_HEIGHTS * person.height_m + CANE_LEAD * gaussian_smooth(
            lead, 0.1, step_s=time_s[1]
        )
        out = SIDE_SIGN[side] * GRIP_HALF_WIDTH_M * np.cross(Z, ahead)
        held = place_hand(
            skeleton, free, side, posture.root + along[:, None] * ahead + out - drop_m * Z
        )
        posture = blend(
            free, held, minimum_jerk(time_s / 0.5) * minimum_jerk((time_s[-1] - time_s) / 0.5)
        )
        load = np.zeros(len(time_s))
        for leave_s, land_s, mark in walk.footfalls:
            if mark.side == side:
                load += minimum_jerk((time_s - leave_s) / 0.2 + 1) * minimum_jerk(
                    (land_s - time_s) / 0.2 + 1
                )
        force = np.minimum(load, 1) * person.cane_share * person.mass_kg * GRAVITY_M_S2
        hand = np.equal(SIDES, side)
        force = force[:, None, None] * hand[:, None] * Z
        return replace(
            posture, hand_force=posture.hand_force + force, grip=np.maximum(posture.grip, hand)
        )

    segments = (*arm("left"), *arm("right"), f"{side}_fingers")
    return Gait("cane", segments, 0, move, touches=(("cane", stance.point, Z),))
