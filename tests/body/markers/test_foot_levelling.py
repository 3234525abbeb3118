import pytest

from lookwalk import InputError, InputWarning, body
from motion_files import MASS_KG, markers, write_trc

pytestmark = pytest.mark.filterwarnings("error::lookwalk.InputWarning")


def on_tiptoe(*sides):
    """The squats, with feet that point down by 45° more."""
    points = markers()
    half = 0.5**0.5
    pitch = [[half, 0, -half], [0, 1, 0], [half, 0, half]]
    for side in sides:
        ankle = (points[side + "ANK"] + points[side + "MED"]) / 2
        for label in (side + "HEE", side + "TOE"):
            points[label] = ankle + (points[label] - ankle) @ pitch
    return points


def test_a_foot_that_is_never_flat_is_levelled_like_the_other(trc):
    with pytest.warns(InputWarning, match="left foot is never flat"):
        motion = body.fit_body(body.read_trial(write_trc(trc, on_tiptoe("L"))), mass_kg=MASS_KG)[1]
    standing = body.joint_angles(motion)["flexion"].isel(time=0)
    assert standing.sel(joint=["left_ankle", "right_ankle"]).values == pytest.approx(
        [-45, 0], abs=0.1
    )


def test_two_feet_that_are_never_flat_need_a_static_trial(trc):
    with pytest.raises(InputError, match=r"neither foot is ever flat.*Give a static trial"):
        body.fit_body(body.read_trial(write_trc(trc, on_tiptoe("L", "R"))), mass_kg=MASS_KG)
