"""Turning heads as an SVG that the browser animates by itself, with no kernel in the loop."""

import html
from collections.abc import Mapping, Sequence

import numpy as np
import xarray as xr

from lookwalk.head import Surroundings, points_in_view

WIDTH, DIAL, RADIUS = 810, 215, 76
PLOT_LEFT, PLOT_TOP, PLOT_HEIGHT = 45, DIAL + 12, 130


def heads_svg(
    yaws: Mapping[str, xr.DataArray], colours: Sequence[str], around: Surroundings, seconds: float
) -> str:
    """Each named yaw from above, lighting the points that it sees, over a plot of them all."""
    extent = max(10.0, *(float(abs(yaw).max()) for yaw in yaws.values()))
    parts = [_axes(extent, seconds)]
    for number, ((name, yaw), colour) in enumerate(zip(yaws.items(), colours, strict=True)):
        x = WIDTH * (number + 0.5) / len(yaws)
        dial = _dial(name, yaw, colour, around, seconds)
        parts.append(f'<g transform="translate({x:.0f} {DIAL - 98})">{dial}</g>')
        across = PLOT_LEFT + yaw["time"].values / seconds * (WIDTH - PLOT_LEFT - 15)
        down = PLOT_TOP + PLOT_HEIGHT / 2 * (1 - yaw.values / extent)
        points = " ".join(f"{a:.1f},{b:.1f}" for a, b in zip(across, down, strict=True))
        parts.append(
            f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="1.3"/>'
        )
    return picture("".join(parts), PLOT_TOP + PLOT_HEIGHT + 25)


def picture(content: str, height: int) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" '
        f'width="{WIDTH}" font-family="sans-serif" font-size="12" text-anchor="middle">'
        f'<rect width="100%" height="100%" fill="white"/>{content}</svg>'
    )


def _towards(azimuth_deg: float, distance: float) -> tuple[float, float]:
    """Ahead is up the page, and left is to its left."""
    angle = np.radians(azimuth_deg)
    return round(-distance * np.sin(angle), 1), round(-distance * np.cos(angle), 1)


def timing(times: np.ndarray, seconds: float) -> str:
    keys = ";".join(f"{time / seconds:.5f}" for time in times)
    return f'keyTimes="{keys}" dur="{seconds:g}s" repeatCount="indefinite"'


def moving(shape: str, kind: str, values: np.ndarray, times: str) -> str:
    """A shape that rotates or translates through the rows of `values`."""
    frames = ";".join(" ".join(f"{x:.1f}" for x in row) for row in values)
    return (
        f'<g>{shape}<animateTransform attributeName="transform" type="{kind}" values="{frames}" '
        f"{times}/></g>"
    )


def _dial(name: str, yaw: xr.DataArray, colour: str, around: Surroundings, seconds: float) -> str:
    time, half = yaw["time"].values, around.fov_horizontal_deg / 2
    rim = " ".join(
        "{},{}".format(*_towards(angle, RADIUS)) for angle in np.linspace(-half, half, 25)
    )
    head = (
        f'<polygon points="0,0 {rim}" fill="{colour}" opacity="0.2"/>'
        f'<circle r="11" fill="{colour}"/><path d="M-5,-9 0,-18 5,-9" fill="{colour}"/>'
    )
    turns = -np.append(yaw.values, yaw.values[-1])[:, None]
    parts = [
        f'<text y="{-RADIUS - 22}" font-weight="bold" fill="{colour}">{html.escape(name)}</text>',
        f'<circle r="{RADIUS}" fill="none" stroke="#ccc"/>',
        moving(head, "rotate", turns, timing(np.append(time, seconds), seconds)),
    ]
    for point, seen in points_in_view(yaw, around).groupby("point"):
        flags = seen.values.ravel()
        changes = np.flatnonzero(np.diff(flags, prepend=not flags[0]))
        fills = ["#FFD84D" if flag else "white" for flag in flags[changes]]
        x, y = _towards(seen["azimuth_deg"].item(), RADIUS)
        is_level = abs(seen["elevation_deg"].item()) <= around.fov_vertical_deg / 2
        parts += [
            f'<circle cx="{x}" cy="{y}" r="9" fill="{fills[0]}" stroke="#444" ',
            f'stroke-dasharray="{0 if is_level else 2}">',
            '<animate attributeName="fill" calcMode="discrete" ',
            f'values="{";".join(fills)}" {timing(time[changes], seconds)}/></circle>',
            f'<text x="{x}" y="{y + 4}">{point}</text>',
        ]
    return "".join(parts)


def _axes(extent: float, seconds: float) -> str:
    right, bottom, middle = WIDTH - 15, PLOT_TOP + PLOT_HEIGHT, PLOT_TOP + PLOT_HEIGHT / 2
    levels = {PLOT_TOP + 8: f"{extent:.0f}°", middle + 4: "yaw 0°", bottom: f"−{extent:.0f}°"}
    labels = [
        f'<text x="{PLOT_LEFT - 3}" y="{y}" text-anchor="end">{text}</text>'
        for y, text in levels.items()
    ]
    for share in np.linspace(0, 1, 5):
        x = PLOT_LEFT + share * (right - PLOT_LEFT)
        labels.append(f'<text x="{x:.0f}" y="{bottom + 16}">{share * seconds:g} s</text>')
    return (
        f'<path d="M{PLOT_LEFT},{PLOT_TOP} V{bottom} H{right} M{PLOT_LEFT},{middle} H{right}" '
        f'fill="none" stroke="#ccc"/>{"".join(labels)}'
        f'<path d="M{PLOT_LEFT},{PLOT_TOP} V{bottom}" stroke="#444"><animateTransform '
        f'attributeName="transform" type="translate" from="0" to="{right - PLOT_LEFT}" '
        f'dur="{seconds:g}s" repeatCount="indefinite"/></path>'
    )
