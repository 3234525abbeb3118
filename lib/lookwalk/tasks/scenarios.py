"""Scenario files: a scene, a person, a start and steps."""

from dataclasses import fields
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from lookwalk.bundled import bundled
from lookwalk.errors import InputError, require_choice, valid_choices
from lookwalk.formats import user_path
from lookwalk.place import build_scene, load_scene
from lookwalk.tables.documents import read_document
from lookwalk.tables.records import Record, explain, read_record
from lookwalk.tasks.person import Person


class Scenario(Record):
    scene: Any
    start: Any
    steps: list[Any]
    heading_deg: float | None = None
    person: dict[str, Any] | None = None


def load_scenario(file: str | Path) -> dict[str, Any]:
    """The arguments of `plan`, from a YAML file or by the name of a scenario that ships."""
    shipped = {each.stem: each for each in sorted(bundled("data", "scenarios").glob("*.yaml"))}
    path = shipped.get(str(file)) or user_path(file, Path.cwd())
    if not path.exists():
        raise InputError(f"{path}: there is no such scenario file. {valid_choices(file, shipped)}")
    content = read_record(Scenario, read_document(path, "scenario"), str(path))
    for name in content.person or {}:
        require_choice(
            f"{path}: a trait of the person", name, [each.name for each in fields(Person)]
        )
    try:
        person = TypeAdapter(Person).validate_python(content.person or {})
    except ValidationError as error:
        raise InputError(f"{path}: person: {explain(error)}") from None
    if isinstance(content.scene, dict):
        scene = build_scene(content.scene, name=path.name, folder=path.parent)
    else:
        scene = load_scene(user_path(str(content.scene), path.parent))
    return dict(content) | {"scene": scene, "person": person}
