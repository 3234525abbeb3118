"""Files as users' tools wrote them, against readings made here without the library."""

import numpy as np
import pandas as pd
import pytest

from lookwalk import InputError, head
from lookwalk.head.io import describe_export
from lookwalk.head.io.export_reader import read_streams
from lookwalk.head.io.sensor_fusion import fuse
from lookwalk.head.io.sensor_signals import Signal

# File: encoding, separator, lines above the data, device column, yaw column, degrees a unit.
BY_POSITION = {
    "witmotion_app_en_dot_ms.txt": ("utf-8", "\t", 1, 1, 10, 1),
    "witmotion_app_zh_colon_ms.txt": ("utf-8", "\t", 1, 1, 10, 1),
    "witmotion_pc_en_bom_two_devices.csv": ("utf-8", ",", 1, 1, 11, 1),
    "witmotion_pc_en_latin1_tab.txt": ("latin-1", "\t", 1, 1, 11, 1),
    "witmotion_pc_zh_wifi_multi.csv": ("utf-8", ",", 1, 1, 11, 1),
    "witmotion_miniimu_head_left.txt": ("utf-8", "\t", 2, 0, 10, 1),
    "movella_dot_euler.csv": ("utf-8", ",", 12, None, 4, 1),
    "phyphox_orientation.csv": ("utf-8", ",", 1, None, 1, 1),
    "sensorlogger_Headphone_airpods.csv": ("utf-8", ",", 1, None, 8, 180 / np.pi),
}


@pytest.fixture
def exports(public_data):
    return public_data("imu_exports")


@pytest.mark.parametrize("name", BY_POSITION)
def test_every_row_of_the_right_column_is_read(exports, name):
    encoding, separator, above, device, yaw, scale = BY_POSITION[name]
    lines = (exports / name).read_text(encoding=encoding).splitlines()[above:]
    expected = {}
    for cells in (line.split(separator) for line in lines):
        expected.setdefault("" if device is None else cells[device], []).append(
            float(cells[yaw]) * scale
        )
    streams = read_streams(exports / name, head.Hints())
    assert [stream.device for stream in streams] == list(expected)
    for stream in streams:
        np.testing.assert_allclose(stream.signals[Signal.ANGLES][:, 0], expected[stream.device])
        assert np.diff(stream.time_s).min() >= 0


@pytest.mark.parametrize(
    ("name", "devices", "duration_s", "rate_hz"),
    [
        ("witmotion_app_en_dot_ms.txt", 2, 51, 9.9),
        ("witmotion_app_zh_colon_ms.txt", 3, 265, 10),
        ("witmotion_pc_en_bom_two_devices.csv", 2, 33, 10),
        ("witmotion_pc_zh_wifi_multi.csv", 2, 97, 10),
        ("movella_dot_euler.csv", 1, 40, 60 * 0.8),
        ("xsens_mt_manager.txt", 1, 19, 50),
        ("ximu3_Quaternion.csv", 1, 10, 50),
        ("ximu3_Inertial.csv", 1, 10, 50),
    ],
)
def test_clocks(exports, name, devices, duration_s, rate_hz):
    entries = describe_export(exports / name)
    assert len(entries) == devices
    for entry in entries:
        assert entry["duration_s"] == pytest.approx(duration_s, abs=0.5)
        assert entry["rate_hz"] == pytest.approx(rate_hz, rel=0.05)
        assert entry["usable"]


def test_a_turn_to_the_left_is_positive(exports):
    (stream,) = read_streams(exports / "witmotion_miniimu_head_left.txt", head.Hints())
    turn = stream.signals[Signal.ANGLES][:, 0] - stream.signals[Signal.ANGLES][0, 0]
    assert turn.max() > 2 * -turn.min()


def test_a_slow_file_is_called_slow(exports):
    (entry,) = describe_export(exports / "phyphox_orientation.csv")
    assert not entry["usable"]
    assert "1 Hz, which is too slow" in entry["problem"]


def test_fusion_agrees_with_the_sensors_own(exports):
    (onboard,), (raw,) = (
        read_streams(exports / f"ximu3_{kind}.csv", head.Hints())
        for kind in ("Quaternion", "Inertial")
    )
    fused = fuse(raw.ordered(Signal.GYROSCOPE), raw.ordered(Signal.ACCELEROMETER))[:, 0]
    expected = np.unwrap(onboard.signals[Signal.ANGLES][:, 0], period=360)
    assert np.ptp(expected) > 100
    # This sensor is tumbled by hand at up to 700 deg/s, and upside down it has no yaw to compare.
    is_upright = np.hypot(*onboard.signals[Signal.ANGLES][:, 1:].T) < 90
    assert np.std((fused - expected)[is_upright]) < 3
    assert "upside down" in onboard.notes[0]


@pytest.fixture
def trackers(public_data):
    return public_data("head_trackers")


@pytest.mark.parametrize(
    ("name", "answer", "samples", "duration_s", "yaw_range_deg"),
    [
        ("eyenavgs_101.csv", {"imu_frame": "openxr"}, 3744, 70.3, 470),
        ("pico.csv", {}, 492, 5.46, 14.1),
        ("imotions.txt", {}, 304, 17.3, 37.9),
        ("openface.csv", {"imu_rate_hz": 30}, 100, 3.3, 4.12),
        ("pyfeat.csv", {"imu_rate_hz": 25}, 39, 3.04, 9.82),
    ],
)
def test_headsets_and_face_trackers(trackers, name, answer, samples, duration_s, yaw_range_deg):
    for parameter in answer:
        with pytest.raises(InputError, match=parameter):
            describe_export(trackers / name)
    (entry,) = describe_export(trackers / name, hints=head.Hints(**answer))
    assert entry["samples"] == samples
    assert entry["duration_s"] == pytest.approx(duration_s, rel=0.01)
    assert entry["yaw_range_deg"] == pytest.approx(yaw_range_deg, rel=0.01)


def test_a_unity_logs_yaw_is_minus_its_rotation_about_y(trackers):
    (stream,) = read_streams(trackers / "pico.csv", head.Hints())
    about_y = pd.read_csv(trackers / "pico.csv", sep="\t", encoding="latin-1")["Head Rotation. y"]
    expected = -np.unwrap(about_y, period=360)
    np.testing.assert_allclose(stream.signals[Signal.ANGLES][:, 0], expected, atol=1e-6)


def test_openfaces_yaw_grows_as_the_nose_moves_to_the_pictures_right(trackers):
    (stream,) = read_streams(trackers / "openface.csv", head.Hints(imu_rate_hz=30))
    face = pd.read_csv(trackers / "openface.csv", skipinitialspace=True)
    nose_offset = face["x_30"] - (face["x_36"] + face["x_45"]) / 2
    assert np.corrcoef(stream.signals[Signal.ANGLES][:, 0], nose_offset)[0, 1] > 0.9
