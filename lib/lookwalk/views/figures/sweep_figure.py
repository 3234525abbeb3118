"""A figure of any result table across the grid of a parameter sweep."""

from typing import TYPE_CHECKING

import pandas as pd

from lookwalk.views.style import COLOURS, label, panels, share_legend

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_SERIES = 12
MAX_MEASURES = 9
MIN_VARIATION = 1e-9  # a measure that changes by less does not depend on the parameter
MAX_TICKED_VALUES = 6  # a parameter with so few values gets a tick at each
TICK_LABEL_CHARACTERS = 18
# For series that have no colour in the project's palette.
SPARE_COLOURS = ("#332288", "#AA4499", "#999933", "#882255", "#66AADD", "#777777")
LINE_STYLES = ("-", "--", ":", "-.")
SERIES_LEVEL = "_series"

# A series is named by a row's values in the text columns, such as ("measured", "common").
SeriesKey = tuple[str, ...]


def draw_sweep(table: pd.DataFrame, swept: list[str]) -> "Figure | None":
    """Plot each measure of a result table against each swept parameter that it depends on.

    Numeric columns are measures, and text columns name the series. Dots are the points of the
    grid, and a line is their mean over the other parameters.

    Parameters
    ----------
    table
        One result table of all the runs, with a column for each swept parameter.
    swept
        The names of those columns.

    Returns
    -------
    matplotlib.figure.Figure or None
        None if nothing varies, or if the table is not a summary: it has over a dozen series.
    """
    results = table.drop(columns=swept)
    measures = [name for name in results.select_dtypes("number") if not name.endswith("_sd")]
    text_columns = results.select_dtypes(exclude=["number", "bool"])
    key_columns = [name for name in text_columns if results[name].nunique() > 1]
    keys = pd.Series(
        [tuple(map(str, row)) for row in results[key_columns].to_numpy()], dtype=object
    )
    if not measures or results.empty or keys.nunique() > MAX_SERIES:
        return None

    keyed = table.assign(**{SERIES_LEVEL: keys})
    means = keyed.groupby([SERIES_LEVEL, *swept], sort=False)[measures].mean()
    dependencies = _find_dependencies(means, swept)
    if not dependencies:
        return None

    figure, axes = panels((label(measure) for measure, _ in dependencies), columns=3, height=2)
    for ax, (measure, parameter) in zip(axes, dependencies, strict=True):
        _draw_series(ax, means[measure], parameter, list(keys.unique()))
        values = table[parameter]
        if _is_numeric(values) and values.nunique() <= MAX_TICKED_VALUES:
            ax.set_xticks(values.unique())
        ax.set_xlabel(parameter)
    if key_columns:
        share_legend(figure)
    return figure


def _find_dependencies(means: pd.DataFrame, swept: list[str]) -> list[tuple[str, str]]:
    """The pairs of a measure and a parameter that it varies with, parameter by parameter."""
    varying = [
        measure
        for measure in means.columns
        if any(_varies_with(means[measure], parameter) for parameter in swept)
    ]
    return [
        (measure, parameter)
        for parameter in swept
        for measure in varying[:MAX_MEASURES]
        if _varies_with(means[measure], parameter)
    ]


def _varies_with(measure: pd.Series, parameter: str) -> bool:
    """Whether a measure changes with one parameter while all else is held fixed."""
    held_fixed = [level for level in measure.index.names if level != parameter]
    groups = measure.groupby(held_fixed)
    return bool((groups.max() - groups.min() > MIN_VARIATION).any())


def _draw_series(ax: "Axes", measure: pd.Series, parameter: str, keys: list[SeriesKey]) -> None:
    """Plot one measure against one parameter, with dots and a mean line for each series."""
    for number, (key, values) in enumerate(measure.groupby(SERIES_LEVEL, sort=False)):
        rows = values.dropna().reset_index()
        is_numeric = _is_numeric(rows[parameter])
        if not is_numeric:
            rows[parameter] = rows[parameter].map(_tick_label)
        mean = rows.groupby(parameter, sort=is_numeric)[measure.name].mean()
        colour, linestyle = _line_style(key, number, keys)
        ax.plot(rows[parameter], rows[measure.name], ".", color=colour, alpha=0.5)
        ax.plot(mean.index, mean, color=colour, linestyle=linestyle, label=", ".join(key) or None)


def _is_numeric(values: pd.Series) -> bool:
    """Whether a column holds floats or integers, as opposed to text or booleans."""
    return values.dtype.kind in "fi"


def _tick_label(value: object) -> str:
    """A parameter's value as text. A long one keeps its end, which is where paths differ."""
    text = str(value) or "(none)"
    if len(text) <= TICK_LABEL_CHARACTERS:
        return text
    return f"…{text[1 - TICK_LABEL_CHARACTERS :]}"


def _line_style(key: SeriesKey, number: int, keys: list[SeriesKey]) -> tuple[str, str]:
    """A series' colour, from its last name if the palette has it, and dashes, from the others."""
    if not key or key[-1] not in COLOURS:
        cycle, position = divmod(number, len(SPARE_COLOURS))
        return SPARE_COLOURS[position], LINE_STYLES[cycle]
    prefixes = list(dict.fromkeys(other[:-1] for other in keys))
    return COLOURS[key[-1]], LINE_STYLES[prefixes.index(key[:-1]) % len(LINE_STYLES)]
