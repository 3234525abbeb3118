"""Parse YAML into dicts, lists and strings, within limits that keep it in memory.

This module imports PyYAML, so it is imported only where it is used.
"""

from pathlib import Path
from typing import Any, NamedTuple

import yaml

from lookwalk.errors import InputError

MAX_YAML_DEPTH = 50
# An alias costs a few bytes in the file, but whoever reads the value pays for all of it.
MAX_EXPANDED_CHARACTERS = 2**22
MERGE_KEY = "<<"


class _Extent(NamedTuple):
    """How large a value is, with every alias in it written out."""

    characters: int
    depth: int


class _TextLoader(yaml.BaseLoader):
    """Leaves scalars as text, merges mappings, and measures each value before it is built."""

    def __init__(self, text: str, path: Path) -> None:
        super().__init__(text)
        self._path = path
        self._open_levels = 0
        self._extents: dict[yaml.Node, _Extent] = {}

    def compose_node(self, parent: Any, index: Any) -> Any:
        event = self.peek_event()
        self._require_depth(self._open_levels, event)
        self._open_levels += 1
        node: Any = super().compose_node(parent, index)
        self._open_levels -= 1
        if not isinstance(event, yaml.AliasEvent):
            self._extents[node] = self._measure(node)
        elif node not in self._extents:
            raise self._error(event, f"the alias *{event.anchor} is inside what it stands for.")
        return node

    def construct_scalar(self, node: Any) -> Any:
        is_null = not node.style and node.value in ("null", "~")
        return "" if is_null else node.value

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        written: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        seen = set()
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self._error(key, "a name is plain text. Put single quotes around braces.")
            if key.value in seen:
                raise self._error(key, f"{key.value} is set twice.")
            seen.add(key.value)
            if key.value == MERGE_KEY and not key.style:
                merged = self._merge(value)
            else:
                written[self.construct_scalar(key)] = self.construct_object(value)
        return merged | written

    def _merge(self, node: yaml.Node) -> dict[str, Any]:
        """The entries that a merge key brings. Of several mappings, the earlier one counts."""
        merged: dict[str, Any] = {}
        for source in node.value if isinstance(node, yaml.SequenceNode) else [node]:
            if not isinstance(source, yaml.MappingNode):
                raise self._error(source, f"{MERGE_KEY} merges only lines of name: value.")
            for name, value in self.construct_object(source).items():
                merged.setdefault(name, value)
        return merged

    def _measure(self, node: yaml.Node) -> _Extent:
        """The extent of a value whose parts have been measured."""
        if isinstance(node, yaml.ScalarNode):
            return _Extent(len(node.value) + 1, depth=0)
        is_mapping = isinstance(node, yaml.MappingNode)
        parts = [part for entry in node.value for part in entry] if is_mapping else node.value
        characters = 1 + sum(self._extents[part].characters for part in parts)
        depth = 1 + max((self._extents[part].depth for part in parts), default=0)
        self._require_depth(depth, node)
        if characters > MAX_EXPANDED_CHARACTERS:
            limit = f"{MAX_EXPANDED_CHARACTERS // 2**20} MiB"
            raise self._error(
                node, f"with its aliases written out, it is over the limit of {limit}."
            )
        return _Extent(characters, depth)

    def _require_depth(self, depth: int, place: Any) -> None:
        """Refuse too many lists and mappings within each other."""
        if depth > MAX_YAML_DEPTH:
            raise self._error(place, f"it is nested beyond the limit of {MAX_YAML_DEPTH} levels.")

    def _error(self, place: Any, cause: str) -> InputError:
        """An error that names the line of a node or an event."""
        return InputError(f"{self._path}, line {place.start_mark.line + 1}: {cause}")


def parse_yaml(text: str, path: Path) -> Any:
    """Parse a YAML document, with its aliases and merge keys.

    Parameters
    ----------
    text
        The document.
    path
        Its file, for messages.

    Returns
    -------
    Any
        Dicts, lists and strings, or None if it is empty. A null is an empty string.

    Raises
    ------
    InputError
        If it is not valid, sets a name twice, or is too deep or too large.

    Examples
    --------
    >>> parse_yaml("{a: &wall {height_m: 3}, b: {<<: *wall, level_m: 007}}", Path())["b"]
    {'height_m': '3', 'level_m': '007'}
    """
    try:
        return _TextLoader(text, path).get_single_data()
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = f", line {mark.line + 1}" if mark else ""
        raise InputError(
            f"{path}{line}: not valid YAML ({getattr(error, 'problem', error)}). "
            "Indent with spaces, and put single quotes around braces, colons or backslashes."
        ) from None
