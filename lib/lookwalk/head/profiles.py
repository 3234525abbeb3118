"""Profiles: what an agent needs to know of an action, and their JSON file."""

import json
import math
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Literal

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk._io import FORMAT_VERSIONS, check_format, read_json, write_atomically
from lookwalk.errors import InputError, require_range
from lookwalk.head.agents.individuals import Individual, Lifelike, pool_individuals
from lookwalk.head.sessions import PROFILE_PARAMETERS, participant_means

Origin = Literal["measured", "synthetic", "published"]


@dataclass(frozen=True, kw_only=True)
class Profile:
    """One action's head behaviour. A parameter is None where no recording defined it."""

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
            if (value := getattr(self, name)) is not None:
                low = -math.inf if name == "directional_bias_deg" else 0
                require_range(name, value, low, exclusive=name.endswith(("period_s", "interval_s")))
        if abs((total := self.steady + self.scanning + self.rapid_turn) - 1) > 0.02:
            raise InputError(f"steady, scanning and rapid_turn must sum to 1, not {total:g}.")
        if len(self.dwell_s) != len(self.dwell_counts):
            raise InputError("dwell_s and dwell_counts must be equally long.")
        if not all(0 < value < math.inf for value in (*self.dwell_s, *self.dwell_counts)):
            raise InputError("dwell_s and dwell_counts must all be above 0.")


@dataclass(frozen=True, kw_only=True)
class Profiles:
    """The paper's profile of each action, the common one that pools them, and the lifelike ones."""

    __pydantic_config__: ClassVar = {"extra": "forbid"}

    origin: Origin
    actions: dict[str, Profile]
    common: Profile
    lifelike: dict[str, Lifelike] = field(default_factory=dict)


def fit_profiles(
    sessions: pd.DataFrame,
    switches: xr.Dataset,
    *,
    individuals: Mapping[tuple[str, str], Individual] | None = None,
    origin: Origin = "measured",
) -> Profiles:
    """Profiles from these rows of `session_parameters`, and from those recordings' intervals.

    With the result of `fit_individuals`, those rows' people also make the lifelike profiles.
    """
    names = ["participant", "action", "session"]
    recordings = pd.MultiIndex.from_arrays([switches[name].values for name in names])
    is_used = recordings.isin(pd.MultiIndex.from_frame(sessions[names]))
    owner, intervals = switches["owner"].values, switches["interval"].values
    defined = is_used[owner] & ~np.isnan(intervals)
    owner, intervals = owner[defined], intervals[defined]

    people = participant_means(sessions).dropna(subset="steady")
    means = people.groupby("action").mean()
    spread = people["switching_interval_s"].groupby("action").std()
    actions = {
        action: _profile(
            row, spread[action], intervals[(switches["action"].values == action)[owner]]
        )
        for action, row in means.iterrows()
    }
    common = _profile(means.mean(), people["switching_interval_s"].std(), intervals)
    used = set(zip(sessions["participant"], sessions["action"], strict=True))
    known = {key: each for key, each in (individuals or {}).items() if key in used}
    cast = {name: [each for key, each in known.items() if key[1] == name] for name in actions}
    lifelike = {name: pool_individuals(own) for name, own in cast.items() if own}
    return Profiles(origin=origin, actions=actions, common=common, lifelike=lifelike)


def _profile(means: pd.Series, interval_sd: float, intervals: np.ndarray) -> Profile:
    numbers = means.to_dict() | {"switching_interval_sd_s": float(interval_sd)}
    defined: dict[str, Any] = {name: None if math.isnan(x) else x for name, x in numbers.items()}
    dwell, counts = np.unique(intervals, return_counts=True)
    return Profile(**defined, dwell_s=tuple(dwell.tolist()), dwell_counts=tuple(counts.tolist()))


def save_profiles(profiles: Profiles, path: str | Path) -> None:
    content = {"format_version": FORMAT_VERSIONS["profiles"], **asdict(profiles)}
    text = json.dumps(content, indent=1, allow_nan=False)
    # An individual, or a list of numbers, goes on one line: indents would treble the size.
    write_atomically(Path(path), re.sub(r"\n {5,}|\n {4}(?=[\d}])", "", text) + "\n")


def load_profiles(path: str | Path) -> Profiles:
    import pydantic

    content = read_json(Path(path))
    if not isinstance(content, dict):
        raise InputError(f"{path}: a profiles file holds one JSON object.")
    check_format("profiles", content.pop("format_version", None), Path(path))
    try:
        return pydantic.TypeAdapter(Profiles).validate_python(content)
    except pydantic.ValidationError as error:
        faults = (
            f"{'.'.join(map(str, fault['loc']))}: {fault['msg'].removeprefix('Value error, ')}"
            for fault in error.errors()
        )
        raise InputError(f"{path}: {'; '.join(faults)}") from None
