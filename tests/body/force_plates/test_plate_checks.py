import pytest

from lookwalk import InputWarning, body
from lookwalk.body import StanceProblem
from motion_files import MASS_KG, real_walk, stances, write_mot, write_trc

pytestmark = pytest.mark.filterwarnings("error::lookwalk.InputWarning")


@pytest.mark.usefixtures("incomplete_markers")
@pytest.mark.parametrize(
    ("signs", "axes"),
    [([-1, 1, 1], "forward"), ([1, 1, -1], "sideways"), ([1, -1, 1], "forward and sideways")],
)
def test_forces_with_a_reversed_axis_are_not_used(public_data, signs, axes):
    with pytest.warns(InputWarning, match=f"the {axes} force opposes"):
        table = stances(real_walk(public_data("stairs"), force=signs), mass_kg=62.7)
    assert set(table["problem"]) == {"not on a plate", "plates contradict the motion"}


@pytest.mark.usefixtures("incomplete_markers")
def test_a_real_walk_shows_a_lag_only_if_its_footfalls_do(public_data):
    trial = real_walk(public_data("stairs"))
    with pytest.warns(InputWarning, match="ms after the motion"):
        table = stances(trial.assign_coords(plate_time=trial["plate_time"] + 0.07), mass_kg=62.7)
    assert StanceProblem.NONE not in set(table["cause"])

    skeleton, raw = body.fit_body(trial)
    motion = body.filter_motion(raw)
    contacts = body.find_contacts(skeleton, motion)
    is_foot = motion["segment"].str.contains("foot|toes")
    late_body = motion["position"].shift(time=7).fillna(motion["position"])
    motion["position"][..., 2] = motion["position"].where(is_foot, late_body)[..., 2]
    _, table = body.assign_plates(trial, skeleton, motion, contacts)
    assert (table["cause"] == StanceProblem.NONE).sum() == 2


@pytest.mark.parametrize(("delay_s", "order"), [(-0.06, "before"), (0.06, "after")])
def test_forces_out_of_step_are_not_used(trc, mot, delay_s, order):
    trial = body.read_trial(write_trc(trc), forces=write_mot(mot, delay_s=delay_s))
    with pytest.warns(InputWarning, match=f"about 60 ms {order} the motion"):
        table = stances(trial, mass_kg=MASS_KG)
    assert set(table["cause"]) == {StanceProblem.CONTRADICTS_MOTION}
    assert set(table["problem"]) == {"plates contradict the motion"}
    with pytest.warns(InputWarning, match="kg is assumed"):
        body.fit_body(trial)
