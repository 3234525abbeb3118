"""Fit a body to a trial."""

from pathlib import Path

import numpy as np
import xarray as xr

from lookwalk._core.rotations import from_axes, norm
from lookwalk._core.signals import true_runs
from lookwalk.body.anatomy import SIDES
from lookwalk.body.conditioning import filter_motion
from lookwalk.body.force_plates.plates import usual_cutoff_hz, weigh
from lookwalk.body.markers import checks, gaps, segments, strays
from lookwalk.body.markers.legs import track_leg, track_pelvis
from lookwalk.body.markers.markers import Markers, known, markers_of, typical
from lookwalk.body.markers.support import check_support
from lookwalk.body.markers.upper_body import track_upper_body
from lookwalk.body.motion import MIN_FRAMES
from lookwalk.body.skeleton import HEIGHT_RANGE_M, MASS_RANGE_KG, SEXES, build_skeleton, proportions
from lookwalk.errors import InputError, listing, require_choice, require_range, warn

SHORTEST_TRIAL_S = 0.3
ASSUMED_BMI, BMI_RANGE = 23.0, (11.0, 50.0)
MASS_DOUBT, HEIGHT_DOUBT = 0.07, 0.12


def fit_body(
    trial: xr.Dataset,
    *,
    mass_kg: float | None = None,
    height_m: float | None = None,
    sex: str = "",
    gap_s: float = 0.1,
) -> tuple[xr.Dataset, xr.Dataset]:
    """The person's skeleton, and its unfiltered motion over the longest stretch with both legs.

    What is not given comes from the file, or else mass from the plates and height from the bones;
    the skeleton's mass_from and height_from say which. Gaps up to `gap_s` are bridged.
    """
    name = Path(trial.file).name
    require_range("The longest gap to bridge, in seconds,", gap_s, 0, 1)
    require_choice("sex", sex := sex or trial.attrs.get("sex", ""), SEXES)
    mass_kg, mass_from = _stated(trial, "mass_kg", mass_kg, MASS_RANGE_KG)
    height_m, height_from = _stated(trial, "height_m", height_m, HEIGHT_RANGE_M)
    time_s, points, turns = _track(markers_of(trial, trial.file), gap_s, name)
    lengths, shares = segments.measure_lengths(points), proportions(sex)
    stacked = [part for part in ("thigh", "shank", "trunk") if part in lengths]
    measured_m = sum(lengths[part] for part in stacked) / sum(shares[part] for part in stacked)
    if height_m and abs(height_m / measured_m - 1) > HEIGHT_DOUBT:
        warn(f"{name}: the height is {height_m:g} m, but the bones suggest {measured_m:.2f} m.")

    def build(mass: float) -> xr.Dataset:
        try:
            return build_skeleton(
                mass_kg=mass, height_m=height_m or measured_m, sex=sex, lengths_m=lengths
            )
        except InputError as error:
            raise InputError(f"{trial.file}: {error} Check its labels, mass and height.") from None

    guess_kg = ASSUMED_BMI * (height_m or measured_m) ** 2
    skeleton = build(mass_kg or guess_kg)
    motion = segments.place_segments(skeleton, time_s, points, turns)
    weighed_kg = weigh(trial, skeleton, motion)
    if mass_kg and abs(weighed_kg / mass_kg - 1) > MASS_DOUBT:
        warn(f"{name}: the mass is {mass_kg:g} kg, but the plates read {weighed_kg:.1f} kg.")
    elif not mass_kg and np.isfinite(weighed_kg):
        skeleton, mass_from = build(weighed_kg), "plates"
    elif not mass_kg:
        mass_from = "assumed"
        warn(f"{name}: its mass is neither given nor on the plates. {guess_kg:.0f} kg is assumed.")
    if not BMI_RANGE[0] < (bmi := skeleton.mass_kg / skeleton.height_m**2) < BMI_RANGE[1]:
        warn(
            f"{name}: {skeleton.mass_kg:.1f} kg at {skeleton.height_m:.2f} m is a body mass index "
            f"of {bmi:.1f}. Check the units of the mass, the forces and the markers."
        )
    if np.isnan(weighed_kg):
        check_support(skeleton, filter_motion(motion, cutoff_hz=usual_cutoff_hz(motion)), name)
    return skeleton.assign_attrs(mass_from=mass_from, height_from=height_from or "bones"), motion


def _stated(
    trial: xr.Dataset, name: str, given: float | None, valid: tuple[float, float]
) -> tuple[float, str]:
    if given is not None and not np.isnan(given):
        require_range(name, given, *valid)
        return given, "given"
    in_file = trial.attrs.get(name, 0.0)
    return (in_file, "file") if valid[0] <= in_file <= valid[1] else (0.0, "")


def _track(
    raw: Markers, gap_s: float, name: str
) -> tuple[np.ndarray, dict[str, np.ndarray], dict[str, np.ndarray]]:
    if len(raw.time_s) < MIN_FRAMES:
        raise InputError(f"{raw.name}: {len(raw.time_s)} frames are too few for dynamics.")
    raw = strays.drop_upper_strays(strays.blank_spikes(raw, name), name)
    checks.check_markers(raw)
    bridged = gaps.bridge_short_gaps(raw, gap_s)
    markers = gaps.rebuild_from_neighbours(bridged)
    legs = track_pelvis(markers)
    for side in SIDES:
        legs |= track_leg(markers, side, legs)
    span = _usable_span(markers, legs, name)
    if long_gaps := gaps.describe_gaps(bridged, span):
        warn(
            f"{name}: gaps that are over {gap_s:g} s long, or at an end, were filled from other "
            f"markers on the body: {listing(long_gaps, 6)}."
        )
    points, static = ({key: x[part] for key, x in legs.items()} for part in (span, -1))
    checks.check_bones(markers, points, markers.time_s[span])
    points["hips"] = (points["left_hip"] + points["right_hip"]) / 2
    pelvis = from_axes(left=points["pelvis_left"], up=points["pelvis_up"])
    size_m = typical(norm(markers.point("left_asis") - markers.point("left_heel")), 0.9)
    upper, turns, missing = track_upper_body(markers, span, points["hips"], pelvis, size_m)
    if missing:
        warn(
            f"{name}: no markers on the {listing(missing)}. Such a part is held still on its "
            "neighbour, which makes the estimated ground force less exact."
        )
    for side in SIDES:
        turns |= segments.leg_rotations(points, static, side)
    return markers.time_s[span], points | upper, turns | {"pelvis": pelvis}


def _usable_span(markers: Markers, legs: dict[str, np.ndarray], name: str) -> slice:
    time_s = markers.time_s
    whole = true_runs(np.all([known(each[:-1]) for each in legs.values()], axis=0))
    start, stop = max(whole, key=np.ptp, default=(0, 0))
    if stop - start < max(MIN_FRAMES, SHORTEST_TRIAL_S / (time_s[1] - time_s[0])):
        unseen = [key.replace("_", " ") for key, each in legs.items() if not known(each[:-1]).any()]
        cause = listing(unseen, 4) or listing(gaps.describe_gaps(markers, slice(None)))
        raise InputError(
            f"{markers.name}: both legs are never tracked for {SHORTEST_TRIAL_S} s on end"
            + (f". What is missing: {cause}." if cause else ", which is the least that will do.")
        )
    if stop - start < len(time_s):
        warn(
            f"{name}: leg markers are missing, so only {time_s[start]:.2f}-{time_s[stop - 1]:.2f} "
            f"s of {time_s[0]:.2f}-{time_s[-1]:.2f} s is used."
        )
    return slice(start, stop)
