"""Read an export into one stream for each device in it."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from lookwalk.errors import InputError, listing, valid_choices
from lookwalk.head.reading.clocks import read_clock
from lookwalk.head.reading.columns import Column, find_columns, header_score, squash
from lookwalk.head.reading.hints import ROLE_GROUPS, Hints
from lookwalk.head.reading.orientation import Signal
from lookwalk.head.reading.signals import read_signals
from lookwalk.head.timing import timing_quality, usable_rows, without_strays
from lookwalk.tables.layout import Layout, find_layout
from lookwalk.tables.numbers import is_blank
from lookwalk.tables.rows import Table, read_table

WANTED = (
    "a time with a yaw, a quaternion, or gyroscope and accelerometer columns "
    "(for other names, set imu_columns, as in time:Clock,yaw:Heading)"
)


@dataclass(frozen=True)
class Stream:
    """One device's rows in one file, in the order written."""

    path: Path
    device: str
    time: np.ndarray
    signals: dict[str, np.ndarray]  # "angles", or "gyroscope" and/or "accelerometer"
    source: str
    clock: str
    notes: list[str]
    broken_rows: int

    @cached_property
    def quality(self) -> dict[str, float]:
        quality = timing_quality(self.time, self._valid(next(iter(self.signals))))
        return quality | {"invalid_rows": quality["invalid_rows"] + self.broken_rows}

    def ordered(self, signal: str) -> Signal:
        rows = usable_rows(self.time, self._valid(signal))
        return self.time[rows], self.signals[signal][rows]

    def _valid(self, signal: str) -> np.ndarray:
        values = self.signals[signal]
        return np.isfinite(values[:, :1] if signal == "angles" else values).all(axis=1)


def export_layout(path: Path, hints: Hints) -> tuple[Layout, dict[str, list[Column]]]:
    named = hints.named_columns()
    layout = find_layout(path, lambda names: header_score(names, named, path.name), WANTED)
    return layout, find_columns(layout.names, named, path.name)


def read_streams(path: Path, hints: Hints, *, one: bool = False) -> list[Stream]:
    """Every device in the file, or those that `hints` names. With `one`, several is an error."""
    layout, found = export_layout(path, hints)
    table = _read_needed(layout, found)
    devices = _device_rows(table, found)
    lost_rows = table.broken_rows + len(table.lines) - sum(map(len, devices.values()))
    streams = []
    for device in _choose_devices(path, list(devices), hints.device, one):
        rows = devices[device]
        signals, source, notes = read_signals(table, found, rows, hints)
        time, clock = read_clock(table, found, rows, hints)
        time = without_strays(time)
        _require_one_timeline(table, rows, time, next(iter(signals.values()))[:, 0])
        if "angles" in signals:
            _require_one_device(path, signals["angles"][:, 0])
        if hints.device and device and squash(hints.device) not in squash(device):
            notes.append(f"its only device is {device}, not {hints.device}")
        streams.append(Stream(path, device, time, signals, source, clock, notes, lost_rows))
    return streams


def _read_needed(layout: Layout, found: dict[str, list[Column]]) -> Table:
    """Leave out the raw signals, which are most of a file, unless its yaw turns out empty."""

    def positions(skipped: tuple[str, ...] = ()) -> set[int]:
        return {each.index for role in found if role not in skipped for each in found[role]}

    if "yaw" in found:
        table = read_table(
            layout, positions(ROLE_GROUPS["gyroscope"] + ROLE_GROUPS["accelerometer"])
        )
        if np.isfinite(table.numbers(found["yaw"][0].index)).any():
            return table
    return read_table(layout, positions())


def _device_rows(table: Table, found: dict[str, list[Column]]) -> dict[str, np.ndarray]:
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


def _choose_devices(path: Path, devices: list[str], wanted: str, one: bool) -> list[str]:
    if wanted and len(devices) > 1:
        matches = [name for name in devices if squash(wanted) == squash(name)]
        matches = matches or [name for name in devices if squash(wanted) in squash(name)]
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


def _require_one_timeline(
    table: Table, rows: np.ndarray, time: np.ndarray, values: np.ndarray
) -> None:
    """Refuse a clock that starts again: sorting would shuffle two recordings together."""
    known = np.flatnonzero(np.isfinite(time) & np.isfinite(values))
    runs = np.split(known, np.flatnonzero(np.diff(time[known]) < -1) + 1)
    runs = [run for run in runs if len(run) >= 20]
    for earlier, later in pairwise(runs):
        shared = later[(time[later] >= time[earlier].min()) & (time[later] <= time[earlier].max())]
        if len(shared) < 10:
            continue
        order = earlier[np.argsort(time[earlier], kind="stable")]
        if not np.allclose(np.interp(time[shared], time[order], values[order]), values[shared]):
            raise InputError(
                f"{table.layout.path}, line {table.lines[rows[later[0]]]}: the clock goes back by "
                f"{time[earlier[-1]] - time[later[0]]:.1f} s and covers the same times again. "
                "Split the file there, one recording to a file."
            )


def _require_one_device(path: Path, yaw: np.ndarray) -> None:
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
