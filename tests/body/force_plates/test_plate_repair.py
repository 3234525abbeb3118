import numpy as np
import pytest

from lookwalk import InputWarning, body
from lookwalk.body import StanceProblem
from lookwalk.body.force_plates.plate_repair import repair_plates
from lookwalk.body.force_plates.plate_signals import PlateSignals
from motion_files import (
    MASS_KG,
    SQUATS,
    assert_true_moments,
    markers,
    moments,
    real_walk,
    stances,
    write_mot,
    write_trc,
)

pytestmark = pytest.mark.filterwarnings("error::lookwalk.InputWarning")


@pytest.mark.parametrize("signal", ["plate_force", "plate_point", "plate_torque"])
def test_blanks_under_load_are_bridged_if_short_and_else_mark_the_stance(trc, mot, signal):
    # Far from the origin, where a centre of pressure of zero would do most harm.
    write_trc(trc, {label: track + np.array([3, 0, 0]) for label, track in markers().items()})
    trial = SQUATS.copy(deep=True)
    trial["plate_point"][..., 0] += 3
    trial[signal][100:102, 0] = np.nan
    assert_true_moments(trc, write_mot(mot, trial=trial))
    trial[signal][100:110, 0] = np.nan
    with pytest.warns(InputWarning, match=r"missing under load \(plate 1 at 1.00-1.09 s"):
        with_dropout = body.read_trial(trc, forces=write_mot(mot, trial=trial))
    table = stances(with_dropout, mass_kg=MASS_KG)
    assert table["cause"].tolist() == [StanceProblem.MISSING_DATA, StanceProblem.NONE]
    assert table["problem"].tolist() == ["plate data missing", ""]


def one_footfall(offset_n=0.0):
    """A plate whose middle is at x = 2 m, and whose zero offset acts there."""
    time_s = np.arange(1500) / 1000
    load = 700 * np.sin(np.pi * np.clip(time_s - 0.4, 0, 0.7) / 0.7)
    force, point = np.zeros((2, len(time_s), 1, 3))
    force[:, 0, 2] = load + offset_n
    point[:, 0, 0] = (2.2 * load + 2 * offset_n) / np.maximum(load + offset_n, 1e-9)
    return PlateSignals(time_s, force, point, 0 * force), load


def test_blanks_on_an_unloaded_plate_are_no_load():
    plates, load = one_footfall()
    plates.force[load < 20] = plates.point[load < 40] = np.nan
    repaired = repair_plates(plates, np.ones(len(load), bool), "walk.mot")
    assert repaired.force[:, 0, 2] == pytest.approx(np.where(load < 20, 0, load))
    assert repaired.point[:, 0, 0] == pytest.approx(2.2)


def test_a_sideways_offset_leaves_no_moment_on_an_empty_plate():
    plates, load = one_footfall()
    is_empty = load < 1
    plates.force[:, 0, 1] = -11
    plates.point[is_empty, 0, 0] = 90
    plates.torque[is_empty, 0, 2] = 11 * 90
    with pytest.warns(InputWarning, match="11 N on plate 1"):
        repaired = repair_plates(plates, np.ones(len(load), bool), "walk.c3d")
    moment = np.cross(repaired.point, repaired.force) + repaired.torque
    assert np.abs(moment[is_empty]).max() < 3


def test_a_zero_offset_leaves_both_the_force_and_its_place():
    plates, load = one_footfall(25)
    with pytest.warns(InputWarning, match="25 N on plate 1"):
        repaired = repair_plates(plates, np.ones(len(load), bool), "walk.mot")
    assert repaired.force[:, 0, 2] == pytest.approx(load, abs=1e-6)
    assert repaired.point[load > 20, 0, 0] == pytest.approx(2.2)
    seated = repair_plates(plates, np.zeros(len(load), bool), "chair.mot")
    assert seated.force == pytest.approx(plates.force)


@pytest.mark.usefixtures("incomplete_markers")
@pytest.mark.parametrize("offset_n", [25, -30])
def test_a_zero_offset_changes_neither_a_real_walks_mass_nor_its_moments(public_data, offset_n):
    with pytest.warns(InputWarning, match=f"{abs(offset_n)} N on plate 2"):
        shifted = real_walk(public_data("stairs"), offset_n=offset_n)
    assert body.fit_body(shifted)[0].mass_kg == pytest.approx(64.9, abs=0.1)
    assert abs(moments(shifted) - moments(real_walk(public_data("stairs")))).max() < 0.5
