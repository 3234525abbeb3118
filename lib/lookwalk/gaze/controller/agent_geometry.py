"""Where an agent's bones and targets are, read from arrays that a crowd may share."""

import math
from typing import Any

import numpy as np

from lookwalk._core.algebra import (
    Quaternion,
    Vector,
    add_scaled,
    invert,
    length,
    normalized,
    quaternion,
    rotate,
    store,
    subtract,
    to_yaw_pitch,
    vector,
)
from lookwalk._core.compiled import kernel
from lookwalk.gaze.controller.agent_state import Agent, Pose

TELEPORT_SPEED_M_S = 15.0  # a target that moves faster than this has jumped
LEAST_DISTANCE_M = 1e-6  # a shorter line has no direction
EITHER_SHOULDER = 0.0


@kernel
def broadcast_at(array: np.ndarray, row: int, column: int) -> Any:
    """Index an array in which an axis of length one stands for all.

    Parameters
    ----------
    array
        With two or more axes.
    row, column
        The indices on its first two.

    Returns
    -------
    float or numpy.ndarray
        What the array would hold there, had it been broadcast.
    """
    return array[min(row, array.shape[0] - 1), min(column, array.shape[1] - 1)]


@kernel
def posed_base(pose: Pose, agent_index: int) -> Vector:
    """Read the position of the first bone's joint.

    Parameters
    ----------
    pose
        The pose that is playing.
    agent_index
        The agent.

    Returns
    -------
    Vector
        In the world, in metres.
    """
    return vector(pose.base[min(agent_index, len(pose.base) - 1)])


@kernel
def posed_rotation(pose: Pose, agent_index: int, bone: int) -> Quaternion:
    """Read one bone's rotation.

    Parameters
    ----------
    pose
        The pose that is playing.
    agent_index, bone
        The agent and the bone.

    Returns
    -------
    Quaternion
        In the world, normalised.
    """
    return normalized(quaternion(broadcast_at(pose.rotation, agent_index, bone)))


@kernel
def copy_pose(pose: Pose, agent_index: int, rotations: np.ndarray) -> None:
    """Read all of an agent's rotations.

    Parameters
    ----------
    pose
        The pose that is playing.
    agent_index
        The agent.
    rotations
        Filled with them. Shape (bone, 4).
    """
    for bone in range(len(rotations)):
        store(rotations[bone], posed_rotation(pose, agent_index, bone))


@kernel
def locate_eye_centre(rotations: np.ndarray, base: Vector, links: np.ndarray) -> Vector:
    """Find the point between the eyes, by forward kinematics.

    Parameters
    ----------
    rotations
        Of each bone in the world. Shape (bone, 4).
    base
        The first bone's joint, in metres.
    links
        Those of the `Chain`. Shape (bone, 3).

    Returns
    -------
    Vector
        In the world, in metres.
    """
    point = base
    for bone in range(len(rotations)):
        point = add_scaled(point, rotate(quaternion(rotations[bone]), vector(links[bone])), 1.0)
    return point


@kernel
def interpolate_target(start: np.ndarray, end: np.ndarray, share: float, step_s: float) -> Vector:
    """Find a target part of the way through a frame. One that jumped or appeared has arrived.

    Parameters
    ----------
    start, end
        Its position at both ends of the frame, in metres. Shape (3,).
    share
        How much of the frame has passed, from 0 to 1.
    step_s
        The frame's length, in seconds.

    Returns
    -------
    Vector
        In the world, in metres.
    """
    displacement = subtract(vector(end), vector(start))
    if length(displacement) < TELEPORT_SPEED_M_S * step_s:
        return add_scaled(vector(end), displacement, share - 1)
    return vector(end)


@kernel
def angles_from_chest(agent: Agent, point: Vector, shoulder: float) -> tuple[float, float]:
    """Give the direction from an agent's aim origin to a point, in its chest's frame.

    Parameters
    ----------
    agent
        The agent.
    point
        In the world, in metres.
    shoulder
        1 or -1 for an agent that looks over its left or its right shoulder. A point behind it on
        the other side then counts as straight behind, on this one. `EITHER_SHOULDER` gives the
        true yaw.

    Returns
    -------
    yaw, pitch : float
        In radians.
    """
    line = rotate(invert(quaternion(agent.chest)), subtract(point, vector(agent.aim_origin)))
    yaw, pitch = to_yaw_pitch(line) if length(line) > LEAST_DISTANCE_M else (0.0, 0.0)
    is_behind_other_shoulder = yaw * shoulder < -math.pi / 2
    return (shoulder * math.pi if is_behind_other_shoulder else yaw), pitch
