"""Scenario files: a scene, a person, a start and steps."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lookwalk._io import (
    FORMAT_VERSIONS,
    Record,
    read_record,
    read_yaml,
    resolve_data_file,
    user_path,
    write_atomically,
)
from lookwalk.place import add_to_scene, build_scene, find_entrances, load_scene
from lookwalk.tasks.people import PERSONAS, make_person, persona_traits


class Scenario(Record):
    scene: Any
    start: Any
    steps: list[Any]
    heading_deg: float | None = None
    additions: str = ""
    persona: str = ""
    person: dict[str, Any] | None = None


def load_scenario(file: str | Path) -> dict[str, Any]:
    """The arguments of `plan`, from a YAML file or by the name of a scenario that ships."""
    path = resolve_data_file(file, "scenarios")
    content = read_record(Scenario, read_yaml(path, "scenario"), str(path))
    traits = {}
    if persona := content.persona:
        traits = persona_traits(persona if persona in PERSONAS else user_path(persona, path.parent))
    person = make_person(traits | (content.person or {}), f"{path}: person")
    if isinstance(content.scene, dict):
        scene = build_scene(content.scene, name=path.name, folder=path.parent)
    else:
        own = user_path(str(content.scene), path.parent)
        # A bare name with no such file is that of a scene that ships.
        scene = load_scene(own if own.exists() or own.suffix else str(content.scene))
    if content.additions:
        scene = add_to_scene(scene, user_path(content.additions, path.parent))
    stated = {name: getattr(content, name) for name in ("start", "steps", "heading_deg")}
    if content.start == "outside" and "outside" not in scene.waypoints:
        stated["start"] = next(iter(find_entrances(scene).values())).tolist()
    return stated | {"scene": scene, "person": person}


def save_scenario(
    path: Path, files: Mapping[str, str], start: str, steps: list[dict[str, str]]
) -> None:
    """`files` gives the scene, additions and persona. Those near it get relative paths."""
    import yaml

    content: dict[str, Any] = {"format_version": FORMAT_VERSIONS["scenario"]}
    for key, name in files.items():
        if name:
            own = user_path(name, Path.cwd())
            near = own.relative_to(path.parent) if own.is_relative_to(path.parent) else own
            content[key] = near.as_posix() if own.is_file() else name
    content |= {"start": start, "steps": steps}
    write_atomically(path, yaml.safe_dump(content, sort_keys=False, allow_unicode=True))
