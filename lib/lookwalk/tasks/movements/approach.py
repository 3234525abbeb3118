"""Where to stand, and how far to stoop, to get a hand to something."""

from collections.abc import Iterator

import numpy as np
import xarray as xr

from lookwalk._core.rotations import Z, norm, rotate
from lookwalk.body import SEGMENT_INDEX
from lookwalk.place import Door
from lookwalk.place.navigation import (
    WalkableSurface,
    connected_regions,
    shortest_paths,
    standing_point,
)
from lookwalk.tasks.gait import StandingPlace
from lookwalk.tasks.limb_ik import arm_lengths
from lookwalk.tasks.movements.standing import stooped

NEAREST_M, FARTHEST_M, HIGHEST_M = 0.28, 0.85, 3.0
# Shares of the arm's length between which a hand works with some bend to spare.
ARM_RANGE = (0.35, 0.97)
# A thing lies on a surface, so this much of the way to it need not be free.
LAST_STRETCH_M = 0.04
TRIES = 80


def standing_places(
    surface: WalkableSurface,
    start: np.ndarray,
    target: np.ndarray,
    ideal: np.ndarray | float,
    shut: list[Door],
) -> Iterator[np.ndarray]:
    """Places that can be walked to and have a free line to a target, the best first.

    `ideal` is the best place, or the best level distance from the target.
    """
    near = surface.floor.near(target, FARTHEST_M + 0.1)
    apart, above = norm(surface.points[near, :2] - target[:2]), target[2] - surface.points[near, 2]
    is_near = (apart > NEAREST_M) & (apart < FARTHEST_M) & (above > -0.05) & (above < HIGHEST_M)
    near, node = near[is_near], standing_point(surface, start)[1]
    near = near[connected_regions(surface)[near] == connected_regions(surface)[node]]
    for door in shut:
        floor = surface.points[near]
        near = near[
            ~door.crossed(floor, np.column_stack([0 * floor[:, :2] + target[:2], floor[:, 2]]))
        ]
    points = surface.points[near]
    if np.ndim(ideal):
        misfit = norm(points - ideal)
    else:
        walk = shortest_paths(surface, [node])[0][near]
        misfit = np.abs(norm(points[:, :2] - target[:2]) - ideal) + walk / 30
    misfit += np.maximum(0.1 - surface.margin_m[near], 0)
    free = (
        x for x in points[misfit.round(6).argsort(kind="stable")] if _is_free(surface, x, target)
    )
    return (point for point, _ in zip(free, range(TRIES), strict=False))


def _is_free(surface: WalkableSurface, point: np.ndarray, target: np.ndarray) -> bool:
    start = point + np.clip(target[2] - point[2] + 0.3, 0.6, 1.4) * Z
    length_m = float(norm(target - start))
    line = start + np.outer(
        np.arange(0, length_m - LAST_STRETCH_M, 0.02) / length_m, target - start
    )
    return bool(
        (surface.nearest_solid(line, line[:, 2] - 0.012, line[:, 2] + 0.012, 0.012)[1] < 0).all()
    )


def least_stoop(
    skeleton: xr.Dataset, stance: StandingPlace, side: str, target: np.ndarray
) -> float | None:
    depths = np.linspace(0, 1, 41)
    shoulders = stooped(skeleton, stance, depths).world(skeleton, f"{side}_upper_arm")[0]
    stretch = norm(target - shoulders) / sum(arm_lengths(skeleton))
    fitting = depths[(stretch > ARM_RANGE[0]) & (stretch < ARM_RANGE[1])]
    return float(fitting[0]) if fitting.size else None


def bumps_head(
    surface: WalkableSurface, skeleton: xr.Dataset, stance: StandingPlace, depth: float
) -> bool:
    base, turn = stooped(skeleton, stance, np.linspace(depth / 3, depth, 3)).world(skeleton, "head")
    half = skeleton["tip"].to_numpy()[SEGMENT_INDEX["head"]] / 2
    middle, radius = base + rotate(turn, half), float(norm(half))
    low, high = middle[:, 2] - radius / 2, middle[:, 2] + radius / 2
    return bool((surface.nearest_solid(middle, low, high, radius)[1] >= 0).any())
