"""What was understood of a trial, for `lookwalk inspect`."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np

from lookwalk.body.conditioning import filter_motion
from lookwalk.body.contacts import classify_activity, find_contacts
from lookwalk.body.force_plates.plates import assign_plates
from lookwalk.body.io.axes import axis_name
from lookwalk.body.io.opensim import read_forces
from lookwalk.body.io.trials import FORCE_SUFFIXES, assemble_trial, read_capture
from lookwalk.body.markers.fitting import fit_body
from lookwalk.errors import InputError, InputWarning

TRIAL_OPTIONS = ("forces", "static", "marker_set")


def describe_trial(path: Path, **options: Path) -> dict[str, Any]:
    """A file that can be read but not tracked is described too, with the `problem`."""
    if path.suffix.lower() in FORCE_SUFFIXES:
        plates = read_forces(path)
        return {
            "kind": "forces",
            **_timing(plates.time_s),
            "plates": plates.force.shape[1],
            "problem": "",
        }
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", InputWarning)
        capture = read_capture(path)
        found = {
            "kind": "trial",
            **_timing(capture.time_s),
            "markers": len(capture.labels),
            "unit": capture.unit,
            "plates": capture.plates.force.shape[1] if capture.plates else 0,
            **{
                name: round(x, 3) if isinstance(x, float) else x
                for name, x in capture.person.items()
            },
        }
        if capture.plates:
            found["up"] = axis_name(np.nansum(capture.plates.force, axis=(0, 1)))
        try:
            trial = assemble_trial(capture, **options)
            found |= {name: trial.attrs[name] for name in ("marker_set", "unit", "up", "forward")}
            found["plates"] = trial.sizes.get("plate", 0)
            skeleton, raw = fit_body(trial)
            motion = filter_motion(raw)
            contacts = find_contacts(skeleton, motion)
            stances = assign_plates(trial, skeleton, motion, contacts)[1]
        except InputError as error:
            found["problem"] = str(error).removeprefix(f"{path}: ").removesuffix(".")
        else:
            found |= {
                "mass_kg": round(skeleton.mass_kg, 1),
                "mass_from": skeleton.mass_from,
                "height_m": round(skeleton.height_m, 3),
                "height_from": skeleton.height_from,
                "activity": classify_activity(skeleton, motion, contacts),
                "stances": [
                    f"{x.side} {x.start_s:.2f}-{x.end_s:.2f} s, {x.problem or 'measured'}"
                    for x in stances.itertuples()
                ],
                "problem": "",
            }
    notes = (str(each.message) for each in caught if each.category is InputWarning)
    return found | {"notes": [note.removeprefix(f"{path.name}: ") for note in notes]}


def _timing(time_s: np.ndarray) -> dict[str, float | None]:
    span_s = float(np.ptp(time_s))
    rate_hz = round((len(time_s) - 1) / span_s, 2) if span_s else None
    return {"frames": len(time_s), "rate_hz": rate_hz, "duration_s": round(span_s, 3)}
