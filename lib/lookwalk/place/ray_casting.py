"""The first triangle that a line segment meets.

These are numba kernels, so this module is imported only where it is used.
"""

import math

import numpy as np

from lookwalk._core.compiled import kernel
from lookwalk.place.mesh_queries import EPSILON, TriangleIndex


@kernel
def first_hits(index: TriangleIndex, moving: np.ndarray, segments: np.ndarray) -> np.ndarray:
    """Find the first triangle on each segment.

    Parameters
    ----------
    index
        The triangles that stay put.
    moving
        A few more that are in no index, such as door leaves. Shape (m, 3, 3).
    segments
        The start and the end of each, in metres. Shape (n, 2, 3).

    Returns
    -------
    ndarray
        The triangle's position among those of the index followed by the moving ones, shape (n,).
        It is -1 for a segment that meets none, or that is not finite.
    """
    hits = np.full(len(segments), -1)
    for n in range(len(segments)):
        segment = segments[n]
        if not math.isfinite(segment.sum()):
            continue
        nearest = 1.0  # as a fraction of the segment
        for face in range(len(moving)):
            fraction = _intersect(moving[face], segment)
            if fraction < nearest:
                nearest = fraction
                hits[n] = len(index.triangles) + face

        # The segment's start and its run in plan, in units of bins.
        x = (segment[0, 0] - index.origin[0]) / index.bin_m
        y = (segment[0, 1] - index.origin[1]) / index.bin_m
        dx = (segment[1, 0] - segment[0, 0]) / index.bin_m
        dy = (segment[1, 1] - segment[0, 1]) / index.bin_m
        low_m = min(segment[0, 2], segment[1, 2])
        high_m = max(segment[0, 2], segment[1, 2])
        first_i = max(int(min(x, x + dx)), 0)
        stop_i = min(int(max(x, x + dx)) + 1, index.shape[0])
        for i in range(first_i, stop_i):
            # The bins that it crosses in one row lie side by side.
            enters, leaves = ((i - x) / dx, (i + 1 - x) / dx) if dx else (0.0, 1.0)
            entry_y = y + dy * min(max(enters, 0), 1)
            exit_y = y + dy * min(max(leaves, 0), 1)
            first_j = min(max(int(min(entry_y, exit_y)), 0), index.shape[1])
            stop_j = min(max(int(max(entry_y, exit_y)) + 1, 0), index.shape[1])
            row = i * index.shape[1]
            for slot in range(index.starts[row + first_j], index.starts[row + stop_j]):
                if index.z_ranges[slot, 1] >= low_m and index.z_ranges[slot, 0] <= high_m:
                    fraction = _intersect(index.triangles[index.members[slot]], segment)
                    if fraction < nearest:
                        nearest = fraction
                        hits[n] = index.members[slot]
    return hits


@kernel
def _intersect(triangle: np.ndarray, segment: np.ndarray) -> float:
    """The fraction of a segment at which its ray meets a triangle, or infinity if it misses."""
    # From the triangle's first corner: its edges a and b, and the ray's origin o and direction d.
    # Cramer's rule solves o + fraction * d = u * a + v * b, with n = a x b and c = o x d.
    x0, y0, z0 = triangle[0, 0], triangle[0, 1], triangle[0, 2]
    ax, ay, az = triangle[1, 0] - x0, triangle[1, 1] - y0, triangle[1, 2] - z0
    bx, by, bz = triangle[2, 0] - x0, triangle[2, 1] - y0, triangle[2, 2] - z0
    dx = segment[1, 0] - segment[0, 0]
    dy = segment[1, 1] - segment[0, 1]
    dz = segment[1, 2] - segment[0, 2]
    ox, oy, oz = segment[0, 0] - x0, segment[0, 1] - y0, segment[0, 2] - z0
    nx, ny, nz = ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx
    cx, cy, cz = oy * dz - oz * dy, oz * dx - ox * dz, ox * dy - oy * dx
    inverse_determinant = -1 / (dx * nx + dy * ny + dz * nz)
    u = (bx * cx + by * cy + bz * cz) * inverse_determinant
    v = -(ax * cx + ay * cy + az * cz) * inverse_determinant
    fraction = (ox * nx + oy * ny + oz * nz) * inverse_determinant
    is_hit = u >= -EPSILON and v >= -EPSILON and u + v <= 1 + EPSILON and fraction >= 0
    return fraction if is_hit else math.inf
