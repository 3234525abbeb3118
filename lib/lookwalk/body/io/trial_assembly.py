"""Assemble a trial: named markers and force plates, in metres, with Z up and X along the walk."""

import warnings
from pathlib import Path

import numpy as np
import xarray as xr

from lookwalk.body.force_plates.body_weight import weigh_standing
from lookwalk.body.force_plates.plate_signals import plates_of, with_plates
from lookwalk.body.io.capture import Capture
from lookwalk.body.io.lab_axes import LabAxes, find_axes
from lookwalk.body.io.marker_matching import ChosenMarkers, choose_markers
from lookwalk.body.io.motion_formats import read_capture, read_plates
from lookwalk.body.io.plate_axes import align_plates, toe_trajectories
from lookwalk.body.io.reference_moments import opensim_reference, vicon_reference
from lookwalk.body.motion import SPACE
from lookwalk.errors import InputError


def read_trial(
    file: str | Path,
    *,
    forces: str | Path = "",
    static: str | Path = "",
    moments: str | Path = "",
    marker_set: str | Path = "",
    knee_positive: str = "",
) -> xr.Dataset:
    """Read a trial of motion capture, and work out its marker set, unit and axes.

    Parameters
    ----------
    file
        A C3D or TRC file.
    forces
        A MOT, STO or C3D file in the markers' axes and time. By default, the C3D's own plates.
    static
        A standing trial of the same session, for markers that were taken off for walking.
    moments
        A result of OpenSim's inverse dynamics, to compare with. By default, Plug-in-Gait's
        moments if the C3D has them.
    marker_set
        A YAML file that names the markers. By default, the best of those that ship.
    knee_positive
        "flexion" or "extension": which makes knee_angle positive in the model behind `moments`.
        By default it is worked out from that file, or else its knee moments are left out.

    Returns
    -------
    xarray.Dataset
        In SI units, with Z up and X along the walk.

        - `markers(time, marker, space)` and `static(marker, space)`, with NaN where unseen.
        - `member(landmark, marker)`: which markers make up each landmark.
        - `is_carried(marker)`: the static trial's markers that a cluster on the pelvis or a foot
          carries into the motion.
        - With plates: `plate_force`, the centre of pressure `plate_point` and the free moment
          `plate_torque`, by plate_time, plate and space.
        - With moments: `reference(time, joint)`, whose attributes give its `units` and `source`.
          It is NaN where the other program computed none, or left out the ground's force.
        - With Plug-in-Gait's angles, moments and powers: `model_outputs(time, side, quantity)`.

        Its attributes are `file`, `marker_set`, and the file's own `unit`, `up` and `forward`,
        with any mass, height, sex and gait events that the file or the static trial states.
        `static_mass_kg` is what the static trial's plates read, if both feet are on them.

    Raises
    ------
    InputError
        If a file is damaged, the legs lack markers, or the files do not belong together.

    Examples
    --------
    ::

        read_trial("walk1.trc", forces="walk1_grf.mot").up
    """
    capture = read_capture(Path(file))
    return assemble_trial(capture, forces, static, moments, marker_set, knee_positive)


def assemble_trial(
    capture: Capture,
    forces: str | Path = "",
    static: str | Path = "",
    moments: str | Path = "",
    marker_set: str | Path = "",
    knee_positive: str = "",
) -> xr.Dataset:
    """Do the part of `read_trial` that is the same for every format.

    Parameters
    ----------
    capture
        What the trial's file holds.
    forces, static, moments, marker_set, knee_positive
        As for `read_trial`.

    Returns
    -------
    xarray.Dataset
        The trial.
    """
    static_capture = read_capture(Path(static)) if static else None
    markers = choose_markers(capture, static_capture, marker_set)
    axes = find_axes(markers.moving.landmark, capture.unit, capture.path)
    trial = _marker_dataset(capture, markers, axes)
    if static_capture:
        trial.attrs = _person_in_static(static_capture, marker_set) | trial.attrs
    if capture.model_outputs is not None:
        trial = trial.assign(model_outputs=capture.model_outputs)

    stored_plates = read_plates(Path(forces)) if forces else capture.plates
    if stored_plates:
        plates = align_plates(trial, stored_plates, axes, Path(forces or capture.path))
        if plates:
            trial = with_plates(trial, plates)

    if moments:
        return opensim_reference(trial, Path(moments), knee_positive)
    if capture.moments:
        return vicon_reference(trial, capture.moments)
    return trial


def _marker_dataset(capture: Capture, markers: ChosenMarkers, axes: LabAxes) -> xr.Dataset:
    """The trial's markers in our axes, including those that only the static trial has."""
    marker_set, trajectories = markers.moving.marker_set, markers.moving.trajectories
    labels = list(trajectories | markers.static)
    never_seen = np.full((len(capture.time_s), 3), np.nan)
    moving = np.stack([trajectories.get(label, never_seen) for label in labels], axis=1)
    static = [markers.static.get(label, np.full(3, np.nan)) for label in labels]
    member = [[label in members for label in labels] for members in marker_set.values()]
    return xr.Dataset(
        {
            "markers": (("time", "marker", "space"), axes.to_world(moving), {"units": "m"}),
            "static": (("marker", "space"), static, {"units": "m"}),
            "is_carried": ("marker", [label in markers.moving.carried for label in labels]),
            "member": (("landmark", "marker"), member),
        },
        coords={
            "time": ("time", capture.time_s, {"units": "s"}),
            "marker": labels,
            "landmark": list(marker_set),
            "space": list(SPACE),
        },
        attrs={
            "file": str(capture.path),
            "marker_set": markers.set_name,
            "unit": axes.unit,
            "up": axes.up_name,
            "forward": axes.forward_name,
            **capture.person,
            **{f"{event}_s": times_s for event, times_s in capture.events.items()},
        },
    )


def _person_in_static(static: Capture, marker_set: str | Path) -> dict[str, float | str]:
    """What a static trial states of the person, and the mass that its plates read."""
    if not static.plates:
        return static.person
    # Its plates are a second opinion, so the trial does not fail or warn for their sake.
    with warnings.catch_warnings(action="ignore"):
        try:
            standing = assemble_trial(static, marker_set=marker_set)
        except InputError:
            return static.person
        plates = plates_of(standing)
        left, right = (np.nanmedian(toes, axis=0) for toes in toe_trajectories(standing))
        mass_kg = weigh_standing(plates, left, right) if plates else np.nan
    return static.person | ({"static_mass_kg": mass_kg} if np.isfinite(mass_kg) else {})
