import numpy as np
import pandas as pd
import pytest
from scipy.spatial.transform import Rotation

from lookwalk import InputError, InputWarning, head
from support import edit, write_export


def labels(recordings):
    return sorted((each.participant, each.action, each.session) for each in recordings)


def lay_out(folder, *names):
    for seed, name in enumerate(names):
        write_export(folder / name, seed)
    return folder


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


def test_names_that_differ_in_case_are_one(tmp_path):
    lay_out(tmp_path, "P1/walking/a.csv", "P2/walking/a.csv", "P3/Walking/a.csv")
    with pytest.warns(InputWarning, match="'Walking' is taken to be 'walking'"):
        recordings, _ = head.read_recordings(tmp_path)
    assert {each.action for each in recordings} == {"walking"}


def test_one_recording_saved_twice_counts_once_and_a_copy_elsewhere_is_flagged(tmp_path):
    for name in ("P1/a/data.csv", "P1/a/data.txt", "P2/a/data.csv"):
        write_export(tmp_path / name)
    with pytest.warns(InputWarning) as caught:
        recordings, files = head.read_recordings(tmp_path)
    assert len(recordings) == 2
    assert files["reason"].tolist() == ["", "the same recording as P1/a/data.csv", ""]
    assert "P1/a/data.csv = P2/a/data.csv" in str(caught[-1].message)


def true_angles(time):
    """A head that rests for 15 s, and then looks about and nods."""
    moving = np.clip(time - 15, 0, None)
    return 60 * np.sin(moving * 0.8) ** 3, 12 * np.sin(moving * 1.3) ** 3


def write_pair(
    folder, mounting, names=("gyroscope.csv", "accelerometer.csv"), lag_s=0.4, gravity=1
):
    def pose(time):
        return (
            Rotation.from_euler("ZY", np.column_stack(true_angles(time)), degrees=True) * mounting
        )

    folder.mkdir(parents=True, exist_ok=True)
    fast, slow = np.arange(6000) / 100, np.arange(3000) / 50 + lag_s
    rate = (pose(fast - 5e-4).inv() * pose(fast + 5e-4)).as_rotvec(degrees=True) / 1e-3
    signals = [
        (fast, rate + np.array([0.5, -0.6, 0.4]), "deg/s"),
        (slow, pose(slow).inv().apply([0, 0, gravity]), "g"),
    ]
    for name, (time, values, unit) in zip(names, signals, strict=True):
        columns = {
            "elapsed (s)": time - time[0],
            "epoch (ms)": (1.6e12 + time * 1000).round().astype(int),
        }
        columns |= {
            f"{axis}-axis ({unit})": each for axis, each in zip("xyz", values.T, strict=True)
        }
        pd.DataFrame(columns).to_csv(folder / name, index=False)


@pytest.mark.parametrize(
    "euler", [(0, 0, 0), (90, 0, 0), (-90, 0, 0), (0, -90, 0), (180, 0, 0), (50, 70, 20)]
)
def test_a_biased_pair_gives_the_true_yaw_however_it_is_mounted(tmp_path, euler):
    write_pair(tmp_path / "P1/look", Rotation.from_euler("xyz", euler, degrees=True))
    (recording,), files = head.read_recordings(tmp_path)
    yaw, pitch = true_angles(recording["time"].values - 1.6e9)
    error = np.unwrap(recording["yaw"], period=360) - yaw
    assert np.abs(error - error[100]).max() < 1.5
    assert files[["used", "rate_hz"]].to_numpy().tolist() == [[True, 50], [True, 100]]
    if euler in ((0, 0, 0), (90, 0, 0)):
        assert np.std(recording["pitch"] - pitch) < 1


@pytest.mark.filterwarnings("ignore:These were recorded")
def test_pairs_are_matched_by_name(tmp_path):
    for number in "12":
        names = f"{number}_Gyroscope_100.000Hz.csv", f"{number}_Accelerometer_50.000Hz.csv"
        write_pair(tmp_path / "P1/look", Rotation.from_rotvec([int(number), 0, 0]), names)
    assert [each.session for each in head.read_recordings(tmp_path)[0]] == ["1", "2"]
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
        assert [each.session for each in head.read_recordings(tmp_path)[0]] == [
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


def test_a_misspelt_column_is_not_passed_over(tmp_path):
    with pytest.raises(InputError, match="imu_columns names 'Heding', but no file"):
        head.read_recordings(
            lay_out(tmp_path, "P1/a/x.csv"), hints=head.Hints(imu_columns=["yaw:Heding"])
        )


def test_another_recording_is_not_a_copy_because_its_column_has_another_name(tmp_path):
    lay_out(tmp_path, "P1/a/x.csv", "P1/a/x.txt")
    edit(tmp_path / "P1/a/x.txt", "yaw (deg)", "Angle Z (deg)")
    assert len(head.read_recordings(tmp_path)[0]) == 2
