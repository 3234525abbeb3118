"""Signs and people, which a scene file or a side file puts into a scene. Neither is solid."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import Field

from lookwalk._core.rotations import Z
from lookwalk._io import Record
from lookwalk.errors import InputError, warn
from lookwalk.place.io.parts import Coordinate, Point, direction
from lookwalk.place.scene import Bystander, Scene, Sign
from lookwalk.place.sight import doubt_about

NEAR_FLOOR_M = 0.5


class Board(Record):
    at_m: tuple[Coordinate, Coordinate, Coordinate]
    facing_deg: float
    letter_height_m: Annotated[float, Field(ge=0.001, le=2)]


class Someone(Record):
    at_m: str | Point
    facing_deg: float
    height_m: Annotated[float, Field(ge=1.2, le=2.2)] = 1.7


def furnish(
    scene: Scene, boards: Mapping[str, Board], people: Mapping[str, Someone], source: str
) -> Scene:
    signs = {
        name: Sign(np.array(x.at_m), direction(np.radians(x.facing_deg)), x.letter_height_m)
        for name, x in boards.items()
    }
    for name, sign in signs.items():
        if doubt := doubt_about(scene, sign):
            warn(f"{source}: the sign {name} {doubt}")
    standing = {}
    for name, each in people.items():
        point = point_on_floor(scene, each.at_m, f"{source}: people {name}")
        standing[name] = Bystander(point, np.radians(each.facing_deg), each.height_m)
    return replace(scene, signs={**scene.signs, **signs}, people={**scene.people, **standing})


def point_on_floor(scene: Scene, place: str | list[float], source: str) -> np.ndarray:
    try:
        point = scene.locate(place)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    if (floor_m := scene.ground(point[None] + NEAR_FLOOR_M * Z)[0][0]) < point[2] - NEAR_FLOOR_M:
        raise InputError(f"{source}: there is no floor at {place}.")
    return np.append(point[:2], floor_m)
