"""A scene: triangles that belong to named elements, with doors and waypoints."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from lookwalk.errors import InputError, valid_choices
from lookwalk.rotations import Z

HANDLE_INSET_M, HANDLE_STANDOFF_M = 0.07, 0.06
Place = str | Sequence[float] | np.ndarray


@dataclass(frozen=True, eq=False)
class Door:
    """A hinged leaf. It is no obstacle: whoever passes opens it, unless it is locked."""

    hinge: np.ndarray  # at the sill
    latch: np.ndarray  # the sill's other end
    swing: np.ndarray  # the level direction in which it opens
    height_m: float
    handle_m: float
    force_n: float
    locked: bool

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


@dataclass(frozen=True, eq=False)
class Scene:
    """In metres, with Z up. `owners` gives each triangle's position in `elements`."""

    name: str
    triangles: np.ndarray
    owners: np.ndarray
    elements: tuple[str, ...]
    kinds: tuple[str, ...]
    doors: Mapping[str, Door] = field(default_factory=dict)
    waypoints: Mapping[str, np.ndarray] = field(default_factory=dict)

    def locate(self, place: Place) -> np.ndarray:
        """A waypoint by name, or coordinates. With only x and y, z is 0."""
        if isinstance(place, str):
            if place not in self.waypoints:
                hint = valid_choices(place, self.waypoints)
                raise InputError(f"{self.name} has no waypoint {place!r}. {hint}")
            return self.waypoints[place]
        try:
            point = np.array(place, float)
        except (TypeError, ValueError):
            point = np.array([])
        if point.shape not in ((2,), (3,)) or not np.isfinite(point).all():
            raise InputError(f"A place is a waypoint's name or [x, y, z] in metres, not {place!r}.")
        return np.append(point, 0)[:3]


def describe_place(place: Place) -> str:
    if isinstance(place, str):
        return place
    return f"({', '.join(f'{float(x):.2f}' for x in place)})"


def join_elements(
    name: str,
    parts: Iterable[tuple[str, str, np.ndarray]],
    doors: Mapping[str, Door],
    waypoints: Mapping[str, np.ndarray],
) -> Scene:
    """A scene from each element's name, kind and triangles."""
    if not (filled := [part for part in parts if len(part[2])]):
        raise InputError(f"{name}: the scene has no geometry. It needs at least a floor.")
    names, kinds, triangles = zip(*filled, strict=True)
    owners = np.repeat(np.arange(len(names)), [len(each) for each in triangles])
    return Scene(name, np.concatenate(triangles), owners, names, kinds, doors, waypoints)
