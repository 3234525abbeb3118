"""Fill triangles with a depth buffer, so that a film needs no graphics card or browser."""

import numpy as np

from lookwalk._core.compiled import kernel

# A corner is x and y in pixels, then these. What is `ABOVE`, or `TALL` and `IN_FRONT`, is cut away.
DEPTH, ABOVE, TALL, IN_FRONT, RED = range(2, 7)


@kernel
def fill(picture: np.ndarray, depth: np.ndarray, corners: np.ndarray) -> None:
    values = np.empty(corners.shape[2])
    for t in corners:
        ax, ay, bx, by = t[1, 0] - t[0, 0], t[1, 1] - t[0, 1], t[2, 0] - t[0, 0], t[2, 1] - t[0, 1]
        area = ax * by - ay * bx
        if not abs(area) > 1e-9:
            continue
        top, bottom = max(int(t[:, 1].min()), 0), min(int(t[:, 1].max()) + 1, depth.shape[0])
        left, right = max(int(t[:, 0].min()), 0), min(int(t[:, 0].max()) + 1, depth.shape[1])
        for y in range(top, bottom):
            for x in range(left, right):
                px, py = x - t[0, 0], y - t[0, 1]
                u, v = (px * by - py * bx) / area, (ax * py - ay * px) / area
                if u < 0 or v < 0 or u + v > 1:
                    continue
                for k in range(DEPTH, len(values)):
                    values[k] = t[0, k] + u * (t[1, k] - t[0, k]) + v * (t[2, k] - t[0, k])
                is_cut = values[ABOVE] > 0 or min(values[TALL], values[IN_FRONT]) > 0
                if values[DEPTH] < depth[y, x] and not is_cut:
                    depth[y, x] = values[DEPTH]
                    for k in range(3):
                        picture[y, x, k] = int(255 * values[RED + k])
