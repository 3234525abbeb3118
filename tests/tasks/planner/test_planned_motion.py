"""A plan holds all that an export needs."""

import numpy as np
import pytest

from assessed import plan_walk
from gltf_files import pose, read, validate
from lookwalk import gaze, tasks, views


@pytest.mark.parametrize(
    "aid",
    [
        pytest.param("", marks=pytest.mark.full),
        "cane",
        pytest.param("walker", marks=pytest.mark.full),
        "wheelchair",
    ],
)
def test_a_plain_plan_far_from_the_origin_exports_validly(tmp_path, aid):
    far = {"floors": {"floor": {"corners_m": [[5e5, 0], [5e5 + 4, 4]]}}}
    plan = plan_walk(far, [5e5 + 3, 3], start=[5e5 + 1, 1], person=tasks.Person(aid=aid))
    views.write_glb(file := tmp_path / "walk.glb", [plan])
    assert validate(file) == []
    origin, last = read(file)[0]["asset"]["extras"]["origin_m"], plan.motion.isel(time=-1)
    nodes = pose(file, last["time"].item())
    hand = nodes["left_hand"][[0, 2, 1], 3] * [1, -1, 1] + origin
    assert hand == pytest.approx(last["position"].sel(segment="left_hand").values, abs=1e-5)
    assert not aid or np.linalg.norm(nodes[aid][:3, 3] - nodes["pelvis"][:3, 3]) < 0.8
    assert gaze.load_rig(file).has_eyes
