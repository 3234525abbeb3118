"""Read OpenSim's text files: TRC for markers, and MOT or STO for forces and results."""

import re
from collections.abc import Iterable
from enum import Enum
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from lookwalk._core.signals import interpolate
from lookwalk._io import normalize_name
from lookwalk._io.tables import parse_numbers
from lookwalk.body.force_plates.plate_signals import PlateSignals
from lookwalk.body.io.capture import Capture, blank_gaps
from lookwalk.body.io.opensim_tables import (
    TextRow,
    TextTable,
    parse_rows,
    split_table,
    without_copies,
)
from lookwalk.errors import InputError, listing, warn

STATED_ROWS = re.compile(r"^(?:nrows|datarows)\W*(\d+)", re.IGNORECASE | re.MULTILINE)
# Such as ground_force_1_vx, 1_ground_torque_x or FP1.px.
PLATE_COLUMN = re.compile(
    r"(?P<stem>.*?)[_.]?(?P<letter>[vfpm]?)[_.]?(?P<axis>[xyz])", re.IGNORECASE
)
# OpenSim's own converter of C3D files writes f1_1 to f1_3, p1_1 and m1_1, or f1_x.
CONVERTED_COLUMN = re.compile(r"(?P<letter>[fpm])(?P<plate>\d+)_?(?P<axis>[xyz]|(?<=_)[123])")
MAX_FRAMES_PER_ROW = 10
# Times are rounded, so they may miss an even clock by one step, or by this if that is more.
MARKER_TIME_TOLERANCE_S = 0.01
FORCE_TIME_TOLERANCE_S = 0.001
# Rows of forces that are over this many usual steps apart have a gap between them.
MAX_FORCE_STEPS = 2.5


class _Signal(Enum):
    """A plate's signals, each with the words that name it in a column. The first match counts."""

    TORQUE = "torque|moment"
    POINT = "point|cop"
    FORCE = "force"


_SIGNAL_LETTERS = {"v": _Signal.FORCE, "f": _Signal.FORCE, "p": _Signal.POINT, "m": _Signal.TORQUE}
_SIGNAL_WORDS = re.compile("|".join(["ground", *(signal.value for signal in _Signal)]))


class _PlateColumns(NamedTuple):
    """The positions of the x, y and z columns of one plate's signals; empty if it lacks one."""

    force: list[int]
    point: list[int]
    torque: list[int]


def read_trc(path: Path) -> Capture:
    """Read a TRC file of markers.

    Parameters
    ----------
    path
        The file.

    Returns
    -------
    Capture
        On an even clock, on which rows that were left out are gaps.

    Raises
    ------
    InputError
        If it is not such a file, or is damaged.
    """
    table = split_table(path, r"frame\w*", "Frame# as its first column, so this is not a TRC file")
    stated = _trc_settings(table.preamble)
    labels, table = _labelled_frames(table)
    if not any(labels):
        raise InputError(f"{path}: no marker is named after Frame# and Time. Label the markers.")
    names = ["Frame#", "Time", *(label for label in labels for _ in "xyz")]
    stated_frames = stated.get("numframes", "")
    numbers = parse_rows(path, table, names, stated_frames)
    numbers = numbers[without_copies(numbers)]
    (rate_hz,) = parse_numbers(np.array([stated.get("datarate", "")], "T"), "")
    frames, time_s = _place_on_even_clock(path, numbers[:, 0], numbers[:, 1], rate_hz)
    points = np.full((len(time_s), len(labels), 3), np.nan)
    points[frames] = blank_gaps(numbers[:, 2:].reshape(len(numbers), -1, 3))
    if stated_frames.isdecimal() and len(time_s) < int(stated_frames) - 1:
        warn(
            f"{path.name}: it holds {len(time_s)} frames, and its header says {stated_frames}. "
            f"Unless it was cropped on purpose, it is cut off at {time_s[-1]:g} s."
        )
    named = [index for index, label in enumerate(labels) if label]
    labels = [labels[index] for index in named]
    return Capture(path, time_s, labels, points[:, named], stated.get("units", ""))


def read_storage(path: Path) -> pd.DataFrame:
    """Read any MOT or STO file.

    Parameters
    ----------
    path
        The file.

    Returns
    -------
    pandas.DataFrame
        Its columns, indexed by time in seconds. A row that was written twice is there once.

    Raises
    ------
    InputError
        If it is not such a file, or is damaged.
    """
    wanted = "time as its first column, so this is not a MOT or STO file"
    table = split_table(path, r"times?(?:s|sec)?", wanted)
    stated_rows = STATED_ROWS.search("\n".join(" ".join(cells) for cells in table.preamble))
    names = [name for name in table.names if name]
    numbers = parse_rows(path, table, names, stated_rows[1] if stated_rows else "")
    kept = without_copies(numbers)
    time_s = numbers[kept, 0]
    is_in_order = np.diff(time_s) >= 0
    if not is_in_order.all():
        line = table.rows[kept[is_in_order.argmin() + 1]].line
        raise InputError(f"{path}, line {line}: the time is missing or goes back.")
    return pd.DataFrame(numbers[kept, 1:], pd.Index(time_s, name="time"), names[1:])


def read_forces(path: Path) -> PlateSignals:
    """Read a MOT or STO file of ground reaction forces.

    Parameters
    ----------
    path
        A file in which each set of force (v), point (p) and torque (m) columns is a plate.

    Returns
    -------
    PlateSignals
        In the file's own axes and units. A plate with no torque columns has no free moment.
        Rows that were left out are gaps.

    Raises
    ------
    InputError
        If it has no such columns, or its times do not advance.
    """
    table = read_storage(path)
    plates = _find_plate_columns(table.columns)
    if not plates or not all(plate.point for plate in plates):
        raise InputError(
            f"{path}: no set of force and point columns, such as ground_force_vx to _vz with "
            f"ground_force_px to _pz. It has {listing(table.columns)}."
        )
    time_s, numbers = _on_even_force_clock(path, table.index.to_numpy(), table.to_numpy())

    def vectors(columns: list[int]) -> np.ndarray:
        return numbers[:, columns] if columns else np.zeros((len(numbers), 3))

    return PlateSignals(
        time_s=time_s,
        force=np.stack([vectors(plate.force) for plate in plates], axis=1),
        point=np.stack([vectors(plate.point) for plate in plates], axis=1),
        torque=np.stack([vectors(plate.torque) for plate in plates], axis=1),
    )


def _trc_settings(preamble: list[list[str]]) -> dict[str, str]:
    """The preamble's values, such as DataRate and Units, each of which stands under its name."""
    settings: dict[str, str] = {}
    for upper, lower in pairwise(preamble):
        names = [normalize_name(cell) for cell in upper if cell]
        values = [cell for cell in lower if cell]
        settings.update(zip(names, values, strict=False))
    return settings


def _labelled_frames(table: TextTable) -> tuple[list[str], TextTable]:
    """Each marker's label, which may be empty, and the rows of data under those labels."""
    rows = [row for row in table.rows if _is_trc_frame(row)]
    cells = table.names[2:]
    if table.separator != "\t" or any(cells[1::3] + cells[2::3]):
        return [cell for cell in cells if cell], table._replace(rows=rows)
    # Each label stands over its marker's first column, so those with no label can be told.
    labels = cells[::3]
    while labels and not labels[-1]:
        labels.pop()
    width = 2 + 3 * len(labels)
    rows = [_without_unlabelled_markers(row, width) for row in rows]
    return labels, table._replace(rows=rows)


def _without_unlabelled_markers(row: TextRow, width: int) -> TextRow:
    """Cortex appends the points that it did not identify. Any other surplus is damage."""
    surplus = row.cells[width:]
    is_points = 3 * sum(map(bool, surplus[::3])) == sum(map(bool, surplus))
    return row._replace(cells=row.cells[:width]) if is_points else row


def _is_trc_frame(row: TextRow) -> bool:
    """Whether a row is data, and not the line X1, Y1, Z1 under the labels."""
    return bool(row.cells[0]) and not re.fullmatch(r"[Xx]\d*", row.cells[0])


def _place_on_even_clock(
    path: Path, frame_numbers: np.ndarray, time_s: np.ndarray, stated_rate_hz: float
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's index on an even clock, and that clock's times."""
    if len(frame_numbers) < 2:
        return np.zeros(1, int), np.nan_to_num(time_s)
    increments = np.diff(frame_numbers)
    if not (np.all(increments > 0) and np.isfinite(time_s).all() and time_s[-1] > time_s[0]):
        raise InputError(f"{path}: frame numbers and times must rise from each row to the next.")
    indices = np.round((frame_numbers - frame_numbers[0]) / increments.min()).astype(int)
    step_count = indices[-1]
    if step_count > MAX_FRAMES_PER_ROW * len(indices):
        raise InputError(f"{path}: the frame numbers skip over nine tenths of the trial.")
    step_s = (time_s[-1] - time_s[0]) / step_count
    # Times are often rounded to milliseconds, so the stated rate is the better one if it fits.
    if stated_rate_hz > 0 and abs(step_count / stated_rate_hz - np.ptp(time_s)) < step_s / 2:
        step_s = 1 / stated_rate_hz
    even_s = time_s[0] + step_s * np.arange(step_count + 1)
    if np.abs(even_s[indices] - time_s).max() > max(step_s, MARKER_TIME_TOLERANCE_S):
        raise InputError(f"{path}: the times do not keep step with the frame numbers.")
    return indices, even_s


def _on_even_force_clock(
    path: Path, time_s: np.ndarray, numbers: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The even times that a file's rounded ones stand for, and its rows at those times."""
    if not np.ptp(time_s) > 0:
        raise InputError(f"{path}: the time is the same in every row.")
    even_s = np.linspace(time_s[0], time_s[-1], len(time_s))
    steps_s = np.diff(time_s)
    rounding_s = steps_s[steps_s > 0].min() if (steps_s == 0).any() else FORCE_TIME_TOLERANCE_S
    if np.abs(even_s - time_s).max() <= max((even_s[1] - even_s[0]) / 4, rounding_s):
        return even_s, numbers

    time_s, first_rows = np.unique(time_s, return_index=True)
    usual_step_s = np.median(np.diff(time_s))
    count = round(np.ptp(time_s) / usual_step_s) + 1
    if count > MAX_FRAMES_PER_ROW * len(time_s):
        raise InputError(f"{path}: the times skip over nine tenths of the trial.")
    even_s = np.linspace(time_s[0], time_s[-1], count)
    resampled = interpolate(even_s, time_s, numbers[first_rows])
    for before in np.flatnonzero(np.diff(time_s) > MAX_FORCE_STEPS * usual_step_s):
        start_s, end_s = time_s[before] + usual_step_s / 2, time_s[before + 1] - usual_step_s / 2
        resampled[(start_s < even_s) & (even_s < end_s)] = np.nan
    return even_s, resampled


def _find_plate_columns(names: Iterable[str]) -> list[_PlateColumns]:
    """Group the columns into plates, in the order of their forces."""
    # Older files give both feet's columns the same names, so a name may have several positions.
    positions: dict[tuple[str, _Signal | None], dict[str, list[int]]] = {}
    for position, name in enumerate(names):
        parts = PLATE_COLUMN.fullmatch(_in_usual_form(name.lower()))
        if parts:
            plate = normalize_name(_SIGNAL_WORDS.sub("", parts["stem"]))
            signal = _signal_named(parts["stem"], parts["letter"])
            by_axis = positions.setdefault((plate, signal), {"x": [], "y": [], "z": []})
            by_axis[parts["axis"]].append(position)

    def triples(plate: str, signal: _Signal) -> list[list[int]]:
        by_axis = positions.get((plate, signal), {})
        return [list(triple) for triple in zip(*by_axis.values(), strict=False)]

    plates = []
    for plate in (plate for plate, signal in positions if signal is _Signal.FORCE):
        points, torques = iter(triples(plate, _Signal.POINT)), iter(triples(plate, _Signal.TORQUE))
        for force in triples(plate, _Signal.FORCE):
            plates.append(_PlateColumns(force, next(points, []), next(torques, [])))
    return plates


def _in_usual_form(name: str) -> str:
    """A column such as f2_1, spelt as 2_fx. Any other is unchanged."""
    parts = CONVERTED_COLUMN.fullmatch(name)
    if not parts:
        return name
    axis = parts["axis"].translate(str.maketrans("123", "xyz"))
    return f"{parts['plate']}_{parts['letter']}{axis}"


def _signal_named(stem: str, letter: str) -> _Signal | None:
    """The signal that a column holds: by the letter before its axis, or else by a word."""
    if letter:
        return _SIGNAL_LETTERS[letter]
    return next((signal for signal in _Signal if re.search(signal.value, stem)), None)
