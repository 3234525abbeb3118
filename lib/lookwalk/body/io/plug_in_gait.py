"""The outputs of Vicon's Plug-in-Gait model, which a C3D file stores as if they were points."""

from typing import NamedTuple

import numpy as np
import xarray as xr

from lookwalk.body.anatomy import LEG_JOINTS, SIDES

N_M_PER_N_MM = 1e-3


class _Output(NamedTuple):
    """A point's label without its side, the quantity in each of its coordinates, and its scale."""

    label: str
    quantities: tuple[str, str, str]
    scale: float = 1.0


def _joint_outputs(joint: str) -> list[_Output]:
    """Moments and powers are per kilogram, whatever units the file states."""
    planes = ("extension", "abduction", "external_rotation")
    sagittal, frontal, transverse = (f"{joint}_{plane}_nm_per_kg" for plane in planes)
    return [
        _Output(f"{joint.capitalize()}Moment", (sagittal, frontal, transverse), N_M_PER_N_MM),
        _Output(f"{joint.capitalize()}Power", ("", "", f"{joint}_power_w_per_kg")),
    ]


OUTPUTS = [
    _Output("PelvisAngles", ("pelvis_tilt_deg", "pelvis_obliquity_deg", "pelvis_rotation_deg")),
    _Output("HipAngles", ("hip_flexion_deg", "hip_adduction_deg", "hip_rotation_deg")),
    _Output("KneeAngles", ("knee_flexion_deg", "knee_adduction_deg", "knee_rotation_deg")),
    _Output("AnkleAngles", ("ankle_dorsiflexion_deg", "", "")),
    _Output("FootProgressAngles", ("", "", "foot_progression_deg")),
    *(output for joint in LEG_JOINTS for output in _joint_outputs(joint)),
]


def model_outputs(labels: list[str], points: np.ndarray) -> xr.DataArray | None:
    """Pick Plug-in-Gait's angles, moments and powers out of a file's points.

    Parameters
    ----------
    labels
        Each point's label, which may have a subject's prefix.
    points
        Shape (time, label, 3), with NaN in gaps.

    Returns
    -------
    xarray.DataArray or None
        By time, side and quantity, or None if the file has no such outputs. The quantities have
        the names, units and signs of the columns of `gait_curves`.
    """
    columns = {label.rpartition(":")[2]: index for index, label in enumerate(labels)}
    curves: dict[str, np.ndarray] = {}
    for output in OUTPUTS:
        for side_index, side in enumerate(SIDES):
            column = columns.get(side[0].upper() + output.label)
            for axis, quantity in enumerate(output.quantities):
                if quantity and column is not None:
                    curve = curves.setdefault(quantity, np.full((len(points), len(SIDES)), np.nan))
                    curve[:, side_index] = output.scale * points[:, column, axis]
    if not curves:
        return None
    return xr.DataArray(
        np.stack(list(curves.values()), axis=-1),
        coords={"side": list(SIDES), "quantity": list(curves)},
        dims=("time", "side", "quantity"),
        attrs={"source": "Vicon"},
    )
