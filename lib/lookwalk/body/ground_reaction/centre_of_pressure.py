"""Where on a sole the centre of pressure (CoP) can lie, and how it rolls forward in walking."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk._core import rotations
from lookwalk._core.rotations import Y, Z, dot, unit
from lookwalk._core.signals import smoothstep
from lookwalk.body.anatomy import FEET, FOOT_INDICES, THIGH_INDICES
from lookwalk.body.gait_events import (
    NORMAL_COLUMNS,
    POINT_COLUMNS,
    contact_columns,
    follow_foot_points,
)
from lookwalk.body.ground_reaction.walking_constants import WalkingConstants
from lookwalk.body.motion import SegmentPoses
from lookwalk.body.skeleton import sole_geometry

# Over this range of the foot's pitch, the load leaves the end of the sole that is rising.
UNLOADING_PITCH_RAD = np.radians([2.0, 10.0])
# The length of sole that is down around the heel or the ball, when only that end is.
CONTACT_PATCH_PER_FOOT = 0.1
# Outside a level walk, the CoP may pass from the ball onto the toes as the heel rises: up to this
# fraction of their length, which it reaches at this pitch.
TOE_LOADING_SHARE = 0.7
FULL_TOE_LOADING_PITCH_RAD = np.radians(60)


class Ground(NamedTuple):
    """The ground under each foot, by time and foot.

    Attributes
    ----------
    is_stance
        Whether the foot is on it.
    point, normal
        The plane of the foot's latest contact.
    """

    is_stance: np.ndarray
    point: np.ndarray
    normal: np.ndarray


class BaseOfSupport(NamedTuple):
    """The rectangle on the ground in which a foot's CoP can lie, by time and foot.

    Attributes
    ----------
    origin
        The point under the ball, which is the metatarsophalangeal (MTP) joint.
    forward, left
        The foot's axes, in the plane of the ground.
    rear_m, front_m
        The limits along `forward`.
    half_width_m
        The limit to either side.
    expected_m
        Where along `forward` the CoP is expected: by the foot's roll-over in a level walk, and
        otherwise in the middle.
    """

    origin: np.ndarray
    forward: np.ndarray
    left: np.ndarray
    rear_m: np.ndarray
    front_m: np.ndarray
    half_width_m: float
    expected_m: np.ndarray

    @property
    def expected_cop(self) -> np.ndarray:
        """The CoP from the leg's posture alone, in metres. Shape (time, foot, 3)."""
        return self.origin + self.expected_m[..., None] * self.forward

    def nearest(self, point: np.ndarray) -> np.ndarray:
        """Bring points into the rectangles.

        Parameters
        ----------
        point
            In metres. Shape (time, foot, 3).

        Returns
        -------
        numpy.ndarray
            The nearest ones inside.
        """
        offset = point - self.origin
        forward_m = np.clip(dot(offset, self.forward), self.rear_m, self.front_m)
        left_m = np.clip(dot(offset, self.left), -self.half_width_m, self.half_width_m)
        return self.origin + forward_m[..., None] * self.forward + left_m[..., None] * self.left


def ground_under_feet(time_s: np.ndarray, stances_by_foot: list[pd.DataFrame]) -> Ground:
    """Sample a table of contacts at every frame.

    Parameters
    ----------
    time_s
        The time of each frame.
    stances_by_foot
        From `contacts_by_foot`.

    Returns
    -------
    Ground
        Before a foot's first contact, the plane is that contact's.
    """
    is_stance = np.zeros((len(time_s), len(FEET)), bool)
    point = np.zeros((len(time_s), len(FEET), 3))
    normal = np.tile(Z, (len(time_s), len(FEET), 1))
    for foot, stances in enumerate(stances_by_foot):
        if stances.empty:
            continue
        latest = np.searchsorted(stances["start_s"].to_numpy(), time_s, side="right") - 1
        is_stance[:, foot] = (latest >= 0) & (time_s <= stances["end_s"].to_numpy()[latest])
        latest_or_first = np.maximum(latest, 0)
        point[:, foot] = contact_columns(stances, POINT_COLUMNS)[latest_or_first]
        normal[:, foot] = unit(contact_columns(stances, NORMAL_COLUMNS))[latest_or_first]
    return Ground(is_stance, point, normal)


def base_of_support(
    skeleton: xr.Dataset,
    poses: SegmentPoses,
    ground: Ground,
    walking: np.ndarray,
    constants: WalkingConstants,
) -> BaseOfSupport:
    """Find the part of each sole that is down: the heel, then all of it, then the forefoot.

    Parameters
    ----------
    skeleton, poses
        The body and its motion.
    ground
        From `ground_under_feet`.
    walking
        From `level_walking`.
    constants
        Those that hold in such a walk.

    Returns
    -------
    BaseOfSupport
        For every frame, whether or not the foot is in stance.
    """

    def blend(*, walk: np.ndarray | float, otherwise: np.ndarray | float) -> np.ndarray:
        return otherwise + walking[:, None] * (walk - otherwise)

    position, rotation = poses
    sole = sole_geometry(skeleton)
    heel, ball, _ = np.moveaxis(follow_foot_points(poses, sole.points), 2, 0)
    foot_left = rotations.rotate(rotation[:, FOOT_INDICES], Y)
    forward = unit(np.cross(foot_left, ground.normal))
    # Positive when the heel is raised.
    pitch_rad = np.arctan2(dot(heel - ball, ground.normal), dot(ball - heel, forward))
    heel_raised = smoothstep((pitch_rad - UNLOADING_PITCH_RAD[0]) / np.ptp(UNLOADING_PITCH_RAD))
    toes_raised = smoothstep((-pitch_rad - UNLOADING_PITCH_RAD[0]) / np.ptp(UNLOADING_PITCH_RAD))

    heel_x_m, ball_x_m, tip_x_m = sole.points[:, 0]
    foot_m = tip_x_m - heel_x_m
    patch_m = CONTACT_PATCH_PER_FOOT * foot_m
    # The rising heel bends the toes back, and so presses them to the ground.
    toe_bend = np.maximum(pitch_rad, 0) / np.radians(constants.toe_loading_pitch_deg)
    toe_loading = blend(
        walk=-np.expm1(-toe_bend),
        otherwise=TOE_LOADING_SHARE * smoothstep(pitch_rad / FULL_TOE_LOADING_PITCH_RAD),
    )
    toes_limit_m = toe_loading * (tip_x_m - ball_x_m)
    heel_margin_m = blend(walk=0.0, otherwise=patch_m / 2)
    heel_limit_m = np.minimum(dot(heel - ball, forward) + heel_margin_m, -patch_m)
    rear_m = heel_limit_m + heel_raised * (-patch_m - heel_limit_m)
    front_m = toes_limit_m + toes_raised * (heel_limit_m + patch_m - toes_limit_m)

    # Foot and ankle act as a rocker: the CoP advances in proportion to the leg's lean.
    leg = position[:, THIGH_INDICES] - position[:, FOOT_INDICES]
    lean_rad = np.arctan2(dot(leg, forward), leg[..., 2])
    rollover = constants.upright_cop_per_foot + constants.rollover_radius_per_foot * lean_rad
    rollover_m = np.clip(rollover * foot_m, rear_m, front_m)
    return BaseOfSupport(
        origin=ball - dot(ball - ground.point, ground.normal)[..., None] * ground.normal,
        forward=forward,
        left=np.cross(ground.normal, forward),
        rear_m=rear_m,
        front_m=front_m,
        half_width_m=sole.half_width,
        expected_m=blend(walk=rollover_m, otherwise=(rear_m + front_m) / 2),
    )
