"""The side file: lifts, door forces, locks, handrails and entrances, which models lack."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from lookwalk.errors import InputError
from lookwalk.place.parts import Force, Point, to_point
from lookwalk.place.scene import Lift, Scene
from lookwalk.tables.documents import read_document, shipped_or_own
from lookwalk.tables.records import Record, read_record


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
    waypoints: dict[str, Point] = Field(default_factory=dict)
    handrails: list[str] = Field(default_factory=list)
    entrances: list[str | Point] = Field(default_factory=list)


def add_to_scene(scene: Scene, file: str | Path) -> Scene:
    """With what a side file adds. No shape changes, so what was found out about them is kept."""
    path, known = shipped_or_own(file, "additions"), scene.memo
    filled = {key: x for key, x in read_document(path, "additions").items() if x != ""}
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
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    entrances = tuple(content.entrances) or scene.entrances
    scene = replace(scene, doors=doors, handrailed=railed | scene.handrailed, entrances=entrances)
    scene = with_lifts(scene, lifts, str(path))
    scene.memo.update({key: x for key, x in known.items() if key != "flights"})
    return scene


def with_lifts(scene: Scene, shafts: Mapping[str, Shaft], source: str) -> Scene:
    lifts = dict(scene.lifts)
    for name, shaft in shafts.items():
        try:
            stops = tuple(scene.locate(each) for each in shaft.stops)
        except InputError as error:
            raise InputError(f"{source}: lifts {name}: {error}") from None
        for given, stop in zip(shaft.stops, stops, strict=True):
            if scene.ground(stop[None] + [0, 0, 0.5])[0][0] < stop[2] - 0.5:
                raise InputError(f"{source}: lifts {name}: there is no floor at its stop {given}.")
        lifts[name] = Lift(stops, shaft.width_m)
    return replace(scene, lifts=lifts)
