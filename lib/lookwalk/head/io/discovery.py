"""Find a cohort's files, and whose they are: from folders, a name pattern or a list."""

import os
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, fields, replace
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from lookwalk._io import find_layout, normalize_name, parse_numbers, read_table, user_path
from lookwalk.errors import InputError, require_choice, warn
from lookwalk.head.io.hints import Hints

NAMES = ("participant", "action", "session")
HEADINGS = {
    "file": {"file", "filename", "filepath", "path"},
    "participant": {"participant", "participantid", "subject", "person"},
    "action": {"action", "activity"},
    "session": {"session", "sessionid", "trial"},
    **{field.name: {normalize_name(field.name)} for field in fields(Hints)},
}
SYSTEM_FILES = re.compile(r"\..*|~\$.*|thumbs\.db|desktop\.ini|__macosx", re.IGNORECASE)
FIELD_PATTERNS = {"participant": "[^/]+?", "action": "[^/]+", "session": "[^/]+?"}


@dataclass(frozen=True)
class Entry:
    """A file and its owner. Participant and action are empty where the file's place gives none."""

    path: Path
    file: str
    hints: Hints
    participant: str = ""
    action: str = ""
    session: str = ""
    is_listed: bool = False


def find_entries(source: Path, pattern: str, hints: Hints) -> list[Entry]:
    if not source.exists():
        raise InputError(f"recordings: {source} does not exist.")
    if source.is_dir():
        entries = _folder_entries(source, pattern, hints)
    elif pattern:
        raise InputError(f"pattern applies to a folder, but recordings is the file {source}.")
    else:
        entries = _listed_entries(source, hints)
    return _one_spelling(_one_spelling(entries, "participant"), "action")


def _folder_entries(folder: Path, pattern: str, hints: Hints) -> list[Entry]:
    matcher = _compile(pattern) if pattern else None
    entries = []
    for path in _walk(folder):
        relative = PurePosixPath(unicodedata.normalize("NFC", path.relative_to(folder).as_posix()))
        names: dict[str, Any] = {}
        if matcher:
            found = matcher.fullmatch(str(relative)) or matcher.fullmatch(
                str(relative.with_suffix(""))
            )
            names = (
                {name: text.strip() for name, text in found.groupdict().items()} if found else {}
            )
        elif len(relative.parts) >= 3:
            names = dict(zip(NAMES, relative.parts[:2], strict=False))
        entries.append(Entry(path, str(relative), hints, **names))
    if not any(entry.participant for entry in entries):
        rule = f"matches the pattern {pattern!r}" if pattern else "is in <participant>/<action>/"
        example = f"It holds, for example, {entries[0].file}" if entries else "It is empty"
        raise InputError(
            f"{folder}: no file {rule}. {example}. Arrange the files in such folders, set pattern "
            "(as in {participant}_{action}_{session}.csv), or give a CSV that lists file, "
            "participant, action and session."
        )
    return entries


def _walk(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: cannot be opened ({error.strerror}).")

    files = []
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        here = Path(parent)
        is_loop = any(
            here.samefile(above) for above in here.parents if above.is_relative_to(folder)
        )
        # A run of ours that was written among the recordings is not one of them.
        is_run = "manifest.json" in names and re.fullmatch(r"\d{8}T\d{6}Z-\w+", here.name)
        folders[:] = [name for name in folders if not SYSTEM_FILES.fullmatch(name)]
        if is_loop or is_run:
            folders.clear()
        else:
            files += [here / name for name in names if not SYSTEM_FILES.fullmatch(name)]
    return sorted(files)


def _compile(pattern: str) -> re.Pattern[str]:
    """`{participant}_{action}_{session}.csv` as a regular expression, at any depth."""
    expression, seen = "(?:.*/)?", []
    for part in re.split(r"(\{[^{}]*\}|\*)", pattern.replace("\\", "/")):
        if part.startswith("{") and part.endswith("}"):
            name = part[1:-1]
            require_choice("A field in pattern", name, NAMES)
            expression += f"(?P={name})" if name in seen else f"(?P<{name}>{FIELD_PATTERNS[name]})"
            seen.append(name)
        else:
            expression += "[^/]*" if part == "*" else re.escape(part)
    if not {"participant", "action"} <= set(seen):
        raise InputError(
            f"pattern {pattern!r} must hold {{participant}} and {{action}}, "
            "as in {participant}_{action}_{session}.csv."
        )
    # A last field must not swallow the file's extension.
    return re.compile(expression + (r"\.\w+" if pattern.endswith("}") else ""), re.IGNORECASE)


def _headings(names: tuple[str, ...] | list[str]) -> dict[str, int]:
    return {
        heading: index
        for index, name in reversed(list(enumerate(names)))
        for heading, spellings in HEADINGS.items()
        if normalize_name(name) in spellings
    }


def _listed_entries(source: Path, hints: Hints) -> list[Entry]:
    layout = find_layout(
        source,
        lambda names: len(found) if len(found := _headings(list(names))) > 1 else 0,
        "file, participant, action and session (recordings takes a folder or such a list; "
        "to look at a single export, use lookwalk inspect)",
    )
    columns = _headings(layout.names)
    if missing := [name for name in ("file", "participant", "action") if name not in columns]:
        raise InputError(f"{source}: the list of recordings has no column {' or '.join(missing)}.")
    table = read_table(layout, columns.values(), strict=True)
    entries, problems = [], []
    for row, line in enumerate(table.lines):
        cells = {
            name: unicodedata.normalize("NFC", table.text[index][row])
            for name, index in columns.items()
        }
        try:
            entries.append(_listed_entry(source, cells, hints))
        except InputError as error:
            problems.append(f"{source}, line {line}: {error}")
    if problems:
        raise InputError("\n".join(problems))
    return entries


def _listed_entry(source: Path, cells: dict[str, str], hints: Hints) -> Entry:
    if blank := [name for name in ("file", "participant", "action") if not cells[name]]:
        raise InputError(f"{' and '.join(blank)} must not be blank.")
    file = cells.pop("file").replace("\\", "/")
    participant, action, session = (cells.pop(name, "") for name in NAMES)
    own = {name: _hint(name, cell) for name, cell in cells.items() if cell}
    path = user_path(file, source.parent)
    return Entry(path, file, replace(hints, **own), participant, action, session, is_listed=True)


def _hint(name: str, cell: str) -> Any:
    if name == "imu_rate_hz":
        return float(parse_numbers(np.array([cell], dtype="T"), "")[0])
    if name == "imu_columns":
        return cell.split(",")
    return cell if name == "device" else cell.casefold()


def _one_spelling(entries: list[Entry], name: str) -> list[Entry]:
    """Walking and walking are one action; kept apart, P1 and p1 would be tested on each other."""
    counts = Counter(getattr(entry, name) for entry in entries)
    usual: dict[str, str] = {}
    renamed: dict[str, dict[str, Any]] = {}
    for spelling, _ in counts.most_common():
        folded = unicodedata.normalize("NFKC", spelling).casefold().strip()
        renamed[spelling] = {name: usual.setdefault(folded, spelling)}
        if usual[folded] != spelling:
            warn(f"The {name} {spelling!r} is taken to be {usual[folded]!r}.")
    return [replace(entry, **renamed[getattr(entry, name)]) for entry in entries]
