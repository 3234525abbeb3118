"""What a scene holds besides its triangles and doors: spaces, lifts, signs and people."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    import shapely

# The floor of a space lies within these distances of the space's own bottom.
FLOOR_BELOW_SPACE_M = 0.3
FLOOR_ABOVE_SPACE_M = 0.5


@dataclass(frozen=True, eq=False)
class Space:
    """A room, as an IfcSpace is.

    Attributes
    ----------
    outline
        Its plan in metres: a polygon, or several.
    level_m
        The height of its bottom.
    point
        The point of its floor with the most room to stand, shape (3,).
    long_name
        Its name in words, which other spaces may share.
    storey
        Its storey's key in `Scene.storeys`.
    guid
        Its IFC GUID, if it has one.
    """

    outline: "shapely.Geometry"
    level_m: float
    point: np.ndarray
    long_name: str = ""
    storey: str = ""
    guid: str = ""

    def holds(self, points: np.ndarray, inset_m: float = 0.0) -> np.ndarray:
        """Which points of a floor are in the space.

        Parameters
        ----------
        points
            In metres, shape (n, 3).
        inset_m
            How far inside the outline a point must be.

        Returns
        -------
        ndarray
            A mask, shape (n,).
        """
        import shapely

        outline = self.outline.buffer(-inset_m) if inset_m else self.outline
        lowest_m = self.level_m - FLOOR_BELOW_SPACE_M
        highest_m = self.level_m + FLOOR_ABOVE_SPACE_M
        is_inside = (points[:, 2] > lowest_m) & (points[:, 2] < highest_m)
        is_inside[is_inside] = shapely.contains_xy(outline, points[is_inside, :2])
        return is_inside


@dataclass(frozen=True, eq=False)
class Lift:
    """A lift. Its car is not modelled.

    Attributes
    ----------
    stops
        The points of the floor where one waits for it, each of shape (3,).
    width_m
        The clear width of its doors.
    """

    stops: tuple[np.ndarray, ...]
    width_m: float


@dataclass(frozen=True, eq=False)
class Sign:
    """A sign that can be read from one side.

    Attributes
    ----------
    point
        Its centre in metres, shape (3,).
    facing
        The horizontal unit vector from it towards its readers.
    letter_height_m
        The height of its characters.
    """

    point: np.ndarray
    facing: np.ndarray
    letter_height_m: float


@dataclass(frozen=True, eq=False)
class Bystander:
    """Someone who stands in the scene, and can be looked at or talked to.

    Attributes
    ----------
    point
        Where they stand on the floor, in metres. Shape (3,).
    heading_rad
        The way that they face, from +X towards +Y.
    height_m
        Their stature.
    """

    point: np.ndarray
    heading_rad: float
    height_m: float
