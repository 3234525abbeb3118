import pandas as pd
import pytest
from scipy.spatial.transform import Rotation

from head_exports import (
    labels,
    lay_out,
    write_pair,
)
from lookwalk import InputError, InputWarning, head
from support import edit, write_export


@pytest.mark.filterwarnings("ignore:These were recorded")
def test_pairs_are_matched_by_name(tmp_path):
    for number in "12":
        names = f"{number}_Gyroscope_100.000Hz.csv", f"{number}_Accelerometer_50.000Hz.csv"
        write_pair(tmp_path / "P1/look", Rotation.from_rotvec([int(number), 0, 0]), names)
    assert [recording.session for recording in head.read_recordings(tmp_path)[0]] == ["1", "2"]
    (tmp_path / "P1/look/2_Accelerometer_50.000Hz.csv").unlink()
    with pytest.raises(InputError, match=r"2_Gyroscope.*lacks a file with an accelerometer"):
        head.read_recordings(tmp_path)


@pytest.mark.parametrize(
    ("fault", "cause"), [({"lag_s": 500}, "covers only 0%"), ({"gravity": 0.01}, "gravity")]
)
def test_a_pair_that_cannot_be_fused(tmp_path, fault, cause):
    write_pair(tmp_path / "P1/look", Rotation.identity(), **fault)
    with pytest.raises(InputError, match=cause):
        head.read_recordings(tmp_path)


def test_an_apps_whole_export_folder_is_one_recording(tmp_path):
    folder = tmp_path / "P1/look/day"
    write_pair(folder, Rotation.identity(), ("Gyroscope.csv", "TotalAcceleration.csv"))
    write_pair(
        folder, Rotation.identity(), ("GyroscopeUncalibrated.csv", "Accelerometer.csv"), gravity=0
    )
    (folder / "Annotation.csv").touch()
    (folder / "meta").mkdir()
    (folder / "meta/device.csv").write_text("property,value\n")
    with pytest.warns(InputWarning, match="Not used"):
        recordings, files = head.read_recordings(tmp_path)
    assert labels(recordings) == [("P1", "look", "day")]
    used = files.loc[files["used"], "file"].str.removeprefix("P1/look/day/")
    assert used.tolist() == ["Gyroscope.csv", "TotalAcceleration.csv"]


def test_halves_pair_across_camel_case_but_not_across_folders(tmp_path):
    for number, name in enumerate(("Morning", "Evening")):
        write_pair(
            tmp_path / "P1/a",
            Rotation.from_rotvec([number, 0, 0]),
            (f"{name}Gyro.csv", f"{name}Acc.csv"),
        )
    with pytest.warns(InputWarning, match="recorded at the same time"):
        assert [recording.session for recording in head.read_recordings(tmp_path)[0]] == [
            "Evening",
            "Morning",
        ]
    (tmp_path / "P1/a/other").mkdir()
    (tmp_path / "P1/a/MorningAcc.csv").rename(tmp_path / "P1/a/other/Acc.csv")
    with pytest.raises(InputError, match="2 of the 4 files"):
        head.read_recordings(tmp_path)


def test_another_devices_file_is_never_used(tmp_path):
    for seed, name in enumerate(("P1/a/head.csv", "P1/a/chest.csv", "P2/a/chest.csv")):
        path = write_export(tmp_path / name, seed)
        pd.read_csv(path).assign(device=path.stem).to_csv(path, index=False)
    hints = head.Hints(device="head")
    with pytest.raises(
        InputError, match=r"1 of the 3 (?s:.*)P2/a/chest\.csv: there is no device 'head'"
    ):
        head.read_recordings(tmp_path, hints=hints)
    with pytest.warns(InputWarning, match="Not used"):
        recordings, _ = head.read_recordings(tmp_path, hints=hints, skip_unreadable=True)
    assert labels(recordings) == [("P1", "a", "head")]


def test_another_recording_is_not_a_copy_because_its_column_has_another_name(tmp_path):
    lay_out(tmp_path, "P1/a/x.csv", "P1/a/x.txt")
    edit(tmp_path / "P1/a/x.txt", "yaw (deg)", "Angle Z (deg)")
    assert len(head.read_recordings(tmp_path)[0]) == 2
