"""An explorer in which three agents turn their heads beside a recorded person."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import xarray as xr

from lookwalk import head
from lookwalk.errors import InputError
from lookwalk.views.explorers.head_animation import heads_svg
from lookwalk.views.explorers.recording_controls import SliderRange, recording_key, recording_menu
from lookwalk.views.explorers.widgets import explore, slider
from lookwalk.views.style import COLOURS, label

if TYPE_CHECKING:
    from ipywidgets import Widget

LOOP_S = 60
LAST_SAMPLE_S = LOOP_S - 0.5 / head.RATE_HZ  # a sample at the loop's very end is left out
REPEATS = 20
PROFILE_RANGES = {
    "scan_amplitude_deg": SliderRange(0, 120, step=1),
    "scan_period_s": SliderRange(0.4, 8, step=0.1),
    "directional_bias_deg": SliderRange(-60, 60, step=1),
    "switching_interval_s": SliderRange(0.5, 20, step=0.1),
    "reorientation_magnitude_deg": SliderRange(0, 120, step=1),
    **dict.fromkeys(head.STATES, SliderRange(0, 1, step=0.01)),
}


def explore_agents(
    cohort: xr.Dataset,
    profiles: head.Profiles,
    surroundings: head.Surroundings | None = None,
    *,
    rules: head.Rules | None = None,
    simulation: head.Simulation | None = None,
) -> None:
    """Animate three agents beside a recording, with sliders that edit its action's profile.

    The agents are the action-specific one, which the sliders edit, the common one and the
    rule-based one.

    Parameters
    ----------
    cohort
        A result of `head.clean`.
    profiles
        The profile of each action, and the common one. An action with none uses the common one.
    surroundings
        The field of view and the points of interest.
    rules
        The settings of the rule-based agent.
    simulation
        The seed and the other settings of the simulation, but for its length and its repeats.
    """
    surroundings = surroundings or head.Surroundings()
    simulation = replace(simulation or head.Simulation(), repeats=REPEATS, simulation_s=LOOP_S)
    recordings = recording_menu(cohort)
    sliders = {name: slider(limits.low, *limits) for name, limits in PROFILE_RANGES.items()}

    def profile_of(recording: int) -> head.Profile:
        return profiles.actions.get(cohort["action"].values[recording], profiles.common)

    def follow(changed_control: str) -> None:
        if changed_control == "recording":
            _set_sliders(sliders, profile_of(recordings.value))

    def draw(recording: int, **slider_values: float) -> tuple[str, str]:
        agents: dict[str, head.Profile | head.Rules] = {
            "action_specific": edited_profile(profile_of(recording), slider_values),
            "common": profiles.common,
            "rule_based": rules or head.Rules(),
        }
        runs = head.simulate(agents, simulation)
        key = recording_key(cohort, recording)
        recorded_yaw = head.select_recording(cohort, **key)["yaw"].sel(time=slice(0, LAST_SAMPLE_S))
        origin = "a real person" if cohort.origin == "measured" else "synthetic"
        yaws = {f"{key['participant']} ({origin})": recorded_yaw}
        yaws |= {label(name): _liveliest_repeat(runs.sel(action=name)) for name in agents}
        colours = [COLOURS[name] for name in ("people", *agents)]
        caption = (
            f"The sliders edit the action-specific agent, which starts from the {profiles.origin} "
            f"profile of {key['action']}. Each agent plays the liveliest of {REPEATS} runs. "
            f"Mean share of the time that a point is in view: {_list_shares(yaws, surroundings)}."
        )
        return heads_svg(yaws, colours, surroundings, LOOP_S), caption

    _set_sliders(sliders, profile_of(recordings.value))
    explore(draw, {"recording": recordings} | sliders, follow=follow)


def edited_profile(profile: head.Profile, slider_values: Mapping[str, float]) -> head.Profile:
    """Copy a profile with the sliders' values, keeping it consistent.

    The states' shares are scaled to sum to 1. The observed dwell times are scaled with the
    switching interval, and so is its standard deviation.

    Parameters
    ----------
    profile
        The profile to start from.
    slider_values
        New values of its fields, by name. They include each state's share and
        `switching_interval_s`.

    Returns
    -------
    head.Profile
        The edited copy.

    Raises
    ------
    InputError
        If every state's share is 0.
    """
    total_share = sum(slider_values[state] for state in head.STATES)
    if not total_share:
        raise InputError("At least one of steady, scanning and rapid_turn must be above 0.")
    time_scale = slider_values["switching_interval_s"] / (profile.switching_interval_s or 1)
    changes: dict[str, Any] = {
        **slider_values,
        **{state: slider_values[state] / total_share for state in head.STATES},
        "dwell_s": tuple(np.multiply(profile.dwell_s, time_scale).tolist()),
        "switching_interval_sd_s": (profile.switching_interval_sd_s or 0) * time_scale,
    }
    return replace(profile, **changes)


def _set_sliders(sliders: Mapping[str, "Widget"], profile: head.Profile) -> None:
    """Move the sliders to a profile's values, widening their ranges where need be."""
    for name, control in sliders.items():
        limits = PROFILE_RANGES[name]
        value = getattr(profile, name)
        if value is None:
            value = limits.low
        with control.hold_trait_notifications():  # so that the three are validated together
            control.min = min(limits.low, value)
            control.max = max(limits.high, value)
            control.value = value


def _liveliest_repeat(runs: xr.Dataset) -> xr.DataArray:
    """The yaw of the repeat with most changes of state, in which an edit is likeliest to show."""
    state_changes = np.count_nonzero(np.diff(runs["state"].values), axis=1)
    return runs["yaw"].isel(repeat=state_changes.argmax())


def _list_shares(yaws: Mapping[str, xr.DataArray], surroundings: head.Surroundings) -> str:
    """For each head, the mean share of the time that a point of interest is in its view."""
    phrases = []
    for name, yaw in yaws.items():
        share = float(head.measure_sight(yaw, surroundings)["seen_share"].mean())
        phrases.append(f"{name} {share:.1%}")
    return ", ".join(phrases)
