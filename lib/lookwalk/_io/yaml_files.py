"""YAML files that people write."""

from pathlib import Path
from typing import Any

from lookwalk._core.bundled import bundled
from lookwalk._io.files import FORMAT_VERSIONS, check_format, user_path
from lookwalk._io.text import read_text
from lookwalk.errors import InputError, valid_choices

MAX_BYTES = 2**20


def resolve_data_file(file: str | Path, folder: str) -> Path:
    """A file that ships in this folder of the data, if that is its name, or else the user's."""
    shipped = {each.stem: each for each in sorted(bundled("data", folder).glob("*.yaml"))}
    path = shipped.get(str(file)) or user_path(file, Path.cwd())
    if not path.exists():
        raise InputError(f"{path}: there is no such file. {valid_choices(file, shipped)}")
    return path


def read_yaml(path: Path, kind: str) -> dict[str, Any]:
    """A YAML mapping with every scalar left as text, since YAML's guesses turn 007 into 7."""
    import yaml

    class TextLoader(yaml.BaseLoader):
        def construct_mapping(self, node: Any, deep: bool = False) -> Any:
            names = [key.value for key, _ in node.value]
            for position, (key, _) in enumerate(node.value):
                if key.value in names[:position]:
                    raise InputError(
                        f"{path}, line {key.start_mark.line + 1}: {key.value} is set twice."
                    )
            return super().construct_mapping(node, deep)

        def construct_scalar(self, node: Any) -> Any:
            return "" if not node.style and node.value in ("null", "~") else node.value

    text = read_text(path, MAX_BYTES)
    try:
        content = yaml.load(text, TextLoader) or {}
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = f", line {mark.line + 1}" if mark else ""
        raise InputError(
            f"{path}{line}: not valid YAML ({getattr(error, 'problem', error)}). "
            "Indent with spaces, and put single quotes around braces, colons or backslashes."
        ) from None
    if not isinstance(content, dict):
        raise InputError(f"{path}: {kind} files hold lines of name: value.")
    if not content and kind in ("additions", "persona", "rules"):
        raise InputError(f"{path}: the file is empty.")
    check_format(kind, content.pop("format_version", FORMAT_VERSIONS[kind]), path)
    return content
