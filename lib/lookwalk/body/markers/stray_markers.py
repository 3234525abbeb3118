"""Blank out the samples and the markers that cannot be right, where the rest can do without."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lookwalk._core.rotations import dot, norm
from lookwalk._core.signals import true_runs
from lookwalk.body.anatomy import SIDES
from lookwalk.body.markers.marker_sets import PELVIS_SIDE_LANDMARKS
from lookwalk.body.markers.trajectories import MOVING, STATIC, Trajectories, is_seen, seen_quantile
from lookwalk.body.motion import MIN_FRAMES
from lookwalk.errors import listing, warn

# No marker leaves its path by more than noise and a sprinter's initial contact can explain.
MAX_NOISE_JUMP_M = 0.06
MAX_ACCELERATION_M_S2 = 300.0
# The second differences around a spike are in the ratio -1/2 : 1 : -1/2, to this tolerance.
SPIKE_NEIGHBOUR_RATIO = -0.5
SPIKE_RATIO_TOLERANCE = 0.25
# Fewer markers than this do not show that a whole body jumps. So long around a jump is left out.
MIN_BODY_MARKERS = 10
JUMP_MARGIN_S = 0.1


class _Tether(NamedTuple):
    """The limits on a landmark's distance from another, and on its variation, in leg lengths."""

    anchor: str
    min_distance: float
    max_distance: float
    max_variation: float = np.inf


UPPER_BODY_TETHERS = {
    "neck": _Tether("left_asis", 0.2, 0.9),
    "head": _Tether("left_asis", 0.2, 1.3),
    **{f"{side}_shoulder": _Tether(f"{side}_asis", 0.2, 0.85) for side in SIDES},
    **{f"{side}_elbow": _Tether(f"{side}_shoulder", 0.16, 0.5, 0.15) for side in SIDES},
    **{f"{side}_wrist": _Tether(f"{side}_elbow", 0.14, 0.5, 0.15) for side in SIDES},
}
UPPER_BODY_LANDMARKS = tuple(UPPER_BODY_TETHERS)


def find_jumps(markers: Trajectories) -> np.ndarray:
    """Find where markers leave their paths more abruptly than a body can move.

    Parameters
    ----------
    markers
        The trial's markers.

    Returns
    -------
    numpy.ndarray
        Booleans of shape (time, marker).
    """
    return norm(_second_difference(markers)) > _jump_limit_m(markers)


def blank_spikes(markers: Trajectories) -> Trajectories:
    """Turn each spike of one frame into a gap, with a warning.

    Parameters
    ----------
    markers
        The trial's markers.

    Returns
    -------
    Trajectories
        With NaN in place of the spikes. A jump that lasts is left for the checks of labels.
    """
    is_spike = _find_spikes(markers)
    if not is_spike.any():
        return markers
    spikes = [
        f"{markers.labels[column]} at {markers.time_s[frame]:.2f} s"
        for frame, column in np.argwhere(is_spike)
    ]
    warn(f"{markers.name}: spikes of one frame are treated as gaps: {listing(spikes, 6)}.")
    points = markers.points.copy()
    points[MOVING][is_spike] = np.nan
    return replace(markers, points=points)


def steady_stretch(markers: Trajectories) -> Trajectories:
    """Cut a trial to its longest stretch in which the body as a whole does not jump.

    A markerless system's skeleton does so while a person is at the edge of the cameras' view.
    Exchanged labels do not, since they leave the markers' centroid where it was.

    Parameters
    ----------
    markers
        The trial's markers, with their spikes blanked.

    Returns
    -------
    Trajectories
        The same, or a part of them with a warning.
    """
    from scipy.ndimage import maximum_filter1d

    bend = _second_difference(markers)
    marker_count = np.maximum(is_seen(bend).sum(axis=1), MIN_BODY_MARKERS)
    is_jump = norm(np.nansum(bend, axis=1)) / marker_count > _jump_limit_m(markers)
    is_near_jump = maximum_filter1d(is_jump, 2 * round(JUMP_MARGIN_S / markers.step_s) + 1)
    start, stop = max(true_runs(~is_near_jump), key=np.ptp, default=(0, 0))
    if not is_jump.any() or stop - start < MIN_FRAMES:
        return markers
    time_s = markers.time_s
    warn(
        f"{markers.name}: the whole body jumps, first at {time_s[is_jump.argmax()]:.2f} s, so only "
        f"{time_s[start]:.2f}-{time_s[stop - 1]:.2f} s is used."
    )
    return replace(
        markers, time_s=time_s[start:stop], points=markers.points[[*range(start, stop), STATIC]]
    )


def drop_upper_body_strays(markers: Trajectories) -> Trajectories:
    """Leave out the markers of the arms, neck and head that do not stay with the body.

    Parameters
    ----------
    markers
        The trial's markers.

    Returns
    -------
    Trajectories
        A copy in which those are never seen. They are named in a warning.
    """
    markers = replace(markers, points=markers.points.copy())
    leg_length_m = markers.leg_length_m()
    pelvis_side = markers.first_worn(*PELVIS_SIDE_LANDMARKS)
    dropped = []
    for landmark, tether in UPPER_BODY_TETHERS.items():
        for column in markers.columns(landmark):
            anchor = markers.point(tether.anchor.replace("asis", pelvis_side))
            offset = (markers.points[:, column] - anchor)[MOVING]
            if not is_seen(offset).any():
                continue
            nearest = seen_quantile(norm(offset), 0.05) / leg_length_m
            farthest = seen_quantile(norm(offset), 0.95) / leg_length_m
            if (
                nearest < tether.min_distance
                or farthest > tether.max_distance
                or farthest - nearest > tether.max_variation
            ):
                markers.points[:, column] = np.nan
                dropped.append(f"{markers.labels[column]} ({landmark.replace('_', ' ')})")
    if dropped:
        warn(
            f"{markers.name}: markers that do not stay with the body are left out: "
            f"{listing(dropped)}."
        )
    return markers


def _jump_limit_m(markers: Trajectories) -> float:
    """The greatest second difference of position that a body can give."""
    return MAX_NOISE_JUMP_M + MAX_ACCELERATION_M_S2 * markers.step_s**2


def _second_difference(markers: Trajectories) -> np.ndarray:
    """That of position, centred on each frame; NaN in a marker's first and last."""
    return np.diff(markers.points[MOVING], 2, axis=0, prepend=np.nan, append=np.nan)


def _find_spikes(markers: Trajectories) -> np.ndarray:
    """The jumps, by time and marker, after which a marker is back on its path at once."""
    bend = _second_difference(markers)
    squared_jump = np.where(find_jumps(markers), dot(bend, bend), np.nan)
    ratio_before = dot(np.roll(bend, 1, axis=0), bend) / squared_jump
    ratio_after = dot(np.roll(bend, -1, axis=0), bend) / squared_jump
    none_before, none_after = np.isnan(ratio_before), np.isnan(ratio_after)
    bends_back_before = np.abs(ratio_before - SPIKE_NEIGHBOUR_RATIO) < SPIKE_RATIO_TOLERANCE
    bends_back_after = np.abs(ratio_after - SPIKE_NEIGHBOUR_RATIO) < SPIKE_RATIO_TOLERANCE
    is_spike = bends_back_before & (bends_back_after | none_after)
    is_spike |= bends_back_after & none_before
    # A spike in a marker's first or last frame bends the path only once, in the frame beside it.
    follows_spike = none_before & (np.abs(ratio_after) < SPIKE_RATIO_TOLERANCE)
    precedes_spike = none_after & (np.abs(ratio_before) < SPIKE_RATIO_TOLERANCE)
    return is_spike | np.roll(follows_spike, -1, axis=0) | np.roll(precedes_spike, 1, axis=0)
