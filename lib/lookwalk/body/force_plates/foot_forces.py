"""Sum the plates' loads by foot, filter them, and resample them to the motion's frames."""

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk._core.signals import interpolate, zero_phase_lowpass
from lookwalk.body.anatomy import FEET
from lookwalk.body.force_plates.plate_contacts import PlateContact
from lookwalk.body.force_plates.plate_signals import CONTACT_THRESHOLD_N, PlateSignals
from lookwalk.body.force_plates.stance_problems import Stance, judge_stance
from lookwalk.body.gait_events import BALL, contacts_by_foot, sole_points
from lookwalk.body.newton_euler import make_forces
from lookwalk.errors import require_range

# The force under the threshold just before and after a contact is that contact's too.
CONTACT_MARGIN_S = 0.03


def measure_foot_forces(
    plates: PlateSignals | None,
    plate_contacts: list[PlateContact],
    skeleton: xr.Dataset,
    motion: xr.Dataset,
    contacts: pd.DataFrame,
    cutoff_hz: float,
) -> tuple[xr.Dataset, list[Stance]]:
    """Give each foot the loads that lie under it, and judge each of its stances.

    Parameters
    ----------
    plates
        The trial's plates, if it has any.
    plate_contacts
        Their loads, from `find_plate_contacts`.
    skeleton, motion
        The body and its filtered motion.
    contacts
        The stance phases, from `find_contacts`.
    cutoff_hz
        The cut-off of the zero-phase filter on the forces.

    Returns
    -------
    forces : xarray.Dataset
        Each foot's `force`, its `torque` about the `point` of the sole under the
        metatarsophalangeal (MTP) joint, that point, and `is_measured`.
    stances : list of Stance
        The left foot's, and then the right foot's.
    """
    time_s = motion["time"].to_numpy()
    stances = []
    is_measured = np.ones((len(time_s), len(FEET)), bool)
    for foot, rows in enumerate(contacts_by_foot(contacts)):
        for start_s, end_s in zip(rows["start_s"], rows["end_s"], strict=True):
            stance = judge_stance(Stance(foot, start_s, end_s), plates, plate_contacts, time_s)
            stances.append(stance)
            if not stance.is_measured:
                near = (time_s >= start_s - CONTACT_MARGIN_S) & (time_s <= end_s + CONTACT_MARGIN_S)
                is_measured[near, foot] = False

    if plates is not None:
        half_frame_s = (time_s[1] - time_s[0]) / 2
        is_measured[time_s < plates.time_s[0] - half_frame_s] = False
        is_measured[time_s > plates.time_s[-1] + half_frame_s] = False

    ball = sole_points(skeleton, motion)[:, :, BALL]
    force, moment = np.zeros_like(ball), np.zeros_like(ball)
    if plates is not None and plate_contacts:
        wrenches = _filtered_wrenches(plates, plate_contacts, cutoff_hz)
        force, moment = np.moveaxis(interpolate(time_s, plates.time_s, wrenches), 2, 0)
    forces = make_forces(time_s, FEET, force, moment - np.cross(ball, force), ball)
    return forces.assign(is_measured=(("time", "load"), is_measured)), stances


def _filtered_wrenches(
    plates: PlateSignals, contacts: list[PlateContact], cutoff_hz: float
) -> np.ndarray:
    """Each foot's force and moment about the origin, of shape (sample, foot, 2, 3).

    A moment can be summed and filtered, which a centre of pressure cannot.
    """
    rate_hz = (len(plates.time_s) - 1) / np.ptp(plates.time_s)
    setting = f"With forces at {rate_hz:.0f} Hz, their cut-off in Hz"
    require_range(setting, cutoff_hz, 0, rate_hz / 2, exclusive=True)
    # A stance with a dropout is marked as such. Zeros keep the filter from spreading its NaN.
    force = np.nan_to_num(plates.force)
    moment = np.cross(np.nan_to_num(plates.point), force) + np.nan_to_num(plates.torque)
    by_plate = np.stack([force, moment], axis=2)

    margin = round(CONTACT_MARGIN_S * rate_hz)
    is_under_threshold = force[..., 2] <= CONTACT_THRESHOLD_N
    by_foot = np.zeros((len(plates.time_s), len(FEET), 2, 3))
    for foot in range(len(FEET)):
        bears_foot = np.zeros(force.shape[:2], bool)
        for contact in contacts:
            if contact.foot == foot and contact.is_on_foot:
                widened = slice(
                    max(0, contact.samples.start - margin), contact.samples.stop + margin
                )
                bears_foot[widened, contact.plate] |= is_under_threshold[widened, contact.plate]
                bears_foot[contact.samples, contact.plate] = True
        by_foot[:, foot] = (by_plate * bears_foot[..., None, None]).sum(axis=1)
    return zero_phase_lowpass(by_foot, rate_hz, cutoff_hz)
