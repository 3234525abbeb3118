"""What the tests of gaze share. Directions are worked out with SciPy, not with the library."""

import numpy as np
import pandas as pd
import xarray as xr
from scipy.spatial.transform import Rotation

from lookwalk import body, gaze

RIG = gaze.build_rig(body.build_skeleton(height_m=1.75, mass_kg=75))
EYES_AT = RIG.eyes.mean(axis=0)
ALL_ROUND = gaze.Attention(gaze_fov_deg=360)
STILL_EYES = gaze.Eyes(microsaccades_per_s=0)
SOLVERS = gaze.SETTING_CHOICES["solver"]
SMOOTHINGS = gaze.SETTING_CHOICES["head_smoothing"]
LIMITS = gaze.SETTING_CHOICES["neck_limit"]


def towards(yaw_deg, pitch_deg=0, distance_m=2):
    """The point in this direction from the eyes, and this far."""
    direction = Rotation.from_euler("ZY", [yaw_deg, -pitch_deg], True)
    return EYES_AT + direction.apply([distance_m, 0, 0])


def scene(rows, rate_hz=60, duration_s=None, **columns):
    """Sampled targets, from key frames of a time and a position."""
    keys = pd.DataFrame([point for _, point in rows], columns=["forward_m", "left_m", "up_m"])
    keys = keys.assign(time_s=[time_s for time_s, _ in rows], **columns)
    return gaze.sample_targets(keys, rate_hz=rate_hz, duration_s=duration_s)


def turned(quaternions, vector=(1.0, 0, 0)):
    """A vector, rotated by each quaternion."""
    flat = np.reshape(np.asarray(quaternions), (-1, 4))
    shape = (*np.shape(quaternions)[:-1], 3)
    return (
        Rotation.from_quat(flat)
        .apply(np.broadcast_to(vector, shape).reshape(-1, 3).copy())
        .reshape(shape)
    )


def sight_lines(rotation, eye_rotation):
    """Each eye's line of sight in the world."""
    head = np.broadcast_to(np.asarray(rotation)[..., -1:, :], np.shape(eye_rotation))
    return turned(head, turned(eye_rotation))


def angle_deg(a, b):
    a, b = np.asarray(a), np.asarray(b)
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(a, b), axis=-1), (a * b).sum(axis=-1)))


def miss_deg(looks, points):
    """By how much the worse eye misses its target, at each time."""
    lines = sight_lines(looks["rotation"], looks["eye_rotation"])
    return angle_deg(lines, np.asarray(points)[..., None, :] - looks["eye_position"].values).max(-1)


def swaying(time_s):
    """A body that walks on, bobs and twists."""
    turn = Rotation.from_euler("ZY", np.outer(np.sin(6 * time_s), [8, 3]), True).as_quat()
    base = RIG.joints[0] + np.column_stack([0.3 * time_s, 0 * time_s, 0.03 * np.sin(12 * time_s)])
    parts = {"position": (("time", "space"), base), "rotation": (("time", "quaternion"), turn)}
    return xr.Dataset(parts, {"time": time_s}).expand_dims(segment=list(RIG.bones))
