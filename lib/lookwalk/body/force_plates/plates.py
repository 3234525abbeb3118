"""Give what the force plates measured to the feet that stood on them."""

from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk.body.anatomy import FEET, GRAVITY_M_S2, SIDES
from lookwalk.body.conditioning import filter_motion
from lookwalk.body.contacts import find_contacts, foot_contacts, sole_points
from lookwalk.body.dynamics import make_forces
from lookwalk.body.force_plates.plate_checks import (
    find_contradiction,
    find_imbalance,
    find_misplacement,
)
from lookwalk.body.force_plates.plate_steps import FRINGE_S, Step, find_steps, sum_steps
from lookwalk.body.motion import centre_acceleration, time_step
from lookwalk.errors import warn

# Events from the motion are this near to the plates' as a rule.
EVENT_SLACK_S = 0.15
LEAST_WEIGHT_SHARE = 0.75
# A cycle that is exported from foot strike starts with under this share of the stance's peak load.
EDGE_SHARE = 0.1
MISSING, CONTRADICTED = "plate data missing", "plates contradict the motion"
AIDED, AIDED_S = "shares the weight with a seat or rail", 0.5
STANCE_COLUMNS = ["side", "start_s", "end_s", "start_error_s", "end_error_s", "problem"]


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
    time_s, name = motion["time"].to_numpy(), Path(trial.file).name
    steps = find_steps(trial, skeleton, motion)
    if steps and not any(step.is_on_foot for step in steps):
        warn(
            f"{name}: no load on a plate lies under one foot. Either both feet "
            "share a plate, or the forces and the markers differ in origin or in time."
        )
    forces, stances = _assign(trial, skeleton, motion, contacts, steps, cutoff_hz)
    single = _single_support(time_s, contacts)
    weight_n = skeleton.mass_kg * _load_factor(skeleton, motion)
    shares = forces["force"].to_numpy()[..., 2] / weight_n[:, None]
    usual = _weight_ratio(forces, weight_n)
    is_light = forces["is_measured"].all("load").to_numpy() & ~_bears_all(forces, weight_n)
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
    is_whole = forces["is_measured"].all("load").to_numpy() & ~is_light
    if contradiction := find_contradiction(skeleton, motion, forces, is_whole):
        warn(f"{name}: {contradiction}. Its plates are not used.")
        stances.loc[stances["problem"].isin(["", "cut off", AIDED]), "problem"] = CONTRADICTED
        forces["is_measured"][:] = False
    clean = [step for step in steps if _is_in_clean_stance(step, stances)]
    if clean and (
        misplacement := find_misplacement(trial, skeleton, motion, clean)
        or find_imbalance(skeleton, motion, forces, is_whole)
    ):
        warn(f"{name}: {misplacement}. If the plates' origin is off, so are the joint moments.")
    return forces, stances


def _is_in_clean_stance(step: Step, stances: pd.DataFrame) -> bool:
    """Whether it is most of one: a part of a stance may well lie at the very end of the foot."""
    own = stances[(stances["side"] == SIDES[step.foot]) & (stances["problem"] == "")]
    shared_s = own["end_s"].clip(upper=step.end_s) - own["start_s"].clip(lower=step.start_s)
    return step.is_on_foot and bool((shared_s > (own["end_s"] - own["start_s"]) / 2).any())


def usual_cutoff_hz(motion: xr.Dataset) -> float:
    return min(6.0, 0.25 / time_step(motion))


def weigh(trial: xr.Dataset, skeleton: xr.Dataset, motion: xr.Dataset) -> float:
    """The mass in kg that the plates carry while they carry all of it, or NaN."""
    if not (steps := find_steps(trial, skeleton, motion)):
        return np.nan
    cutoff_hz = usual_cutoff_hz(motion)
    smooth = filter_motion(motion, cutoff_hz=cutoff_hz)
    forces, _ = _assign(trial, skeleton, smooth, find_contacts(skeleton, smooth), steps, cutoff_hz)
    load_factor = _load_factor(skeleton, smooth)
    if find_contradiction(skeleton, smooth, forces, _bears_all(forces, load_factor)):
        return np.nan
    return _weight_ratio(forces, load_factor)


def _bears_all(forces: xr.Dataset, expected: np.ndarray) -> np.ndarray:
    """The frames in which both feet are measured, and no seat or rail takes much of the weight."""
    total = forces["force"].to_numpy()[..., 2].sum(axis=1)
    is_light = total < LEAST_WEIGHT_SHARE * _weight_ratio(forces, expected) * expected
    return forces["is_measured"].to_numpy().all(axis=1) & ~is_light


def _load_factor(skeleton: xr.Dataset, motion: xr.Dataset) -> np.ndarray:
    return np.maximum(GRAVITY_M_S2 + centre_acceleration(skeleton, motion)[:, 2], 1e-3)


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
        force, moment = sum_steps(trial, [x for x in steps if x.is_on_foot], time_s, cutoff_hz)
    forces = make_forces(time_s, FEET, force, moment - np.cross(ball, force), ball)
    return forces.assign(is_measured=(("time", "load"), is_measured)), stances


def _judge(
    start: float, end: float, foot: int, steps: list[Step], time_s: np.ndarray, trial: xr.Dataset
) -> tuple[float, float, float, float, str]:
    during = [x for x in steps if x.foot == foot and x.start_s < end and x.end_s > start]
    if "plate_force" in trial and _lacks_data(trial, start, end, during):
        return start, end, np.nan, np.nan, MISSING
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
    first, last = max(first, time_s[0]), min(last, time_s[-1])
    load = np.zeros(len(clock))
    for step in during:
        load[step.samples] += trial["plate_force"].to_numpy()[step.samples, step.plate, 2]
    is_heavy = np.interp([first, last], clock, load) > EDGE_SHARE * load.max()
    return first, last, *errors, "cut off" * bool((is_heavy & [opens, closes]).any())


def _lacks_data(trial: xr.Dataset, start: float, end: float, during: list[Step]) -> bool:
    """Whether a blank touches the stance's loads, or stands in for all of them."""
    force, point, torque = (trial[f"plate_{x}"].to_numpy() for x in ("force", "point", "torque"))
    if during:
        return any(
            np.isnan(force[max(0, x.samples.start - 1) : x.samples.stop + 1, x.plate]).any()
            or np.isnan(point[x.samples, x.plate] + torque[x.samples, x.plate]).any()
            for x in during
        )
    clock = trial["plate_time"].to_numpy()
    is_blank = np.isnan(force[(clock >= start) & (clock <= end), :, 2])
    return bool((is_blank.sum(axis=0) > 0.8 * len(is_blank)).any())
