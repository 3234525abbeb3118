"""Download what the tests on real data need into LOOKWALK_DATA."""

from pathlib import Path

from lookwalk import datasets

datasets.fetch("classyglass")
# Most of these state no licence, so only the tests know of them, and not the product's registry.
exports = datasets.read_registry(Path(__file__).parents[1] / "tests" / "imu_exports.csv")
datasets.download(
    exports, "other people's IMU exports, most with no stated licence, for tests only"
)
