"""Net joint loads, by Newton and Euler in the world's frame."""

from collections.abc import Sequence

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from lookwalk._core import rotations
from lookwalk.body import anatomy
from lookwalk.body.anatomy import JOINTS, PARENTS, SEGMENT_INDEX, SEGMENTS
from lookwalk.body.motion import (
    RATES,
    SPACE,
    VECTORS,
    array,
    coordinates,
    quaternions,
    segment_poses,
    unchecked,
    with_rates,
)
from lookwalk.errors import InputError, require_choice

LOADS = ("time", "load", "space")
APPLIED = {"force": "N", "torque": "N m", "point": "m"}


def make_forces(
    time_s: np.ndarray,
    segments: Sequence[str],
    force: np.ndarray,
    torque: np.ndarray,
    point: np.ndarray,
) -> xr.Dataset:
    """Forces at points, each with a free torque. A load is named after the segment it acts on."""
    values = zip(APPLIED.items(), (force, torque, point), strict=True)
    return xr.Dataset(
        {name: (LOADS, each, {"units": units}) for (name, units), each in values},
        coordinates(time_s, load=tuple(segments), space=SPACE),
    )


def apply_force(
    motion: xr.Dataset,
    segment: str,
    force_n: ArrayLike,
    *,
    point_m: ArrayLike | None = None,
    torque_nm: ArrayLike = (0, 0, 0),
) -> xr.Dataset:
    """An external force on a segment, in the world's axes: constant, or one for each frame.

    With no `point_m` it acts at the segment's origin.
    """
    require_choice("segment", segment, SEGMENTS)
    origin = array(motion, "position", VECTORS)[:, SEGMENT_INDEX[segment]]
    given = {"force_n": force_n, "torque_nm": torque_nm, "point_m": point_m}
    vectors = []
    for name, values in given.items():
        each = origin if values is None else np.asarray(values, float)
        if each.shape not in ((3,), origin.shape):
            raise InputError(f"{name} has the shape {each.shape}, not (3,) or {origin.shape}.")
        vectors.append(np.broadcast_to(each, origin.shape)[:, None].copy())
    return make_forces(motion["time"].to_numpy(), [segment], *vectors)


def inverse_dynamics(skeleton: xr.Dataset, motion: xr.Dataset, *forces: xr.Dataset) -> xr.Dataset:
    """The net force and torque that each segment takes from its parent, by time, joint and space.

    The root is free: its load is what the external forces leave unexplained.

    >>> from lookwalk.body import build_skeleton, pose
    >>> adult = build_skeleton(mass_kg=70, height_m=1.75)
    >>> hanging = inverse_dynamics(adult, pose(adult, np.arange(5) / 100))
    >>> round(hanging["force"].sel(time=0, joint="root", space="z").item() / 70, 5)
    9.80665
    """
    from lookwalk.body.recursions import allocate, backward

    motion = with_rates(motion)
    centre, inertia = (array(skeleton, name, VECTORS[1:]) for name in ("centre", "inertia"))
    position, linear, spin, angular = (unchecked(motion, x, VECTORS) for x in ("position", *RATES))
    force, torque = allocate(len(position), len(SEGMENTS), 3, 3)
    backward(
        (PARENTS, array(skeleton, "mass", ["segment"]), centre, inertia),
        (position, quaternions(motion, "rotation"), linear, spin, angular),
        _gather(motion, forces),
        anatomy.GRAVITY_M_S2,
        (force, torque),
    )
    # Every input reaches the root's torque, so a bad one need only be looked for if that is bad.
    for name in () if np.isfinite(torque[:, 0]).all() else ("position", *RATES):
        array(motion, name, VECTORS)
    dims = ("time", "joint", "space")
    return xr.Dataset(
        {"force": (dims, force, {"units": "N"}), "torque": (dims, torque, {"units": "N m"})},
        coordinates(motion.variables["time"].to_numpy(), joint=JOINTS, space=SPACE),
    )


def _gather(
    motion: xr.Dataset, forces: Sequence[xr.Dataset]
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    time_s = motion.variables["time"].to_numpy()
    parts = [[array(each, name, LOADS) for each in forces] for name in APPLIED]
    segments = [str(name) for each in forces for name in each["load"].to_numpy()]
    for segment in segments:
        require_choice("The segment of an external force", segment, SEGMENTS)
    for each in forces:
        theirs = each.variables["time"].to_numpy()
        if theirs.shape != time_s.shape or not np.allclose(theirs, time_s, rtol=0, atol=1e-6):
            raise InputError("External forces must be given at the times of the motion's frames.")
    none = np.empty((len(time_s), 0, 3))
    force, torque, point = (
        part[0] if len(part) == 1 else np.concatenate([none, *part], axis=1) for part in parts
    )
    return np.array([SEGMENT_INDEX[name] for name in segments], np.int64), force, torque, point


def to_anatomical(loads: xr.Dataset, motion: xr.Dataset) -> xr.Dataset:
    """Net loads in the distal segment's axes, with signs that mean the same on both sides.

    Torques are the body's own: extension (plantar flexion at the ankle), abduction and
    external_rotation. Forces are compression, forward_shear and outward_shear.
    """
    undo = rotations.invert(segment_poses(motion)[1])
    variables = {}
    for source, names, signs, units in (
        ("torque", anatomy.TORQUES, anatomy.TORQUE_SIGNS, "N m"),
        ("force", anatomy.FORCES, anatomy.FORCE_SIGNS, "N"),
    ):
        world = array(loads, source, ["time", "joint", "space"])
        if world.shape[:2] != undo.shape[:2] or tuple(loads["joint"].to_numpy()) != JOINTS:
            raise InputError("The loads must be this motion's, with all its frames and joints.")
        local = np.moveaxis(rotations.rotate(undo, world) * signs, -1, 0)
        for name, values in zip(names, local, strict=True):
            variables[name] = (("time", "joint"), values, {"units": units})
    return xr.Dataset(variables, {"time": loads["time"], "joint": list(JOINTS)})
