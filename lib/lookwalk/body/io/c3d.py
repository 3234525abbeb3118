"""C3D files, through ezc3d."""

import pickle
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from lookwalk._io import normalize_name
from lookwalk.body.anatomy import SIDES
from lookwalk.body.io.capture import Capture, Plates, blank_gaps
from lookwalk.errors import InputError, warn

BLOCK_BYTES = 512
KEY = 0x50
INTEL, DEC, SGI = 84, 85, 86
MODEL_OUTPUTS = ("ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS", "REACTIONS")
PATIENCE_S, SLOWEST_BYTES_S = 60, 2**19


def is_c3d(start: bytes) -> bool:
    return len(start) > 1 and start[1] == KEY and 0 < start[0] < 32 and b"\0" in start[:BLOCK_BYTES]


def read_c3d(path: Path) -> Capture:
    _check_header(path)
    content = _parse_apart(path)
    groups, header = content["groups"], content["header"]

    def values(group: str, name: str) -> list[Any]:
        """A parameter with its continuations, such as LABELS2 in a file of over 255 points."""
        found, names = groups.get(group, {}), [name, *(f"{name}{n}" for n in range(2, 100))]
        return [each for key in names if key in found for each in np.ravel(found[key]).tolist()]

    points = blank_gaps(content["points"].T)
    if not (points.size and 0 < header["frame_rate"] < 1e5):
        raise InputError(f"{path}: this C3D file holds no marker trajectories.")
    labels = [str(label).strip() for label in values("POINT", "LABELS")][: points.shape[1]]
    time_s = (header["first_frame"] + np.arange(len(points))) / header["frame_rate"]
    outputs = {label for kind in MODEL_OUTPUTS for label in values("POINT", kind)}
    markers = [index for index, label in enumerate(labels) if label not in outputs]
    if content["trouble"]:
        warn(f"{path.name}: its force plates cannot be read ({content['trouble']}).")
    marked = zip(values("EVENT", "CONTEXTS"), values("EVENT", "LABELS"), strict=False)
    clock = np.reshape(groups.get("EVENT", {}).get("TIMES", []), (2, -1))
    events: dict[str, list[float]] = {}
    for (side, name), seconds in zip(marked, 60 * clock[0] + clock[1], strict=False):
        events.setdefault(normalize_name(f"{side}{name}"), []).append(float(seconds))
    return Capture(
        path,
        time_s,
        [labels[index] for index in markers],
        points[:, markers],
        str(next(iter(values("POINT", "UNITS")), "")),
        _plates(content["plates"], time_s, header["frame_rate"]),
        _person(groups),
        _plug_in_gait_moments(labels, points),
        events,
    )


def _check_header(path: Path) -> None:
    """ezc3d reads a file that was cut off as a shorter trial, without a word."""
    size = path.stat().st_size
    with path.open("rb") as stream:
        header = stream.read(BLOCK_BYTES)
        stream.seek((header[0] - 1) * BLOCK_BYTES)
        section = stream.read(4)
    if len(header) < BLOCK_BYTES or len(section) < 4:
        raise InputError(f"{path}: the C3D file is cut off after {size} bytes, inside its header.")
    if section[3] == SGI:
        raise InputError(
            f"{path}: this C3D file is in the SGI/MIPS byte order, which the reader (ezc3d) "
            "refuses. Save it again in the Intel format, for example with Mokka or C3Deditor."
        )
    if section[3] not in (INTEL, DEC):
        raise InputError(f"{path}: the C3D header is damaged: it names no known processor type.")
    points, analogs, first, last, _, low, high, start = struct.unpack_from("<8H", header, 2)
    is_float = (high if section[3] == INTEL else low) & 0x8000
    frame_bytes = (4 * points + analogs) * (4 if is_float else 2)
    held = max(0, size - (start - 1) * BLOCK_BYTES) // max(frame_bytes, 1)
    if frame_bytes and held < last - first + 1:
        raise InputError(
            f"{path}: the C3D file is cut off: it holds {held} of the {last - first + 1} frames "
            "that its header promises. Copy or export it again."
        )


def _parse_apart(path: Path) -> dict[str, Any]:
    """In another process, because a damaged file can crash ezc3d or keep it busy for ever."""
    with tempfile.TemporaryDirectory() as folder:
        # Under a plain name, which ezc3d needs on Windows.
        shutil.copyfile(path, Path(folder, "trial.c3d"))
        command = [sys.executable, "-P", str(Path(__file__).with_name("c3d_process.py"))]
        patience_s = PATIENCE_S + path.stat().st_size / SLOWEST_BYTES_S
        try:
            done = subprocess.run(command, cwd=folder, capture_output=True, timeout=patience_s)
        except subprocess.TimeoutExpired:
            raise InputError(f"{path}: the C3D file is damaged: reading it never ends.") from None
        if done.returncode:
            last = done.stderr.decode(errors="replace").strip().rpartition("\n")[2][:200]
            raise InputError(f"{path}: the C3D file is damaged ({last or 'the reader crashed'}).")
        return pickle.loads(Path(folder, "trial.pickle").read_bytes())


def _plates(plates: list[dict[str, Any]], time_s: np.ndarray, rate_hz: float) -> Plates | None:
    if not plates or not plates[0]["force"].size:
        return None
    signals = (
        np.stack([plate[name].T for plate in plates], axis=1)
        for name in ("force", "center_of_pressure", "Tz")
    )
    force, point, torque = (np.where(np.isfinite(each), each, np.nan) for each in signals)
    step_s = len(time_s) / len(force) / rate_hz
    return Plates(time_s[0] + step_s * np.arange(len(force)), force, point, torque)


def _person(groups: dict[str, dict[str, Any]]) -> dict[str, float | str]:
    stated = {
        normalize_name(name): np.ravel(value)[0]
        for group in ("SUBJECT", "SUBJECTS", "PROCESSING")
        for name, value in groups.get(group, {}).items()
        if np.size(value) == 1
    }
    numbers = {name: float(x) for name, x in stated.items() if isinstance(x, np.number) and x > 0}
    person: dict[str, float | str] = {}
    if mass := numbers.get("bodymass") or numbers.get("mass") or numbers.get("weight"):
        person["mass_kg"] = mass
    if height := numbers.get("height"):
        person["height_m"] = height / (1000 if height > 300 else 100 if height > 3 else 1)
    if sex := {"m": "male", "f": "female"}.get(str(stated.get("sex", "")).strip().lower()[:1]):
        person["sex"] = sex
    return person


def _plug_in_gait_moments(labels: list[str], points: np.ndarray) -> dict[str, np.ndarray]:
    """Vicon stores these as points, in N·mm/kg, with the extensors' moment first."""
    columns = {label.rpartition(":")[2]: index for index, label in enumerate(labels)}
    return {
        f"{side}_{joint.lower()}": points[:, columns[label], 0] / 1000
        for side in SIDES
        for joint in ("Hip", "Knee", "Ankle")
        if (label := f"{side[0].upper()}{joint}Moment") in columns
    }
