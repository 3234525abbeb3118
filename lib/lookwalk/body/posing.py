"""From joint angles to a motion, and back."""

from collections.abc import Mapping

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from lookwalk._core import rotations
from lookwalk._core.rotations import X, Y, Z
from lookwalk.body.anatomy import ANGLE_SIGNS, JOINT_ANGLES, JOINTS, PARENTS, SEGMENTS
from lookwalk.body.motion import RATES, ROTATION_DIMS, VECTORS, array, make_motion, quaternions
from lookwalk.errors import InputError, require_choice

JOINT_RATES = ("joint_velocity", "joint_acceleration")


def propagate(skeleton: xr.Dataset, state: xr.Dataset) -> xr.Dataset:
    """The motion that a state in joint space describes: the paper's forward recursion.

    `state` has root_position(time, space) and joint_rotation(time, segment, quaternion), each
    segment's in its parent's frame. If it also has root_acceleration, and joint_velocity and
    joint_acceleration in each segment's own axes, the motion carries exact accelerations, and
    `inverse_dynamics` uses those in place of differences.
    """
    from lookwalk.body.recursions import allocate, forward

    rotation = quaternions(state, "joint_rotation")
    root = [array(state, "root_position", ["time", "space"])]
    if has_rates := any(name in state for name in ("root_acceleration", *JOINT_RATES)):
        root.append(array(state, "root_acceleration", ["time", "space"]))
        rates = [array(state, name, VECTORS) for name in JOINT_RATES]
    else:
        root, rates = root * 2, [np.zeros((*rotation.shape[:2], 3))] * 2
    offset = array(skeleton, "offset", VECTORS[1:])
    world = allocate(len(rotation), len(SEGMENTS), 3, 4, 3, 3, 3)
    forward(PARENTS, offset, np.stack(root, axis=1), rotation, rates[0], rates[1], world)
    return make_motion(state["time"].to_numpy(), *world[: 2 + len(RATES) * has_rates])


def pose(
    skeleton: xr.Dataset,
    time_s: ArrayLike,
    *,
    angles_deg: Mapping[str, Mapping[str, ArrayLike]] | None = None,
    root_m: ArrayLike | None = None,
) -> xr.Dataset:
    """A motion from curves or constants of flexion, abduction and external_rotation, by joint.

    Joints that are not named stay neutral, and with no `root_m` the pelvis is at standing height.

    >>> from lookwalk.body import build_skeleton
    >>> adult = build_skeleton(mass_kg=70, height_m=1.75)
    >>> bent = pose(adult, [0], angles_deg={"left_knee": {"flexion": 30}})
    >>> round(joint_angles(bent)["flexion"].sel(joint="left_knee").item(), 9)
    30.0
    """
    times = np.atleast_1d(np.asarray(time_s, float))
    angles = np.zeros((len(times), len(JOINTS), 3))
    for joint, curves in (angles_deg or {}).items():
        require_choice("A joint", joint, JOINTS)
        for name, curve in curves.items():
            require_choice(f"An angle of {joint}", name, JOINT_ANGLES)
            each = _for_each_frame(curve, times.shape, f"The {name} of {joint}")
            angles[:, JOINTS.index(joint), JOINT_ANGLES.index(name)] = each
    x, y, z = np.moveaxis(np.radians(angles) * ANGLE_SIGNS, -1, 0)
    turned = rotations.multiply(rotations.from_axis_angle(Y, y), rotations.from_axis_angle(X, x))
    root = array(skeleton, "offset", VECTORS[1:])[0] if root_m is None else root_m
    state = {
        "joint_rotation": (
            ROTATION_DIMS,
            rotations.multiply(turned, rotations.from_axis_angle(Z, z)),
        ),
        "root_position": (("time", "space"), _for_each_frame(root, (len(times), 3), "root_m")),
    }
    return propagate(skeleton, xr.Dataset(state, {"time": times, "segment": list(SEGMENTS)}))


def _for_each_frame(values: ArrayLike, shape: tuple[int, ...], name: str) -> np.ndarray:
    given = np.asarray(values, float)
    if given.shape not in (shape, shape[1:]):
        raise InputError(f"{name} has the shape {given.shape}, not {shape} or {shape[1:]}.")
    return np.broadcast_to(given, shape)


def joint_angles(motion: xr.Dataset) -> xr.Dataset:
    """Flexion, then abduction, then external_rotation, in degrees by time and joint.

    All are zero in upright standing. At the ankle, flexion lifts the toes.
    """
    rotation = quaternions(motion, "rotation")
    above = np.where(PARENTS[:, None] < 0, rotations.IDENTITY, rotation[:, PARENTS])
    x, y, z, w = np.moveaxis(rotations.multiply(rotations.invert(above), rotation), -1, 0)
    turns = [
        np.arcsin(np.clip(2 * (w * x - y * z), -1, 1)),
        np.arctan2(2 * (x * z + w * y), 1 - 2 * (x * x + y * y)),
        np.arctan2(2 * (x * y + w * z), 1 - 2 * (x * x + z * z)),
    ]
    return xr.Dataset(
        {
            name: (("time", "joint"), np.degrees(turn) * signs, {"units": "degree"})
            for name, turn, signs in zip(JOINT_ANGLES, turns, ANGLE_SIGNS.T, strict=True)
        },
        {"time": motion["time"], "joint": list(JOINTS)},
    )
