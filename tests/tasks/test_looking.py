"""A planned body with a head and eyes, and its export."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scipy.spatial.transform import Rotation

from gazing import angle_deg, turned
from gltf_files import pose, read, validate
from lookwalk import InputError, body, gaze, head, place, tasks, views
from lookwalk.head import pool_individuals

PUBLISHED = {x: head.published_profiles().actions[x] for x in ("standing", "walking", "conversing")}
HALL = {"floors": {"floor": {"corners_m": [[-1, -5], [13, 5]]}}}
UNDRAWN = tasks.Looking(attending=False)


def visit(persona):
    scenario = tasks.load_scenario("visit") | {"person": tasks.load_persona(persona)}
    return tasks.plan(**scenario, time_step_s=0.02)


def walk(content, *goals, start=(0, 0), **options):
    steps = [{"go_to": goal} for goal in goals]
    return tasks.plan(place.build_scene(content), steps, start=start, time_step_s=0.02, **options)


@pytest.fixture(scope="module")
def plan():
    return visit("adult")


@pytest.fixture(scope="module")
def cast(plan, cohort):
    people = head.fit_individuals(cohort)
    own = {
        x: pool_individuals(y for key, y in people.items() if key[1] == x)
        for x in ("standing", "walking")
    }
    return tasks.look_around(plan, PUBLISHED | own)


def rotation(plan, segment):
    return Rotation.from_quat(plan.motion["rotation"].sel(segment=segment).values)


def heading_deg(plan, segment):
    x, y, _ = rotation(plan, segment).apply([1, 0, 0]).T
    return np.degrees(np.unwrap(np.arctan2(y, x)))


def test_only_neck_and_head_move_and_they_never_jump_or_leave_their_range(plan, cast):
    below = {"segment": ["neck", "head"]}
    for name in ("position", "rotation"):
        assert cast[0].motion[name].drop_sel(below).equals(plan.motion[name].drop_sel(below))
    for each in cast:
        face = rotation(each, "head")
        spin = np.degrees((face[1:] * face[:-1].inv()).as_rotvec()) / 0.02
        assert np.linalg.norm(spin, axis=1).max() < 400
        assert np.linalg.norm(np.diff(spin, axis=0), axis=1).max() < 100
        yaw, pitch, _ = (rotation(each, "upper_chest").inv() * face).as_euler("ZYX", True).T
        assert np.hypot(yaw / 80, pitch / 60).max() < 1


def test_attention_takes_over_for_each_kind_and_hands_back(cast):
    motion = cast[0].motion
    assert set(motion["attends_kind"].values) == {"", "tread", "object", "sign", "person"}
    assert set(motion["attends"].values[cast[0].during("reach")]) == {"handle"}
    assert "" in motion["attends"].values[cast[0].during("let_door_swing")]
    assert "toilets" not in motion["attends"].values
    assert list(dict.fromkeys(motion["action"].values)) == ["standing", "walking", "conversing"]


def test_the_eyes_stay_on_a_sign_while_the_body_bobs(plan, cast):
    motion = cast[0].motion
    held = motion.isel(time=(motion["attends"] == "lifts") & ~motion["in_saccade"])
    face = np.repeat(held["rotation"].sel(segment=["head"]).values, 2, axis=1)
    eyes = held["eye_position"].values
    misses = angle_deg(
        turned(face, turned(held["eye_rotation"])), plan.scene.signs["lifts"].point - eyes
    )
    assert np.ptp(eyes[..., 2]) > 0.02
    assert np.percentile(misses, 90) < 0.5
    assert misses.max(axis=1) == pytest.approx(held["gaze_error"].values, abs=1e-6)


def test_each_action_has_its_own_profile():
    plan = tasks.plan(place.build_scene(HALL), [{"wait": 8}, {"go_to": [12, 0]}], start=[0, 0])
    (looked,) = tasks.look_around(plan, {"standing": head.Rules(rule_turn_probability=0)})
    yaw = heading_deg(looked, "head") - heading_deg(plan, "head")
    assert np.ptp(yaw[100:700]) == pytest.approx(40, abs=1)
    assert abs(yaw[1150:1500]).max() < 2


@pytest.mark.parametrize("lead_s", [0.2, 0.8])
def test_the_head_leads_into_a_turn(lead_s):
    corner = HALL | {"walls": {"wall": {"path_m": [[-1, 1], [5, 1], [5, 5]]}}}
    plan = walk(corner, [6, 4.5])
    (looked,) = tasks.look_around(plan, {}, looking=tasks.Looking(turn_lead_s=lead_s))
    face, rigid = (0.02 * np.argmax(heading_deg(x, "head") > 45) for x in (looked, plan))
    assert rigid - face == pytest.approx(lead_s, abs=0.15)


def test_the_neck_bears_the_heads_motion():
    plan = tasks.plan(place.build_scene(HALL), [{"wait": 10}], start=[0, 0])
    (looked,) = tasks.look_around(plan, {"standing": head.Rules(rule_turn_probability=0)})
    twist = tasks.measure_loads(looked)["external_rotation"].sel(joint="upper_neck")[200:800]
    inertia = plan.skeleton["inertia"].sel(segment="head", space="z").item()
    assert twist.std() == pytest.approx(
        inertia * np.radians(20) * (np.pi / 2) ** 2 / 2**0.5, rel=0.05
    )


def test_people_in_a_talk_take_turns_and_look_at_the_speaker_and_away(cast):
    speaking = np.array([x.motion["speaking"] for x in cast])
    assert (speaking.sum(axis=0).max(), speaking.any(axis=1).sum() >= 2) == (1, True)
    assert not speaking[:, ~cast[0].during("talk")].any()
    speaker = np.select(list(speaking), [x.person.name for x in cast], "")
    for each, own in zip(cast, speaking, strict=True):
        attends = each.motion["attends"].values
        assert 0.5 < (attends == speaker)[(speaker != "") & ~own].mean() < 0.95
        assert "" in attends[each.during("talk")]


def test_nobody_joins_a_talk_through_a_wall():
    people = {
        "host": {"at_m": [3, 0], "facing_deg": 180},
        "next": {"at_m": [2, 1.8], "facing_deg": 0},
    }
    content = HALL | {"people": people, "walls": {"wall": {"path_m": [[-1, 1], [9, 1]]}}}
    plan = tasks.plan(
        place.build_scene(content), [{"talk_to": "host"}], start=[0, 0], time_step_s=0.04
    )
    cast = tasks.look_around(plan, head.published_profiles().actions)
    assert [bool(x.motion["speaking"].any()) for x in cast] == [True, True, False]
    assert cast[0].motion["trunk_yaw"][-1] == pytest.approx(0, abs=1)


def test_a_ramp_has_no_treads_whatever_it_is_called():
    ramp = {"ramps": {"up": {"start_m": [1, 0], "length_m": 4, "rise_m": 0.5}}}
    plan = walk(HALL | ramp, "up_top")
    plan = replace(plan, scene=replace(plan.scene, kinds=("mesh", "mesh")))
    assert set(tasks.look_around(plan, {})[0].motion["attends"].values) == {""}


def test_someone_who_stands_by_bears_their_own_weight(cast):
    force = tasks.measure_loads(cast[1])["ground_force"].sum("side").mean("time")
    assert force[2] == pytest.approx(cast[1].person.mass_kg * body.GRAVITY_M_S2, rel=1e-3)


def test_a_sign_is_legible_where_geometry_says():
    def sign(x, y, facing_deg, letters_m=0.048):
        return {"at_m": [x, y, 1.6], "facing_deg": facing_deg, "letter_height_m": letters_m}

    signs = {"ahead": sign(13, 0, 180), "aside": sign(7, 2, 225), "back": sign(12.2, 0, 0)}
    signs |= {"small": sign(7, 2, 225, 0.01), "hidden": sign(7, -3, 120)}
    content = HALL | {"signs": signs, "walls": {"wall": {"path_m": [[0, -2], [12, -2]]}}}
    found = tasks.watch_signs(walk(content, [12, 0]), {}, looking=UNDRAWN, walks=1).isel(walk=0)
    x_m = found["position"].sel(space="x").where(found["stage"] == "legible")
    assert x_m.sel(sign="ahead").min() == pytest.approx(13 - 4.88, abs=0.2)
    # It comes into range, and leaves the view when it is 45° to the left.
    assert x_m.sel(sign="aside").min() == pytest.approx(7 - (4.88**2 - 4) ** 0.5, abs=0.2)
    assert x_m.sel(sign="aside").max() == pytest.approx(5, abs=0.35)
    assert x_m.sel(sign=["back", "small", "hidden"]).isnull().all()
    assert set(found["blocker"].sel(sign="hidden").values) == {"wall"}


def test_a_counter_hides_a_sign_from_a_wheelchair_only(plan):
    standing, seated = (
        tasks.watch_signs(x, PUBLISHED, walks=10).sel(sign="opening_hours")
        for x in (plan, visit("wheelchair"))
    )
    assert (standing["stage"] == "legible").any()
    assert set(seated["stage"].values.ravel()) <= {"too_far", "facing_away", "blocked"}
    assert "counter" in seated["blocker"].values[seated["stage"] == "blocked"]


@pytest.mark.parametrize("aid", ["", "cane", "walker", "wheelchair"])
def test_a_plain_plan_far_from_the_origin_exports_validly(tmp_path, aid):
    far = {"floors": {"floor": {"corners_m": [[5e5, 0], [5e5 + 4, 4]]}}}
    plan = walk(far, [5e5 + 3, 3], start=[5e5 + 1, 1], person=tasks.Person(aid=aid))
    views.write_glb(file := tmp_path / "walk.glb", [plan])
    assert validate(file) == []
    origin, last = read(file)[0]["asset"]["extras"]["origin_m"], plan.motion.isel(time=-1)
    nodes = pose(file, last["time"].item())
    hand = nodes["left_hand"][[0, 2, 1], 3] * [1, -1, 1] + origin
    assert hand == pytest.approx(last["position"].sel(segment="left_hand").values, abs=1e-5)
    assert not aid or np.linalg.norm(nodes[aid][:3, 3] - nodes["pelvis"][:3, 3]) < 0.8
    assert gaze.load_rig(file).has_eyes


def test_the_film_has_a_frame_for_each_tenth_of_a_second(cast, tmp_path):
    views.write_gif(tmp_path / "film.gif", cast, [(4, 4.4), (30, 30.2)])
    with Image.open(tmp_path / "film.gif") as film:
        assert (film.n_frames, film.info["duration"]) == (8, 100)
    # The visitor's orange shirt is in the middle of a still.
    red, green, blue = views.photograph(cast, [30])[0].getpixel((280, 130))
    assert red > 1.5 * green > 10 * blue


def test_bad_input_names_its_cause(plan):
    with pytest.raises(InputError, match="Did you mean 'walking'"):
        tasks.look_around(plan, {"walkin": head.Rules()})
    with pytest.raises(InputError, match="has no person 'hots'"):
        tasks.plan(plan.scene, [{"talk_to": "hots"}], start="entrance")
    with pytest.raises(InputError, match="must end in"):
        views.write_glb("unused.gltf", [plan])
    with pytest.raises(InputError, match="A shot is a start and an end"):
        views.write_gif("unused.gif", [plan], [(2, 1)])
    with pytest.raises(InputError, match="a list of plans"):
        views.write_glb("unused.glb", plan)


def test_a_lift_ride_is_not_walked_and_shows_no_signs():
    floors = {"upper": {"corners_m": [[6, -2], [12, 2]], "level_m": 3}} | HALL["floors"]
    signs = {"passed": {"at_m": [5, 0, 3], "facing_deg": 180, "letter_height_m": 0.01}}
    lifts = {"lift": {"stops": [[2, 0, 0], [8, 0, 3]]}}
    plan = walk({"floors": floors, "signs": signs, "lifts": lifts}, [10, 0, 3])
    found = tasks.watch_signs(plan, {}, walks=1)
    assert found["walked"][-1] == pytest.approx(4, abs=0.5)
    assert set(found["stage"].values.ravel()) == {"too_far"}
    assert len(views.sign_plans(plan.scene, found).axes) == 2


def test_nobody_is_seen_through_a_wall_on_coming_near():
    people = {"next": {"at_m": [6, 1.8], "facing_deg": 0}}
    plan = walk(HALL | {"people": people, "walls": {"a": {"path_m": [[-1, 1], [13, 1]]}}}, [9, 0])
    assert all(set(x.motion["attends"].values) == {""} for x in tasks.look_around(plan, {}))
