"""Exact questions about triangles, compiled: what is under a point, and what is nearest to it."""

from typing import NamedTuple

import numpy as np

from lookwalk._core.compiled import kernel

BIN_M = 0.5
EDGE = 1e-9


class Bins(NamedTuple):
    """Triangles, sorted into square columns by their bounds."""

    triangles: np.ndarray
    bounds: np.ndarray  # by triangle: lowest x, y and z, then highest
    corner: np.ndarray
    shape: np.ndarray
    starts: np.ndarray
    members: np.ndarray
    heights: np.ndarray  # by member: lowest and highest z, side by side so other storeys skip fast


def sort_into_bins(triangles: np.ndarray) -> Bins:
    bounds = np.hstack([triangles.min(axis=1), triangles.max(axis=1)])
    corner = bounds[:, :2].min(axis=0)
    low, high = (((bounds[:, n : n + 2] - corner) // BIN_M).astype(np.int64) for n in (0, 3))
    shape, spans = high.max(axis=0) + 1, high - low + 1
    counts = spans.prod(axis=1)
    owner = np.repeat(np.arange(len(triangles)), counts)
    across, along = np.divmod(
        np.arange(len(owner)) - (counts.cumsum() - counts)[owner], spans[owner, 1]
    )
    bins = (low[owner, 0] + across) * shape[1] + low[owner, 1] + along
    starts = np.append(0, np.bincount(bins, minlength=shape.prod()).cumsum())
    members = owner[bins.argsort(kind="stable")]
    heights = np.ascontiguousarray(bounds[:, [2, 5]][members])
    return Bins(np.ascontiguousarray(triangles), bounds, corner, shape, starts, members, heights)


@kernel
def surface_under(bins: Bins, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The height of the first triangle under each point, and which it is; else -inf and -1."""
    heights, found = np.full(len(points), -np.inf), np.full(len(points), -1)
    t, spans, members = bins.triangles, bins.heights, bins.members
    for n in range(len(points)):
        x, y, z = points[n, 0], points[n, 1], points[n, 2]
        i, j = int((x - bins.corner[0]) // BIN_M), int((y - bins.corner[1]) // BIN_M)
        if not (0 <= i < bins.shape[0] and 0 <= j < bins.shape[1]):
            continue
        for slot in range(
            bins.starts[i * bins.shape[1] + j], bins.starts[i * bins.shape[1] + j + 1]
        ):
            if spans[slot, 0] > z or spans[slot, 1] <= heights[n]:
                continue
            k = members[slot]
            ax, ay, bx, by = (
                t[k, 1, 0] - t[k, 0, 0],
                t[k, 1, 1] - t[k, 0, 1],
                t[k, 2, 0] - t[k, 0, 0],
                t[k, 2, 1] - t[k, 0, 1],
            )
            px, py, area = x - t[k, 0, 0], y - t[k, 0, 1], ax * by - ay * bx
            u, v = (px * by - py * bx) / area, (ax * py - ay * px) / area
            if abs(area) > EDGE and u >= -EDGE and v >= -EDGE and u + v <= 1 + EDGE:
                height = t[k, 0, 2] + u * (t[k, 1, 2] - t[k, 0, 2]) + v * (t[k, 2, 2] - t[k, 0, 2])
                if heights[n] + EDGE < height <= z:
                    heights[n], found[n] = height, k
    return heights, found


@kernel
def _clip(corners: np.ndarray, count: int, level: float, sign: float, out: np.ndarray) -> int:
    """Keep the part of a polygon above a level (+1) or below it (-1)."""
    kept = 0
    for a in range(count):
        b = (a + 1) % count
        here, there = sign * (corners[a, 2] - level), sign * (corners[b, 2] - level)
        if here >= 0:
            for axis in range(3):
                out[kept, axis] = corners[a, axis]
            kept += 1
        if (here >= 0) != (there >= 0):
            for axis in range(3):
                out[kept, axis] = corners[a, axis] + here / (here - there) * (
                    corners[b, axis] - corners[a, axis]
                )
            kept += 1
    return kept


@kernel
def _away_from(corners: np.ndarray, count: int, x: float, y: float) -> tuple[float, float]:
    """The level offset of a point from the nearest point of a convex polygon."""
    best_x, best_y, turns = np.inf, np.inf, 0
    for a in range(count):
        b = (a + 1) % count
        ex, ey = corners[b, 0] - corners[a, 0], corners[b, 1] - corners[a, 1]
        px, py = x - corners[a, 0], y - corners[a, 1]
        side = ex * py - ey * px
        turns += (side > EDGE) - (side < -EDGE)
        share = min(1.0, max(0.0, (px * ex + py * ey) / max(ex * ex + ey * ey, EDGE**2)))
        px, py = px - share * ex, py - share * ey
        if px * px + py * py < best_x * best_x + best_y * best_y:
            best_x, best_y = px, py
    return (0.0, 0.0) if count > 2 and abs(turns) == count else (best_x, best_y)


@kernel
def nearest_between(
    bins: Bins, points: np.ndarray, low: np.ndarray, high: np.ndarray, reach: float
) -> tuple[np.ndarray, np.ndarray]:
    """Each point's level offset from what is nearest between two heights, and which triangle.

    With nothing within `reach`, the offset is that long and the triangle is -1.
    """
    offsets, found = np.zeros((len(points), 2)), np.full(len(points), -1)
    above, between, bounds = np.empty((4, 3)), np.empty((6, 3)), bins.bounds
    spans, members = bins.heights, bins.members
    for n in range(len(points)):
        x, y, best = points[n, 0], points[n, 1], reach
        offsets[n, 0], bottom, top = reach, low[n], high[n]
        u, v = x - bins.corner[0], y - bins.corner[1]
        first, last = (
            max(0, int((v - reach) // BIN_M)),
            min(bins.shape[1], int((v + reach) // BIN_M) + 1),
        )
        for i in range(
            max(0, int((u - reach) // BIN_M)), min(bins.shape[0], int((u + reach) // BIN_M) + 1)
        ):
            if first >= last:
                break
            for slot in range(
                bins.starts[i * bins.shape[1] + first], bins.starts[i * bins.shape[1] + last]
            ):
                if spans[slot, 1] <= bottom or spans[slot, 0] >= top:
                    continue
                k = members[slot]
                dx = max(bounds[k, 0] - x, x - bounds[k, 3], 0.0)
                dy = max(bounds[k, 1] - y, y - bounds[k, 4], 0.0)
                if dx * dx + dy * dy >= best * best:
                    continue
                count = _clip(bins.triangles[k], 3, low[n], 1.0, above)
                dx, dy = _away_from(between, _clip(above, count, high[n], -1.0, between), x, y)
                if dx * dx + dy * dy < best * best:
                    best, found[n], offsets[n, 0], offsets[n, 1] = np.hypot(dx, dy), k, dx, dy
    return offsets, found
