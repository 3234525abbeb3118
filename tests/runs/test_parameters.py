from pathlib import Path

import pytest

from lookwalk import InputError, InputWarning
from lookwalk.runs.parameters import Parameter, convert, parse_cell
from lookwalk.runs.runner import plan_run
from support import edit, write_notebook


@pytest.mark.parametrize(
    ("kind", "given", "expected"),
    [
        ("str", "007", "007"),
        ("int", "007", 7),
        ("int", "1e3", 1000),
        ("int", "12345678901234567891", 12345678901234567891),
        ("float", "1e-3", 0.001),
        ("float", 2, 2.0),
        ("bool", "false", False),
        ("bool", "Yes", True),
        ("list[str]", "a, b c", ["a", "b c"]),
        ("list[str]", "007", ["007"]),
        ("list[str]", "", []),
        ("list[str]", "('a', 'b')", ["a", "b"]),
        ("list[str]", "[a, b]", ["a", "b"]),
        ("list[float]", "-5,1e1", [-5.0, 10.0]),
        ("list[float]", 3, [3.0]),
        ("Path", "", ""),
    ],
)
def test_values_take_the_declared_type(kind, given, expected):
    assert repr(convert(Parameter("x", kind, None), given, "-p", Path())) == repr(expected)


@pytest.mark.parametrize(
    ("kind", "given"),
    [
        ("int", "2.5"),
        ("int", True),
        ("float", "nan"),
        ("float", "1,5"),
        ("float", None),
        ("bool", "maybe"),
        ("str", 7),
        ("list[float]", "1,b"),
        ("str", ["a"]),
    ],
)
def test_a_value_of_the_wrong_type(kind, given):
    with pytest.raises(InputError, match="-p: x must be"):
        convert(Parameter("x", kind, None), given, "-p", Path())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("double: float = 2 * rate", "must be a literal"),
        ("gain: float = 1  # k=1 is neutral", "second '='"),
        ("gain = 1", "name: type = value"),
        ("gain: dict = {}", "type of gain"),
        ("rate: float = 2", "declared twice"),
        ("gain: float = (", "never closed"),
    ],
)
def test_a_cell_that_papermill_would_get_wrong(line, cause):
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        parse_cell(f"rate: float = 1\n{line}", "notebook")


def planned(study="demo", only="", **parameters):
    return plan_run(study, only, parameters, None)


def test_precedence(project):
    (project / "s.yaml").write_text("size: 2\ncode: 007\nflag: no\nnames: [1e3, NO]\nfactor: 5")
    edit(project / "notebooks/02_second.ipynb", "factor: int = 2", "factor: int = 3")
    expected = {"code": "007", "flag": False, "size": 2, "names": ["1e3", "NO"], "factor": 3}
    assert planned("s.yaml").parameters == expected | {"seed": 0, "source": "", "word": "x"}
    chosen = planned("s.yaml", size="1.0", factor="2").parameters
    assert (chosen["size"], chosen["factor"]) == (1, 2)


def test_paths_are_relative_to_where_they_were_written(project):
    (project / "studies").mkdir()
    (project / "studies/base.yaml").write_text("source: in.txt\nsize: 3")
    (project / "child.yaml").write_text("extends: studies/base.yaml\nsize: 4")
    chosen = planned("child.yaml").parameters
    assert (chosen["source"], chosen["size"]) == (str(project / "studies/in.txt"), 4)
    assert planned("child.yaml", source="in.txt").parameters["source"] == str(project / "in.txt")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_study_however_it_was_saved(project, encoding):
    (project / "s.yaml").write_bytes(
        "# é\r\ncode: Zoë\r\nsize: 1e-3\r\nsource:\r\n".encode(encoding)
    )
    chosen = planned("s.yaml").parameters
    assert (chosen["code"], chosen["size"], chosen["source"]) == ("Zoë", 0.001, "")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sise: 2", "Did you mean 'size'"),
        ("size: 2\nsize: 3", "line 2: size is set twice"),
        ("size: big", "size must be a number"),
        ("code: {a}_{b}", "line 1: not valid YAML"),
        ("- size", "name: value"),
        ("format_version: 99", "newer lookwalk"),
        ("extends: s.yaml", "extends itself"),
    ],
)
def test_a_bad_study(project, text, cause):
    (project / "s.yaml").write_text(text)
    with pytest.raises(InputError, match=rf"s\.yaml.*{cause}"):
        planned("s.yaml")


@pytest.mark.parametrize(
    ("only", "steps"),
    [("02", "12"), ("3", "3"), ("01,03", "13"), ("02-09", "123"), ("03_apart", "3")],
)
def test_only_brings_upstream_steps_and_no_others(project, only, steps):
    assert "".join(name[1] for name in planned(only=only).notebooks) == steps


def test_unknown_and_idle_choices(project):
    with pytest.raises(InputError, match="no step '07'"):
        planned(only="07")
    with pytest.raises(InputError, match="Did you mean 'public'"):
        planned("pubic")
    with pytest.raises(InputError, match="neither a YAML file"):
        planned("~nobody-at-all/s.yaml")
    with pytest.warns(InputWarning, match="factor has no effect"):
        planned(only="01", factor="3")


def test_a_parameter_belongs_to_one_notebook(project):
    write_notebook(project, "04_twin", "size: float = 1")
    with pytest.raises(InputError, match="size is declared in both 01_first and 04_twin"):
        planned()
