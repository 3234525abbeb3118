"""Give what the force plates measured to the feet that stood on them, and check it."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk.body.anatomy import FEET, SIDES
from lookwalk.body.external_support import support_by_shortfall
from lookwalk.body.force_plates.body_weight import (
    MIN_WEIGHT_SHARE,
    bears_whole_body,
    full_weight_n,
    measured_over_expected,
    vertical_force_per_kg,
)
from lookwalk.body.force_plates.cop_checks import find_misplaced_cops
from lookwalk.body.force_plates.foot_forces import measure_foot_forces
from lookwalk.body.force_plates.plate_checks import (
    PlateFault,
    find_contradiction,
)
from lookwalk.body.force_plates.plate_contacts import find_plate_contacts
from lookwalk.body.force_plates.plate_signals import plates_of
from lookwalk.body.force_plates.stance_problems import Stance, StanceProblem, stance_table
from lookwalk.body.gait_events import contacts_by_foot
from lookwalk.body.motion import time_step
from lookwalk.errors import listing, warn

MIN_SINGLE_SUPPORT_FRAMES = 4
# For how long both feet must read too little before a seat or rail is inferred.
MIN_EXTERNAL_SUPPORT_S = 0.5


def assign_plates(
    trial: xr.Dataset,
    skeleton: xr.Dataset,
    motion: xr.Dataset,
    contacts: pd.DataFrame,
    *,
    cutoff_hz: float = 15.0,
) -> tuple[xr.Dataset, pd.DataFrame]:
    """Find each foot's measured ground reaction force, and which stances were measured whole.

    Forces with a wrong sign, a time lag or a misplaced centre of pressure are not used, with a
    warning.

    Parameters
    ----------
    trial
        From `read_trial`, with or without plates.
    skeleton, motion
        From `fit_body`, with the motion filtered.
    contacts
        The stance phases, from `find_contacts`.
    cutoff_hz
        The cut-off of the zero-phase filter on the forces.

    Returns
    -------
    forces : xarray.Dataset
        For `inverse_dynamics`: each foot's `force` (N) and its `torque` (N m) about the `point`
        under the metatarsophalangeal (MTP) joint, at the motion's frames. `is_measured` says
        where a foot's force is known: in swing, or cleanly on plates. `support` says where a seat
        or rail bears the weight that the plates miss.
    stances : pandas.DataFrame
        A row for each stance. `side`; `start_s` and `end_s`, by the plates where they can be;
        `start_error_s` and `end_error_s`, the errors of the motion's own events against those;
        its `problem` in words, which is empty if it has none; and the same as a `StanceProblem`
        under `cause`.

    Examples
    --------
    >>> from lookwalk import body
    >>> trial = body.synthesize_squats(period_s=1.0)
    >>> skeleton, raw = body.fit_body(trial)
    >>> motion = body.filter_motion(raw)
    >>> contacts = body.find_contacts(skeleton, motion)
    >>> forces, stances = assign_plates(trial, skeleton, motion, contacts)
    >>> (stances["cause"] == StanceProblem.NONE).tolist()
    [True, True]
    """
    name = Path(trial.file).name
    plates = plates_of(trial)
    loads = find_plate_contacts(plates, skeleton, motion)
    if loads and not any(load.is_on_foot for load in loads):
        warn(
            f"{name}: no load on a plate lies under one foot. Either both feet "
            "share a plate, or the forces and the markers differ in origin or in time."
        )
    forces, stances = measure_foot_forces(plates, loads, skeleton, motion, contacts, cutoff_hz)

    force_per_kg = vertical_force_per_kg(skeleton, motion)
    bears_body = bears_whole_body(forces, full_weight_n(skeleton, forces, force_per_kg))
    forces, stances = _mark_missing_weight(forces, stances, contacts, force_per_kg, bears_body)
    if skeleton.attrs.get("load_kg", 0) < 0:
        stances = _with_problem(stances, StanceProblem.EXTERNAL_SUPPORT)
    bears_body &= forces["is_measured"].to_numpy().all(axis=1)

    contradiction = find_contradiction(skeleton, motion, forces, bears_body, stances)
    if contradiction:
        warn(f"{name}: {contradiction.description}. Its plates are not used.")
        forces["is_measured"][:] = False
        stances = _with_problem(stances, StanceProblem.CONTRADICTS_MOTION)

    if plates is not None:
        faults = find_misplaced_cops(plates, loads, stances, skeleton, motion, forces, bears_body)
        forces, stances = _mark_misplaced_cops(forces, stances, faults, name)
    support = support_by_shortfall(motion, forces, full_weight_n(skeleton, forces, force_per_kg))
    return forces.assign(support=("time", support)), stance_table(stances)


def _mark_misplaced_cops(
    forces: xr.Dataset, stances: list[Stance], faults: dict[Stance, PlateFault], name: str
) -> tuple[xr.Dataset, list[Stance]]:
    """Mark the stances that have a fault as not measured, and warn of them."""
    if not faults:
        return forces, stances
    time_s = forces["time"].to_numpy()
    is_measured = forces["is_measured"].to_numpy().copy()
    for stance in faults:
        is_measured[(time_s >= stance.start_s) & (time_s <= stance.end_s), stance.foot] = False
    places = [
        f"{fault.description} ({SIDES[stance.foot]} foot, {stance.start_s:.2f} s)"
        for stance, fault in sorted(faults.items(), key=lambda item: item[0].start_s)
    ]
    warn(
        f"{name}: the centre of pressure lies {listing(places, 3)}. Such stances are not used. "
        "Check the plates' corners and origin, and that no walking aid bears weight."
    )
    marked = [
        replace(stance, problem=StanceProblem.MISPLACED_COP) if stance in faults else stance
        for stance in stances
    ]
    return forces.assign(is_measured=(("time", "load"), is_measured)), marked


def _with_problem(stances: list[Stance], problem: StanceProblem) -> list[Stance]:
    """Give a problem of the whole trial to each stance that was measured."""
    return [
        replace(stance, problem=problem) if stance.is_measured else stance for stance in stances
    ]


def _mark_missing_weight(
    forces: xr.Dataset,
    stances: list[Stance],
    contacts: pd.DataFrame,
    force_per_kg: np.ndarray,
    bears_body: np.ndarray,
) -> tuple[xr.Dataset, list[Stance]]:
    """Mark the stances in which the plates read too little.

    In single support, part of the foot is then off the plate. With both feet measured, and for
    long, a seat or a rail bears the rest.
    """
    time_s = forces["time"].to_numpy()
    is_measured = forces["is_measured"].to_numpy().copy()
    is_light = is_measured.all(axis=1) & ~bears_body
    is_single_support = _single_support(time_s, contacts)
    borne_kg = forces["force"].to_numpy()[..., 2] / force_per_kg[:, None]
    min_kg = MIN_WEIGHT_SHARE * measured_over_expected(forces, force_per_kg)
    marked = []
    for stance in stances:
        if stance.is_measured:
            during = (time_s >= stance.start_s) & (time_s <= stance.end_s)
            alone = borne_kg[during & is_single_support[:, stance.foot], stance.foot]
            if len(alone) >= MIN_SINGLE_SUPPORT_FRAMES and np.median(alone) < min_kg:
                stance = replace(stance, problem=StanceProblem.PARTLY_OFF_PLATE)
                is_measured[during, stance.foot] = False
            elif is_light[during].sum() * time_step(forces) > MIN_EXTERNAL_SUPPORT_S:
                stance = replace(stance, problem=StanceProblem.EXTERNAL_SUPPORT)
        marked.append(stance)
    return forces.assign(is_measured=(("time", "load"), is_measured)), marked


def _single_support(time_s: np.ndarray, contacts: pd.DataFrame) -> np.ndarray:
    """Whether each foot is the only one in stance, by time and foot."""
    is_stance = np.zeros((len(time_s), len(FEET)), bool)
    for foot, rows in enumerate(contacts_by_foot(contacts)):
        for start_s, end_s in zip(rows["start_s"], rows["end_s"], strict=True):
            is_stance[(time_s >= start_s) & (time_s <= end_s), foot] = True
    is_other_in_stance = is_stance[:, ::-1]
    return is_stance & ~is_other_in_stance
