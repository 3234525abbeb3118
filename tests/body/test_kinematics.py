import pytest
from hypothesis import given
from hypothesis import strategies as st

from lookwalk import body
from lookwalk.body.anatomy import JOINTS

ADULT = body.build_skeleton(mass_kg=70, height_m=1.75)


@pytest.mark.parametrize(
    ("joint", "angle", "segment", "axis", "sign"),
    [
        ("left_hip", "flexion", "left_shank", "x", 1),
        ("right_knee", "flexion", "right_foot", "x", -1),
        ("left_ankle", "flexion", "left_toes", "z", 1),
        ("right_hip", "abduction", "right_foot", "y", -1),
        ("right_hip", "external_rotation", "right_toes", "y", -1),
        ("lumbar", "flexion", "head", "x", 1),
    ],
)
def test_angles_move_segments_the_way_their_names_say(joint, angle, segment, axis, sign):
    moved = body.pose(ADULT, [0, 1], angles_deg={joint: {angle: [0, 30]}})["position"]
    assert sign * moved.sel(segment=segment, space=axis).diff("time").item() > 0.03


@given(st.sampled_from(JOINTS), st.floats(-170, 170), st.floats(-85, 85), st.floats(-170, 170))
def test_joint_angles_undo_pose(joint, flexion, abduction, rotation):
    angles = {"flexion": flexion, "abduction": abduction, "external_rotation": rotation}
    angles_back = body.joint_angles(body.pose(ADULT, [0], angles_deg={joint: angles})).sel(
        joint=joint
    )
    assert {name: angles_back[name].item() for name in angles} == pytest.approx(angles, abs=1e-8)
