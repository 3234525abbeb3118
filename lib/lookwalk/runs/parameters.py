"""Read a notebook's parameters cell, and convert values to the types that it declares."""

import ast
import contextlib
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lookwalk._io import user_path
from lookwalk.errors import InputError

SHARED = ("study", "seed", "out")
SCALARS = {
    "str": "text",
    "Path": "a path",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
}
TYPES = [*SCALARS, *(f"list[{name}]" for name in ("str", "int", "float"))]
TRUTH = {"true": True, "yes": True, "on": True, "1": True}
TRUTH |= {"false": False, "no": False, "off": False, "0": False}


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str
    value: Any
    help: str = ""


def parse_cell(source: str, place: str) -> dict[str, Parameter]:
    """The declarations of a parameters cell, which may hold only `name: type = literal` lines."""
    try:
        statements = ast.parse(source).body
    except SyntaxError as error:
        raise InputError(f"{place}, parameters cell, line {error.lineno}: {error.msg}.") from None
    lines, declared = source.splitlines(), {}
    for statement in statements:
        line = lines[statement.lineno - 1]
        where = f"{place}, parameters cell, line {statement.lineno}"
        if not (
            isinstance(statement, ast.AnnAssign)
            and isinstance(statement.target, ast.Name)
            and statement.value
        ):
            raise InputError(f"{where}: write it as name: type = value, not {line.strip()!r}.")
        name, kind = statement.target.id, ast.unparse(statement.annotation)
        if kind not in TYPES:
            raise InputError(f"{where}: the type of {name} must be one of {', '.join(TYPES)}.")
        if line.count("=") > 1:
            raise InputError(f"{where}: papermill cannot inspect a line with a second '='.")
        if name in declared:
            raise InputError(f"{where}: {name} is declared twice.")
        try:
            value = ast.literal_eval(statement.value)
        except ValueError:
            raise InputError(
                f"{where}: {name} must be a literal. A value worked out in this cell would ignore "
                "the study and -p: work it out in a later cell."
            ) from None
        last = lines[(statement.end_lineno or 1) - 1].encode()[statement.end_col_offset :]
        declared[name] = Parameter(name, kind, value, last.decode().strip(" #"))
    return declared


def convert(parameter: Parameter, value: Any, place: str, base: Path) -> Any:
    """`value` in the declared type, as plain JSON. A relative path is taken from `base`."""
    kind = parameter.type.removeprefix("list[").removesuffix("]")
    is_list = kind != parameter.type
    try:
        if is_list:
            return [_scalar("Path" if _is_file(kind, x) else kind, x, base) for x in _items(value)]
        return _scalar(kind, value, base)
    except (ValueError, KeyError, TypeError, OverflowError):
        wanted = f"a list, as in a,b, each {SCALARS[kind]}" if is_list else SCALARS[kind]
        was_number = kind in ("str", "Path") and isinstance(value, int | float)
        hint = " Quote it, or give it to papermill with -r, which keeps 007 as it is." * was_number
        raise InputError(
            f"{place}: {parameter.name} must be {wanted}, not {value!r}.{hint}"
        ) from None


def _is_file(kind: str, item: Any) -> bool:
    """A list of names may also name YAML files, as that of personas does."""
    return kind == "str" and str(item).lower().endswith((".yaml", ".yml"))


def _items(value: Any) -> list[Any]:
    if isinstance(value, list | tuple):
        return list(value)
    if not isinstance(value, str):
        return [value]
    text = value.strip()
    if text[:1] + text[-1:] in ("[]", "()"):
        # Papermill's API writes a tuple as its repr.
        with contextlib.suppress(ValueError, SyntaxError):
            if isinstance(parsed := ast.literal_eval(text), list | tuple):
                return list(parsed)
        text = text[1:-1] if text.startswith("[") else text
    return [item.strip() for item in text.split(",") if item.strip()]


def _scalar(kind: str, value: Any, base: Path) -> Any:
    if kind == "bool":
        return TRUTH[str(value).strip().casefold()]
    if kind == "Path" and isinstance(value, str | Path):
        return str(user_path(value, base)) if value else ""
    if kind == "str" and isinstance(value, str | Path):
        return str(value)
    if kind in ("str", "Path") or isinstance(value, bool) or not math.isfinite(float(value)):
        raise ValueError
    if kind == "float":
        return float(value)
    with contextlib.suppress(ValueError):
        return int(str(value))
    if not float(value).is_integer():
        raise ValueError
    return int(float(value))
