"""Targets over time: a table of key frames, from a file or not, sampled at a frame rate."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk._io import (
    decimal_mark,
    find_layout,
    is_blank,
    normalize_name,
    parse_numbers,
    read_table,
    user_path,
)
from lookwalk.errors import InputError, listing, require_range, valid_choices, warn
from lookwalk.gaze.rig import Rig

BODY_AXES, FILE_AXES = ["forward_m", "left_m", "up_m"], ["x", "y", "z"]
CUES = ["priority", "sound", "predictable"]
COLUMNS = ["time_s", "name", *BODY_AXES, *FILE_AXES, *CUES]
SPELLINGS = {normalize_name(x): x for x in COLUMNS} | {
    "time": "time_s",
    "t": "time_s",
    "target": "name",
}
SPELLINGS |= {f"{x}m": x for x in FILE_AXES} | {x[:-2]: x for x in BODY_AXES}
WORDS = {"true": "1", "yes": "1", "false": "0", "no": "0"}
MOST_FRAMES = 10**6


def read_targets(file: str | Path, rig: Rig) -> pd.DataFrame:
    """The key frames of a CSV. Its x, y and z, in the axes of the rig's file, become ours."""
    path = user_path(file, Path.cwd())
    wanted = "time_s, and either x, y and z or forward_m, left_m and up_m"
    layout = find_layout(path, _count_headings, wanted)
    columns = _headings(layout.names)
    for name in layout.names:
        if name and not _headings([name]):
            warn(f"{path.name}: the column {name!r} is not used. {valid_choices(name, COLUMNS)}")
    rows = read_table(layout, columns.values(), strict=True)
    texts = {name: rows.text[at] for name, at in columns.items()}
    table = pd.DataFrame({"name": texts.pop("name", [""] * len(rows.lines))}, dtype=str)
    mark = decimal_mark(texts.values())
    for name, cells in texts.items():
        plain = np.array([WORDS.get(x.casefold(), x) if name in CUES else x for x in cells], "T")
        table[name] = parse_numbers(plain, mark)
        for row in np.flatnonzero(~np.isfinite(table[name])):
            if name == "time_s" or not is_blank(cells[row]):
                where = f"{path}, line {rows.lines[row]}"
                raise InputError(f"{where}: {name} is {cells[row]!r}, which is not a number.")
    if set(FILE_AXES) <= set(table):
        table[BODY_AXES] = table[FILE_AXES].to_numpy()
    try:
        _check(table)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if (table["name"] == "").all() and (table["time_s"] == table["time_s"].min()).sum() > 1:
        warn(f"{path.name} starts with a jump. If these are several targets, add a name column.")
    if rig.binding and set(FILE_AXES) <= set(table):
        table[BODY_AXES] = table[BODY_AXES].to_numpy() @ rig.binding.axes.T
    return table.drop(columns=FILE_AXES, errors="ignore")


def _headings(names: Sequence[str]) -> dict[str, int]:
    plain = (normalize_name(re.sub(r" \([sm-]\)$", "", name)) for name in names)
    return {SPELLINGS[x]: at for at, x in enumerate(plain) if x in SPELLINGS}


def _count_headings(names: Sequence[str]) -> int:
    columns = set(_headings(names))
    return len(columns) * any({"time_s", *axes} <= columns for axes in (BODY_AXES, FILE_AXES))


def _check(table: pd.DataFrame) -> None:
    if lacking := [x for x in ("time_s", *BODY_AXES) if x not in table]:
        raise InputError(f"The targets lack {listing(lacking)}.")
    if table.empty:
        raise InputError("There are no targets.")
    for name in ("time_s", *(x for x in CUES if x in table)):
        if (table[name] < 0).any() or table["time_s"].isna().any():
            raise InputError(f"{name} must be at least 0 in every row.")
    if (is_partial := table[BODY_AXES].isna().sum(axis=1).isin([1, 2])).any():
        time_s = table["time_s"][is_partial].iloc[0]
        raise InputError(f"At {time_s:g} s a place has only some of its three coordinates.")


def sample_targets(
    table: pd.DataFrame, *, rate_hz: float = 60.0, duration_s: float | None = None
) -> xr.Dataset:
    """From key frames with time_s, forward_m, left_m and up_m, and optionally a name and cues.

    A target appears at its first row, moves in straight lines, and stays at its last. Two rows at
    one time are a jump, and a row with no place removes it. Priority, sound and predictable hold
    until the next row that gives them. By default the time ends 1.5 s after the last row.
    """
    _check(table)
    duration_s = table["time_s"].max() + 1.5 if duration_s is None else duration_s
    require_range("The frame rate", rate_hz, 1, 2000)
    require_range(
        f"At {rate_hz:g} Hz, the duration in seconds", duration_s, 0, MOST_FRAMES / rate_hz
    )
    time_s = np.arange(round(duration_s * rate_hz) + 1) / rate_hz
    table = table.reindex(columns=["time_s", "name", *BODY_AXES, *CUES]).astype({"name": object})
    names, places, cues = [], [], []
    for name, own in table.groupby(table["name"].fillna(""), sort=False):
        own = own.sort_values("time_s", kind="stable")
        keys, points = own["time_s"].to_numpy(float), own[BODY_AXES].to_numpy(float)
        rows = np.searchsorted(keys, time_s + 1e-9) - 1
        after = np.minimum(rows + 1, len(keys) - 1)
        share = (time_s - keys[rows]) / np.maximum(keys[after] - keys[rows], 1e-9)
        moved = points[rows] + share[:, None] * np.nan_to_num(points[after] - points[rows])
        names.append(str(name) or "target")
        places.append(np.where(rows[:, None] < 0, np.nan, moved))
        cues.append(own[CUES].astype(float).ffill().fillna(0).to_numpy()[np.maximum(rows, 0)])
    variables = {"position": (("time", "target", "space"), np.stack(places, 1), {"units": "m"})}
    for name, values in zip(CUES, np.transpose(cues), strict=True):
        variables[name] = (("time", "target"), values, {"units": "1"})  # type: ignore[assignment]
    time = ("time", time_s, {"units": "s"})
    return xr.Dataset(variables, {"time": time, "target": names, "space": list("xyz")})
