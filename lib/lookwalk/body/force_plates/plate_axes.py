"""Bring a file's force plates into its trial's axes and units."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import xarray as xr

from lookwalk._core.rotations import norm
from lookwalk.body.force_plates.plate_repair import repair_plates
from lookwalk.body.io.axes import METRES_PER_UNIT, Axes, axis_name
from lookwalk.body.io.capture import Plates
from lookwalk.errors import InputError, warn

SWING_M_S, STRIDE_PART_S = 0.5, 0.1


def align_plates(trial: xr.Dataset, plates: Plates, axes: Axes, path: Path) -> Plates | None:
    """None if they are never loaded."""
    time_s = trial["time"].to_numpy()
    if plates.time_s[0] > time_s[-1] or plates.time_s[-1] < time_s[0]:
        raise InputError(
            f"{path}: its forces run from {plates.time_s[0]:g} to {plates.time_s[-1]:g} s, but the "
            f"markers from {time_s[0]:g} to {time_s[-1]:g} s. Are they of the same trial?"
        )
    turned = {
        name: getattr(plates, name) @ axes.file_to_world.T for name in ("force", "point", "torque")
    }
    plates = replace(plates, **turned)
    pushes = np.nan_to_num(plates.force)
    total, is_loaded = pushes.sum(axis=(0, 1)), norm(pushes) > max(50, norm(pushes).max() / 2)
    if not is_loaded.any():
        warn(f"{path.name}: its force plates never carry 50 N, and are left out.")
        return None
    if abs(total[2]) < 0.7 * norm(total):
        raise InputError(
            f"{path}: the forces point along {axis_name(total @ axes.file_to_world)}, but the "
            f"markers' up axis is {trial.up}. Export both in the same axes."
        )
    # Some systems store the foot's force on the plate. OpenSim's points are metres as a rule,
    # whatever the markers' unit, and must lie where the markers are.
    distances = norm(plates.point[is_loaded])
    distances = distances[distances > 0]
    sign, reach = np.sign(total[2]), np.median(distances) if distances.size else 0.0
    room = np.nanmax(norm(trial["markers"].to_numpy())) + 1
    scale = next((size for size in (1.0, METRES_PER_UNIT[axes.unit]) if reach * size < room), 0.001)
    plates = Plates(
        plates.time_s, sign * plates.force, scale * plates.point, sign * scale * plates.torque
    )
    return repair_plates(plates, _is_stepping(trial, plates.time_s), path.name)


def _is_stepping(trial: xr.Dataset, clock: np.ndarray) -> np.ndarray:
    """Whether a toe swings, at each of the plates' samples."""
    time_s = trial["time"].to_numpy()
    is_toe = trial["member"].sel(landmark=["left_toe", "right_toe"]).any("landmark").to_numpy()
    toes = trial["markers"].to_numpy()[:, is_toe]
    before, after = (
        np.searchsorted(time_s, clock + sign * STRIDE_PART_S / 2).clip(max=len(time_s) - 1)
        for sign in (-1, 1)
    )
    travel = np.nan_to_num(norm(toes[after] - toes[before])).max(axis=1)
    return travel > SWING_M_S * STRIDE_PART_S
