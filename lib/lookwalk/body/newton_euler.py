"""Inverse dynamics by the recursive Newton-Euler algorithm, in the world's frame."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from lookwalk.body import anatomy
from lookwalk.body.anatomy import (
    GRAVITY_M_S2,
    JOINTS,
    KNOWN_JOINTS,
    PARENTS,
    ROOT,
    SEGMENT_INDEX,
    SEGMENTS,
    on_feet,
)
from lookwalk.body.motion import (
    RATE_UNITS,
    SPACE,
    VECTOR_DIMS,
    finite_array,
    is_externally_supported,
    load_array,
    make_coordinates,
    ordered_array,
    unit_quaternions,
    with_rates,
)
from lookwalk.errors import InputError, require_choice

EXTERNAL_LOAD_DIMS = ("time", "load", "space")
JOINT_LOAD_DIMS = ("time", "joint", "space")
SAME_TIME_TOLERANCE_S = 1e-6


class _UnknownLoads(NamedTuple):
    """The `Support` by time, and by time and joint whether it leaves the load unknown."""

    support: np.ndarray
    is_unknown: np.ndarray


def make_forces(
    time_s: np.ndarray,
    segments: Sequence[str],
    force: np.ndarray,
    torque: np.ndarray,
    point: np.ndarray,
) -> xr.Dataset:
    """Label arrays as external loads, for `inverse_dynamics`.

    Parameters
    ----------
    time_s
        The times of the motion's frames.
    segments
        The segment on which each load acts. It is also the load's label.
    force, torque, point
        The force in N, the free moment in N m and the point of application in metres, in the
        world's axes. Each has the shape (time, load, 3).

    Returns
    -------
    xarray.Dataset
        `force`, `torque` and `point`, by time, load and space.
    """
    return xr.Dataset(
        {
            "force": (EXTERNAL_LOAD_DIMS, force, {"units": "N"}),
            "torque": (EXTERNAL_LOAD_DIMS, torque, {"units": "N m"}),
            "point": (EXTERNAL_LOAD_DIMS, point, {"units": "m"}),
        },
        make_coordinates(time_s, load=tuple(segments), space=SPACE),
    )


def apply_force(
    motion: xr.Dataset,
    segment: str,
    force_n: ArrayLike,
    *,
    point_m: ArrayLike | None = None,
    torque_nm: ArrayLike = (0, 0, 0),
) -> xr.Dataset:
    """Make an external load on one segment.

    Each vector is in the world's axes, and has the shape (3,) or (time, 3).

    Parameters
    ----------
    motion
        The motion during which it acts.
    segment
        The segment on which it acts.
    force_n
        The force.
    point_m
        Its point of application. By default, the segment's origin.
    torque_nm
        A free moment.

    Returns
    -------
    xarray.Dataset
        `force`, `torque` and `point`, for `inverse_dynamics` or `estimate_ground_force`.

    Examples
    --------
    >>> from lookwalk.body import build_skeleton, pose
    >>> standing = pose(build_skeleton(mass_kg=70, height_m=1.75), np.arange(5) / 100)
    >>> bag = apply_force(standing, "left_hand", [0, 0, -50])
    >>> bag["force"].sel(time=0, load="left_hand").values.tolist()
    [0.0, 0.0, -50.0]
    """
    require_choice("segment", segment, SEGMENTS)
    origin = finite_array(motion, "position", VECTOR_DIMS)[:, SEGMENT_INDEX[segment]]

    def as_single_load(name: str, values: ArrayLike) -> np.ndarray:
        vectors = np.asarray(values, float)
        if vectors.shape not in ((3,), origin.shape):
            raise InputError(f"{name} has the shape {vectors.shape}, not (3,) or {origin.shape}.")
        return np.broadcast_to(vectors, origin.shape)[:, None].copy()

    return make_forces(
        motion["time"].to_numpy(),
        [segment],
        force=as_single_load("force_n", force_n),
        torque=as_single_load("torque_nm", torque_nm),
        point=as_single_load("point_m", origin if point_m is None else point_m),
    )


def inverse_dynamics(skeleton: xr.Dataset, motion: xr.Dataset, *forces: xr.Dataset) -> xr.Dataset:
    """Compute the net force and moment that each segment takes from its parent.

    The root is free: its load is the residual that the external forces leave unexplained.

    Parameters
    ----------
    skeleton
        From `build_skeleton` or `fit_body`.
    motion
        Its motion. Accelerations are central differences, unless the motion has exact ones.
    *forces
        External loads at the motion's frames, as from `estimate_ground_force`, `assign_plates`
        or `apply_force`.

    Returns
    -------
    xarray.Dataset
        `force` (N) and `torque` (N m) in the world's axes, by time, joint and space. A load is
        NaN while it depends on a seat or rail whose force is unknown. The result then has the
        coordinate `support`, which gives the `Support` of each frame.

    Raises
    ------
    InputError
        If an input is incomplete or not finite, or the forces are at other times.

    References
    ----------
    "Task-Driven Virtual Human Simulation for Performance-Based Accessibility Assessment of Built
    Environments", section 5, where the root is fixed.

    Examples
    --------
    >>> from lookwalk.body import build_skeleton, pose
    >>> adult = build_skeleton(mass_kg=70, height_m=1.75)
    >>> hanging = inverse_dynamics(adult, pose(adult, np.arange(5) / 100))
    >>> round(hanging["force"].sel(time=0, joint="root", space="z").item() / 70, 5)
    9.80665
    """
    from lookwalk.body import newton_euler_kernels as kernels

    motion = with_rates(motion)
    time_s = motion.variables["time"].to_numpy()
    inertias = kernels.SegmentInertias(
        mass=finite_array(skeleton, "mass", ["segment"]),
        centre=finite_array(skeleton, "centre", ["segment", "space"]),
        inertia=finite_array(skeleton, "inertia", ["segment", "space"]),
    )
    vectors = {name: ordered_array(motion, name, VECTOR_DIMS) for name in ("position", *RATE_UNITS)}
    world = kernels.WorldState(rotation=unit_quaternions(motion, "rotation"), **vectors)
    _require_same_times(forces, time_s)
    unknown = _unknown_loads(forces)
    if unknown:
        forces = tuple(_zero_where_withheld(loads) for loads in forces)
    external = kernels.ExternalLoads(
        force=_join_loads(forces, "force", time_s),
        torque=_join_loads(forces, "torque", time_s),
        point=_join_loads(forces, "point", time_s),
        segment=_loaded_segments(forces),
    )
    force, torque = kernels.allocate(len(time_s), len(SEGMENTS), widths=(3, 3))
    kernels.backward_pass(PARENTS, inertias, world, external, GRAVITY_M_S2, force, torque)
    # Every input reaches the root's torque, so a bad one need only be looked for if that is bad.
    if not np.isfinite(torque[:, ROOT]).all():
        for name in vectors:
            finite_array(motion, name, VECTOR_DIMS)
    coords = make_coordinates(time_s, joint=JOINTS, space=SPACE)
    if unknown:
        force[unknown.is_unknown] = torque[unknown.is_unknown] = np.nan
        coords = coords.assign(support=("time", unknown.support))
    return xr.Dataset(
        {
            "force": (JOINT_LOAD_DIMS, force, {"units": "N"}),
            "torque": (JOINT_LOAD_DIMS, torque, {"units": "N m"}),
        },
        coords,
    )


def _unknown_loads(forces: Sequence[xr.Dataset]) -> _UnknownLoads | None:
    """The joint loads that an unmeasured support leaves unknown, if there is one."""
    supported = [loads for loads in forces if is_externally_supported(loads).any()]
    if not supported:
        return None
    support = on_feet(supported[0].sizes["time"])
    is_unknown = np.zeros((len(support), len(JOINTS)), bool)
    for loads in supported:
        is_withheld = np.isnan(ordered_array(loads, "force", EXTERNAL_LOAD_DIMS)).any(axis=(1, 2))
        is_unknown[is_withheld] = True
        for kind, is_known in KNOWN_JOINTS.items():
            frames = loads["support"].to_numpy() == kind
            support[frames] = kind
            is_unknown[frames] |= ~is_known
    return _UnknownLoads(support, is_unknown)


def _zero_where_withheld(loads: xr.Dataset) -> xr.Dataset:
    """External loads with zeros for the NaN that a support explains. Any other NaN stays."""
    is_explained = xr.DataArray(is_externally_supported(loads), dims="time")
    vectors = loads[["force", "torque", "point"]]
    return vectors.where(vectors.notnull() | ~is_explained, 0)


def _require_same_times(forces: Sequence[xr.Dataset], time_s: np.ndarray) -> None:
    """Refuse external loads that are not at the motion's frames."""
    for loads in forces:
        ordered_array(loads, "force", EXTERNAL_LOAD_DIMS)  # refuses any other kind of Dataset
        load_time_s = loads.variables["time"].to_numpy()
        if load_time_s.shape != time_s.shape or (
            not np.abs(load_time_s - time_s).max(initial=0) <= SAME_TIME_TOLERANCE_S
        ):
            raise InputError("External forces must be given at the times of the motion's frames.")


def _join_loads(forces: Sequence[xr.Dataset], name: str, time_s: np.ndarray) -> np.ndarray:
    """One variable of all the external loads, by time, load and space."""
    arrays = [finite_array(loads, name, EXTERNAL_LOAD_DIMS) for loads in forces]
    if len(arrays) == 1:
        return arrays[0]
    return np.concatenate([np.empty((len(time_s), 0, 3)), *arrays], axis=1)


def _loaded_segments(forces: Sequence[xr.Dataset]) -> np.ndarray:
    """The index of the segment on which each external load acts."""
    segments = [str(label) for loads in forces for label in loads["load"].to_numpy()]
    for segment in segments:
        require_choice("The segment of an external force", segment, SEGMENTS)
    return np.array([SEGMENT_INDEX[segment] for segment in segments], np.int64)


def to_anatomical(loads: xr.Dataset, motion: xr.Dataset) -> xr.Dataset:
    """Express net joint loads in the distal segment's axes, with the same signs on both sides.

    Parameters
    ----------
    loads
        From `inverse_dynamics`.
    motion
        The motion that they belong to.

    Returns
    -------
    xarray.Dataset
        By time and joint: the internal moments `extension` (plantar flexion at the ankle),
        `abduction` and `external_rotation` in N m, and the forces `compression`, `forward_shear`
        and `outward_shear` in N. Unknown loads stay NaN, and keep their `support`.

    Examples
    --------
    A forearm that is held level takes a flexor moment, which is negative.

    >>> from lookwalk.body import build_skeleton, pose
    >>> adult = build_skeleton(mass_kg=70, height_m=1.75)
    >>> motion = pose(adult, np.arange(5) / 100, angles_deg={"left_elbow": {"flexion": 90}})
    >>> loads = to_anatomical(inverse_dynamics(adult, motion), motion)
    >>> round(loads["extension"].sel(time=0, joint="left_elbow").item())
    -3
    """
    from lookwalk.body.motion_kernels import to_segment_axes

    rotation = unit_quaternions(motion, "rotation")

    def components(
        load: str, names: Sequence[str], signs: np.ndarray, units: str
    ) -> dict[str, xr.Variable]:
        in_world = load_array(loads, load, JOINT_LOAD_DIMS)
        is_same_size = in_world.shape[:2] == rotation.shape[:2]
        if not is_same_size or tuple(loads["joint"].to_numpy()) != JOINTS:
            raise InputError("The loads must be this motion's, with all its frames and joints.")
        anatomical = np.empty((len(names), *rotation.shape[:2]))
        to_segment_axes(rotation, in_world, signs, anatomical)
        return {
            name: xr.Variable(("time", "joint"), anatomical[axis], {"units": units})
            for axis, name in enumerate(names)
        }

    torques = components("torque", anatomy.JOINT_TORQUES, anatomy.JOINT_TORQUE_SIGNS, "N m")
    forces = components("force", anatomy.JOINT_FORCES, anatomy.JOINT_FORCE_SIGNS, "N")
    return xr.Dataset(torques | forces, {"time": loads["time"], "joint": list(JOINTS)})
