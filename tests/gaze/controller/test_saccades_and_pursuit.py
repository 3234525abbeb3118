import numpy as np
import pytest

from gazing import RIG, STILL_EYES, miss_deg, scene, towards
from lookwalk import gaze


@pytest.mark.parametrize("size", [5, 11, 20])
def test_a_saccade_has_the_duration_and_peak_of_a_minimum_jerk_movement(size):
    shown = scene([(0.2, towards(size, 0, 0.67))], 2000, 0.4)
    looks = gaze.simulate_gaze(RIG, shown, eyes=STILL_EYES, turning=gaze.Turning(head_share=0))
    duration_s = 0.017 + 0.0026 * size
    saccades = gaze.measure_saccades(looks).to_numpy()
    assert saccades == pytest.approx(
        np.array([[size, duration_s, 1.875 * size / duration_s]]), rel=0.02
    )


def test_a_slow_target_is_pursued_smoothly_and_a_fast_one_needs_catch_up_saccades():
    for speed, is_smooth in ((25, True), (150, False)):
        rows = [(t, towards(speed / 3 * np.sin(3 * t))) for t in np.arange(0, 3, 0.01)]
        shown = scene(rows, 100, 2.9)
        looks = gaze.simulate_gaze(RIG, shown, eyes=STILL_EYES)
        assert (not looks["in_saccade"][20:].any()) == is_smooth
        assert (miss_deg(looks, shown["position"][:, 0])[20:].max() < 0.2) == is_smooth
