import numpy as np
import pytest

from lookwalk import InputError, body, place, tasks
from lookwalk._core.bundled import bundled
from lookwalk._core.rotations import Y, from_axis_angle
from planned import assert_continuous

G = 9.80665
HOUSE = place.load_scene(bundled("data", "scenes", "house.yaml"))
OPEN_FLOOR = place.build_scene({"floors": {"floor": {"corners_m": [[-3, -3], [3, 3]]}}})


@pytest.fixture(scope="module")
def errand():
    return tasks.plan(**tasks.load_scenario("errand"))


def middle_of(plan, gait):
    return plan.gaits.query("gait == @gait").iloc[0][["start_s", "end_s"]].mean()


def test_a_scenario_is_smooth_and_starts_and_ends_in_the_neutral_pose(errand):
    assert_continuous(errand)
    assert max(tasks.measure_footing(errand).values()) < 5
    ends = errand.motion.isel(time=[0, -1])
    assert abs(body.joint_angles(ends).drop_sel(joint="root").to_dataarray()).max() < 1e-4
    assert not ends["finger_flexion"].any()
    assert ends["position"][-1, 0].to_numpy() == pytest.approx(
        [8, 6, 2.72 + errand.skeleton["offset"][0, 2].item()], abs=0.001
    )


def test_the_same_input_gives_the_same_frames(errand):
    assert tasks.plan(**tasks.load_scenario("errand")).motion.identical(errand.motion)


@pytest.mark.parametrize("hinge", ["left", "right"])
@pytest.mark.parametrize("side", [-1, 1], ids=["push", "pull"])
def test_a_door_on_the_way_is_opened_by_its_handle_against_its_force(hinge, side):
    door = {"at_m": [0, 0], "opens_to_deg": 0, "hinge": hinge, "force_n": 40}
    floor, wall = {"corners_m": [[-3, -2], [3, 2]]}, {"path_m": [[0, -2], [0, 2]]}
    scene = place.build_scene(
        {"floors": {"floor": floor}, "walls": {"wall": wall}, "doors": {"door": door}}
    )
    plan = tasks.plan(scene, [{"go_to": [-1.5 * side, 0]}], start=[1.5 * side, 0])
    assert_continuous(plan)
    now = {"time": middle_of(plan, "move_door"), "method": "nearest"}
    (hand,) = plan.contacts.query("segment.str.endswith('hand')")["segment"]
    force, motion = plan.forces.sel(load=hand).sel(**now), plan.motion.sel(**now)
    angle = np.radians(motion["door_angle"].item())
    assert force["point"].to_numpy() == pytest.approx(
        scene.doors["door"].handle(angle, side), abs=0.005
    )
    assert force["force"][0] == pytest.approx(-40 * np.cos(angle))
    assert motion["finger_flexion"].sel(side=hand.removesuffix("_hand")) > 60
    loads = tasks.measure_loads(plan).sel(**now)
    assert loads["ground_force"].sum("side")[0] > 15
    is_in_doorway = abs(plan.motion["position"][:, 0, 0]) < 0.1
    assert plan.motion["door_angle"][is_in_doorway.to_numpy()].min() == pytest.approx(90)


@pytest.mark.parametrize("height_m", [0.38, 0.7, 1.2, 1.9])
def test_a_hand_gets_to_a_target_while_the_feet_stay_put(height_m):
    steps = [{"operate": [1, 0.5, height_m], "hand": "left", "force_n": -20}]
    plan = tasks.plan(OPEN_FLOOR, steps, start=[0, 0])
    assert_continuous(plan)
    assert max(tasks.measure_footing(plan).values()) < 5
    now = {"time": middle_of(plan, "press"), "method": "nearest"}
    force = plan.forces.sel(load="left_hand").sel(**now)
    assert force["point"].to_numpy() == pytest.approx([1, 0.5, height_m], abs=0.002)
    assert np.linalg.norm(force["force"]) == pytest.approx(20)


def test_a_walker_carries_its_share_of_the_weight_through_the_hands():
    person = tasks.Person(aid="walker", walker_share=0.3)
    plan = tasks.plan(HOUSE, [{"go_to": "terrace_ramp_top"}], start="entrance", person=person)
    assert_continuous(plan)
    loads = tasks.measure_loads(plan).sel(time=slice(2.5, 7)) / (75 * G)
    assert loads["ground_force"].sum("side").mean("time")[2] == pytest.approx(0.7, abs=0.02)
    assert loads["compression"].sel(joint="left_elbow").mean() > 0.08
    assert {"walker", "left_hand", "right_hand"} < set(plan.contacts["segment"])
    with pytest.raises(InputError, match=r"Step 1 .*main_stair has a step of 170 mm"):
        tasks.plan(HOUSE, [{"go_to": "gallery"}], start="room", person=person)


@pytest.mark.parametrize("goal", [[1, 4], [8.3, 1.9, 0.5], [1.02, 1.5], [1.3, 1.5]])
def test_a_walk_may_end_on_a_slope_or_a_tread_or_be_very_short(goal):
    start = [7, 1.9] if len(goal) == 3 else "entrance"
    plan = tasks.plan(HOUSE, [{"go_to": goal}, {"wait": 0.5}], start=start)
    assert_continuous(plan)
    assert max(tasks.measure_footing(plan).values()) < 5


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ({"go_to": [8, 0.4, 0.9]}, "no route.*counter"),
        ({"reach": [6, 3, 2.5]}, "out of reach: it is 2.50 m above the floor"),
        ({"reach": [20, 3, 1]}, "out of reach: no place"),
        ({"open_door": "front"}, "Valid choices: hall_door"),
        ({"goto": "room"}, "Did you mean 'go_to'"),
        ({"reach": "shelf", "hands": "left"}, "Did you mean 'hand'"),
        ({"operate": "shelf", "force_n": "hard"}, "force_n is 'hard'"),
        ("room", "written like"),
    ],
)
def test_an_impossible_step_is_named_before_any_motion_is_made(monkeypatch, step, message):
    monkeypatch.setattr("lookwalk.tasks.gait.walking._solve", None)
    with pytest.raises(InputError, match=f"^Step 2.*{message}"):
        tasks.plan(HOUSE, [{"go_to": [2, 1]}, step], start="entrance")


def test_a_gait_moves_only_what_it_declares_and_two_cannot_share_a_segment(monkeypatch):
    def bow(*segments):
        turns = dict.fromkeys(["head", "spine"], from_axis_angle(Y, 0.3))
        return tasks.Gait(
            f"bow_{len(segments)}", segments, 0.5, lambda posture: posture.turned(turns)
        )

    monkeypatch.setitem(
        tasks.STEPS, "bow", lambda actor, count: [[bow("head"), bow("head", "neck")][:count]]
    )
    plan = tasks.plan(OPEN_FLOOR, [{"bow": 1}], start=[0, 0])
    assert_continuous(plan)
    assert plan.gaits["gait"].tolist() == ["transition", "bow_1", "reset"]
    flexion = body.joint_angles(plan.motion)["flexion"].max("time")
    assert flexion.sel(joint=["upper_neck", "lumbar"]).to_numpy() == pytest.approx(
        [np.degrees(0.3), 0]
    )
    with pytest.raises(InputError, match="bow_1 and bow_2 would move head at the same time"):
        tasks.plan(OPEN_FLOOR, [{"bow": 2}], start=[0, 0])


def test_a_scenario_file_may_hold_its_scene_and_its_person(tmp_path):
    (path := tmp_path / "short.yaml").write_text(
        "scene: {floors: {floor: {corners_m: [[0, 0], [4, 4]]}}}\nstart: [1, 1]\n"
        "person: {height_m: 1.5, sex: female}\nsteps:\n  - {go_to: [2, 2], facing_deg: 180}\n"
    )
    plan = tasks.plan(**tasks.load_scenario(path))
    assert plan.skeleton.height_m == 1.5
    assert plan.footsteps["heading_deg"].iloc[-1] % 360 == pytest.approx(180)
    path.write_text(path.read_text().replace("1.5", "150"))
    with pytest.raises(InputError, match=r"short.yaml: person: height_m must be"):
        tasks.load_scenario(path)


def rooms(**door):
    wall = {"path_m": [[0, -3], [0, 3]], "thickness_m": 0.075}
    doors = {"door": {"at_m": [0, 0], "opens_to_deg": 0, **door}}
    floors = {"floor": {"corners_m": [[-3, -3], [3, 3]]}}
    return place.build_scene({"floors": floors, "walls": {"wall": wall}, "doors": doors})


@pytest.mark.parametrize(
    "step", [{"operate": [0.3, 0, 1.1]}, {"reach": [0.04, 2, 1.1]}, {"go_to": [0.05, 0]}], ids=str
)
def test_nobody_gets_through_a_shut_door_or_a_wall(step):
    with pytest.raises(InputError, match=r"out of reach|door is locked"):
        tasks.plan(rooms(locked=True), [step], start=[-1.5, 0])
    assert tasks.plan(rooms(), [step], start=[-1.5, 0]).motion["door_angle"][-1] == pytest.approx(
        90
    )


def test_the_head_stays_out_of_the_wall_over_a_low_socket():
    plan = tasks.plan(rooms(), [{"operate": [-0.04, 2, 0.38]}], start=[-1.5, 2])
    assert plan.motion["position"].sel(segment="head", space="x").max() < -0.15
