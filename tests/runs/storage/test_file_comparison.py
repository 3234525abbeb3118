import pytest
import xarray as xr

from lookwalk.runs.storage import result_files
from lookwalk.runs.storage.file_comparison import compare_files


@pytest.mark.parametrize(
    ("second", "change"),
    [
        ("a,b\nx,1.00000001\nNA,\n", ""),
        ("a,b\nx,1.001\nNA,\n", "b (1 of 2, by up to 0.001)"),
        ("a,b\nx,1\nNA,2\n", "b (1 of 2)"),
        ("a,c\ny,1\nNA,\n", "a (1 of 2), b (removed), c (added)"),
        ("a,b\nx,1\n", "2 rows, then 1"),
    ],
)
def test_tables_are_compared_beyond_rounding(tmp_path, second, change):
    (tmp_path / "1.csv").write_text("a,b\nx,1\nNA,\n")
    (tmp_path / "2.csv").write_text(second)
    assert compare_files(tmp_path / "1.csv", tmp_path / "2.csv") == change


def test_datasets_are_compared_by_variable(tmp_path):
    for name, last in (("1", 2), ("2", 2 + 1e-12), ("3", 2.5)):
        result_files.write_dataset(
            xr.Dataset({"yaw": ("t", [1.0, last], {"units": "degree"})}), tmp_path / f"{name}.nc"
        )
    assert compare_files(tmp_path / "1.nc", tmp_path / "2.nc") == ""
    assert compare_files(tmp_path / "1.nc", tmp_path / "3.nc") == "yaw (1 of 2, by up to 0.5)"
