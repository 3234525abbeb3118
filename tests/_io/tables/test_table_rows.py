import pytest

from lookwalk import InputError
from lookwalk._io.tables import find_layout, read_table

GROUPED = ["1,100", "1,200", "1,300"]


def table_of(folder, times, yaws):
    rows = [f"{time}\t{yaw}\n" for time, yaw in zip(times, yaws, strict=True)]
    (folder / "a.tsv").write_text("".join(["time\tyaw\n", *rows]))
    return read_table(find_layout(folder / "a.tsv", len, "any"), [0, 1])


@pytest.mark.parametrize(("yaw", "first_time"), [("0.5", 1100), ("0,5", 1.1), ("12,345", 1.1)])
def test_another_column_settles_what_a_comma_means(tmp_path, yaw, first_time):
    assert table_of(tmp_path, GROUPED, [yaw] * 3).numbers(0, is_large=True)[0] == first_time


def test_a_comma_that_nothing_settles_is_refused(tmp_path):
    table = table_of(tmp_path, GROUPED, [1, 2, 3])
    with pytest.raises(InputError, match=r"line 2: '1,100' in column 'time' is ambiguous"):
        table.numbers(0, is_large=True)
    assert table.numbers(0).tolist() == [1.1, 1.2, 1.3]


@pytest.mark.parametrize("cell", ["(1.5)", "1.5-", "1.5 deg", "1.5°", "'1.5"])
def test_accountants_signs_and_units_in_cells_are_refused(tmp_path, cell):
    with pytest.raises(InputError, match=r"line 2: .* in column 'yaw' is not a number"):
        table_of(tmp_path, range(9), [cell] * 9).numbers(1)


def test_rows_keep_their_line_numbers_past_what_is_skipped(tmp_path):
    (tmp_path / "a.csv").write_text("time,yaw\n1,5\n\n# note\ntime,yaw\n2,6\n3\nTotal,11\n")
    table = read_table(find_layout(tmp_path / "a.csv", len, "any"), [1])
    assert (table.text[1].tolist(), table.lines.tolist()) == (["5", "6"], [2, 6])
    assert table.broken_rows == 1
