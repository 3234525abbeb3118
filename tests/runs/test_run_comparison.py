import pytest

from lookwalk import runs
from support import lookwalk


@pytest.mark.full
def test_compare_names_the_parameters_and_results_that_differ(project):
    first = runs.run(only="02")
    assert (
        lookwalk("compare", first, runs.run(only="02", force=True)).stdout
        == "The runs do not differ.\n"
    )
    runs.run(parameters={"factor": 5})
    result = lookwalk("compare", first, "outputs/demo/latest")
    assert result.returncode == 0
    assert result.stdout.splitlines() == [
        "Parameter differences:",
        "  factor: 2, then 5",
        "Result differences:",
        "  02_second/result.csv: value (2 of 2, by up to 3)",
        "  02_second/second.json: value (differs, by up to 3)",
        "  03_apart: only in the second",
    ]
