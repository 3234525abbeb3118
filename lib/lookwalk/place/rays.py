"""The first triangle on a straight line, compiled."""

import math
from typing import Any

import numpy as np

from lookwalk._core.compiled import kernel
from lookwalk.place.probes import BIN_M, EDGE, Bins


@kernel
def _share_to(t: Any, line: Any) -> float:
    """How far along the line it meets the triangle, by Cramer's rule; infinite if it does not."""
    ax, ay, az = t[1, 0] - t[0, 0], t[1, 1] - t[0, 1], t[1, 2] - t[0, 2]
    bx, by, bz = t[2, 0] - t[0, 0], t[2, 1] - t[0, 1], t[2, 2] - t[0, 2]
    dx, dy, dz = line[1, 0] - line[0, 0], line[1, 1] - line[0, 1], line[1, 2] - line[0, 2]
    ox, oy, oz = line[0, 0] - t[0, 0], line[0, 1] - t[0, 1], line[0, 2] - t[0, 2]
    nx, ny, nz = ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx
    cx, cy, cz = oy * dz - oz * dy, oz * dx - ox * dz, ox * dy - oy * dx
    scale = -1 / (dx * nx + dy * ny + dz * nz)
    u, v = (bx * cx + by * cy + bz * cz) * scale, -(ax * cx + ay * cy + az * cz) * scale
    share = (ox * nx + oy * ny + oz * nz) * scale
    return share if u >= -EDGE and v >= -EDGE and u + v <= 1 + EDGE and share >= 0 else math.inf


@kernel
def first_hits(bins: Bins, loose: np.ndarray, lines: np.ndarray) -> np.ndarray:
    """For each start and end: its first triangle among the bins' and then the loose, or -1."""
    found = np.full(len(lines), -1)
    for n in range(len(lines)):
        line, best = lines[n], 1.0
        if not math.isfinite(line.sum()):
            continue
        for k in range(len(loose)):
            share = _share_to(loose[k], line)
            if share < best:
                best, found[n] = share, len(bins.triangles) + k
        x, y = (line[0, 0] - bins.corner[0]) / BIN_M, (line[0, 1] - bins.corner[1]) / BIN_M
        dx, dy = (line[1, 0] - line[0, 0]) / BIN_M, (line[1, 1] - line[0, 1]) / BIN_M
        low, high = min(line[0, 2], line[1, 2]), max(line[0, 2], line[1, 2])
        for i in range(max(int(min(x, x + dx)), 0), min(int(max(x, x + dx)) + 1, bins.shape[0])):
            # The bins that the line crosses in this row lie side by side.
            enters, leaves = ((i - x) / dx, (i + 1 - x) / dx) if dx else (0.0, 1.0)
            one, other = y + dy * min(max(enters, 0), 1), y + dy * min(max(leaves, 0), 1)
            first = min(max(int(min(one, other)), 0), bins.shape[1])
            last = min(max(int(max(one, other)) + 1, 0), bins.shape[1])
            row = i * bins.shape[1]
            for slot in range(bins.starts[row + first], bins.starts[row + last]):
                if bins.heights[slot, 1] >= low and bins.heights[slot, 0] <= high:
                    share = _share_to(bins.triangles[bins.members[slot]], line)
                    if share < best:
                        best, found[n] = share, bins.members[slot]
    return found
