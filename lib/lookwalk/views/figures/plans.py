"""Still pictures of a plan: its footsteps from above, and its frames from the side."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from lookwalk._core.rotations import X, Y, Z, from_axis_angle, rotate
from lookwalk.body import sole_geometry
from lookwalk.views.render.stick_figure import outline, trodden
from lookwalk.views.style import COLOURS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from lookwalk.tasks import Plan

MARGIN_M = 0.8


def draw_footsteps(ax: "Axes", plan: "Plan") -> None:
    """The scene from above, darker where it is higher, with the routes and every footprint."""
    from matplotlib.collections import PolyCollection

    steps, triangles = plan.footsteps, plan.scene.triangles
    points = steps[["x_m", "y_m", "z_m"]].to_numpy()
    been = trodden(plan)
    low, high = been.min(axis=0) - MARGIN_M, been.max(axis=0) + MARGIN_M
    # What lies overhead would hide the walk, but a wall's top is what shows the wall.
    is_wall = np.array(plan.scene.kinds)[plan.scene.owners] == "wall"
    shown = triangles[
        (triangles[..., 2].min(axis=1) < high[2])
        | (is_wall & (triangles[..., 2].max(axis=1) < high[2] + 2.2))
    ]
    shown = shown[shown[..., 2].mean(axis=1).argsort(kind="stable")]
    shade = 0.96 - 0.45 * np.clip((shown[..., 2].mean(axis=1) - been[:, 2].min()) / 2.7, 0, 1)
    greys = np.repeat(shade[:, None], 3, axis=1)
    ax.add_collection(
        PolyCollection(
            list(shown[..., :2]),
            facecolors=greys,
            edgecolors=greys,
            linewidths=0.3,
            rasterized=True,
        )
    )
    for door in plan.scene.doors.values():
        arc = door.hinge + door.width_m * door.axes(np.linspace(0, np.pi / 2, 12))[0]
        ax.plot(
            *np.vstack([door.latch, door.hinge, arc[::-1]])[:, :2].T,
            color=COLOURS["things"],
            linewidth=0.8,
        )
    for route in plan.routes:
        ax.plot(*route.points[:, :2].T, color="0.2", linewidth=0.5, linestyle=":")
    (heel, ball, tip), half = sole_geometry(plan.skeleton)
    shape = np.array(
        [heel + 0.6 * half * Y, ball + half * Y, tip, ball - half * Y, heel - 0.6 * half * Y]
    )
    turns = from_axis_angle(Z, np.radians(steps["heading_deg"].to_numpy()))[:, None]
    prints = (points[:, None] + rotate(turns, shape))[..., :2]
    for side in ("left", "right"):
        ax.add_collection(
            PolyCollection(
                list(prints[steps["side"] == side]), color=COLOURS[side], linewidths=0, label=side
            )
        )
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), xlabel="x (m)", ylabel="y (m)", aspect=1)


def draw_frames(
    ax: "Axes", plan: "Plan", times_s: Iterable[float], *, spacing_m: float = 0.9
) -> None:
    """A strip of poses side by side, each seen from its right, over a section of the ground."""
    time_s = plan.motion["time"].to_numpy()
    frames = np.abs(time_s[:, None] - list(times_s)).argmin(axis=0)
    lines, pelvis = outline(plan, frames), plan.motion.isel(time=frames).sel(segment="pelvis")
    left = rotate(pelvis["rotation"].to_numpy(), Y) + rotate(
        plan.motion["rotation"].to_numpy()[frames, 4], Y
    )
    reach = np.linspace(-0.48, 0.48, 240) * spacing_m
    for number, (middle, side) in enumerate(zip(pelvis["position"].to_numpy(), left, strict=True)):
        ahead, shift = (
            rotate(from_axis_angle(Z, np.arctan2(-side[0], side[1])), X),
            number * spacing_m,
        )
        ground = plan.scene.ground(middle + np.outer(reach, ahead) - 0.2 * Z)[0]
        ground = np.where(np.isfinite(ground), ground, np.nan)
        ax.fill_between(shift + reach, ground, np.nanmin(ground) - 0.06, color="0.82", linewidth=0)
        for name in ("things", "left", "trunk", "right"):
            points = lines[name][number]
            along = (points - middle) @ ahead
            along[np.linalg.norm((points - middle)[:, :2], axis=1) > 1.8] = np.nan
            ax.plot(
                shift + along,
                points[:, 2],
                color=COLOURS[name],
                linewidth=1.3,
                label=name if name in ("left", "right") else None,
            )
    ax.set_xticks(spacing_m * np.arange(len(frames)), [f"{x:.2f}" for x in time_s[frames]])
    ax.set(
        xlabel="time (s)",
        ylabel="height (m)",
        aspect=1,
        xlim=(-spacing_m / 2, (len(frames) - 0.5) * spacing_m),
    )
