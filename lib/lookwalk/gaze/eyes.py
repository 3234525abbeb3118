"""Turn two eyes to one point, within their range. Everything here is in the head's frame."""

import math
from typing import Any

from lookwalk._core import algebra as a
from lookwalk._core.algebra import Vector
from lookwalk._core.compiled import kernel
from lookwalk.gaze.limits import KNEE, radius, soften
from lookwalk.gaze.rig import EYE_SEPARATION_M

SHARED_FOCUS, PER_EYE, UNCLAMPED = range(3)


@kernel
def nearest_focus(half_gap: Vector, settings: Any) -> float:
    """Never so near that looking straight ahead takes the eyes to their limit."""
    half, narrowest = a.length(half_gap), min(settings.eye_in_rad, settings.eye_out_rad)
    narrowest = min(narrowest, settings.eye_up_rad, settings.eye_down_rad)
    aslant = math.sqrt(half_gap[0] ** 2 + half_gap[2] ** 2)
    least = max(half / math.tan(KNEE * settings.eye_in_rad), 2 * aslant / math.sin(narrowest))
    return max(settings.nearest_focus_m * 2 * half / EYE_SEPARATION_M, least + aslant)


@kernel
def eye_radius(line: Vector, outward: float, settings: Any) -> float:
    """`outward` is +1 for the left eye and -1 for the right."""
    yaw, pitch = a.to_yaw_pitch(line)
    side = settings.eye_out_rad if yaw * outward > 0 else settings.eye_in_rad
    return radius(yaw, pitch, side, settings.eye_up_rad, settings.eye_down_rad)


@kernel
def _worse_eye(focus: Vector, half_gap: Vector, settings: Any) -> float:
    left, right = a.subtract(focus, half_gap), a.add_scaled(focus, half_gap, 1.0)
    return max(eye_radius(left, 1.0, settings), eye_radius(right, -1.0, settings))


@kernel
def _is_central(line: Vector, settings: Any) -> bool:
    """A cheap test that an eye is inside the knee: no angle is larger than its tangent."""
    side = min(settings.eye_in_rad, settings.eye_out_rad)
    return (
        radius(line[1], line[2], side, settings.eye_up_rad, settings.eye_down_rad) < KNEE * line[0]
    )


@kernel
def share_focus(focus: Vector, half_gap: Vector, nearest: float, settings: Any) -> Vector:
    """Move the point out to the nearest focus, and towards straight ahead until both reach it."""
    distance = max(a.length(focus), nearest)
    focus = a.scaled(a.unit(focus), distance)
    left, right = a.subtract(focus, half_gap), a.add_scaled(focus, half_gap, 1.0)
    if _is_central(left, settings) and _is_central(right, settings):
        return focus
    outer = _worse_eye(focus, half_gap, settings)
    wanted = soften(outer, settings.eye_limit)
    if wanted == outer:
        return focus
    (yaw, pitch), low, high = a.to_yaw_pitch(focus), 0.0, 1.0
    inner = _worse_eye((distance, 0.0, 0.0), half_gap, settings)
    # False position, on the share of both angles that is kept, aiming a hair inside the range.
    inner, outer, moved = inner - wanted + 1e-7, outer - wanted + 1e-7, 0
    for _ in range(40):
        share = (low * outer - high * inner) / (outer - inner)
        focus = a.scaled(a.from_yaw_pitch(share * yaw, share * pitch), distance)
        miss = _worse_eye(focus, half_gap, settings) - wanted + 1e-7
        if abs(miss) < 1e-7:
            return focus
        if miss > 0:
            high, outer, inner, moved = share, miss, inner / (2 if moved > 0 else 1), 1
        else:
            low, inner, outer, moved = share, miss, outer / (2 if moved < 0 else 1), -1
    return a.scaled(a.from_yaw_pitch(low * yaw, low * pitch), distance)


@kernel
def _clamp_one(line: Vector, outward: float, settings: Any) -> Vector:
    size, (yaw, pitch) = max(eye_radius(line, outward, settings), KNEE), a.to_yaw_pitch(line)
    share = soften(size, settings.eye_limit) / size
    return a.from_yaw_pitch(share * yaw, share * pitch)


@kernel
def turn_eyes(out: Any, focus: Vector, half_gap: Vector, nearest: float, settings: Any) -> None:
    """Each takes the shortest arc from straight ahead, which is Listing's law."""
    if settings.binocular == SHARED_FOCUS:
        focus = share_focus(focus, half_gap, nearest, settings)
    for eye in range(2):
        line = a.unit(a.add_scaled(focus, half_gap, 2.0 * eye - 1))
        if settings.binocular == PER_EYE:
            line = _clamp_one(line, 1 - 2.0 * eye, settings)
        a.store(out[eye], a.shortest_arc(a.FORWARD, line))
