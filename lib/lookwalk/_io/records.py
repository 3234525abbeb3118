"""Check what someone wrote against the fields that it may have."""

from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from lookwalk.errors import InputError, valid_choices


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


Kind = TypeVar("Kind", bound=Record)


def read_record(kind: type[Kind], content: Any, place: str) -> Kind:
    if not isinstance(content, dict):
        raise InputError(
            f"{place} holds lines of name: value, out of {', '.join(kind.model_fields)}."
        )
    for name in content:
        if name not in kind.model_fields:
            raise InputError(f"{place} has no {name!r}. {valid_choices(name, kind.model_fields)}")
    try:
        return kind.model_validate(content)
    except ValidationError as error:
        raise InputError(f"{place}: {explain_invalid(error)}") from None


def explain_invalid(error: ValidationError) -> str:
    first = error.errors()[0]
    name = " ".join(f"item {x + 1}" if isinstance(x, int) else x for x in first["loc"])
    if first["type"].startswith("missing"):
        return f"{name} is missing."
    cause = first["msg"].removeprefix("Value error, ").removesuffix(".")
    return f"{name} is {first['input']!r}. {cause}." if name else f"{cause}."
