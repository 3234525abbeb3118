"""Decide which files make up each recording: one alone, or a gyroscope with an accelerometer."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

import numpy as np

from lookwalk.errors import InputError
from lookwalk.head.io.discovery import Entry
from lookwalk.head.io.orientation import Signal, has_gravity
from lookwalk.head.io.streams import Stream
from lookwalk.head.timing import MAX_GAP_S

# A word stands between other signs than letters, or is a hump of a camel-case name.
WORD = r"(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))(?i:{})(?![a-z])"
COMPANIONS = (
    "magnetometer|magnetic|mag|barometer|pressure|temperature|battery|gravity|uncalibrated"
    "|metadata|meta|annotation|location|compass|microphone"
)
SENSORS = (
    "(?:total)?acc(?:el(?:erometer|eration)?)?|gyr(?:o(?:scope)?)?|inertial|quat(?:ernions?)?"
    "|euler(?: ?angles)?|orientation|uncalibrated"
)
COMPANION_WORDS = re.compile(WORD.format(COMPANIONS))
SENSOR_WORDS = re.compile(WORD.format(SENSORS) + r"|[\d.]+ ?(?i:hz)")


@dataclass
class Export:
    """A file on its way to a quality row. `problem` makes it bad; `unused` merely not needed."""

    entry: Entry
    stream: Stream | None = None
    problem: str = ""
    unused: str = ""
    session: str = ""
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Session:
    """The streams of one recording. `helper` is the accelerometer's, where fusion needs one."""

    export: Export
    stream: Stream
    helper: Stream | None


def session_name(entry: Entry) -> str:
    """The given session, or else the file's name without the words that name a sensor."""
    if entry.session:
        return entry.session
    file = PurePosixPath(entry.file)
    stem = re.sub(r"([\s_.-])[\s_.-]+", r"\1", SENSOR_WORDS.sub("", file.stem)).strip(" _.-")
    folders = file.parts[2:-1] if file.parts[:2] == (entry.participant, entry.action) else ()
    return "/".join([*folders, stem]).strip("/") or "1"


def assemble(exports: list[Export]) -> list[Session]:
    """The recordings among one person's files of one action. Marks the files left over."""
    groups: dict[str, list[Export]] = defaultdict(list)
    for export in exports:
        export.session = session_name(export.entry)
        groups[export.session].append(export)
    _join_last_halves(groups)
    sessions = [session for group in groups.values() for session in _sessions_of(group)]
    if sessions:
        for export in exports:
            _excuse_companion(export)
    counts = Counter(session.export.session for session in sessions)
    for session in sessions:
        if counts[session.export.session] > 1:
            session.export.session += f" ({session.export.entry.file})"
    return sessions


def file_preference(path: Path) -> tuple[bool, bool]:
    """Among an app's files of one sensor: the calibrated one, and the one with gravity in it."""
    return "uncalibrated" in path.name.casefold(), "total" not in path.name.casefold()


def aligned(session: Session) -> tuple[Signal, Signal]:
    """The gyroscope and the accelerometer of a recording, over the time that both cover."""
    helper = session.helper or session.stream
    time, rate = session.stream.ordered("gyroscope")
    helper_time, acceleration = helper.ordered("accelerometer")
    if not len(helper_time) or not has_gravity(acceleration, helper.quality["rate_hz"]):
        raise InputError(
            f"the accelerometer of {helper.path.name} does not show gravity, which fusion needs: "
            "export the total acceleration, not the linear one"
        )
    before, after = np.searchsorted(helper_time, [time - MAX_GAP_S, time + MAX_GAP_S])
    shared = after > before
    if shared.mean() < 0.8:
        raise InputError(
            f"the accelerometer of {helper.path.name} covers only {shared.mean():.0%} of the "
            "gyroscope's time: they are not one recording, or their clocks differ "
            "(choose a shared one with imu_columns, as in time:epoch)"
        )
    return (time[shared], rate[shared]), (helper_time, acceleration)


def _excuse_companion(export: Export) -> None:
    """Beside a good recording, another sensor's or another device's file is no fault."""
    entry = export.entry
    is_unread = export.problem and not export.stream and not entry.is_listed
    if is_unread and COMPANION_WORDS.search(
        "/".join(PurePosixPath(entry.file).parts[2:]) or entry.file
    ):
        export.problem, export.unused = "", "another sensor's file, which the method does not use"
    elif is_unread and export.problem.startswith("there is no device"):
        export.problem, export.unused = "", export.problem


def _holding(group: list[Export], *signals: str) -> list[tuple[Export, Stream]]:
    return [
        (export, export.stream)
        for export in group
        if export.stream and not export.problem and set(export.stream.signals) == set(signals)
    ]


def _join_last_halves(groups: dict[str, list[Export]]) -> None:
    """A folder's last gyroscope and accelerometer are a pair, whatever their names."""
    lone = [group[0] for group in groups.values() if len(group) == 1 and not group[0].entry.session]
    gyroscopes, accelerometers = _holding(lone, "gyroscope"), _holding(lone, "accelerometer")
    if len(gyroscopes) == len(accelerometers) == 1:
        (gyroscope, _), (accelerometer, _) = gyroscopes[0], accelerometers[0]
        if gyroscope.entry.path.parent == accelerometer.entry.path.parent:
            groups[gyroscope.session] += groups.pop(accelerometer.session)
            accelerometer.session = gyroscope.session
            gyroscope.notes.append(f"paired with {accelerometer.entry.file}")


def _sessions_of(group: list[Export]) -> list[Session]:
    whole = _holding(group, "angles") + _holding(group, "gyroscope", "accelerometer")
    candidates = [Session(export, stream, None) for export, stream in whole]
    gyroscopes, accelerometers = _holding(group, "gyroscope"), _holding(group, "accelerometer")
    gyroscopes.sort(key=lambda half: file_preference(half[0].entry.path))
    accelerometers.sort(key=lambda half: file_preference(half[0].entry.path))
    calibrated = [half for half in gyroscopes if not file_preference(half[0].entry.path)[0]]
    paired = []
    if not candidates and gyroscopes and len(calibrated) <= 1 and accelerometers:
        candidates.append(Session(*gyroscopes[0], accelerometers[0][1]))
        paired = [gyroscopes[0][0], accelerometers[0][0]]
    sessions = candidates[:1]
    for candidate in candidates[1:]:
        first = sessions[0].export.entry.file
        if _same_times(candidate.stream, sessions[0].stream):
            candidate.export.unused = f"the same recording as {first}"
        elif candidate.export.entry.session:
            candidate.export.problem = (
                f"it has the same participant, action and session as {first}, "
                "but is another recording: give it a session of its own"
            )
        else:
            sessions.append(candidate)
    for export, stream in gyroscopes + accelerometers:
        if not sessions:
            export.problem = _unpaired(stream, len(gyroscopes))
        elif not any(export is half for half in paired):
            export.unused = f"not needed beside {sessions[0].export.entry.file}"
    return sessions


def _unpaired(stream: Stream, gyroscopes: int) -> str:
    if gyroscopes > 1:
        return "several gyroscope files share its session, so it is unclear which make a pair"
    other = "an accelerometer" if "gyroscope" in stream.signals else "a gyroscope"
    return f"it has no yaw, only {stream.source} columns, and its session lacks a file with {other}"


def _same_times(one: Stream, other: Stream) -> bool:
    """Two files of one recording cover the same times, and agree if they are of one kind."""
    spans = [[np.nanmin(stream.time), np.nanmax(stream.time)] for stream in (one, other)]
    if not np.allclose(spans[0], spans[1], rtol=0, atol=MAX_GAP_S):
        return False
    kinds = [(stream.source == "quaternion", "angles" in stream.signals) for stream in (one, other)]
    if kinds[0] != kinds[1]:
        return True
    first, second = (each.ordered(next(iter(one.signals)))[1][:, 0] for each in (one, other))
    return len(first) == len(second) and np.allclose(first, second, atol=0.01)
