import numpy as np
import pandas as pd

from head_cases import MINUTE_S, cleaned


def test_the_heading_of_travel_is_a_running_median():
    yaw_deg = 6 * MINUTE_S + 20 * np.sin(2 * MINUTE_S)
    with_heading_deg = cleaned(MINUTE_S, yaw_deg)["yaw"].values
    heading_deg = pd.Series(np.pad(with_heading_deg, 50, "edge")).rolling(101).median().dropna()
    without_heading_deg = cleaned(MINUTE_S, yaw_deg, travel_actions=["Walk"])["yaw"]
    np.testing.assert_allclose(without_heading_deg, with_heading_deg - heading_deg)
