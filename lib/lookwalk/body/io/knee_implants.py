"""Read the forces in two instrumented knees, from the Grand Challenge (Fregly et al. 2012)."""

from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk import datasets
from lookwalk.body.io.opensim import read_storage
from lookwalk.errors import require_choice

PS_POINTS_PER_CYCLE = 101
# The published masses, which every figure in body weights for these two people refers to.
PS_MASS_KG = 75.0
JW_MASS_KG = 66.7
JW_HEIGHT_M = 1.66
# For each joint: its coordinate in the files, and the sign that makes extension positive. The
# files count knee flexion and plantar flexion as negative.
JW_MOMENT_COORDINATES = {
    "hip": ("hip_flexion", -1),
    "knee": ("knee_flexion", 1),
    "ankle": ("ankle_angle", -1),
}
# Columns of the implant's workbooks, some of which have no header.
JW_TIME_COLUMN = 0
JW_FORCE_COLUMNS = [13, 14, 15]


def load_implant(name: str) -> dict[str, xr.Dataset]:
    """Load the knee contact force that an implant measured, which is downloaded on first use.

    Parameters
    ----------
    name
        "implant_ps" or "implant_jw": subject PS or JW of the Grand Challenge data (Fregly 2012).

    Returns
    -------
    dict
        A Dataset for each gait cycle, by its trial's name, with the `implant` force in N by time
        and the attributes `side` and `mass_kg`. In implant_ps, `time` runs from 0 at one initial
        contact of the left foot to 1 at the next. implant_jw has no markers, so it comes with the
        net loads and angles that `knee_contact` takes, and with `height_m`.

    References
    ----------
    Fregly et al. (2012), "Grand challenge competition to predict in vivo knee loads".

    Examples
    --------
    ::

        len(load_implant("implant_jw"))
    """
    require_choice("An implant", name, ("implant_ps", "implant_jw"))
    folder = datasets.fetch(name)
    return _read_ps(folder) if name == "implant_ps" else _read_jw(folder)


def _read_ps(folder: Path) -> dict[str, xr.Dataset]:
    """The overground walks of PS, from one MATLAB file."""
    from scipy.io import loadmat

    content = loadmat(folder / "eTibia_data.mat", simplify_cells=True)
    walks = content["eTibia_data"]["GC5"]["ngait_og"]
    total_column = list(walks["colheaders"]).index("F_total_magnitude")
    forces_n = walks["data"][:, total_column].T
    return {
        f"implant_ps/{Path(file).stem}": xr.Dataset(
            {"implant": ("time", force_n, {"units": "N"})},
            coords={"time": np.linspace(0, 1, PS_POINTS_PER_CYCLE)},
            attrs={"side": "left", "mass_kg": PS_MASS_KG},
        )
        for file, force_n in zip(walks["trial_names"], forces_n, strict=True)
    }


def _read_jw(folder: Path) -> dict[str, xr.Dataset]:
    """The walks of JW, each of which has a workbook of implant forces."""
    workbooks = sorted(folder.glob("contact_loads_*.xlsx"))
    walks = [workbook.stem.rpartition("_")[2] for workbook in workbooks]
    return {f"implant_jw/{walk}": _read_jw_walk(folder, walk) for walk in walks}


def _read_jw_walk(folder: Path, walk: str) -> xr.Dataset:
    """One walk's implant force, net loads and knee angle, over the time that they share."""
    from scipy.io import loadmat

    dynamics_file = folder / f"input_ID_withoutContactForces_ngait_{walk}.mat"
    dynamics = loadmat(dynamics_file, simplify_cells=True)["ID"]
    time_s = dynamics["data"][:, 0]
    net_loads = dict(zip(dynamics["Coordinates"], dynamics["data"][:, 1:].T, strict=True))
    extension_nm = [sign * net_loads[name] for name, sign in JW_MOMENT_COORDINATES.values()]

    angles = read_storage(next(folder.glob(f"IK_ngait_{walk}_*.mot")))
    flexion_deg = -np.interp(time_s, angles.index, angles["knee_flexion"])

    sheet = pd.read_excel(folder / f"contact_loads_{walk}.xlsx", header=None)
    numbers = sheet[[JW_TIME_COLUMN, *JW_FORCE_COLUMNS]].apply(pd.to_numeric, errors="coerce")
    implant_time_s, *components_n = numbers.dropna().to_numpy().T
    implant_n = np.interp(time_s, implant_time_s, np.linalg.norm(components_n, axis=0))

    dims = ("time", "joint")
    is_knee = [joint == "knee" for joint in JW_MOMENT_COORDINATES]
    cycle = xr.Dataset(
        {
            "implant": ("time", implant_n),
            "extension": (dims, np.stack(extension_nm, axis=1)),
            "flexion": (dims, np.outer(flexion_deg, is_knee)),
            "compression": (dims, np.outer(net_loads["knee_ty"], is_knee)),
            "forward_shear": (dims, np.outer(net_loads["knee_tx"], is_knee)),
            "outward_shear": (dims, np.outer(net_loads["knee_tz"], is_knee)),
        },
        coords={"time": time_s, "joint": [f"right_{joint}" for joint in JW_MOMENT_COORDINATES]},
        attrs={"side": "right", "mass_kg": JW_MASS_KG, "height_m": JW_HEIGHT_M},
    )
    return cycle.sel(time=slice(implant_time_s[0], implant_time_s[-1]))
