"""Read one export into a stream for each device in it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np

from lookwalk._io import normalize_name
from lookwalk._io.tables import Layout, Table, find_layouts, read_table
from lookwalk.errors import InputError, listing, valid_choices
from lookwalk.head.io.column_names import Rank
from lookwalk.head.io.column_roles import SIGNAL_SCORE, ColumnsByRole, find_columns, header_score
from lookwalk.head.io.device_rows import DeviceRows
from lookwalk.head.io.devices import (
    choose_devices,
    require_no_device_labels,
    require_uninterleaved_yaw,
    split_by_device,
)
from lookwalk.head.io.hints import ACCELEROMETER_ROLES, GYROSCOPE_ROLES, Hints
from lookwalk.head.io.sensor_fusion import TimeSeries, has_gravity, turns_upside_down
from lookwalk.head.io.sensor_signals import Signal, read_signals, was_recorded
from lookwalk.head.io.timebase import read_clock
from lookwalk.head.io.trackers import Tracker, recognise_tracker
from lookwalk.head.timing import timing_quality, usable_rows, without_strays

WANTED_HEADER = (
    "a time with a yaw, a quaternion, or gyroscope and accelerometer columns "
    "(for other names, set imu_columns, as in time:Clock,yaw:Heading; "
    "with no header, number the columns, as in time:1,yaw:2)"
)
# A clock has restarted if it goes back this far, between runs this long that overlap this much.
MIN_RESTART_S = 1
MIN_RUN_ROWS = 20
MIN_OVERLAP_ROWS = 10


@dataclass(frozen=True)
class Stream:
    """One device's rows in one file, in the order written.

    Attributes
    ----------
    path
        The file.
    device
        The device's name; empty if the file names none.
    time_s
        Shape (rows,), from any origin; NaN where a row has no time.
    signals
        Either angles, or a gyroscope, an accelerometer or both; each of shape (rows, 3). Angles are
        yaw (left positive), pitch and roll in degrees, and a gyroscope is in deg/s.
    source
        What the signals were read from, in words for the user.
    clock
        What the times were read from, in words for the user.
    notes
        What was inferred or passed over.
    broken_rows
        How many rows of the file did not fit its header, belong to no device or were not tracked.
    is_from_quaternion
        Whether the angles were computed from a quaternion.
    absent_columns
        The names in `Hints.imu_columns` that the file does not have.
    """

    path: Path
    device: str
    time_s: np.ndarray
    signals: dict[Signal, np.ndarray]
    source: str
    clock: str
    notes: list[str] = field(default_factory=list)
    broken_rows: int = 0
    is_from_quaternion: bool = False
    absent_columns: tuple[str, ...] = ()

    @property
    def main_signal(self) -> Signal:
        """The angles if there are any, or else the gyroscope, or else the accelerometer."""
        return next(signal for signal in Signal if signal in self.signals)

    @cached_property
    def quality(self) -> dict[str, float]:
        """The `timing_quality` of the main signal, with broken rows counted as invalid."""
        quality = timing_quality(self.time_s, self._is_valid(self.main_signal))
        return quality | {"invalid_rows": quality["invalid_rows"] + self.broken_rows}

    @property
    def is_upside_down(self) -> bool:
        """Whether its quaternions come near the one pose in which yaw is not defined."""
        return self.is_from_quaternion and turns_upside_down(self.signals[Signal.ANGLES])

    @cached_property
    def shows_gravity(self) -> bool:
        """Whether it has an accelerometer, and that is the total acceleration."""
        if Signal.ACCELEROMETER not in self.signals:
            return False
        acceleration = self.ordered(Signal.ACCELEROMETER).values
        return len(acceleration) > 1 and has_gravity(acceleration, self.quality["rate_hz"])

    def ordered(self, signal: Signal) -> TimeSeries:
        """Sort a signal by time, and drop its invalid rows and duplicate times.

        Parameters
        ----------
        signal
            One of `signals`.

        Returns
        -------
        TimeSeries
            The samples that are left.
        """
        rows = usable_rows(self.time_s, self._is_valid(signal))
        return TimeSeries(self.time_s[rows], self.signals[signal][rows])

    def _is_valid(self, signal: Signal) -> np.ndarray:
        """Which rows have a yaw, or all three axes of a raw signal."""
        values = self.signals[signal]
        needed = values[:, :1] if signal == Signal.ANGLES else values
        return np.isfinite(needed).all(axis=1)


def read_header(path: Path, hints: Hints) -> tuple[Layout, ColumnsByRole]:
    """Find an export's header, without reading its data.

    Parameters
    ----------
    path
        The file.
    hints
        The columns and the sheet that the user names.

    Returns
    -------
    layout : Layout
        Where the table starts.
    columns : dict
        The roles of its columns.

    Raises
    ------
    InputError
        If the file cannot be read, or no line looks like the header of an export, or several
        sheets hold recordings and none is named.
    """
    named = hints.named_columns()

    def score(names: Sequence[str]) -> int:
        return header_score(names, named, path.name)

    is_numbered = bool(named) and all(name.isdecimal() for name in named.values())
    layouts = find_layouts(path, score, WANTED_HEADER, may_lack_header=is_numbered)
    with_signals = [layout for layout in layouts if score(layout.names) > SIGNAL_SCORE]
    layout = _choose_sheet(with_signals or layouts, hints.imu_sheet)
    return layout, find_columns(layout.names, named, path.name)


def read_streams(path: Path, hints: Hints, *, one: bool = False) -> list[Stream]:
    """Read every device in an export, or those that `hints` names.

    Parameters
    ----------
    path
        The file.
    hints
        The user's answers, for where the file is ambiguous.
    one
        Whether more than one device is an error.

    Returns
    -------
    list of Stream
        One for each device, in order of first appearance.

    Raises
    ------
    InputError
        If the file is unreadable or ambiguous. The message starts with its path.
    """
    layout, columns = read_header(path, hints)
    table = _read_needed_columns(layout, columns)
    rows_of_device = split_by_device(table, columns)
    # A face tracker's log may interleave other sensors' rows, but they have no yaw.
    if "device" not in columns and recognise_tracker(layout.names) != Tracker.OTHER_FACE_TRACKER:
        require_no_device_labels(layout, columns)
    rows_of_devices = sum(map(len, rows_of_device.values()))
    rows_of_no_device = 0 if "view" in columns else len(table.lines) - rows_of_devices
    absent_columns = _absent_columns(columns, hints)
    absent_notes = [
        f"it has no column {name!r}, which imu_columns names" for name in absent_columns
    ]

    streams = []
    for device in choose_devices(path, list(rows_of_device), hints.device, one):
        tracked, tracking_notes = DeviceRows(table, columns, rows_of_device[device]).tracked()
        rows = tracked.rows
        untracked_rows = len(rows_of_device[device]) - len(rows)
        # Of all the device's rows, since a clock may be their number.
        clock = read_clock(table, columns, rows_of_device[device], hints)
        time_s = without_strays(clock.time_s)[np.isin(rows_of_device[device], rows)]
        reading = read_signals(tracked, time_s, hints)
        stream = Stream(
            path=path,
            device=device,
            time_s=time_s,
            signals=reading.signals,
            source=reading.source,
            clock=clock.description,
            notes=reading.notes + tracking_notes + absent_notes,
            broken_rows=table.broken_rows + rows_of_no_device + untracked_rows,
            is_from_quaternion=reading.is_from_quaternion,
            absent_columns=absent_columns,
        )
        _require_no_clock_restart(stream, table.lines[rows])
        if Signal.ANGLES in stream.signals:
            require_uninterleaved_yaw(path, stream.signals[Signal.ANGLES][:, 0])
        streams.append(stream)
    return streams


def _choose_sheet(layouts: list[Layout], wanted: str) -> Layout:
    """The table of a text file, or the one among a workbook's that the user means."""
    path = layouts[0].path
    sheets = [layout.sheet for layout in layouts]
    if wanted and any(sheets):
        whole_matches = [layout for layout in layouts if layout.sheet == wanted]
        layouts = whole_matches or [
            layout for layout in layouts if normalize_name(layout.sheet) == normalize_name(wanted)
        ]
        if not layouts:
            raise InputError(
                f"{path}: no sheet {wanted!r} holds a recording. {valid_choices(wanted, sheets)}"
            )
    if len(layouts) > 1:
        raise InputError(
            f"{path}: {len(sheets)} sheets hold recordings: {listing(sheets, most=20)}. Set "
            "imu_sheet to one. To use several, give each a row in a list of recordings, with a "
            "column imu_sheet."
        )
    return layouts[0]


def _absent_columns(columns: ColumnsByRole, hints: Hints) -> tuple[str, ...]:
    """The column names that the user gives and that fill no role in this file."""
    return tuple(
        name
        for role, name in hints.named_columns().items()
        if role not in columns or columns[role][0].rank != Rank.NAMED_BY_USER
    )


def _read_needed_columns(layout: Layout, columns: ColumnsByRole) -> Table:
    """Leave out the raw signals, which are most of a file, unless its yaw turns out empty."""

    def read_roles(roles: set[str]) -> Table:
        return read_table(layout, {column.index for role in roles for column in columns[role]})

    raw_roles = set(columns) & {*GYROSCOPE_ROLES, *ACCELEROMETER_ROLES}
    if "yaw" in columns and raw_roles:
        table = read_roles(set(columns) - raw_roles)
        if was_recorded(table.numbers(columns["yaw"][0].index)):
            return table
    return read_roles(set(columns))


def _require_no_clock_restart(stream: Stream, lines: np.ndarray) -> None:
    """Refuse a clock that starts again: sorting would shuffle two recordings together."""
    time_s = stream.time_s
    values = stream.signals[stream.main_signal][:, 0]
    valid_rows = np.flatnonzero(np.isfinite(time_s) & np.isfinite(values))
    restarts = np.flatnonzero(np.diff(time_s[valid_rows]) < -MIN_RESTART_S) + 1
    # Without their ends, where a single garbled timestamp would lie.
    runs = [run[1:-1] for run in np.split(valid_rows, restarts) if len(run) >= MIN_RUN_ROWS]
    for earlier, later in pairwise(runs):
        in_order = earlier[np.argsort(time_s[earlier], kind="stable")]
        first_s, last_s = time_s[in_order[[0, -1]]]
        overlap = later[(time_s[later] >= first_s) & (time_s[later] <= last_s)]
        if len(overlap) < MIN_OVERLAP_ROWS:
            continue
        # Rows that were merely written twice do no harm.
        earlier_values = np.interp(time_s[overlap], time_s[in_order], values[in_order])
        if not np.allclose(earlier_values, values[overlap]):
            raise InputError(
                f"{stream.path}, line {lines[later[0] - 1]}: the clock goes back by "
                f"{time_s[earlier[-1]] - time_s[later[0]]:.0f} s and covers the same times again. "
                "Split the file there, one recording to a file."
            )
