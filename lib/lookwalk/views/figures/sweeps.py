"""A figure of any result table across a sweep's grid."""

from typing import TYPE_CHECKING

import pandas as pd

from lookwalk.views.style import COLOURS, label, panels, share_legend

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_SERIES = 12
MAX_MEASURES = 9
# For rows with no colour of their own: none of these is an agent's.
OTHERS = ("#332288", "#AA4499", "#999933", "#882255", "#66AADD", "#777777")
LINES = ("-", "--", ":", "-.")


def draw_sweep(table: pd.DataFrame, swept: list[str]) -> "Figure | None":
    """A panel for each measure and parameter that matters, with a line for each named row.

    Only summaries are drawn: tables whose text columns name a dozen rows at most.
    """
    own = table.drop(columns=swept)
    measures = [name for name in own.select_dtypes("number") if not name.endswith("_sd")]
    names = [
        name for name in own.select_dtypes(exclude=["number", "bool"]) if own[name].nunique() > 1
    ]
    series = pd.Series([tuple(map(str, row)) for row in own[names].to_numpy()], dtype=object)
    if not measures or own.empty or series.nunique() > MAX_SERIES:
        return None
    means = table.assign(_series=series).groupby(["_series", *swept], sort=False)[measures].mean()

    def moves(measure: str, parameter: str) -> bool:
        others = [name for name in means.index.names if name != parameter]
        groups = means[measure].groupby(others)
        return bool((groups.max() - groups.min() > 1e-9).any())

    moving = [name for name in measures if any(moves(name, each) for each in swept)][:MAX_MEASURES]
    pairs = [(name, each) for each in swept for name in moving if moves(name, each)]
    if not pairs:
        return None
    figure, axes = panels((label(measure) for measure, _ in pairs), columns=3, height=2)
    for ax, (measure, parameter) in zip(axes, pairs, strict=True):
        for number, (key, rows) in enumerate(means[measure].groupby("_series", sort=False)):
            rows = rows.dropna().reset_index()
            is_number = rows[parameter].dtype.kind in "fi"
            rows[parameter] = rows[parameter] if is_number else rows[parameter].map(_short)
            line = rows.groupby(parameter, sort=is_number)[measure].mean()
            colour, dashes = _style(key, number, series)
            ax.plot(rows[parameter], rows[measure], ".", color=colour, alpha=0.5)
            ax.plot(line.index, line, color=colour, linestyle=dashes, label=", ".join(key) or None)
        if table[parameter].dtype.kind in "fi" and table[parameter].nunique() <= 6:
            ax.set_xticks(table[parameter].unique())
        ax.set_xlabel(parameter)
    if names:
        share_legend(figure)
    return figure


def _short(value: object) -> str:
    text = str(value) or "(none)"
    return text if len(text) <= 18 else f"…{text[-17:]}"


def _style(key: tuple[str, ...], number: int, series: pd.Series) -> tuple[str, str]:
    """The last name of a row gives its usual colour, and the names before it a kind of line."""
    if not key or key[-1] not in COLOURS:
        return OTHERS[number % len(OTHERS)], LINES[number // len(OTHERS)]
    leads = list(dict.fromkeys(each[:-1] for each in series.unique()))
    return COLOURS[key[-1]], LINES[leads.index(key[:-1]) % len(LINES)]
