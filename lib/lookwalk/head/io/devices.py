"""Tell apart the devices that share a file."""

import re
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from lookwalk._io import Layout, Table, is_blank, iter_rows, normalize_name
from lookwalk.errors import InputError, listing, valid_choices
from lookwalk.head.io.columns import Column


def device_rows(table: Table, found: dict[str, list[Column]]) -> dict[str, np.ndarray]:
    everything = np.arange(len(table.lines))
    if "device" not in found:
        return {"": everything}
    codes, names = pd.factorize(np.array(table.text[found["device"][0].index], dtype=object))
    if len(names) > 1000:
        return {"": everything}
    devices = {name: np.flatnonzero(codes == code) for code, name in enumerate(names)}
    named = {name: rows for name, rows in devices.items() if not is_blank(name)}
    # A lone row under another name is a footer or a garbled line, not a device.
    named = {name: rows for name, rows in named.items() if len(rows) > 1} or named
    if len(named) == 1:
        return dict.fromkeys(named, everything)
    return named or {"": everything}


def choose_devices(path: Path, devices: list[str], wanted: str, one: bool) -> list[str]:
    if wanted and devices != [""]:
        matches = [name for name in devices if normalize_name(wanted) == normalize_name(name)]
        matches = matches or [
            name for name in devices if normalize_name(wanted) in normalize_name(name)
        ]
        if not matches:
            raise InputError(
                f"{path}: there is no device {wanted!r}. {valid_choices(wanted, devices)}"
            )
        devices = matches
    if one and len(devices) > 1:
        raise InputError(
            f"{path}: it holds {len(devices)} devices: {listing(devices, most=20)}. "
            "Set device to the name of the one on the head, or to a part of it."
        )
    return devices


def require_one_device(path: Path, yaw: np.ndarray) -> None:
    """Refuse devices that take turns under no name: each row then resembles an earlier one."""
    yaw = yaw[np.isfinite(yaw)][:5000]
    if len(yaw) < 30:
        return
    steps = [np.median(np.abs((yaw[lag:] - yaw[:-lag] + 180) % 360 - 180)) for lag in (1, 2, 3, 4)]
    if steps[0] > 5 and min(steps[1:]) < steps[0] / 3:
        raise InputError(
            f"{path}: yaw jumps back and forth by {steps[0]:.0f} degrees from row to row, as if "
            "several devices took turns. Name the column that tells them apart with imu_columns, "
            "as in device:Label, and choose one with device."
        )


def require_no_label(layout: Layout, known: set[int]) -> None:
    """Refuse a column of a few names that take turns: it is the device's, under another name."""
    rows = [row for row in islice(iter_rows(layout), 200) if len(row) >= len(layout.names)]
    for index, name in enumerate(layout.names):
        cells = np.array([row[index].strip() for row in rows])
        levels = sorted(set(cells.tolist()))
        is_counter = re.search("count|seq|index|tick", name, re.IGNORECASE)
        if index in known or is_counter or len(cells) < 20 or not 2 <= len(levels) <= 8:
            continue
        takes_turns = (cells[1:] != cells[:-1]).mean() > 0.6 and not any(map(is_blank, levels))
        is_regular = (cells[len(levels) :] == cells[: -len(levels)]).mean() > 0.9
        if takes_turns and (is_regular or all(re.match(r"[^\W\d]", level) for level in levels)):
            raise InputError(
                f"{layout.path}: column {name!r} alternates between {listing(levels)}, as if "
                f"several devices took turns. Say so with imu_columns, as in device:{name}, and "
                "choose one with device."
            )
