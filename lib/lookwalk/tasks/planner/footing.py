"""Measure how well a plan's feet keep to the ground."""

import numpy as np

from lookwalk._core.rotations import Y, Z, dot, norm, rotate
from lookwalk.body import SEGMENT_INDEX, SIDES, segment_poses, sole_geometry
from lookwalk.tasks.planner.planning import Plan

TOUCHING_M = 0.003
# Deeper than this under a surface, a foot is under a stair or a ramp, not in it.
DEEPEST_M = 0.3


def measure_footing(plan: Plan) -> dict[str, float]:
    """The furthest that a planted point of a sole slides, and the deepest that any point sinks."""
    time_s = plan.motion["time"].to_numpy()
    is_afoot = ~plan.during("ride")
    slip_m = depth_m = 0.0
    for side in SIDES:
        points = _outline(plan, side)
        flat = points[is_afoot].reshape(-1, 3)
        depth_m = max(
            depth_m, float((plan.scene.ground(flat + DEEPEST_M * Z)[0] - flat[:, 2]).max())
        )
        for _, stance in plan.contacts[plan.contacts["segment"] == f"{side}_foot"].iterrows():
            point, normal = stance.iloc[3:9].to_numpy(float).reshape(2, 3)
            during = points[(time_s >= stance["start_s"]) & (time_s <= stance["end_s"])] - point
            for track in np.moveaxis(during, 1, 0):
                if len(down := track[dot(track, normal) < TOUCHING_M]):
                    along = down - dot(down, normal)[:, None] * normal
                    slip_m = max(slip_m, float(norm(np.ptp(along, axis=0))))
    return {"slip_mm": 1000 * slip_m, "penetration_mm": 1000 * depth_m}


def _outline(plan: Plan, side: str) -> np.ndarray:
    """By time: points down both edges of the sole, on the foot and on the toes."""
    (heel, ball, tip), half_width = sole_geometry(plan.skeleton)
    joint = plan.skeleton["offset"].to_numpy()[SEGMENT_INDEX[f"{side}_toes"]]
    parts = {"foot": np.linspace(heel, ball, 8)[:-1], "toes": np.linspace(ball, tip, 4) - joint}
    position, rotation = segment_poses(plan.motion)
    edges = [
        position[:, [link]] + rotate(rotation[:, [link]], local + out * half_width * Y)
        for name, local in parts.items()
        for link in [SEGMENT_INDEX[f"{side}_{name}"]]
        for out in (-1, 1)
    ]
    return np.concatenate(edges, axis=1)
