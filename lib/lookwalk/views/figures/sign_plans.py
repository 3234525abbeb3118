"""Floor plans of where along a route each sign was legible."""

from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np
import xarray as xr

from lookwalk._core.rotations import Z, norm
from lookwalk.views.figures.floor_plans import level_of, levels_at, storey_panels
from lookwalk.views.style import share_legend

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from lookwalk.place import Scene

NEAR_M, MARGIN_M = 15.0, 1.2
SIGN_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#332288", "#882255")


def sign_plans(scene: "Scene", watched: xr.Dataset) -> "Figure":
    """For a result of `watch_signs`: lines of sight, the stronger the more walks had them."""
    from matplotlib.collections import LineCollection

    watched = watched.isel(time=watched["position"].notnull().all("space").values)
    route = watched["position"].to_numpy()
    floor = np.column_stack([route[:, :2], np.maximum(scene.ground(route)[0], route[:, 2] - 1.2)])
    levels = levels_at(scene, [floor[:, 2].min() + 0.5, floor[:, 2].max()])
    storeys = level_of(floor, levels)
    shown = {name: z for at, (name, z) in enumerate(levels.items()) if at in storeys}
    marks = np.reshape([x.point for x in scene.signs.values()], (-1, 3))
    near = np.vstack([route, marks[norm(marks - route[:, None]).min(axis=0) < NEAR_M]])[:, :2]
    across, along = np.ptp(near, axis=0)
    margin = np.maximum([(0.8 * along - across) / 2, 0], MARGIN_M)
    figure, axes = storey_panels(scene, shown, near.min(axis=0) - margin, near.max(axis=0) + margin)
    # One line for each 15 cm, so that standing still does not darken a place.
    shares = (watched["stage"] == "legible").mean("walk").to_pandas()
    spots = np.unique(watched["walked"] // 0.15, return_index=True)[1]
    shares = np.maximum.reduceat(shares.to_numpy(), spots)
    for ax, number in zip(axes, np.unique(storeys), strict=True):
        is_here = (storeys == number) & (norm(np.diff(route, axis=0, prepend=route[:1])) < 0.5)
        ax.plot(*np.where(is_here, route[:, :2].T, np.nan), color="0.15", lw=1.5, zorder=4)
        if storeys[0] == number:
            ax.plot(*route[0, :2], "s", color="0.15", zorder=4, label="start")
        for at, ((name, sign), colour) in enumerate(zip(scene.signs.items(), cycle(SIGN_COLOURS))):
            share = shares[:, at]
            if (is_seen := (share > 0) & (storeys[spots] == number)).any():
                lines = [np.array([x, sign.point])[:, :2] for x in route[spots[is_seen]]]
                alpha = 0.05 + 0.6 * share[is_seen]
                ax.add_collection(LineCollection(lines, colors=colour, alpha=alpha, linewidths=0.9))
            if is_seen.any() or level_of((sign.point - 0.8 * Z)[None], levels)[0] == number:
                filling, ink = (colour, "white") if share.any() else ("white", colour)
                ax.plot(*(sign.point + [[0], [0.6]] * sign.facing)[:, :2].T, color=colour, zorder=5)
                (x, y, _), key = sign.point, f"{at + 1} {name}"
                ax.plot(x, y, "o", ms=10, mec=colour, mfc=filling, zorder=5, label=key)
                ax.annotate(
                    str(at + 1), (x, y), color=ink, size=7, ha="center", va="center", zorder=6
                )
        for name, person in scene.people.items():
            if level_of(person.point[None], levels)[0] == number:
                ax.plot(*person.point[:2], "o", color="0.45")
                ax.annotate(f"  {name}", person.point[:2], size=7, va="center")  # type: ignore[arg-type]
    share_legend(figure)
    return figure
