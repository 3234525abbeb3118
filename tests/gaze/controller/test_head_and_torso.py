import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from gazing import ALL_ROUND, EYES_AT, RIG, SMOOTHINGS, STILL_EYES, miss_deg, scene, towards
from lookwalk import gaze


def test_slerp_turns_at_its_speed_and_the_focus_is_the_targets_distance():
    head = gaze.Turning(head_smoothing="slerp", slerp_deg_s=50)
    looks = gaze.simulate_gaze(RIG, scene([(0, towards(50))], 100, 2), turning=head)
    assert looks["head_yaw"].differentiate("time")[20:50].values == pytest.approx(50, abs=0.1)
    eyes = looks["eye_position"].values[-1].mean(axis=0)
    assert looks["focus_m"][-1] == pytest.approx(np.linalg.norm(towards(50) - eyes), abs=1e-3)


def onset_s(looks, name):
    return looks["time"].values[abs(looks[name].values) > 0.02][0]


def test_eyes_go_first_then_head_then_torso_and_the_head_leads_what_is_predictable():
    options = {"eyes": STILL_EYES, "turning": gaze.Turning(spine_weight=0)}
    wide, narrow, predicted = (
        gaze.simulate_gaze(
            RIG, scene([(0.2, towards(yaw))], 500, predictable=predictable), **options
        )
        for yaw, predictable in ((100, 0), (30, 0), (30, 1))
    )
    gaze_s, head_s, torso_s = (onset_s(wide, f"{part}_yaw") for part in ("gaze", "head", "torso"))
    assert 0.02 < head_s - gaze_s < 0.15
    assert torso_s > head_s + 0.05
    assert abs(narrow["torso_yaw"]).max() == 0
    assert onset_s(predicted, "head_yaw") < predicted["time"][predicted["in_saccade"]][0]
    assert miss_deg(wide, towards(100))[-1] < 0.01


@pytest.mark.parametrize("head_smoothing", SMOOTHINGS)
@pytest.mark.parametrize("path", ["behind", "overhead", "through"])
def test_there_is_no_flip_when_a_target_passes(path, head_smoothing):
    place = {
        "behind": lambda t: towards(180 * min(t / 2, 1) + 20 * np.sin(3 * max(t - 2, 0))),
        "overhead": lambda t: towards(1, 25 * t),
        "through": lambda t: EYES_AT + np.array([1 - t / 3, 0, 0]),
    }[path]
    shown = scene([(t, place(t)) for t in np.arange(0, 6, 0.02)], 100, 6)
    head = gaze.Turning(head_smoothing=head_smoothing)
    looks = gaze.simulate_gaze(RIG, shown, attention=ALL_ROUND, turning=head)
    heads = Rotation.from_quat(looks["rotation"].values[:, -1])
    assert np.degrees((heads[:-1].inv() * heads[1:]).magnitude()).max() < 6
    assert path != "behind" or looks["head_yaw"][200:].min() > 90
