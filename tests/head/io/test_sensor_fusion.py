import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from head_exports import (
    true_angles,
    write_pair,
)
from lookwalk import head


@pytest.mark.parametrize(
    "euler", [(0, 0, 0), (90, 0, 0), (-90, 0, 0), (0, -90, 0), (180, 0, 0), (50, 70, 20)]
)
def test_a_biased_pair_gives_the_true_yaw_however_it_is_mounted(tmp_path, euler):
    write_pair(tmp_path / "P1/look", Rotation.from_euler("xyz", euler, degrees=True))
    (recording,), files = head.read_recordings(tmp_path)
    yaw, pitch = true_angles(recording["time"].values - 1.6e9)
    error = np.unwrap(recording["yaw"], period=360) - yaw
    assert np.abs(error - error[100]).max() < 1.5
    assert files[["used", "rate_hz"]].to_numpy().tolist() == [[True, 50], [True, 100]]
    if euler in ((0, 0, 0), (90, 0, 0)):
        assert np.std(recording["pitch"] - pitch) < 1
