import json

from support import lookwalk

EXPORT = "time_ms,device,yaw\n" + "".join(
    f"{n * 100},{name},{n / 20}\n" for n in range(41) for name in ("cap", "鞋")
)


def test_inspect(tmp_path):
    path = tmp_path / "two.csv"
    path.write_text(EXPORT, encoding="utf-8")
    unsettled = lookwalk("inspect", path)
    assert unsettled.returncode == 2
    assert "imu_angle_unit" in unsettled.stderr
    assert "Traceback" not in unsettled.stderr

    entries = json.loads(lookwalk("inspect", path, "--json", "-p", "imu_angle_unit", "deg").stdout)
    expected = {"samples": 41, "duration_s": 4, "rate_hz": 10, "yaw_range_deg": 2}
    assert [entry["device"] for entry in entries] == ["cap", "鞋"]
    assert all(expected.items() <= entry.items() for entry in entries)
    plain = lookwalk("inspect", path, "-p", "imu_angle_unit", "rad", "-p", "device", "cap").stdout
    assert "yaw_range_deg  114.59" in plain
