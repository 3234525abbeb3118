"""Mobility aids."""

from lookwalk.tasks.aids.cane_and_walker import CANE_HEIGHTS, cane, walker
from lookwalk.tasks.aids.wheelchair import HALF_TRACK_M, WHEEL_RADIUS_M, roll

__all__ = ["CANE_HEIGHTS", "HALF_TRACK_M", "WHEEL_RADIUS_M", "cane", "roll", "walker"]
