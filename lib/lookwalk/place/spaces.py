"""Where in a space there is most room, and the storeys that spaces stand on."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from lookwalk._core.rotations import Z, norm
from lookwalk.place.scene import ABOVE_SPACE_M, BELOW_SPACE_M, Scene, Space

SPACING_M, MOST_POINTS, PASSAGE_M = 0.1, 5_000, 0.2
# Whatever is between these heights takes up room. More than this much room is as good as any.
KICK_M, HEAD_M, AMPLE_M = 0.1, 1.75, 1.0


def with_spaces(scene: Scene, rooms: Mapping[str, Mapping[str, Any]]) -> Scene:
    """Each room has a `Space`'s fields but `point`. A storey is at its spaces' usual floor."""
    spaces = {}
    for name, fields in rooms.items():
        point = roomiest(scene, fields["outline"], fields["level_m"])
        storey = fields.get("storey") or f"level {round(fields['level_m'], 2) + 0:g} m"
        spaces[name] = Space(**{**fields, "point": point, "storey": storey})
    storeys = dict(scene.storeys)
    for storey in {each.storey for each in spaces.values()}:
        levels = sorted(x.point[2] for x in spaces.values() if x.storey == storey)
        storeys[storey] = float(levels[len(levels) // 2])
    ordered = sorted(storeys.items(), key=lambda each: each[::-1])
    return replace(scene, spaces=spaces, storeys=dict(ordered))


def roomiest(scene: Scene, outline: Any, level_m: float) -> np.ndarray:
    """The place on the floor that is furthest from walls, furniture and drops."""
    from scipy.ndimage import label
    from scipy.spatial import KDTree

    centre = np.append(shapely.get_coordinates(outline.centroid)[0], level_m)
    corners = (shapely.get_coordinates(outline) - centre[:2]) @ scene.axes[:2, :2].T
    spacing = max(SPACING_M, np.sqrt(np.ptp(corners, axis=0).prod() / MOST_POINTS).round(1))
    half = np.ceil(np.abs(corners).max(axis=0) / spacing).astype(int) + 1
    # Off the round numbers, on which outlines tend to lie.
    grid = np.mgrid[-half[0] : half[0] + 1, -half[1] : half[1] + 1].reshape(2, -1).T + 0.013
    points = centre + spacing * grid @ scene.axes[:2]
    inside = np.flatnonzero(shapely.contains_xy(outline, points[:, :2]))
    points = points[inside]
    points[:, 2], faces = scene.ground(points + ABOVE_SPACE_M * Z)
    is_floor = (points[:, 2] > level_m - BELOW_SPACE_M) & ~scene.is_furniture(faces)
    if not is_floor.any():
        return np.append(shapely.get_coordinates(outline.point_on_surface())[0], level_m)
    floor = points[is_floor]
    free = free_radius(scene, floor, AMPLE_M)
    if not is_floor.all():
        free = np.minimum(free, KDTree(points[~is_floor, :2]).query(floor[:, :2])[0])
    room = np.minimum(free, shapely.distance(shapely.points(floor[:, :2]), outline.boundary))
    # The middle of a ring of desks is roomy, but no door leads to it.
    is_open = np.zeros(len(grid), bool)
    is_open[inside[is_floor]] = free.round(4) > PASSAGE_M
    regions = label(is_open.reshape(2 * half + 1))[0].ravel()[inside[is_floor]]
    doors = np.reshape([x.centre for x in scene.doors.values()] or [centre + 1e3], (-1, 3))
    entered = np.isin(regions, regions[(KDTree(doors).query(floor)[0] < 0.8) & (regions > 0)])
    return floor[np.lexsort((norm(floor - centre).round(4), -room.round(3), ~entered))[0]]


def free_radius(scene: Scene, points: np.ndarray, most_m: float) -> np.ndarray:
    """How far each point of a floor is from what stands on it or hangs over it."""
    from lookwalk.place.probes import nearest_between

    z = points[:, 2]
    return norm(nearest_between(scene.solid, points, z + KICK_M, z + HEAD_M, most_m)[0])


def widest_circle(scene: Scene, point: np.ndarray, within_m: float) -> tuple[float, str]:
    """The diameter of the widest free circle that holds a point, and what limits it.

    Its centre is within this distance of the point.
    """
    from lookwalk.place.probes import nearest_between

    square, best = np.mgrid[-7:8, -7:8].reshape(2, -1).T @ scene.axes[:2] / 7, point
    for reach in within_m / 7 ** np.arange(3.0):
        centres = best + reach * square
        radii, apart = free_radius(scene, centres, AMPLE_M), norm(centres - point)
        is_floor = np.abs(scene.ground(centres + ABOVE_SPACE_M * Z)[0] - point[2]) < BELOW_SPACE_M
        radii = np.where(is_floor & (apart <= np.minimum(radii, within_m)), radii, 0)
        best = centres[np.lexsort((apart.round(5), -radii.round(5)))[0]]
    z = best[2:]
    face = nearest_between(scene.solid, best[None], z + KICK_M, z + HEAD_M, AMPLE_M)[1][0]
    return 2 * float(radii.max()), scene.elements[scene.owners[face]] if face >= 0 else ""
