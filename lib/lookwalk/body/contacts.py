"""When each foot is on the ground, from the motion alone."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk._core import rotations
from lookwalk._core.rotations import Z
from lookwalk._core.signals import true_runs
from lookwalk.body.anatomy import FEET, SEGMENT_INDEX
from lookwalk.body.motion import segment_poses, time_step
from lookwalk.body.skeleton import sole_geometry
from lookwalk.errors import InputError, listing

POINT = ["x_m", "y_m", "z_m"]
NORMAL = ["normal_x", "normal_y", "normal_z"]
COLUMNS = ["segment", "start_s", "end_s", *POINT, *NORMAL]
# Shares of the walking speed under which a foot has landed and over which it has left. The rule
# is Bruening and Ridge's (2014). The values are fitted to the plates of implant_ps alone.
LANDED, LEFT = 0.4, 0.8
SLOWEST_WALK_M_S = 0.5
SLOWEST_BELT_M_S = 0.15
SHORTEST_S = 0.08
LEAST_CLIMB_M, LEAST_TURN_DEG = 0.12, 45.0

Contact = tuple[str, float, float, np.ndarray, np.ndarray]


def contact_table(contacts: Iterable[Contact]) -> pd.DataFrame:
    rows = [
        [segment, start, end, *point, *normal] for segment, start, end, point, normal in contacts
    ]
    table = pd.DataFrame(rows, columns=COLUMNS).astype(dict.fromkeys(COLUMNS[1:], float))
    return table.sort_values(["start_s", "segment"], ignore_index=True)


def foot_contacts(contacts: pd.DataFrame) -> list[pd.DataFrame]:
    """The left foot's contacts and the right's, checked and in order."""
    if missing := [name for name in COLUMNS if name not in contacts]:
        raise InputError(f"The table of contacts lacks the columns {listing(missing)}.")
    feet = [contacts[contacts["segment"] == foot].sort_values("start_s") for foot in FEET]
    for foot, rows in zip(FEET, feet, strict=True):
        times = rows[["start_s", "end_s"]].to_numpy(float).ravel()
        if not (np.diff(times) >= 0).all():
            raise InputError(f"The contacts of {foot} overlap, or one ends before it starts.")
        if not (np.isfinite(rows[POINT + NORMAL].to_numpy(float)).all() and all(rows.normal_z > 0)):
            raise InputError(f"Each contact of {foot} needs a point, and a normal that points up.")
    return feet


def sole_points(skeleton: xr.Dataset, motion: xr.Dataset) -> np.ndarray:
    """By time, foot, point (heel, ball, tip of a flat sole) and space."""
    position, rotation = (
        each[:, [SEGMENT_INDEX[foot] for foot in FEET], None] for each in segment_poses(motion)
    )
    return position + rotations.rotate(rotation, sole_geometry(skeleton)[0])


def belt_velocity(points: np.ndarray, step_s: float) -> np.ndarray:
    """The velocity of the ground, which is that of a foot while it neither turns nor rises."""
    heel, ball = np.moveaxis(np.gradient(points[:, :, :2], step_s, axis=0), 2, 0)
    unrest = rotations.norm(heel - ball) + np.abs(heel[..., 2]) + np.abs(ball[..., 2])
    velocity = np.median(ball[unrest <= np.quantile(unrest, 0.15)], axis=0) * [1, 1, 0]
    return velocity * (rotations.norm(velocity) > SLOWEST_BELT_M_S)


def find_contacts(skeleton: xr.Dataset, motion: xr.Dataset) -> pd.DataFrame:
    """A row for each stance: segment, start_s, end_s, a point of the ground and its normal.

    A foot is down while its heel, ball or tip moves slowly over the ground, which may be a belt.
    Filter a measured motion first. A stance that is cut off starts or ends with the motion.
    """
    from scipy.ndimage import uniform_filter1d

    time_s, step = motion["time"].to_numpy(), time_step(motion)
    points = sole_points(skeleton, motion)
    belt = belt_velocity(points, step)
    travel = np.gradient(segment_poses(motion)[0][:, 0], step, axis=0) - belt
    pace = uniform_filter1d(rotations.norm(travel[:, :2]), max(1, round(1 / step)), mode="reflect")
    speeds = rotations.norm(np.gradient(points, step, axis=0) - belt).min(axis=-1)
    shares = speeds / np.maximum(pace, SLOWEST_WALK_M_S)[:, None]
    contacts = []
    for foot, share, own in zip(FEET, shares.T, np.moveaxis(points, 1, 0), strict=True):
        for first, last in _stances(share, step):
            start = _crossing(time_s, share, first - 1, LANDED) if first else time_s[0]
            end = _crossing(time_s, share, last, LEFT) if last < len(share) - 1 else time_s[-1]
            contacts.append((foot, start, end, _resting_place(own[first : last + 1]), Z))
    return contact_table(contacts)


def _stances(share: np.ndarray, step_s: float) -> list[tuple[int, int]]:
    """The first and last frame of each stance."""
    is_slow = share < LEFT
    for start, stop in true_runs(~is_slow):
        if start and stop < len(share) and (stop - start) * step_s < SHORTEST_S:
            is_slow[start:stop] = True
    stances = []
    for start, stop in true_runs(is_slow):
        landed = start + np.flatnonzero(share[start:stop] < LANDED)
        if start == 0 and (not landed.size or share[0] <= share[1] or landed[0] == 0):
            stances.append((0, stop - 1))
        elif landed.size and (stop == len(share) or (stop - landed[0]) * step_s >= SHORTEST_S):
            stances.append((landed[0], stop - 1))
    return stances


def _crossing(time_s: np.ndarray, share: np.ndarray, frame: int, level: float) -> float:
    part = (level - share[frame]) / (share[frame + 1] - share[frame])
    return time_s[frame] + part * (time_s[frame + 1] - time_s[frame])


def _resting_place(points: np.ndarray) -> np.ndarray:
    """Under the ball of the foot, at the height of the sole's lowest point."""
    return np.append(np.median(points[:, 1, :2], axis=0), np.median(points[:, :2, 2].min(axis=1)))


def classify_activity(skeleton: xr.Dataset, motion: xr.Dataset, contacts: pd.DataFrame) -> str:
    """One of in_place, treadmill, stairs_up, stairs_down, turn and level."""
    steps = pd.concat(foot_contacts(contacts)).sort_values("start_s")
    if len(steps) <= len(FEET):
        return "in_place"
    if belt_velocity(sole_points(skeleton, motion), time_step(motion)).any():
        return "treadmill"
    if np.ptp(heights := steps["z_m"].to_numpy()) > LEAST_CLIMB_M:
        return "stairs_up" if heights.argmax() > heights.argmin() else "stairs_down"
    facing = rotations.rotate(segment_poses(motion)[1][:, 0], rotations.X)
    heading = np.degrees(np.unwrap(np.arctan2(facing[:, 1], facing[:, 0])))
    return "turn" if np.ptp(heading) > LEAST_TURN_DEG else "level"
