"""An explorer in which agents sweep the points of interest beside a person."""

from dataclasses import replace
from typing import Any

import numpy as np
import xarray as xr

from lookwalk import head
from lookwalk.errors import InputError
from lookwalk.head import RECORDING_KEYS
from lookwalk.views.explorers.explorer import explore, slider
from lookwalk.views.explorers.head_explorers import recording_menu
from lookwalk.views.explorers.playback import heads_svg
from lookwalk.views.style import COLOURS, label

PLAYED_S = 60
RANGES = {
    "scan_amplitude_deg": (0, 120, 1),
    "scan_period_s": (0.4, 8, 0.1),
    "directional_bias_deg": (-60, 60, 1),
    "switching_interval_s": (0.5, 20, 0.1),
    "reorientation_magnitude_deg": (0, 120, 1),
    **dict.fromkeys(head.STATES, (0, 1, 0.01)),
}


def explore_agents(
    cohort: xr.Dataset,
    profiles: head.Profiles,
    surroundings: head.Surroundings | None = None,
    *,
    rules: head.Rules | None = None,
    simulation: head.Simulation | None = None,
) -> None:
    """Edit the profile of a recording's action, and watch three agents play beside that person."""
    around = surroundings or head.Surroundings()
    settings = replace(simulation or head.Simulation(), repeats=20, simulation_s=PLAYED_S)
    chooser = recording_menu(cohort)
    sliders = {name: slider(low, low, high, step) for name, (low, high, step) in RANGES.items()}

    def profile_of(recording: int) -> head.Profile:
        return profiles.actions.get(cohort["action"].values[recording], profiles.common)

    def load_profile(moved: str) -> None:
        if moved != "recording":
            return
        for name, control in sliders.items():
            value = getattr(profile_of(chooser.value), name)
            value = RANGES[name][0] if value is None else value
            with control.hold_trait_notifications():
                control.min, control.max = min(RANGES[name][0], value), max(RANGES[name][1], value)
                control.value = value

    def draw(recording: int, **values: float) -> tuple[str, str]:
        names = {name: cohort[name].values[recording] for name in RECORDING_KEYS}
        agents: dict[str, head.Profile | head.Rules] = {
            "action_specific": edited_profile(profile_of(recording), values),
            "common": profiles.common,
            "rule_based": rules or head.Rules(),
        }
        runs = head.simulate(agents, settings)
        person = head.select_recording(cohort, **names)["yaw"].sel(time=slice(0, PLAYED_S - 0.05))
        kind = "a real person" if cohort.origin == "measured" else "synthetic"
        who = f"{names['participant']} ({kind})"
        yaws = {who: person, **{label(name): _liveliest(runs.sel(action=name)) for name in agents}}
        shares = (
            float(head.measure_sight(yaw, around)["seen_share"].mean()) for yaw in yaws.values()
        )
        seen = ", ".join(f"{name} {share:.1%}" for name, share in zip(yaws, shares, strict=True))
        colours = [COLOURS[name] for name in ("people", *agents)]
        return heads_svg(yaws, colours, around, PLAYED_S), (
            f"The sliders edit the action-specific agent, which starts from the {profiles.origin} "
            f"profile of {names['action']}. Each agent plays the liveliest of 20 runs. "
            f"Mean share of the time that a point is in view: {seen}."
        )

    load_profile("recording")
    explore(draw, {"recording": chooser} | sliders, follow=load_profile)


def _liveliest(runs: xr.Dataset) -> xr.DataArray:
    """The repeat with most changes of state: in a single one, an edit may never come into play."""
    changes = np.count_nonzero(np.diff(runs["state"].values), axis=1)
    return runs["yaw"].isel(repeat=changes.argmax())


def edited_profile(profile: head.Profile, values: dict[str, Any]) -> head.Profile:
    """The shares are scaled to sum to 1, and the observed dwell times to the new interval."""
    total = sum(values[state] for state in head.STATES)
    if not total:
        raise InputError("At least one of steady, scanning and rapid_turn must be above 0.")
    stretch = values["switching_interval_s"] / (profile.switching_interval_s or 1)
    changes = values | {state: values[state] / total for state in head.STATES}
    changes["dwell_s"] = tuple(np.multiply(profile.dwell_s, stretch).tolist())
    changes["switching_interval_sd_s"] = (profile.switching_interval_sd_s or 0) * stretch
    return replace(profile, **changes)
