"""Names that differ only in case or stray punctuation are one name, or a question."""

import pytest

from lookwalk import InputError, InputWarning
from lookwalk._io import unify_names


@pytest.mark.parametrize(
    ("usual", "stray"),
    [
        ("P1", "p1"),
        ("P1", "P_1"),
        ("P1", "P1."),
        ("walking", "Walking,"),
        ("walking", "'walking'"),
        ("walking", "walking\N{NO-BREAK SPACE}"),
        ("moving_head", "moving head"),
        ("moving_head", "moving-head"),
        ("sit-stand", "sit\N{EN DASH}stand"),
        ("Zoë", "Zoe\N{COMBINING DIAERESIS}"),
    ],
)
def test_a_stray_spelling_takes_the_usual_one(usual, stray):
    with pytest.warns(InputWarning, match="is taken to be"):
        assert unify_names([stray, usual, usual], "action") == {usual: usual, stray: usual}


@pytest.mark.parametrize(
    "names",
    [
        ["-5", "+5", "5", "5%"],
        ["slope_-5", "slope_5"],
        ["P1.1", "P11", "P1_1", "P1-1"],
        ["1. 2", "12"],
        ["A", "A+"],
        ["1/2", "12"],
        ["P1", "P01"],
        ["?", "!"],
    ],
)
def test_marks_that_carry_meaning_keep_names_apart(names):
    assert unify_names(names, "condition") == {name: name for name in names}


@pytest.mark.parametrize(
    "names", [["slope-5", "slope5"], ["A-", "a"], ["P1", "P1*"], ["P1/", "P1"]]
)
def test_a_mark_that_may_mean_something_is_a_question(names):
    with pytest.raises(InputError, match="one condition, or two"):
        unify_names(names, "condition")
