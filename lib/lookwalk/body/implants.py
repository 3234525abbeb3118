"""The forces in two instrumented knees, from the Grand Challenge data (Fregly et al. 2012)."""

from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk import datasets
from lookwalk.body.io.opensim import read_storage
from lookwalk.errors import require_choice

CYCLE_POINTS = 101
# The published body weights, which every figure in BW for these two people refers to.
PS_MASS_KG, JW_MASS_KG = 75.0, 66.7
JW_HEIGHT_M = 1.66
# Ours from the files' coordinates, which count knee flexion and plantar flexion as negative.
JW_MOMENTS = {"hip": ("hip_flexion", -1), "knee": ("knee_flexion", 1), "ankle": ("ankle_angle", -1)}


def load_implant(name: str) -> dict[str, xr.Dataset]:
    """For each gait cycle of implant_ps or implant_jw, the `implant` force by time.

    implant_ps runs from one left foot strike to the next, with `time` as a share of that.
    implant_jw has no markers, so it comes with the net loads and angles that `knee_contact` takes.
    """
    require_choice("An implant", name, ("implant_ps", "implant_jw"))
    folder = datasets.fetch(name)
    return _read_ps(folder) if name == "implant_ps" else _read_jw(folder)


def _read_ps(folder: Path) -> dict[str, xr.Dataset]:
    from scipy.io import loadmat

    walks = loadmat(folder / "eTibia_data.mat", simplify_cells=True)["eTibia_data"]["GC5"][
        "ngait_og"
    ]
    total = walks["data"][:, list(walks["colheaders"]).index("F_total_magnitude")]
    return {
        f"implant_ps/{Path(file).stem}": xr.Dataset(
            {"implant": ("time", force, {"units": "N"})},
            {"time": np.linspace(0, 1, CYCLE_POINTS)},
            {"side": "left", "mass_kg": PS_MASS_KG},
        )
        for file, force in zip(walks["trial_names"], total.T, strict=True)
    }


def _read_jw(folder: Path) -> dict[str, xr.Dataset]:
    from scipy.io import loadmat

    cycles = {}
    for path in sorted(folder.glob("contact_loads_*.xlsx")):
        walk = path.stem.rpartition("_")[2]
        stored = folder / f"input_ID_withoutContactForces_ngait_{walk}.mat"
        dynamics = loadmat(stored, simplify_cells=True)["ID"]
        time_s = dynamics["data"][:, 0]
        net = dict(zip(dynamics["Coordinates"], dynamics["data"][:, 1:].T, strict=True))
        angles = read_storage(next(folder.glob(f"IK_ngait_{walk}_*.mot")))
        sheet = pd.read_excel(path, header=None).apply(pd.to_numeric, errors="coerce")
        clock, *force = sheet[[0, 13, 14, 15]].dropna().to_numpy().T
        at_knee = {
            "flexion": -np.interp(time_s, angles.index, angles["knee_flexion"]),
            "compression": net["knee_ty"],
            "forward_shear": net["knee_tx"],
            "outward_shear": net["knee_tz"],
        }
        extension = np.stack([sign * net[column] for column, sign in JW_MOMENTS.values()], axis=1)
        cycles[f"implant_jw/{walk}"] = xr.Dataset(
            {
                "implant": ("time", np.interp(time_s, clock, np.linalg.norm(force, axis=0))),
                "extension": (("time", "joint"), extension),
                **{
                    name: (("time", "joint"), np.outer(x, [0, 1, 0])) for name, x in at_knee.items()
                },
            },
            {"time": time_s, "joint": [f"right_{joint}" for joint in JW_MOMENTS]},
            {"side": "right", "mass_kg": JW_MASS_KG, "height_m": JW_HEIGHT_M},
        ).sel(time=slice(clock[0], clock[-1]))
    return cycles
