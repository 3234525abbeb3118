import numpy as np
import pytest

from head_exports import (
    YAW,
    read,
    save,
    stamped,
    table,
)
from lookwalk import InputError


@pytest.mark.parametrize(
    "content",
    [
        table("yaw_deg", YAW),
        table("counter,yaw_deg", range(120), YAW),
        table("time,yaw_deg", range(120), YAW),
        stamped("%Y-%m-%d %H:%M:%S"),
    ],
)
def test_an_unknown_time_base_is_settled_by_the_rate(tmp_path, content):
    path = save(tmp_path, content)
    with pytest.raises(InputError, match="imu_rate_hz"):
        read(path)
    np.testing.assert_allclose(read(path, imu_rate_hz=10)[0], np.arange(120) / 10)


def test_a_time_unit_is_not_guessed_where_two_would_fit(tmp_path):
    path = save(tmp_path, table("time,yaw_deg", np.arange(120) * 1000, YAW))
    with pytest.raises(InputError, match="imu_time_unit"):
        read(path)
    assert read(path, imu_time_unit="us")[0][-1] == pytest.approx(0.119)


def test_thousands_among_whole_numbers(tmp_path):
    content = table(
        "Time (ms),yaw_deg", [f"{n * 100:,}" for n in range(120)], range(120), separator=";"
    )
    np.testing.assert_allclose(read(save(tmp_path, content))[0], np.arange(120) / 10)


def test_a_counter_keeps_the_time_of_lost_packets_across_an_overflow(tmp_path):
    counts = np.delete(np.arange(130), np.s_[40:50])
    content = "// Update Rate: 20.0Hz\n" + table("PacketCounter,Yaw", (counts + 65500) % 65536, YAW)
    np.testing.assert_allclose(read(save(tmp_path, content))[0], counts / 20, atol=1e-9)
