import numpy as np
import pytest

from head_exports import (
    labels,
    lay_out,
)
from lookwalk import InputError, InputWarning, head


def test_folders_with_unequal_sessions(tmp_path):
    lay_out(tmp_path, "007/sit down/a.csv", "007/sit down/b.TXT", "Zoë/行走/day 2/x.csv")
    (tmp_path / "007" / ".DS_Store").write_bytes(b"\0")
    recordings, files = head.read_recordings(tmp_path)
    assert labels(recordings) == [
        ("007", "sit down", "a"),
        ("007", "sit down", "b"),
        ("Zoë", "行走", "day 2/x"),
    ]
    assert files["used"].tolist() == [True] * 3


@pytest.mark.parametrize(
    ("pattern", "name", "session"),
    [
        ("{participant}_{action}_{session}.csv", "P1_look_around_2.CSV", "2"),
        ("{participant}_{action}_{session}", "deep/P1_look_around_2.txt", "2"),
        ("{action}/{participant}-*.csv", "look_around/P1-2024.csv", "P1-2024"),
    ],
)
def test_patterns(tmp_path, pattern, name, session):
    recordings, _ = head.read_recordings(lay_out(tmp_path, name), pattern=pattern)
    assert labels(recordings) == [("P1", "look_around", session)]


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("", "no file is in <participant>/<action>/.*a_b.csv.*set pattern"),
        ("{participant}-{action}.csv", "no file matches"),
        ("{person}_{action}.csv", "Valid choices: participant, action, session"),
        ("{action}.csv", "must hold {participant}"),
    ],
)
def test_a_folder_that_does_not_fit(tmp_path, pattern, cause):
    with pytest.raises(InputError, match=cause):
        head.read_recordings(lay_out(tmp_path, "a_b.csv"), pattern=pattern)


def test_a_list_from_a_spreadsheet_with_settings_for_one_file(tmp_path):
    lay_out(tmp_path, "raw/a.csv")
    (tmp_path / "b.csv").write_text("yaw\n" + "\n".join(map(str, np.linspace(0, 1, 50))))
    listing = "Cohort\r\n\r\nAction;FILE;Participant;Session;imu_rate_hz;imu_angle_unit\r\n"
    listing += "mean;raw\\a.csv;007;01\r\nNA;b.csv;Zoë;2;12,5;RAD\r\n;;;;;\r\n"
    (tmp_path / "list.csv").write_bytes(listing.encode("cp1252"))
    recordings, files = head.read_recordings(tmp_path / "list.csv")
    assert labels(recordings) == [("007", "mean", "01"), ("Zoë", "NA", "2")]
    assert files["rate_hz"].tolist() == [10, 12.5]
    assert recordings[1]["yaw"][-1] == pytest.approx(57.2958, abs=1e-3)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (
            "a.csv,P1,walk,1\nb.csv,P1,walk,1",
            "b.csv: it has the same participant, action and session",
        ),
        ("a.csv,P1,walk,1\ngone.csv,P1,walk,2", "gone.csv: cannot be opened"),
        ("a.csv,,walk,1", "line 2: participant must not be blank"),
        ("a.csv,P1,walk,1\nb.csv,P1,walk,fast,2", "line 3: 5 fields"),
    ],
)
def test_faults_in_a_list(tmp_path, rows, cause):
    lay_out(tmp_path, "a.csv", "b.csv")
    (tmp_path / "list.csv").write_text(f"file,participant,action,session\n{rows}\n")
    with pytest.raises(InputError, match=cause):
        head.read_recordings(tmp_path / "list.csv")


def test_names_that_differ_in_case_are_one(tmp_path):
    lay_out(tmp_path, "P1/walking/a.csv", "P2/walking/a.csv", "P3/Walking/a.csv")
    with pytest.warns(InputWarning, match="'Walking' is taken to be 'walking'"):
        recordings, _ = head.read_recordings(tmp_path)
    assert {recording.action for recording in recordings} == {"walking"}


@pytest.mark.parametrize(
    ("encoding", "name"), [("cp1252", "Conceição"), ("cp1251", "Иванов"), ("gbk", "张伟")]
)
def test_a_list_in_a_windows_code_page_finds_its_files(tmp_path, encoding, name):
    lay_out(tmp_path, f"{name}.csv")
    text = f"file,participant,action\r\n{name}.csv,{name},walking\r\n"
    (tmp_path / "list.csv").write_bytes(text.encode(encoding))
    assert labels(head.read_recordings(tmp_path / "list.csv")[0]) == [(name, "walking", name)]


def test_a_rate_that_is_no_number_is_quoted(tmp_path):
    (tmp_path / "list.csv").write_text("file,participant,action,imu_rate_hz\na.csv,P1,walk,50 Hz\n")
    with pytest.raises(InputError, match="line 2: imu_rate_hz is '50 Hz', which is not a number"):
        head.read_recordings(tmp_path / "list.csv")


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("imu_yaw_postive", "imu_yaw_positive"),
        ("Sample rate (Hz)", "imu_rate_hz"),
        ("Yaw direction", "imu_yaw_positive"),
        ("imu_rate", "imu_rate_hz"),
        ("sesion", "session"),
    ],
)
def test_a_column_that_looks_meant_for_us_is_refused(tmp_path, written, meant):
    (tmp_path / "list.csv").write_text(f"file,participant,action,{written}\na.csv,P1,walk,x\n")
    with pytest.raises(InputError, match=f"Did you mean '{meant}'"):
        head.read_recordings(tmp_path / "list.csv")


def test_a_list_has_a_frame_for_each_file_and_notes_of_its_own(tmp_path):
    lay_out(tmp_path, "a.csv")
    header = "file,participant,action,imu_frame,participant_age,date,notes"
    (tmp_path / "list.csv").write_text(f"{header}\na.csv,P1,walk,NED,,,\na.csv,P2,walk,,,,\n")
    (mirrored, plain), _ = head.read_recordings(tmp_path / "list.csv")
    assert mirrored["yaw"].values == pytest.approx(-plain["yaw"].values)


def test_a_hint_is_understood_without_its_prefix(tmp_path):
    lay_out(tmp_path, "a.csv")
    rows = "file,Subject ID,action,Yaw positive\na.csv,P1,walk,right\na.csv,P2,walk,\n"
    (tmp_path / "list.csv").write_text(rows)
    (mirrored, plain), _ = head.read_recordings(tmp_path / "list.csv")
    assert mirrored["yaw"].values == pytest.approx(-plain["yaw"].values)


def test_a_lists_other_columns_reach_the_results_as_text(tmp_path):
    lay_out(tmp_path, "a.csv", "b.csv")
    rows = "file,participant,action,condition,notes,\nb.csv,P2,walk,007,=1+1,\na.csv,P1,walk,NA,,\n"
    (tmp_path / "list.csv").write_text(rows)
    recordings, files = head.read_recordings(tmp_path / "list.csv")
    cohort = head.clean(head.resample(recordings))
    quality = head.quality_table(files, cohort, head.measure_drift(cohort))
    sessions = head.with_listed_columns(head.estimate_sessions(cohort)[0], quality)
    for table in (quality, sessions):
        listed = table.set_index("participant").filter(like="listed_")
        assert listed.to_dict("index") == {
            "P1": {"listed_condition": "NA", "listed_notes": ""},
            "P2": {"listed_condition": "007", "listed_notes": "=1+1"},
        }


def test_stray_punctuation_makes_no_second_person_or_action(tmp_path):
    lay_out(tmp_path, "P1/sit down/a.csv", "P1/sit down/b.csv", "p1./sit_down/c.csv")
    with pytest.warns(InputWarning, match="is taken to be"):
        recordings, _ = head.read_recordings(tmp_path)
    assert {label[:2] for label in labels(recordings)} == {("P1", "sit down")}


def test_our_own_runs_among_the_recordings_are_passed_over(tmp_path):
    lay_out(tmp_path, "P1/a/x.csv", "outputs/demo/20260101T000000Z-abc/01/table.csv")
    (tmp_path / "outputs/demo/20260101T000000Z-abc/manifest.json").touch()
    (tmp_path / "outputs/demo/latest").touch()
    assert head.read_recordings(tmp_path)[1]["file"].tolist() == ["P1/a/x.csv"]
