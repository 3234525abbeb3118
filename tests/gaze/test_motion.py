"""Solvers, limits, smoothing and eyes, and each fault that users of look-at systems report."""

from dataclasses import replace

import numpy as np
import pytest
import xarray as xr
from scipy.integrate import solve_ivp
from scipy.spatial.transform import Rotation, Slerp

import gaze_crowd
from gazing import (
    ALL_ROUND,
    EYES_AT,
    RIG,
    STILL_EYES,
    angle_deg,
    miss_deg,
    scene,
    sight_lines,
    towards,
    turned,
)
from lookwalk import InputError, gaze
from lookwalk.gaze import limits, smoothing
from lookwalk.gaze.settings import LIMITS, SMOOTHINGS, SOLVERS


def chain_of(bones):
    joints = np.outer(np.linspace(1.1, 1.57, bones + 1)[1:], [0, 0, 1])
    names = tuple(map(str, range(bones)))
    return gaze.Rig(bones=names, joints=joints, spine_bones=bones // 2, eyes=RIG.eyes)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("bones", [1, 2, 5, 12])
def test_every_solver_aims_any_chain_from_the_eyes_with_a_level_head(solver, bones):
    rig, draws = (
        chain_of(bones),
        np.random.default_rng(0).uniform([-45, -25, 0.4], [45, 25, 3], (50, 3)),
    )
    root, shift = Rotation.random(rng=1), np.array([5.0, -3, 2])
    points = np.array([towards(*each) for each in draws])
    pose = {"position": root.apply(rig.joints[0]) + shift, "rotation": root.as_quat()}
    found = gaze.aim_head(
        rig, root.apply(points) + shift, turning=gaze.Turning(solver=solver), **pose
    )
    eyes = pose["position"] + turned(found, np.diff([*rig.joints, EYES_AT], axis=0)).sum(axis=1)
    assert angle_deg(turned(found[:, -1]), root.apply(points) + shift - eyes).max() < 0.01
    assert abs((root.inv() * Rotation.from_quat(found[:, -1])).as_euler("ZYX")[:, 2]).max() < 1e-9


def test_the_weighted_solver_shares_a_turn_by_its_weights():
    found = gaze.aim_head(RIG, towards(40, 0, 1e6))[0]
    yaws = Rotation.from_quat(found).as_euler("ZYX", True)[:, 0]
    assert np.diff(yaws, prepend=0) == pytest.approx([0, 0, 6, 12, 22], abs=1e-3)


@pytest.mark.parametrize("solver", SOLVERS)
def test_no_twist_builds_up_round_a_loop(solver):
    laps = np.arange(0, 30.01, 0.05)
    rows = [(t, towards(50 * np.cos(2 * np.pi * t), 35 * np.sin(2 * np.pi * t))) for t in laps]
    looks = gaze.simulate_gaze(RIG, scene(rows, 20, 30), turning=gaze.Turning(solver=solver))
    assert looks["rotation"].sel(time=30).values == pytest.approx(
        looks["rotation"].sel(time=5).values, abs=1e-6
    )


@pytest.mark.parametrize("kind", LIMITS)
def test_a_limit_rises_to_its_edge_and_a_soft_one_has_no_corner(kind):
    wanted = np.linspace(0, 4, 4001)
    given = np.array([limits.soften(x, float(LIMITS.index(kind))) for x in wanted])
    slope = np.diff(given) / 0.001
    assert given[:800] == pytest.approx(wanted[:800])
    assert (slope.min() >= 0, given.max() <= 1, given[-1]) == (True, True, pytest.approx(1))
    assert (abs(np.diff(slope)).max() < 0.01) == (kind != "hard")


def test_the_cone_is_an_ellipse_with_its_own_up_and_down():
    head = gaze.Turning(neck_limit="hard", neck_up_deg=20, neck_down_deg=50, torso_yaw_deg=0)
    points = [towards(*each, 1e6) for each in ((120, 0), (0, 70), (0, -70), (80, 20))]
    angles = Rotation.from_quat(gaze.aim_head(RIG, points, turning=head)[:, -1]).as_euler(
        "ZYX", True
    )
    wanted = np.array([[80, 0], [0, -20], [0, 50], [80 / 2**0.5, -20 / 2**0.5]])
    assert angles[:, :2] == pytest.approx(wanted, abs=1e-3)


@pytest.mark.parametrize("step_s", [0.001, 0.1, 3])
def test_the_spring_solves_its_equation_in_one_step_of_any_length(step_s):
    def slope(time_s, state):
        return state[1], (1 + 0.5 * time_s - state[0]) / 0.2**2 - 2 * state[1] / 0.2

    exact = solve_ivp(slope, (0, step_s), (-0.3, 2), rtol=1e-11, atol=1e-12).y[:, -1]
    assert smoothing.spring(-0.3, 2.0, 1.0, 1 + 0.5 * step_s, step_s, 0.2, 0.0) == pytest.approx(
        exact
    )


def test_slerp_is_scipys():
    ends = Rotation.from_euler("ZY", [[-40, 10], [70, -30]], True)
    found = smoothing.slerp(
        *map(tuple, ends.as_quat()), 0.3 * (ends[0].inv() * ends[1]).magnitude()
    )
    assert found == pytest.approx(Slerp([0, 1], ends)(0.3).as_quat())


def test_slerp_turns_at_its_speed_and_the_focus_is_the_targets_distance():
    head = gaze.Turning(head_smoothing="slerp", slerp_deg_s=50)
    looks = gaze.simulate_gaze(RIG, scene([(0, towards(50))], 100, 2), turning=head)
    assert looks["head_yaw"].differentiate("time")[20:50].values == pytest.approx(50, abs=0.1)
    eyes = looks["eye_position"].values[-1].mean(axis=0)
    assert looks["focus_m"][-1] == pytest.approx(np.linalg.norm(towards(50) - eyes), abs=1e-3)


def onset_s(looks, name):
    return looks["time"].values[np.argmax(abs(looks[name].values) > 0.02)]


def test_eyes_go_first_then_head_then_torso_and_the_head_leads_what_is_foreseen():
    options = {"eyes": STILL_EYES, "turning": gaze.Turning(spine_weight=0)}
    wide, narrow, foreseen = (
        gaze.simulate_gaze(RIG, scene([(0.2, towards(yaw))], 500, predictable=known), **options)
        for yaw, known in ((100, 0), (30, 0), (30, 1))
    )
    gaze_s, head_s, torso_s = (onset_s(wide, f"{x}_yaw") for x in ("gaze", "head", "torso"))
    assert (0.02 < head_s - gaze_s < 0.15, torso_s > head_s + 0.05) == (True, True)
    assert abs(narrow["torso_yaw"]).max() == 0
    assert onset_s(foreseen, "head_yaw") < foreseen["time"][foreseen["in_saccade"]][0]
    assert miss_deg(wide, towards(100))[-1] < 0.01


@pytest.mark.parametrize("size", [5, 11, 20])
def test_a_saccade_has_the_duration_and_peak_of_a_minimum_jerk_movement(size):
    shown = scene([(0.2, towards(size, 0, 0.67))], 2000, 0.4)
    looks = gaze.simulate_gaze(RIG, shown, eyes=STILL_EYES, turning=gaze.Turning(head_share=0))
    duration_s = 0.017 + 0.0026 * size
    found = gaze.measure_saccades(looks).to_numpy()
    assert found == pytest.approx(
        np.array([[size, duration_s, 1.875 * size / duration_s]]), rel=0.02
    )


def test_a_slow_target_is_pursued_and_a_fast_one_caught_by_saccades():
    for speed, is_smooth in ((25, True), (150, False)):
        rows = [(t, towards(speed / 3 * np.sin(3 * t))) for t in np.arange(0, 3, 0.01)]
        shown = scene(rows, 100, 2.9)
        looks = gaze.simulate_gaze(RIG, shown, eyes=STILL_EYES)
        assert (not looks["in_saccade"][20:].any()) == is_smooth
        assert (miss_deg(looks, shown["position"][:, 0])[20:].max() < 0.2) == is_smooth


def swaying(time_s):
    """A body that walks on, bobs and twists."""
    turn = Rotation.from_euler("ZY", np.outer(np.sin(6 * time_s), [8, 3]), True).as_quat()
    base = RIG.joints[0] + np.column_stack([0.3 * time_s, 0 * time_s, 0.03 * np.sin(12 * time_s)])
    parts = {"position": (("time", "space"), base), "rotation": (("time", "quaternion"), turn)}
    return xr.Dataset(parts, {"time": time_s}).expand_dims(segment=list(RIG.bones))


def test_the_reflex_holds_the_gaze_while_the_body_sways():
    shown = scene([(0, towards(20, 5, 3))], 100, 3)
    looks = gaze.simulate_gaze(RIG, shown, motion=swaying(shown["time"].values), eyes=STILL_EYES)
    assert np.ptp(looks["head_yaw"].values[100:]) > 2
    assert miss_deg(looks, towards(20, 5, 3))[100:].max() < 0.2


def test_blinks_and_microsaccades_come_at_their_rates_and_sizes():
    shown = scene([(0, towards(0))], 20, 60).expand_dims(agent=50)
    looks = gaze.simulate_gaze(RIG, shown).isel(time=slice(20, None))
    blinks = (np.diff((looks["lid"].values > 0.5) * 1, axis=0) > 0).sum() / 50
    jumps = np.hypot(looks["gaze_yaw"].diff("time"), looks["gaze_pitch"].diff("time")).values
    assert blinks == pytest.approx(17, rel=0.1)
    assert (1 < (jumps > 0.02).sum() / 50 / 59 < 2, jumps.max() < 1) == (True, True)


def test_with_nothing_to_look_at_the_pose_passes_unchanged():
    pose = Rotation.from_rotvec(np.random.default_rng(0).normal(0, 0.4, (5, 3))).as_quat()
    agent = gaze.start_gaze(RIG)
    for at in range(200):
        look = gaze.step_gaze(
            agent, towards(30) if at < 50 else [np.nan] * 3, dt_s=0.02, rotation=pose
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
        assert all(np.isfinite(x).all() for x in vars(look).values())
        chest, face = (root.inv().apply(turned(look.rotation[:, bone])) for bone in (2, 4))
        torso = np.arctan2(chest[:, 1], chest[:, 0])
        face = Rotation.from_rotvec(np.outer(-torso, [0, 0, 1])).apply(face)
        yaw, pitch = np.degrees([np.arctan2(face[:, 1], face[:, 0]), np.arcsin(face[:, 2])])
        assert (
            max(np.hypot(yaw / 80, pitch / 60).max(), abs(np.degrees(torso)).max() / 60) < 1 + 1e-6
        )
        x, y, z = (lines := turned(look.eye_rotation)).transpose(2, 0, 1)
        yaw, pitch = np.degrees([np.arctan2(y, x), np.arcsin(z)])
        across = yaw / np.where(yaw * [1, -1] > 0, 44.2, 44.9)
        assert np.hypot(across, pitch / np.where(pitch > 0, 27.9, 47.1)).max() < 1 + 1e-6
        # With the eyes one unit apart along y, their lines meet, in front, and not too near.
        depth = 1 / (y[:, 1] / x[:, 1] - y[:, 0] / x[:, 0])
        assert abs(np.cross(lines[:, 0], lines[:, 1])[:, 1]).max() < 1e-9
        focus = lines[:, 0] * (depth / x[:, 0])[:, None] + [0, 0.5, 0]
        assert (depth.min() > 0, np.linalg.norm(focus, axis=1).min() > 0.0699 / 0.063) == (
            True,
            True,
        )


def test_a_crowd_moves_as_a_plain_loop_over_its_agents_does():
    rig, bases, frames = gaze_crowd.scene(12, 400)
    for count in (4, 14, 400):
        look, _ = gaze_crowd.run_library(rig, bases, frames[:count])
        plain, _ = gaze_crowd.run_plain(rig, bases, frames[:count])
        assert gaze_crowd.largest_difference(look, plain) < 1e-5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"targets": [[1, 2]]}, r"targets has the shape \(1, 2\)"),
        ({"targets": [[1, 2, 3], [1, 2]]}, "targets must be an array of numbers"),
        ({"dt_s": -1}, "dt_s must be at least 0"),
        ({"rotation": [0, 0, 0, 0]}, "unit quaternions"),
        ({"position": [np.nan, 0, 0]}, "position must be finite"),
        ({"priority": [1, 2]}, "priority has the shape"),
        ({"sound": -1}, "sound must be finite, and at least 0"),
        ({"sees": lambda eyes, targets: None}, "sees must return"),
    ],
)
def test_bad_input_to_a_step_names_its_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        gaze.step_gaze(gaze.start_gaze(RIG), **{"targets": towards(0), "dt_s": 0.1} | arguments)


def test_a_bad_setting_lists_the_choices():
    with pytest.raises(InputError, match="Did you mean 'fabrik'"):
        gaze.Turning(solver="fabric")


def test_as_many_turns_as_both_agents_and_bones_are_ambiguous():
    crowd, turns = gaze.start_gaze(RIG, 5), Rotation.random(5, rng=0).as_quat()
    with pytest.raises(InputError, match="For one turn an agent"):
        gaze.step_gaze(crowd, [], dt_s=0.1, rotation=turns)
    look = gaze.step_gaze(crowd, [], dt_s=0.1, rotation=turns[:, None])
    assert look.rotation[:, -1] == pytest.approx(turns)
