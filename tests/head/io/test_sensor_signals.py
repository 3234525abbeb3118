import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from head_exports import (
    TIME,
    YAW,
    assert_is_the_recording,
    read,
    save,
    table,
)
from lookwalk import InputError, head


def test_small_angles_with_no_unit_are_not_guessed(tmp_path):
    path = save(tmp_path, table("time,yaw", TIME, np.sin(TIME)))
    with pytest.raises(InputError, match=r"degrees or radians.*imu_angle_unit"):
        read(path)
    np.testing.assert_allclose(read(path, imu_angle_unit="rad")[1], np.degrees(np.sin(TIME)))
    np.testing.assert_allclose(read(path, imu_angle_unit="deg")[1], np.sin(TIME))


def test_a_slow_turn_past_two_pi_may_be_unwrapped_radians(tmp_path):
    path = save(tmp_path, table("time,yaw", TIME, TIME))
    with pytest.raises(InputError, match="imu_angle_unit"):
        read(path)
    # As radians, this would be over two turns a second.
    sweeps = 20 * np.sin(TIME)
    np.testing.assert_allclose(read(save(tmp_path, table("time,yaw", TIME, sweeps)))[1], sweeps)


@pytest.mark.parametrize(
    "files",
    [
        {"AccelerometerUncalibrated": 9.81},
        {"AccelerometerUncalibrated": -1},
        {"AccelerometerUncalibrated": -1, "Accelerometer": 0, "Gravity": -9.81},
    ],
    ids=["android", "ios", "ios with every file"],
)
@pytest.mark.filterwarnings("ignore:Not used")
def test_a_left_turn_in_sensor_logger(tmp_path, files):
    folder = tmp_path / "P1/look"
    folder.mkdir(parents=True)
    time = np.arange(500) / 50
    turn_rad_s = np.radians(30) * ((time >= 5) & (time < 7))
    for name, z in {"Gyroscope": turn_rad_s, **files}.items():
        content = table("seconds_elapsed,z,y,x", time, z + 0 * time, 0 * time, 0 * time)
        save(folder, content, f"{name}.csv")
    (recording,), files = head.read_recordings(tmp_path)
    assert float(recording["yaw"][-1] - recording["yaw"][0]) == pytest.approx(60, abs=1)
    assert not files["upside_down"].any()
    assert head.describe_export(folder / "Gyroscope.csv")[0]["usable"]


def test_a_sensor_that_turns_over_is_flagged(tmp_path):
    roll_deg = 175 * np.exp(-((TIME - 6) ** 2) * 4)
    quaternion = Rotation.from_euler("ZX", np.column_stack([YAW, roll_deg]), degrees=True).as_quat()
    save(tmp_path, table("t,qx,qy,qz,qw", TIME, *quaternion.T), "P1_look.csv")
    hints = head.Hints(imu_frame="enu")
    _, files = head.read_recordings(tmp_path, pattern="{participant}_{action}.csv", hints=hints)
    assert files["upside_down"].tolist() == [True]
    assert "upside down" in files["notes"][0]


@pytest.mark.parametrize("dead", [[0] * 120, [3] * 5 + ["null"] * 115])
def test_a_dead_yaw_column_gives_way_to_the_quaternion(tmp_path, dead):
    quaternion = Rotation.from_euler("z", YAW[:, None], degrees=True).as_quat().T
    assert_is_the_recording(save(tmp_path, table("t,yaw_deg,qx,qy,qz,qw", TIME, dead, *quaternion)))


def test_right_positive_yaw_is_turned_round(tmp_path):
    quaternion = Rotation.from_euler("z", YAW[:, None], degrees=True).as_quat().T
    android = table("seconds_elapsed,qx,qy,qz,qw,yaw", TIME, *quaternion, -np.radians(YAW))
    assert_is_the_recording(save(tmp_path, android))
    assert_is_the_recording(save(tmp_path, table("t,yaw", TIME, -YAW)), imu_yaw_positive="right")


@pytest.mark.parametrize(
    "header", ["qw,qx,qy,qz", "Q0(),Q1(),Q2(),Q3()", "Quat_W,Quat_X,Quat_Y,Quat_Z", "w,x,y,z"]
)
def test_quaternions(tmp_path, header):
    quaternion = Rotation.from_euler("z", YAW[:, None], degrees=True).as_quat(scalar_first=True)
    quaternion[::3] *= -1
    assert_is_the_recording(save(tmp_path, table(f"time,{header}", TIME, *quaternion.T)))


def test_the_angle_is_preferred_to_a_stale_quaternion(tmp_path):
    still = np.tile([[1], [0], [0], [0]], 120)
    assert_is_the_recording(save(tmp_path, table("t,Q0,Q1,Q2,Q3,AngleZ", TIME, *still, YAW)))
