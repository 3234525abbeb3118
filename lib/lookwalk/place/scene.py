"""A scene: triangles that belong to named elements, with doors, spaces, lifts and waypoints."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from lookwalk._core.rotations import Z, norm, unit
from lookwalk._io import normalize_name
from lookwalk.errors import InputError, listing, valid_choices
from lookwalk.place.doors import Door
from lookwalk.place.memo import Memo

if TYPE_CHECKING:
    from lookwalk.place.probes import Bins

Place = str | Sequence[float] | np.ndarray
# The floor of a space lies this near to the space's own bottom.
BELOW_SPACE_M, ABOVE_SPACE_M = 0.3, 0.5
THICKEST_FINISH_M, BEVEL_M = 0.07, 0.04
WITH_GUID = re.compile(r"(.*?) ?\[([0-9A-Za-z_$]{22})\]", re.DOTALL)


@dataclass(frozen=True, eq=False)
class Space:
    """A room. `point` is where it has the most room to stand."""

    outline: Any  # a shapely polygon, or several
    level_m: float
    point: np.ndarray
    long_name: str = ""
    storey: str = ""
    guid: str = ""

    def holds(self, points: np.ndarray, inset_m: float = 0.0) -> np.ndarray:
        """Which of these points of a floor are in it."""
        import shapely

        inner = self.outline.buffer(-inset_m) if inset_m else self.outline
        is_in = (points[:, 2] > self.level_m - BELOW_SPACE_M) & (
            points[:, 2] < self.level_m + ABOVE_SPACE_M
        )
        is_in[is_in] = shapely.contains_xy(inner, points[is_in, :2])
        return is_in


@dataclass(frozen=True, eq=False)
class Lift:
    stops: tuple[np.ndarray, ...]  # where one waits for it
    width_m: float  # of its doors


@dataclass(frozen=True, eq=False)
class Sign:
    point: np.ndarray
    facing: np.ndarray  # the level direction from it to its readers
    letter_height_m: float


@dataclass(frozen=True, eq=False)
class Bystander:
    point: np.ndarray  # on the floor
    heading_rad: float
    height_m: float


@dataclass(frozen=True, eq=False)
class Scene:
    """In metres, with Z up. `owners` gives each triangle's position in `elements`.

    An element of an IFC model is called "Name [GUID]". `missing` says why each absent one is so.
    """

    name: str
    triangles: np.ndarray
    owners: np.ndarray
    elements: tuple[str, ...]
    kinds: tuple[str, ...]
    doors: Mapping[str, Door] = field(default_factory=dict)
    waypoints: Mapping[str, np.ndarray] = field(default_factory=dict)
    spaces: Mapping[str, Space] = field(default_factory=dict)
    storeys: Mapping[str, float] = field(default_factory=dict)
    lifts: Mapping[str, Lift] = field(default_factory=dict)
    signs: Mapping[str, Sign] = field(default_factory=dict)
    people: Mapping[str, Bystander] = field(default_factory=dict)
    entrances: tuple[Place, ...] = ()  # as stated; else they are found
    handrailed: frozenset[str] = frozenset()  # stairs said to have a handrail that is not drawn
    missing: Mapping[str, str] = field(default_factory=dict)
    axis_rad: float = 0.0  # grids lie along it, so that they turn with the building
    memo: Memo = field(default_factory=Memo, init=False, repr=False)

    @cached_property
    def solid(self) -> "Bins":
        from lookwalk.place.probes import sort_into_bins

        return sort_into_bins(self.triangles)

    @cached_property
    def axes(self) -> np.ndarray:
        """The rows are a grid's x, y and z."""
        cos, sin = np.cos(self.axis_rad), np.sin(self.axis_rad)
        return np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])

    @cached_property
    def normals(self) -> np.ndarray:
        """Upward, since meshes wind their faces either way. A rounded nosing counts as level."""
        first, second, third = np.moveaxis(self.triangles, 1, 0)
        normals = unit(np.cross(second - first, third - first))
        normals *= np.where(normals[:, 2:] < 0, -1, 1)
        is_bevel = np.ptp(self.triangles[..., 2], axis=1) < BEVEL_M * norm(normals[:, :2])
        return np.where(is_bevel[:, None], Z, normals)

    def ground(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The height of what is under each point, or -inf, and its triangle."""
        from lookwalk.place.probes import surface_under

        heights, faces = surface_under(self.solid, np.ascontiguousarray(points.reshape(-1, 3)))
        return heights.reshape(points.shape[:-1]), faces.reshape(points.shape[:-1])

    def owners_under(self, points: np.ndarray) -> np.ndarray:
        """The element under each point, or -1. A board or a finish counts as its stair or ramp."""
        from lookwalk.place.probes import surface_under

        heights, faces = self.ground(points)
        owners = np.where(faces >= 0, self.owners[faces], -1)
        if self._flights is not None:
            bins, own = self._flights
            probes = np.column_stack([points[:, :2], heights + 1e-6])
            below, found = surface_under(bins, probes)
            owners = np.where(below > heights - THICKEST_FINISH_M, own[found], owners)
        return owners

    @cached_property
    def _flights(self) -> "tuple[Bins, np.ndarray] | None":
        from lookwalk.place.probes import sort_into_bins

        chosen = self.is_kind(np.arange(len(self.owners)), "stair", "ramp")
        return (
            (sort_into_bins(self.triangles[chosen]), self.owners[chosen]) if chosen.any() else None
        )

    def name_ground(self, points: np.ndarray) -> np.ndarray:
        return np.array([*self.elements, ""], object)[self.owners_under(points)]

    def is_furniture(self, faces: np.ndarray) -> np.ndarray:
        return self.is_kind(faces, "furniture", "low furniture")

    def is_kind(self, faces: np.ndarray, *kinds: str) -> np.ndarray:
        return np.isin(self.kinds, kinds)[self.owners[faces]] & (faces >= 0)

    def space_named(self, name: str) -> str | None:
        """The number of the space that has this number, GUID or long name, if one does."""
        aliases = {
            key: (key, x.guid, short_name(key), x.long_name, f"{key} {x.long_name}")
            for key, x in self.spaces.items()
        }
        return None if name in self.waypoints else self._match(name, aliases)

    def label_space(self, name: str) -> str:
        guid = self.spaces[name].guid
        return f"{name} [{guid}]" if guid and not guid_of(name) else name

    def element_named(self, name: str, among: Iterable[str], what: str) -> str:
        """The element that has this whole name, GUID or name."""
        aliases = {key: (key, guid_of(key), short_name(key)) for key in among}
        if (found := self._match(name, aliases)) is None:
            raise InputError(f"{self.name} has no {what} {name!r}. {valid_choices(name, aliases)}")
        return found

    def _match(self, name: str, aliases: Mapping[str, tuple[str, ...]]) -> str | None:
        # GUIDs differ by case, so an exact match comes first. Punctuation stays: 1,2 is not 12.
        for plain in (str, lambda text: " ".join(text.casefold().split())):
            for texts in zip(*aliases.values(), strict=True):
                pairs = zip(aliases, texts, strict=True)
                found = [key for key, text in pairs if plain(text) == plain(name) != ""]
                if len(found) > 1:
                    raise InputError(
                        f"{self.name}: {name!r} could be any of {listing(found, most=80)}."
                    )
                if found:
                    return found[0]
        return None

    def locate(self, place: Place) -> np.ndarray:
        """A waypoint, a space, or coordinates. With only x and y, z is 0."""
        if isinstance(place, str):
            if place in self.waypoints:
                return self.waypoints[place]
            if space := self.space_named(place):
                return self.spaces[space].point
        try:
            parts = re.split(r"[\s,;]+", place.strip("[]() ")) if isinstance(place, str) else place
            point = np.array(parts, float)
        except (TypeError, ValueError):
            point = np.array([])
        if point.shape in ((2,), (3,)) and np.isfinite(point).all():
            return np.append(point, 0)[:3]
        if isinstance(place, str):
            raise InputError(f"{self.name} has no place {place!r}. {self._candidates(place)}")
        raise InputError(f"A place is a name or [x, y, z] in metres, not {place!r}.")

    def _candidates(self, name: str) -> str:
        names = [f"{key} {x.long_name}".strip() for key, x in self.spaces.items()]
        names += list(self.waypoints)
        alike = [
            each
            for each in names
            if normalize_name(name) and normalize_name(name) in normalize_name(each)
        ]
        return valid_choices(name, alike or names)


def guid_of(element: str) -> str:
    return found[2] if (found := WITH_GUID.fullmatch(element)) else ""


def short_name(element: str) -> str:
    return found[1] if (found := WITH_GUID.fullmatch(element)) else element


def describe_place(place: Place) -> str:
    if isinstance(place, str):
        return place
    return f"({', '.join(f'{round(float(x), 2) + 0:.2f}' for x in place)})"


def join_elements(name: str, parts: Iterable[tuple[str, str, np.ndarray]], **rest: Any) -> Scene:
    """A scene from each element's name, kind and triangles."""
    if not (filled := [part for part in parts if len(part[2])]):
        raise InputError(f"{name}: the scene has no geometry. It needs at least a floor.")
    names, kinds, triangles = zip(*filled, strict=True)
    owners = np.repeat(np.arange(len(names)), [len(each) for each in triangles])
    return Scene(name, np.concatenate(triangles), owners, names, kinds, **rest)
