import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from gazing import RIG, towards
from lookwalk import InputError, gaze


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"targets": [[1, 2]]}, r"targets has the shape \(1, 2\)"),
        ({"targets": [[1, 2, 3], [1, 2]]}, "targets must be an array of numbers"),
        ({"dt_s": -1}, "dt_s must be at least 0"),
        ({"rotation": [0, 0, 0, 0]}, "unit quaternions"),
        ({"position": [np.nan, 0, 0]}, "position must be finite"),
        ({"priority": [1, 2]}, "priority has the shape"),
        ({"sound": -1}, "sound must be finite, and at least 0"),
        ({"sees": lambda eyes, targets: None}, "sees must return"),
    ],
)
def test_bad_input_to_a_step_names_its_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        gaze.step_gaze(gaze.start_gaze(RIG), **{"targets": towards(0), "dt_s": 0.1} | arguments)


def test_as_many_turns_as_both_agents_and_bones_are_ambiguous():
    crowd, turns = gaze.start_gaze(RIG, 5), Rotation.random(5, rng=0).as_quat()
    with pytest.raises(InputError, match="For one turn an agent"):
        gaze.step_gaze(crowd, [], dt_s=0.1, rotation=turns)
    look = gaze.step_gaze(crowd, [], dt_s=0.1, rotation=turns[:, None])
    assert look.rotation[:, -1] == pytest.approx(turns)
