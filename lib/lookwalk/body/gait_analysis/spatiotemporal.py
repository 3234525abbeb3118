"""A stride's lengths and times, measured on the ground, which may be a treadmill's belt."""

from typing import NamedTuple

import numpy as np
import xarray as xr

from lookwalk._core.rotations import Z, norm, unit
from lookwalk.body.gait_analysis.strides import Stride, sample_at
from lookwalk.body.gait_events import HEEL, TIP, belt_velocity, sole_points

HORIZONTAL = np.array([1.0, 1.0, 0.0])
STEPS_PER_STRIDE = 2
SPATIOTEMPORAL_COLUMNS = [
    "speed_m_s",
    "cadence_steps_min",
    "stride_length_m",
    "step_length_m",
    "step_width_m",
    "stride_time_s",
    "step_time_s",
    "stance_time_s",
    "double_support_s",
    "stance_pct",
    "double_support_pct",
]


class FootPaths(NamedTuple):
    """The paths of both feet.

    Attributes
    ----------
    time_s
        The time of each frame.
    heel, toe
        In the laboratory, in metres. Shape (time, foot, 3).
    belt_m_s
        The ground's own velocity, of shape (3,).
    """

    time_s: np.ndarray
    heel: np.ndarray
    toe: np.ndarray
    belt_m_s: np.ndarray


def foot_paths(skeleton: xr.Dataset, motion: xr.Dataset) -> FootPaths:
    """Follow the two ends of each sole.

    Parameters
    ----------
    skeleton, motion
        The body and its filtered motion.

    Returns
    -------
    FootPaths
        With the velocity of a treadmill's belt, if the feet show one.
    """
    soles = sole_points(skeleton, motion)
    belt_m_s = belt_velocity(skeleton, motion)
    return FootPaths(motion["time"].to_numpy(), soles[:, :, HEEL], soles[:, :, TIP], belt_m_s)


def stride_vector(stride: Stride, paths: FootPaths) -> np.ndarray:
    """Measure how far a foot moves over the ground in one cycle.

    Parameters
    ----------
    stride
        The cycle.
    paths
        From `foot_paths`.

    Returns
    -------
    numpy.ndarray
        In metres, of shape (3,): from heel to heel at initial contact, or else from toe to toe at
        toe-off.
    """
    point = paths.toe if stride.swing_is_first else paths.heel
    first, last = (_on_ground(paths, point[:, stride.foot], time_s) for time_s in stride.span_s)
    return last - first


def measure_stride(stride: Stride, paths: FootPaths) -> dict[str, float]:
    """Measure a stride's spatiotemporal parameters.

    A step goes from the other heel to this one. Its length is measured along the stride, and its
    width across it, so neither depends on the laboratory's axes. Lengths are horizontal.

    Parameters
    ----------
    stride
        The cycle.
    paths
        From `foot_paths`.

    Returns
    -------
    dict
        The `SPATIOTEMPORAL_COLUMNS`. A step's width is negative if the feet cross over.
    """
    travel = stride_vector(stride, paths) * HORIZONTAL
    length_m, forward = float(norm(travel)), unit(travel)
    outward = np.cross(Z, forward) * (1 if stride.foot == 0 else -1)
    step = _step_vector(stride, paths)
    stance_s = stride.toe_off_s - stride.contact_s
    # An event of the other foot is missing only while that foot is in the air.
    double_support_s = float(np.nan_to_num(stride.double_supports_s).clip(0).sum())
    return {
        "speed_m_s": length_m / stride.duration_s,
        "cadence_steps_min": 60 * STEPS_PER_STRIDE / stride.duration_s,
        "stride_length_m": length_m,
        "step_length_m": float(step @ forward),
        "step_width_m": float(step @ outward),
        "stride_time_s": stride.duration_s,
        "step_time_s": stride.swing_end_s - stride.step_start_s,
        "stance_time_s": stance_s,
        "double_support_s": double_support_s,
        "stance_pct": 100 * stance_s / stride.duration_s,
        "double_support_pct": 100 * double_support_s / stride.duration_s,
    }


def _step_vector(stride: Stride, paths: FootPaths) -> np.ndarray:
    """From the other heel's place on the ground to where this stride's swing puts this one."""
    own_s, opposite_s = stride.swing_end_s, stride.step_start_s
    if stride.swing_is_first:
        # The other foot may have landed before the trial began, so both are taken in mid-stance.
        own_s = (stride.contact_s + stride.toe_off_s) / 2
        opposite_s = (stride.swing_start_s + stride.swing_end_s) / 2
    own = _on_ground(paths, paths.heel[:, stride.foot], own_s)
    return own - _on_ground(paths, paths.heel[:, 1 - stride.foot], opposite_s)


def _on_ground(paths: FootPaths, point: np.ndarray, time_s: float) -> np.ndarray:
    """Where a moving point is at one time, in axes that move with the ground."""
    return sample_at(np.array([time_s]), paths.time_s, point)[0] - paths.belt_m_s * time_s
