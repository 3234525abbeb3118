"""A planned motion's gait cycle, and published curves and peaks to compare it with."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk import datasets
from lookwalk._core.bundled import bundled
from lookwalk.body import GRAVITY_M_S2, LEG_JOINTS
from lookwalk.errors import InputError, require_choice
from lookwalk.tasks.planner.planned_motion import Plan

CYCLE_PERCENT = pd.Index(np.arange(101), name="cycle_pct")
# Each force's column in a gait cycle, and its variable in the loads.
CYCLE_FORCES = {"vertical_bw": "ground_force", "net_bw": "knee_net", "contact_bw": "knee_contact"}


class _BoviCurve(NamedTuple):
    """Where a quantity is in the workbook of Bovi 2011, and how far its zero is from ours."""

    sheet: str
    label: str
    offset: float = 0.0


BOVI_CURVES = {
    "hip_deg": _BoviCurve("Joint Rotations", "Hip Flex/Extension"),
    "knee_deg": _BoviCurve("Joint Rotations", "Knee Flex/Extension"),
    "ankle_deg": _BoviCurve("Joint Rotations", "Ankle Dorsi/Plantarflexion", offset=-22.0),
    "hip_nm_per_kg": _BoviCurve("Joint Moments", "Hip Ext/Flexion"),
    "knee_nm_per_kg": _BoviCurve("Joint Moments", "Knee Ext/Flexion"),
    "ankle_nm_per_kg": _BoviCurve("Joint Moments", "Ankle Dorsi/Plantarflexion"),
    # The workbook swaps the labels of the vertical and the mediolateral force.
    "vertical_bw": _BoviCurve("Ground Reaction Forces", "Medio/Lateral"),
}
# The column of a sheet that has the adults' mean. The one before has the mean less one SD.
BOVI_MEAN_COLUMNS = {"level": 30, "ascent": 51, "descent": 54}
# Bovi's people stepped on or off a short flight, so only this much of a cycle is on stairs.
BOVI_STAIR_PERCENT = 60


def middle_cycle(plan: Plan, loads: xr.Dataset) -> pd.DataFrame:
    """Time-normalise the gait cycle in the middle of a walk.

    Parameters
    ----------
    plan
        From `plan`.
    loads
        From `measure_loads` of that plan.

    Returns
    -------
    pandas.DataFrame
        101 rows by cycle_pct, from one initial contact of a foot to its next. For that leg's hip,
        knee and ankle: the flexion (`knee_deg`) and the extension moment (`knee_nm_per_kg`). In
        body weights: the vertical ground reaction force (`vertical_bw`), and the knee's net force
        (`net_bw`) and contact force (`contact_bw`).

    Raises
    ------
    InputError
        If the plan has too few footsteps.

    Examples
    --------
    >>> from lookwalk import place, tasks
    >>> scene = place.build_scene({"floors": {"ground": {"corners_m": [[0, 0], [6, 2]]}}})
    >>> walk = tasks.plan(scene, [{"go_to": [5, 1]}], start=[1, 1])
    >>> cycle = middle_cycle(walk, tasks.measure_loads(walk))
    >>> bool(60 < cycle["knee_deg"].idxmax() < 85)  # flexion peaks in the swing phase
    True
    """
    footsteps = plan.footsteps
    first = len(footsteps) // 2
    last = first + 2  # the same foot's next
    if first < 2 or last >= len(footsteps):
        raise InputError("The plan has too few steps for a whole gait cycle.")
    side = footsteps["side"][first]
    contacts_s = footsteps["start_s"]
    time_s = np.linspace(contacts_s[first], contacts_s[last], len(CYCLE_PERCENT))
    leg = loads.sel(side=side, space="z", joint=[f"{side}_{joint}" for joint in LEG_JOINTS])
    cycle = leg.interp(time=time_s)

    mass_kg = plan.person.mass_kg
    columns = {}
    for index, joint in enumerate(LEG_JOINTS):
        columns[f"{joint}_deg"] = cycle["flexion"].to_numpy()[:, index]
    for index, joint in enumerate(LEG_JOINTS):
        columns[f"{joint}_nm_per_kg"] = cycle["extension"].to_numpy()[:, index] / mass_kg
    for column, variable in CYCLE_FORCES.items():
        columns[column] = cycle[variable].to_numpy() / mass_kg / GRAVITY_M_S2
    return pd.DataFrame(columns, CYCLE_PERCENT)


def load_norms() -> pd.DataFrame:
    """Load normative gait curves of healthy adults. They are downloaded on first use.

    Returns
    -------
    pandas.DataFrame
        The columns scenario ("level", "ascent" or "descent"), quantity (a column of
        `middle_cycle`, in its unit), cycle_pct, mean and sd. Curves on stairs end at 60%.

    References
    ----------
    Bovi et al. 2011, the workbook of its supplement.
    """
    import xlrd

    workbook = xlrd.open_workbook(datasets.fetch("norms") / "bovi2011_mmc3.xls")
    tables = []
    for quantity, curve in BOVI_CURVES.items():
        rows = [row for row in workbook.sheet_by_name(curve.sheet) if row[0].value == curve.label]
        for scenario, column in BOVI_MEAN_COLUMNS.items():
            mean = np.array([row[column].value for row in rows], float)
            mean_less_sd = np.array([row[column - 1].value for row in rows], float)
            table = pd.DataFrame(
                {"mean": mean - curve.offset, "sd": np.abs(mean - mean_less_sd)}, CYCLE_PERCENT
            )
            if scenario != "level":
                table = table.loc[:BOVI_STAIR_PERCENT]
            tables.append(table.reset_index().assign(scenario=scenario, quantity=quantity))
    return pd.concat(tables, ignore_index=True)[["scenario", "quantity", "cycle_pct", "mean", "sd"]]


def published_table(number: int) -> pd.DataFrame:
    """Load one of the accessibility paper's tables of knee force.

    Parameters
    ----------
    number
        2 (peaks beside those measured in vivo), 3 (by body mass), 4 (by the outlier threshold) or
        5 (by the smoothing factor).

    Returns
    -------
    pandas.DataFrame
        A row for each scenario and setting. Forces are in body weights.

    References
    ----------
    "Task-Driven Virtual Human Simulation for Performance-Based Accessibility Assessment of Built
    Environments", Tables 2 to 5.

    Examples
    --------
    >>> published_table(2).iloc[0].to_dict()
    {'scenario': 'level', 'published_bw': 2.46, 'in_vivo_bw': 2.61}
    """
    require_choice("The table", str(number), "2345")
    path = bundled("data", "published", f"body_table_{number}.csv")
    return pd.read_csv(path, dtype={"mass_kg": float})
