import numpy as np

from lookwalk import body
from lookwalk.runs.storage.result_files import read_dataset, write_dataset
from motion_files import SQUATS


def test_a_saved_trial_holds_the_true_loads_and_a_motion_that_can_be_used(study_of, tmp_path):
    study = study_of(**{"../Zoë squats": SQUATS})
    ((name, dataset),) = body.trial_datasets(study).items()
    assert name == "trial_001_Zo_squats"
    write_dataset(dataset, tmp_path / "trial.nc")
    saved = read_dataset(tmp_path / "trial.nc")
    assert (saved.trial, saved.loads_from) == ("../Zoë squats", "plates")
    assert abs(saved["extension"].sel(joint=SQUATS["joint"]) - SQUATS["reference"]).max() < 1
    knee_deg = body.joint_angles(saved)["flexion"].sel(joint="left_knee")
    np.testing.assert_allclose(saved["knee_flexion_deg"].sel(side="left"), knee_deg, atol=1e-9)


def test_a_leg_has_no_loads_while_its_foot_is_off_the_plates(childrens_study):
    dataset = next(iter(body.trial_datasets(childrens_study).values()))
    for stance in childrens_study.stances.query("trial == @dataset.trial").itertuples():
        middle = dataset.sel(time=(stance.start_s + stance.end_s) / 2, method="nearest")
        leg = middle.sel(side=stance.side, joint=f"{stance.side}_knee", space="z")
        known = leg[["extension", "ground_force", "knee_power_w_per_kg"]].notnull().to_dataarray()
        assert (known == (stance.loads_from == "plates")).all()
