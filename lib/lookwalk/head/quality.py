"""The quality table: one row for every file."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk.head.cohort import RECORDING_KEYS, require_variables
from lookwalk.head.timing import timing_quality

COUNTS = ["samples", "invalid_rows", "duplicates", "gaps", "artifacts"]
COLUMNS = [
    *(
        "file",
        *RECORDING_KEYS,
        "used",
        "reason",
        "samples",
        "duration_s",
        "rate_hz",
        "invalid_rows",
    ),
    *(
        "duplicates",
        "gaps",
        "gap_s",
        "artifacts",
        "drift_deg",
        "device",
        "source",
        "clock",
        "notes",
    ),
]


def describe_recordings(recordings: Sequence[xr.Dataset]) -> pd.DataFrame:
    """The table that `read_recordings` gives of files, for recordings that came from none."""
    return pd.DataFrame(
        {
            "file": "/".join(each.attrs[name] for name in RECORDING_KEYS),
            **{name: each.attrs[name] for name in RECORDING_KEYS},
            "used": True,
            "source": each.attrs.get("origin", ""),
            **timing_quality(each["time"].values, np.isfinite(each["yaw"].values)),
        }
        for each in recordings
    )


def quality_table(files: pd.DataFrame, cohort: xr.Dataset, drift: xr.DataArray) -> pd.DataFrame:
    """Join what reading found of each file with what cleaning found of its recording."""
    require_variables(cohort, "clean", "artifacts")
    cleaned = cohort["artifacts"].to_dataframe().assign(drift_deg=drift.values, used=True)
    table = files.merge(cleaned, how="left", on=[*RECORDING_KEYS, "used"]).reindex(columns=COLUMNS)
    text = ["reason", "device", "source", "clock", "notes"]
    return table.astype(dict.fromkeys(COUNTS, "Int64") | dict.fromkeys(text, object)).fillna(
        dict.fromkeys(text, "")
    )
