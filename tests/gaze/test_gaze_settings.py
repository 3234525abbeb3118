import pytest

from lookwalk import InputError, gaze


def test_a_bad_setting_lists_the_choices():
    with pytest.raises(InputError, match="Did you mean 'fabrik'"):
        gaze.Turning(solver="fabric")
