import numpy as np
import pytest

from gazing import RIG, towards
from lookwalk import InputError, gaze


def test_the_explanation_gives_the_terms_and_each_exclusion():
    points = [towards(170), towards(10), [np.nan] * 3, towards(60, 0, 1e6)]
    agent = gaze.start_gaze(RIG)
    cues = {"priority": [9, 9, 9, 0.25], "sees": lambda *_: [1, 0, 1, 1]}
    chosen = gaze.step_gaze(agent, points, dt_s=0, **cues).target[0]
    table = gaze.explain_choice(agent)
    assert (chosen, table["utility"][3]) == (3, pytest.approx(0.75 + 2 * 0.25, abs=1e-5))
    causes = ["outside the field of view", "no line of sight", "absent"]
    assert list(table["outcome"][:3]) == [f"excluded: {cause}" for cause in causes]
    with pytest.raises(InputError, match="call step_gaze first"):
        gaze.explain_choice(gaze.start_gaze(RIG))
