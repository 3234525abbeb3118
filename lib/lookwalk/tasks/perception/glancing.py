"""Where a head points when nothing draws it: as its action's profile says, and into turns."""

from collections.abc import Mapping

import numpy as np

from lookwalk import head
from lookwalk._core.rotations import Y, Z, from_axis_angle, heading, multiply
from lookwalk._core.signals import gaussian_smooth
from lookwalk.body import SEGMENT_INDEX
from lookwalk.errors import InputError, require_choice
from lookwalk.head import Behaviour, Lifelike
from lookwalk.tasks.planner import Plan

ACTIONS = ("standing", "walking", "conversing")
Heads = Mapping[str, Behaviour | Lifelike]
CHAIN = ("upper_chest", "neck", "head")
SHARES = np.array([0, 0.4, 1])
# Short of the neck's range, because a walking body twists under the head.
LIMITS_RAD = np.radians([70, 45])
FADE_S, STRIDE_S = 0.3, 0.3


def actions_of(plan: Plan) -> np.ndarray:
    """By frame, an index into ACTIONS."""
    return np.select([plan.during("full_step", "roll"), plan.during("talk")], [1, 2], 0)


def idle_angles(plan: Plan, heads: Heads, lead_s: float, walks: int, seed: int) -> np.ndarray:
    """Yaw and pitch in radians from the planned head, by frame and walk."""
    from scipy.interpolate import CubicSpline

    if not isinstance(heads, Mapping):
        raise InputError("heads has a profile for each action: give .lifelike or .actions.")
    if heads and heads.keys().isdisjoint(ACTIONS):
        require_choice("An action in heads", next(iter(heads)), ACTIONS)
    time_s, actions = plan.motion["time"].to_numpy(), actions_of(plan)
    angles, step_s = np.zeros((len(time_s), walks, 2)), time_s[1]
    simulation = head.Simulation(
        seed=seed, simulation_s=time_s[-1] + 2, repeats=walks, relative_to_body=True
    )
    for number, action in enumerate(ACTIONS):
        if action in heads and (is_on := actions == number).any():
            run = head.simulate({action: heads[action]}, simulation).isel(action=0)
            own = np.stack([run["yaw"].T, run.get("pitch", 0 * run["yaw"]).T], axis=-1)
            curve = CubicSpline(run["time"], np.radians(own - own[0]))
            angles += gaussian_smooth(1.0 * is_on, FADE_S, step_s=step_s)[:, None, None] * curve(
                time_s
            )
    trunk = np.unwrap(heading(plan.motion["rotation"].to_numpy()[:, SEGMENT_INDEX[CHAIN[0]]]))
    trunk = gaussian_smooth(trunk, STRIDE_S, step_s=step_s)
    angles[..., 0] += (np.interp(time_s + lead_s, time_s, trunk) - trunk)[:, None]
    size = np.square(angles / LIMITS_RAD).sum(axis=-1, keepdims=True)
    return angles / (1 + size**2) ** 0.25


def turn_chain(rotation: np.ndarray, angles: np.ndarray) -> np.ndarray:
    """One frame's rotations by walk and bone, from its segments' and the walks' idle angles."""
    yaw, pitch = (angles[..., at, None] * SHARES for at in range(2))
    planned = rotation[[SEGMENT_INDEX[name] for name in CHAIN]]
    return multiply(planned, multiply(from_axis_angle(Z, yaw), from_axis_angle(Y, -pitch)))
