"""Measure a door from its mesh: the clear opening, the leaf and what stays in the way."""

from typing import Any

import numpy as np
import shapely

from lookwalk._core.rotations import Z, unit
from lookwalk.place.doors import DEFAULT_HANDLE_HEIGHT_M, USUAL_FORCE_N, Door
from lookwalk.place.io.parts import prism

# Sections through a glazed leaf's bottom rail, and under the handle.
CUTS_M = (0.05, 0.6)
NARROWEST_LEAF_M, WIDEST_LEAF_M, WIDEST_FRAME_M, TOUCH_M = 0.3, 1.4, 0.2, 0.015
USUAL_LEAF_M, THICKEST_LEAF_M, HIGHEST_SILL_M = 0.045, 0.07, 0.1


def measure_door(
    triangles: np.ndarray, opening: np.ndarray | None, facts: dict[str, Any]
) -> tuple[Door, np.ndarray] | None:
    """The door, with solids for its threshold and all beside its clear opening. A hatch is none."""
    axes, operation = _axes(triangles, np.array(facts["axes"])), facts["operation"]
    origin = np.append(triangles[0, 0, :2], triangles[..., 2].min())
    local = (triangles - origin) @ axes.T
    hole = local if opening is None else (opening - origin) @ axes.T
    near, far = (
        max(x[..., 0].min() for x in (local, hole)),
        min(x[..., 0].max() for x in (local, hole)),
    )
    height_m = min(x[..., 2].max() for x in (local, hole))
    if height_m < 2 * CUTS_M[1] or far - near < NARROWEST_LEAF_M:
        return None
    pieces = [local[np.equal(facts["pieces"], each)] for each in np.unique(facts["pieces"])]
    leaves = [
        x
        for x in pieces
        if any(np.diff(_cut(x, z)).max(initial=0) > NARROWEST_LEAF_M for z in CUTS_M)
    ]
    frames = [_cut(x, CUTS_M[1]) for x in pieces if not any(x is leaf for leaf in leaves)]
    left, right = _between_frames(np.vstack([np.empty((0, 2)), *frames]), near, far)
    leaf = max(leaves or [hole], key=lambda each: np.ptp(each[..., 0]).round(3))
    plane, thickness = (leaf[..., 1].max() + leaf[..., 1].min()) / 2, np.ptp(leaf[..., 1])
    kind = next((x for x in ("sliding", "revolving") if x.upper() in operation), "hinged")
    is_hung_left = not operation.endswith("RIGHT")
    if kind == "revolving":
        # One compartment is as wide as the drum's radius.
        left, right = left + (right - left) / 4, right - (right - left) / 4
    elif len(spans := _side_by_side(leaves)) > 1 and operation != "DOUBLE_DOOR_SLIDING":
        if "FIXED" not in operation:
            is_hung_left = bool(np.diff(spans[0]) > np.diff(spans[-1]) + TOUCH_M)
        left, right = (left, spans[0, 1]) if is_hung_left else (spans[-1, 0], right)
    elif kind == "hinged" and ("DOUBLE_DOOR" in operation or right - left > WIDEST_LEAF_M):
        left, is_hung_left = (left + right) / 2, False
    if kind == "hinged":
        # Open at a right angle, the leaf takes up its thickness.
        taken = thickness if 0.01 < thickness < THICKEST_LEAF_M else USUAL_LEAF_M
        left, right = (left + taken, right) if is_hung_left else (left, right - taken)
    solids = [x for x in pieces if x[..., 2].max() < HIGHEST_SILL_M]
    for start, end in ((near, left), (right, far)):
        if end - start > 0.001:
            corners = [(start, -1), (end, -1), (end, 1), (start, 1)]
            top = np.array([[x, plane + y * USUAL_LEAF_M / 2, height_m] for x, y in corners])
            solids.append(prism(top, 0.0))
    ends = origin + np.array([[left, plane, 0], [right, plane, 0]]) @ axes
    hinge, latch = ends if is_hung_left else ends[::-1]
    sizes = float(height_m), DEFAULT_HANDLE_HEIGHT_M, USUAL_FORCE_N
    door = Door(hinge, latch, axes[1], *sizes, False, kind, is_force_assumed=True)
    return door, origin + np.concatenate([np.empty((0, 3, 3)), *solids]) @ axes


def _axes(triangles: np.ndarray, placed: np.ndarray) -> np.ndarray:
    """Along the wall, the way it opens, and up. IFC places a door so, but not every export does."""
    plan = triangles[..., :2].reshape(-1, 2) - triangles[0, 0, :2]
    box = shapely.get_coordinates(shapely.oriented_envelope(shapely.multipoints(plan)))
    sides = sorted(np.diff(box[:3], axis=0), key=np.linalg.norm)
    along = unit(placed[0] * [1, 1, 0])
    if sides and np.linalg.norm(sides[-1]) > 1.5 * np.linalg.norm(sides[0]) * (len(sides) - 1):
        longest = unit(np.append(sides[-1], 0))
        if abs(longest @ along) < 0.98:
            along = longest * (1 if longest @ along >= 0 else -1)
    across = np.cross(Z, along)
    return np.array([along, across * (1 if across @ placed[1] >= 0 else -1), Z])


def _cut(triangles: np.ndarray, z: float) -> np.ndarray:
    """The stretches along the wall that a level section meets."""
    start, end = triangles, np.roll(triangles, 1, axis=1)
    is_cut = (start[..., 2] > z) != (end[..., 2] > z)
    start, end = start[is_cut], end[is_cut]
    x = start[:, 0] + (z - start[:, 2]) / (end - start)[:, 2] * (end - start)[:, 0]
    return _merged(np.sort(x.reshape(-1, 2)).tolist(), 1e-4)


def _merged(spans: list[list[float]], gap_m: float) -> np.ndarray:
    merged: list[list[float]] = []
    for low, high in sorted(spans):
        if merged and low <= merged[-1][1] + gap_m:
            merged[-1][1] = max(merged[-1][1], high)
        else:
            merged.append([low, high])
    return np.reshape(merged, (-1, 2))


def _side_by_side(leaves: list[np.ndarray]) -> np.ndarray:
    """Each leaf's stretch along the wall. Panes and panels belong to the leaf that they lie in."""
    tall = [x[..., 0] for x in leaves if x[..., 2].max() > CUTS_M[1]]
    return _merged([[x.min(), x.max()] for x in tall], -2 * TOUCH_M)


def _between_frames(spans: np.ndarray, near: float, far: float) -> tuple[float, float]:
    left, right = near, far
    for low, high in spans:
        if low < near + TOUCH_M and high < near + WIDEST_FRAME_M:
            left = max(left, high)
        if high > far - TOUCH_M and low > far - WIDEST_FRAME_M:
            right = min(right, low)
    return left, right
