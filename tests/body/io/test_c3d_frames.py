import struct

import numpy as np
import pytest

from lookwalk import InputError
from lookwalk.body.io.c3d_frames import DEC_PROCESSOR, frames_as_stored, read_layout
from lookwalk.body.io.motion_formats import read_capture
from motion_files import markers, write_c3d

pytestmark = pytest.mark.filterwarnings("error::lookwalk.InputWarning")
POINT_COUNT = len(markers())


def with_parameter(path, name, code, old, new):
    """Overwrite the first parameter of this name and value."""
    content = path.read_bytes()
    start = content.index(name)
    while content.find(struct.pack(code, old), start, start + len(name) + 10) < 0:
        start = content.index(name, start + 1)
    rest = content[start:].replace(struct.pack(code, old), struct.pack(code, new), 1)
    path.write_bytes(content[:start] + rest)
    return path


@pytest.mark.parametrize("error", [1, -1])
def test_a_wrong_count_of_points_gives_way_to_the_header(tmp_path, error):
    path = write_c3d(tmp_path / "a.c3d")
    whole = read_capture(path)
    capture = read_capture(with_parameter(path, b"USED", "<h", POINT_COUNT, POINT_COUNT + error))
    assert capture.labels == whole.labels
    assert capture.points == pytest.approx(whole.points)


def test_a_wrong_analog_rate_gives_way_to_the_header(tmp_path):
    path = write_c3d(tmp_path / "a.c3d", plates=({}, np.ones((301, 3)), ["V"] * 3))
    whole = read_capture(path)
    before, group, after = path.read_bytes().partition(b"ANALOG")
    path.write_bytes(before + group + after.replace(*(struct.pack("<f", r) for r in (100, 200)), 1))
    assert read_capture(path).points == pytest.approx(whole.points)


def test_a_length_that_fits_neither_count_is_refused(tmp_path):
    path = with_parameter(write_c3d(tmp_path / "a.c3d"), b"USED", "<h", POINT_COUNT, 20)
    path.write_bytes(path.read_bytes() + bytes(2048))
    with pytest.raises(InputError, match=f"contradicts itself.* {POINT_COUNT} points.* 20 and"):
        read_capture(path)


@pytest.mark.parametrize("is_float", [False, True])
def test_dec_numbers_are_decoded(tmp_path, is_float):
    # A point that is seen and then lost, and two channels, of which only the first has a scale.
    frames = np.array([[1, -2, 4, 0, 8, 1], [1, 1, 1, -1, -8, 1]])
    dec_words = {0: 0, 1: 0x4080, -1: 0xC080, -2: 0xC100, 4: 0x4180, 8: 0x4200, -8: 0xC200}
    words = [[dec_words[number], 0] for number in frames.ravel()] if is_float else frames
    header = struct.pack("<2B9H", 2, 0x50, 1, 2, 1, 2, 0, dec_words[-1] * is_float, 0, 3, 1)
    blocks = [header, bytes([1, 0x50, 1, DEC_PROCESSOR]), np.array(words).astype("<u2").tobytes()]
    path = tmp_path / "a.c3d"
    path.write_bytes(b"".join(block.ljust(512, b"\0") for block in blocks))
    parameters = {"POINT": {"SCALE": [0.5]}, "ANALOG": {"OFFSET": [2], "SCALE": [10]}}
    misread = np.zeros((2, 3, 3)), np.zeros((0, 0))
    points, analogs = frames_as_stored(read_layout(path), parameters, *misread)
    assert points[0, 0].tolist() == ([1, -2, 4] if is_float else [0.5, -1, 2])
    assert np.isnan(points[1]).all()
    assert analogs.tolist() == [[60], [-100]]
