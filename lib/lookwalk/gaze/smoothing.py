"""Two ways to approach a goal. Each is a closed form, so no step is too long for it."""

import math

from lookwalk._core.algebra import Quaternion, normalized_sum, quaternion_dot
from lookwalk._core.compiled import kernel


@kernel
def spring(
    x: float, speed: float, first: float, last: float, step_s: float, time_s: float, keeps_up: float
) -> tuple[float, float]:
    """Critically damped, with a goal that moves evenly from `first` to `last`.

    It follows a goal that is no faster than `keeps_up` with no lag.
    """
    if step_s <= 0:
        return x, speed
    drift = (last - first) / step_s
    lag = 2 * time_s * (drift - min(max(drift, -keeps_up), keeps_up))
    error = x - first + lag
    growth, decay = speed - drift + error / time_s, math.exp(-step_s / time_s)
    left = (error + growth * step_s) * decay
    return last - lag + left, drift + growth * decay - left / time_s


@kernel
def slerp(start: Quaternion, goal: Quaternion, angle: float) -> Quaternion:
    """Turn by at most this angle. Signs are kept, so a head never goes round by the back."""
    whole = math.acos(min(max(quaternion_dot(start, goal), -1.0), 1.0))
    if whole <= angle / 2:
        return goal
    return normalized_sum(start, math.sin(whole - angle / 2), goal, math.sin(angle / 2))


@kernel
def approach(x: float, goal: float, most: float) -> float:
    return x + min(max(goal - x, -most), most)


@kernel
def glide(share: float) -> float:
    """From 0 to 1 with the least jerk."""
    x = min(max(share, 0.0), 1.0)
    return x * x * x * (10 - 15 * x + 6 * x * x)
