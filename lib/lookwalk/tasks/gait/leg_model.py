"""The kinematics of one leg, in the vertical plane of its foot.

At each frame the plane passes through the planned position of the foot's pivot, and points the way
that the foot does. A point of it is given by how far it is ahead of that position, and above it.
The hip's distance from the plane is fixed beforehand, and only shortens the leg as seen in it.

The chain runs from the hip down. The pelvis's rise sets the hip's height. The knee's flexion sets
the length of the line from the hip to the ankle, and the leg's lean sets its direction. The foot's
pitch then turns the pivot and the sole about the ankle.
"""

from typing import NamedTuple

import numpy as np
import xarray as xr

from lookwalk._core import rotations
from lookwalk._core.least_squares import smooth_hinge
from lookwalk._core.rotations import X, Y, Z, dot, from_axis_angle, rotate, unit
from lookwalk.body import SEGMENT_INDEX, sole_geometry
from lookwalk.tasks.gait.foot_trajectory import FootTrajectory
from lookwalk.tasks.limb_ik import leg_limb
from lookwalk.tasks.pose import horizontal

# The points of the sole that are kept off the ground, as fractions of the way from the heel to the
# ball, under the metatarsophalangeal (MTP) joint, and from the ball to the tip of the toes.
FOOT_SAMPLE_FRACTIONS = np.arange(6) / 6
TOE_SAMPLE_FRACTIONS = np.array([0, 0.5, 1])
# The toes start to bend gradually, over this much of the foot's pitch.
TOE_BEND_BLEND_RAD = 0.01
# Keeps a square root real while the optimiser tries a pose that cannot be.
LEAST_SQUARED_LENGTH_M2 = 0.01


class LegPose(NamedTuple):
    """The unknowns that concern one leg, each of shape (frame,).

    Attributes
    ----------
    pelvis_rise_m
        How far the hips are above their provisional path. Both legs share it.
    lean_rad
        The angle of the line from the ankle to the hip, from the vertical. It is positive when the
        hip is ahead.
    knee_rad
        Knee flexion, which is 0 for a straight leg.
    pitch_rad
        The foot's angle from lying flat. It is positive with the heel up, and negative with the
        toes up.
    """

    pelvis_rise_m: np.ndarray
    lean_rad: np.ndarray
    knee_rad: np.ndarray
    pitch_rad: np.ndarray


class PlanePoint(NamedTuple):
    """A position in a leg's plane, or several.

    Attributes
    ----------
    ahead_m, above_m
        From the pivot's planned position, shape (frame,) or (point, frame).
    """

    ahead_m: np.ndarray
    above_m: np.ndarray


class FootPlacement(NamedTuple):
    """A foot in three dimensions, as inverse kinematics needs it.

    Attributes
    ----------
    ankle_m
        The ankle's position in the world, shape (frame, 3).
    foot_rotation
        The foot's rotation in the world, shape (frame, 4).
    toe_rotation
        The toes' rotation in the foot's frame, shape (frame, 4).
    """

    ankle_m: np.ndarray
    foot_rotation: np.ndarray
    toe_rotation: np.ndarray


class PlanarLeg:
    """One leg through a walk, which turns a `LegPose` into positions.

    Parameters
    ----------
    skeleton
        The body.
    foot
        The planned trajectory of this leg's foot.
    hip_m
        The hip's provisional path in the world, shape (frame, 3).

    Attributes
    ----------
    foot
        As given.
    forward, left
        The horizontal unit vectors along the plane and square to it, shape (frame, 3).
    is_stance
        Whether the foot is in its stance phase, shape (frame,).
    half_width_m
        Half the width of the sole.
    sole_point_count
        The number of points that `sole` gives.
    """

    def __init__(self, skeleton: xr.Dataset, foot: FootTrajectory, hip_m: np.ndarray) -> None:
        self.foot = foot
        self.is_stance = np.isnan(foot.swing_phase)
        self._limb = leg_limb(skeleton)

        along_foot = rotate(foot.flat_rotation, X)
        self.forward = unit(horizontal(along_foot))
        self.left = np.cross(Z, self.forward)
        self._downhill_rad = -np.arcsin(along_foot[:, 2])
        self._cross_slope = dot(rotate(foot.flat_rotation, Z), self.left)

        pivot_to_hip_m = hip_m - foot.pivot_m
        self._hip = PlanePoint(dot(pivot_to_hip_m, self.forward), pivot_to_hip_m[:, 2])
        self._hip_left_m = dot(pivot_to_hip_m, self.left)

        (heel_m, ball_m, tip_m), self.half_width_m = sole_geometry(skeleton)
        on_foot_m = heel_m + np.outer(FOOT_SAMPLE_FRACTIONS, ball_m - heel_m)
        on_toes_m = ball_m + np.outer(TOE_SAMPLE_FRACTIONS, tip_m - ball_m)
        self._ball_joint_m = skeleton["offset"].to_numpy()[SEGMENT_INDEX["left_toes"]]
        self._sole_from_ball_joint_m = np.vstack([on_foot_m, on_toes_m]) - self._ball_joint_m
        self.sole_point_count = len(self._sole_from_ball_joint_m)

    def initial_pose(self) -> LegPose:
        """Guess a pose: a flat foot, the knee at its target, and the leg pointing at the ankle.

        Returns
        -------
        LegPose
            For the optimiser to start from.
        """
        hip_ahead_of_ankle_m = self._hip.ahead_m + self.foot.pivot_on_foot_m[:, 0]
        lean_rad = np.arctan2(hip_ahead_of_ankle_m, self._hip.above_m)
        zeros = np.zeros_like(lean_rad)
        return LegPose(zeros, lean_rad, self.foot.knee_target_rad, zeros)

    def dorsiflexion_rad(self, pose: LegPose) -> np.ndarray:
        """Find the ankle's angle, taking the thigh and the shank to be equally long.

        Parameters
        ----------
        pose
            The leg's unknowns.

        Returns
        -------
        numpy.ndarray
            0 when the shank is square to the sole, shape (frame,).
        """
        shank_lean_rad = pose.lean_rad + pose.knee_rad / 2
        return shank_lean_rad - pose.pitch_rad - self._downhill_rad

    def ankle(self, pose: LegPose) -> PlanePoint:
        """Locate the ankle, from the hip down.

        Parameters
        ----------
        pose
            The leg's unknowns.

        Returns
        -------
        PlanePoint
            Shape (frame,).
        """
        out_of_plane_m = self._hip_left_m - self._ankle_left_m(pose.pitch_rad)
        squared_length_m2 = self._limb.span_m(pose.knee_rad) ** 2 - out_of_plane_m**2
        length_m = np.sqrt(np.maximum(squared_length_m2, LEAST_SQUARED_LENGTH_M2))
        return PlanePoint(
            ahead_m=self._hip.ahead_m - length_m * np.sin(pose.lean_rad),
            above_m=self._hip.above_m + pose.pelvis_rise_m - length_m * np.cos(pose.lean_rad),
        )

    def pivot(self, pose: LegPose, ankle: PlanePoint) -> PlanePoint:
        """Locate the foot's pivot, which is at (0, 0) when it is where it was planned.

        Parameters
        ----------
        pose
            The leg's unknowns.
        ankle
            The ankle in that pose.

        Returns
        -------
        PlanePoint
            Shape (frame,).
        """
        tilt_rad = pose.pitch_rad + self._downhill_rad
        return _add_tilted(ankle, self.foot.pivot_on_foot_m, np.cos(tilt_rad), np.sin(tilt_rad))

    def sole(self, pose: LegPose, ankle: PlanePoint) -> PlanePoint:
        """Locate the points of the sole, from the heel to the tip of the toes.

        Parameters
        ----------
        pose
            The leg's unknowns.
        ankle
            The ankle in that pose.

        Returns
        -------
        PlanePoint
            Shape (point, frame).
        """
        # The foot and the toes each turn about the MTP joint, by an angle of their own.
        pitches_rad = np.array([pose.pitch_rad, self._toe_pitch_rad(pose.pitch_rad)])
        tilts_rad = pitches_rad + self._downhill_rad
        point_counts = [len(FOOT_SAMPLE_FRACTIONS), len(TOE_SAMPLE_FRACTIONS)]
        cos = np.cos(tilts_rad).repeat(point_counts, axis=0)
        sin = np.sin(tilts_rad).repeat(point_counts, axis=0)
        ball_joint = _add_tilted(_ORIGIN, self._ball_joint_m, cos[0], sin[0])
        from_ankle = _add_tilted(ball_joint, self._sole_from_ball_joint_m[:, None], cos, sin)
        return PlanePoint(ankle.ahead_m + from_ankle.ahead_m, ankle.above_m + from_ankle.above_m)

    def placement(self, pose: LegPose) -> FootPlacement:
        """Take the foot out of the plane and into the world.

        Parameters
        ----------
        pose
            The leg's unknowns.

        Returns
        -------
        FootPlacement
            With quaternions that keep their sign, so that they can be interpolated.
        """
        ankle = self.ankle(pose)
        ankle_m = (
            self.foot.pivot_m
            + ankle.ahead_m[:, None] * self.forward
            + self._ankle_left_m(pose.pitch_rad)[:, None] * self.left
            + ankle.above_m[:, None] * Z
        )
        foot = rotations.multiply(self.foot.flat_rotation, from_axis_angle(Y, pose.pitch_rad))
        toes = from_axis_angle(Y, self._toe_pitch_rad(pose.pitch_rad) - pose.pitch_rad)
        return FootPlacement(ankle_m, rotations.without_sign_flips(foot), toes)

    def _ankle_left_m(self, pitch_rad: np.ndarray) -> np.ndarray:
        """How far a cross slope tilts the ankle out of the plane, to the left."""
        pivot_x_m, _, pivot_z_m = self.foot.pivot_on_foot_m.T
        ankle_over_pivot_m = np.sin(pitch_rad) * pivot_x_m - np.cos(pitch_rad) * pivot_z_m
        return self._cross_slope * ankle_over_pivot_m

    def _toe_pitch_rad(self, pitch_rad: np.ndarray) -> np.ndarray:
        """The pitch of the toes, which stay flat under a raised heel."""
        return pitch_rad - self.foot.toe_bend * smooth_hinge(pitch_rad, TOE_BEND_BLEND_RAD)


_ORIGIN = PlanePoint(np.zeros(1), np.zeros(1))


def _add_tilted(
    start: PlanePoint, offset_m: np.ndarray, cos: np.ndarray, sin: np.ndarray
) -> PlanePoint:
    """Add an offset in the foot's frame, tilted toes-down by the angle of this cosine and sine."""
    x_m, z_m = offset_m[..., 0], offset_m[..., 2]
    return PlanePoint(start.ahead_m + cos * x_m + sin * z_m, start.above_m + cos * z_m - sin * x_m)
