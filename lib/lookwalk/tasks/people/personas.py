"""Persona files: a person's figures, each with its source."""

from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import ConfigDict, TypeAdapter, ValidationError

from lookwalk._io import (
    Record,
    explain_invalid,
    read_record,
    read_yaml,
    resolve_data_file,
    user_path,
)
from lookwalk.errors import InputError, listing, require_choice
from lookwalk.tasks.people.capacity import Capacity
from lookwalk.tasks.people.person import Person

PERSONAS = ("adult", "older_adult", "frail_older_adult", "cane", "walker", "wheelchair")
CAPACITIES = [each.name for each in fields(Capacity)]
TRAITS = [each.name for each in fields(Person) if each.name != "capacity"] + CAPACITIES
ASSUMED = "assumption"


class Figure(Record):
    value: Any
    source: str = ASSUMED


def load_persona(file: str | Path) -> Person:
    """One that ships, by its name, or one from a YAML file."""
    return make_person(persona_traits(file), str(file))


def load_personas(files: Iterable[str | Path]) -> list[Person]:
    """Results are told apart by name, so no two may share one."""
    people = [load_persona(each) for each in dict.fromkeys(files)]
    names = [each.name for each in people]
    if not people:
        raise InputError(f"Name at least one persona, such as {listing(PERSONAS)}.")
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"Two personas are called {twice[0]}. Rename one's file, or set its name.")
    return people


def describe_persona(file: str | Path) -> pd.DataFrame:
    """Each figure that a persona states or inherits, with its source."""
    figures = _figures(resolve_data_file(file, "personas"), ())
    name, rows = figures.pop("name").value, []
    for trait, x in figures.items():
        text = " to ".join(x.value) if isinstance(x.value, list) else x.value
        rows.append((name, trait, text, x.source or ASSUMED))
    return pd.DataFrame(rows, columns=["persona", "trait", "value", "source"])


def persona_traits(file: str | Path) -> dict[str, Any]:
    return {key: x.value for key, x in _figures(resolve_data_file(file, "personas"), ()).items()}


def make_person(traits: dict[str, Any], source: str) -> Person:
    for name in traits:
        require_choice(f"{source}: a trait of the person", name, TRAITS)
    content = {key: x for key, x in traits.items() if key not in CAPACITIES}
    content["capacity"] = {key: x for key, x in traits.items() if key in CAPACITIES}
    try:
        checker = TypeAdapter(tuple[Person], config=ConfigDict(allow_inf_nan=False))
        return checker.validate_python([content])[0]
    except ValidationError as error:
        cause = explain_invalid(error).removeprefix("item 1 ").removeprefix("capacity ")
        raise InputError(f"{source}: {cause.rpartition('}. ')[2]}") from None


def _figures(path: Path, heirs: tuple[Path, ...]) -> dict[str, Figure]:
    if path in heirs:
        raise InputError(f"{path}: it is based on itself.")
    content, figures = read_yaml(path, "persona"), {}
    if base := str(content.pop("based_on", "")):
        parent = base if base in PERSONAS else user_path(base, path.parent)
        figures = _figures(resolve_data_file(parent, "personas"), (*heirs, path))
    figures["name"] = Figure(value=path.stem)
    for trait, entry in content.items():
        require_choice(f"{path}: a trait of the person", trait, TRAITS)
        is_sourced = isinstance(entry, dict)
        figures[trait] = read_record(
            Figure, entry if is_sourced else {"value": entry}, f"{path}: {trait}"
        )
    return figures
