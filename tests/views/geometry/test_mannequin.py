import numpy as np

from lookwalk.views.geometry.mannequin import mannequin


def test_the_posed_mannequin_stands_on_the_floor_and_encloses_its_joints(short_walk):
    parts = mannequin(short_walk, "#FF0000").posed(frame=-1)
    vertices = np.vstack([part.vertices for part in parts])
    joints = short_walk.motion["position"].to_numpy()[-1]
    assert abs(vertices[:, 2].min()) < 0.03
    assert abs(vertices[:, 2].max() - short_walk.person.height_m) < 0.05
    assert (vertices.min(axis=0) < joints.min(axis=0)).all()
    assert (vertices.max(axis=0) > joints.max(axis=0)).all()
