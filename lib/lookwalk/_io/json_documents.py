"""Parse JSON that may come from anyone, within limits that keep it in memory."""

import json
from pathlib import Path
from typing import Any

from lookwalk.errors import InputError

MAX_JSON_BYTES = 2**29
MAX_JSON_VALUES = 10**7
MAX_JSON_DEPTH = 100
CONTAINERS = (dict, list)


def parse_json(content: bytes, path: Path) -> Any:
    """Parse a JSON document.

    Parameters
    ----------
    content
        The document, in UTF-8, UTF-16 or UTF-32.
    path
        Its file, for messages.

    Returns
    -------
    Any
        Its content.

    Raises
    ------
    InputError
        If it has too many values, or is nested too deeply.
    ValueError
        If it is not JSON.
    """
    # Every value follows one of these. Base64, which is the bulk of a large file, has none.
    if sum(map(content.count, (b",", b"[", b"{"))) > MAX_JSON_VALUES:
        raise InputError(f"{path}: it is over the limit of {MAX_JSON_VALUES:,} JSON values.")
    too_deep = InputError(f"{path}: it is nested beyond the limit of {MAX_JSON_DEPTH} levels.")
    try:
        document = json.loads(content)
    except RecursionError:
        raise too_deep from None
    if _depth(document) > MAX_JSON_DEPTH:
        raise too_deep
    return document


def _depth(document: Any) -> int:
    """The most lists and objects that lie within each other."""
    depth = 0
    level = [document] if isinstance(document, CONTAINERS) else []
    while level:
        depth += 1
        contents = (parent.values() if isinstance(parent, dict) else parent for parent in level)
        level = [item for items in contents for item in items if isinstance(item, CONTAINERS)]
    return depth
