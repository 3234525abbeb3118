"""Each unbroken load on a plate, and the foot that it belongs to."""

from dataclasses import dataclass

import numpy as np
import xarray as xr

from lookwalk._core.rotations import dot, norm
from lookwalk._core.signals import interpolate, true_runs, zero_phase_lowpass
from lookwalk.body.contacts import sole_points
from lookwalk.errors import require_range

CONTACT_N = 20.0
LIGHTEST_STEP_N, SHORTEST_STEP_S = 60.0, 0.05
# The force under the threshold just before and after a step is the step's too.
FRINGE_S = 0.03
OFF_FOOT_HEIGHTS = 0.06


@dataclass(frozen=True)
class Step:
    """An unbroken load on one plate."""

    plate: int
    samples: slice
    start_s: float
    end_s: float
    foot: int
    is_on_foot: bool


def find_steps(trial: xr.Dataset, skeleton: xr.Dataset, motion: xr.Dataset) -> list[Step]:
    if "plate_force" not in trial:
        return []
    clock, time_s = trial["plate_time"].to_numpy(), motion["time"].to_numpy()
    vertical, point = trial["plate_force"].to_numpy()[..., 2], trial["plate_point"].to_numpy()
    soles, steps = sole_points(skeleton, motion)[..., :2], []
    for plate, load in enumerate(vertical.T):
        for start, stop in true_runs(load > CONTACT_N):
            inside = np.arange(start, stop)
            inside = inside[(clock[inside] >= time_s[0]) & (clock[inside] <= time_s[-1])]
            if not inside.size or load[inside].max() < LIGHTEST_STEP_N:
                continue
            is_cut = inside[0] == 0 or inside.size < stop - start or stop == len(clock)
            if np.ptp(clock[inside]) < SHORTEST_STEP_S and not is_cut:
                continue
            heel, _, tip = np.moveaxis(interpolate(clock[inside], time_s, soles), 2, 0)
            spot = point[inside, plate, None, :2] - heel
            along = np.clip(dot(spot, tip - heel) / dot(tip - heel, tip - heel), 0, 1)
            away = np.nan_to_num(norm(spot - along[..., None] * (tip - heel)), nan=1.0)
            foot = int((load[inside] @ away).argmin())
            strays = away[:, foot] > OFF_FOOT_HEIGHTS * skeleton.height_m
            is_on_foot = bool(load[inside] @ strays < 0.05 * load[inside].sum())
            steps.append(
                Step(plate, slice(start, stop), clock[start], clock[stop - 1], foot, is_on_foot)
            )
    return steps


def sum_steps(
    trial: xr.Dataset, steps: list[Step], time_s: np.ndarray, cutoff_hz: float
) -> tuple[np.ndarray, np.ndarray]:
    """Each foot's force and its moment about the origin, which unlike a point can be filtered."""
    clock = trial["plate_time"].to_numpy()
    rate_hz = (len(clock) - 1) / np.ptp(clock)
    # A stance with a blank is marked as such. Zeros keep the filter from spreading the blank.
    force, point, torque = (
        np.nan_to_num(trial[f"plate_{name}"].to_numpy()) for name in ("force", "point", "torque")
    )
    plates = np.stack([force, np.cross(point, force) + torque], axis=2)
    feet, fringe = np.zeros((len(clock), 2, 2, 3)), round(FRINGE_S * rate_hz)
    for foot in range(2):
        is_own = np.zeros(force.shape[:2], bool)
        for step in (each for each in steps if each.foot == foot):
            around = slice(max(0, step.samples.start - fringe), step.samples.stop + fringe)
            is_own[around, step.plate] |= force[around, step.plate, 2] <= CONTACT_N
            is_own[step.samples, step.plate] = True
        feet[:, foot] = (plates * is_own[..., None, None]).sum(axis=1)
    name = f"With forces at {rate_hz:.0f} Hz, their cut-off in Hz"
    require_range(name, cutoff_hz, 0, rate_hz / 2, exclusive=True)
    smooth = interpolate(time_s, clock, zero_phase_lowpass(feet, rate_hz, cutoff_hz))
    return smooth[:, :, 0], smooth[:, :, 1]
