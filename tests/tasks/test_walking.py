from functools import cache

import numpy as np
import pandas as pd
import pytest

from lookwalk import body, place, stats, tasks
from lookwalk.tasks.people import first_rom_violation
from planned import assert_continuous

FLOOR = {"floors": {"floor": {"corners_m": [[-9, -4], [4, 4]]}}}


def stair(**sizes):
    flight = {"start_m": [0, 0], "risers": 10, "width_m": 1.0, "landing_m": 2.0}
    return place.build_scene(FLOOR | {"stairs": {"way": flight | sizes}})


@cache
def walk(name, riser_m=0.17, time_step_s=0.01, **traits):
    near = [-1.2, 0]
    start, goal = {
        "level": ([-8.5, 0], near),
        "ascent": (near, "way_top"),
        "descent": ("way_top", near),
    }[name]
    person = tasks.Person(**traits)
    plan = tasks.plan(
        stair(riser_m=riser_m),
        [{"go_to": goal}],
        start=start,
        person=person,
        time_step_s=time_step_s,
    )
    return plan, tasks.middle_cycle(plan, tasks.measure_loads(plan))


def random_scene(kind, generator):
    sizes = {"riser_m": generator.uniform(0.1, 0.22), "tread_m": generator.uniform(0.23, 0.38)}
    way = generator.choice([-1, 1])
    if kind == "turns":
        return place.build_scene(FLOOR | {"walls": {"wall": {"path_m": [[0, -1], [0, 1]]}}})
    if kind == "ramp":
        ramp = {"start_m": [0, 0], "length_m": 2.5, "rise_m": generator.uniform(0.05, 0.5)}
        return place.build_scene(FLOOR | {"ramps": {"way": ramp}})
    shapes = {
        "straight": {"risers": 5},
        "winding": {"risers": 7, "turn_deg": 90 * way, "winders": [2, 5]},
        "spiral": {"risers": 8, "turn_deg": 7 * way * generator.uniform(15, 26), "tread_m": 0.22},
    }
    return stair(**sizes | shapes[kind])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", ["turns", "ramp", "straight", "winding", "spiral"])
def test_any_person_keeps_feet_bones_joints_and_continuity_anywhere(kind, seed):
    generator = np.random.default_rng([seed, len(kind)])
    height_m = generator.uniform(1.45, 2.0)
    person = tasks.Person(
        height_m=height_m,
        speed_m_s=height_m * generator.uniform(0.3, 1.0),
        stairs="one_at_a_time" if seed == 2 else "step_over_step",
    )
    goals = generator.uniform(-3, 3, (3, 2)).tolist() if kind == "turns" else ["way_top", [-1.2, 0]]
    plan = tasks.plan(
        random_scene(kind, generator),
        [{"go_to": goal} for goal in goals],
        start=[-1.5, generator.uniform(-1, 1)],
        heading_deg=generator.uniform(-180, 180),
        person=person,
    )
    assert max(tasks.measure_footing(plan).values()) < 5
    assert first_rom_violation(body.joint_angles(plan.motion), person.capacity) is None
    position, children = plan.motion["position"], plan.skeleton.isel(segment=slice(1, None))
    bones = (
        position[:, 1:].to_numpy() - position.sel(segment=children["parent"].to_numpy()).to_numpy()
    )
    assert (
        np.abs(np.linalg.norm(bones, axis=-1) - np.linalg.norm(children["offset"], axis=-1)).max()
        < 1e-9
    )
    assert_continuous(plan)


def test_the_measure_of_footing_sees_a_slide_and_a_sinking():
    plan, _ = walk("level")
    drift = np.multiply.outer(plan.motion["time"].to_numpy(), [0.02, 0, 0])[:, None] - [0, 0, 0.01]
    moved = plan.motion.assign(position=plan.motion["position"] + drift)
    footing = tasks.measure_footing(tasks.Plan(**vars(plan) | {"motion": moved}))
    assert footing["slip_mm"] > 12
    assert footing["penetration_mm"] == pytest.approx(
        tasks.measure_footing(plan)["penetration_mm"] + 10
    )


@pytest.mark.parametrize("speed_m_s", [0.6, 1.24, 1.7])
def test_speed_is_kept_and_both_step_length_and_cadence_follow_it(speed_m_s):
    steps = walk("level", speed_m_s=speed_m_s)[0].footsteps
    length, seconds = steps[["x_m", "start_s"]].diff(2).iloc[len(steps) // 2 + 1] / 2
    assert length / seconds == pytest.approx(speed_m_s, rel=0.05)
    assert length == pytest.approx(0.39 * 1.75 * (speed_m_s / 1.2425) ** 0.42, rel=0.05)


def test_the_pelvis_rises_sways_and_turns_and_arms_swing_against_the_legs():
    plan, cycle = walk("level")
    during = plan.motion.sel(time=slice(3, 5))
    _, sway, rise = np.ptp(during["position"].sel(segment="pelvis").to_numpy(), axis=0)
    assert 0.025 < rise < 0.06
    assert 0.02 < sway < 0.07
    angles = body.joint_angles(during)
    assert 6 < np.ptp(angles["external_rotation"].sel(joint="root").to_numpy()) < 16
    swings = angles["flexion"].sel(joint=["left_shoulder", "right_hip"]).to_numpy()
    assert np.corrcoef(swings.T)[0, 1] > 0.7
    assert cycle["knee_deg"][30:45].min() < 12
    # The hip on the side that bears the load is the higher one.
    steps = plan.footsteps.iloc[len(plan.footsteps) // 2]
    hips = plan.motion["position"].sel(segment=["left_thigh", "right_thigh"], space="z")
    left, right = hips.interp(time=steps["start_s"] + 0.16)
    assert (left > right) == (steps["side"] == "left")


@pytest.mark.parametrize(("name", "leader"), [("ascent", "left"), ("descent", "right")])
def test_each_tread_gets_one_foot_or_else_both_with_the_strong_leg_working(name, leader):
    def treads(**traits):
        steps = walk(name, **traits)[0].footsteps
        return steps[(steps["z_m"] > 0.1) & (steps["z_m"] < 1.6)].groupby(steps["z_m"].round(3))[
            "side"
        ]

    assert treads().size().tolist() == [1] * 9
    slowly = {"stairs": "one_at_a_time", "strong_side": "left"}
    assert treads(**slowly).size().tolist() == [2] * 9
    assert set(treads(**slowly).first()) == {leader}
    loads = (
        tasks.measure_loads(walk(name, **slowly)[0])["extension"].sel(time=slice(4, 9)).max("time")
    )
    assert loads.sel(joint="right_knee") < 0.6 * loads.sel(joint="left_knee")


def test_loads_are_a_persons():
    level = walk("level")[1]
    assert 1.0 < level["vertical_bw"][:25].max() < 1.3
    assert 1.0 < level["vertical_bw"][35:].max() < 1.3
    assert level["vertical_bw"][20:40].min() < 0.9
    assert 0.3 < level["knee_nm_per_kg"].max() < 0.8
    assert 2.1 < level["contact_bw"].max() < 3.1
    for name in ("ascent", "descent"):
        peaks = walk(name)[1].max()
        assert 0.9 < peaks["knee_nm_per_kg"] < 1.5
        assert max(2.7, level["contact_bw"].max()) < peaks["contact_bw"] < 4.3


@pytest.mark.parametrize(
    ("name", "setting", "values"),
    [
        ("ascent", "riser_m", (0.11, 0.17, 0.22)),
        ("descent", "riser_m", (0.11, 0.17, 0.22)),
        ("level", "speed_m_s", (0.6, 1.24, 1.7)),
    ],
)
def test_loads_rise_with_the_riser_and_with_speed(name, setting, values):
    peaks = pd.DataFrame([walk(name, **{setting: value})[1].max() for value in values])
    assert (peaks[["contact_bw", "knee_nm_per_kg"]].diff()[1:] > 0).all(axis=None)


@pytest.mark.parametrize("name", ["level", "ascent", "descent"])
def test_halving_the_time_step_moves_no_peak_by_3_percent(name):
    measures = ["vertical_bw", "knee_nm_per_kg", "net_bw", "contact_bw"]
    coarse, fine = (
        cycle[measures].max() for _, cycle in (walk(name), walk(name, time_step_s=0.005))
    )
    assert fine.to_numpy() == pytest.approx(coarse.to_numpy(), rel=0.03)


@pytest.mark.parametrize("name", ["level", "ascent", "descent"])
def test_no_velocity_jumps_or_a_finer_step_would_show_twice_the_acceleration(name):
    def hardest(plan, step_s):
        return (
            np.linalg.norm(np.diff(plan.motion["position"], 2, axis=0), axis=-1).max(axis=0)
            / step_s**2
        )

    assert (
        hardest(walk(name, time_step_s=0.005)[0], 0.005) < 1.25 * hardest(walk(name)[0], 0.01)
    ).all()


def test_angles_are_those_of_the_norms(public_data):
    folder = public_data("norms")
    norms = (
        tasks.load_norms()
        .query("scenario == 'level'")
        .pivot(index="cycle_pct", columns="quantity", values="mean")
    )
    gaps = walk("level")[1] - norms
    assert stats.rmse(gaps["knee_deg"], 0) < 6
    assert gaps["hip_deg"].std() < 5
    assert gaps["ankle_deg"].std() < 4
    # Riener's table has no public address, so only some developers have it.
    for path in folder.glob("riener2002_stairs.csv"):
        knees = pd.read_csv(path).query("joint == 'knee'").groupby("task")["angle_deg"]
        for name in ("ascent", "descent"):
            theirs = np.interp(
                range(101), np.linspace(0, 100, 100), knees.get_group(f"stair{name.title()}")
            )
            assert stats.rmse(walk(name)[1]["knee_deg"], theirs) < 10


def test_events_from_the_motion_alone_are_the_planned_ones():
    plan, _ = walk("descent")
    found = body.find_contacts(plan.skeleton, plan.motion)
    times = ["start_s", "end_s"]
    assert found[times].to_numpy() == pytest.approx(plan.contacts[times].to_numpy(), abs=0.09)
    assert body.classify_activity(plan.skeleton, plan.motion, found) == "stairs_down"


@pytest.mark.filterwarnings("ignore::lookwalk.InputWarning")
@pytest.mark.parametrize(
    ("file", "static", "name"),
    [
        ("opencap/subjA/walking1.trc", "opencap/subjA/static1.trc", "level"),
        ("opencap/subjB/walking2.trc", "", "level"),
        ("gait2354/subject01_walk1.trc", "gait2354/subject01_static.trc", "level"),
        ("stairs/Gait_7.trc", "", "level"),
        ("stairs/StairUp_3.trc", "", "ascent"),
        ("stairs/StairDown_1.trc", "", "descent"),
    ],
)
def test_the_knee_moves_like_those_of_people_that_it_was_not_shaped_on(
    public_data, file, static, name
):
    folder = public_data(file.partition("/")[0]).parent
    skeleton, raw = body.fit_body(body.read_trial(folder / file, static=static and folder / static))
    motion = body.filter_motion(raw)
    contacts = body.find_contacts(skeleton, motion)
    whole = contacts[
        (contacts["start_s"] > raw["time"].item(0)) & (contacts["end_s"] < raw["time"].item(-1))
    ]
    stance = whole.iloc[len(whole) // 2]
    theirs = body.joint_angles(motion)["flexion"].sel(
        joint=stance["segment"].replace("foot", "knee")
    )
    theirs = theirs.interp(time=np.linspace(stance["start_s"], stance["end_s"], 61)).to_numpy()
    gap = walk(name)[1]["knee_deg"][:61].to_numpy() - theirs
    print(f"{file}: RMSE {stats.rmse(gap, 0):.1f}°, offset {gap.mean():+.1f}°")
    assert stats.rmse(gap, 0) < 10


def worst_contact_bw(scene, start, goal):
    plan = tasks.plan(scene, [{"go_to": goal}], start=start)
    assert max(tasks.measure_footing(plan).values()) < 5
    return tasks.measure_loads(plan)["knee_contact"].max().item() / 75 / body.GRAVITY_M_S2


@pytest.mark.parametrize("drop_m", [0.015, 0.03, 0.04, 0.06])
def test_a_sill_loads_the_knee_less_than_a_stair(drop_m):
    scene = stair(risers=1, riser_m=drop_m)
    assert worst_contact_bw(scene, [1.6, 0], [-2, 0]) < walk("descent")[1]["contact_bw"].max()


def test_loads_rise_with_the_slope_of_a_ramp():
    ramps = [{"start_m": [0, 0], "length_m": 3, "rise_m": 3 / run} for run in (20, 10, 5)]
    peaks = [
        worst_contact_bw(place.build_scene(FLOOR | {"ramps": {"way": x}}), "way_top", [-2, 0])
        for x in ramps
    ]
    assert peaks[0] < peaks[1] < peaks[2] < 4.5


@pytest.mark.parametrize("x_m", [-0.1, 0, 0.05])
def test_a_walk_may_end_at_a_riser(x_m):
    assert worst_contact_bw(stair(), [-2, 0], [x_m, 0]) < 5
