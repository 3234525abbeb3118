import warnings

import numpy as np
import pytest

from lookwalk import InputWarning, body
from lookwalk.body import StanceProblem
from motion_files import MASS_KG, SQUATS, real_walk, stances

pytestmark = pytest.mark.filterwarnings("error::lookwalk.InputWarning")


def shifted(trial, shift_m):
    return trial.assign(plate_point=trial["plate_point"] + np.array(shift_m))


@pytest.mark.parametrize(
    ("shift_m", "message"),
    [
        ([0, 0, 0.5], "0.50 m above the sole"),
        ([0.2, 0, 0], "ahead of the toes"),
        ([-0.12, 0, 0], "behind the heel"),
        ([[0, 0.08, 0], [0, -0.08, 0]], "beside the foot"),
        ([0.12, 0, 0], "0.12 m from where the feet alone would balance"),
    ],
)
def test_a_stance_with_a_misplaced_centre_of_pressure_is_not_measured(shift_m, message):
    skeleton, raw = body.fit_body(SQUATS)
    motion = body.filter_motion(raw)
    contacts = body.find_contacts(skeleton, motion)
    with pytest.warns(InputWarning, match=message):
        forces, table = body.assign_plates(shifted(SQUATS, shift_m), skeleton, motion, contacts)
    assert set(table["cause"]) == {StanceProblem.MISPLACED_COP}
    assert not forces["is_measured"].any()


def test_one_misplaced_plate_leaves_the_others_stance_clean():
    with pytest.warns(InputWarning, match="beside the foot .* .right foot, 0.00 s"):
        table = stances(shifted(SQUATS, [[0, 0, 0], [0, -0.08, 0]]))
    assert table["cause"].tolist() == [StanceProblem.NONE, StanceProblem.MISPLACED_COP]


def test_a_trunk_that_is_tracked_badly_is_not_blamed_on_the_plates():
    upper = [x for x in SQUATS["marker"].to_numpy() if x.endswith(("shoulder", "elbow", "wrist"))]
    trial = SQUATS.copy(deep=True)
    trial["markers"].loc[:, [*upper, "head"], "x"] -= 0.3
    assert set(stances(trial, mass_kg=MASS_KG)["cause"]) == {StanceProblem.NONE}


@pytest.mark.usefixtures("incomplete_markers")
def test_a_real_walk_bears_2_cm_in_any_direction_but_not_12(public_data):
    warnings.filterwarnings("ignore", ".*(centre of pressure|no load on a plate)")
    trial = real_walk(public_data("stairs"))
    skeleton, raw = body.fit_body(trial)
    motion = body.filter_motion(raw)
    contacts = body.find_contacts(skeleton, motion)
    for angle in np.radians(np.arange(0, 360, 60)):
        for distance_m, clean_count in {0.02: 2, 0.12: 0}.items():
            moved = shifted(trial, distance_m * np.array([np.cos(angle), np.sin(angle), 0]))
            _, table = body.assign_plates(moved, skeleton, motion, contacts)
            assert (table["cause"] == StanceProblem.NONE).sum() == clean_count
