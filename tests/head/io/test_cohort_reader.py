import pytest

from head_exports import (
    lay_out,
)
from lookwalk import InputError, InputWarning, head
from support import write_export


def test_bad_files_are_all_listed_and_never_dropped_silently(tmp_path):
    lay_out(tmp_path, "P1/walk/good.csv", "P1/misplaced.csv")
    write_export(tmp_path / "P1/walk/short.csv", seconds=1)
    (tmp_path / "P1/walk/empty.csv").touch()
    (tmp_path / "P1/walk/slow.csv").write_text("time_s,yaw_deg\n0,1\n1,2\n2,3\n3,1\n")
    (tmp_path / "P1/walk/photo.jpg").write_bytes(b"\xff\xd8")
    (tmp_path / "ages.csv").write_text("participant,age\nP1,30\n")
    with pytest.raises(InputError, match=r"4 of the 7 files(?s:.*)skip_unreadable") as caught:
        head.read_recordings(tmp_path)
    for line in (
        "misplaced.csv: it is a recording",
        "short.csv: too short",
        "empty.csv: the file is empty",
        "slow.csv: sampled at 1 Hz",
    ):
        assert line in str(caught.value)

    with pytest.warns(InputWarning, match="Not used"):
        recordings, files = head.read_recordings(tmp_path, skip_unreadable=True)
    cohort = head.clean(head.resample(recordings))
    quality = head.quality_table(files, cohort, head.measure_drift(cohort))
    assert len(quality) == 7
    assert quality.loc[quality["used"], "file"].tolist() == ["P1/walk/good.csv"]
    assert ((quality["reason"] == "") == quality["used"]).all()
    assert (quality["drift_deg"].notna() == quality["used"]).all()


def test_one_recording_saved_twice_counts_once_and_a_copy_elsewhere_is_flagged(tmp_path):
    for name in ("P1/a/data.csv", "P1/a/data.txt", "P2/a/data.csv"):
        write_export(tmp_path / name)
    with pytest.warns(InputWarning) as caught:
        recordings, files = head.read_recordings(tmp_path)
    assert len(recordings) == 2
    assert files["reason"].tolist() == ["", "the same recording as P1/a/data.csv", ""]
    assert "P1/a/data.csv = P2/a/data.csv" in str(caught[-1].message)


def test_a_misspelt_column_is_not_passed_over(tmp_path):
    with pytest.raises(InputError, match="imu_columns names 'Heding', but no file"):
        head.read_recordings(
            lay_out(tmp_path, "P1/a/x.csv"), hints=head.Hints(imu_columns=["yaw:Heding"])
        )
