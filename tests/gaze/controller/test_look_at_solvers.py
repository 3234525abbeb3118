import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from gazing import EYES_AT, RIG, SOLVERS, angle_deg, scene, towards, turned
from lookwalk import gaze


def chain_of(bones):
    joints = np.outer(np.linspace(1.1, 1.57, bones + 1)[1:], [0, 0, 1])
    names = tuple(map(str, range(bones)))
    return gaze.Rig(bones=names, joints=joints, spine_bones=bones // 2, eyes=RIG.eyes)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("bones", [1, 2, 5, 12])
def test_every_solver_aims_any_chain_from_the_eyes_with_a_level_head(solver, bones):
    rig = chain_of(bones)
    draws = np.random.default_rng(0).uniform([-45, -25, 0.4], [45, 25, 3], (50, 3))
    root, shift = Rotation.random(rng=1), np.array([5.0, -3, 2])
    points = np.array([towards(*draw) for draw in draws])
    pose = {"position": root.apply(rig.joints[0]) + shift, "rotation": root.as_quat()}
    rotations = gaze.aim_head(
        rig, root.apply(points) + shift, turning=gaze.Turning(solver=solver), **pose
    )
    eyes = pose["position"] + turned(rotations, np.diff([*rig.joints, EYES_AT], axis=0)).sum(axis=1)
    assert angle_deg(turned(rotations[:, -1]), root.apply(points) + shift - eyes).max() < 0.01
    assert (
        abs((root.inv() * Rotation.from_quat(rotations[:, -1])).as_euler("ZYX")[:, 2]).max() < 1e-9
    )


def test_the_weighted_solver_shares_a_turn_by_its_weights():
    rotations = gaze.aim_head(RIG, towards(40, 0, 1e6))[0]
    yaws = Rotation.from_quat(rotations).as_euler("ZYX", True)[:, 0]
    assert np.diff(yaws, prepend=0) == pytest.approx([0, 0, 6, 12, 22], abs=1e-3)


@pytest.mark.parametrize("solver", SOLVERS)
def test_no_twist_builds_up_round_a_loop(solver):
    laps = np.arange(0, 30.01, 0.05)
    rows = [(t, towards(50 * np.cos(2 * np.pi * t), 35 * np.sin(2 * np.pi * t))) for t in laps]
    looks = gaze.simulate_gaze(RIG, scene(rows, 20, 30), turning=gaze.Turning(solver=solver))
    assert looks["rotation"].sel(time=30).values == pytest.approx(
        looks["rotation"].sel(time=5).values, abs=1e-6
    )
