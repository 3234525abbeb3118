"""Work out what each column of an export holds, and in which unit, from its name.

All patterns match names after `normalize_name`, so "deg/s", "deg_s" and "°/s" are all "degs".
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from lookwalk._io import normalize_name
from lookwalk.head.io.hints import (
    ACCELEROMETER_ROLES,
    GYROSCOPE_ROLES,
    QUATERNION_ROLES,
    SIGNAL_ROLES,
)

UNIT_SPELLINGS = {
    "deg/s": "degs|degsec|degreess|degreessec|degreespersecond|degps|degpers|degs1|dps|度秒",
    "rad/s": "rads|radsec|radps|radpers|radianss|radianspersecond|rads1",
    "m/s2": "ms2|mss|mps2|msec2",
    "deg": "degrees|degree|deg|grad|度",
    "rad": "radians|radian|rad",
    "ms": "milliseconds|millis|msec|ms|毫秒",
    "us": "microseconds|micros|usec|us|μs",
    "ns": "nanoseconds|nanos|nsec|ns",
    "s": "seconds|second|secs|sec|s|秒",
    "min": "minutes|min",
    "day": "days|day",
    "g": "g|mg",
}
UNIT_SUFFIX = f"(?:in)?(?P<unit>{'|'.join(UNIT_SPELLINGS.values())})?"
TIME_UNITS = ("s", "ms", "us", "ns", "min", "day")
ANGLE_UNITS = ("deg", "rad")
GYROSCOPE_UNITS = ("deg/s", "rad/s")
ACCELEROMETER_UNITS = ("g", "m/s2")

GYROSCOPE_STEM = (
    "g|w|as|omega|.*?(?:gyroscope|gyro|gyr|angularvelocity|angularrate|angvel|rotationrate|角速度)"
)
# Fusion needs the acceleration that has gravity in it.
ACCELEROMETER_STEM = (
    "(?!.*(?:free|linear|user|uncal|bias))(?:a|.*?(?:accelerometer|acceleration|accel|acc|加速度))"
)
QUATERNION_STEM = "q|orientation|rotation|rot|.*?(?:quaternions|quaternion|quat|四元数)q?"
NOT_AN_ANGLE = "rate|vel|speed|gyr|omega|dot|acc|gps|std|var|err|sigma|cov|delta|diff"
MAX_NAME_CHARACTERS = 80
# Any header with a signal outscores any with only clocks.
SIGNAL_SCORE = 10


class Rank(IntEnum):
    """How sure a column's role is. Among the columns of one role, the lowest rank wins."""

    NAMED_BY_USER = -1
    EXACT = 0
    LOOSE = 1
    LAST_RESORT = 2


class NameRule(NamedTuple):
    """The column names that have one role.

    Attributes
    ----------
    role
        One of `hints.ROLES`, or ``bare_x`` and the like for a name that is only an axis.
    pattern
        A regular expression for the whole normalised name, less its unit.
    units
        The units that such a column can be in. If there are none, its name cannot end in one.
    rank
        How sure a match is.
    """

    role: str
    pattern: str
    units: tuple[str, ...] = ()
    rank: Rank = Rank.EXACT


def _angle_rules(role: str, axis: str, chinese: str) -> list[NameRule]:
    """The rules for an Euler angle: by its own name or its axis, or else inside a longer name."""
    by_axis = f"(?:angle|euler|eulerangle|角度){axis}|{axis}轴?(?:angle|角度)"
    return [
        NameRule(role, f"{role}(?:angle)?|{by_axis}|{chinese}", ANGLE_UNITS),
        NameRule(role, f"(?!.*(?:{NOT_AN_ANGLE})).*{role}.*?", ANGLE_UNITS, Rank.LOOSE),
    ]


def _axis_rules(roles: tuple[str, ...], stem: str, units: tuple[str, ...]) -> list[NameRule]:
    """The rules for a sensor's three axes, with the axis after or before the sensor's name."""
    return [
        NameRule(role, f"(?:{stem}){axis}(?:axis|轴)?|{axis}(?:axis|轴)?(?:{stem})", units)
        for role, axis in zip(roles, "xyz", strict=True)
    ]


# The first rule that matches a name gives its role.
NAME_RULES = [
    # A sensor's own clock is often stale or unset, so the host's is preferred.
    NameRule("time", "chiptime|片上时间", TIME_UNITS, Rank.LAST_RESORT),
    NameRule(
        "time", "(?:unix)?(?:time|timestamp|epoch)|datetime|ts?|utc|unix|时间戳?|时刻", TIME_UNITS
    ),
    NameRule(
        "time",
        "zeit|zeitstempel|uhrzeit|temps|tiempo|tempo|tijd|tid|czas|時間|時刻|время",
        TIME_UNITS,
    ),
    NameRule(
        "time",
        "(?!.*(?:zone|start|delta|diff|step)).*(?:time|elapsed|epoch).*?",
        TIME_UNITS,
        Rank.LOOSE,
    ),
    # A name that is only a unit, such as "seconds".
    NameRule("time", "(?=sec|s$|ms|milli|micro|nano)", TIME_UNITS, Rank.LOOSE),
    NameRule("date", "date|datum|fecha|日期"),
    NameRule(
        "counter", "(?:packet|sample|frame)(?:counter|count|number|index|no)?|counter|seq|序号"
    ),
    NameRule(
        "device", "(?:device|sensor|imu)(?:name|id|tag)?|设备名称|设备|(?:mac)?address|mac|地址"
    ),
    *_angle_rules("yaw", "z", "偏航角"),
    # Chinese for heading, which may be a GPS course.
    NameRule("yaw", "航向角", ANGLE_UNITS, Rank.LAST_RESORT),
    *_angle_rules("pitch", "y", "俯仰角"),
    *_angle_rules("roll", "x", "横滚角|滚转角"),
    *[
        NameRule(f"q{axis}", f"(?:{QUATERNION_STEM})[{axis}{digit}]|{axis}(?:element|quat)")
        for digit, axis in enumerate("wxyz")
    ],
    *_axis_rules(GYROSCOPE_ROLES, GYROSCOPE_STEM, GYROSCOPE_UNITS),
    *_axis_rules(ACCELEROMETER_ROLES, ACCELEROMETER_STEM, ACCELEROMETER_UNITS),
    *[NameRule(f"bare_{axis}", f"{axis}(?:axis)?", tuple(UNIT_SPELLINGS)) for axis in "wxyz"],
]


@dataclass(frozen=True)
class Column:
    """A column that could fill a role.

    Attributes
    ----------
    index
        Its position in the header.
    name
        Its name, as the file has it.
    unit
        The unit that its name states, as a key of `UNIT_SPELLINGS`; empty if none.
    rank
        How sure its role is.
    """

    index: int
    name: str
    unit: str
    rank: Rank


# For each role that a file has, the columns that could fill it, best first.
ColumnsByRole = dict[str, list[Column]]


class _Meaning(NamedTuple):
    """What a name says of its column. The role is empty if it has none."""

    role: str
    unit: str
    rank: Rank = Rank.EXACT


def find_columns(names: Sequence[str], named: dict[str, str], file_name: str) -> ColumnsByRole:
    """Assign roles to the columns of a header.

    Parameters
    ----------
    names
        The header.
    named
        The column name that the user gives for each role, which overrides the rules.
    file_name
        The file's name, which may say what columns called x, y and z hold.

    Returns
    -------
    dict
        The candidates for each role, best first. A sensor's axes appear together or not at all.
    """
    columns: ColumnsByRole = {}
    for index, name in enumerate(names):
        role, unit, rank = _recognise(name)
        for named_role, given_name in named.items():
            if _is_called(name, given_name):
                role = named_role
                rank = Rank.NAMED_BY_USER
        if role:
            columns.setdefault(role, []).append(Column(index, name, unit, rank))
    _resolve_bare_axes(columns, file_name)
    for axis_roles in (QUATERNION_ROLES, GYROSCOPE_ROLES, ACCELEROMETER_ROLES):
        if not all(role in columns for role in axis_roles):
            columns = {role: columns[role] for role in columns if role not in axis_roles}
    return {
        role: sorted(candidates, key=lambda column: column.rank)
        for role, candidates in columns.items()
    }


def header_score(names: Sequence[str], named: dict[str, str], file_name: str) -> int:
    """Rate how much a row looks like the header of an export.

    Parameters
    ----------
    names
        The row's cells.
    named
        The column name that the user gives for each role.
    file_name
        The file's name.

    Returns
    -------
    int
        Higher for more roles and surer ones; 0 if the row cannot be the header.
    """
    columns = find_columns(names, named, file_name)
    ranks = {role: columns[role][0].rank for role in columns if not role.startswith("bare")}
    has_bare_axes = all(f"bare_{axis}" in columns for axis in "xyz")
    has_signal = any(role in SIGNAL_ROLES for role in ranks)
    has_clock = len(names) > 1 and ("time" in ranks or "counter" in ranks)
    # A title that mentions yaw is one cell; a header has several, or nothing but the name.
    is_title = len(names) == 1 and any(rank > Rank.EXACT for rank in ranks.values())
    if is_title or not (has_signal or has_clock or has_bare_axes):
        return 0
    role_score = sum(2 if rank <= Rank.EXACT else 1 for rank in ranks.values())
    return role_score + SIGNAL_SCORE * has_signal + has_bare_axes


def _is_called(name: str, given_name: str) -> bool:
    """Whether the user means this column, whose unit they may have left out."""
    stem, _ = _split_bracket(name)
    return normalize_name(given_name) in (normalize_name(name), normalize_name(stem))


def _split_bracket(name: str) -> tuple[str, str]:
    """Split "Angle Z (deg)" into its stem and what its closing bracket holds."""
    plain = unicodedata.normalize("NFKC", name.replace("º", "°"))
    match = re.fullmatch(r"(.+?)\s*[(\[](.*)[)\]]\s*", plain)
    return (match[1], match[2]) if match else (plain, "")


def _unit_spelled(spelling: str) -> str:
    """The unit with this normalised spelling; empty if there is none."""
    for unit, pattern in UNIT_SPELLINGS.items():
        if re.fullmatch(pattern, spelling):
            return unit
    return ""


def _bracket_unit(bracket: str) -> str:
    """The unit that a name's bracket states; empty if it states none."""
    # Excel and Latin-1 turn a degree sign that they cannot write into another character.
    if re.fullmatch(r"[?¡\ufffd]/s", bracket):
        return "deg/s"
    return _unit_spelled(normalize_name(bracket))


@lru_cache(maxsize=4096)
def _recognise(name: str) -> _Meaning:
    """Apply `NAME_RULES` to one column name."""
    stem, bracket = _split_bracket(name)
    stem = normalize_name(stem)
    stated_unit = _bracket_unit(bracket)
    is_temperature = stem == "t" and bracket and not stated_unit
    if is_temperature or len(name) > MAX_NAME_CHARACTERS:
        return _Meaning("", stated_unit)
    for rule in NAME_RULES:
        suffix = UNIT_SUFFIX if rule.units else ""
        if match := re.fullmatch(f"(?:{rule.pattern}){suffix}", stem):
            unit = stated_unit or _unit_spelled(match.groupdict().get("unit") or "")
            if not unit or not rule.units or unit in rule.units:
                return _Meaning(rule.role, unit, rule.rank)
    return _Meaning("", stated_unit)


def _resolve_bare_axes(columns: ColumnsByRole, file_name: str) -> None:
    """Give roles to columns called just x, y and z: by a w, their unit or the file's name."""
    if not all(f"bare_{axis}" in columns for axis in "xyz"):
        return
    if "bare_w" in columns:
        for axis in "xyzw":
            columns.setdefault(f"q{axis}", columns[f"bare_{axis}"])
        return
    for axis in "xyz":
        for column in columns[f"bare_{axis}"]:
            if sensor := _sensor_of_bare_axis(column.unit, file_name.casefold()):
                columns.setdefault(f"{sensor}_{axis}", []).append(column)


def _sensor_of_bare_axis(unit: str, file_name: str) -> str:
    """The prefix of the role that a unit, or else a file's name, suggests; empty if none."""
    if unit in GYROSCOPE_UNITS or (not unit and "gyr" in file_name):
        return "gyro"
    if unit in ACCELEROMETER_UNITS or (not unit and "acc" in file_name):
        return "acc"
    return ""
