"""Work out what each column of an export holds, from its name."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from lookwalk._io import normalize_name
from lookwalk.head.io.hints import ROLE_GROUPS, SIGNAL_ROLES

# Spellings are matched after squash, so "deg/s", "deg_s" and "°/s" are all "degs".
UNITS = {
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
ANY_UNIT = "|".join(UNITS.values())
UNITS_OF = {
    "time": {"s", "ms", "us", "ns", "min", "day"},
    "angle": {"deg", "rad"},
    "gyro": {"deg/s", "rad/s"},
    "acc": {"g", "m/s2"},
}
GYRO = (
    "g|w|as|omega|.*?(?:gyroscope|gyro|gyr|angularvelocity|angularrate|angvel|rotationrate|角速度)"
)
ACC = "a|.*?(?:accelerometer|acceleration|accel|acc|加速度)"
QUATERNION = "q|orientation|rotation|rot|.*?(?:quaternions|quaternion|quat|四元数)q?"
NOT_AN_ANGLE = "rate|vel|speed|gyr|omega|dot|acc|gps|std|var|err|sigma|cov|delta|diff"
NOT_GRAVITY = "free|linear|user|uncal|bias"


def _axis_patterns(kind: str, stem: str) -> list[tuple[str, str, int, str]]:
    return [
        (f"{kind}_{axis}", f"(?:{stem}){axis}(?:axis|轴)?|{axis}(?:axis|轴)?(?:{stem})", 0, kind)
        for axis in "xyz"
    ]


def _angle_patterns(role: str, axis: str, chinese: str) -> list[tuple[str, str, int, str]]:
    euler = f"(?:angle|euler|eulerangle|角度){axis}|{axis}轴?(?:angle|角度)"
    return [
        (role, f"{role}(?:angle)?|{euler}|{chinese}", 0, "angle"),
        (role, f"(?!.*(?:{NOT_AN_ANGLE})).*{role}.*?", 1, "angle"),
    ]


# Role, pattern, rank (the lowest wins among columns of one role) and kind of unit.
PATTERNS = [
    ("time", "chiptime|片上时间", 2, "time"),
    ("time", "(?:unix)?(?:time|timestamp|epoch)|datetime|ts?|utc|unix|时间戳?|时刻", 0, "time"),
    (
        "time",
        "zeit|zeitstempel|uhrzeit|temps|tiempo|tempo|tijd|tid|czas|時間|時刻|время",
        0,
        "time",
    ),
    ("time", "(?!.*(?:zone|start|delta|diff|step)).*(?:time|elapsed|epoch).*?", 1, "time"),
    ("time", "(?=sec|s$|ms|milli|micro|nano)", 1, "time"),
    ("date", "date|datum|fecha|日期", 0, ""),
    (
        "counter",
        "(?:packet|sample|frame)(?:counter|count|number|index|no)?|counter|seq|序号",
        0,
        "",
    ),
    (
        "device",
        "(?:device|sensor|imu)(?:name|id|tag)?|设备名称|设备|(?:mac)?address|mac|地址",
        0,
        "",
    ),
    *_angle_patterns("yaw", "z", "偏航角"),
    ("yaw", "航向角", 2, "angle"),
    *_angle_patterns("pitch", "y", "俯仰角"),
    *_angle_patterns("roll", "x", "横滚角|滚转角"),
    *[
        (f"q{axis}", f"(?:{QUATERNION})[{axis}{digit}]|{axis}(?:element|quat)", 0, "")
        for digit, axis in enumerate("wxyz")
    ],
    *_axis_patterns("gyro", GYRO),
    *_axis_patterns("acc", f"(?!.*(?:{NOT_GRAVITY}))(?:{ACC})"),
    *[(f"bare_{axis}", f"{axis}(?:axis)?", 0, "any") for axis in "wxyz"],
]


@dataclass(frozen=True)
class Column:
    index: int
    name: str
    unit: str
    rank: int


def find_columns(
    names: Sequence[str], named: dict[str, str], file_name: str
) -> dict[str, list[Column]]:
    """The candidates for each role, best first. A group of axes appears whole or not at all."""
    found: dict[str, list[Column]] = {}
    for index, name in enumerate(names):
        role, unit, rank = _recognise(name)
        for wanted_role, wanted in named.items():
            if normalize_name(wanted) in (
                normalize_name(name),
                normalize_name(_split_unit(name)[0]),
            ):
                role, rank = wanted_role, -1
        if role:
            found.setdefault(role, []).append(Column(index, name, unit, rank))
    _resolve_bare_axes(found, file_name)
    for group in ROLE_GROUPS.values():
        if not all(role in found for role in group):
            for role in group:
                found.pop(role, None)
    return {
        role: sorted(columns, key=lambda column: column.rank) for role, columns in found.items()
    }


def header_score(names: Sequence[str], named: dict[str, str], file_name: str) -> int:
    found = find_columns(names, named, file_name)
    has_axes = all(f"bare_{axis}" in found for axis in "xyz")
    found = {role: columns for role, columns in found.items() if not role.startswith("bare")}
    has_signal = any(role in SIGNAL_ROLES for role in found)
    has_clock = len(names) > 1 and ("time" in found or "counter" in found)
    # A title that mentions yaw is one cell; a header has several, or nothing but the name.
    is_title = len(names) == 1 and any(each[0].rank > 0 for each in found.values())
    if is_title or not (has_signal or has_clock or has_axes):
        return 0
    return (
        sum(2 if each[0].rank <= 0 else 1 for each in found.values()) + 10 * has_signal + has_axes
    )


def _split_unit(name: str) -> tuple[str, str]:
    plain = unicodedata.normalize("NFKC", name.replace("º", "°"))
    found = re.fullmatch(r"(.+?)\s*[(\[](.*)[)\]]\s*", plain)
    return (found[1], found[2]) if found else (plain, "")


def _unit(spelling: str) -> str:
    return next((unit for unit, known in UNITS.items() if re.fullmatch(known, spelling)), "")


@lru_cache(maxsize=4096)
def _recognise(name: str) -> tuple[str, str, int]:
    """The role, unit and rank that a column name suggests; the role is empty if none."""
    stem, bracket = _split_unit(name)
    # Excel and Latin-1 turn a degree sign that they cannot write into another character.
    stated = "deg/s" if re.fullmatch(r"[?¡\ufffd]/s", bracket) else _unit(normalize_name(bracket))
    if len(name) > 80:
        return "", stated, 0
    for role, pattern, rank, kind in PATTERNS:
        suffix = f"(?:in)?(?P<unit>{ANY_UNIT})?" if kind else "(?P<unit>)"
        if found := re.fullmatch(f"(?:{pattern}){suffix}", normalize_name(stem)):
            unit = stated or _unit(found["unit"] or "")
            is_temperature = normalize_name(stem) == "t" and bracket and not stated
            if not is_temperature and (not unit or unit in UNITS_OF.get(kind, {unit})):
                return role, unit, rank
    return "", stated, 0


def _resolve_bare_axes(found: dict[str, list[Column]], file_name: str) -> None:
    """Columns called just x, y and z: their unit, a fourth one or the file's name says what."""
    axes = [found.get(f"bare_{axis}", []) for axis in "xyzw"]
    if not all(axes[:3]):
        return
    if axes[3]:
        for role, columns in zip(ROLE_GROUPS["quaternion"], axes, strict=True):
            found.setdefault(role, columns)
        return
    for axis, columns in zip("xyz", axes, strict=False):
        for column in columns:
            for kind, word in (("gyro", "gyr"), ("acc", "acc")):
                is_named = not column.unit and word in file_name.casefold()
                if column.unit in UNITS_OF[kind] or is_named:
                    found.setdefault(f"{kind}_{axis}", []).append(column)
                    break
