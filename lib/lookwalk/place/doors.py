"""A door's leaf and handle, and who passes through it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from lookwalk._core.rotations import Z

HANDLE_INSET_M, HANDLE_STANDOFF_M = 0.07, 0.06
DEFAULT_HANDLE_HEIGHT_M, USUAL_FORCE_N = 1.0, 22.0


@dataclass(frozen=True, eq=False)
class Door:
    """A leaf across a clear opening. It is no obstacle: whoever passes opens it, if unlocked."""

    hinge: np.ndarray  # at the sill
    latch: np.ndarray  # the sill's other end
    swing: np.ndarray  # the level direction in which it opens
    height_m: float
    handle_m: float
    force_n: float
    locked: bool
    kind: str = "hinged"  # or sliding or revolving, which are opened as if they were hinged
    is_force_assumed: bool = False

    @property
    def width_m(self) -> float:
        return float(np.linalg.norm(self.latch - self.hinge))

    @property
    def centre(self) -> np.ndarray:
        return (self.hinge + self.latch) / 2

    def axes(self, angle_rad: np.ndarray | float) -> tuple[np.ndarray, np.ndarray]:
        """The directions along the leaf and square to it, when it is open by an angle."""
        cos, sin = np.cos(angle_rad)[..., None], np.sin(angle_rad)[..., None]
        shut = (self.latch - self.hinge) / self.width_m
        return cos * shut + sin * self.swing, cos * self.swing - sin * shut

    def handle(self, angle_rad: np.ndarray | float, face: float) -> np.ndarray:
        """On the face that it swings towards (+1), or away from (-1)."""
        along, square = self.axes(angle_rad)
        arm = (self.width_m - HANDLE_INSET_M) * along + face * HANDLE_STANDOFF_M * square
        return self.hinge + arm + self.handle_m * Z

    def holds(self, point: np.ndarray, radius_m: float) -> bool:
        """Whether a body that stands at a point is in the shut leaf."""
        return bool(self.crossed(point - radius_m * self.swing, point + radius_m * self.swing))

    def crossed(self, start: np.ndarray, end: np.ndarray) -> np.ndarray:
        """Which of these short moves over the floor pass through the doorway."""
        before, after = ((each - self.centre) @ self.swing for each in (start, end))
        aside = np.abs((start - self.centre) @ self.axes(0.0)[0])
        is_near = (aside < self.width_m / 2 + 0.1) & (np.abs(start[..., 2] - self.centre[2]) < 0.5)
        return ((before > 0) != (after > 0)) & is_near


def doors_crossed(doors: Mapping[str, Door], points: np.ndarray) -> list[tuple[int, str]]:
    """In order, each move of a path that passes through a door."""
    low, high = points.min(axis=0) - 2, points.max(axis=0) + 2
    return sorted(
        (int(at), name)
        for name, door in doors.items()
        if (low < door.hinge).all() and (door.hinge < high).all()
        for at in np.flatnonzero(door.crossed(points[:-1], points[1:]))
    )
