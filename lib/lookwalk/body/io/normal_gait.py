"""Read the normal gait curves of healthy adults, from the supplement of Bovi et al. 2011."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lookwalk import datasets


class _Curve(NamedTuple):
    """Where a quantity is in the workbook, and the sign and zero that make it ours."""

    sheet: str
    label: str
    sign: int = 1
    zero: float = 0.0


_ANGLES, _MOMENTS, _POWERS = "Joint Rotations", "Joint Moments", "Joint Power"
CURVES = {
    "pelvis_tilt_deg": _Curve(_ANGLES, "Pelvic Ant/Posterior Tilt", sign=-1),
    "pelvis_obliquity_deg": _Curve(_ANGLES, "Pelvic Up/Down Obliquity"),
    "pelvis_rotation_deg": _Curve(_ANGLES, "Pelvic Int/External Rotation"),
    "hip_flexion_deg": _Curve(_ANGLES, "Hip Flex/Extension"),
    "hip_adduction_deg": _Curve(_ANGLES, "Hip Ad/Abduction"),
    "hip_rotation_deg": _Curve(_ANGLES, "Hip Int/External Rotation"),
    "knee_flexion_deg": _Curve(_ANGLES, "Knee Flex/Extension"),
    "ankle_dorsiflexion_deg": _Curve(_ANGLES, "Ankle Dorsi/Plantarflexion", zero=-22.0),
    "foot_progression_deg": _Curve(_ANGLES, "Foot Int/External Rotation"),
    "hip_extension_nm_per_kg": _Curve(_MOMENTS, "Hip Ext/Flexion"),
    "hip_abduction_nm_per_kg": _Curve(_MOMENTS, "Hip Ab/Adduction"),
    "knee_extension_nm_per_kg": _Curve(_MOMENTS, "Knee Ext/Flexion"),
    "knee_abduction_nm_per_kg": _Curve(_MOMENTS, "Knee Ab/Adduction"),
    "ankle_extension_nm_per_kg": _Curve(_MOMENTS, "Ankle Dorsi/Plantarflexion"),
    "hip_power_w_per_kg": _Curve(_POWERS, "Hip"),
    "knee_power_w_per_kg": _Curve(_POWERS, "Knee"),
    "ankle_power_w_per_kg": _Curve(_POWERS, "Ankle"),
    # The workbook swaps the labels of the vertical and the mediolateral force.
    "ground_vertical_bw": _Curve("Ground Reaction Forces", "Medio/Lateral"),
}
# By activity: the column of the adults' mean, and the last percent of the cycle that holds. These
# people stepped on or off a short flight, so only their stance phase is on stairs.
MEAN_COLUMNS = {"level": (30, 100), "treadmill": (30, 100)}
MEAN_COLUMNS |= {"stairs_up": (51, 60), "stairs_down": (54, 60)}


def load_normal_gait() -> pd.DataFrame:
    """Load the gait curves of healthy adults at their natural speed, downloading them if need be.

    Returns
    -------
    pandas.DataFrame
        The columns activity, quantity (a column of `gait_curves`), cycle_pct, mean and sd. The
        curves of level walking over ground stand for those on a treadmill too.

    Examples
    --------
    ::

        load_normal_gait().query("quantity == 'knee_flexion_deg'")["mean"].max()
    """
    import xlrd

    workbook = xlrd.open_workbook(datasets.fetch("norms") / "bovi2011_mmc3.xls")
    tables = []
    for quantity, curve in CURVES.items():
        sheet = workbook.sheet_by_name(curve.sheet)
        first_row = sheet.col_values(0).index(curve.label)
        for activity, (column, last_pct) in MEAN_COLUMNS.items():
            rows = slice(first_row, first_row + last_pct + 1)
            mean_less_sd = np.array(sheet.col_values(column - 1)[rows])
            mean = np.array(sheet.col_values(column)[rows])
            band = {"mean": curve.sign * (mean - curve.zero), "sd": np.abs(mean - mean_less_sd)}
            labels = {"activity": activity, "quantity": quantity, "cycle_pct": range(last_pct + 1)}
            tables.append(pd.DataFrame(labels | band))
    return pd.concat(tables, ignore_index=True)
