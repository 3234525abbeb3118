"""Floor plans of where along a route each sign was legible."""

from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np
import xarray as xr

from lookwalk.rotations import Z
from lookwalk.views.floor_plans import level_of, levels_at, storey_panels
from lookwalk.views.style import label

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from lookwalk.place import Scene

SIGN_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#332288", "#882255")


def sign_plans(scene: "Scene", watched: xr.Dataset) -> "Figure":
    """For a result of `watch_signs`: lines of sight, the stronger the more walks had them."""
    from matplotlib.collections import LineCollection

    route = watched["position"].to_numpy()
    floor = np.column_stack([route[:, :2], np.maximum(scene.ground(route)[0], route[:, 2] - 1.2)])
    levels = levels_at(scene, [floor[:, 2].min() + 0.5, floor[:, 2].max()])
    storeys = level_of(floor, levels)
    shown = {name: z for at, (name, z) in enumerate(levels.items()) if at in storeys}
    figure, axes = storey_panels(scene, shown, route)
    # One line for each 15 cm, so that standing still does not darken a place.
    shares = (watched["stage"] == "legible").mean("walk").to_pandas()
    spots = np.unique(watched["walked"] // 0.15, return_index=True)[1]
    shares = np.maximum.reduceat(shares.to_numpy(), spots)
    for ax, number in zip(axes, np.unique(storeys), strict=True):
        ax.plot(*np.where(storeys == number, route[:, :2].T, np.nan), color="0.15", linewidth=1.5)
        for (name, sign), share, colour in zip(scene.signs.items(), shares.T, cycle(SIGN_COLOURS)):
            if (is_seen := (share > 0) & (storeys[spots] == number)).any():
                lines = [np.array([x, sign.point])[:, :2] for x in route[spots[is_seen]]]
                alpha = 0.05 + 0.6 * share[is_seen]
                ax.add_collection(LineCollection(lines, colors=colour, alpha=alpha, linewidths=0.9))
            if is_seen.any() or level_of((sign.point - 0.8 * Z)[None], levels)[0] == number:
                angle = np.degrees(np.arctan2(*sign.facing[1::-1])) - 90
                filling = colour if share.any() else "white"
                ax.plot(*sign.point[:2], marker=(3, 0, angle), ms=9, mec=colour, mfc=filling)
                style = {"textcoords": "offset points", "size": 8, "ha": "center", "color": colour}
                style["bbox"] = {"color": "white", "alpha": 0.8, "pad": 0.5}
                ax.annotate(label(name), sign.point[:2], (0, 8), **style)  # type: ignore[arg-type]
        for name, person in scene.people.items():
            if level_of(person.point[None], levels)[0] == number:
                ax.plot(*person.point[:2], "o", color="0.45")
                ax.annotate(f"  {name}", person.point[:2], size=7, va="center")  # type: ignore[arg-type]
    return figure
