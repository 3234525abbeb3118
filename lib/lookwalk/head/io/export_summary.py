"""Say what was understood of one export, for ``lookwalk inspect``."""

from pathlib import Path
from typing import Any

import numpy as np

from lookwalk._io import declare_input
from lookwalk.errors import InputError
from lookwalk.head.io.discovery import Entry
from lookwalk.head.io.export_reader import Stream, read_streams
from lookwalk.head.io.file_pairing import align_for_fusion, file_preference, session_name
from lookwalk.head.io.hints import Hints
from lookwalk.head.io.sensor_fusion import UPSIDE_DOWN_NOTE, fuse, gyroscope_bias, turns_upside_down
from lookwalk.head.io.sensor_signals import Signal
from lookwalk.head.timing import timing_problem


def describe_export(path: str | Path, *, hints: Hints | None = None) -> list[dict[str, Any]]:
    """Summarise each device in an export.

    Parameters
    ----------
    path
        The file. If it has only a gyroscope or an accelerometer, the other is looked for beside it.
    hints
        Answers for a file that is ambiguous by itself.

    Returns
    -------
    list of dict
        For each device, ready for JSON: its name, its `timing_quality`, the range of its unwrapped
        and unfiltered yaw in degrees, what was read and inferred, and whether a run would use it.

    Raises
    ------
    InputError
        If the file is unreadable or ambiguous.
    """
    hints = hints or Hints()
    return [_describe_stream(stream, hints) for stream in read_streams(Path(path), hints)]


def _describe_stream(stream: Stream, hints: Hints) -> dict[str, Any]:
    """The summary of one device."""
    problem = timing_problem(stream.quality)
    notes = list(stream.notes)
    yaw_range_deg = None
    if Signal.ANGLES in stream.signals:
        yaw_range_deg = _yaw_range_deg(stream.ordered(Signal.ANGLES).values)
    elif stream.quality["samples"] - stream.quality["duplicates"] > 1:
        try:
            yaw_range_deg = _yaw_range_deg(_fused_angles(stream, hints, notes))
        except InputError as error:
            problem = problem or str(error)
    return {
        "device": stream.device,
        **stream.quality,
        "yaw_range_deg": yaw_range_deg,
        "source": stream.source,
        "clock": stream.clock,
        "usable": not problem,
        "problem": problem,
        "notes": notes,
    }


def _yaw_range_deg(angles_deg: np.ndarray) -> float | None:
    """The range of the unwrapped yaw; None if there are no samples."""
    if not len(angles_deg):
        return None
    return round(float(np.ptp(np.unwrap(angles_deg[:, 0], period=360))), 4)


def _fused_angles(stream: Stream, hints: Hints, notes: list[str]) -> np.ndarray:
    """Fuse a stream of raw signals, with its partner file if need be, adding to `notes`."""
    stream_of = dict.fromkeys(stream.signals, stream)
    for signal in (Signal.GYROSCOPE, Signal.ACCELEROMETER):
        if signal not in stream_of:
            stream_of[signal] = _find_partner(stream, signal, hints)
            notes.append(f"paired with {stream_of[signal].path.name}")
    gyroscope, accelerometer = align_for_fusion(
        stream_of[Signal.GYROSCOPE], stream_of[Signal.ACCELEROMETER]
    )
    angles_deg = fuse(gyroscope, accelerometer, gyroscope_bias([gyroscope]))
    notes.append("the gyroscope's bias is from this recording alone; a run uses all of a person's")
    if turns_upside_down(angles_deg):
        notes.append(UPSIDE_DOWN_NOTE)
    return angles_deg


def _find_partner(stream: Stream, wanted: Signal, hints: Hints) -> Stream:
    """The best file of the same folder and session that holds just the wanted signal."""

    def session_of(path: Path) -> str:
        return session_name(Entry(path, path.name, hints))

    partners = []
    for path in sorted(declare_input(stream.path.parent).iterdir(), key=file_preference):
        if path.name == stream.path.name or session_of(path) != session_of(stream.path):
            continue
        try:
            (partner,) = read_streams(path, hints, one=True)
        except InputError:
            continue
        if set(partner.signals) == {wanted}:
            partners.append(partner)
    if partners:
        return max(partners, key=lambda partner: partner.shows_gravity)
    raise InputError(f"it has only {stream.source} columns, and no {wanted} file lies beside it")
