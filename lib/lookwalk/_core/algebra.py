"""Vectors and scalar-last quaternions as tuples, which compiled code keeps in registers."""

import math
from typing import Any

from lookwalk._core.compiled import kernel

Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]
FORWARD = (1.0, 0.0, 0.0)
LEFT = (0.0, 1.0, 0.0)
UP = (0.0, 0.0, 1.0)
TINY = 1e-12  # a length below this has no direction


@kernel
def vector(row: Any) -> Vector:
    """Load a vector from an array.

    Parameters
    ----------
    row
        At least three numbers.

    Returns
    -------
    Vector
        The first three.
    """
    return row[0], row[1], row[2]


@kernel
def quaternion(row: Any) -> Quaternion:
    """Load a quaternion from an array.

    Parameters
    ----------
    row
        At least four numbers.

    Returns
    -------
    Quaternion
        The first four.
    """
    return row[0], row[1], row[2], row[3]


@kernel
def store(row: Any, values: Any) -> None:
    """Write a vector or a quaternion into an array.

    Parameters
    ----------
    row
        The array, which is changed in place.
    values
        The tuple.
    """
    for index in range(len(values)):
        row[index] = values[index]


@kernel
def add_scaled(a: Vector, b: Vector, times: float) -> Vector:
    """Add a multiple of one vector to another.

    Parameters
    ----------
    a, b
        The vectors.
    times
        The multiple of `b`.

    Returns
    -------
    Vector
        ``a + times * b``.
    """
    return a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]


@kernel
def subtract(a: Vector, b: Vector) -> Vector:
    """Subtract one vector from another.

    Parameters
    ----------
    a, b
        The vectors.

    Returns
    -------
    Vector
        ``a - b``.
    """
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@kernel
def scaled(a: Vector, times: float) -> Vector:
    """Scale a vector.

    Parameters
    ----------
    a
        The vector.
    times
        The factor.

    Returns
    -------
    Vector
        ``times * a``.
    """
    return times * a[0], times * a[1], times * a[2]


@kernel
def dot(a: Vector, b: Vector) -> float:
    """Take a dot product.

    Parameters
    ----------
    a, b
        The vectors.

    Returns
    -------
    float
        Their dot product.
    """
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel
def cross(a: Vector, b: Vector) -> Vector:
    """Take a cross product.

    Parameters
    ----------
    a, b
        The vectors.

    Returns
    -------
    Vector
        Their right-handed cross product.
    """
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@kernel
def length(a: Vector) -> float:
    """Measure a vector.

    Parameters
    ----------
    a
        The vector.

    Returns
    -------
    float
        Its Euclidean norm.
    """
    return math.sqrt(dot(a, a))


@kernel
def unit(a: Vector) -> Vector:
    """Scale a vector to length one.

    Parameters
    ----------
    a
        The vector.

    Returns
    -------
    Vector
        Its direction, or `FORWARD` if it has no length.
    """
    size = length(a)
    return scaled(a, 1 / size) if size > TINY else FORWARD


@kernel
def to_yaw_pitch(a: Vector) -> tuple[float, float]:
    """Give a direction's angles.

    Parameters
    ----------
    a
        A vector of any length.

    Returns
    -------
    yaw, pitch : float
        In radians, positive to the left and upward.
    """
    return math.atan2(a[1], a[0]), math.atan2(a[2], math.sqrt(a[0] * a[0] + a[1] * a[1]))


@kernel
def from_yaw_pitch(yaw: float, pitch: float) -> Vector:
    """Give the direction at two angles.

    Parameters
    ----------
    yaw, pitch
        In radians, positive to the left and upward.

    Returns
    -------
    Vector
        A unit vector.
    """
    horizontal = math.cos(pitch)
    return horizontal * math.cos(yaw), horizontal * math.sin(yaw), math.sin(pitch)


@kernel
def multiply(a: Quaternion, b: Quaternion) -> Quaternion:
    """Compose rotations, by the Hamilton product.

    Parameters
    ----------
    a, b
        Unit quaternions.

    Returns
    -------
    Quaternion
        The rotation `b` followed by `a`.
    """
    return (
        a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
        a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
        a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3],
        a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
    )


@kernel
def invert(q: Quaternion) -> Quaternion:
    """Invert a rotation.

    Parameters
    ----------
    q
        A unit quaternion.

    Returns
    -------
    Quaternion
        Its conjugate.
    """
    return -q[0], -q[1], -q[2], q[3]


@kernel
def rotate(q: Quaternion, a: Vector) -> Vector:
    """Rotate a vector.

    Parameters
    ----------
    q
        A unit quaternion.
    a
        The vector.

    Returns
    -------
    Vector
        The rotated vector.
    """
    axis = q[0], q[1], q[2]
    twice_cross = scaled(cross(axis, a), 2.0)
    return add_scaled(add_scaled(a, twice_cross, q[3]), cross(axis, twice_cross), 1.0)


@kernel
def quaternion_dot(a: Quaternion, b: Quaternion) -> float:
    """Take the dot product of two quaternions.

    Parameters
    ----------
    a, b
        The quaternions.

    Returns
    -------
    float
        For unit quaternions, the cosine of half the angle between the rotations.
    """
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]


@kernel
def normalized(q: Quaternion) -> Quaternion:
    """Scale a quaternion to length one.

    Parameters
    ----------
    q
        Any quaternion but zero.

    Returns
    -------
    Quaternion
        A unit quaternion.
    """
    scale = 1 / math.sqrt(quaternion_dot(q, q))
    return scale * q[0], scale * q[1], scale * q[2], scale * q[3]


@kernel
def normalized_sum(a: Quaternion, weight_a: float, b: Quaternion, weight_b: float) -> Quaternion:
    """Blend two rotations by a weighted sum.

    Parameters
    ----------
    a, b
        Unit quaternions.
    weight_a, weight_b
        Their weights.

    Returns
    -------
    Quaternion
        The sum, scaled to length one.
    """
    x, y = weight_a * a[0] + weight_b * b[0], weight_a * a[1] + weight_b * b[1]
    return normalized((x, y, weight_a * a[2] + weight_b * b[2], weight_a * a[3] + weight_b * b[3]))


@kernel
def from_axis_angle(axis: Vector, angle: float) -> Quaternion:
    """Make a rotation about an axis, by the right-hand rule.

    Parameters
    ----------
    axis
        A unit vector.
    angle
        In radians.

    Returns
    -------
    Quaternion
        A unit quaternion.
    """
    sine = math.sin(angle / 2)
    return sine * axis[0], sine * axis[1], sine * axis[2], math.cos(angle / 2)


@kernel
def shortest_arc(a: Vector, b: Vector) -> Quaternion:
    """Find the least rotation that turns one direction into another.

    Parameters
    ----------
    a, b
        Unit vectors.

    Returns
    -------
    Quaternion
        The rotation from `a` to `b`.
    """
    axis, real = cross(a, b), 1 + dot(a, b)
    # Between opposites, half a turn about any perpendicular is as short as another.
    if real < TINY:
        axis = cross(a, LEFT if abs(a[1]) < 0.9 else UP)
    return normalized((axis[0], axis[1], axis[2], real))


@kernel
def to_axis_angle(q: Quaternion) -> tuple[Vector, float]:
    """Give a rotation's axis and angle, the shorter way round.

    Parameters
    ----------
    q
        A unit quaternion.

    Returns
    -------
    axis : Vector
        A unit vector.
    angle : float
        In radians, from 0 to pi.
    """
    axis = scaled((q[0], q[1], q[2]), math.copysign(1.0, q[3]))
    return unit(axis), 2 * math.atan2(length(axis), abs(q[3]))
