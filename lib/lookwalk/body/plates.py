"""Give what the force plates measured to the feet that stood on them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk.body.anatomy import FEET, GRAVITY_M_S2, SIDES
from lookwalk.body.conditioning import filter_motion
from lookwalk.body.contacts import find_contacts, foot_contacts, sole_points
from lookwalk.body.dynamics import make_forces
from lookwalk.body.motion import centre_of_mass, time_step
from lookwalk.curves import interpolate, stretches, zero_phase
from lookwalk.errors import require_range, warn
from lookwalk.rotations import dot, norm

CONTACT_N = 20.0
LIGHTEST_STEP_N, SHORTEST_STEP_S = 60.0, 0.05
# The force under the threshold just before and after a step is the step's too.
FRINGE_S = 0.03
OFF_FOOT_HEIGHTS = 0.06
# Events from the motion are this near to the plates' as a rule.
EVENT_SLACK_S = 0.15
LEAST_WEIGHT_SHARE = 0.75
AIDED, AIDED_S = "shares the weight with a seat or rail", 0.5
STANCE_COLUMNS = ["side", "start_s", "end_s", "start_error_s", "end_error_s", "problem"]


@dataclass(frozen=True)
class Step:
    """An unbroken load on one plate."""

    plate: int
    samples: slice
    start_s: float
    end_s: float
    foot: int
    is_on_foot: bool


def assign_plates(
    trial: xr.Dataset,
    skeleton: xr.Dataset,
    motion: xr.Dataset,
    contacts: pd.DataFrame,
    *,
    cutoff_hz: float = 15.0,
) -> tuple[xr.Dataset, pd.DataFrame]:
    """Each foot's measured force at the motion's frames, and a row for each of its stances.

    `is_measured` says where a foot's force is known: in the air, or cleanly on plates. A stance
    has the plates' start_s and end_s where it can, the errors of the motion's own events against
    those, and its `problem`, which is empty if it was measured whole.
    """
    time_s = motion["time"].to_numpy()
    steps = _find_steps(trial, skeleton, motion)
    if steps and not any(step.is_on_foot for step in steps):
        warn(
            f"{Path(trial.file).name}: no load on a plate lies under one foot. Either both feet "
            "share a plate, or the forces and the markers differ in origin or in time."
        )
    forces, stances = _assign(trial, skeleton, motion, contacts, steps, cutoff_hz)
    single = _single_support(time_s, contacts)
    weight_n = skeleton.mass_kg * _load_factor(skeleton, motion)
    shares = forces["force"].to_numpy()[..., 2] / weight_n[:, None]
    usual = _weight_ratio(forces, weight_n)
    is_light = forces["is_measured"].all("load").to_numpy() & (
        shares.sum(axis=1) < LEAST_WEIGHT_SHARE * usual
    )
    for index, stance in stances[stances["problem"].isin(["", "cut off"])].iterrows():
        foot, during = (
            SIDES.index(stance.side),
            (time_s >= stance.start_s) & (time_s <= stance.end_s),
        )
        alone = during & single[:, foot]
        if alone.sum() > 3 and np.median(shares[alone, foot]) < LEAST_WEIGHT_SHARE * usual:
            stances.loc[index, "problem"] = "partly off the plate"
            forces["is_measured"][during, foot] = False
        elif is_light[during].sum() * time_step(motion) > AIDED_S:
            stances.loc[index, "problem"] = AIDED
    return forces, stances


def weigh(trial: xr.Dataset, skeleton: xr.Dataset, motion: xr.Dataset) -> float:
    """The mass in kg that the plates carry while they carry all of it, or NaN."""
    if not (steps := _find_steps(trial, skeleton, motion)):
        return np.nan
    cutoff_hz = min(6.0, 0.25 / time_step(motion))
    smooth = filter_motion(motion, cutoff_hz=cutoff_hz)
    forces, _ = _assign(trial, skeleton, smooth, find_contacts(skeleton, smooth), steps, cutoff_hz)
    return _weight_ratio(forces, _load_factor(skeleton, smooth))


def _load_factor(skeleton: xr.Dataset, motion: xr.Dataset) -> np.ndarray:
    step, height = time_step(motion), centre_of_mass(skeleton, motion).to_numpy()[:, 2]
    return np.maximum(GRAVITY_M_S2 + np.pad(np.diff(height, 2), 1, "edge") / step**2, 1e-3)


def _weight_ratio(forces: xr.Dataset, expected: np.ndarray) -> float:
    """The vertical force over the expected one, except while a seat or rail bears part."""
    from scipy.ndimage import uniform_filter1d

    total, window = forces["force"].to_numpy()[..., 2].sum(axis=1), round(0.2 / time_step(forces))
    is_whole = forces["is_measured"].to_numpy().all(axis=1)
    if is_whole.sum() <= window or not total[is_whole].any():
        return np.nan
    total, expected = total[is_whole], expected[is_whole]
    ratio = uniform_filter1d(total, max(1, window)) / uniform_filter1d(expected, max(1, window))
    is_unaided = ratio > 0.8 * np.quantile(ratio, 0.9)
    return float(total[is_unaided].sum() / expected[is_unaided].sum())


def _single_support(time_s: np.ndarray, contacts: pd.DataFrame) -> np.ndarray:
    is_down = np.zeros((len(time_s), 2), bool)
    for foot, rows in enumerate(foot_contacts(contacts)):
        for start, end in zip(rows["start_s"], rows["end_s"], strict=True):
            is_down[(time_s >= start) & (time_s <= end), foot] = True
    return is_down & ~is_down[:, ::-1]


def _find_steps(trial: xr.Dataset, skeleton: xr.Dataset, motion: xr.Dataset) -> list[Step]:
    if "plate_force" not in trial:
        return []
    clock, time_s = trial["plate_time"].to_numpy(), motion["time"].to_numpy()
    vertical, point = trial["plate_force"].to_numpy()[..., 2], trial["plate_point"].to_numpy()
    soles, steps = sole_points(skeleton, motion)[..., :2], []
    for plate, load in enumerate(vertical.T):
        for start, stop in stretches(load > CONTACT_N):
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


def _assign(
    trial: xr.Dataset,
    skeleton: xr.Dataset,
    motion: xr.Dataset,
    contacts: pd.DataFrame,
    steps: list[Step],
    cutoff_hz: float,
) -> tuple[xr.Dataset, pd.DataFrame]:
    time_s, rows = motion["time"].to_numpy(), []
    is_measured = np.ones((len(time_s), 2), bool)
    for foot, own in enumerate(foot_contacts(contacts)):
        for start, end in zip(own["start_s"], own["end_s"], strict=True):
            row = _judge(start, end, foot, steps, time_s, trial)
            rows.append([SIDES[foot], *row])
            if row[-1] not in ("", "cut off"):
                is_measured[(time_s >= start - FRINGE_S) & (time_s <= end + FRINGE_S), foot] = False
    stances = pd.DataFrame(rows, columns=STANCE_COLUMNS).sort_values("start_s", ignore_index=True)
    ball = sole_points(skeleton, motion)[:, :, 1]
    force, moment = np.zeros((2, *ball.shape))
    if steps:
        force, moment = _sum_steps(trial, [x for x in steps if x.is_on_foot], time_s, cutoff_hz)
    forces = make_forces(time_s, FEET, force, moment - np.cross(ball, force), ball)
    return forces.assign(is_measured=(("time", "load"), is_measured)), stances


def _judge(
    start: float, end: float, foot: int, steps: list[Step], time_s: np.ndarray, trial: xr.Dataset
) -> tuple[float, float, float, float, str]:
    during = [x for x in steps if x.foot == foot and x.start_s < end and x.end_s > start]
    if not during:
        return start, end, np.nan, np.nan, "not on a plate"
    if not all(step.is_on_foot for step in during):
        return start, end, np.nan, np.nan, "shares a plate, or lies beside the load"
    first, last = min(x.start_s for x in during), max(x.end_s for x in during)
    clock, half_frame = trial["plate_time"].to_numpy(), (time_s[1] - time_s[0]) / 2
    # A foot that never moves may bear nothing for a while, as under a seated person.
    if start <= time_s[0] and end >= time_s[-1] and np.ptp(clock) + EVENT_SLACK_S > end - start:
        return start, end, np.nan, np.nan, ""
    loaded = np.zeros(len(clock), bool)
    for step in during:
        loaded[step.samples] = True
    unloaded_s = (
        end - start - loaded[(clock >= start) & (clock <= end)].sum() * (clock[1] - clock[0])
    )
    if unloaded_s > EVENT_SLACK_S:
        return start, end, np.nan, np.nan, "partly off the plate"
    opens = first <= max(time_s[0], clock[0]) + half_frame
    closes = last >= min(time_s[-1], clock[-1]) - half_frame
    errors = np.nan if opens else start - first, np.nan if closes else end - last
    return max(first, time_s[0]), min(last, time_s[-1]), *errors, "cut off" * bool(opens or closes)


def _sum_steps(
    trial: xr.Dataset, steps: list[Step], time_s: np.ndarray, cutoff_hz: float
) -> tuple[np.ndarray, np.ndarray]:
    """Each foot's force and its moment about the origin, which unlike a point can be filtered."""
    clock = trial["plate_time"].to_numpy()
    rate_hz = (len(clock) - 1) / np.ptp(clock)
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
    smooth = interpolate(time_s, clock, zero_phase(feet, rate_hz, cutoff_hz))
    return smooth[:, :, 0], smooth[:, :, 1]
