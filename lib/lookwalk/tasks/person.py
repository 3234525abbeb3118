"""Who carries out a scenario."""

from dataclasses import dataclass

import xarray as xr

from lookwalk.body import build_skeleton
from lookwalk.body.anatomy import SIDES
from lookwalk.body.skeleton import MASS_RANGE_KG, SEXES
from lookwalk.errors import require_choice, require_range
from lookwalk.place import Clearance

NATURAL_HEIGHTS_S = 0.71  # Bovi 2011, adults
WALKER_HALF_WIDTH_M, WALKER_CLIMB_M = 0.31, 0.03


@dataclass(frozen=True, kw_only=True)
class Person:
    """A speed of 0 is the natural one for the height.

    With `stairs` set to one_at_a_time, the `strong_side` leads up and follows down. A `walker`
    is a wheeled frame that takes `walker_share` of the body's weight through the hands.
    """

    mass_kg: float = 75.0
    height_m: float = 1.75
    sex: str = ""
    speed_m_s: float = 0.0
    stairs: str = "step_over_step"
    strong_side: str = "right"
    aid: str = ""
    walker_share: float = 0.25

    def __post_init__(self) -> None:
        require_range("mass_kg", self.mass_kg, *MASS_RANGE_KG)
        require_range("height_m", self.height_m, 1.2, 2.2)
        require_choice("sex", self.sex, SEXES)
        if self.speed_m_s:
            require_range("speed_m_s", self.speed_m_s, 0.2, round(1.1 * self.height_m, 2))
        require_choice("stairs", self.stairs, ("step_over_step", "one_at_a_time"))
        require_choice("strong_side", self.strong_side, SIDES)
        require_choice("aid", self.aid, ("", "walker"))
        require_range("walker_share", self.walker_share, 0, 0.5)

    @property
    def pace(self) -> float:
        """The speed, as a multiple of the natural one."""
        if not self.speed_m_s:
            return 0.5 if self.aid else 1.0
        return self.speed_m_s / self.height_m / NATURAL_HEIGHTS_S

    def skeleton(self) -> xr.Dataset:
        return build_skeleton(mass_kg=self.mass_kg, height_m=self.height_m, sex=self.sex)

    def clearance(self) -> Clearance:
        if self.aid:
            return Clearance(
                radius_m=WALKER_HALF_WIDTH_M,
                headroom_m=self.height_m,
                climb_m=WALKER_CLIMB_M,
                slope_deg=10,
            )
        return Clearance(
            radius_m=0.13 * self.height_m, headroom_m=self.height_m, climb_m=0.155 * self.height_m
        )
