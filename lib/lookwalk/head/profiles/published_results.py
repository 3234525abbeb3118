"""What ships under `data/`: the paper's tables and profiles, and profiles of real people."""

import pandas as pd

from lookwalk._core.bundled import bundled
from lookwalk.errors import require_choice
from lookwalk.head.profiles.action_profile import Profiles, load_profiles


def published_table(number: int) -> pd.DataFrame:
    """Load one of the paper's tables of results.

    Parameters
    ----------
    number
        3 for the profiles, 4 for the scores, 5 for the paired tests, or 6 for the replacements.

    Returns
    -------
    pandas.DataFrame
        The table, under this project's column names.

    References
    ----------
    *Simulation-Oriented Parameterization of Virtual Human Head-Orientation Behavior Using
    Wearable IMU Data*, Tables 3 to 6.

    Examples
    --------
    >>> from lookwalk import head
    >>> head.published_table(3).set_index("action")["scan_period_s"]["walking"].item()
    1.9
    """
    require_choice("The table number", str(number), ["3", "4", "5", "6"])
    return pd.read_csv(bundled("data", "published", f"head_table_{number}.csv"), comment="#")


def published_profiles() -> Profiles:
    """Load the paper's profiles, with which an agent can run without any recordings.

    Returns
    -------
    Profiles
        Its six actions. The common profile is ours, the mean of those. There is no lifelike part.

    References
    ----------
    *Simulation-Oriented Parameterization of Virtual Human Head-Orientation Behavior Using
    Wearable IMU Data*, Table 3.

    Examples
    --------
    >>> from lookwalk import head
    >>> head.published_profiles().actions["walking"].switching_interval_s
    2.2
    """
    return load_profiles(bundled("data", "published", "head_profiles.json"))


def classyglass_profiles() -> Profiles:
    """Load the profiles of 20 real people, for lifelike head motion without any recordings.

    They were fitted, with the default settings, to the ClassyGlass Dataset by MU-Smart. Its licence
    is CC BY 4.0, so credit it in whatever you make with them.

    Returns
    -------
    Profiles
        Both the paper's kind of profile and the lifelike kind, for `browsing`, `moving_head_body`,
        `reading`, `running`, `standing` and `walking`.

    Examples
    --------
    >>> from lookwalk import head
    >>> profiles = head.classyglass_profiles()
    >>> profiles.origin, len(profiles.lifelike["walking"].individuals)
    ('measured', 20)
    """
    return load_profiles(bundled("data", "classyglass", "profiles.json"))
