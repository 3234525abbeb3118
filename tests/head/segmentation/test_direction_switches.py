import numpy as np

from head_cases import MINUTE_S
from lookwalk import head
from support import cohort_of


def test_one_long_turn_is_one_switch():
    yaw_deg = np.interp(MINUTE_S, [0, 5, 10, 20, 21, 30, 31], [0, 0, 100, 100, 90, 90, 70])
    switches = head.find_switches(cohort_of(yaw_deg, MINUTE_S * 10))
    assert switches["switch_sample"].values.tolist() == [58, 303, 616]
    np.testing.assert_allclose(switches["mean_interval"], [24.5, np.nan])
