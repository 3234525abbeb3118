import pytest

from lookwalk import InputError, InputWarning, body
from motion_files import assert_true_moments, markers, write_trc
from support import edit

pytestmark = pytest.mark.filterwarnings("error::lookwalk.InputWarning")


@pytest.mark.parametrize("spell", ["Ann:{}{}", "subject 01_{}_{}", "{}.{}", " {} {}"])
def test_labels_match_whatever_their_case_separators_and_prefix(trc, mot, spell):
    points = {
        spell.format(label[0], label[1:].lower()): track for label, track in markers().items()
    }
    assert_true_moments(write_trc(trc, points), mot)


def test_users_add_their_own_marker_set(trc, mot, tmp_path):
    write_trc(trc, {f"{label[1:]}{label[0]}q": track for label, track in markers().items()})
    names = {"asis": "ASI", "psis": "PSI", "hip": "FEP", "heel": "HEE", "toe": "TOE"}
    own_set = tmp_path / "ours.yaml"
    own_set.write_text(
        "".join(
            f"{side}:\n  knee: [KNE{s}q, KNM{s}q]\n  ankle: [ANK{s}q, MED{s}q]\n"
            + "".join(f"  {name}: {label}{s}q\n" for name, label in names.items())
            for side, s in (("left", "L"), ("right", "R"))
        )
    )
    with pytest.raises(InputError, match=r"as the left asis.*The file has FHDLq"):
        body.read_trial(trc)
    with pytest.warns(InputWarning, match="trunk"):
        assert_true_moments(trc, mot, 1.0, marker_set=own_set)
    edit(own_set, "heel", "heal")
    with pytest.raises(InputError, match="Did you mean 'heel'"):
        body.read_trial(trc, marker_set=own_set)
