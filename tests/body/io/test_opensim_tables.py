import re

import numpy as np
import pytest

from lookwalk import InputError, InputWarning, body
from lookwalk.body.io.opensim import read_forces, read_storage, read_trc
from motion_files import MASS_KG, assert_true_moments, markers, write_trc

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
        (lambda text: text.replace("\n1.000000", "\n0.4"), "line 106: the time is missing or goes"),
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


def restated(path, change):
    """Rewrite a file's lines, and give its path back."""
    path.write_text("\n".join(change(path.read_text().splitlines())) + "\n")
    return path


@pytest.mark.parametrize(
    "change",
    [
        lambda lines: [line.replace("nRows=301", "nRows=901") for line in lines],
        lambda lines: [line.replace("nRows=301", "nRows=7") for line in lines],
        lambda lines: lines + lines[-1:] * 2,
        lambda lines: lines[:100] + lines[99:],
        lambda lines: lines[:100] + lines[60:],
        lambda lines: lines[:6] + [line for line in lines[6:] for _ in range(2)],
    ],
)
def test_a_stale_count_or_copied_rows_change_nothing(trc, mot, change):
    forces, capture = read_forces(mot), read_trc(write_trc(trc))
    changed = read_forces(restated(mot, change))
    assert (changed.time_s == forces.time_s).all()
    assert (changed.force == forces.force).all()
    assert (read_trc(restated(trc, change)).points == capture.points).all()


def test_markers_that_stop_short_of_their_count_are_read_as_far_as_they_are_whole(trc):
    whole = read_trc(write_trc(trc)).points
    trc.write_text("\n".join(trc.read_text().splitlines()[:206])[:-7])
    with pytest.warns(InputWarning, match="199 frames, and its header says 301"):
        assert (read_trc(trc).points == whole[:199]).all()


def test_forces_that_are_cut_off_count_only_as_far_as_they_go(trc, mot):
    with pytest.warns(InputWarning, match="cover only 0-1.99 s of the markers' 0-3 s"):
        trial = body.read_trial(write_trc(trc), forces=restated(mot, lambda lines: lines[:205]))
    skeleton, raw = body.fit_body(trial)
    motion = body.filter_motion(raw)
    forces, table = body.assign_plates(
        trial, skeleton, motion, body.find_contacts(skeleton, motion)
    )
    assert table["end_s"].tolist() == pytest.approx([1.99, 1.99])
    assert forces["is_measured"].all("load").to_numpy().tolist() == [True] * 200 + [False] * 101
    assert skeleton.mass_kg == pytest.approx(MASS_KG, abs=0.2)


def test_rows_of_forces_that_were_left_out_are_gaps(mot):
    whole = read_forces(mot)
    gappy = read_forces(restated(mot, lambda lines: lines[:50] + lines[51:105] + lines[115:]))
    assert gappy.time_s == pytest.approx(whole.time_s)
    is_gap = np.isnan(gappy.force).any(axis=(1, 2))
    assert np.flatnonzero(is_gap).tolist() == list(range(100, 110))
    assert gappy.force[~is_gap] == pytest.approx(whole.force[~is_gap], abs=0.1)


def test_equal_rows_at_rounded_times_are_samples_of_their_own(mot):
    time_s, load_n = np.arange(400) / 2000, np.maximum(0, np.arange(400) - 200)
    rows = [f"{t:.3f}\t0\t{n}\t0\t1\t0\t1" for t, n in zip(time_s, load_n, strict=True)]
    mot.write_text("\n".join(["endheader", "time\tvx\tvy\tvz\tpx\tpy\tpz", *rows]))
    assert read_forces(mot).force[:, 0, 1].tolist() == load_n.tolist()


def test_markers_with_no_label_are_passed_over(trc):
    whole = read_trc(write_trc(trc))
    restated(trc, lambda lines: [lines[0], *(x.replace("LASI", "") for x in lines[1:])])
    restated(trc, lambda lines: lines[:50] + [line + "\t\t\t\t1\t2\t3" for line in lines[50:]])
    kept = [index for index, label in enumerate(whole.labels) if label != "LASI"]
    assert read_trc(trc).labels == [whole.labels[index] for index in kept]
    assert (read_trc(trc).points == whole.points[:, kept]).all()
    restated(trc, lambda lines: [*lines[:9], lines[9].replace("\t", "\t7\t", 1), *lines[10:]])
    with pytest.raises(InputError, match="line 10: 78 fields"):
        read_trc(trc)
