"""The records of head profiles, and their file, `profiles.json`.

The field names are the file's keys, which `docs/profiles.md` describes.
"""

import json
import math
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import ClassVar, Literal

from lookwalk._io import FORMAT_VERSIONS, check_format, read_json, write_atomically
from lookwalk.errors import InputError, require_range
from lookwalk.head.profiles.lifelike_profile import Lifelike
from lookwalk.head.segmentation.orientation_states import STATES

Origin = Literal["measured", "synthetic", "published"]

# What an estimator measures in each recording.
PROFILE_PARAMETERS = (
    "scan_amplitude_deg",
    "scan_period_s",
    "directional_bias_deg",
    "switching_interval_s",
    "reorientation_magnitude_deg",
    *STATES,
)
SHARE_SUM_TOLERANCE = 0.02
# The line breaks, at one space of indent a level, inside an individual or a list of numbers.
DEEP_LINE_BREAKS = r"\n {5,}|\n {4}(?=[\d}])"


@dataclass(frozen=True, kw_only=True)
class Profile:
    """How a head moves in one action: the parameters of the finite state machine.

    A parameter is None where no recording defined it.

    Attributes
    ----------
    scan_amplitude_deg
        The peak-to-peak width of the sweep while scanning.
    scan_period_s
        The period of that sweep.
    directional_bias_deg
        The centre of that sweep, left positive.
    switching_interval_s
        The mean time between switches, at each of which the machine draws its next state.
    reorientation_magnitude_deg
        The size of a rapid turn.
    steady, scanning, rapid_turn
        The probabilities of the three states, which sum to 1: the machine's shares of time.
    switching_interval_sd_s
        The standard deviation of the switching interval between people.
    dwell_s, dwell_counts
        The empirical distribution of dwell times: the distinct intervals between switches, and how
        often each occurred. If they are empty, dwell times are gamma distributed.

    References
    ----------
    *Simulation-Oriented Parameterization of Virtual Human Head-Orientation Behavior Using
    Wearable IMU Data*, section 3.3.

    Examples
    --------
    >>> from lookwalk import head
    >>> from dataclasses import replace
    >>> walking = head.published_profiles().actions["walking"]
    >>> wider = replace(walking, scan_amplitude_deg=30.0)
    >>> walking.scan_amplitude_deg, wider.scan_amplitude_deg
    (14.8, 30.0)
    """

    __pydantic_config__: ClassVar = {"extra": "forbid"}

    scan_amplitude_deg: float | None
    scan_period_s: float | None
    directional_bias_deg: float | None
    switching_interval_s: float | None
    reorientation_magnitude_deg: float | None
    steady: float
    scanning: float
    rapid_turn: float
    switching_interval_sd_s: float | None = None
    dwell_s: tuple[float, ...] = ()
    dwell_counts: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        for name in (*PROFILE_PARAMETERS, "switching_interval_sd_s"):
            value = getattr(self, name)
            if value is not None:
                lowest = -math.inf if name == "directional_bias_deg" else 0
                must_be_positive = name in ("scan_period_s", "switching_interval_s")
                require_range(name, value, lowest, exclusive=must_be_positive)
        total = self.steady + self.scanning + self.rapid_turn
        if abs(total - 1) > SHARE_SUM_TOLERANCE:
            raise InputError(f"steady, scanning and rapid_turn must sum to 1, not {total:g}.")
        if len(self.dwell_s) != len(self.dwell_counts):
            raise InputError("dwell_s and dwell_counts must be equally long.")
        if not all(0 < value < math.inf for value in (*self.dwell_s, *self.dwell_counts)):
            raise InputError("dwell_s and dwell_counts must all be above 0.")


@dataclass(frozen=True, kw_only=True)
class Profiles:
    """All the head profiles of a study.

    Attributes
    ----------
    origin
        Where the data came from: `measured`, `synthetic` or `published`.
    actions
        The profile of each action, for `start_crowd`.
    common
        One profile that pools all the actions.
    lifelike
        The lifelike profile of each action, for `start_lifelike`. Empty if none was fitted.

    Examples
    --------
    >>> from lookwalk import head
    >>> profiles = head.published_profiles()
    >>> profiles.origin, len(profiles.actions), profiles.lifelike
    ('published', 6, {})
    """

    __pydantic_config__: ClassVar = {"extra": "forbid"}

    origin: Origin
    actions: dict[str, Profile]
    common: Profile
    lifelike: dict[str, Lifelike] = field(default_factory=dict)


def save_profiles(profiles: Profiles, path: str | Path) -> None:
    """Write profiles as JSON, for `load_profiles` or any engine.

    Parameters
    ----------
    profiles
        The profiles.
    path
        The file, which is replaced if it exists.

    Examples
    --------
    >>> from lookwalk import head
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     head.save_profiles(head.published_profiles(), Path(folder, "profiles.json"))
    ...     head.load_profiles(Path(folder, "profiles.json")) == head.published_profiles()
    True
    """
    content = {"format_version": FORMAT_VERSIONS["profiles"], **asdict(profiles)}
    indented = json.dumps(content, indent=1, allow_nan=False)
    # A line for every number would treble the file's size.
    compact = re.sub(DEEP_LINE_BREAKS, "", indented)
    write_atomically(Path(path), compact + "\n")


def load_profiles(path: str | Path) -> Profiles:
    """Read and validate a `profiles.json`.

    Parameters
    ----------
    path
        The file.

    Returns
    -------
    Profiles
        Its profiles.

    Raises
    ------
    InputError
        If it is not valid. The message names each key that is at fault.

    Examples
    --------
    >>> from lookwalk import head
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     head.save_profiles(head.published_profiles(), Path(folder, "profiles.json"))
    ...     head.load_profiles(Path(folder, "profiles.json")).actions["walking"].scan_period_s
    1.9
    """
    import pydantic

    content = read_json(Path(path))
    if not isinstance(content, dict):
        raise InputError(f"{path}: a profiles file holds one JSON object.")
    check_format("profiles", content.pop("format_version", None), Path(path))
    try:
        return pydantic.TypeAdapter(Profiles).validate_python(content)
    except pydantic.ValidationError as error:
        faults = []
        for fault in error.errors():
            key_path = ".".join(map(str, fault["loc"]))
            faults.append(f"{key_path}: {fault['msg'].removeprefix('Value error, ')}")
        raise InputError(f"{path}: {'; '.join(faults)}") from None
