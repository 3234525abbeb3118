"""What a person does in each stance of a trial, told from the motion alone."""

from enum import StrEnum

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk._core import rotations
from lookwalk._core.rotations import norm, unit
from lookwalk.body.anatomy import ROOT
from lookwalk.body.gait_analysis.spatiotemporal import HORIZONTAL, FootPaths, stride_vector
from lookwalk.body.gait_analysis.strides import Stride, sample_at
from lookwalk.body.gait_events import MIN_CLIMB_M
from lookwalk.body.motion import segment_poses

MIN_STRIDE_LENGTH_M = 0.1
# The pelvis swings to and fro, but on a straight path it ends a stride as it began it.
MIN_TURN_PER_STRIDE_DEG = 20.0
# A stride that is further than this from the way the pelvis faces, or its opposite, is sideways.
MAX_DRIFT_DEG = 45.0
# A stance that lasts this many times the trial's median holds a stop.
MIN_STOP_RATIO = 2.0
# A foot that the trial finds or leaves on the ground beside the other for this long is standing.
MIN_STANDING_S = 0.75


class Activity(StrEnum):
    """What a person does during a stance. Different activities are never averaged together.

    Attributes
    ----------
    LEVEL, TREADMILL
        Walking straight ahead, over level ground or on a belt.
    TURN
        Walking round a corner.
    STAIRS_UP, STAIRS_DOWN
        Going up or down stairs, or a steep ramp.
    BACKWARD
        Going backwards.
    RUNNING
        With a flight between the steps, over ground or on a belt.
    IN_PLACE
        Standing, squatting, rising from a seat or stepping on the spot.
    IRREGULAR
        A stop, a jump, a hop or a step sideways.
    """

    LEVEL = "level"
    TREADMILL = "treadmill"
    TURN = "turn"
    STAIRS_UP = "stairs_up"
    STAIRS_DOWN = "stairs_down"
    BACKWARD = "backward"
    RUNNING = "running"
    IN_PLACE = "in_place"
    IRREGULAR = "irregular"


LEVEL_WALKING = (Activity.LEVEL, Activity.TREADMILL)
WITHOUT_CYCLES = (Activity.IN_PLACE, Activity.IRREGULAR)


def classify_stances(
    stances: pd.DataFrame,
    strides: dict[int, Stride],
    motion: xr.Dataset,
    paths: FootPaths,
    prevailing: Activity,
) -> list[Activity]:
    """Tell the activity of each stance, from the stride that it belongs to.

    Parameters
    ----------
    stances
        As for `find_strides`.
    strides
        From `find_strides`.
    motion
        The filtered motion.
    paths
        From `foot_paths`.
    prevailing
        The trial's activity as a whole, for the stances that have no stride.

    Returns
    -------
    list of Activity
        One for each stance.
    """
    heading_rad = np.unwrap(rotations.heading(segment_poses(motion).rotation[:, ROOT]))
    durations_s = stances["end_s"] - stances["start_s"]
    is_stop = durations_s > MIN_STOP_RATIO * durations_s[list(strides)].median()
    activities = []
    for number, stance in stances.iterrows():
        if number not in strides:
            activities.append(Activity.IN_PLACE if _is_standing(stance, stances) else prevailing)
        elif is_stop[number] or not strides[number].alternates:
            activities.append(Activity.IRREGULAR)
        else:
            activities.append(_classify_stride(strides[number], paths, heading_rad))
    return activities


def _is_standing(stance: pd.Series, stances: pd.DataFrame) -> bool:
    """Whether the other foot is down for longer than in any double support of a stride."""
    opposite = stances[stances["side"] != stance["side"]]
    together_s = opposite["end_s"].clip(upper=stance["end_s"])
    together_s -= opposite["start_s"].clip(lower=stance["start_s"])
    return bool((together_s > MIN_STANDING_S).any())


def _classify_stride(stride: Stride, paths: FootPaths, heading_rad: np.ndarray) -> Activity:
    """The first activity that fits a stride in which the feet alternate."""
    travel = stride_vector(stride, paths)
    if norm(travel) < MIN_STRIDE_LENGTH_M:
        return Activity.IN_PLACE
    if abs(travel[2]) > MIN_CLIMB_M:
        return Activity.STAIRS_UP if travel[2] > 0 else Activity.STAIRS_DOWN
    first_rad, last_rad = sample_at(np.array(stride.span_s), paths.time_s, heading_rad)
    mean_rad = (first_rad + last_rad) / 2
    along_facing = unit(travel * HORIZONTAL) @ [np.cos(mean_rad), np.sin(mean_rad), 0]
    if along_facing < np.cos(np.radians(MAX_DRIFT_DEG)):
        is_backward = along_facing < -np.cos(np.radians(MAX_DRIFT_DEG))
        return Activity.BACKWARD if is_backward else Activity.IRREGULAR
    if np.nansum(stride.double_supports_s) <= 0:
        return Activity.RUNNING
    if abs(np.degrees(last_rad - first_rad)) > MIN_TURN_PER_STRIDE_DEG:
        return Activity.TURN
    return Activity.TREADMILL if paths.belt_m_s.any() else Activity.LEVEL
