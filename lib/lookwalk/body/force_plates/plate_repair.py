"""Fill the blanks in force plates' signals that can be filled, and take out their zero offsets."""

from dataclasses import replace

import numpy as np

from lookwalk._core.rotations import Z, norm
from lookwalk._core.signals import interpolate, true_runs
from lookwalk.body.force_plates.plate_steps import CONTACT_N, LIGHTEST_STEP_N
from lookwalk.body.io.capture import Plates, blank_gaps
from lookwalk.errors import listing, warn

LONGEST_BRIDGE_S = 0.02
# A landing can put this much on a plate between its last blank sample and the next.
STEEPEST_LOADING_N_S = 20_000.0
OFFSET_RANGE_N, NOISE_N = (3.0, 100.0), 30.0
SHORTEST_BASELINE_S = 0.1
PLATE_REACH_M, STEADY_M = 0.6, 0.05


def repair_plates(plates: Plates, is_stepping: np.ndarray, name: str) -> Plates:
    """Takes SI units with Z up. What stays NaN was lost under load, in all three signals.

    `is_stepping` says at which samples a foot swings.
    """
    time_s = plates.time_s
    force, point, torque = plates.force.copy(), blank_gaps(plates.point), plates.torque.copy()
    offsets, lost = [], []
    for plate in range(force.shape[1]):
        own = force[:, plate], point[:, plate], torque[:, plate]
        if (offset := _remove_offset(time_s, is_stepping, *own)).any():
            offsets.append(f"{norm(offset):.0f} N on plate {plate + 1}")
        _fill_blanks(time_s, *own)
        lost += [
            f"plate {plate + 1} at {time_s[start]:.2f}-{time_s[stop - 1]:.2f} s"
            for start, stop in true_runs(np.isnan(force[:, plate, 2]))
        ]
    if offsets:
        warn(f"{name}: unloaded plates do not read zero. Subtracted: {listing(offsets)}.")
    if lost:
        warn(f"{name}: plate data are missing under load ({listing(lost, 4)}).")
    return replace(plates, force=force, point=point, torque=torque)


def _is_known(values: np.ndarray) -> np.ndarray:
    return np.isfinite(values).all(axis=1)


def _remove_offset(
    time_s: np.ndarray,
    is_stepping: np.ndarray,
    force: np.ndarray,
    point: np.ndarray,
    torque: np.ndarray,
) -> np.ndarray:
    """Only while someone steps, since a seated person's foot is a small, steady load too."""
    is_empty = is_stepping & _is_known(force)
    if is_empty.any():
        is_empty &= force[:, 2] < np.quantile(force[is_empty, 2], 0.1) + NOISE_N
    if is_empty.sum() * (time_s[1] - time_s[0]) < SHORTEST_BASELINE_S:
        return np.zeros(3)
    offset = np.median(force[is_empty], axis=0)
    if not OFFSET_RANGE_N[0] < norm(offset) < OFFSET_RANGE_N[1]:
        return np.zeros(3)
    moment = np.cross(point, force) + torque
    force -= offset
    is_empty &= _is_known(moment)
    is_loaded = _is_known(moment) & (force[:, 2] > CONTACT_N)
    if is_empty.any() and is_loaded.any():
        # An offset that has a place on the plate has drawn the centre of pressure towards it.
        place = np.median(point[is_empty], axis=0)
        is_steady = np.quantile(norm(point[is_empty] - place), 0.8) < STEADY_M
        if is_steady and norm(place - np.median(point[is_loaded], axis=0)) < PLATE_REACH_M:
            rest = (moment - np.median(moment[is_empty], axis=0) - np.cross(point, force))[
                is_loaded
            ]
            shift = np.cross(Z, rest) / force[is_loaded, 2:]
            point[is_loaded] += shift
            torque[is_loaded] = rest - np.cross(shift, force[is_loaded])
    return offset


def _fill_blanks(
    time_s: np.ndarray, force: np.ndarray, point: np.ndarray, torque: np.ndarray
) -> None:
    step_s = time_s[1] - time_s[0]
    if not _is_known(torque).any():
        torque[:] = 0
    for signal in (force, point, torque):
        _bridge(time_s, signal)
    is_lost = ~_is_known(force)
    for start, stop in true_runs(is_lost):
        beside = [force[at, 2] for at in (start - 1, stop) if 0 <= at < len(force)]
        if max(beside, default=0) < LIGHTEST_STEP_N + STEEPEST_LOADING_N_S * step_s:
            force[start:stop], is_lost[start:stop] = 0, False
    is_lost |= ~_is_known(point + torque) & (force[:, 2] > LIGHTEST_STEP_N)
    # Under a light load, a centre of pressure at the origin would still give a large moment.
    if (placed := np.flatnonzero(_is_known(point))).size:
        nearest = np.interp(np.arange(len(point)), placed, np.arange(len(placed))).round()
        point[:] = point[placed[nearest.astype(int)]]
    torque[~_is_known(torque)] = 0
    force[is_lost] = point[is_lost] = torque[is_lost] = np.nan


def _bridge(time_s: np.ndarray, signal: np.ndarray) -> None:
    is_known, most = _is_known(signal), max(1, round(LONGEST_BRIDGE_S / (time_s[1] - time_s[0])))
    is_short = np.zeros(len(signal), bool)
    for start, stop in true_runs(~is_known):
        is_short[start:stop] = stop - start <= most
    if is_short.any() and is_known.any():
        signal[is_short] = interpolate(time_s[is_short], time_s[is_known], signal[is_known])
