"""Colours, labels and the grid of panels that every figure starts from."""

import math
import warnings
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from PIL.ImageFont import FreeTypeFont

# From Okabe and Ito's and Paul Tol's palettes, which colour-blind readers can tell apart.
COLOURS = {
    "steady": "#88CCEE",
    "scanning": "#DDCC77",
    "rapid_turn": "#CC6677",
    "rule_based": "#E69F00",
    "common": "#009E73",
    "action_specific": "#0072B2",
    "lifelike": "#AA4499",
    "still": "#DDDDDD",
    "swaying": "#88CCEE",
    "glance_start": "#999933",
    "glance_end": "#DDCC77",
    "turn_start": "#882255",
    "turn_end": "#CC6677",
    "fixed": "#999999",
    "object": "#117733",
    "tread": "#DDCC77",
    "sign": "#88CCEE",
    "person": "#CC6677",
    "people": "#222222",
    "this run": "#332288",
    "measured": "#332288",
    "declared": "#44AA99",
    "published": "#D55E00",
    "raw": "#AAAAAA",
    "plates": "#222222",
    "implant": "#222222",
    "known answer": "#222222",
    "reference": "#44AA99",
    "full": "#0072B2",
    "paper": "#E69F00",
    "other people": "#999999",
    "contact": "#AA4499",
    "net": "#88CCEE",
    "left": "#56B4E9",
    "right": "#D55E00",
    "trunk": "#222222",
    "things": "#117733",
    "level": "#0072B2",
    "ascent": "#009E73",
    "descent": "#CC79A7",
    "feasible": "#88CCEE",
    "fatigue": "#DDCC77",
    "failed": "#CC6677",
    "unreachable": "#555555",
    "barrier": "#D50032",
    "gaze": "#222222",
    "eye": "#0072B2",
    "head": "#E69F00",
    "torso": "#009E73",
    "simulated": "#D55E00",
    "unclamped": "#CC6677",
    "per_eye": "#DDCC77",
    "shared_focus": "#332288",
}
UNITS = {
    "_nm_per_kg": "N·m/kg",
    "_bw": "BW",
    "_kg": "kg",
    "_m_s": "m/s",
    "_deg_s": "°/s",
    "_deg": "°",
    "_deg2": "°²",
    "_s": "s",
    "_hz": "Hz",
    "_m": "m",
    "_pct": "%",
}
SPELLINGS = {"rule_based": "rule-based", "action_specific": "action-specific"}
CJK_FONTS = ["Noto Sans CJK SC", "Microsoft YaHei", "PingFang SC", "Arial Unicode MS"]
WIDTH_INCHES = 9.0


def label(name: str) -> str:
    """A column's name as it reads on an axis.

    >>> label("scan_period_s")
    'scan period (s)'
    """
    for suffix, unit in UNITS.items():
        if name.endswith(suffix):
            return f"{label(name.removesuffix(suffix))} ({unit})"
    return SPELLINGS.get(name, name.replace("_", " "))


def panels(
    titles: Iterable[str], *, columns: int = 1, height: float = 2.2, **options: Any
) -> tuple["Figure", list["Axes"]]:
    """A figure with a panel for each title. `height` is a row's, in inches."""
    from matplotlib.figure import Figure

    _use_style()
    names = list(titles)
    columns = min(columns, len(names))
    rows = math.ceil(len(names) / columns)
    figure = Figure(figsize=(WIDTH_INCHES, rows * height + 0.5), layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False, **options).flat)
    for ax, name in zip(axes, names, strict=False):
        ax.set_title(name, loc="left")
    for ax in axes[len(names) :]:
        ax.remove()
    return figure, axes[: len(names)]


def share_legend(figure: "Figure") -> None:
    """Replace the panels' legends by one above them all."""
    entries: dict[str, Any] = {}
    for ax in figure.axes:
        handles, names = ax.get_legend_handles_labels()
        entries |= dict(zip(map(label, names), handles, strict=True))
        if legend := ax.get_legend():
            legend.remove()
    columns = max(1, min(6, 125 // (8 + max(map(len, entries), default=0))))
    figure.legend(
        entries.values(), entries, loc="outside upper center", ncols=columns, frameon=False
    )


def lettering(text: str, size_px: float) -> "FreeTypeFont":
    """A font for pictures. Unlike a figure's, it has no fallback, so the text chooses it."""
    from matplotlib import font_manager
    from PIL import ImageFont

    names = [*CJK_FONTS * (max(text, default="") >= "\u2e80"), "DejaVu Sans"]
    return ImageFont.truetype(
        font_manager.findfont(font_manager.FontProperties(family=names)), size_px
    )


@cache
def _use_style() -> None:
    import seaborn
    from matplotlib import font_manager

    installed = {font.name for font in font_manager.fontManager.ttflist}
    settings = {
        "font.family": ["DejaVu Sans", *(name for name in CJK_FONTS if name in installed)],
        # Names come from users' files, where a dollar sign is not mathematics.
        "text.parse_math": False,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titleweight": "bold",
        "lines.linewidth": 1.2,
    }
    seaborn.set_theme("paper", "ticks", "colorblind", rc=settings)
    warnings.filterwarnings("ignore", "Glyph .* missing from font")
