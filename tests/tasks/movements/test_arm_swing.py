import numpy as np

from lookwalk import body
from planned import walk


def test_each_arm_swings_with_the_opposite_leg():
    motion = walk("level").plan.motion.sel(time=slice(3, 5))
    flexion_deg = body.joint_angles(motion)["flexion"].sel(joint=["left_shoulder", "right_hip"])
    assert np.corrcoef(flexion_deg.to_numpy().T)[0, 1] > 0.7
