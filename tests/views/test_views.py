from xml.etree import ElementTree

import ipywidgets
import numpy as np
import pandas as pd
import pytest
import xarray as xr

from lookwalk import InputError, head, views
from lookwalk.views.explorers.agent_explorer import edited_profile
from lookwalk.views.explorers.explorer import explore
from lookwalk.views.explorers.playback import heads_svg
from lookwalk.views.explorers.upload_explorer import read_upload
from lookwalk.views.figures.sweeps import draw_sweep
from support import sessions_of, write_export


@pytest.fixture
def shown(monkeypatch):
    """The controls, caption and picture of the last explorer."""
    boxes, plain = [], ipywidgets.VBox
    monkeypatch.setattr(ipywidgets, "VBox", lambda parts: boxes.append(parts) or plain(parts))
    monkeypatch.setattr("IPython.display.display", lambda *_, **__: None)

    def parts():
        panel, caption, picture = boxes[-1]
        return {each.description: each for each in panel.children}, caption, picture

    return parts


def test_errors_are_never_swallowed(shown):
    def draw(x):
        return "<svg/>", str(1 / x)

    with pytest.raises(ZeroDivisionError):
        explore(draw, {"x": ipywidgets.IntSlider(0)})
    explore(draw, {"x": ipywidgets.IntSlider(1)})
    controls, caption, picture = shown()
    controls["x"].value = 0
    assert ("ZeroDivisionError" in caption.value, picture.layout.visibility) == (True, "hidden")
    controls["x"].value = 4
    assert ("0.25" in caption.value, picture.layout.visibility) == (True, "visible")


def test_an_explorer_gives_the_numbers_of_a_run(shown, cohort):
    views.explore_states(cohort, head.Cleaning(travel_actions=["walking"]))
    controls, caption, _ = shown()
    cleaned = head.clean(cohort, head.Cleaning(yaw_cutoff_hz=1, travel_actions=["walking"]))
    sessions = sessions_of(cleaned, head.Segmentation(state_window_s=3))
    controls["yaw_cutoff_hz"].value, controls["state_window_s"].value = 1, 3
    for recording in (5, 6):
        controls["recording"].value = recording
        row = sessions.iloc[recording]
        assert f"scan amplitude {row['scan_amplitude_deg']:.1f}°" in caption.value
        assert f"steady {row['steady']:.0%}" in caption.value


@pytest.mark.parametrize("name", ["cleaning", "states", "parameters", "agents"])
def test_every_slider_works_at_both_ends(shown, cohort, name):
    extra = [head.published_profiles()] if name == "agents" else []
    getattr(views, f"explore_{name}")(cohort, *extra)
    controls, caption, picture = shown()
    for end in ("max", "min"):
        for control in controls.values():
            if hasattr(control, end) and control.description != "scanning":
                control.value = getattr(control, end)
                assert picture.layout.visibility == "visible", caption.value


def test_choosing_a_recording_loads_its_actions_profile(shown, cohort):
    views.explore_agents(cohort, head.published_profiles())
    controls, *_ = shown()
    assert controls["scan_amplitude_deg"].value == 18.2
    controls["recording"].value = 2
    assert controls["scan_amplitude_deg"].value == 14.8


def test_an_edit_scales_the_shares_and_the_dwell_times():
    profile = head.Profile(
        **vars(head.published_profiles().actions["walking"])
        | {"dwell_s": (1, 3), "dwell_counts": (1, 1)}
    )
    edited = edited_profile(
        profile, {"steady": 1, "scanning": 1, "rapid_turn": 0, "switching_interval_s": 4.4}
    )
    assert (edited.steady, edited.scanning, edited.dwell_s) == (0.5, 0.5, (2, 6))


def test_an_uploads_name_is_not_a_path(tmp_path):
    content = write_export(tmp_path / "a.csv").read_bytes()
    cohort, about = read_upload((("../../../x.csv", content),), head.Hints())
    assert (cohort.sizes["sample"], about[:13]) == (200, "_.._.._x.csv:")
    with pytest.raises(InputError, match=r"^b\.csv: the file is empty"):
        read_upload((("b.csv", b""),), head.Hints())


def test_playback_turns_left_for_positive_yaw_and_lights_what_is_seen():
    yaw = xr.DataArray([0.0, 30, 60, 90], {"time": [0.0, 1, 2, 3]})
    around = head.Surroundings(poi_azimuth_deg=[90], poi_elevation_deg=[0])
    svg = ElementTree.fromstring(heads_svg({"<b>": yaw}, ["red"], around, 4))
    turn = svg.find(".//{*}animateTransform[@type='rotate']")
    assert [float(angle) for angle in turn.get("values").split(";")] == [0, -30, -60, -90, -90]
    point = svg.find(".//{*}animate/..")
    assert float(point.get("cx")) < 0
    assert (point[0].get("values"), point[0].get("keyTimes")) == (
        "white;#FFD84D",
        "0.00000;0.50000",
    )
    assert "<b>" in svg.itertext()


def test_a_sweeps_figure_shows_what_moves_and_only_that():
    rows = [
        (a, b, agent, a * 10 + b, a, 1)
        for a in (2, 1)
        for b in (0, 4)
        for agent in ("common", "people")
    ]
    table = pd.DataFrame(rows, columns=["a", "b", "agent", "both", "first", "fixed"])
    axes = draw_sweep(table, ["a", "b"]).axes
    assert [(ax.get_title("left"), ax.get_xlabel()) for ax in axes] == [
        ("both", "a"),
        ("first", "a"),
        ("both", "b"),
    ]
    np.testing.assert_array_equal(axes[0].lines[1].get_xydata(), [[1, 12], [2, 22]])
    assert axes[0].lines[1].get_color() == views.COLOURS["common"]
    assert draw_sweep(table.drop(columns=["both", "first"]), ["a", "b"]) is None
