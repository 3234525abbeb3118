"""Where along a route a sign is legible."""

import pytest

from assessed import HALL, PUBLISHED_HEADS, plan_walk, visit
from lookwalk import tasks, views

UNDRAWN = tasks.Looking(attending=False)


def test_a_sign_is_legible_where_geometry_says():
    def sign(x, y, facing_deg, letters_m=0.048):
        return {"at_m": [x, y, 1.6], "facing_deg": facing_deg, "letter_height_m": letters_m}

    signs = {"ahead": sign(13, 0, 180), "aside": sign(7, 2, 225), "back": sign(12.2, 0, 0)}
    signs |= {"small": sign(7, 2, 225, 0.01), "hidden": sign(7, -3, 120)}
    content = HALL | {"signs": signs, "walls": {"wall": {"path_m": [[0, -2], [12, -2]]}}}
    watched = tasks.watch_signs(plan_walk(content, [12, 0]), {}, looking=UNDRAWN, walks=1).isel(
        walk=0
    )
    x_m = watched["position"].sel(space="x").where(watched["stage"] == "legible")
    assert x_m.sel(sign="ahead").min() == pytest.approx(13 - 4.88, abs=0.2)
    # It comes into range, and leaves the view when it is 45° to the left.
    assert x_m.sel(sign="aside").min() == pytest.approx(7 - (4.88**2 - 4) ** 0.5, abs=0.2)
    assert x_m.sel(sign="aside").max() == pytest.approx(5, abs=0.35)
    assert x_m.sel(sign=["back", "small", "hidden"]).isnull().all()
    assert set(watched["blocker"].sel(sign="hidden").values) == {"wall"}


@pytest.mark.full
def test_a_counter_hides_a_sign_from_a_wheelchair_only():
    standing, seated = (
        tasks.watch_signs(visit(persona), PUBLISHED_HEADS, walks=10).sel(sign="opening_hours")
        for persona in ("adult", "wheelchair")
    )
    assert (standing["stage"] == "legible").any()
    assert set(seated["stage"].values.ravel()) <= {"too_far", "facing_away", "blocked"}
    assert "counter" in seated["blocker"].values[seated["stage"] == "blocked"]


def test_a_lift_ride_is_not_walked_and_shows_no_signs():
    floors = {"upper": {"corners_m": [[6, -2], [12, 2]], "level_m": 3}} | HALL["floors"]
    signs = {"passed": {"at_m": [5, 0, 3], "facing_deg": 180, "letter_height_m": 0.01}}
    lifts = {"lift": {"stops": [[2, 0, 0], [8, 0, 3]]}}
    plan = plan_walk({"floors": floors, "signs": signs, "lifts": lifts}, [10, 0, 3])
    watched = tasks.watch_signs(plan, {}, walks=1)
    assert watched["walked"][-1] == pytest.approx(4, abs=0.5)
    assert set(watched["stage"].values.ravel()) == {"too_far"}
    assert len(views.sign_plans(plan.scene, watched).axes) == 2
