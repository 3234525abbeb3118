"""A trial: named markers and force plates, in metres, with Z up and X along the walk."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import xarray as xr

from lookwalk._core.rotations import norm
from lookwalk._io import read_start
from lookwalk.body.force_plates.plate_axes import align_plates
from lookwalk.body.io.axes import METRES_PER_UNIT, Axes, axis_name, find_axes
from lookwalk.body.io.c3d import is_c3d, read_c3d
from lookwalk.body.io.capture import Capture, Plates
from lookwalk.body.io.opensim import read_forces, read_moments, read_trc
from lookwalk.body.markers import marker_sets
from lookwalk.body.markers.marker_sets import MarkerSet
from lookwalk.body.motion import SPACE
from lookwalk.errors import InputError, listing, warn

FORCE_SUFFIXES = (".mot", ".sto")
USUAL_SET = "plug_in_gait"
STILL_WINDOW_S = 0.2
STATIC_SWAY_M = 0.15
PLATES = ("plate_time", "plate", "space")


@dataclass(frozen=True)
class Found:
    """The markers of one set that a file has, by the set's own labels."""

    landmarks: MarkerSet
    markers: dict[str, np.ndarray]

    def landmark(self, name: str) -> np.ndarray:
        return np.mean([self.markers[x] for x in self.landmarks[name] if x in self.markers], axis=0)


def is_trial(path: Path) -> bool:
    start = read_start(path, 512)
    is_trc = b"pathfiletype" in start.replace(b"\0", b"").lower()
    return is_trc or is_c3d(start) or path.suffix.lower() in (".c3d", ".trc", *FORCE_SUFFIXES)


def read_capture(path: Path) -> Capture:
    """By its content, whatever its extension."""
    if not (start := read_start(path, 512)):
        raise InputError(f"{path}: the file is empty.")
    if b"endheader" in start:
        raise InputError(f"{path}: this is a MOT or STO file. Give it as the forces of a TRC file.")
    if is_c3d(start):
        return read_c3d(path)
    try:
        return read_trc(path)
    except InputError as error:
        if path.suffix.lower() == ".c3d":
            raise InputError(f"{path}: this is not a C3D file: it lacks C3D's header.") from error
        raise


def read_trial(
    file: str | Path,
    *,
    forces: str | Path = "",
    static: str | Path = "",
    moments: str | Path = "",
    marker_set: str | Path = "",
) -> xr.Dataset:
    """Read a C3D or TRC file, with its MOT or STO `forces` and its `static` trial if it has them.

    `moments` is a result of OpenSim's inverse dynamics to compare with. `marker_set` is a YAML
    file; without one, the best of those that ship is taken.
    """
    return assemble_trial(read_capture(Path(file)), forces, static, moments, marker_set)


def assemble_trial(
    capture: Capture,
    forces: str | Path = "",
    static: str | Path = "",
    moments: str | Path = "",
    marker_set: str | Path = "",
) -> xr.Dataset:
    standing = read_capture(Path(static)) if static else None
    name, found, still = _choose_markers(capture, standing, marker_set)
    axes = find_axes(found.landmark, capture.unit, capture.path)
    labels = list(found.markers | still)
    unseen = np.full((len(capture.time_s), 3), np.nan)
    points = np.stack([found.markers.get(label, unseen) for label in labels], axis=1)
    points = points @ axes.file_to_world.T * METRES_PER_UNIT[axes.unit]
    member = [[label in own for label in labels] for own in found.landmarks.values()]
    trial = xr.Dataset(
        {
            "markers": (("time", "marker", "space"), points, {"units": "m"}),
            "static": (
                ("marker", "space"),
                [still.get(x, unseen[0]) for x in labels],
                {"units": "m"},
            ),
            "member": (("landmark", "marker"), member),
        },
        {
            "time": ("time", capture.time_s, {"units": "s"}),
            "marker": labels,
            "landmark": list(found.landmarks),
            "space": list(SPACE),
        },
        {
            "file": str(capture.path),
            "marker_set": name,
            "unit": axes.unit,
            "up": axis_name(axes.file_to_world[2]),
            "forward": axis_name(axes.file_to_world[0]),
            **capture.person,
            **{f"{event}_s": times for event, times in capture.events.items()},
        },
    )
    if plates := read_forces(Path(forces)) if forces else capture.plates:
        trial = _with_plates(trial, plates, axes, Path(forces or capture.path))
    return _with_reference(trial, capture, moments)


def find_markers(capture: Capture, landmarks: MarkerSet) -> Found:
    seen = np.isfinite(capture.points[..., 0]).sum(axis=0)
    markers = {}
    for label, places in marker_sets.match_labels(capture.labels, landmarks, capture.path).items():
        if (filled := np.count_nonzero(seen[places])) > 1:
            warn(
                f"{capture.path.name}: {filled} markers are labelled {label}; the fullest is used."
            )
        if filled:
            markers[label] = capture.points[:, max(places, key=seen.__getitem__)]
    return Found(landmarks, markers)


def _choose_markers(
    capture: Capture, standing: Capture | None, marker_set: str | Path
) -> tuple[str, Found, dict[str, np.ndarray]]:
    options = {
        name: find_markers(capture, landmarks)
        for name, landmarks in marker_sets.candidates(marker_set).items()
    }
    name = max(options, key=lambda each: (len(options[each].markers), each == USUAL_SET))
    found = options[name]
    still = _still_pose(standing, found.landmarks) if standing else {}
    in_motion = marker_sets.missing_legs(found.landmarks, found.markers)
    lacking = marker_sets.missing_legs(found.landmarks, found.markers | still)
    if lacking := lacking or [x for x in in_motion if any(y in x for y in ("asis", "heel", "toe"))]:
        are_joints = all("knee" in each or "ankle" in each for each in lacking)
        remedy = (
            "If these markers were taken off for walking, give a static trial that has them."
            if are_joints and not standing
            else "For other labels, write a marker set and pass it as marker_set."
        )
        tried = f" (the nearest of {listing(options)})" if len(options) > 1 else ""
        raise InputError(
            f"{capture.path}: the legs cannot be tracked. With the marker set {name}{tried}, there "
            f"is no {listing(dict.fromkeys(lacking), 12)}. The file has "
            f"{listing(capture.labels, 40)}. {remedy}"
        )
    return name, found, still


def _still_pose(capture: Capture, landmarks: MarkerSet) -> dict[str, np.ndarray]:
    """Each marker's mean place over the stillest moment at which most are seen, with Z up."""
    from scipy.ndimage import uniform_filter1d

    found = find_markers(capture, landmarks)
    lacking = marker_sets.missing_legs(landmarks, found.markers)
    if lacking := [x for x in lacking if "knee" not in x and "ankle" not in x]:
        raise InputError(
            f"{capture.path}: this static trial has no {listing(lacking)}. Is it the right one?"
        )
    axes = find_axes(found.landmark, capture.unit, capture.path)
    points = (
        np.stack(list(found.markers.values()), 1)
        @ axes.file_to_world.T
        * METRES_PER_UNIT[axes.unit]
    )
    reach = max(1, np.searchsorted(capture.time_s, capture.time_s[0] + STILL_WINDOW_S / 2))
    steps = np.nan_to_num(norm(np.diff(points, axis=0, prepend=points[:1])), nan=1.0)
    best = uniform_filter1d(steps.sum(axis=1), 2 * reach, mode="reflect").argmin()
    window = np.ma.masked_invalid(points[max(0, best - reach) : best + reach])
    if norm(np.ma.ptp(window, axis=0).filled(0)).max() > STATIC_SWAY_M:
        raise InputError(
            f"{capture.path}: this is given as a static trial, but nobody stands still."
        )
    means = zip(found.markers, window.mean(axis=0).filled(np.nan), strict=True)
    return {label: place for label, place in means if np.isfinite(place).all()}


def _with_plates(trial: xr.Dataset, stored: Plates, axes: Axes, path: Path) -> xr.Dataset:
    if not (plates := align_plates(trial, stored, axes, path)):
        return trial
    return trial.assign(
        plate_force=(PLATES, plates.force, {"units": "N"}),
        plate_point=(PLATES, plates.point, {"units": "m"}),
        plate_torque=(PLATES, plates.torque, {"units": "N m"}),
    ).assign_coords(plate_time=("plate_time", plates.time_s, {"units": "s"}))


def _with_reference(trial: xr.Dataset, capture: Capture, moments: str | Path) -> xr.Dataset:
    curves, source, units = capture.moments, "Vicon", "N m kg-1"
    if moments:
        table, source, units = read_moments(Path(moments)), "OpenSim", "N m"
        curves = {
            x: np.interp(capture.time_s, table.index, table[x], np.nan, np.nan) for x in table
        }
    if not curves:
        return trial
    reference = np.stack(list(curves.values()), axis=1)
    about = {"units": units, "source": source}
    return trial.assign(reference=(("time", "joint"), reference, about)).assign_coords(
        joint=list(curves)
    )
