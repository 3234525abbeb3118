"""Who carries out a scenario."""

from dataclasses import dataclass, field

import xarray as xr

from lookwalk.body import MASS_RANGE_KG, SEXES, SIDES, build_skeleton
from lookwalk.errors import require_choice, require_range
from lookwalk.place.navigation import Clearance
from lookwalk.tasks.people.capacity import Capacity

NATURAL_SPEED_HEIGHTS_S = 0.71  # Bovi 2011, adults
SEAT_HEIGHT_M = 0.5  # the height of the hips in a wheelchair
# The width, the highest step and the steepest slope of each aid that has wheels.
WHEELS = {"walker": (0.62, 0.03, 7.2), "wheelchair": (0.7, 0.025, 7.2)}
RANGES = {
    **{"walker_share": (0, 0.5), "cane_share": (0, 0.4), "rolling_resistance": (0, 0.2)},
    **{"chair_kg": (0, 100), "width_m": (0.2, 1.5), "step_m": (0.001, 0.45)},
    **{"slope_deg": (0.1, 45), "turning_m": (0.2, 2.0)},
}


@dataclass(frozen=True, kw_only=True)
class Person:
    """A speed, width, step or slope of 0 is the usual one for the height and the aid.

    With `stairs` set to one_at_a_time, the `strong_side` leads up and follows down. A `walker`
    is a wheeled frame that takes `walker_share` of the body's weight through the hands. A `cane`
    takes `cane_share` of it while the other, weak leg stands. A `wheelchair` is pushed by hand.
    """

    name: str = "person"
    mass_kg: float = 75.0
    height_m: float = 1.75
    sex: str = ""
    speed_m_s: float = 0.0
    stairs: str = "step_over_step"
    strong_side: str = "right"
    aid: str = ""
    walker_share: float = 0.25
    cane_share: float = 0.15
    chair_kg: float = 14.0
    rolling_resistance: float = 0.012
    width_m: float = 0.0
    step_m: float = 0.0
    slope_deg: float = 0.0
    turning_m: float = 0.0  # the circle that it takes to turn about; 0 is none
    needs_handrail: bool = False
    capacity: Capacity = field(default_factory=Capacity)

    def __post_init__(self) -> None:
        require_range("mass_kg", self.mass_kg, *MASS_RANGE_KG)
        require_range("height_m", self.height_m, 1.2, 2.2)
        require_choice("sex", self.sex, SEXES)
        require_choice("stairs", self.stairs, ("step_over_step", "one_at_a_time"))
        require_choice("strong_side", self.strong_side, SIDES)
        require_choice("aid", self.aid, ("", "walker", "cane", "wheelchair"))
        fastest = round(1.1 * self.height_m, 2)
        for name, (low, high) in (RANGES | {"speed_m_s": (0.2, fastest)}).items():
            if getattr(self, name):
                require_range(name, getattr(self, name), low, high)

    @property
    def is_seated(self) -> bool:
        return self.aid == "wheelchair"

    @property
    def pace(self) -> float:
        """The speed, as a multiple of the natural one."""
        if not self.speed_m_s:
            return 0.5 if self.aid else 1.0
        return self.speed_m_s / self.height_m / NATURAL_SPEED_HEIGHTS_S

    def skeleton(self) -> xr.Dataset:
        return build_skeleton(mass_kg=self.mass_kg, height_m=self.height_m, sex=self.sex)

    def clearance(self) -> Clearance:
        usual = WHEELS.get(self.aid, (0.26 * self.height_m, 0.155 * self.height_m, 20.0))
        return Clearance(
            radius_m=(self.width_m or usual[0]) / 2,
            headroom_m=SEAT_HEIGHT_M + 0.49 * self.height_m if self.is_seated else self.height_m,
            climb_m=self.step_m or usual[1],
            slope_deg=self.slope_deg or usual[2],
            wheeled=self.aid in WHEELS,
        )
