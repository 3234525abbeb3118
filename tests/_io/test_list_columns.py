"""Every column of a list is ours, the user's own, or refused."""

from pathlib import Path

import pytest

from lookwalk import InputError
from lookwalk._io import match_columns

SPELLINGS = {"file": ["path"], "session": ["trial", "take"], "mass_kg": ["weight_kg"]}


def match(*header):
    return match_columns(header, SPELLINGS, Path("list.csv"), {"weight": "mass_kg"})


def test_spellings_are_understood_whatever_their_case_and_punctuation():
    assert match("Path", "Weight (kg)", "shoes") == ({"file": 0, "mass_kg": 1}, {"shoes": 2})


def test_our_own_name_outranks_a_spelling_which_is_then_kept():
    assert match("file", "trial", "session") == ({"file": 0, "session": 2}, {"trial": 1})


@pytest.mark.parametrize("header", [("file", "File"), ("file", "path"), ("file", "trial", "take")])
def test_two_equal_claims_to_one_column_are_refused(header):
    with pytest.raises(InputError, match="all mean"):
        match(*header)


@pytest.mark.parametrize(("heading", "meant"), [("sesion", "session"), ("Weight (lb)", "mass_kg")])
def test_a_column_that_looks_meant_for_us_is_refused_with_a_suggestion(heading, meant):
    with pytest.raises(InputError, match=f"Did you mean '{meant}'"):
        match("file", heading)
    assert match("file", heading, meant).others == {heading: 1}


def test_blank_and_repeated_headings_are_kept_under_their_numbers():
    assert match("file", "note", "", "note").others == {"note": 1, "column 3": 2, "note 4": 3}
