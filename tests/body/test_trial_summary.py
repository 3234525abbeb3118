import json

import numpy as np
import pytest

from lookwalk.body.trial_summary import describe_trial
from motion_files import Z_UP, markers, write_c3d, write_mot, write_trc
from support import lookwalk

pytestmark = pytest.mark.filterwarnings("error::lookwalk.InputWarning")


def test_inspect_describes_a_trial(trc, mot):
    result = lookwalk("inspect", write_trc(trc), "-p", "forces", mot, "--json")
    summary = json.loads(result.stdout)
    expected = {
        "rate_hz": 100,
        "unit": "mm",
        "up": "+Y",
        "forward": "+X",
        "plates": 2,
        "mass_kg": 64,
        "load_kg": 0,
    }
    assert summary.items() >= (expected | {"marker_set": "plug_in_gait", "problem": ""}).items()
    assert "left_heel: LHEE" in summary["landmarks"]
    assert summary["stances"] == ["left 0.00-3.00 s, measured", "right 0.00-3.00 s, measured"]


def test_inspect_shows_a_load(tmp_path, mot):
    path = write_c3d(tmp_path / "a.c3d", mass_kg=50)
    summary = describe_trial(path, forces=write_mot(mot, axes=Z_UP))
    assert (summary["mass_kg"], summary["load_kg"]) == pytest.approx((50, 14), abs=0.2)


def test_inspect_does_not_guess_the_axes_of_a_file_that_it_cannot_track(tmp_path):
    corners = np.array([[200.0, -200, -200, 200], [300, 300, -300, -300], [0, 0, 0, 0]])
    group = {"USED": [1], "TYPE": [2], "CORNERS": corners, "ORIGIN": np.zeros(3)}
    plates = group | {"CHANNEL": np.arange(1, 7)}, np.full((301, 6), -500.0), [""] * 6
    summary = describe_trial(write_c3d(tmp_path / "a.c3d", {"X": markers()["LHEE"]}, plates=plates))
    assert summary["plates"] == 1
    assert summary["problem"]
    assert "up" not in summary
