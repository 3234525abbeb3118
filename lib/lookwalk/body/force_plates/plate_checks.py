"""Check that what the plates measured can belong to the motion: its sign, timing and place."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np
import xarray as xr

from lookwalk._core.rotations import dot, norm
from lookwalk._core.signals import interpolate
from lookwalk.body.anatomy import GRAVITY_M_S2, ROOT
from lookwalk.body.force_plates.plate_contacts import PlateContact, samples_during_motion
from lookwalk.body.force_plates.plate_signals import PlateSignals
from lookwalk.body.gait_events import sole_points
from lookwalk.body.motion import centre_of_mass_acceleration, time_step
from lookwalk.body.newton_euler import inverse_dynamics

# How long the plates must bear the whole body for a check to say anything.
MIN_EVIDENCE_S = 0.25
# Forces with a smaller standard deviation, in body weights, say nothing of their sign or timing.
MIN_HORIZONTAL_SD_BW = 0.02
MIN_VERTICAL_SD_BW = 0.05
# Correlations of the measured force with the acceleration of the centre of mass.
REVERSED_CORRELATION = -0.5
MATCHING_CORRELATION = 0.8
MIN_LAG_S = 0.035
MAX_LAG_S = 0.2
MAX_COP_HEIGHT_ERROR_M = 0.1
MAX_LOAD_SHARE_BEYOND_FOOT = 0.3
MAX_COP_IMBALANCE_M = 0.07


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
    skeleton: xr.Dataset, motion: xr.Dataset, forces: xr.Dataset, bears_body: np.ndarray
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
    return _find_reversed_axes(force_bw, acceleration[frames]) or _find_time_lag(
        force_bw[:, 2], frames, acceleration[:, 2], step_s
    )


def find_misplaced_cop(
    plates: PlateSignals, contacts: list[PlateContact], skeleton: xr.Dataset, motion: xr.Dataset
) -> PlateFault | None:
    """Check that the centre of pressure lies on the sole.

    Parameters
    ----------
    plates
        The trial's plates.
    contacts
        The loads to check.
    skeleton, motion
        The body and its filtered motion.

    Returns
    -------
    PlateFault or None
        How it misses the sole, in the first contact in which it does.
    """
    time_s = motion["time"].to_numpy()
    soles = sole_points(skeleton, motion)
    for contact in contacts:
        samples = samples_during_motion(plates, contact.samples, time_s)
        load_n = plates.force[samples, contact.plate, 2]
        cop = plates.point[samples, contact.plate]
        sole = interpolate(plates.time_s[samples], time_s, soles[:, contact.foot])
        heel, ball, tip = np.moveaxis(sole, 1, 0)
        subject = f"the centre of pressure of plate {contact.plate + 1} lies"

        height_m = np.median(cop[:, 2] - np.minimum(heel[:, 2], ball[:, 2]))
        if abs(height_m) > MAX_COP_HEIGHT_ERROR_M:
            direction = "above" if height_m > 0 else "below"
            description = f"{subject} {abs(height_m):.2f} m {direction} the sole"
            return PlateFault(FaultCause.COP_OFF_SOLE, description)

        along = dot(cop - heel, tip - heel) / dot(tip - heel, tip - heel)
        for place, is_there in {
            "ahead of the toes": along > 1,
            "behind the heel": along < 0,
        }.items():
            share = load_n @ is_there / load_n.sum()
            if share > MAX_LOAD_SHARE_BEYOND_FOOT:
                description = f"{subject} {place} for {share:.0%} of a step's load"
                return PlateFault(FaultCause.COP_BEYOND_FOOT, description)
    return None


def find_imbalance(
    skeleton: xr.Dataset, motion: xr.Dataset, forces: xr.Dataset, bears_body: np.ndarray
) -> PlateFault | None:
    """Check for a shifted centre of pressure, whose residual moment does not average out.

    Parameters
    ----------
    skeleton, motion, forces, bears_body
        As for `find_contradiction`.

    Returns
    -------
    PlateFault or None
        None if nothing is wrong, or there is too little to go by.
    """
    if bears_body.sum() * time_step(motion) < MIN_EVIDENCE_S:
        return None
    torque = inverse_dynamics(skeleton, motion, forces)["torque"].to_numpy()
    tipping_nm = norm(torque[bears_body, ROOT, :2].sum(axis=0))
    shift_m = tipping_nm / forces["force"].to_numpy()[bears_body, :, 2].sum()
    if shift_m > MAX_COP_IMBALANCE_M:
        return PlateFault(
            FaultCause.COP_OFF_BALANCE,
            f"the centre of pressure lies {shift_m:.2f} m from where it would balance the body",
        )
    return None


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
    force_bw: np.ndarray, frames: np.ndarray, acceleration: np.ndarray, step_s: float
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
    is_convincing = correlations[lag] > max(MATCHING_CORRELATION, (1 + correlations[0]) / 2)
    if not (abs(lag) * step_s > MIN_LAG_S and is_convincing):
        return None
    return PlateFault(
        FaultCause.TIME_LAG,
        f"the forces come about {1000 * abs(lag) * step_s:.0f} ms "
        f"{'after' if lag > 0 else 'before'} the motion. Check how the two are synchronised",
    )


def _correlation(a: np.ndarray, b: np.ndarray) -> float:
    """Pearson's correlation, or zero if a signal is constant."""
    return float(np.mean((a - a.mean()) * (b - b.mean())) / max(a.std() * b.std(), 1e-12))
