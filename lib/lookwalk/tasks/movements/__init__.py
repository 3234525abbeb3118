"""Movements of a body that takes no step."""

from lookwalk.tasks.movements.approach import bumps_head, least_stoop, standing_places
from lookwalk.tasks.movements.arms import (
    DOOR_BY_HAND_RAD,
    DOOR_OPEN_RAD,
    DOOR_S,
    grab,
    hang,
    let_door_swing,
    move_door,
    press,
    reach,
    swing_arms,
)
from lookwalk.tasks.movements.sitting import BEHIND_M, seated
from lookwalk.tasks.movements.standing import blend, reset, ride, stoop, stooped, zero

__all__ = [
    "BEHIND_M",
    "DOOR_BY_HAND_RAD",
    "DOOR_OPEN_RAD",
    "DOOR_S",
    "blend",
    "bumps_head",
    "grab",
    "hang",
    "least_stoop",
    "let_door_swing",
    "move_door",
    "press",
    "reach",
    "reset",
    "ride",
    "seated",
    "standing_places",
    "stoop",
    "stooped",
    "swing_arms",
    "zero",
]
