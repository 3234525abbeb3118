"""An elliptical cone with separate up and down, whose edge is hard or soft."""

import math
from typing import Any

from lookwalk._core.compiled import kernel

HARD, HERMITE, TANH = range(3)
# A soft limit leaves angles alone up to this share of the range.
KNEE = 0.8


@kernel
def radius(yaw: float, pitch: float, side: float, up: float, down: float) -> float:
    """It is 1 on the cone."""
    across, upward = yaw / side, pitch / (up if pitch > 0 else down)
    return math.sqrt(across * across + upward * upward)


@kernel
def soften(share: float, kind: float) -> float:
    """A share of the range, brought to at most 1."""
    if kind == HARD or share <= KNEE:
        return min(share, 1.0)
    beyond = (share - KNEE) / (1 - KNEE)
    if kind == TANH:
        return KNEE + (1 - KNEE) * math.tanh(beyond)
    # The cubic that leaves the knee with slope 1, and meets the limit with no slope or curvature.
    return 1 - (1 - KNEE) * max(1 - beyond / 3, 0.0) ** 3


@kernel
def neck_radius(yaw: float, pitch: float, settings: Any) -> float:
    return radius(yaw, pitch, settings.neck_yaw_rad, settings.neck_up_rad, settings.neck_down_rad)


@kernel
def torso_turn(yaw: float, settings: Any) -> float:
    """The torso's part of a turn of the head."""
    most, beyond = settings.torso_yaw_rad, abs(yaw) - settings.torso_onset_rad
    if most <= 0 or beyond <= 0:
        return 0.0
    return math.copysign(most * soften(beyond / most, settings.neck_limit), yaw)


@kernel
def limit_neck(
    yaw: float, pitch: float, weight: float, posed: float, settings: Any
) -> tuple[float, float]:
    """With no weight, a pose of radius `posed` passes unchanged, even if it is beyond the cone."""
    size = neck_radius(yaw, pitch, settings)
    if size <= KNEE:
        return yaw, pitch
    allowed = weight * soften(size, settings.neck_limit) + (1 - weight) * min(size, max(posed, 1.0))
    return yaw * allowed / size, pitch * allowed / size
