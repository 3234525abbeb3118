"""Give the columns of a header their roles, and pick the head's rotation among several."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from lookwalk._io import normalize_name
from lookwalk.head.io.column_names import (
    ACCELEROMETER_UNITS,
    GYROSCOPE_UNITS,
    HEAD_WORDS,
    Rank,
    recognise,
    split_bracket,
)
from lookwalk.head.io.hints import (
    ACCELEROMETER_ROLES,
    EULER_ROLES,
    GYROSCOPE_ROLES,
    QUATERNION_ROLES,
    ROLES,
    SIGNAL_ROLES,
)

# Any header with a signal outscores any with only clocks.
SIGNAL_SCORE = 10
ROTATION_ROLES = (*EULER_ROLES, *QUATERNION_ROLES)
# Until the frame is known, angles that are named by their axis have the roles of Z up.
EULER_ROLE_OF_AXIS = {"z": "yaw", "y": "pitch", "x": "roll"}
NOT_THE_HEAD = re.compile("gaze|(?<!center)eye|hand|controller|wrist|foot|avatar|target|object")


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
    axis
        The axis that names a component of a rotation; otherwise empty.
    group
        What the components of one rotation have in common: their name without the axis.
    """

    index: int
    name: str
    unit: str
    rank: Rank
    axis: str = ""
    group: str = ""


# For each role that a file has, the columns that could fill it, best first.
ColumnsByRole = dict[str, list[Column]]


def find_columns(names: Sequence[str], named: dict[str, str], file_name: str) -> ColumnsByRole:
    """Assign roles to the columns of a header.

    Parameters
    ----------
    names
        The header.
    named
        The column name or number that the user gives for each role, which overrides the rules.
    file_name
        The file's name, which may say what columns called x, y and z hold.

    Returns
    -------
    dict
        The candidates for each role, best first. A sensor's axes appear together or not at all.
    """
    columns: ColumnsByRole = {}
    for index, name in enumerate(names):
        role, unit, rank, axis, group = recognise(name)
        for named_role, given_name in named.items():
            if _is_called(name, given_name) or given_name == str(index + 1):
                role = named_role
                rank = Rank.NAMED_BY_USER
        if role:
            columns.setdefault(role, []).append(Column(index, name, unit, rank, axis, group))
    _resolve_bare_axes(columns, file_name)
    _resolve_rotation_axes(columns)
    _keep_head_rotation(columns)
    _match_tilts_to_yaw(columns)
    for axis_roles in (QUATERNION_ROLES, GYROSCOPE_ROLES, ACCELEROMETER_ROLES):
        if not all(columns.get(role) for role in axis_roles):
            columns = {role: columns[role] for role in columns if role not in axis_roles}
    return {
        role: sorted(candidates, key=lambda column: column.rank)
        for role, candidates in columns.items()
        if candidates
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
    # A number would fit any row.
    by_name = {role: name for role, name in named.items() if not name.isdecimal()}
    columns = find_columns(names, by_name, file_name)
    ranks = {role: columns[role][0].rank for role in columns if role in ROLES}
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
    stem, _ = split_bracket(name)
    return normalize_name(given_name) in (normalize_name(name), normalize_name(stem))


def _resolve_rotation_axes(columns: ColumnsByRole) -> None:
    """Make "rotation x" and the like a quaternion if there is a w, and otherwise Euler angles."""
    with_w = {column.group for role in ("rotation_w", "qw") for column in columns.get(role, [])}
    # Beside raw signals, three such columns are as likely a rate or part of a quaternion.
    can_fuse = "gyro_x" in columns and "acc_x" in columns
    for axis in "wxyz":
        for column in columns.pop(f"rotation_{axis}", []):
            if column.group in with_w:
                columns.setdefault(f"q{axis}", []).append(column)
            elif not can_fuse:
                angle = replace(column, rank=Rank.LOOSE)
                columns.setdefault(EULER_ROLE_OF_AXIS[axis], []).append(angle)


def _keep_head_rotation(columns: ColumnsByRole) -> None:
    """Of a log's many rotations, keep the one that the user names, or else the head's."""
    rotations = [column for role in ROTATION_ROLES for column in columns.get(role, [])]
    named = [column for column in rotations if column.rank == Rank.NAMED_BY_USER]
    named_groups = {column.group for column in named if column.group}
    possible = [
        column for column in rotations if not NOT_THE_HEAD.search(normalize_name(column.name))
    ]
    of_head = [column for column in possible if re.search(HEAD_WORDS, normalize_name(column.name))]
    names_quaternion = any(
        column in named for column in columns.get("qw", []) + columns.get("qx", [])
    )
    if named_groups:
        kept = [column for column in rotations if column.group in named_groups]
    elif any(column.group for column in of_head):
        kept = of_head
    else:
        kept = possible
    for role in ROTATION_ROLES:
        is_passed_over = names_quaternion and role in EULER_ROLES
        columns[role] = [
            column
            for column in columns.get(role, [])
            if column in named or (column in kept and not is_passed_over)
        ]


def _match_tilts_to_yaw(columns: ColumnsByRole) -> None:
    """Keep the pitch and the roll that go with the best yaw: head_pitch for head_yaw."""
    if not columns["yaw"]:
        return
    yaw = min(columns["yaw"], key=lambda column: column.rank)
    angles = [column for role in EULER_ROLES for column in columns[role]]
    # A user who names the angle about y as the yaw has a frame with y up.
    tilt_axes = {"z": "yx", "y": "xz"}.get(yaw.axis, ("", ""))
    for role, axis in zip(("pitch", "roll"), tilt_axes, strict=True):
        named = [column for column in columns[role] if column.rank == Rank.NAMED_BY_USER]
        if axis:
            matches = [
                column for column in angles if (column.group, column.axis) == (yaw.group, axis)
            ]
        else:
            namesake = normalize_name(yaw.name).replace("yaw", role)
            matches = sorted(
                (column for column in columns[role] if not column.axis),
                key=lambda column: (normalize_name(column.name) != namesake, column.rank),
            )
        columns[role] = (named or matches)[:1]
    if yaw.axis == "y":
        columns["yaw"] = [yaw]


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
