"""Read C3D files, through ezc3d in a separate process."""

import pickle
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from lookwalk._io import normalize_name
from lookwalk.body.anatomy import LEG_JOINTS, SIDES
from lookwalk.body.io.c3d_frames import (
    BLOCK_BYTES,
    Parameters,
    frames_as_stored,
    parameter_values,
    read_layout,
)
from lookwalk.body.io.c3d_plates import Analogs, resolve_plates
from lookwalk.body.io.capture import Capture, blank_gaps
from lookwalk.body.io.plug_in_gait import model_outputs
from lookwalk.errors import InputError, require_package

# A file's first byte is the number of its parameter block, and its second is this key.
C3D_KEY = 0x50
MAX_PARAMETER_BLOCK = 31
MAX_FRAME_RATE_HZ = 1e5
# Parameters of the group POINT that list the points which are a model's outputs, not markers.
MODEL_OUTPUTS = ("ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS", "REACTIONS")
# The reader may take this long, and longer for a large file.
BASE_TIMEOUT_S = 60
SLOWEST_READING_BYTES_S = 2**19


def is_c3d(start: bytes) -> bool:
    """Tell a C3D file by its first bytes.

    Parameters
    ----------
    start
        The file's first 512 bytes, or all of a shorter one.

    Returns
    -------
    bool
        Whether it has C3D's key, and is not text.
    """
    has_key = len(start) > 1 and start[1] == C3D_KEY and 0 < start[0] <= MAX_PARAMETER_BLOCK
    return has_key and b"\0" in start[:BLOCK_BYTES]


def read_c3d(path: Path) -> Capture:
    """Read a C3D file's markers and plates, with the person, moments and events that it states.

    Parameters
    ----------
    path
        The file.

    Returns
    -------
    Capture
        Without the points that are a model's outputs.

    Raises
    ------
    InputError
        If the file is damaged, cut off or in the SGI byte order, or has no markers.
    """
    layout = read_layout(path)
    content = _parse_in_subprocess(path)
    parameters, rate_hz = content["parameters"], content["rate_hz"]
    points, analogs = frames_as_stored(
        layout, parameters, content["points"].T, content["analogs"].T
    )
    points = blank_gaps(points)
    if not (points.size and 0 < rate_hz < MAX_FRAME_RATE_HZ):
        raise InputError(f"{path}: this C3D file holds no marker trajectories.")

    time_s = (content["first_frame"] + np.arange(len(points))) / rate_hz
    labels = [str(label).strip() for label in parameter_values(parameters, "POINT", "LABELS")]
    labels = labels[: points.shape[1]]
    outputs = {
        label for kind in MODEL_OUTPUTS for label in parameter_values(parameters, "POINT", kind)
    }
    markers = [index for index, label in enumerate(labels) if label not in outputs]
    unit = "".join(map(str, parameter_values(parameters, "POINT", "UNITS")[:1]))
    sample_s = time_s[0] + np.arange(len(analogs)) * len(points) / max(1, len(analogs)) / rate_hz
    channels = Analogs(
        sample_s, analogs, list(map(str, parameter_values(parameters, "ANALOG", "UNITS")))
    )
    return Capture(
        path=path,
        time_s=time_s,
        labels=[labels[index] for index in markers],
        points=points[:, markers],
        unit=unit,
        plates=resolve_plates(parameters.get("FORCE_PLATFORM", {}), channels, unit, path.name),
        person=_person(parameters),
        moments=_plug_in_gait_moments(labels, points),
        events=_gait_events(parameters),
        model_outputs=model_outputs(labels, points),
    )


def _parse_in_subprocess(path: Path) -> dict[str, Any]:
    """Run `c3d_process`, because a damaged file can crash ezc3d or keep it busy for ever."""
    require_package("ezc3d", f"{path}: reading C3D")
    command = [sys.executable, "-P", str(Path(__file__).with_name("c3d_process.py"))]
    timeout_s = BASE_TIMEOUT_S + path.stat().st_size / SLOWEST_READING_BYTES_S
    with tempfile.TemporaryDirectory() as folder:
        # Under a plain name, which ezc3d needs on Windows.
        shutil.copyfile(path, Path(folder, "trial.c3d"))
        try:
            process = subprocess.run(command, cwd=folder, capture_output=True, timeout=timeout_s)
        except subprocess.TimeoutExpired:
            raise InputError(f"{path}: the C3D file is damaged: reading it never ends.") from None
        if process.returncode:
            last_line = process.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            # The rest of ezc3d's message is advice for programmers.
            cause = last_line.partition(". If you")[0][:200] or "the reader crashed"
            raise InputError(f"{path}: the C3D file is damaged ({cause}).")
        return pickle.loads(Path(folder, "trial.pickle").read_bytes())


def _person(parameters: Parameters) -> dict[str, float | str]:
    """The mass, height and sex that the file states."""
    stated = {
        normalize_name(name): np.ravel(value)[0]
        for group in ("SUBJECT", "SUBJECTS", "PROCESSING")
        for name, value in parameters.get(group, {}).items()
        if np.size(value) == 1
    }
    # Some list the person's measures as names and values.
    names, values = (parameter_values(parameters, "SUBJECT", key) for key in ("LABELS", "VALUES"))
    if len(names) == len(values):
        stated |= dict(zip(map(normalize_name, map(str, names)), np.array(values), strict=True))
    numbers = {
        name: float(value)
        for name, value in stated.items()
        if isinstance(value, np.number) and value > 0
    }
    person: dict[str, float | str] = {}
    mass_kg = numbers.get("bodymass") or numbers.get("mass") or numbers.get("weight")
    if mass_kg:
        person["mass_kg"] = mass_kg
    if "height" in numbers:
        person["height_m"] = _height_in_metres(numbers["height"])
    initial = str(stated.get("sex", "")).strip().lower()[:1]
    if initial in ("f", "m"):
        person["sex"] = "female" if initial == "f" else "male"
    return person


def _height_in_metres(height: float) -> float:
    """A person's height, from millimetres, centimetres or metres."""
    if height > 300:
        return height / 1000
    return height / 100 if height > 3 else height


def _plug_in_gait_moments(labels: list[str], points: np.ndarray) -> dict[str, np.ndarray]:
    """Vicon stores these as points, in N·mm/kg, with the extension moment first."""
    columns = {label.rpartition(":")[2]: index for index, label in enumerate(labels)}
    moments = {}
    for side in SIDES:
        for joint in LEG_JOINTS:
            label = f"{side[0].upper()}{joint.capitalize()}Moment"
            if label in columns:
                moments[f"{side}_{joint}"] = points[:, columns[label], 0] / 1000
    return moments


def _gait_events(parameters: Parameters) -> dict[str, list[float]]:
    """The times of the marked events, by side and name."""
    sides = parameter_values(parameters, "EVENT", "CONTEXTS")
    names = parameter_values(parameters, "EVENT", "LABELS")
    minutes, seconds = np.reshape(parameters.get("EVENT", {}).get("TIMES", []), (2, -1))
    events: dict[str, list[float]] = {}
    for side, name, time_s in zip(sides, names, 60 * minutes + seconds, strict=False):
        events.setdefault(normalize_name(f"{side}{name}"), []).append(float(time_s))
    return events
