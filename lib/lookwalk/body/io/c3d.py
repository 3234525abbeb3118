"""Read C3D files, through ezc3d in a separate process."""

import pickle
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lookwalk._io import normalize_name
from lookwalk.body.anatomy import LEG_JOINTS, SIDES
from lookwalk.body.io.c3d_plates import Analogs, resolve_plates
from lookwalk.body.io.capture import Capture, blank_gaps
from lookwalk.body.io.plug_in_gait import model_outputs
from lookwalk.errors import InputError, require_package

BLOCK_BYTES = 512
# A file's first byte is the number of its parameter block, and its second is this key.
C3D_KEY = 0x50
MAX_PARAMETER_BLOCK = 31
# The processor type sets the byte order and the format of floats.
INTEL_PROCESSOR = 84
DEC_PROCESSOR = 85
SGI_PROCESSOR = 86
SIGN_BIT = 0x8000
MAX_FRAME_RATE_HZ = 1e5
# Parameters of the group POINT that list the points which are a model's outputs, not markers.
MODEL_OUTPUTS = ("ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS", "REACTIONS")
# The reader may take this long, and longer for a large file.
BASE_TIMEOUT_S = 60
SLOWEST_READING_BYTES_S = 2**19

# The values of a file's parameters, by group and name, in upper case.
Parameters = dict[str, dict[str, Any]]


class _Header(NamedTuple):
    """The nine 16-bit words that follow a file's first two bytes."""

    point_count: int
    analog_count: int
    first_frame: int
    last_frame: int
    max_gap: int
    scale_first_word: int
    scale_second_word: int
    data_block: int
    samples_per_frame: int


class _Layout(NamedTuple):
    """How a file's frames are stored."""

    header: _Header
    processor: int
    sample_bytes: int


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
    layout = _read_layout(path)
    content = _parse_in_subprocess(path)
    parameters, rate_hz = content["parameters"], content["rate_hz"]
    points, analogs = content["points"].T, content["analogs"].T
    if layout.header.analog_count and not analogs.size:
        points, analogs = _decode_frames(path, layout, parameters)
    points = blank_gaps(points)
    if not (points.size and 0 < rate_hz < MAX_FRAME_RATE_HZ):
        raise InputError(f"{path}: this C3D file holds no marker trajectories.")

    time_s = (content["first_frame"] + np.arange(len(points))) / rate_hz
    labels = [str(label).strip() for label in _values(parameters, "POINT", "LABELS")]
    labels = labels[: points.shape[1]]
    outputs = {label for kind in MODEL_OUTPUTS for label in _values(parameters, "POINT", kind)}
    markers = [index for index, label in enumerate(labels) if label not in outputs]
    unit = "".join(map(str, _values(parameters, "POINT", "UNITS")[:1]))
    sample_s = time_s[0] + np.arange(len(analogs)) * len(points) / max(1, len(analogs)) / rate_hz
    channels = Analogs(sample_s, analogs, list(map(str, _values(parameters, "ANALOG", "UNITS"))))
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


def _read_layout(path: Path) -> _Layout:
    """Refuse what ezc3d cannot read, and a file that is cut off, which it reads as a short one."""
    size_bytes = path.stat().st_size
    with path.open("rb") as stream:
        first_block = stream.read(BLOCK_BYTES)
        stream.seek((first_block[0] - 1) * BLOCK_BYTES)
        parameter_header = stream.read(4)
    if len(first_block) < BLOCK_BYTES or len(parameter_header) < 4:
        raise InputError(
            f"{path}: the C3D file is cut off after {size_bytes} bytes, inside its header."
        )
    processor = parameter_header[3]
    if processor == SGI_PROCESSOR:
        raise InputError(
            f"{path}: this C3D file is in the SGI/MIPS byte order, which the reader (ezc3d) "
            "refuses. Save it again in the Intel format, for example with Mokka or C3Deditor."
        )
    if processor not in (INTEL_PROCESSOR, DEC_PROCESSOR):
        raise InputError(f"{path}: the C3D header is damaged: it names no known processor type.")

    header = _Header(*struct.unpack_from("<9H", first_block, offset=2))
    # A negative scale factor means that samples are floats, and not 16-bit integers.
    sign_word = (
        header.scale_second_word if processor == INTEL_PROCESSOR else header.scale_first_word
    )
    sample_bytes = 4 if sign_word & SIGN_BIT else 2
    # A point is three coordinates and a residual.
    frame_bytes = (4 * header.point_count + header.analog_count) * sample_bytes
    data_bytes = max(0, size_bytes - (header.data_block - 1) * BLOCK_BYTES)
    promised_frames = header.last_frame - header.first_frame + 1
    if frame_bytes and data_bytes // frame_bytes < promised_frames:
        raise InputError(
            f"{path}: the C3D file is cut off: it holds {data_bytes // frame_bytes} of the "
            f"{promised_frames} frames that its header promises. Copy or export it again."
        )
    return _Layout(header, processor, sample_bytes)


def _decode_frames(
    path: Path, layout: _Layout, parameters: Parameters
) -> tuple[np.ndarray, np.ndarray]:
    """The points and analog channels of a file that states no ANALOG:RATE, as BTS's older ones.

    ezc3d takes such a file to have no channels, and so reads their samples as coordinates.
    """
    header = layout.header
    channel_count = header.analog_count // max(1, header.samples_per_frame)
    offsets = _values(parameters, "ANALOG", "OFFSET")[:channel_count]
    scales = _values(parameters, "ANALOG", "SCALE")[:channel_count]
    is_described = len(offsets) == len(scales) == channel_count > 0
    is_intel_floats = layout.processor == INTEL_PROCESSOR and layout.sample_bytes == 4
    if not (is_described and is_intel_floats) or header.analog_count % channel_count:
        raise InputError(
            f"{path}: this C3D file holds analog channels that its ANALOG parameters do not "
            "describe. Save it again, for example with Mokka."
        )
    frame_count = header.last_frame - header.first_frame + 1
    point_values = 4 * header.point_count
    count = frame_count * (point_values + header.analog_count)
    frames = np.fromfile(path, "<f4", count, offset=(header.data_block - 1) * BLOCK_BYTES)
    frames = frames.reshape(frame_count, -1).astype(float)
    points = frames[:, :point_values].reshape(frame_count, -1, 4)
    # A negative residual marks a point that was not seen.
    coordinates = np.where(points[..., 3:] < 0, np.nan, points[..., :3])
    general_scale = np.prod(_values(parameters, "ANALOG", "GEN_SCALE"))
    samples = frames[:, point_values:].reshape(-1, channel_count)
    return coordinates, (samples - offsets) * scales * general_scale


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


def _values(parameters: Parameters, group: str, name: str) -> list[Any]:
    """A parameter with its continuations, such as LABELS2 in a file of over 255 points."""
    members = parameters.get(group, {})
    parts = [name, *(f"{name}{number}" for number in range(2, 100))]
    return [value for part in parts for value in np.ravel(members.get(part, [])).tolist()]


def _person(parameters: Parameters) -> dict[str, float | str]:
    """The mass, height and sex that the file states."""
    stated = {
        normalize_name(name): np.ravel(value)[0]
        for group in ("SUBJECT", "SUBJECTS", "PROCESSING")
        for name, value in parameters.get(group, {}).items()
        if np.size(value) == 1
    }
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
    sides = _values(parameters, "EVENT", "CONTEXTS")
    names = _values(parameters, "EVENT", "LABELS")
    minutes, seconds = np.reshape(parameters.get("EVENT", {}).get("TIMES", []), (2, -1))
    events: dict[str, list[float]] = {}
    for side, name, time_s in zip(sides, names, 60 * minutes + seconds, strict=False):
        events.setdefault(normalize_name(f"{side}{name}"), []).append(float(time_s))
    return events
