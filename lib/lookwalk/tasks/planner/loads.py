"""The loads of a planned motion."""

import xarray as xr

from lookwalk import body
from lookwalk.body import with_rates
from lookwalk.tasks.planner.planning import Plan


def measure_loads(
    plan: Plan, *, model: str = "full", motion: xr.Dataset | None = None
) -> xr.Dataset:
    """Joint angles and net loads, the ground's force, and the knees' net and contact force.

    `motion` replaces the plan's own, for example by a jittered or smoothed copy.
    """
    moving = with_rates(plan.motion if motion is None else motion)
    ground = body.estimate_ground_force(
        plan.skeleton, moving, plan.contacts, plan.forces, model=model
    )
    loads = body.to_anatomical(
        body.inverse_dynamics(plan.skeleton, moving, ground, plan.forces), moving
    )
    angles = body.joint_angles(moving)
    knee = body.knee_contact(plan.skeleton, loads, angles)
    return loads.assign(
        flexion=angles["flexion"],
        ground_force=ground["force"].rename(load="side").assign_coords(side=knee["side"]),
        knee_net=knee["net"],
        knee_contact=knee["contact"],
    )
