"""Tell apart the devices that share a file, and refuse a file in which they are mixed unnamed."""

import re
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from lookwalk._io import normalize_name
from lookwalk._io.tables import Layout, Table, is_blank, iter_rows
from lookwalk.errors import InputError, listing, valid_choices
from lookwalk.head.io.column_roles import ColumnsByRole

# A column with more names than this does not name devices, whatever it is called.
MAX_DEVICES = 1000

# Interleaved devices, as their yaw shows them.
YAW_SAMPLE_ROWS = 5000
MIN_YAW_ROWS = 30
INTERLEAVED_DEVICE_COUNTS = (2, 3, 4)
MIN_JUMP_DEG = 5
MIN_JUMP_RATIO = 3

# Interleaved devices, as a column of labels shows them.
LABEL_SAMPLE_ROWS = 200
MIN_LABEL_ROWS = 20
MAX_LABELS = 8
MIN_CHANGING_SHARE = 0.6
MIN_PERIODIC_SHARE = 0.9


class MissingDeviceError(InputError):
    """A file names its devices, and the one that the user asked for is not among them."""


def split_by_device(table: Table, columns: ColumnsByRole) -> dict[str, np.ndarray]:
    """Split the rows of an export among its devices.

    Parameters
    ----------
    table
        The export.
    columns
        The roles of its columns.

    Returns
    -------
    dict
        The positions of each device's rows, by its name, in order of first appearance. A file
        that names no device has one, whose name is empty.
    """
    all_rows = np.arange(len(table.lines))
    if "view" in columns:
        # A headset's log of views has the head's orientation twice, once for each eye.
        views = table.text[columns["view"][0].index]
        all_rows = all_rows[views == views[0]]
    if "device" not in columns:
        return {"": all_rows}
    cells = table.text[columns["device"][0].index][all_rows]
    codes, names = pd.factorize(np.array(cells, dtype=object))
    if len(names) > MAX_DEVICES:
        return {"": all_rows}
    devices = {
        name: all_rows[codes == code] for code, name in enumerate(names) if not is_blank(name)
    }
    # A lone row under another name is a footer or a garbled line, not a device.
    devices = {name: rows for name, rows in devices.items() if len(rows) > 1} or devices
    if len(devices) == 1:
        return dict.fromkeys(devices, all_rows)
    return devices or {"": all_rows}


def choose_devices(path: Path, devices: list[str], wanted: str, one: bool) -> list[str]:
    """Select the devices that the user means.

    Parameters
    ----------
    path
        The file, for messages.
    devices
        The names of its devices.
    wanted
        A whole name, or else a part of names; empty for all. Unnamed devices are always taken.
    one
        Whether more than one is an error.

    Returns
    -------
    list of str
        The chosen names.

    Raises
    ------
    MissingDeviceError
        If no name matches.
    InputError
        If several do, and `one` is set.
    """
    chosen = devices
    if wanted and devices != [""]:
        key = normalize_name(wanted)
        whole_matches = [name for name in devices if key == normalize_name(name)]
        chosen = whole_matches or [name for name in devices if key in normalize_name(name)]
        if not chosen:
            raise MissingDeviceError(
                f"{path}: there is no device {wanted!r}. {valid_choices(wanted, devices)}"
            )
    if one and len(chosen) > 1:
        raise InputError(
            f"{path}: it holds {len(chosen)} devices: {listing(chosen, most=20)}. "
            "Set device to the name of the one on the head, or to a part of it."
        )
    return chosen


def require_uninterleaved_yaw(path: Path, yaw_deg: np.ndarray) -> None:
    """Refuse yaw in which a row resembles an earlier one far more than the one just before it.

    Parameters
    ----------
    path
        The file, for the message.
    yaw_deg
        What should be one device's yaw, in the order written; shape (rows,).

    Raises
    ------
    InputError
        If several devices seem to take turns.
    """
    sample_deg = yaw_deg[np.isfinite(yaw_deg)][:YAW_SAMPLE_ROWS]
    if len(sample_deg) < MIN_YAW_ROWS:
        return

    def median_change_deg(lag: int) -> float:
        change_deg = sample_deg[lag:] - sample_deg[:-lag]
        return float(np.median(np.abs((change_deg + 180) % 360 - 180)))

    jump_deg = median_change_deg(1)
    same_device_deg = min(median_change_deg(count) for count in INTERLEAVED_DEVICE_COUNTS)
    if jump_deg > MIN_JUMP_DEG and same_device_deg < jump_deg / MIN_JUMP_RATIO:
        raise InputError(
            f"{path}: yaw jumps back and forth by {jump_deg:.0f} degrees from row to row, as if "
            "several devices took turns. Name the column that tells them apart with imu_columns, "
            "as in device:Label, and choose one with device."
        )


def require_no_device_labels(layout: Layout, columns: ColumnsByRole) -> None:
    """Refuse a file whose device column was not recognised: a few labels that take turns.

    Parameters
    ----------
    layout
        The file and its header.
    columns
        The roles of its columns. Only those with no role are looked at.

    Raises
    ------
    InputError
        If there is such a column.
    """
    has_role = {column.index for candidates in columns.values() for column in candidates}
    sample = islice(iter_rows(layout), LABEL_SAMPLE_ROWS)
    rows = [row for row in sample if len(row) >= len(layout.names)]
    if len(rows) < MIN_LABEL_ROWS:
        return
    for index, name in enumerate(layout.names):
        is_counter = re.search("count|seq|index|tick", name, re.IGNORECASE)
        if index in has_role or is_counter:
            continue
        if labels := _alternating_labels([row[index].strip() for row in rows]):
            raise InputError(
                f"{layout.path}: column {name!r} alternates between {listing(labels)}, as if "
                f"several devices took turns. Say so with imu_columns, as in device:{name}, and "
                "choose one with device."
            )


def _alternating_labels(column: list[str]) -> list[str]:
    """A column's labels, if they are words that alternate or numbers that cycle; else none."""
    labels = sorted(set(column))
    if not 2 <= len(labels) <= MAX_LABELS or any(map(is_blank, labels)):
        return []
    cells = np.array(column)
    alternates = (cells[1:] != cells[:-1]).mean() > MIN_CHANGING_SHARE
    period = len(labels)
    is_periodic = (cells[period:] == cells[:-period]).mean() > MIN_PERIODIC_SHARE
    # Measurements, such as each eye's field of view, label nothing.
    if all(re.fullmatch(r"-?\d+[.,]\d*[1-9]\d*", label) for label in labels):
        return []
    are_words = all(re.match(r"[^\W\d]", label) for label in labels)
    return labels if alternates and (is_periodic or are_words) else []
