from dataclasses import replace

import numpy as np
import pytest

import planned
from lookwalk import body


def test_a_planned_walks_curves_come_back_from_its_markers(level_study):
    curves = body.gait_curves(level_study)
    assert set(curves["loads_from"]) == {"estimate"}
    middle = curves[curves["stance"] == curves["stance"].unique()[2]].set_index("cycle_pct")
    truth = planned.walk("level").cycle
    assert (middle["knee_flexion_deg"] - truth["knee_deg"]).abs().mean() < 3
    assert middle["knee_flexion_deg"].max() == pytest.approx(truth["knee_deg"].max(), abs=1.5)
    peak = middle["ankle_extension_nm_per_kg"].max()
    assert peak == pytest.approx(truth["ankle_nm_per_kg"].max(), rel=0.1)
    assert 45 < middle["ankle_power_w_per_kg"].idxmax() < 62


def test_loads_are_empty_off_the_plates_and_angles_are_not(childrens_study):
    curves = body.gait_curves(childrens_study).merge(childrens_study.stances[["stance", "cause"]])
    is_clean = curves["cause"] == body.StanceProblem.NONE
    assert set(curves.loc[is_clean, "loads_from"]) == {"plates"}
    assert curves.loc[~is_clean, "knee_extension_nm_per_kg"].isna().all()
    assert curves.loc[is_clean & (curves["cycle_pct"] < 90), "knee_power_w_per_kg"].notna().all()
    assert (~is_clean).any() and curves.filter(like="_deg").notna().all(axis=None)


def test_children_walk_like_the_normal_curves_in_every_sign(childrens_study, public_data):
    public_data("norms")
    normal = body.load_normal_gait().query("activity == 'level'")
    means = body.means_by_condition(body.means_by_participant(body.gait_curves(childrens_study)))
    ours = means.query("activity == 'level'").set_index("cycle_pct")
    for quantity, band in normal.set_index("cycle_pct").groupby("quantity"):
        if quantity == "pelvis_tilt_deg":
            assert ((ours[quantity] - band["mean"]).abs() < 2 * band["sd"]).all()
        elif quantity != "hip_rotation_deg":  # whose shape is mostly the skin's movement
            assert ours[quantity].corr(band["mean"]) > 0.6, quantity


def test_squats_have_no_cycles_but_the_tables_keep_their_columns(study_of, level_study):
    squats = study_of(squats=body.synthesize_squats(period_s=1.0))
    for tabulate in (body.gait_curves, body.spatiotemporal_table):
        empty, full = (
            body.means_by_participant(tabulate(study)) for study in (squats, level_study)
        )
        assert empty.empty and list(empty) == list(full)
        assert np.array_equal(*(body.means_by_condition(table).columns for table in (empty, full)))


def test_a_runners_stance_time_is_withheld_without_plates(level_study):
    as_run = replace(level_study, stances=level_study.stances.assign(activity="running"))
    strides = body.spatiotemporal_table(as_run)
    assert strides["stance_time_s"].isna().all() and strides["cadence_steps_min"].notna().all()
