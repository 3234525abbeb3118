"""Short files, mostly of ASCII, in the encodings that spreadsheets and editors save."""

import pytest

from lookwalk import InputError
from lookwalk._io import read_text, read_yaml
from lookwalk._io.tables import find_layout, read_table

WESTERN = [
    ["Conceição"],
    ["Jääskeläinen"],
    ["Zoë"],
    ["Hélène"],
    ["Müller"],
    ["Muñoz", "Søren", "François"],
]
CYRILLIC = [["Иванов"], ["Ольга"], ["Пётр Смирнов"], ["Мария", "Юля", "Щербакова"]]
CHINESE = [["张伟"], ["王芳", "李娜"], ["黄晓明"], ["张伟", "王芳", "李娜"]]
# Both are valid UTF-8 that looks more like prose when it is read as GBK or Windows-1252.
ODD_IN_UTF8 = [["Jääskeläinen"], ["欧阳娜娜"]]
SAVED_AS = [
    *[("cp1252", names) for names in WESTERN],
    *[("cp1251", names) for names in CYRILLIC],
    *[("gbk", names) for names in CHINESE],
    *[
        (encoding, names)
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
        for names in (WESTERN[0], CYRILLIC[0], CHINESE[0], *ODD_IN_UTF8, ["Ann"])
    ],
]


def participants_of(path):
    layout = find_layout(path, lambda names: "participant" in names, "a participant")
    return read_table(layout, [1], strict=True).text[1].tolist()


@pytest.mark.parametrize("ascii_rows", [0, 150])
@pytest.mark.parametrize(("encoding", "names"), SAVED_AS, ids=str)
def test_names_in_a_list_of_recordings(tmp_path, encoding, names, ascii_rows):
    people = ["Tom"] * ascii_rows + names
    rows = [f"raw/{number}.csv,{name},walking\r\n" for number, name in enumerate(people)]
    path = tmp_path / "list.csv"
    path.write_bytes("".join(["file,participant,action\r\n", *rows]).encode(encoding))
    assert participants_of(path) == people


@pytest.mark.parametrize(("encoding", "names"), SAVED_AS, ids=str)
def test_names_in_yaml(tmp_path, encoding, names):
    path = tmp_path / "persona.yaml"
    path.write_bytes(f"name: {', '.join(names)}\nmass_kg: 70\n".encode(encoding))
    assert read_yaml(path, "persona") == {"name": ", ".join(names), "mass_kg": "70"}


@pytest.mark.parametrize(
    ("encoding", "header"),
    [
        ("gbk", "时间,设备名称,加速度X(g),角速度X(°/s),角度Z(°),温度(℃)"),
        ("cp1252", "Time,Device,Acc X(m/s²),Gyro X(°/s),Angle Z(°),Field(µT)"),
        ("cp1251", "Время,Датчик,Ускорение,Скорость,Yaw (°),Температура"),
    ],
)
def test_a_header_is_not_drowned_by_the_numbers_below_it(tmp_path, encoding, header):
    path = tmp_path / "export.csv"
    path.write_bytes((header + "\n" + "0.1,WT901,0.98,1.25,170.5,21\n" * 9000).encode(encoding))
    assert find_layout(path, len, "any").names == tuple(header.split(","))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gbk"])
@pytest.mark.parametrize("shift", range(3))
def test_the_opening_of_a_long_file_may_end_inside_a_character(tmp_path, encoding, shift):
    name = "头部传感器" * 20
    path = tmp_path / "list.csv"
    text = "x" * shift + "file,participant\n" + f"1,{name}\n" * 700
    path.write_bytes(text.encode(encoding))
    assert participants_of(path) == [name] * 700


@pytest.mark.parametrize(
    "text",
    ["", "{}", "### a ###\n", "a\n" + "\0" * 99, "a\n1\n\0\0", "a\n1\0\n2\n", "a\r\n1\r\n\x1a"],
)
def test_ascii_is_read_as_it_is(tmp_path, text):
    (tmp_path / "a.txt").write_bytes(text.encode())
    assert read_text(tmp_path / "a.txt", 2**20) == text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (bytes(range(256)) * 9, "binary file"),
        (bytes(99), "binary file"),
        (b"\x1f\x8b" + bytes(9), "gzip archive"),
        (b"\xd0\xcf\x11\xe0" + bytes(9), "old Excel workbook"),
        (b"a" * (2**20 + 1), "over 1 MiB"),
    ],
    ids=range(5),
)
def test_what_is_not_text_is_refused(tmp_path, content, cause):
    (tmp_path / "a.txt").write_bytes(content)
    with pytest.raises(InputError, match=rf"a\.txt: .*{cause}"):
        read_text(tmp_path / "a.txt", 2**20)


def test_a_folder_or_a_missing_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="not a file"):
        read_text(tmp_path, 99)
    with pytest.raises(InputError, match="cannot be opened"):
        read_text(tmp_path / "gone.txt", 99)
