"""Blank out the samples and the markers that cannot be right, where the rest can do without."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lookwalk._core.rotations import dot, norm
from lookwalk.body.anatomy import SIDES
from lookwalk.body.markers.marker_sets import PELVIS_SIDE_LANDMARKS
from lookwalk.body.markers.trajectories import MOVING, Trajectories, is_seen, seen_quantile
from lookwalk.errors import listing, warn

# No marker leaves its path by more than noise and a sprinter's initial contact can explain.
MAX_NOISE_JUMP_M = 0.06
MAX_ACCELERATION_M_S2 = 300.0
# The second differences around a spike are in the ratio -1/2 : 1 : -1/2, to this tolerance.
SPIKE_NEIGHBOUR_RATIO = -0.5
SPIKE_RATIO_TOLERANCE = 0.25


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
    limit_m = MAX_NOISE_JUMP_M + MAX_ACCELERATION_M_S2 * markers.step_s**2
    return norm(_second_difference(markers)) > limit_m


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
