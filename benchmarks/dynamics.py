"""Inverse dynamics against Pinocchio, and the whole chain against real time."""

import sys
import time
import timeit
import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np
import xarray as xr
from threadpoolctl import threadpool_limits

from lookwalk import body
from measuring import report
from pinocchio_peer import batched_rnea, build_model, random_case, rnea_inputs, world_loads

FRAMES = 6000
RATE_HZ = 100
STRIDE_S = 1.2
PEAK_FLEXION_DEG = {"hip": 45, "knee": 80, "ankle": 20}


def least_cpu_s(work: Callable[[], object], repeats: int) -> float:
    """The least processor time that a call takes. Other programs disturb it less than the clock."""
    return min(timeit.repeat(work, timer=time.process_time, repeat=repeats, number=1))


def against_pinocchio(skeleton: xr.Dataset) -> bool:
    """Both start from joint space. Ours is timed through its public functions, checks included."""
    state, forces = random_case(skeleton, FRAMES, seed=0)
    model = build_model(skeleton)
    inputs = rnea_inputs(model, state, forces)

    def ours() -> xr.Dataset:
        return body.inverse_dynamics(skeleton, body.propagate(skeleton, state), forces)

    theirs = batched_rnea(model, inputs)
    _, torque = world_loads(model, inputs)
    error = np.abs(ours()["torque"].to_numpy() - torque).max() / np.abs(torque).max()
    rounds = [(least_cpu_s(ours, 3), least_cpu_s(theirs, 3)) for _ in range(7)]
    ours_s, theirs_s = np.min(rounds, axis=0)
    print(f"µs a frame: {1e6 * ours_s / FRAMES:.2f} here, {1e6 * theirs_s / FRAMES:.2f} in rnea.")
    print(f"Their torques differ by {error:.1e} of the largest.")
    return report(
        "Inverse dynamics, speed over Pinocchio's batched rnea", theirs_s / ours_s, "×", least=1.5
    )


def marching(skeleton: xr.Dataset, seconds: int) -> xr.Dataset:
    """Marching on the spot, with the jitter of a measurement."""
    time_s = np.arange(seconds * RATE_HZ) / RATE_HZ
    angles = {}
    for side, sign in (("left", 1), ("right", -1)):
        lift = np.maximum(sign * np.sin(2 * np.pi * time_s / STRIDE_S), 0) ** 2
        for joint, peak_deg in PEAK_FLEXION_DEG.items():
            angles[f"{side}_{joint}"] = {"flexion": peak_deg * lift}
    return body.add_jitter(body.pose(skeleton, time_s, angles_deg=angles), seed=0)


def motion_to_contact_force(skeleton: xr.Dataset, raw: xr.Dataset) -> xr.Dataset:
    """The whole chain, with the ground reaction force estimated from the motion."""
    motion = body.filter_motion(raw)
    ground = body.estimate_ground_force(skeleton, motion, body.find_contacts(skeleton, motion))
    loads = body.to_anatomical(body.inverse_dynamics(skeleton, motion, ground), motion)
    return body.knee_contact(skeleton, loads, body.joint_angles(motion))


def against_real_time(skeleton: xr.Dataset) -> bool:
    """Time the chain on one minute of motion, and see how it scales to ten."""
    seconds, peak_bytes = [], []
    for duration_s in (60, 600):
        work = partial(motion_to_contact_force, skeleton, marching(skeleton, duration_s))
        seconds.append(least_cpu_s(work, 8))
        tracemalloc.start()
        work()
        peak_bytes.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    return all(
        [
            report("Motion to contact force, over real time", 60 / seconds[0], "×", least=750),
            report("Its time for ten times the motion", seconds[1] / seconds[0], "×", most=12),
            report(
                "Its memory for ten times the motion", peak_bytes[1] / peak_bytes[0], "×", most=12
            ),
        ]
    )


if __name__ == "__main__":
    adult = body.build_skeleton(mass_kg=70, height_m=1.75)
    with threadpool_limits(1):
        sys.exit(not all([against_pinocchio(adult), against_real_time(adult)]))
