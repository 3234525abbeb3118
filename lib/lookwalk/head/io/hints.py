"""What a user can say about files that are ambiguous by themselves."""

from collections.abc import Sequence
from dataclasses import dataclass

from lookwalk.errors import InputError, require_choice, require_range, warn
from lookwalk.head.io.frames import FRAMES

SECONDS_PER = {
    "s": 1.0,
    "ms": 1e-3,
    "us": 1e-6,
    "100ns": 1e-7,
    "ns": 1e-9,
    "min": 60.0,
    "h": 3600.0,
    "day": 86400.0,
}
YAW_SIGNS = {"left": 1, "right": -1}
MAX_RATE_HZ = 10_000

# A role is what a column holds. These are the names that `imu_columns` takes.
EULER_ROLES = ("yaw", "pitch", "roll")
QUATERNION_ROLES = ("qx", "qy", "qz", "qw")
GYROSCOPE_ROLES = ("gyro_x", "gyro_y", "gyro_z")
ACCELEROMETER_ROLES = ("acc_x", "acc_y", "acc_z")
SIGNAL_ROLES = (*EULER_ROLES, *QUATERNION_ROLES, *GYROSCOPE_ROLES, *ACCELEROMETER_ROLES)
ROLES = ("time", "date", "counter", "device", "valid", "confidence", *SIGNAL_ROLES)


@dataclass(frozen=True, kw_only=True)
class Hints:
    """Answers for ambiguous exports. A unit, rate or frame that a file states is never overridden.

    Attributes
    ----------
    device
        The name of the device on the head, or a part of it, for files that hold several.
    imu_columns
        Entries of ``role:column``, such as ``yaw:Heading``, for names that are not recognised.
        A number, as in ``yaw:2``, counts the columns from 1, and needs no header.
    imu_time_unit
        The unit of a time column that states none: s, ms, us, 100ns, ns, min, h or day.
    imu_rate_hz
        The sampling rate of files with no usable time column; 0 if unknown.
    imu_angle_unit
        The unit of angle columns that state none: deg or rad.
    imu_gyro_unit
        The unit of gyroscope columns that state none: deg/s or rad/s.
    imu_yaw_positive
        The way that the head turns when the file's yaw grows: left or right.
    imu_frame
        The coordinate frame of files that show none: enu, ned, openxr, unity or unreal.
    imu_sheet
        The name of the sheet to read, for workbooks with recordings in several.

    Examples
    --------
    >>> Hints(device="cap", imu_columns=["time:Clock", "yaw:Heading"]).named_columns()
    {'time': 'Clock', 'yaw': 'Heading'}
    """

    device: str = ""
    imu_columns: Sequence[str] = ()
    imu_time_unit: str = ""
    imu_rate_hz: float = 0.0
    imu_angle_unit: str = ""
    imu_gyro_unit: str = ""
    imu_yaw_positive: str = ""
    imu_frame: str = ""
    imu_sheet: str = ""

    def __post_init__(self) -> None:
        require_choice("imu_time_unit", self.imu_time_unit, ["", *SECONDS_PER])
        require_range("imu_rate_hz", self.imu_rate_hz, 0, MAX_RATE_HZ)
        require_choice("imu_angle_unit", self.imu_angle_unit, ["", "deg", "rad"])
        require_choice("imu_gyro_unit", self.imu_gyro_unit, ["", "deg/s", "rad/s"])
        require_choice("imu_yaw_positive", self.imu_yaw_positive, ["", *YAW_SIGNS])
        require_choice("imu_frame", self.imu_frame, ["", *FRAMES])
        self.named_columns()

    def warn_if_overruled(self, name: str, shown: object) -> None:
        """Tell the user if a file contradicts an answer, and is believed instead.

        Parameters
        ----------
        name
            The answer's field.
        shown
            What the file shows.
        """
        given = getattr(self, name)
        if given and given != shown:
            # With no file's name, so that a hundred such files give one warning.
            warn(f"{name} is {given}, but a file that itself shows {shown} is read so.")

    def named_columns(self) -> dict[str, str]:
        """Parse `imu_columns`.

        Returns
        -------
        dict
            The column name that the user gives for each role.

        Raises
        ------
        InputError
            If an entry is not ``role:column``, or its role is unknown.
        """
        columns: dict[str, str] = {}
        for entry in self.imu_columns:
            role, _, name = (part.strip() for part in entry.partition(":"))
            if not name:
                raise InputError(
                    f"imu_columns takes role:column, as in yaw:Heading, not {entry!r}."
                )
            require_choice("A role in imu_columns", role, ROLES)
            if columns.setdefault(role, name) != name:
                raise InputError(f"imu_columns gives {role} twice: {columns[role]!r} and {name!r}.")
        return columns
