import pytest

from lookwalk import InputError
from lookwalk._io.tables import find_layout, iter_rows


def layout_of(folder, text):
    def score(names):
        return sum(name.lower().startswith(("time", "yaw")) for name in names)

    (folder / "a.csv").write_text(text, encoding="utf-8")
    return find_layout(folder / "a.csv", score, "a time")


@pytest.mark.parametrize(
    ("text", "names", "first_row"),
    [
        ("time;yaw\n0,1;2,5\n0,2;2,6\n", ("time", "yaw"), ["0,1", "2,5"]),
        ("time;yaw, left\n0,1;2,5\n", ("time", "yaw, left"), ["0,1", "2,5"]),
        ('"time","yaw; left"\n1,2\n', ("time", "yaw; left"), ["1", "2"]),
        ("time\tyaw\tlab's\tday's\n1\t2\t\t\n", ("time", "yaw", "lab's", "day's"), [*"12", "", ""]),
        ("# time (s)  yaw\n 1   2\n", ("time(s)", "yaw"), ["1", "2"]),
        ("yaw angle\n1\n2\n", ("yaw angle",), ["1"]),
        ("Yaw over time\ntime,yaw\n1 May,2\n", ("time", "yaw"), ["1 May", "2"]),
        ("Lab A; room B, east\n\ntime|yaw\n1|2\n", ("time", "yaw"), ["1", "2"]),
        ("time;yaw\n[s];[deg]\n0,1;2\n", ("time (s)", "yaw (deg)"), ["0,1", "2"]),
        ("time, yaw\n0,1, 2,5\n", ("time", "yaw"), ["0.1", "2.5"]),
    ],
)
def test_header_and_separator(tmp_path, text, names, first_row):
    layout = layout_of(tmp_path, text)
    assert layout.names == names
    assert next(iter_rows(layout)) == first_row


def test_the_preamble_is_kept(tmp_path):
    layout = layout_of(tmp_path, "sep=,\nRate:,60Hz\ntime,yaw\n1,2\n")
    assert (layout.preamble, layout.header_lines) == ("sep= \nRate: 60Hz", 3)


def test_with_no_header_the_message_quotes_the_file(tmp_path):
    with pytest.raises(InputError, match=r"no header row names a time\. It has 'a, b'"):
        layout_of(tmp_path, "\nTitle\na;b\n1;2\n")
