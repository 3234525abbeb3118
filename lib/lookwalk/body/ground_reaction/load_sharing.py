"""Share the load between the feet in double support, and tell a level walk from other motion."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lookwalk._core.signals import smoothstep
from lookwalk.body.gait_events import contact_columns

# The weight passes to a foot that lands, or from one that leaves, in no longer than this.
MAX_WEIGHT_TRANSFER_S = 0.3
DEFAULT_DOUBLE_SUPPORT_S = 0.16

# A step is one of a walk if its double support lasts from the second to the third of these times.
# Below the first it is a run's, and beyond the last it is standing.
WALKING_DOUBLE_SUPPORT_S = (0.02, 0.06, 0.5, 0.7)
# In a jump, unlike a step, the feet land and leave within this time of each other.
MIN_STEP_S = 0.1
# It is level up to the first of these rises, in body heights, and a stair's from the second.
LEVEL_RISE_PER_HEIGHT = (0.04, 0.06)
# A walk is over when a single support has lasted this long. It fades out over the second time.
MAX_SINGLE_SUPPORT_S = 0.6
WALK_FADE_S = 0.3


class DoubleSupport(NamedTuple):
    """An overlap of two stances.

    Attributes
    ----------
    start_s, end_s
        Its times. They are infinite where it is standing that outlasts the motion.
    left_share_before, left_share_after
        The left foot's share of the load just before and after it: 0 or 1.
    rise_m
        The difference in height between the two feet's ground.
    alone_before_s, alone_after_s
        How long one foot has borne the body before it, and goes on to after it. Infinite where
        the motion's start or end cuts that short.
    """

    start_s: float
    end_s: float
    left_share_before: int
    left_share_after: int
    rise_m: float
    alone_before_s: float
    alone_after_s: float


def find_double_supports(
    time_s: np.ndarray, stances_by_foot: list[pd.DataFrame]
) -> list[DoubleSupport]:
    """Find every overlap of a left stance with a right one.

    Parameters
    ----------
    time_s
        The time of each frame.
    stances_by_foot
        From `contacts_by_foot`.

    Returns
    -------
    list of DoubleSupport
        In order of time. One that the motion's start or end cuts short is completed.
    """
    columns = ["start_s", "end_s", "z_m"]
    left, right = (contact_columns(stances, columns) for stances in stances_by_foot)
    right_starts_s, right_ends_s, _ = right.T
    overlaps = []
    for left_start_s, left_end_s, left_z_m in left.tolist():
        first = np.searchsorted(right_ends_s, left_start_s)
        stop = np.searchsorted(right_starts_s, left_end_s, side="right")
        overlaps += [
            DoubleSupport(
                start_s=max(left_start_s, right_start_s),
                end_s=min(left_end_s, right_end_s),
                left_share_before=int(left_start_s < right_start_s),
                left_share_after=int(left_end_s > right_end_s),
                rise_m=abs(left_z_m - right_z_m),
                alone_before_s=_time_apart_s(left_start_s, right_start_s, time_s),
                alone_after_s=_time_apart_s(left_end_s, right_end_s, time_s),
            )
            for right_start_s, right_end_s, right_z_m in right[first:stop].tolist()
        ]
    whole_durations_s = [
        overlap.end_s - overlap.start_s
        for overlap in overlaps
        if time_s[0] < overlap.start_s and overlap.end_s < time_s[-1]
        if overlap.end_s - overlap.start_s <= MAX_WEIGHT_TRANSFER_S
    ]
    typical_s = float(np.median(whole_durations_s or [DEFAULT_DOUBLE_SUPPORT_S]))
    return [_completed(overlap, time_s, typical_s) for overlap in overlaps]


def _time_apart_s(first_s: float, second_s: float, time_s: np.ndarray) -> float:
    """The time between two events, or infinity if either is only the motion's start or end."""
    are_seen = time_s[0] < min(first_s, second_s) and max(first_s, second_s) < time_s[-1]
    return abs(first_s - second_s) if are_seen else np.inf


def _completed(support: DoubleSupport, time_s: np.ndarray, typical_s: float) -> DoubleSupport:
    """Extend a double support past the motion: to a typical length if short, or else for ever."""
    has_contact, has_toe_off = support.start_s > time_s[0], support.end_s < time_s[-1]
    if has_contact == has_toe_off or support.end_s - support.start_s >= MAX_WEIGHT_TRANSFER_S:
        return support._replace(
            start_s=support.start_s if has_contact else -np.inf,
            end_s=support.end_s if has_toe_off else np.inf,
        )
    if has_toe_off:
        start_s = min(support.start_s, support.end_s - typical_s)
        return support._replace(start_s=start_s, left_share_before=1 - support.left_share_after)
    end_s = max(support.end_s, support.start_s + typical_s)
    return support._replace(end_s=end_s, left_share_after=1 - support.left_share_before)


def load_shares(
    time_s: np.ndarray,
    double_supports: list[DoubleSupport],
    is_stance: np.ndarray,
    lever_share: np.ndarray,
) -> np.ndarray:
    """Ramp each foot's share of the load up from initial contact, and down to toe-off.

    In a stride the two ramps cover the whole double support. In standing, the law of the lever
    rules between them.

    Parameters
    ----------
    time_s
        The time of each frame.
    double_supports
        From `find_double_supports`.
    is_stance
        Shape (time, foot).
    lever_share
        The left foot's share by the law of the lever. Shape (time,).

    Returns
    -------
    numpy.ndarray
        From 0 to 1. Shape (time, foot).
    """
    left_share = np.where(is_stance.all(axis=1), lever_share, is_stance[:, 0])
    for support in double_supports:
        frames = _frames_of(support, time_s)
        ramp_s = min(support.end_s - support.start_s, MAX_WEIGHT_TRANSFER_S)
        # Feet that land or leave almost together, as in a jump, have no load to pass on.
        landing_s = max(min(ramp_s, support.alone_before_s), 1e-9)
        leaving_s = max(min(ramp_s, support.alone_after_s), 1e-9)
        weight_before = np.maximum(0, 1 - (time_s[frames] - support.start_s) / landing_s)
        weight_after = np.maximum(0, 1 - (support.end_s - time_s[frames]) / leaving_s)
        towards_before = (support.left_share_before - left_share[frames]) * weight_before
        towards_after = (support.left_share_after - left_share[frames]) * weight_after
        left_share[frames] += towards_before + towards_after
    return np.stack([left_share, 1 - left_share], axis=1).clip(0, 1) * is_stance


def leading_foot(time_s: np.ndarray, double_supports: list[DoubleSupport]) -> np.ndarray:
    """Tell which foot takes the load from the other.

    Parameters
    ----------
    time_s
        The time of each frame.
    double_supports
        From `find_double_supports`.

    Returns
    -------
    numpy.ndarray
        1 for the leading foot and -1 for the trailing one, or 0 if no load passes. Shape
        (time, foot).
    """
    left_leads = np.zeros(len(time_s))
    for support in double_supports:
        if np.isfinite(support.end_s - support.start_s):
            passed_to_left = support.left_share_after - support.left_share_before
            left_leads[_frames_of(support, time_s)] = passed_to_left
    return np.outer(left_leads, [1, -1])


def level_walking(
    time_s: np.ndarray, double_supports: list[DoubleSupport], height_m: float
) -> np.ndarray:
    """Tell how fully each frame belongs to a walk on the level.

    Parameters
    ----------
    time_s
        The time of each frame.
    double_supports
        From `find_double_supports`.
    height_m
        The body's height.

    Returns
    -------
    numpy.ndarray
        By time, with no jumps: 1 in a walk, and 0 in standing, in running and on stairs.
    """
    if not double_supports:
        return np.zeros(len(time_s))
    start_s, end_s, left_before, left_after, rise_m, *alone_s = np.array(double_supports).T
    is_step = (left_before != left_after) & (np.minimum(*alone_s) > MIN_STEP_S)
    by_duration = np.interp(end_s - start_s, WALKING_DOUBLE_SUPPORT_S, (0, 1, 1, 0))
    by_rise = np.interp(rise_m / height_m, LEVEL_RISE_PER_HEIGHT, (1, 0))
    events_s = np.stack([start_s, end_s], axis=1).ravel().clip(time_s[0], time_s[-1])
    walking = np.interp(time_s, events_s, np.repeat(is_step * by_duration * by_rise, 2))

    following = np.searchsorted(events_s, time_s).clip(1, len(events_s) - 1)
    from_event_s = np.abs(time_s - events_s[[following - 1, following]]).min(axis=0)
    return walking * (1 - smoothstep((from_event_s - MAX_SINGLE_SUPPORT_S) / WALK_FADE_S))


def _frames_of(support: DoubleSupport, time_s: np.ndarray) -> slice:
    """The frames from its start to its end."""
    first = time_s.searchsorted(support.start_s)
    return slice(first, time_s.searchsorted(support.end_s, side="right"))
