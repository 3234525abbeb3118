"""Smoothing: the paper's (sections 5.6 and 6.8), and a zero-phase filter for measured motion."""

import numpy as np
import xarray as xr

from lookwalk._core import rotations
from lookwalk._core.seeds import named_generator
from lookwalk._core.signals import zero_phase_lowpass
from lookwalk.body.motion import make_motion, segment_poses, time_step
from lookwalk.errors import InputError, require_range

HAMPEL_WINDOW = 5
DEVIATIONS_PER_MAD = 1.4826


def filter_motion(motion: xr.Dataset, *, cutoff_hz: float = 6.0) -> xr.Dataset:
    """Low-pass positions and rotations with no lag, keeping their curvature at both ends."""
    rate_hz, (position, rotation) = 1 / time_step(motion), segment_poses(motion)
    name = f"At {rate_hz:g} frames a second, the cut-off in Hz"
    require_range(name, cutoff_hz, 0, rate_hz / 2, exclusive=True)
    return make_motion(
        motion["time"].to_numpy(),
        zero_phase_lowpass(position, rate_hz, cutoff_hz),
        rotations.unit(
            zero_phase_lowpass(rotations.without_sign_flips(rotation), rate_hz, cutoff_hz)
        ),
    )


def average_motion(motion: xr.Dataset, *, alpha: float = 0.7) -> xr.Dataset:
    """The paper's moving average, S = (1 - alpha) S + alpha X, with slerp for rotations.

    A small `alpha` smooths more, and lags by (1 - alpha) / alpha frames.
    """
    position, rotation = segment_poses(motion)
    position, rotation = exponential_average(position, alpha), rotation.copy()
    for frame in range(1, len(rotation)):
        rotation[frame] = rotations.slerp(rotation[frame - 1], rotation[frame], alpha)
    return make_motion(motion["time"].to_numpy(), position, rotation)


def exponential_average(values: np.ndarray, alpha: float) -> np.ndarray:
    from scipy import signal

    if not 0 < alpha <= 1:
        raise InputError(f"alpha must be above 0 and at most 1, not {alpha:g}.")
    return signal.lfilter([alpha], [1, alpha - 1], values - values[0], axis=0) + values[0]


def find_jitter(
    motion: xr.Dataset, *, position_m: float = 0.002, rotation_deg: float = 1.0
) -> xr.DataArray:
    """Where a segment's step from one frame to the next is out of line with the steps around it.

    The paper thresholds the step itself, which would flag any brisk, smooth movement.
    """
    require_range("position_m", position_m, 0)
    require_range("rotation_deg", rotation_deg, 0)
    time_step(motion)
    position, rotation = segment_poses(motion)
    turns = rotations.to_rotvec(rotations.multiply(rotation[1:], rotations.invert(rotation[:-1])))
    shifted, turned = (
        rotations.norm(np.diff(steps, 2, axis=0)) / 2
        for steps in (np.diff(position, axis=0), turns)
    )
    flags = (shifted > position_m) | (np.degrees(turned) > rotation_deg)
    coords = make_motion(motion["time"].to_numpy(), position, rotation)[["time", "segment"]].coords
    return xr.DataArray(np.pad(flags, [(2, 1), (0, 0)]), coords, ("time", "segment"))


def add_jitter(
    motion: xr.Dataset, *, seed: int, position_m: float = 0.001, rotation_deg: float = 0.1
) -> xr.Dataset:
    """Add white noise of these standard deviations to every segment, on every axis."""
    require_range("position_m", position_m, 0)
    require_range("rotation_deg", rotation_deg, 0)
    position, rotation = segment_poses(motion)
    shift, turn = named_generator(seed, "jitter").standard_normal((2, *position.shape))
    noise = rotations.from_rotvec(turn * np.radians(rotation_deg))
    time_s = motion["time"].to_numpy()
    return make_motion(time_s, position + position_m * shift, rotations.multiply(noise, rotation))


def remove_spikes(curve: xr.DataArray, *, threshold: float = 3.0) -> xr.DataArray:
    """The paper's Hampel filter over five samples, then a mean of three.

    A sample over `threshold` scaled median deviations from its window's median is interpolated.
    """
    from scipy.ndimage import uniform_filter1d

    require_range("threshold", threshold, 0, exclusive=True)
    time_step(curve)
    ordered = curve.transpose(..., "time")
    rows = ordered.to_numpy().astype(float).reshape(-1, curve.sizes["time"])
    padded = np.pad(rows, [(0, 0), (HAMPEL_WINDOW // 2,) * 2], mode="edge")
    windows = np.lib.stride_tricks.sliding_window_view(padded, HAMPEL_WINDOW, axis=1)
    median = np.median(windows, axis=-1)
    spread = DEVIATIONS_PER_MAD * np.median(np.abs(windows - median[..., None]), axis=-1)
    frames = np.arange(rows.shape[1])
    for row, is_spike in zip(rows, np.abs(rows - median) > threshold * spread, strict=True):
        row[is_spike] = np.interp(frames[is_spike], frames[~is_spike], row[~is_spike])
    smooth = uniform_filter1d(rows, 3, axis=1, mode="nearest")
    return ordered.copy(data=smooth.reshape(ordered.shape)).transpose(*curve.dims)
