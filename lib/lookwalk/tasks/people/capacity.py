"""What a person's joints can bear, and how far they bend."""

from collections.abc import Iterator
from dataclasses import dataclass, fields

import numpy as np
import xarray as xr

from lookwalk.body import JOINT_ANGLES, SIDES
from lookwalk.errors import InputError, require_choice, require_range

# The least and the most flexion, abduction and external rotation of a healthy adult, in degrees.
# These are our round figures. The ankle's and the ball's are those of a foot that bears weight.
RANGES_DEG = {
    "hip": ((-35, 125), (-30, 45), (-45, 60)),
    "knee": ((0, 145), (0, 0), (0, 0)),
    "ankle": ((-55, 45), (-35, 35), (-30, 30)),
    "ball": ((-80, 30), (0, 0), (0, 0)),
    "shoulder": ((-60, 180), (-50, 90), (-90, 90)),
    "elbow": ((0, 150), (0, 0), (0, 0)),
}
AGE_GROUPS = ("18-25", "55-65", "over65")
Range = tuple[float, float]


@dataclass(frozen=True, kw_only=True)
class Capacity:
    """The defaults are those of the persona `adult`, whose file gives their sources.

    Those of knee and hip are isometric, at the best angle: moving uses up to `overload` times that.
    The leg that is not on the strong side has `weak_leg` times the strength.
    """

    age_group: str = "18-25"  # sets how the strength of knee and hip falls off with their angle
    knee_nm_per_kg: float = 2.76
    hip_nm_per_kg: float = 2.93
    ankle_nm_per_kg: float = 3.0
    shoulder_nm_per_kg: float = 0.7
    elbow_nm_per_kg: float = 0.6
    overload: float = 1.2
    weak_leg: float = 1.0
    knee_contact_bw: float = 10.0
    push_n: float = 200.0
    rim_n: float = 200.0
    reach_m: Range = (0.0, 2.1)
    hip_range_deg: Range = RANGES_DEG["hip"][0]
    knee_range_deg: Range = RANGES_DEG["knee"][0]
    ankle_range_deg: Range = RANGES_DEG["ankle"][0]
    shoulder_range_deg: Range = RANGES_DEG["shoulder"][0]

    def __post_init__(self) -> None:
        require_choice("age_group", self.age_group, AGE_GROUPS)
        for name in (each.name for each in fields(self)[1:]):
            if not isinstance(value := getattr(self, name), tuple | list):
                require_range(name, value, 0, exclusive=True)
            elif len(value) != 2 or not (np.isfinite(value).all() and value[0] < value[1]):
                raise InputError(f"{name} is the least and then the most, not {list(value)}.")
            else:
                object.__setattr__(self, name, tuple(value))  # a person is a key of caches


def joint_ranges(
    angles: xr.Dataset, capacity: Capacity
) -> Iterator[tuple[str, str, np.ndarray, Range]]:
    """Each joint's name, one of its angles by name and by time, and that angle's range."""
    joints = angles["joint"].to_numpy().tolist()
    for side in SIDES:
        for joint, (usual, *others) in RANGES_DEG.items():
            ranges = getattr(capacity, f"{joint}_range_deg", usual), *others
            for name, limits in zip((JOINT_ANGLES[1], *JOINT_ANGLES[::2]), ranges, strict=True):
                values = angles[name].to_numpy()[:, joints.index(f"{side}_{joint}")]
                # An arm that passes overhead has not jumped behind the back.
                values = np.where(values < np.mean(limits) - 180, values + 360, values)
                yield f"{side}_{joint}", name.replace("_", " "), values, limits


def first_rom_violation(angles: xr.Dataset, capacity: Capacity) -> tuple[float, str] | None:
    """When and how a joint first leaves its range, if one does."""
    found = []
    for joint, name, values, (low, high) in joint_ranges(angles, capacity):
        if (excess := np.maximum(low - values, values - high)).max() > 0.01:
            text = (
                f"the {joint.replace('_', ' ')} would need {values[excess.argmax()]:.0f}° of "
                f"{name}, outside its range of {low:g}° to {high:g}°"
            )
            found.append((float(angles["time"][excess.argmax()]), text))
    return min(found, default=None)
