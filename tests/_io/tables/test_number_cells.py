import numpy as np
import pytest

from lookwalk._io.tables import decimal_mark, parse_numbers


def cells(*texts):
    return np.array(texts, dtype="T")


@pytest.mark.parametrize(
    ("texts", "decimal", "expected"),
    [
        (["1.5", "-2e3", "+.5", "−4", "１２"], ".", [1.5, -2000, 0.5, -4, 12]),
        (["1,234", "1,234,567.5", "12"], ".", [1234, 1234567.5, 12]),
        (["1.234", "-1.234,5", "0,25"], ",", [1234, -1234.5, 0.25]),
        (["1 234,5", "1\u202f234,5", "1'234,5"], ",", [1234.5] * 3),
        (["1,750", "1.750"], "", [1.75, 1.75]),
        (["0,5", "1.250", "2.5"], ",", [0.5, 1.25, 2.5]),
    ],
)
def test_spellings_of_numbers(texts, decimal, expected):
    assert parse_numbers(cells(*texts), decimal).tolist() == expected


@pytest.mark.parametrize(
    "text", ["", "null", "inf", "(3)", "3-", "4 ms", "'5", "1,2,3", "1 2", "1_0", "True"]
)
def test_anything_else_is_no_number(text):
    values = parse_numbers(cells(text, "1"), ".")
    np.testing.assert_array_equal(values, [np.nan, 1])


def test_a_long_column_keeps_its_order_and_its_digits():
    values = np.random.default_rng(0).normal(size=25_003)
    parsed = parse_numbers(cells(*map(repr, values.tolist())), ".")
    np.testing.assert_allclose(parsed, values, rtol=1e-12)


@pytest.mark.parametrize(
    ("texts", "mark"),
    [
        (["0.125"], "."),
        (["1,5"], ","),
        (["1.234,567"], ","),
        (["1,234,567"], "."),
        (["1,234", "12", "01.02.2024", "word"], ""),
        ([], ""),
    ],
)
def test_the_decimal_mark_comes_from_unambiguous_numbers(texts, mark):
    assert decimal_mark([cells(*texts)]) == mark
