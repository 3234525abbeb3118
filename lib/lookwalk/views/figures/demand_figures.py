"""Figures of an accessibility assessment: demand over time, and who gets where."""

import math
from typing import TYPE_CHECKING

import numpy as np

from lookwalk.place import short_name
from lookwalk.tasks import VERDICTS
from lookwalk.views.style import COLOURS, label

if TYPE_CHECKING:
    import pandas as pd
    import xarray as xr
    from matplotlib.axes import Axes

LOAD_COLOURS = {
    "knee extension torque": "#0072B2",
    "knee contact force": COLOURS["contact"],
    "hip extension torque": "#009E73",
    "ankle push-off torque": "#999999",
    "shoulder torque": "#E69F00",
    "elbow torque": "#56B4E9",
    "hand push or pull": "#222222",
    "hand rim force": "#882255",
}
MAX_CURVES = 3

# As goals grow in number, the verdict chart's text shrinks, turns, and is then thinned out.
MAX_GOALS_WITH_LEVEL_LABELS = 8
MAX_GOALS_WITH_LARGE_RATIOS = 11
MAX_GOALS_WITH_RATIOS = 25
MAX_GOAL_LABELS = 90
GOAL_LABEL_CHARACTERS = 14


def draw_demand(ax: "Axes", demand: "xr.Dataset", *, fatigue_margin: float = 0.2) -> None:
    """Plot demand over capacity against time, for the three loads that come nearest to capacity.

    Each curve is the greater of the left and the right side.

    Parameters
    ----------
    ax
        The axes to draw on.
    demand
        A result of `tasks.measure_demand`, with `ratio` by time and load.
    fatigue_margin
        The width of the shaded band below capacity, as a share of capacity.

    Examples
    --------
    >>> import xarray as xr
    >>> from lookwalk.views import panels
    >>> axes = {"time": [0.0, 1.0], "load": ["left elbow torque", "right elbow torque"]}
    >>> demand = xr.DataArray([[0.1, 0.3], [0.9, 0.2]], axes).to_dataset(name="ratio")
    >>> figure, (ax,) = panels(["Opening a door"])
    >>> draw_demand(ax, demand)
    >>> ax.lines[0].get_label(), ax.lines[0].get_ydata().tolist()
    ('elbow torque', [0.3, 0.9])
    """
    ratio = demand["ratio"].to_numpy()
    # A load's name starts with its side, as in "left elbow torque".
    kinds = np.array([name.partition(" ")[2] for name in demand["load"].to_numpy()])
    curves = {kind: ratio[:, kinds == kind].max(axis=1) for kind in dict.fromkeys(kinds)}
    highest_first = sorted(curves, key=lambda kind: -curves[kind].max())
    for kind in reversed(highest_first[:MAX_CURVES]):  # so that the highest is drawn on top
        colour = LOAD_COLOURS.get(kind, COLOURS["barrier"])
        ax.plot(demand["time"], curves[kind], color=colour, linewidth=0.7, label=kind)
    ax.axhspan(1 - fatigue_margin, 1, color=COLOURS["fatigue"], alpha=0.3, linewidth=0)
    ax.axhline(1, color=COLOURS["failed"], linewidth=0.8)
    ax.set(xlabel="time (s)", ylabel="demand / capacity", xlim=(0, demand["time"][-1]))
    ax.set_ylim(0, max(1.15, 1.05 * float(demand["ratio"].max())))


def draw_verdicts(ax: "Axes", table: "pd.DataFrame") -> None:
    """Draw a grid of verdicts, with a row for each persona and a column for each goal.

    A cell has its verdict's colour and, where there is room, its peak demand ratio.

    Parameters
    ----------
    ax
        The axes to draw on.
    table
        A result of `tasks.verdict_table`, with `persona`, `goal`, `verdict` and `demand_ratio`.

    Examples
    --------
    >>> import pandas as pd
    >>> from lookwalk.views import panels
    >>> row = {"persona": "adult", "goal": "hall", "verdict": "fatigue", "demand_ratio": 0.9}
    >>> figure, (ax,) = panels(["Who gets where"])
    >>> draw_verdicts(ax, pd.DataFrame([row]))
    >>> ax.texts[0].get_text()
    '0.90'
    """
    from matplotlib.colors import to_rgb

    personas = list(dict.fromkeys(table["persona"]))
    goals = list(dict.fromkeys(table["goal"]))
    cell_colours = np.ones((len(personas), len(goals), 3))
    font_size = 7 if len(goals) <= MAX_GOALS_WITH_LARGE_RATIOS else 5.5
    for case in table.itertuples():
        row = personas.index(case.persona)
        column = goals.index(case.goal)
        cell_colours[row, column] = to_rgb(COLOURS[case.verdict])
        if len(goals) <= MAX_GOALS_WITH_RATIOS and np.isfinite(case.demand_ratio):
            text = f"{case.demand_ratio:.2f}"
            ax.text(column, row, text, ha="center", va="center", size=font_size)
    column_edges = np.arange(len(goals) + 1) - 0.5
    row_edges = np.arange(len(personas) + 1) - 0.5
    ax.pcolormesh(column_edges, row_edges, cell_colours, edgecolors="white", linewidth=0.4)
    for verdict in VERDICTS:  # empty lines, for the legend
        ax.plot([], [], "s", color=COLOURS[verdict], label=verdict)

    _label_goals(ax, goals)
    ax.set_yticks(range(len(personas)), map(label, personas))
    ax.set_ylim(len(personas) - 0.5, -0.5)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


def _label_goals(ax: "Axes", goals: list[str]) -> None:
    """Name the goals along the horizontal axis, as many as fit."""
    stride = math.ceil(len(goals) / MAX_GOAL_LABELS)
    names = [short_name(goal)[:GOAL_LABEL_CHARACTERS] for goal in goals[::stride]]
    is_crowded = len(goals) > MAX_GOALS_WITH_LEVEL_LABELS
    ax.set_xticks(
        range(0, len(goals), stride),
        names,
        rotation=90 if is_crowded else 0,
        size=6 if is_crowded else 8,
    )
