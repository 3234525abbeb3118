"""Say what was understood of one export."""

from pathlib import Path
from typing import Any

import numpy as np

from lookwalk.errors import InputError
from lookwalk.head.io.discovery import Entry
from lookwalk.head.io.hints import Hints
from lookwalk.head.io.orientation import fuse, gyroscope_bias, tilt_notes
from lookwalk.head.io.sessions import Export, Session, aligned, file_preference, session_name
from lookwalk.head.io.streams import Stream, read_streams
from lookwalk.head.timing import timing_problem


def describe_export(path: str | Path, *, hints: Hints | None = None) -> list[dict[str, Any]]:
    """One entry for each device in an export. Its yaw range is unwrapped and unfiltered."""
    hints = hints or Hints()
    return [_describe(stream, hints) for stream in read_streams(Path(path), hints)]


def _describe(stream: Stream, hints: Hints) -> dict[str, Any]:
    problem, notes, yaw = timing_problem(stream.quality), list(stream.notes), np.empty(0)
    if "angles" in stream.signals:
        yaw = stream.ordered("angles")[1][:, 0]
    elif stream.quality["samples"] - stream.quality["duplicates"] > 1:
        try:
            yaw = _fused_yaw(stream, hints, notes)
        except InputError as error:
            problem = problem or str(error)
    return {
        "device": stream.device,
        **stream.quality,
        "yaw_range_deg": round(float(np.ptp(np.unwrap(yaw, period=360))), 4) if yaw.size else None,
        "source": stream.source,
        "clock": stream.clock,
        "usable": not problem,
        "problem": problem,
        "notes": notes,
    }


def _fused_yaw(stream: Stream, hints: Hints, notes: list[str]) -> np.ndarray:
    halves = dict.fromkeys(stream.signals, stream)
    if len(halves) == 1:
        other = _other_half(stream, hints)
        halves |= dict.fromkeys(other.signals, other)
        notes.append(f"paired with {other.path.name}")
    export = Export(Entry(stream.path, stream.path.name, hints))
    gyroscope, accelerometer = aligned(
        Session(export, halves["gyroscope"], halves["accelerometer"])
    )
    bias = gyroscope_bias([gyroscope])
    notes.append("the gyroscope's bias is from this recording alone; a run uses all of a person's")
    time, rate = gyroscope
    angles = fuse((time, rate if bias is None else rate - bias), accelerometer)
    notes += tilt_notes(angles)
    return angles[:, 0]


def _other_half(stream: Stream, hints: Hints) -> Stream:
    def session(path: Path) -> str:
        return session_name(Entry(path, path.name, hints))

    (wanted,) = {"gyroscope", "accelerometer"} - set(stream.signals)
    for path in sorted(stream.path.parent.iterdir(), key=file_preference):
        if path.name != stream.path.name and session(path) == session(stream.path):
            try:
                (other,) = read_streams(path, hints, one=True)
            except InputError:
                continue
            if set(other.signals) == {wanted}:
                return other
    raise InputError(f"it has only {stream.source} columns, and no {wanted} file lies beside it")
