"""The trajectory of one foot through a walk: all that is decided before the legs are fitted.

A foot is described by a *pivot*, about which it may pitch. In the stance phase the pivot is still:
it is the heel from a heel strike until the foot is flat, and otherwise the ball, under the
metatarsophalangeal (MTP) joint. In the swing phase it travels from one stance's last pivot to the
next one's first. How far the foot pitches, and how high it lifts, is left to `leg_optimiser`.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import xarray as xr

from lookwalk._core import rotations
from lookwalk._core.rotations import X, Y, Z, dot, rotate
from lookwalk._core.signals import interpolate, minimum_jerk, smoothstep
from lookwalk.body import SEGMENT_INDEX, SIDE_SIGN, sole_geometry
from lookwalk.place.navigation import LEAST_STEP_M, step_height
from lookwalk.tasks.gait.pattern import (
    ASCENT,
    DESCENT,
    ON_THE_SPOT,
    STANCE,
    SWING,
    TIMING,
    ByStepType,
    StanceAnkle,
    StanceCop,
    StanceKnee,
)
from lookwalk.tasks.gait.step_timing import GaitEvents, timing_weights
from lookwalk.tasks.pose import horizontal

# Times that are nearer than this count as equal.
TIME_TOLERANCE_S = 1e-6
# A step that is more on the spot than this lands on the forefoot, as a step on a stair does.
HEEL_STRIKE_MOST_ON_THE_SPOT = 0.65
# A foot that lands on its forefoot takes at least this many double supports to be flat.
LEAST_FOREFOOT_FLAT = 1.2
# Every foot is flat for at least this long before heel-off.
LEAST_FLAT_S = 0.05
# Mid-stance is this weighted mean of the times of opposite toe-off and opposite contact.
MID_STANCE_WEIGHTS = (0.45, 0.55)
# The centre of pressure has come to rest this long after the last initial contact.
COP_SETTLING_S = 0.4
# A floor under the parameters of `Timing.swing_progress`, so that a swing starts and ends gently.
LEAST_PROGRESS_SHAPE = 1.8
# Before a heel strike the toes straighten: from this phase of the swing, over this fraction of it.
TOES_STRAIGHTEN_FROM = 0.1
TOES_STRAIGHTEN_OVER = 0.5


@dataclass(frozen=True, eq=False)
class FootTrajectory:
    """What one foot is to do, at each frame of the solver.

    Attributes
    ----------
    pivot_m
        The pivot's planned position in the world, shape (frame, 3).
    pivot_on_foot_m
        The same point in the foot's own frame, from the ankle, shape (frame, 3).
    flat_rotation
        The foot's rotation in the world before it pitches, shape (frame, 4).
    swing_phase
        The fraction of the swing phase that is done, or NaN in the stance phase.
    toe_bend
        1 where the toes stay level as the heel rises, and 0 where they follow the foot.
    may_raise_toes, may_raise_heel
        Which way the foot may pitch: neither while it is flat, and both in the swing phase.
    knee_target_rad, ankle_target_rad
        The knee flexion and the ankle dorsiflexion to aim at.
    cop_m
        The foot's centre of pressure in the world, shape (frame, 3).
    load
        Its load, from 0 to 1, in proportion to which the two feet share the body's weight.
    """

    pivot_m: np.ndarray
    pivot_on_foot_m: np.ndarray
    flat_rotation: np.ndarray
    swing_phase: np.ndarray
    toe_bend: np.ndarray
    may_raise_toes: np.ndarray
    may_raise_heel: np.ndarray
    knee_target_rad: np.ndarray
    ankle_target_rad: np.ndarray
    cop_m: np.ndarray
    load: np.ndarray


class _Keyframes(NamedTuple):
    """The values of a curve at a few times."""

    time_s: np.ndarray
    values: np.ndarray


def plan_foot_trajectory(skeleton: xr.Dataset, events: GaitEvents, side: str) -> FootTrajectory:
    """Lay out one foot's stance and swing phases.

    Parameters
    ----------
    skeleton
        The body.
    events
        The footprints of the walk, and their timing.
    side
        "left" or "right".

    Returns
    -------
    FootTrajectory
        At the times `events.time_s`.
    """
    time_s = events.time_s
    frame_count = len(time_s)
    heel_m = sole_geometry(skeleton)[0][0]
    ball_joint_m = skeleton["offset"].to_numpy()[SEGMENT_INDEX["left_toes"]]
    stances = [n for n, footprint in enumerate(events.footprints) if footprint.side == side]
    # A swing has the number of the footprint that it lands on.
    swings = stances[1:]

    knee_keys = [_stance_knee_keys(events, number) for number in stances]
    knee_keys += [_swing_keys(events, number, SWING.knee_deg) for number in swings]
    ankle_keys = [_stance_ankle_keys(events, number) for number in stances]
    ankle_keys += [_swing_keys(events, number, SWING.ankle_deg) for number in swings]
    cop_keys = _joined([_cop_keys(events, number, ball_joint_m[0]) for number in stances])
    load_keys = _joined([_load_keys(events, number) for number in stances])
    straightest_knee_rad = np.radians(STANCE.standing_knee_deg)

    foot = FootTrajectory(
        pivot_m=np.zeros((frame_count, 3)),
        pivot_on_foot_m=np.zeros((frame_count, 3)),
        flat_rotation=np.zeros((frame_count, 4)),
        swing_phase=np.full(frame_count, np.nan),
        toe_bend=np.ones(frame_count),
        may_raise_toes=np.ones(frame_count, bool),
        may_raise_heel=np.ones(frame_count, bool),
        knee_target_rad=np.maximum(_angle_curve_rad(knee_keys, time_s), straightest_knee_rad),
        ankle_target_rad=_angle_curve_rad(ankle_keys, time_s),
        cop_m=interpolate(time_s, *cop_keys),
        load=np.interp(time_s, *load_keys),
    )
    for number in stances:
        _fill_stance(foot, events, number, time_s, heel_m, ball_joint_m)
    for number in swings:
        _fill_swing(foot, events, number, time_s, skeleton.height_m)
    return foot


def _fill_stance(
    foot: FootTrajectory,
    events: GaitEvents,
    number: int,
    time_s: np.ndarray,
    heel_m: np.ndarray,
    ball_joint_m: np.ndarray,
) -> None:
    """Write a stance phase: the foot rocks down on heel or ball, lies flat, and rolls off."""
    footprint = events.footprints[number]
    stance = events.stance(number)
    limits_s = [stance.initial_contact_s - TIME_TOLERANCE_S, stance.toe_off_s + TIME_TOLERANCE_S]
    frames = slice(*np.searchsorted(time_s, limits_s))
    # The first two footprints are not landed on, and the last two are not left.
    is_landing = (time_s[frames] < _foot_flat_s(events, number)) & (number > 1)
    is_rolling_off = (time_s[frames] > _heel_off_s(events, number)) & (number < events.last - 1)
    is_on_heel = is_landing & _is_heel_strike(events, number)

    pivot_on_foot_m = np.where(is_on_heel[:, None], heel_m, ball_joint_m)
    sole_under_ankle_m = heel_m[2] * Z
    flat = footprint.rotation
    foot.pivot_on_foot_m[frames] = pivot_on_foot_m
    foot.pivot_m[frames] = footprint.point + rotate(flat, pivot_on_foot_m - sole_under_ankle_m)
    foot.flat_rotation[frames] = flat
    foot.may_raise_toes[frames] = is_on_heel
    foot.may_raise_heel[frames] = (is_landing & ~is_on_heel) | is_rolling_off


def _fill_swing(
    foot: FootTrajectory, events: GaitEvents, number: int, time_s: np.ndarray, height_m: float
) -> None:
    """Write a swing phase, between the stance phases that are already written on either side."""
    from scipy.special import betainc

    start_s = events.toe_off_s[number - 2]
    end_s = events.initial_contact_s[number]
    frames = slice(*np.searchsorted(time_s, [start_s + TIME_TOLERANCE_S, end_s - TIME_TOLERANCE_S]))
    before, after = frames.start - 1, frames.stop
    phase = (time_s[frames] - start_s) / (end_s - start_s)
    shape = TIMING.swing_progress.blend(timing_weights(events.stride_weights[number]))
    progress = betainc(*np.maximum(shape, LEAST_PROGRESS_SHAPE), phase)[:, None]

    foot.swing_phase[frames] = phase
    for path in (foot.pivot_m, foot.pivot_on_foot_m):
        path[frames] = path[before] + progress * (path[after] - path[before])
    bulge = 4 * progress * (1 - progress)
    foot.pivot_m[frames] += bulge * _sideways_detour_m(events, number, height_m)
    foot.flat_rotation[frames] = rotations.slerp(
        foot.flat_rotation[before], foot.flat_rotation[after], minimum_jerk(phase)
    )
    if _is_heel_strike(events, number):
        straightened = smoothstep((phase - TOES_STRAIGHTEN_FROM) / TOES_STRAIGHTEN_OVER)
        foot.toe_bend[frames] = 1 - straightened


def _sideways_detour_m(events: GaitEvents, number: int, height_m: float) -> np.ndarray:
    """How far out a swinging foot must go at mid-swing to pass the stance foot, as in a turn."""
    start, stance_foot, end = events.footprints[number - 2 : number + 1]
    outward = horizontal(SIDE_SIGN[end.side] * rotate(stance_foot.rotation, Y))
    gap_m = dot((start.point + end.point) / 2 - stance_foot.point, outward)
    return outward * max(0.0, SWING.passing_gap_per_height * height_m - float(gap_m))


def _is_heel_strike(events: GaitEvents, number: int) -> bool:
    """Whether the foot lands heel first, as it does after a step of some length with no riser."""
    previous = events.footprints[max(0, number - 1)]
    footprint = events.footprints[number]
    riser_m = step_height(footprint.point - previous.point, footprint.normal, previous.normal)
    goes_somewhere = events.step_weights[number, ON_THE_SPOT] < HEEL_STRIKE_MOST_ON_THE_SPOT
    return bool(goes_somewhere and abs(riser_m) < LEAST_STEP_M)


def _foot_flat_s(events: GaitEvents, number: int) -> float:
    """When the foot must be flat after landing."""
    stance = events.stance(number)
    if _is_heel_strike(events, number):
        periods = TIMING.foot_flat.level
    else:
        blended = float(TIMING.foot_flat.blend(events.step_weights[number]))
        periods = max(LEAST_FOREFOOT_FLAT, blended)
    double_support_s = stance.opposite_toe_off_s - stance.initial_contact_s
    latest_s = _heel_off_s(events, number) - LEAST_FLAT_S
    return min(stance.initial_contact_s + periods * double_support_s, latest_s)


def _heel_off_s(events: GaitEvents, number: int) -> float:
    """When the heel may start to rise."""
    stance = events.stance(number)
    fraction = float(TIMING.heel_off.blend(events.next_step_weights(number)))
    single_support_s = stance.opposite_contact_s - stance.opposite_toe_off_s
    return stance.opposite_toe_off_s + fraction * single_support_s


def _stance_knee_keys(events: GaitEvents, number: int) -> _Keyframes:
    """Target knee flexion in degrees, at the events of a stance phase."""
    table = STANCE.knee_deg
    arriving = events.step_weights[number]
    leaving = events.next_step_weights(number)
    early = StanceKnee(*table.blend(arriving))
    late = StanceKnee(*table.blend(leaving))
    # Mid-stance belongs to both steps: to a climb that is ending, or a descent that begins.
    mid_stance_deg = (
        table.level.mid_stance
        + arriving[ASCENT] * (table.ascent.mid_stance - table.level.mid_stance)
        + leaving[DESCENT] * (table.descent.mid_stance - table.level.mid_stance)
    )
    # After a step down, the knee gives way under load only if the descent goes on.
    descent_ends = arriving[DESCENT] * max(0, 1 - 2 * leaving[DESCENT])
    giving_way_deg = table.descent.opposite_toe_off - table.on_the_spot.opposite_toe_off
    knee = StanceKnee(
        initial_contact=early.initial_contact,
        opposite_toe_off=early.opposite_toe_off - descent_ends * giving_way_deg,
        mid_stance=mid_stance_deg,
        opposite_contact=late.opposite_contact,
        toe_off=late.toe_off,
    )
    standing_deg = STANCE.standing_knee_deg
    if number < 2:
        knee = knee._replace(initial_contact=standing_deg, opposite_toe_off=standing_deg)
    if number >= events.last - 1:
        knee = knee._replace(opposite_contact=standing_deg, toe_off=standing_deg)

    stance = events.stance(number)
    keys = [
        (stance.initial_contact_s, knee.initial_contact),
        (stance.opposite_toe_off_s, knee.opposite_toe_off),
    ]
    if number < events.last:  # the last footprint has no single support
        early_weight, late_weight = MID_STANCE_WEIGHTS
        mid_stance_s = (
            early_weight * stance.opposite_toe_off_s + late_weight * stance.opposite_contact_s
        )
        keys.append((mid_stance_s, knee.mid_stance))
        keys.append((stance.opposite_contact_s, knee.opposite_contact))
    keys.append((stance.toe_off_s, knee.toe_off))
    return _Keyframes(*np.transpose(keys))


def _stance_ankle_keys(events: GaitEvents, number: int) -> _Keyframes:
    """Target ankle dorsiflexion in degrees, at the events of a stance phase."""
    stance = events.stance(number)
    early = StanceAnkle(*STANCE.ankle_deg.blend(events.step_weights[number]))
    late = StanceAnkle(*STANCE.ankle_deg.blend(events.next_step_weights(number)))
    keys = [(stance.initial_contact_s, early.initial_contact)]
    if number < events.last:
        keys.append((_heel_off_s(events, number), late.heel_off))
        keys.append((stance.opposite_contact_s, late.opposite_contact))
        keys.append((stance.toe_off_s, late.toe_off))
    return _Keyframes(*np.transpose(keys))


def _swing_keys(
    events: GaitEvents, number: int, table_deg: ByStepType[tuple[float, ...]]
) -> _Keyframes:
    """A joint's target angles in degrees, through the swing phase that ends on a footprint."""
    start_s = events.toe_off_s[number - 2]
    swing_s = events.initial_contact_s[number] - start_s
    time_s = start_s + np.array(SWING.phases) * swing_s
    return _Keyframes(time_s, table_deg.blend(events.stride_weights[number]))


def _cop_keys(events: GaitEvents, number: int, ankle_to_ball_m: float) -> _Keyframes:
    """The centre of pressure in the world: it rolls forward until opposite contact, then stays."""
    start = StanceCop(*STANCE.cop.blend(events.step_weights[number])).initial_contact
    end = StanceCop(*STANCE.cop.blend(events.next_step_weights(number))).opposite_contact
    if number < 2:
        start = STANCE.standing_cop
    if number >= events.last - 1:
        end = STANCE.standing_cop
    footprint = events.footprints[number]
    to_ball_m = rotate(footprint.rotation, X) * ankle_to_ball_m
    points_m = footprint.point + np.outer([start, end, end], to_ball_m)

    stance = events.stance(number)
    rolled_s = min(stance.opposite_contact_s, events.initial_contact_s[-1] + COP_SETTLING_S)
    time_s = [stance.initial_contact_s, rolled_s, stance.toe_off_s + TIME_TOLERANCE_S]
    return _Keyframes(np.array(time_s), points_m)


def _load_keys(events: GaitEvents, number: int) -> _Keyframes:
    """The foot's load at the four gait events. Standing, each foot has a half."""
    load = np.array([0.0, 1, 1, 0])
    if number == 0:
        load[:3] = 0.5, 0.5, 0.4
    elif number == 1:
        load[0] = 0.5
    if number == events.last - 1:
        load[3] = 0.5
    elif number == events.last:
        load[1:] = 0.5
    return _Keyframes(np.array(events.stance(number)), load)


def _joined(parts: list[_Keyframes]) -> _Keyframes:
    """The keyframes of several phases, with the phases in order of time."""
    in_order = sorted(parts, key=lambda part: part.time_s[0])
    return _Keyframes(
        np.concatenate([part.time_s for part in in_order]),
        np.concatenate([part.values for part in in_order]),
    )


def _angle_curve_rad(keys_deg: list[_Keyframes], time_s: np.ndarray) -> np.ndarray:
    """A cubic curve through key angles that never overshoots them, and holds its end values."""
    from scipy.interpolate import PchipInterpolator

    keys = _joined(keys_deg)
    curve_deg = PchipInterpolator(keys.time_s, keys.values)
    return np.radians(curve_deg(np.clip(time_s, keys.time_s[0], keys.time_s[-1])))
