"""The ground's force on each foot, from the motion alone."""

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk._core import rotations
from lookwalk._core.rotations import Y, Z, dot, unit
from lookwalk._core.signals import gaussian_smooth, smoothstep
from lookwalk.body.anatomy import FEET, SEGMENT_INDEX
from lookwalk.body.conditioning import exponential_average
from lookwalk.body.contacts import NORMAL, POINT, foot_contacts, sole_points
from lookwalk.body.dynamics import inverse_dynamics, make_forces
from lookwalk.body.motion import centre_of_mass, segment_poses, time_step
from lookwalk.body.skeleton import sole_geometry
from lookwalk.errors import require_choice, require_range

MODELS = ("full", "paper")
LONGEST_HANDOVER_S = 0.3
USUAL_HANDOVER_S = 0.16
# In walking, both feet's forces point at a spot 5-70 cm above the centre of mass (Maus 2010).
PIVOT_HEIGHTS = 0.2
# Over this range of pitch, in radians, the load leaves the end of the foot that is rising.
LIFTING = np.radians([2.0, 10.0])
# The load passes from the ball onto the toes as the heel rises, to this share at this pitch.
LOADED_TOES, ON_TOES = 0.7, np.radians(60)
PATCH = 0.1  # of a foot's length, around a point of support
SWAY_S = 0.3


def estimate_ground_force(
    skeleton: xr.Dataset,
    motion: xr.Dataset,
    contacts: pd.DataFrame,
    *known: xr.Dataset,
    model: str = "full",
    smoothing_s: float = 0.03,
) -> xr.Dataset:
    """The force, free torque and centre of pressure of each foot, given any other `known` forces.

    `full` supplies what the whole body's dynamics needs, and hands it from foot to foot. `paper`
    splits the vertical part equally, and lags it with the time constant `smoothing_s`.
    """
    require_choice("model", model, MODELS)
    require_range("smoothing_s", smoothing_s, 0)
    time_s, feet = motion["time"].to_numpy(), foot_contacts(contacts)
    needed = inverse_dynamics(skeleton, motion, *known)
    force, moment = (needed[name].to_numpy()[:, 0] for name in ("force", "torque"))
    is_down, anchor, normal = _ground_under(time_s, feet)
    ball, ahead, limits = _support(skeleton, motion, anchor, normal)
    along = limits.mean(axis=-1)
    point = ball + along[..., None] * ahead
    if model == "paper":
        equal = is_down / np.maximum(is_down.sum(axis=1, keepdims=True), 1)
        alpha = -np.expm1(-time_step(motion) / smoothing_s) if smoothing_s else 1.0
        vertical = exponential_average(equal * np.maximum(force[:, 2:], 0), alpha)
        return make_forces(time_s, FEET, vertical[..., None] * Z, np.zeros_like(point), point)

    root = segment_poses(motion)[0][:, :1]
    # Quicker shifts than a sway are mostly noise, and move the centres of pressure instead.
    lever = _lever_share(force, moment, point - root)
    lever = gaussian_smooth(lever, SWAY_S / 3, step_s=time_step(motion))
    share = _shares(time_s, feet, is_down, lever)
    # The ground cannot pull. What it cannot supply stays at the root, as a residual.
    share = (share * (force[:, 2:] > 0))[..., None]
    pivot = centre_of_mass(skeleton, motion).to_numpy() + PIVOT_HEIGHTS * skeleton.height_m * Z
    lean = pivot[:, None] - point
    lean /= np.maximum(lean[..., 2:], 0.3 * skeleton.height_m)
    apart = (lean - (share * lean).sum(axis=1, keepdims=True)) * [1, 1, 0]
    each = share * (force[:, None] + force[:, None, 2:] * apart)

    def unbalanced(place: np.ndarray) -> np.ndarray:
        return moment - np.cross(place - root, each).sum(axis=1)

    shift = _balancing_shift(force, unbalanced(point))[:, None]
    across, half_width = np.cross(normal, ahead), sole_geometry(skeleton)[1]
    along = np.clip(along + dot(shift, ahead), limits[..., 0], limits[..., 1])
    sideways = np.clip(dot(shift, across), -half_width, half_width)
    point = ball + along[..., None] * ahead + sideways[..., None] * across
    return make_forces(time_s, FEET, each, share * unbalanced(point)[:, None] * Z, point)


def _ground_under(time_s: np.ndarray, feet: list[pd.DataFrame]) -> tuple[np.ndarray, ...]:
    """Whether each foot is down, and the plane of its last contact."""
    is_down = np.zeros((len(time_s), 2), bool)
    anchor, normal = np.zeros((len(time_s), 2, 3)), np.tile(Z, (len(time_s), 2, 1))
    for foot, rows in enumerate(feet):
        if len(rows):
            last = np.searchsorted(rows["start_s"].to_numpy(), time_s, side="right") - 1
            is_down[:, foot] = (last >= 0) & (time_s <= rows["end_s"].to_numpy()[last])
            anchor[:, foot] = rows[POINT].to_numpy(float)[np.maximum(last, 0)]
            normal[:, foot] = unit(rows[NORMAL].to_numpy(float))[np.maximum(last, 0)]
    return is_down, anchor, normal


def _support(
    skeleton: xr.Dataset, motion: xr.Dataset, anchor: np.ndarray, normal: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The ground under each ball, the foot's heading, and how far back and ahead it can bear."""
    heel, ball, _ = np.moveaxis(sole_points(skeleton, motion), 2, 0)
    left = rotations.rotate(segment_poses(motion)[1][:, [SEGMENT_INDEX[foot] for foot in FEET]], Y)
    ahead = unit(np.cross(left, normal))
    pitch = np.arctan2(dot(heel - ball, normal), dot(ball - heel, ahead))
    heel_up, toes_up = (
        smoothstep((each - LIFTING[0]) / np.ptp(LIFTING)) for each in (pitch, -pitch)
    )
    stations = sole_geometry(skeleton)[0][:, 0]
    patch, rolled = PATCH * np.ptp(stations), smoothstep(pitch / ON_TOES)
    toes = rolled * LOADED_TOES * (stations[2] - stations[1])
    at_heel = np.minimum(dot(heel - ball, ahead) + patch / 2, -patch)
    rear = at_heel + heel_up * (-patch - at_heel)
    front = toes + toes_up * (at_heel + patch - toes)
    return ball - dot(ball - anchor, normal)[..., None] * normal, ahead, np.stack([rear, front], -1)


def _balancing_shift(force: np.ndarray, moment: np.ndarray) -> np.ndarray:
    """The level shift of a force that supplies the horizontal part of a moment."""
    return np.cross(Z, moment) / np.maximum(force[:, 2:], 1e-6)


def _lever_share(force: np.ndarray, moment: np.ndarray, arms: np.ndarray) -> np.ndarray:
    """The left foot's share of a load that stands between both, by the law of the lever."""
    span = (arms[:, 0] - arms[:, 1]) * [1, 1, 0]
    from_middle = _balancing_shift(force, moment - np.cross(arms.mean(axis=1), force))
    return np.clip(0.5 + dot(from_middle, span) / np.maximum(dot(span, span), 1e-4), 0, 1)


def _shares(
    time_s: np.ndarray, feet: list[pd.DataFrame], is_down: np.ndarray, lever: np.ndarray
) -> np.ndarray:
    """Each foot's share of the load. It ramps off a foot that leaves and onto one that lands.

    In a stride the two ramps cover the whole double support; in standing the lever rules between.
    """
    left = np.where(is_down.all(axis=1), lever, is_down[:, 0])
    both = _double_supports(feet)
    whole = [end - start for start, end, *_ in both if time_s[0] < start and end < time_s[-1]]
    strides = [each for each in whole if each <= LONGEST_HANDOVER_S]
    usual = float(np.median(strides)) if strides else USUAL_HANDOVER_S
    for start, end, before, after in both:
        opens, closes = start <= time_s[0], end >= time_s[-1]
        frames = slice(np.searchsorted(time_s, start), np.searchsorted(time_s, end, side="right"))
        if opens != closes and end - start < LONGEST_HANDOVER_S:
            # The motion cuts a stride's handover short.
            start, before = (min(start, end - usual), 1 - after) if opens else (start, before)
            end, after = (max(end, start + usual), 1 - before) if closes else (end, after)
            opens = closes = False
        ramp = max(min(end - start, LONGEST_HANDOVER_S), 1e-9)
        landing = 0 if opens else np.maximum(0, 1 - (time_s[frames] - start) / ramp)
        leaving = 0 if closes else np.maximum(0, 1 - (end - time_s[frames]) / ramp)
        left[frames] += (before - left[frames]) * landing + (after - left[frames]) * leaving
    return np.stack([left, 1 - left], axis=1) * is_down


def _double_supports(feet: list[pd.DataFrame]) -> list[tuple[float, float, int, int]]:
    """Each overlap's start and end, and whether the left foot is the one down before and after."""
    left, right = (rows[["start_s", "end_s"]].to_numpy(float) for rows in feet)
    return [
        (max(start, lands), min(end, leaves), int(start < lands), int(end > leaves))
        for start, end in left
        for lands, leaves in right[
            np.searchsorted(right[:, 1], start) : np.searchsorted(right[:, 0], end, side="right")
        ]
    ]
