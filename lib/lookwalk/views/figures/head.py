"""Drawings of head orientation."""

from typing import TYPE_CHECKING, Any

import numpy as np
import xarray as xr

from lookwalk.head import RATE_HZ, STATES, Surroundings
from lookwalk.views.style import COLOURS

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.projections.polar import PolarAxes


def draw_yaw(ax: "Axes", yaw: xr.DataArray, **style: Any) -> None:
    """Yaw against time, with the line broken at gaps."""
    time = yaw["time"].values
    after_gaps = np.flatnonzero(np.diff(time) > 1.5 / RATE_HZ) + 1
    broken = (np.insert(values, after_gaps, np.nan) for values in (time, yaw.values))
    style.setdefault("color", COLOURS["people"])
    ax.plot(*broken, **style)
    ax.set(xlabel="time (s)", ylabel="yaw (°, left +)")
    ax.margins(x=0)


def draw_states(ax: "Axes", state: xr.DataArray) -> None:
    """Shade the background by the state at each time."""
    time, codes = state["time"].values, state.values
    opens = np.diff(codes, prepend=-2).astype(bool) | (np.diff(time, prepend=0) > 1.5 / RATE_HZ)
    firsts = np.flatnonzero(opens)
    spans = np.column_stack(
        [time[firsts] - 0.5 / RATE_HZ, np.diff(firsts, append=len(time)) / RATE_HZ]
    )
    for code, name in enumerate(state.attrs.get("flag_meanings", "").split() or STATES):
        ax.broken_barh(
            spans[codes[firsts] == code].tolist(),
            (0, 1),
            transform=ax.get_xaxis_transform(),
            facecolor=COLOURS[name],
            linewidth=0,
            alpha=0.55,
            label=name,
        )


def draw_surroundings(ax: "PolarAxes", surroundings: Surroundings) -> None:
    """From above, on polar axes: the field of view, and the points with their elevations."""
    ax.set_theta_zero_location("N")
    ax.bar(0, 1, np.radians(surroundings.fov_horizontal_deg), color="0.85")
    points = zip(surroundings.poi_azimuth_deg, surroundings.poi_elevation_deg, strict=True)
    for number, (azimuth, elevation) in enumerate(points, 1):
        is_level = abs(elevation) <= surroundings.fov_vertical_deg / 2
        angle = np.radians(azimuth)
        ax.plot(angle, 0.85, "o" if is_level else "x", color=COLOURS["people"])
        ax.text(angle, 0.62, f"{number}\n{elevation:+g}°", ha="center", va="center", size=8)
    ax.set_xticks(np.radians([0, 90, 180, 270]), ["ahead", "left", "behind", "right"])
    ax.set(ylim=(0, 1), yticks=[])
    ax.grid(False)
