from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from gazing import (
    ALL_ROUND,
    LIMITS,
    RIG,
    SMOOTHINGS,
    SOLVERS,
    STILL_EYES,
    angle_deg,
    miss_deg,
    scene,
    sight_lines,
    swaying,
    towards,
    turned,
)
from lookwalk import gaze


def test_the_vestibulo_ocular_reflex_holds_the_gaze_while_the_body_sways():
    shown = scene([(0, towards(20, 5, 3))], 100, 3)
    looks = gaze.simulate_gaze(RIG, shown, motion=swaying(shown["time"].values), eyes=STILL_EYES)
    assert np.ptp(looks["head_yaw"].values[100:]) > 2
    assert miss_deg(looks, towards(20, 5, 3))[100:].max() < 0.2


def test_with_nothing_to_look_at_the_pose_passes_unchanged():
    pose = Rotation.from_rotvec(np.random.default_rng(0).normal(0, 0.4, (5, 3))).as_quat()
    agent = gaze.start_gaze(RIG)
    for frame in range(200):
        look = gaze.step_gaze(
            agent, towards(30) if frame < 50 else [np.nan] * 3, dt_s=0.02, rotation=pose
        )
    assert look.rotation[0] == pytest.approx(pose, abs=1e-8)


@pytest.mark.parametrize("head_smoothing", SMOOTHINGS)
def test_the_motion_is_the_same_at_30_60_and_144_hz(head_smoothing):
    rows = [(0, towards(30)), (0, towards(-80, 10)), (2, towards(0, -30, 0.8)), (3, towards(100))]
    rows += [(t, towards(-10 + 25 * np.sin(t), 5, 3)) for t in np.arange(0, 20, 0.5)]
    names, runs = [*"abcd", *"e" * 40], []
    for rate in (30, 60, 144):
        shown = scene(rows, rate, 20, name=names).expand_dims(agent=5)
        options = {"motion": swaying(shown["time"].values / 4).assign_coords(time=shown["time"])}
        looks = gaze.simulate_gaze(
            RIG, shown, turning=gaze.Turning(head_smoothing=head_smoothing), **options
        )
        runs.append(looks.isel(time=slice(None, None, rate // 6)))
    assert len(np.unique(runs[0]["chosen"])) > 2
    for run in runs[:2]:
        assert (run["chosen"].values == runs[2]["chosen"].values).all()
        assert run["lid"].values == pytest.approx(runs[2]["lid"].values, abs=1e-6)
        bones = angle_deg(turned(run["rotation"]), turned(runs[2]["rotation"]))
        lines = angle_deg(*(sight_lines(x["rotation"], x["eye_rotation"]) for x in (run, runs[2])))
        assert max(bones.max(), lines[~run["in_saccade"].values].max()) < 1


def random_cases(seed, count):
    """Targets from the very eye to a kilometre away, in any direction from any pose."""
    draws = np.random.default_rng(seed)
    scale = 10 ** draws.uniform(-2, 2)
    rig = replace(RIG, joints=RIG.joints * scale, eyes=RIG.eyes * scale)
    root = Rotation.random(count, rng=draws)
    points = Rotation.random(count, rng=draws).apply([1, 0, 0]) * 10 ** draws.uniform(
        -3, 3, (count, 1)
    )
    points = root.apply(rig.eyes[0] - rig.joints[0]) + scale * points * (
        draws.random((count, 1)) > 0.05
    )
    return rig, root, points[:, None], draws


def check_neck_and_torso_ranges(look, root):
    chest, face = (root.inv().apply(turned(look.rotation[:, bone])) for bone in (2, 4))
    torso_yaw = np.arctan2(chest[:, 1], chest[:, 0])
    face = Rotation.from_rotvec(np.outer(-torso_yaw, [0, 0, 1])).apply(face)
    yaw, pitch = np.degrees([np.arctan2(face[:, 1], face[:, 0]), np.arcsin(face[:, 2])])
    assert np.hypot(yaw / 80, pitch / 60).max() < 1 + 1e-6
    assert abs(np.degrees(torso_yaw)).max() / 60 < 1 + 1e-6


def check_oculomotor_range(look):
    forward, left, up = turned(look.eye_rotation).transpose(2, 0, 1)
    yaw, pitch = np.degrees([np.arctan2(left, forward), np.arcsin(up)])
    horizontal = yaw / np.where(yaw * [1, -1] > 0, 44.2, 44.9)
    assert np.hypot(horizontal, pitch / np.where(pitch > 0, 27.9, 47.1)).max() < 1 + 1e-6


def check_vergence(look):
    """With the eyes one unit apart along Y, their lines meet, in front, and not too near."""
    lines = turned(look.eye_rotation)
    forward, left, _ = lines.transpose(2, 0, 1)
    depth = 1 / (left[:, 1] / forward[:, 1] - left[:, 0] / forward[:, 0])
    focus = lines[:, 0] * (depth / forward[:, 0])[:, None] + [0, 0.5, 0]
    assert abs(np.cross(lines[:, 0], lines[:, 1])[:, 1]).max() < 1e-9
    assert depth.min() > 0
    assert np.linalg.norm(focus, axis=1).min() > 0.0699 / 0.063


@pytest.mark.parametrize("seed", range(10))
def test_in_100_000_random_cases_no_limit_is_passed_and_no_eyes_cross(seed):
    rig, root, points, draws = random_cases(seed, 10_000)
    limit = LIMITS[seed // 3 % 3]
    head = gaze.Turning(
        solver=SOLVERS[seed % 3],
        head_smoothing=SMOOTHINGS[seed % 2],
        neck_limit=limit,
        spine_weight=0,
    )
    agents = gaze.start_gaze(
        rig,
        len(root),
        attention=ALL_ROUND,
        turning=head,
        eyes=gaze.Eyes(eye_limit=limit),
        seed=seed,
    )
    for step_s in (0, *draws.uniform(0, 0.12, 4), 1, *draws.uniform(0, 0.12, 3)):
        look = gaze.step_gaze(
            agents, points, dt_s=step_s, position=[0, 0, 0], rotation=root.as_quat()[:, None]
        )
        if step_s == 1:
            points = look.eye_position[:, 1:] + draws.permutation(points) * draws.integers(
                2, size=(len(root), 1, 1)
            )
        assert all(np.isfinite(array).all() for array in vars(look).values())
        check_neck_and_torso_ranges(look, root)
        check_oculomotor_range(look)
        check_vergence(look)
