"""The forward and backward passes of Newton and Euler, compiled, with tuples for vectors."""

import numpy as np

from lookwalk._core.algebra import Quaternion, Vector, cross, multiply, rotate, subtract
from lookwalk._core.compiled import kernel


def allocate(frames: int, links: int, *widths: int) -> tuple[np.ndarray, ...]:
    """Results share one block, since touching fresh small pages costs more than the arithmetic."""
    parts = np.split(
        np.empty(frames * links * sum(widths)), frames * links * np.cumsum(widths[:-1])
    )
    return tuple(part.reshape(frames, links, x) for part, x in zip(parts, widths, strict=True))


@kernel
def _get(values: np.ndarray, frame: int, link: int) -> Vector:
    return values[frame, link, 0], values[frame, link, 1], values[frame, link, 2]


@kernel
def _put(values: np.ndarray, frame: int, link: int, a: Vector) -> None:
    values[frame, link, 0], values[frame, link, 1], values[frame, link, 2] = a


@kernel
def _row(values: np.ndarray, link: int) -> Vector:
    return values[link, 0], values[link, 1], values[link, 2]


@kernel
def _quaternion(values: np.ndarray, frame: int, link: int) -> Quaternion:
    x, y, z = _get(values, frame, link)
    return x, y, z, values[frame, link, 3]


@kernel
def _add(a: Vector, b: Vector) -> Vector:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@kernel
def _times(a: Vector, b: Vector) -> Vector:
    return a[0] * b[0], a[1] * b[1], a[2] * b[2]


@kernel
def _unrotate(q: Quaternion, a: Vector) -> Vector:
    return rotate((q[0], q[1], q[2], -q[3]), a)


@kernel
def _carried(linear: Vector, spin: Vector, angular: Vector, arm: Vector) -> Vector:
    """The acceleration of a point at the end of an arm on a rigid body."""
    return _add(_add(linear, cross(angular, arm)), cross(spin, cross(spin, arm)))


@kernel
def forward(
    parents: np.ndarray,
    offset: np.ndarray,
    root: np.ndarray,
    joint_rotation: np.ndarray,
    joint_velocity: np.ndarray,
    joint_acceleration: np.ndarray,
    out: tuple[np.ndarray, ...],
) -> None:
    """World poses and rates from the joints'. `root` holds its position, then its acceleration."""
    frames, links, _ = joint_rotation.shape
    position, rotation, linear, spin, angular = out
    for frame in range(frames):
        for link in range(links):
            parent, q = parents[link], _quaternion(joint_rotation, frame, link)
            if parent < 0:
                place, moving = _get(root, frame, 0), _get(root, frame, 1)
                turning = speeding = (0.0, 0.0, 0.0)
            else:
                above = _quaternion(rotation, frame, parent)
                turning, speeding = _get(spin, frame, parent), _get(angular, frame, parent)
                arm, q = rotate(above, _row(offset, link)), multiply(above, q)
                place = _add(_get(position, frame, parent), arm)
                moving = _carried(_get(linear, frame, parent), turning, speeding, arm)
            own = rotate(q, _get(joint_velocity, frame, link))
            gained = _add(rotate(q, _get(joint_acceleration, frame, link)), cross(turning, own))
            _put(position, frame, link, place)
            _put(rotation, frame, link, (q[0], q[1], q[2]))
            rotation[frame, link, 3] = q[3]
            _put(linear, frame, link, moving)
            _put(spin, frame, link, _add(turning, own))
            _put(angular, frame, link, _add(speeding, gained))


@kernel
def backward(
    body: tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray],
    motion: tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray],
    applied: tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray],
    gravity: float,
    out: tuple[np.ndarray, ...],
) -> None:
    """The force and torque that each segment takes from its parent, at their joint."""
    parents, mass, centre, inertia = body
    position, rotation, linear, spin, angular = motion
    targets, applied_force, applied_torque, applied_point = applied
    force, torque = out
    for frame in range(len(position)):
        for link in range(len(parents)):
            q, moments = _quaternion(rotation, frame, link), _row(inertia, link)
            turning, speeding = _get(spin, frame, link), _get(angular, frame, link)
            arm = rotate(q, _row(centre, link))
            x, y, z = _carried(_get(linear, frame, link), turning, speeding, arm)
            pull = (mass[link] * x, mass[link] * y, mass[link] * (z + gravity))
            turning, speeding = _unrotate(q, turning), _unrotate(q, speeding)
            twist = _add(_times(moments, speeding), cross(turning, _times(moments, turning)))
            _put(force, frame, link, pull)
            _put(torque, frame, link, _add(rotate(q, twist), cross(arm, pull)))
        for load in range(len(targets)):
            link, pull = targets[load], _get(applied_force, frame, load)
            arm = subtract(_get(applied_point, frame, load), _get(position, frame, link))
            twist = _add(_get(applied_torque, frame, load), cross(arm, pull))
            _put(force, frame, link, subtract(_get(force, frame, link), pull))
            _put(torque, frame, link, subtract(_get(torque, frame, link), twist))
        for link in range(len(parents) - 1, 0, -1):
            parent, pull = parents[link], _get(force, frame, link)
            arm = subtract(_get(position, frame, link), _get(position, frame, parent))
            twist = _add(_get(torque, frame, link), cross(arm, pull))
            _put(force, frame, parent, _add(_get(force, frame, parent), pull))
            _put(torque, frame, parent, _add(_get(torque, frame, parent), twist))
