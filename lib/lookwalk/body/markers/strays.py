"""Blank out the markers and frames that cannot be right, where the rest can do without them."""

from dataclasses import replace

import numpy as np

from lookwalk._core.rotations import dot, norm
from lookwalk.body.anatomy import SIDES
from lookwalk.body.markers.markers import Markers, known, typical
from lookwalk.errors import listing, warn

# No marker leaves its path by more than noise and a sprinter's foot strike can explain.
JUMP_M, HARDEST_M_S2 = 0.06, 300.0
# Landmark: the one it hangs from, and the least and most distance to it and the most that this
# varies, in ASIS-to-heel lengths.
REACHES = {
    "neck": ("left_asis", 0.2, 0.9, np.inf),
    "head": ("left_asis", 0.2, 1.3, np.inf),
    **{f"{side}_shoulder": (f"{side}_asis", 0.2, 0.85, np.inf) for side in SIDES},
    **{f"{side}_elbow": (f"{side}_shoulder", 0.16, 0.5, 0.15) for side in SIDES},
    **{f"{side}_wrist": (f"{side}_elbow", 0.14, 0.5, 0.15) for side in SIDES},
}


def find_jumps(markers: Markers) -> tuple[np.ndarray, np.ndarray]:
    """By frame and marker: the second difference of position, and whether it is too large."""
    bend = np.diff(markers.points[:-1], 2, axis=0, prepend=np.nan, append=np.nan)
    step_s = markers.time_s[1] - markers.time_s[0]
    return bend, norm(bend) > JUMP_M + HARDEST_M_S2 * step_s**2


def blank_spikes(markers: Markers, name: str) -> Markers:
    """A marker that leaves its path for one frame is unseen in that frame."""
    bend, is_jump = find_jumps(markers)
    size = np.where(is_jump, dot(bend, bend), np.nan)
    before, after = (dot(np.roll(bend, by, axis=0), bend) / size for by in (1, -1))
    # A spike bends the path back by half as much on both sides. A lasting jump does not.
    halves = [np.abs(side + 0.5) < 0.25 for side in (before, after)]
    is_spike = (halves[0] & (halves[1] | np.isnan(after))) | (halves[1] & np.isnan(before))
    # In a marker's first or last frame, it bends the path only once.
    is_spike |= np.roll(np.isnan(before) & (np.abs(after) < 0.25), -1, axis=0)
    is_spike |= np.roll(np.isnan(after) & (np.abs(before) < 0.25), 1, axis=0)
    if not is_spike.any():
        return markers
    spikes = [f"{markers.labels[x]} at {markers.time_s[t]:.2f} s" for t, x in np.argwhere(is_spike)]
    warn(f"{name}: spikes of one frame are treated as gaps: {listing(spikes, 6)}.")
    points = markers.points.copy()
    points[:-1][is_spike] = np.nan
    return replace(markers, points=points)


def drop_upper_strays(markers: Markers, name: str) -> Markers:
    """Without the markers of the arms, neck and head that do not stay with the body."""
    markers, dropped = replace(markers, points=markers.points.copy()), []
    size_m = typical(norm(markers.point("left_asis") - markers.point("left_heel")), 0.9)
    for landmark, (parent, least, most, play) in REACHES.items():
        for column in markers.columns(landmark):
            offset = (markers.points[:, column] - markers.point(parent))[:-1]
            if not known(offset).any():
                continue
            near, far = (typical(norm(offset), share) / size_m for share in (0.05, 0.95))
            if near < least or far > most or far - near > play:
                markers.points[:, column] = np.nan
                dropped.append(f"{markers.labels[column]} ({landmark.replace('_', ' ')})")
    if dropped:
        warn(f"{name}: markers that do not stay with the body are left out: {listing(dropped)}.")
    return markers
