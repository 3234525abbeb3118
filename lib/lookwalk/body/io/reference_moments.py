"""Another program's joint moments, to compare with: their signs, and where they are empty.

Nothing here looks at the moments that lookwalk computes, since a reference that was chosen or
trimmed to agree with them would prove nothing.
"""

from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk._core.rotations import norm
from lookwalk._core.signals import interpolate, true_runs
from lookwalk.body.anatomy import GRAVITY_M_S2, LEG_JOINTS, SIDES
from lookwalk.body.force_plates.plate_signals import (
    CONTACT_THRESHOLD_N,
    MIN_CONTACT_PEAK_N,
    plates_of,
)
from lookwalk.body.io.opensim import read_storage
from lookwalk.body.io.plate_axes import toe_trajectories
from lookwalk.errors import InputError, listing, require_choice, warn

# For each joint: OpenSim's names for its coordinate, and the sign that makes extension positive.
# That of knee_angle depends on the model.
COORDINATES: dict[str, dict[str, int | None]] = {
    "hip": {"hip_flexion": -1},
    "knee": {"knee_flexion": -1, "knee_extension": 1, "knee_angle": None},
    "ankle": {"ankle_angle": -1},
}
KNEE_SIGNS = {"flexion": -1, "extension": 1}
# No computed moment is exactly zero for this many frames in a row.
MIN_ZERO_FILL_FRAMES = 3
# A loaded ankle's moment over the foot's load is a lever of some centimetres. If it stays under
# this one, the moment is that of a free foot: the other program gave this foot no force.
MAX_FREE_FOOT_LEVER_M = 0.006
LEVER_QUANTILE = 0.9
MIN_STANCE_S = 0.1
# The end of swing, in seconds before initial contact, and the least moment in it that has a sign.
TERMINAL_SWING_S = (0.12, 0.04)
MIN_SWING_MOMENT_NM_KG = 0.05


def opensim_reference(trial: xr.Dataset, path: Path, knee_positive: str) -> xr.Dataset:
    """Add the legs' extension moments from a result of OpenSim's inverse dynamics.

    Parameters
    ----------
    trial
        With its plates, if it has any.
    path
        An STO file, with columns such as knee_angle_r_moment.
    knee_positive
        Whether "flexion" or "extension" makes the model's knee_angle positive. If empty, that is
        worked out. If it cannot be, the knees' moments are NaN, with a warning.

    Returns
    -------
    xarray.Dataset
        The trial, with `reference` in N m. That is NaN wherever the file has no valid moment.

    Raises
    ------
    InputError
        If the file has no moment of a leg, or no time in common with the trial.
    """
    require_choice("knee_positive", knee_positive, ["", *KNEE_SIGNS])
    table = read_storage(path)
    time_s = trial["time"].to_numpy()
    curves, unsigned_knees = {}, []
    for side in SIDES:
        for joint, signs in COORDINATES.items():
            for coordinate, sign in signs.items():
                column = f"{coordinate}_{side[0]}_moment"
                if column in table:
                    curves[f"{side}_{joint}"] = (sign or 1) * _resampled(table[column], time_s)
                    unsigned_knees += [] if sign else [f"{side}_{joint}"]
    if not curves:
        raise InputError(
            f"{path}: no column is named like knee_angle_r_moment. It has {listing(table.columns)}."
        )
    if table.index[0] > time_s[-1] or table.index[-1] < time_s[0]:
        raise InputError(
            f"{path}: its moments run from {table.index[0]:g} to {table.index[-1]:g} s, but the "
            f"markers from {time_s[0]:g} to {time_s[-1]:g} s. Are they of the same trial?"
        )

    loads_n = _vertical_loads(trial)
    if unsigned_knees:
        stated = KNEE_SIGNS.get(knee_positive)
        knee_sign = stated or _knee_sign(table, curves, loads_n, time_s, path)
        curves |= {knee: knee_sign * curves[knee] for knee in unsigned_knees}
    is_empty = _lacks_ground_force(curves, loads_n, time_s)
    return _with_reference(trial, curves, is_empty, source="OpenSim", units="N m")


def vicon_reference(trial: xr.Dataset, curves: dict[str, np.ndarray]) -> xr.Dataset:
    """Add Plug-in-Gait's extension moments.

    Parameters
    ----------
    trial
        With its plates, if it has any.
    curves
        In N m/kg at the trial's frames, by joint, such as left_knee.

    Returns
    -------
    xarray.Dataset
        The trial, with `reference` in N m/kg. That is NaN wherever the file has no valid moment,
        and so are the moments and powers among its `model_outputs`.
    """
    loads_n = _vertical_loads(trial)
    mass_kg = trial.attrs.get("mass_kg") or _typical_load_kg(loads_n)
    in_nm = {joint: mass_kg * curve for joint, curve in curves.items()}
    is_empty = _lacks_ground_force(in_nm, loads_n, trial["time"].to_numpy())
    if "model_outputs" in trial:
        outputs = trial["model_outputs"]
        is_kinetic = outputs["quantity"].str.endswith("_per_kg")
        is_invalid = xr.DataArray(is_empty, dims=("time", "side")) & is_kinetic
        trial = trial.assign(model_outputs=outputs.where(~is_invalid))
    return _with_reference(trial, curves, is_empty, source="Vicon", units="N m kg-1")


def _resampled(column: pd.Series, time_s: np.ndarray) -> np.ndarray:
    """A column at the trial's frames; NaN outside its own time, and where zeros fill it."""
    values = _without_zero_fill(column.to_numpy())
    return np.interp(time_s, column.index, values, left=np.nan, right=np.nan)


def _without_zero_fill(curve: np.ndarray) -> np.ndarray:
    """A copy of a curve in which stretches of exact zeros are NaN."""
    curve = curve.copy()
    for start, stop in true_runs(curve == 0):
        if stop - start >= MIN_ZERO_FILL_FRAMES:
            curve[start:stop] = np.nan
    return curve


def _vertical_loads(trial: xr.Dataset) -> np.ndarray:
    """Each foot's vertical force by frame and side, giving each load to the nearer toe."""
    time_s = trial["time"].to_numpy()
    loads_n = np.zeros((len(time_s), len(SIDES)))
    plates = plates_of(trial)
    if plates is None:
        return loads_n
    toes = toe_trajectories(trial)
    cops = interpolate(time_s, plates.time_s, plates.point)
    for plate, samples_n in enumerate(plates.force[..., 2].T):
        vertical_n = np.interp(time_s, plates.time_s, samples_n, left=0, right=0)
        for start, stop in true_runs(vertical_n > CONTACT_THRESHOLD_N):
            load_n = vertical_n[start:stop]
            distances_m = norm(toes[:, start:stop] - cops[start:stop, plate])
            is_seen = np.isfinite(distances_m).all(axis=0)
            if is_seen.any() and load_n.max() > MIN_CONTACT_PEAK_N:
                loads_n[start:stop, (distances_m[:, is_seen] @ load_n[is_seen]).argmin()] += load_n
    return loads_n


def _typical_load_kg(loads_n: np.ndarray) -> float:
    """Roughly the person's mass, or NaN with no loads."""
    total_n = loads_n.sum(axis=1)
    return float(np.median(total_n[total_n > 0])) / GRAVITY_M_S2 if total_n.any() else np.nan


def _lacks_ground_force(
    curves_nm: dict[str, np.ndarray], loads_n: np.ndarray, time_s: np.ndarray
) -> np.ndarray:
    """By frame and side: a plate bears the foot, yet the reference's ankle has next to no moment.

    Nexus writes such moments for a foot that was not assigned to its plate, as does OpenSim for one
    with no external load.
    """
    is_empty = np.zeros(loads_n.shape, bool)
    for foot, side in enumerate(SIDES):
        ankle_nm = curves_nm.get(f"{side}_ankle", np.full(len(time_s), np.nan))
        for start, stop in true_runs(loads_n[:, foot] > 0):
            present = start + np.flatnonzero(np.isfinite(ankle_nm[start:stop]))
            if present.size and np.ptp(time_s[present]) >= MIN_STANCE_S:
                moment_nm = np.quantile(np.abs(ankle_nm[present]), LEVER_QUANTILE)
                load_n = np.quantile(loads_n[present, foot], LEVER_QUANTILE)
                is_empty[start:stop, foot] = moment_nm < MAX_FREE_FOOT_LEVER_M * load_n
    return is_empty


def _knee_sign(
    table: pd.DataFrame,
    curves: dict[str, np.ndarray],
    loads_n: np.ndarray,
    time_s: np.ndarray,
    path: Path,
) -> float:
    """The sign that makes extension positive if all the evidence agrees on it, and else NaN."""
    signs = set(_signs_in_terminal_swing(curves, loads_n, time_s))
    # Rajagopal's model and its descendants, in which flexion is positive, couple each patella to
    # its knee by this coordinate. Its absence proves nothing, since some programs remove it.
    if all(f"knee_angle_{side[0]}_beta_moment" in table for side in SIDES):
        signs.add(KNEE_SIGNS["flexion"])
    if len(signs) == 1:
        return signs.pop()
    warn(
        f"{path.name}: its knee moments are left out, since it does not show which way the model's "
        "knee_angle is positive. Set knee_positive to extension (gait2392, gait2354, Hamner) or "
        "flexion (Rajagopal, Lai)."
    )
    return np.nan


def _signs_in_terminal_swing(
    curves: dict[str, np.ndarray], loads_n: np.ndarray, time_s: np.ndarray
) -> list[int]:
    """The knee's sign by each step: a hip extensor and a knee flexor moment brake a leg together.

    The hip's sign is the same in every model, and both moments are the file's own.
    """
    min_moment_nm = MIN_SWING_MOMENT_NM_KG * _typical_load_kg(loads_n)
    signs = []
    for foot, side in enumerate(SIDES):
        if not {f"{side}_hip", f"{side}_knee"} <= set(curves):
            continue
        for start, stop in true_runs(loads_n[:, foot] > 0):
            first_s, last_s = time_s[start] - np.array(TERMINAL_SWING_S)
            swing = (time_s >= first_s) & (time_s <= last_s)
            is_step = time_s[stop - 1] - time_s[start] >= MIN_STANCE_S
            if not (is_step and swing.any()) or loads_n[swing, foot].any():
                continue
            hip_nm, knee_nm = (curves[f"{side}_{joint}"][swing].mean() for joint in LEG_JOINTS[:2])
            if hip_nm > min_moment_nm and abs(knee_nm) > min_moment_nm:
                signs.append(1 if knee_nm < 0 else -1)
    return signs


def _with_reference(
    trial: xr.Dataset, curves: dict[str, np.ndarray], is_empty: np.ndarray, **attrs: str
) -> xr.Dataset:
    """Add extension moments by joint, with NaN in the frames in which their side has none."""
    values = np.stack([_without_zero_fill(curve) for curve in curves.values()], axis=1)
    sides = [SIDES.index(joint.partition("_")[0]) for joint in curves]
    values[is_empty[:, sides]] = np.nan
    reference = (("time", "joint"), values, attrs)
    return trial.assign(reference=reference).assign_coords(joint=list(curves))
