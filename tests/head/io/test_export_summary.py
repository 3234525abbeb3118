import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from head_exports import (
    save,
    table,
    write_pair,
)
from lookwalk.head.io import describe_export


def test_quality_is_counted(tmp_path):
    time = np.r_[np.arange(50), 49, np.arange(80, 130)] / 10
    content = table("time_s,yaw_deg", time, [*np.arange(100) * 5 % 360, "null"])
    (entry,) = describe_export(save(tmp_path, content))
    expected = {"samples": 100, "invalid_rows": 1, "duplicates": 1, "gaps": 1, "gap_s": 3.1}
    expected |= {"duration_s": 12.8, "rate_hz": 10, "yaw_range_deg": 495}
    assert {name: entry[name] for name in expected} == expected


def test_half_of_a_pair_is_fused_with_the_file_beside_it(tmp_path):
    write_pair(tmp_path, Rotation.identity())
    (entry,) = describe_export(tmp_path / "gyroscope.csv")
    assert entry["yaw_range_deg"] == pytest.approx(120, abs=2)
    assert "paired with accelerometer.csv" in entry["notes"]

    (tmp_path / "accelerometer.csv").unlink()
    (entry,) = describe_export(tmp_path / "gyroscope.csv")
    assert (entry["usable"], entry["yaw_range_deg"]) == (False, None)
    assert "no accelerometer file lies beside it" in entry["problem"]
