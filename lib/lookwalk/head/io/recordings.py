"""Read a whole cohort, so that every file ends up used or accounted for."""

import hashlib
from collections import defaultdict
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk.errors import InputError, listing, warn
from lookwalk.head.cohort import make_recording
from lookwalk.head.io.clocks import EPOCH_S
from lookwalk.head.io.discovery import Entry, find_entries
from lookwalk.head.io.hints import SIGNAL_ROLES, Hints
from lookwalk.head.io.orientation import Signal, fuse, gyroscope_bias, tilt_notes
from lookwalk.head.io.sessions import Export, Session, aligned, assemble
from lookwalk.head.io.streams import absent_column_note, export_layout, read_streams
from lookwalk.head.timing import timing_problem

NOT_TABLES = {
    *(".jpg", ".jpeg", ".png", ".gif", ".heic", ".svg", ".mp4", ".mov", ".avi", ".mkv", ".wav"),
    *(".mp3", ".pdf", ".doc", ".docx", ".pptx", ".md", ".html", ".py", ".m", ".r", ".ipynb"),
    *(".yaml", ".yml", ".toml", ".ini", ".wplay"),
}


def read_recordings(
    path: str | Path,
    *,
    pattern: str = "",
    hints: Hints | None = None,
    skip_unreadable: bool = False,
) -> tuple[list[xr.Dataset], pd.DataFrame]:
    """The recordings of a cohort, and a table that accounts for every file.

    `path` is a folder of `<participant>/<action>/<files>`, a folder whose file names match
    `pattern`, or a table that lists file, participant, action and session. Unless
    `skip_unreadable` is set, bad files raise one `InputError` that lists them all.
    """
    hints = hints or Hints()
    entries = find_entries(Path(path), pattern, hints)
    recordings: list[xr.Dataset] = []
    rows, problems = [], []
    # A person at a time, because the gyroscope's bias is theirs and raw signals are large.
    by_person = sorted(entries, key=lambda entry: (entry.participant, entry.action))
    for _, theirs in groupby(by_person, key=lambda entry: entry.participant):
        exports = [_read_export(entry, pattern) for entry in theirs]
        recordings += _recordings_of_person(exports)
        rows += [_quality_row(export) for export in exports]
        problems += [f"  {each.entry.file}: {each.problem}" for each in exports if each.problem]
    if problems and not (skip_unreadable and recordings):
        remedy = "Mend or remove them, or set skip_unreadable to go on without them."
        raise InputError(
            f"{len(problems)} of the {len(entries)} files in {path} cannot be used:\n"
            + "\n".join(problems)
            + (f"\n{remedy}" if recordings else "")
        )
    if not recordings:
        raise InputError(f"{path}: none of its {len(entries)} files is a recording.")
    files = pd.DataFrame(rows)
    if len(unused := files.loc[~files["used"], "file"]):
        warn(f"Not used, for the reasons in recordings.csv: {listing(unused)}.")
    for name in hints.named_columns().values():
        if all(absent_column_note(name) in notes for notes in files.loc[files["used"], "notes"]):
            raise InputError(f"imu_columns names {name!r}, but no file in {path} has that column.")
    _warn_of_copies(recordings)
    _warn_of_overlaps(recordings)
    return recordings, files


def _read_export(entry: Entry, pattern: str) -> Export:
    if not entry.is_listed and entry.path.suffix.lower() in NOT_TABLES:
        return Export(entry, unused="not a table")
    if not entry.participant:
        place = f"match the pattern {pattern!r}" if pattern else "lie in <participant>/<action>/"
        if _has_signals(entry):
            return Export(entry, problem=f"it is a recording, but does not {place}")
        return Export(entry, unused=f"not a recording, and does not {place}")
    try:
        (stream,) = read_streams(entry.path, entry.hints, one=True)
    except InputError as error:
        return Export(entry, problem=str(error).removeprefix(str(entry.path)).lstrip(":, "))
    return Export(entry, stream, problem=timing_problem(stream.quality), notes=list(stream.notes))


def _has_signals(entry: Entry) -> bool:
    try:
        return any(role in SIGNAL_ROLES for role in export_layout(entry.path, entry.hints)[1])
    except InputError:
        return False


def _recordings_of_person(exports: list[Export]) -> list[xr.Dataset]:
    placed = [export for export in exports if export.entry.participant and not export.unused]
    recordings = []
    raw: dict[str, list[tuple[Session, Signal, Signal]]] = defaultdict(list)
    for _, group in groupby(placed, key=lambda export: export.entry.action):
        for session in assemble(list(group)):
            if "angles" in session.stream.signals:
                recordings.append(_recording(session, *session.stream.ordered("angles")))
                continue
            try:
                signals = aligned(session)
                raw[session.stream.device].append((session, *signals))
            except InputError as error:
                for export in placed:
                    if export is session.export or (
                        export.stream and export.stream is session.helper
                    ):
                        export.problem = str(error)
    for of_device in raw.values():
        bias = gyroscope_bias(gyroscope for _, gyroscope, _ in of_device)
        if bias is None:
            person = of_device[0][0].export.entry.participant
            warn(f"{person} is never still, so their gyroscope's bias is unknown: yaw may drift.")
        for session, (time, rate), accelerometer in of_device:
            angles = fuse((time, rate if bias is None else rate - bias), accelerometer)
            session.export.notes += tilt_notes(angles)
            recordings.append(_recording(session, time, angles))
    return recordings


def _recording(session: Session, time: np.ndarray, angles: np.ndarray) -> xr.Dataset:
    entry = session.export.entry
    if not np.ptp(angles[:, 0]):
        warn(f"{entry.file}: its yaw never changes. Was the sensor worn?")
    names = entry.participant, entry.action, session.export.session
    return make_recording(*names, time, angles).assign_attrs(file=entry.file, origin="measured")


def _quality_row(export: Export) -> dict[str, Any]:
    entry, stream = export.entry, export.stream
    row = {
        "file": entry.file,
        "participant": entry.participant,
        "action": entry.action,
        "session": export.session,
        "used": not (export.problem or export.unused),
        "reason": export.problem or export.unused,
        "notes": "; ".join(export.notes),
    }
    if stream:
        row |= {"device": stream.device, "source": stream.source, "clock": stream.clock}
        row |= stream.quality
    return row


def _warn_of_copies(recordings: list[xr.Dataset]) -> None:
    files: dict[bytes, list[str]] = defaultdict(list)
    for recording in recordings:
        files[hashlib.sha256(recording["yaw"].values.tobytes()).digest()].append(recording.file)
    if copies := [" = ".join(names[:3]) for names in files.values() if len(names) > 1]:
        warn(f"These files hold the same yaw, yet count separately: {listing(copies, 3)}.")


def _warn_of_overlaps(recordings: list[xr.Dataset]) -> None:
    """A phone's file beside its headphones' would be taken for a second head."""
    spans = sorted(
        (each.participant, *each["time"].values[[0, -1]], each.file) for each in recordings
    )
    overlaps = [
        f"{one[3]} and {other[3]}"
        for one, other in pairwise(spans)
        if one[0] == other[0] and one[1] > EPOCH_S[0] and other[1] < one[2] - 1
    ]
    if overlaps:
        warn(
            f"These were recorded at the same time, yet count as separate recordings of a head: "
            f"{listing(overlaps, 3)}. If one is another device's, remove it or list the files."
        )
