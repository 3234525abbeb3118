import textwrap

import numpy as np
import pytest

from lookwalk import InputError, body
from motion_files import (
    SQUATS,
    Z_UP,
    assert_true_moments,
    markers,
    markers_with_clusters,
    moments,
    write_trc,
)

pytestmark = pytest.mark.filterwarnings("error::lookwalk.InputWarning")


def test_a_static_trial_supplies_knees_and_ankles(trc, mot, tmp_path):
    points = markers_with_clusters()
    static = write_trc(
        tmp_path / "static.trc",
        {label: track[:3] + 1 for label, track in points.items()},
        axes=Z_UP,
    )
    write_trc(
        trc,
        {
            label: track
            for label, track in points.items()
            if label[1:] not in ("KNE", "KNM", "ANK", "MED")
        },
    )
    assert_true_moments(trc, mot, static=static)
    with pytest.raises(InputError, match=r"left knee, left ankle.*give a static trial"):
        body.read_trial(trc)
    write_trc(static, {label: 1.3 * track[:3] for label, track in points.items()})
    with pytest.raises(InputError, match="another person"):
        body.fit_body(body.read_trial(trc, static=static))


def test_the_marker_set_that_a_failure_offers_works_once_completed(trc, mot, tmp_path):
    renamed = {"LKNE": "a: 1", "RKNE": "b, 2", "LKNM": "c", "RKNM": "d"}
    write_trc(trc, {renamed.get(label, label): track for label, track in markers().items()})
    with pytest.raises(
        InputError, match=r"the left knee, right knee\. The file has.*b, 2"
    ) as error:
        body.read_trial(trc)
    assert "static" not in str(error.value)
    draft = str(error.value)[str(error.value).index("{format_version") :]
    own_set = tmp_path / "ours.yaml"
    own_set.write_text(draft)
    with pytest.raises(InputError, match="left knee_lateral takes a label"):
        body.read_trial(trc, marker_set=own_set)
    completed = draft.replace("?", "a: 1", 1).replace("?", "b, 2", 1)
    own_set.write_text(textwrap.indent(completed, "    "))
    trial = body.read_trial(trc, forces=mot, marker_set=own_set)
    assert trial["member"].sel(landmark="right_knee_lateral", marker="b, 2")
    assert abs(moments(trial) - SQUATS["reference"]).max() < 2


def test_a_shipped_set_can_be_named(trc, tmp_path):
    for name in ("plug_in_gait", tmp_path / "plug_in_gait"):
        assert body.read_trial(write_trc(trc), marker_set=name).marker_set == "plug_in_gait"
    with pytest.raises(InputError, match=r"set opencap, there is no left asis \(L.ASIS or L_HJC\)"):
        body.read_trial(trc, marker_set="opencap")


def test_clusters_carry_every_landmark_of_a_static_trial(trc, mot, tmp_path):
    points = {
        label.replace("FEP", "HJC"): track for label, track in markers_with_clusters().items()
    }
    bones = {"Pelvis": ("LASI", "RASI", "LPSI")}
    bones |= {f"{side}Foot": (f"{side}HEE", f"{side}TOE", f"{side}ANK") for side in "LR"}
    for bone, labels in bones.items():
        corners = np.array([points[label] for label in labels])
        for number, weights in enumerate(np.eye(3) * 0.85 + 0.05, 1):
            points[f"{bone}{number}"] = np.tensordot(weights, corners, 1)
    standing = {label: track[:3] for label, track in points.items()}
    static = write_trc(tmp_path / "static.trc", standing, axes=Z_UP, unit="m", scale=1)
    anatomical = ("ASI", "PSI", "KNE", "KNM", "ANK", "MED", "HEE", "TOE")
    worn = {label: track for label, track in points.items() if label[1:] not in anatomical}
    assert_true_moments(write_trc(trc, worn), mot, static=static)
    del worn["LFoot1"]
    with pytest.raises(
        InputError, match=r'(?s)Only the static trial has the left heel.*foot_cluster: "\?"'
    ):
        body.read_trial(write_trc(trc, worn), static=static)
