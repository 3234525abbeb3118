"""Controls that the head explorers share. Each has the name of the parameter that it sets."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import xarray as xr

from lookwalk.head import ESTIMATORS, RECORDING_KEYS, Cleaning, Segmentation
from lookwalk.views.explorers.widgets import menu, slider

if TYPE_CHECKING:
    from ipywidgets import Widget

Settings = TypeVar("Settings", Cleaning, Segmentation)


class SliderRange(NamedTuple):
    """The range of a slider, in the unit of its parameter.

    Attributes
    ----------
    low, high
        Its ends.
    step
        The smallest change.
    """

    low: float
    high: float
    step: float


SETTING_CHOICES = {"body_turns": ("auto", "keep"), "profile_estimator": ESTIMATORS}
SETTING_RANGES = {
    "yaw_cutoff_hz": SliderRange(0.2, 4.8, step=0.1),
    "artifact_speed_deg_s": SliderRange(50, 900, step=25),
    "min_movement_deg": SliderRange(1, 20, step=0.5),
    "scan_pause_s": SliderRange(0, 2, step=0.1),
    "min_turn_speed_deg_s": SliderRange(0, 150, step=5),
    "state_window_s": SliderRange(0.5, 5, step=0.1),
    "steady_percentile": SliderRange(5, 60, step=1),
    "rapid_percentile": SliderRange(61, 99, step=1),
    "min_extremum_deg": SliderRange(0, 5, step=0.25),
    "switch_threshold_deg": SliderRange(2, 45, step=1),
}
ESTIMATOR_SETTINGS = {
    "movements": ("min_movement_deg", "scan_pause_s", "min_turn_speed_deg_s"),
    "windows": (
        "state_window_s",
        "steady_percentile",
        "rapid_percentile",
        "min_extremum_deg",
        "switch_threshold_deg",
    ),
}


def setting_sliders(*settings: Cleaning | Segmentation) -> dict[str, "Widget"]:
    """Make a menu or a slider for each of these settings' fields that can be explored.

    An estimator's sliders are shown only while it is chosen, since they do nothing to the other.

    Parameters
    ----------
    *settings
        They give the starting values.

    Returns
    -------
    dict of ipywidgets.Widget
        By the field's name.
    """
    starting_values = {name: value for group in settings for name, value in vars(group).items()}
    menus = {
        name: menu(choices, starting_values[name])
        for name, choices in SETTING_CHOICES.items()
        if name in starting_values
    }
    controls = menus | {
        name: slider(starting_values[name], *slider_range)
        for name, slider_range in SETTING_RANGES.items()
        if name in starting_values
    }
    if "profile_estimator" in controls:
        _show_chosen_estimator(controls)
        controls["profile_estimator"].observe(lambda _: _show_chosen_estimator(controls), "value")
    return controls


def _show_chosen_estimator(controls: Mapping[str, "Widget"]) -> None:
    """Show the sliders of the estimator that its menu names, and hide the other's."""
    chosen = controls["profile_estimator"].value
    for estimator, names in ESTIMATOR_SETTINGS.items():
        for name in names:
            controls[name].layout.display = None if estimator == chosen else "none"


def apply_sliders(settings: Settings, slider_values: Mapping[str, Any]) -> Settings:
    """Copy settings, with the sliders' values in place of their own.

    Parameters
    ----------
    settings
        The starting settings.
    slider_values
        By name. A name that is not a field of these settings is ignored.

    Returns
    -------
    Cleaning or Segmentation
        The edited copy.
    """
    names = [field.name for field in fields(settings) if field.name in slider_values]
    return replace(settings, **{name: slider_values[name] for name in names})


def recording_menu(cohort: xr.Dataset) -> "Widget":
    """Make a menu of a cohort's recordings.

    Parameters
    ----------
    cohort
        A result of `head.resample` or `head.clean`.

    Returns
    -------
    ipywidgets.Dropdown
        Its labels give the participant, action and session. Its value is the recording's index.
    """
    keys = zip(*(cohort[name].values for name in RECORDING_KEYS), strict=True)
    return menu((", ".join(key), index) for index, key in enumerate(keys))


def recording_key(cohort: xr.Dataset, index: int) -> dict[str, Any]:
    """Name one recording of a cohort.

    Parameters
    ----------
    cohort
        A result of `head.resample` or `head.clean`.
    index
        The value of a `recording_menu`.

    Returns
    -------
    dict
        Its participant, action and session, as `head.select_recording` takes them.
    """
    return {name: cohort[name].values[index] for name in RECORDING_KEYS}
