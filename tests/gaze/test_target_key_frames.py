from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from gazing import RIG
from lookwalk import InputError, InputWarning, gaze


def targets_of(folder, text, encoding="utf-8"):
    Path(folder, "at.csv").write_text(text, encoding=encoding)
    return gaze.sample_targets(gaze.read_targets(folder / "at.csv", RIG), rate_hz=2, duration_s=2)


@pytest.mark.parametrize(
    ("separator", "mark", "encoding"),
    [(",", ".", "utf-8-sig"), (";", ",", "cp1252"), ("\t", ".", "utf-16")],
)
def test_targets_appear_move_jump_and_leave(tmp_path, separator, mark, encoding):
    text = "Time (s),Name,X,Y,Z,predictable\n0.5,café,1,0,1.5,TRUE\n1.5,café,3,0,1.5,\n"
    text += "0,007,1,1,1,\n1,007,1,1,1,\n1,007,5,1,1,\n2,007,,,,\n"
    targets = targets_of(tmp_path, text.replace(",", separator).replace(".", mark), encoding)
    assert list(targets["target"].values) == ["café", "007"]
    wanted = [[np.nan, 1, 2, 3, 3], [1, 1, 5, 5, np.nan]]
    np.testing.assert_array_equal(targets["position"].sel(space="x").T, wanted)
    assert list(targets["predictable"].values[-1]) == [1, 0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("time_s,x,y\n0,1,2\n", "x, y and z"),
        ("time_s,x,y,z\n0,1,2,3\n1,1,two,3\n", "line 3: y is 'two'"),
        ("time_s,x,y,z\n-1,1,2,3\n", "time_s must be at least 0"),
        ("time_s,x,y,z\n0,1,2,3\n4,1,,3\n", "At 4 s a place has only some"),
    ],
)
def test_bad_targets_are_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        targets_of(tmp_path, text)


def test_targets_may_have_a_row_of_units(tmp_path):
    targets = targets_of(tmp_path, "time,x,y,z,sound\ns,m,m,m,-\n0,1,2,3,1\n")
    assert (list(targets["position"].values[0, 0]), targets["sound"].values[0, 0]) == ([1, 2, 3], 1)


def test_two_targets_with_no_names_are_warned_of(tmp_path):
    with pytest.warns(InputWarning, match="name column"):
        targets_of(tmp_path, "time_s,x,y,z\n0,1,1,1\n0,1,-1,1\n")


@pytest.mark.parametrize(
    ("count", "last_s", "rate_hz", "cause"),
    [
        (100, 16_000, 60, "limit of 3600. Is time_s in seconds"),
        (2, 300, 2000, "frames are over the limit of 500,000"),
        (100, 3000, 60, "100 targets are over the limit of 10,000,000 positions"),
        (1001, 1, 60, "1,001 targets are over the limit"),
    ],
)
def test_more_than_fits_in_memory(count, last_s, rate_hz, cause):
    keys = pd.DataFrame({"time_s": np.linspace(0, last_s, count), "name": range(count)})
    with pytest.raises(InputError, match=cause):
        gaze.sample_targets(keys.assign(forward_m=1, left_m=0, up_m=1), rate_hz=rate_hz)
