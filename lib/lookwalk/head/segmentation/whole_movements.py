"""Find whole movements of the head, and tell scans from turns by what comes before and after.

A *scan* is two or more movements in alternate directions, with no pause between them. A movement
that stands alone is a *rapid turn*, if it is fast enough. At all other times the head is *steady*.
None of this depends on other people's data, or on how a movement lies in a window.
"""

import numpy as np
import xarray as xr

from lookwalk.head.cohort import (
    DEGREES,
    DIMENSIONLESS,
    RATE_HZ,
    SECONDS,
    continuous_segments,
    recording_coords,
    require_variables,
)
from lookwalk.head.preprocessing.yaw_cleaning import unfiltered_yaw
from lookwalk.head.segmentation.orientation_states import (
    RAPID_TURN,
    SCANNING,
    STATES,
    STEADY,
    state_attributes,
)
from lookwalk.head.segmentation.sliding_windows import Segmentation

# Smooths velocity about as a Gaussian of one sample would, so that noise is not taken for a pause.
DERIVATIVE_STENCIL = np.convolve([1, 0, -1], [1, 4, 6, 4, 1]) / 32
# A slow sweep lingers at its ends, so the pause allowed in a scan grows by this share of a sweep.
PAUSE_PER_SWEEP_DURATION = 0.4
# A movement this many times faster than its neighbour is a turn into a scan, or out of one.
MAX_SPEED_RATIO_IN_SCAN = 3.0


def find_movements(cohort: xr.Dataset, segmentation: Segmentation | None = None) -> xr.Dataset:
    """Find each stroke of the head to the left or right, and give it a state.

    Parameters
    ----------
    cohort
        The result of `clean`.
    segmentation
        The settings; the defaults if None.

    Returns
    -------
    xarray.Dataset
        Along `movement`, in order: `owner`, the index of its recording; `onset` and `offset`, in
        seconds of that recording; its `first_sample` and `last_sample` in the cohort; `size` in
        degrees, left positive; `peak_speed` in degrees a second; `state`, an index into `STATES`;
        and `continues_scan`, true if it follows the movement before it in one scan.

    Notes
    -----
    The method is our own, and `docs/methods.md` describes it.

    Examples
    --------
    >>> from lookwalk import head
    >>> time_s = np.arange(100) / 10
    >>> yaw_deg = np.interp(time_s, [1, 2, 3, 4, 7, 7.5], [0, 20, 0, 20, 20, -20])
    >>> recording = head.make_recording("P01", "standing", "1", time_s, yaw_deg)
    >>> movements = head.find_movements(head.clean(head.resample([recording])))
    >>> [head.STATES[code] for code in movements["state"].values]
    ['scanning', 'scanning', 'scanning', 'rapid_turn']
    """
    require_variables(cohort, "clean", "raw_yaw", "yaw")
    segmentation = segmentation or Segmentation()
    segments = continuous_segments(cohort)
    yaw_deg = cohort["yaw"].values
    by_segment = [
        _cut_segment(yaw_deg[start : start + length], segmentation.min_movement_deg)
        for start, length in zip(segments.start, segments.length, strict=True)
    ]
    segment = np.repeat(np.arange(len(by_segment)), [len(part) for part in by_segment])
    movements = np.concatenate(by_segment)
    start = segments.start[segment]
    onset = movements["onset"].clip(min=0)
    offset = movements["offset"].clip(max=segments.length[segment] - 1)
    onset_s = cohort["time"].values[start] + onset / RATE_HZ
    offset_s = cohort["time"].values[start] + offset / RATE_HZ
    # Before the low-pass filter, which clips the ends of a fast sweep.
    unfiltered_deg = unfiltered_yaw(cohort)
    first_deg = unfiltered_deg[start + movements["from_sample"]]
    size_deg = unfiltered_deg[start + movements["to_sample"]] - first_deg
    peak_speed_deg_s = movements["peak_speed_deg_s"]

    duration_s = offset_s - onset_s
    neighbours_duration_s = (duration_s[1:] + duration_s[:-1]) / 2
    max_pause_s = segmentation.scan_pause_s + PAUSE_PER_SWEEP_DURATION * neighbours_duration_s
    speed_ratio = peak_speed_deg_s[1:] / peak_speed_deg_s[:-1]
    continues_scan = np.zeros(len(movements), dtype=bool)
    continues_scan[1:] = (
        (segment[1:] == segment[:-1])
        & (size_deg[1:] * size_deg[:-1] < 0)
        & (onset_s[1:] - offset_s[:-1] < max_pause_s)
        & (np.maximum(speed_ratio, 1 / speed_ratio) < MAX_SPEED_RATIO_IN_SCAN)
    )
    is_in_scan = continues_scan | np.roll(continues_scan, -1)
    is_rapid = peak_speed_deg_s >= segmentation.min_turn_speed_deg_s
    state = np.select([is_in_scan, is_rapid], [SCANNING, RAPID_TURN], STEADY).astype(np.int8)
    return xr.Dataset(
        {
            "owner": ("movement", segments.recording[segment], DIMENSIONLESS),
            "onset": ("movement", onset_s, SECONDS),
            "offset": ("movement", offset_s, SECONDS),
            "first_sample": ("movement", start + np.ceil(onset).astype(int), DIMENSIONLESS),
            "last_sample": ("movement", start + np.floor(offset).astype(int), DIMENSIONLESS),
            "size": ("movement", size_deg, DEGREES),
            "peak_speed": ("movement", peak_speed_deg_s, {"units": "degree/s"}),
            "state": ("movement", state, state_attributes(STATES)),
            "continues_scan": ("movement", continues_scan, DIMENSIONLESS),
        },
        coords=recording_coords(cohort),
    )


def movement_states(cohort: xr.Dataset, movements: xr.Dataset) -> np.ndarray:
    """Give each sample the state of the scan or the turn that it lies in, or else steady.

    Parameters
    ----------
    cohort
        The result of `clean`.
    movements
        The result of `find_movements` for that cohort.

    Returns
    -------
    numpy.ndarray
        Indices into `STATES`, of shape (samples,).
    """
    sample_count = cohort.sizes["sample"]
    # A state lasts from one movement's onset to the next one's, unless the head rests in between.
    first_samples = np.maximum.accumulate(movements["first_sample"].values)
    next_firsts = np.append(first_samples, sample_count)[1:]
    resting_from = movements["last_sample"].values + 1
    is_followed = np.roll(movements["continues_scan"].values, -1)
    end_samples = np.where(is_followed, next_firsts, resting_from.clip(first_samples, next_firsts))

    edges = np.column_stack([first_samples, end_samples]).ravel()
    states = np.full(len(edges) + 1, STEADY, dtype=np.int8)
    states[1::2] = movements["state"].values
    return np.repeat(states, np.diff(edges, prepend=0, append=sample_count))


def _cut_segment(yaw_deg: np.ndarray, min_size_deg: float) -> np.ndarray:
    """The movements of one continuous segment, as records of `MOVEMENT`."""
    from scipy.ndimage import convolve1d

    from lookwalk.head.segmentation.movement_kernels import MOVEMENT, cut_movements

    velocity_deg_s = convolve1d(yaw_deg, DERIVATIVE_STENCIL * RATE_HZ, mode="nearest")
    movements = np.empty(len(yaw_deg), MOVEMENT)
    count = cut_movements(yaw_deg, velocity_deg_s, float(min_size_deg), movements)
    return movements[:count].copy()
