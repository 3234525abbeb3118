"""Figures of demand over time, and of who gets where."""

from typing import TYPE_CHECKING

import numpy as np

from lookwalk.place import short_name
from lookwalk.tasks import VERDICTS
from lookwalk.views.style import COLOURS, label

if TYPE_CHECKING:
    import pandas as pd
    import xarray as xr
    from matplotlib.axes import Axes

LOADS = {
    "knee extension torque": "#0072B2",
    "knee contact force": COLOURS["contact"],
    "hip extension torque": "#009E73",
    "ankle push-off torque": "#999999",
    "shoulder torque": "#E69F00",
    "elbow torque": "#56B4E9",
    "hand push or pull": "#222222",
    "hand rim force": "#882255",
}
MOST_LOADS, MOST_NAMED_GOALS = 3, 25


def draw_demand(ax: "Axes", demand: "xr.Dataset", *, fatigue_margin: float = 0.2) -> None:
    """The loads that come nearest to capacity, each on its harder side."""
    kinds = np.array([name.partition(" ")[2] for name in demand["load"].to_numpy()])
    curves = {
        x: demand["ratio"].to_numpy()[:, kinds == x].max(axis=1) for x in dict.fromkeys(kinds)
    }
    for name in sorted(curves, key=lambda each: -curves[each].max())[:MOST_LOADS][::-1]:
        colour = LOADS.get(name, COLOURS["barrier"])
        ax.plot(demand["time"], curves[name], color=colour, linewidth=0.7, label=name)
    ax.axhspan(1 - fatigue_margin, 1, color=COLOURS["fatigue"], alpha=0.3, linewidth=0)
    ax.axhline(1, color=COLOURS["failed"], linewidth=0.8)
    ax.set(xlabel="time (s)", ylabel="demand / capacity", xlim=(0, demand["time"][-1]))
    ax.set_ylim(0, max(1.15, 1.05 * float(demand["ratio"].max())))


def draw_verdicts(ax: "Axes", table: "pd.DataFrame") -> None:
    """A row for each persona and a column for each goal, from `verdict_table`."""
    from matplotlib.colors import to_rgb

    personas, goals = (list(dict.fromkeys(table[x])) for x in ("persona", "goal"))
    cells = np.ones((len(personas), len(goals), 3))
    for row in table.itertuples():
        at = personas.index(row.persona), goals.index(row.goal)
        cells[at] = to_rgb(COLOURS[row.verdict])
        if len(goals) <= MOST_NAMED_GOALS and np.isfinite(row.demand_ratio):
            size = 7 if len(goals) < 12 else 5.5
            ax.text(at[1], at[0], f"{row.demand_ratio:.2f}", ha="center", va="center", size=size)
    edges = (np.arange(count + 1) - 0.5 for count in cells.shape[1::-1])
    ax.pcolormesh(*edges, cells, edgecolors="white", linewidth=0.4)
    for name in VERDICTS:
        ax.plot([], [], "s", color=COLOURS[name], label=name)
    every, is_crowded = -(-len(goals) // 90), len(goals) > 8
    names = [short_name(x)[:14] for x in goals[::every]]
    ax.set_xticks(
        range(0, len(goals), every), names, rotation=90 * is_crowded, size=6 if is_crowded else 8
    )
    ax.set_yticks(range(len(personas)), map(label, personas))
    ax.set_ylim(len(personas) - 0.5, -0.5)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
