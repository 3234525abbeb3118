from pathlib import Path

import pytest

from lookwalk import InputError
from lookwalk.runs.configuration.parameters import Parameter, convert_value, parse_cell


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
    assert repr(convert_value(Parameter("x", kind, None), given, "-p", Path())) == repr(expected)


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
        convert_value(Parameter("x", kind, None), given, "-p", Path())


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
