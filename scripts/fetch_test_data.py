"""Download what the tests on real data need into LOOKWALK_DATA."""

from pathlib import Path

from lookwalk import datasets

for name in datasets.CREDITS:
    datasets.fetch(name)
# Most of these state no licence, so only the tests know of them, and not the product's registry.
exports = datasets.read_registry(Path(__file__).parents[1] / "tests" / "sample_files.csv")
datasets.download(
    exports, "other people's sample files, most with no stated licence, for tests only"
)
