"""Read an export into one stream for each device in it."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np

from lookwalk._io import Layout, Table, find_layout, read_table
from lookwalk.errors import InputError
from lookwalk.head.io.clocks import read_clock
from lookwalk.head.io.columns import Column, find_columns, header_score
from lookwalk.head.io.devices import (
    choose_devices,
    device_rows,
    require_no_label,
    require_one_device,
)
from lookwalk.head.io.hints import ROLE_GROUPS, Hints
from lookwalk.head.io.orientation import Signal
from lookwalk.head.io.sensors import is_live, read_signals
from lookwalk.head.timing import timing_quality, usable_rows, without_strays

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
    devices = device_rows(table, found)
    if "device" not in found:
        require_no_label(layout, {column.index for each in found.values() for column in each})
    named = hints.named_columns()
    absent = [name for role, name in named.items() if role not in found or found[role][0].rank >= 0]
    lost_rows = table.broken_rows + len(table.lines) - sum(map(len, devices.values()))
    streams = []
    for device in choose_devices(path, list(devices), hints.device, one):
        rows = devices[device]
        signals, source, notes = read_signals(table, found, rows, hints)
        time, clock = read_clock(table, found, rows, hints)
        time = without_strays(time)
        _require_one_timeline(table, rows, time, next(iter(signals.values()))[:, 0])
        if "angles" in signals:
            require_one_device(path, signals["angles"][:, 0])
        notes += [absent_column_note(name) for name in absent]
        streams.append(Stream(path, device, time, signals, source, clock, notes, lost_rows))
    return streams


def absent_column_note(name: str) -> str:
    return f"it has no column {name!r}, which imu_columns names"


def _read_needed(layout: Layout, found: dict[str, list[Column]]) -> Table:
    """Leave out the raw signals, which are most of a file, unless its yaw turns out empty."""

    def positions(skipped: tuple[str, ...] = ()) -> set[int]:
        return {each.index for role in found if role not in skipped for each in found[role]}

    if "yaw" in found:
        table = read_table(
            layout, positions(ROLE_GROUPS["gyroscope"] + ROLE_GROUPS["accelerometer"])
        )
        if is_live(table.numbers(found["yaw"][0].index)):
            return table
    return read_table(layout, positions())


def _require_one_timeline(
    table: Table, rows: np.ndarray, time: np.ndarray, values: np.ndarray
) -> None:
    """Refuse a clock that starts again: sorting would shuffle two recordings together."""
    known = np.flatnonzero(np.isfinite(time) & np.isfinite(values))
    runs = np.split(known, np.flatnonzero(np.diff(time[known]) < -1) + 1)
    # Without their ends, where a single garbled stamp would lie.
    runs = [run[1:-1] for run in runs if len(run) >= 20]
    for earlier, later in pairwise(runs):
        shared = later[(time[later] >= time[earlier].min()) & (time[later] <= time[earlier].max())]
        if len(shared) < 10:
            continue
        order = earlier[np.argsort(time[earlier], kind="stable")]
        if not np.allclose(np.interp(time[shared], time[order], values[order]), values[shared]):
            raise InputError(
                f"{table.layout.path}, line {table.lines[rows[later[0] - 1]]}: the clock goes back "
                f"by {time[earlier[-1]] - time[later[0]]:.0f} s and covers the same times again. "
                "Split the file there, one recording to a file."
            )
