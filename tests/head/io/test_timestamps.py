import numpy as np
import pytest

from lookwalk import InputError
from lookwalk.head.io.timestamps import parse_timestamps

DAY_S = 86400


def seconds_between(first, last):
    start_s, end_s = parse_timestamps(np.array([first, last], dtype="T"), None, "a.csv")
    return end_s - start_s


@pytest.mark.parametrize(
    ("first", "last", "expected_s"),
    [
        ("01/02/2024 23:59:59", "02/02/2024 00:00:01", 2),
        ("01/02/2024 23:59:59", "01/03/2024 00:00:01", 2),
        ("12.02.2024 23:59:59", "13.02.2024 00:00:01", 2),
        ("31/12/2024 23:59:59", "01/01/2025 00:00:01", 2),
        ("11/02/2024 10:00:00", "14/02/2024 10:00:00", 3 * DAY_S),
        ("2024-02-01 10:00:00", "2024-03-01 10:00:00", 29 * DAY_S),
        ("1 Feb 2024 10:00:00", "3 Feb 2024 10:00:00", 2 * DAY_S),
        ("12:59:59 PM", "1:00:01 p.m.", 2),
        ("2024-03-31T01:59:59+01:00", "2024-03-31T03:00:01+02:00", 2),
        ("01:59:59 GMT-0500", "03:00:01 GMT-0400", 2),
    ],
)
def test_the_time_between_two_timestamps(first, last, expected_s):
    assert seconds_between(first, last) == expected_s


def test_dates_that_could_be_days_or_months_apart_are_refused():
    with pytest.raises(InputError, match=r"'01/02/2024' and '03/02/2024'.*day or the month first"):
        seconds_between("01/02/2024 10:00:00", "03/02/2024 10:00:00")


@pytest.mark.parametrize("cell", ["", "null", "10:61:00", "25:00:00", "soon"])
def test_what_is_no_time_is_nan(cell):
    assert np.isnan(seconds_between("10:00:00", cell))
