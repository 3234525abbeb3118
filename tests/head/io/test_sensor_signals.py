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
from lookwalk import InputError


def test_small_angles_with_no_unit_are_not_guessed(tmp_path):
    path = save(tmp_path, table("time,yaw", TIME, np.sin(TIME)))
    with pytest.raises(InputError, match=r"degrees or radians.*imu_angle_unit"):
        read(path)
    np.testing.assert_allclose(read(path, imu_angle_unit="rad")[1], np.degrees(np.sin(TIME)))
    np.testing.assert_allclose(read(path, imu_angle_unit="deg")[1], np.sin(TIME))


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
