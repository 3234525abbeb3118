from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from lookwalk import InputError, InputWarning, body
from lookwalk.body.io.motion_formats import read_capture
from lookwalk.body.io.opensim import read_storage
from lookwalk.body.io.reference_moments import opensim_reference
from lookwalk.body.io.trial_assembly import assemble_trial
from motion_files import MASS_KG, SQUATS, write_trc

pytestmark = pytest.mark.filterwarnings("error::lookwalk.InputWarning")

TRUE = SQUATS["reference"].to_pandas()
KNEES = ["left_knee", "right_knee"]
PATELLAE = {"knee_angle_l_beta_moment": 0.01, "knee_angle_r_beta_moment": 0.01}


def opensim_table(knee="knee_angle", knee_sign=1):
    signs = {"hip_flexion": -1, knee: knee_sign, "ankle_angle": -1}
    return pd.DataFrame(
        {
            f"{name}_{side[0]}_moment": sign * TRUE[f"{side}_{name.partition('_')[0]}"]
            for side in ("left", "right")
            for name, sign in signs.items()
        }
    )


def reference(tmp_path, table, knee_positive="", trial=SQUATS):
    table.to_csv(tmp_path / "id.sto", sep="\t")
    bare = trial.drop_vars(["reference", "joint"], errors="ignore")
    return opensim_reference(bare, tmp_path / "id.sto", knee_positive)["reference"].to_pandas()


@pytest.mark.parametrize(
    ("table", "knee_positive"),
    [
        (opensim_table(knee_sign=-1).assign(**PATELLAE), ""),
        (opensim_table("knee_flexion", -1), ""),
        (opensim_table(knee_sign=-1), "flexion"),
        (opensim_table().assign(**PATELLAE), "extension"),
    ],
)
def test_the_knees_sign_comes_from_the_columns_or_from_the_user(tmp_path, table, knee_positive):
    assert reference(tmp_path, table, knee_positive).to_numpy() == pytest.approx(TRUE.to_numpy())


def test_a_reference_with_the_wrong_sign_is_not_turned_to_agree_with_ours(tmp_path):
    knees = reference(tmp_path, opensim_table().assign(**PATELLAE))[KNEES]
    assert knees.to_numpy() == pytest.approx(-TRUE[KNEES].to_numpy())


@pytest.mark.parametrize("knee_sign", [1, -1])
def test_with_no_evidence_only_the_knees_are_left_out(tmp_path, knee_sign):
    with pytest.warns(InputWarning, match="Set knee_positive"):
        curves = reference(tmp_path, opensim_table(knee_sign=knee_sign))
    assert curves.columns[curves.isna().all()].tolist() == KNEES
    assert curves["left_hip"].to_numpy() == pytest.approx(TRUE["left_hip"].to_numpy())


@pytest.mark.usefixtures("incomplete_markers")
def test_a_real_walks_swing_shows_the_sign_and_must_agree_with_the_columns(public_data, tmp_path):
    folder = public_data("gait2354")
    trial = body.read_trial(
        folder / "subject01_walk1.trc",
        forces=folder / "subject01_walk1_grf.mot",
        static=folder / "subject01_static.trc",
    )
    table = read_storage(folder / "inverse_dynamics.sto")
    true = reference(tmp_path, table, "extension", trial)
    flexion_positive = table * np.where(table.columns.str.startswith("knee"), -1, 1)
    for either in (table, flexion_positive):
        assert reference(tmp_path, either, trial=trial).equals(true)
    with pytest.warns(InputWarning, match="Set knee_positive"):
        reference(tmp_path, table.assign(**PATELLAE), trial=trial)


def test_zeros_that_fill_a_curve_are_no_reference(tmp_path):
    table = opensim_table()
    table.iloc[100:150, 0] = table.iloc[:, 4] = 0
    is_empty = reference(tmp_path, table, "extension").isna()
    assert is_empty.sum().to_dict() == dict.fromkeys(TRUE, 0) | {"left_hip": 50, "right_knee": 301}


def test_moments_computed_without_the_ground_force_are_no_reference(trc, mot):
    skeleton, raw = body.fit_body(SQUATS)
    motion = body.filter_motion(raw)
    free = body.to_anatomical(body.inverse_dynamics(skeleton, motion), motion)["extension"]
    curves = {joint: TRUE[joint].to_numpy() / MASS_KG for joint in TRUE}
    curves |= {x: free.sel(joint=x).to_numpy() / MASS_KG for x in TRUE if x.startswith("right")}
    trial = assemble_trial(replace(read_capture(write_trc(trc)), moments=curves), forces=mot)
    assert trial["reference"].isnull().mean("time").to_numpy().tolist() == [0, 0, 0, 1, 1, 1]


def test_moments_of_another_time_are_refused(tmp_path):
    table = opensim_table()
    with pytest.raises(InputError, match="same trial"):
        reference(tmp_path, table.set_axis(table.index + 10))
