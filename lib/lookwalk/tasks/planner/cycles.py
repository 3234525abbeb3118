"""Gait cycles of planned motion, and those of healthy adults to set beside them."""

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk import datasets
from lookwalk._core.bundled import bundled
from lookwalk.body import GRAVITY_M_S2, LEG_JOINTS
from lookwalk.errors import InputError, require_choice
from lookwalk.tasks.planner.planning import Plan

PERCENT = pd.Index(np.arange(101), name="cycle_pct")
# Quantity: its sheet and its name in Bovi's workbook, which swaps the labels of two forces.
BOVI = {
    "hip_deg": ("Joint Rotations", "Hip Flex/Extension"),
    "knee_deg": ("Joint Rotations", "Knee Flex/Extension"),
    "ankle_deg": ("Joint Rotations", "Ankle Dorsi/Plantarflexion"),
    "hip_nm_per_kg": ("Joint Moments", "Hip Ext/Flexion"),
    "knee_nm_per_kg": ("Joint Moments", "Knee Ext/Flexion"),
    "ankle_nm_per_kg": ("Joint Moments", "Ankle Dorsi/Plantarflexion"),
    "vertical_bw": ("Ground Reaction Forces", "Medio/Lateral"),
}
ADULT_COLUMNS = {"level": 29, "ascent": 50, "descent": 53}
BOVI_ANKLE_OFFSET_DEG = -22.0
# Bovi's people stepped on or off a short flight, so only this much of a cycle is on stairs.
STAIR_PERCENT = 60


def middle_cycle(plan: Plan, loads: xr.Dataset) -> pd.DataFrame:
    """The middle gait cycle, from one landing of a foot to its next, by percent.

    Its columns are the angle and the extension moment of hip, knee and ankle, vertical_bw,
    net_bw and contact_bw.
    """
    steps, mass_kg = plan.footsteps, plan.person.mass_kg
    if (middle := len(steps) // 2) < 2 or middle + 2 >= len(steps):
        raise InputError("The plan has too few steps for a whole gait cycle.")
    side, times = (
        steps["side"][middle],
        np.linspace(steps["start_s"][middle], steps["start_s"][middle + 2], 101),
    )
    own = loads.sel(side=side, space="z", joint=[f"{side}_{joint}" for joint in LEG_JOINTS]).interp(
        time=times
    )
    columns = {f"{x}_deg": own["flexion"][:, n] for n, x in enumerate(LEG_JOINTS)}
    columns |= {
        f"{x}_nm_per_kg": own["extension"][:, n] / mass_kg for n, x in enumerate(LEG_JOINTS)
    }
    forces = {"vertical_bw": "ground_force", "net_bw": "knee_net", "contact_bw": "knee_contact"}
    columns |= {name: own[source] / mass_kg / GRAVITY_M_S2 for name, source in forces.items()}
    return pd.DataFrame({name: each.to_numpy() for name, each in columns.items()}, PERCENT)


def load_norms() -> pd.DataFrame:
    """Bovi's (2011) adults: scenario, quantity, cycle_pct, mean and sd. It is downloaded once."""
    import xlrd

    book, parts = xlrd.open_workbook(datasets.fetch("norms") / "bovi2011_mmc3.xls"), []
    for quantity, (sheet, name) in BOVI.items():
        rows = np.array(
            [
                [x.value for x in row[2:]]
                for row in book.sheet_by_name(sheet)
                if row[0].value == name
            ],
            float,
        )
        for scenario, column in ADULT_COLUMNS.items():
            low, mean = rows[:, column - 2 : column].T
            offset = BOVI_ANKLE_OFFSET_DEG * (quantity == "ankle_deg")
            part = pd.DataFrame({"mean": mean - offset, "sd": np.abs(mean - low)}, PERCENT)
            part = part if scenario == "level" else part.loc[:STAIR_PERCENT]
            parts.append(part.reset_index().assign(scenario=scenario, quantity=quantity))
    return pd.concat(parts, ignore_index=True)[["scenario", "quantity", "cycle_pct", "mean", "sd"]]


def published_table(number: int) -> pd.DataFrame:
    """The accessibility paper's Table 2, 3, 4 or 5."""
    require_choice("The table", str(number), "2345")
    return pd.read_csv(
        bundled("data", "published", f"body_table_{number}.csv"), dtype={"mass_kg": float}
    )
