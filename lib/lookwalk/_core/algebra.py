"""Vectors and scalar-last quaternions as tuples, which compiled code keeps in registers."""

import math
from typing import Any

from lookwalk._core.compiled import kernel

Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]
FORWARD, LEFT, UP = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)
TINY = 1e-12


@kernel
def vector(row: Any) -> Vector:
    return row[0], row[1], row[2]


@kernel
def quaternion(row: Any) -> Quaternion:
    return row[0], row[1], row[2], row[3]


@kernel
def store(row: Any, values: Any) -> None:
    for at in range(len(values)):
        row[at] = values[at]


@kernel
def add_scaled(a: Vector, b: Vector, times: float) -> Vector:
    return a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]


@kernel
def subtract(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@kernel
def scaled(a: Vector, times: float) -> Vector:
    return times * a[0], times * a[1], times * a[2]


@kernel
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@kernel
def length(a: Vector) -> float:
    return math.sqrt(dot(a, a))


@kernel
def unit(a: Vector) -> Vector:
    """A vector of no length points ahead."""
    size = length(a)
    return scaled(a, 1 / size) if size > TINY else FORWARD


@kernel
def to_yaw_pitch(a: Vector) -> tuple[float, float]:
    """Yaw to the left, and pitch up."""
    return math.atan2(a[1], a[0]), math.atan2(a[2], math.sqrt(a[0] * a[0] + a[1] * a[1]))


@kernel
def from_yaw_pitch(yaw: float, pitch: float) -> Vector:
    level = math.cos(pitch)
    return level * math.cos(yaw), level * math.sin(yaw), math.sin(pitch)


@kernel
def multiply(a: Quaternion, b: Quaternion) -> Quaternion:
    return (
        a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
        a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
        a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3],
        a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
    )


@kernel
def invert(q: Quaternion) -> Quaternion:
    return -q[0], -q[1], -q[2], q[3]


@kernel
def rotate(q: Quaternion, a: Vector) -> Vector:
    axis = q[0], q[1], q[2]
    twice = scaled(cross(axis, a), 2.0)
    return add_scaled(add_scaled(a, twice, q[3]), cross(axis, twice), 1.0)


@kernel
def quaternion_dot(a: Quaternion, b: Quaternion) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]


@kernel
def normalized(q: Quaternion) -> Quaternion:
    k = 1 / math.sqrt(quaternion_dot(q, q))
    return k * q[0], k * q[1], k * q[2], k * q[3]


@kernel
def normalized_sum(a: Quaternion, of_a: float, b: Quaternion, of_b: float) -> Quaternion:
    x, y = of_a * a[0] + of_b * b[0], of_a * a[1] + of_b * b[1]
    return normalized((x, y, of_a * a[2] + of_b * b[2], of_a * a[3] + of_b * b[3]))


@kernel
def from_axis_angle(axis: Vector, angle: float) -> Quaternion:
    sine = math.sin(angle / 2)
    return sine * axis[0], sine * axis[1], sine * axis[2], math.cos(angle / 2)


@kernel
def shortest_arc(a: Vector, b: Vector) -> Quaternion:
    """The least rotation from one unit vector to another."""
    axis, real = cross(a, b), 1 + dot(a, b)
    if real < TINY:
        axis = cross(a, LEFT if abs(a[1]) < 0.9 else UP)
    return normalized((axis[0], axis[1], axis[2], real))


@kernel
def to_axis_angle(q: Quaternion) -> tuple[Vector, float]:
    """The shorter way round."""
    axis = scaled((q[0], q[1], q[2]), math.copysign(1.0, q[3]))
    return unit(axis), 2 * math.atan2(length(axis), abs(q[3]))
