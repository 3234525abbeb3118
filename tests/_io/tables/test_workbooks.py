import zipfile

import openpyxl
import pytest

from lookwalk import InputError
from lookwalk._io.tables import find_layout, iter_rows, read_table, workbooks

ROWS = [["time", "yaw", "note"], [0, 5], [], [1, 6, "a"]]
AS_TEXT = [["0", "5", ""], ["", "", ""], ["1", "6", "a"]]


def write_book(path, formatted=None):
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    if formatted:
        book.active[formatted].number_format = "0.00"
    book.save(path)
    return path


def edit_sheet(path, old, new):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert old in parts["xl/worksheets/sheet1.xml"]
    parts["xl/worksheets/sheet1.xml"] = parts["xl/worksheets/sheet1.xml"].replace(old, new)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


def layout_of(path):
    return find_layout(path, lambda names: "yaw" in names, "a yaw")


@pytest.mark.parametrize("formatted", [None, "XFD1", "XFD2", "XFD2000", "XFD1048576"])
def test_a_far_formatted_cell_adds_no_row_and_no_column(tmp_path, formatted):
    path = write_book(tmp_path / "a.xlsx", formatted)
    assert [len(row) for row in workbooks.sheet_openings(path, 3)["Sheet"]] == [3, 3, 3]
    assert list(iter_rows(layout_of(path))) == AS_TEXT


def test_a_stated_size_that_is_too_small_loses_nothing(tmp_path):
    path = edit_sheet(write_book(tmp_path / "a.xlsx"), b'ref="A1:C4"', b'ref="A1:A1"')
    assert list(iter_rows(layout_of(path))) == AS_TEXT


def test_a_row_number_beyond_any_sheet_is_not_counted_up_to(tmp_path):
    far_row = b'<row r="4000000000"/></sheetData>'
    path = edit_sheet(write_book(tmp_path / "a.xlsx"), b"</sheetData>", far_row)
    assert read_table(layout_of(path), [1]).text[1].tolist() == ["5", "6"]


def test_a_zip_bomb(tmp_path, monkeypatch):
    path = edit_sheet(
        write_book(tmp_path / "a.xlsx"), b"<sheetData>", b"<sheetData>" + b" " * 2**24
    )
    with pytest.raises(InputError, match="unpacks to more than the limit of 100 times its size"):
        layout_of(path)
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match=r"unpacks to more than the limit of .* GiB"):
        layout_of(write_book(path))


def test_a_sheet_that_breaks_off(tmp_path):
    path = edit_sheet(write_book(tmp_path / "a.xlsx"), b"</sheetData>", b"<row")
    with pytest.raises(InputError, match="the workbook is damaged"):
        layout_of(path)
