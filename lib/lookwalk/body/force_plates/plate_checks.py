"""Whether what the plates measured can belong to the motion."""

import numpy as np
import xarray as xr

from lookwalk._core.rotations import dot, norm
from lookwalk._core.signals import interpolate
from lookwalk.body.anatomy import GRAVITY_M_S2
from lookwalk.body.contacts import sole_points
from lookwalk.body.dynamics import inverse_dynamics
from lookwalk.body.force_plates.plate_steps import Step
from lookwalk.body.motion import centre_acceleration, time_step

SHORTEST_EVIDENCE_S = 0.25
# Forces that vary by less, in body weights, say nothing of their sign or their timing.
LEAST_LEVEL_SPREAD, LEAST_VERTICAL_SPREAD = 0.02, 0.05
OPPOSED, MATCHED = -0.5, 0.8
LAG_RANGE_S = (0.035, 0.2)
OFF_SOLE_M, BEYOND_FOOT_SHARE = 0.1, 0.3
OFF_BALANCE_M = 0.07


def find_contradiction(
    skeleton: xr.Dataset, motion: xr.Dataset, forces: xr.Dataset, is_whole: np.ndarray
) -> str:
    """How the plates break Newton's second law in the frames where they bear the whole body."""
    step_s = time_step(motion)
    frames = 1 + np.flatnonzero(is_whole[1:-1])
    if len(frames) * step_s < SHORTEST_EVIDENCE_S:
        return ""
    needed = centre_acceleration(skeleton, motion)
    measured = forces["force"].to_numpy()[frames].sum(axis=1) / skeleton.mass_kg / GRAVITY_M_S2
    if reversed_axes := [
        name
        for axis, name in enumerate(("forward", "sideways"))
        if measured[:, axis].std() > LEAST_LEVEL_SPREAD
        and _correlation(measured[:, axis], needed[frames, axis]) < OPPOSED
    ]:
        return (
            f"the {' and '.join(reversed_axes)} force opposes the body's acceleration. An axis of "
            "the forces probably has the wrong sign"
        )
    if measured[:, 2].std() < LEAST_VERTICAL_SPREAD:
        return ""
    reach = round(LAG_RANGE_S[1] / step_s)
    fits = {
        lag: _correlation(measured[:, 2], needed[:, 2].take(frames - lag, mode="clip"))
        for lag in range(-reach, reach + 1)
    }
    lag = max(fits, key=fits.__getitem__)
    if abs(lag) * step_s > LAG_RANGE_S[0] and fits[lag] > max(MATCHED, (1 + fits[0]) / 2):
        return (
            f"the forces come about {1000 * abs(lag) * step_s:.0f} ms "
            f"{'after' if lag > 0 else 'before'} the motion. Check how the two are synchronised"
        )
    return ""


def _correlation(a: np.ndarray, b: np.ndarray) -> float:
    return float(np.mean((a - a.mean()) * (b - b.mean())) / max(a.std() * b.std(), 1e-12))


def find_imbalance(
    skeleton: xr.Dataset, motion: xr.Dataset, forces: xr.Dataset, is_whole: np.ndarray
) -> str:
    """A shifted centre of pressure leaves a moment at the root that does not average out."""
    if is_whole.sum() * time_step(motion) < SHORTEST_EVIDENCE_S:
        return ""
    residual = inverse_dynamics(skeleton, motion, forces)["torque"].to_numpy()[is_whole, 0, :2]
    shift_m = norm(residual.sum(axis=0)) / forces["force"].to_numpy()[is_whole, :, 2].sum()
    if shift_m > OFF_BALANCE_M:
        return f"the centre of pressure lies {shift_m:.2f} m from where it would balance the body"
    return ""


def find_misplacement(
    trial: xr.Dataset, skeleton: xr.Dataset, motion: xr.Dataset, steps: list[Step]
) -> str:
    """How the centre of pressure misses the sole, in the first step in which it does."""
    clock, time_s = trial["plate_time"].to_numpy(), motion["time"].to_numpy()
    soles = sole_points(skeleton, motion)
    for step in steps:
        inside = np.arange(step.samples.start, step.samples.stop)
        inside = inside[(clock[inside] >= time_s[0]) & (clock[inside] <= time_s[-1])]
        load = trial["plate_force"].to_numpy()[inside, step.plate, 2]
        point = trial["plate_point"].to_numpy()[inside, step.plate]
        heel, ball, tip = np.moveaxis(interpolate(clock[inside], time_s, soles[:, step.foot]), 1, 0)
        rise = np.median(point[:, 2] - np.minimum(heel, ball)[:, 2])
        where = f"the centre of pressure of plate {step.plate + 1} lies"
        if abs(rise) > OFF_SOLE_M:
            return f"{where} {abs(rise):.2f} m {'above' if rise > 0 else 'below'} the sole"
        along = dot(point - heel, tip - heel) / dot(tip - heel, tip - heel)
        for end, is_beyond in (("ahead of the toes", along > 1), ("behind the heel", along < 0)):
            if (share := load @ is_beyond / load.sum()) > BEYOND_FOOT_SHARE:
                return f"{where} {end} for {share:.0%} of a step's load"
    return ""
