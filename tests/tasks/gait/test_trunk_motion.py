import numpy as np

from lookwalk import body
from planned import walk


def steady_walking():
    return walk("level").plan.motion.sel(time=slice(3, 5))


def test_the_pelvis_rises_sways_and_turns():
    motion = steady_walking()
    _, sway_m, rise_m = np.ptp(motion["position"].sel(segment="pelvis").to_numpy(), axis=0)
    assert 0.025 < rise_m < 0.06
    assert 0.02 < sway_m < 0.07
    rotation_deg = body.joint_angles(motion)["external_rotation"].sel(joint="root")
    assert 6 < np.ptp(rotation_deg.to_numpy()) < 16


def test_the_hip_that_takes_the_load_is_the_higher_one():
    plan = walk("level").plan
    step = plan.footsteps.iloc[len(plan.footsteps) // 2]
    hips_m = plan.motion["position"].sel(segment=["left_thigh", "right_thigh"], space="z")
    left_m, right_m = hips_m.interp(time=step["start_s"] + 0.16)
    assert (left_m > right_m) == (step["side"] == "left")
