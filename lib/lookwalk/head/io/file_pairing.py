"""Decide which files make up each recording: one alone, or a gyroscope with an accelerometer."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import numpy as np

from lookwalk._io.tables import WORKBOOK_SUFFIXES
from lookwalk.errors import InputError
from lookwalk.head.io.discovery import Entry
from lookwalk.head.io.export_reader import Stream
from lookwalk.head.io.sensor_fusion import TimeSeries
from lookwalk.head.io.sensor_signals import Signal
from lookwalk.head.timing import MAX_GAP_S

# In a file's name, these say which sensor it is from, and not which session.
SENSOR_WORDS = (
    "(?:total)?acc(?:el(?:erometer|eration)?)?|gyr(?:o(?:scope)?)?|inertial|quat(?:ernions?)?"
    "|euler(?: ?angles)?|orientation|uncalibrated"
)
# These mark a file that an app writes beside a recording, and that the method does not use.
COMPANION_WORDS = (
    "magnetometer|magnetic|mag|barometer|pressure|temperature|battery|gravity|uncalibrated"
    "|metadata|meta|annotation|location|compass|microphone"
)
# A word stands between other signs than letters, or is a hump of a camel-case name.
WHOLE_WORD = r"(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))(?i:{})(?![a-z])"
SENSOR_OR_RATE = re.compile(WHOLE_WORD.format(SENSOR_WORDS) + r"|[\d.]+ ?(?i:hz)")
COMPANION = re.compile(WHOLE_WORD.format(COMPANION_WORDS))

MIN_ACCELEROMETER_COVERAGE = 0.8
# Two exports of one recording may round its values differently.
SAME_VALUE_TOLERANCE = 0.01


@dataclass(eq=False)
class Export:
    """A file, and what has been decided about it so far. It ends as a row of the table of files.

    Attributes
    ----------
    entry
        The file and its owner.
    stream
        What was read from it; None if it was not read, or could not be.
    problem
        Why the file is bad, in words for the user; empty if it is not.
    unused
        Why the file is merely not needed; empty if it is needed.
    lacks_device
        Whether its problem is that it holds only other devices than the one asked for.
    session
        The session that it belongs to.
    notes
        What was inferred about it.
    is_upside_down
        Whether the sensor comes near the one pose in which yaw is not defined.
    """

    entry: Entry
    stream: Stream | None = None
    problem: str = ""
    unused: str = ""
    lacks_device: bool = False
    session: str = ""
    notes: list[str] = field(default_factory=list)
    is_upside_down: bool = False

    @property
    def is_used(self) -> bool:
        """Whether the file goes into a recording."""
        return not (self.problem or self.unused)


class GoodFile(NamedTuple):
    """A file that was read without a problem.

    Attributes
    ----------
    export
        The file.
    stream
        Its stream.
    """

    export: Export
    stream: Stream


@dataclass(frozen=True)
class Session:
    """The files of one recording.

    Attributes
    ----------
    main
        The file with the angles or the gyroscope, which gives the recording its name.
    accelerometer
        The file with the accelerometer, if that is another one.
    """

    main: GoodFile
    accelerometer: GoodFile | None = None


def session_name(entry: Entry) -> str:
    """Name the session that a file belongs to.

    Parameters
    ----------
    entry
        The file.

    Returns
    -------
    str
        The session that the user gave. Otherwise the file's name without its sensor and rate,
        after any folders below the action's and before any listed sheet;
        ``"1"`` if that leaves nothing.
    """
    if entry.session:
        return entry.session
    file = PurePosixPath(entry.file)
    stem = SENSOR_OR_RATE.sub("", file.stem)
    stem = re.sub(r"([\s_.-])[\s_.-]+", r"\1", stem).strip(" _.-")
    is_in_action_folder = file.parts[:2] == (entry.participant, entry.action)
    subfolders = file.parts[2:-1] if is_in_action_folder else ()
    sheet = entry.hints.imu_sheet if entry.is_listed and file.suffix in WORKBOOK_SUFFIXES else ""
    return "/".join([*subfolders, stem, sheet]).strip("/") or "1"


def assemble_sessions(exports: list[Export]) -> list[Session]:
    """Find the recordings among one person's files of one action.

    Parameters
    ----------
    exports
        The files. Each gets its `session`, and those left over get a `problem` or an `unused`.

    Returns
    -------
    list of Session
        The recordings, each with a session name of its own.
    """
    by_session: dict[str, list[Export]] = defaultdict(list)
    for export in exports:
        export.session = session_name(export.entry)
        by_session[export.session].append(export)
    _pair_last_halves(by_session)
    sessions = [session for group in by_session.values() for session in _sessions_among(group)]
    if sessions:
        for export in exports:
            _excuse_companion(export)

    main_exports = [session.main.export for session in sessions]
    name_counts = Counter(export.session for export in main_exports)
    for export in main_exports:
        if name_counts[export.session] > 1:
            export.session += f" ({export.entry.file})"
    return sessions


def file_preference(path: Path) -> tuple[bool, bool]:
    """Rank the files that an app writes for one sensor.

    Parameters
    ----------
    path
        The file.

    Returns
    -------
    tuple
        A sort key: calibrated files first, and among those the total acceleration.
    """
    return _is_uncalibrated(path), "total" not in path.name.casefold()


def align_for_fusion(gyroscope: Stream, accelerometer: Stream) -> tuple[TimeSeries, TimeSeries]:
    """Check that a gyroscope and an accelerometer can be fused, and cut them to fit.

    Parameters
    ----------
    gyroscope, accelerometer
        The streams with these signals, which may be the same one.

    Returns
    -------
    rate : TimeSeries
        The gyroscope's samples that have an accelerometer sample within `MAX_GAP_S`.
    acceleration : TimeSeries
        All of the accelerometer's samples.

    Raises
    ------
    InputError
        If the accelerometer lacks gravity, or covers too little of the gyroscope's time.
    """
    rate = gyroscope.ordered(Signal.GYROSCOPE)
    acceleration = accelerometer.ordered(Signal.ACCELEROMETER)
    if not accelerometer.shows_gravity:
        raise InputError(
            f"the accelerometer of {accelerometer.path.name} does not show gravity, which fusion "
            "needs: export the total acceleration, not the linear one (in Sensor Logger on iOS, "
            "record uncalibrated data too, or the orientation)"
        )
    first_near = np.searchsorted(acceleration.time_s, rate.time_s - MAX_GAP_S)
    first_beyond = np.searchsorted(acceleration.time_s, rate.time_s + MAX_GAP_S)
    is_covered = first_beyond > first_near
    if is_covered.mean() < MIN_ACCELEROMETER_COVERAGE:
        raise InputError(
            f"the accelerometer of {accelerometer.path.name} covers only {is_covered.mean():.0%} "
            "of the gyroscope's time: they are not one recording, or their clocks differ "
            "(choose a shared one with imu_columns, as in time:epoch)"
        )
    return TimeSeries(rate.time_s[is_covered], rate.values[is_covered]), acceleration


def _is_uncalibrated(path: Path) -> bool:
    """Whether a file's name says that its sensor is uncalibrated."""
    return "uncalibrated" in path.name.casefold()


def _files_with(exports: list[Export], *signals: Signal) -> list[GoodFile]:
    """The good files that hold these signals and no others."""
    return [
        GoodFile(export, export.stream)
        for export in exports
        if export.stream and not export.problem and set(export.stream.signals) == set(signals)
    ]


def _pair_last_halves(by_session: dict[str, list[Export]]) -> None:
    """Put a folder's only lone gyroscope and accelerometer in one session, whatever their names."""
    alone = [group[0] for group in by_session.values() if len(group) == 1]
    unassigned = [export for export in alone if not export.entry.session]
    gyroscopes = _files_with(unassigned, Signal.GYROSCOPE)
    accelerometers = _files_with(unassigned, Signal.ACCELEROMETER)
    if len(gyroscopes) != 1 or len(accelerometers) != 1:
        return
    gyroscope = gyroscopes[0].export
    accelerometer = accelerometers[0].export
    if gyroscope.entry.path.parent == accelerometer.entry.path.parent:
        by_session[gyroscope.session] += by_session.pop(accelerometer.session)
        accelerometer.session = gyroscope.session
        gyroscope.notes.append(f"paired with {accelerometer.entry.file}")


def _sessions_among(exports: list[Export]) -> list[Session]:
    """The recordings among files with one session name: whole files, or else the best pair."""

    def preference(file: GoodFile) -> tuple[bool, bool]:
        return file_preference(file.export.entry.path)

    whole_files = _files_with(exports, Signal.ANGLES)
    whole_files += _files_with(exports, Signal.GYROSCOPE, Signal.ACCELEROMETER)
    gyroscopes = sorted(_files_with(exports, Signal.GYROSCOPE), key=preference)
    accelerometers = sorted(_files_with(exports, Signal.ACCELEROMETER), key=preference)
    accelerometers.sort(key=lambda file: not file.stream.shows_gravity)
    calibrated_count = sum(not _is_uncalibrated(file.export.entry.path) for file in gyroscopes)

    if not whole_files and gyroscopes and accelerometers and calibrated_count <= 1:
        sessions = [Session(gyroscopes[0], accelerometers[0])]
        left_over = gyroscopes[1:] + accelerometers[1:]
    else:
        sessions = [Session(file) for file in _distinct_recordings(whole_files)]
        left_over = gyroscopes + accelerometers
    for export, stream in left_over:
        if sessions:
            export.unused = f"not needed beside {sessions[0].main.export.entry.file}"
        else:
            export.problem = _why_unpaired(stream, len(gyroscopes))
    return sessions


def _distinct_recordings(files: list[GoodFile]) -> list[GoodFile]:
    """Keep the first file, and those that are other recordings. Mark the rest with the reason."""
    distinct = files[:1]
    for file in files[1:]:
        first_name = files[0].export.entry.file
        if _is_same_recording(file.stream, files[0].stream):
            file.export.unused = f"the same recording as {first_name}"
        elif file.export.entry.session:
            file.export.problem = (
                f"it has the same participant, action and session as {first_name}, "
                "but is another recording: give it a session of its own"
            )
        else:
            distinct.append(file)
    return distinct


def _is_same_recording(one: Stream, other: Stream) -> bool:
    """Two files of one recording cover the same times, and agree if they are of one kind."""
    spans_s = [[np.nanmin(stream.time_s), np.nanmax(stream.time_s)] for stream in (one, other)]
    if not np.allclose(spans_s[0], spans_s[1], rtol=0, atol=MAX_GAP_S):
        return False
    if one.main_signal != other.main_signal or one.is_from_quaternion != other.is_from_quaternion:
        return True
    values = one.ordered(one.main_signal).values[:, 0]
    other_values = other.ordered(one.main_signal).values[:, 0]
    if len(values) != len(other_values):
        return False
    return bool(np.allclose(values, other_values, atol=SAME_VALUE_TOLERANCE))


def _why_unpaired(stream: Stream, gyroscope_count: int) -> str:
    """The problem of a file with one raw signal, in a session that has no recording."""
    if gyroscope_count > 1:
        return "several gyroscope files share its session, so it is unclear which make a pair"
    other = "an accelerometer" if Signal.GYROSCOPE in stream.signals else "a gyroscope"
    return f"it has no yaw, only {stream.source} columns, and its session lacks a file with {other}"


def _excuse_companion(export: Export) -> None:
    """Beside a good recording, another sensor's or another device's file is no fault."""
    entry = export.entry
    if not export.problem or export.stream or entry.is_listed:
        return
    below_action_folder = "/".join(PurePosixPath(entry.file).parts[2:])
    if COMPANION.search(below_action_folder or entry.file):
        export.unused = "another sensor's file, which the method does not use"
        export.problem = ""
    elif export.lacks_device:
        export.unused = export.problem
        export.problem = ""
