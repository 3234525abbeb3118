import pytest

from lookwalk import body
from motion_files import SQUATS


def test_residuals_measure_noise_and_a_force_that_nothing_explains(study_of):
    pushed = SQUATS["plate_force"] + [0, 0.025 * 64 * body.GRAVITY_M_S2, 0]
    study = study_of(
        clean=SQUATS,
        noisy=body.synthesize_squats(noise_m=0.002),
        pushed=SQUATS.assign(plate_force=pushed),
    )
    quality = body.trial_quality(study).set_index("trial")
    assert quality.loc["clean", ["marker_residual_mm", "residual_force_pct"]].max() < 0.5
    assert 1.5 < quality.loc["noisy", "marker_residual_mm"] < 5
    assert quality.loc["pushed", "residual_force_pct"] == pytest.approx(5, abs=0.2)


def test_without_plates_there_is_no_residual_force_to_report(level_study):
    (row,) = body.trial_quality(level_study).to_dict("records")
    assert row["on_plates_s"] == 0
    assert str(row["residual_force_pct"]) == "nan"
