"""The side file: lifts, door forces, locks, handrails, entrances and signs, which models lack."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from lookwalk._io import Record, read_record, read_yaml, resolve_data_file
from lookwalk.errors import InputError
from lookwalk.place.io.furnishing import Board, Someone, furnish, point_on_floor
from lookwalk.place.io.parts import Force, Point, to_point
from lookwalk.place.navigation.flights import find_flights
from lookwalk.place.scene import Lift, Scene


class Shaft(Record):
    stops: Annotated[list[str | Point], Field(min_length=2)]
    width_m: Annotated[float, Field(ge=0.2, le=5)] = 0.9


class DoorFacts(Record):
    force_n: Force | None = None
    handle_m: Annotated[float, Field(gt=0, le=3)] | None = None
    locked: bool | None = None


class Additions(Record):
    doors: dict[str, Any] = Field(default_factory=dict)
    lifts: dict[str, Any] = Field(default_factory=dict)
    signs: dict[str, Any] = Field(default_factory=dict)
    people: dict[str, Any] = Field(default_factory=dict)
    waypoints: dict[str, Point] = Field(default_factory=dict)
    handrails: list[str] = Field(default_factory=list)
    entrances: list[str | Point] = Field(default_factory=list)


def add_to_scene(scene: Scene, file: str | Path) -> Scene:
    """With what a side file adds. No shape changes, so what was found out about them is kept."""
    path, known = resolve_data_file(file, "additions"), scene.memo
    filled = {key: x for key, x in read_yaml(path, "additions").items() if x != ""}
    content = read_record(Additions, filled, str(path))
    try:
        marks = {key: to_point(each) for key, each in content.waypoints.items()}
        scene, doors = replace(scene, waypoints={**scene.waypoints, **marks}), dict(scene.doors)
        for name, entry in sorted(content.doors.items(), key=lambda each: each[0] != "all"):
            facts = read_record(DoorFacts, entry, f"doors {name}").model_dump(exclude_none=True)
            facts |= {"is_force_assumed": False} if "force_n" in facts else {}
            for key in doors if name == "all" else [scene.element_named(name, doors, "door")]:
                doors[key] = replace(doors[key], **facts)
        stairs = [x for x, kind in zip(scene.elements, scene.kinds, strict=True) if kind != "wall"]
        railed = frozenset(scene.element_named(x, stairs, "stair") for x in content.handrails)
        for place in content.entrances:
            scene.locate(place)
        lifts = {key: read_record(Shaft, x, f"lifts {key}") for key, x in content.lifts.items()}
        signs = {key: read_record(Board, x, f"signs {key}") for key, x in content.signs.items()}
        people = {x: read_record(Someone, y, f"people {x}") for x, y in content.people.items()}
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    entrances = tuple(content.entrances) or scene.entrances
    scene = replace(scene, doors=doors, handrailed=railed | scene.handrailed, entrances=entrances)
    scene = furnish(with_lifts(scene, lifts, str(path)), signs, people, str(path))
    scene.memo.inherit(known, without=find_flights)
    return scene


def with_lifts(scene: Scene, shafts: Mapping[str, Shaft], source: str) -> Scene:
    lifts = dict(scene.lifts)
    for name, shaft in shafts.items():
        stops = tuple(point_on_floor(scene, x, f"{source}: lifts {name}") for x in shaft.stops)
        lifts[name] = Lift(stops, shaft.width_m)
    return replace(scene, lifts=lifts)
