"""Preprocessing to profiles: against a plain pandas loop, and as the cohort grows."""

import sys
import tracemalloc

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk import head
from measuring import best_time, report
from plain_head import sessions_and_profiles


def profile(recordings: list[xr.Dataset]) -> pd.DataFrame:
    cohort = head.clean(head.resample(recordings))
    windows, switches = head.measure_windows(cohort), head.find_switches(cohort)
    labelled = head.label_windows(windows, head.fit_thresholds(windows))
    sessions = head.session_parameters(labelled, switches)
    head.fit_profiles(sessions, switches)
    return head.summarize_sessions(sessions).set_index("action")


def peak_bytes(recordings: list[xr.Dataset]) -> int:
    tracemalloc.start()
    profile(recordings)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main() -> bool:
    paper, tenfold = (head.synthesize_recordings(participants=count) for count in (20, 200))
    ours, plain = profile(paper), []
    plain_s = best_time(lambda: plain.append(sessions_and_profiles(paper)[1]))
    np.testing.assert_allclose(ours[plain[0].columns], plain[0], rtol=1e-9)
    paper_s, tenfold_s = (
        best_time(lambda each=each: profile(each), 3) for each in (paper, tenfold)
    )
    print(f"600 recordings: {paper_s:.2f} s, against {plain_s:.0f} s for the plain loop")
    growth = peak_bytes(tenfold) / peak_bytes(paper)
    return all(
        [
            report(
                "Faster than the plain loop, with the same numbers",
                plain_s / paper_s,
                "x",
                least=30,
            ),
            report("Time for ten times the cohort", tenfold_s / paper_s, "x", most=12),
            report("Memory for ten times the cohort", growth, "x", most=12),
        ]
    )


if __name__ == "__main__":
    sys.exit(not main())
