"""The published results of the head-orientation paper."""

import pandas as pd

from lookwalk._core.bundled import bundled
from lookwalk.errors import require_choice
from lookwalk.head.profiles import Profiles, load_profiles


def published_table(number: int) -> pd.DataFrame:
    """Table 3, 4, 5 or 6 of the paper, under this project's column names."""
    require_choice("The table number", str(number), "3456")
    return pd.read_csv(bundled("data", "published", f"head_table_{number}.csv"), comment="#")


def published_profiles() -> Profiles:
    """The paper's Table 3 as profiles, so that an agent can run with no recordings."""
    return load_profiles(bundled("data", "published", "head_profiles.json"))
