import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from lookwalk import InputError, InputWarning, body
from lookwalk.body.markers.foot_levelling import foot_rotations
from lookwalk.body.markers.joint_centres import Leg
from lookwalk.body.markers.trajectories import MOVING, Trajectories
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


@pytest.mark.parametrize("belt_m_s", [0, 3])
def test_a_foot_that_holds_its_angle_in_swing_is_not_taken_to_be_flat(belt_m_s):
    time_s = np.arange(40) / 100

    def moving(place, speed_m_s):
        path = place + np.outer(time_s, [speed_m_s - belt_m_s, 0, 0])
        return np.concatenate([path, np.full((1, 3), np.nan)])

    hip, left = moving([0, 0, 0.9], 3), moving([0, 1, 0], belt_m_s)
    # The left foot swings with its toe 20° down, and the right one stands.
    lowered = Rotation.from_euler("y", 20, degrees=True).apply([0.2, 0, 0])
    heels = {"left": moving([-0.6, 0, 0.3], 6), "right": moving([0.6, 0, 0.03], 0)}
    toes = {"left": heels["left"] + lowered, "right": heels["right"] + [0.2, 0, 0]}
    legs = {side: Leg(hip, hip, hip, heels[side], toes[side], left, left, left) for side in heels}
    trial = Trajectories("run", time_s, ["heel"], hip[:, None], {"left_heel": [0]})
    with pytest.warns(InputWarning, match="left foot is never flat"):
        feet = foot_rotations(trial, legs, MOVING)
    cosine = abs(feet["left_foot"][0] @ feet["right_foot"][0])
    assert np.degrees(2 * np.arccos(cosine)) == pytest.approx(20)


def test_a_foot_that_is_only_seen_pushing_off_is_levelled_like_the_other(trc):
    points = {label: np.tile(track[0], (35, 1)) for label, track in markers().items()}
    rising = Rotation.from_euler("y", np.linspace(5, 50, 35)[:, None], degrees=True)
    ankle = (points["LANK"] + points["LMED"]) / 2
    for label in ("LHEE", "LTOE"):
        points[label] = ankle + rising.apply(points[label] - ankle)
    with pytest.warns(InputWarning, match="left foot is never flat"):
        motion = body.fit_body(body.read_trial(write_trc(trc, points)), mass_kg=MASS_KG)[1]
    ankle_deg = body.joint_angles(motion)["flexion"].sel(joint="left_ankle")
    assert ankle_deg[0] == pytest.approx(-5, abs=0.1)
