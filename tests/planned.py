"""Checks that hold for any planned motion."""

import numpy as np


def assert_continuous(plan):
    """At 100 Hz, a jump of 2 mm or of 0.1 m/s at the pelvis would break these bounds.

    The toes may slap down at up to 15 g.
    """
    acceleration = np.linalg.norm(np.diff(plan.motion["position"], 2, axis=0), axis=-1) / 0.01**2
    assert acceleration.max() < 150
    assert acceleration[:, 0].max() < 10
    assert acceleration[[0, -1]].max() < 1
