"""OpenSim's text files: TRC for markers, and MOT or STO for forces and results."""

import csv
import re
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from lookwalk._io import decimal_mark, is_blank, normalize_name, parse_numbers, read_text
from lookwalk.body.anatomy import SIDES
from lookwalk.body.io.capture import Capture, Plates, blank_gaps
from lookwalk.errors import InputError, listing

MAX_BYTES = 2**30
HEADER_LINES = 200
FORCE_COLUMN = re.compile(r"(?P<name>.*?)[_.]?(?P<kind>[vfpm]?)[_.]?(?P<axis>[xyz])", re.IGNORECASE)
# OpenSim's names for a coordinate's moment, and the sign that makes it the extensors'.
MOMENT_COLUMNS = {
    "hip": ("hip_flexion", -1),
    "knee": ("knee_angle", 1),
    "ankle": ("ankle_angle", -1),
}

Rows = list[tuple[int, list[str]]]


def read_trc(path: Path) -> Capture:
    above, names, rows = _split(path, r"frame\w*", "a TRC file: no line starts with Frame#")
    stated: dict[str, str] = {}
    for (_, keys), (_, values) in pairwise(above):
        stated |= dict(
            zip(map(normalize_name, filter(None, keys)), filter(None, values), strict=False)
        )
    labels = [name for name in names[2:] if name]
    if not labels:
        raise InputError(f"{path}: no marker is named after Frame# and Time.")
    rows = [row for row in rows if row[1][0] and not re.fullmatch(r"[Xx]\d*", row[1][0])]
    _require_whole(path, rows, stated.get("numframes", ""), 2 + 3 * len(labels))
    numbers = _numbers(path, rows, ["Frame#", "Time", *(x for x in labels for _ in "xyz")])
    rate = parse_numbers(np.array([stated.get("datarate", "")], "T"), "")[0]
    frames, time_s = _frames_and_times(path, numbers[:, 0], numbers[:, 1], rate)
    points = np.full((len(time_s), len(labels), 3), np.nan)
    points[frames] = blank_gaps(numbers[:, 2:].reshape(len(numbers), -1, 3))
    return Capture(path, time_s, labels, points, stated.get("units", ""))


def read_storage(path: Path) -> pd.DataFrame:
    """A MOT or STO file's columns, by time."""
    above, names, rows = _split(path, r"times?(?:s|sec)?", "a MOT or STO file: no column is time")
    header = "\n".join(" ".join(cells) for _, cells in above)
    count = re.search(r"^(?:nrows|datarows)\W*(\d+)", header, re.IGNORECASE | re.MULTILINE)
    names = [name for name in names if name]
    _require_whole(path, rows, count[1] if count else "", len(names))
    numbers = _numbers(path, rows, names)
    if (wrong := np.flatnonzero(~(np.diff(numbers[:, 0]) >= 0))).size:
        raise InputError(f"{path}, line {rows[wrong[0] + 1][0]}: the time is missing or goes back.")
    return pd.DataFrame(numbers[:, 1:], pd.Index(numbers[:, 0], name="time"), names[1:])


def read_forces(path: Path) -> Plates:
    """Each set of force (v), point (p) and torque (m) columns is a plate."""
    table = read_storage(path)
    found: dict[tuple[str, str], list[list[int]]] = {}
    for position, column in enumerate(table.columns):
        if parts := FORCE_COLUMN.fullmatch(column):
            name, kind = parts["name"].lower(), parts["kind"].lower().replace("f", "v")
            words = r"torque|moment", r"point|cop", r"force"
            kind = kind or next(
                (k for k, w in zip("mpv", words, strict=True) if re.search(w, name)), ""
            )
            plate = normalize_name(re.sub("|".join(("ground", *words)), "", name))
            # Older files give both feet's columns the same names.
            axes = found.setdefault((plate, kind), [[], [], []])
            axes["xyz".index(parts["axis"].lower())].append(position)
    sets = {key: list(zip(*axes, strict=False)) for key, axes in found.items()}
    plates = [
        [[*sets.get((plate, each), []), *[None] * len(copies)][copy] for each in "vpm"]
        for (plate, kind), copies in sets.items()
        if kind == "v"
        for copy in range(len(copies))
    ]
    if not plates or any(point is None for _, point, _ in plates):
        raise InputError(
            f"{path}: no set of force and point columns, such as ground_force_vx to _vz with "
            f"ground_force_px to _pz. It has {listing(table.columns)}."
        )
    numbers = table.to_numpy()
    force, point, torque = (
        np.stack([numbers[:, list(c)] if c else np.zeros((len(numbers), 3)) for c in columns], 1)
        for columns in zip(*plates, strict=True)
    )
    return Plates(_even_times(path, table.index.to_numpy()), force, point, torque)


def read_moments(path: Path) -> pd.DataFrame:
    """The extension moments, in N·m by joint, in a result of OpenSim's inverse dynamics."""
    table = read_storage(path)
    moments = {
        f"{side}_{joint}": sign * table[column]
        for side in SIDES
        for joint, (name, sign) in MOMENT_COLUMNS.items()
        if (column := f"{name}_{side[0]}_moment") in table
    }
    if not moments:
        raise InputError(
            f"{path}: no column is named like knee_angle_r_moment. It has {listing(table.columns)}."
        )
    return pd.DataFrame(moments)


def _split(path: Path, first_name: str, complaint: str) -> tuple[Rows, list[str], Rows]:
    """The rows above the line of names, the names, and the rows below, with their line numbers."""
    lines = re.split("\r\n|\r|\n", read_text(path, MAX_BYTES).rstrip("\0\x1a"))
    for position, line in enumerate(lines[:HEADER_LINES]):
        separator = next((mark for mark in "\t;," if mark in line.strip()), "")
        names = _cells([line], separator)[0]
        if len(names) > 1 and re.fullmatch(first_name, normalize_name(names[0])):
            data = max(lines[position + 1 :][:5], key=len, default="")
            below = separator if separator and separator in data else "\t" * ("\t" in data)
            cells = _cells(lines[: position + 1], separator) + _cells(lines[position + 1 :], below)
            rows = [(n, row) for n, row in enumerate(cells, 1) if any(row) and row[0][:1] != "#"]
            above = [row for row in rows if row[0] <= position]
            return above, names, [row for row in rows if row[0] > position + 1]
    opening = next((line.strip()[:60] for line in lines if line.strip()), "")
    if not opening:
        raise InputError(f"{path}: the file is empty.")
    raise InputError(f"{path}: this is not {complaint}. It starts with {opening!r}.")


def _cells(lines: list[str], separator: str) -> list[list[str]]:
    if not separator:
        return [[cell.strip('"') for cell in line.split()] for line in lines]
    # A line at a time, so that a stray quotation mark cannot swallow the lines below.
    rows = (
        next(csv.reader([line], delimiter=separator)) if '"' in line else line.split(separator)
        for line in lines
    )
    return [[cell.strip() for cell in row] for row in rows]


def _require_whole(path: Path, rows: Rows, promised: str, width: int) -> None:
    if not rows:
        raise InputError(f"{path}: there are no rows of data under the header.")
    if promised.isdecimal() and len(rows) < int(promised):
        raise InputError(
            f"{path}: the file is cut off: it holds {len(rows)} of the {promised} rows that its "
            "header promises. Export it again, or correct the header if you removed rows yourself."
        )
    line, last = rows[-1]
    if len(last) < min(width, *(len(row) for _, row in rows[-20:-1] or rows)):
        raise InputError(f"{path}, line {line}: the file is cut off inside this row.")
    for line, row in rows:
        if any(row[width:]):
            raise InputError(
                f"{path}, line {line}: {len(row)} fields, where the header names {width}. If "
                "commas are both separators and decimal marks, save the file with tabs."
            )
    if (widest := max(len(row) for _, row in rows)) < width - 3 * (width // 12):
        raise InputError(f"{path}: the header names {width} columns, but rows have only {widest}.")


def _numbers(path: Path, rows: Rows, names: list[str]) -> np.ndarray:
    # Some exporters end a row at its last visible marker.
    cells = np.array([(row + [""] * len(names))[: len(names)] for _, row in rows], "T")
    decimal = decimal_mark(cells.T)
    numbers = np.stack([parse_numbers(column, decimal) for column in cells.T], axis=1)
    for row, column in np.argwhere(np.isnan(numbers) & (cells != "")):
        if not is_blank(text := cells[row, column]) and not re.search("nan|#IND", text, re.I):
            raise InputError(
                f"{path}, line {rows[row][0]}: {text[:40]!r} under {names[column]} is not a number."
            )
    return numbers


def _frames_and_times(
    path: Path, frames: np.ndarray, time_s: np.ndarray, rate_hz: float
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's place on an even clock. Rows that were left out become gaps."""
    steps = np.diff(frames)
    if len(frames) < 2:
        return np.zeros(1, int), np.nan_to_num(time_s)
    if not (np.all(steps > 0) and np.isfinite(time_s).all() and time_s[-1] > time_s[0]):
        raise InputError(f"{path}: frame numbers and times must rise from each row to the next.")
    places = np.round((frames - frames[0]) / steps.min()).astype(int)
    if places[-1] > 10 * len(places):
        raise InputError(f"{path}: the frame numbers skip over nine tenths of the trial.")
    step_s = (time_s[-1] - time_s[0]) / places[-1]
    # Times are often rounded to milliseconds, so the stated rate is the better one if it fits.
    if abs(places[-1] / rate_hz - np.ptp(time_s)) < step_s / 2 if rate_hz > 0 else False:
        step_s = 1 / rate_hz
    even = time_s[0] + step_s * np.arange(places[-1] + 1)
    if np.abs(even[places] - time_s).max() > max(step_s, 0.01):
        raise InputError(f"{path}: the times do not keep step with the frame numbers.")
    return places, even


def _even_times(path: Path, time_s: np.ndarray) -> np.ndarray:
    even = np.linspace(time_s[0], time_s[-1], len(time_s))
    if not np.ptp(even) > 0 or np.abs(even - time_s).max() > max(even[1] - even[0], 0.001):
        raise InputError(f"{path}: forces must be sampled at even steps of time.")
    return even
