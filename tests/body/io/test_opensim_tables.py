import re

import pytest

from lookwalk import InputError
from lookwalk.body.io.opensim import read_storage, read_trc
from motion_files import assert_true_moments, markers, write_trc

pytestmark = pytest.mark.filterwarnings("error::lookwalk.InputWarning")


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode("utf-16"),
        lambda text: re.sub(r"(?<=\d)\.(?=\d)", ",", text).encode(),
        lambda text: re.sub(r"(?<=\d)\.(?=\d)", ",", text).replace("\t", ";").encode(),
        lambda text: text.replace("\t", ",").encode(),
        lambda text: re.sub(r"\t+", "  ", text).encode(),
        lambda text: text.replace("\n", "\t\n").encode() + b"\n\n\0\0",
    ],
)
def test_files_are_read_however_they_were_saved(trc, mot, resave):
    for path in (write_trc(trc), mot):
        path.write_bytes(resave(path.read_text()))
    assert_true_moments(trc, mot)


@pytest.mark.parametrize(("in_names", "in_rows"), [("\t", "  "), (" ", "\t")])
def test_names_and_rows_may_differ_in_their_white_space(mot, in_names, in_rows):
    expected = read_storage(mot)
    header, rows = mot.read_text().split("_mz\n")
    mot.write_text(header.replace("\t", in_names) + "_mz\n" + rows.replace("\t", in_rows))
    assert read_storage(mot).equals(expected)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-60], "line 306: the file is cut off inside this row"),
        (lambda text: text.replace("\n1.000000", "\n1.000000\t7"), "line 106: 20 fields"),
        (lambda text: text.replace("\n1.000000", "\nnoon"), "line 106: 'noon' under time"),
        (lambda text: text.replace("\n1.000000", "\n0.5"), "line 106: the time is missing or goes"),
    ],
)
def test_a_damaged_row_is_refused_by_its_line(mot, damage, message):
    mot.write_text(damage(mot.read_text()))
    with pytest.raises(InputError, match=message):
        read_storage(mot)


def test_a_marker_may_be_labelled_with_a_number(trc):
    points = markers()
    points["17"] = points["LFHD"]
    assert read_trc(write_trc(trc, points)).labels == list(points)
