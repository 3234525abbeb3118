import pytest

from lookwalk import InputError
from lookwalk.runs.configuration.run_config import read_request
from lookwalk.runs.sweeps.parameter_grid import distinct_tasks, expand_grid, read_axes


def points(*options, study="demo", only="02", **parameters):
    request = read_request(study, only, parameters, None)
    return expand_grid(request, read_axes(request, options))


MANY = ",".join(map(str, range(1000)))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([f"size={MANY}", f"factor={MANY}", f"seed={MANY}"], "1,000,000,000 points"),
        ([], "needs a grid"),
        (["size"], "NAME=V1,V2"),
        (["size=1,,2"], "is empty"),
        (["size=1,big"], "size must be a number"),
        (["size=1,1.0"], "size=1.0 twice"),
        (["size=1", "size=2"], "given twice"),
        (["sise=1"], "Did you mean 'size'"),
        (["study=demo,smoke"], "no parameter 'study'"),
        (["word=a,b"], "would change nothing"),
    ],
)
def test_a_bad_grid_is_refused_before_it_starts(project, options, cause):
    with pytest.raises(InputError, match=cause):
        points(*options)
    assert not (project / "outputs").exists()


def test_options_take_precedence_over_a_studys_grid(project):
    (project / "s.yaml").write_text("grid: {size: [1, 2], factor: [1, 2], seed: [1, 2]}")
    grid = points("factor=7,8,9", study="s.yaml", seed="5")
    assert [tuple(point.values.values()) for point in grid] == [
        (s, f) for s in (1, 2) for f in (7, 8, 9)
    ]
    assert len(distinct_tasks(grid)) == 2 + 6
