"""Explorers of cleaning, states and parameters. Controls are named after the parameters."""

from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk import head
from lookwalk.head import PROFILE_PARAMETERS, RECORDING_KEYS, select_recordings
from lookwalk.views.explorers.explorer import explore, menu, slider
from lookwalk.views.figures.head import draw_states, draw_yaw
from lookwalk.views.style import COLOURS, label, panels, share_legend

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SHOWN_S = 40
RANGES = {
    "yaw_cutoff_hz": (0.2, 4.8, 0.1),
    "artifact_speed_deg_s": (50, 900, 25),
    "state_window_s": (0.5, 5, 0.1),
    "steady_percentile": (5, 60, 1),
    "rapid_percentile": (61, 99, 1),
    "min_extremum_deg": (0, 5, 0.25),
    "switch_threshold_deg": (2, 45, 1),
}
Settings = TypeVar("Settings", head.Cleaning, head.Segmentation)


def explore_cleaning(cohort: xr.Dataset, cleaning: head.Cleaning | None = None) -> None:
    """Choose a recording, and move the cut-off and the artifact threshold."""
    start = cleaning or head.Cleaning()

    def draw(recording: int, from_s: float, **values: float) -> tuple["Figure", str]:
        one = _only(
            _cleaned(cohort, np.arange(cohort.sizes["recording"]) == recording, start, values)
        )
        part = _shown(one, from_s)
        figure, (ax,) = panels([""])
        draw_yaw(
            ax, part["raw_yaw"] - one["reference"], color=COLOURS["raw"], linewidth=2.5, label="raw"
        )
        draw_yaw(ax, part["yaw"], label="cleaned")
        share_legend(figure)
        moved = float(np.sqrt(((one["raw_yaw"] - one["reference"] - one["yaw"]) ** 2).mean()))
        return figure, (
            f"{cohort.origin.capitalize()} data. Cleaning replaces {int(one['artifacts'])} samples "
            f"as artifacts, and moves yaw by {moved:.2f}° RMS."
        )

    explore(draw, _place_controls(cohort) | setting_sliders(start))


def explore_states(
    cohort: xr.Dataset,
    cleaning: head.Cleaning | None = None,
    segmentation: head.Segmentation | None = None,
) -> None:
    """Choose a recording, and see its states and parameters follow the settings."""
    starts = cleaning or head.Cleaning(), segmentation or head.Segmentation()

    def draw(recording: int, from_s: float, **values: float) -> tuple["Figure", str]:
        return show_states(cohort, recording, from_s, *starts, values)

    explore(draw, _place_controls(cohort) | setting_sliders(*starts))


def explore_parameters(
    cohort: xr.Dataset,
    cleaning: head.Cleaning | None = None,
    segmentation: head.Segmentation | None = None,
) -> None:
    """Choose an action, and see every person's parameters follow the settings."""
    starts = cleaning or head.Cleaning(), segmentation or head.Segmentation()
    published = head.published_table(3).set_index("action")

    def draw(action: str, **values: float) -> tuple["Figure", str]:
        *_, sessions = _analysed(cohort, action, *starts, values)
        people = sessions.groupby("participant")[list(PROFILE_PARAMETERS)].mean()
        figure, axes = panels(map(label, PROFILE_PARAMETERS[:6]), columns=3, height=1.1)
        for ax, name in zip(axes, PROFILE_PARAMETERS, strict=False):
            dots: dict[str, Any] = {"color": COLOURS["this run"], "alpha": 0.4, "label": "a person"}
            ax.plot(people[name], np.linspace(-1, 1, len(people)), "o", **dots)
            if action in published.index:
                ax.axvline(
                    published.loc[action, name], color=COLOURS["published"], label="published"
                )
            ax.set(ylim=(-1.4, 1.4), yticks=[])
            ax.locator_params(axis="x", nbins=3)
        share_legend(figure)
        # A fixed layout, since solving one for six panels is most of the time to draw them.
        figure.set_layout_engine(None)
        figure.subplots_adjust(0.02, 0.1, 0.98, 0.8, wspace=0.12, hspace=0.9)
        return figure, f"{cohort.origin.capitalize()} data. Means: {_summary(people.mean())}."

    explore(
        draw, {"action": menu(dict.fromkeys(cohort["action"].values))} | setting_sliders(*starts)
    )


def show_states(
    cohort: xr.Dataset,
    recording: int,
    from_s: float,
    cleaning: head.Cleaning,
    segmentation: head.Segmentation,
    values: dict[str, float],
) -> tuple["Figure", str]:
    names = {name: cohort[name].values[recording] for name in RECORDING_KEYS}
    cleaned, labelled, sessions = _analysed(cohort, names["action"], cleaning, segmentation, values)
    part = _shown(head.select_recording(head.label_samples(cleaned, labelled), **names), from_s)
    figure, (ax,) = panels([""])
    draw_states(ax, part["state"])
    draw_yaw(ax, part["yaw"])
    share_legend(figure)
    row = sessions.set_index(list(RECORDING_KEYS)).loc[tuple(names.values())]
    return figure, f"{cohort.origin.capitalize()} data. The whole recording: {_summary(row)}."


def setting_sliders(*settings: head.Cleaning | head.Segmentation) -> dict[str, Any]:
    values = {name: value for each in settings for name, value in vars(each).items()}
    return {name: slider(values[name], *ends) for name, ends in RANGES.items() if name in values}


def recording_menu(cohort: xr.Dataset) -> Any:
    names = zip(*(cohort[name].values for name in RECORDING_KEYS), strict=True)
    return menu((", ".join(each), index) for index, each in enumerate(names))


def _place_controls(cohort: xr.Dataset) -> dict[str, Any]:
    last = max(5, float(cohort["time"].max()) - SHOWN_S / 2)
    return {"recording": recording_menu(cohort), "from_s": slider(0, 0, last, 5)}


def _with(settings: Settings, values: dict[str, Any]) -> Settings:
    return replace(
        settings,
        **{each.name: values[each.name] for each in fields(settings) if each.name in values},
    )


def _cleaned(
    cohort: xr.Dataset, keep: np.ndarray, cleaning: head.Cleaning, values: dict[str, float]
) -> xr.Dataset:
    """Only the recordings that are needed, so that the answer does not wait for the cohort."""
    part = select_recordings(cohort[["length", "time", "raw_yaw"]], keep)
    present = {action.casefold() for action in part["action"].values}
    travel = [action for action in cleaning.travel_actions if action.casefold() in present]
    return head.clean(part, _with(cleaning, {**values, "travel_actions": travel}))


def _analysed(
    cohort: xr.Dataset,
    action: str,
    cleaning: head.Cleaning,
    segmentation: head.Segmentation,
    values: dict[str, float],
) -> tuple[xr.Dataset, xr.Dataset, pd.DataFrame]:
    cleaned = _cleaned(cohort, cohort["action"].values == action, cleaning, values)
    settings = _with(segmentation, values)
    windows = head.measure_windows(cleaned, settings)
    labelled = head.label_windows(windows, head.fit_thresholds(windows, settings), settings)
    return (
        cleaned,
        labelled,
        head.session_parameters(labelled, head.find_switches(cleaned, settings)),
    )


def _only(cohort: xr.Dataset) -> xr.Dataset:
    return head.select_recording(cohort, **{name: cohort[name].item() for name in RECORDING_KEYS})


def _shown(recording: xr.Dataset, from_s: float) -> xr.Dataset:
    """`SHOWN_S` from that time, or the recording's end if it is shorter."""
    time = recording["time"].values
    first = time[np.searchsorted(time, min(from_s, time[-1] - SHOWN_S))]
    return recording.sel(time=slice(first, first + SHOWN_S))


def _summary(row: pd.Series) -> str:
    def spoken(name: str) -> str:
        words, _, unit = label(name).removesuffix(")").partition(" (")
        if np.isnan(row[name]):
            return f"{words} undefined"
        amount = (
            f"{row[name]:.1f}{unit if unit == '°' else ' ' + unit}" if unit else f"{row[name]:.0%}"
        )
        return f"{words} {amount}"

    return ", ".join(map(spoken, PROFILE_PARAMETERS))
