"""How far the measured markers lie from the fitted pose, as a measure of a trial's quality."""

import numpy as np
import xarray as xr

from lookwalk._core.rotations import dot, invert, rotate
from lookwalk.body.anatomy import SEGMENT_INDEX, SIDES
from lookwalk.body.markers.trajectories import MOVING, Trajectories, is_seen
from lookwalk.body.motion import segment_poses

_LEG_LANDMARKS = {
    "thigh": ("thigh_cluster", "hip", "trochanter", "knee", "knee_lateral", "knee_medial"),
    "shank": ("shank_cluster", "ankle", "ankle_lateral", "ankle_medial"),
    "foot": ("foot_cluster", "heel", "toe", "toe_lateral", "toe_medial"),
}
LANDMARKS_BY_SEGMENT = {
    "pelvis": ("left_asis", "right_asis", "left_psis", "right_psis", "sacrum", "pelvis_cluster"),
    **{
        f"{side}_{bone}": tuple(f"{side}_{landmark}" for landmark in landmarks)
        for side in SIDES
        for bone, landmarks in _LEG_LANDMARKS.items()
    },
}


def marker_residuals(markers: Trajectories, motion: xr.Dataset) -> xr.DataArray:
    """Measure how far each marker of the pelvis and the legs strays from its place on its segment.

    That place is the marker's mean position in the segment's axes. The residual therefore holds
    noise, the skin's movement and errors of tracking, but not a marker that was put on wrongly.

    Parameters
    ----------
    markers
        As measured, so that no filled gap counts.
    motion
        The unfiltered pose that was fitted to them, over some or all of their frames.

    Returns
    -------
    xarray.DataArray
        The root mean square distance in metres, by marker. The coordinate `marker_segment` names
        each one's segment.
    """
    position, rotation = segment_poses(motion)
    measured = markers.points[MOVING][np.isin(markers.time_s, motion["time"])]
    residuals_m, segments = {}, {}
    for segment, landmarks in LANDMARKS_BY_SEGMENT.items():
        index = SEGMENT_INDEX[segment]
        for column in markers.columns(*landmarks):
            local = rotate(invert(rotation[:, index]), measured[:, column] - position[:, index])
            local = local[is_seen(local)]
            if local.size:
                offset = local - local.mean(axis=0)
                residuals_m[markers.labels[column]] = np.sqrt(dot(offset, offset).mean())
                segments[markers.labels[column]] = segment
    coords = {"marker": list(segments), "marker_segment": ("marker", list(segments.values()))}
    return xr.DataArray(list(residuals_m.values()), coords, "marker", attrs={"units": "m"})
