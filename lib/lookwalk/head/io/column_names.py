"""What the name of a column says: what it holds, and in which unit.

All patterns match names after `normalize_name`, so "deg/s", "deg_s" and "°/s" are all "degs".
"""

import re
import unicodedata
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from lookwalk._io import normalize_name
from lookwalk.head.io.hints import ACCELEROMETER_ROLES, GYROSCOPE_ROLES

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
    "h": "hours|hrs",
    "day": "days|day",
    "g": "g|mg",
}
UNIT_SUFFIX = f"(?:in)?(?P<unit>{'|'.join(UNIT_SPELLINGS.values())})?"
TIME_UNITS = ("s", "ms", "us", "ns", "min", "h", "day")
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
QUATERNION_STEM = ".*?(?:quaternions|quaternion|quat|四元数|q|qua)"
EULER_STEM = "angle|角度|poser|.*?(?:euler|eulerangles?)|(?:head|hmd|camera)angles?"
# With a w these are a quaternion, and without one they are Euler angles.
ROTATION_STEM = ".*?(?:orientation|orient|ori|rotation|rot)"
HEAD_WORDS = "head(?!ing)|hmd|helmet|camera|cam|centereye"
HEAD_PREFIX = f"(?:{HEAD_WORDS}|headset|face)?(?:pose|rotation|orientation|tracking)?"
NOT_AN_ANGLE = "rate|vel|speed|gyr|omega|dot|acc|gps|std|var|err|sigma|cov|delta|diff"
MAX_NAME_CHARACTERS = 80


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
        A regular expression for the whole normalised name, less its unit. In a component of a
        rotation, a group called ``axis`` matches the axis.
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
    return [
        NameRule(role, f"{role}(?:angle)?|{chinese}", ANGLE_UNITS),
        NameRule(role, f"(?:{EULER_STEM})(?P<axis>{axis})", ANGLE_UNITS),
        NameRule(role, f"(?P<axis>{axis})轴?(?:angle|角度)", ANGLE_UNITS),
        NameRule(role, f"(?!.*(?:{NOT_AN_ANGLE})).*{role}.*?", ANGLE_UNITS, Rank.LOOSE),
    ]


def _quaternion_rules(axis: str, digit: int) -> list[NameRule]:
    """The rules for a component of a quaternion, or of what may turn out to be Euler angles."""
    return [
        NameRule(f"q{axis}", f"(?:{QUATERNION_STEM})(?P<axis>[{axis}{digit}])"),
        NameRule(f"q{axis}", f"(?P<axis>{axis})(?:element|quat)"),
        NameRule(f"q{axis}", f"(?:orientation|rotation|rot)(?P<axis>{digit})"),
        NameRule(f"rotation_{axis}", f"(?:{ROTATION_STEM})(?P<axis>{axis})", ANGLE_UNITS),
        NameRule(f"rotation_{axis}", f"(?P<axis>{axis})(?:rotation|rot)", ANGLE_UNITS),
        NameRule(f"rotation_{axis}", f"(?:{HEAD_WORDS})?r(?P<axis>{axis})", ANGLE_UNITS),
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
    NameRule("time", "ticks", (), Rank.LOOSE),
    # A name that is only a unit, such as "seconds".
    NameRule("time", "(?=sec|s$|ms|milli|micro|nano)", TIME_UNITS, Rank.LOOSE),
    NameRule("date", "date|datum|fecha|日期"),
    NameRule(
        "counter", "(?:packet|sample|frame)(?:counter|count|number|index|no)?|counter|seq|序号"
    ),
    NameRule(
        "device", "(?:device|sensor|imu)(?:name|id|tag)?|设备名称|设备|(?:mac)?address|mac|地址"
    ),
    NameRule("device", "faceid"),
    NameRule("view", "viewindex"),
    NameRule(
        "valid",
        f"(?:is)?{HEAD_PREFIX}(?:is)?(?:success|valid|validity|tracked|detected|found)"
        "|istracking|nooffaces|numberoffaces",
    ),
    NameRule("confidence", f"{HEAD_PREFIX}(?:confidence|conf)|facescore"),
    NameRule(
        "position",
        ".*?(?:position|pos|location|loc|translation)ym?m?|(?:raw|pose)?ty|yposition|ypos",
    ),
    # The tip of the nose and the outer corners of the eyes, in the 68 landmarks of py-feat or by
    # the names of iMotions.
    *[NameRule(f"nose_{axis}", f"{axis}30|nosetip{axis}") for axis in "xy"],
    *[NameRule(f"one_eye_{axis}", f"{axis}36|lefteyelateral{axis}") for axis in "xy"],
    *[NameRule(f"other_eye_{axis}", f"{axis}45|righteyelateral{axis}") for axis in "xy"],
    *_angle_rules("yaw", "z", "偏航角"),
    # Chinese for heading, which may be a GPS course.
    NameRule("yaw", "航向角", ANGLE_UNITS, Rank.LAST_RESORT),
    *_angle_rules("pitch", "y", "俯仰角"),
    *_angle_rules("roll", "x", "横滚角|滚转角"),
    *[rule for digit, axis in enumerate("wxyz") for rule in _quaternion_rules(axis, digit)],
    *_axis_rules(GYROSCOPE_ROLES, GYROSCOPE_STEM, GYROSCOPE_UNITS),
    *_axis_rules(ACCELEROMETER_ROLES, ACCELEROMETER_STEM, ACCELEROMETER_UNITS),
    *[NameRule(f"bare_{axis}", f"{axis}(?:axis)?", tuple(UNIT_SPELLINGS)) for axis in "wxyz"],
]


class Meaning(NamedTuple):
    """What a name says of its column.

    Attributes
    ----------
    role
        What it holds; empty if that is nothing of use.
    unit
        The unit that it states, as a key of `UNIT_SPELLINGS`; empty if none.
    rank
        How sure the role is.
    axis
        The axis that names a component of a rotation; otherwise empty.
    group
        What the components of one rotation have in common: their name without the axis.
    """

    role: str
    unit: str
    rank: Rank = Rank.EXACT
    axis: str = ""
    group: str = ""


def split_bracket(name: str) -> tuple[str, str]:
    """Split a name such as "Angle Z (deg)".

    Parameters
    ----------
    name
        A column's name, as the file has it.

    Returns
    -------
    tuple of str
        Its stem, and what its closing bracket holds; empty if it has none.
    """
    plain = unicodedata.normalize("NFKC", name.replace("º", "°"))
    match = re.fullmatch(r"(.+?)\s*[(\[](.*)[)\]]\s*", plain)
    return (match[1], match[2]) if match else (plain, "")


def unit_spelled(spelling: str) -> str:
    """Look up a unit.

    Parameters
    ----------
    spelling
        Normalised, as ``degs``.

    Returns
    -------
    str
        A key of `UNIT_SPELLINGS`; empty if there is none.
    """
    for unit, pattern in UNIT_SPELLINGS.items():
        if re.fullmatch(pattern, spelling):
            return unit
    return ""


def _bracket_unit(bracket: str) -> str:
    """The unit that a name's bracket states; empty if it states none."""
    # Excel and Latin-1 turn a degree sign that they cannot write into another character.
    if re.fullmatch(r"[?¡\ufffd]/s", bracket):
        return "deg/s"
    return unit_spelled(normalize_name(bracket))


@lru_cache(maxsize=2**15)
def recognise(name: str) -> Meaning:
    """Apply `NAME_RULES` to one column name.

    Parameters
    ----------
    name
        As the file has it.

    Returns
    -------
    Meaning
        By the first rule that matches.
    """
    written_stem, bracket = split_bracket(name)
    stem = normalize_name(written_stem)
    stated_unit = _bracket_unit(bracket)
    is_temperature = stem == "t" and bracket and not stated_unit and not bracket[0].isdigit()
    if is_temperature or len(name) > MAX_NAME_CHARACTERS:
        return Meaning("", stated_unit)
    for rule, expression in zip(NAME_RULES, _expressions(), strict=True):
        if not (match := expression.fullmatch(stem)):
            continue
        suffix = match.groupdict().get("unit") or ""
        # The s of "timestamps" or "TimeTicks" is a plural, and that of "time_s" a unit.
        is_plural = suffix == "s" and re.search("[a-z]s$|[A-Z]S$", written_stem)
        unit = stated_unit or ("" if is_plural else unit_spelled(suffix))
        if unit and rule.units and unit not in rule.units:
            continue
        if axis := match.groupdict().get("axis"):
            group = stem[: match.start("axis")] + stem[match.end("axis") :]
            return Meaning(rule.role, unit, rule.rank, axis, group)
        return Meaning(rule.role, unit, rule.rank)
    return Meaning("", stated_unit)


@lru_cache(maxsize=1)
def _expressions() -> list[re.Pattern[str]]:
    """The pattern of each of `NAME_RULES`, with any unit after it."""
    return [
        re.compile(f"(?:{rule.pattern}){UNIT_SUFFIX if rule.units else ''}") for rule in NAME_RULES
    ]
