"""Fit a skeleton and its motion to a trial, and settle the person's mass and height."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import xarray as xr

from lookwalk._core.signals import true_runs
from lookwalk.body.force_plates.body_mass import (
    ASSUMED_BMI_KG_M2,
    BodyMass,
    Weights,
    settle_mass,
    with_load,
)
from lookwalk.body.force_plates.body_weight import weigh
from lookwalk.body.gait_events import find_contacts
from lookwalk.body.ground_reaction import estimate_ground_force
from lookwalk.body.markers.body_tracking import track_body
from lookwalk.body.markers.marker_residuals import marker_residuals
from lookwalk.body.markers.segment_placement import measure_lengths, place_segments
from lookwalk.body.markers.trajectories import trajectories_of
from lookwalk.body.motion import is_externally_supported
from lookwalk.body.motion_filters import default_cutoff_hz, filter_motion
from lookwalk.body.skeleton import HEIGHT_RANGE_M, MASS_RANGE_KG, SEXES, build_skeleton, proportions
from lookwalk.errors import InputError, listing, require_choice, require_range, warn

# A stated height that differs from that of the bones by over this share warns.
HEIGHT_TOLERANCE = 0.12


class _Measure(NamedTuple):
    """A mass or a height, and where it is from."""

    value: float
    source: str


def fit_body(
    trial: xr.Dataset,
    *,
    mass_kg: float | None = None,
    height_m: float | None = None,
    sex: str = "",
    gap_s: float = 0.1,
    load_kg: float | None = None,
) -> tuple[xr.Dataset, xr.Dataset]:
    """Fit a skeleton and its motion to a trial's markers.

    Parameters
    ----------
    trial
        From `read_trial`.
    mass_kg
        If None or NaN: from the file, else from the plates in the static trial or in this one,
        else assumed, with a warning.
    height_m
        If None or NaN: from the file, else from the lengths of the legs and the trunk.
    sex
        "female" or "male". If empty: from the file, else the mean of both.
    gap_s
        The longest gap in a marker to fill with a spline.
    load_kg
        A carried load, or minus the weight that a harness bears. If None or NaN: what the plates
        read beyond the body's mass.

    Returns
    -------
    skeleton : xarray.Dataset
        As from `build_skeleton`, with any `load_kg` on its upper trunk. Its attribute `mass_from`
        is given, file, static, plates or assumed, and `height_from` is given, file or bones.
    motion : xarray.Dataset
        Unfiltered, over the longest stretch in which both legs are tracked. Its
        `marker_residual(marker)` is the root mean square distance in metres between each marker
        of the pelvis and the legs and its place on the fitted segment, which the coordinate
        `marker_segment` names. Filtering drops it.

    Raises
    ------
    InputError
        If labels seem to be exchanged, the legs cannot be tracked for long enough, or the plates
        contradict the mass.

    Notes
    -----
    Hip joint centres follow Harrington et al. (2007), unless the file has its own.

    Examples
    --------
    >>> from lookwalk.body import synthesize_squats
    >>> skeleton, motion = fit_body(synthesize_squats(mass_kg=64))
    >>> round(skeleton.mass_kg), skeleton.mass_from
    (64, 'plates')
    """
    name = Path(trial.file).name
    sex = sex or trial.attrs.get("sex", "")
    require_range("The longest gap to bridge, in seconds,", gap_s, 0, 1)
    require_choice("sex", sex, SEXES)
    stated_mass = _stated(trial, "mass_kg", mass_kg, MASS_RANGE_KG)
    load_kg = np.nan if load_kg is None else load_kg
    require_range("load_kg", np.nan_to_num(load_kg), -MASS_RANGE_KG[1], MASS_RANGE_KG[1])
    stated_height = _stated(trial, "height_m", height_m, HEIGHT_RANGE_M)

    markers = trajectories_of(trial)
    tracked = track_body(markers, gap_s)
    lengths_m = measure_lengths(tracked)
    height = _choose_height(stated_height, _height_from_bones(lengths_m, sex), name)

    def build(mass: BodyMass) -> xr.Dataset:
        try:
            skeleton = build_skeleton(
                mass_kg=mass.mass_kg, height_m=height.value, sex=sex, lengths_m=lengths_m
            )
        except InputError as error:
            raise InputError(f"{trial.file}: {error} Check its labels, mass and height.") from None
        skeleton = skeleton.assign_attrs(mass_from=mass.source, height_from=height.source)
        return with_load(skeleton, mass.load_kg)

    # The motion does not depend on the mass, so an assumed one will do until the plates are read.
    skeleton = build(BodyMass(ASSUMED_BMI_KG_M2 * height.value**2, "assumed"))
    motion = place_segments(skeleton, tracked)
    weights = Weights(trial.attrs.get("static_mass_kg", np.nan), weigh(trial, skeleton, motion))
    stated = BodyMass(*stated_mass) if stated_mass else None
    skeleton = build(settle_mass(stated, load_kg, weights, height.value, name))
    if np.isnan(weights.trial_kg):
        _check_feet_can_balance(skeleton, motion, name)
    return skeleton, motion.assign(marker_residual=marker_residuals(markers, motion))


def _stated(
    trial: xr.Dataset, name: str, given: float | None, valid_range: tuple[float, float]
) -> _Measure | None:
    """The caller's value, or else the file's if that is plausible."""
    low, high = valid_range
    if given is not None and not np.isnan(given):
        require_range(name, given, low, high)
        return _Measure(given, "given")
    in_file = trial.attrs.get(name, np.nan)
    return _Measure(in_file, "file") if low <= in_file <= high else None


def _height_from_bones(lengths_m: dict[str, float], sex: str) -> float:
    """The height at which de Leva's proportions give the measured legs and trunk."""
    parts = [part for part in ("thigh", "shank", "trunk") if part in lengths_m]
    per_height = proportions(sex)
    return sum(lengths_m[part] for part in parts) / sum(per_height[part] for part in parts)


def _choose_height(stated: _Measure | None, from_bones_m: float, name: str) -> _Measure:
    """The stated height, with a warning if the bones disagree; or else theirs."""
    if stated is None:
        return _Measure(from_bones_m, "bones")
    if abs(stated.value / from_bones_m - 1) > HEIGHT_TOLERANCE:
        warn(
            f"{name}: the height is {stated.value:g} m, but the bones suggest {from_bones_m:.2f} m."
        )
    return stated


def _check_feet_can_balance(skeleton: xr.Dataset, raw: xr.Dataset, name: str) -> None:
    """Warn if the body seems to rest on more than its feet."""
    motion = filter_motion(raw, cutoff_hz=default_cutoff_hz(raw))
    ground = estimate_ground_force(skeleton, motion, find_contacts(skeleton, motion))
    time_s = motion["time"].to_numpy()
    spans = [
        f"{time_s[start]:.2f}-{time_s[stop - 1]:.2f} s"
        for start, stop in true_runs(is_externally_supported(ground))
    ]
    if spans:
        warn(
            f"{name}: the feet alone cannot balance the body at {listing(spans, 4)}. A seat or "
            "rail probably bears weight, so no loads are given there."
        )
