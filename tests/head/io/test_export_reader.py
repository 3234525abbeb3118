"""One synthetic recording, written in the ways that tools and people write it."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from head_exports import (
    CLEAN,
    EPOCH_MS,
    MOMENTS,
    TIME,
    YAW,
    assert_is_the_recording,
    read,
    save,
    stamped,
    table,
)
from lookwalk import InputError, InputWarning, head
from lookwalk.head.io import describe_export


def unpadded(mark):
    stamps = [
        f"{m.year}-{m.month}-{m.day} {m.hour}:{m.minute}:{m.second}{mark}{m.microsecond // 1000}"
        for m in MOMENTS
    ]
    return table("time,AngleZ(°)", stamps, YAW, separator="\t")


HEADER, BODY = CLEAN.split("\n", 1)
LINES = BODY.splitlines(keepends=True)
SAME_RECORDING = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", "   "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": table(
        "time_s,yaw_deg", *([f'"{v}"'.replace(".", ",") for v in column] for column in (TIME, YAW))
    ),
    "bare decimal commas": HEADER + "\n" + BODY.replace(",", ", ").replace(".", ","),
    "thousands": table("time (ms),yaw (deg)", [f'"{round(t * 1000):,}"' for t in TIME], YAW),
    "european thousands": table(
        "Zeit [ms],Yaw [Grad]",
        [f"{round(t * 1000):,}".replace(",", ".") for t in TIME],
        [str(y).replace(".", ",") for y in YAW],
        separator=";",
    ),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    **{code: CLEAN.encode(code) for code in ("utf-8-sig", "utf-16", "utf-16-le", "latin-1")},
    "gbk": table("时间,角度Z(°)", MOMENTS.strftime("%H:%M:%S.%f"), YAW).encode("gbk"),
    "capitals": CLEAN.upper(),
    "typographic minus": CLEAN.replace("-", "−"),
    "title rows": "Yaw over time\n\nDevice:,cap\nStartTime:,2024-02-01\n" + CLEAN,
    "sep line": "sep=,\n" + CLEAN,
    "commented header": "# " + CLEAN,
    "units row": "time,yaw,note\ns,deg,\n" + BODY,
    "group row": "Clock,Angle,\ntime (s),Z (deg),note\n" + BODY,
    "repeated header": CLEAN.replace(LINES[50], HEADER + "\n" + LINES[50]),
    "blank rows and a total": CLEAN.replace(LINES[9], "\n,,\n" + LINES[9]) + "Total,5000,\n",
    "a field more than the header": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "cut off in a number": CLEAN + "12.1,17",
    "padded with zeros": CLEAN + "\0" * 4000,
    "null cells": CLEAN + "12.2,null,ok\nnull,3.0,ok\n",
    "null stamps": stamped("%Y-%m-%d %H:%M:%S.MS") + "null,3.0\n,4.0\n",
    "backwards": HEADER + "\n" + "".join(LINES[::-1]),
    "repeated stamp": CLEAN.replace(LINES[9], LINES[9] + f"{TIME[9]},0.0,ok\n"),
    "a stamp before the clock was set": table("epoch (ms),yaw_deg", [0, *EPOCH_MS], [5, *YAW]),
    "epoch without a unit": table("timestamp,yaw", EPOCH_MS, YAW),
    "nanoseconds": table("time,yaw", EPOCH_MS * 10**6, YAW),
    "32-bit overflow": table(
        "t_us,yaw", ((TIME * 1e6).round().astype(int) - 5_000_000) % 2**32, YAW
    ),
    "100 ns ticks": table("time(100ns),yaw", (TIME * 1e7).round().astype(int), YAW),
    "a factor after the name": table("time_10us,yaw", (TIME * 1e5).round().astype(int), YAW),
    "a fraction of a second": table("t (1/128 s),yaw", TIME * 128, YAW),
    "a unit among words": table("time (ms since boot),yaw", TIME * 1000, YAW),
    "a plural that is no unit": table("timestamps,yaw", TIME * 1000, YAW),
    "windows file time": table("time,yaw", EPOCH_MS * 10**4 + 116_444_736 * 10**9, YAW),
    "milliseconds of the day": table("t_ms,yaw", (EPOCH_MS - EPOCH_MS[60]) % 86_400_000, YAW),
    "seconds of the day": table("t_s,yaw", (TIME - 5) % 86_400, YAW),
    "24-bit overflow": table("t_ms,yaw", (EPOCH_MS - EPOCH_MS[60]) % 2**24, YAW),
    "two-digit year first": stamped("%y-%m-%d %H:%M:%S.MS"),
    "very wide": table(
        ",".join(["t", *(f"feature_{n}" for n in range(2000)), "yaw"]),
        TIME,
        *[[0] * 120] * 2000,
        YAW,
    ),
    "the gaze's yaw beside the head's": table("t,gaze_yaw,head_yaw", TIME, -YAW, YAW),
    "radians": table("t,yaw [rad]", TIME, np.radians(YAW)),
    "radians that wrap": table("t,yaw", TIME, np.radians(YAW)),
    "gps heading": table("time_s,GPS heading(°),GPS Yaw(°),Angle Z(°)", TIME, YAW * 0, -YAW, YAW),
    "yaw rate": table("time_s,yaw_rate,head_yaw_deg", TIME, -YAW, YAW),
    "temperature called T": table("Time(s),T(°),AngleZ(deg)", TIME, 20 + TIME, YAW),
    "impossible chip date": table(
        "Chip Time(),Time,Angle Z(°)", ["2015-0-0 0:0:1.5"] * 120, MOMENTS.strftime("%T.%f"), YAW
    ),
    "only an impossible date": stamped("2015-0-0 %H:%M:%S.MS"),
    "compact date": stamped("%Y%m%d%H%M%SMS"),
    "compact time": stamped("%H%M%S.MS"),
    "a garbled stamp": table("time_s,yaw_deg", np.insert(TIME, 60, 200), np.insert(YAW, 60, 0)),
    "a mark for each column": table(
        "t (s),yaw (deg)", TIME, [f"{y:.3f}".replace(".", ",") for y in YAW], separator=";"
    ),
    "chinese heading": table("时间(s),航向角(°),角度Z(°)", TIME, -YAW, YAW),
    "rates named after angles": table("t,gyro_yaw,omega_yaw,head_yaw", TIME, -YAW, -YAW, YAW),
    "a filter's frequency above": "// Low-pass frequency: 2 Hz\n"
    + table("t,yaw", TIME * 1000, YAW),
    "iso": stamped("%Y-%m-%dT%H:%M:%S.MS+02:00"),
    "day first": stamped("%d/%m/%Y %H:%M:%S.MS"),
    "month first": stamped("%m/%d/%Y %I:%M:%S.MS %p"),
    "dotted date": stamped("%d.%m.%Y %H:%M:%S,MS", separator=";"),
    "month name": stamped("%d %b %Y %H:%M:%S.MS"),
    "chinese date": stamped("%Y年%m月%d日 %p %I:%M:%S.MS")
    .replace("AM", "上午")
    .replace("PM", "下午"),
    "narrow space before pm": stamped("%m/%d/%Y %I:%M:%S.MS\u202f%p"),
    "no date": stamped("%H:%M:%S.MS"),
    "minutes only": stamped("%M:%S.MS"),
    "date apart": stamped("%d/%m/%Y,%H:%M:%S.MS", "Date,Time,yaw_deg"),
    "unpadded milliseconds": unpadded("."),
    "unpadded after a colon": unpadded(":"),
    "trimmed zeros": table("time,yaw_deg", [f"0:00:{t:g}" for t in TIME], YAW),
    "a rounded clock beside a good one": table(
        "timestamp,elapsed (s),yaw_deg", MOMENTS.strftime("%F %T"), TIME, YAW
    ),
}


@pytest.mark.parametrize("form", SAME_RECORDING)
def test_every_form_gives_the_same_recording(tmp_path, form):
    assert_is_the_recording(save(tmp_path, SAME_RECORDING[form]))


def test_a_workbook(tmp_path):
    pd.DataFrame({"Time": MOMENTS, "Yaw (deg)": YAW}).to_excel(tmp_path / "a.xlsx", index=False)
    assert_is_the_recording(tmp_path / "a.xlsx")


def test_a_workbook_with_several_recordings_asks_which(tmp_path):
    path = tmp_path / "a.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"time": ["morning"], "who": ["me"]}).to_excel(book, sheet_name="Notes")
        for sheet, yaw in {"First": -YAW, "Day 2": YAW}.items():
            pd.DataFrame({"t": TIME, "yaw": yaw}).to_excel(book, sheet_name=sheet, index=False)
    with pytest.raises(InputError, match=r"2 sheets hold recordings: First, Day 2\. Set imu_sheet"):
        read(path)
    with pytest.raises(InputError, match="Did you mean 'Day 2'"):
        read(path, imu_sheet="Day 3")
    assert_is_the_recording(path, imu_sheet="day 2")

    rows = "file,participant,action,imu_sheet\na.xlsx,P1,look,First\na.xlsx,P1,look,Day 2\n"
    recordings, _ = head.read_recordings(save(tmp_path, rows, "list.csv"))
    assert {made.session: made["yaw"][0] for made in recordings} == {
        "a/First": -170,
        "a/Day 2": 170,
    }


@pytest.mark.parametrize("title", ["", "Study 3\n", "a b c\n"])
@pytest.mark.parametrize(("separator", "decimal"), [",.", "\t.", " .", ";,", "\t,", "|,"])
def test_columns_are_named_by_number(tmp_path, title, separator, decimal):
    content = BODY.replace(",", separator).replace(".", decimal)
    assert_is_the_recording(save(tmp_path, title + content), imu_columns=["time:1", "yaw:2"])


@pytest.mark.parametrize(
    ("name", "good", "lost"),
    [
        ("success", 1, 0),
        ("IsTracked", "True", "False"),
        ("head_valid", "", 0),
        ("confidence", 0.9, 0.2),
        ("Tracking confidence (%)", 90, 20),
    ],
)
def test_rows_in_which_tracking_was_lost_are_invalid(tmp_path, name, good, lost):
    is_lost = (TIME > 3) & (TIME < 5)
    flags = [lost if flag else good for flag in is_lost]
    path = save(tmp_path, table(f"{name},yaw", flags, np.where(is_lost, 0, YAW)))
    time, yaw = read(path, imu_rate_hz=10)
    np.testing.assert_allclose(time, np.flatnonzero(~is_lost) / 10)
    np.testing.assert_allclose(yaw, YAW[~is_lost])
    (entry,) = describe_export(path, hints=head.Hints(imu_rate_hz=10))
    assert entry["invalid_rows"] == is_lost.sum()


@given(
    separator=st.sampled_from(";\t|"),
    decimal=st.sampled_from(".,"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    ending=st.sampled_from(["\n", "\r\n"]),
    title=st.sampled_from(["", "Étude 3, day 2\n\n"]),
    order=st.permutations(range(3)),
    case=st.sampled_from([str.upper, str.title, str.lower]),
)
def test_forms_combine(tmp_path_factory, separator, decimal, encoding, ending, title, order, case):
    rows = (line.split(",") for line in case(CLEAN).splitlines())
    text = "\n".join(separator.join(row[index] for index in order) for row in rows)
    content = (title + text.replace(".", decimal)).replace("\n", ending).encode(encoding)
    assert_is_the_recording(save(tmp_path_factory.mktemp("forms"), content))


TWO_DEVICES = [
    np.repeat(TIME, 2),
    ["Cap-01", "Foot-02"] * 120,
    np.column_stack([YAW, TIME]).ravel(),
]
SETTLED_BY = {
    "device": (table("time_s,Device name,yaw_deg", *TWO_DEVICES), {"device": "cap"}),
    "imu_columns": (table("t,Heading (deg)", TIME, YAW), {"imu_columns": ["yaw:heading"]}),
    "imu_columns, as in yaw:head_yaw": (
        table("t,head_yaw,torso_yaw", TIME, YAW, -YAW),
        {"imu_columns": ["yaw:head_yaw"]},
    ),
    "imu_time_unit": (table("time (jiffies),yaw", TIME * 1000, YAW), {"imu_time_unit": "ms"}),
    "number the columns": (BODY, {"imu_columns": ["time:1", "yaw:2"]}),
    "imu_columns, as in device:": (
        table("time_s,Label,yaw_deg", *TWO_DEVICES),
        {"imu_columns": ["device:Label"], "device": "Cap-01"},
    ),
}


@pytest.mark.parametrize("parameter", SETTLED_BY)
def test_an_ambiguous_file_names_the_parameter_that_settles_it(tmp_path, parameter):
    content, hints = SETTLED_BY[parameter]
    path = save(tmp_path, content)
    with pytest.raises(InputError, match=parameter):
        read(path)
    assert_is_the_recording(path, **hints)


def test_what_a_file_states_beats_a_hint(tmp_path):
    hints = {"imu_angle_unit": "rad", "imu_time_unit": "ms", "imu_rate_hz": 3}
    with pytest.warns(InputWarning, match="but a file that itself shows") as caught:
        assert_is_the_recording(save(tmp_path, CLEAN), **hints)
    assert {str(warning.message).split()[0] for warning in caught} == hints.keys()


@pytest.mark.filterwarnings("ignore:imu_.* but a file that itself shows")
def test_what_a_file_shows_beats_a_hint_that_was_meant_for_another(tmp_path):
    path = save(
        tmp_path, table("time,seconds_elapsed,yaw", EPOCH_MS * 10**6, TIME, np.radians(YAW))
    )
    assert_is_the_recording(path, imu_angle_unit="deg", imu_time_unit="ms")
    assert_is_the_recording(save(tmp_path, table("t,yaw", TIME * 1000, YAW)), imu_rate_hz=50)


BAD = {
    "empty": b"",
    "binary": bytes(range(256)) * 9,
    "'170.0°' in column 'yaw_deg' is not a number": table(
        "t,yaw_deg", TIME, [f"{y}°" for y in YAW]
    ),
    "'24:00:0' in column 'time' is not a time": table(
        "time,yaw_deg", [f"24:00:{t:g}" for t in TIME], YAW
    ),
    "zip archive": b"PK\x03\x04" + bytes(99),
    "no rows of data": HEADER + "\n",
    "no header row": BODY,
    "only blank lines": "\n\n",
    "'yaw_deg' is empty": table("time_s,yaw_deg", TIME, ["null"] * 120),
    "line 2: 'north'": table("time_s,yaw_deg", TIME, ["north"] * 120),
    "commas are both separators and decimal marks": "time_s,yaw_deg\n"
    + table("0,0", TIME, YAW).replace(".", ","),
    "stray quotation mark": CLEAN.replace(LINES[70], '"' + LINES[70]),
    "line 122: the clock goes back": CLEAN + table("0,0,0", TIME, -YAW, TIME),
    "marks every row": table("time_s,yaw_deg,success", TIME, YAW, [0] * 120),
    "scaled or raw unit": table("time_s,yaw (mrad)", TIME, YAW),
    "in a scaled or raw": table("time_s,yaw (0.01 deg)", TIME, YAW),
    "'place' alternates between chest, head": table(
        "time_s,place,gx,gy,gz", TIME, ["head", "chest"] * 60, *[TIME] * 3
    ),
    "'id' alternates between 1, 2": table(
        "time_s,id,yaw_deg", np.repeat(TIME, 2), [1, 2] * 120, [0.5] * 240
    ),
    "imu_gyro_unit": table("time_s,gx,gy,gz,ax,ay,az", *[TIME] * 7),
    "no yaw, quaternion": table("time_s,q1,q2,q3,q4", *[TIME] * 5),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_file_is_named_with_its_cause(tmp_path, cause):
    with pytest.raises(InputError, match=rf"export\.csv.*{cause}"):
        read(save(tmp_path, BAD[cause]))


def test_an_oversized_file_is_refused_unread(tmp_path):
    with save(tmp_path, CLEAN).open("ab") as stream:
        stream.truncate(4 * 2**30 + 1)
    with pytest.raises(InputError, match="size limit of 4 GiB"):
        read(tmp_path / "export.csv")
    (tmp_path / "export.csv").unlink()


@given(st.integers(0, len(CLEAN)), st.binary(max_size=12), st.integers(0, 300))
def test_damage_never_gives_another_kind_of_error(tmp_path_factory, position, junk, lost):
    content = unpadded(".").encode()
    path = save(
        tmp_path_factory.mktemp("damage"), content[:position] + junk + content[position + lost :]
    )
    try:
        (entry,) = describe_export(path)
    except InputError as error:
        assert "export.csv" in str(error)
    else:
        assert entry["samples"] <= 121
