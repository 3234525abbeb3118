import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from lookwalk import place, tasks
from lookwalk._core.bundled import bundled
from lookwalk.body import GRAVITY_M_S2
from lookwalk.errors import InputError
from lookwalk.tasks.aids import wheelchair as wheeling
from lookwalk.tasks.assessment import find_peaks, judge, rigs
from lookwalk.tasks.people import PERSONAS

PEOPLE = dict(zip(PERSONAS, tasks.load_personas(PERSONAS), strict=True))
FRAIL, WHEELCHAIR = PEOPLE["frail_older_adult"], PEOPLE["wheelchair"]


def go(scene, person, start="near", goal="far"):
    return tasks.assess(scene, [{"go_to": goal}], start=start, person=person)


def both_ways(scene, person):
    return max(
        go(scene, person), go(scene, person, "far", "near"), key=lambda x: (x.rank, x.demand_ratio)
    )


def able(person, **capacities):
    return replace(person, capacity=replace(person.capacity, **capacities))


@pytest.fixture(scope="module")
def clinic():
    return place.load_scene("clinic")


def rule(ratios):
    """The verdict on one load, sampled ten times a second."""
    time_s, column = (
        np.arange(len(ratios)) / 10,
        (("time", "load"), np.array(ratios, float)[:, None]),
    )
    labels = {
        "load": ["left knee torque"],
        "joint": ("load", ["left_knee"]),
        "unit": ("load", ["N·m"]),
    }
    places = dict.fromkeys(("x_m", "y_m", "z_m"), ("time", time_s))
    elements = {"time": time_s, "element": ("time", np.where(time_s < 50, "floor", "stair"))}
    demand = xr.Dataset(
        {"ratio": column, "value": column, "capacity": 1 + 0 * xr.Variable(*column)},
        labels | places | elements,
    )
    return judge(find_peaks(demand, tasks.Criteria()), 100, tasks.Criteria())


@pytest.mark.parametrize(
    ("frames", "ratio", "verdict"),
    [
        (slice(600, 601), 1.01, "failed"),
        (slice(600, 601), 1.0, "feasible"),
        (slice(600, 705), 0.81, "fatigue"),
        (slice(600, 695), 0.99, "feasible"),
        (slice(600, 1000), 0.79, "feasible"),
        (slice(600, 720, 12), 0.9, "fatigue"),
        (slice(600, 1000, 40), 0.9, "feasible"),
    ],
)
def test_the_papers_rule(frames, ratio, verdict):
    ratios = np.full(1000, 0.5)
    ratios[frames] = ratio
    found = rule(ratios)
    assert (found["verdict"], found["element"], found["joint"]) == (verdict, "stair", "left_knee")
    assert (found["time_s"], found["demand_ratio"]) == pytest.approx((60, ratio))


@pytest.mark.parametrize(
    ("riser_m", "tread_m"), [(0.18, 0.28), (0.17, 0.3), (0.15, 0.36), (0.1, 0.28)]
)
def test_a_healthy_older_adult_passes_a_compliant_stair(riser_m, tread_m):
    assert both_ways(rigs.stair_rig(riser_m, tread_m), PEOPLE["older_adult"]).verdict == "feasible"


@pytest.mark.parametrize("name", PERSONAS)
def test_everyone_manages_a_level_floor_and_a_compliant_door(name):
    assert go(rigs.door_rig(width_m=0.815, force_n=22), PEOPLE[name]).verdict == "feasible"


def test_torque_and_force_are_both_judged():
    stair, adult = rigs.stair_rig(0.19, 0.29), PEOPLE["adult"]
    weak, sore = (
        go(stair, able(adult, knee_nm_per_kg=1.25)),
        go(stair, able(adult, knee_contact_bw=3)),
    )
    assert (weak.verdict, weak.element, weak.load[-16:]) == ("failed", "rig", "extension torque")
    assert (sore.verdict, sore.load[-13:]) == ("failed", "contact force")
    loads = tasks.measure_loads(sore.plan)["knee_contact"] / (75 * GRAVITY_M_S2)
    assert sore.margin == pytest.approx(1 - float(loads.max()) / 3)
    assert sore.time_s == float(loads.max("side").idxmax())


def test_a_stiff_knee_or_a_high_handle_fails():
    stiff = go(rigs.stair_rig(0.17, 0.29), able(PEOPLE["adult"], knee_range_deg=(0, 80)))
    assert stiff.verdict == "failed" and "beyond its limit of 80°" in stiff.reason
    high = go(rigs.door_rig(handle_m=1.3), WHEELCHAIR)
    assert high.verdict == "failed" and "reach is 1.30 m, beyond its limit of 1.22 m" in high.reason


def test_a_cane_takes_its_share_off_the_weak_leg():
    person, peaks = PEOPLE["cane"], []
    for share in (0.0, 0.25):
        plan = go(rigs.level_rig(), replace(person, cane_share=share)).plan
        force = tasks.measure_loads(plan)["ground_force"].isel(space=2) / (72 * GRAVITY_M_S2)
        peaks.append(force.where(force > 0.6).median("time").sel(side="left"))
    assert float(peaks[0] - peaks[1]) == pytest.approx(0.25, abs=0.06)


@pytest.mark.parametrize("slope", [0.03, 0.08])
def test_the_rims_supply_what_the_slope_takes(slope):
    plan = go(rigs.ramp_rig(slope, 1.0), WHEELCHAIR).plan
    x = plan.motion["position"].sel(segment="pelvis").isel(space=0)
    begin = float(x["time"][x > 2][0])
    forces = np.linalg.norm(plan.forces["force"].sel(time=slice(begin, begin + 2.99)), axis=-1)
    angle = np.arctan(slope)
    drag = (75 + 14) * GRAVITY_M_S2 * (np.sin(angle) + 0.012 * np.cos(angle))
    assert forces.sum(axis=1).mean() * wheeling.RIM_M / wheeling.WHEEL_RADIUS_M == pytest.approx(
        drag, rel=0.03
    )
    axle = plan.motion["position"].sel(segment="pelvis") - [0, 0, 0.2]
    spokes = (plan.forces["point"] - axle).sel(time=slice(begin, begin + 3)).to_numpy()[..., ::2]
    assert np.linalg.norm(spokes, axis=-1) == pytest.approx(wheeling.RIM_M, abs=0.025)


@pytest.mark.parametrize(("width_m", "verdict"), [(0.8, "failed"), (0.915, "feasible")])
def test_a_wheelchair_needs_room_for_a_corner(width_m, verdict):
    inner = width_m + 0.05
    walls = {
        "outer": {"path_m": [[-0.05, 4], [-0.05, -0.05], [4, -0.05]]},
        "inner": {"path_m": [[inner, 4], [inner, inner], [4, inner]]},
    }
    scene = place.build_scene(
        {"floors": {"floor": {"corners_m": [[0, 0], [4, 4]]}}, "walls": walls}
    )
    assert go(scene, WHEELCHAIR, [width_m / 2, 3], [3, width_m / 2]).verdict == verdict


def test_each_persona_has_its_own_route(clinic):
    def elements(person):
        return set(
            tasks.measure_demand(go(clinic, person, "entrance", [4.5, -1]).plan)[
                "element"
            ].to_numpy()
        )

    assert "front_steps" in elements(PEOPLE["adult"])
    assert "entrance_ramp" in elements(WHEELCHAIR)
    # The steps are tried first, and are too much.
    assert "entrance_ramp" in elements(able(FRAIL, knee_nm_per_kg=1.1))


def test_a_stair_without_a_handrail_is_closed_to_whoever_needs_one(tmp_path):
    stair = {"start_m": [0, 0], "risers": 4, "riser_m": 0.1}
    scene = place.build_scene({"floors": rigs.FLOOR, "stairs": {"a": stair}})
    verdict = go(scene, FRAIL, "a_bottom", "a_top")
    assert (verdict.verdict, verdict.element) == (
        "unreachable",
        "a",
    ) and "no handrail" in verdict.reason
    (tmp_path / "a.yaml").write_text("handrails: [a]")
    assert go(place.add_to_scene(scene, tmp_path / "a.yaml"), FRAIL, "a_bottom", "a_top").rank < 2


def test_a_lift_is_ridden_by_whoever_cannot_take_the_stair(clinic):
    scene = place.add_to_scene(clinic, "clinic_lift")
    for person, rides in ((PEOPLE["adult"], False), (FRAIL, True), (WHEELCHAIR, True)):
        verdict = go(scene, person, "U01", "G01")
        assert (verdict.verdict, verdict.plan.during("ride").any()) == ("feasible", rides)
        assert max(tasks.measure_footing(verdict.plan).values()) < 5
    narrow = replace(scene, lifts={"lift": replace(scene.lifts["lift"], width_m=0.6)})
    assert "the lift lift is 600 mm wide" in go(narrow, WHEELCHAIR, "G01", "U01").reason


def test_a_survey_agrees_with_the_whole_walks_that_it_stands_for(clinic):
    for person, goal in ((PEOPLE["older_adult"], "U02"), (WHEELCHAIR, "G02")):
        verdicts = {each.goal: each for each in tasks.survey(clinic, person)}
        whole = tasks.assess(
            clinic, [{"go_to": goal}, {"go_to": "entrance"}], start="entrance", person=person
        )
        assert verdicts[goal].element == whole.element
        assert verdicts[goal].demand_ratio == pytest.approx(whole.demand_ratio, rel=0.1)
        reachable = {name: each.verdict != "unreachable" for name, each in verdicts.items()}
        assert tasks.reachable_spaces(clinic, person) == reachable


@pytest.mark.parametrize(
    ("person", "rig", "size", "quantity", "harder"),
    [
        (FRAIL, lambda x: rigs.stair_rig(x, 0.28), 0.19, "riser_m", 0.005),
        (WHEELCHAIR, lambda x: rigs.ramp_rig(x, 0.6), 0.12, "slope", 0.0025),
        (WHEELCHAIR, lambda x: rigs.ramp_rig(x, 0.6), 0.2, "slope", 0.0025),
        (WHEELCHAIR, lambda x: rigs.door_rig(width_m=x), 0.6, "width_m", -0.01),
        (WHEELCHAIR, lambda x: rigs.door_rig(force_n=x), 90, "force_n", 1),
        (WHEELCHAIR, lambda x: rigs.door_rig(handle_m=x), 1.3, "handle_m", 0.01),
    ],
)
def test_a_change_passes_and_the_next_size_fails(person, rig, size, quantity, harder):
    scene = rig(size)
    (row,) = tasks.find_changes(scene, person, [both_ways(scene, person)]).itertuples()
    assert (row.element, row.quantity, row.now) == ("rig", quantity, pytest.approx(size))
    assert (
        both_ways(rig(row.passes_at), person).rank
        < 2
        <= both_ways(rig(row.passes_at + harder), person).rank
    )


def test_a_lone_step_gets_advice_too():
    floors = {
        "low": {"corners_m": [[-3, -1], [0, 1]]},
        "high": {"corners_m": [[0, -1], [3, 1]], "level_m": 0.2},
    }
    scene = place.build_scene({"floors": floors})
    verdict = go(scene, FRAIL, [2, 0, 0.2], [-2, 0])
    changes = tasks.find_changes(scene, FRAIL, [verdict])
    assert verdict.verdict == "failed" and set(changes["now"]) == {0.2}
    assert 0 < changes["passes_at"].max() < 0.2


def test_a_survey_says_when_it_has_no_goal_or_reaches_little_of_one():
    parts = {"floors": {"floor": {"corners_m": [[-2, 0], [9, 3]]}}}
    with pytest.raises(InputError, match="no spaces or waypoints"):
        tasks.survey(place.build_scene(parts), WHEELCHAIR, start=[-1, 1])
    parts["walls"] = {"screen": {"path_m": [[2.5, 0], [2.5, 3]]}}
    parts["spaces"] = {"hall": {"corners_m": [[0, 0], [9, 3]]}}
    (verdict,) = tasks.survey(place.build_scene(parts), PEOPLE["adult"], start=[-1, 1])
    assert re.search(r"Only 2\d% of the floor of hall", verdict.reason)


def test_each_figure_of_a_persona_has_a_source_and_strengths_are_andersons():
    table = pd.read_csv(bundled("data", "published", "leg_strength.csv"))
    peaks = table.groupby(["age_group", "joint"])["peak_bw_heights"].mean() * GRAVITY_M_S2
    for person in (PEOPLE["adult"], PEOPLE["older_adult"]):
        can = person.capacity
        expected = peaks[can.age_group][["knee", "hip"]] * person.height_m
        assert [can.knee_nm_per_kg, can.hip_nm_per_kg] == pytest.approx(list(expected), abs=0.005)
    assert PEOPLE["adult"].capacity == tasks.Capacity() and PEOPLE["adult"].height_m == 1.75
    for name in PERSONAS:
        assert tasks.describe_persona(name)["source"].str.contains(r"assumption|\d{4}|ADA").all()


def test_a_persona_file_inherits_and_a_bare_figure_is_an_assumption(tmp_path):
    (tmp_path / "a.yaml").write_text("based_on: cane\nmass_kg: 90")
    (path := tmp_path / "b.yaml").write_text(
        "based_on: a.yaml\nreach_m: {value: [0.5, 1], source: ours}"
    )
    person = tasks.load_persona(path)
    assert (person.name, person.aid, person.mass_kg, person.capacity.reach_m) == (
        "b",
        "cane",
        90,
        (0.5, 1),
    )
    sources = tasks.describe_persona(path).set_index("trait")["source"]
    assert (sources["mass_kg"], sources["reach_m"]) == ("assumption", "ours")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("heigth_m: 1.7", "Did you mean 'height_m'"),
        ("height_m: 170", "a.yaml: height_m must be at least 1.2"),
        ("push_n: much", "a.yaml: push_n is 'much'"),
        ("push_n: -1", "a.yaml: push_n must be above 0"),
        ("reach_m: [2, 1]", "the least and then the most"),
        ("mass_kg: {source: a}", "value is missing"),
        ("", "the file is empty"),
        ("based_on: a.yaml", "based on itself"),
        ("based_on: granny", "no such file.*older_adult"),
    ],
)
def test_a_bad_persona_is_refused(tmp_path, text, message):
    (path := tmp_path / "a.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        tasks.load_persona(path)
