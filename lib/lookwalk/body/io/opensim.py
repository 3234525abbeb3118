"""Read OpenSim's text files: TRC for markers, and MOT or STO for forces and results."""

import re
from collections.abc import Iterable
from enum import Enum
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from lookwalk._io import normalize_name
from lookwalk._io.tables import parse_numbers
from lookwalk.body.anatomy import SIDES
from lookwalk.body.force_plates.plate_signals import PlateSignals
from lookwalk.body.io.capture import Capture, blank_gaps
from lookwalk.body.io.opensim_tables import TextRow, parse_rows, split_table
from lookwalk.errors import InputError, listing

STATED_ROWS = re.compile(r"^(?:nrows|datarows)\W*(\d+)", re.IGNORECASE | re.MULTILINE)
# Such as ground_force_1_vx, 1_ground_torque_x or FP1.px.
PLATE_COLUMN = re.compile(
    r"(?P<stem>.*?)[_.]?(?P<letter>[vfpm]?)[_.]?(?P<axis>[xyz])", re.IGNORECASE
)
# For each joint: OpenSim's name for its coordinate, and the sign that makes extension positive.
MOMENT_COORDINATES = {
    "hip": ("hip_flexion", -1),
    "knee": ("knee_angle", 1),
    "ankle": ("ankle_angle", -1),
}
MAX_FRAMES_PER_ROW = 10
# Times are rounded, so they may miss an even clock by one step, or by this if that is more.
MARKER_TIME_TOLERANCE_S = 0.01
FORCE_TIME_TOLERANCE_S = 0.001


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
    labels = [name for name in table.names[2:] if name]
    if not labels:
        raise InputError(f"{path}: no marker is named after Frame# and Time.")
    names = ["Frame#", "Time", *(label for label in labels for _ in "xyz")]
    rows = [row for row in table.rows if _is_trc_frame(row)]
    numbers = parse_rows(path, rows, names, stated.get("numframes", ""))
    (rate_hz,) = parse_numbers(np.array([stated.get("datarate", "")], "T"), "")
    frames, time_s = _place_on_even_clock(path, numbers[:, 0], numbers[:, 1], rate_hz)
    points = np.full((len(time_s), len(labels), 3), np.nan)
    points[frames] = blank_gaps(numbers[:, 2:].reshape(len(numbers), -1, 3))
    return Capture(path, time_s, labels, points, stated.get("units", ""))


def read_storage(path: Path) -> pd.DataFrame:
    """Read any MOT or STO file.

    Parameters
    ----------
    path
        The file.

    Returns
    -------
    pandas.DataFrame
        Its columns, indexed by time in seconds.

    Raises
    ------
    InputError
        If it is not such a file, or is damaged.
    """
    wanted = "time as its first column, so this is not a MOT or STO file"
    table = split_table(path, r"times?(?:s|sec)?", wanted)
    stated_rows = STATED_ROWS.search("\n".join(" ".join(cells) for cells in table.preamble))
    names = [name for name in table.names if name]
    numbers = parse_rows(path, table.rows, names, stated_rows[1] if stated_rows else "")
    time_s = numbers[:, 0]
    is_in_order = np.diff(time_s) >= 0
    if not is_in_order.all():
        line = table.rows[is_in_order.argmin() + 1].line
        raise InputError(f"{path}, line {line}: the time is missing or goes back.")
    return pd.DataFrame(numbers[:, 1:], pd.Index(time_s, name="time"), names[1:])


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

    Raises
    ------
    InputError
        If it has no such columns, or is not sampled evenly.
    """
    table = read_storage(path)
    plates = _find_plate_columns(table.columns)
    if not plates or not all(plate.point for plate in plates):
        raise InputError(
            f"{path}: no set of force and point columns, such as ground_force_vx to _vz with "
            f"ground_force_px to _pz. It has {listing(table.columns)}."
        )
    numbers = table.to_numpy()

    def vectors(columns: list[int]) -> np.ndarray:
        return numbers[:, columns] if columns else np.zeros((len(numbers), 3))

    return PlateSignals(
        time_s=_even_force_clock(path, table.index.to_numpy()),
        force=np.stack([vectors(plate.force) for plate in plates], axis=1),
        point=np.stack([vectors(plate.point) for plate in plates], axis=1),
        torque=np.stack([vectors(plate.torque) for plate in plates], axis=1),
    )


def read_moments(path: Path) -> pd.DataFrame:
    """Read the legs' extension moments from a result of OpenSim's inverse dynamics.

    Parameters
    ----------
    path
        An STO file, with columns such as knee_angle_r_moment.

    Returns
    -------
    pandas.DataFrame
        In N·m, indexed by time, with a column for each joint that it has, such as right_knee.
    """
    table = read_storage(path)
    moments = {}
    for side in SIDES:
        for joint, (coordinate, sign) in MOMENT_COORDINATES.items():
            column = f"{coordinate}_{side[0]}_moment"
            if column in table:
                moments[f"{side}_{joint}"] = sign * table[column]
    if not moments:
        raise InputError(
            f"{path}: no column is named like knee_angle_r_moment. It has {listing(table.columns)}."
        )
    return pd.DataFrame(moments)


def _trc_settings(preamble: list[list[str]]) -> dict[str, str]:
    """The preamble's values, such as DataRate and Units, each of which stands under its name."""
    settings: dict[str, str] = {}
    for upper, lower in pairwise(preamble):
        names = [normalize_name(cell) for cell in upper if cell]
        values = [cell for cell in lower if cell]
        settings.update(zip(names, values, strict=False))
    return settings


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


def _even_force_clock(path: Path, time_s: np.ndarray) -> np.ndarray:
    """The even times that a file's rounded ones stand for."""
    even_s = np.linspace(time_s[0], time_s[-1], len(time_s))
    error_s = np.abs(even_s - time_s).max()
    if not np.ptp(even_s) > 0 or error_s > max(even_s[1] - even_s[0], FORCE_TIME_TOLERANCE_S):
        raise InputError(f"{path}: forces must be sampled at even steps of time.")
    return even_s


def _find_plate_columns(names: Iterable[str]) -> list[_PlateColumns]:
    """Group the columns into plates, in the order of their forces."""
    # Older files give both feet's columns the same names, so a name may have several positions.
    positions: dict[tuple[str, _Signal | None], dict[str, list[int]]] = {}
    for position, name in enumerate(names):
        parts = PLATE_COLUMN.fullmatch(name.lower())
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


def _signal_named(stem: str, letter: str) -> _Signal | None:
    """The signal that a column holds: by the letter before its axis, or else by a word."""
    if letter:
        return _SIGNAL_LETTERS[letter]
    return next((signal for signal in _Signal if re.search(signal.value, stem)), None)
