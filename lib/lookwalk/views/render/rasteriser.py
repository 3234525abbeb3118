"""A triangle rasteriser with a depth buffer, so that a film needs no graphics card or browser."""

import numpy as np

from lookwalk._core.compiled import kernel

# The attributes of a vertex. Those from DEPTH on are interpolated across its triangle.
SCREEN_X = 0
SCREEN_Y = 1
DEPTH = 2
# Signed distances from three clipping planes. A fragment is discarded if it is above the ceiling,
# or if it is both above the floor and on the near side of the cutaway.
ABOVE_CEILING = 3
ABOVE_FLOOR = 4
BEFORE_CUTAWAY = 5
RED = 6  # followed by green and blue, each from 0 to 1

MIN_DOUBLE_AREA_PX2 = 1e-9


@kernel
def rasterise(colour_buffer: np.ndarray, depth_buffer: np.ndarray, triangles: np.ndarray) -> None:
    """Draw triangles into a frame buffer, with clipping, a depth test and Gouraud shading.

    Parameters
    ----------
    colour_buffer
        RGB bytes, of shape (row, column, 3). It is updated in place.
    depth_buffer
        The depth of the nearest fragment so far, of shape (row, column). It is updated in place.
    triangles
        Of shape (triangle, corner, attribute), with the attributes that this module lists.
        Screen coordinates are in pixels from the top left.
    """
    height, width = depth_buffer.shape
    fragment = np.empty(triangles.shape[2])
    for corners in triangles:
        # The edges from the first corner to the second and the third.
        edge1_x = corners[1, SCREEN_X] - corners[0, SCREEN_X]
        edge1_y = corners[1, SCREEN_Y] - corners[0, SCREEN_Y]
        edge2_x = corners[2, SCREEN_X] - corners[0, SCREEN_X]
        edge2_y = corners[2, SCREEN_Y] - corners[0, SCREEN_Y]
        double_area = edge1_x * edge2_y - edge1_y * edge2_x
        if not abs(double_area) > MIN_DOUBLE_AREA_PX2:  # written so that NaN is skipped too
            continue

        top = max(int(corners[:, SCREEN_Y].min()), 0)
        bottom = min(int(corners[:, SCREEN_Y].max()) + 1, height)
        left = max(int(corners[:, SCREEN_X].min()), 0)
        right = min(int(corners[:, SCREEN_X].max()) + 1, width)
        for row in range(top, bottom):
            for column in range(left, right):
                offset_x = column - corners[0, SCREEN_X]
                offset_y = row - corners[0, SCREEN_Y]
                # Barycentric coordinates: the weights of the second and the third corner.
                u = (offset_x * edge2_y - offset_y * edge2_x) / double_area
                v = (edge1_x * offset_y - edge1_y * offset_x) / double_area
                if u < 0 or v < 0 or u + v > 1:
                    continue

                for attribute in range(DEPTH, len(fragment)):
                    first = corners[0, attribute]
                    along_edge1 = corners[1, attribute] - first
                    along_edge2 = corners[2, attribute] - first
                    fragment[attribute] = first + u * along_edge1 + v * along_edge2
                is_cut_away = min(fragment[ABOVE_FLOOR], fragment[BEFORE_CUTAWAY]) > 0
                is_clipped = fragment[ABOVE_CEILING] > 0 or is_cut_away
                if fragment[DEPTH] < depth_buffer[row, column] and not is_clipped:
                    depth_buffer[row, column] = fragment[DEPTH]
                    for channel in range(3):
                        colour_buffer[row, column, channel] = int(255 * fragment[RED + channel])
