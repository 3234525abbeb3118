"""Estimate each recording's profile parameters from its whole movements.

Amplitude, period, bias and turn size are measured directly. The switching interval and the state
shares belong to the paper's state machine, whose switches cannot all be seen: one steady episode
followed by another looks like one. They are found by the method of moments instead, as the values
with which the machine would scan for as much of the time, in bouts as long, and turn as often as
the person did.

The machine draws a state at each switch, whatever the last one was. With a mean interval ``T`` and
a scanning share ``p``, a bout of scanning thus lasts ``T / (1 - p)`` on average, and turns come at
a rate of ``rapid_turn / T``.
"""

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk.head.cohort import (
    DIMENSIONLESS,
    RATE_HZ,
    RECORDING_KEYS,
    SECONDS,
    divide_or_nan,
    mean_by_recording,
    recording_coords,
    recording_starts,
)
from lookwalk.head.segmentation.orientation_states import RAPID_TURN, SCANNING
from lookwalk.head.segmentation.whole_movements import movement_states


def movement_parameters(
    cohort: xr.Dataset, movements: xr.Dataset
) -> tuple[pd.DataFrame, xr.Dataset]:
    """Estimate the profile parameters of each recording.

    Parameters
    ----------
    cohort
        The result of `clean`.
    movements
        The result of `find_movements` for that cohort.

    Returns
    -------
    sessions : pandas.DataFrame
        A table like that of `session_parameters`.
    dwells : xarray.Dataset
        Each dwell time as an `interval` in seconds, with its `owner`, for `fit_profiles`.
    """
    recording_count = cohort.sizes["recording"]
    owner = movements["owner"].values
    starts = recording_starts(cohort)
    is_scanning = movement_states(cohort, movements) == SCANNING
    scanning_samples = np.add.reduceat(is_scanning, starts, dtype=int)
    scanning_total_deg = np.add.reduceat(cohort["yaw"].values * is_scanning, starts)
    scanning = scanning_samples / cohort["length"].values
    amplitude_deg, period_s = _amplitude_and_period(movements, recording_count)

    dwell_s, dwell_owner = _dwell_times_s(movements, scanning)
    interval_s = mean_by_recording(dwell_owner, dwell_s, recording_count)
    is_turn = movements["state"].values == RAPID_TURN
    turn_deg = np.abs(movements["size"].values[is_turn])
    turn_count = np.bincount(owner[is_turn], minlength=recording_count)
    turns_per_s = turn_count * RATE_HZ / cohort["length"].values
    rapid_turn = np.minimum(turns_per_s * np.nan_to_num(interval_s), 1 - scanning)

    sessions = pd.DataFrame(
        {
            **{key: cohort[key].values for key in RECORDING_KEYS},
            "scan_amplitude_deg": amplitude_deg,
            "scan_period_s": period_s,
            "directional_bias_deg": divide_or_nan(scanning_total_deg, scanning_samples),
            "switching_interval_s": interval_s,
            "reorientation_magnitude_deg": mean_by_recording(
                owner[is_turn], turn_deg, recording_count
            ),
            "steady": 1 - scanning - rapid_turn,
            "scanning": scanning,
            "rapid_turn": rapid_turn,
        }
    )
    dwells = xr.Dataset(
        {"owner": ("switch", dwell_owner, DIMENSIONLESS), "interval": ("switch", dwell_s, SECONDS)},
        coords=recording_coords(cohort),
    )
    return sessions, dwells


def _amplitude_and_period(
    movements: xr.Dataset, recording_count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each recording's mean size of a full sweep in degrees, and twice its duration in seconds.

    A scan's first and last movements start or end anywhere, so only those between two reversals
    count. A recording with none of those has only glances out and back, and they are used instead.
    """
    owner = movements["owner"].values
    onset_s, offset_s = movements["onset"].values, movements["offset"].values
    follows = movements["continues_scan"].values
    is_followed = np.roll(follows, -1)
    start_s = np.where(follows, (np.roll(offset_s, 1) + onset_s) / 2, onset_s)
    end_s = np.where(is_followed, np.roll(start_s, -1), offset_s)

    is_full_sweep = follows & is_followed
    has_full_sweeps = np.bincount(owner[is_full_sweep], minlength=recording_count) > 0
    is_used = np.where(has_full_sweeps[owner], is_full_sweep, follows | is_followed)
    sweep_deg = np.abs(movements["size"].values[is_used])
    sweep_s = (end_s - start_s)[is_used]
    return (
        mean_by_recording(owner[is_used], sweep_deg, recording_count),
        2 * mean_by_recording(owner[is_used], sweep_s, recording_count),
    )


def _dwell_times_s(movements: xr.Dataset, scanning: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Dwell times to a tenth of a second, and the recording of each.

    There is one for each bout of scanning. An episode holds at least one movement, so none is
    shorter than the recording's mean movement. In a recording with no scan, each turn gives one.
    """
    owner = movements["owner"].values
    onset_s, offset_s = movements["onset"].values, movements["offset"].values
    follows = movements["continues_scan"].values
    is_followed = np.roll(follows, -1)
    opens_bout, closes_bout = is_followed & ~follows, follows & ~is_followed
    bout_owner = owner[opens_bout]
    bout_dwell_s = (offset_s[closes_bout] - onset_s[opens_bout]) * (1 - scanning[bout_owner])

    is_lone_turn = (movements["state"].values == RAPID_TURN) & ~np.isin(owner, bout_owner)
    dwell_owner = np.concatenate([bout_owner, owner[is_lone_turn]])
    dwell_s = np.concatenate([bout_dwell_s, (offset_s - onset_s)[is_lone_turn]])
    mean_movement_s = mean_by_recording(owner, offset_s - onset_s, len(scanning))
    dwell_samples = np.rint(RATE_HZ * np.maximum(dwell_s, mean_movement_s[dwell_owner]))
    return dwell_samples.clip(min=1) / RATE_HZ, dwell_owner
