"""Charts that any study can use."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lookwalk.stats import limits_of_agreement
from lookwalk.views.style import COLOURS, label

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def draw_intervals(
    ax: "Axes",
    table: pd.DataFrame,
    *,
    x: str,
    y: str,
    hue: str,
    low: str = "ci_low",
    high: str = "ci_high",
) -> None:
    """A point and its interval for each row, with a line of the chart for each `y`."""
    lines = {name: position for position, name in enumerate(table[y].unique())}
    groups = table.groupby(hue, sort=False)
    gap = min(0.22, 0.7 / max(len(groups), 1))
    for number, (name, rows) in enumerate(groups):
        height = rows[y].map(lines).to_numpy(float) + gap * (number - (len(groups) - 1) / 2)
        colour, marker = COLOURS.get(name, f"C{number}"), "D" if name == "published" else "o"
        ax.hlines(height, rows[low].to_numpy(float), rows[high].to_numpy(float), color=colour)
        ax.plot(rows[x].to_numpy(float), height, marker, color=colour, markersize=4, label=name)
    ax.set_yticks(list(lines.values()), [label(str(name)) for name in lines])
    ax.set_ylim(len(lines) - 0.5, -0.5)
    ax.grid(axis="x", color="0.92")


def draw_agreement(ax: "Axes", estimate: ArrayLike, measured: ArrayLike, **options: Any) -> None:
    """Bland and Altman's plot, with the bias and the 95% limits. `options` go to seaborn's dots."""
    import seaborn

    ours, theirs = np.asarray(estimate, float), np.asarray(measured, float)
    seaborn.scatterplot(x=(ours + theirs) / 2, y=ours - theirs, s=18, ax=ax, **options)
    ax.axhline(0, color="0.85", zorder=0)
    for level, style in zip(limits_of_agreement(ours - theirs), ("-", "--", "--"), strict=True):
        if np.isfinite(level):
            ax.axhline(level, color="0.25", linestyle=style, linewidth=0.8)
    ax.locator_params("x", nbins=4)
    ax.set(xlabel="mean of both", ylabel="ours − theirs")
