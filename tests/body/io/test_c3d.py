import ezc3d
import numpy as np
import pytest

from lookwalk import InputError, body
from lookwalk.body.io.motion_formats import read_capture
from motion_files import HEIGHT_M, MASS_KG, markers, write_c3d

pytestmark = pytest.mark.filterwarnings("error::lookwalk.InputWarning")


def test_a_c3d_says_who_is_in_it_whatever_it_is_called(tmp_path):
    trial = body.read_trial(write_c3d(tmp_path / "Kniebeuge ä 膝.dat"))
    skeleton, _ = body.fit_body(trial)
    assert (skeleton.mass_kg, skeleton.height_m, skeleton.mass_from) == (MASS_KG, HEIGHT_M, "file")
    assert trial["markers"].sel(marker="LTOE").to_numpy() == pytest.approx(
        markers()["LTOE"], abs=1e-6
    )


def test_a_damaged_c3d_cannot_take_the_process_down(tmp_path):
    path = write_c3d(tmp_path / "damaged.c3d")
    content = bytearray(path.read_bytes())
    content[520:1000] = np.random.default_rng(0).bytes(480)
    path.write_bytes(content)
    with pytest.raises(InputError, match=path.name):
        body.read_trial(path)


def test_real_encodings_agree_and_sgi_is_refused(public_data):
    folder = public_data("c3d_formats")
    intel, dec = (read_capture(folder / name) for name in ("pc_real.c3d", "dec_int.c3d"))
    assert np.nanmax(np.abs(intel.points - dec.points)) < 0.3
    assert intel.plates.force == pytest.approx(dec.plates.force, abs=1)
    with pytest.raises(InputError, match="SGI"):
        body.read_trial(folder / "sgi_int.c3d")
    assert body.read_trial(folder / "FP_Type3.c3d").marker_set == "four_marker_clusters"


def test_a_person_may_be_listed_as_names_and_values(tmp_path):
    path = write_c3d(tmp_path / "a.c3d", mass_kg=0)
    content = ezc3d.c3d(str(path))
    content.add_parameter("SUBJECT", "LABELS", ["age", "weight"])
    content.add_parameter("SUBJECT", "VALUES", [30.0, 67.0])
    content.write(str(path))
    assert read_capture(path).person["mass_kg"] == 67
