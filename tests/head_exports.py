"""Synthetic exports of head trackers, and the recording that they all hold."""

import numpy as np
import pandas as pd
from scipy.spatial.transform import Rotation

from lookwalk import head
from lookwalk.head.io.export_reader import read_streams
from lookwalk.head.io.sensor_signals import Signal
from support import write_export

TIME = np.round(np.arange(120) * 0.1 + np.arange(120) % 7 * 0.003, 3)
YAW = np.round((170 + 40 * np.sin(TIME) + 180) % 360 - 180, 2)
MOMENTS = pd.Timestamp("2024-02-01 23:59:55.036") + pd.to_timedelta((TIME * 1000).round(), "ms")
EPOCH_MS = 1_700_000_000_000 + (TIME * 1000).round().astype(int)
CLEAN = "time (s),yaw (°),note\n" + "".join(f"{t},{y},ok\n" for t, y in zip(TIME, YAW, strict=True))


def table(header, *columns, separator=","):
    rows = [header.split(","), *zip(*columns, strict=True)]
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def save(folder, content, name="export.csv"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def read(path, **hints):
    (stream,) = read_streams(path, head.Hints(**hints), one=True)
    time, angles = stream.ordered(Signal.ANGLES)
    return time - time[0], angles[:, 0]


def assert_is_the_recording(path, **hints):
    time, yaw = read(path, **hints)
    np.testing.assert_allclose(time, TIME, atol=1e-5)
    np.testing.assert_allclose(yaw, YAW, atol=1e-6)


def stamped(form, header="time,yaw_deg", separator=","):
    stamps = [
        moment.strftime(form).replace("MS", f"{moment.microsecond // 1000:03}")
        for moment in MOMENTS
    ]
    return table(header, stamps, YAW, separator=separator)


def labels(recordings):
    return sorted((made.participant, made.action, made.session) for made in recordings)


def lay_out(folder, *names):
    for seed, name in enumerate(names):
        write_export(folder / name, seed)
    return folder


def true_angles(time):
    """A head that rests for 15 s, and then looks about and nods."""
    moving = np.clip(time - 15, 0, None)
    return 60 * np.sin(moving * 0.8) ** 3, 12 * np.sin(moving * 1.3) ** 3


def write_pair(
    folder, mounting, names=("gyroscope.csv", "accelerometer.csv"), lag_s=0.4, gravity=1
):
    def pose(time):
        return (
            Rotation.from_euler("ZY", np.column_stack(true_angles(time)), degrees=True) * mounting
        )

    folder.mkdir(parents=True, exist_ok=True)
    fast, slow = np.arange(6000) / 100, np.arange(3000) / 50 + lag_s
    rate = (pose(fast - 5e-4).inv() * pose(fast + 5e-4)).as_rotvec(degrees=True) / 1e-3
    signals = [
        (fast, rate + np.array([0.5, -0.6, 0.4]), "deg/s"),
        (slow, pose(slow).inv().apply([0, 0, gravity]), "g"),
    ]
    for name, (time, values, unit) in zip(names, signals, strict=True):
        columns = {
            "elapsed (s)": time - time[0],
            "epoch (ms)": (1.6e12 + time * 1000).round().astype(int),
        }
        columns |= {
            f"{axis}-axis ({unit})": column for axis, column in zip("xyz", values.T, strict=True)
        }
        pd.DataFrame(columns).to_csv(folder / name, index=False)
