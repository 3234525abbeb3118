import pytest

from head_cases import MINUTE_S
from lookwalk import head


def test_drift_is_the_range_of_the_heading():
    cohort = head.resample([head.make_recording("P", "walk", "1", MINUTE_S, 6 * MINUTE_S % 360)])
    assert head.measure_drift(cohort).item() == pytest.approx(6 * 59.9)
