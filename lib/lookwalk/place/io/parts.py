"""The parametric parts of a scene file, and their triangles."""

from itertools import pairwise
from typing import Annotated, Literal, Self

import numpy as np
import shapely
from pydantic import Field, model_validator

from lookwalk._core.rotations import Z, unit
from lookwalk._io import Record
from lookwalk.place.doors import DEFAULT_HANDLE_HEIGHT_M, USUAL_FORCE_N, Door

Coordinate = Annotated[float, Field(ge=-1e7, le=1e7)]
Corner = tuple[Coordinate, Coordinate]
Point = Annotated[list[Coordinate], Field(min_length=2, max_length=3)]
Outline = Annotated[list[Corner], Field(min_length=2)]
Size = Annotated[float, Field(ge=0.01, le=500)]
Force = Annotated[float, Field(ge=0, le=1000)]
SLAB_M, RAIL_M, RAIL_HEIGHT_M = 0.15, 0.04, 0.9


def to_point(point: list[float]) -> np.ndarray:
    return np.append(point, 0.0)[:3]


def direction(heading_rad: float) -> np.ndarray:
    return np.array([np.cos(heading_rad), np.sin(heading_rad), 0])


def prism(top: np.ndarray, bottom_z: np.ndarray | float) -> np.ndarray:
    """The solid under a convex face."""
    bottom = top.copy()
    bottom[:, 2] = bottom_z
    caps = [face[[0, n, n + 1]] for face in (top, bottom[::-1]) for n in range(1, len(top) - 1)]
    return np.concatenate([caps, _sides(top, bottom)])


def _sides(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    top_next, bottom_next = np.roll(top, -1, axis=0), np.roll(bottom, -1, axis=0)
    halves = (top, bottom, bottom_next), (top, bottom_next, top_next)
    return np.concatenate([np.stack(half, axis=1) for half in halves])


def _strip(start: np.ndarray, end: np.ndarray, width_m: float) -> np.ndarray:
    left = unit(np.cross(Z, end - start)) * width_m / 2
    return np.array([start - left, end - left, end + left, start + left])


class Floor(Record):
    corners_m: Outline
    level_m: Coordinate = 0.0
    holes_m: list[Outline] = Field(default_factory=list)

    @model_validator(mode="after")
    def _has_area(self) -> Self:
        for outline in (self.corners_m, *self.holes_m):
            if not ((shape := _polygon(outline)).is_valid and shape.area):
                raise ValueError("an outline crosses itself, or encloses nothing")
        return self

    def outline(self) -> shapely.Geometry:
        return _polygon(self.corners_m) - shapely.union_all([_polygon(x) for x in self.holes_m])

    def triangles(self) -> np.ndarray:
        flat = shapely.force_3d(shapely.orient_polygons(self.outline()), self.level_m)
        pieces = shapely.get_parts(
            shapely.orient_polygons(shapely.constrained_delaunay_triangles(flat))
        )
        top = shapely.get_coordinates(pieces, include_z=True).reshape(-1, 4, 3)[:, :3]
        rings = shapely.get_rings(shapely.get_parts(flat))
        edges = [shapely.get_coordinates(ring, include_z=True)[:-1] for ring in rings]
        sides = [_sides(edge, edge - SLAB_M * Z) for edge in edges]
        return np.concatenate([top, top[:, ::-1] - SLAB_M * Z, *sides])


class Room(Floor):
    long_name: str = ""


def _polygon(outline: list[Corner]) -> shapely.Polygon:
    """Two corners are a rectangle's opposite ones."""
    if len(outline) > 2:
        return shapely.Polygon(outline)
    return shapely.box(*np.min(outline, axis=0), *np.max(outline, axis=0))


class Doorway(Record):
    at_m: Point
    opens_to_deg: float
    width_m: Annotated[float, Field(ge=0.2, le=3)] = 0.9
    height_m: Annotated[float, Field(ge=0.5, le=6)] = 2.1
    hinge: Literal["left", "right"] = "left"
    handle_m: Annotated[float, Field(gt=0, le=3)] = DEFAULT_HANDLE_HEIGHT_M
    force_n: Force = USUAL_FORCE_N
    locked: bool = False

    def door(self) -> Door:
        swing, centre = direction(np.radians(self.opens_to_deg)), to_point(self.at_m)
        half = np.cross(Z, swing) * self.width_m / 2 * (1 if self.hinge == "left" else -1)
        sizes = self.height_m, self.handle_m, self.force_n
        is_assumed = "force_n" not in self.model_fields_set
        return Door(centre + half, centre - half, swing, *sizes, self.locked, "hinged", is_assumed)


class Wall(Record):
    path_m: Outline
    level_m: Coordinate = 0.0
    height_m: Size = 2.6
    thickness_m: Size = 0.1

    def runs(self) -> list[tuple[np.ndarray, np.ndarray]]:
        points = [np.append(corner, self.level_m) for corner in self.path_m]
        return [(start, end) for start, end in pairwise(points) if (start != end).any()]

    def opening(self, start: np.ndarray, end: np.ndarray, door: Door) -> float | None:
        """How far along this run a door's centre lies, if the door is in it."""
        along, offset = unit(end - start), door.centre - start
        is_inside = (
            0 <= offset @ along <= (end - start) @ along and -0.3 < offset[2] < self.height_m - 0.3
        )
        is_in_line = abs(offset @ np.cross(Z, along)) < self.thickness_m / 2 + 0.05
        return (
            offset @ along if is_inside and is_in_line and abs(along @ door.swing) < 0.05 else None
        )

    def triangles(self, doors: list[Door]) -> np.ndarray:
        solids = [np.empty((0, 3, 3))]
        for start, end in self.runs():
            along = unit(end - start)
            holes = [
                (at - x.width_m / 2, at + x.width_m / 2, x.centre[2], x.centre[2] + x.height_m)
                for x in doors
                if (at := self.opening(start, end, x)) is not None
            ]
            # Half a thickness further at each end closes the corners.
            ends = -self.thickness_m / 2, (end - start) @ along + self.thickness_m / 2
            for near, far in pairwise(np.unique([*ends, *(x for hole in holes for x in hole[:2])])):
                face = _strip(start + near * along, start + far * along, self.thickness_m)
                gaps = sorted(hole[2:] for hole in holes if hole[0] <= near and far <= hole[1])
                top_z, bottom_z = self.level_m + self.height_m, self.level_m
                for sill_z, head_z in [*gaps, (top_z, top_z)]:
                    if sill_z > bottom_z:
                        solids.append(prism(face + (sill_z - self.level_m) * Z, bottom_z))
                    bottom_z = max(bottom_z, head_z)
        return np.concatenate(solids)


class Flight(Record):
    """What stairs and ramps share. `start_m` is the middle of the lower edge."""

    start_m: Point
    heading_deg: float = 0.0
    width_m: Size = 1.2
    landing_m: Annotated[float, Field(ge=0, le=500)] = 1.2
    handrails: Literal["none", "left", "right", "both"] = "none"

    def rails(self, face: np.ndarray, rise_m: float = 0.0) -> list[np.ndarray]:
        """Just outside a face that runs from the right front corner round to the left one."""
        solids = []
        for side, (near, far), sign in (("right", face[:2], -1), ("left", face[:1:-1], 1)):
            if self.handrails in (side, "both") and (along := unit((far - near) * [1, 1, 0])).any():
                shift = sign * RAIL_M / 2 * np.cross(Z, along) + RAIL_HEIGHT_M * Z
                top = _strip(near + shift, far + shift + rise_m * Z, RAIL_M)
                solids.append(prism(top, top[:, 2] - RAIL_M))
        return solids

    def with_landing(
        self, solids: list[np.ndarray], end: np.ndarray, heading_rad: float
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """All the triangles, and places to stand at the bottom and at the top."""
        ahead = direction(heading_rad)
        if self.landing_m:
            face = _strip(end, end + self.landing_m * ahead, self.width_m)
            solids = [*solids, prism(face, end[2] - SLAB_M)]
        bottom = to_point(self.start_m) - 0.6 * direction(np.radians(self.heading_deg))
        return np.concatenate(solids), bottom, end + (self.landing_m or 1.2) / 2 * ahead


class Stair(Flight):
    risers: Annotated[int, Field(ge=1, le=200)]
    riser_m: Annotated[float, Field(ge=0.005, le=1)] = 0.17
    tread_m: Annotated[float, Field(ge=0.05, le=5)] = 0.29
    turn_deg: float = 0.0
    winders: tuple[int, int] | None = None

    @model_validator(mode="after")
    def _can_turn(self) -> Self:
        first, last = self.winders or (1, self.risers - 1)
        if self.turn_deg and not 1 <= first <= last < self.risers:
            raise ValueError(f"winders are a first and a last tread, from 1 to {self.risers - 1}")
        if self.turn_deg and abs(self.turn_deg) > 45 * (last - first + 1):
            raise ValueError("a tread can turn by at most 45°")
        return self

    def build(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        first, last = self.winders or (1, self.risers - 1)
        place, heading, solids = to_point(self.start_m), np.radians(self.heading_deg), []
        for tread in range(1, self.risers):
            turn = np.radians(self.turn_deg) / (last - first + 1) if first <= tread <= last else 0
            place = place + self.riser_m * Z
            beyond = place + self.tread_m * direction(heading + turn / 2)
            # The inner end of a winder comes to a point at the most.
            pivot = self.tread_m / 2 / np.sin(turn / 2) if turn else np.inf
            least, most = sorted([pivot, -pivot * np.inf])
            right, left = np.clip([-self.width_m / 2, self.width_m / 2], least, most)
            front, back = (np.cross(Z, direction(x)) for x in (heading, heading + turn))
            face = [
                place + right * front,
                beyond + right * back,
                beyond + left * back,
                place + left * front,
            ]
            solids.append(prism(np.array(face), place[2] - self.riser_m))
            solids += self.rails(np.array(face), self.riser_m)
            place, heading = beyond, heading + turn
        top = place + self.riser_m * Z
        solids.append(prism(_strip(top, top + 0.02 * direction(heading), self.width_m), place[2]))
        return self.with_landing(solids, top, heading)


class Ramp(Flight):
    length_m: Size
    rise_m: Annotated[float, Field(gt=0, le=50)]

    def build(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        start, heading = to_point(self.start_m), np.radians(self.heading_deg)
        end = start + self.length_m * direction(heading) + self.rise_m * Z
        face = _strip(start, end, self.width_m)
        return self.with_landing([prism(face, start[2]), *self.rails(face)], end, heading)
