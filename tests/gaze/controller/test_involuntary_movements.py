import numpy as np
import pytest

from gazing import RIG, scene, towards
from lookwalk import gaze


def test_blinks_and_microsaccades_come_at_their_rates_and_sizes():
    shown = scene([(0, towards(0))], 20, 60).expand_dims(agent=50)
    looks = gaze.simulate_gaze(RIG, shown).isel(time=slice(20, None))
    blinks = (np.diff((looks["lid"].values > 0.5) * 1, axis=0) > 0).sum() / 50
    jumps = np.hypot(looks["gaze_yaw"].diff("time"), looks["gaze_pitch"].diff("time")).values
    assert blinks == pytest.approx(17, rel=0.1)
    assert 1 < (jumps > 0.02).sum() / 50 / 59 < 2
    assert jumps.max() < 1
