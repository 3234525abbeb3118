"""The forward and backward passes of the recursive Newton-Euler algorithm, compiled.

Importing this loads numba, so import it on use. Vectors are tuples, which stay in registers.
`omega` is an angular velocity and `alpha` an angular acceleration. All units are SI.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lookwalk._core.algebra import Quaternion, Vector, cross, multiply, rotate, subtract
from lookwalk._core.compiled import kernel


class JointState(NamedTuple):
    """A motion in joint space.

    Attributes
    ----------
    root
        The root's position, then its acceleration. Shape (time, 2, 3).
    rotation
        Each segment's, in its parent's frame. Shape (time, segment, 4).
    angular_velocity, angular_acceleration
        Relative to the parent, in the segment's own axes. Shape (time, segment, 3).
    """

    root: np.ndarray
    rotation: np.ndarray
    angular_velocity: np.ndarray
    angular_acceleration: np.ndarray


class WorldState(NamedTuple):
    """A motion in the world's frame.

    Attributes
    ----------
    position, acceleration
        Of each segment's origin. Shape (time, segment, 3).
    rotation
        Shape (time, segment, 4).
    angular_velocity, angular_acceleration
        Shape (time, segment, 3).
    """

    position: np.ndarray
    rotation: np.ndarray
    acceleration: np.ndarray
    angular_velocity: np.ndarray
    angular_acceleration: np.ndarray


class SegmentInertias(NamedTuple):
    """The segments' inertial parameters, each in its own axes.

    Attributes
    ----------
    mass
        Shape (segment,).
    centre
        The centre of mass, from the origin. Shape (segment, 3).
    inertia
        The principal moments about the centre of mass. Shape (segment, 3).
    """

    mass: np.ndarray
    centre: np.ndarray
    inertia: np.ndarray


class ExternalLoads(NamedTuple):
    """What acts on the body from outside, besides gravity.

    Attributes
    ----------
    segment
        The index of the segment on which each load acts. Shape (load,).
    force, torque, point
        The force, the free moment and the point of application. Shape (time, load, 3).
    """

    segment: np.ndarray
    force: np.ndarray
    torque: np.ndarray
    point: np.ndarray


def allocate(frames: int, segments: int, widths: Sequence[int]) -> list[np.ndarray]:
    """Make empty result arrays in one block of memory.

    Touching the fresh pages of several small blocks costs more than the arithmetic does.

    Parameters
    ----------
    frames, segments
        The lengths of the first two axes.
    widths
        The length of each array's last axis.

    Returns
    -------
    list of numpy.ndarray
        One of shape (frames, segments, width) for each width.
    """
    block = np.empty(frames * segments * sum(widths))
    parts = np.split(block, frames * segments * np.cumsum(widths[:-1]))
    return [
        part.reshape(frames, segments, width) for part, width in zip(parts, widths, strict=True)
    ]


@kernel
def forward_pass(
    parents: np.ndarray, offsets: np.ndarray, joints: JointState, world: WorldState
) -> None:
    """Propagate poses, velocities and accelerations from the root out to the leaves.

    Parameters
    ----------
    parents
        The index of each segment's parent, which precedes it; -1 for the root.
    offsets
        Each segment's origin in its parent's frame. Shape (segment, 3).
    joints
        The motion in joint space.
    world
        Filled with the result.
    """
    root, joint_rotations, joint_omegas, joint_alphas = joints
    positions, orientations, accelerations, omegas, alphas = world
    for frame in range(len(joint_rotations)):
        for segment in range(len(parents)):
            parent = parents[segment]
            rotation = _get_quaternion(joint_rotations, frame, segment)
            if parent < 0:
                position = _get(root, frame, 0)
                acceleration = _get(root, frame, 1)
                parent_omega = parent_alpha = (0.0, 0.0, 0.0)
            else:
                parent_rotation = _get_quaternion(orientations, frame, parent)
                parent_omega = _get(omegas, frame, parent)
                parent_alpha = _get(alphas, frame, parent)
                offset = rotate(parent_rotation, _get_row(offsets, segment))
                rotation = multiply(parent_rotation, rotation)
                position = _add(_get(positions, frame, parent), offset)
                acceleration = _point_acceleration(
                    _get(accelerations, frame, parent), parent_omega, parent_alpha, offset
                )
            relative_omega = rotate(rotation, _get(joint_omegas, frame, segment))
            relative_alpha = rotate(rotation, _get(joint_alphas, frame, segment))
            added_alpha = _add(relative_alpha, cross(parent_omega, relative_omega))
            _put(positions, frame, segment, position)
            _put_quaternion(orientations, frame, segment, rotation)
            _put(accelerations, frame, segment, acceleration)
            _put(omegas, frame, segment, _add(parent_omega, relative_omega))
            _put(alphas, frame, segment, _add(parent_alpha, added_alpha))


@kernel
def backward_pass(
    parents: np.ndarray,
    inertias: SegmentInertias,
    world: WorldState,
    external: ExternalLoads,
    gravity_m_s2: float,
    forces: np.ndarray,
    torques: np.ndarray,
) -> None:
    """Accumulate forces and moments from the leaves back to the root.

    Parameters
    ----------
    parents
        The index of each segment's parent, which precedes it.
    inertias
        The body.
    world
        Its motion.
    external
        The loads on it.
    gravity_m_s2
        The acceleration of gravity, which acts along -Z.
    forces, torques
        Filled with what each segment takes from its parent at their joint, in the world's axes.
        Shape (time, segment, 3).
    """
    masses, centres, principal_moments = inertias
    positions, orientations, accelerations, omegas, alphas = world
    loaded_segments, external_forces, free_moments, points = external
    for frame in range(len(positions)):
        # What each segment needs for its own motion, by Newton's and Euler's equations.
        for segment in range(len(parents)):
            rotation = _get_quaternion(orientations, frame, segment)
            inertia = _get_row(principal_moments, segment)
            omega = _get(omegas, frame, segment)
            alpha = _get(alphas, frame, segment)
            lever = rotate(rotation, _get_row(centres, segment))
            ax, ay, az = _point_acceleration(
                _get(accelerations, frame, segment), omega, alpha, lever
            )
            mass = masses[segment]
            force = (mass * ax, mass * ay, mass * (az + gravity_m_s2))
            local_omega = _unrotate(rotation, omega)
            local_alpha = _unrotate(rotation, alpha)
            local_moment = _add(
                _times(inertia, local_alpha), cross(local_omega, _times(inertia, local_omega))
            )
            _put(forces, frame, segment, force)
            _put(torques, frame, segment, _add(rotate(rotation, local_moment), cross(lever, force)))

        # Less what the external loads supply.
        for load in range(len(loaded_segments)):
            segment = loaded_segments[load]
            force = _get(external_forces, frame, load)
            lever = subtract(_get(points, frame, load), _get(positions, frame, segment))
            moment = _add(_get(free_moments, frame, load), cross(lever, force))
            _put(forces, frame, segment, subtract(_get(forces, frame, segment), force))
            _put(torques, frame, segment, subtract(_get(torques, frame, segment), moment))

        # Plus what it passes on to its children.
        for child in range(len(parents) - 1, 0, -1):
            parent = parents[child]
            force = _get(forces, frame, child)
            lever = subtract(_get(positions, frame, child), _get(positions, frame, parent))
            moment = _add(_get(torques, frame, child), cross(lever, force))
            _put(forces, frame, parent, _add(_get(forces, frame, parent), force))
            _put(torques, frame, parent, _add(_get(torques, frame, parent), moment))


@kernel
def _point_acceleration(origin: Vector, omega: Vector, alpha: Vector, lever: Vector) -> Vector:
    """The acceleration of a point of a rigid body: its origin's, tangential and centripetal."""
    return _add(_add(origin, cross(alpha, lever)), cross(omega, cross(omega, lever)))


@kernel
def _get(values: np.ndarray, frame: int, index: int) -> Vector:
    """Read a vector without making a view of the array."""
    return values[frame, index, 0], values[frame, index, 1], values[frame, index, 2]


@kernel
def _get_row(values: np.ndarray, index: int) -> Vector:
    """Read a vector that does not change with time."""
    return values[index, 0], values[index, 1], values[index, 2]


@kernel
def _get_quaternion(values: np.ndarray, frame: int, index: int) -> Quaternion:
    """Read a quaternion."""
    x, y, z = _get(values, frame, index)
    return x, y, z, values[frame, index, 3]


@kernel
def _put(values: np.ndarray, frame: int, index: int, vector: Vector) -> None:
    """Write a vector."""
    values[frame, index, 0], values[frame, index, 1], values[frame, index, 2] = vector


@kernel
def _put_quaternion(values: np.ndarray, frame: int, index: int, rotation: Quaternion) -> None:
    """Write a quaternion."""
    _put(values, frame, index, (rotation[0], rotation[1], rotation[2]))
    values[frame, index, 3] = rotation[3]


@kernel
def _add(a: Vector, b: Vector) -> Vector:
    """The sum of two vectors."""
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@kernel
def _times(diagonal: Vector, vector: Vector) -> Vector:
    """A diagonal matrix times a vector."""
    return diagonal[0] * vector[0], diagonal[1] * vector[1], diagonal[2] * vector[2]


@kernel
def _unrotate(rotation: Quaternion, vector: Vector) -> Vector:
    """A vector of the world, in the axes of a rotated frame."""
    return rotate((rotation[0], rotation[1], rotation[2], -rotation[3]), vector)
