"""Walking."""

from lookwalk.tasks.gait.footprints import StandingPlace, heading_axes, stand, turn_between
from lookwalk.tasks.gait.footsteps import plan_footsteps
from lookwalk.tasks.gait.walking import WALKER_AHEAD_HEIGHTS, full_step, walker_load

__all__ = [
    "WALKER_AHEAD_HEIGHTS",
    "StandingPlace",
    "full_step",
    "heading_axes",
    "plan_footsteps",
    "stand",
    "turn_between",
    "walker_load",
]
