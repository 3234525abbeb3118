"""Take the zero offsets out of force plates' signals, and fill the dropouts that can be filled."""

from typing import NamedTuple

import numpy as np

from lookwalk._core.rotations import Z, norm
from lookwalk._core.signals import interpolate, true_runs
from lookwalk.body.force_plates.plate_signals import (
    CONTACT_THRESHOLD_N,
    MIN_CONTACT_PEAK_N,
    PlateSignals,
)
from lookwalk.errors import listing, warn

MAX_INTERPOLATED_GAP_S = 0.02
# Initial contact can load a plate this fast, between its last blank sample and the next.
MAX_LOADING_RATE_N_S = 20_000.0

# A plate counts as empty while its vertical force is within the noise of this quantile.
BASELINE_QUANTILE = 0.1
BASELINE_NOISE_N = 30.0
MIN_BASELINE_S = 0.1
MIN_OFFSET_N = 3.0
MAX_OFFSET_N = 100.0
# An offset has a place if an empty plate's centre of pressure mostly stays this near to one
# point, and that point is this near to where the feet load the plate.
STEADY_COP_QUANTILE = 0.8
STEADY_COP_M = 0.05
PLATE_SIZE_M = 0.6


class _Plate(NamedTuple):
    """One plate's signals, of shape (time, 3). They are views, and are repaired in place."""

    time_s: np.ndarray
    force: np.ndarray
    cop: np.ndarray
    free_moment: np.ndarray

    @property
    def step_s(self) -> float:
        return self.time_s[1] - self.time_s[0]


def repair_plates(plates: PlateSignals, is_stepping: np.ndarray, name: str) -> PlateSignals:
    """Remove zero offsets and fill dropouts, with a warning for what the user should know.

    Parameters
    ----------
    plates
        In SI units, with Z up.
    is_stepping
        Whether a foot is in swing, at each sample. Offsets are measured only then, since a seated
        person's foot is a small, steady load too.
    name
        The file's name, for warnings.

    Returns
    -------
    PlateSignals
        A repaired copy. Samples that were lost under load are NaN in all three signals.
    """
    time_s = plates.time_s
    repaired = PlateSignals(time_s, plates.force.copy(), plates.point.copy(), plates.torque.copy())
    offsets = []
    dropouts = []
    for index in range(repaired.force.shape[1]):
        plate = _Plate(
            time_s, repaired.force[:, index], repaired.point[:, index], repaired.torque[:, index]
        )
        offset = _remove_zero_offset(plate, is_stepping)
        if offset.any():
            offsets.append(f"{norm(offset):.0f} N on plate {index + 1}")
        _fill_dropouts(plate)
        dropouts += [
            f"plate {index + 1} at {time_s[start]:.2f}-{time_s[stop - 1]:.2f} s"
            for start, stop in true_runs(np.isnan(plate.force[:, 2]))
        ]
    if offsets:
        warn(f"{name}: unloaded plates do not read zero. Subtracted: {listing(offsets)}.")
    if dropouts:
        warn(f"{name}: plate data are missing under load ({listing(dropouts, 4)}).")
    return repaired


def _is_present(signal: np.ndarray) -> np.ndarray:
    """Whether each sample has all three components."""
    return np.isfinite(signal).all(axis=1)


def _remove_zero_offset(plate: _Plate, is_stepping: np.ndarray) -> np.ndarray:
    """Subtract the force that a plate reads while it is empty, and return that force."""
    is_empty = is_stepping & _is_present(plate.force)
    if is_empty.any():
        baseline_n = np.quantile(plate.force[is_empty, 2], BASELINE_QUANTILE)
        is_empty &= plate.force[:, 2] < baseline_n + BASELINE_NOISE_N
    if is_empty.sum() * plate.step_s < MIN_BASELINE_S:
        return np.zeros(3)
    offset = np.median(plate.force[is_empty], axis=0)
    if not MIN_OFFSET_N < norm(offset) < MAX_OFFSET_N:
        return np.zeros(3)
    raw_moment = np.cross(plate.cop, plate.force) + plate.free_moment
    plate.force[:] -= offset
    _remove_offset_moment(plate, raw_moment, is_empty)
    # Under no load these two can be vast, and cancel only together with the force that was read.
    is_unloaded = plate.force[:, 2] <= CONTACT_THRESHOLD_N
    plate.cop[is_unloaded] = plate.free_moment[is_unloaded] = np.nan
    return offset


def _remove_offset_moment(plate: _Plate, raw_moment: np.ndarray, is_empty: np.ndarray) -> None:
    """Move the centre of pressure back, if an offset with a place has drawn it towards there."""
    is_empty = is_empty & _is_present(raw_moment)
    is_loaded = _is_present(raw_moment) & (plate.force[:, 2] > CONTACT_THRESHOLD_N)
    if not (is_empty.any() and is_loaded.any()):
        return
    offset_place = np.median(plate.cop[is_empty], axis=0)
    wander_m = np.quantile(norm(plate.cop[is_empty] - offset_place), STEADY_COP_QUANTILE)
    distance_m = norm(offset_place - np.median(plate.cop[is_loaded], axis=0))
    if not (wander_m < STEADY_COP_M and distance_m < PLATE_SIZE_M):
        return
    true_moment = raw_moment - np.median(raw_moment[is_empty], axis=0)
    moment_about_cop = (true_moment - np.cross(plate.cop, plate.force))[is_loaded]
    shift = np.cross(Z, moment_about_cop) / plate.force[is_loaded, 2:]
    plate.cop[is_loaded] += shift
    plate.free_moment[is_loaded] = moment_about_cop - np.cross(shift, plate.force[is_loaded])


def _fill_dropouts(plate: _Plate) -> None:
    """Interpolate short dropouts. A long one is no load on an empty plate, and lost otherwise."""
    time_s, force, cop, free_moment = plate
    if not _is_present(free_moment).any():
        free_moment[:] = 0
    for signal in (force, cop, free_moment):
        _interpolate_short_gaps(time_s, signal)

    is_lost = ~_is_present(force)
    max_unloaded_n = MIN_CONTACT_PEAK_N + MAX_LOADING_RATE_N_S * plate.step_s
    for start, stop in true_runs(is_lost):
        neighbours_n = [force[edge, 2] for edge in (start - 1, stop) if 0 <= edge < len(force)]
        if max(neighbours_n, default=0) < max_unloaded_n:
            force[start:stop] = 0
            is_lost[start:stop] = False
    is_lost |= ~_is_present(cop + free_moment) & (force[:, 2] > MIN_CONTACT_PEAK_N)

    # Under a light load, a centre of pressure at the origin would still give a large moment.
    _hold_nearest_sample(cop)
    free_moment[~_is_present(free_moment)] = 0
    force[is_lost] = cop[is_lost] = free_moment[is_lost] = np.nan


def _interpolate_short_gaps(time_s: np.ndarray, signal: np.ndarray) -> None:
    """Fill the short gaps linearly, in place."""
    is_present = _is_present(signal)
    max_samples = max(1, round(MAX_INTERPOLATED_GAP_S / (time_s[1] - time_s[0])))
    is_short_gap = np.zeros(len(signal), bool)
    for start, stop in true_runs(~is_present):
        is_short_gap[start:stop] = stop - start <= max_samples
    if is_short_gap.any() and is_present.any():
        signal[is_short_gap] = interpolate(
            time_s[is_short_gap], time_s[is_present], signal[is_present]
        )


def _hold_nearest_sample(signal: np.ndarray) -> None:
    """Fill every gap with the nearest sample that is present, in place."""
    present = np.flatnonzero(_is_present(signal))
    if present.size:
        nearest = np.interp(np.arange(len(signal)), present, np.arange(len(present))).round()
        signal[:] = signal[present[nearest.astype(int)]]
