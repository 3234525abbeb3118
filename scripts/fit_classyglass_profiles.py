"""Fit data/classyglass/profiles.json, or the file that is named, to the ClassyGlass Dataset.

These are the steps of notebooks 01 and 03, with the default settings.
"""

import sys

from lookwalk import datasets, head
from lookwalk._core.bundled import bundled


def fit_profiles() -> head.Profiles:
    """Both kinds of profile, from all 20 people. The data set is downloaded if it is missing."""
    recordings, _ = head.read_recordings(datasets.fetch("classyglass"))
    cohort = head.clean(head.resample(recordings))
    sessions, switches = head.estimate_sessions(cohort)
    return head.fit_profiles(sessions, switches, individuals=head.fit_individuals(cohort))


if __name__ == "__main__":
    path = sys.argv[1] if sys.argv[1:] else bundled("data", "classyglass", "profiles.json")
    head.save_profiles(fit_profiles(), path)
