import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from lookwalk import InputError, InputWarning, body
from motion_files import MASS_KG, assert_true_moments, markers_with_clusters, write_trc

pytestmark = pytest.mark.filterwarnings("error::lookwalk.InputWarning")


@pytest.fixture
def static(tmp_path):
    standing = {label: track[:3] for label, track in markers_with_clusters().items()}
    return write_trc(tmp_path / "static.trc", standing)


def shifted(bone, *, turn_deg=0, slide_m=0, taken_off=("KNM", "MED")):
    """The squats, with the left cluster moved on its bone, and without some static markers."""
    points = markers_with_clusters()
    knee, ankle = (points["LKNE"] + points["LKNM"]) / 2, (points["LANK"] + points["LMED"]) / 2
    top, bottom = (points["LFEP"], knee) if bone == "THI" else (knee, ankle)
    axis = (top - bottom) / np.linalg.norm(top - bottom, axis=1, keepdims=True)
    turn = Rotation.from_rotvec(turn_deg * axis, degrees=True)
    for label in (f"L{bone}", f"L{bone}2", f"L{bone}3"):
        points[label] = top + turn.apply(points[label] - top) - slide_m * axis
    return {label: track for label, track in points.items() if label[1:] not in taken_off}


@pytest.mark.parametrize(
    ("bone", "shift", "message"),
    [
        ("THI", {"turn_deg": 35}, "left thigh has turned by 3[3-7]°"),
        ("THI", {"turn_deg": -20}, "left thigh has turned by (19|20|21)°"),
        ("THI", {"slide_m": -0.05}, "left thigh has slid by (4[5-9]|50) mm"),
        ("TIB", {"turn_deg": 35}, "left shank has turned by 3[3-7]°"),
    ],
)
def test_a_shifted_cluster_does_not_carry_the_static_markers(
    trc, mot, static, bone, shift, message
):
    write_trc(trc, shifted(bone, **shift))
    with pytest.warns(InputWarning, match=message):
        motion = body.fit_body(body.read_trial(trc, static=static), mass_kg=MASS_KG)[1]
    assert abs(body.joint_angles(motion)["abduction"].sel(joint="left_knee")).max() < 3
    with pytest.warns(InputWarning, match=message):
        assert_true_moments(trc, mot, tolerance_nm=5, static=static)


def test_a_shifted_cluster_that_nothing_can_replace_is_refused(trc, mot, static):
    joints = ("KNE", "KNM", "ANK", "MED")
    assert_true_moments(write_trc(trc, shifted("TIB", taken_off=joints)), mot, static=static)
    write_trc(trc, shifted("TIB", turn_deg=35, taken_off=joints))
    with pytest.raises(InputError, match=r"left shank has turned by 3[3-7]°.*where the ankle is"):
        body.fit_body(body.read_trial(trc, static=static), mass_kg=MASS_KG)


def test_a_leg_that_turns_out_as_a_whole_is_no_shift(trc, static):
    points = shifted("THI")
    turn = Rotation.from_euler("z", 30, degrees=True)
    for site in ("THI", "THI2", "THI3", "KNE", "TIB", "TIB2", "TIB3", "ANK", "HEE", "TOE"):
        points["L" + site] = points["LFEP"] + turn.apply(points["L" + site] - points["LFEP"])
    trial = body.read_trial(write_trc(trc, points), static=static)
    angles = body.joint_angles(body.fit_body(trial, mass_kg=MASS_KG)[1])
    assert angles["external_rotation"].sel(joint="left_hip")[0] == pytest.approx(30, abs=1)


@pytest.mark.parametrize(
    ("cluster", "sites", "offset_m", "bone"),
    [
        ("Pelvis", ("LASI", "RASI", "LPSI", "RPSI"), [-0.15, 0, 0], "pelvis"),
        ("LFoot", ("LHEE", "LTOE"), [0.04, 0, 0], "left foot"),
    ],
)
def test_a_cluster_that_has_tipped_on_the_pelvis_or_a_foot_is_refused(
    tmp_path, trc, cluster, sites, offset_m, bone
):
    standing = {label: track[0] for label, track in markers_with_clusters().items()}
    del standing["LFEP"], standing["RFEP"]
    middle = np.mean([standing[site] for site in sites], axis=0) + offset_m
    corners = np.array([[0, 0.04, 0], [0, -0.04, 0], [0, 0, 0.04]])

    def write(path, tip_deg, taken_off):
        places = middle + Rotation.from_euler("y", tip_deg, degrees=True).apply(corners)
        pose = standing | {f"{cluster}{number}": place for number, place in enumerate(places, 1)}
        worn = {label: np.tile(pose[label], (60, 1)) for label in pose if label not in taken_off}
        return write_trc(path, worn)

    static = write(tmp_path / "static.trc", 0, ())
    body.fit_body(body.read_trial(write(trc, 4, sites), static=static), mass_kg=MASS_KG)
    with pytest.raises(InputError, match=f"cluster on the {bone} has shifted"):
        body.fit_body(body.read_trial(write(trc, 18, sites), static=static), mass_kg=MASS_KG)
