import numpy as np
import pytest

from lookwalk import InputWarning, body
from motion_files import assert_true_moments, moments, write_mot, write_trc

pytestmark = pytest.mark.filterwarnings("error::lookwalk.InputWarning")


@pytest.mark.parametrize(
    "options",
    [
        {"order": (1, 0)},
        {"name": "{plate}_ground_force_{kind}{axis}"},
        {"name": "FP{plate}.{kind}{axis}"},
        {"force": -1},
        {"point": 1000},
    ],
    ids=str,
)
def test_plates_go_to_the_feet_on_them_however_they_are_written(trc, mot, options):
    assert_true_moments(write_trc(trc), write_mot(mot, **options))


def test_a_real_walk_gives_the_same_moments_from_c3d_and_from_opensims_files(public_data):
    folder = public_data("implant_ps")
    stem, static = folder / "PS_ngait_og_ss1", folder / "Static_for_scaling.trc"
    with pytest.warns(InputWarning, match="no markers|gaps"):
        native = moments(body.read_trial(f"{stem}.c3d", static=static))
        text = moments(body.read_trial(f"{stem}.trc", forces=f"{stem}_kinetics.mot", static=static))
    aligned = native.interp(time=text["time"] + 617 / 120).to_numpy()
    assert np.sqrt(np.mean((aligned - text.to_numpy())[10:-10] ** 2)) < 1.0
