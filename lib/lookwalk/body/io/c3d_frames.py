"""Check how a C3D file's frames are stored, and decode those that ezc3d misreads.

A file states the size of a frame twice, in its header and in its parameters, and ezc3d follows the
parameters. Where the two disagree, the file's length shows which is true.
"""

import struct
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lookwalk.errors import InputError

BLOCK_BYTES = 512
# Writers fill the last block, and some add another.
MAX_PADDING_BYTES = 2 * BLOCK_BYTES
# The processor type sets the byte order and the format of floats.
INTEL_PROCESSOR = 84
DEC_PROCESSOR = 85
SGI_PROCESSOR = 86
SIGN_BIT = 0x8000
# With its two words exchanged, a DEC float reads as an IEEE one that is this many times too large.
IEEE_PER_DEC_FLOAT = 4
# Three coordinates and a residual.
VALUES_PER_POINT = 4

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

    @property
    def frame_count(self) -> int:
        return self.last_frame - self.first_frame + 1


class Layout(NamedTuple):
    """How a file's frames are stored.

    Attributes
    ----------
    path
        The file.
    header
        The counts in its first block.
    processor
        Its processor type.
    sample_bytes
        2 for integers, and 4 for floats.
    data_bytes
        Its length from the first frame on.
    """

    path: Path
    header: _Header
    processor: int
    sample_bytes: int
    data_bytes: int


def read_layout(path: Path) -> Layout:
    """Read how a C3D file's header says that its frames are stored.

    Parameters
    ----------
    path
        The file.

    Returns
    -------
    Layout
        Which the file is long enough for.

    Raises
    ------
    InputError
        If ezc3d cannot read the file, or if it is cut off, which ezc3d reads as a short one.
    """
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
    frame_bytes = (VALUES_PER_POINT * header.point_count + header.analog_count) * sample_bytes
    data_bytes = max(0, size_bytes - (header.data_block - 1) * BLOCK_BYTES)
    if frame_bytes and data_bytes // frame_bytes < header.frame_count:
        raise InputError(
            f"{path}: the C3D file is cut off: it holds {data_bytes // frame_bytes} of the "
            f"{header.frame_count} frames that its header promises. Copy or export it again."
        )
    return Layout(path, header, processor, sample_bytes, data_bytes)


def frames_as_stored(
    layout: Layout, parameters: Parameters, points: np.ndarray, analogs: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Keep what ezc3d read if its frames have their true size, and else decode them anew.

    Parameters
    ----------
    layout
        From `read_layout`.
    parameters
        The file's parameters.
    points, analogs
        As ezc3d read them. Shapes (frame, point, 3) and (sample, channel).

    Returns
    -------
    tuple of numpy.ndarray
        The points and the analog channels, in those shapes and in the file's units.

    Raises
    ------
    InputError
        If the header and the parameters disagree, and the file's length fits neither.
    """
    header = layout.header
    in_header = (header.point_count, header.analog_count)
    as_read = (points.shape[1], analogs.size // max(1, len(points)))
    if as_read == in_header or not points.size:
        return points, analogs
    if _fills_file(layout, *in_header):
        return _decode_frames(layout, parameters)
    if _fills_file(layout, *as_read):
        return points, analogs
    raise InputError(
        f"{layout.path}: the C3D file contradicts itself. Its header gives a frame {in_header[0]} "
        f"points and {in_header[1]} analog samples, its parameters give {as_read[0]} and "
        f"{as_read[1]}, and its length fits neither. Export it again."
    )


def parameter_values(parameters: Parameters, group: str, name: str) -> list[Any]:
    """List a parameter's values, with continuations such as LABELS2 in a file of over 255 points.

    Parameters
    ----------
    parameters
        The file's parameters.
    group, name
        In upper case.

    Returns
    -------
    list
        Empty if the file lacks it.
    """
    members = parameters.get(group, {})
    parts = [name, *(f"{name}{number}" for number in range(2, 100))]
    return [value for part in parts for value in np.ravel(members.get(part, [])).tolist()]


def _fills_file(layout: Layout, point_count: int, analog_count: int) -> bool:
    """Whether frames of this size end where the file does."""
    frame_bytes = (VALUES_PER_POINT * point_count + analog_count) * layout.sample_bytes
    return 0 <= layout.data_bytes - layout.header.frame_count * frame_bytes <= MAX_PADDING_BYTES


def _decode_frames(layout: Layout, parameters: Parameters) -> tuple[np.ndarray, np.ndarray]:
    """The points and analog channels, in frames of the size that the header gives."""
    header = layout.header
    point_values = VALUES_PER_POINT * header.point_count
    frames = _stored_numbers(layout, point_values + header.analog_count)
    points = frames[:, :point_values].reshape(len(frames), header.point_count, VALUES_PER_POINT)
    # A negative residual marks a point that was not seen.
    coordinates = np.where(points[..., 3:] < 0, np.nan, points[..., :3])
    if layout.sample_bytes == 2:
        coordinates *= np.prod(parameter_values(parameters, "POINT", "SCALE")[:1])
    return coordinates, _scaled_channels(frames[:, point_values:], layout, parameters)


def _stored_numbers(layout: Layout, values_per_frame: int) -> np.ndarray:
    """Every frame's numbers, unscaled. Shape (frame, value)."""
    word_count = layout.header.frame_count * values_per_frame * layout.sample_bytes // 2
    start = (layout.header.data_block - 1) * BLOCK_BYTES
    numbers = np.fromfile(layout.path, "<i2", word_count, offset=start)
    if layout.sample_bytes == 4 and layout.processor == DEC_PROCESSOR:
        numbers = numbers.reshape(-1, 2)[:, ::-1].ravel().view("<f4") / IEEE_PER_DEC_FLOAT
    elif layout.sample_bytes == 4:
        numbers = numbers.view("<f4")
    return numbers.reshape(-1, values_per_frame).astype(float)


def _scaled_channels(stored: np.ndarray, layout: Layout, parameters: Parameters) -> np.ndarray:
    """The frames' analog samples, with their offsets and scales. Shape (sample, channel)."""
    if not stored.size:
        return np.empty((0, 0))
    channel_count, leftover = divmod(stored.shape[1], max(1, layout.header.samples_per_frame))
    offsets, scales = (
        np.array(parameter_values(parameters, "ANALOG", name), float)
        for name in ("OFFSET", "SCALE")
    )
    if leftover or not (offsets.size and scales.size):
        raise InputError(
            f"{layout.path}: this C3D file holds analog channels that its ANALOG parameters do "
            "not describe. Save it again, for example with Mokka."
        )
    # Channels at the end that have no scale are left out.
    scaled_count = min(channel_count, len(offsets), len(scales))
    offsets, scales = offsets[:scaled_count], scales[:scaled_count]
    samples = stored.reshape(-1, channel_count)[:, :scaled_count]
    is_unsigned = parameter_values(parameters, "ANALOG", "FORMAT") == ["UNSIGNED"]
    if is_unsigned:
        offsets = offsets % 2**16
        samples = samples % 2**16 if layout.sample_bytes == 2 else samples
    general_scale = np.prod(parameter_values(parameters, "ANALOG", "GEN_SCALE"))
    return (samples - offsets) * scales * general_scale
