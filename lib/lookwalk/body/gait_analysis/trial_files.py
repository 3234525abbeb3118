"""Each trial's motion and loads as one Dataset, to be saved as netCDF."""

import re

import numpy as np
import xarray as xr

from lookwalk.body.anatomy import LEG_JOINTS, SIDES
from lookwalk.body.gait_analysis.gait_study import LABELS, GaitStudy
from lookwalk.body.gait_analysis.trial_analysis import SOURCE_OF_LOADS, AnalysedTrial
from lookwalk.body.newton_euler import to_anatomical

UNIT_OF_SUFFIX = {"_deg": "degree", "_nm_per_kg": "N m kg-1", "_w_per_kg": "W kg-1"}
MAX_NAME_CHARACTERS = 60


def trial_datasets(study: GaitStudy) -> dict[str, xr.Dataset]:
    """Gather what was worked out for each trial, frame by frame.

    Parameters
    ----------
    study
        From `analyse_trials`.

    Returns
    -------
    dict
        By a name that suits a file, in the order of the study's results. Each holds the filtered
        motion; every joint's loads, as from `to_anatomical`; each side's `ground_force`,
        `ground_torque` and `ground_point`; and its angles, moments and powers under the names of
        `gait_curves`. Loads are NaN where they are not known. The attributes say whose trial it
        is, and what its loads are from.
    """
    datasets = {}
    for number, (name, analysed) in enumerate(study.results.items(), start=1):
        plain_name = re.sub(r"[^\w-]+", "_", name, flags=re.ASCII)[-MAX_NAME_CHARACTERS:].strip("_")
        labels = {"trial": name, **study.labels.loc[name, LABELS]}
        datasets[f"trial_{number:03d}_{plain_name}"] = _dataset(analysed).assign_attrs(labels)
    return datasets


def _dataset(analysed: AnalysedTrial) -> xr.Dataset:
    """One trial's motion, with the loads from its best source."""
    source = SOURCE_OF_LOADS[analysed.loads_from]
    ground = analysed.ground[source]
    is_known = ground["force"].notnull().all("space") & ground.get("is_measured", True)
    feet = ground[["force", "torque", "point"]].where(is_known)
    feet = feet.rename({name: f"ground_{name}" for name in feet.data_vars} | {"load": "side"})

    joint_loads = to_anatomical(analysed.loads[source], analysed.motion)
    joint_loads = joint_loads.where(_known_joints(joint_loads["joint"], is_known.to_numpy()))

    legs = xr.concat([analysed.angles, analysed.leg_loads[source]], "quantity")
    curves = {
        quantity: legs.sel(quantity=quantity, drop=True).assign_attrs(units=unit)
        for quantity in legs["quantity"].to_numpy().tolist()
        for suffix, unit in UNIT_OF_SUFFIX.items()
        if quantity.endswith(suffix)
    }
    parts = analysed.motion[["position", "rotation"]].assign(
        {
            **joint_loads.reset_coords(drop=True),
            **feet.assign_coords(side=list(SIDES)),
            **curves,
            "support": ground["support"],
        }
    )
    about = {"activity": str(analysed.activity), "loads_from": str(analysed.loads_from)}
    return parts.assign_attrs(analysed.skeleton.attrs | about)


def _known_joints(joints: xr.DataArray, is_foot_known: np.ndarray) -> xr.DataArray:
    """By time and joint: a leg's loads need its foot's force, and the root's residual both."""
    is_known = np.ones((len(is_foot_known), joints.size), bool)
    for foot, side in enumerate(SIDES):
        dependent = ["root", *(f"{side}_{joint}" for joint in LEG_JOINTS)]
        is_known[:, joints.isin(dependent).to_numpy()] &= is_foot_known[:, [foot]]
    return xr.DataArray(is_known, dims=("time", "joint"))
