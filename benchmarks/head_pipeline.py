"""Preprocessing to profiles: against a plain pandas loop, and as the cohort grows."""

import sys
import time
import tracemalloc

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk import head
from measuring import best_time, report
from plain_head import sessions_and_profiles

PAPER_PARTICIPANTS = 20


def run_pipeline(recordings: list[xr.Dataset], *, as_published: bool = False) -> pd.DataFrame:
    """Go from recordings to each action's parameters, by default or by the paper's rules."""
    cleaning = head.Cleaning(body_turns="keep") if as_published else None
    segmentation = head.Segmentation(profile_estimator="windows") if as_published else None
    cohort = head.clean(head.resample(recordings), cleaning)
    sessions, switches = head.estimate_sessions(cohort, segmentation)
    head.fit_profiles(sessions, switches)
    return head.summarize_sessions(sessions).set_index("action")


def peak_bytes(recordings: list[xr.Dataset]) -> int:
    """The most memory that the pipeline holds at once."""
    tracemalloc.start()
    run_pipeline(recordings)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def main() -> bool:
    """Check that the two agree, report speed and growth, and say whether all targets are met."""
    paper_size = head.synthesize_recordings(participants=PAPER_PARTICIPANTS)
    tenfold = head.synthesize_recordings(participants=10 * PAPER_PARTICIPANTS)

    profiles = run_pipeline(paper_size, as_published=True)
    started = time.perf_counter()
    _, plain_profiles = sessions_and_profiles(paper_size)
    plain_s = time.perf_counter() - started
    np.testing.assert_allclose(profiles[plain_profiles.columns], plain_profiles, rtol=1e-9)

    as_published_s = best_time(lambda: run_pipeline(paper_size, as_published=True), repeats=3)
    paper_size_s = best_time(lambda: run_pipeline(paper_size), repeats=3)
    tenfold_s = best_time(lambda: run_pipeline(tenfold), repeats=3)
    print(f"600 recordings: {paper_size_s:.2f} s, against {plain_s:.0f} s for the plain loop")
    windows_speedup = plain_s / as_published_s
    memory_growth = peak_bytes(tenfold) / peak_bytes(paper_size)
    are_met = [
        report("Windows against the plain loop, same numbers", windows_speedup, "x", least=100),
        report("The default against the plain loop", plain_s / paper_size_s, "x", least=100),
        report("Time for ten times the cohort", tenfold_s / paper_size_s, "x", most=12),
        report("Memory for ten times the cohort", memory_growth, "x", most=12),
    ]
    return all(are_met)


if __name__ == "__main__":
    sys.exit(not main())
