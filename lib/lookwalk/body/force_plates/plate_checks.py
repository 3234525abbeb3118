"""Check that what the plates measured can belong to the motion: its sign and its timing."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np
import xarray as xr

from lookwalk.body.anatomy import GRAVITY_M_S2
from lookwalk.body.force_plates.stance_problems import Stance
from lookwalk.body.motion import centre_of_mass_acceleration, time_step

# How long the plates must bear the whole body for a check to say anything.
MIN_EVIDENCE_S = 0.25
# Forces with a smaller standard deviation, in body weights, say nothing of their sign or timing.
MIN_HORIZONTAL_SD_BW = 0.02
MIN_VERTICAL_SD_BW = 0.05
# Correlations of the measured force with the acceleration of the centre of mass.
REVERSED_CORRELATION = -0.5
MATCHING_CORRELATION = 0.8
# Less will do if the gait events show the same lag.
CORROBORATED_CORRELATION = 0.7
MIN_LAG_S = 0.035
MAX_LAG_S = 0.2


class FaultCause(Enum):
    """What is wrong with a trial's plates."""

    REVERSED_AXIS = auto()
    TIME_LAG = auto()
    COP_OFF_SOLE = auto()
    COP_BEYOND_FOOT = auto()
    COP_OFF_BALANCE = auto()


class PlateFault(NamedTuple):
    """A finding of one of the checks.

    Attributes
    ----------
    cause
        What is wrong.
    description
        The same with its figures, for a warning.
    """

    cause: FaultCause
    description: str


def find_contradiction(
    skeleton: xr.Dataset,
    motion: xr.Dataset,
    forces: xr.Dataset,
    bears_body: np.ndarray,
    stances: list[Stance],
) -> PlateFault | None:
    """Check the measured force against Newton's second law, for a wrong sign or a time lag.

    Parameters
    ----------
    skeleton, motion
        The body and its filtered motion.
    forces
        Each foot's measured force.
    bears_body
        Whether the plates bear the whole body, in each frame.
    stances
        With the errors of the motion's gait events, which must bear out a lag.

    Returns
    -------
    PlateFault or None
        None if nothing is wrong, or there is too little to go by.
    """
    step_s = time_step(motion)
    # The first and last frame have no acceleration of their own.
    frames = 1 + np.flatnonzero(bears_body[1:-1])
    if len(frames) * step_s < MIN_EVIDENCE_S:
        return None
    acceleration = centre_of_mass_acceleration(skeleton, motion)
    force_bw = forces["force"].to_numpy()[frames].sum(axis=1) / skeleton.mass_kg / GRAVITY_M_S2
    event_errors_s = np.ravel([(stance.start_error_s, stance.end_error_s) for stance in stances])
    event_lags_s = -event_errors_s[np.isfinite(event_errors_s)]
    return _find_reversed_axes(force_bw, acceleration[frames]) or _find_time_lag(
        force_bw[:, 2], frames, acceleration[:, 2], step_s, event_lags_s
    )


def _find_reversed_axes(force_bw: np.ndarray, acceleration: np.ndarray) -> PlateFault | None:
    """Look for horizontal components of the force that oppose the acceleration."""
    reversed_axes = [
        name
        for axis, name in enumerate(("forward", "sideways"))
        if force_bw[:, axis].std() > MIN_HORIZONTAL_SD_BW
        and _correlation(force_bw[:, axis], acceleration[:, axis]) < REVERSED_CORRELATION
    ]
    if not reversed_axes:
        return None
    return PlateFault(
        FaultCause.REVERSED_AXIS,
        f"the {' and '.join(reversed_axes)} force opposes the body's acceleration. An axis of "
        "the forces probably has the wrong sign",
    )


def _find_time_lag(
    force_bw: np.ndarray,
    frames: np.ndarray,
    acceleration: np.ndarray,
    step_s: float,
    event_lags_s: np.ndarray,
) -> PlateFault | None:
    """Cross-correlate the vertical force at these frames with the whole motion's acceleration."""
    if force_bw.std() < MIN_VERTICAL_SD_BW:
        return None
    max_lag = round(MAX_LAG_S / step_s)
    correlations = {
        lag: _correlation(force_bw, acceleration.take(frames - lag, mode="clip"))
        for lag in range(-max_lag, max_lag + 1)
    }
    lag = max(correlations, key=correlations.__getitem__)
    # The lag must close over half of the gap to a perfect correlation.
    least = CORROBORATED_CORRELATION if event_lags_s.size else MATCHING_CORRELATION
    is_convincing = correlations[lag] > max(least, (1 + correlations[0]) / 2)
    if not (abs(lag) * step_s > MIN_LAG_S and is_convincing):
        return None
    # With few markers on the trunk, the centre of mass can seem to lag when the feet do not.
    if event_lags_s.size and np.mean(event_lags_s) / (lag * step_s) < 1 / 2:
        return None
    return PlateFault(
        FaultCause.TIME_LAG,
        f"the forces come about {1000 * abs(lag) * step_s:.0f} ms "
        f"{'after' if lag > 0 else 'before'} the motion. Check how the two are synchronised",
    )


def _correlation(a: np.ndarray, b: np.ndarray) -> float:
    """Pearson's correlation, or zero if a signal is constant."""
    return float(np.mean((a - a.mean()) * (b - b.mean())) / max(a.std() * b.std(), 1e-12))
