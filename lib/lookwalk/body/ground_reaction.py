"""Estimate each foot's ground reaction force (GRF) and centre of pressure (CoP) from the motion.

Inverse dynamics with a free root gives the force and moment that the whole body needs. In single
support one foot supplies them. In double support the split is indeterminate, and the rules here
settle it: how much each foot takes, which way its force points, and where on the sole it acts.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk._core import rotations
from lookwalk._core.rotations import Y, Z, dot, unit
from lookwalk._core.signals import gaussian_smooth, smoothstep
from lookwalk.body.anatomy import FEET, FOOT_INDICES, ROOT, Support, on_feet
from lookwalk.body.external_support import support_by_balance
from lookwalk.body.gait_events import NORMAL_COLUMNS, POINT_COLUMNS, contacts_by_foot, sole_points
from lookwalk.body.motion import centre_of_mass, segment_poses, time_step
from lookwalk.body.motion_filters import exponential_average
from lookwalk.body.newton_euler import inverse_dynamics, make_forces
from lookwalk.body.skeleton import sole_geometry
from lookwalk.errors import require_choice, require_range

MODELS = ("full", "paper")

# A double support that is longer than this is standing, not part of a stride.
MAX_WEIGHT_TRANSFER_S = 0.3
DEFAULT_DOUBLE_SUPPORT_S = 0.16
# Quicker shifts of weight than a sway are mostly noise, and move the CoPs instead.
SWAY_S = 0.3

# In walking, both GRFs point at a virtual pivot 5-70 cm above the centre of mass (Maus 2010).
PIVOT_RISE_PER_HEIGHT = 0.2
# Limits the slant of a GRF when the pivot is low over the foot.
MIN_PIVOT_HEIGHT_PER_HEIGHT = 0.3

# Over this range of the foot's pitch, the load leaves the end of the sole that is rising.
UNLOADING_PITCH_RAD = np.radians([2.0, 10.0])
# As the heel rises, the CoP may pass from the ball, under the metatarsophalangeal (MTP) joint,
# onto the toes: up to this fraction of their length, which it reaches at this pitch.
TOE_LOADING_SHARE = 0.7
FULL_TOE_LOADING_PITCH_RAD = np.radians(60)
# The length of sole that is down around the heel or the ball, when only that end is.
CONTACT_PATCH_PER_FOOT = 0.1


class _Ground(NamedTuple):
    """By time and foot: whether it is in stance, and the plane of its latest contact."""

    is_stance: np.ndarray
    point: np.ndarray
    normal: np.ndarray


class _BaseOfSupport(NamedTuple):
    """By time and foot: the rectangle on the ground in which the CoP can lie.

    Its origin is under the MTP joint, and its limits are along `forward`.
    """

    origin: np.ndarray
    forward: np.ndarray
    left: np.ndarray
    rear_m: np.ndarray
    front_m: np.ndarray
    half_width_m: float

    @property
    def middle_m(self) -> np.ndarray:
        return (self.rear_m + self.front_m) / 2

    @property
    def middle(self) -> np.ndarray:
        return self.origin + self.middle_m[..., None] * self.forward

    def shifted_from_middle(self, shift: np.ndarray) -> np.ndarray:
        """The point at this vector from the middle, or the nearest one inside the rectangle."""
        forward_m = np.clip(self.middle_m + dot(shift, self.forward), self.rear_m, self.front_m)
        left_m = np.clip(dot(shift, self.left), -self.half_width_m, self.half_width_m)
        return self.origin + forward_m[..., None] * self.forward + left_m[..., None] * self.left


class _DoubleSupport(NamedTuple):
    """An overlap of two stances, with the left foot's share (0 or 1) just before and after it."""

    start_s: float
    end_s: float
    left_share_before: int
    left_share_after: int

    @property
    def duration_s(self) -> float:
        return self.end_s - self.start_s


def estimate_ground_force(
    skeleton: xr.Dataset,
    motion: xr.Dataset,
    contacts: pd.DataFrame,
    *known: xr.Dataset,
    model: str = "full",
    smoothing_s: float = 0.03,
    all_forces_known: bool = False,
) -> xr.Dataset:
    """Estimate each foot's ground reaction force, free moment and centre of pressure.

    Parameters
    ----------
    skeleton, motion
        The body and its motion. Filter a measured one first.
    contacts
        The stance phases, as from `find_contacts`.
    *known
        Any other external forces, as from `apply_force`.
    model
        "full" supplies what the whole body's dynamics needs, and transfers it from foot to foot
        during double support. "paper" splits the vertical part equally, and lags it.
    smoothing_s
        The time constant of that lag.
    all_forces_known
        True if nothing touches the body but the ground and the `known` forces, as in a planned
        motion. No seat or rail is then looked for.

    Returns
    -------
    xarray.Dataset
        `force` (N), the free moment `torque` (N m) and the centre of pressure `point` (m), by
        time, load (left_foot, right_foot) and space. `inverse_dynamics` takes it as it is.
        `support` gives the `Support` of each frame. While the feet alone cannot balance the body,
        a seat or rail bears weight that is unknown, and the other three are NaN.

    References
    ----------
    The model "paper" is from section 5 of "Task-Driven Virtual Human Simulation for
    Performance-Based Accessibility Assessment of Built Environments". "full" is ours, with the
    virtual pivot point of Maus et al. (2010).

    Examples
    --------
    >>> from lookwalk.body import build_skeleton, find_contacts, pose
    >>> adult = build_skeleton(mass_kg=70, height_m=1.75)
    >>> standing = pose(adult, np.arange(101) / 100)
    >>> ground = estimate_ground_force(adult, standing, find_contacts(adult, standing))
    >>> ground["force"].sel(time=0.5, space="z").values.round(1).tolist()
    [343.2, 343.2]
    """
    require_choice("model", model, MODELS)
    require_range("smoothing_s", smoothing_s, 0)
    time_s = motion["time"].to_numpy()
    stances = contacts_by_foot(contacts)
    unsupported = inverse_dynamics(skeleton, motion, *known)
    total_force = unsupported["force"].to_numpy()[:, ROOT]
    total_moment = unsupported["torque"].to_numpy()[:, ROOT]
    ground = _ground_under_feet(time_s, stances)
    base = _base_of_support(skeleton, motion, ground)
    mid_sole = base.middle
    if all_forces_known:
        support = on_feet(len(time_s))
    else:
        support = support_by_balance(skeleton, motion, ground.is_stance, total_force, total_moment)

    def labelled(*vectors: np.ndarray) -> xr.Dataset:
        is_on_feet = (support == Support.FEET)[:, None, None]
        forces = make_forces(time_s, FEET, *np.where(is_on_feet, vectors, np.nan))
        return forces.assign(support=("time", support))

    if model == "paper":
        alpha = -np.expm1(-time_step(motion) / smoothing_s) if smoothing_s else 1.0
        grf = _split_vertical_force_equally(total_force, ground.is_stance, alpha)
        return labelled(grf, np.zeros_like(grf), mid_sole)

    # 1. Each foot's share of the load.
    root = segment_poses(motion).position[:, ROOT, None]
    lever_share = _left_share_by_lever(total_force, total_moment, mid_sole - root)
    lever_share = gaussian_smooth(lever_share, SWAY_S / 3, step_s=time_step(motion))
    share = _load_shares(time_s, stances, ground.is_stance, lever_share)
    # The ground cannot pull. What it cannot supply stays at the root, as a residual.
    share = (share * (total_force[:, 2:] > 0))[..., None]

    # 2. The direction of its force.
    slant = _slant_towards_pivot(skeleton, motion, mid_sole, share)
    grf = share * (total_force[:, None] + total_force[:, None, 2:] * slant)

    # 3. The CoPs shift together to supply the tipping moment. Free moments supply the vertical one.
    def residual_moment(cop: np.ndarray) -> np.ndarray:
        return total_moment - np.cross(cop - root, grf).sum(axis=1)

    cop = base.shifted_from_middle(_cop_shift(total_force, residual_moment(mid_sole))[:, None])
    free_moment = share * residual_moment(cop)[:, None] * Z
    return labelled(grf, free_moment, cop)


def _split_vertical_force_equally(
    total_force: np.ndarray, is_stance: np.ndarray, alpha: float
) -> np.ndarray:
    """The GRFs of the model "paper", by time, foot and space."""
    share = is_stance / np.maximum(is_stance.sum(axis=1, keepdims=True), 1)
    vertical_n = exponential_average(share * np.maximum(total_force[:, 2:], 0), alpha)
    return vertical_n[..., None] * Z


def _ground_under_feet(time_s: np.ndarray, stances_by_foot: list[pd.DataFrame]) -> _Ground:
    """Sample the table of contacts at every frame."""
    is_stance = np.zeros((len(time_s), len(FEET)), bool)
    point = np.zeros((len(time_s), len(FEET), 3))
    normal = np.tile(Z, (len(time_s), len(FEET), 1))
    for foot, stances in enumerate(stances_by_foot):
        if stances.empty:
            continue
        latest = np.searchsorted(stances["start_s"].to_numpy(), time_s, side="right") - 1
        is_stance[:, foot] = (latest >= 0) & (time_s <= stances["end_s"].to_numpy()[latest])
        latest_or_first = np.maximum(latest, 0)
        point[:, foot] = stances[POINT_COLUMNS].to_numpy(float)[latest_or_first]
        normal[:, foot] = unit(stances[NORMAL_COLUMNS].to_numpy(float))[latest_or_first]
    return _Ground(is_stance, point, normal)


def _base_of_support(skeleton: xr.Dataset, motion: xr.Dataset, ground: _Ground) -> _BaseOfSupport:
    """The part of each sole that is down: the heel, then all of it, then the forefoot."""
    heel, ball, _ = np.moveaxis(sole_points(skeleton, motion), 2, 0)
    foot_left = rotations.rotate(segment_poses(motion).rotation[:, FOOT_INDICES], Y)
    forward = unit(np.cross(foot_left, ground.normal))
    # Positive when the heel is raised.
    pitch_rad = np.arctan2(dot(heel - ball, ground.normal), dot(ball - heel, forward))
    heel_raised = smoothstep((pitch_rad - UNLOADING_PITCH_RAD[0]) / np.ptp(UNLOADING_PITCH_RAD))
    toes_raised = smoothstep((-pitch_rad - UNLOADING_PITCH_RAD[0]) / np.ptp(UNLOADING_PITCH_RAD))

    sole = sole_geometry(skeleton)
    heel_x_m, ball_x_m, tip_x_m = sole.points[:, 0]
    patch_m = CONTACT_PATCH_PER_FOOT * (tip_x_m - heel_x_m)
    toe_loading = smoothstep(pitch_rad / FULL_TOE_LOADING_PITCH_RAD)
    toes_limit_m = toe_loading * TOE_LOADING_SHARE * (tip_x_m - ball_x_m)
    heel_limit_m = np.minimum(dot(heel - ball, forward) + patch_m / 2, -patch_m)
    return _BaseOfSupport(
        origin=ball - dot(ball - ground.point, ground.normal)[..., None] * ground.normal,
        forward=forward,
        left=np.cross(ground.normal, forward),
        rear_m=heel_limit_m + heel_raised * (-patch_m - heel_limit_m),
        front_m=toes_limit_m + toes_raised * (heel_limit_m + patch_m - toes_limit_m),
        half_width_m=sole.half_width,
    )


def _slant_towards_pivot(
    skeleton: xr.Dataset, motion: xr.Dataset, cop: np.ndarray, share: np.ndarray
) -> np.ndarray:
    """Horizontal over vertical force that turns each GRF to the pivot, and cancels in their sum."""
    pivot_rise = PIVOT_RISE_PER_HEIGHT * skeleton.height_m * Z
    pivot = centre_of_mass(skeleton, motion).to_numpy() + pivot_rise
    to_pivot = pivot[:, None] - cop
    min_height_m = MIN_PIVOT_HEIGHT_PER_HEIGHT * skeleton.height_m
    slant = to_pivot / np.maximum(to_pivot[..., 2:], min_height_m)
    mean_slant = (share * slant).sum(axis=1, keepdims=True)
    return (slant - mean_slant) * [1, 1, 0]


def _cop_shift(force: np.ndarray, moment: np.ndarray) -> np.ndarray:
    """The horizontal shift of a force that supplies the horizontal part of a moment."""
    return np.cross(Z, moment) / np.maximum(force[:, 2:], 1e-6)


def _left_share_by_lever(force: np.ndarray, moment: np.ndarray, feet: np.ndarray) -> np.ndarray:
    """The left foot's share by the law of the lever. `moment` is about the origin of `feet`."""
    right_to_left = (feet[:, 0] - feet[:, 1]) * [1, 1, 0]
    cop_from_midpoint = _cop_shift(force, moment - np.cross(feet.mean(axis=1), force))
    squared_distance = np.maximum(dot(right_to_left, right_to_left), 1e-4)
    return np.clip(0.5 + dot(cop_from_midpoint, right_to_left) / squared_distance, 0, 1)


def _load_shares(
    time_s: np.ndarray,
    stances_by_foot: list[pd.DataFrame],
    is_stance: np.ndarray,
    lever_share: np.ndarray,
) -> np.ndarray:
    """Each foot's share of the load, which ramps up from initial contact and down to toe-off.

    In a stride the two ramps cover the whole double support. In standing, the law of the lever
    rules between them.
    """
    left_share = np.where(is_stance.all(axis=1), lever_share, is_stance[:, 0])
    double_supports = _find_double_supports(stances_by_foot)
    typical_s = _typical_double_support_s(double_supports, time_s)
    for support in double_supports:
        frames = slice(
            np.searchsorted(time_s, support.start_s),
            np.searchsorted(time_s, support.end_s, side="right"),
        )
        has_initial_contact = support.start_s > time_s[0]
        has_toe_off = support.end_s < time_s[-1]
        if has_initial_contact != has_toe_off and support.duration_s < MAX_WEIGHT_TRANSFER_S:
            support = _extend_past_motion(support, typical_s, backwards=has_toe_off)
            has_initial_contact = has_toe_off = True
        ramp_s = max(min(support.duration_s, MAX_WEIGHT_TRANSFER_S), 1e-9)
        since_contact = (time_s[frames] - support.start_s) / ramp_s
        until_toe_off = (support.end_s - time_s[frames]) / ramp_s
        weight_before = np.maximum(0, 1 - since_contact) if has_initial_contact else 0
        weight_after = np.maximum(0, 1 - until_toe_off) if has_toe_off else 0
        towards_before = (support.left_share_before - left_share[frames]) * weight_before
        towards_after = (support.left_share_after - left_share[frames]) * weight_after
        left_share[frames] += towards_before + towards_after
    return np.stack([left_share, 1 - left_share], axis=1) * is_stance


def _find_double_supports(stances_by_foot: list[pd.DataFrame]) -> list[_DoubleSupport]:
    """Every overlap of a left stance with a right one."""
    left, right = (stances[["start_s", "end_s"]].to_numpy(float) for stances in stances_by_foot)
    right_starts_s, right_ends_s = right.T
    double_supports = []
    for left_start_s, left_end_s in left:
        first = np.searchsorted(right_ends_s, left_start_s)
        stop = np.searchsorted(right_starts_s, left_end_s, side="right")
        double_supports += [
            _DoubleSupport(
                start_s=max(left_start_s, right_start_s),
                end_s=min(left_end_s, right_end_s),
                left_share_before=int(left_start_s < right_start_s),
                left_share_after=int(left_end_s > right_end_s),
            )
            for right_start_s, right_end_s in right[first:stop]
        ]
    return double_supports


def _typical_double_support_s(double_supports: list[_DoubleSupport], time_s: np.ndarray) -> float:
    """The median duration of those that belong to strides and lie wholly inside the motion."""
    durations_s = [
        support.duration_s
        for support in double_supports
        if time_s[0] < support.start_s and support.end_s < time_s[-1]
        if support.duration_s <= MAX_WEIGHT_TRANSFER_S
    ]
    return float(np.median(durations_s)) if durations_s else DEFAULT_DOUBLE_SUPPORT_S


def _extend_past_motion(
    support: _DoubleSupport, duration_s: float, *, backwards: bool
) -> _DoubleSupport:
    """Complete a stride's double support that the start or the end of the motion cuts short."""
    if backwards:
        start_s = min(support.start_s, support.end_s - duration_s)
        return support._replace(start_s=start_s, left_share_before=1 - support.left_share_after)
    end_s = max(support.end_s, support.start_s + duration_s)
    return support._replace(end_s=end_s, left_share_after=1 - support.left_share_before)
