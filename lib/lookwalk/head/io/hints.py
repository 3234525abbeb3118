"""What a user can say about files that are ambiguous by themselves."""

from collections.abc import Sequence
from dataclasses import dataclass

from lookwalk.errors import InputError, require_choice, require_range

SECONDS_PER = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9, "min": 60.0, "day": 86400.0}
ROLE_GROUPS = {
    "quaternion": ("qx", "qy", "qz", "qw"),
    "gyroscope": ("gyro_x", "gyro_y", "gyro_z"),
    "accelerometer": ("acc_x", "acc_y", "acc_z"),
}
SIGNAL_ROLES = ("yaw", "pitch", "roll", *(role for group in ROLE_GROUPS.values() for role in group))
ROLES = ("time", "date", "counter", "device", *SIGNAL_ROLES)


@dataclass(frozen=True, kw_only=True)
class Hints:
    """Answers for ambiguous files. A unit or rate that a file shows is never overridden."""

    device: str = ""
    imu_columns: Sequence[str] = ()
    imu_time_unit: str = ""
    imu_rate_hz: float = 0.0
    imu_angle_unit: str = ""
    imu_gyro_unit: str = ""
    imu_yaw_positive: str = ""

    def __post_init__(self) -> None:
        require_choice("imu_time_unit", self.imu_time_unit, ["", *SECONDS_PER])
        require_range("imu_rate_hz", self.imu_rate_hz, 0, 10_000)
        require_choice("imu_angle_unit", self.imu_angle_unit, ["", "deg", "rad"])
        require_choice("imu_gyro_unit", self.imu_gyro_unit, ["", "deg/s", "rad/s"])
        require_choice("imu_yaw_positive", self.imu_yaw_positive, ["", "left", "right"])
        self.named_columns()

    def named_columns(self) -> dict[str, str]:
        """The column that the user names for each role."""
        columns = {}
        for entry in self.imu_columns:
            role, _, name = (part.strip() for part in entry.partition(":"))
            if not name:
                raise InputError(
                    f"imu_columns takes role:column, as in yaw:Heading, not {entry!r}."
                )
            require_choice("A role in imu_columns", role, ROLES)
            columns[role] = name
        return columns
