"""Ranges of motion: an elliptical cone with its own up and down, whose edge is hard or soft."""

import math

from lookwalk._core.compiled import kernel
from lookwalk.gaze.controller.agent_state import Settings
from lookwalk.gaze.gaze_settings import Limit

SOFT_LIMIT_ONSET = 0.8  # a soft limit leaves angles alone up to this share of the range


@kernel
def range_share(yaw: float, pitch: float, side: float, up: float, down: float) -> float:
    """Measure a direction against an elliptical cone.

    Parameters
    ----------
    yaw, pitch
        The direction, from the cone's axis, in radians.
    side, up, down
        The cone's half-angles, in radians.

    Returns
    -------
    float
        0 on the axis, and 1 on the cone.
    """
    horizontal = yaw / side
    vertical = pitch / (up if pitch > 0 else down)
    return math.sqrt(horizontal * horizontal + vertical * vertical)


@kernel
def saturate(share: float, limit: int) -> float:
    """Bring a share of a range to at most 1.

    Parameters
    ----------
    share
        What is asked for, from 0 up.
    limit
        The number of a `Limit`.

    Returns
    -------
    float
        What is allowed.
    """
    if limit == Limit.HARD or share <= SOFT_LIMIT_ONSET:
        return min(share, 1.0)
    past_onset = (share - SOFT_LIMIT_ONSET) / (1 - SOFT_LIMIT_ONSET)
    if limit == Limit.TANH:
        return SOFT_LIMIT_ONSET + (1 - SOFT_LIMIT_ONSET) * math.tanh(past_onset)
    # The cubic that leaves the onset with slope 1, and meets the limit with no slope or curvature.
    return 1 - (1 - SOFT_LIMIT_ONSET) * max(1 - past_onset / 3, 0.0) ** 3


@kernel
def neck_range_share(yaw: float, pitch: float, settings: Settings) -> float:
    """Measure a turn of the neck against its range of motion.

    Parameters
    ----------
    yaw, pitch
        Of the head on the torso, in radians.
    settings
        Gives the range.

    Returns
    -------
    float
        1 at the edge of the range.
    """
    return range_share(
        yaw, pitch, settings.neck_yaw_rad, settings.neck_up_rad, settings.neck_down_rad
    )


@kernel
def limit_neck(
    yaw: float, pitch: float, look_weight: float, posed_share: float, settings: Settings
) -> tuple[float, float]:
    """Bring a turn of the neck within its range of motion, keeping its direction.

    Parameters
    ----------
    yaw, pitch
        Of the head on the torso, in radians.
    look_weight
        From 0 where the pose rules to 1 where the gaze does.
    posed_share
        The `neck_range_share` of the pose. At a weight of 0 the pose passes unchanged, even if it
        is beyond the range.
    settings
        Gives the range and its edge.

    Returns
    -------
    yaw, pitch : float
        In radians.
    """
    share = neck_range_share(yaw, pitch, settings)
    if share <= SOFT_LIMIT_ONSET:
        return yaw, pitch
    allowed_to_gaze = saturate(share, settings.neck_limit)
    allowed_to_pose = min(share, max(posed_share, 1.0))
    allowed = look_weight * allowed_to_gaze + (1 - look_weight) * allowed_to_pose
    return yaw * allowed / share, pitch * allowed / share


@kernel
def torso_contribution(head_yaw: float, settings: Settings) -> float:
    """Give the torso's part of a turn of the head.

    Parameters
    ----------
    head_yaw
        From the posed chest, in radians.
    settings
        Gives the angle at which the torso joins in, and its range.

    Returns
    -------
    float
        The torso's yaw, in radians.
    """
    torso_range = settings.torso_yaw_rad
    past_onset = abs(head_yaw) - settings.torso_onset_rad
    if torso_range <= 0 or past_onset <= 0:
        return 0.0
    share = saturate(past_onset / torso_range, settings.neck_limit)
    return math.copysign(torso_range * share, head_yaw)
