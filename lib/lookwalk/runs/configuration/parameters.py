"""Read a notebook's parameters cell, and convert values to the types that it declares."""

import ast
import contextlib
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lookwalk._io import user_path
from lookwalk.errors import InputError

# Every notebook declares these. Any other parameter belongs to exactly one notebook.
SHARED_PARAMETERS = ("study", "seed", "out")
SCALAR_DESCRIPTIONS = {
    "str": "text",
    "Path": "a path",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
}
TYPE_NAMES = [*SCALAR_DESCRIPTIONS, "list[str]", "list[int]", "list[float]"]
BOOLEAN_WORDS = {
    **dict.fromkeys(("true", "yes", "on", "1"), True),
    **dict.fromkeys(("false", "no", "off", "0"), False),
}


@dataclass(frozen=True)
class Parameter:
    """One line of a parameters cell: ``name: type = value  # help``.

    Attributes
    ----------
    name
        The variable's name.
    type
        Its annotation as written, one of `TYPE_NAMES`.
    value
        Its value in the cell.
    help
        The comment at the end of the line.
    """

    name: str
    type: str
    value: Any
    help: str = ""


def parse_cell(source: str, notebook: str) -> dict[str, Parameter]:
    """Read the declarations of a parameters cell.

    Parameters
    ----------
    source
        The cell's text, which may hold only lines of ``name: type = literal``.
    notebook
        What to call the notebook in a message.

    Returns
    -------
    dict
        The parameters by name, in the cell's order.
    """
    try:
        statements = ast.parse(source).body
    except SyntaxError as error:
        raise InputError(
            f"{notebook}, parameters cell, line {error.lineno}: {error.msg}."
        ) from None
    lines = source.splitlines()
    declared: dict[str, Parameter] = {}
    for statement in statements:
        where = f"{notebook}, parameters cell, line {statement.lineno}"
        parameter = _parse_declaration(statement, lines, where)
        if parameter.name in declared:
            raise InputError(f"{where}: {parameter.name} is declared twice.")
        declared[parameter.name] = parameter
    return declared


def require_shared_parameters(declared: dict[str, Parameter], notebook: str) -> None:
    """Refuse a parameters cell that lacks `study`, `seed` or `out`.

    Parameters
    ----------
    declared
        The cell's parameters, by name.
    notebook
        What to call the notebook in the message.
    """
    missing = [name for name in SHARED_PARAMETERS if name not in declared]
    if missing:
        raise InputError(f"{notebook}: the parameters cell must declare {', '.join(missing)}.")


def convert_value(parameter: Parameter, value: Any, source: str, base: Path) -> Any:
    """Convert a value to a parameter's declared type.

    Parameters
    ----------
    parameter
        The declaration.
    value
        The value as it was given: text from a command line or a YAML file, or a Python object.
    source
        Where it was given, for a message.
    base
        The folder that a relative path starts from.

    Returns
    -------
    object
        A value that JSON can hold, so a path is absolute text.

    Examples
    --------
    >>> convert_value(Parameter("masses_kg", "list[float]", []), "80, 1e2", "-p", Path())
    [80.0, 100.0]
    """
    scalar_type = parameter.type.removeprefix("list[").removesuffix("]")
    is_list = scalar_type != parameter.type
    try:
        if is_list:
            return [_convert_item(scalar_type, item, base) for item in _split_items(value)]
        return _convert_scalar(scalar_type, value, base)
    except (ValueError, KeyError, TypeError, OverflowError):
        expected = SCALAR_DESCRIPTIONS[scalar_type]
        if is_list:
            expected = f"a list, as in a,b, each {expected}"
        message = f"{source}: {parameter.name} must be {expected}, not {value!r}."
        if scalar_type in ("str", "Path") and isinstance(value, int | float):
            message += " Quote it, or give it to papermill with -r, which keeps 007 as it is."
        raise InputError(message) from None


def named_files(parameter: Parameter, value: Any) -> list[str]:
    """List the files that a parameter's value names.

    Parameters
    ----------
    parameter
        The declaration.
    value
        A result of `convert_value`.

    Returns
    -------
    list of str
        A path, or the YAML files in a list of names, as that of personas may hold.
    """
    if parameter.type == "Path":
        return [value] if value else []
    is_list_of_names = parameter.type == "list[str]" and isinstance(value, list)
    return [item for item in value if _is_yaml_name(item)] if is_list_of_names else []


def _is_yaml_name(item: Any) -> bool:
    """Whether an item of a list of names is a file."""
    return str(item).lower().endswith((".yaml", ".yml"))


def _parse_declaration(statement: ast.stmt, lines: list[str], where: str) -> Parameter:
    """One statement of the cell, refused unless papermill would read it in the same way."""
    first_line = lines[statement.lineno - 1]
    if not (
        isinstance(statement, ast.AnnAssign)
        and isinstance(statement.target, ast.Name)
        and statement.value
    ):
        raise InputError(f"{where}: write it as name: type = value, not {first_line.strip()!r}.")
    name = statement.target.id
    type_name = ast.unparse(statement.annotation)
    if type_name not in TYPE_NAMES:
        raise InputError(f"{where}: the type of {name} must be one of {', '.join(TYPE_NAMES)}.")
    if first_line.count("=") > 1:
        raise InputError(f"{where}: papermill cannot inspect a line with a second '='.")
    try:
        value = ast.literal_eval(statement.value)
    except ValueError:
        raise InputError(
            f"{where}: {name} must be a literal. A value worked out in this cell would ignore "
            "the study and -p: work it out in a later cell."
        ) from None
    last_line = lines[(statement.end_lineno or 1) - 1]
    # ast counts columns in UTF-8 bytes.
    comment = last_line.encode()[statement.end_col_offset :].decode()
    return Parameter(name, type_name, value, comment.strip(" #"))


def _split_items(value: Any) -> list[Any]:
    """The items of a list, whether it is given as one, as ``a,b`` or as ``[a, b]``."""
    if isinstance(value, list | tuple):
        return list(value)
    if not isinstance(value, str):
        return [value]
    text = value.strip()
    brackets = text[:1] + text[-1:]
    if brackets in ("[]", "()"):
        # Papermill's API writes a tuple as its repr.
        with contextlib.suppress(ValueError, SyntaxError):
            literal = ast.literal_eval(text)
            if isinstance(literal, list | tuple):
                return list(literal)
    if brackets == "[]":
        text = text[1:-1]
    return [item.strip() for item in text.split(",") if item.strip()]


def _convert_item(type_name: str, item: Any, base: Path) -> Any:
    """One item of a list. A list of names may also name YAML files, as that of personas does."""
    is_file = type_name == "str" and _is_yaml_name(item)
    return _convert_scalar("Path" if is_file else type_name, item, base)


def _convert_scalar(type_name: str, value: Any, base: Path) -> Any:
    """One value, or a built-in error if it is not of the type."""
    if type_name == "bool":
        return BOOLEAN_WORDS[str(value).strip().casefold()]
    if type_name in ("str", "Path"):
        if not isinstance(value, str | Path):
            raise TypeError
        return str(user_path(value, base)) if type_name == "Path" and value else str(value)
    number = float(value)
    if isinstance(value, bool) or not math.isfinite(number):
        raise ValueError
    if type_name == "float":
        return number
    # As text first, because a float would round a long seed.
    with contextlib.suppress(ValueError):
        return int(str(value))
    if not number.is_integer():
        raise ValueError
    return int(number)
