"""Knee contact force, from nine muscles in the sagittal plane that share the net moments."""

from functools import cache

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk._core.bundled import bundled
from lookwalk.body.anatomy import SIDES
from lookwalk.body.motion import array
from lookwalk.errors import InputError, require_range

LEG_JOINTS = ("hip", "knee", "ankle")
MODEL_HEIGHT_M = 1.80
# The patellar ligament's angle to the tibia at these knee flexions (van Eijden 1985), in degrees.
LIGAMENT_ANGLES = ([0, 20, 40, 60, 80, 100, 120], [20.6, 15.9, 11.6, 5.0, -1.9, -9.7, -17.3])
# Large enough for moments to balance to rounding error.
BALANCE_WEIGHT = 1e5


@cache
def _muscles() -> pd.DataFrame:
    return pd.read_csv(bundled("data", "published", "leg_muscles.csv"), index_col="muscle")


def knee_contact(
    skeleton: xr.Dataset, loads: xr.Dataset, angles: xr.Dataset, *, two_joint_cost: float = 2.0
) -> xr.Dataset:
    """Each knee's `net` force, its `contact` force along the tibia, and each `muscle_force`.

    `loads` comes from `to_anatomical` and `angles` from `joint_angles`. One leg's joints will do.
    The optimiser counts the effort of a muscle that spans two joints `two_joint_cost` times. That
    is the model's one fitted constant, and it is fitted to implant_ps alone.
    """
    require_range("two_joint_cost", two_joint_cost, 0.01, 100)
    table = _muscles()
    present = set(loads["joint"].to_numpy()) & set(angles["joint"].to_numpy())
    sides = [side for side in SIDES if {f"{side}_{joint}" for joint in LEG_JOINTS} <= present]
    if not sides or loads.sizes["time"] != angles.sizes["time"]:
        raise InputError("Loads and angles must cover the same frames of a hip, knee and ankle.")

    def at(data: xr.Dataset, name: str, joint: str) -> np.ndarray:
        return array(data.sel(joint=[f"{side}_{joint}" for side in sides]), name, ["time", "joint"])

    size = skeleton.height_m / MODEL_HEIGHT_M
    arms = table[[f"{joint}_extension_mm" for joint in LEG_JOINTS]].to_numpy().T / 1000 * size
    # No muscle has an upper limit, so only the ratios of strengths matter.
    cost = np.where(np.count_nonzero(arms, axis=0) > 1, two_joint_cost, 1)
    strength = table["strength_n"].to_numpy() / np.sqrt(cost)
    moments = np.stack([at(loads, "extension", joint) for joint in LEG_JOINTS], axis=-1)
    effort = share_moments(arms * strength, moments.reshape(-1, 3))
    force = effort.reshape(*moments.shape[:2], -1) * strength
    flexion = at(angles, "flexion", "knee")
    slants = {
        "along_femur": flexion,
        "along_tibia": 0 * flexion,
        "patellar_ligament": np.interp(flexion, *LIGAMENT_ANGLES),
    }
    pressed = at(loads, "compression", "knee") + sum(
        force[..., (table["pull_on_tibia"] == line).to_numpy()].sum(axis=-1) * np.cos(np.radians(x))
        for line, x in slants.items()
    )
    net = sum(at(loads, x, "knee") ** 2 for x in ("compression", "forward_shear", "outward_shear"))
    return xr.Dataset(
        {
            "net": (("time", "side"), np.sqrt(net), {"units": "N"}),
            "contact": (("time", "side"), np.maximum(pressed, 0), {"units": "N"}),
            "muscle_force": (("time", "side", "muscle"), force, {"units": "N"}),
        },
        {"time": loads["time"], "side": sides, "muscle": table.index.tolist()},
    )


def share_moments(capacity: np.ndarray, moments: np.ndarray) -> np.ndarray:
    """Activations, none negative, that give each row of moments at the least sum of squares.

    While the same muscles are on, the answer is linear in the moments. So one frame is optimised,
    and its formula serves every frame for which it meets the conditions of an optimum.
    """
    from scipy.optimize import nnls

    scale, count = np.abs(capacity).max(), capacity.shape[1]
    capacity, moments = capacity / scale, moments / scale
    stacked = np.vstack([BALANCE_WEIGHT * capacity, np.eye(count)])
    activations, waiting = np.zeros((len(moments), count)), np.flatnonzero(moments.any(axis=1))
    while waiting.size:
        wanted = moments[waiting]
        activations[waiting[0]] = nnls(stacked, np.pad(BALANCE_WEIGHT * wanted[0], (0, count)))[0]
        on = capacity[:, activations[waiting[0]] > 0]
        # Multipliers give activations that are optimal for whatever moments they make.
        tried = np.maximum(wanted @ np.linalg.pinv(on @ on.T) @ capacity, 0)
        is_done = np.abs(tried @ capacity.T - wanted).max(axis=1) <= 1e-9 * np.abs(wanted).max(
            axis=1
        )
        activations[waiting[is_done]] = tried[is_done]
        waiting = waiting[1:][~is_done[1:]]
    return activations
