"""The same body and motion in Pinocchio, for the tests and the benchmark to compare with."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pinocchio
import xarray as xr
from scipy.spatial.transform import Rotation

from lookwalk import body


def random_case(skeleton: xr.Dataset, frames: int, seed: int) -> tuple[xr.Dataset, xr.Dataset]:
    """Any state in joint space, with a force and a torque on three random segments."""
    generator = np.random.default_rng(seed)
    segments = skeleton["segment"].to_numpy()
    quaternions = generator.normal(size=(frames, len(segments), 4))
    by_segment, by_load = ("time", "segment", "space"), ("time", "load", "space")
    state = xr.Dataset(
        {
            "root_position": (("time", "space"), generator.normal(size=(frames, 3))),
            "root_acceleration": (("time", "space"), generator.normal(0, 5, (frames, 3))),
            "joint_rotation": (
                ("time", "segment", "quaternion"),
                quaternions / np.linalg.norm(quaternions, axis=-1, keepdims=True),
            ),
            "joint_velocity": (by_segment, generator.normal(0, 3, (frames, len(segments), 3))),
            "joint_acceleration": (by_segment, generator.normal(0, 20, (frames, len(segments), 3))),
        },
        {"time": np.arange(frames) / 100, "segment": segments},
    )
    deviations = {"force": 300, "torque": 30, "point": 1}
    forces = xr.Dataset(
        {
            name: (by_load, generator.normal(0, sd, (frames, 3, 3)))
            for name, sd in deviations.items()
        },
        {"time": state["time"], "load": generator.choice(segments, 3)},
    )
    return state, forces


def build_model(skeleton: xr.Dataset) -> Any:
    """The skeleton as spherical joints on a free-flying root."""
    model = pinocchio.Model()
    joints = {"": 0}
    model.gravity.linear = np.array([0, 0, -body.GRAVITY_M_S2])
    for name in skeleton["segment"].to_numpy().tolist():
        segment = skeleton.sel(segment=name)
        parent = segment["parent"].item()
        kind = pinocchio.JointModelSpherical() if parent else pinocchio.JointModelFreeFlyer()
        placement = pinocchio.SE3(np.eye(3), segment["offset"].to_numpy() * bool(parent))
        joints[name] = model.addJoint(joints[parent], kind, placement, name)
        inertia = pinocchio.Inertia(
            segment["mass"].item(),
            segment["centre"].to_numpy(),
            np.diag(segment["inertia"].to_numpy()),
        )
        model.appendBodyToJoint(joints[name], inertia, pinocchio.SE3.Identity())
    return model


def rnea_inputs(model: Any, state: xr.Dataset, forces: xr.Dataset) -> list[tuple[Any, ...]]:
    """For each frame: q, v, a, and the external wrenches in each joint's frame."""
    data, inputs = model.createData(), []
    arrays = {name: values.to_numpy() for name, values in (dict(state) | dict(forces)).items()}
    for frame in range(state.sizes["time"]):
        now = {name: values[frame] for name, values in arrays.items()}
        q = np.concatenate([now["root_position"], now["joint_rotation"].ravel()])
        # With the root at rest for the instant, its spatial acceleration is the ordinary one.
        world_to_root = Rotation.from_quat(now["joint_rotation"][0]).inv()
        root_acceleration = world_to_root.apply(now["root_acceleration"])
        v = np.concatenate([np.zeros(3), now["joint_velocity"].ravel()])
        a = np.concatenate([root_acceleration, now["joint_acceleration"].ravel()])
        pinocchio.forwardKinematics(model, data, q)
        wrenches = pinocchio.StdVec_Force()
        for _ in range(model.njoints):
            wrenches.append(pinocchio.Force.Zero())
        for load, segment in enumerate(forces["load"].to_numpy().tolist()):
            joint, force = model.getJointId(segment), now["force"][load]
            world = pinocchio.Force(
                force, now["torque"][load] + np.cross(now["point"][load], force)
            )
            wrenches[joint] = wrenches[joint] + data.oMi[joint].actInv(world)
        inputs.append((q, v, a, wrenches))
    return inputs


def batched_rnea(model: Any, inputs: list[tuple[Any, ...]]) -> Callable[[], None]:
    """Pinocchio's quickest call: all frames at once, on one thread. It takes no external forces."""
    pool = pinocchio.ModelPool(model, 1)
    q, v, a = (
        np.asfortranarray(np.array([frame[part] for frame in inputs]).T) for part in range(3)
    )
    return partial(pinocchio.rneaInParallel, 1, pool, q, v, a, np.empty_like(v))


def world_loads(model: Any, inputs: list[tuple[Any, ...]]) -> tuple[np.ndarray, np.ndarray]:
    """Each joint's force and torque, turned into the world's axes."""
    data, loads = model.createData(), []
    for q, v, a, wrenches in inputs:
        pinocchio.rnea(model, data, q, v, a, wrenches)
        pinocchio.forwardKinematics(model, data, q)
        joints = range(1, model.njoints)
        loads.append([data.f[j].vector.reshape(2, 3) @ data.oMi[j].rotation.T for j in joints])
    force, torque = np.moveaxis(np.array(loads), 2, 0)
    return force, torque
