import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from gazing import RIG, towards
from lookwalk import gaze
from lookwalk.gaze.controller.cone_limits import saturate
from lookwalk.gaze.gaze_settings import Limit


@pytest.mark.parametrize("limit", Limit)
def test_a_limit_rises_to_its_edge_and_a_soft_one_has_no_corner(limit):
    wanted = np.linspace(0, 4, 4001)
    given = np.array([saturate(share, limit.value) for share in wanted])
    slope = np.diff(given) / 0.001
    assert given[:800] == pytest.approx(wanted[:800])
    assert slope.min() >= 0
    assert given.max() <= 1
    assert given[-1] == pytest.approx(1)
    assert (abs(np.diff(slope)).max() < 0.01) == (limit != Limit.HARD)


def test_the_cone_is_an_ellipse_with_its_own_up_and_down():
    head = gaze.Turning(neck_limit="hard", neck_up_deg=20, neck_down_deg=50, torso_yaw_deg=0)
    points = [towards(*angles, 1e6) for angles in ((120, 0), (0, 70), (0, -70), (80, 20))]
    angles = Rotation.from_quat(gaze.aim_head(RIG, points, turning=head)[:, -1]).as_euler(
        "ZYX", True
    )
    wanted = np.array([[80, 0], [0, -20], [0, 50], [80 / 2**0.5, -20 / 2**0.5]])
    assert angles[:, :2] == pytest.approx(wanted, abs=1e-3)
