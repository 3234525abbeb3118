"""One device's rows of an export: their numbers by role, and which of them the tracker trusts."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lookwalk._io.tables import Table, parse_numbers
from lookwalk.errors import InputError, listing
from lookwalk.head.io.column_roles import Column, ColumnsByRole
from lookwalk.head.io.hints import GYROSCOPE_ROLES, QUATERNION_ROLES
from lookwalk.head.io.trackers import Tracker, recognise_tracker

SCALED_UNIT = re.compile(
    r"[\W_](?:(?:m|c|milli|centi)(?:deg|rad|dps|°)|lsb|counts|(?:0[.,]0*1|1/10+) ?(?:deg|rad|°))",
    re.IGNORECASE,
)
QUATERNION_NORM_TOLERANCE = 0.1
LOST_WORDS = ["false", "no", "n", "f", "invalid", "lost", "low", "none", "falsch", "faux"]
MIN_CONFIDENCE = 0.5
# A confidence that goes above this is a percentage. Below, it is a share or a level such as 0-3.
MAX_CONFIDENCE_LEVEL = 10


@dataclass(frozen=True)
class DeviceRows:
    """The rows that one device wrote.

    Attributes
    ----------
    table
        The export.
    columns
        The roles of its columns.
    rows
        The positions of the device's rows in the table.
    """

    table: Table
    columns: ColumnsByRole
    rows: np.ndarray

    @cached_property
    def tracker(self) -> Tracker:
        """What wrote the export."""
        return recognise_tracker(self.table.layout.names)

    @cached_property
    def quaternions(self) -> np.ndarray:
        """Scalar last, of shape (rows, 4); NaN where absent, unreadable or not of unit length."""
        quaternions = np.column_stack([self.optional(role) for role in QUATERNION_ROLES])
        is_unit = np.abs(np.linalg.norm(quaternions, axis=1) - 1) < QUATERNION_NORM_TOLERANCE
        return np.where(is_unit[:, None], quaternions, np.nan)

    def column(self, role: str) -> Column:
        """Choose the column for a role.

        Parameters
        ----------
        role
            One that the export has.

        Returns
        -------
        Column
            The best candidate.

        Raises
        ------
        InputError
            If another is as good, or it is in a scaled unit.
        """
        best = self.columns[role][0]
        equals = [column for column in self.columns[role] if column.rank == best.rank]
        if len(equals) > 1:
            raise InputError(
                f"{self.table.layout.path}: several columns could be {role}: "
                f"{listing(repr(column.name) for column in equals)}. "
                f"Choose with imu_columns, as in {role}:{best.name}."
            )
        if role in ("yaw", *GYROSCOPE_ROLES) and SCALED_UNIT.search(best.name):
            raise InputError(
                f"{self.table.layout.path}: column {best.name!r} is in a scaled or raw unit. "
                "Convert it to degrees or radians, and name that unit in its header."
            )
        return best

    def numbers(self, *roles: str) -> np.ndarray:
        """Read the columns that a result depends on.

        Parameters
        ----------
        *roles
            Roles that the export has.

        Returns
        -------
        numpy.ndarray
            In the file's units; shape (rows, roles).
        """
        indices = [self.column(role).index for role in roles]
        return np.column_stack([self.table.numbers(index)[self.rows] for index in indices])

    def optional(self, role: str) -> np.ndarray:
        """Read a column that the result can do without.

        Parameters
        ----------
        role
            Any role.

        Returns
        -------
        numpy.ndarray
            In the file's unit, of shape (rows,); all NaN if it is absent or unreadable.
        """
        try:
            return self.table.numbers(self.columns[role][0].index)[self.rows]
        except (KeyError, InputError):
            return np.full(len(self.rows), np.nan)

    def tracked(self) -> tuple["DeviceRows", list[str]]:
        """Leave out the rows in which a validity or confidence column says that tracking was lost.

        Returns
        -------
        rows : DeviceRows
            The rest.
        notes : list of str
            How many rows each such column marks.

        Raises
        ------
        InputError
            If a column marks them all.
        """
        is_lost = np.zeros(len(self.rows), dtype=bool)
        notes = []
        for role in ("valid", "confidence"):
            for column in self.columns.get(role, [])[:1]:
                cells = self.table.text[column.index][self.rows]
                is_marked = _marks_lost(cells, is_confidence=role == "confidence")
                is_lost |= is_marked
                if is_lost.all():
                    raise InputError(
                        f"{self.table.layout.path}: column {column.name!r} marks every row as "
                        "not tracked. If it means something else, rename it."
                    )
                if is_marked.any():
                    notes.append(f"{column.name!r} marks {is_marked.sum()} rows as not tracked")
        return replace(self, rows=self.rows[~is_lost]), notes


def _marks_lost(cells: np.ndarray, *, is_confidence: bool) -> np.ndarray:
    """Which cells of a validity or confidence column say no. A blank one says nothing."""
    values = parse_numbers(cells, "")
    is_refusal = np.array([cell.casefold() in LOST_WORDS for cell in cells.tolist()], dtype=bool)
    if not is_confidence:
        return is_refusal | (values <= 0)
    full_scale = 100 if (values > MAX_CONFIDENCE_LEVEL).any() else 1
    return is_refusal | (values < MIN_CONFIDENCE * full_scale)
