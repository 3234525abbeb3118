"""Check that a stance's centre of pressure (CoP) is where mechanics allows it to be.

Two things hold for any person and any movement. A foot can only push, so the CoP lies under its
sole. And the ground's moment about the centre of mass is the rate of change of the body's angular
momentum, so the residual moment of inverse dynamics averages out over a stance.
"""

from typing import NamedTuple

import numpy as np
import xarray as xr

from lookwalk._core import rotations
from lookwalk._core.rotations import Z, dot, norm
from lookwalk._core.signals import interpolate
from lookwalk.body.anatomy import ROOT, SEGMENT_INDEX
from lookwalk.body.force_plates.plate_checks import FaultCause, PlateFault
from lookwalk.body.force_plates.plate_contacts import PlateContact, samples_during_motion
from lookwalk.body.force_plates.plate_signals import PlateSignals
from lookwalk.body.force_plates.stance_problems import Stance, StanceProblem, loads_during
from lookwalk.body.gait_events import BALL, HEEL, TIP, sole_points
from lookwalk.body.motion import segment_poses, time_step
from lookwalk.body.newton_euler import inverse_dynamics
from lookwalk.body.skeleton import Sole, sole_geometry

MAX_COP_HEIGHT_ERROR_M = 0.1
# The sole's outline is scaled from the person's height, and a shoe is larger.
OUTLINE_MARGIN_M = 0.015
MAX_LOAD_SHARE_BEYOND_FOOT = 0.3
# Errors in the segments' masses and places account for up to 5 cm in real trials.
MAX_COP_IMBALANCE_M = 0.07
# A trunk with no markers is held upright, and may really lean by some 15 degrees.
UNTRACKED_TRUNK_ALLOWANCE_M = 0.03
# In less time, as in sprinting, errors in the limbs' angular momentum do not average out.
MIN_BALANCE_EVIDENCE_S = 0.15
SINGLE_SUPPORT_SHARE = 0.9


class _Footprint(NamedTuple):
    """A stance's samples on all its plates. Each CoP is given from the same sample's sole."""

    load_n: np.ndarray
    from_heel: np.ndarray
    from_ball: np.ndarray
    forward: np.ndarray

    def share(self, is_counted: np.ndarray) -> float:
        return self.load_n @ is_counted / self.load_n.sum()


def find_misplaced_cops(
    plates: PlateSignals,
    contacts: list[PlateContact],
    stances: list[Stance],
    skeleton: xr.Dataset,
    motion: xr.Dataset,
    forces: xr.Dataset,
    bears_body: np.ndarray,
) -> dict[Stance, PlateFault]:
    """Find the measured stances whose centre of pressure cannot be right.

    Parameters
    ----------
    plates
        The trial's plates.
    contacts
        Their loads.
    stances
        Of both feet.
    skeleton, motion
        The body and its filtered motion.
    forces
        Each foot's measured force.
    bears_body
        Whether the plates bear the whole body, in each frame.

    Returns
    -------
    dict
        What is wrong with each such stance. If that is most of the whole stances on a plate, the
        plate is misplaced, and its other stances are there too.
    """
    measured = [stance for stance in stances if stance.is_measured]
    if not measured:
        return {}
    time_s = motion["time"].to_numpy()
    soles, outline = sole_points(skeleton, motion), sole_geometry(skeleton)
    residual_nm = inverse_dynamics(skeleton, motion, forces)["torque"].to_numpy()[:, ROOT]
    trunk_axis = rotations.rotate(
        segment_poses(motion).rotation[:, SEGMENT_INDEX["upper_chest"]], Z
    )
    is_trunk_tracked = not np.allclose(trunk_axis, Z, atol=1e-3)
    faults = {}
    for stance in measured:
        footprint = _footprint(plates, loads_during(stance, contacts), time_s, soles)
        # The first or last moments of a stance rightly lie at the very end of the foot.
        is_cut_off = stance.problem is StanceProblem.CUT_OFF
        fault = None if is_cut_off else _find_cop_off_sole(footprint, outline)
        # A load, a seat or a rail acts at a place that is not known.
        is_helped = stance.problem is StanceProblem.EXTERNAL_SUPPORT
        if not (fault or is_helped or skeleton.attrs.get("load_kg")):
            fault = _find_imbalance(
                stance, footprint, forces, residual_nm, bears_body, is_trunk_tracked
            )
        if fault:
            faults[stance] = fault

    for plate in range(plates.force.shape[1]):
        own_contacts = [contact for contact in contacts if contact.plate == plate]
        on_plate = [stance for stance in measured if loads_during(stance, own_contacts)]
        verdicts = [
            faults.get(stance) for stance in on_plate if stance.problem is not StanceProblem.CUT_OFF
        ]
        found = [fault for fault in verdicts if fault]
        if len(found) > len(verdicts) / 2:
            faults = dict.fromkeys(on_plate, found[0]) | faults
    return faults


def _footprint(
    plates: PlateSignals, loads: list[PlateContact], time_s: np.ndarray, soles: np.ndarray
) -> _Footprint:
    """Gather the samples of one foot's loads."""
    during = [samples_during_motion(plates, load.samples, time_s) for load in loads]
    samples = np.concatenate(during)
    plate = np.repeat([load.plate for load in loads], [len(part) for part in during])
    load_n, cop = plates.force[samples, plate, 2], plates.point[samples, plate]
    sole = interpolate(plates.time_s[samples], time_s, soles[:, loads[0].foot])
    # The foot's length along the ground vanishes as the heel rises, but its direction remains.
    forward = (sole[:, TIP] - sole[:, HEEL]) * [1, 1, 0]
    return _Footprint(
        load_n, cop - sole[:, HEEL], cop - sole[:, BALL], forward / norm(forward)[:, None]
    )


def _find_cop_off_sole(footprint: _Footprint, outline: Sole) -> PlateFault | None:
    """Look for a CoP above or below the sole, or beyond its outline for much of the load."""
    height_m = np.median(np.maximum(footprint.from_heel[:, 2], footprint.from_ball[:, 2]))
    if abs(height_m) > MAX_COP_HEIGHT_ERROR_M:
        direction = "above" if height_m > 0 else "below"
        return PlateFault(FaultCause.COP_OFF_SOLE, f"{abs(height_m):.2f} m {direction} the sole")

    toes_m = outline.points[TIP, 0] - outline.points[BALL, 0]
    sideways_m = dot(footprint.from_ball, np.cross(Z, footprint.forward))
    beyond_m = {
        "ahead of the toes": dot(footprint.from_ball, footprint.forward) - toes_m,
        "behind the heel": -dot(footprint.from_heel, footprint.forward),
        "beside the foot": np.abs(sideways_m) - outline.half_width,
    }
    for place, distance_m in beyond_m.items():
        share = footprint.share(distance_m > OUTLINE_MARGIN_M)
        if share > MAX_LOAD_SHARE_BEYOND_FOOT:
            return PlateFault(FaultCause.COP_BEYOND_FOOT, f"{place} for {share:.0%} of the load")
    return None


def _find_imbalance(
    stance: Stance,
    footprint: _Footprint,
    forces: xr.Dataset,
    residual_nm: np.ndarray,
    bears_body: np.ndarray,
    is_trunk_tracked: bool,
) -> PlateFault | None:
    """Look for a CoP that lies far from where it would leave no mean residual.

    Single support is used where there is enough of it, since only this foot's CoP acts then.
    """
    time_s = forces["time"].to_numpy()
    vertical_n = forces["force"].to_numpy()[..., 2]
    total_n = vertical_n.sum(axis=1)
    during = bears_body & (time_s >= stance.start_s) & (time_s <= stance.end_s)
    alone = during & (vertical_n[:, stance.foot] > SINGLE_SUPPORT_SHARE * total_n)
    min_frames = MIN_BALANCE_EVIDENCE_S / time_step(forces)
    is_step = alone.sum() >= min_frames
    frames = alone if is_step else during
    if frames.sum() < min_frames:
        return None
    error_m = np.cross(residual_nm[frames].sum(axis=0), Z) / total_n[frames].sum()
    # With no markers, or bent as in a squat, the trunk may be far from where it seems. The plates
    # are then blamed only if the correction brings the CoP nearer to the middle of the sole.
    from_middle = (footprint.from_heel + 2 * footprint.from_ball) / 3 * [1, 1, 0]
    offset_m = np.average(from_middle, axis=0, weights=footprint.load_n)
    is_plates_fault = (is_step and is_trunk_tracked) or norm(offset_m - error_m) < norm(offset_m)
    limit_m = MAX_COP_IMBALANCE_M + (0 if is_trunk_tracked else UNTRACKED_TRUNK_ALLOWANCE_M)
    if norm(error_m) > limit_m and is_plates_fault:
        description = f"{norm(error_m):.2f} m from where the feet alone would balance the body"
        return PlateFault(FaultCause.COP_OFF_BALANCE, description)
    return None
