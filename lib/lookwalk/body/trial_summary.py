"""Summarise what was understood of a trial, for `lookwalk inspect`."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from lookwalk.body.force_plates.plate_assignment import assign_plates
from lookwalk.body.gait_events import classify_activity, find_contacts
from lookwalk.body.io.capture import Capture
from lookwalk.body.io.motion_formats import FORCE_SUFFIXES, read_capture, read_plates
from lookwalk.body.io.trial_assembly import assemble_trial
from lookwalk.body.markers.body_fitting import fit_body
from lookwalk.body.motion_filters import filter_motion
from lookwalk.errors import InputError, InputWarning

TRIAL_OPTIONS = ("forces", "static", "marker_set")


def describe_trial(path: Path, **options: Path) -> dict[str, Any]:
    """Read and track a trial as far as that goes, and report what was found.

    Parameters
    ----------
    path
        A file of markers, or one of forces.
    **options
        Any of `TRIAL_OPTIONS`, as for `read_trial`.

    Returns
    -------
    dict
        Plain values for JSON. `problem` says why a file that could be read cannot be tracked, and
        is empty otherwise. `landmarks` says which markers were taken for what, and `notes` holds
        the warnings.

    Raises
    ------
    InputError
        If the file cannot be read at all.
    """
    if path.suffix.lower() in FORCE_SUFFIXES:
        plates = read_plates(path)
        plate_count = plates.force.shape[1]
        return {"kind": "forces", **_timing(plates.time_s), "plates": plate_count, "problem": ""}
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", InputWarning)
        capture = read_capture(path)
        summary = _describe_capture(capture)
        try:
            trial = assemble_trial(capture, **options, knee_positive="")
            summary |= {name: trial.attrs[name] for name in ("marker_set", "unit", "up", "forward")}
            summary["landmarks"] = _describe_landmarks(trial)
            summary["plates"] = trial.sizes.get("plate", 0)
            summary |= _describe_tracking(trial)
            summary["problem"] = ""
        except InputError as error:
            summary["problem"] = str(error).removeprefix(f"{path}: ").removesuffix(".")
    notes = [str(warning.message) for warning in caught if warning.category is InputWarning]
    return summary | {"notes": [note.removeprefix(f"{path.name}: ") for note in notes]}


def _describe_capture(capture: Capture) -> dict[str, Any]:
    """What the file states, before any marker is recognised."""
    summary = {
        "kind": "trial",
        **_timing(capture.time_s),
        "markers": len(capture.labels),
        "unit": capture.unit,
        "plates": capture.plates.force.shape[1] if capture.plates else 0,
    }
    for name, value in capture.person.items():
        summary[name] = round(value, 3) if isinstance(value, float) else value
    return summary


def _describe_landmarks(trial: xr.Dataset) -> list[str]:
    """Each landmark that has markers, with their labels."""
    labels = trial["marker"].to_numpy()
    return [
        f"{landmark}: {', '.join(labels[is_member])}"
        for landmark, is_member in zip(
            trial["landmark"].values, trial["member"].values, strict=True
        )
        if is_member.any()
    ]


def _describe_tracking(trial: xr.Dataset) -> dict[str, Any]:
    """The person, the activity and the stances, with every setting at its default."""
    skeleton, raw = fit_body(trial)
    motion = filter_motion(raw)
    contacts = find_contacts(skeleton, motion)
    _, stances = assign_plates(trial, skeleton, motion, contacts)
    return {
        "mass_kg": round(skeleton.mass_kg, 1),
        "mass_from": skeleton.mass_from,
        "load_kg": round(skeleton.load_kg, 1),
        "height_m": round(skeleton.height_m, 3),
        "height_from": skeleton.height_from,
        "activity": classify_activity(skeleton, motion, contacts),
        "stances": [
            f"{stance.side} {stance.start_s:.2f}-{stance.end_s:.2f} s, "
            f"{stance.problem or 'measured'}"
            for stance in stances.itertuples()
        ],
    }


def _timing(time_s: np.ndarray) -> dict[str, float | None]:
    """The number of frames, their rate and their duration."""
    duration_s = float(np.ptp(time_s))
    rate_hz = round((len(time_s) - 1) / duration_s, 2) if duration_s else None
    return {"frames": len(time_s), "rate_hz": rate_hz, "duration_s": round(duration_s, 3)}
