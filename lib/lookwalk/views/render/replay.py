"""Plans played back in 3D, on one page that needs no network."""

import html
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from lookwalk._core.rotations import Z
from lookwalk.views.render.stick_figure import outline, trodden
from lookwalk.views.style import COLOURS

if TYPE_CHECKING:
    from lookwalk.tasks import Plan

FRAME_S, MOST_FRAMES = 0.08, 600
MARGIN_M = 1.5
SECTION = '<section><div></div><script type="application/json">{}</script></section>'
PAGE = """<!doctype html><meta charset="utf-8"><title>Playback</title>
<style>body {{ margin: 0; font: 14px system-ui, sans-serif; background: white }}
section:not(.shown) {{ display: none }} select {{ margin: 6px; font: inherit }}</style>
<script>{plotly}</script>
<select aria-label="Plan">{options}</select>{sections}
<script>
const menu = document.querySelector("select"), sections = [...document.querySelectorAll("section")];
menu.onchange = () => sections.forEach((section, number) => {{
  const isChosen = number == menu.selectedIndex, plot = section.firstElementChild;
  section.classList.toggle("shown", isChosen);
  if (!isChosen) return Plotly.purge(plot);
  const figure = JSON.parse(section.lastElementChild.textContent);
  Plotly.newPlot(plot, {{...figure, config: {{displayModeBar: false, responsive: true}}}});
}});
menu.onchange();
</script>"""


def replay(plans: Mapping[str, "Plan"]) -> str:
    """An HTML page with a menu of these plans, each with a play button and a time slider."""
    from plotly.io.json import to_json_plotly
    from plotly.offline import get_plotlyjs

    # The JSON has its angle brackets escaped, so no name can close the script.
    sections = (SECTION.format(to_json_plotly(_figure(plan))) for plan in plans.values())
    options = "".join(f"<option>{html.escape(name)}</option>" for name in plans)
    return PAGE.format(plotly=get_plotlyjs(), options=options, sections="".join(sections))


def _figure(plan: "Plan") -> dict[str, Any]:
    time_s, steps = plan.motion["time"].to_numpy(), trodden(plan)
    every = max(round(FRAME_S / time_s[1]), -(-len(time_s) // MOST_FRAMES))
    frames, origin = np.arange(0, len(time_s), every), steps[0].round()
    lines = {name: (each - origin).round(3) for name, each in outline(plan, frames).items()}
    low = steps.min(axis=0) - origin - [MARGIN_M, MARGIN_M, 0.3]
    high = steps.max(axis=0) - origin + [MARGIN_M, MARGIN_M, 2.3]

    def traces(frame: int) -> list[dict[str, Any]]:
        return [
            {"type": "scatter3d", **dict(zip("xyz", x[frame].T.tolist(), strict=True))}
            for x in lines.values()
        ]

    def go(names: list[str | None] | None, milliseconds: float = 0) -> dict[str, Any]:
        timing = {"frame": {"duration": milliseconds}, "transition": {"duration": 0}}
        return {
            "method": "animate",
            "args": [names, {"mode": "immediate", "fromcurrent": True, **timing}],
        }

    names = [f"{x:.2f}" for x in time_s[frames]]
    body = [
        trace | {"mode": "lines", "line": {"color": COLOURS[name], "width": 6}, "hoverinfo": "skip"}
        for name, trace in zip(lines, traces(0), strict=True)
    ]
    axes = {
        f"{x}axis": {"range": [a, b], "visible": False}
        for x, a, b in zip("xyz", low, high, strict=True)
    }
    shape = dict(zip("xyz", 2 * (high - low) / (high - low).max(), strict=True))
    buttons = [
        {"label": "Play", **go(None, 1000 * every * time_s[1])},
        {"label": "Pause", **go([None])},
    ]
    layout = {
        "scene": axes
        | {
            "aspectmode": "manual",
            "aspectratio": shape,
            "camera": {"eye": {"x": -0.7, "y": -1.9, "z": 0.9}},
        },
        "updatemenus": [
            {"type": "buttons", "direction": "left", "buttons": buttons, "x": 0.14, "y": -0.06}
        ],
        "sliders": [
            {
                "steps": [{"label": x, **go([x])} for x in names],
                "x": 0.16,
                "len": 0.82,
                "minorticklen": 0,
                "currentvalue": {"suffix": " s"},
            }
        ],
        **{"height": 500, "margin": dict.fromkeys("lrtb", 4), "showlegend": False, "uirevision": 1},
    }
    moving = [
        {"name": x, "data": traces(n), "traces": list(range(len(body)))}
        for n, x in enumerate(names)
    ]
    return {"data": body + _solids(plan, origin, low, high), "layout": layout, "frames": moving}


def _solids(
    plan: "Plan", origin: np.ndarray, low: np.ndarray, high: np.ndarray
) -> list[dict[str, Any]]:
    """The scene near the walk. What is not walked on is faint, so that it hides nobody."""
    scene, solids = plan.scene, []
    triangles = scene.triangles - origin
    is_near = ((triangles.max(axis=1) > low) & (triangles.min(axis=1) < high)).all(axis=1)
    been = trodden(plan)
    # A long route's box holds most of a building, so what is far from every step is left out.
    bounds, is_beside = scene.solid.bounds, np.zeros(len(triangles), bool)
    for point in np.unique(been.round(), axis=0):
        below, above = point - MARGIN_M + 0.7 * Z, point + MARGIN_M + 0.3 * Z
        is_beside |= ((bounds[:, 3:] > below) & (bounds[:, :3] < above)).all(axis=1)
    is_near &= is_beside
    is_trodden = np.isin(scene.elements, scene.name_ground(been + 0.05 * Z))[scene.owners]
    for chosen, opacity in ((is_trodden, 0.75), (~is_trodden, 0.2)):
        if len(points := triangles[is_near & chosen].reshape(-1, 3).round(3)):
            points, corners = np.unique(points, axis=0, return_inverse=True)
            corners = corners.reshape(-1, 3)
            mesh = dict(zip("xyzijk", [*points.T.tolist(), *corners.T.tolist()], strict=True))
            look = {
                "color": "#B8B8B0",
                "opacity": opacity,
                "flatshading": True,
                "hoverinfo": "skip",
            }
            solids.append({"type": "mesh3d", **mesh, **look, "lighting": {"ambient": 0.65}})
    return solids
